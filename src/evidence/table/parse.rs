//! From a file's text to a [`Table`]: which line is the header, and which lines are rows.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::doubt::{Doubt, Guess};
use super::line::{Line, SAMPLE, lines};
use super::spelling::{flag, is_number};
use super::{RowStart, Table, delimiter};
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::CODE;
use crate::source::Source;

const ROW_LIMIT: usize = 10_000_000;
const COLUMN_LIMIT: usize = 100_000;

/// The header is the first line that is no comment and fills more than half the table's width.
fn find_header<'a>(text: &'a str, delimiter: u8, doubts: &mut Vec<Doubt>) -> Option<Line<'a>> {
    let top = lines(text, delimiter).filter(|line| !line.is_comment("# ", 2)).take(SAMPLE);
    let width = top.map(|line| line.filled()).max()?;
    let mut above: Option<Line> = None;
    for line in lines(text, delimiter) {
        if line.filled() * 2 <= width || line.is_comment("#", width) {
            above = Some(line);
            continue;
        }
        let Some(above) = above else { return Some(line) };
        let has_number = line.cells().any(is_number);
        let has_value = has_number || line.cells().any(|cell| flag(cell).is_some());
        let could_be_header = names_the_columns_of(&above, &line);
        // `#id,score` and `,,score` look like a comment and a title, until a value follows.
        if has_value && could_be_header {
            return Some(above);
        }
        let is_doubtful = if above.is_comment("#", width) {
            width > 1 && above.filled() == line.len()
        } else {
            (has_number && above.filled() > 1)
                || (above.cells().next() == Some("") && (has_value || could_be_header))
        };
        if is_doubtful {
            doubts.push(Doubt::new(Guess::Title, &above));
        }
        return Some(line);
    }
    None
}

/// Data-frame libraries leave the first columns unnamed, one for each level of their index.
fn names_the_columns_of(above: &Line, row: &Line) -> bool {
    let index = above.cells().take_while(|name| name.is_empty()).count().max(1);
    above.len() == row.len()
        && above.cells().skip(index).all(|name| !name.is_empty() && !is_number(name))
}

impl Table {
    pub fn parse(source: Arc<Source>) -> Result<Self, Diagnostic> {
        if let Some(conflict) = source.conflict(CODE) {
            return Err(conflict);
        }
        let mut table = Self::with_room_for(&source);
        if let Some(header) = find_header(&source.text, table.delimiter, &mut table.doubts) {
            table.set_header(&header)?;
            table.read_rows(&source.text, &header)?;
        }
        Ok(table)
    }

    /// An empty table that will not have to grow, since growing doubles its memory for a moment.
    fn with_room_for(source: &Arc<Source>) -> Self {
        let (delimiter, usual_mark) = delimiter::find(&source.text);
        let bytes = source.text.as_bytes();
        let line_count = memchr::memchr_iter(b'\n', bytes).count() + 1;
        let cell_count = line_count + memchr::memchr_iter(delimiter, bytes).count();
        let mut bounds = Vec::with_capacity(cell_count + 1);
        bounds.push(0);
        Self {
            source: Arc::clone(source),
            delimiter,
            usual_mark,
            names: Vec::new(),
            columns: HashMap::new(),
            header_offset: 0,
            doubts: Vec::new(),
            text: String::with_capacity(bytes.len() + 1 - cell_count),
            bounds,
            rows: Vec::with_capacity(line_count.min(ROW_LIMIT)),
            extra_rows: OnceLock::new(),
            shown_mark: OnceLock::new(),
        }
    }

