//! Something that a figure's words say, and that is not true of its fact.

use std::ops::Range;

use crate::diagnostic::Code;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// There is a reading on which the words are true. It only keeps `--fix` away.
    Slight,
    /// The words suggest it: a warning.
    Suggested,
    /// The words plainly say it: an error.
    Plain,
}

#[derive(Debug, Clone)]
pub struct Objection {
    pub weight: Weight,
    /// Its code as an error.
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    /// The tokens of the words, if they are in the figure's own block.
    pub tokens: Option<Range<usize>>,
}

impl Objection {
    pub fn new(weight: Weight, message: String) -> Self {
        Self { weight, code: Code::SubjectMismatch, message, help: None, tokens: None }
    }

    pub fn plain(message: String) -> Self {
        Self::new(Weight::Plain, message)
    }

    /// A count whose verdict or total is not its fact's is a wrong figure, whatever its subject.
    pub fn of_count(message: String, tokens: Range<usize>) -> Self {
        Self { code: Code::FigureMismatch, tokens: Some(tokens), ..Self::plain(message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The weightiest of some, and of equals the first.
    pub fn weightiest(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().min_by_key(|objection| std::cmp::Reverse(objection.weight))
    }
}
