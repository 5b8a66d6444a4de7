//! Reading TOML so that a mistake is located and, where possible, answered with a suggestion.

use std::ops::Range;

use chrono::NaiveDate;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::toml_value::{SettingsError, TomlValue, UnknownName};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// Parses the TOML that stands in `part` of a file. Spans in the result are offsets into the file.
pub fn parse<T: DeserializeOwned>(
    source: &Source,
    part: Range<usize>,
    code: Code,
) -> Result<T, Diagnostic> {
    let text = " ".repeat(part.start) + &source.text[part.clone()];
    let table = DeTable::parse(&text).map_err(|error| {
        syntax_error(source, place_in(&part, error.span()), code, error.message())
    })?;
    settings(source, &part, table, code)
}

/// A mistake in the whole, such as a missing setting, is shown at its start.
fn place_in(part: &Range<usize>, span: Option<Range<usize>>) -> Range<usize> {
    match span {
        Some(span) if span.start >= part.start => span,
        _ => part.start..part.start,
    }
}

/// The settings in a table that was parsed from `part` of a file.
pub fn settings<T: DeserializeOwned>(
    source: &Source,
    part: &Range<usize>,
    table: Spanned<DeTable>,
    code: Code,
) -> Result<T, Diagnostic> {
    let root = TomlValue { span: table.span(), value: DeValue::Table(table.into_inner()) };
    T::deserialize(root).map_err(|SettingsError { message, span, unknown }| {
        let error = source.error(code, place_in(part, span), message);
        match unknown {
            Some(UnknownName { typed, known, .. })
                if typed == "published" && known.contains(&"draft") =>
            {
                error
                    .help("to keep a page off the site, set `draft` to true; otherwise remove this")
            }
            Some(UnknownName { noun, typed, known }) => error
                .suggest(&typed, known.iter().copied())
                .note(format!("the {noun}s here are {}", known.join(", "))),
            None => error,
        }
    })
}

/// The parser's own message, with help if the line shows one of the usual slips.
fn syntax_error(source: &Source, span: Range<usize>, code: Code, message: &str) -> Diagnostic {
    let line_start = source.line_start(source.line_of(span.start));
    let line = source.text[line_start..].lines().next().unwrap_or_default();
    if line.starts_with("```") {
        return source.error(code, span, "this is a Markdown code fence");
    }
    let follows_backslash = line.find('\\').is_some_and(|at| line_start + at <= span.start);
    let error = source.error(code, span, message);
    if follows_backslash {
        error.help("write paths with `/`, or put them in 'single quotes'")
    } else if line.contains(['“', '”', '‘', '’']) {
        error.help("TOML needs straight quotes")
    } else if line.contains('\u{a0}') {
        error.help("this line has a no-break space")
    } else if line.contains(':') && !line.contains('=') {
        error.help("this is TOML: write `name = \"value\"`")
    } else {
        error
    }
}

/// A day, written bare or in quotes. A time of day after it is ignored.
#[derive(Debug, Clone, Copy)]
pub struct Day(pub NaiveDate);

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::Datetime(datetime) => datetime.to_string(),
            toml::Value::String(text) => text,
            _ => String::new(),
        };
        let day = text.trim().split(['T', ' ']).next().filter(|day| day.find('-') == Some(4));
        day.and_then(|day| day.parse().ok())
            .map(Self)
            .ok_or_else(|| D::Error::custom("write the date as year-month-day, such as 2026-07-28"))
    }
}

/// One string or a list of them.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum Several {
    One(String),
    Many(Vec<String>),
}

impl Several {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}
