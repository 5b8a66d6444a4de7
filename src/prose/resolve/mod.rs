//! Works out which facts some words are about.
//!
//! The words around a term fill the slots of a [`Query`](super::scan::Query): its part first, then
//! its clause, its sentence, and what [`Outline`] and [`Layout`] put around its block.
//! [`Catalog::select`] gives the facts that fit. A figure's own value plays no part in that.

mod catalog;
mod doubt;
mod fit;
mod layout;
mod outline;
mod quantity;
mod scene;
mod search;
mod select;
mod wording;

pub use catalog::{Catalog, Family, Memo, Owner, Rows};
pub use doubt::Doubt;
pub use fit::{Fit, comparison_of, fit, is_verdict, means, part_of, report_of, side_of};
pub use layout::{DATA, Layout, Line};
pub use outline::Outline;
pub use quantity::{Form, Quantity};
pub use search::search;
pub use select::{MOST_TRIED, Selection, all_alike, narrow, prefer};
pub use wording::LACKING;
