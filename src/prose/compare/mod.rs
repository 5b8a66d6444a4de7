//! Holds each figure against its fact, and says what is wrong.
//!
//! [`Walk`] goes through a text's blocks. In each, `citation` takes the `fig:` links, `unmarked`
//! the other figures, and `unchecked` every number that is left. The first two ask:
//!
//! - `subject`: do the words say that the figure is another fact?
//! - `label`, `wording`, `superlative`, `arms`: are the words beside it true: "regressed", "fell",
//!   "largest", "over the placebo"?
//! - `agree`: is the number right?
//!
//! `judge` writes the diagnostic, and `fix` the edits, unless `neighbour` or `mendable` doubts that
//! the number is what is wrong.

mod agree;
mod arms;
mod badges;
mod citation;
mod conflict;
mod fix;
mod in_words;
mod judge;
mod label;
mod mendable;
mod neighbour;
mod objection;
mod pass;
mod pasted;
mod share;
mod subject;
mod superlative;
mod unchecked;
mod undefined;
mod unmarked;
mod walk;
mod weight;
mod wording;

pub use fix::apply;
pub use walk::Walk;
