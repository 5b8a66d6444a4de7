//! From text to a tree, or to a located error. `hifijson` reads the tokens.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use hifijson::escape::{self, Lex as _};
use hifijson::num::LexWrite as _;
use hifijson::str::{Error as StringError, LexAlloc as _, LexWrite as _};
use hifijson::token::Lex as _;
use hifijson::{Expect, Read as _, SliceLexer};

use super::tree::{CutString, Json, is_long_integer, span_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// How many lists and objects may lie inside one another.
pub const DEPTH_LIMIT: usize = 127;

enum Fault<'a> {
    /// Something else stands where the lexer stopped.
    Expected(Expect),
    BadString(StringError),
    BadNumber,
    NumberTooLarge,
    TooDeep,
    DuplicateKey(Cow<'a, str>),
}

impl From<Expect> for Fault<'_> {
    fn from(expected: Expect) -> Self {
        Self::Expected(expected)
    }
}

impl From<StringError> for Fault<'_> {
    fn from(error: StringError) -> Self {
        Self::BadString(error)
    }
}

impl<'a> Json<'a> {
    /// An object, or a key that is there twice.
    pub fn object(mut members: Vec<(Cow<'a, str>, Self)>) -> Result<Self, Cow<'a, str>> {
        members.sort_by(|a, b| utf16_order(&a.0, &b.0));
        match members.array_windows().find(|[a, b]| a.0 == b.0) {
            Some([_, (key, _)]) => Err(key.clone()),
            None => Ok(Self::Object(members)),
        }
    }

    /// Parses a whole file. `code` is what to call broken JSON.
    pub fn parse(source: &'a Source, code: Code) -> Result<Self, Diagnostic> {
        Self::parse_part(source, 0..source.text.len(), code)
    }

    /// Parses the whole lines of a file that `part` covers.
    pub fn parse_part(
        source: &'a Source,
        part: Range<usize>,
        code: Code,
    ) -> Result<Self, Diagnostic> {
        let text = &source.text[part.clone()];
        let mut lexer = SliceLexer::new(text.as_bytes());
        let fault = match lexer.exactly_one(next_token, |next, lexer| value(text, next, lexer, 0)) {
            Ok(json) => return Ok(json),
            Err(fault) => fault,
        };
        let stop = text.floor_char_boundary(text.len() - lexer.as_slice().len());
        // A fault in a string is found by reading it, and at the end there is nothing to point at.
        let is_behind = stop == text.len() || matches!(fault, Fault::BadString(_));
        let at = if is_behind { text.floor_char_boundary(stop.saturating_sub(1)) } else { stop };
        let mut span = part.start + at..part.start + at + 1;
        if let Fault::DuplicateKey(key) = &fault {
            span = span_of(key, &source.text).unwrap_or(span);
        }
        let cause = fault.words(&text[..stop], &text[stop..]);
        if matches!(fault, Fault::TooDeep) {
            return Err(source.error(Code::LimitExceeded, span, cause));
        }
        let broken = || source.error(code, span, format!("broken JSON: {cause}"));
        Err(source.conflict(code).unwrap_or_else(broken))
    }
}

impl Fault<'_> {
    /// What is wrong, given the text before and after the place where the lexer stopped.
    fn words(&self, before: &str, after: &str) -> String {
        let before = before.trim();
        let cause = match self {
            Self::TooDeep => {
                return format!(
                    "this JSON is nested deeper than the limit of {DEPTH_LIMIT} levels"
                );
            }
            Self::DuplicateKey(key) => return format!("duplicate key {key:?}"),
            Self::NumberTooLarge => "number out of range",
            _ if before.is_empty() && after.is_empty() => "the file is empty",
            _ if before.is_empty() && after.starts_with("```") => {
                "it starts with a Markdown code fence"
            }
            _ if after.is_empty() => "the text stops short of its end",
            Self::BadNumber => "invalid number",
            Self::BadString(error) => return error.to_string(),
            _ if after.starts_with("NaN") || after.starts_with("Infinity") => {
                "expected a value, and JSON has no NaN or Infinity: write null"
            }
            _ if after.starts_with('/') => "JSON has no comments",
            _ if before.ends_with(',') && after.starts_with([']', '}']) => "trailing comma",
            Self::Expected(Expect::Value | Expect::ValueOrEnd) => "expected a value",
            Self::Expected(Expect::CommaOrEnd) => "expected a comma or a closing bracket",
            Self::Expected(Expect::String) => "a key must be in double quotes",
            Self::Expected(Expect::Colon) => "expected `:`",
            Self::Expected(Expect::Eof) => "more text follows the value",
        };
        cause.to_owned()
    }
}

/// Passes over white space, and gives the next byte. Indentation is a third of a saved receipt, so
/// it is taken four spaces at a time.
fn next_token(lexer: &mut SliceLexer) -> Option<u8> {
    let mut rest = lexer.as_slice();
    loop {
        rest = match rest {
            [b' ', b' ', b' ', b' ', after @ ..] => after,
            [b' ' | b'\n' | b'\r' | b'\t', after @ ..] => after,
            _ => break,
        };
    }
    *lexer = SliceLexer::new(rest);
    rest.first().copied()
}

/// Reads the value that starts with the byte `next`, inside `depth` lists and objects. `text` is
/// all that the lexer was given.
fn value<'a>(
    text: &'a str,
    next: u8,
    lexer: &mut SliceLexer<'a>,
    depth: usize,
) -> Result<Json<'a>, Fault<'a>> {
    match next {
        b'"' => Ok(string(text, lexer.discarded())?),
        b'0'..=b'9' | b'-' => number(lexer),
        b'[' | b'{' if depth == DEPTH_LIMIT => Err(Fault::TooDeep),
        b'[' => array(text, lexer.discarded(), depth + 1),
        b'{' => object(text, lexer.discarded(), depth + 1),
        _ if lexer.strip_prefix(b"null") => Ok(Json::Null),
        _ if lexer.strip_prefix(b"true") => Ok(Json::Bool(true)),
        _ if lexer.strip_prefix(b"false") => Ok(Json::Bool(false)),
        _ => Err(Expect::Value.into()),
    }
}

