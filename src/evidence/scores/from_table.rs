//! The rows of a table as records of scores.

use std::collections::HashMap;
use std::sync::Arc;

use super::Record;
use crate::diagnostic::Diagnostic;
use crate::evidence::table::{Cell, NotANumber, Numbers, Row, View};
use crate::evidence::{Evidence, Fault, Query};
use crate::project::spec::ScoresSpec;

pub struct TableRecord<'a> {
    pub view: View<'a>,
    pub row: Row<'a>,
    /// How to read each column of numbers, by its place.
    pub numbers: &'a HashMap<usize, Numbers<'a>>,
}

/// The rows that a path selects, or else all.
pub fn rows<'a>(
    file: &Arc<Evidence>,
    view: View<'a>,
    query: Option<&Query>,
) -> Result<Vec<Row<'a>>, Fault> {
    let Some(query) = query else {
        view.check_doubts(true).map_err(Fault::File)?;
        return Ok(view.rows().collect());
    };
    let by_line: HashMap<usize, Row> = view.rows().map(|row| (row.line(), row)).collect();
    Ok(query.lines(file, view)?.iter().filter_map(|line| by_line.get(line).copied()).collect())
}

pub fn number_columns<'a>(
    view: View<'a>,
    spec: &ScoresSpec,
) -> Result<HashMap<usize, Numbers<'a>>, Diagnostic> {
    let mut columns = HashMap::new();
    for name in spec.of.iter().chain([&spec.value]) {
        if let Some(column) = view.table.column(name)? {
            columns.insert(column, view.numbers(column));
        }
    }
    Ok(columns)
}

impl TableRecord<'_> {
    fn cell(&self, field: &str) -> Result<Option<Cell<'_>>, Diagnostic> {
        Ok(self.view.table.column(field)?.and_then(|column| self.row.cell(column)))
    }
}

impl Record for TableRecord<'_> {
    fn text(&self, field: &str) -> Result<Option<String>, Diagnostic> {
        let text = |cell: Cell| {
            if self.view.is_missing(cell) { String::new() } else { cell.text.to_owned() }
        };
        Ok(self.cell(field)?.map(text))
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic> {
        let Some(cell) = self.cell(field)? else { return Ok(None) };
        match self.numbers.get(&cell.column).map(|numbers| numbers.read(cell)) {
            Some(Ok(number)) => Ok(Some(number)),
            None | Some(Err(NotANumber::Word)) => Ok(None),
            Some(Err(fault)) => Err(fault.at(cell)),
        }
    }

    fn error(&self, field: &str, message: String) -> Diagnostic {
        let column = self.view.table.column(field).ok().flatten().unwrap_or(0);
        self.view.with_hint_on_row(self.row, self.row.error(column, message))
    }

    fn lacks(&self, field: &str) -> Diagnostic {
        let table = self.view.table;
        if table.has_column(field) {
            return self.error(field, format!("this row stops short of column `{field}`"));
        }
        table
            .header_error("", format!("this table has no column `{field}`"))
            .suggest(field, table.names())
    }
}
