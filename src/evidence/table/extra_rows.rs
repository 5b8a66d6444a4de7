//! Rows that may be no records: totals, a row of units, a footnote.
//!
//! None is ever left out unasked. A figure that takes one in gets an error, which names the settings
//! that leave it out and that keep it.

use super::spelling::{is_number, read_number};
use super::{Cell, Row, Table};
use crate::diagnostic::Diagnostic;
use crate::evidence::toml_string;
use crate::project::spec::DecimalMark;
use crate::reading::names::{SummaryName, is_one_of};

const UNITS: [&str; 18] = [
    "ms", "s", "sec", "secs", "seconds", "milliseconds", "min", "minutes", "h", "usd", "eur",
    "tokens", "count", "percent", "points", "score", "unit", "units",
];
/// How far from the left a total's label is looked for, and how far from the end a summary row.
const REACH: usize = 3;

pub struct ExtraRow {
    index: usize,
    /// The cell that names the row.
    pub column: usize,
    what: What,
}

#[derive(Clone, Copy)]
enum What {
    Total,
    Units,
    Note,
    Fence,
}

impl ExtraRow {
    pub fn label<'a>(&self, table: &'a Table) -> &'a str {
        table.row(self.index).cell(self.column).map_or("", |cell| cell.text)
    }

    /// Whether it is text alone, with no value in any other column.
    pub fn is_note(&self) -> bool {
        matches!(self.what, What::Note | What::Fence)
    }

    pub fn diagnostic(&self, table: &Table) -> Diagnostic {
        let what = match self.what {
            What::Total => "a total of other rows",
            What::Units => "a row of units",
            What::Note => "a footnote",
            What::Fence => "a Markdown code fence",
        };
        let label = toml_string(self.label(table));
        let error = table
            .row(self.index)
            .error(self.column, format!("this row looks like {what}, and not a record"));
        error.help(format!(
            "set `csv.skip = [{label}]` to leave it out, or `csv.keep = [{label}]` if it is a record"
        ))
    }
}

impl Table {
    pub(super) fn extra_row(&self, index: usize) -> Option<&ExtraRow> {
        let extra = self.extra_rows.get_or_init(|| {
            let mut found = totals(self);
            let ends = [self.rows().next(), self.rows().next_back()];
            found.extend(ends.into_iter().flatten().filter_map(unlabelled_total));
            found.extend(units(self).into_iter().chain(notes(self)));
            found.sort_by_key(|extra| extra.index);
            found.dedup_by_key(|extra| extra.index);
            found
        });
        extra.binary_search_by_key(&index, |extra| extra.index).ok().map(|place| &extra[place])
    }
}

/// The cell that calls a row a summary, and how plainly.
fn label(row: Row) -> Option<(usize, SummaryName)> {
    let mut cells = row.cells().take(REACH);
    let total = cells.clone().find(|cell| SummaryName::of(cell.text) == Some(SummaryName::Total));
    let cell = total.or_else(|| cells.find(|cell| !cell.text.is_empty()))?;
    Some((cell.column, SummaryName::of(cell.text)?))
}

/// The rows that are called totals, and those that are called means or the like and either add up
/// or stand at the end.
fn totals(table: &Table) -> Vec<ExtraRow> {
    let records = table.rows().filter(|row| label(*row).is_none());
    // A word that most rows have, such as `all` for a data set's split, is a value like any other.
    if records.clone().count() * 2 < table.rows.len() {
        return Vec::new();
    }
    let (mut found, mut group_start) = (Vec::new(), 0);
    for row in table.rows() {
        let Some((column, called)) = label(row) else { continue };
        let group = (group_start..row.index).map(|index| table.row(index));
        let is_last = row.index + REACH >= table.rows.len();
        // A subtotal sums up the rows since the last one. A grand total is at either end.
        let adds_up = |cell: Cell| {
            sums_up(cell, group.clone())
                || ((row.index == 0 || is_last) && sums_up(cell, records.clone()))
        };
        if called == SummaryName::Total
            || (called == SummaryName::Word && is_last)
            || (is_last && numbers(row).any(adds_up))
            || (numbers(row).next().is_some() && numbers(row).all(adds_up))
        {
            found.push(ExtraRow { index: row.index, column, what: What::Total });
        }
        group_start = row.index + 1;
    }
    found
}

/// A first or last row that sums up the others, whatever it is called.
fn unlabelled_total(row: Row) -> Option<ExtraRow> {
    let others = row.table.rows().filter(|other| other.index != row.index);
    let readings = |cell| {
        DecimalMark::ALL
            .iter()
            .map(|&mark| Column::of(cell, others.clone(), mark))
            .collect::<Vec<_>>()
    };
    let columns: Vec<_> = numbers(row).map(readings).collect();
    let is_sum = columns.iter().flatten().any(|column| column.is_sum(2));
    if !is_sum {
        return None;
    }
    let is_beyond_chance = columns.iter().flatten().any(Column::is_sum_beyond_chance);
    let all_add_up = columns
        .iter()
        .all(|readings| readings.iter().any(|column| column.is_sum(2) || column.is_mean()));
    let name = row.cell(0)?.text;
    // `d`, `run-4` and a name that another row has too.
    let is_record_name = (name.len() == 1 && name.starts_with(char::is_alphabetic))
        || name.contains(|c: char| c.is_ascii_digit())
        || others.clone().any(|other| other.cell(0).is_some_and(|cell| cell.text == name));
    // Under an ordinary word, small whole numbers add up by chance: 2, 3, 5.
    let is_telling = numbers(row).any(|cell| cell.text.len() > 2)
        || !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || SummaryName::of(name).is_some();
    let adds_up = row.index > 0 && all_add_up && is_telling;
    let is_total = !is_record_name && (is_beyond_chance || adds_up);
    is_total.then_some(ExtraRow { index: row.index, column: 0, what: What::Total })
}

