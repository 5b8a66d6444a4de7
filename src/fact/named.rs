//! The figures that a report names. Each gets its value after the facts that it is made of.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::entry::{Fact, LookupError};
use super::key::Key;
use super::measure::Measure;
use super::subject::Subject;
use super::value::{Kind, Value};
use super::working::{Evidence, Operation, Working};
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::SelectedValue;
use crate::project::spec::Aggregate;
use crate::report::{Definition, Figure, Operator, Report};
use crate::source::Source;

/// How many figures deep a working goes. Below that, a figure is given by its value alone.
pub const DEEPEST: usize = 6;

/// The figures that have a value, by key.
#[derive(Debug, Default)]
pub struct NamedFigures(HashMap<String, Fact>);

impl NamedFigures {
    pub fn get(&self, key: &str) -> Option<Fact> {
        if let Some(fact) = self.0.get(key) {
            return Some(fact.clone());
        }
        let (whole, part) = Key::whole_and_part(key)?;
        self.0.get(whole)?.part(part)
    }

    pub fn of<'s>(&'s self, report: &'s Report) -> impl Iterator<Item = &'s Fact> {
        report.figures.iter().filter_map(|figure| self.0.get(&key_of(report, &figure.name)))
    }
}

/// Why a figure has no value.
pub struct Fault {
    pub report: String,
    span: Range<usize>,
    message: String,
}

impl Fault {
    pub fn in_source(&self, source: &Source) -> Diagnostic {
        source.error(Code::InvalidReport, self.span.clone(), &self.message)
    }
}

/// The key of an operand: a bare name is one of the report's own figures.
fn key_of(report: &Report, operand: &str) -> String {
    if operand.contains('/') {
        operand.to_owned()
    } else {
        format!("{}/figure/{operand}", report.id)
    }
}

/// The figure that a report defines under a key, whether or not it has a value.
pub fn find<'r>(report: &'r Report, key: &str) -> Option<&'r Figure> {
    let is_key = |figure: &&Figure| {
        let own = key_of(report, &figure.name);
        own == key || Key::whole_and_part(key).is_some_and(|(whole, _)| whole == own)
    };
    report.figures.iter().find(is_key)
}

/// Works out every figure that can be worked out. `lookup` gives a fact by its key, and `whole` says
/// that no receipt or report is faulty.
pub fn settle(
    reports: &BTreeMap<String, Report>,
    whole: bool,
    lookup: impl Fn(&str, &NamedFigures) -> Result<Fact, LookupError>,
) -> (NamedFigures, Vec<Fault>) {
    let (mut settled, mut faults) = (NamedFigures::default(), Vec::new());
    let fault = |report: &Report, figure: &Figure, message| Fault {
        report: report.id.clone(),
        span: figure.span.clone(),
        message,
    };
    let mut pending: Vec<(&Report, &Figure)> = reports
        .values()
        .flat_map(|report| report.figures.iter().map(move |figure| (report, figure)))
        .collect();
    loop {
        let before = pending.len();
        for (report, figure) in std::mem::take(&mut pending) {
            let operand = |name: &str| lookup(&key_of(report, name), &settled);
            match value(figure, operand) {
                Ok(value) => {
                    let fact = fact(report, figure, value);
                    settled.0.insert(fact.key.clone(), fact);
                }
                Err(LookupError::Faulty) => pending.push((report, figure)),
                Err(LookupError::Unknown(message)) => faults.push(fault(report, figure, message)),
            }
        }
        if pending.len() == before {
            break;
        }
    }
    // With nothing else at fault, what is left can only be waiting for itself.
    if whole && faults.is_empty() {
        let message = "this figure is made of a figure that is made of itself";
        faults.extend(
            pending.iter().map(|(report, figure)| fault(report, figure, message.to_owned())),
        );
    }
    (settled, faults)
}

fn fact(report: &Report, figure: &Figure, value: Value) -> Fact {
    let subject = Subject {
        report: Some(report.id.as_str().into()),
        figure: Some(figure.name.as_str().into()),
        ..Subject::default()
    };
    let fact = Fact::new(key_of(report, &figure.name), value, Arc::new(subject), Measure::Figure);
    Fact { description: figure.description.as_deref().map(Into::into), ..fact }
}

/// A number, its kind, and whether it is a count.
struct Operand {
    kind: Kind,
    x: f64,
    is_count: bool,
}

