//! What a named figure's JSONPath selects from evidence files, and the aggregate of it.

use std::fmt;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;
use serde_json_path::{JsonPath, NormalizedPath};

use super::Evidence;
use crate::files::extension;
use crate::number;
use crate::project::spec::Aggregate;
use crate::text::{counted, printable};

/// How many of a figure's values are kept to be shown.
const KEPT: usize = 1000;
/// How many characters of a value's text are kept.
const TEXT_LENGTH: usize = 120;

/// The parser of paths recurses, and backtracks on nested filters.
const PATH_NESTING: usize = 8;
const PATH_LENGTH: usize = 1000;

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
    /// A normalized JSONPath. JSON Lines has a line as well.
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

pub struct Query {
    text: String,
    path: JsonPath,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self { text: text.to_owned(), path: parse_path(text)? })
    }

    pub fn select(
        &self,
        files: &[Arc<Evidence>],
        aggregate: Option<Aggregate>,
    ) -> Result<Selection, String> {
        check_filters(&self.text, files)?;
        let (mut values, mut first) = (Vec::new(), Vec::new());
        for file in files {
            for node in self.path.query_located(&file.value) {
                if node.node().is_null() && aggregate == Some(Aggregate::Count) {
                    continue;
                }
                values.push(node.node());
                if first.len() < KEPT {
                    first.push(selected(file, node.location(), node.node()));
                }
            }
        }
        Ok(Selection { value: reduce(&values, aggregate, &self.text)?, total: values.len(), first })
    }
}

fn selected(file: &Evidence, path: &NormalizedPath, value: &Value) -> SelectedValue {
    let record = path.first().and_then(|step| file.offsets.get(step.as_index()?));
    let line = record.map(|&offset| file.source.line_of(offset));
    let place = match (line, &*extension(&file.path)) {
        (Some(line), "csv" | "tsv") => Place::Table {
            line,
            column: path.get(1).and_then(|step| step.as_name()).map(str::to_owned),
        },
        _ => Place::Json { line, path: path.to_string() },
    };
    let whole = value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string());
    let mut text: String = printable(&whole).chars().take(TEXT_LENGTH).collect();
    if whole.chars().count() > TEXT_LENGTH {
        text.push('…');
    }
    SelectedValue { file: file.path.clone(), place, text, number: value.as_f64() }
}

fn parse_path(text: &str) -> Result<JsonPath, String> {
    let depths = text.chars().scan(0usize, |depth, c| {
        *depth =
            (*depth + usize::from("([".contains(c))).saturating_sub(usize::from(")]".contains(c)));
        Some(*depth)
    });
    if text.len() > PATH_LENGTH || depths.max() > Some(PATH_NESTING) {
        return Err(format!("a path may have {PATH_LENGTH} bytes and nest {PATH_NESTING} deep"));
    }
    JsonPath::parse(text).map_err(|error| format!("this is not a JSONPath: {error}"))
}

/// A filter on a mistyped field, or on one of another type, matches nothing rather than failing.
fn check_filters(path: &str, documents: &[Arc<Evidence>]) -> Result<(), String> {
    static FILTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"@\.(\w+)\s*(?:[=!<>]=?\s*([-\d'"tf]))?"#).expect("valid"));
    for filter in FILTER.captures_iter(path) {
        let (what, fits): (_, fn(&Value) -> bool) =
            match filter.get(2).map(|literal| literal.as_str()) {
                None => ("anything", |_| true),
                Some("'" | "\"") => ("text", Value::is_string),
                Some("t" | "f") => ("true or false", Value::is_boolean),
                Some(_) => ("a number", Value::is_number),
            };
        let anywhere = parse_path(&format!("$..{}", &filter[1]))?;
        if !documents.iter().any(|document| anywhere.query(&document.value).into_iter().any(fits)) {
            return Err(format!(
                "this path filters on `{}`, but no such field holds {what}",
                &filter[1]
            ));
        }
    }
    Ok(())
}

fn reduce(selected: &[&Value], aggregate: Option<Aggregate>, path: &str) -> Result<f64, String> {
    // A filter may rightly match nothing. Any other empty selection is a mistyped path.
    if selected.is_empty() && !(aggregate == Some(Aggregate::Count) && path.contains('?')) {
        return Err("this path selects nothing".to_owned());
    }
    let numbers = || {
        let number = |value: &&Value| {
            let shown: String = value.to_string().chars().take(40).collect();
            value.as_f64().ok_or(format!("this path selects {shown}, which is not a number"))
        };
        selected.iter().map(number).collect::<Result<Vec<f64>, String>>()
    };
    let value = match aggregate {
        Some(Aggregate::Count) => selected.len() as f64,
        Some(Aggregate::Sum) => numbers()?.iter().sum(),
        Some(Aggregate::Min) => numbers()?.into_iter().fold(f64::INFINITY, f64::min),
        Some(Aggregate::Max) => numbers()?.into_iter().fold(f64::NEG_INFINITY, f64::max),
        Some(Aggregate::Sd) if selected.len() < 2 => {
            return Err("a standard deviation needs two values".to_owned());
        }
        Some(Aggregate::Sd) => number::deviation(&numbers()?),
        None if selected.len() > 1 => {
            return Err(format!(
                "this path selects {}, so it needs an `aggregate`",
                counted(selected.len(), "value")
            ));
        }
        Some(Aggregate::Mean) | None => number::average(&numbers()?).unwrap_or_default(),
    };
    if value.abs() <= 1e15 {
        Ok(value)
    } else {
        Err("this figure is larger than the limit of 1e15".to_owned())
    }
}
