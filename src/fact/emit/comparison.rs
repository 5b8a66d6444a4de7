//! The facts of a comparison as a whole: its settings and its tallies.

use std::collections::HashSet;

use super::sink::{Sink, models};
use super::{costs, paired, receipt, trials, verdicts};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::Subject;
use crate::fact::value::Value;
use crate::fact::working::{Evidence, Operation, Working};
use crate::number;
use crate::project::spec::Reading;
use crate::reading::{Arms, CaseResult, Label, worth};
use crate::receipt::Receipt;
use crate::report::{Column, Comparison, Report, Rollup, Row, Tally, Unit};
use crate::text::distinct;

pub const SETTING: &str = "set by the report's front matter, or by its type";

fn receipts<'r>(rows: impl IntoIterator<Item = &'r Row>) -> impl Iterator<Item = &'r Receipt> {
    rows.into_iter().flat_map(|row| &row.entries).map(|entry| &*entry.receipt)
}

pub fn comparison(report: &Report, comparison: &Comparison, sink: &mut Sink) {
    let (plan, rows) = (&comparison.plan, &comparison.rows[..]);
    sink.in_comparison(report, comparison, |sink| {
        if let Some(rows) = &comparison.paired {
            return paired::comparison(report, comparison, rows, sink);
        }
        if plan.reading == Reading::Trials {
            return trials::comparison(comparison, sink);
        }
        sink.scope(
            "",
            |subject| subject.models = models(receipts(comparison.every_row())),
            |sink| {
                tally(report, comparison, None, sink);
                uncounted(comparison, sink);
                sink.put(Measure::Rule, Value::text(plan.rule.kind.name()), || {
                    Working::stated(SETTING)
                });
                sink.number(Measure::Floor, plan.rule.floor, || Working::stated(SETTING));
                if plan.arms != Arms::LIFT {
                    sink.put(Measure::ArmsRead, Value::text(plan.arms.words()), || {
                        Working::stated(SETTING)
                    });
                }
                of_rows(comparison, sink);
                of_cases(comparison, sink);
                if plan.rollup == Rollup::Value {
                    of_value(rows, sink);
                }
                if rows.iter().any(|row| row.id.run.is_some()) {
                    of_repeats(comparison, sink);
                }
            },
        );
    });
}

/// Adds a comparison's tally, or the part of it that is over one column.
pub fn tally(report: &Report, comparison: &Comparison, column: Option<&Column>, sink: &mut Sink) {
    if let Some(rows) = &comparison.paired {
        return paired::tally(report, comparison, rows, column, sink);
    }
    let entries = column.iter().flat_map(|column| &column.entries);
    let own: HashSet<&str> = entries.map(|entry| entry.receipt.hash.as_str()).collect();
    let is_inside =
        |row: &&Row| column.is_none() || own.contains(row.entries[0].receipt.hash.as_str());
    let (rows, unit) = (|| comparison.rows.iter().filter(is_inside), comparison.plan.unit);
    if unit == Unit::Cases {
        let tally =
            Tally::new(unit, &comparison.case_labels(), rows().flat_map(Row::case_verdicts));
        sink.tally_and_classes(report, &tally, |pick| {
            verdicts::cases_of_rows(rows(), |case| pick(case.verdict))
        });
    } else {
        let tally = Tally::new(unit, &comparison.row_labels(), rows().map(|row| row.verdict));
        sink.tally_and_classes(report, &tally, |pick| {
            verdicts::rows(comparison, rows(), |row| pick(row.verdict))
        });
    }
}

/// Adds how many rows are shown but not counted, if any are.
pub fn uncounted(comparison: &Comparison, sink: &mut Sink) {
    let rows = comparison.readings().filter(|(.., why)| why.is_some());
    let names: Vec<String> = rows.map(|(id, ..)| id.to_string()).collect();
    if !names.is_empty() {
        sink.total(Measure::UncountedRows, names.len(), || names);
    }
}

/// A comparison's rows or cases, with those marked that a label includes.
fn members(comparison: &Comparison, unit: Unit, label: Label) -> Vec<Working> {
    if unit == Unit::Cases {
        verdicts::cases_of_rows(&comparison.rows, |case| label.includes(case.verdict))
    } else {
        verdicts::rows(comparison, &comparison.rows, |row| label.includes(row.verdict))
    }
}

fn of_rows(comparison: &Comparison, sink: &mut Sink) {
    let (plan, rows) = (&comparison.plan, &comparison.rows[..]);
    sink.total(Measure::Rows, rows.len(), || rows.iter().map(|row| row.id.to_string()).collect());
    sink.tally(List::Rows, &comparison.row_tally(), |label| {
        members(comparison, plan.row_unit, label)
    });
    let share = |pick: &dyn Fn(&Row) -> bool| {
        Value::share(rows.iter().filter(|row| pick(row)).count(), rows.len())
    };
    sink.put(Measure::LowResolution, share(&Row::is_low_resolution), || {
        Working::of(Operation::Count, verdicts::rows(comparison, rows, Row::is_low_resolution))
    });
    if !plan.is_paired() {
        let is_outside = |row: &Row| worth::is_outside_band(&row.entries[0].receipt);
        sink.put(Measure::OutsideBand, share(&is_outside), || {
            let lifts = rows.iter().map(|row| {
                Working::given(row.id.to_string(), Value::lift(row.entries[0].receipt.lift()))
                    .marked(is_outside(row))
            });
            Working::of(Operation::Count, lifts)
        });
    }
}

