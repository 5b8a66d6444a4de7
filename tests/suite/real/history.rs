use super::{data, project};
use crate::support::{Project, column, report};

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_first_reports_amendment_is_one_screen() {
    let project = Project::new();
    let columns = column("old", "*-sonnet-4-6.json") + &column("new", "*-sonnet-5.json");
    project.write("reports/001/index.md", report("release-drift", &columns));
    project.essay("Report #001 has 3 improved, 3 regressed, 3 mixed.");
    project.copy(data("receipts/report-001"), "receipts");
    project.copy(data("receipts/report-001/superseded"), "receipts");
    project.run("publish 001 --version 1.1 --date 2026-07-28").passes();
    project.run("build").passes();

    project.copy(data("receipts/report-001"), "receipts");
    project.run("build").fails(&["unamended-change", "figure-mismatch", "figure-mismatch"]);
    let diff = project.say("diff 001").exits(0).says("regressed 3 → 2").says("mixed 3 → 4");
    let diff = diff.says("git-workflow-and-versioning  regressed → mixed").says("7 rubrics");
    assert!(diff.stdout.lines().count() <= 60, "{}", diff.stdout);

    project.run("amend 001 --date 2026-07-30 --note 'Rubrics were corrected.'").passes();
    let stale = project.run("build").fails(&["stale-figure", "stale-figure"]);
    stale.says("true of v1.1, which v1.2 superseded on 2026-07-30");
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_example_carries_that_history_and_the_caveat() {
    let project = project();
    project.run("facts 001@1.1").has("001@1.1/tally", &[("regressed", "3/10"), ("mixed", "3/10")]);
    assert!(project.say("diff 001 1.1 1.2").exits(0).stdout.lines().count() <= 60);
    let facts = project.run("facts 005").json["facts"].clone();
    let lifts = facts.as_object().unwrap().iter().filter(|(key, _)| key.ends_with("/lift"));
    let flagged: Vec<_> = lifts
        .filter(|(_, fact)| fact["caveats"][0]["version"] == "1.2")
        .map(|(key, _)| key)
        .collect();
    let expected = [
        "005/skill/code-review-and-quality/claude-fable-5/lift",
        "005/skill/git-workflow-and-versioning/claude-sonnet-5/lift",
        "005/skill/writing-plans/claude-fable-5/lift",
    ];
    assert_eq!(flagged, expected);
}
