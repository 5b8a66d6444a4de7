//! The records of a CSV file, as the csv crate splits them, and where each stands in the file.

use std::ops::Range;

/// How many records from the top the delimiter and the table's width are told from.
pub const SAMPLE: usize = 20;

/// One record of the file. A quoted cell can make it longer than one line of text.
pub struct Line<'a> {
    pub offset: usize,
    /// As it stands in the file, with its quotes.
    raw: &'a str,
    record: csv::StringRecord,
}

/// The records that have anything in them.
pub fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line<'_>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let mut record = csv::StringRecord::with_capacity(64, 8);
        // The text is UTF-8 in memory and rows may be ragged, so no record can fail.
        if !reader.read_record(&mut record).ok()? {
            return None;
        }
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end)?.trim_start_matches(['\r', '\n']);
        Some(Line { offset: end - raw.len(), raw: raw.trim_end_matches(['\r', '\n']), record })
    });
    all.filter(|line| line.cells().any(|cell| !cell.is_empty()))
}

/// Where each cell of the first record in `text` stands, quotes included. The csv crate does not say.
pub fn cell_spans(text: &str, delimiter: u8) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut next) = (text.as_bytes(), Some(0));
    std::iter::from_fn(move || {
        let start = next?;
        let mut end = start;
        // A doubled quote closes the cell and opens it again.
        while bytes.get(end) == Some(&b'"') {
            end = memchr::memchr(b'"', &bytes[end + 1..]).map_or(bytes.len(), |at| end + at + 2);
        }
        end = memchr::memchr3(delimiter, b'\r', b'\n', &bytes[end..])
            .map_or(bytes.len(), |at| end + at);
        next = (bytes.get(end) == Some(&delimiter)).then_some(end + 1);
        Some(start..end)
    })
}

/// Whether a cell, as it stands in the file, is quoted as RFC 4180 says or has no quote.
fn is_well_quoted(raw: &str) -> bool {
    match raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.split("\"\"").all(|part| !part.contains('"')),
        None => !raw.contains('"'),
    }
}

impl Line<'_> {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(str::trim)
    }

    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// How many of its cells are not empty.
    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Quotes around the first cell make a row of it, unless nothing else in a wider table is filled.
    pub fn is_comment(&self, prefix: &str, width: usize) -> bool {
        let marked =
            self.cells().next().is_some_and(|first| first.starts_with(prefix) && first != "#");
        marked && !(self.raw.starts_with('"') && self.filled() >= width.min(2))
    }

    pub fn is_well_quoted(&self, delimiter: u8) -> bool {
        cell_spans(self.raw, delimiter).all(|span| is_well_quoted(&self.raw[span]))
    }

    pub fn could_be_a_row(&self, width: usize) -> bool {
        self.len() == width && self.filled() >= width.min(2)
    }

    /// The cell in which a quote that was never properly closed has swallowed later lines.
    pub fn unclosed_quote(&self, delimiter: u8) -> Option<usize> {
        memchr::memchr2(b'\r', b'\n', self.raw.as_bytes())?;
        let mut cells = cell_spans(self.raw, delimiter).map(|span| &self.raw[span]);
        cells.position(|raw| raw.trim().contains(['\r', '\n']) && !is_well_quoted(raw))
    }

    /// Whether it is several lines that would each be a whole row, were the quotes stray.
    pub fn joins_whole_rows(&self, delimiter: u8, width: usize) -> bool {
        let is_whole = |line: &str| line.split(char::from(delimiter)).count() == width;
        width > 2 && self.raw.contains('\n') && self.raw.lines().all(is_whole)
    }
}
