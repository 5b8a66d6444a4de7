//! Works out which fact a figure's words are about. It never looks at the figure's value.
//!
//! For "+0.13" in "On Heron 3, api-docs has a lift of +0.13", under the heading "Report 7":
//!
//! 1. `outline` and `table` give each block its [`Context`]: what its headings and headers say.
//! 2. `address` collects the mentions, nearest first: the lift, api-docs, Heron 3, Report 7.
//! 3. `fit` says whether a mention is true of a fact, and `select` keeps the facts that fit all.
//! 4. `doubt` has the reasons to leave a figure unchecked even so.
//!
//! A citation has its fact already. `compare` holds it against the same address.

mod address;
mod catalog;
mod clue;
mod doubt;
mod fit;
mod kind;
mod outline;
mod owner;
mod quantity;
mod rank;
mod select;
mod statement;
mod table;
mod unknown_words;
mod warning_signs;

pub use catalog::{Catalog, Owner, Rows};
pub use clue::{Clue, Context, Scope, Tie};
pub use doubt::{Doubt, Unbound};
pub use fit::{Fit, fit, means};
pub use kind::EVERYDAY;
pub use outline::Outline;
pub use quantity::Quantity;
pub use rank::{Suggester, search};
pub use select::{Binding, Selector};
pub use statement::Statement;
pub use warning_signs::is_asserted;
