//! Where each cell of a table stands, once spans are taken into account.

use std::ops::Range;

/// A cell past this column, or one that spans more, is taken to end here.
const WIDEST: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// A number that the other cells of its table share.
    pub table: usize,
    pub row: usize,
    pub column: usize,
    rows: usize,
    columns: usize,
    /// Whether it is a `<th>`, or in the first row of a Markdown table.
    pub is_header: bool,
}

impl Cell {
    pub fn rows(&self) -> Range<usize> {
        self.row..self.row.saturating_add(self.rows)
    }

    pub fn columns(&self) -> Range<usize> {
        self.column..self.column + self.columns
    }
}

/// A table that is being read.
#[derive(Debug, Default)]
pub(super) struct Grid {
    table: usize,
    pub row: usize,
    column: usize,
    /// For each column, the first row in which no cell from above stands.
    free_from: Vec<usize>,
}

impl Grid {
    pub fn new(table: usize) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn next_row(&mut self) {
        (self.row, self.column) = (self.row + 1, 0);
    }

    pub fn next_cell(&mut self, rows: usize, columns: usize, is_header: bool) -> Cell {
        while self.free_from.get(self.column).is_some_and(|free| *free > self.row) {
            self.column += 1;
        }
        let column = self.column.min(WIDEST);
        let (rows, columns) = (rows.max(1), columns.clamp(1, WIDEST));
        let cell = Cell { table: self.table, row: self.row, column, rows, columns, is_header };
        self.column = cell.columns().end;
        self.free_from.resize(self.free_from.len().max(self.column), 0);
        self.free_from[cell.columns()].fill(cell.rows().end);
        cell
    }
}
