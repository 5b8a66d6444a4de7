//! The pages that say whether a skill helps: its own, the grid, the home page and a receipt's.

use simulator::{Arm, Case, Later, Run};

use crate::receipts::later::{flat, later};
use crate::support::{Project, run_of};

const HELPS: [f64; 3] = [0.9, 0.9, 0.9];
const LEVEL: [f64; 3] = [0.5, 0.5, 0.5];
const NOISY: [f64; 3] = [0.2, 0.6, 1.0];

/// One case, whose baseline scores 0.5 three times.
fn drawn(skill: &str, model: &str, date: &'static str, with_skill: [f64; 3]) -> Run {
    let case = Case::new("c1", Arm::draws(&LEVEL), Arm::draws(&with_skill));
    Run { date, ..Run::new(skill, model, vec![case]) }
}

/// Report 001 has alpha on heron-2. Report 002 has three runs of alpha and bravo on heron-3.
fn repeated() -> Project {
    let project = Project::new();
    let first = run_of("alpha", "heron-2", &[(0.5, 0.8), (0.5, 0.8), (0.8, 0.5), (0.5, 0.5)]);
    project.receipt("first/alpha.json", &first);
    project.report("001", "release-drift", "reading = \"lift\"", &["first"]);
    let days = ["2026-03-01", "2026-03-02", "2026-03-03"];
    for ((run, day), alpha) in (1..).zip(days).zip([NOISY, HELPS, NOISY]) {
        for (skill, scores) in [("alpha", alpha), ("bravo", HELPS)] {
            let path = format!("later/run-{run}/{skill}.json");
            project.receipt(&path, &drawn(skill, "heron-3", day, scores));
        }
    }
    project.report("002", "skill-lift", "", &["later"]);
    project.run("build").passes();
    project
}

#[test]
fn a_skills_page_opens_with_a_line_for_each_model_from_the_newest() {
    repeated().reading("skills/alpha/").has(&[
        "alpha helped in some runs on 1 of 2 models and both helped and hurt on 1.",
        "Read with care. 1 of these 2 results rests on a single task",
        "Heron 3 Report 002 Helped in 1 of 3 runs; too few answers to tell in 2",
        "3 runs of 1 case: +0.100, +0.400, +0.100",
        // The four cases move by 0.3, 0.3, −0.3 and 0.
        "Heron 2 Report 001 Hurt on 1 of 4 cases; helped on 2 1 run of 4 cases * : +0.075",
        "rests on a single answer",
        "History",
        "Receipts",
    ]);
}

#[test]
fn a_score_that_fell_is_not_read_as_a_skill_that_hurts() {
    // Echo's second case fell from 0.8 to 0.6, which is still above its baseline of 0.5.
    let project = Project::small();
    project.run("build").passes();
    project.reading("skills/echo/").has(&[
        "Heron 3 Report 001 Helped on 2 of 2 cases",
        "Did the score move?",
        "fell | Heron 2 → Heron 3 | move −0.100",
    ]);
    // The row of that report says "fell", so an answer leads to where the report gives it too.
    project
        .reading("reports/001/")
        .has(&["Did each skill help?", "echo Heron 3 | Helped on 2 of 2 cases"]);
    assert!(project.read("site/across-models/index.html").contains("reports/001/#answer:"));
    assert!(!project.read("site/across-models/index.html").contains("reports/001/#skill"));
}

#[test]
fn a_verdict_over_two_models_says_what_the_skill_did_on_each() {
    let project = Project::new();
    project.receipt("a/alpha.json", &run_of("alpha", "heron-2", &[(0.8, 0.5), (0.5, 0.5)]));
    project.receipt("b/alpha.json", &run_of("alpha", "heron-3", &[(0.5, 0.8), (0.5, 0.5)]));
    project.report("001", "substrate-durability", "", &["a", "b"]);
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["alpha helped on 1 of 2 models and hurt on 1."]);
    project.reading("reports/001/").has(&["alpha on Heron 3 helped", "alpha on Heron 2 hurt"]);
}

#[test]
fn repeated_runs_do_not_pass_for_more_cells_or_cases() {
    let project = repeated();
    project
        .reading("reports/002/")
        .has(&["helped in 4 of 6 runs", "helped in 1 of 3 runs; too few"]);
    project.reading("reports/").has(&["in 4 of 6 runs"]).lacks(&["cells"]);

    project.receipt("once/alpha.json", &drawn("alpha", "heron-2", "2026-02-01", LEVEL));
    project.receipt("once/bravo.json", &drawn("bravo", "heron-2", "2026-02-01", LEVEL));
    project.report("003", "release-drift", "rule = \"power\"", &["once", "later"]);
    project.run("build").passes();
    project.reading("reports/003/").has(&["rose in 4 of 6 runs"]);
}

