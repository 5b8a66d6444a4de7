//! Values that are written with a unit, and beside others that are not.

use super::leaderboard::board;
use crate::support::{Project, column, report};

/// Each column is a model, with its two values and its further settings.
fn columns(each: [([&str; 2], &str); 2]) -> Project {
    let (project, mut settings) = (Project::new(), String::new());
    for (model, ([first, second], rest)) in ["ash", "birch"].into_iter().zip(each) {
        let file = format!("{model}.csv");
        project.write(&format!("receipts/{file}"), format!("task,v\n1,{first}\n2,{second}\n"));
        settings +=
            &format!("{}scores = {{ case = 'task', value = 'v'{rest} }}\n", column(model, &file));
    }
    project.write("reports/1/index.md", report("leaderboard", &settings));
    project
}

fn stated(values: [&str; 2], unit: &str) -> Project {
    let table = format!("model,v\nash,{}\nbirch,{}\n", values[0], values[1]);
    board("a.csv", &table, &format!("model = 'model', value = 'v'{unit}"), "")
}

#[test]
fn one_columns_unit_is_not_taken_for_anothers() {
    let (percent, shares) = (", unit = 'percent'", ["0.9", "0.95"]);
    for (each, words) in [
        ([(["71%", "60%"], ""), (shares, "")], "has no unit"),
        ([(["71", "60"], percent), (shares, "")], "has no unit"),
        ([(["1.2s", "1.4s"], ""), (["900", "950"], "")], "has no unit"),
        ([(["71%", "60%"], ""), (shares, percent)], "could be a share of 1"),
    ] {
        columns(each)
            .run("check")
            .fails(&["invalid-evidence"])
            .at("receipts/birch.csv:2:3")
            .says(words);
    }
    columns([(["71%", "60%"], ""), (["90", "95"], percent)])
        .facts()
        .has("1", &[("leader", "birch"), ("model/birch/score", "92.5")]);
}

#[test]
fn a_value_that_could_be_two_numbers_is_an_error_with_the_way_on() {
    for (values, unit, words) in [
        (["71.2%", "0.801"], ", unit = 'percent'", "with its `%`"),
        (["$5", "\"$1,200\""], "", "`csv.decimal = \".\"` if it is 1200"),
        (["70", "71.2 ± 1.1"], "", "which `stderr` names"),
        (["0.7", "NaN"], "", "in `scores`, call the run lost"),
        (["1.2s", "5%"], ", unit = 'seconds'", "is not in the `unit`"),
    ] {
        stated(values, unit)
            .run("check")
            .fails(&["invalid-evidence"])
            .at("receipts/a.csv:3")
            .says(words);
    }
}

#[test]
fn times_are_read_in_the_stated_unit() {
    stated(["1.2s", "900ms"], ", unit = 'seconds'")
        .facts()
        .has("1", &[("leader", "birch"), ("model/birch/score", "0.9")]);
}

#[test]
fn a_further_metric_is_not_taken_for_a_score() {
    let table = "model,v,took\nash,0.7,0.4\nbirch,0.6,0.5\ncedar,0.5,0.9\ndune,0.4,1.2\n";
    board(
        "a.csv",
        table,
        "model = 'model', value = 'v'",
        "[[metric]]\nname = 'time'\nvalue = 'took'",
    )
    .facts()
    .has("1/model", &[("dune/time", "1.2")]);
}
