//! The facts of a report: its settings, tallies, rows and cases.

use super::{Basis, Facts, Kind, Sink, Value, receipt, trials};
use crate::number::{self, r6};
use crate::project::spec::Reading;
use crate::reading::rollup::{self, Counts};
use crate::reading::{CaseResult, Contrast, Control, Label, OwnVerdict};
use crate::receipt::{Mode, Receipt};
use crate::report::{Comparison, Report, Rollup, Row, RowId, Tally, Unit};
use crate::text::{distinct, segment};

pub fn emit<'a>(facts: &Facts, report: &'a Report, sink: &mut Sink<'a, '_>) {
    for comparison in report.comparisons() {
        sink.scope(&comparison.key, Basis::Rows(comparison, &comparison.rows), |sink| {
            match comparison.plan.reading {
                Reading::Trials => trials::emit(comparison, sink),
                _ => of_comparison(comparison, sink),
            }
        });
    }
    sink.scope(&report.id, Basis::Report(report), |sink| {
        sink.put("date", "the report's date", Value::Date(report.date));
        sink.put("columns", "the report's columns", Value::count(report.columns.len()));
        receipt::of_set(&report.receipts().into_iter().map(|r| &**r).collect::<Vec<_>>(), sink);
        for column in &report.columns {
            sink.scope(&format!("column/{}", column.name), Basis::Column(column), |sink| {
                receipt::of_set(
                    &column.entries.iter().map(|entry| &*entry.receipt).collect::<Vec<_>>(),
                    sink,
                );
            });
        }
        for column in report.untallied() {
            sink.scope(&format!("column/{}", column.name), Basis::Column(column), |sink| {
                for entry in &column.entries {
                    let key = RowId::of(entry, true).key();
                    sink.scope(&key, Basis::Receipt(&entry.receipt), |sink| {
                        receipt::summary(&entry.receipt, sink)
                    });
                }
            });
        }
        for figure in &report.figures {
            let name = format!("figure/{}", figure.name);
            let value = || facts.figures.get(&format!("{}/{name}", report.id)).cloned();
            sink.scope("", Basis::Figure(report, figure), |sink| {
                sink.put_with(&name, "a figure that the report names", value)
            });
        }
    });
}

/// A count for each label of a tally, under `name`.
pub fn counts<'a>(
    name: &str,
    basis: Basis<'a>,
    tally: impl FnOnce() -> Tally,
    sink: &mut Sink<'a, '_>,
) {
    sink.scope(name, basis, |sink| {
        let tally = tally();
        let about = match tally.unit {
            Unit::Skills => "the skills with this verdict",
            Unit::Cells => "the cells, each a skill on one model, with this verdict",
            Unit::Cases => "the cases with this verdict",
            Unit::Runs => "the runs with this result",
            Unit::Scenarios => "the scenarios with this verdict",
        };
        for label in tally.labels() {
            sink.put(label.name(), about, Value::share(tally.count(label), tally.total));
        }
    });
}

