//! The facts of one row: those that every row has, and then its rule's.

use super::sink::Sink;
use super::{bands, paired, ranking, trials, verdicts};
use crate::fact::measure::Measure;
use crate::fact::value::Value;
use crate::fact::working::{Evidence, Working};
use crate::reading::Role;
use crate::report::{Basis, Comparison, Method, Report, Row};

pub fn row(report: &Report, comparison: &Comparison, row: &Row, sink: &mut Sink) {
    sink.in_row(report, comparison, row, |sink| {
        if let Basis::Trials(scenario) = &row.basis {
            return trials::of_scenario(scenario, sink);
        }
        sink.put(Measure::Verdict, row.verdict, || verdict(comparison, row));
        sink.put(Measure::Uncounted, row.uncounted.as_ref().map(Value::text), || {
            Working::stated("as the author gives it")
        });
        match (&row.basis, &comparison.method) {
            (Basis::Bands(own), _) => bands::row(comparison, row, own, sink),
            (Basis::Paired(own), Method::Paired(paired)) => paired::row(paired, row, own, sink),
            (Basis::Ranked(own), Method::Ranking(board)) => {
                ranking::Model { comparison, board, row, own }.emit(sink)
            }
            _ => {}
        }
    });
}

/// The facts of each case, group or run of a row of scores.
pub fn parts(report: &Report, comparison: &Comparison, row: &Row, role: Role, sink: &mut Sink) {
    sink.in_row(report, comparison, row, |sink| match (&row.basis, &comparison.method) {
        (Basis::Paired(own), Method::Paired(paired)) => paired::cases(paired, row, own, sink),
        (Basis::Ranked(own), Method::Ranking(board)) => {
            ranking::Model { comparison, board, row, own }.emit_parts(role, sink)
        }
        _ => {}
    });
}

/// Where a row was read.
pub fn evidence(row: &Row) -> impl Iterator<Item = Evidence> {
    let files = row.sources.files.iter().map(|path| Evidence::File { path: path.to_string() });
    row.entries().iter().map(|entry| Evidence::of(&entry.receipt)).chain(files)
}

/// How a row got its verdict.
pub fn verdict(comparison: &Comparison, row: &Row) -> Working {
    let working = match (&row.basis, &comparison.method) {
        (Basis::Bands(own), _) => verdicts::of_bands(comparison, row, own),
        (Basis::Trials(scenario), _) => return trials::cross_check(scenario),
        (Basis::Paired(own), Method::Paired(paired)) if row.withheld.is_none() => {
            paired::Steps::of(paired, row, own).verdict()
        }
        (Basis::Ranked(own), Method::Ranking(board)) if row.withheld.is_none() => {
            ranking::Model { comparison, board, row, own }.verdict()
        }
        _ => Working::overruled(row.withheld.as_deref().unwrap_or_default()),
    };
    working.read_from(evidence(row))
}

/// Some rows. Those that `pick` picks are marked, and have their working.
pub fn members<'r>(
    comparison: &Comparison,
    rows: impl IntoIterator<Item = &'r Row>,
    pick: impl Fn(&Row) -> bool,
) -> Vec<Working> {
    let each = rows.into_iter().map(|row| {
        if pick(row) {
            verdict(comparison, row).named(row.title(), row.verdict).marked(true)
        } else {
            Working::given(row.title(), row.verdict).read_from(evidence(row))
        }
    });
    each.collect()
}
