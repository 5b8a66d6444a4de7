//! A term in its place, from which the terms around it can be reached.

use std::ops::{Deref, Range};

use super::class::{Letter, SILENT};
use super::mention::ORDINALS;
use super::passage::Passage;
use super::said::Facet;
use super::term::Term;
use crate::term::Word;

/// Past either end of its passage, it is a term that says nothing.
#[derive(Clone, Copy)]
pub struct Spot<'p, 'a> {
    pub passage: &'p Passage<'a>,
    pub at: usize,
}

/// Some of the terms of a sentence.
#[derive(Clone)]
pub struct Stretch<'p, 'a> {
    own: Spot<'p, 'a>,
    places: Range<usize>,
    /// How many brackets they are in, unless they are all of a sentence.
    depth: Option<usize>,
}

impl<'a> Deref for Spot<'_, 'a> {
    type Target = Term<'a>;

    fn deref(&self) -> &Term<'a> {
        self.term()
    }
}

impl<'p, 'a> Spot<'p, 'a> {
    pub fn term(self) -> &'p Term<'a> {
        self.passage.terms.get(self.at).unwrap_or(&self.passage.nothing)
    }

    pub fn next(self) -> Self {
        self.passage.at(self.at.saturating_add(1))
    }

    pub fn prev(self) -> Self {
        self.passage.at(if self.at == usize::MAX { self.at } else { self.at.wrapping_sub(1) })
    }

    /// The term before it, apart from articles, adverbs and words such as "just".
    pub fn back(self) -> Self {
        const SMALL: [Word; 5] =
            [Word::Article, Word::Filler, Word::Only, Word::Owner, Word::Roughly];
        let is_small =
            |it: &Self| it.letter == SILENT && (it.has_any(&SMALL) || it.text().ends_with("ly"));
        let mut before = self.sentence().before().rev();
        before.find(|it| !is_small(it) || it.is(&["to"])).unwrap_or(self.passage.at(usize::MAX))
    }

    pub fn text(self) -> &'a str {
        if self.tokens.is_empty() { "" } else { self.passage.words(self.tokens.clone()) }
    }

    /// Whether it is one of some words or marks.
    pub fn is(self, any: &[&str]) -> bool {
        self.tokens.len() == 1 && self.passage.tokens.is(self.tokens.start, any)
    }

    pub fn follows(self, any: &[&str]) -> bool {
        self.back().is(any)
    }

    /// Whether a word such as "on" or "for" stands before it.
    pub fn is_tied(self) -> bool {
        self.back().has(Word::About)
    }

    pub fn is_plural(self) -> bool {
        self.passage.tokens.is_plural(self.tokens.end.wrapping_sub(1))
    }

    /// Whether it is in percent, and not in percentage points.
    pub fn is_percentage(self) -> bool {
        self.is_in(super::Unit::Percent)
            && !self.text().contains("point")
            && !self.text().ends_with("pp")
            && !self.next().is(&["percentage", "pp"])
    }

    /// How many stand before the place that it names: two, for "the third largest".
    pub fn ahead(self) -> usize {
        let place = |at| ORDINALS.iter().position(|it| self.passage.tokens.is(at, &[it]));
        let is_runner_up = self.text().to_lowercase().starts_with("runner");
        self.tokens.clone().find_map(place).unwrap_or(is_runner_up.into())
    }

    /// Whether its sentence is a question.
    pub fn is_asked(self) -> bool {
        self.passage.at(self.sentence.end.wrapping_sub(1)).is(&["?"])
    }

    /// Whether "'s" follows it.
    pub fn is_owner(self) -> bool {
        self.passage.tokens.is_possessive(self.tokens.end)
    }

    /// Whether it is at most so many terms from another.
    pub fn is_near(self, other: Self, most: usize) -> bool {
        self.at.abs_diff(other.at) <= most
    }

    pub fn sentence(self) -> Stretch<'p, 'a> {
        Stretch { own: self, places: self.term().sentence.clone(), depth: None }
    }

    pub fn clause(self) -> Stretch<'p, 'a> {
        Stretch { own: self, places: self.term().clause.clone(), depth: Some(self.depth) }
    }

    pub fn part(self) -> Stretch<'p, 'a> {
        Stretch { places: self.term().part.clone(), ..self.clause() }
    }

    /// The first term of its clause.
    pub fn opening(self) -> Self {
        self.clause().next().unwrap_or(self)
    }

    /// What stands before its clause in its sentence.
    pub fn lead_in(self) -> Stretch<'p, 'a> {
        self.opening().sentence().before()
    }

    /// Whether its clause starts with a word such as "which".
    pub fn is_relative(self) -> bool {
        self.clause().take(2).any(|it| it.has(Word::Which))
    }
}

impl Stretch<'_, '_> {
    /// Those before the term that it was reached from.
    pub fn before(self) -> Self {
        Self { places: self.places.start..self.own.at.min(self.places.end), ..self }
    }

    pub fn after(self) -> Self {
        Self { places: self.own.at.saturating_add(1)..self.places.end, ..self }
    }

    pub fn holds(mut self, letters: &[Letter]) -> bool {
        self.any(|it| letters.contains(&it.letter))
    }

    /// Whether it names something that is measured.
    pub fn has_name(mut self) -> bool {
        self.any(|it| it.is_measured())
    }

    pub fn has_any(mut self, words: &[Word]) -> bool {
        self.any(|it| it.has_any(words))
    }

    pub fn has(mut self, word: Word) -> bool {
        self.any(|it| it.has(word))
    }

    pub fn says(mut self, words: &[&str]) -> bool {
        self.any(|it| it.is(words))
    }

    pub fn names(mut self, facet: Facet) -> bool {
        self.any(|it| it.names(facet))
    }
}

impl<'p, 'a> Iterator for Stretch<'p, 'a> {
    type Item = Spot<'p, 'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut terms = self.places.by_ref().map(|at| self.own.passage.at(at));
        terms.find(|it| self.depth.is_none_or(|depth| it.depth == depth))
    }
}

impl DoubleEndedIterator for Stretch<'_, '_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let mut terms = self.places.by_ref().map(|at| self.own.passage.at(at));
        terms.rfind(|it| self.depth.is_none_or(|depth| it.depth == depth))
    }
}
