//! Figures that a report names from its evidence.

use crate::support::Project;

fn with(figures: &str) -> Project {
    let project = Project::small();
    project
        .write("receipts/probe.json", r#"{"rows": [{"x": 2}, {"x": 4}, {"x": 9}], "name": "a"}"#);
    project.write("receipts/probe.jsonl", "{\"x\": 2}\n{\"x\": 4}\n{\"x\": 9}\n");
    project.write("receipts/probe.csv", "x,y\n2,a\n4,a\n9,b\n");
    project.edit("reports/001/index.md", "rows = 7", &format!("figure = [{figures}]"));
    project
}

#[test]
fn each_aggregate_reads_each_kind_of_file() {
    // The squared distances from 5 are 9, 1 and 16, so the sd is √13.
    let expected = [
        ("count", "3"),
        ("sum", "15"),
        ("min", "2"),
        ("max", "9"),
        ("mean", "5"),
        ("sd", "3.605551275"),
    ];
    for (kind, path) in [("json", "$.rows[*].x"), ("jsonl", "$[*].x"), ("csv", "$[*].x")] {
        let figures = expected.map(|(how, _)| {
            format!(
                "{{ name = '{how}', file = 'probe.{kind}', path = '{path}', aggregate = '{how}' }},"
            )
        });
        with(&figures.concat()).facts().has("001/figure", &expected);
    }
}

#[test]
fn a_spreadsheets_habits_do_not_change_a_figure() {
    let project = with("{ name = 'low', file = 'probe.csv', path = '$[?@.x < 0.5 && @.ok == true]', aggregate = 'count' },
        { name = 'filled', file = 'probe.csv', path = '$[*].x', aggregate = 'count' }");
    project.write(
        "receipts/probe.csv",
        "#;x;ok\n1;0,3;yes\n# a comment\n2;0,9;yes\n3;0,4;no\n4;;no\n",
    );
    project.facts().has("001/figure", &[("low", "1"), ("filled", "3")]);
}

#[test]
fn figures_combine_with_each_other_and_with_facts() {
    let project = with(
        r#"{ name = "span", range = ["gap", "both"] },
           { name = "as", file = "probe.csv", path = "$[?@.y == 'a'].x", aggregate = "sum" },
           { name = "both", sum = ["as", "002/tally/regressed"] },
           { name = "gap", difference = ["as", "both"] },
           { name = "share", ratio = ["both", "as"] }"#,
    );
    project
        .facts()
        .has("001/figure", &[("as", "6"), ("both", "9"), ("gap", "-3"), ("share", "1.5")]);
    project.accepts(&["[−3 to 9](fig:001/figure/span)", "[1.5 times](fig:001/figure/share)"]);
    project.say("explain 001/figure/both").exits(0).says("in probe.csv");
}

#[test]
fn there_are_no_constants_and_no_silent_gaps() {
    for (figure, words) in [
        ("sum = ['001/rows', '2']", "no fact `001/figure/2`"),
        ("sum = ['a', '001/rows']", "made of itself"),
        ("ratio = ['001/rows', '001/tally/not-measured']", "no ratio"),
        ("file = 'probe.json', path = '$.row[*].x', aggregate = 'count'", "selects nothing"),
        ("file = 'probe.json', path = '$.rows[*].x'", "needs an `aggregate`"),
        ("file = 'probe.json', path = '$.name'", "not a number"),
        ("file = 'probe.json', path = 'rows.x'", "not a JSONPath"),
        ("file = 'probe.csv', path = '$[?@.z < 5]', aggregate = 'count'", "filters on `z`"),
        ("file = 'probe.csv', path = '$[?@.y < 5]', aggregate = 'count'", "holds a number"),
        ("file = '../driftpress.toml', path = '$'", "outside the receipts folder"),
    ] {
        let outcome = with(&format!("{{ name = 'a', {figure} }}")).run("check");
        outcome.fails(&["invalid-report"]).at("reports/001/index.md:5").says(words);
    }
}
