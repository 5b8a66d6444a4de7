//! Observations that are probably slips, and would move a result unseen.
//!
//! Each rule gives the first such observation. None drops or mends one: the author does, or says
//! that it is meant.

mod spelling;
mod totals;
mod values;

pub use spelling::{misspelt_name, stray_arm};
pub use totals::summary_row;
pub use values::{divided_twice, odd_value};

use super::Role;

/// A name that is probably not what it seems.
#[derive(Debug, PartialEq)]
pub struct NameSlip<'a> {
    /// The place of the first observation that has it.
    pub at: usize,
    pub role: Role,
    pub name: &'a str,
    /// The name that it may be meant for. Without one, it is that of a total.
    pub meant: Option<&'a str>,
}
