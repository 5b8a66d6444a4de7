//! Cautions are counted in one line, and listed on request.

use crate::support::Project;

/// A project with cautions on its reports, and a receipt that was sealed without a row's mean.
/// Gives the number of both.
fn cautious() -> (Project, usize) {
    let project = Project::small();
    project.configure("judge = \"another-judge\"");
    project.reseal("receipts/old/alpha.json", |receipt| {
        receipt["results"]["cases"][0]["mean"] = serde_json::Value::Null;
    });
    let whole = project.run("check").passes();
    assert!(!whole.about("other-judge").is_empty() && !whole.about("empty-field").is_empty());
    let count = whole.diagnostics().len();
    (project, count)
}

#[test]
fn a_clean_run_counts_its_cautions_in_one_line() {
    let (project, count) = cautious();
    let line = format!("{count} cautions about the evidence: add --cautions for the list");
    for (command, lines) in [("check", 2), ("check --format github", 2), ("build", 3)] {
        let text = project.say(command).exits(0).says(&line);
        assert_eq!((text.stdout.as_str(), text.stderr.lines().count()), ("", lines), "{text:?}");
    }
    assert_eq!(project.say("check --quiet").exits(0).stderr, "");
}

#[test]
fn the_flag_lists_as_many_as_were_counted() {
    let (project, count) = cautious();
    for command in ["check --cautions", "build --cautions", "check --cautions --quiet"] {
        let text = project.say(command).exits(0).stderr;
        assert_eq!(text.matches("note[").count() + text.matches("warning[").count(), count);
        assert!(!text.contains("--cautions"));
    }
    let annotations = project.say("check --cautions --format github").says("::notice file=");
    assert_eq!(annotations.stdout.lines().count(), count);
    assert_eq!(project.run("build --cautions").passes().diagnostics().len(), count);
    assert_eq!(project.run("build").passes().about("other-judge"), "");
}

#[test]
fn what_can_be_mended_is_always_listed() {
    let (project, _) = cautious();
    project.say("verify").exits(0).says("warning[empty-field]");
    project.configure("strict = false");
    project.essay("Report #001 has 9 improved.\n\nThere were 12.");
    project.say("check").exits(1).says("error[figure-mismatch]").says("warning[unchecked-figure]");
}
