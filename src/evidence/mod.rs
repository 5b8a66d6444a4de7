//! Evidence that is not a receipt: tables, trial logs, gradings, and what named figures select.
//!
//! 1. A [`Store`] reads each file once, as an [`Evidence`]. CSV becomes a [`table::Table`] of text.
//! 2. [`scenarios`] reads trial logs and other tools' results as runs that passed or failed.
//! 3. [`Query::select`] picks values for a named figure, and aggregates them.
//! 4. A [`ScoreReader`] reads observations from any of them, by the mapping that a column gives.
//!    [`tools`] reads those of the tools that it knows, with no mapping, and [`guess`] proposes one.
//! 5. A report keeps a [`Fingerprint`] of each file that it used, so that the file can be published.

mod file;
pub mod guess;
mod letter_case;
mod scores;
mod selection;
mod store;
mod table;
pub mod tools;
mod trial_files;
mod trial_log;
mod yaml;

use file::Content;
pub use file::Evidence;
pub use scores::{Mapping, Naming, ScoreReader, Scores};
pub use selection::{Fault, Query, SelectedValue};
use serde_json::Value;
pub use store::{Fingerprint, Store};
pub use trial_files::{counted_errors, scenarios, unfinished};

use crate::diagnostic::Code;

const CODE: Code = Code::InvalidEvidence;

/// The summary of the caution on a file that a tool did not finish.
pub const STOPPED_EARLY: &str =
    "An evaluation stopped early, so cases or runs may be missing from its counts.";

/// A value of JSON as the text of a name or a word. Null has none.
fn json_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// `text` in quotes, as it would be typed in a setting.
pub fn toml_string(text: &str) -> String {
    Value::from(text).to_string()
}
