//! YAML as the JSON value that it stands for. `saphyr_parser` gives the events.

use std::ops::Range;

use foldhash::HashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};
use serde_json::{Map, Value};
use serde_json_path::PathElement;

use super::CODE;
use crate::diagnostic::{Code, Diagnostic};
use crate::json::{DEPTH_LIMIT, is_long_integer};
use crate::reading::names::same_letters;
use crate::source::Source;

/// How much anchors and aliases may copy, in bytes of JSON.
const COPY_LIMIT: usize = 4 << 20;

/// Several documents are a list, as the lines of JSON Lines are.
pub fn parse(source: &Source) -> Result<Value, Diagnostic> {
    let mut reader = Reader::new(source, Vec::new());
    let mut documents =
        reader.documents().map_err(|error| source.conflict(CODE).unwrap_or(error))?;
    documents.retain(|document| !document.is_null());
    Ok(if documents.len() == 1 { documents.swap_remove(0) } else { documents.into() })
}

/// Where a field's key stands, or else the nearest thing on the way to it.
pub fn span(source: &Source, path: &[PathElement], field: &str) -> Option<Range<usize>> {
    let step = |step: &PathElement| {
        step.as_name().map_or_else(|| step.as_index().unwrap_or(0).to_string(), str::to_owned)
    };
    let sought = path.iter().map(step).chain(field.split('.').map(str::to_owned)).collect();
    let mut reader = Reader::new(source, sought);
    let is_one = reader.documents().ok()?.len() == 1;
    Some(reader.bytes(reader.found.filter(|_| is_one)?.1))
}

struct Reader<'a> {
    source: &'a Source,
    events: Parser<'a, StrInput<'a>>,
    /// Each with its size.
    anchors: HashMap<usize, (Value, usize)>,
    copied: usize,
    sought: Vec<String>,
    /// The most steps of `sought` that were matched, and where.
    found: Option<(usize, Marker)>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, sought: Vec<String>) -> Self {
        let (events, anchors) = (Parser::new_from_str(&source.text), HashMap::default());
        Self { source, events, anchors, copied: 0, sought, found: None }
    }

    /// The rest of the line from a marker, which counts characters.
    fn bytes(&self, at: Marker) -> Range<usize> {
        let text = &self.source.text;
        text.char_indices().nth(at.index()).map_or(text.len(), |(start, _)| start)..text.len()
    }

    fn error(&self, code: Code, at: Marker, message: impl Into<String>) -> Diagnostic {
        self.source.error(code, self.bytes(at), message)
    }

    fn next(&mut self) -> Result<(Event<'a>, Marker), Diagnostic> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, span.start)),
            Some(Err(error)) => {
                Err(self.error(CODE, *error.marker(), format!("broken YAML: {}", error.info())))
            }
            None => Ok((Event::StreamEnd, Marker::default())),
        }
    }

    fn documents(&mut self) -> Result<Vec<Value>, Diagnostic> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(documents),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                first => documents.push(self.value(first, 0, true)?),
            }
        }
    }

    /// Whether one more step is still on the way to what is sought.
    fn step(
        &mut self,
        name: impl Fn() -> String,
        at: Marker,
        depth: usize,
        is_on_way: bool,
    ) -> bool {
        let is_on_way =
            is_on_way && self.sought.get(depth).is_some_and(|own| same_letters(own, &name()));
        if is_on_way && self.found.is_none_or(|(most, _)| depth > most) {
            self.found = Some((depth, at));
        }
        is_on_way
    }

    fn copy(&mut self, size: usize, at: Marker) -> Result<(), Diagnostic> {
        self.copied += size;
        if self.copied <= COPY_LIMIT {
            return Ok(());
        }
        let message = format!(
            "the aliases of this file copy more than the limit of {} MiB",
            COPY_LIMIT >> 20
        );
        Err(self.error(Code::LimitExceeded, at, message))
    }

    fn value(
        &mut self,
        (first, at): (Event<'a>, Marker),
        depth: usize,
        is_on_way: bool,
    ) -> Result<Value, Diagnostic> {
        let too_deep = || format!("this is nested deeper than the limit of {DEPTH_LIMIT} levels");
        let (value, anchor) = match first {
            _ if depth > DEPTH_LIMIT => {
                return Err(self.error(Code::LimitExceeded, at, too_deep()));
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, tag)
                if tag.as_ref().is_none_or(|tag| tag.suffix != "str") =>
            {
                (plain(&text), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (text.into(), anchor),
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                while let Some(first) =
                    Some(self.next()?).filter(|(event, _)| *event != Event::SequenceEnd)
                {
                    let is_on_way =
                        self.step(|| items.len().to_string(), first.1, depth, is_on_way);
                    items.push(self.value(first, depth + 1, is_on_way)?);
                }
                (items.into(), anchor)
            }
            Event::MappingStart(anchor, _) => (self.mapping(depth, is_on_way)?.into(), anchor),
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                self.copy(self.anchors[&anchor].1, at)?;
                if depth + height(&self.anchors[&anchor].0) > DEPTH_LIMIT {
                    return Err(self.error(Code::LimitExceeded, at, too_deep()));
                }
                (self.anchors[&anchor].0.clone(), 0)
            }
            _ => {
                return Err(self.error(
                    CODE,
                    at,
                    "this alias is inside the value that it stands for",
                ));
            }
        };
        if anchor > 0 {
            let size = value.to_string().len();
            self.copy(size, at)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(value)
    }

    fn mapping(&mut self, depth: usize, is_on_way: bool) -> Result<Map<String, Value>, Diagnostic> {
        let mut members = Map::new();
        loop {
            let (name, at) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(name, ..), at) => (name.into_owned(), at),
                (_, at) => return Err(self.error(CODE, at, "this key is not a name")),
            };
            if members.contains_key(&name) {
                return Err(self.error(CODE, at, format!("broken YAML: duplicate key {name:?}")));
            }
            let (is_on_way, first) =
                (self.step(|| name.clone(), at, depth, is_on_way), self.next()?);
            members.insert(name, self.value(first, depth + 1, is_on_way)?);
        }
        let merged = members.remove("<<").unwrap_or_default();
        let each = merged.as_array().map_or(std::slice::from_ref(&merged), Vec::as_slice);
        for (name, value) in each.iter().filter_map(Value::as_object).flatten() {
            members.entry(name).or_insert_with(|| value.clone());
        }
        Ok(members)
    }
}

fn height(value: &Value) -> usize {
    let members = value.as_object().into_iter().flat_map(Map::values);
    1 + value.as_array().into_iter().flatten().chain(members).map(height).max().unwrap_or(0)
}

/// A value without quotes, by YAML 1.2. An id keeps its leading zeros and all of its digits.
fn plain(text: &str) -> Value {
    let is_id = is_long_integer(text) || matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    match text {
        "" | "~" | "null" | "Null" | "NULL" | ".nan" | ".NaN" | ".NAN" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => text
            .parse::<f64>()
            .ok()
            .filter(|x| x.is_finite() && !is_id)
            .map_or_else(|| text.into(), Value::from),
    }
}
