//! What a GitHub job's log and summary are given.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::Project;

const MIB: usize = 1024 * 1024;
const CHECK: &str = "check --format github --job-summary summary.md";

#[test]
fn the_log_and_the_summary_place_every_diagnostic() {
    let project = Project::small();
    project.essay(&"Report #001 has 9 improved.\n\n".repeat(25));
    let log = project.say(CHECK).exits(1).stderr;
    let summary = project.read("summary.md");
    for line in (4..).step_by(2).take(25) {
        let start = format!("error[figure-mismatch] reports/essays/a.md:{line}:17: ");
        assert!(log.contains(&start) && summary.contains(&start), "{start}\n{log}\n{summary}");
    }
    assert!(summary.contains("\nfailed with 25 errors\n") && !summary.contains("Left out"));

    project.say("build --job-summary summary.md").exits(1);
    assert_eq!(project.read("summary.md"), summary, "a second command repeats nothing");
}

#[test]
fn a_full_summary_keeps_errors_and_counts_what_it_leaves_out() {
    let project = Project::small();
    project.configure("strict = false");
    project.write("summary.md", "x".repeat(MIB - 10_000) + "\n");
    project.essay(&("There were 12.\n\n".repeat(300) + "Report #001 has 9 improved."));
    let log = project.say(CHECK).exits(1).stderr;
    assert_eq!(log.matches("warning[unchecked-figure]").count(), 300);
    let summary = project.read("summary.md");
    let listed = summary.matches("warning[unchecked-figure]").count();
    assert!(listed > 0 && summary.contains("error[figure-mismatch] reports/essays/a.md:604:17"));
    assert!(summary.contains(&format!("Left out for size: {} diagnostics.", 300 - listed)));

    for _ in 0..12 {
        project.say(CHECK).exits(1);
    }
    assert!(project.read("summary.md").len() <= MIB);
}

#[test]
fn a_diff_that_does_not_fit_is_cut_between_lines() {
    let project = Project::small();
    project.run("publish 001").passes();
    project.rerun("delta", 0.7, 0.9);
    let earlier = "x".repeat(MIB - 1400) + "\n";
    project.write("summary.md", &earlier);
    let diff = project.say("diff --format markdown --job-summary summary.md").stdout;
    let summary = project.read("summary.md");
    let (kept, notice) = summary[earlier.len() + 1..].split_once("\n**Left out").unwrap();
    assert!(kept.ends_with('\n') && diff.starts_with(kept), "{kept}");
    assert!(notice.contains(&format!(": {} lines.", diff.lines().count() - kept.lines().count())));
}

#[test]
#[cfg(unix)]
fn a_users_text_is_neither_a_command_nor_markup() {
    let project = Project::small();
    let name = "::warning::a\n::warning::b ##[warning]c\n```\n<b>[d](e) www.example.org.md";
    project.write(name, "Report #001 has 9 improved.");
    let text = project.say(&format!("{CHECK} '{name}'")).exits(1);
    assert!(text.stdout.starts_with("::error file=") && text.stdout.lines().count() == 1);
    assert!(text.stderr.contains("[warning]c") && !text.stderr.contains("##["), "{text:?}");
    assert!(!text.stderr.lines().any(|line| line.trim_start().starts_with("::")), "{text:?}");

    let summary = project.read("summary.md");
    let mut events = Parser::new_ext(&summary, Options::all());
    assert!(matches!(events.next(), Some(Event::Start(Tag::CodeBlock(_)))));
    let whole = name.replace('\n', " ");
    assert!(matches!(events.next(), Some(Event::Text(code)) if code.contains(&whole)));
}

#[test]
fn a_summary_that_cannot_be_written_is_a_failure_to_run() {
    let project = Project::small();
    project.say("check --job-summary no/summary.md").exits(2).says("cannot write no/summary.md");
}
