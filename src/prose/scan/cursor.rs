//! A token in its place, and the phrases that can be looked for there.

use std::cmp::Ordering;
use std::ops::{Add, Range, Sub};

use super::cue::{Or, Word};
use super::tokens::{Kind, Token, Tokens, Use};
use super::{Date, Numeral};

/// The most tokens that are searched backwards for the start of a phrase.
const LONGEST_PHRASE: usize = 8;

/// Past either end of its block, it is no token at all. So `at - 1` is always safe to ask about.
#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    pub(super) tokens: &'t Tokens<'t>,
    pub at: usize,
}

/// A list of the vocabulary; words and marks in lower case, with spaces between; or any of several.
pub trait Phrase: Copy {
    /// The token after it, if it starts at one.
    fn end(self, start: Cursor) -> Option<Cursor>;
    /// Its first token, if it stands directly before one.
    fn start(self, end: Cursor) -> Option<Cursor>;
}

impl Phrase for &str {
    #[inline]
    fn end(self, start: Cursor) -> Option<Cursor> {
        if start.token()?.initial != *self.as_bytes().first()? {
            return None;
        }
        let mut words = self.as_bytes().split(|byte| *byte == b' ');
        words.try_fold(start, |at, word| {
            let own = at.token().filter(|it| it.initial != 0)?.range.clone();
            at.tokens.text.as_bytes()[own].eq_ignore_ascii_case(word).then(|| at + 1)
        })
    }

    fn start(self, end: Cursor) -> Option<Cursor> {
        Some(end - 1 - self.bytes().filter(|it| *it == b' ').count()).filter(|it| it.is(self))
    }
}

impl Phrase for Word {
    fn end(self, start: Cursor) -> Option<Cursor> {
        let (_, end) = start.tokens.longest(start.at, |it| it.words.contains(&self))?;
        Some(start.tokens.at(end))
    }

    fn start(self, end: Cursor) -> Option<Cursor> {
        let last = (end - 1).token()?.range.end;
        let is_it = |token: &Token| {
            token.phrases.iter().any(|(it, end)| *end == last && it.words.contains(&self))
        };
        end.earlier(LONGEST_PHRASE).find(|it| it.token().is_some_and(is_it))
    }
}

impl<P: Phrase, const N: usize> Phrase for [P; N] {
    fn end(self, start: Cursor) -> Option<Cursor> {
        self.iter().find_map(|it| it.end(start))
    }

    fn start(self, end: Cursor) -> Option<Cursor> {
        self.iter().find_map(|it| it.start(end))
    }
}

impl<A: Phrase, B: Phrase> Phrase for Or<A, B> {
    fn end(self, start: Cursor) -> Option<Cursor> {
        self.0.end(start).or_else(|| self.1.end(start))
    }

    fn start(self, end: Cursor) -> Option<Cursor> {
        self.0.start(end).or_else(|| self.1.start(end))
    }
}

impl Add<usize> for Cursor<'_> {
    type Output = Self;

    fn add(self, count: usize) -> Self {
        self.tokens.at(self.at.wrapping_add(count))
    }
}

impl Sub<usize> for Cursor<'_> {
    type Output = Self;

    fn sub(self, count: usize) -> Self {
        self.tokens.at(self.at.wrapping_sub(count))
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl PartialOrd for Cursor<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.at.partial_cmp(&other.at)
    }
}

impl<'t> Cursor<'t> {
    pub fn is(self, phrase: impl Phrase) -> bool {
        phrase.end(self).is_some()
    }

    pub fn follows(self, phrase: impl Phrase) -> bool {
        phrase.start(self).is_some()
    }

    pub fn past(self, phrase: impl Phrase) -> Option<Self> {
        phrase.end(self)
    }

    /// The token after a phrase that may stand here.
    pub fn skip(self, phrase: impl Phrase) -> Self {
        phrase.end(self).unwrap_or(self)
    }

    /// The token before it, past a phrase that may stand between.
    pub fn before(self, phrase: impl Phrase) -> Self {
        phrase.start(self).unwrap_or(self) - 1
    }

