//! Evidence that is not a receipt: tables, trial logs, gradings, and what named figures select.
//!
//! 1. A [`Store`] reads each file once, as an [`Evidence`].
//! 2. [`scenarios`] reads trial logs and other tools' results as runs that passed or failed.
//! 3. [`Query::select`] picks values for a named figure, and aggregates them.
//! 4. A report keeps a [`Fingerprint`] of each file that it used, so that the file can be published.

mod file;
mod selection;
mod spreadsheet;
mod store;
mod trial_files;
mod trial_log;

pub use file::Evidence;
pub use selection::{Query, SelectedValue};
pub use store::{Fingerprint, Store};
pub use trial_files::scenarios;

use crate::diagnostic::Code;

const CODE: Code = Code::InvalidEvidence;
