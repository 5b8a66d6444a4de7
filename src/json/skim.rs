//! Reads chosen parts of JSON from a stream, so that a log's transcripts are never in memory.
//!
//! It takes Python's `NaN` and `Infinity`, as null. What it passes over is checked only as far as
//! finding its end needs.

use std::borrow::Cow;
use std::io::{self, Read};

use hifijson::num::Lex as _;
use hifijson::token::Lex as _;
use hifijson::{Expect, Read as _, SliceLexer};

use super::parse::{DEPTH_LIMIT, string};
use super::tree::{Json, is_long_integer};
use crate::text::sha256;

/// The most that is kept of one stream, in bytes of memory.
const KEPT_LIMIT: usize = 192 << 20;

/// The parts of a value to keep. A list is kept as its items are.
pub enum Shape {
    Whole,
    /// Its hash, which says whether two values are the same. Null stays null.
    Digest,
    /// Only if it is a number, true or false.
    Number,
    Members(Vec<(&'static str, Shape)>),
}

impl Shape {
    /// From paths with spaces between them, such as `samples.scores.*.value`. `*` is any other
    /// member. A path that ends in `#` keeps a digest, and one that ends in `=` a number.
    pub fn of(paths: impl IntoIterator<Item = &'static str>) -> Self {
        let mut root = Self::Members(Vec::new());
        for path in paths.into_iter().flat_map(str::split_whitespace) {
            let names = path.trim_end_matches(['#', '=']).split('.');
            *names.fold(&mut root, Self::member) = match path.chars().last() {
                Some('#') => Self::Digest,
                Some('=') => Self::Number,
                _ => Self::Whole,
            };
        }
        root
    }

    /// What is kept of one member, if anything.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Members(members) = self else { return None };
        members.iter().find(|(own, _)| *own == name).map(|(_, shape)| shape)
    }

    fn member(&mut self, name: &'static str) -> &mut Self {
        if !matches!(self, Self::Members(_)) {
            *self = Self::Members(Vec::new());
        }
        let Self::Members(members) = self else { return self };
        let place = members.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            members.push((name, Self::Whole));
            members.len() - 1
        });
        &mut members[place].1
    }
}

/// Why a stream could not be read, in words.
pub struct Broken(pub String);

impl From<Expect> for Broken {
    fn from(expected: Expect) -> Self {
        Self(format!("expected {expected}"))
    }
}

pub struct Skimmer<R> {
    reader: R,
    buffer: Vec<u8>,
    /// How much of `buffer` has been read.
    at: usize,
    /// Those before `buffer`.
    lines: usize,
    kept: usize,
    error: Option<io::Error>,
    /// The last string or number, as it is written.
    token: Vec<u8>,
}

impl<R: Read> hifijson::Read for Skimmer<R> {
    fn peek_next(&mut self) -> Option<u8> {
        self.buffer.get(self.at).copied().or_else(|| self.refill())
    }

    fn take_next(&mut self) -> Option<u8> {
        self.peek_next().inspect(|_| self.at += 1)
    }
}

impl<R: Read> Skimmer<R> {
    pub fn new(reader: R) -> Self {
        let (buffer, token) = (Vec::new(), Vec::new());
        Self { reader, buffer, at: 0, lines: 0, kept: 0, error: None, token }
    }

