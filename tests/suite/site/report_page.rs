//! A report's page says no more than its evidence, and hides nothing that a reader would want.

use regex::Regex;
use serde_json::json;
use simulator::{Arm, Case, Run};

use crate::support::{Project, column, report, run_of};

fn page(project: &Project) -> crate::support::Reading {
    project.run("build").passes();
    project.reading("reports/001/")
}

#[test]
fn the_overview_is_ordered_by_effect_and_no_chart_is_drawn_twice() {
    let project = Project::small();
    page(&project).has(&[
        "From Heron 2 to Heron 3, scores on single cases clearly rose for 3 of 7 skills, \
         clearly fell for 2 and moved both ways for 1, with no clear change for 1.",
        "How far the score with each skill moved",
        "alpha clearly rose on 1 of 2 cases average +0.050",
        "charlie clearly rose on 1 of 2 cases average +0.050",
        "bravo clearly rose on 1 of 2 cases average +0.02",
        "golf no clear change average +0.023",
        "foxtrot clearly fell on 1 of 2 cases; clearly rose on 1 average 0.000",
        "delta clearly fell on 1 of 2 cases average −0.050",
        "echo clearly fell on 1 of 2 cases average −0.100",
        "Results",
        "With skill, Heron 2 | With skill, Heron 3 | Move with skill",
        "In the rule’s own terms, “clearly rose” is improved",
    ]);
    let html = project.read("site/reports/001/index.html");
    // Seven rows in the overview, and their fourteen cases.
    assert_eq!(html.matches("role=\"img\"").count(), 7 + 14);
    assert_eq!(html.matches("(upper)").count(), 1);
    assert_eq!(html.matches("another answer might have").count(), 1);
}

