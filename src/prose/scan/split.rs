//! Splits a block into words, numbers and the things with digits in them that are not figures.

use std::sync::LazyLock;

use regex::Regex;

use super::names::Names;
use super::said::Said;
use super::tokens::{Kind, Token};
use super::{date, numeral, spelled};
use crate::prose::extract::Block;

static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:(?:[a-z]{2,8}://|www\.)[^ <>"\])—–]*[^ <>"\])—–.,;:!?']|(?i:arxiv|doi): ?[0-9][^ <>"\])]*[0-9A-Za-z])"#).expect("valid")
});

static PRE_RELEASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^-(?:alpha|beta|rc)[.]?[0-9]+").expect("valid"));

pub(super) fn split<'a>(block: &Block, names: &Names) -> Vec<Token<'a>> {
    let (text, citations) =
        (&*block.text, Vec::from_iter(block.citations().map(|it| it.range.start)));
    let since = |at: usize| &citations[citations.partition_point(|start| *start < at)..];
    let (mut list, mut code, mut at) = (Vec::new(), block.code.iter().peekable(), 0);
    while let Some(c) = text[at..].chars().next() {
        let (kind, length) = if let Some(code) = code.next_if(|code| code.start <= at) {
            (in_code(&text[..code.end], code.start, names), code.end - at)
        } else if c.is_whitespace() {
            at += c.len_utf8();
            continue;
        } else {
            let prose = &text[..code.peek().map_or(text.len(), |code| code.start)];
            token(prose, at, c, names, since(at))
        };
        let last = list.last().map_or(0, |it: &Token| it.range.end);
        let opens_citation = since(last).first().is_some_and(|start| *start <= at);
        list.push(Token::new(kind, at..at + length, opens_citation));
        at += length;
    }
    list
}

/// Code is one token. It runs from `start` to the end of `text`.
fn in_code(text: &str, start: usize, names: &Names) -> Kind {
    let code = &text[start..];
    let is_model = |it: &Option<Said>| matches!(it, Some(Said::Model(_)));
    let after_vendor = || names.exactly(code.split_once('/')?.1).filter(is_model);
    if let Some(said) = names.exactly(code.trim()).or_else(after_vendor) {
        return Kind::Name(said);
    }
    let Some((Kind::Number(mut it), length)) = numeral::at(text, start, true) else {
        return Kind::Opaque;
    };
    it.is_code = length == code.len() && !it.is_count() && it.magnitude.is_ok();
    if it.is_code { Kind::Number(it) } else { Kind::Opaque }
}

/// The kind and length of the token at `at`, which starts with `c`. `citations` are the starts of
/// those from there on.
fn token(text: &str, at: usize, c: char, names: &Names, citations: &[usize]) -> (Kind, usize) {
    // A name or a date does not run on into a citation.
    let next = citations.iter().find(|start| **start > at);
    let uncited = &text[..next.map_or(text.len(), |start| text.len().min(*start))];
    let rest = &text[at..];
    if c.is_alphanumeric() {
        let word = &rest[..word_length(&uncited[at..])];
        let after = &rest[word.len()..];
        if let Some(url) = after.starts_with([':', '.']).then(|| URL.find(rest)).flatten() {
            return (Kind::Url, url.end());
        }
        if let Some((said, length)) = names.at(&uncited[at..]) {
            return (Kind::Name(said), length);
        }
        if let Some(date) = date::at(uncited, at, word) {
            return date;
        }
        let run = rest.bytes().take(65).take_while(u8::is_ascii_alphanumeric).count();
        if names.is_hash(&rest[..run]) && ends_at(rest, run) {
            return (Kind::Opaque, run);
        }
        if let Some(numeral) = spelled::at(text, at, word) {
            let length = numeral.digits.len();
            return (Kind::Number(numeral.into()), length);
        }
        match word.as_bytes() {
            [] => {}
            [b'x', b'0'..=b'9', ..] => return (Kind::Word, 1),
            [b'v' | b'V', b'0'..=b'9', ..] => {
                let tag = PRE_RELEASE.find(after).map_or(0, |tag| tag.end());
                return (Kind::Version(word[1..].to_owned()), word.len() + tag);
            }
            _ => return (Kind::Word, word.len()),
        }
    }
    if let Some(form) = ["+/-", "+/−", "+-"].into_iter().find(|form| rest.starts_with(form)) {
        return (Kind::Mark('±'), form.len());
    }
    numeral::at(text, at, citations.first() == Some(&at)).unwrap_or((Kind::Mark(c), c.len_utf8()))
}

/// Whether `text` has ended a word or a number by `at`.
pub(super) fn ends_at(text: &str, at: usize) -> bool {
    let mut rest = text[at..].chars();
    match rest.next() {
        Some('.' | ',') => !rest.next().is_some_and(|c| c.is_ascii_digit()),
        next => !next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '%'),
    }
}

/// The length of the word that `text` starts with. Digits after a Latin letter belong to it.
pub(super) fn word_length(text: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_inside = |&(at, c): &(usize, char)| match c {
        '0'..='9' => text[..at].ends_with(|last: char| last.is_ascii_alphanumeric() || last == '.'),
        '.' => text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit),
        _ => c.is_alphabetic() || matches!(c, '\u{300}'..='\u{36f}'),
    };
    text.char_indices().find(|it| !is_inside(it)).map_or(text.len(), |(at, _)| at)
}