fn of_comparison<'a>(comparison: &'a Comparison, sink: &mut Sink<'a, '_>) {
    let (plan, rows) = (&comparison.plan, &comparison.rows[..]);
    let (by_row, by_case) = (Basis::Rows(comparison, rows), Basis::Cases(comparison, rows));
    counts(
        "tally",
        if plan.unit == Unit::Cases { by_case } else { by_row },
        || comparison.tally(),
        sink,
    );
    sink.put("rule", "the case rule", Value::text(plan.rule.kind.name()));
    sink.put("floor", "the smallest move that counts", Value::number(Kind::Score, plan.rule.floor));
    sink.put("rows", "the rows compared", Value::count(rows.len()));
    counts("rows", by_row, || comparison.row_tally(), sink);
    sink.scope("rows", by_row, |sink| {
        let flagged = |test: &dyn Fn(&Row) -> bool| {
            Value::share(rows.iter().filter(|row| test(row)).count(), rows.len())
        };
        sink.put(
            "low-resolution",
            "the rows with a separated case that rests on a band of no width",
            flagged(&Row::is_low_resolution),
        );
        if !plan.is_paired() {
            let outside = |row: &Row| {
                row.entries[0]
                    .receipt
                    .lift()
                    .is_some_and(|lift| lift.band.is_some_and(|band| lift.delta.abs() > band))
            };
            sink.put(
                "outside-band",
                "the rows whose lift is larger than their comparison band",
                flagged(&outside),
            );
        }
    });
    sink.scope("cases", by_case, |sink| {
        let results = || {
            rows.iter()
                .flat_map(|row| &row.contrasts)
                .flat_map(|contrast| &contrast.cases)
                .map(|case| &case.result)
        };
        let flagged = |test: &dyn Fn(&CaseResult) -> bool| {
            Value::share(results().filter(|case| test(case)).count(), results().count())
        };

        sink.put("", "the cases compared", Value::count(results().count()));
        counts("", by_case, || comparison.case_tally(), sink);
        sink.put(
            "below-floor",
            "the cases whose bands are apart, by a move under the floor",
            flagged(&CaseResult::is_below_floor),
        );
        sink.put(
            "on-floor",
            "the separated cases whose move is exactly the floor",
            flagged(&|case| case.is_on_floor(plan.rule)),
        );
    });
    if plan.rollup == Rollup::Value {
        of_value(rows, sink);
    }
    if rows.iter().any(|row| row.id.run.is_some()) {
        of_repeats(comparison, sink);
    }
    sink.scope("skill", by_row, |sink| {
        for row in rows {
            let basis = Basis::Rows(comparison, std::slice::from_ref(row));
            sink.scope(
                row.id.key().trim_start_matches("skill").trim_start_matches('/'),
                basis,
                |sink| of_row(comparison, row, sink),
            );
        }
    });
}

fn of_value(rows: &[Row], sink: &mut Sink) {
    let measured = || rows.iter().filter(|row| row.withheld.is_none());
    let against_cost = |field: fn(&Receipt) -> Option<f64>| {
        let pairs: Vec<_> = measured()
            .filter_map(|row| field(&row.entries[0].receipt).zip(row.cost_per_1k()))
            .collect();
        Value::number(Kind::Correlation, number::correlation(&pairs))
    };
    sink.put_with(
        "correlation/input-cost",
        "Pearson's r of added input tokens against added cost, over the measured cells",
        || against_cost(|receipt| receipt.economics.as_ref()?.input_delta()),
    );
    sink.put_with(
        "correlation/length-cost",
        "Pearson's r of the skill's length against added cost, over the measured cells",
        || against_cost(|receipt| Some(receipt.skill_tokens? as f64)),
    );
    sink.put_with(
        "largest-input-multiple",
        "the most added input that any cell has for its skill's length",
        || {
            Value::number(
                Kind::Ratio,
                measured()
                    .filter_map(|row| receipt::input_multiple(&row.entries[0].receipt))
                    .reduce(f64::max),
            )
        },
    );
}

fn of_repeats<'a>(comparison: &'a Comparison, sink: &mut Sink<'a, '_>) {
    let varying = comparison
        .series()
        .filter(|series| series.iter().any(|row| row.verdict != series[0].verdict));
    sink.put(
        "runs",
        "the repeated runs",
        Value::count(distinct(comparison.rows.iter().filter_map(|row| row.id.run)).len()),
    );
    sink.put(
        "varying",
        "the repeated rows whose verdict is not the same in every run",
        Value::share(varying.count(), comparison.series().count()),
    );
    for series in comparison.series() {
        let tally = || {
            Tally::new(Unit::Runs, &comparison.row_labels(), series.iter().map(|row| row.verdict))
        };
        counts(
            &format!("{}/runs", series[0].id.series().key()),
            Basis::Rows(comparison, series),
            tally,
            sink,
        );
    }
}

