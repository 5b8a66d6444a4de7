//! A block's tokens, and the phrases of the vocabulary that start at each.

use std::cell::Cell;
use std::ops::Range;

use super::date::Date;
use super::mention::ORDINALS;
use super::{Cursor, Numeral, Said};
use crate::prose::vocabulary::{Meanings, Vocabulary};

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Word,
    Mark(char),
    Number(Box<Numeral>),
    Date(Box<Date>),
    /// A report's id, and whether the project has it.
    Report(String, bool),
    Version(String),
    /// A name, and what it names if that is in the archive.
    Name(Option<Said>),
    /// "run 2", "runs 1 and 3".
    Runs(Vec<u32>),
    Url,
    /// Code, a hash, a time or a numbered thing.
    Opaque,
}

/// What has become of a token.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Use {
    #[default]
    Free,
    /// In a link to a source outside the site: this one of the block's links.
    Sourced(usize),
    Checked,
}

/// What a phrase means, and the offset of its end in the text.
type Found<'a> = (&'a Meanings, usize);

pub struct Token<'a> {
    pub kind: Kind,
    pub range: Range<usize>,
    /// Shortest first.
    pub(super) phrases: Vec<Found<'a>>,
    /// The first byte of a word or a mark, in lower case, by which most phrases are dismissed.
    pub(super) initial: u8,
    pub(super) opens_citation: bool,
    pub(super) used: Cell<Use>,
    /// Whether it is in the text of a link that cites no value.
    pub(super) is_linked: Cell<bool>,
}

impl Token<'_> {
    pub(super) fn new(kind: Kind, range: Range<usize>, opens_citation: bool) -> Self {
        let (phrases, initial, used, is_linked) = Default::default();
        Self { kind, range, phrases, initial, opens_citation, used, is_linked }
    }
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, mut list: Vec<Token<'a>>, vocabulary: &'a Vocabulary) -> Self {
        for token in list.iter_mut().filter(|it| matches!(it.kind, Kind::Word | Kind::Mark(_))) {
            token.initial = text.as_bytes()[token.range.start].to_ascii_lowercase();
        }
        let (mut tokens, mut pieces) = (Self { text, list }, String::new());
        for at in 0..tokens.list.len() {
            tokens.list[at].phrases = phrases(tokens.at(at), vocabulary, &mut pieces);
        }
        tokens
    }

    pub fn at(&self, at: usize) -> Cursor<'_> {
        Cursor { tokens: self, at }
    }

    pub fn each(&self, places: Range<usize>) -> impl DoubleEndedIterator<Item = Cursor<'_>> {
        places.map(|at| self.at(at))
    }

    pub fn all(&self) -> impl Iterator<Item = Cursor<'_>> {
        self.each(0..self.list.len())
    }

    /// The longest phrase at a token whose meanings are `wanted`, and the token after its last.
    pub fn longest(
        &self,
        at: usize,
        wanted: impl Fn(&Meanings) -> bool,
    ) -> Option<(&'a Meanings, usize)> {
        let phrases = self.list.get(at)?.phrases.iter().rev();
        phrases.filter(|(meanings, _)| wanted(meanings)).find_map(|&(meanings, end)| {
            let last = (at..self.list.len()).find(|&last| self.list[last].range.end >= end)?;
            (self.list[last].range.end == end).then_some((meanings, last + 1))
        })
    }

    /// The text from one token up to another.
    pub fn range(&self, tokens: Range<usize>) -> Range<usize> {
        self.list[tokens.start].range.start..self.list[tokens.end - 1].range.end
    }

    pub fn words(&self, tokens: Range<usize>) -> &'a str {
        if tokens.is_empty() { "" } else { &self.text[self.range(tokens)] }
    }

    /// The tokens that lie at least partly in a range of the text.
    pub fn within(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.list.partition_point(|token| token.range.end <= range.start);
        let end = self.list.partition_point(|token| token.range.start < range.end);
        start..if range.is_empty() { start } else { end.max(start) }
    }

    pub fn mark(&self, tokens: Range<usize>, used: Use) {
        self.list[tokens].iter().for_each(|it| it.used.set(used));
    }

    pub fn mark_linked(&self, tokens: Range<usize>) {
        self.list[tokens].iter().for_each(|it| it.is_linked.set(true));
    }
}

/// The phrases that start at a token. None starts or ends inside a hyphenated word.
fn phrases<'a>(mut at: Cursor, vocabulary: &'a Vocabulary, pieces: &mut String) -> Vec<Found<'a>> {
    let mut found = Vec::new();
    if (at - 1).is_hyphen() && (at - 2).is_word() && !(at - 2).is(ORDINALS) {
        return found;
    }
    pieces.clear();
    while let Some(kind @ (Kind::Word | Kind::Mark(_) | Kind::Number(_))) = at.kind() {
        let (text, length, is_number) = (at.text(), pieces.len(), matches!(kind, Kind::Number(_)));
        if text.is_ascii() && !is_number {
            pieces.push_str(text);
            pieces[length..].make_ascii_lowercase();
        } else {
            let letters = text.chars().filter(|c| !is_number || *c != ',');
            pieces.extend(letters.flat_map(char::to_lowercase));
        }
        let Some(meanings) = vocabulary.get(pieces) else { break };
        let has_meaning = !meanings.labels.is_empty() || !meanings.words.is_empty();
        if has_meaning && !(at + 1).is_hyphen() {
            found.push((meanings, at.range().end));
        }
        at = at.next_word();
        pieces.push(' ');
    }
    found
}
