//! The words of a block that could say which fact a figure is.

use std::ops::Range;

use super::said::{Facet, Said};

/// How surely the words before a name make it what the sentence is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// "api-docs lifts…", "on Heron 3".
    Plain,
    /// After a word that the checker does not know, or only part of a name: "outpaced api-docs".
    Weak,
    /// Set against the subject: "unlike api-docs".
    Aside,
}

#[derive(Debug, Clone)]
pub struct Mention<'a> {
    pub said: Said,
    pub tokens: Range<usize>,
    /// As it was written.
    pub words: &'a str,
    pub stance: Stance,
    /// Its place in a list of its kind, and that list's length: 0 and 2 for "alpha" in "alpha and bravo".
    pub list: (usize, usize),
}

impl Mention<'_> {
    pub fn facet(&self) -> Facet {
        self.said.facet()
    }

    pub fn is_listed(&self) -> bool {
        self.list.1 > 1
    }
}
