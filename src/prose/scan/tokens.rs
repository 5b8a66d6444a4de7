//! A block's tokens, and the questions that can be asked of each.

use std::ops::Range;

use super::date::Date;
use super::numeral::Numeral;
use super::said::Said;
use crate::prose::vocabulary::{Meanings, Vocabulary};
use crate::term::Word;

/// The most tokens that are searched backwards for the start of a phrase.
const LONGEST_PHRASE: usize = 8;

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

/// What a phrase means, and where it ends.
type Phrase<'a> = (&'a Meanings, usize);

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The phrases of the vocabulary that start here, shortest first, each with the offset of its end.
    pub(super) phrases: Vec<Phrase<'a>>,
}

impl Token<'_> {
    pub(super) fn new(kind: Kind, range: Range<usize>) -> Self {
        Self { kind, range, phrases: Vec::new() }
    }
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token<'a>>,
    /// Where the text of each citation starts, in order.
    citations: Vec<usize>,
}

fn words_of(phrase: &str) -> impl DoubleEndedIterator<Item = &[u8]> {
    phrase.as_bytes().split(|byte| *byte == b' ')
}

impl<'a> Tokens<'a> {
    pub(super) fn new(
        text: &'a str,
        list: Vec<Token<'a>>,
        citations: Vec<usize>,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let (mut tokens, mut pieces) = (Self { text, list, citations }, String::new());
        for at in 0..tokens.len() {
            pieces.clear();
            tokens.find_phrases(at, vocabulary, &mut pieces);
        }
        tokens
    }

    /// Notes the phrases that start at a token. None starts or ends inside a hyphenated word.
    fn find_phrases(&mut self, start: usize, vocabulary: &'a Vocabulary, pieces: &mut String) {
        let is_hyphen = |at: usize| self.joins(at) && !self.is_possessive(at);
        let is_inside = start >= 2 && is_hyphen(start - 1) && self.word(start - 2).is_some();
        if is_inside && !self.is(start - 2, &super::mention::ORDINALS) {
            return;
        }
        let (mut found, mut at) = (Vec::new(), start);
        while matches!(self.kind(at), Some(Kind::Word | Kind::Mark(_) | Kind::Number(_))) {
            let is_number = self.number(at).is_some();
            let (text, length) = (self.text_of(at), pieces.len());
            if text.is_ascii() && !is_number {
                pieces.push_str(text);
                pieces[length..].make_ascii_lowercase();
            } else {
                let letters = text.chars().filter(|c| !is_number || *c != ',');
                pieces.extend(letters.flat_map(char::to_lowercase));
            }
            let Some(meanings) = vocabulary.get(pieces) else { break };
            let has_meaning = !meanings.labels.is_empty() || !meanings.words.is_empty();
            if has_meaning && !is_hyphen(at + 1) {
                found.push((meanings, self.list[at].range.end));
            }
            at += if self.joins(at + 1) { 2 } else { 1 };
            pieces.push(' ');
        }
        self.list[start].phrases = found;
    }

