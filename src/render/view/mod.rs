//! What templates are given. Every number arrives as text, so that templates do no arithmetic.

pub mod answer;
pub mod case_table;
pub mod charts;
mod fields;
pub mod figures;
pub mod grid;
pub mod history;
pub mod index;
pub mod members;
pub mod overview;
pub mod paired;
pub mod receipt;
pub mod receipt_list;
pub mod report;
pub mod table;
pub mod tally;
pub mod trial;

use std::sync::Arc;

use serde::Serialize;

use crate::project::Config;
use crate::reading::{Arms, CaseReading, Contrast, Help, Label, OwnVerdict};
use crate::receipt::{Mode, Receipt};
use crate::report::Report;
use crate::version::{Caveat, Ledger, Record};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Verdict {
    pub slug: &'static str,
    pub words: &'static str,
}

impl From<Label> for Verdict {
    fn from(label: Label) -> Self {
        Self { slug: label.name(), words: label.words() }
    }
}

impl Verdict {
    /// In the fewer words that fit beside a chart.
    pub fn short(label: Label) -> Self {
        match label {
            Label::NoSeparation | Label::Flat => {
                Self { words: "no separation", ..Label::NoSeparation.into() }
            }
            _ => label.into(),
        }
    }

    pub fn of_case(contrast: &Contrast, case: &CaseReading) -> Self {
        // A control's baselines should hold still, so neither way is good news.
        if case.result.is_driver() && !contrast.is_lift() && contrast.to.mode == Mode::Baseline {
            return Self { slug: "moved", words: "moved" };
        }
        Self::short(case.result.verdict)
    }

    /// A receipt's own verdict. One in an older format has none, which is no fault of its scores.
    pub fn own(receipt: &Arc<Receipt>) -> Self {
        let verdict = Self::from(OwnVerdict::of(receipt).label);
        if is_only_older(receipt) {
            Self { words: "in an older format", ..verdict }
        } else {
            verdict
        }
    }

    /// An answer to "does it help?".
    pub fn of_help(help: Help, arms: Arms) -> Self {
        Self { slug: help.nearest_verdict().name(), words: help.words(arms) }
    }
}

#[derive(Serialize)]
pub struct Link {
    pub url: String,
    pub text: String,
}

impl Link {
    pub fn to_report(report: &Report) -> Self {
        Self { url: report.address(), text: format!("Report {}", report.id) }
    }

    pub fn to_amendment(Record { report, version, .. }: &Record) -> Self {
        Self {
            url: format!("reports/{report}/#v{version}"),
            text: format!("Report {report} v{version}"),
        }
    }
}

/// Whether a receipt's format is all that keeps it from a verdict of its own.
pub fn is_only_older(receipt: &Receipt) -> bool {
    receipt.is_older_format()
        && receipt.withdrawn.is_none()
        && receipt.run_shortcomings().is_empty()
}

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

/// The address of a receipt's page.
pub fn receipt_url(hash: &str) -> String {
    format!("r/{hash}/")
}

/// The address of the published copy of an evidence file.
pub fn evidence_url(path: &str, config: &Config) -> Option<String> {
    if config.private_evidence {
        return None;
    }
    let segments: Vec<_> = path.split('/').map(crate::text::file_segment).collect();
    Some(format!("data/evidence/{}", segments.join("/")))
}
