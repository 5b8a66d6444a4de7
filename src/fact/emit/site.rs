//! The facts of the site as a whole.

use super::report::totals;
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::receipt::{Archive, Receipt};
use crate::report::Report;
use crate::text::distinct;

/// `essays` are their addresses.
pub fn site(archive: &Archive, reports: &[&Report], essays: &[String], sink: &mut Sink) {
    sink.scope(
        "site",
        |_| {},
        |sink| {
            sink.total(Measure::Reports, reports.len(), || {
                reports.iter().map(|report| format!("Report {}", report.id)).collect()
            });
            let kinds = distinct(reports.iter().map(|report| report.kind));
            sink.total(Measure::ReportTypes, kinds.len(), || {
                kinds.iter().map(|kind| kind.words().to_owned()).collect()
            });
            sink.total(Measure::Essays, essays.len(), || essays.to_vec());
            let receipts: Vec<&Receipt> =
                archive.originals().map(|original| &*original.receipt).collect();
            totals(&receipts, sink);
        },
    );
}
