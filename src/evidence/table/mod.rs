//! A CSV or TSV file as rows of text cells, each of which knows where it stands.
//!
//! A [`Table`] gives no cell a type: `042` stays `042`. Whoever needs more puts the user's settings
//! on it with a [`View`], and asks for one column as [`Numbers`].
//!
//! ```text
//! Token use;          a title, which `parse` passes over
//! run;tokens          the header
//! a;900
//! b;1.200             1.2 or 1200? `numbers` decides for the whole column, or refuses
//! Total;2.100         not a record: `extra_rows` notices
//! ```

mod delimiter;
mod doubt;
mod extra_rows;
mod hash;
mod line;
mod numbers;
mod parse;
mod spelling;
mod view;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use extra_rows::ExtraRow;
pub use numbers::{NotANumber, Numbers};
pub use spelling::{flag, is_number, read_number};
pub use view::View;

use super::CODE;
use crate::diagnostic::Diagnostic;
use crate::project::spec::DecimalMark;
use crate::source::Source;
use crate::text::cut_short;

/// The cells are kept end to end in one string, so that a large file takes little more than its size.
pub struct Table {
    source: Arc<Source>,
    delimiter: u8,
    /// The decimal mark that files with this delimiter have as a rule.
    usual_mark: Option<DecimalMark>,
    /// The header's cells. A column with no name has an empty one.
    names: Vec<String>,
    /// By name in lower case: the first column that has it, and the second if there is one.
    columns: HashMap<String, (usize, Option<usize>)>,
    header_offset: usize,
    doubts: Vec<doubt::Doubt>,
    text: String,
    /// Where each cell starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    rows: Vec<RowStart>,
    /// These two take a pass over the table, so they are worked out when first needed.
    extra_rows: OnceLock<Vec<ExtraRow>>,
    shown_mark: OnceLock<Option<DecimalMark>>,
}

struct RowStart {
    /// In the file.
    offset: u32,
    /// In `bounds`.
    first_cell: u32,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    /// Counted from 0, below the header.
    pub index: usize,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub row: Row<'a>,
    pub column: usize,
    /// Without its quotes, or the spaces around it.
    pub text: &'a str,
}

impl Table {
    /// The names in the header, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.columns.contains_key(&name.to_lowercase())
    }

    /// The column with this name, in any letter case. Two with the same name are a fault only when asked for.
    pub fn column(&self, name: &str) -> Result<Option<usize>, Diagnostic> {
        match self.columns.get(&name.to_lowercase()) {
            None => Ok(None),
            Some(&(column, None)) => Ok(Some(column)),
            Some(&(_, Some(second))) => {
                let message = format!("two columns of this header have the same name, `{name}`");
                Err(self
                    .error(self.header_offset, second, message)
                    .help("rename one of them: letter case does not tell names apart"))
            }
        }
    }

    /// An error at the header's cell for `name`, or at its first cell.
    pub fn header_error(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        let column = self.columns.get(&name.to_lowercase()).map_or(0, |places| places.0);
        self.error(self.header_offset, column, message)
    }

    pub fn header_line(&self) -> usize {
        self.source.line_of(self.header_offset)
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { table: self, index }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    /// Where a cell of the row at `offset` stands in the file.
    fn span(&self, offset: usize, column: usize) -> std::ops::Range<usize> {
        let found = line::cell_spans(&self.source.text[offset..], self.delimiter).nth(column);
        found.map_or(offset..self.source.text.len(), |span| offset + span.start..offset + span.end)
    }

    fn error(&self, offset: usize, column: usize, message: impl Into<String>) -> Diagnostic {
        self.source.error(CODE, self.span(offset, column), message)
    }
}

impl<'a> Row<'a> {
    fn offset(self) -> usize {
        self.table.rows[self.index].offset as usize
    }

    /// The bounds of its cells: one more than there are cells.
    fn bounds(self) -> &'a [u32] {
        let Table { rows, bounds, .. } = self.table;
        let end =
            rows.get(self.index + 1).map_or(bounds.len(), |next| next.first_cell as usize + 1);
        &bounds[rows[self.index].first_cell as usize..end]
    }

    /// Absent if the row stops short of that column.
    pub fn cell(self, column: usize) -> Option<Cell<'a>> {
        let &[start, end] = self.bounds().get(column..column + 2)? else { return None };
        Some(Cell { row: self, column, text: &self.table.text[start as usize..end as usize] })
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> + Clone {
        (0..).map_while(move |column| self.cell(column))
    }

    pub fn line(self) -> usize {
        self.table.source.line_of(self.offset())
    }

    /// An error at one of its cells, or at the row if it has no such cell.
    pub fn error(self, column: usize, message: impl Into<String>) -> Diagnostic {
        self.table.error(self.offset(), column, message)
    }
}

impl<'a> Cell<'a> {
    pub fn column_name(self) -> &'a str {
        self.row.table.name(self.column)
    }

    /// The line on which it starts, which is not its row's if an earlier cell has a line break.
    pub fn line(self) -> usize {
        let table = self.row.table;
        table.source.line_of(table.span(self.row.offset(), self.column).start)
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.row.error(self.column, message)
    }

    /// Its text as a message quotes it.
    pub fn shown(self) -> String {
        cut_short(self.text, 40)
    }
}
