//! Finds the figures in a block, and what its words mention.
//!
//! A [`Block`](super::extract::Block) goes in, and a [`Passage`] comes out. For the text
//! "On Heron 3, api-docs has a lift of +0.13":
//!
//! 1. `split` divides it into words, numbers and names: `On`, `Heron 3`, `,`, `api-docs`…
//! 2. `find_mentions` notes what could say which fact is meant: a model, a skill, "lift".
//! 3. `find_figures` finds what could be checked: `+0.13`.
//! 4. `clause` divides it so that no clause has two figures: "On Heron 3", and the rest.
//!
//! Nothing here looks at a fact.

mod boundary;
mod claim;
mod clause;
mod count;
mod cursor;
mod date;
mod figure;
mod find_figures;
mod find_mentions;
mod mention;
mod names;
mod numeral;
mod passage;
mod phrase;
mod reference;
mod said;
mod spelled;
mod split;
mod stance;
mod token;
mod tokens;
mod wording;

pub use claim::{Bound, Claim, Relation, Unclear, bound_before, denominator_at, numeral_at};
pub use clause::{Clause, End, Sentence, Setting};
pub use count::Place;
pub use cursor::Cursor;
pub use figure::{Form, Ratio, Share, Written};
pub use mention::{Mention, Stance};
pub use names::{Names, check_aliases, is_same_name};
pub use numeral::{Numeral, Style, Unit};
pub use passage::{Passage, Scanner};
pub use phrase::Phrase;
pub use said::{Facet, Said, Side};
pub use spelled::in_words;
pub use token::Kind;
pub use tokens::Tokens;
