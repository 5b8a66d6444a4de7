//! `publish`, `amend` and `diff`.

mod cited;
mod frozen;
mod html;
#[cfg(unix)]
mod ways_out;

use chrono::{Days, Utc};
use sha2::{Digest, Sha256};

use crate::support::{Project, differences, tree};

const FIRST: &str = "reports/001/published/v1.0.tsv";
const SECOND: &str = "reports/001/published/v1.1.tsv";

fn published() -> Project {
    let project = Project::small();
    project.append("reports/001/index.md", "\nThe first text has 2 regressed.\n");
    project.run("publish 001 --date 2026-01-13").passes();
    project
}

/// Delta goes from regressed to mixed, and its old receipt is kept.
fn change(project: &Project) {
    project.write("receipts/superseded/delta.json", project.read("receipts/new/delta.json"));
    project.rerun("delta", 0.7, 0.9);
    project.edit("reports/001/index.md", "first text has 2", "second text has 1");
}

fn amended() -> Project {
    let project = published();
    change(&project);
    project.run("amend 001 --date 2026-01-20 --note 'Delta was run again.'").passes();
    project
}

/// Changes or drops lines of a record, and seals it again.
fn reseal(project: &Project, path: &str, change: impl Fn(&str) -> Option<&str>) {
    let record = project.read(path);
    let lines = record.lines().filter(|line| !line.starts_with("#seal")).filter_map(change);
    let lines: String = lines.flat_map(|line| [line, "\n"]).collect();
    let seal: String = Sha256::digest(&lines).iter().map(|byte| format!("{byte:02x}")).collect();
    project.write(path, format!("#seal\t{seal}\n{lines}"));
}

#[test]
fn a_record_is_sorted_lines_that_chain_to_the_one_before() {
    let project = amended();
    let (first, second) = (project.read(FIRST), project.read(SECOND));
    let seal = first.lines().find_map(|line| line.strip_prefix("#seal\t")).unwrap();
    assert!(second.lines().is_sorted());
    for line in [
        "#format\t3\n",
        "\tbands\t0.05\t",
        "001/tally/mixed\tcount\t2\t7\tcount:tally:skills:mixed\treport=001\tmodel=heron-2\tmodel=heron-3\n",
        &format!("#previous\t1.0\t{seal}\n"),
    ] {
        assert!(second.contains(line), "{line}");
    }
    assert_eq!(second.matches("#receipt\t").count(), 14);
    assert!(project.read("reports/001/published/v1.0.md").contains("The first text"));
}

#[test]
fn a_change_fails_the_build_until_it_is_amended() {
    let project = published();
    change(&project);
    project.run("build").fails(&["unamended-change"]).says("001/tally/regressed: 2 → 1");
    project.run("amend 001 --note Rerun").passes();
    project.run("build").passes();
}

#[test]
fn other_evidence_another_floor_or_a_removed_report_is_a_change() {
    let changes: [fn(&Project); 3] = [
        |project| project.reseal("receipts/new/golf.json", |receipt| receipt["extra"] = 1.into()),
        |project| project.edit("reports/001/index.md", "rows = 7", "floor = 0.051"),
        |project| project.remove("reports/001/index.md"),
    ];
    for change in changes {
        let project = published();
        change(&project);
        project.run("build").fails(&["unamended-change"]);
    }
}

#[test]
fn an_edited_or_removed_record_fails() {
    let changes: [fn(&Project); 5] = [
        |project| project.edit(FIRST, "regressed\tcount\t2\t7", "regressed\tcount\t1\t7"),
        |project| project.edit(SECOND, "Delta was", "Echo was"),
        |project| project.edit("reports/001/published/v1.0.md", "first", "earliest"),
        |project| project.remove(SECOND),
        |project| {
            [FIRST, "reports/001/published/v1.0.md"].iter().for_each(|path| project.remove(path))
        },
    ];
    for change in changes {
        let project = amended();
        change(&project);
        project.run("build").fails(&["unamended-change"]);
    }
}

