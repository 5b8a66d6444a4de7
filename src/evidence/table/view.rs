//! A table with the user's `csv` settings on it.

use super::{Cell, ExtraRow, Row, Table};
use crate::diagnostic::Diagnostic;
use crate::project::spec::CsvSettings;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub table: &'a Table,
    pub settings: &'a CsvSettings,
}

impl<'a> View<'a> {
    /// The rows that `skip` leaves.
    pub fn rows(self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.table.rows().filter(move |row| !self.is_listed(*row, &self.settings.skip))
    }

    /// The cells of one column that have a value.
    pub fn values(self, column: usize) -> impl Iterator<Item = Cell<'a>> + Clone {
        let cells = self.rows().filter_map(move |row| row.cell(column));
        cells.filter(move |cell| !cell.text.is_empty() && !self.is_missing(*cell))
    }

    /// Whether `missing` says that this cell stands for no value.
    pub fn is_missing(self, cell: Cell) -> bool {
        self.settings.missing.iter().any(|word| word == cell.text)
    }

    /// Why a row may be no record, unless `keep` says that it is one.
    pub fn extra_row(self, row: Row) -> Option<&'a ExtraRow> {
        self.table.extra_row(row.index).filter(|_| !self.is_listed(row, &self.settings.keep))
    }

    /// Adds to an error in a row that the row may be no record, if it looks like none.
    pub fn with_hint_on_row(self, row: Row, mut error: Diagnostic) -> Diagnostic {
        if let Some(extra) = self.extra_row(row) {
            let found = extra.diagnostic(self.table);
            error = error.note(found.message);
            error.hints.extend(found.hints);
        }
        error
    }

    /// A row is named by its first cell or, if it looks like a total, by the cell that says so.
    fn is_listed(self, row: Row, names: &[String]) -> bool {
        if names.is_empty() {
            return false;
        }
        let label = self.table.extra_row(row.index).map_or(0, |extra| extra.column);
        [0, label]
            .into_iter()
            .filter_map(|column| row.cell(column))
            .any(|cell| names.iter().any(|name| name == cell.text))
    }
}
