//! Evidence files that are not receipts: JSON, JSON Lines and CSV, all read as JSON values.

use serde_json::Value;

use super::{CODE, Fingerprint};
use crate::diagnostic::Diagnostic;
use crate::files::extension;
use crate::json::Json;
use crate::source::Source;
use crate::text::sha256;

pub struct Evidence {
    /// Below the receipts folder.
    pub path: String,
    pub source: Source,
    /// Of the contents rather than the bytes, so that saving a file another way is no change.
    pub hash: String,
    pub fingerprint: Fingerprint,
    /// The document, or for JSON Lines and CSV a list of the records.
    pub value: Value,
    /// The offset of each record, where the file is a list of lines.
    pub offsets: Vec<usize>,
}

impl Evidence {
    pub fn parse(path: &str, source: Source) -> Result<Self, Diagnostic> {
        let records = match &*extension(path) {
            "json" => {
                let value = Json::parse(&source, CODE)?.to_value();
                return Ok(Self::new(path, source, value, Vec::new()));
            }
            "jsonl" | "ndjson" => lines(&source)?,
            "csv" | "tsv" => super::spreadsheet::table(&source)?,
            _ => {
                return Err(Diagnostic::error(
                    CODE,
                    "evidence must be a .json, .jsonl, .csv or .tsv file",
                )
                .at(&source.name));
            }
        };
        let (offsets, values): (_, Vec<_>) = records.into_iter().unzip();
        Ok(Self::new(path, source, values.into(), offsets))
    }

    fn new(path: &str, source: Source, value: Value, offsets: Vec<usize>) -> Self {
        let (hash, fingerprint) = (sha256(value.to_string()), Fingerprint::of(&source));
        Self { path: path.to_owned(), source, hash, fingerprint, value, offsets }
    }

    /// An error at the line of one record.
    pub fn error(&self, record: Option<usize>, message: impl Into<String>) -> Diagnostic {
        match record.and_then(|record| self.offsets.get(record)) {
            Some(&offset) => self.source.error(CODE, offset..self.source.text.len(), message),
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
