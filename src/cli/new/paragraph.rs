//! The first paragraph of a new report, with every figure cited.

use crate::fact::{Fact, Facts, Kind, Measure, PrintedTally};
use crate::report::{Comparison, Definition, Report};
use crate::text::{escape_markdown, listed};

pub fn of(report: &Report) -> String {
    let Some(tally) = PrintedTally::of_headline(report) else { return of_figures(report) };
    if let Some(text) = report.headline().and_then(|headline| of_paired_row(report, headline)) {
        return text;
    }
    let (id, name) = (&report.id, escape_markdown(&report.id));
    let total = if report.headline().is_some_and(|it| it.plan.row_unit == tally.unit) {
        "rows"
    } else {
        "cases"
    };
    format!(
        "Across [{}](fig:{id}/{total}), Report #{name} reads {}.",
        tally.unit.counted(tally.total),
        tally.words()
    )
}

fn of_figures(report: &Report) -> String {
    let each = report.figures.iter().filter_map(|figure| {
        let Definition::Selected { value, .. } = figure.definition else { return None };
        let name = &figure.name;
        Some(format!("`{name}` is [{}](fig:{}/figure/{name})", Kind::Number.show(value), report.id))
    });
    format!("In this run, {}.", listed(&each.collect::<Vec<_>>()))
}

/// Nothing unless the comparison is one paired row, of two cases or more.
fn of_paired_row(report: &Report, comparison: &Comparison) -> Option<String> {
    let (paired, [row]) = (comparison.paired()?, &comparison.shown_rows()[..]) else { return None };
    let facts = Facts::of_row(report, comparison, row);
    let cite = |measure: Measure, arm: Option<&str>| {
        let is_wanted =
            |fact: &&Fact| fact.measure == measure && fact.subject.arm_name.as_deref() == arm;
        let fact = facts.iter().find(is_wanted)?;
        Some(format!("[{}](fig:{})", measure.cell(&fact.value), fact.key))
    };
    let [from, to] = paired.arms.each_ref().map(|arm| Some(arm.as_str()));
    let [first, second] = paired.arms.each_ref().map(|arm| format!("`{}`", arm.replace('`', "'")));
    let interval = if row.paired()?.pairing.is_uniform() {
        " in every case, which gives no interval".to_owned()
    } else {
        format!(", with an interval of {}", cite(Measure::Interval, None)?)
    };
    Some(format!(
        "Paired over {} cases, {second} minus {first} is\n{}{interval}.\nThe verdict is {}.\n\n\
         Pooled over all runs, {second} has {}\nand {first} has {}.",
        cite(Measure::PairedCases, None)?,
        cite(Measure::MeanDifference, None)?,
        cite(Measure::Verdict, None)?,
        cite(Measure::Pooled, to)?,
        cite(Measure::Pooled, from)?,
    ))
}
