//! Facts know what they are about and how they were worked out.

use regex::Regex;
use simulator::{Arm, Case, Run};

use crate::support::{Project, column, report, run_of};

/// What `explain` prints after the rules, with hashes cut short.
fn working(project: &Project, key: &str) -> String {
    let text = project.say(&format!("explain {key}")).exits(0).stdout;
    let last = text.rsplit("\n\n").next().unwrap();
    Regex::new("receipt [0-9a-f]{64}").unwrap().replace_all(last, "receipt …").into_owned()
}

#[test]
fn a_count_marks_what_it_counted_and_a_zero_lists_what_it_did_not() {
    let project = Project::small();
    assert_eq!(
        working(&project, "001/tally/mixed"),
        "\
Mixed: 1 of 7
  counted: foxtrot: mixed
    c1: 0.800 ± 0.010 → 0.900 ± 0.010 (+0.100), improved
      heron-2: 0.8 ± 0.01 from samples 0.79 0.8 0.81
      heron-3: 0.9 ± 0.01 from samples 0.89 0.9 0.91
    c2: 0.800 ± 0.010 → 0.700 ± 0.010 (−0.100), regressed
      heron-2: 0.8 ± 0.01 from samples 0.79 0.8 0.81
      heron-3: 0.7 ± 0.01 from samples 0.69 0.7 0.71
    receipt …: foxtrot on heron-2
    receipt …: foxtrot on heron-3
  not counted: 3 improved, 2 regressed, 1 with no separation detected
"
    );
    let zero = working(&project, "001/tally/not-measured");
    assert_eq!(zero.matches("not counted: ").count(), 7, "{zero}");
}

#[test]
fn a_baseline_move_shows_the_baselines_and_nothing_else() {
    let shown = working(&Project::small(), "001/skill/echo/baseline-delta");
    assert!(shown.starts_with("Baseline move: +0 = 0.5 − 0.5\n"), "{shown}");
    assert!(!shown.contains("with skill") && !shown.contains("0.8"), "{shown}");
}

#[test]
fn too_few_draws_gives_the_draws_and_the_formula() {
    let project = Project::new();
    let noisy = Case::new("c1", Arm::draws(&[0.5, 0.6, 0.7]), Arm::draws(&[0.55, 0.65, 0.75]));
    let hash = project.receipt("a.json", &Run::new("alpha", "heron-2", vec![noisy]));
    // Both deviations are 0.1, so the resolution is 0.2 + 2√(0.02 ÷ 3).
    let shown = working(&project, &format!("r/{hash}/case/c1/verdict"));
    assert!(shown.contains("3 draws against 3"), "{shown}");
    assert!(shown.contains("0.363299 = 0.1 + 0.1 + 2√(0.1² ÷ 3 + 0.1² ÷ 3)"), "{shown}");
}

#[test]
fn a_superseded_fact_gives_its_means_though_its_receipts_are_gone() {
    let project = Project::small();
    project.run("publish 001 --date 2026-01-13").passes();
    project.rerun("echo", 0.8, 0.8);
    project.run("amend 001 --date 2026-01-14 --note 'Echo was run again.'").passes();
    let moved = working(&project, "001@1.0/skill/echo/delta");
    assert!(moved.starts_with("Move: −0.1 = 0.7 − 0.8\n"), "{moved}");
    let count = working(&project, "001@1.0/tally/regressed");
    assert!(count.contains("c2: 0.800 ± 0.010 → 0.600 ± 0.010 (−0.200), regressed"), "{count}");
    project
        .say("explain 001@1.0/skill/echo/new/lift")
        .says("Of echo, on heron-3, in Report 001 v1.0.");
}

#[test]
fn a_superseded_fact_has_todays_working_only_while_its_evidence_is_unchanged() {
    let project = Project::small();
    project.write("receipts/use.csv", "task,tokens\na,10\nb,30\n");
    let figure =
        "[[figure]]\nname = 'use'\nfile = 'use.csv'\npath = '$[*].tokens'\naggregate = 'sum'\n";
    let columns = column("old", "old/**") + &column("new", "new/**");
    project.write("reports/001/index.md", report("release-drift", &(columns + figure)));
    project.run("publish 001 --date 2026-01-13").passes();
    project.rerun("echo", 0.8, 0.8);
    project.run("amend 001 --date 2026-01-14 --note 'Echo was run again.'").passes();
    assert!(working(&project, "001@1.0/figure/use").contains("line 3, column tokens: 30"));
    assert!(working(&project, "001@1.0/skill/foxtrot/verdict").contains("from samples 0.69"));
    assert!(!working(&project, "001@1.0/skill/echo/verdict").contains("from samples"));
    let floor = working(&project, "001@1.0/floor");
    assert!(floor.contains("front matter") && !floor.contains("receipt"), "{floor}");

    // The same sum, of other numbers.
    project.write("receipts/use.csv", "task,tokens\na,15\nb,25\n");
    project.run("amend 001 --date 2026-01-15 --note 'Tokens were counted again.'").passes();
    assert_eq!(
        working(&project, "001@1.0/figure/use"),
        "use: 40\n  Published in v1.0 on 2026-01-13. v1.1 superseded it on 2026-01-14.\n  \
         The record holds this value, but not its inputs.\n"
    );
}

