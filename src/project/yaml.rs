//! Reads YAML into the tree that TOML is read into, so that both give the same settings and errors.

use std::borrow::Cow;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

const DEEPEST: usize = 32;

/// The settings that are texts even where they look like a number or a flag, as in `title: 2026`.
const TEXTS: [&str; 5] = ["title", "description", "author", "name", "model"];

/// Parses the YAML that stands in `part` of a file. Spans in the result are offsets into the file.
pub fn table(
    source: &Source,
    part: Range<usize>,
    code: Code,
) -> Result<Spanned<DeTable<'_>>, Diagnostic> {
    let text = &source.text[part.clone()];
    let offsets = text.char_indices().map(|(at, _)| part.start + at).chain([part.end]).collect();
    let mut reader = YamlReader { source, code, events: Parser::new_from_str(text), offsets };
    let (first, span) = reader.next()?;
    if first == Event::StreamEnd {
        return Ok(Spanned::new(span, DeTable::new()));
    }
    let Some(DeValue::Table(table)) = reader.value(first, &span, 0)? else {
        return Err(source.error(code, span, "write each setting as `name: value`"));
    };
    match reader.next()? {
        (Event::StreamEnd, _) => Ok(Spanned::new(span, table)),
        (_, rest) => Err(source.error(code, rest, "this is after the end of the settings")),
    }
}

struct YamlReader<'a> {
    source: &'a Source,
    code: Code,
    events: Parser<'a, StrInput<'a>>,
    /// The parser counts characters. This is where each stands in the file.
    offsets: Vec<usize>,
}

impl<'a> YamlReader<'a> {
    fn offset(&self, character: usize) -> usize {
        self.offsets[character.min(self.offsets.len() - 1)]
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Diagnostic> {
        loop {
            match self.events.next() {
                Some(Ok((
                    Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd,
                    _,
                ))) => {}
                Some(Ok((event, span))) => {
                    let [start, end] = [span.start, span.end].map(|it| self.offset(it.index()));
                    return Ok((event, start..end));
                }
                Some(Err(error)) => {
                    let at = self.offset(error.marker().index());
                    let error = self.source.error(self.code, at..at, error.info());
                    return Err(error.help("this is YAML: a text with `: ` in it, or with a sign such as `[` or `*` at its start, needs quotes"));
                }
                None => return Ok((Event::StreamEnd, 0..0)),
            }
        }
    }

    /// The value that starts with `first`. Nothing for null, which leaves a setting unset.
    fn value(
        &mut self,
        first: Event<'a>,
        span: &Range<usize>,
        depth: usize,
    ) -> Result<Option<DeValue<'a>>, Diagnostic> {
        let error = |message: &str| Err(self.source.error(self.code, span.clone(), message));
        match first {
            _ if depth > DEEPEST => error("this is nested more than the limit of 32 levels deep"),
            Event::Scalar(text, ScalarStyle::Plain, _, None) => {
                Ok(plain_scalar(text, self.source.text.get(span.clone()).unwrap_or_default()))
            }
            Event::Scalar(text, ..) => Ok(Some(DeValue::String(text))),
            Event::SequenceStart(..) => self.list(depth).map(Some),
            Event::MappingStart(..) => self.mapping(depth).map(Some),
            _ => error("an alias is not read here: write its value out"),
        }
    }

    fn list(&mut self, depth: usize) -> Result<DeValue<'a>, Diagnostic> {
        let mut items = DeArray::new();
        loop {
            let (first, span) = self.next()?;
            if first == Event::SequenceEnd {
                return Ok(DeValue::Array(items));
            }
            if let Some(item) = self.value(first, &span, depth + 1)? {
                items.push(Spanned::new(span, item));
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<DeValue<'a>, Diagnostic> {
        let mut table = DeTable::new();
        loop {
            let name = match self.next()? {
                (Event::MappingEnd, _) => return Ok(DeValue::Table(table)),
                (Event::Scalar(name, ..), span) => Spanned::new(span, name),
                (_, span) => return Err(self.source.error(self.code, span, "this is not a name")),
            };
            if table.contains_key(&name) {
                return Err(self.source.error(self.code, name.span(), "this is set twice"));
            }
            let (first, span) = self.next()?;
            if let Some(value) = self.value(first, &span, depth + 1)? {
                let typed = self.source.text.get(span.clone()).unwrap_or_default();
                let value = as_setting(name.get_ref(), value, typed);
                table.insert(name, Spanned::new(span, value));
            }
        }
    }
}

/// A value without quotes. What TOML would not take for a number is a text, so an id keeps its leading zeros.
fn plain_scalar<'a>(text: Cow<'a, str>, typed: &'a str) -> Option<DeValue<'a>> {
    Some(match &*text {
        "" | "~" | "null" | "Null" | "NULL" => return None,
        "true" | "True" | "TRUE" => DeValue::Boolean(true),
        "false" | "False" | "FALSE" => DeValue::Boolean(false),
        _ => match DeValue::parse(typed).map(Spanned::into_inner) {
            Ok(number @ (DeValue::Integer(_) | DeValue::Float(_))) => number,
            _ => DeValue::String(text),
        },
    })
}

/// YAML leaves the type of a value without quotes to whatever reads it.
fn as_setting<'a>(name: &str, value: DeValue<'a>, typed: &'a str) -> DeValue<'a> {
    let is = |words: [&str; 2]| words.iter().any(|word| typed.eq_ignore_ascii_case(word));
    match value {
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) if TEXTS.contains(&name) => {
            DeValue::String(typed.into())
        }
        DeValue::String(_) if name == "draft" && is(["yes", "on"]) => DeValue::Boolean(true),
        DeValue::String(_) if name == "draft" && is(["no", "off"]) => DeValue::Boolean(false),
        value => value,
    }
}
