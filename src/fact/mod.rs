//! Facts: every number that prose may cite or a page may print.
//!
//! Reports and receipts go in, and [`Fact`]s come out. A fact has:
//!
//! - a [`Subject`], which says what it is about: report 7, the skill api-docs, the model heron-3;
//! - a [`Measure`], which says what was measured: the lift;
//! - a [`Value`]: +0.165 ± 0.12;
//! - a key, which is how prose cites it: `7/skill/api-docs/new/lift`;
//! - a [`Working`], which is the inputs and the operation that give the value.
//!
//! `emit` makes all five in one place, so nothing needs to take a key apart to learn the rest.
//! [`Facts`] looks them up. A large archive has millions, so each [`Group`] of them is made only
//! when one of its facts is asked for.

mod bootstrap;
mod caution;
mod emit;
mod entry;
pub mod expression;
mod index;
mod key;
mod lookup;
mod measure;
mod named;
mod outline;
mod pointer;
mod shorten;
mod subject;
mod tally;
mod value;
mod working;

pub use caution::stored_figure_cautions;
pub use entry::{Fact, FactSet, LookupError, value_of};
pub use index::Group;
pub use key::{Key, is_under};
pub use lookup::Facts;
pub use measure::{List, Measure, Topic};
pub use outline::{Depth, Step};
pub use subject::{Name, Subject};
pub use tally::PrintedTally;
pub use value::{Kind, Part, Value};
pub use working::{Evidence, Operation, RollUp, Working};