#[test]
fn a_superseded_scenario_gives_the_rates_that_it_published() {
    let project = Project::new();
    let runs = ["baseline,1,no", "baseline,2,yes", "with-skill,1,yes", "with-skill,2,yes"];
    let rows = runs.map(|run| format!("late,role-play,{run}\n")).concat();
    project.write("receipts/log/a.csv", format!("scenario,harness,arm,run,held\n{rows}"));
    project.report("001", "drift-eval", "", &["log"]);
    project.run("publish 001 --date 2026-01-13").passes();
    project.edit("receipts/log/a.csv", "1,no", "1,yes");
    project.run("amend 001 --date 2026-01-14 --note 'A run was judged again.'").passes();
    for key in ["001@1.0/scenario/late/verdict", "001@1.0/tally/suggestive"] {
        let shown = working(&project, key);
        assert!(
            shown.contains("0.5 = 1 − 0.5") && shown.contains("baseline: 0.5 = 1 ÷ 2"),
            "{shown}"
        );
    }
}

#[test]
fn a_named_figure_shows_its_values_and_links_its_file() {
    let project = Project::small();
    project.write("receipts/notes/token use.csv", "task,tokens\na,10\nb,30\n");
    let figure = "[[figure]]\nname = \"use\"\ndescription = \"Tokens for *each* task\"\n\
                  files = \"notes/*.csv\"\npath = \"$[*].tokens\"\naggregate = \"mean\"\n";
    let columns = column("old", "old/**") + &column("new", "new/**");
    let text = report("release-drift", &(columns + figure)) + "It took [20](fig:001/figure/use).";
    project.write("reports/001/index.md", text);
    project.say("explain 001/figure/use").says("Tokens for each task.");
    assert_eq!(
        working(&project, "001/figure/use"),
        "use: 20, the mean of 2 values\n  selected by $[*].tokens\n  line 2, column tokens: 10\n  \
         line 3, column tokens: 30\n  in notes/token use.csv\n"
    );
    project.configure("private_evidence = false");
    project.run("build").passes();
    let link = Regex::new(r#"href="[./]*(data/evidence/notes/[^"]+\.csv)""#).unwrap();
    for page in ["site/reports/001/index.html", "site/figures/reports/001/index.html"] {
        let address = link.captures(&project.read(page)).unwrap()[1].to_owned();
        assert_eq!(project.read(&format!("site/{address}")), "task,tokens\na,10\nb,30\n");
    }

    project.edit("driftpress.toml", "private_evidence = false", "");
    project.run("build").passes();
    assert!(!project.site().keys().any(|path| path.contains("data/evidence")));
    for page in ["site/reports/001/index.html", "site/figures/reports/001/index.html"] {
        let html = project.read(page);
        assert!(html.contains("token use.csv") && !link.is_match(&html));
    }
}

#[test]
fn a_named_count_says_that_it_counts_and_where_each_record_is() {
    let project = Project::small();
    project
        .write("receipts/probe.json", r#"[{"draws": 3, "id": "a", "z": [1]}, {"in": {}}, [1, 2]]"#);
    let figure =
        "[[figure]]\nname = 'n'\nfile = 'probe.json'\npath = '$[*]'\naggregate = 'count'\n";
    let columns = column("old", "old/**") + &column("new", "new/**");
    project.write("reports/001/index.md", report("release-drift", &(columns + figure)));
    assert_eq!(
        working(&project, "001/figure/n"),
        "n: 3\n  the count of these, selected by $[*]\n  $[0]: a record\n  \
         $[1]: a record\n  $[2]: a list of 2\n  in probe.json\n"
    );
}

#[test]
fn a_count_of_checks_lists_them() {
    let project = Project::small();
    project.reseal("receipts/new/echo.json", |receipt| {
        for row in receipt["results"]["cases"].as_array_mut().unwrap() {
            row["checks"] = serde_json::json!([{ "name": "has-title", "pass": row["id"] == "c1" }]);
        }
    });
    let shown = working(&project, "001/skill/echo/new/checks");
    let listed = "Checks: 1 of 2\n  counted: c1, has-title\n  not counted: c2, has-title\n";
    assert!(shown.starts_with(listed), "{shown}");
}

#[test]
fn a_skill_may_be_named_like_a_part_of_a_key() {
    let project = Project::small();
    for name in ["figure", "tally", "column"] {
        project.receipt(&format!("old/{name}.json"), &run_of(name, "heron-2", &[(0.5, 0.8); 2]));
        project.rerun(name, 0.9, 0.9);
    }
    project.edit("reports/001/index.md", "rows = 7", "");
    for name in ["figure", "tally", "column"] {
        project.accepts(&[&format!("[2 improved](fig:001/skill/{name}/cases/improved)")]);
        project.refuses(
            "figure-mismatch",
            &[&format!("[2 regressed](fig:001/skill/{name}/cases/improved)")],
        );
    }
}

#[test]
fn a_citation_of_a_faulty_report_is_never_published() {
    let project = Project::small();
    project.append("reports/002/index.md", "There were [99](fig:001/tally/regressed).\n");
    project.edit("reports/001/index.md", "rows = 7", "rowz = 7");
    project
        .run("publish 002")
        .fails(&["unchecked-figure"])
        .says("cannot be checked")
        .at("reports/002/index.md");
    assert!(!project.has("reports/002/published"));
    // Where the fault itself is reported, that one error is enough.
    project.run("build").fails(&["invalid-report"]);
}

#[test]
fn a_chart_or_table_of_a_faulty_report_is_never_published() {
    for target in ["chart:001/nope", "table:001"] {
        let project = Project::small();
        project.append("reports/002/index.md", &format!("\n![Results]({target})\n"));
        project.edit("reports/001/index.md", "rows = 7", "rowz = 7");
        let refused = project.run("publish 002").fails(&["unchecked-figure"]);
        refused.says(&format!("{target} cannot be checked")).at("reports/002/index.md");
        assert!(!project.has("reports/002/published"));
        project.run("build").fails(&["invalid-report"]);
    }
}
