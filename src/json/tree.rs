//! The tree, and looking things up in it.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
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
            Self::CutString(cut) => cut.readable.as_str().into(),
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
