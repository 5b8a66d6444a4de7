//! One evidence file: JSON, JSON Lines, YAML or a table.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;
use serde_json_path::PathElement;

use super::table::Table;
use super::{CODE, Fingerprint, yaml};
use crate::diagnostic::Diagnostic;
use crate::files::extension;
use crate::json::{Json, span_of};
use crate::reading::names::same_letters;
use crate::source::Source;
use crate::text::sha256;

pub struct Evidence {
    /// Below the receipts folder.
    pub path: String,
    pub source: Arc<Source>,
    /// Of the contents rather than the bytes, so that saving a file another way is no change.
    pub hash: String,
    pub fingerprint: Fingerprint,
    pub content: Content,
}

pub enum Content {
    /// JSON Lines is a list of its records, and has the offset of each.
    Json {
        value: Value,
        offsets: Vec<usize>,
    },
    Table(Box<Table>),
}

impl Evidence {
    /// Whether a file is of a kind that [`Self::parse`] reads.
    pub fn may_be(path: &str) -> bool {
        ["json", "jsonl", "ndjson", "yaml", "yml", "csv", "tsv"].contains(&&*extension(path))
    }

    pub fn parse(path: &str, source: Source) -> Result<Self, Diagnostic> {
        let (fingerprint, source) = (Fingerprint::of(&source), Arc::new(source));
        let (content, hash) = match &*extension(path) {
            "json" => {
                let (value, hashed) = value_and_hashed_text(&Json::parse(&source, CODE)?);
                (Content::Json { value, offsets: Vec::new() }, sha256(hashed))
            }
            "jsonl" | "ndjson" => lines(&source)?,
            "yaml" | "yml" => {
                let value = yaml::parse(&source)?;
                let hash = sha256(value.to_string());
                (Content::Json { value, offsets: Vec::new() }, hash)
            }
            "csv" | "tsv" => {
                let table = Table::parse(Arc::clone(&source))?;
                let hash = table.hash();
                (Content::Table(Box::new(table)), hash)
            }
            _ => {
                let message = "evidence must be a .json, .jsonl, .yaml, .csv or .tsv file";
                return Err(Diagnostic::error(CODE, message).at(&source.name));
            }
        };
        Ok(Self { path: path.to_owned(), source, hash, fingerprint, content })
    }

    /// The same file of JSON, with a document that has the same shape.
    pub(super) fn with_json(&self, value: Value) -> Self {
        let offsets = match &self.content {
            Content::Json { offsets, .. } => offsets.clone(),
            Content::Table(_) => Vec::new(),
        };
        Self {
            path: self.path.clone(),
            source: Arc::clone(&self.source),
            hash: self.hash.clone(),
            fingerprint: self.fingerprint.clone(),
            content: Content::Json { value, offsets },
        }
    }

    /// Its hash, and that of a first column with no name, which [`Self::hash`] leaves out.
    pub fn hash_with_index(&self) -> String {
        let Some(table) = self.table().filter(|table| table.name(0).is_empty()) else {
            return self.hash.clone();
        };
        let index = table.rows().filter_map(|row| Some(row.cell(0)?.text));
        sha256(Value::from_iter(index.chain([&*self.hash])).to_string())
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.content {
            Content::Table(table) => Some(table),
            Content::Json { .. } => None,
        }
    }

    /// The document. A table has none, and gives null.
    pub fn json(&self) -> &Value {
        match &self.content {
            Content::Json { value, .. } => value,
            Content::Table(_) => &Value::Null,
        }
    }

    /// Where a record of JSON Lines starts.
    pub fn offset_of(&self, record: Option<usize>) -> Option<usize> {
        let Content::Json { offsets, .. } = &self.content else { return None };
        offsets.get(record?).copied()
    }

    /// An error at one record of JSON Lines, or else at the file.
    pub fn error(&self, record: Option<usize>, message: impl Into<String>) -> Diagnostic {
        match self.offset_of(record) {
            Some(offset) => self.source.error(CODE, offset..self.source.text.len(), message),
            None => Diagnostic::error(CODE, message).at(&self.source.name),
        }
    }

    /// An error at one field of the value that `path` leads to, or else at that value.
    pub(super) fn error_at(
        &self,
        path: &[PathElement],
        field: &str,
        message: impl Into<String>,
    ) -> Diagnostic {
        match self.span(path, field) {
            Some(span) => self.source.error(CODE, span, message),
            None => self.error(path.first().and_then(PathElement::as_index), message),
        }
    }

    /// Where a field's key stands, or else the first key of its record.
    fn span(&self, path: &[PathElement], field: &str) -> Option<Range<usize>> {
        // Values keep no places, so the text is parsed again. That happens only for an error.
        if matches!(&*extension(&self.path), "yaml" | "yml") {
            return yaml::span(&self.source, path, field);
        }
        let text = &self.source.text;
        let (part, path) = match self.offset_of(path.first().and_then(PathElement::as_index)) {
            Some(start) => (
                start..text[start..].find(['\n', '\r']).map_or(text.len(), |end| start + end),
                &path[1..],
            ),
            None => (0..text.len(), path),
        };
        let root = Json::parse_part(&self.source, part, CODE).ok()?;
        let mut node = &root;
        for step in path {
            node = match step {
                PathElement::Name(name) => member(node, name)?.1,
                PathElement::Index(place) => node.items().get(*place)?,
            };
        }
        let Json::Object(members) = node else { return None };
        let mut found =
            members.iter().filter_map(|(key, _)| span_of(key, text)).min_by_key(|span| span.start);
        for name in field.split('.') {
            let Some((key, inner)) = member(node, name) else { break };
            (found, node) = (span_of(key, text), inner);
        }
        found
    }
}

fn member<'j, 'a>(node: &'j Json<'a>, name: &str) -> Option<(&'j str, &'j Json<'a>)> {
    let Json::Object(members) = node else { return None };
    let (key, value) = members.iter().find(|(key, _)| same_letters(key, name))?;
    Some((key, value))
}

/// The hash is a stored format, in which every number is an `f64`.
fn value_and_hashed_text(json: &Json) -> (Value, String) {
    let value = json.to_value();
    let hashed = if json.has_long_integer() {
        json.to_rounded_value().to_string()
    } else {
        value.to_string()
    };
    (value, hashed)
}

/// JSON Lines as a list, and the hash of that list.
fn lines(source: &Source) -> Result<(Content, String), Diagnostic> {
    let (mut end, mut offsets, mut records, mut hashed) = (0, Vec::new(), Vec::new(), Vec::new());
    for line in source.text.split_inclusive(['\n', '\r']) {
        let start = end;
        end += line.len();
        if !line.trim().is_empty() {
            let (record, text) =
                value_and_hashed_text(&Json::parse_part(source, start..end, CODE)?);
            offsets.push(start);
            records.push(record);
            hashed.push(text);
        }
    }
    let hash = sha256(format!("[{}]", hashed.join(",")));
    Ok((Content::Json { value: records.into(), offsets }, hash))
}
