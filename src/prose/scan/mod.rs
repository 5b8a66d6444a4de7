//! Splits a block into words, numbers and the things with digits in them that are not figures.

mod date;
mod names;
mod numeral;
mod reference;
mod words;

use std::ops::Range;
use std::sync::LazyLock;

pub use date::Date;
pub use names::{NameKind, Names, is_same_name};
pub use numeral::{Numeral, Style, Unit};
use regex::Regex;
pub use words::in_words;

use super::extract::Block;
use super::vocabulary::Vocabulary;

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
    Name(NameKind),
    /// "run 2".
    Run,
    Url,
    /// Code, a hash, a time or a numbered thing.
    Opaque,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token>,
    /// Where the text of each citation starts, in order.
    citations: Vec<usize>,
}

static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:(?:[a-z]{2,8}://|www\.)[^ <>"\])—–]*[^ <>"\])—–.,;:!?']|(?i:arxiv|doi): ?[0-9][^ <>"\])]*[0-9A-Za-z])"#).expect("valid")
});

static PRE_RELEASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^-(?:alpha|beta|rc)[.]?[0-9]+").expect("valid"));

/// Whether `text` has ended a word or a number by `at`.
fn ends_at(text: &str, at: usize) -> bool {
    let mut rest = text[at..].chars();
    match rest.next() {
        Some('.' | ',') => !rest.next().is_some_and(|c| c.is_ascii_digit()),
        next => !next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '%'),
    }
}

/// The length of the word that `text` starts with. Digits after a Latin letter belong to it.
fn word_length(text: &str) -> usize {
    let mut last = ' ';
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let digit_next = chars.peek().is_some_and(|(_, next)| next.is_ascii_digit());
        let inside = c.is_alphabetic()
            || matches!(c, '\u{300}'..='\u{36f}')
            || (c.is_ascii_digit() && (last.is_ascii_alphanumeric() || last == '.'))
            || (c == '.' && last.is_ascii_digit() && digit_next);
        if !inside {
            return at;
        }
        last = c;
    }
    text.len()
}

impl<'a> Tokens<'a> {
    pub fn scan(block: &'a Block, names: &Names, vocabulary: &Vocabulary) -> Self {
        let text = block.text.as_str();
        let mut list: Vec<Token> = Vec::new();
        let mut code = block.code.iter().peekable();
        let cited = block.links.iter().filter(|link| link.citation().is_some());
        let citations: Vec<usize> = cited.map(|link| link.range.start).collect();
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let (kind, length) = if let Some(code) = code.next_if(|code| code.start <= at) {
                (
                    names.exactly(text[code.clone()].trim()).map_or(Kind::Opaque, Kind::Name),
                    code.end - at,
                )
            } else if c.is_whitespace() {
                at += c.len_utf8();
                continue;
            } else {
                let prose = &text[..code.peek().map_or(text.len(), |code| code.start)];
                token(
                    prose,
                    at,
                    c,
                    names,
                    &citations[citations.partition_point(|start| *start < at)..],
                )
            };
            list.push(Token { kind, range: at..at + length });
            at += length;
        }
        let mut tokens = Self { text, list, citations };
        reference::mark(&mut tokens, names, vocabulary);
        tokens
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
    pub fn is(&self, at: usize, any: &[&str]) -> bool {
        matches!(self.kind(at), Some(Kind::Word | Kind::Mark(_)))
            && any.iter().any(|word| self.text_of(at).eq_ignore_ascii_case(word))
    }

    /// The number of tokens in `phrase`, if it stands at `at`.
    pub fn starts(&self, at: usize, phrase: &str) -> Option<usize> {
        let mut words = phrase.split(' ').enumerate();
        words
            .all(|(place, word)| self.is(at.wrapping_add(place), &[word]))
            .then(|| phrase.split(' ').count())
    }

    /// Whether `phrase` stands directly before `at`.
    pub fn follows(&self, at: usize, phrase: &str) -> bool {
        at.checked_sub(phrase.split(' ').count())
            .is_some_and(|start| self.starts(start, phrase).is_some())
    }

    /// Whether there is no space between a token and the one before it.
    pub fn touches(&self, at: usize) -> bool {
        self.list
            .get(at.wrapping_sub(1))
            .zip(self.list.get(at))
            .is_some_and(|(a, b)| a.range.end == b.range.start)
    }

    /// Whether a token is a hyphen or an apostrophe inside a word.
    pub fn joins(&self, at: usize) -> bool {
        self.is(at, &["-", "'", "’"])
            && self.touches(at)
            && self.touches(at + 1)
            && self.word(at + 1).is_some()
    }

    /// Whether a token is the first of a citation.
    fn opens_citation(&self, at: usize) -> bool {
        let since = self.list.get(at.wrapping_sub(1)).map_or(0, |before| before.range.end);
        let next = self.citations.get(self.citations.partition_point(|start| *start < since));
        next.zip(self.list.get(at)).is_some_and(|(start, token)| *start <= token.range.start)
    }

