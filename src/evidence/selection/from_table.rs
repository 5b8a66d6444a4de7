//! Selecting from a table.
//!
//! A path is evaluated on JSON, so each row is turned into an object for as long as it is looked at.
//! Only the cells that a filter tests have a value there. What the path picks is then looked up in
//! the table again, by its place.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::filtered_column::FilteredColumn;
use super::path::Against;
use super::{Place, Query, Values};
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::Evidence;
use crate::evidence::table::{Cell, ExtraRow, NotANumber, Numbers, Row, View, flag};

/// The most cells that are held as JSON at once, for a path that needs all rows together.
const CELL_LIMIT: usize = 500_000;
/// The most combinations of values that are tried in one row's unreadable cells.
const COMBINATION_LIMIT: usize = 256;

struct Column<'a> {
    name: &'a str,
    filtered: Option<FilteredColumn<'a>>,
    /// Made when a cell is first selected.
    numbers: Option<Numbers<'a>>,
}

struct Selector<'a, 'v> {
    query: &'a Query,
    file: &'a Evidence,
    view: View<'a>,
    /// The columns that the path can reach, by their place.
    columns: BTreeMap<usize, Column<'a>>,
    /// The first selected row that may be no record.
    extra_row: Option<Row<'a>>,
    has_records: bool,
    values: &'v mut Values,
}

pub fn select<'a>(
    query: &'a Query,
    file: &'a Evidence,
    view: View<'a>,
    values: &mut Values,
) -> Result<(), Diagnostic> {
    view.check_doubts(query.names().next().is_some())?;
    let columns = reachable_columns(query, view)?;
    columns.keys().next_back().map_or(Ok(()), |&last| check_no_row_is_short(view, last))?;
    let mut selector =
        Selector { query, file, view, columns, extra_row: None, has_records: false, values };
    if query.is_per_record {
        view.rows().try_for_each(|row| selector.select_from(&[row]))?;
    } else if view.rows().count() * selector.columns.len().max(1) <= CELL_LIMIT {
        selector.select_from(&view.rows().collect::<Vec<_>>())?;
    } else {
        let message = "a path that picks rows by position, or uses `$` in a filter, may read up to the limit of 500,000 cells";
        let error = Diagnostic::error(Code::LimitExceeded, message).at(&file.source.name);
        return Err(error.help("pick the rows with a filter on their own cells"));
    }
    selector.report_extra_rows()
}

fn reachable_columns<'a>(
    query: &'a Query,
    view: View<'a>,
) -> Result<BTreeMap<usize, Column<'a>>, Diagnostic> {
    let mut columns = BTreeMap::new();
    for name in view.table.names().filter_map(|name| query.spelling(name)) {
        let Some(place) = view.table.column(name)? else { continue };
        let filtered = FilteredColumn::new(query, view, name, place);
        if let Some(filtered) = &filtered {
            filtered.check_equalities()?;
        }
        columns.insert(place, Column { name, filtered, numbers: None });
    }
    Ok(columns)
}

/// Fails at the first record that ends before `column`. It may have lost a delimiter.
fn check_no_row_is_short(view: View, column: usize) -> Result<(), Diagnostic> {
    if view.settings.missing.iter().any(String::is_empty) {
        return Ok(());
    }
    let is_short = |row: &Row| {
        row.cell(column).is_none() && !view.extra_row(*row).is_some_and(ExtraRow::is_note)
    };
    let Some(row) = view.rows().find(is_short) else { return Ok(()) };
    let name = view.table.name(column);
    let error = row
        .error(column, format!("this row ends before column `{name}`, so it has no value there"))
        .help("if the rest of the row is meant to be empty, set `csv.missing = [\"\"]`");
    Err(view.with_hint_on_row(row, error))
}

