//! The facts of the site as a whole.

use chrono::NaiveDate;

use super::report::totals;
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::receipt::{Archive, Receipt};
use crate::report::Report;
use crate::text::distinct;

/// `essays` are their addresses and dates. With a day, nothing that is dated later counts.
pub fn site<'r>(
    archive: &Archive,
    reports: impl Iterator<Item = &'r Report>,
    essays: &[(String, Option<NaiveDate>)],
    day: Option<NaiveDate>,
    sink: &mut Sink,
) {
    let counts = |date: Option<NaiveDate>| day.is_none() || date <= day;
    let reports: Vec<_> = reports.filter(|report| counts(Some(report.date))).collect();
    let essays = essays.iter().filter(|(_, date)| counts(*date));
    let essays: Vec<_> = essays.map(|(address, _)| address.clone()).collect();
    let owner = day.map_or_else(|| "site".to_owned(), |day| format!("site@{day}"));
    let as_it_is = |_: &mut _| {};
    sink.scope(&owner, as_it_is, |sink| {
        sink.total(Measure::Reports, reports.len(), || {
            reports.iter().map(|report| format!("Report {}", report.id)).collect()
        });
        let kinds = distinct(reports.iter().map(|report| report.kind));
        sink.total(Measure::ReportTypes, kinds.len(), || {
            kinds.iter().map(|kind| kind.words().to_owned()).collect()
        });
        sink.total(Measure::Essays, essays.len(), || essays.to_vec());
        let receipts = archive.originals().map(|original| &*original.receipt);
        let receipts: Vec<&Receipt> = receipts.filter(|it| counts(it.date)).collect();
        totals(&receipts, sink);
    });
}
