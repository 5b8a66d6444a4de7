//! Pairing receipts into rows, and what must be held still.

use simulator::{Arm, Run};

use crate::support::{Project, run_of};

const REPORT: &str = "reports/001/index.md";

fn alone() -> Project {
    let project = Project::small();
    project.remove("reports/002/index.md");
    project
}

fn alpha() -> Run {
    run_of("alpha", "heron-3", &[(0.5, 0.9), (0.5, 0.8)])
}

#[test]
fn a_release_is_tallied_in_the_order_of_its_columns() {
    let facts = Project::small().facts();
    facts.has("001/tally", &[("improved", "3/7"), ("regressed", "2/7"), ("mixed", "1/7")]);
    facts.has("001/tally", &[("no-separation", "1/7"), ("separated", "6/7")]);
    facts.has("002/tally", &[("improved", "2/7"), ("regressed", "3/7")]);
    facts.has("001/skill/echo/case/c2", &[("new", "0.6±0.01"), ("delta", "-0.2")]);
    facts.has("001/cases", &[("below-floor", "1/14")]);
}

#[test]
fn the_floor_and_the_unit_can_be_overridden() {
    let project = alone();
    project.edit(REPORT, "rows = 7", "floor = 0.1\ntally = \"cases\"");
    project.facts().has("001", &[("tally/improved", "3/14"), ("cases/on-floor", "5/14")]);
}

#[test]
fn a_deleted_receipt_never_shrinks_the_tally() {
    let project = alone();
    project.essay("Report #001 has 6 of 7 separated.");
    project.remove("receipts/new/alpha.json");
    project.run("build").fails(&["incomparable"]).says("alpha has no partner in column `new`");
    project.remove("receipts/old/alpha.json");
    project.run("build").fails(&["row-count"]).at(&format!("{REPORT}:5:8")).says("6 rows, not 7");
}

#[test]
fn a_second_partner_is_an_error_but_a_copy_is_not() {
    let project = alone();
    project.receipt("new/copy.json", &alpha());
    project.run("check").passes();
    project.receipt("new/copy.json", &Run { date: "2026-02-01", ..alpha() });
    project.run("check").fails(&["incomparable"]).says("two receipts");
}

#[test]
fn a_glob_must_match_and_a_star_does_not_cross_a_slash() {
    for glob in ["nwe/*.json", "*.json"] {
        let project = alone();
        project.edit(REPORT, "new/**", glob);
        project.run("check").fails(&["no-match"]).at(&format!("{REPORT}:11:9"));
    }
}

#[test]
fn a_model_narrows_a_column_by_its_whole_id() {
    let project = alone();
    project.receipt("new/next.json", &run_of("alpha", "heron-3-5", &[(0.5, 0.1); 2]));
    project.edit(REPORT, "files = \"new/**\"", "files = \"**\"\nmodel = \"heron-3\"");
    project.facts().has("001", &[("skill/alpha/verdict", "improved")]);
}

#[test]
fn a_differing_suite_text_or_judge_needs_a_reason() {
    for (what, run) in [
        ("suite", Run { rubrics: 2, ..alpha() }),
        ("skill-text", Run { text: 2, ..alpha() }),
        ("judge", Run { judge: "wren-2", ..alpha() }),
    ] {
        let project = alone();
        project.receipt("new/alpha.json", &run);
        project.run("check").fails(&["incomparable"]).says(&format!("{what} = \"why\""));
        project.edit(REPORT, "rows = 7", &format!("allow = {{ {what} = \"It is harmless.\" }}"));
        project.run("check").passes().says("which the report allows");
    }
}

#[test]
fn an_incomplete_receipt_is_not_measured() {
    let (project, mut run) = (alone(), alpha());
    run.cases[1].baseline = Arm(vec![Vec::new()]);
    project.receipt("new/alpha.json", &run);
    project.facts().has("001/tally", &[("improved", "2/7"), ("not-measured", "1/7")]);

    project.edit(REPORT, "rows = 7", "tally = \"cases\"");
    assert!(project.run("check").passes().about("incomplete-receipt").contains("alpha"));
    project.edit(REPORT, "tally = \"cases\"", "rule = \"power\"");
    project.facts().has("001/tally", &[("not-measured", "2/14")]);
}

#[test]
fn a_dropped_row_never_hides_a_regression() {
    let project = alone();
    project.reseal("receipts/new/delta.json", |receipt| {
        receipt["results"]["cases"].as_array_mut().unwrap().remove(0);
        receipt["results"]["aggregates"].take();
        receipt["comparison"].take();
        receipt["economics"].take();
    });
    project.facts().has("001/skill", &[("delta/verdict", "not-measured")]);
    project.receipt("new/delta.json", &run_of("delta", "heron-3", &[(0.5, 0.8)]));
    project.run("check").fails(&["incomparable"]).says("different numbers of cases");
}

#[test]
fn a_side_with_several_models_gets_a_caution() {
    let project = alone();
    project.receipt("new/alpha.json", &Run { model: "otter-7".to_owned(), ..alpha() });
    assert!(
        project.run("check").about("also-moved").contains("not one model, but otter-7 and heron-3")
    );
}

#[test]
fn a_faulty_receipt_is_reported_once() {
    let project = Project::small();
    project.essay("[Report #001](/reports/001/) has 3 improved, of [14](fig:site/receipts).");
    project.edit("receipts/new/alpha.json", "0.89,", "0.1,");
    project.run("build").fails(&["hash-mismatch"]);
}

#[test]
fn words_that_structure_keys_are_refused_as_names() {
    let project = alone();
    project.report("site", "release-drift", "", &["old", "new"]);
    project.edit(
        REPORT,
        "rows = 7",
        "comparison = [{ name = \"tally\", from = \"old\", to = \"new\" }]",
    );
    project.run("check").fails(&["invalid-report", "invalid-report"]).says("structure fact keys");
}

#[test]
fn cautions_are_notes_and_stand_on_the_page() {
    let project = alone();
    project.configure("judge = \"wren-9\"");
    project.receipt("new/alpha.json", &Run { runner: "1.1.0", ..alpha() });
    // 0.83 ± 0.067 overlaps 0.8 ± 0.01. Without its low sample it is 0.86 ± 0.
    let mut golf = run_of("golf", "heron-3", &[(0.5, 0.8); 2]);
    golf.cases[0].with_skill = Arm(vec![vec![0.86, 0.86, 0.71, 0.86, 0.86]]);
    project.receipt("new/golf.json", &golf);
    let notes = project.run("check").passes();
    project.run("build").passes();
    for (code, words) in [
        ("also-moved", "runner went from 1.0.0 to 1.1.0"),
        ("not-recorded", "the harness"),
        ("other-judge", "not comparable"),
        ("fragile-result", "“clearly rose” without one judge sample of 0.71 in c1"),
    ] {
        assert!(notes.about(code).contains(words), "{code}");
        assert!(project.built("reports/001/index.html").contains(words), "{code}");
    }
}
