//! A place between two tokens, which can move over the words on either side of it.

use super::token::Kind;
use super::tokens::Tokens;
use crate::term::Word;

#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    tokens: &'t Tokens<'a>,
    /// The token after the place.
    pub at: usize,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn new(tokens: &'t Tokens<'a>, at: usize) -> Self {
        Self { tokens, at }
    }

    fn move_to(&mut self, at: Option<usize>) -> bool {
        self.at = at.unwrap_or(self.at);
        at.is_some()
    }

    /// Moves forward over the longest phrase of any of some word lists.
    pub fn eat(&mut self, lists: &[Word]) -> bool {
        self.move_to(lists.iter().filter_map(|list| self.tokens.phrase(self.at, *list)).max())
    }

    /// Moves forward over one of some words or marks.
    pub fn eat_one_of(&mut self, any: &[&str]) -> bool {
        self.move_to(self.tokens.is(self.at, any).then_some(self.at + 1))
    }

    /// Moves back over the longest phrase of any of some word lists.
    pub fn back(&mut self, lists: &[Word]) -> bool {
        self.move_to(
            lists.iter().filter_map(|list| self.tokens.phrase_before(self.at, *list)).min(),
        )
    }

    /// Moves back over one of some words or marks.
    pub fn back_one_of(&mut self, any: &[&str]) -> bool {
        self.move_to(self.at.checked_sub(1).filter(|at| self.tokens.is(*at, any)))
    }

    /// Moves back over quotation marks and apostrophes, and over the "s" of a possessive.
    pub fn back_over_quotes(&mut self) -> bool {
        if self.tokens.is_possessive(self.at.wrapping_sub(2)) {
            self.at -= 2;
            return true;
        }
        self.back_one_of(&["\"", "“", "”", "‘", "’", "'"])
    }

    pub fn is_after(&self, list: Word) -> bool {
        self.tokens.is_after(self.at, list)
    }

    /// Whether the next token is punctuation or a conjunction, or there is none.
    pub fn at_clause_end(&self) -> bool {
        match self.tokens.kind(self.at) {
            None => true,
            Some(Kind::Mark(_)) => !self.tokens.joins(self.at),
            Some(_) => self.tokens.has(self.at, Word::Conjunction),
        }
    }
}
