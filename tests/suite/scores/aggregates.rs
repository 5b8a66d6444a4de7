//! The intervals of aggregates. Those expected are SciPy's for each group, joined with NumPy.

use super::leaderboard::board;
use crate::support::Project;

fn counts(rows: &str) -> Project {
    let mapping = "model = 'model', group = 'set', value = 'k', of = 'n'";
    board("a.csv", &format!("model,set,k,n\n{rows}"), mapping, "")
}

#[test]
fn a_group_with_all_or_none_right_is_still_uncertain() {
    let project = counts("ash,big,800,1000\nash,hard,5,5\nbirch,big,10,10\nbirch,hard,10,10\n");
    project.facts().has(
        "1/model",
        &[
            ("ash/score/interval", "0.682372563 to 0.911811455"),
            ("birch/score/interval", "0.803754675 to 1"),
            ("ash/verdict", "no-separation"),
        ],
    );
    project.say("explain 1/model/ash/score/interval").exits(0).says("summed squares");
    project.run("build").passes();
    project
        .reading("reports/1/")
        .has(&["Each figure is the mean of the aggregates"])
        .lacks(&["Each figure is an aggregate, as its file"]);

    counts("ash,big,900,1000\nash,hard,0,1\nbirch,big,500,1000\nbirch,hard,1,1\n")
        .facts()
        .has("1/model", &[("ash/verdict", "no-separation")]);
}

#[test]
fn a_rate_beside_its_sample_size_is_not_divided_again() {
    for (rows, words) in [
        ("ash,big,0.71,1000\nbirch,big,0.4,1000\n", "0.71 looks like a rate"),
        ("ash,big,71.2,1000\nbirch,big,40,1000\n", "71.2 looks like a percentage"),
    ] {
        counts(rows).run("check").fails(&["invalid-evidence"]).at("receipts/a.csv:2").says(words);
    }
    counts("ash,big,7.5,10\nbirch,big,4,10\n").facts().has("1/model", &[("ash/score", "0.75")]);
}

#[test]
fn members_with_a_standard_error_are_benchmarks_and_not_cases() {
    let project = board(
        "ash/r.json",
        "",
        "records = '$.*', folders = ['model'], value = 'acc', stderr = 'se'",
        "",
    );
    project.edit("reports/1/index.md", "ash/r.json", "*/r.json");
    for (model, [arc, swag]) in [("ash", [0.8, 0.7]), ("birch", [0.6, 0.5])] {
        project.write(
            &format!("receipts/{model}/r.json"),
            format!(
                r#"{{"arc": {{"acc": {arc}, "se": 0.01}}, "swag": {{"acc": {swag}, "se": 0.02}}}}"#
            ),
        );
    }
    project.facts().has(
        "1",
        &[
            ("groups", "2"),
            ("model/ash/score/interval", "0.728086936 to 0.771913064"),
            ("model/birch/verdict", "behind"),
        ],
    );
}

#[test]
fn a_caution_says_why_an_aggregate_has_no_interval() {
    let table = "model,seed,v,se\nash,1,0.9,0.01\nash,2,0.8,0.01\nbirch,1,1,0\ncedar,1,0.5,N/A\n";
    let project =
        board("a.csv", table, "model = 'model', run = 'seed', value = 'v', stderr = 'se'", "");
    project.facts().has(
        "1/model",
        &[("cedar/score", "0.5"), ("cedar/score/interval", "-"), ("birch/score/interval", "-")],
    );
    project
        .run("build --cautions")
        .passes()
        .says("ash: its figure is a mean of several runs")
        .says("birch: it states a standard error of 0");
}

#[test]
fn a_count_stands_in_for_a_standard_error_of_zero() {
    board(
        "a.csv",
        "model,k,n,se\nash,30,30,0\n",
        "model = 'model', value = 'k', of = 'n', stderr = 'se'",
        "",
    )
    .facts()
    .has("1/model", &[("ash/score/interval", "0.886486607 to 1")]);
}

#[test]
fn a_standard_error_is_on_the_scale_of_its_value() {
    let stated = |row: &str, unit: &str| {
        let mapping = format!("model = 'model', value = 'v', stderr = 'se'{unit}");
        board("a.csv", &format!("model,v,se\nash,{row}\n"), &mapping, "")
    };
    for (row, words) in [
        ("0.712,1.1%", "is not in the unit of `v`"),
        ("0.712,1.1", "too large for the standard error"),
        ("71.2%,0.011", "could be in points"),
        ("0.712,wide", "is not a standard error"),
    ] {
        stated(row, "")
            .run("check")
            .fails(&["invalid-evidence"])
            .at("receipts/a.csv:2:11")
            .says(words);
    }
    for (row, unit) in [("71.2%,0.4%", ""), ("71.2%,0.4", ", unit = 'percent'")] {
        stated(row, unit)
            .facts()
            .has("1/model/ash", &[("score/interval", "70.416014406 to 71.983985594")]);
    }
}
