//! The first paragraph of a new report, with every figure cited.

use crate::fact::{Fact, Facts, Measure, PrintedTally};
use crate::reading::{Label, Metric};
use crate::report::{Comparison, Report, Row};
use crate::text::{escape_markdown, listed};

/// More leaders than this are counted, and not named.
const MOST_NAMED: usize = 6;

pub fn of(report: &Report, tally: &PrintedTally) -> String {
    let finding = |headline| of_paired_row(report, headline).or_else(|| of_board(report, headline));
    if let Some(text) = report.headline().and_then(finding) {
        return text;
    }
    let (id, name) = (&report.id, escape_markdown(&report.id));
    let total = if report.headline().is_some_and(|it| it.plan.row_unit == tally.unit) {
        "rows"
    } else {
        "cases"
    };
    let arms = report.headline().and_then(Comparison::paired).map(|paired| {
        format!(
            "This compares {} with {}.\n",
            code(paired.arms[1].as_str()),
            code(paired.arms[0].as_str())
        )
    });
    arms.unwrap_or_default()
        + &format!(
            "Across [{}](fig:{id}/{total}), Report #{name} reads {}.",
            tally.unit.counted(tally.total),
            tally.words()
        )
}

fn code(name: &str) -> String {
    format!("`{}`", name.replace('`', "'"))
}

fn link(fact: &Fact) -> String {
    format!("[{}](fig:{})", fact.measure.cell(&fact.value), fact.key)
}

/// Who leads, by how much, and how many others cannot be told from it.
fn of_board(report: &Report, comparison: &Comparison) -> Option<String> {
    let (board, rows, id) = (comparison.board()?, &comparison.rows, &report.id);
    let [lead, near, apart, _] = board.labels()[..] else { return None };
    let with = |label: Label| Vec::from_iter(rows.iter().filter(|row| row.verdict == label));
    let leaders = with(lead);
    let facts = Facts::of_row(report, comparison, leaders.first()?);
    let cite = |measure: Measure| {
        let is_first = |fact: &&Fact| fact.subject.metric.as_deref() == Some(Metric::FIRST);
        facts.iter().filter(is_first).find(|fact| fact.measure == measure).map(link)
    };
    let name = |row: &&Row| code(row.standing().map_or(&row.id.name, |own| &own.title));
    let (names, metric) = (Vec::from_iter(leaders.iter().map(name)), code(&board.metrics[0].title));
    let interval = cite(Measure::MeanInterval)
        .map(|it| format!(", with an interval of {it}"))
        .unwrap_or_default();
    let score = format!("On {metric}, {} has {}{interval}.", names[0], cite(Measure::Mean)?);
    if rows.len() == 1 {
        return Some(score);
    }
    let count = |label: Label| {
        let (count, words) = (with(label).len(), label.after(with(label).len()));
        words.replacen(&count.to_string(), &format!("[{count}](fig:{id}/tally/{label})"), 1)
    };
    let first = match names.len() {
        ..=MOST_NAMED => format!("are headed by [{}](fig:{id}/leader)", listed(&names)),
        _ => format!("include {}", count(lead)),
    };
    let mut text = format!("The [{} models](fig:{id}/models) {first}.\n{score}", rows.len());
    let rest = [near, apart].into_iter().filter(|&label| !with(label).is_empty());
    let rest = Vec::from_iter(rest.map(count));
    if !rest.is_empty() {
        text += &format!("\nThe others include {}.", listed(&rest));
    }
    Some(text)
}

/// Nothing unless the comparison is one paired row.
fn of_paired_row(report: &Report, comparison: &Comparison) -> Option<String> {
    let (paired, [row]) = (comparison.paired()?, &comparison.shown_rows()[..]) else { return None };
    let facts = Facts::of_row(report, comparison, row);
    let cite = |measure: Measure, arm: Option<&str>| {
        let is_wanted =
            |fact: &&Fact| fact.measure == measure && fact.subject.arm_name.as_deref() == arm;
        facts.iter().find(is_wanted).map(link)
    };
    let [from, to] = paired.arms.each_ref().map(|arm| Some(arm.as_str()));
    let [first, second] = paired.arms.each_ref().map(|arm| code(arm));
    let interval = match cite(Measure::Interval, None) {
        Some(interval) => format!(", with an interval of {interval}"),
        None if row.paired()?.pairing.is_uniform() => {
            " in every case, which gives no interval".to_owned()
        }
        None => ", which gives no interval".to_owned(),
    };
    Some(format!(
        "On {}, the verdict for {second} against {first} is {}.\n\
         Paired over {} {}, {second} minus {first} is\n{}{interval}.\n\n\
         Pooled over runs, {second} has {}\nand {first} has {}.",
        code(&paired.metric.title),
        cite(Measure::Verdict, None)?,
        cite(Measure::PairedCases, None)?,
        if row.paired()?.pairing.cases.len() == 1 { "case" } else { "cases" },
        cite(Measure::MeanDifference, None)?,
        cite(Measure::Pooled, to)?,
        cite(Measure::Pooled, from)?,
    ))
}