#[test]
fn a_crlf_checkout_and_new_facts_are_no_change() {
    let project = amended();
    for (path, bytes) in tree(project.path("")) {
        project.write(&path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    project.edit(
        "reports/001/index.md",
        "rows = 7",
        "figure = [{ name = 'a', sum = ['001/rows', '001/rows'] }]",
    );
    project.run("build").passes();
}

#[test]
fn a_missing_superseded_receipt_is_a_warning() {
    let project = amended();
    assert_eq!(project.run("build").passes().about("missing-receipt"), "");
    project.remove("receipts/superseded/delta.json");
    assert!(project.run("build").passes().about("missing-receipt").contains("v1.0"));
}

#[test]
fn the_reports_own_text_blocks_an_amendment_and_an_essay_does_not() {
    let project = published();
    project.essay("Report #001 has 2 regressed.");
    project.rerun("delta", 0.7, 0.9);
    project.run("amend 001 --note Rerun").fails(&["stale-figure"]).at("reports/001/index.md");
    assert!(!project.has(SECOND));
    project.edit("reports/001/index.md", "has 2", "has 1");
    project.run("amend 001 --note 'Now 5 regressed.'").fails(&["figure-mismatch"]).at("--note");
    project
        .say("amend 001 --note 'Was 2 regressed, now 1 regressed.'")
        .exits(0)
        .says("reports/essays/a.md:4:17");
}

#[test]
fn records_are_never_rewritten() {
    let project = amended();
    let before = tree(project.path("reports"));
    for line in [
        "publish 001",
        "amend 001 --note Again --version 1.1",
        "amend 001 --note Again --date 2026-01-01",
        "amend 001 --note ' '",
        "amend 002 --note Unpublished",
    ] {
        project.run(line).cannot_run("usage");
    }
    assert_eq!(differences(&before, &tree(project.path("reports"))), [""; 0]);
}

#[test]
fn a_date_after_tomorrow_is_refused_and_one_on_record_blocks_nothing() {
    let project = published();
    let day = |ahead| Utc::now().date_naive() + Days::new(ahead);
    for line in ["amend 001 --note Again", "publish 002"] {
        project.run(&format!("{line} --date {}", day(3))).cannot_run("usage").says("in the future");
    }
    project.run(&format!("publish 002 --date {}", day(1))).passes();
    project.run("amend 002 --note 'On the same day.'").passes();

    reseal(&project, FIRST, |line| {
        Some(if line.starts_with("#date") { "#date\t2962-01-01" } else { line })
    });
    project.run("amend 001 --note 'The date was mistyped.'").passes();
    project.run("build").passes();
}

#[test]
fn a_refused_amendment_names_no_version_that_does_not_exist() {
    let project = published();
    project.rerun("delta", 0.7, 0.9);
    project.append("reports/001/index.md", "\n[2](fig:001@0.9/tally/regressed)\n");
    let refusal = project.say("amend 001 --note Rerun").exits(1).says("was true of v1.0");
    assert!(!refusal.stderr.contains("1.1"), "{}", refusal.stderr);
}

#[test]
fn an_old_figure_is_stale_unless_it_is_quoted_as_history() {
    let project = amended();
    let outcome = project.check("Report #001 has 2 regressed.").fails(&["stale-figure"]);
    outcome
        .says("true of v1.0, which v1.1 superseded on 2026-01-20")
        .says("fig:001@1.0/tally/regressed");
    project.accepts(&[
        "[2 regressed](fig:001@1.0/tally/regressed)",
        "Report #001 v1.0 read 2 regressed.",
        "Report #001 (v1.0) originally listed 2 regressed.",
        "In v1.0 of Report #001, 2 regressed.",
        "Report #001 changed. The superseded v1.0 wrongly read 2 regressed.",
        "Report #001 was amended because v1.0 read “2 regressed”.",
        "Report #001, v1.0, said that 2 regressed.",
        "We know Report #001 v1.0 had a tally of 2 regressed.",
        "Report #001 was amended. According to v1.0, 2 regressed.",
        "# Report #001 v1.0\n\nIt has 2 regressed.",
        "# Report #001 (v1.1)\n\nIt has 1 regressed.",
        "[The first version](/reports/001/v1.0/) had 2 regressed.",
    ]);
    project.refuses(
        "stale-figure",
        &[
            "Since v1.0, Report #001 has 2 regressed.",
            "Report #001 (which supersedes v1.0) reads 2 regressed.",
            "Report #001, no longer at v1.0, has 2 regressed.",
            "The successor to v1.0 of Report #001 reads 2 regressed.",
            "Report #001 with runner v1.0 found 2 regressed.",
            "Report #001 that follows v1.0 reads 2 regressed.",
            "Report #001 (see [the old one](/reports/001/v1.0/)) has 2 regressed.",
        ],
    );
    project.refuses(
        "figure-mismatch",
        &["Report #001 has 5 regressed.", "[1](fig:001@1.0/tally/regressed)"],
    );
    project.refuses("stale-figure", &["Report #001 that amends v1.0 reads 2 regressed."]);
    project.refuses("unknown-fact", &["[2](fig:001@0.9/tally/regressed)"]);
}

#[test]
fn the_site_shows_each_version() {
    let project = amended();
    project.run("build").passes();
    let (now, then) = (
        project.read("site/reports/001/index.html"),
        project.read("site/reports/001/v1.0/index.html"),
    );
    for words in
        ["id=\"amendments\"", "Delta was run again.", "v1.1", "reports/001/v1.0/", "second text"]
    {
        assert!(now.contains(words), "{words}");
    }
    assert!(then.contains("first text") && then.to_lowercase().contains("superseded"));
    assert!(then.contains("001@1.0/tally/regressed"));
}

#[test]
fn a_caveat_follows_its_fact_everywhere() {
    let project = published();
    project.essay("It rose [0.1](fig:001/skill/alpha/case/c1/delta).");
    project
        .run("amend 001 --note 'Rests on one answer.' --caveat 001/skill/alfa")
        .cannot_run("unknown-fact");
    project.run("amend 001 --note 'Rests on one answer.' --caveat 001/skill/alpha").passes();
    project.run("build").passes();
    for page in [
        "writing/a/index.html",
        "figures/writing/a/index.html",
        "skills/alpha/index.html",
        "data/reports/001.csv",
    ] {
        assert!(project.read(&format!("site/{page}")).contains("Rests on one answer."), "{page}");
    }
    assert!(!project.read("site/skills/bravo/index.html").contains("Rests on one answer."));
    project.say("explain 001/skill/alpha/verdict").says("Rests on one answer.");
    project.say("explain 002/skill/alpha/new/lift").says("Rests on one answer.");
    project.run("amend 001 --note 'A close call.' --caveat 001/tally/mixed").passes();
    project.say("explain 001/rows/mixed").says("A close call.");
}

#[test]
fn a_diff_puts_the_most_important_first() {
    let project = published();
    project.essay("Report #001 has 1 mixed.");
    change(&project);
    let text = project.say("diff 001").exits(0).stdout;
    let places = [
        "regressed 2 → 1",
        "delta  regressed → mixed",
        "now  0.800 ± 0.010 to 0.900 ± 0.010 (+0.100), improved",
        "delta › heron-3 (new)",
        "reports/essays/a.md:4  [now wrong]",
        "other values changed",
    ];
    assert!(
        places
            .map(|words| text.find(words).unwrap_or_else(|| panic!("{words}: {text}")))
            .is_sorted()
    );
    project.say("diff 001 --all").says("001/skill/delta/new/lift");
    project.say("diff 001 --format markdown").says("| delta | regressed | mixed |");
    assert_eq!(
        project.run("diff 001").json["reports"][0]["verdicts"][0]["after"]["value"],
        "mixed"
    );
}

#[test]
fn two_published_versions_can_be_compared() {
    let project = amended();
    project.say("diff 001").exits(0).says("No figure changed.");
    project.say("diff 001 1.0 1.1").exits(0).says("Delta was run again.").says("mixed 1 → 2");
}

#[test]
fn a_diff_against_git_catches_a_rewritten_history() {
    let project = published();
    project.commit();
    change(&project);
    project.run("amend 001 --note Rerun").passes();
    let before = tree(project.path(""));
    project.say("diff --base HEAD").exits(0).says("regressed 2 → 1");
    assert_eq!(differences(&before, &tree(project.path(""))), [""; 0]);

    std::fs::remove_dir_all(project.path("reports/001/published")).unwrap();
    project.run("publish 001").passes();
    project.run("build").passes();
    project
        .run("diff --base HEAD")
        .fails(&["unamended-change", "unamended-change"])
        .says("altered");
    project.run("diff --base no-such-branch").cannot_run("usage");
}