fn of_row<'a>(comparison: &'a Comparison, row: &'a Row, sink: &mut Sink<'a, '_>) {
    let plan = &comparison.plan;
    let cases = Basis::Cases(comparison, std::slice::from_ref(row));
    sink.put("verdict", "the row's verdict", row.verdict);
    sink.scope("cases", cases, |sink| {
        let tally = Tally::new(Unit::Cases, &comparison.case_labels(), row.case_verdicts());
        counts("", cases, || tally, sink);
    });
    if !plan.is_paired() {
        let receipt = &row.entries[0].receipt;
        sink.scope("", Basis::Receipt(receipt), |sink| {
            receipt::summary(receipt, sink);
            sink.put_with("own-verdict", "the receipt's own verdict, by the power rule", || {
                OwnVerdict::of(receipt).label.into()
            });
            let price =
                row.cost_per_1k().zip(row.lift()).map(|(cost, lift)| r6(cost * 0.01 / lift));
            let price = price.filter(|price| row.verdict == Label::Priced && *price > 0.0);
            sink.put(
                "price",
                "the cost per 1,000 calls of each 0.01 of lift",
                Value::number(Kind::Money, price),
            );
            let saving = row.cost_per_1k().filter(|_| row.verdict == Label::Saving).map(f64::abs);
            sink.put(
                "saving",
                "what the skill saves on 1,000 calls",
                Value::number(Kind::Money, saving),
            );
        });
        return of_cases(&row.contrasts[0], sink);
    }
    for (place, (name, entry)) in comparison.column_names.iter().zip(&row.entries).enumerate() {
        sink.scope(name, Basis::Receipt(&entry.receipt), |sink| {
            receipt::summary(&entry.receipt, sink)
        });
        if comparison.contrast_segment(place).is_some() {
            sink.scope(name, cases, |sink| {
                let contrast = &row.contrasts[place];
                let complete = entry.receipt.shortcomings().is_empty();
                let direction = if complete {
                    rollup::direction(Counts::of(contrast.verdicts()))
                } else {
                    Label::NotMeasured
                };
                sink.put("direction", "whether the skill helps or hurts on this side", direction);
                of_cases(contrast, sink);
            });
        }
    }
    let ends = (&row.entries[0].receipt, &row.entries[row.entries.len() - 1].receipt);
    if row.withheld.is_none() {
        let shift =
            ends.0.lift().zip(ends.1.lift()).map(|(first, last)| r6(last.delta - first.delta));
        sink.put(
            "lift-shift",
            "the last column's lift minus the first's",
            Value::number(Kind::Move, shift),
        );
    }
    if plan.reading == Reading::Change {
        sink.put(
            "delta",
            "how far the mean with-skill score moved",
            Value::number(Kind::Move, row.delta()),
        );
        sink.put(
            "baseline-delta",
            "how far the mean baseline score moved",
            Value::number(Kind::Move, row.moved(Mode::Baseline)),
        );
        of_cases(&row.contrasts[0], sink);
        row.control
            .iter()
            .for_each(|control| sink.scope("control", cases, |sink| of_control(control, sink)));
    }
}

fn of_control<'a>(control: &'a Control, sink: &mut Sink<'a, '_>) {
    let total = control.baselines.cases.len();
    sink.put(
        "result",
        "whether the baselines held still",
        if control.passed() { Label::Passed } else { Label::Refused },
    );
    sink.put(
        "moved",
        "the cases whose baseline moved",
        Value::share(control.baselines.drivers().count(), total),
    );
    sink.put(
        "missing",
        "the cases without a baseline on both sides",
        Value::share(control.missing().count(), total),
    );
    of_cases(&control.baselines, sink);
}

fn of_cases<'a>(contrast: &'a Contrast, sink: &mut Sink<'a, '_>) {
    sink.scope("case", Basis::Nothing, |sink| {
        for case in &contrast.cases {
            sink.scope(&segment(contrast.id(case)), Basis::Case(contrast, case), |sink| {
                let [from, to] = contrast.arms(case);
                receipt::result(&case.result, sink);
                receipt::arm(&contrast.from.name, from, sink);
                receipt::arm(&contrast.to.name, to, sink);
            });
        }
    });
}
