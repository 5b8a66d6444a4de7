//! Reading TOML so that a mistake is located and, where possible, answered with a suggestion.

use std::ops::Range;

use chrono::NaiveDate;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// Parses the TOML that stands in `part` of a file. Spans in the result are offsets into the file.
pub fn parse<T: DeserializeOwned>(
    source: &Source,
    part: Range<usize>,
    code: Code,
) -> Result<T, Diagnostic> {
    let text = " ".repeat(part.start) + &source.text[part.clone()];

    toml::from_str(&text).map_err(|error| {
        let span =
            error.span().filter(|span| span.start >= part.start).unwrap_or(part.start..part.start);
        let message = error.message().trim();
        let line = source.text[source.line_start(source.line_of(span.start))..]
            .lines()
            .next()
            .unwrap_or_default();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let error = |message: String| source.error(code, span.clone(), message);
        match quoted.split_first() {
            Some((typed, known)) if message.starts_with("unknown ") => {
                let what = if message.starts_with("unknown field") { "setting" } else { "choice" };
                error(format!("`{typed}` is not a known {what}"))
                    .suggest(typed, known.iter().copied())
                    .note(format!("the {what}s here are {}", known.join(", ")))
            }
            Some((field, _)) if message.starts_with("missing field") => {
                error(format!("`{field}` must be set"))
            }
            _ if line.contains('\\') && message.contains("escape") => error(message.to_owned())
                .help("write paths with `/`, or put them in 'single quotes'"),
            _ if line.contains(['“', '”', '‘', '’']) => {
                error(message.to_owned()).help("TOML needs straight quotes")
            }
            _ if line.contains('\u{a0}') => {
                error(message.to_owned()).help("this line has a no-break space")
            }
            _ if line.starts_with("```") => error("this is a Markdown code fence".to_owned()),
            _ if line.contains(':') && !line.contains('=') => {
                error(message.to_owned()).help("this is TOML: write `name = \"value\"`")
            }
            _ => error(message.to_owned()),
        }
    })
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
