//! Turns parsed TOML into Rust types, with errors that are data rather than sentences.
//!
//! When a setting is mistyped, serde tells the error type which names it expected. The `toml`
//! crate's error keeps only a finished sentence. `SettingsError` keeps the names, so that `stict = true`
//! can be answered with "did you mean `strict`?". To have serde use `SettingsError`, this file walks
//! tables, lists and strings itself. It leaves every other value to `toml`.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Why valid TOML is not a valid set of settings.
#[derive(Debug)]
pub struct SettingsError {
    pub message: String,
    pub span: Option<Range<usize>>,
    pub unknown: Option<UnknownName>,
}

#[derive(Debug)]
pub struct UnknownName {
    /// "setting" or "choice".
    pub noun: &'static str,
    pub typed: String,
    pub known: &'static [&'static str],
}

impl SettingsError {
    fn unknown(noun: &'static str, typed: &str, known: &'static [&'static str]) -> Self {
        Self {
            unknown: Some(UnknownName { noun, typed: typed.to_owned(), known }),
            ..Self::custom(format!("`{typed}` is not a known {noun}"))
        }
    }

    /// Places the error at `span`, unless a value further in has already placed it.
    fn within(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

impl Error for SettingsError {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None, unknown: None }
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("setting", typed, known)
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("choice", typed, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format!("`{name}` must be set"))
    }
}

impl From<toml::de::Error> for SettingsError {
    fn from(error: toml::de::Error) -> Self {
        Self { message: error.message().to_owned(), span: error.span(), unknown: None }
    }
}

impl Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SettingsError {}

/// A value, and where it was written.
pub struct TomlValue<'a> {
    pub value: DeValue<'a>,
    pub span: Range<usize>,
}

impl<'a> From<Spanned<DeValue<'a>>> for TomlValue<'a> {
    fn from(spanned: Spanned<DeValue<'a>>) -> Self {
        Self { span: spanned.span(), value: spanned.into_inner() }
    }
}

impl<'a> IntoDeserializer<'a, SettingsError> for TomlValue<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for TomlValue<'a> {
    type Error = SettingsError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, SettingsError> {
        let result = match self.value {
            DeValue::Table(table) => {
                visitor.visit_map(Entries { rest: table.into_iter(), value: None })
            }
            DeValue::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Self::from)))
            }
            DeValue::String(text) => visitor.visit_str(&text),
            other => {
                let toml = Spanned::new(self.span, other).into_deserializer();
                return Ok(toml.deserialize_any(visitor)?);
            }
        };
        result.map_err(|error| error.within(self.span))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SettingsError> {
        if let DeValue::String(text) = self.value {
            return visitor.visit_enum(text.into_deserializer());
        }
        let toml = Spanned::new(self.span, self.value).into_deserializer();
        Ok(toml.deserialize_enum(name, choices, visitor)?)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SettingsError> {
        if is_spanned(name) {
            let span = self.span.clone();
            return visitor.visit_map(SpannedDeserializer::new(self, span));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, SettingsError> {
        match &self.value {
            DeValue::Array(items) if items.len() != length => {
                let message =
                    format!("this list needs exactly {length} items, and has {}", items.len());
                Err(SettingsError::custom(message).within(self.span))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    /// TOML has no null: a value that is written is there.
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, SettingsError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, SettingsError> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple_struct map identifier ignored_any
    }
}

/// A table's entries. Serde asks for a key and then for its value.
struct Entries<'a> {
    rest: <DeTable<'a> as IntoIterator>::IntoIter,
    /// The value of the last key that was asked for.
    value: Option<TomlValue<'a>>,
}

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = SettingsError;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, SettingsError> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value.into());
        let key = TomlValue { span: key.span(), value: DeValue::String(key.into_inner()) };
        read(seed, key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, SettingsError> {
        read(seed, self.value.take().ok_or_else(|| SettingsError::custom("this value has no key"))?)
    }
}

fn read<'a, S: DeserializeSeed<'a>>(
    seed: S,
    value: TomlValue<'a>,
) -> Result<S::Value, SettingsError> {
    let span = value.span.clone();
    seed.deserialize(value).map_err(|error| error.within(span))
}
