//! A comparison of trials: a row for each scenario, whose runs passed or failed.

mod caution;

pub(super) use caution::cautions;

use super::{Basis, Column, Method, Plan, Reader, Rollup, Row, RowId, Sources};
use crate::reading::{Label, Scenario};
use crate::text::distinct;

pub(super) fn read(
    plan: &Plan,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<(Method, Vec<Row>)> {
    let chosen = plan.columns.iter().map(|&place| &columns[place]);
    let rows: Vec<Row> =
        chosen.flat_map(|column| column.scenarios().iter().map(|it| row(column, it))).collect();
    if distinct(rows.iter().map(|row| &row.id)).len() < rows.len() {
        let error = reader
            .invalid(plan.span.clone(), "two columns of this comparison hold the same scenario");
        return reader.fail(error.help("list the files of both in one column"));
    }
    Some((Method::Trials, rows))
}

fn row(column: &Column, scenario: &Scenario) -> Row {
    let files = scenario.files.iter().map(|path| path.as_str().into()).collect();
    let sources = Sources { columns: vec![column.name.clone()], files, entries: Vec::new() };
    Row::new(
        RowId::of_scenario(scenario),
        scenario.cross_check(),
        sources,
        Basis::Trials(scenario.clone()),
    )
}

pub(super) fn labels(plan: &Plan) -> Vec<Label> {
    use Label::*;
    if plan.rollup == Rollup::Runs {
        return vec![Passed, Failed, NotMeasured];
    }
    vec![
        ResistsDrift, Converges, WorseWithSkill, MismatchedScenario, Suggestive, Inconclusive,
        NotMeasured,
    ]
}
