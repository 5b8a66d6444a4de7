//! YAML front matter gives what the same settings give in TOML.

use crate::support::{Project, differences};

const PAGE: &str = "reports/001/index.md";

const YAML: &str = "\
---
# Über
title: A report
type: release-drift
date: 2026-01-13
description:
draft: False
rows: 7
floor: 0.05
column:
  - name: old
    files: old/**
  - { name: new, files: ['new/**'] }
---
";

#[test]
fn a_report_in_yaml_builds_the_same_site() {
    let project = Project::small();
    project.run("build").passes();
    let from_toml = project.site();
    for yaml in [YAML.to_owned(), YAML.replace('\n', "\r\n")] {
        project.write(PAGE, yaml);
        project.run("build").passes();
        assert_eq!(differences(&from_toml, &project.site()), [""; 0]);
    }
}

#[test]
fn a_published_report_may_move_from_toml_to_yaml() {
    let project = Project::small();
    project.run("publish 001").passes();
    project.write(PAGE, YAML);
    project.run("build").passes();
    project.edit(PAGE, "A report", "Another");
    project.run("build").fails(&["unamended-change"]).at(&format!("{PAGE}:3"));
    project.run("amend 001 --note Renamed.").passes();
    project.run("amend 001 --note Again.").passes();
    project.run("build").passes();
    assert!(project.read("site/reports/001/v1.1/index.html").contains("Another"));
}

#[test]
fn a_figure_in_any_kind_of_yaml_text_is_checked_and_fixed_in_place() {
    let project = Project::small();
    for description in [
        "Né [4](fig:001/tally/improved) improved",
        "It is so\n  that [4](fig:001/tally/improved) improved",
        "'It''s [4](fig:001/tally/improved) improved'",
        "\"A \\\"\\u00e9\\\" \\\n  [4](fig:001/tally/improved) improved\"",
        ">-\n  Some skills,\n  [4](fig:001/tally/improved) improved",
        "|\n  Some skills\n\n  [4](fig:001/tally/improved) improved",
    ] {
        let text = format!("---\ntitle: Über\ndescription: {description}\n---\n");
        project.write("reports/essays/a.md", &text);
        project.run("check").fails(&["figure-mismatch"]);
        project.run("check --fix").passes();
        assert_eq!(project.read("reports/essays/a.md"), text.replace("[4]", "[3]"));
    }
}

#[test]
fn a_mistake_in_yaml_is_located() {
    let project = Project::new();
    for (settings, place, words) in [
        ("title: A\ndraf: true", "3:1", "did you mean `draft`"),
        ("title: A\ndraft: maybe", "3:8", "boolean"),
        ("title: A\npublished: false", "3:1", "set `draft` to true"),
        ("title: Skills: a year on", "2:14", "needs quotes"),
        ("title: A\ntitle: B", "3:1", "set twice"),
        ("title: &a A\ndescription: *a", "3:14", "alias"),
        ("Just a sentence", "2:1", "name: value"),
        (&format!("title: {}{}", "[".repeat(40), "]".repeat(40)), "2:40", "limit"),
    ] {
        project.write("reports/essays/a.md", format!("---\n{settings}\n---\n"));
        let failed = project.run("build").fails(&["invalid-page"]).says(words);
        failed.at(&format!("reports/essays/a.md:{place}"));
    }
}

#[test]
fn yaml_is_read_as_other_generators_read_it() {
    let project = Project::new();
    project.configure("strict = false");
    project
        .write("reports/essays/a.md", "---\ntitle: 2026\ndraft: no\n...\nAbove.\n\n---\n\nBelow.");
    project.write("reports/essays/b.md", "---\ntitle: B\ndraft: Yes\n---\n");
    project.run("build").passes();
    let page = project.read("site/writing/a/index.html");
    assert!(page.contains("2026") && page.contains("Above."));
    assert!(!project.has("site/writing/b/index.html"));
}
