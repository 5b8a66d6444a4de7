//! Named figures: one aggregate over an evidence file, or one operation on two other facts.

use std::ops::Range;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use serde_json_path::JsonPath;
use toml::Spanned;

use super::evidence::Evidence;
use super::{Reader, all, glob};
use crate::number;
use crate::project::spec::{Aggregate, FigureSpec, FigureUnit, Several};
use crate::text::{counted, distinct};

/// The parser of paths recurses, and backtracks on nested filters.
const PATH_NESTING: usize = 8;
const PATH_LENGTH: usize = 1000;

named! {
    pub enum Operator {
        Sum = "sum",
        Difference = "difference",
        Ratio = "ratio",
        Range = "range",
    }
}

#[derive(Debug)]
pub enum Definition {
    Selected {
        files: Vec<String>,
        path: String,
        aggregate: Option<Aggregate>,
        selected: usize,
        value: f64,
    },
    /// Each operand is the name of one of the report's figures, or a fact's key.
    Combined { operator: Operator, operands: [String; 2] },
}

#[derive(Debug)]
pub struct Figure {
    pub name: String,
    pub definition: Definition,
    pub unit: Option<FigureUnit>,
    pub span: Range<usize>,
}

impl Figure {
    pub(super) fn read(spec: &FigureSpec, reader: &mut Reader) -> Option<Self> {
        let operations = [
            (Operator::Sum, &spec.sum),
            (Operator::Difference, &spec.difference),
            (Operator::Ratio, &spec.ratio),
            (Operator::Range, &spec.range),
        ];
        let operations: Vec<_> = operations
            .iter()
            .filter_map(|(operator, operands)| Some((*operator, operands.as_ref()?)))
            .collect();
        let (definition, span) = match (&spec.files, &spec.path, &operations[..]) {
            (Some(files), Some(path), []) => {
                (select(files, path, spec.aggregate, reader)?, path.span())
            }
            (None, None, [(operator, operands)]) if spec.aggregate.is_none() => (
                Definition::Combined { operator: *operator, operands: operands.get_ref().clone() },
                operands.span(),
            ),
            _ => {
                let message = "a figure needs either `files` and `path`, or one of `sum`, \
                               `difference`, `ratio` and `range`";
                return reader.fail(reader.invalid(spec.name.span(), message));
            }
        };
        Some(Self { name: spec.name.get_ref().clone(), definition, unit: spec.unit, span })
    }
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

fn select(
    globs: &Spanned<Several>,
    path: &Spanned<String>,
    aggregate: Option<Aggregate>,
    reader: &mut Reader,
) -> Option<Definition> {
    let query = match parse_path(path.get_ref()) {
        Ok(query) => query,
        Err(message) => return reader.fail(reader.invalid(path.span(), message)),
    };
    let files =
        distinct(glob::matches(globs, reader)?.into_iter().flatten().map(|(path, _)| path.clone()));
    let documents = all(files.iter().map(|file| reader.evidence(file)))?;
    let values = documents.iter().flat_map(|document| query.query(&document.value).all());
    let selected: Vec<&Value> =
        values.filter(|value| !value.is_null() || aggregate != Some(Aggregate::Count)).collect();
    match check_filters(path.get_ref(), &documents)
        .and_then(|()| reduce(&selected, aggregate, path.get_ref()))
    {
        Ok(value) => Some(Definition::Selected {
            selected: selected.len(),
            files,
            path: path.get_ref().clone(),
            aggregate,
            value,
        }),
        Err(message) => reader.fail(reader.invalid(path.span(), message)),
    }
}

/// A filter on a mistyped field, or on one of another type, matches nothing rather than failing.
fn check_filters(path: &str, documents: &[Evidence]) -> Result<(), String> {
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
