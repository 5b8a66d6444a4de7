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
use crate::evidence::table::{Cell, NotANumber, Numbers, Row, View, flag};
use crate::evidence::{Evidence, as_warning};

/// The most cells that are held as JSON at once, for a path that needs all rows together.
const CELL_LIMIT: usize = 500_000;
/// The most combinations of values that are tried in one row's unreadable cells.
const COMBINATION_LIMIT: usize = 256;

struct Column<'a> {
    name: &'a str,
    filtered: Option<FilteredColumn<'a>>,
    /// Made when a cell is first selected.
    numbers: Option<Numbers<'a>>,
    has_warned: bool,
}

struct Selector<'a, 'v> {
    query: &'a Query,
    file: &'a Evidence,
    view: View<'a>,
    /// The columns that the path can reach, by their place.
    columns: BTreeMap<usize, Column<'a>>,
    /// The first selected row that may be no record, and the first that surely is none.
    extra_rows: [Option<Row<'a>>; 2],
    has_records: bool,
    values: &'v mut Values,
    warnings: &'v mut Vec<Diagnostic>,
}

pub fn select<'a>(
    query: &'a Query,
    file: &'a Evidence,
    view: View<'a>,
    values: &mut Values,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let columns = reachable_columns(query, view, warnings)?;
    warnings.extend(columns.keys().next_back().and_then(|&last| short_row(view, last)));
    let mut selector = Selector {
        query,
        file,
        view,
        columns,
        extra_rows: [None; 2],
        has_records: false,
        values,
        warnings,
    };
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
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<usize, Column<'a>>, Diagnostic> {
    let mut columns = BTreeMap::new();
    for name in view.table.names().filter(|name| query.can_reach(name)) {
        let Some(place) = view.table.column(name)? else { continue };
        let filtered = FilteredColumn::new(query, view, name, place);
        if let Some(filtered) = &filtered {
            filtered.check_equalities(warnings)?;
            warnings.extend(filtered.numbers.as_ref().and_then(|numbers| numbers.warning.clone()));
        }
        columns.insert(place, Column { name, filtered, numbers: None, has_warned: false });
    }
    Ok(columns)
}

/// A warning at the first row that ends before `column`. It may have lost a delimiter.
fn short_row(view: View, column: usize) -> Option<Diagnostic> {
    if view.settings.missing.iter().any(String::is_empty) {
        return None;
    }
    let row = view.rows().find(|row| row.cell(column).is_none())?;
    let name = view.table.name(column);
    let error = row
        .error(column, format!("this row ends before column `{name}`, so it has no value there"))
        .help("if the rest of the row is meant to be empty, set `csv.missing = [\"\"]`");
    Some(as_warning(view.with_hint_on_row(row, error)))
}

impl<'a> Selector<'a, '_> {
    fn select_from(&mut self, rows: &[Row<'a>]) -> Result<(), Diagnostic> {
        let mut unreadable = Vec::new();
        let records =
            Value::Array(rows.iter().map(|row| self.record(*row, &mut unreadable)).collect());
        if !unreadable.is_empty() && self.depends_on(&unreadable, &records) {
            self.report_unreadable(&unreadable)?;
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
        let stand_ins: Vec<_> =
            unreadable.iter().map(|(cell, _)| (cell.column_name(), stand_ins(cell))).collect();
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

    fn report_unreadable(
        &mut self,
        unreadable: &[(Cell<'a>, NotANumber)],
    ) -> Result<(), Diagnostic> {
        for &(cell, fault) in unreadable {
            let Some(column) = self.columns.get_mut(&cell.column) else { continue };
            let Some(filtered) = &column.filtered else { continue };
            if filtered.is_error(fault) {
                return Err(self.view.with_hint_on_row(cell.row, filtered.diagnostic(cell, fault)));
            }
            if !std::mem::replace(&mut column.has_warned, true) {
                self.warnings.push(filtered.diagnostic(cell, fault));
            }
        }
        Ok(())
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
            (None, Ok(number)) => {
                self.warnings.extend(numbers.warning.take());
                Some(number)
            }
            (None, Err(fault)) => return Err(view.with_hint_on_row(cell.row, fault.at(cell))),
        };
        let describe = || {
            (
                Place::Table { line: cell.line(), column: Some(cell.column_name().to_owned()) },
                cell.text.to_owned(),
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
            let cells: Vec<_> =
                row.into_iter().flat_map(Row::cells).map(|cell| cell.text).collect();
            (
                Place::Table {
                    line: row.map_or_else(|| table.header_line(), Row::line),
                    column: None,
                },
                cells.join(", "),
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
        if !is_asked_for {
            self.extra_rows[usize::from(extra.is_sure)].get_or_insert(row);
        }
    }

    /// A total may be picked on its own, by position. It may not be mixed in with records, or
    /// pass a filter that is meant for them.
    fn report_extra_rows(self) -> Result<(), Diagnostic> {
        if !self.has_records && !self.query.tests.iter().any(|test| test.is_ordered) {
            return Ok(());
        }
        let [doubtful, sure] =
            self.extra_rows.map(|row| Some(self.view.extra_row(row?)?.diagnostic(self.view.table)));
        self.warnings.extend(doubtful);
        sure.map_or(Ok(()), Err)
    }
}
