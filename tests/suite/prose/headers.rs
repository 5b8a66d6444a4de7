//! Tables in prose, which are read by their headers.

use regex::Regex;

use crate::support::Project;

/// Every decimal of a table about Report 001 is checked, and fails at its own place if changed.
#[track_caller]
fn is_checked(extension: &str, table: &str) {
    let (project, name) = (Project::small(), format!("table.{extension}"));
    let decimals: Vec<_> = Regex::new(r"\d\.\d+").unwrap().find_iter(table).collect();
    project.write(&name, table);
    let outcome = project.run(&format!("check --strict --report 001 {name}")).passes();
    assert!(outcome.figures()[0] >= decimals.len());
    for (place, decimal) in decimals.iter().enumerate() {
        let changed = format!("{}0.99{}", &table[..decimal.start()], &table[decimal.end()..]);
        project.write(&format!("changed/{place:02}.{extension}"), changed);
    }
    let outcome = project.run("check --report 001 changed");
    assert_eq!(outcome.errors().len(), decimals.len(), "{:#?}", outcome.diagnostics());
    for (error, decimal) in outcome.errors().iter().zip(decimals) {
        let before = table[..decimal.start()].trim_end_matches(['+', '-']);
        let line = before.split('\n').count();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        assert_eq!((&error["line"], &error["column"]), (&line.into(), &column.into()));
    }
}

#[test]
fn a_cell_may_hold_a_band_or_a_change() {
    is_checked(
        "md",
        "| Skill | Source | with_skill (old → new) | Δ | Verdict |\n|---|---|---|---|---|\n\
         | `alpha` | our own | 0.800 ± 0.000 → 0.850 ± 0.071 | +0.050 | IMPROVED |\n\
         | delta | | 0.800 → 0.750 | -0.050 | 🔻 regressed |",
    );
}

#[test]
fn the_heading_above_names_the_skill() {
    is_checked(
        "md",
        "### bravo\n\n| case | old (mean ± sd) | new (mean ± sd) | Δ |\n|---|---|---|---|\n\
         | c1 | 0.800 ± 0.010 | 0.855 ± 0.010 | +0.055 |\n\n\
         | | heron-2 | heron-3 |\n|---|---|---|\n| baseline | 0.50 | 0.50 |\n| lift | 0.30 | 0.33 |",
    );
}

#[test]
fn markdown_may_have_two_rows_of_headers() {
    is_checked(
        "md",
        "| | Heron 2 | | Heron 3 | |\n|---|---|---|---|---|\n\
         | **Skill** | **Baseline** | **Lift** | **With skill** | **Lift** |\n\
         | echo | 0.50 | +0.30 | 0.70 | +0.20 |",
    );
}

#[test]
fn html_may_have_spans_captions_and_groups() {
    is_checked(
        "html",
        "<table><tr><th rowspan=2>Skill<th colspan=2>Lift<tr><th>Heron 2<th>Heron 3\n\
         <tr><td>alpha<td>+0.30<td>+0.35</table>\n\
         <table><caption>With skill</caption><tr><th>Skill<th>Model<th>Score\n\
         <tr><td rowspan=2>echo<td>heron-2<td>0.80\n<tr><td>heron-3<td>0.70</table>\n\
         <table><tr><th>Skill<th>Lift<tr><th colspan=2>Heron 2<tr><td>delta<td>0.30\n\
         <tr><th colspan=2>Heron 3<tr><td>delta<td>0.25</table>",
    );
}

#[test]
fn counts_are_read_by_their_headers() {
    let project = Project::small();
    let table = |headers| {
        format!("| Report | {headers} | Skills |\n|---|---|---|---|\n| #001 | 3 | 2 | 7 |")
    };
    assert_eq!(project.check(&table("Improved | Regressed")).passes().figures(), [3, 0, 0]);
    project.check(&table("Regressed | Improved")).fails(&["figure-mismatch"; 2]);
}

#[test]
fn a_citation_must_fit_its_headers() {
    let project = Project::small();
    let table = |headers: &str, skill: &str| {
        format!(
            "| Skill | {headers} |\n|---|---|---|\n| {skill} | [0.50](fig:001/skill/alpha/new/baseline) | \
             [0.85](fig:001/skill/alpha/new/with-skill) |"
        )
    };
    project.check(&table("Baseline | With skill", "alpha")).passes();
    project.check(&table("With skill | Baseline", "alpha")).fails(&["subject-mismatch"; 2]);
    project.check(&table("Baseline | Lift", "alpha")).fails(&["subject-mismatch"]);
    project.check(&table("Baseline | With skill", "echo")).fails(&["subject-mismatch"; 2]);
}

#[test]
fn a_header_gives_its_unit() {
    let project = Project::example();
    let table = |unit| {
        format!(
            "| Added latency ({unit}) |\n|---|\n| [389](fig:001/skill/api-docs/new/latency-delta) |"
        )
    };
    project.accepts(&[&table("ms")]);
    project.check(&table("s")).fails(&["figure-mismatch"]).says("is 0.39 s, not 389");
}

#[test]
fn a_table_with_words_that_are_not_understood_is_left_unchecked() {
    let project = Project::small();
    for table in [
        "| Skill | Target lift, Heron 3 |\n|---|---|\n| alpha | 0.9 |",
        "| Skill | Lift, Heron 3 |\n|---|---|\n| alpha (our fork) | 0.9 |",
        "| Skill | Day | Lift, Heron 3 |\n|---|---|---|\n| alpha | Monday | 0.9 |\n| alpha | Friday | 0.8 |",
        "## What we expected\n\n| Skill | Lift, Heron 3 |\n|---|---|\n| alpha | 0.9 |",
    ] {
        project.write("note.md", table);
        let outcome = project.run("check --report 001 note.md");
        let numbers = table.matches("0.").count();
        assert_eq!(outcome.figures(), [0, 0, numbers], "{table}");
        outcome.fails(&["unchecked-figure"]);
    }
}
