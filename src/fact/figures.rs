//! Gives named figures their values, each after the facts that it is made of.

use super::{Facts, Kind, Miss, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::spec::{Aggregate, FigureUnit};
use crate::report::{Definition, Figure, Operator, Report};
use crate::source::Source;

/// The key of an operand: a bare name is one of the report's own figures.
pub fn operand_key(report: &Report, operand: &str) -> String {
    if operand.contains('/') {
        operand.to_owned()
    } else {
        format!("{}/figure/{operand}", report.id)
    }
}

impl Facts {
    /// Works out every figure that can be worked out. `source` gives a report's file by its id.
    pub fn settle_figures<'s>(
        &mut self,
        source: impl Fn(&str) -> Option<&'s Source>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let places = |(id, report): (&String, &Report)| {
            (0..report.figures.len()).map(|place| (id.clone(), place)).collect::<Vec<_>>()
        };
        let mut pending: Vec<(String, usize)> = self.reports.iter().flat_map(places).collect();
        let mut sound = self.is_whole();
        let mut fail = |report: &Report, figure: &Figure, message: String| {
            diagnostics.extend(
                source(&report.id)
                    .map(|source| source.error(Code::InvalidReport, figure.span.clone(), message)),
            );
        };
        loop {
            let before = pending.len();
            for (id, place) in std::mem::take(&mut pending) {
                let report = &self.reports[&id];
                let figure = &report.figures[place];
                match self.work_out(report, figure) {
                    Ok(value) => {
                        drop(self.figures.insert(operand_key(report, &figure.name), value))
                    }
                    Err(Miss::Faulty) => pending.push((id, place)),
                    Err(Miss::Unknown(message)) => {
                        sound = false;
                        fail(report, figure, message);
                    }
                }
            }
            if pending.len() == before {
                break;
            }
        }
        // With nothing else at fault, what is left can only be waiting for itself.
        for (id, place) in pending.iter().filter(|_| sound) {
            let report = &self.reports[id];
            fail(
                report,
                &report.figures[*place],
                "this figure is made of a figure that is made of itself".to_owned(),
            );
        }
    }

    /// Whether all of a report's figures have a value.
    pub fn is_settled(&self, report: &Report) -> bool {
        report
            .figures
            .iter()
            .all(|figure| self.figures.contains_key(&operand_key(report, &figure.name)))
    }

    fn work_out(&self, report: &Report, figure: &Figure) -> Result<Value, Miss> {
        let unit = figure.unit.map(|unit| match unit {
            FigureUnit::Number => Kind::Number,
            FigureUnit::Score => Kind::Score,
            FigureUnit::Money => Kind::Money,
            FigureUnit::Milliseconds => Kind::Milliseconds,
        });
        let (kind, result, counted) = match &figure.definition {
            Definition::Selected { aggregate, value, .. } => {
                (Kind::Number, *value, *aggregate == Some(Aggregate::Count))
            }
            Definition::Combined { operator, operands } => {
                let [a, b] = operands.each_ref().map(|operand| {
                    let value = self.get(&operand_key(report, operand))?.value;
                    let (kind, x) = value.scalar().ok_or(Miss::Unknown(format!(
                        "`{operand}` is {value}, which is not a number"
                    )))?;
                    Ok((kind, x, matches!(value, Value::Count { .. })))
                });
                let ((a_kind, a, a_count), (b_kind, b, b_count)) = (a?, b?);
                let kind = if a_kind == b_kind { a_kind } else { Kind::Number };
                match operator {
                    Operator::Sum => (kind, a + b, a_count && b_count),
                    Operator::Difference => (
                        if kind == Kind::Score { Kind::Move } else { kind },
                        a - b,
                        a_count && b_count,
                    ),
                    Operator::Ratio if b == 0.0 => {
                        return Err(Miss::Unknown(format!(
                            "`{}` is 0, so there is no ratio",
                            operands[1]
                        )));
                    }
                    Operator::Ratio => (Kind::Ratio, a / b, false),
                    Operator::Range => {
                        return Ok(Value::Range(unit.unwrap_or(kind), a.min(b), a.max(b)));
                    }
                }
            }
        };
        let value = Value::number(unit.unwrap_or(kind), result);
        let value = value
            .ok_or(Miss::Unknown("this figure is larger than the limit of 1e15".to_owned()))?;
        Ok(if counted && result >= 0.0 && unit.is_none() {
            Value::count(result as usize)
        } else {
            value
        })
    }
}
