//! The tree, and looking things up in it.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// A whole number with more digits than an `f64` is sure to hold, such as an id, as written.
    LongInteger(&'a str),
    /// Borrowed exactly when the text has no escape in it.
    String(Cow<'a, str>),
    CutString(Box<CutString>),
    Array(Vec<Json<'a>>),
    /// Sorted by key, in UTF-16 order.
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

/// A string with half of a surrogate pair in it, such as `"done \ud83d"`. JavaScript writes one
/// when it cuts a text in the middle of an emoji. A Rust string cannot hold it.
#[derive(Debug, Clone, PartialEq)]
pub struct CutString {
    /// Exactly what was written, which is what is hashed.
    pub utf16: Vec<u16>,
    /// With U+FFFD in place of each half.
    pub readable: String,
}

impl Json<'_> {
    /// The member of an object, with its key as it stands in the text.
    pub fn member(&self, name: &str) -> Option<(&str, &Self)> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(key, _)| key == name).map(|(key, value)| (key.as_ref(), value))
    }

    pub fn get(&self, name: &str) -> &Self {
        self.member(name).map_or(&Json::Null, |(_, value)| value)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            Self::CutString(cut) => Some(&cut.readable),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::LongInteger(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The items of an array; none for anything else.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// The members of an object; none for anything else.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let members = if let Self::Object(members) = self { &members[..] } else { &[] };
        members.iter().map(|(key, value)| (key.as_ref(), value))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn has_long_integer(&self) -> bool {
        match self {
            Self::LongInteger(_) => true,
            Self::Array(items) => items.iter().any(Self::has_long_integer),
            Self::Object(members) => members.iter().any(|(_, value)| value.has_long_integer()),
            _ => false,
        }
    }

    /// Every number becomes an `f64`, but for a long integer. That stays an integer or, beyond 64
    /// bits, becomes its digits as text.
    pub fn to_value(&self) -> Value {
        self.convert(|digits| {
            let integer =
                digits.parse::<u64>().map(Value::from).or(digits.parse::<i64>().map(Value::from));
            integer.unwrap_or_else(|_| digits.into())
        })
    }

    /// Every number becomes an `f64`, as in JavaScript.
    pub fn to_rounded_value(&self) -> Value {
        self.convert(|digits| digits.parse::<f64>().ok().into())
    }

    fn convert(&self, long: fn(&str) -> Value) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::LongInteger(digits) => long(digits),
            Self::String(text) => text.as_ref().into(),
            Self::CutString(cut) => cut.readable.as_str().into(),
            Self::Array(items) => items.iter().map(|item| item.convert(long)).collect(),
            Self::Object(members) => {
                members.iter().map(|(key, value)| (key.to_string(), value.convert(long))).collect()
            }
        }
    }
}

/// Whether a number, as written, is a whole one of more than 15 digits.
pub fn is_long_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.len() > 15 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Where `part` lies in `text`, if it is a slice of it.
pub fn span_of(part: &str, text: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then_some(start..start + part.len())
}
