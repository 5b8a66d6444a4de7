//! The phrases of the vocabulary, as they stand in a text.

use crate::prose::vocabulary::Meanings;
use crate::reading::Label;
use crate::term::Word;

/// A verdict found in prose.
#[derive(Debug, Clone, Copy)]
pub struct Phrase<'a> {
    /// The labels that it can mean.
    pub labels: &'a [Label],
    /// The token after its last.
    pub end: usize,
}

/// The phrases that start at one token, shortest first, each with the offset of its end.
pub(super) type Phrases<'a> = Vec<(&'a Meanings, usize)>;

/// A set of word lists.
#[derive(Debug, Clone, Copy, Default)]
pub struct Words(u128);

const _: () = assert!(Word::ALL.len() <= u128::BITS as usize);

impl Words {
    pub fn of(words: &[Word]) -> Self {
        Self(words.iter().fold(0, |bits, word| bits | 1 << *word as u32))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, word: Word) -> bool {
        self.has_any(&[word])
    }

    pub fn has_any(self, words: &[Word]) -> bool {
        self.0 & Self::of(words).0 != 0
    }
}