    /// The longest phrase at a token whose meanings are `wanted`, and the token after its last.
    pub fn longest(&self, at: usize, wanted: impl Fn(&Meanings) -> bool) -> Option<Phrase<'a>> {
        let phrases = self.list.get(at)?.phrases.iter().rev();
        phrases.filter(|(meanings, _)| wanted(meanings)).find_map(|&(meanings, end)| {
            let last = (at..self.len()).find(|&last| self.list[last].range.end >= end)?;
            (self.list[last].range.end == end).then_some((meanings, last + 1))
        })
    }

    /// The token after a phrase of a word list that starts at `at`.
    pub fn phrase(&self, at: usize, word: Word) -> Option<usize> {
        self.longest(at, |meanings| meanings.words.contains(&word)).map(|(_, end)| end)
    }

    pub fn has(&self, at: usize, word: Word) -> bool {
        self.phrase(at, word).is_some()
    }

    /// The start of the longest phrase of a word list that stands directly before `at`.
    pub fn phrase_before(&self, at: usize, word: Word) -> Option<usize> {
        let end = self.list.get(at.checked_sub(1)?)?.range.end;
        (at.saturating_sub(LONGEST_PHRASE)..at).find(|&start| {
            let mut phrases = self.list[start].phrases.iter();
            phrases.any(|(meanings, ends)| *ends == end && meanings.words.contains(&word))
        })
    }

    pub fn is_after(&self, at: usize, word: Word) -> bool {
        self.phrase_before(at, word).is_some()
    }

    /// Whether some phrase of the vocabulary starts at a token.
    pub fn is_known(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|token| !token.phrases.is_empty())
    }

    pub fn is_verdict(&self, at: usize) -> bool {
        self.longest(at, |meanings| !meanings.labels.is_empty()).is_some()
    }

    /// Whether a verdict follows a count: "improved", "with no separation", "were refused".
    pub fn is_verdict_of_count(&self, at: usize) -> bool {
        self.is_verdict(at) || self.phrase(at, Word::Linking).is_some_and(|it| self.is_verdict(it))
    }

    /// The list of the noun at `at`, if it is one that things are counted in.
    pub fn noun(&self, at: usize) -> Option<Word> {
        Word::NOUNS.into_iter().find(|noun| self.has(at, *noun))
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Takes any index, so that callers can look around with `wrapping_sub`.
    pub fn kind(&self, at: usize) -> Option<&Kind> {
        self.list.get(at).map(|token| &token.kind)
    }

    pub fn text_of(&self, at: usize) -> &'a str {
        self.list.get(at).map_or("", |token| &self.text[token.range.clone()])
    }

    /// The text from one token up to another.
    pub fn range(&self, tokens: Range<usize>) -> Range<usize> {
        self.list[tokens.start].range.start..self.list[tokens.end - 1].range.end
    }

    pub fn word(&self, at: usize) -> Option<&'a str> {
        (self.kind(at) == Some(&Kind::Word)).then(|| self.text_of(at))
    }

    pub fn number(&self, at: usize) -> Option<&Numeral> {
        if let Kind::Number(numeral) = self.kind(at)? { Some(numeral) } else { None }
    }

    /// Whether a token is one of some words or marks, in any case.
    #[inline]
    pub fn is(&self, at: usize, any: &[&str]) -> bool {
        self.spelling(at)
            .is_some_and(|own| any.iter().any(|it| own.eq_ignore_ascii_case(it.as_bytes())))
    }

    /// The letters of a word or a mark.
    fn spelling(&self, at: usize) -> Option<&'a [u8]> {
        let token = self.list.get(at).filter(|it| matches!(it.kind, Kind::Word | Kind::Mark(_)))?;
        self.text.as_bytes().get(token.range.clone())
    }

    /// The number of tokens in `phrase`, if it stands at `at`.
    pub fn starts(&self, at: usize, phrase: &str) -> Option<usize> {
        words_of(phrase).try_fold(0, |count, word| {
            self.spelling(at.wrapping_add(count))?.eq_ignore_ascii_case(word).then_some(count + 1)
        })
    }

    /// Whether `phrase` stands directly before `at`.
    pub fn follows(&self, at: usize, phrase: &str) -> bool {
        let mut words = words_of(phrase).rev().zip(1..);
        words.all(|(word, back)| {
            self.spelling(at.wrapping_sub(back)).is_some_and(|it| it.eq_ignore_ascii_case(word))
        })
    }

    /// Whether there is no space between a token and the one before it.
    pub fn touches(&self, at: usize) -> bool {
        let pair = self.list.get(at.wrapping_sub(1)).zip(self.list.get(at));
        pair.is_some_and(|(a, b)| a.range.end == b.range.start)
    }

    /// Whether a token is one of some marks, with no space on either side.
    pub fn is_glued(&self, at: usize, marks: &[&str]) -> bool {
        self.is(at, marks) && self.touches(at) && self.touches(at + 1)
    }

    /// Whether a token is a hyphen, an underscore or an apostrophe inside a word.
    pub fn joins(&self, at: usize) -> bool {
        self.is_glued(at, &["-", "_", "'", "’"]) && self.word(at + 1).is_some()
    }

    /// Whether a token is the first of a citation.
    pub(super) fn opens_citation(&self, at: usize) -> bool {
        let since = self.list.get(at.wrapping_sub(1)).map_or(0, |before| before.range.end);
        let next = self.citations.get(self.citations.partition_point(|start| *start < since));
        next.zip(self.list.get(at)).is_some_and(|(start, token)| *start <= token.range.start)
    }

    /// Whether a token is the apostrophe of "'s".
    pub fn is_possessive(&self, at: usize) -> bool {
        self.is(at, &["'", "’"]) && self.joins(at) && self.is(at + 1, &["s"])
    }

    pub fn is_plural(&self, at: usize) -> bool {
        self.word(at).is_some_and(|word| word.ends_with('s')) && !self.has(at, Word::NotPlural)
    }

    /// Whether the noun at `at` follows "the" or "the latest", and so needs no number to name it.
    pub fn is_determined(&self, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        let links = ["is", "was", "of", "in", "on", "for", "from", "to", "and", "at", "with"];
        let adjective = self.word(before).is_some() && !self.is(before, &links);
        self.is_after(at, Word::Determiner)
            || self.follows(at, "in that")
            || (adjective && self.is_after(before, Word::Determiner))
    }

    /// The tokens that lie at least partly in a range of the text.
    pub fn within(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.list.partition_point(|token| token.range.end <= range.start);
        let end = self.list.partition_point(|token| token.range.start < range.end);
        start..if range.is_empty() { start } else { end.max(start) }
    }

    /// Whether a sentence ends with this token.
    pub fn ends_sentence(&self, at: usize) -> bool {
        let closed = || !self.touches(at + 1) || self.is(at + 1, &[")", "\"", "”", "’", "'"]);
        self.is(at, &["。"])
            || (self.is(at, &[".", "!", "?"]) && closed() && !self.is_after(at, Word::Abbreviation))
    }
}
