//! Holds each claim against its facts, and says what is wrong.
//!
//! [`Walk`] goes through a text's blocks. In each, `citation` takes the `fig:` links, `unmarked`
//! what the grammar and `table` read, and `unchecked` every claim that is left. They ask:
//!
//! - `subject`, `measure`, `counted`: do the words around a citation say that it is another fact?
//! - `agree`: is the number right?
//!
//! `judge` writes the diagnostic, and `fix` the edits, unless `neighbour` or `mendable` doubts that
//! the number is what is wrong.

mod agree;
mod badges;
mod citation;
mod claim;
mod counted;
mod fitting;
mod fix;
mod in_words;
mod judge;
mod measure;
mod mendable;
mod neighbour;
mod pass;
mod pasted;
mod subject;
mod table;
mod unchecked;
mod undefined;
mod unmarked;
mod walk;

pub use agree::is_either_way;
pub use fix::apply;
pub use walk::Walk;