#[test]
fn an_answer_against_a_placebo_says_so_and_gives_that_difference() {
    let project = Project::new();
    let run = drawn("alpha", "heron-2", "2026-03-01", HELPS);
    let receipt = Later { placebo: vec![Arm::draws(&[0.8; 3])], ..Later::new(run) }.receipt();
    project.write("receipts/a/a.json", simulator::pretty(&receipt));
    project.report("001", "placebo-control", "", &["a"]);
    project.run("build").passes();
    project
        .reading("skills/alpha/")
        .has(&["Beat the placebo 1 run of 1 case: +0.100 over the placebo"]);
    project.reading("").has(&["the one skill beat the placebo"]);
    project.reading(&format!("r/{}/", receipt["receipt_hash"].as_str().unwrap())).has(&[
        "Lift +0.400",
        "Over the placebo +0.100",
        "against the baseline, by the power rule: helped",
        "against the placebo, by the power rule: beat the placebo",
        "placebo (upper)",
    ]);
}

#[test]
fn the_home_page_says_how_little_its_finding_rests_on_and_what_it_leaves_out() {
    let project = repeated();
    project.receipt("loose/charlie.json", &drawn("charlie", "heron-3", "2026-05-01", HELPS));
    project.write("reports/pages/index.md", "Welcome.");
    project.run("build").passes();
    let said = ["1 of 2 skills helped", "a single task", "leaves out 1 more skill"];
    project.reading("").has(&said);
    assert!(said.iter().all(|words| project.read("site/index.md").contains(words)));
    project.reading("skills/").has(&["on Heron 3, in one case"]);
}

#[test]
fn an_answer_by_the_band_rule_says_if_a_lost_draw_could_undo_it() {
    let project = Project::new();
    let mut run = later([(flat(0.5), flat(0.7))]);
    run.run.cases[0].with_skill.0.push(Vec::new());
    project.write("receipts/a/a.json", simulator::pretty(&run.receipt()));
    project.report("001", "value", "", &["a"]);
    project.run("build").passes();
    for page in ["", "skills/alpha/", "across-models/"] {
        project.reading(page).has(&["could change if the answers that were lost"]);
    }
}

#[test]
fn a_site_whose_one_receipt_is_withdrawn_says_so_everywhere() {
    let project = Project::new();
    let hash = project.receipt("a/a.json", &drawn("alpha", "heron-2", "2026-03-01", HELPS));
    project.report("001", "skill-lift", "", &["a"]);
    project.configure(&format!("[withdrawn]\n\"{}\" = \"a bad run\"", &hash[..8]));
    project.run("build").passes();
    project.reading("reports/001/").lacks(&["None was found", "Dots are ;"]);
    project.reading("skills/alpha/").lacks(&["not measured"]);
    project.reading("").has(&["No result here is counted", "withdrawn"]);
    assert!(project.read("site/llms.txt").contains("No result here is counted."));
    assert!(project.read(&format!("site/r/{hash}/index.html")).contains("(withdrawn) · Test"));
}

#[test]
fn a_lift_of_nearly_nothing_does_not_fill_its_chart() {
    let project = Project::new();
    project.receipt("a/alpha.json", &drawn("alpha", "heron-2", "2026-03-01", [0.499; 3]));
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["case: −0.001", "−0.04 0 +0.04"]);
}

#[test]
fn a_case_that_fell_shows_in_the_skills_history_and_in_a_superseded_tally() {
    let project = Project::new();
    let run = run_of("alpha", "heron-2", &[(0.3, 0.9), (0.8, 0.2), (0.5, 0.5)]);
    project.receipt("a/alpha.json", &run);
    project.report("001", "value", "", &["a"]);
    project.run("publish 001").passes();
    project.run("amend 001 --note Reworded").passes();
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["hurt on 1 of 3 cases; helped on 1"]);
    project
        .reading("reports/001/v1.0/")
        .has(&["0 hurt overall; in the others, 1 single case got worse"]);
}

#[test]
fn the_runs_of_two_reports_are_never_counted_together() {
    let project = repeated();
    project.receipt("last/alpha.json", &drawn("alpha", "heron-3", "2026-04-01", LEVEL));
    project.report("003", "skill-lift", "", &["last"]);
    // A newer receipt that no report has read does not speak for the reports.
    project.receipt("loose/alpha.json", &drawn("alpha", "heron-3", "2026-05-01", HELPS));
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["Heron 3 Report 003 No clear difference 1 run of"]);
}

#[test]
fn no_answer_rests_on_a_withdrawn_receipt_or_an_unread_older_one() {
    let project = repeated();
    let hash = project.receipt("last/a.json", &drawn("alpha", "heron-3", "2026-04-01", HELPS));
    project.report("003", "skill-lift", "", &["last"]);
    project.configure(&format!("[withdrawn]\n\"{}\" = \"a bad run\"", &hash[..8]));
    project.receipt("loose/old.json", &run_of("charlie", "heron-2", &[(0.1, 0.9)]));
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["Heron 3 Report 002 Helped in 1 of 3 runs"]);
    project.reading("skills/charlie/").lacks(&["Helped"]).has(&["in an older format"]);
}

