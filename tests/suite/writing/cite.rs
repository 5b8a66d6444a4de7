//! `cite`, and the pinning of a dated count.

use serde_json::json;

use crate::support::{Project, run_of};
use simulator::Run;

/// A text after `cite --yes`.
fn cited(project: &Project, name: &str, text: &str) -> String {
    project.write(name, text);
    project.run(&format!("cite --yes {name}"));
    project.read(name)
}

#[test]
fn a_figure_that_leaves_no_doubt_becomes_a_link_and_then_passes() {
    let project = Project::example();
    let text = "We are fourteen reports in.\n\nIn Report 001, api-docs is *a 1,840-token skill*.\n";
    assert_eq!(project.check(text).figures()[2], 2);
    let now = cited(&project, "note.md", text);
    assert!(now.starts_with("We are [fourteen](fig:site/reports) reports in.\n"), "{now}");
    assert!(now.contains("*a [1,840](fig:001/skill/api-docs/"), "{now}");
    assert_eq!(project.run("check note.md").passes().figures(), [2, 0, 0]);
    assert_eq!(project.run("cite --yes note.md").passes().json["cited"], 0);
}

#[test]
fn html_gets_spans_but_not_where_they_would_break_it() {
    let project = Project::example();
    let page = |figure: &str| {
        format!(
            "<title>Fourteen reports</title><p title=\"fourteen reports\">We are {figure} reports in.</p>\r\n\
             <svg><text>Fourteen reports</text></svg>"
        )
    };
    let span = "<span data-fig=\"site/reports\">fourteen</span>";
    assert_eq!(cited(&project, "page.html", &page("fourteen")), page(span));
}

#[test]
fn a_number_that_is_right_only_for_something_else_is_left() {
    let project = Project::example();
    // On Heron 3, api-docs scores 0.874 with the skill and 0.7405 without; two skills improved.
    for text in [
        "In Report 001, against all odds, sql-review somehow notched 0.874 on Heron 3.",
        "In Report 001, against all odds, api-docs somehow notched a score of 0.874 on Heron 2.",
        "In Report 001, against all odds, api-docs somehow notched 0.874 without the skill on Heron 3.",
        "In Report 001 the frobnicator skill somehow notched a score of 0.874.",
        "In Report 001, api-docs had a score of 0.874 on both models, whatever that is worth to anyone.",
        "If api-docs had scored 0.874 on Heron 3 in Report 001, we would be glad.",
        "In Report 001, five skills took a beating.",
        "In Report 001, two skills went pear-shaped.",
        "In Report 001, the five skills that fell apart were ours.",
        "api-docs let us down in fourteen reports.",
        // A link here would be an image, or inside another link.
        "Wow!fourteen reports.",
        "See [all fourteen reports](/reports/).",
    ] {
        assert_eq!(cited(&project, "note.md", text), text);
        assert!(!project.run("check note.md").diagnostics().is_empty(), "{text}");
    }
}

#[test]
fn a_model_on_both_sides_does_not_say_which_text_a_score_is_of() {
    let project = Project::new();
    for (skill, model) in [("alpha", "heron-2"), ("bravo", "heron-3")] {
        project.receipt(&format!("old/{skill}.json"), &run_of(skill, model, &[(0.5, 0.713)]));
        let revised = Run { text: 2, ..run_of(skill, model, &[(0.5, 0.924)]) };
        project.receipt(&format!("new/{skill}.json"), &revised);
    }
    project.report("001", "revision-drift", "", &["old", "new"]);
    for text in [
        "In Report 001, the revised alpha skill scored 0.713 on Heron 2.",
        "In Report 001, the unrevised alpha skill scored 0.924 on Heron 2.",
    ] {
        assert_eq!(cited(&project, "note.md", text), text);
    }
}

#[test]
fn a_column_that_is_bound_by_its_fit_gets_its_pattern_in_its_header() {
    let project = Project::example();
    let facts = project.facts();
    let rows = ["api-docs", "error-messages", "release-notes", "sql-review"].map(|skill| {
        let score =
            facts.json["facts"][format!("001/skill/{skill}/new/baseline")]["value"].as_f64();
        format!("| {skill} | {:.3} |\n", score.unwrap())
    });
    let table = |heading: &str, header: &str| {
        format!("# {heading}\n\n| Skill | {header} |\n|---|---|\n{}", rows.concat())
    };
    let linked = table("Report 001", "[Naked](fig:001/skill/*/new/baseline)");
    assert_eq!(cited(&project, "note.md", &table("Report 001", "Naked")), linked);
    let other = table("Report 001 on Heron 2", "Naked");
    assert_eq!(cited(&project, "note.md", &other), other);
}

