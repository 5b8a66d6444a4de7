//! Evidence files that are not receipts: JSON, JSON Lines and CSV, all read as JSON values.

use serde_json::{Map, Value};

use super::Reader;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::extension;
use crate::json::Json;
use crate::source::Source;
use crate::text::sha256;

const CODE: Code = Code::InvalidEvidence;

/// Lines from the top in which a table's header is looked for.
const HEADER_SEARCH: usize = 20;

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
            "csv" | "tsv" => table(&source)?,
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

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // The text is UTF-8 in memory and rows may be ragged, so no record can fail.
    reader.from_reader(text.as_bytes()).into_records().flatten().filter(|record| filled(record) > 0)
}

fn filled(record: &csv::StringRecord) -> usize {
    record.iter().filter(|cell| !cell.is_empty()).count()
}

/// A table as a spreadsheet saves it: any usual delimiter, perhaps a title above the header.
fn table(source: &Source) -> Result<Vec<(usize, Value)>, Diagnostic> {
    if let Some(conflict) = source.conflict(CODE) {
        return Err(conflict);
    }
    let text = &source.text;
    // The delimiter that splits the most lines; a later one wins a tie, since a comma may be decimal.
    let splits = |&delimiter: &u8| {
        records(text, delimiter).take(HEADER_SEARCH).filter(|record| filled(record) > 1).count()
    };
    let delimiter = [b',', b'|', b';', b'\t']
        .into_iter()
        .filter(|d| splits(d) > 0)
        .max_by_key(splits)
        .unwrap_or(b',');
    let width = records(text, delimiter)
        .take(HEADER_SEARCH)
        .map(|record| filled(&record))
        .max()
        .unwrap_or(0);
    let mut rows = records(text, delimiter)
        .skip_while(|record| filled(record) * 2 <= width || record[0].starts_with('#'));
    let Some(header) = rows.next() else { return Ok(Vec::new()) };
    let offset = |record: &csv::StringRecord| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        text.len() - text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']).len()
    };
    let fault = |record, message: &str| source.error(CODE, offset(record)..text.len(), message);
    if crate::text::distinct(header.iter().filter(|name| !name.is_empty())).len() < filled(&header)
    {
        return Err(fault(&header, "two columns of this header have the same name"));
    }
    let rows: Vec<_> = rows.filter(|record| record.iter().ne(&header)).collect();
    let rows = rows.iter().map(|record| {
        let named = |place| header.get(place).is_some_and(|name| !name.is_empty());
        // Data-frame libraries write a first column of row numbers, with no name.
        if record.iter().enumerate().skip(1).any(|(place, cell)| !cell.is_empty() && !named(place))
        {
            return Err(fault(record, "this row has more cells than the header has names"));
        }
        let cells = header.iter().zip(record).filter(|(name, _)| !name.is_empty());
        Ok((
            offset(record),
            cells.map(|(name, text)| (name.to_owned(), cell(text))).collect::<Map<_, _>>().into(),
        ))
    });
    rows.collect()
}

fn cell(text: &str) -> Value {
    match (text.parse::<f64>(), text.to_lowercase().parse::<bool>()) {
        _ if text.is_empty() => Value::Null,
        (Ok(number), _) if number.is_finite() => number.into(),
        (_, Ok(flag)) => flag.into(),
        _ => text.into(),
    }
}
