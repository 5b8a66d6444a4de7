//! CSV as spreadsheets save it, read as JSON records.

use serde_json::{Map, Value};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

const CODE: Code = Code::InvalidEvidence;
/// Lines from the top in which a table's header is looked for.
const HEADER_SEARCH: usize = 20;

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
pub(super) fn table(source: &Source) -> Result<Vec<(usize, Value)>, Diagnostic> {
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
    let mut rows = records(text, delimiter).skip_while(|record| {
        filled(record) * 2 <= width || (record[0].starts_with('#') && &record[0] != "#")
    });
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
    let rows: Vec<_> =
        rows.filter(|record| record.iter().ne(&header) && !record[0].starts_with("# ")).collect();
    let rows = rows.iter().map(|record| {
        // A quote that is never closed makes one cell of the rows after it.
        let is_row =
            |line: &str| line.matches(char::from(delimiter)).count() + 2 >= header.len().max(3);
        if record.iter().any(|cell| cell.split(['\n', '\r']).skip(1).any(is_row)) {
            return Err(fault(record, "a cell runs on into the next row: is a quote not closed?"));
        }
        let named = |place| header.get(place).is_some_and(|name| !name.is_empty());
        // Data-frame libraries write a first column of row numbers, with no name.
        if record.iter().enumerate().skip(1).any(|(place, cell)| !cell.is_empty() && !named(place))
        {
            return Err(fault(record, "this row has more cells than the header has names"));
        }
        let cells = header.iter().zip(record).filter(|(name, _)| !name.is_empty());
        Ok((
            offset(record),
            cells
                .map(|(name, text)| (name.to_owned(), cell(text, delimiter)))
                .collect::<Map<_, _>>()
                .into(),
        ))
    });
    rows.collect()
}

fn cell(text: &str, delimiter: u8) -> Value {
    // A spreadsheet parts cells with semicolons where its decimal mark is the comma.
    let number = if delimiter == b';' { text.replacen(',', ".", 1).parse() } else { text.parse() };
    match (number, &*text.to_lowercase()) {
        (_, "") => Value::Null,
        (Ok(number), _) if f64::is_finite(number) => number.into(),
        (_, "true" | "yes") => true.into(),
        (_, "false" | "no") => false.into(),
        _ => text.into(),
    }
}
