//! The first paragraph of a new report, with every figure cited.

use crate::fact::{Fact, Facts, Kind, Measure, PrintedTally};
use crate::report::{Definition, Paired, PairedRow, Report};
use crate::text::{escape_markdown, listed};

pub fn of(report: &Report) -> String {
    let Some(tally) = PrintedTally::of_headline(report) else { return of_figures(report) };
    if let Some(paired) = &report.headline.paired
        && let [row] = &paired.rows[..]
        && let Some(text) = of_paired_row(report, paired, row)
    {
        return text;
    }
    let (id, name) = (&report.id, escape_markdown(&report.id));
    let total = if tally.unit == report.headline.plan.row_unit { "rows" } else { "cases" };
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

/// Nothing for a row with fewer than two cases.
fn of_paired_row(report: &Report, paired: &Paired, row: &PairedRow) -> Option<String> {
    let facts = Facts::of_paired_row(paired, row, false);
    let cite = |measure: Measure, arm: Option<&str>| {
        let is_wanted =
            |fact: &&Fact| fact.measure == measure && fact.subject.arm_name.as_deref() == arm;
        let fact = facts.iter().find(is_wanted)?;
        Some(format!("[{}](fig:{}/{})", measure.cell(&fact.value), report.id, fact.key))
    };
    let [from, to] = paired.arms.each_ref().map(|arm| Some(arm.as_str()));
    let [first, second] = paired.arms.each_ref().map(|arm| format!("`{}`", arm.replace('`', "'")));
    let interval = if row.pairing.is_uniform() {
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
