//! A site that is made from scores alone has pages, answers and badges of its own.

use crate::support::{Project, column, report};

fn built(kind: &str, settings: &str, mapping: &str, table: &str) -> Project {
    let project = Project::new();
    project.write("receipts/a.csv", table);
    let settings = format!("{settings}\n{}scores = {{ {mapping} }}\n", column("all", "a.csv"));
    project.write("reports/1/index.md", report(kind, &settings));
    project.run("build").passes();
    for (path, bytes) in project.site() {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        assert!(!text.contains("receipt"), "{path}");
    }
    project
}

#[test]
fn the_home_page_has_the_skill_both_scores_and_their_difference() {
    // The differences are 0.1 to 0.6, whose interval is 0.35 ± 2.571 × 0.1871 ÷ √6.
    let rows = (1..=6)
        .map(|case| format!("t{case},without_skill,0.2\nt{case},with_skill,0.{}\n", case + 2));
    let project = built(
        "paired",
        "skill = \"tidy\"\narms = [\"without_skill\", \"with_skill\"]",
        "case = \"task\", arm = \"arm\", value = \"grade\"",
        &("task,arm,grade\n".to_owned() + &rows.collect::<String>()),
    );
    let finding = "tidy: helped, with “grade” at 0.550 (with skill) against 0.200 (without skill) \
                   over 6 cases, a difference of +0.350 (95% interval +0.154 to +0.546).";
    for page in ["", "reports/1/", "skills/tidy/"] {
        project.reading(page).has(&[finding, "Read with care. With fewer than 10 cases"]);
    }
    project.reading("reports/1/").has(&["Average of 6 cases", "t6 +0.600", "t1 +0.100"]);
    assert!(project.read("site/badges/tidy.json").contains("\"helped (Report 1)\""));
}

#[test]
fn each_model_of_a_long_leaderboard_has_a_page_and_a_badge() {
    let row =
        |model: usize, case: usize| format!("ash-{model},t{case},{}\n", u8::from(case < model));
    let rows = (1..=20).flat_map(|model| (0..20).map(move |case| row(model, case)));
    let mapping = "model = \"model\", case = \"task\", value = \"passed\"";
    let project = built(
        "leaderboard",
        "",
        mapping,
        &("model,task,passed\n".to_owned() + &rows.collect::<String>()),
    );
    project.reading("").has(&[
        "Ash 20 leads on “passed”, with 1.000.",
        "Ash 9 ",
        "8 more",
        "Ash 8 ",
    ]);
    let stands = "o clear difference from the leader: place 2 of 20 on “passed”";
    project.reading("models/ash-19/").has(&[stands, "0.950"]);
    project.reading("models/").has(&["Ash 19 |", stands]);
    assert!(project.read("site/models/ash-19/badge.json").contains(stands));
    assert!(project.read("site/badges/index.html").contains("models/ash-1/badge.svg"));
}

#[test]
fn a_model_with_a_score_is_never_called_unmeasured_and_a_lone_one_leads_nothing() {
    let mapping = "model = \"model\", value = \"accuracy\"";
    let project = built("leaderboard", "", mapping, "model,accuracy\nash,0.81\nelm,0.74\n");
    project.reading("").has(&["elm could not be compared with it", "not compared 0.740"]);
    project.reading("models/elm/").has(&["Place 2 of 2 on “accuracy”, in Report 1."]);
    assert!(!project.read("site/reports/1/index.html").contains("not measured</span>"));

    let project = built("leaderboard", "", mapping, "model,accuracy\nash,0.81\n");
    let badge = project.read("site/models/ash/badge.json");
    assert!(badge.contains("the only model ranked on “accuracy”") && badge.contains("lightgrey"));
}
