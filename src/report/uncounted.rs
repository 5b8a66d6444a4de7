//! Rows that are shown with their reading, but are in neither count nor total.

use super::{Column, Entry, Reader, all};
use crate::markdown::clause;
use crate::project::spec::ReportSpec;

/// Why a row of these receipts is in no tally, if it is in none.
pub(super) fn reason(spec: &ReportSpec, entries: &[Entry]) -> Option<String> {
    if let Some(why) = withdrawal(entries) {
        return Some(why);
    }
    let is_named = |name: &str| entries.iter().any(|entry| entry.receipt.is_named(name));
    spec.uncounted.iter().find(|(name, _)| is_named(name.get_ref())).map(|(_, why)| clause(why))
}

/// The same for a row of scores, which has only a name.
pub(super) fn reason_of_skill(spec: &ReportSpec, skill: &str) -> Option<String> {
    spec.uncounted.iter().find(|(name, _)| name.get_ref() == skill).map(|(_, why)| clause(why))
}

/// Why one of these receipts is withdrawn, if one is.
pub(super) fn withdrawal(entries: &[Entry]) -> Option<String> {
    entries.iter().find_map(|entry| entry.receipt.withdrawn.clone())
}

/// Checks that each entry of `uncounted` has a reason, and names something in the columns.
pub(super) fn check(spec: &ReportSpec, columns: &[Column], reader: &mut Reader) -> Option<()> {
    let receipts = || columns.iter().flat_map(|column| &column.entries).map(|entry| &entry.receipt);
    let records = columns.iter().flat_map(|column| &column.scores);
    let default = spec.skill.as_ref().map(|skill| skill.get_ref().as_str());
    let scored =
        crate::text::distinct(records.filter_map(|record| record.skill.as_deref().or(default)));
    all(spec.uncounted.iter().map(|(name, why)| {
        if why.get_ref().trim().is_empty() {
            return reader.fail(reader.invalid(why.span(), "say why this is not counted"));
        }
        if scored.contains(&name.get_ref().as_str())
            || receipts().any(|receipt| receipt.is_named(name.get_ref()))
        {
            return Some(());
        }
        let skills = receipts().map(|receipt| receipt.skill.as_str()).chain(scored.iter().copied());
        reader.fail(reader.no_such_skill(name, "row of this report", skills))
    }))
    .map(drop)
}
