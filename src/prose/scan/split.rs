//! Splits a block into words, numbers and the things with digits in them that are not figures.

use std::sync::LazyLock;

use regex::Regex;

use super::boundary::{ends_at, word_length};
use super::names::Names;
use super::numeral::{self, Digits};
use super::said::Said;
use super::token::{Kind, Token};
use super::{date, spelled};
use crate::prose::extract::Block;

static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:(?:[a-z]{2,8}://|www\.)[^ <>"\])—–]*[^ <>"\])—–.,;:!?']|(?i:arxiv|doi): ?[0-9][^ <>"\])]*[0-9A-Za-z])"#).expect("valid")
});

static PRE_RELEASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^-(?:alpha|beta|rc)[.]?[0-9]+").expect("valid"));

/// `citations` are where the text of each citation starts, in order.
pub(super) fn split<'a>(block: &Block, names: &Names, citations: &[usize]) -> Vec<Token<'a>> {
    let text = block.text.as_str();
    let (mut list, mut code, mut at) = (Vec::new(), block.code.iter().peekable(), 0);
    while let Some(c) = text[at..].chars().next() {
        let (kind, length) = if let Some(code) = code.next_if(|code| code.start <= at) {
            (in_code(&text[..code.end], code.start, names), code.end - at)
        } else if c.is_whitespace() {
            at += c.len_utf8();
            continue;
        } else {
            let prose = &text[..code.peek().map_or(text.len(), |code| code.start)];
            token(prose, at, c, names, &citations[citations.partition_point(|start| *start < at)..])
        };
        list.push(Token::new(kind, at..at + length));
        at += length;
    }
    list
}

/// Code is one token. It runs from `start` to the end of `text`.
fn in_code(text: &str, start: usize, names: &Names) -> Kind {
    if let Some(said) = names.exactly(text[start..].trim()).or_else(|| {
        names
            .exactly(text[start..].split_once('/')?.1)
            .filter(|it| matches!(it, Some(Said::Model(_))))
    }) {
        return Kind::Name(said);
    }
    match number(text, start, true) {
        Some((Kind::Number(mut numeral), length))
            if start + length == text.len() && !numeral.is_count() && numeral.magnitude.is_ok() =>
        {
            numeral.is_code = true;
            Kind::Number(numeral)
        }
        _ => Kind::Opaque,
    }
}

fn number(text: &str, at: usize, stands_alone: bool) -> Option<(Kind, usize)> {
    let (digits, length) = numeral::at(text, at, stands_alone)?;
    let kind = match digits {
        Digits::Number(numeral) => Kind::Number(Box::new(numeral)),
        Digits::Version(version) => Kind::Version(version),
        Digits::Ordinal => Kind::Word,
    };
    Some((kind, length))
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
        if let Some((said, length)) = names.at(&uncited[at..]) {
            return (Kind::Name(said), length);
        }
        if let Some((date, length)) = date::at(uncited, at, word) {
            return (date.map_or(Kind::Opaque, |date| Kind::Date(Box::new(date))), length);
        }
        let run = rest.bytes().take(65).take_while(u8::is_ascii_alphanumeric).count();
        if names.is_hash(&rest[..run]) && ends_at(rest, run) {
            return (Kind::Opaque, run);
        }
        if let Some(numeral) = spelled::at(text, at, word) {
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
        .or_else(|| number(text, at, citations.first() == Some(&at)))
        .unwrap_or((Kind::Mark(c), c.len_utf8()))
}
