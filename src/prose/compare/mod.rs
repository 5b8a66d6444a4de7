//! Holds each claim against its facts, and says what is wrong.
//!
//! [`Walk`] goes through a text's blocks. In each, `citation` takes the `fig:` links, `unmarked`
//! what the grammar and `table` read, and `unchecked` every claim that is left. They ask:
//!
//! - `subject`, `measure`, `counted`: do the words around a citation say that it is another fact?
//! - `agree`: is the number right?
//!
//! `judge` writes the diagnostic, with a correction that is sure unless `neighbour` or `mendable`
//! doubts that the number is what is wrong. `propose` offers links for what is unchecked, of which
//! `sure` may vouch for one. `write` makes the edits of both.

mod agree;
mod badges;
mod citation;
mod claim;
mod counted;
mod fitting;
mod in_words;
mod judge;
mod measure;
mod mendable;
mod neighbour;
mod pass;
mod pasted;
mod propose;
mod subject;
mod sure;
mod table;
mod unchecked;
mod undefined;
mod unmarked;
mod walk;
mod write;

pub use agree::is_either_way;
pub use walk::Walk;
