//! A term in its place, from which the terms around it can be reached.

use std::ops::{Deref, Range};

use super::cue::*;
use super::term::Term;
use super::{Cursor, Passage};
use crate::fact::Fact;

/// Past either end of its passage, it is a term that says nothing.
#[derive(Clone, Copy)]
pub struct Spot<'p> {
    pub passage: &'p Passage<'p>,
    pub at: usize,
}

/// Some of the terms of a sentence.
#[derive(Clone)]
pub struct Stretch<'p> {
    own: Spot<'p>,
    places: Range<usize>,
    /// How many brackets they are in, unless they are all of a sentence.
    depth: Option<usize>,
}

impl<'p> Deref for Spot<'p> {
    type Target = Term<'p>;

    fn deref(&self) -> &Term<'p> {
        self.term()
    }
}

impl<'p> Spot<'p> {
    pub fn term(self) -> &'p Term<'p> {
        self.passage.terms.get(self.at).unwrap_or(&self.passage.nothing)
    }

    #[inline]
    pub fn is(self, cue: impl Cue) -> bool {
        cue.fits(self)
    }

    pub fn follows(self, cue: impl Cue) -> bool {
        self.back().is(cue)
    }

    pub fn next(self) -> Self {
        self.passage.at(self.at.saturating_add(1))
    }

    pub fn prev(self) -> Self {
        self.passage.at(if self.at == usize::MAX { self.at } else { self.at.wrapping_sub(1) })
    }

    /// The term before it, apart from articles, adverbs and words such as "just".
    pub fn back(self) -> Self {
        let small = Word::Article | Word::Filler | Word::Only | Word::Owner | Word::Roughly;
        let found = self.sentence().before().rev().first(!(SILENT & (small | ending("ly"))) | "to");
        found.unwrap_or(self.passage.at(usize::MAX))
    }

    pub fn distance(self, other: Self) -> usize {
        self.at.abs_diff(other.at)
    }

    /// Its first token.
    pub fn token(self) -> Cursor<'p> {
        self.passage.tokens.at(self.tokens.start)
    }

    /// The token after its last.
    pub fn end(self) -> Cursor<'p> {
        self.passage.tokens.at(self.tokens.end)
    }

    pub fn text(self) -> &'p str {
        self.passage.tokens.words(self.tokens.clone())
    }

    pub fn cited(self) -> Option<&'p Fact> {
        self.term().fact.get().map(|it| &**it)
    }

    pub fn take(self) {
        self.is_taken.set(true);
    }

    /// Whether its sentence is a question.
    pub fn is_asked(self) -> bool {
        self.sentence().next_back().has("?")
    }

    pub fn sentence(self) -> Stretch<'p> {
        Stretch { own: self, places: self.term().sentence.clone(), depth: None }
    }

    pub fn clause(self) -> Stretch<'p> {
        Stretch { own: self, places: self.term().clause.clone(), depth: Some(self.depth) }
    }

    pub fn part(self) -> Stretch<'p> {
        Stretch { places: self.term().part.clone(), ..self.clause() }
    }

    /// The first term of its clause.
    pub fn opening(self) -> Self {
        self.clause().next().unwrap_or(self)
    }

    /// What stands before its clause in its sentence.
    pub fn lead_in(self) -> Stretch<'p> {
        self.opening().sentence().before()
    }
}

impl<'p> Stretch<'p> {
    /// Those before the term that it was reached from.
    pub fn before(self) -> Self {
        Self { places: self.places.start..self.own.at.min(self.places.end), ..self }
    }

    pub fn after(self) -> Self {
        Self { places: self.own.at.saturating_add(1)..self.places.end, ..self }
    }

    /// The nearest to that term that fits.
    pub fn nearest(self, cue: impl Cue) -> Option<Spot<'p>> {
        let own = self.own;
        self.each(cue).min_by_key(|it| it.distance(own))
    }
}

impl<'p> Iterator for Stretch<'p> {
    type Item = Spot<'p>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut terms = self.places.by_ref().map(|at| self.own.passage.at(at));
        terms.find(|it| self.depth.is_none_or(|depth| it.depth == depth))
    }
}

impl DoubleEndedIterator for Stretch<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let mut terms = self.places.by_ref().map(|at| self.own.passage.at(at));
        terms.rfind(|it| self.depth.is_none_or(|depth| it.depth == depth))
    }
}
