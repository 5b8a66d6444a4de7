//! Evidence that is not a receipt: tables, trial logs, gradings, and what named figures select.
//!
//! 1. A [`Store`] reads each file once, as an [`Evidence`]. CSV becomes a [`table::Table`] of text.
//! 2. [`scenarios`] reads trial logs and other tools' results as runs that passed or failed.
//! 3. [`Query::select`] picks values for a named figure, and aggregates them.
//! 4. A [`ScoreReader`] reads scores from any of them, by the mapping that a column gives.
//! 5. A report keeps a [`Fingerprint`] of each file that it used, so that the file can be published.

mod file;
mod scores;
mod selection;
mod store;
mod table;
mod trial_files;
mod trial_log;

use file::Content;
pub use file::Evidence;
pub use scores::{ScoreReader, ScoreRecord};
pub use selection::{Fault, Query, SelectedValue};
pub use store::{Fingerprint, Store};
pub use trial_files::{scenarios, unfinished};

use crate::diagnostic::{Code, Diagnostic, Severity};

const CODE: Code = Code::InvalidEvidence;

fn as_warning(error: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..error }
}

/// `text` on one line, and cut short with `…` after `length` characters.
fn shortened(text: &str, length: usize) -> String {
    let end = text.char_indices().nth(length).map_or(text.len(), |(end, _)| end);
    crate::text::printable(&text[..end]).into_owned() + if end < text.len() { "…" } else { "" }
}

/// `text` in quotes, as it would be typed in a setting.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