    /// The next value of the stream, or nothing at its end.
    pub fn next(&mut self, shape: &Shape) -> Result<Option<Json<'static>>, Broken> {
        let value = self.ws_peek().map(|next| self.value(next, shape, 0)).transpose();
        match (self.error.take(), value) {
            (Some(error), _) => Err(Broken(format!("this file cannot be read: {error}"))),
            (None, Err(_)) if self.kept > KEPT_LIMIT => Err(Broken(format!(
                "the results in this file, without its transcripts, are past the limit of {} MiB",
                KEPT_LIMIT >> 20
            ))),
            (None, Err(Broken(cause))) => {
                let is_cut = self.peek_next().is_none();
                let cause = if is_cut { "the text stops short of its end" } else { &cause };
                let line = 1 + self.lines + line_ends(&self.buffer[..self.at]);
                Err(Broken(format!("broken JSON on line {line}: {cause}")))
            }
            (None, value) => value,
        }
    }

    /// The stream's only value.
    pub fn only(&mut self, shape: &Shape) -> Result<Json<'static>, Broken> {
        match (self.next(shape)?, self.next(&Shape::Number)?) {
            (Some(value), None) => Ok(value),
            (None, _) => Err(Broken("broken JSON: the file is empty".to_owned())),
            _ => Err(Broken("broken JSON: more text follows the value".to_owned())),
        }
    }

    #[cold]
    fn refill(&mut self) -> Option<u8> {
        self.lines += line_ends(&self.buffer);
        self.buffer.clear();
        self.at = 0;
        if let Err(error) = self.reader.by_ref().take(1 << 16).read_to_end(&mut self.buffer) {
            self.error = Some(error);
        }
        self.buffer.first().copied()
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Broken> {
        self.kept += bytes;
        if self.kept > KEPT_LIMIT { Err(Broken(String::new())) } else { Ok(()) }
    }

    /// Reads a string from its opening quote. If it is `kept`, `token` then has the rest of it.
    fn pass_string(&mut self, kept: bool) -> Result<(), Broken> {
        self.expect(Self::peek_next, b'"').ok_or(Expect::String)?;
        self.token.clear();
        let mut is_escaped = false;
        loop {
            self.peek_next().ok_or(Expect::String)?;
            let rest = &self.buffer[self.at..];
            let stop = if is_escaped { Some(0) } else { memchr::memchr2(b'"', b'\\', rest) };
            let part = stop.map_or(rest, |stop| &rest[..=stop]);
            let last = part.last().copied().filter(|_| !is_escaped);
            self.at += part.len();
            if kept {
                self.token.extend(part);
                if self.token.len() > KEPT_LIMIT / 4 {
                    self.spend(KEPT_LIMIT + 1)?;
                }
            }
            is_escaped = last == Some(b'\\');
            if last == Some(b'"') {
                return Ok(());
            }
        }
    }

    /// The string that `token` holds.
    fn text(&mut self) -> Result<String, Broken> {
        let token =
            str::from_utf8(&self.token).map_err(|_| Broken("it is not UTF-8".to_owned()))?;
        let text = string(token, &mut SliceLexer::new(token.as_bytes()))
            .map_err(|error| Broken(error.to_string()))?;
        let text = text.as_str().unwrap_or_default().to_owned();
        self.spend(text.len()).map(|()| text)
    }

    /// A number, true, false or null.
    fn word(&mut self) -> Result<Json<'static>, Broken> {
        let mut token = std::mem::take(&mut self.token);
        token.clear();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        while token.len() < 400 && self.peek_next().as_ref().is_some_and(is_part) {
            token.extend(self.take_next());
        }
        self.token = token;
        Ok(match str::from_utf8(&self.token).unwrap_or_default() {
            "null" | "NaN" | "Infinity" | "-Infinity" => Json::Null,
            "true" => Json::Bool(true),
            "false" => Json::Bool(false),
            digits if is_long_integer(digits) => Json::String(digits.to_owned().into()),
            digits => {
                let is_json = SliceLexer::new(digits.as_bytes()).num_ignore().validate().is_ok();
                let number = digits.parse().ok().filter(|x: &f64| is_json && x.is_finite());
                Json::Number(number.ok_or(Expect::Value)?)
            }
        })
    }

    fn pass_over(&mut self, next: u8) -> Result<(), Broken> {
        if !matches!(next, b'"' | b'[' | b'{') {
            return self.word().map(drop);
        }
        let mut depth = 0usize;
        loop {
            self.peek_next().ok_or(Expect::CommaOrEnd)?;
            let rest = &self.buffer[self.at..];
            let is_mark = |byte: &u8| matches!(byte, b'"' | b'[' | b']' | b'{' | b'}');
            self.at += rest.iter().position(is_mark).unwrap_or(rest.len());
            match self.buffer.get(self.at) {
                None => continue,
                Some(b'"') => self.pass_string(false)?,
                Some(b'[' | b'{') => (depth, self.at) = (depth + 1, self.at + 1),
                Some(_) => (depth, self.at) = (depth - 1, self.at + 1),
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn value(&mut self, next: u8, shape: &Shape, depth: usize) -> Result<Json<'static>, Broken> {
        self.spend(size_of::<(Cow<str>, Json)>())?;
        match (next, shape) {
            (b'"' | b'[' | b'{', Shape::Digest) => {
                let kept = self.kept;
                let whole = self.value(next, &Shape::Whole, depth)?;
                self.kept = kept + 64;
                Ok(Json::String(sha256(whole.canonical(None, 0)).into()))
            }
            (b'"', Shape::Whole) => {
                self.pass_string(true)?;
                Ok(Json::String(self.text()?.into()))
            }
            (b'"', _) | (b'[' | b'{', Shape::Number) => self.pass_over(next).map(|()| Json::Null),
            (b'[' | b'{', _) if depth == DEPTH_LIMIT => {
                Err(Broken(format!("it is nested deeper than the limit of {DEPTH_LIMIT} levels")))
            }
            (b'[', _) => {
                let mut items = Vec::new();
                self.discarded().seq(b']', Self::ws_peek, |next, own| {
                    own.value(next, shape, depth + 1).map(|item| items.push(item))
                })?;
                Ok(Json::Array(items))
            }
            (b'{', _) => self.object(shape, depth + 1),
            _ => self.word(),
        }
    }

    fn object(&mut self, shape: &Shape, depth: usize) -> Result<Json<'static>, Broken> {
        let mut members: Vec<(Cow<str>, _)> = Vec::new();
        self.discarded().seq(b'}', Self::ws_peek, |_, own| {
            own.pass_string(true)?;
            own.expect(Self::ws_peek, b':').ok_or(Expect::Colon)?;
            let next = own.ws_peek().ok_or(Expect::Value)?;
            let (name, inner) = match shape {
                Shape::Members(wanted) => {
                    let find = |key: &[u8]| wanted.iter().find(|(own, _)| own.as_bytes() == key);
                    match find(&own.token[..own.token.len() - 1]).or_else(|| find(b"*")) {
                        Some((name, inner)) => (*name, inner),
                        None => return own.pass_over(next),
                    }
                }
                whole => ("*", whole),
            };
            if matches!((next, inner), (b'"' | b'[' | b'{', Shape::Number)) {
                return own.pass_over(next);
            }
            let key = if name == "*" { own.text()?.into() } else { name.into() };
            own.value(next, inner, depth).map(|value| members.push((key, value)))
        })?;
        members.shrink_to_fit();
        Json::object(members).map_err(|key| Broken(format!("duplicate key {key:?}")))
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn skim(text: &str, paths: &'static str) -> Result<serde_json::Value, String> {
        let json = Skimmer::new(text.as_bytes()).only(&Shape::of([paths]));
        json.map(|json| json.to_value()).map_err(|Broken(cause)| cause)
    }

    #[test]
    fn only_the_named_parts_are_kept() {
        let text = r#"{"a": [{"x": NaN, "y": "}\\"}, {"x": "\ud83d\n"}], "b": {"n": 1, "t": "no"}, "c": [{}]}"#;
        let kept = json!({ "a": [{ "x": null }, { "x": "\u{fffd}\n" }], "b": { "n": 1.0 } });
        assert_eq!(skim(text, "a.x b.*="), Ok(kept));
        let digest = |text| skim(text, "a#").unwrap();
        assert_eq!(digest(r#"{"a": {"x": 1, "y": 2}}"#), digest(r#"{"a":{"y":2.0,"x":1}}"#));
        assert_ne!(digest(r#"{"a": {"x": 1}}"#), digest(r#"{"a": {"x": 2}}"#));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, words) in [
            ("{\n\"b\": [\"cut", "line 2: the text stops short"),
            ("{\"a\": 1, \"a\": 2} ", "duplicate key"),
            ("{\"a\": inf}", "expected value"),
            ("{} {}", "more text"),
            (&"[".repeat(200), "deeper than"),
        ] {
            assert!(skim(text, "a").unwrap_err().contains(words), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_string_may_cross_the_end_of_the_buffer(pad in 65_490..65_530usize, text in "[\"\\\\é}a\n]{0,12}") {
            let file = json!({ "a": " ".repeat(pad), "b": [text], "c": text }).to_string();
            prop_assert_eq!(skim(&file, "c"), Ok(json!({ "c": text })));
        }
    }
}