fn of_cases(comparison: &Comparison, sink: &mut Sink) {
    let (rows, tally) = (&comparison.rows[..], comparison.case_tally());
    sink.put(Measure::Cases, Value::count(tally.total), || {
        let each = rows.iter().map(|row| {
            Working::given(row.id.to_string(), Value::count(row.case_verdicts().count()))
        });
        Working::of(Operation::Sum("row"), each)
    });
    sink.tally(List::Cases, &tally, |label| members(comparison, Unit::Cases, label));
    type Pick<'a> = &'a dyn Fn(&CaseResult) -> bool;
    let shares: [(Measure, Pick); 2] = [
        (Measure::BelowFloor, &CaseResult::is_below_floor),
        (Measure::OnFloor, &|case| case.is_on_floor(comparison.plan.rule)),
    ];
    for (measure, pick) in shares {
        let cases = rows.iter().flat_map(|row| &row.contrasts).flat_map(|contrast| &contrast.cases);
        let picked = cases.filter(|case| pick(&case.result)).count();
        sink.put(measure, Value::share(picked, tally.total), || {
            Working::of(Operation::Count, verdicts::cases_of_rows(rows, pick))
        });
    }
}

/// What a value report says across its measured cells.
fn of_value(rows: &[Row], sink: &mut Sink) {
    let cells: Vec<(&Row, &Receipt)> = rows
        .iter()
        .filter(|row| row.withheld.is_none())
        .map(|row| (row, &*row.entries[0].receipt))
        .collect();
    type Read = fn(&Receipt) -> Option<f64>;
    type Explain = fn(&Receipt) -> Working;
    let against_cost: [(Measure, Read, Explain); 2] = [
        (
            Measure::InputCostCorrelation,
            |cell| cell.economics.as_ref()?.input_delta(),
            costs::input_delta,
        ),
        (
            Measure::LengthCostCorrelation,
            |cell| Some(cell.skill_tokens? as f64),
            receipt::skill_length,
        ),
    ];
    for (measure, read, explain) in against_cost {
        let point = |(row, cell): &(&Row, &Receipt)| read(cell).zip(row.cost_per_1k());
        let points: Vec<_> = cells.iter().filter_map(point).collect();
        sink.number(measure, number::correlation(&points), || {
            let points = cells.iter().filter(|cell| point(cell).is_some()).map(|(row, cell)| {
                let coordinates =
                    [explain(cell), costs::cost_per_1k(cell)].map(Working::result_only);
                Working::of(Operation::Given, coordinates).renamed(row.id.to_string())
            });
            Working::of(Operation::Correlation, points)
        });
    }
    let multiples: Vec<_> = cells
        .iter()
        .filter_map(|(row, cell)| Some((row, cell, worth::input_multiple(cell)?)))
        .collect();
    let largest = multiples.iter().map(|(.., multiple)| *multiple).reduce(f64::max);
    sink.number(Measure::LargestInputMultiple, largest, || {
        let each = multiples.iter().map(|&(row, cell, multiple)| {
            let working = costs::input_multiple(cell)
                .named(row.id.to_string(), Measure::InputMultiple.value(multiple));
            if Some(multiple) == largest {
                working.marked(true).read_from([Evidence::of(cell)])
            } else {
                working.result_only()
            }
        });
        Working::of(Operation::Max, each)
    });
}

/// What a comparison says of rows that were run several times.
fn of_repeats(comparison: &Comparison, sink: &mut Sink) {
    let runs = distinct(comparison.rows.iter().filter_map(|row| row.id.run));
    sink.total(Measure::Runs, runs.len(), || runs.iter().map(|run| format!("run {run}")).collect());
    let varies = |series: &[Row]| series.iter().any(|row| row.verdict != series[0].verdict);
    let varying = comparison.series().filter(|series| varies(series)).count();
    sink.put(Measure::Varying, Value::share(varying, comparison.series().count()), || {
        let each = comparison.series().map(|series| {
            let runs = verdicts::rows(comparison, series, |_| false);
            Working::of(Operation::Given, runs)
                .renamed(series[0].id.series().to_string())
                .marked(varies(series))
        });
        Working::of(Operation::Count, each)
    });
    for series in comparison.series() {
        let id = series[0].id.series();
        let narrow = |subject: &mut Subject| {
            (subject.skill, subject.models) =
                (Some(id.skill.as_str().into()), models(receipts(series)));
        };
        let tally =
            Tally::new(Unit::Runs, &comparison.row_labels(), series.iter().map(|row| row.verdict));
        sink.scope(&id.key(), narrow, |sink| {
            sink.tally(List::Repeats, &tally, |label| {
                verdicts::rows(comparison, series, |row| label.includes(row.verdict))
            });
        });
    }
}