/// A first row with no number in it, and a unit above a number.
fn units(table: &Table) -> Option<ExtraRow> {
    let mut rows = table.rows();
    let (first, second) = (rows.next()?, rows.next()?);
    let mut above_numbers = numbers(second).filter_map(|cell| first.cell(cell.column));
    let is_unit = |text: &str| {
        let is_nameless = first.cell(0).is_some_and(|name| name.text.is_empty());
        is_nameless
            || text.starts_with(['(', '[', '%', '$', '€', '£', '#']) && text != "#N/A"
            || is_one_of(&UNITS, text)
    };
    let is_units = !first.cells().any(|cell| is_number(cell.text))
        && above_numbers.any(|cell| !cell.text.is_empty() && is_unit(cell.text));
    is_units.then_some(ExtraRow { index: 0, column: 0, what: What::Units })
}

/// The last rows, if each is a sentence or a fence alone in its first cell.
fn notes(table: &Table) -> impl Iterator<Item = ExtraRow> {
    table.rows().rev().map_while(|row| {
        let text = row.cell(0)?.text;
        let is_alone = row.cells().skip(1).all(|cell| cell.text.is_empty());
        let what = match text {
            "```" => What::Fence,
            _ if text.contains(' ') && table.names.len() > 1 => What::Note,
            _ => return None,
        };
        is_alone.then_some(ExtraRow { index: row.index, column: 0, what })
    })
}

/// A row's numbers. The first column may number the rows, so it counts only in a narrow table.
fn numbers(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> + Clone {
    row.cells().skip(usize::from(row.table.names.len() > 2)).filter(|cell| is_number(cell.text))
}

/// Whether a cell is the sum, of two values or more, or the mean of its column in `rows`.
fn sums_up<'a>(cell: Cell, rows: impl Iterator<Item = Row<'a>> + Clone) -> bool {
    DecimalMark::ALL.iter().any(|&mark| {
        let column = Column::of(cell, rows.clone(), mark);
        column.is_sum(2) || column.is_mean()
    })
}

/// A cell, beside the other numbers in its column.
#[derive(Default)]
struct Column {
    claimed: Option<f64>,
    /// How many digits `claimed` has, without the zeros at either end.
    digits: usize,
    /// How far rounding can have moved `claimed`.
    tolerance: f64,
    /// How far the rounding of the other numbers can have moved their sum.
    drift: f64,
    sum: f64,
    count: usize,
    nonzero: usize,
    /// Whether any of the numbers differs from `claimed`.
    varies: bool,
}

impl Column {
    fn of<'a>(cell: Cell, rows: impl Iterator<Item = Row<'a>>, mark: DecimalMark) -> Self {
        let Some(claimed) = read_number(cell.text, mark) else { return Self::default() };
        let mut column = Self {
            claimed: Some(claimed),
            digits: cell.text.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').len(),
            tolerance: rounding(cell.text, claimed, mark) + 1e-9,
            ..Self::default()
        };
        for other in rows.filter_map(|row| row.cell(cell.column)) {
            let Some(number) = read_number(other.text, mark) else { continue };
            column.drift += rounding(other.text, number, mark);
            column.sum += number;
            column.count += 1;
            column.nonzero += usize::from(number != 0.0);
            column.varies |= number != claimed;
        }
        column
    }

    fn is_within(&self, distance: f64, number: f64) -> bool {
        self.claimed.is_some_and(|claimed| (claimed - number).abs() <= distance)
    }

    fn is_sum(&self, least: usize) -> bool {
        // Over many rows, roundings cancel out more than they pile up.
        let drift = self.drift.min(0.02 * self.sum.abs());
        self.nonzero >= least && self.is_within(self.tolerance + drift, self.sum)
    }

    /// Whether too many numbers add up, to too many digits, for a record to be likely to.
    fn is_sum_beyond_chance(&self) -> bool {
        let is_exact = self.is_within(self.tolerance, self.sum);
        self.is_sum(3) && self.digits >= if is_exact { 2 } else { 4 }
    }

    fn is_mean(&self) -> bool {
        self.varies && self.is_within(self.tolerance, self.sum / self.count as f64)
    }
}

/// How far a number may be from the one that it was rounded from. A small whole one is exact.
fn rounding(text: &str, number: f64, mark: DecimalMark) -> f64 {
    match text.split_once(mark.character()) {
        Some((_, decimals)) if number.fract() != 0.0 => 0.5 * 0.1f64.powf(decimals.len() as f64),
        _ if number.abs() >= 100.0 => 0.5,
        _ => 0.0,
    }
}