    pub fn is_report(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(Kind::Report { .. }))
    }

    /// Whether a token is a number, or a word such as "none" or "most".
    pub fn is_quantity(&self, at: usize) -> bool {
        const WORDS: [&str; 13] = [
            "none", "neither", "each", "any", "all", "both", "half", "most", "some", "several",
            "many", "few", "which",
        ];
        self.number(at).is_some() || self.is(at, &WORDS)
    }

    /// Whether the number at `at` points back to some things, as in "of the 10".
    pub fn is_definite(&self, at: usize) -> bool {
        self.is(at.wrapping_sub(1), &["the", "these", "those"])
    }

    pub fn is_plural(&self, at: usize) -> bool {
        const OTHERS: [&str; 17] = [
            "is", "was", "has", "as", "its", "this", "does", "reads", "shows", "gives", "says",
            "adds", "vs", "versus", "plus", "across", "separates",
        ];
        self.word(at).is_some_and(|word| word.ends_with('s')) && !self.is(at, &OTHERS)
    }

    /// Whether the noun at `at` follows "the" or "the latest", and so needs no number to name it.
    pub fn is_determined(&self, at: usize) -> bool {
        const DETERMINERS: [&str; 7] = ["the", "this", "a", "an", "each", "every", "its"];
        const LINKING: [&str; 11] =
            ["is", "was", "of", "in", "on", "for", "from", "to", "and", "at", "with"];
        let before = at.wrapping_sub(1);
        let adjective = self.word(before).is_some() && !self.is(before, &LINKING);
        self.is(before, &DETERMINERS)
            || self.follows(at, "in that")
            || (adjective && self.is(at.wrapping_sub(2), &DETERMINERS))
    }

    /// The tokens that lie at least partly in a range of the text.
    pub fn within(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.list.partition_point(|token| token.range.end <= range.start);
        let end = self.list.partition_point(|token| token.range.start < range.end);
        start..if range.is_empty() { start } else { end.max(start) }
    }

    /// Whether a sentence ends with this token.
    pub fn ends_sentence(&self, at: usize) -> bool {
        const ABBREVIATIONS: [&str; 8] = ["e", "g", "i", "vs", "cf", "approx", "al", "incl"];
        let closed = !self.touches(at + 1) || self.is(at + 1, &[")", "\"", "”", "’", "'"]);
        self.is(at, &["。"])
            || (self.is(at, &[".", "!", "?"])
                && closed
                && !self.is(at.wrapping_sub(1), &ABBREVIATIONS))
    }
}

/// The kind and length of the token at `at`, which starts with `c`. `citations` are the starts of
/// those from there on.
fn token(text: &str, at: usize, c: char, names: &Names, citations: &[usize]) -> (Kind, usize) {
    // A name or a date does not run on into a citation.
    let uncited = &text[..citations
        .iter()
        .find(|start| **start > at)
        .map_or(text.len(), |start| text.len().min(*start))];
    let rest = &text[at..];
    if c.is_alphanumeric() {
        let word = &rest[..word_length(&uncited[at..])];
        let after_word = rest[word.len()..].chars().next();
        if let Some(url) = matches!(after_word, Some(':' | '.')).then(|| URL.find(rest)).flatten() {
            return (Kind::Url, url.end());
        }
        if let Some((kind, length)) = names.at(&uncited[at..]) {
            return (Kind::Name(kind), length);
        }
        if let Some((kind, length)) = date::at(uncited, at, word) {
            return (kind, length);
        }
        let run = rest.bytes().take(65).take_while(u8::is_ascii_alphanumeric).count();
        if names.is_hash(&rest[..run]) && ends_at(rest, run) {
            return (Kind::Opaque, run);
        }
        if let Some(numeral) = words::at(text, at, word) {
            let length = numeral.digits.len();
            return (Kind::Number(Box::new(numeral)), length);
        }
        match word
            .strip_prefix(['v', 'V', 'x'])
            .filter(|number| number.starts_with(|c: char| c.is_ascii_digit()))
        {
            Some(_) if c == 'x' => return (Kind::Word, 1),
            Some(version) => {
                let tag = PRE_RELEASE.find(&rest[word.len()..]).map_or(0, |tag| tag.end());
                return (Kind::Version(version.to_owned()), word.len() + tag);
            }
            None if !word.is_empty() => return (Kind::Word, word.len()),
            None => {}
        }
    }
    let plus_or_minus = ["+/-", "+/−", "+-"].into_iter().find(|form| rest.starts_with(form));
    plus_or_minus
        .map(|form| (Kind::Mark('±'), form.len()))
        .or_else(|| numeral::at(text, at, citations.first() == Some(&at)))
        .unwrap_or((Kind::Mark(c), c.len_utf8()))
}