/// Follows each deciding case's link, and each of its sides', and gives how many cases there were.
pub fn assert_case_links_open_their_comparison(project: &Project, report: &str) -> usize {
    let page = project.built(&format!("reports/{report}/index.html"));
    let head = Regex::new(r##"^<p>.*?<a href="[^"#]*#([^"]+)">[^<]*</a> <span class="v ([\w-]+)">[^<]*</span> ([^ <]+)"##).unwrap();
    let side = Regex::new(r##"<div><a href="[./]*(r/\w+/)#([^"]+)">[^<]*</a>: ([^<]+)"##).unwrap();
    let at = |html: &str, id: &str| {
        html.split_once(&format!(" id=\"{id}\">"))
            .unwrap()
            .1
            .split_once("</div>")
            .unwrap()
            .0
            .to_owned()
    };
    let cases: Vec<_> = page.split("<div class=\"case decided\">").skip(1).collect();
    for case in &cases {
        let (_, [id, verdict, delta]) = head.captures(case).unwrap().extract();
        let strip = at(&page, id);
        assert!(
            strip.contains(&format!("class=\"v {verdict}\"")) && strip.contains(delta),
            "{report} {id}"
        );
        let own = case.split_once("</div></div>").unwrap().0;
        assert_eq!(side.captures_iter(own).count(), 2);
        for (_, [receipt, id, score]) in side.captures_iter(own).map(|found| found.extract()) {
            let arm = at(&project.built(&format!("{receipt}index.html")), id);
            assert!(
                arm.contains(score) && strip.contains(score) && !arm.contains("class=\"v "),
                "{receipt}#{id}"
            );
        }
    }
    cases.len()
}

#[test]
fn a_deciding_case_has_the_judges_reasons_and_leads_to_its_own_comparison() {
    let project = Project::small();
    project.reseal("receipts/new/echo.json", |receipt| {
        for row in receipt["results"]["cases"].as_array_mut().unwrap() {
            row["reason"] = json!("It <left> out the date.");
        }
    });
    page(&project).has(&[
        "Deciding cases",
        "echo · c2 clearly fell −0.200",
        "With skill, Heron 3: 0.600 ± 0.010 It &lt;left&gt; out",
    ]);
    assert!(assert_case_links_open_their_comparison(&project, "001") >= 7);
}

#[test]
fn a_model_that_moved_against_itself_is_the_largest_doubt() {
    let project = Project::small();
    project.receipt(
        "again/alpha.json",
        &Run { date: "2026-02-01", ..run_of("alpha", "heron-2", &[(0.5, 0.3); 2]) },
    );
    let settings = [
        "comparison = [{ name = \"a\", from = \"old\", to = \"new\" }, { name = \"b\", from = \"first\", to = \"again\" }]\n".to_owned(),
        column("old", "old/*"),
        column("new", "new/*"),
        column("first", "old/alpha.json"),
        column("again", "again/*"),
    ];
    project.write("reports/001/index.md", report("release-drift", &settings.concat()));
    page(&project).has(&["Read with care. Set against itself, with no change of model or skill, Heron 2 also moved in 1 of 1"]);
}

#[test]
fn the_largest_doubt_comes_first() {
    page(&Project::small()).has(&["Read with care. Each score rests on a single answer"]);
    let project = Project::new();
    let case = Case::new("c1", Arm::draws(&[0.5; 3]), Arm::draws(&[0.9; 3]));
    project.receipt("a/a.json", &Run::new("alpha", "heron-2", vec![case]));
    project.report("001", "skill-lift", "", &["a"]);
    page(&project)
        .has(&["Read with care. Each skill was tested on a single task"])
        .lacks(&["rests on a single answer"]);
}

#[test]
fn a_case_that_regressed_is_named_beside_a_tally_of_none() {
    let project = Project::new();
    let scores = [(0.1, 0.9), (0.1, 0.9), (0.9, 0.2), (0.9, 0.7)];
    project.receipt("cells/a.json", &run_of("alpha", "heron-2", &scores));
    project.report("001", "value", "", &["cells"]);
    page(&project).has(&[
        "the skill helped overall, where 1,000 calls cost $",
        "; 2 single cases got worse, by up to 0.700.",
        "alpha on Heron 2, case c3: −0.700. alpha on Heron 2, case c4: −0.200.",
    ]);
    project.reading("reports/").has(&["2 single cases got worse"]);
}

#[test]
fn a_refused_row_shows_the_baselines_that_refused_it() {
    let project = Project::new();
    project.receipt("old/a.json", &run_of("alpha", "heron-2", &[(0.3, 0.8), (0.5, 0.8)]));
    let revised = run_of("alpha", "heron-2", &[(0.7, 0.9), (0.5, 0.9)]);
    project.receipt("new/a.json", &Run { text: 2, date: "2026-02-01", ..revised });
    project.report("001", "revision-drift", "", &["old", "new"]);
    page(&project).has(&[
        "Heron 2 as of 2026-01-12 → Heron 2 as of 2026-02-01",
        "Baselines moved | Baseline, Heron 2 as of 2026-01-12 | Baseline, Heron 2 as of 2026-02-01 | With skill, ",
        // The standard deviation of 0.3 and 0.5 is 0.1√2.
        "no fair comparison | 1 of 2 | 0.400 ± 0.141 | 0.600 ± 0.141 | 0.800 ± 0.000 | 0.900 ± 0.000 |",
        "c1 | moved | 0.300 ± 0.010 | 0.700 ± 0.010 | +0.400",
    ]);
    assert!(project.read("site/reports/001/index.html").contains("id=\"cases\""));
}

#[test]
fn runs_share_a_strip_and_one_receipt_is_not_three_runs() {
    let project = Project::new();
    let run = |model: &str, scores: &[f64]| {
        Run::new("alpha", model, vec![Case::new("c1", Arm::draws(&[0.5; 3]), Arm::draws(scores))])
    };
    let once = project.receipt("old/a.json", &run("heron-2", &[0.49, 0.5, 0.51]));
    for (number, score) in [(1, 0.9), (2, 0.5), (3, 0.8)] {
        project.receipt(&format!("new/run-{number}/a.json"), &run("heron-3", &[score; 3]));
    }
    project.report("001", "release-drift", "", &["old", "new"]);
    let text = page(&project).has(&[
        "alpha clearly rose in 2 of 3 runs; no clear change in 1 +0.400, 0.000, +0.300",
        "run 1 | clearly rose",
        "| 0.500 ± 0.010 | 0.900 ± 0.000 |",
        "“Heron 2” was run once",
        &format!("Receipts: Heron 2 ({}) · Heron 3, run 1 (", &once[..8]),
    ]);
    text.lacks(&["Heron 2, run"]);

    let project = Project::small();
    project.report("001", "release-drift", "tally = \"cases\"", &["old", "new"]);
    project.rerun("alpha", 0.9, 0.9);
    page(&project).has(&["rose in 5 of 14 cases"]);
}

#[test]
fn a_receipt_that_is_compared_is_not_listed_as_in_no_tally() {
    let project = Project::small();
    let settings = [
        "comparison = [{ name = \"kept\", of = \"some\" }, { name = \"both\", from = \"prior\", to = \"every\" }]\n".to_owned(),
        column("some", "new/alpha.json"),
        column("prior", "old/bravo.json"),
        column("every", "new/bravo.json"),
        column("spare", "new/[abc]*.json"),
    ];
    project.write("reports/001/index.md", report("release-drift", &settings.concat()));
    let text = page(&project);
    let (_, section) = text.0.split_once("but not compared").unwrap();
    let (section, _) = section.split_once("2 more receipts").unwrap();
    assert!(
        section.contains("charlie") && !section.contains("alpha") && !section.contains("bravo")
    );
    text.lacks(&["kept", "“both”", "prior", "spare"]);
}

fn graded(results: &[bool]) -> Project {
    let project = Project::new();
    for (number, passed) in results.iter().enumerate() {
        let grading = json!({ "expectations": [{ "text": "It is short.", "passed": passed }] });
        project.write(&format!("receipts/a/run-{number}.json"), grading.to_string());
    }
    let settings = column("a", "a/*") + "title = \"The first setup\"\n";
    project.write("reports/001/index.md", report("instrument-comparison", &settings));
    project
}

#[test]
fn trials_are_checked_for_results_that_hang_on_one_run() {
    page(&graded(&[true, false, true]))
        .has(&["both passed and failed", "The first setup: 2 passed and 1 failed"]);
    page(&graded(&[true])).has(&["Nothing was run twice"]);
    page(&graded(&[true, true]))
        .has(&["checked for results that hang on one run. None was found."]);

    // Without the skill, "close" held in 2 of 3 runs and "clear" in none. With it, both always held.
    let mut log = "scenario,harness,arm,run,held\n".to_owned();
    for (scenario, held) in [("close", 2), ("clear", 0)] {
        for (harness, run) in
            ["role-play", "sequential"].iter().flat_map(|it| [(it, 1), (it, 2), (it, 3)])
        {
            log += &format!("{scenario},{harness},baseline,{run},{}\n", run <= held);
            log += &format!("{scenario},{harness},with-skill,{run},true\n");
        }
    }
    let project = Project::new();
    project.write("receipts/log/a.csv", log);
    project.report("001", "drift-eval", "", &["log"]);
    page(&project).has(&[
        "1 result would change if one run were left out.",
        "role-play +33 points with the skill",
        "Behind the doubt at the top: close: “helped” becomes “mixed results”",
    ]);
}

#[test]
fn a_caveat_shows_in_the_charts() {
    let project = Project::new();
    for skill in ["alpha", "bravo"] {
        project
            .receipt(&format!("cells/{skill}.json"), &run_of(skill, "heron-2", &[(0.5, 0.8); 2]));
    }
    project.report("001", "value", "", &["cells"]);
    project.run("publish 001 --date 2026-01-13").passes();
    project
        .run("amend 001 --date 2026-01-20 --note Shaky. --caveat 001/skill/bravo/heron-2/lift")
        .passes();
    project.essay("![Costs.](chart:001)");
    page(&project)
        .has(&["bravo on Heron 2 † helped overall, at a cost", "Shaky."])
        .lacks(&["alpha on Heron 2 †"]);
    project.reading("writing/a/").has(&["bravo on Heron 2 †", "Shaky."]);
    project.reading("across-models/").has(&["bravo |", "†", "Shaky."]);
    project.reading("r/").has(&["bravo on Heron 2", "+0.300 †", "Under a caveat"]);
    project.reading("skills/alpha/").lacks(&["†"]);

    // A later report gives the answer, and the first lift is then only a ring.
    project.receipt("later/bravo.json", &run_of("bravo", "heron-2", &[(0.5, 0.6); 2]));
    project.report("002", "value", "", &["later"]);
    project.run("build").passes();
    project.reading("skills/bravo/").has(&["The ring at +0.300 on Heron 2", "Shaky.", "+0.300 †"]);
}

#[test]
fn a_count_and_its_inputs_are_in_the_same_words() {
    let project = Project::small();
    project.essay("It found [3 improved](fig:001/tally/improved).");
    project.run("build").passes();
    let path =
        project.site().into_keys().find(|path| path.starts_with("figures/writing/")).unwrap();
    project.reading(path.trim_end_matches("index.html")).has(&[
        "3 of 7 clearly rose",
        "clearly rose (counted)",
        "not counted: 2 clearly fell, 1 moved both ways, 1 with no clear change",
    ]);
}

#[test]
fn an_amendment_shows_the_words_that_changed_as_text() {
    let project = Project::small();
    let path = "reports/001/index.md";
    project.write(path, project.read(path) + "\nWe ran \\<b> on heron-2 by hand.\n");
    project.run("publish 001").passes();
    project.edit(path, "<b> on heron-2", "<i> on heron-3");
    project.say("amend 001 --note Reworded.").exits(0);
    project.run("build").passes();
    let marked = "<del>&lt;b&gt;</del> <ins>&lt;i&gt;</ins> on <del>heron-2</del> <ins>heron-3</ins> by hand.";
    assert!(project.read("site/reports/001/index.html").contains(marked));
    assert!(
        project.read("site/reports/001/index.md").contains("<del>heron-2</del> <ins>heron-3</ins>")
    );
}
