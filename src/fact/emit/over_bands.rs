//! The facts of a comparison by the band rule or the power rule, over all its rows.

use super::comparison::receipts;
use super::row::members;
use super::sink::{Sink, models, name_row};
use super::{costs, receipt, verdicts};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::Subject;
use crate::fact::value::Value;
use crate::fact::working::{Evidence, Operation, Working};
use crate::number;
use crate::reading::{Arms, CaseResult, worth};
use crate::receipt::Receipt;
use crate::report::{Comparison, Rollup, Row, Tally, Unit};
use crate::text::distinct;

pub fn comparison(comparison: &Comparison, sink: &mut Sink) {
    let (plan, rows) = (&comparison.plan, &comparison.rows[..]);
    sink.setting(Measure::Rule, Value::text(plan.rule.kind.name()));
    sink.setting(Measure::Floor, Measure::Floor.value(plan.rule.floor));
    if plan.arms != Arms::LIFT {
        sink.setting(Measure::ArmsRead, Value::text(plan.arms.words()));
    }
    of_rows(comparison, sink);
    of_cases(comparison, sink);
    if plan.rollup == Rollup::Value {
        of_value(rows, sink);
    }
    if rows.iter().any(|row| row.id.run.is_some()) {
        of_repeats(comparison, sink);
    }
}

fn of_rows(comparison: &Comparison, sink: &mut Sink) {
    let (plan, rows) = (&comparison.plan, &comparison.rows[..]);
    let share = |pick: &dyn Fn(&Row) -> bool| {
        Value::share(rows.iter().filter(|row| pick(row)).count(), rows.len())
    };
    sink.put(Measure::LowResolution, share(&Row::is_low_resolution), || {
        Working::of(Operation::Count, members(comparison, rows, Row::is_low_resolution))
    });
    if !plan.has_sides() {
        let is_outside = |row: &Row| worth::is_outside_band(&row.entries()[0].receipt);
        sink.put(Measure::OutsideBand, share(&is_outside), || {
            let lifts = rows.iter().map(|row| {
                Working::given(row.id.to_string(), Value::lift(row.entries()[0].receipt.lift()))
                    .marked(is_outside(row))
                    .read_from(super::row::evidence(row))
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
                .read_from(super::row::evidence(row))
        });
        Working::of(Operation::Sum("row"), each)
    });
    sink.tally(List::Cases, &tally, |label| {
        verdicts::cases_of_rows(rows, |case| label.includes(case.verdict))
    });
    type Pick<'a> = &'a dyn Fn(&CaseResult) -> bool;
    let shares: [(Measure, Pick); 2] = [
        (Measure::BelowFloor, &CaseResult::is_below_floor),
        (Measure::OnFloor, &|case| case.is_on_floor(comparison.plan.rule)),
    ];
    for (measure, pick) in shares {
        let cases = rows.iter().flat_map(Row::contrasts).flat_map(|contrast| &contrast.cases);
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
        .map(|row| (row, &*row.entries()[0].receipt))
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
        let point = |(row, cell): &(&Row, &Receipt)| read(cell).zip(row.bands()?.cost_per_1k());
        let points: Vec<_> = cells.iter().filter_map(point).collect();
        sink.number(measure, number::correlation(&points), || {
            let points = cells.iter().filter(|cell| point(cell).is_some()).map(|(row, cell)| {
                let coordinates =
                    [explain(cell), costs::cost_per_1k(cell)].map(Working::result_only);
                Working::of(Operation::Given, coordinates)
                    .renamed(row.id.to_string())
                    .read_from([Evidence::of(cell)])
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
                working.result_only().read_from([Evidence::of(cell)])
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
            let runs = members(comparison, series, |_| false);
            Working::of(Operation::Given, runs)
                .renamed(series[0].id.series().to_string())
                .marked(varies(series))
        });
        Working::of(Operation::Count, each)
    });
    for series in comparison.series() {
        let id = series[0].id.series();
        let narrow = |subject: &mut Subject| {
            name_row(&id, subject);
            subject.models = models(receipts(series));
        };
        let tally =
            Tally::new(Unit::Runs, &comparison.row_labels(), series.iter().map(|row| row.verdict));
        sink.scope(&id.key(), narrow, |sink| {
            sink.tally(List::Repeats, &tally, |label| {
                members(comparison, series, |row| label.includes(row.verdict))
            });
        });
    }
}
