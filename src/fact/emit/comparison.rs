//! The facts of a comparison as a whole: those that every one has, and then its rule's.

use super::row::members;
use super::sink::{Sink, models};
use super::{over_bands, paired, ranking, trials, verdicts};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::Subject;
use crate::fact::value::Value;
use crate::fact::working::Working;
use crate::receipt::Receipt;
use crate::report::{Comparison, Method, Report, Rollup, Row, Tally, Unit};

pub fn receipts<'r>(rows: impl IntoIterator<Item = &'r Row>) -> impl Iterator<Item = &'r Receipt> {
    rows.into_iter().flat_map(Row::entries).map(|entry| &*entry.receipt)
}

pub fn comparison(report: &Report, comparison: &Comparison, sink: &mut Sink) {
    let narrow = |subject: &mut Subject| subject.models = models(receipts(comparison.every_row()));
    sink.in_comparison(report, comparison, |sink| {
        sink.scope("", narrow, |sink| {
            // Such a tally is of runs, which have no row of their own.
            if comparison.plan.rollup != Rollup::Runs {
                of_rows(report, comparison, sink);
            }
            sink.put(
                Measure::Better,
                comparison.better().map(|way| Value::text(way.name())),
                || Working::stated("set by the report's front matter, or by its unit"),
            );
            match &comparison.method {
                Method::Bands(_) => over_bands::comparison(comparison, sink),
                Method::Paired(paired) => paired::comparison(paired, sink),
                Method::Trials => trials::comparison(comparison, sink),
                Method::Ranking(board) => ranking::comparison(comparison, board, sink),
            }
        });
    });
}

fn of_rows(report: &Report, comparison: &Comparison, sink: &mut Sink) {
    let Comparison { rows, uncounted, .. } = comparison;
    tally(report, comparison, &Vec::from_iter(rows), sink);
    if !uncounted.is_empty() {
        sink.total(Measure::UncountedRows, uncounted.len(), || {
            uncounted.iter().map(Row::title).collect()
        });
    }
    sink.total(Measure::Rows, rows.len(), || rows.iter().map(Row::title).collect());
    if matches!(comparison.method, Method::Bands(_) | Method::Paired(_)) {
        sink.tally(List::Rows, &comparison.row_tally(), |label| {
            members(comparison, rows, |row| label.includes(row.verdict))
        });
    }
}

/// Adds a comparison's tally over some of its rows.
pub fn tally(report: &Report, comparison: &Comparison, rows: &[&Row], sink: &mut Sink) {
    let (rows, unit) = (|| rows.iter().copied(), comparison.plan.unit);
    if unit == Unit::Cases {
        let tally =
            Tally::new(unit, &comparison.case_labels(), rows().flat_map(Row::case_verdicts));
        sink.tally_and_classes(report, &tally, |pick| {
            verdicts::cases_of_rows(rows(), |case| pick(case.verdict))
        });
    } else {
        let tally = Tally::new(unit, &comparison.row_labels(), rows().map(|row| row.verdict));
        sink.tally_and_classes(report, &tally, |pick| {
            members(comparison, rows(), |row| pick(row.verdict))
        });
    }
}
