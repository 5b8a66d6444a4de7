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

/// The rows that a path selects, or else all. A row that is surely a total is an error.
pub fn rows<'a>(
    file: &Arc<Evidence>,
    view: View<'a>,
    query: Option<&Query>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Row<'a>>, Fault> {
    if let Some(query) = query {
        let by_line: HashMap<usize, Row> = view.rows().map(|row| (row.line(), row)).collect();
        let lines = query.lines(file, view, warnings)?;
        return Ok(lines.iter().filter_map(|line| by_line.get(line).copied()).collect());
    }
    for extra in view.rows().filter_map(|row| view.extra_row(row)) {
        let found = extra.diagnostic(view.table);
        if found.is_error() {
            return Err(Fault::File(found));
        }
        warnings.push(found);
    }
    Ok(view.rows().collect())
}

pub fn number_columns<'a>(
    view: View<'a>,
    spec: &ScoresSpec,
    warnings: &mut Vec<Diagnostic>,
) -> Result<HashMap<usize, Numbers<'a>>, Diagnostic> {
    let mut columns = HashMap::new();
    for name in spec.of.iter().chain([&spec.value]) {
        if let Some(column) = view.table.column(name)? {
            let mut numbers = view.numbers(column);
            warnings.extend(numbers.warning.take());
            columns.insert(column, numbers);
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
        if table.names().any(|name| name == field) {
            return self.error(field, format!("this row stops short of column `{field}`"));
        }
        table
            .header_error("", format!("this table has no column `{field}`"))
            .suggest(field, table.names())
    }
}
