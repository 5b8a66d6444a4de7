//! A JSON tree that borrows from its text, refuses duplicate keys and knows where each key stands.
//!
//! `serde_json::Value` does none of the three.

mod canonical;

use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

#[derive(Debug, Clone, PartialEq)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// Borrowed exactly when the text has no escape in it.
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    /// Sorted by key, in UTF-16 order.
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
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
        let duplicate = Cell::new(None);
        let mut parser = serde_json::Deserializer::from_str(text);
        let parsed = Seed(&duplicate).deserialize(&mut parser);
        parsed.and_then(|json| parser.end().map(|()| json)).map_err(|error| {
            let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at =
                part.start + lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let span =
                duplicate.get().and_then(|key| span_of(key, &source.text)).unwrap_or(at..at + 1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            if cause.starts_with("recursion limit") {
                let message = "this JSON is nested deeper than the limit of 127 levels";
                return source.error(Code::LimitExceeded, span, message);
            }
            let cause = match cause {
                _ if text.trim().is_empty() => "the file is empty",
                _ if text.starts_with("```") => "it starts with a Markdown code fence",
                _ if error.is_eof() => "the text stops short of its end",
                _ if text
                    .get(span.start - part.start..)
                    .is_some_and(|rest| rest.starts_with('/')) =>
                {
                    "JSON has no comments"
                }
                cause => cause,
            };
            source
                .conflict(code)
                .unwrap_or_else(|| source.error(code, span, format!("broken JSON: {cause}")))
        })
    }

    /// The member of an object, with its key as it stands in the text.
    pub fn member(&self, name: &str) -> Option<(&str, &Self)> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(key, _)| key == name).map(|(key, value)| (key.as_ref(), value))
    }

    pub fn get(&self, name: &str) -> &Self {
        self.member(name).map_or(&Json::Null, |(_, value)| value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The items of an array; none for anything else.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn to_value(&self) -> serde_json::Value {
        match self {
            Self::Null => serde_json::Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::String(text) => text.as_ref().into(),
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
            Self::Object(members) => {
                members.iter().map(|(key, value)| (key.to_string(), value.to_value())).collect()
            }
        }
    }
}

/// Where `part` lies in `text`, if it is a slice of it.
pub fn span_of(part: &str, text: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then_some(start..start + part.len())
}

fn utf16_order(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        None => a.len().cmp(&b.len()),
        // UTF-8 and UTF-16 order differ only from U+E000 up.
        Some((x, y)) if x < 0xee || y < 0xee => x.cmp(&y),
        Some(_) => a.encode_utf16().cmp(b.encode_utf16()),
    }
}

/// Builds the tree, and leaves a duplicate key in the cell so that the error can point at it.
#[derive(Clone, Copy)]
struct Seed<'s, 'a>(&'s Cell<Option<&'a str>>);

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Json<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Json<'a>, D::Error> {
        parser.deserialize_any(self)
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Json<'a>, A::Error> {
        let mut members = Vec::new();
        while let Some(Key(key)) = access.next_key()? {
            members.push((key, access.next_value_seed(self)?));
        }
        members.sort_by(|a, b| utf16_order(&a.0, &b.0));
        if let Some([_, (key, _)]) = members.array_windows().find(|[a, b]| a.0 == b.0) {
            if let Cow::Borrowed(key) = key {
                self.0.set(Some(key));
            }
            return Err(de::Error::custom(format!("duplicate key {key:?}")));
        }
        Ok(Json::Object(members))
    }
}