fn number<'a>(lexer: &mut SliceLexer<'a>) -> Result<Json<'a>, Fault<'a>> {
    let (digits, _) = lexer.num_string().validated().map_err(|_| Fault::BadNumber)?;
    let number: f64 = digits.parse().map_err(|_| Fault::BadNumber)?;
    if !number.is_finite() {
        return Err(Fault::NumberTooLarge);
    }
    Ok(if is_long_integer(digits) { Json::LongInteger(digits) } else { Json::Number(number) })
}

pub(super) fn string<'a>(
    text: &'a str,
    lexer: &mut SliceLexer<'a>,
) -> Result<Json<'a>, StringError> {
    if let Some(plain) = plain_string(text, lexer) {
        return Ok(Json::String(plain.into()));
    }
    let start = lexer.as_slice();
    match lexer.str_string() {
        Err(error) if error.is_unicode_error() => {
            *lexer = SliceLexer::new(start);
            let utf16 = utf16_units(lexer)?;
            let readable = String::from_utf16_lossy(&utf16);
            Ok(Json::CutString(Box::new(CutString { utf16, readable })))
        }
        text => text.map(Json::String),
    }
}

/// Reads the rest of a string that has no escape and no fault, as nearly all have none. The lexer
/// would take it a byte at a time, and then check that it is UTF-8, which `text` already is.
fn plain_string<'a>(text: &'a str, lexer: &mut SliceLexer<'a>) -> Option<&'a str> {
    let rest = lexer.as_slice();
    let (start, length) = (text.len() - rest.len(), memchr::memchr(b'"', rest)?);
    // Not short-circuiting lets the compiler test many bytes at once.
    let is_plain =
        rest[..length].iter().fold(true, |plain, &byte| plain & (byte >= b' ') & (byte != b'\\'));
    if !is_plain {
        return None;
    }
    *lexer = SliceLexer::new(&rest[length + 1..]);
    Some(&text[start..start + length])
}

