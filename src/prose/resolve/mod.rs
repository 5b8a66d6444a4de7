//! Works out which fact a figure's words are about. It never looks at the figure's value.
//!
//! For "+0.13" in "On Heron 3, api-docs has a lift of +0.13", under the heading "Report 7":
//!
//! 1. `outline` and `table` give each block its [`Context`]: what its headings and headers say.
//! 2. `collect` makes an address of the mentions, nearest first: the lift, api-docs, Heron 3, Report 7.
//! 3. `kind` says what is sought (a lift), `owner` in which report, and `governing` whose it is.
//! 4. `select` keeps the facts that `fit` all of that.
//! 5. `doubt` has the reasons to leave a figure unchecked even so.
//!
//! A citation has its fact already. `compare` holds it against the same address.

mod address;
mod bare_statement;
mod catalog;
mod clue;
mod collect;
mod doubt;
mod fit;
mod governing;
mod kind;
mod narrow;
mod outline;
mod owner;
mod quantity;
mod rank;
mod search;
mod select;
mod sought;
mod statement;
mod table;
mod unknown_words;
mod warning_signs;

pub use catalog::{Catalog, Owner, Rows};
pub use clue::{Clue, Context, Scope, Tie};
pub use doubt::{Doubt, Unbound};
pub use fit::{Fit, fit, means};
pub use kind::{EVERYDAY, noun_of_list};
pub use outline::Outline;
pub use quantity::Quantity;
pub use rank::Suggester;
pub use search::search;
pub use select::{Binding, Selector};
pub use statement::Statement;
pub use warning_signs::is_asserted;