#[test]
fn the_home_page_leads_with_the_newest_model_and_shows_the_grid() {
    let project = repeated();
    project.reading("").has(&[
        "Here 2 are tested",
        "On Heron 3, the newest model, 1 of 2 skills helped and 1 helped in some runs.",
        "Heron 3 | Heron 2 |",
        "bravo | Report 002 | not run",
    ]);
    for page in ["index.html", "across-models/index.html"] {
        let grid = project.read(&format!("site/{page}"));
        assert!(grid.contains(
            "\"Helped in 1 of 3 runs; too few answers to tell in 2. 3 runs of 1 case.\""
        ));
        // Seven receipts, each a square.
        assert_eq!(grid.matches("role=\"img\"").count(), 7);
    }
}

#[test]
fn receipts_are_listed_by_skill_and_model_with_their_report_and_run() {
    repeated().reading("r/").has(&[
        "alpha on Heron 3 |",
        "| Report 002 | 1 | 2026-03-01 | +0.100 | too few answers to tell",
        "| Report 002 | 2 | 2026-03-02 | +0.400 | helped",
        "alpha on Heron 2 |",
        "| Report 001 | – | 2026-01-12 | +0.075 | hurt on 1 of 4 cases",
        "bravo on Heron 3 |",
    ]);
}

#[test]
fn a_replaced_receipt_says_so_and_an_amended_report_too() {
    let project = Project::small();
    let old =
        project.receipt("new/echo.json", &run_of("echo", "heron-3", &[(0.5, 0.8), (0.5, 0.6)]));
    project.run("publish 001 --date 2026-01-13").passes();
    project.write("receipts/kept/echo.json", project.read("receipts/new/echo.json"));
    let new =
        project.receipt("new/echo.json", &run_of("echo", "heron-3", &[(0.5, 0.9), (0.5, 0.5)]));
    project.run("amend 001 --date 2026-01-20 --note Rerun.").passes();
    project.run("build").passes();
    let replaced = format!(
        "Report 001 v1.1 took this receipt out of that report on 2026-01-20, and put receipt {}",
        &new[..8]
    );
    project.reading(&format!("r/{old}/")).has(&[&replaced]).lacks(&["Helped"]);
    assert!(project.read(&format!("site/r/{old}/index.html")).contains("reports/001/#v1.1\""));
    project
        .reading(&format!("r/{new}/"))
        .has(&["Helped on 1 of 2", "older format"])
        .lacks(&["Replaced", "not measured"]);
    project.reading("reports/001/").has(&["amended 2026-01-20 as v1.1"]);
    project.reading("reports/").has(&["amended, v1.1"]);
    assert!(
        project
            .read("site/reports/001/v1.0/index.html")
            .contains("<title>A report (v1.0, superseded)")
    );
}

#[test]
fn a_term_shows_its_meaning_once_unless_the_project_has_its_own() {
    let project = Project::small();
    project.essay("`lift` and [a lift](/), then the Lift itself, and a lift again.");
    project.run("build").passes();
    let essay = project.read("site/writing/a/index.html");
    assert!(
        essay.contains("the <span class=\"term\" tabindex=\"0\" aria-description=\"The score with")
    );
    assert!(essay.contains(">Lift</span> itself, and a lift again"));
    project.reading("glossary/").has(&["Lift The score with the skill minus"]);

    for name in ["glossary", "across-models"] {
        project.write(&format!("reports/pages/{name}.md"), "+++\ntitle = \"Ours\"\n+++\n");
        project.run("build").passes();
        project.reading(&format!("{name}/")).has(&["Ours"]);
    }
    assert!(!project.read("site/writing/a/index.html").contains("class=\"term\""));
}

#[test]
fn a_later_report_that_asks_the_question_gives_the_answer_everywhere() {
    let project = Project::new();
    project.receipt("old/a.json", &drawn("alpha", "heron-2", "2026-02-01", HELPS));
    let hash = project.receipt("new/a.json", &drawn("alpha", "heron-3", "2026-03-01", NOISY));
    project.report("001", "release-drift", "rule = \"power\"", &["old", "new"]);
    project.report("002", "skill-lift", "rule = \"bands\"", &["new"]);
    project.run("build").passes();
    project.reading("skills/alpha/").has(&["Heron 3 Report 002 No clear difference"]);
    project
        .reading(&format!("r/{hash}/"))
        .has(&["No clear difference By the band rule of Report 002"]);
    project
        .reading("reports/001/")
        .has(&["alpha Heron 3 | No clear difference | +0.100 | Report 002"]);
    assert!(
        project
            .read("site/badges/alpha/heron-3.json")
            .contains("no clear difference (Heron 3, Report 002)")
    );
    project.say("verify").says("new/a.json: no clear difference (by the band rule of Report 002)");
    // Its own verdict, which a gate goes by, is as it was.
    project.run("verify --fail-on not-enough-draws").fails(&["failed-verdict"]);
}

#[test]
fn verify_reads_an_older_receipt_as_its_page_does_and_says_what_it_lacks() {
    let said = "helped on 2 of 2 cases (by the band rule; its older format does not record";
    Project::small().say("verify receipts/new/echo.json").exits(0).says(said);
}
