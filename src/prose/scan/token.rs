//! One token.

use std::ops::Range;

use super::date::Date;
use super::numeral::Numeral;
use super::said::Said;
use crate::prose::vocabulary::Meanings;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Word,
    Mark(char),
    Number(Box<Numeral>),
    Date(Box<Date>),
    /// A report, and whether the project has it.
    Report {
        id: String,
        known: bool,
    },
    Version(String),
    /// A name, and what it names if that is in the archive.
    Name(Option<Said>),
    /// "run 2", "runs 1 and 3".
    Runs(Vec<u32>),
    Url,
    /// Code, a hash, a time or a numbered thing.
    Opaque,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The phrases of the vocabulary that start here, shortest first, each with the offset of its end.
    pub(super) phrases: Vec<(&'a Meanings, usize)>,
}

impl Token<'_> {
    pub(super) fn new(kind: Kind, range: Range<usize>) -> Self {
        Self { kind, range, phrases: Vec::new() }
    }
}