fn value(
    figure: &Figure,
    lookup: impl Fn(&str) -> Result<Fact, LookupError>,
) -> Result<Value, LookupError> {
    let unit = figure.unit.map(Kind::from);
    let operand = |name: &str| {
        let value = lookup(name)?.value;
        let not_a_number =
            || LookupError::Unknown(format!("`{name}` is {value}, which is not a number"));
        let (kind, x) = value.scalar().ok_or_else(not_a_number)?;
        Ok(Operand { kind, x, is_count: matches!(value, Value::Count { .. }) })
    };
    let result = match &figure.definition {
        Definition::Selected { aggregate, value, .. } => Operand {
            kind: Kind::Number,
            x: *value,
            is_count: *aggregate == Some(Aggregate::Count),
        },
        Definition::Combined { operator, operands } => {
            let (a, b) = (operand(&operands[0])?, operand(&operands[1])?);
            let kind = if a.kind == b.kind { a.kind } else { Kind::Number };
            let is_count = a.is_count && b.is_count;
            match operator {
                Operator::Sum => Operand { kind, x: a.x + b.x, is_count },
                Operator::Difference => {
                    Operand { kind: kind.of_difference(), x: a.x - b.x, is_count }
                }
                Operator::Ratio if b.x == 0.0 => {
                    return Err(LookupError::Unknown(format!(
                        "`{}` is 0, so there is no ratio",
                        operands[1]
                    )));
                }
                Operator::Ratio => Operand { kind: Kind::Ratio, x: a.x / b.x, is_count: false },
                Operator::Range => {
                    return Ok(Value::Range(unit.unwrap_or(kind), a.x.min(b.x), a.x.max(b.x)));
                }
            }
        }
    };
    let too_large =
        || LookupError::Unknown("this figure is larger than the limit of 1e15".to_owned());
    let number = Value::number(unit.unwrap_or(result.kind), result.x).ok_or_else(too_large)?;
    Ok(if result.is_count && result.x >= 0.0 && unit.is_none() {
        Value::count(result.x as usize)
    } else {
        number
    })
}

fn aggregation(aggregate: Option<Aggregate>) -> Operation {
    match aggregate {
        None => Operation::Same,
        Some(Aggregate::Count) => Operation::Count,
        Some(Aggregate::Sum) => Operation::Sum("value"),
        Some(Aggregate::Mean) => Operation::Mean("value"),
        Some(Aggregate::Median) => Operation::Median("value"),
        Some(Aggregate::Sd) => Operation::Sd("value"),
        Some(Aggregate::Min) => Operation::Min,
        Some(Aggregate::Max) => Operation::Max,
    }
}

fn selected_value(
    value: &SelectedValue,
    aggregate: Option<Aggregate>,
    names_file: bool,
) -> Working {
    let place = if names_file {
        format!("{}, {}", value.file, value.place)
    } else {
        value.place.to_string()
    };
    match aggregate {
        Some(Aggregate::Count) => {
            Working::given(format!("{place}: {}", value.text), None).marked(true)
        }
        _ => Working::given(place, Value::number(Kind::Number, value.number)),
    }
}

/// How a figure was worked out. `operand` gives the working of the fact under a key.
pub fn working(
    report: &Report,
    figure: &Figure,
    operand: impl Fn(&str) -> Option<Working>,
) -> Working {
    match &figure.definition {
        Definition::Selected { files, path, aggregate, selected, values, .. } => {
            let inputs =
                values.iter().map(|value| selected_value(value, *aggregate, files.len() > 1));
            let working = if values.len() == *selected {
                let is_count = *aggregate == Some(Aggregate::Count);
                let what = if is_count { "the count of these, " } else { "" };
                Working::of(aggregation(*aggregate), inputs)
                    .note(format!("{what}selected by {path}"))
            } else {
                let how = aggregate.map_or("value", Aggregate::name);
                let note = format!(
                    "the {how} of the {selected} values selected by {path}, of which these are the first {}",
                    values.len()
                );
                Working::of(Operation::Given, inputs).note(note)
            };
            working.read_from(files.iter().map(|path| Evidence::File { path: path.clone() }))
        }
        Definition::Combined { operator, operands } => {
            let operation = match operator {
                Operator::Sum => Operation::Sum("figure"),
                Operator::Difference => Operation::Difference,
                Operator::Ratio => Operation::Ratio,
                Operator::Range => Operation::Range,
            };
            Working::of(
                operation,
                operands.iter().filter_map(|name| operand(&key_of(report, name))),
            )
        }
    }
}