    fn read_rows(&mut self, text: &str, header: &Line) -> Result<(), Diagnostic> {
        let (mut is_ragged, mut unnamed) = (false, None);
        for line in lines(text, self.delimiter).skip_while(|line| line.offset <= header.offset) {
            // Files that were joined repeat their header.
            if line.cells().eq(header.cells()) {
                continue;
            }
            if line.is_comment("# ", header.len()) {
                if line.could_be_a_row(header.len()) {
                    self.doubts.push(Doubt::new(Guess::Comment, &line));
                }
                continue;
            }
            self.check_quotes(&line)?;
            if line.joins_whole_rows(self.delimiter, header.len()) {
                self.doubts.push(Doubt::new(Guess::OneRow, &line));
            }
            is_ragged |= line.len() != header.len();
            if unnamed.is_none() {
                unnamed = self.unnamed_cell(&line).map(|column| (line.offset, column));
            }
            self.push(&line)?;
        }
        // Where every row is as long as the header, no stray delimiter has shifted a cell.
        match unnamed {
            Some((offset, column)) if is_ragged => Err(self
                .error(offset, column, "this row has more cells than the header has names")
                .help("put quotes around a cell that holds the delimiter, or name the column")),
            _ => Ok(()),
        }
    }

    fn set_header(&mut self, header: &Line) -> Result<(), Diagnostic> {
        if header.len() > COLUMN_LIMIT {
            return Err(self.past_limit(COLUMN_LIMIT, "columns"));
        }
        self.check_quotes(header)?;
        self.header_offset = header.offset;
        self.names = header.cells().map(str::to_owned).collect();
        for (column, name) in header.cells().enumerate().filter(|(_, name)| !name.is_empty()) {
            let entry = self.columns.entry(name.to_lowercase());
            entry.and_modify(|places| places.1 = Some(column)).or_insert((column, None));
        }
        Ok(())
    }

    fn check_quotes(&self, line: &Line) -> Result<(), Diagnostic> {
        let Some(column) = line.unclosed_quote(self.delimiter) else { return Ok(()) };
        let message = "a cell runs on into the next row: is a quote not closed?";
        Err(self
            .error(line.offset, column, message)
            .help("a quote inside a quoted cell is written twice"))
    }

    /// The first filled cell that the header has no name for. The first column needs none, since
    /// data-frame libraries put row numbers there.
    fn unnamed_cell(&self, line: &Line) -> Option<usize> {
        let mut cells = line.cells().enumerate().skip(1);
        cells
            .find(|(column, text)| !text.is_empty() && self.name(*column).is_empty())
            .map(|(column, _)| column)
    }

    fn push(&mut self, line: &Line) -> Result<(), Diagnostic> {
        if self.rows.len() == ROW_LIMIT {
            return Err(self.past_limit(ROW_LIMIT, "rows"));
        }
        // No file that is read reaches 4 GiB.
        self.rows.push(RowStart {
            offset: line.offset as u32,
            first_cell: self.bounds.len() as u32 - 1,
        });
        for text in line.cells().take(self.names.len()) {
            self.text.push_str(text);
            self.bounds.push(self.text.len() as u32);
        }
        Ok(())
    }

    fn past_limit(&self, limit: usize, what: &str) -> Diagnostic {
        let limit = crate::number::grouped(&limit.to_string());
        let message = format!("this table has more than the limit of {limit} {what}");
        Diagnostic::error(Code::LimitExceeded, message).at(&self.source.name)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostic::FileName;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_a_csv_writer_wrote_is_read_back(
            width in 2..5usize,
            cells in prop::collection::vec("[a1,;|\t\"\n .]{0,8}[a1]", 4..24),
        ) {
            let rows: Vec<_> = cells.chunks_exact(width).collect();
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(&["w", "x", "y", "z"][..width]).unwrap();
            for row in &rows {
                writer.write_record(*row).unwrap();
            }
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let source = Source::new(FileName::typed("a.csv".as_ref()), text);
            let table = Table::parse(source.into()).unwrap();
            let read: Vec<Vec<_>> =
                table.rows().map(|row| row.cells().map(|cell| cell.text).collect()).collect();
            let written: Vec<Vec<_>> =
                rows.iter().map(|row| row.iter().map(|cell| cell.trim()).collect()).collect();
            prop_assert_eq!(read, written);
        }
    }
}
