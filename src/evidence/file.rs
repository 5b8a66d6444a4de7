//! One evidence file: JSON, JSON Lines or a table.

use std::sync::Arc;

use serde_json::Value;

use super::table::Table;
use super::{CODE, Fingerprint};
use crate::diagnostic::Diagnostic;
use crate::files::extension;
use crate::json::Json;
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
    /// About how the file was read.
    pub warnings: Vec<Diagnostic>,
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
    pub fn parse(path: &str, source: Source) -> Result<Self, Diagnostic> {
        let (fingerprint, source, mut warnings) =
            (Fingerprint::of(&source), Arc::new(source), Vec::new());
        let content = match &*extension(path) {
            "json" => {
                Content::Json { value: Json::parse(&source, CODE)?.to_value(), offsets: Vec::new() }
            }
            "jsonl" | "ndjson" => {
                let (offsets, records): (_, Vec<_>) = lines(&source)?.into_iter().unzip();
                Content::Json { value: records.into(), offsets }
            }
            "csv" | "tsv" => {
                Content::Table(Box::new(Table::parse(Arc::clone(&source), &mut warnings)?))
            }
            _ => {
                let message = "evidence must be a .json, .jsonl, .csv or .tsv file";
                return Err(Diagnostic::error(CODE, message).at(&source.name));
            }
        };
        let hash = match &content {
            Content::Json { value, .. } => sha256(value.to_string()),
            Content::Table(table) => table.hash(),
        };
        Ok(Self { path: path.to_owned(), source, hash, fingerprint, content, warnings })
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
}

fn lines(source: &Source) -> Result<Vec<(usize, Value)>, Diagnostic> {
    let mut end = 0;
    let spans = source.text.split_inclusive(['\n', '\r']).filter_map(|line| {
        end += line.len();
        (!line.trim().is_empty()).then_some(end - line.len()..end)
    });
    spans.map(|span| Ok((span.start, Json::parse_part(source, span, CODE)?.to_value()))).collect()
}