/// Reads a string as JavaScript holds it, where any `\u` escape is one unit.
fn utf16_units(lexer: &mut SliceLexer) -> Result<Vec<u16>, StringError> {
    lexer.str_fold(
        Vec::new(),
        |plain, units| {
            units.extend(String::from_utf8_lossy(plain).encode_utf16());
            Ok(())
        },
        |lexer, units| {
            units.push(match lexer.take_next().ok_or(escape::Error::Eof)? {
                b'u' => lexer.hex()?,
                letter => lexer.escape(letter)? as u16,
            });
            Ok(())
        },
    )
}

fn array<'a>(
    text: &'a str,
    lexer: &mut SliceLexer<'a>,
    depth: usize,
) -> Result<Json<'a>, Fault<'a>> {
    let mut items = Vec::new();
    lexer.seq(b']', next_token, |next, lexer| {
        value(text, next, lexer, depth).map(|item| items.push(item))
    })?;
    Ok(Json::Array(items))
}

fn object<'a>(
    text: &'a str,
    lexer: &mut SliceLexer<'a>,
    depth: usize,
) -> Result<Json<'a>, Fault<'a>> {
    let mut members = Vec::new();
    lexer.seq(b'}', next_token, |next, lexer| {
        lexer.expect(|_| Some(next), b'"').ok_or(Expect::String)?;
        let key = match plain_string(text, lexer) {
            Some(plain) => Cow::Borrowed(plain),
            None => lexer.str_string()?,
        };
        lexer.expect(next_token, b':').ok_or(Expect::Colon)?;
        let next = next_token(lexer).ok_or(Expect::Value)?;
        value(text, next, lexer, depth).map(|value| members.push((key, value)))
    })?;
    Json::object(members).map_err(Fault::DuplicateKey)
}

fn utf16_order(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        None => a.len().cmp(&b.len()),
        // UTF-8 and UTF-16 order differ only from U+E000 up.
        Some((x, y)) if x < 0xee || y < 0xee => x.cmp(&y),
        Some(_) => a.encode_utf16().cmp(b.encode_utf16()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostic::FileName;

    fn parse(text: &str) -> Result<serde_json::Value, Diagnostic> {
        let source = Source::new(FileName::AsTyped("a.json".into()), text);
        Json::parse(&source, Code::InvalidReceipt).map(|json| json.to_value())
    }

    #[test]
    fn each_slip_is_named_and_located() {
        for (text, column, words) in [
            ("[1, 2,]", 7, "trailing comma"),
            ("{\"a\": 1, }", 10, "trailing comma"),
            ("{'a': 1}", 2, "double quotes"),
            ("[1 2]", 4, "expected a comma"),
            ("[1, // two", 5, "no comments"),
            ("[NaN]", 2, "expected a value"),
            ("[1.]", 4, "invalid number"),
            ("[1e999]", 7, "out of range"),
            ("[\"C:\\data\"]", 6, "invalid escape"),
            ("[\"é", 3, "stops short"),
            ("{} {}", 4, "more text"),
            ("```json", 1, "code fence"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.message.contains(words), "{text}: {}", error.message);
            assert_eq!(error.position().unwrap().column, column, "{text}");
        }
    }

    #[test]
    fn the_depth_limit_is_inclusive() {
        let nested = |depth| parse(&["[".repeat(depth), "]".repeat(depth)].concat());
        assert!(nested(DEPTH_LIMIT).is_ok());
        assert_eq!(nested(DEPTH_LIMIT + 1).unwrap_err().code, Code::LimitExceeded);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_damaged_text_is_refused_exactly_when_serde_json_refuses_it(
            at in 0..70usize,
            cut in 0..3usize,
            added in "[\\]\\[{}\",:\\\\0-9eE.+ \n\u{1}é-]{0,2}",
        ) {
            let mut text = r#"{"one": [0, -1.5e+3, true, null], "second": {"x": "a\n\u00e9"}, "": false}"#.to_owned();
            text.replace_range(at..at + cut, &added);
            let theirs = serde_json::from_str::<serde_json::Value>(&text);
            prop_assert_eq!(parse(&text).is_ok(), theirs.is_ok(), "{}", text);
        }
    }
}
