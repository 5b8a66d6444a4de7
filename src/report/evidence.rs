//! Evidence files that are not receipts: JSON, JSON Lines and CSV, all read as JSON values.

use serde_json::Value;

use super::Reader;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::extension;
use crate::json::Json;
use crate::source::Source;
use crate::text::sha256;

const CODE: Code = Code::InvalidEvidence;

pub struct Evidence {
    pub source: Source,
    /// The document, or for JSON Lines and CSV a list of the records.
    pub value: Value,
    /// The offset of each record, where the file is a list of lines.
    pub offsets: Vec<usize>,
}

impl Reader<'_> {
    /// Reads an evidence file, and remembers that the report rests on it.
    pub(super) fn evidence(&mut self, path: &str) -> Option<Evidence> {
        match self
            .archive
            .read(path, CODE)
            .and_then(|source| Evidence::parse(source, &extension(path)))
        {
            Ok(evidence) => {
                // Of the contents rather than the bytes, so that saving a file another way is no change.
                self.evidence.insert(path.to_owned(), sha256(evidence.value.to_string()));
                Some(evidence)
            }
            Err(error) => self.fail(error),
        }
    }
}

impl Evidence {
    pub fn parse(source: Source, extension: &str) -> Result<Self, Diagnostic> {
        let records = match extension {
            "json" => {
                let value = Json::parse(&source, CODE)?.to_value();
                return Ok(Self { source, value, offsets: Vec::new() });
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
        Ok(Self { source, value: values.into(), offsets })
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
