//! Holds each claim against its facts, and says what is wrong.
//!
//! [`Pass::walk`] goes through a text's blocks. In each, `citation` takes the `fig:` links, `unmarked`
//! what the grammar and `table` read, and `unchecked` every claim that is left. They ask:
//!
//! - `subject`, `measure`, `counted`: do the words around a citation say that it is another fact?
//! - `binding`, `agree`: is the figure right?
//!
//! `judge` writes the diagnostic, with a correction that is sure unless `mendable` doubts that the
//! number is what is wrong. `propose` offers links for what is unchecked, of which `sure` may vouch
//! for one. `write` makes the edits of both.

mod agree;
mod binding;
mod citation;
mod claim;
mod counted;
mod fitting;

mod judge;
mod markup;
mod measure;
mod mendable;
mod pass;
mod propose;
mod subject;
mod sure;
mod table;
mod unchecked;
mod unmarked;
mod walk;
mod write;

pub use agree::is_either_way;
pub use pass::Pass;
