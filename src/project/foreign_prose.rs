//! The prose in the front matter of a file that another generator may read.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

use super::Inline;

/// The settings that other generators show to readers.
const SHOWN: [&str; 5] = ["title", "description", "subtitle", "summary", "excerpt"];

/// The value of a setting of any shape.
#[derive(Default)]
pub struct ForeignProse {
    text: Option<String>,
    /// If it is a table, its own shown settings, by their names in lower case.
    own: Vec<(String, Inline)>,
    /// Those of the tables below it, at any depth.
    nested: Vec<Inline>,
}

impl ForeignProse {
    pub fn take(&mut self, name: &str) -> Option<Inline> {
        let place = self.own.iter().position(|(own, _)| own == name)?;
        Some(self.own.remove(place).1)
    }

    pub fn into_all(self) -> impl Iterator<Item = Inline> {
        self.own.into_iter().map(|(_, text)| text).chain(self.nested)
    }
}

impl<'de> Deserialize<'de> for ForeignProse {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for ForeignProse {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any setting")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self { text: Some(text.to_owned()), ..self })
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Self>()? {
            self.nested.extend(item.into_all());
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut settings: A) -> Result<Self, A::Error> {
        while let Some(name) = settings.next_key::<String>()? {
            let name = name.to_lowercase();
            let value = if SHOWN.contains(&name.as_str()) {
                let value: Spanned<Self> = settings.next_value()?;
                let (span, mut value) = (value.span(), value.into_inner());
                self.own.extend(value.text.take().map(|text| (name, Spanned::new(span, text))));
                value
            } else {
                settings.next_value()?
            };
            self.nested.extend(value.into_all());
        }
        Ok(self)
    }
}
