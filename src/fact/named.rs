//! The figures that a report names. Each gets its value after the facts that it is made of.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::entry::{Fact, LookupError};
use super::expression::{self, Evaluation, Evaluator, Expr, Function};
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
            let operands = Operands { fact: &|key| lookup(key, &settled), working: &|_| None };
            match value(report, figure, &operands) {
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

/// The facts that a figure is made of.
pub struct Operands<'o> {
    pub fact: &'o dyn Fn(&str) -> Result<Fact, LookupError>,
    pub working: &'o dyn Fn(&Fact) -> Option<Working>,
}

impl expression::Facts for Operands<'_> {
    fn fact(&self, key: &str) -> Result<Fact, LookupError> {
        (self.fact)(key)
    }

    fn working(&self, fact: &Fact) -> Option<Working> {
        (self.working)(fact)
    }
}

/// A figure has the unit that its author gives it, so its operands may have any.
fn combined(
    report: &Report,
    operator: Operator,
    names: &[String],
    operands: &Operands,
) -> Result<Evaluation, LookupError> {
    let function = match operator {
        Operator::Sum => Function::Sum,
        Operator::Difference => Function::Difference,
        Operator::Ratio => Function::Ratio,
        Operator::Range => Function::Range,
    };
    let keys = names.iter().map(|name| Expr::Key(key_of(report, name)));
    Evaluator::new(operands).mixing_units().evaluate(&Expr::call(function, keys))
}

fn value(report: &Report, figure: &Figure, facts: &Operands) -> Result<Value, LookupError> {
    let value = match &figure.definition {
        Definition::Selected { aggregate: Some(Aggregate::Count), value, .. } => {
            Some(Value::count(*value as usize))
        }
        Definition::Selected { value, .. } => Value::number(Kind::Number, *value),
        Definition::Combined { operator, operands } => {
            Some(combined(report, *operator, &operands[..], facts)?.fact.value)
        }
    };
    let in_unit = |value: Value| match (figure.unit.map(Kind::from), value) {
        (None, value) => Some(value),
        (Some(unit), Value::Range(_, min, max)) => Some(Value::Range(unit, min, max)),
        (Some(unit), value) => Value::number(unit, value.scalar()?.1),
    };
    let too_large = "this figure is larger than the limit of 1e15";
    value.and_then(in_unit).ok_or_else(|| LookupError::Unknown(too_large.to_owned()))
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

/// How a figure was worked out.
pub fn working(report: &Report, figure: &Figure, facts: &Operands) -> Option<Working> {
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
            Some(working.read_from(files.iter().map(|path| Evidence::File { path: path.clone() })))
        }
        Definition::Combined { operator, operands } => {
            Some(combined(report, *operator, &operands[..], facts).ok()?.working)
        }
    }
}
