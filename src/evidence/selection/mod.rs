//! What a named figure's JSONPath selects from evidence files, and the aggregate of it.

mod fields;
mod filtered_column;
mod from_json;
mod from_table;
mod json_records;
mod path;
mod patterns;

use std::fmt;
use std::sync::Arc;

pub use path::Query;
use serde_json_path::LocatedNode;

use super::Evidence;
use super::table::View;
use crate::diagnostic::Diagnostic;
use crate::number;
use crate::project::spec::{Aggregate, CsvSettings};
use crate::text::counted;
use crate::text::cut_short;

/// The most numbers that one figure may be made of, since they are held together.
const NUMBER_LIMIT: usize = 10_000_000;
/// How many of a figure's values are kept to be shown.
const KEPT: usize = 1000;
/// How many characters of a value's text are kept.
const TEXT_LENGTH: usize = 120;

/// A figure's value, and the values that went into it.
#[derive(Debug)]
pub struct Selection {
    pub value: f64,
    /// How many values were selected in all.
    pub total: usize,
    /// The first 1,000 of them.
    pub first: Vec<SelectedValue>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SelectedValue {
    /// The path below the receipts folder.
    pub file: String,
    pub place: Place,
    /// On one line, and cut short with `…` if it is long.
    pub text: String,
    /// Absent if what was counted is no number, such as a name or a whole record.
    pub number: Option<f64>,
}

/// Where a value stands in its file. It prints as "line 3, column tokens" or `$['rows'][0]['x']`.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    /// A cell of a table or, without a column, a whole row.
    Table { line: usize, column: Option<String> },
    /// A JSONPath, with no name that the figure's own lacks. JSON Lines has a line as well.
    Json { line: Option<usize>, path: String },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Table { line, column: Some(column) } => write!(f, "line {line}, column {column}"),
            Self::Table { line, column: None } => write!(f, "line {line}"),
            Self::Json { line: Some(line), path } => write!(f, "line {line}, {path}"),
            Self::Json { line: None, path } => f.write_str(path),
        }
    }
}

pub enum Fault {
    /// To be shown at the path, in the report.
    Path(String),
    /// Located in an evidence file.
    File(Diagnostic),
}

impl Query {
    pub fn select(
        &self,
        files: &[Arc<Evidence>],
        aggregate: Option<Aggregate>,
        settings: &CsvSettings,
    ) -> Result<Selection, Fault> {
        let wanted = self.wanted();
        let files: Result<Vec<_>, _> = files.iter().map(|file| wanted.respell(file)).collect();
        let files = &files.map_err(Fault::File)?;
        fields::check(self, files, settings)?;
        let mut values = Values { aggregate, ..Values::default() };
        for file in files {
            match file.table() {
                Some(table) => {
                    from_table::select(self, file, View { table, settings }, &mut values)
                        .map_err(Fault::File)?
                }
                None => {
                    json_records::check_filters(self, file).map_err(Fault::File)?;
                    from_json::select(self, file, &mut values)?
                }
            }
        }
        // A filter may rightly match nothing. Any other empty selection is a mistyped path.
        if values.total == 0 && !(values.is_count() && self.has_filter) {
            return Err(Fault::Path("this path selects nothing".to_owned()));
        }
        if !values.is_count() {
            files
                .iter()
                .try_for_each(|file| json_records::check_none_lacks(self, file))
                .map_err(Fault::File)?;
        }
        let value = values.reduce().map_err(Fault::Path)?;
        Ok(Selection { value, total: values.total, first: values.first })
    }

    /// The lines on which the rows that this path selects from a table start.
    pub(super) fn lines(&self, file: &Arc<Evidence>, view: View) -> Result<Vec<usize>, Fault> {
        fields::check(self, std::slice::from_ref(file), view.settings)?;
        let mut values =
            Values { aggregate: Some(Aggregate::Count), keeps_all: true, ..Values::default() };
        from_table::select(self, file, view, &mut values).map_err(Fault::File)?;
        let line = |value: SelectedValue| match value.place {
            Place::Table { line, column: None } => Ok(line),
            _ => Err(Fault::Path("this path selects cells, where it needs whole rows".to_owned())),
        };
        values.first.into_iter().map(line).collect()
    }

    /// What this path selects from JSON, each with its place.
    pub(super) fn nodes<'f>(&self, file: &'f Evidence) -> Result<Vec<LocatedNode<'f>>, Fault> {
        json_records::check_filters(self, file).map_err(Fault::File)?;
        Ok(self.path.query_located(file.json()).all())
    }
}

/// The values that have been selected so far.
#[derive(Default)]
struct Values {
    aggregate: Option<Aggregate>,
    total: usize,
    first: Vec<SelectedValue>,
    /// Whether `first` has no limit.
    keeps_all: bool,
    /// All of them, unless they are only counted.
    numbers: Vec<f64>,
    has_flags: bool,
    /// Whether there is a number other than 0 and 1.
    beyond_binary: bool,
}

impl Values {
    fn is_count(&self) -> bool {
        self.aggregate == Some(Aggregate::Count)
    }

    /// Whether true is 1 and false is 0.
    fn takes_flags(&self) -> bool {
        matches!(
            self.aggregate,
            Some(Aggregate::Mean | Aggregate::Median | Aggregate::Sum | Aggregate::Sd)
        )
    }

    /// `describe` gives the value's place and text, and is called only for those that are kept.
    fn push(
        &mut self,
        file: &Evidence,
        number: Option<f64>,
        is_flag: bool,
        describe: impl FnOnce() -> (Place, String),
    ) -> Result<(), &'static str> {
        self.total += 1;
        if self.keeps_all || self.first.len() < KEPT {
            let (place, text) = describe();
            let text = cut_short(&text, TEXT_LENGTH);
            self.first.push(SelectedValue { file: file.path.clone(), place, text, number });
        }
        if let Some(number) = number
            && !self.is_count()
        {
            if self.total <= NUMBER_LIMIT {
                self.numbers.push(number);
            }
            self.has_flags |= is_flag;
            self.beyond_binary |= number != 0.0 && number != 1.0;
        }
        if self.has_flags && self.beyond_binary {
            return Err("the path selects both true or false and numbers other than 0 and 1");
        }
        Ok(())
    }

    fn reduce(&self) -> Result<f64, String> {
        let numbers = self.numbers.iter().copied();
        let value = match self.aggregate {
            Some(Aggregate::Count) => self.total as f64,
            _ if self.total > NUMBER_LIMIT => {
                return Err(
                    "this path selects more than the limit of 10,000,000 numbers".to_owned()
                );
            }
            Some(Aggregate::Sum) => numbers.sum(),
            Some(Aggregate::Min) => numbers.fold(f64::INFINITY, f64::min),
            Some(Aggregate::Max) => numbers.fold(f64::NEG_INFINITY, f64::max),
            Some(Aggregate::Median) => number::median(&number::sorted(numbers)).unwrap_or_default(),
            Some(Aggregate::Sd) if self.total < 2 => {
                return Err("a standard deviation needs two values".to_owned());
            }
            Some(Aggregate::Sd) => number::deviation(&self.numbers),
            None if self.total > 1 => {
                return Err(format!(
                    "this path selects {}, so it needs an `aggregate`",
                    counted(self.total, "value")
                ));
            }
            Some(Aggregate::Mean) | None => number::average(&self.numbers).unwrap_or_default(),
        };
        if value.abs() <= 1e15 {
            Ok(value)
        } else {
            Err("this figure is larger than the limit of 1e15".to_owned())
        }
    }
}
