//! Starting a project, and what all commands share.

use crate::support::{Project, Text};

#[test]
fn init_makes_a_project_that_builds_and_never_overwrites() {
    let project = Project::bare();
    project.run("init blog").passes();
    project.run("build --root blog").passes();
    project.write("blog/driftpress.toml", "mine");
    project.run("init blog").cannot_run("usage");
    assert_eq!(project.read("blog/driftpress.toml"), "mine");
}

#[test]
fn new_scaffolds_a_report_that_passes_strict() {
    let project = Project::small();
    for side in ["old", "new"] {
        project.write(
            &format!("receipts/report-003/{side}.json"),
            project.read(&format!("receipts/{side}/echo.json")),
        );
    }
    project.run("new 003").passes();
    project.run("new 004 old --type value").passes();
    project.write("receipts/report-006/a.json", project.read("receipts/old/alpha.json"));
    project.write("receipts/report-006/b.json", project.read("receipts/new/bravo.json"));
    project.run("new 006").passes();
    project.run("build").passes();
    assert!(project.read("reports/003/index.md").contains("1 regressed"));
    project.run("new 003").cannot_run("usage");
    project.run("new 005").cannot_run("usage");
}

#[test]
fn the_project_is_the_nearest_one_upward() {
    let project = Project::small();
    let text =
        Text::of(project.command("facts 001/tally/mixed").current_dir(project.path("reports/001")));
    assert_eq!(text.exits(0).stdout, "001/tally/mixed  1 of 7\n");
}

#[test]
fn whatever_stops_a_run_exits_2_and_is_still_json() {
    Project::bare().run("build --root .").cannot_run("usage").says("driftpress init");
    let project = Project::small();
    project.run("biuld").cannot_run("usage").says("subcommand: biuld").says("'build'");
    project.run("check missing.md").cannot_run("io");
    project.run("check --receipts missing").cannot_run("io");
    project.configure("strict = 7");
    project.run("check").cannot_run("invalid-config").at("driftpress.toml:3:10");
}

#[test]
fn one_run_reports_everything() {
    let project = Project::small();
    project.write("receipts/broken.json", "{");
    project.edit("reports/002/index.md", "new/**", "none/**");
    project.essay("Report #001 has 9 improved and [a link](/nowhere/).");
    project.run("check").fails(&["invalid-receipt", "no-match", "figure-mismatch", "broken-link"]);
}

#[test]
fn colour_and_noise_can_be_turned_off() {
    let project = Project::small();
    let text = project.say("check --quiet").exits(0);
    assert_eq!(text.stdout + &text.stderr, "");
    project.essay("Report #001 has 9 improved.");
    project.say("check --color always").says("\u{1b}[");
    let plain = Text::of(project.command("check").env("NO_COLOR", "1").env("CLICOLOR_FORCE", "1"));
    assert!(!plain.stderr.contains('\u{1b}'));
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let project = Project::bare();
    let completions = project.say("completions bash").exits(0).stdout;
    for command in "build check verify facts explain publish amend diff init new serve".split(' ') {
        project.say(&format!("{command} --help")).exits(0).says(&format!("  driftpress {command}"));
        assert!(completions.contains(command));
    }
}