#[test]
fn json_lists_each_proposal_with_its_edits_and_writes_nothing() {
    let project = Project::example();
    let text = "Né: we are fourteen reports in.";
    project.write("note.md", text);
    let outcome = project.run("cite note.md").fails(&["unchecked-figure"]);
    let proposal = &outcome.json["proposals"][0];
    assert_eq!((&proposal["text"], &proposal["sentence"]), (&json!("fourteen"), &json!(text)));
    let [link, attribution] = &proposal["actions"].as_array().unwrap()[..] else {
        panic!("{proposal}")
    };
    assert_eq!((&link["key"], &link["sure"]), (&json!("site/reports"), &json!(true)));
    let place = json!({ "line": 1, "column": 20, "offset": 20 });
    assert_eq!(
        link["edits"][1],
        json!({ "start": place, "end": place, "text": "](fig:site/reports)" })
    );
    assert_eq!(
        (&attribution["action"], &attribution["sure"]),
        (&json!("attribute"), &json!(false))
    );
    assert_eq!(project.read("note.md"), text);
    project.write("note.txt", text);
    project.run("cite note.txt").cannot_run("usage").says(".md");
}

#[test]
fn citing_in_a_published_report_needs_no_amendment() {
    let project = Project::example();
    project.edit("driftpress.toml", "title", "strict = false\ntitle");
    project.append(
        "reports/002/index.md",
        "\nIn Report 001, api-docs is a 1,840-token skill. We are fourteen reports in.\n",
    );
    project.run("publish 002").passes();
    let frozen = project.read("reports/002/published/v1.0.md");
    assert_eq!(project.run("cite --yes").passes().json["cited"], 2);
    assert!(project.read("reports/002/index.md").contains("/skill-tokens)"));
    project.run("cite --yes reports/002").passes();
    assert_eq!(project.read("reports/002/published/v1.0.md"), frozen);
}

#[test]
fn a_count_of_the_site_that_has_grown_is_pinned_to_the_essays_date() {
    let project = Project::example();
    let dates = project.facts();
    let is_by = |day: &str| {
        let ids = (1..=14).map(|id| dates.fact(&format!("{id:03}/date")));
        ids.filter(|date| date.as_str() <= day).count()
    };
    let (early, late) = (is_by("2026-03-01"), is_by("2026-04-15"));
    assert!(1 < early && early < late && late < 14, "{early} {late}");
    let essay = |dates: &str, text: &str| format!("+++\ntitle = \"A\"\n{dates}\n+++\n{text}\n");
    let after = |command: &str, dates: &str, text: &str| {
        project.write("reports/essays/a.md", essay(dates, text));
        project.run(command).passes();
        project.read("reports/essays/a.md").lines().last().unwrap().to_owned()
    };
    let (dated, updated) = ("date = 2026-03-01", "date = 2026-03-01\nupdated = 2026-04-15");
    let link = |n: usize, day: &str| format!("We are [{n}](fig:site{day}/reports) reports in.");
    for command in ["check --fix", "cite --yes"] {
        assert_eq!(after(command, dated, &link(early, "")), link(early, "@2026-03-01"));
        assert_eq!(after(command, updated, &link(late, "")), link(late, "@2026-04-15"));
    }
    let plain = format!("We are {early} reports in.");
    assert_eq!(after("cite --yes", dated, &plain), link(early, "@2026-03-01"));
    assert_eq!(after("check --fix", "", &link(12, "")), link(14, ""));
}

/// `script` gives the command a terminal.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs `script`, from util-linux"]
fn on_a_terminal_one_key_answers_and_stopping_keeps_what_was_accepted() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let project = Project::example();
    project
        .write("note.md", "We are fourteen reports in. It has 47 stars, 31 forks and 12 fans.\n");
    let mut script = project.program("script");
    script.args(["-qec", &format!("{} cite note.md", crate::support::BINARY), "/dev/null"]);
    let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for keys in ["y", "athe \"repo\" | page\n", "s", "q"] {
        assert!(lines.any(|line| line.contains("s skip")));
        child.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }
    assert!(lines.any(|line| line.contains("cited 2 figures")));
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let reason = "the &#34;repo&#34; &#124; page";
    assert_eq!(
        project.read("note.md"),
        format!(
            "We are [fourteen](fig:site/reports) reports in. It has [47](fig:none \"{reason}\") stars, 31 forks and 12 fans.\n"
        )
    );
}
