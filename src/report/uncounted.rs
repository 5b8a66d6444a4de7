//! Rows that are shown with their reading, but are in neither count nor total.

use super::{Column, Entry, Reader, Row, all};
use crate::markdown::clause;
use crate::project::spec::{ReportSpec, ReportType};
use crate::reading::Role;

/// Why a row is in no tally, if it is in none.
pub(super) fn reason(spec: &ReportSpec, row: &Row) -> Option<String> {
    let is_named = |name: &str| match row.entries() {
        [] => row.scenario().is_none() && row.id.name == name,
        entries => entries.iter().any(|entry| entry.receipt.is_named(name)),
    };
    let stated = || spec.uncounted.iter().find(|(name, _)| is_named(name.get_ref()));
    withdrawal(row.entries()).or_else(|| Some(clause(stated()?.1)))
}

/// Why one of these receipts is withdrawn, if one is.
pub(super) fn withdrawal(entries: &[Entry]) -> Option<String> {
    entries.iter().find_map(|entry| entry.receipt.withdrawn.clone())
}

/// Checks that each entry of `uncounted` has a reason, and names something in the columns.
pub(super) fn check(spec: &ReportSpec, columns: &[Column], reader: &mut Reader) -> Option<()> {
    let receipts =
        || columns.iter().flat_map(|column| column.entries()).map(|entry| &entry.receipt);
    let role =
        if *spec.kind.get_ref() == ReportType::Leaderboard { Role::Model } else { Role::Skill };
    let scores = columns.iter().filter_map(Column::scores).filter(|_| !spec.uncounted.is_empty());
    let scored: Vec<&str> =
        scores.flat_map(|scores| scores.observations.names(role)).map(|name| &**name).collect();
    all(spec.uncounted.iter().map(|(name, why)| {
        if why.get_ref().trim().is_empty() {
            return reader.refuse(why.span(), "say why this is not counted");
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
