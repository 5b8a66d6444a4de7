//! Refuses scores that have a probable slip in them, at its cell.

use crate::diagnostic::Diagnostic;
use crate::evidence::{ScoreReader, ScoreRecord, toml_string};
use crate::project::spec::{ColumnSpec, FigureUnit, ReportSpec, Role};
use crate::reading::slips::{self, Bounds, NameSlip, Observation};
use crate::report::{Column, Reader};

/// A record, and the column that it is in.
pub type Placed<'a> = (&'a Column, &'a ScoreRecord);

pub fn arm_of<'a>((column, record): Placed<'a>) -> &'a str {
    record.arm.as_deref().unwrap_or(&column.name)
}

fn observation<'a>(&(column, record): &Placed<'a>) -> Observation<'a> {
    let ScoreRecord { case, run, skill, model, score, .. } = record;
    let arm = arm_of((column, record));
    Observation {
        names: [Some(case.as_str()), Some(arm), run.as_deref(), skill.as_deref(), model.as_deref()],
        score: *score,
    }
}

/// `unit` is the one that the author states.
pub fn check(
    records: &[Placed],
    arms: &[String; 2],
    unit: Option<FigureUnit>,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let all: Vec<_> = records.iter().map(observation).collect();
    let kept = spec.column.iter().flat_map(|column| {
        column.scores.iter().flat_map(|mapping| &mapping.get_ref().keep).chain(&column.csv.keep)
    });
    let kept: Vec<&String> = kept.collect();
    let is_meant = |role, name: &str| {
        kept.iter().any(|own| *own == name)
            || (role == Role::Arm && arms.iter().any(|own| own == name))
    };
    let slip = slips::summary_row(&all, is_meant)
        .or_else(|| slips::misspelt_name(&all, is_meant))
        .or_else(|| slips::stray_arm(&all, [&arms[0], &arms[1]], is_meant));
    if let Some(NameSlip { at, role, name, meant }) = slip {
        let listed = toml_string(name);
        let (message, help) = match meant {
            Some(meant) => (
                format!("the {role} `{name}` looks like a slip for `{meant}`"),
                format!(
                    "correct it or, if it is another {role}, set `keep = [{listed}]` in `scores`"
                ),
            ),
            None => (
                format!("the {role} `{name}` looks like a total or a mean of other records"),
                format!(
                    "in `scores`, set `skip = [{listed}]` to leave it out, or `keep = [{listed}]` if it is a {role}"
                ),
            ),
        };
        let error = error_at(records[at], Some(role), message, spec, reader)?;
        return reader.fail(error.help(help));
    }
    let bounds = match unit {
        None => Bounds::Unstated,
        Some(FigureUnit::Score) => Bounds::ZeroToOne,
        Some(FigureUnit::Money | FigureUnit::Milliseconds) => Bounds::NotNegative,
        Some(FigureUnit::Number) => Bounds::Any,
    };
    let Some((at, message)) = slips::odd_value(&all, bounds) else { return Some(()) };
    let error = error_at(records[at], None, message, spec, reader)?;
    reader.fail(error.help(
        "correct it or, if the values may be any number, set `unit = \"number\"` in `scores`",
    ))
}

/// An error at the cell that gives a record one of its names, or else its value.
fn error_at(
    (column, record): Placed,
    role: Option<Role>,
    message: String,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<Diagnostic> {
    let file = reader.evidence(&record.file)?;
    let locate = |own: &ColumnSpec| {
        let mapping = own.scores.as_ref()?.get_ref();
        let field = role.map_or(mapping.value.as_str(), |role| mapping.field(role).unwrap_or(""));
        ScoreReader::new(mapping, &own.csv).ok()?.error_at(&file, record.place, field, &message)
    };
    let own = spec.column.iter().find(|own| *own.name.get_ref() == *column.name);
    let error = own.and_then(locate).unwrap_or_else(|| file.error(None, &message));
    let line = reader.source.line_of(column.span.start);
    Some(error.note(format!("read for column `{}`, at {}:{line}", column.name, reader.source.name)))
}
