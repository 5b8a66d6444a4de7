//! A figure as it is written.

use std::ops::Range;

use super::claim::Claim;
use super::count::Counted;
use crate::prose::extract::Link;
use crate::reading::Label;

/// A share in words, other than all or none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Most,
    /// So many parts in so many.
    Fraction(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ratio {
    More,
    Fewer,
    /// So many halves as many: 4 for "twice", 1 for "half".
    Halves(usize),
}

#[derive(Debug, Clone)]
pub enum Form<'a> {
    /// A `fig:` link.
    Citation(&'a Link),
    /// "+0.13", "3 of 10", "no skill", "every run".
    Number(Box<Claim>),
    /// "most", "half".
    Share(Share),
    /// "regressed", said of one row or case.
    Verdict,
    /// "twice as many improved as regressed": how the first count stands to that of a second verdict.
    Versus(Ratio, &'a [Label]),
    /// A name alone in an item, under a lead-in such as "These regressed:".
    Member,
    /// "the largest lift", with no number.
    Superlative,
}

/// A figure as it is written.
#[derive(Debug, Clone)]
pub struct Written<'a> {
    pub form: Form<'a>,
    /// Its numbers, or the text of its link.
    pub tokens: Range<usize>,
    /// The same with its noun and its verdict.
    pub span: Range<usize>,
    pub counted: Counted<'a>,
    /// Whether it is digits with a verdict straight after them, as in "3 improved".
    pub is_plain_tally: bool,
}

impl<'a> Written<'a> {
    pub(super) fn new(form: Form<'a>, tokens: Range<usize>, counted: Counted<'a>) -> Self {
        let start = counted.label.map_or(tokens.start, |label| label.start.min(tokens.start));
        let span = start..counted.end.max(tokens.end);
        Self { form, tokens, span, counted, is_plain_tally: false }
    }

    pub fn claim(&self) -> Option<&Claim> {
        if let Form::Number(claim) = &self.form { Some(claim) } else { None }
    }
}