    /// So many of the tokens before it, in order.
    pub fn earlier(self, count: usize) -> impl Iterator<Item = Self> {
        self.tokens.each(self.at.saturating_sub(count)..self.at)
    }

    fn token(self) -> Option<&'t Token<'t>> {
        self.tokens.list.get(self.at)
    }

    pub fn kind(self) -> Option<&'t Kind> {
        self.token().map(|token| &token.kind)
    }

    /// Where it stands in its block.
    pub fn range(self) -> Range<usize> {
        self.token().map_or(0..0, |token| token.range.clone())
    }

    pub fn text(self) -> &'t str {
        &self.tokens.text[self.range()]
    }

    pub fn word(self) -> Option<&'t str> {
        self.is_word().then(|| self.text())
    }

    pub fn number(self) -> Option<&'t Numeral> {
        if let Kind::Number(numeral) = self.kind()? { Some(numeral) } else { None }
    }

    pub fn date(self) -> Option<&'t Date> {
        if let Kind::Date(date) = self.kind()? { Some(date) } else { None }
    }

    pub fn is_word(self) -> bool {
        matches!(self.kind(), Some(Kind::Word))
    }

    /// Whether it is a mark, or past an end.
    pub fn is_break(self) -> bool {
        matches!(self.kind(), None | Some(Kind::Mark(_)))
    }

    pub fn is_capital(self) -> bool {
        self.word().is_some_and(|it| it.starts_with(char::is_uppercase))
    }

    pub fn is_plural(self) -> bool {
        self.word().is_some_and(|word| word.ends_with('s')) && !self.is(Word::NotPlural)
    }

    /// Whether some phrase of the vocabulary starts here.
    pub fn is_known(self) -> bool {
        self.token().is_some_and(|token| !token.phrases.is_empty())
    }

    pub fn is_verdict(self) -> bool {
        self.tokens.longest(self.at, |meanings| !meanings.labels.is_empty()).is_some()
    }

    /// Whether it is a verdict as that follows a count: "improved", "were refused".
    pub fn is_verdict_of_count(self) -> bool {
        self.is_verdict() || self.skip(Word::Linking).is_verdict()
    }

    /// Whether there is no space before it.
    pub fn touches(self) -> bool {
        (self - 1).token().zip(self.token()).is_some_and(|(a, b)| a.range.end == b.range.start)
    }

    /// Whether it is a mark with no space on either side.
    pub fn is_glued(self, mark: impl Phrase) -> bool {
        self.is(mark) && self.touches() && (self + 1).touches()
    }

    /// Whether it is a hyphen, an underscore or an apostrophe inside a word.
    pub fn joins(self) -> bool {
        self.is_glued(["-", "_", "'", "’"]) && (self + 1).is_word()
    }

    /// The token after it, past a hyphen.
    pub fn next_word(self) -> Self {
        self + 1 + usize::from((self + 1).joins())
    }

    pub fn is_hyphen(self) -> bool {
        self.joins() && !self.is_possessive()
    }

    /// Whether it is the apostrophe of "'s".
    pub fn is_possessive(self) -> bool {
        self.is(["' s", "’ s"]) && self.joins()
    }

    /// Whether it follows "the" or "the latest", and so needs no number to name it.
    pub fn is_determined(self) -> bool {
        let links = ["is", "was", "of", "in", "on", "for", "from", "to", "and", "at", "with"];
        let is_adjective = (self - 1).is_word() && !self.follows(links);
        self.follows(Word::Determiner | "in that")
            || (is_adjective && (self - 1).follows(Word::Determiner))
    }

    pub fn used(self) -> Use {
        self.token().map_or(Use::Free, |token| token.used.get())
    }

    pub fn is_linked(self) -> bool {
        self.token().is_some_and(|token| token.is_linked.get())
    }

    pub fn opens_citation(self) -> bool {
        self.token().is_some_and(|token| token.opens_citation)
    }

    pub fn ends_sentence(self) -> bool {
        let is_closed = || !(self + 1).touches() || (self + 1).is([")", "\"", "”", "’", "'"]);
        self.is("。")
            || (self.is([".", "!", "?"]) && is_closed() && !self.follows(Word::Abbreviation))
    }
}