impl<'a> Selector<'a, '_> {
    fn select_from(&mut self, rows: &[Row<'a>]) -> Result<(), Diagnostic> {
        let mut unreadable = Vec::new();
        let records =
            Value::Array(rows.iter().map(|row| self.record(*row, &mut unreadable)).collect());
        if let Some(&(cell, fault)) = unreadable.first()
            && let Some(filtered) = &self.columns[&cell.column].filtered
            && self.depends_on(&unreadable, &records)
        {
            return Err(self.view.with_hint_on_row(cell.row, filtered.diagnostic(cell, fault)));
        }
        for node in self.query.path.query_located(&records) {
            let place = node.location();
            let row = place.first().and_then(|step| rows.get(step.as_index()?)).copied();
            let name = place.get(1).and_then(|step| step.as_name());
            let column = name.map(|name| self.view.table.column(name)).transpose()?.flatten();
            match (row, column) {
                (Some(row), Some(column)) => {
                    row.cell(column).map_or(Ok(()), |cell| self.take_cell(cell))?
                }
                (row, _) => self.take_whole(row)?,
            }
        }
        Ok(())
    }

    /// A row as an object. A cell that cannot be read as its filter needs stands in it as text.
    fn record(&self, row: Row<'a>, unreadable: &mut Vec<(Cell<'a>, NotANumber)>) -> Value {
        let mut record = Map::new();
        for (place, column) in &self.columns {
            let Some(cell) = row.cell(*place) else { break };
            let value = match column.filtered.as_ref().map(|filtered| filtered.value(cell)) {
                None => Value::Null,
                Some(Ok(value)) => value,
                Some(Err(fault)) => {
                    unreadable.push((cell, fault));
                    cell.text.into()
                }
            };
            record.insert(column.name.to_owned(), value);
        }
        record.into()
    }

    /// Whether other values in these cells would change what is selected. They would not in
    /// `@.kind == 'score' && @.value > 0.5`, for a row of another kind.
    fn depends_on(&self, unreadable: &[(Cell, NotANumber)], records: &Value) -> bool {
        let stand_ins = |cell: &Cell| {
            self.columns[&cell.column]
                .filtered
                .as_ref()
                .map_or(Vec::new(), FilteredColumn::stand_ins)
        };
        if !self.query.is_per_record {
            return true;
        }
        let stand_ins: Vec<_> = unreadable
            .iter()
            .map(|(cell, _)| (self.columns[&cell.column].name, stand_ins(cell)))
            .collect();
        let combinations = stand_ins
            .iter()
            .fold(1usize, |product, (_, values)| product.saturating_mul(values.len()));
        if combinations > COMBINATION_LIMIT {
            return true;
        }
        let selected = self.query.path.query(records).len();
        let mut changed = records.clone();
        (0..combinations).any(|mut combination| {
            for (name, values) in &stand_ins {
                changed[0][*name] = values[combination % values.len()].clone();
                combination /= values.len();
            }
            self.query.path.query(&changed).len() != selected
        })
    }

    fn take_cell(&mut self, cell: Cell<'a>) -> Result<(), Diagnostic> {
        let (view, is_count) = (self.view, self.values.is_count());
        if view.is_missing(cell) || (is_count && cell.text.is_empty()) {
            return Ok(());
        }
        self.note_row(cell.row);
        let Some(column) = self.columns.get_mut(&cell.column) else { return Ok(()) };
        let numbers = column.numbers.get_or_insert_with(|| view.numbers(cell.column));
        let flag = flag(cell.text).filter(|_| self.values.takes_flags());
        let number = match (flag, numbers.read(cell)) {
            (Some(flag), _) => Some(f64::from(flag)),
            (None, number) if is_count => number.ok(),
            (None, Ok(number)) => Some(number),
            (None, Err(fault)) => return Err(view.with_hint_on_row(cell.row, fault.at(cell))),
        };
        let is_shown = number.is_some() || self.query.reads(Some(cell.column_name()));
        let describe = || {
            (
                Place::Table { line: cell.line(), column: Some(cell.column_name().to_owned()) },
                if is_shown { cell.text } else { "a text" }.to_owned(),
            )
        };
        self.values.push(self.file, number, flag.is_some(), describe).map_err(|message| {
            cell.error(message).help("write the column in one way, or list a word that stands for no value in `csv.missing`")
        })
    }

    /// Takes a row or, for the path `$`, the table. These can only be counted.
    fn take_whole(&mut self, row: Option<Row<'a>>) -> Result<(), Diagnostic> {
        let table = self.view.table;
        if !self.values.is_count() {
            let error =
                table.header_error("", "the path selects whole rows, which are not numbers");
            return Err(error.help("end it with the name of a column"));
        }
        row.into_iter().for_each(|row| self.note_row(row));
        let describe = || {
            let cells = row.into_iter().flat_map(Row::cells);
            (
                Place::Table {
                    line: row.map_or_else(|| table.header_line(), Row::line),
                    column: None,
                },
                self.query.describe(cells.map(|cell| (cell.column_name(), cell.text.to_owned()))),
            )
        };
        self.values
            .push(self.file, None, false, describe)
            .map_err(|message| table.header_error("", message))
    }

    fn note_row(&mut self, row: Row<'a>) {
        let Some(extra) = self.view.extra_row(row) else {
            self.has_records = true;
            return;
        };
        let label = extra.label(self.view.table);
        let is_asked_for = self
            .query
            .tests
            .iter()
            .any(|test| matches!(&test.against, Against::Text(text) if text == label));
        // Whole rows are wanted as scores, among which totals are told by their own rules.
        if !is_asked_for && !self.values.keeps_all {
            self.extra_row.get_or_insert(row);
        }
    }

    /// A total may be picked on its own, by position. It may not be mixed in with records, or
    /// pass a filter that is meant for them.
    fn report_extra_rows(self) -> Result<(), Diagnostic> {
        if !self.has_records && !self.query.tests.iter().any(|test| test.is_ordered) {
            return Ok(());
        }
        let extra = self.extra_row.and_then(|row| self.view.extra_row(row));
        extra.map_or(Ok(()), |extra| Err(extra.diagnostic(self.view.table)))
    }
}
