//! Divides a block into terms, and its terms into sentences, clauses and parts.
//!
//! A [`Block`](super::extract::Block) goes in, and a [`Passage`] comes out. For the text
//! "On Heron 3, api-docs has a lift of +0.13":
//!
//! 1. `split` divides it into words, numbers and names: `On`, `Heron 3`, `,`, `api-docs`…
//! 2. `term` joins those into what has one job: a name, an `amount`, a phrase of the vocabulary.
//! 3. `class` gives each term the letter that the grammar knows it by.
//! 4. `clause` divides them so that no part has two figures: "On Heron 3", and the rest.
//!
//! Later stages ask about terms by [`cue`], and gather what those say in a [`Query`].

mod amount;
mod claim;
mod class;
mod clause;
pub mod cue;
mod cursor;
mod date;
mod mention;
mod names;
mod numeral;
mod passage;
mod query;
mod reference;
mod said;
mod spelled;
mod split;
mod spot;
mod term;
mod tokens;

pub use amount::{Amount, Share};
pub use claim::{Bound, Claim, Relation, Unclear};
pub use cursor::{Cursor, Phrase};
pub use date::Date;
pub use mention::ORDINALS;
pub use names::{check_aliases, is_same_name};
pub use numeral::{Numeral, Style, Unit};
pub use passage::{Passage, Scanner};
pub use query::{Clue, Query, Reach};
pub use said::{Facet, Said, Side};
pub use spelled::in_words;
pub use spot::Spot;
pub use tokens::{Kind, Use};
