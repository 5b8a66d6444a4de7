//! What templates are given. Every number arrives as text, so that templates do no arithmetic.

pub mod answer;
pub mod board;
pub mod case_table;
pub mod charts;
mod expression;
mod fields;
pub mod figures;
pub mod finding;
pub mod grid;
pub mod history;
pub mod index;
pub mod members;
pub mod overview;
pub mod paired;
pub mod receipt;
pub mod receipt_list;
pub mod report;
pub mod scatter;
pub mod table;
pub mod tally;
pub mod trial;

use serde::Serialize;

pub use super::address::{Link, receipt_url};
pub use super::verdict::Verdict;
use crate::project::Config;
use crate::receipt::Receipt;
use crate::version::{Caveat, Ledger};

/// One entry of a list of properties.
#[derive(Serialize)]
pub struct Property {
    pub name: &'static str,
    pub value: String,
}

/// The properties that have a value.
pub fn properties(
    entries: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> Vec<Property> {
    entries.into_iter().filter_map(|(name, value)| Some(Property { name, value: value? })).collect()
}

pub fn caveat_notes<'a>(caveats: impl IntoIterator<Item = &'a Caveat>) -> Vec<String> {
    crate::text::distinct(caveats).into_iter().map(ToString::to_string).collect()
}

/// The caveats on a receipt's figures, in any report.
pub fn receipt_caveats(receipt: &Receipt, ledger: &Ledger) -> Vec<String> {
    caveat_notes(ledger.row_keys(&receipt.hash).iter().flat_map(|key| ledger.caveats_under(key)))
}

/// The address of the published copy of an evidence file.
pub fn evidence_url(path: &str, config: &Config) -> Option<String> {
    if config.private_evidence {
        return None;
    }
    let segments: Vec<_> = path.split('/').map(crate::text::file_segment).collect();
    Some(format!("data/evidence/{}", segments.join("/")))
}
