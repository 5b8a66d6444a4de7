//! What templates are given. Every number arrives as text, so that templates do no arithmetic.

pub mod charts;
pub mod figures;
pub mod grid;
pub mod history;
pub mod index;
pub mod paired;
pub mod receipt;
pub mod report;
pub mod table;
pub mod tally;
pub mod trial;

use serde::Serialize;

use crate::project::Config;
use crate::reading::Label;
use crate::version::Caveat;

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
