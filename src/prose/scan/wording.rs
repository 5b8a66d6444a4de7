//! Reads a block's tokens from left to right, taking the longest phrase each time.
//!
//! So "not measured" is one verdict and has no negation in it, and "at most" has no "most".

use super::numeral::Unit;
use super::phrase::Words;
use super::token::Kind;
use super::tokens::Tokens;
use crate::term::Word;

#[derive(Debug, Clone, Copy, Default)]
struct Read {
    /// The lists that the phrase which starts here is in.
    words: Words,
    /// The token after that phrase. None inside a phrase.
    end: Option<usize>,
    is_known: bool,
}

/// One entry for each token.
pub struct Wording(Vec<Read>);

impl Wording {
    pub(super) fn of(tokens: &Tokens) -> Self {
        let mut all = Vec::with_capacity(tokens.len());
        while let Some(kind) = tokens.kind(all.len()) {
            let at = all.len();
            let needs_no_list = match kind {
                Kind::Word => {
                    (Unit::named(tokens.text_of(at)).is_some() && !tokens.has(at, Word::Ordinal))
                        || tokens.is_possessive(at.wrapping_sub(1))
                }
                Kind::Date(_) | Kind::Url | Kind::Opaque | Kind::Name(None) => false,
                _ => true,
            };
            let mut read =
                Read { words: Words::default(), end: Some(at + 1), is_known: needs_no_list };
            if let Some((meanings, end)) = tokens.longest(at, |_| true) {
                let is_understood = !meanings.labels.is_empty()
                    || meanings.words.iter().any(|word| word.is_understood());
                read.is_known = is_understood || (needs_no_list && end == at + 1);
                (read.words, read.end) = (Words::of(&meanings.words), Some(end));
            }
            all.push(read);
            all.resize(
                read.end.unwrap_or(at + 1),
                Read { is_known: read.is_known, ..Read::default() },
            );
        }
        Self(all)
    }

    fn at(&self, at: usize) -> Read {
        self.0.get(at).copied().unwrap_or_default()
    }

    /// Whether a token is not inside a phrase that started earlier.
    pub fn starts_at(&self, at: usize) -> bool {
        self.at(at).end.is_some()
    }

    /// The token after the phrase that starts at `at`.
    pub fn end(&self, at: usize) -> usize {
        self.at(at).end.unwrap_or(at + 1)
    }

    pub fn words(&self, at: usize) -> Words {
        self.at(at).words
    }

    pub fn means(&self, at: usize, word: Word) -> bool {
        self.words(at).has(word)
    }

    /// Whether the checker understands a token.
    pub fn is_known(&self, at: usize) -> bool {
        self.at(at).is_known
    }

    /// Notes that some tokens were understood as a name or as a figure.
    pub(super) fn understand(&mut self, tokens: std::ops::Range<usize>) {
        for read in &mut self.0[tokens] {
            read.is_known = true;
        }
    }
}
