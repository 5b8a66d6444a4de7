//! The rows of a table as records of scores.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::INDEX;
use super::record::Record;
use crate::diagnostic::Diagnostic;
use crate::evidence::table::{Cell, NotANumber, Numbers, Row, View};
use crate::evidence::{Evidence, Fault, Query};

pub struct TableRecord<'a> {
    pub fields: &'a Fields<'a>,
    pub row: Row<'a>,
}

/// The columns of a table that a mapping names.
pub struct Fields<'a> {
    view: View<'a>,
    places: HashMap<&'a str, usize>,
    /// How to read each column of numbers, by its place.
    numbers: HashMap<usize, Numbers<'a>>,
}

impl<'a> Fields<'a> {
    /// `numeric` are those of `all` that hold numbers.
    pub fn of(
        view: View<'a>,
        all: impl Iterator<Item = &'a str>,
        numeric: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Diagnostic> {
        let mut places = HashMap::default();
        for name in all {
            let index = (name == INDEX && view.table.name(0).is_empty()).then_some(0);
            places.extend(view.table.column(name)?.or(index).map(|column| (name, column)));
        }
        let numeric = numeric.filter_map(|name| places.get(name));
        let numbers = numeric.map(|&column| (column, view.numbers(column))).collect();
        Ok(Self { view, places, numbers })
    }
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

impl<'a> TableRecord<'a> {
    fn cell(&self, field: &str) -> Option<Cell<'a>> {
        self.row.cell(*self.fields.places.get(field)?)
    }
}

impl Record for TableRecord<'_> {
    fn text(&self, field: &str) -> Option<Cow<'_, str>> {
        let is_missing = |cell| self.fields.view.is_missing(cell);
        self.cell(field).map(|cell| if is_missing(cell) { "" } else { cell.text }.into())
    }

    fn number(&self, field: &str) -> Result<Option<f64>, Diagnostic> {
        let Some(cell) = self.cell(field) else { return Ok(None) };
        match self.fields.numbers.get(&cell.column).map(|numbers| numbers.read(cell)) {
            Some(Ok(number)) => Ok(Some(number)),
            None | Some(Err(NotANumber::Word)) => Ok(None),
            Some(Err(fault)) => Err(fault.at(cell)),
        }
    }

    fn names(&self, _: bool) -> Vec<&str> {
        self.fields.view.table.names().collect()
    }

    fn error(&self, field: &str, message: String) -> Diagnostic {
        let column = self.fields.places.get(field).copied().unwrap_or(0);
        self.fields.view.with_hint_on_row(self.row, self.row.error(column, message))
    }

    fn lacks(&self, field: &str) -> Diagnostic {
        let table = self.fields.view.table;
        if table.has_column(field) {
            return self.error(field, format!("this row stops short of column `{field}`"));
        }
        table
            .header_error("", format!("this table has no column `{field}`"))
            .suggest(field, table.names())
    }
}
