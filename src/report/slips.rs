//! Refuses scores that have a probable slip in them, at its cell.

use crate::diagnostic::Diagnostic;
use crate::evidence::{Mapping, toml_string};
use crate::project::spec::{ReportSpec, ScoresSpec};
use crate::reading::slips::{self, NameSlip};
use crate::reading::{MetricUnit, Observations, Role};
use crate::report::Reader;

/// `arms` are the two that are compared, if any are.
pub fn check_names(
    all: &Observations,
    arms: Option<[&str; 2]>,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let kept = spec.column.iter().flat_map(|column| {
        column.scores.iter().flat_map(|mapping| &mapping.get_ref().keep).chain(&column.csv.keep)
    });
    let kept: Vec<&String> = kept.collect();
    let is_meant = |role, name: &str| {
        kept.iter().any(|own| *own == name)
            || (role == Role::Arm && arms.is_some_and(|arms| arms.contains(&name)))
    };
    let slip = slips::summary_row(all, is_meant)
        .or_else(|| slips::misspelt_name(all, is_meant))
        .or_else(|| slips::stray_arm(all, arms?, is_meant));
    let Some(NameSlip { at, role, name, meant }) = slip else { return Some(()) };
    let listed = toml_string(name);
    let (message, help) = match meant {
        Some(meant) => (
            format!("the {role} `{name}` looks like a slip for `{meant}`"),
            format!("correct it or, if it is another {role}, set `keep = [{listed}]` in `scores`"),
        ),
        None => (
            format!("the {role} `{name}` looks like a total or a mean of other records"),
            format!(
                "in `scores`, set `skip = [{listed}]` to leave it out, or `keep = [{listed}]` if it is a {role}"
            ),
        ),
    };
    let error =
        error_at(all, at, |mapping| mapping.field(role).unwrap_or(""), &message, spec, reader)?;
    reader.fail(error.help(help))
}

/// `unit` is the one that is stated for the metric.
pub fn check_values(
    all: &Observations,
    metric: usize,
    unit: Option<MetricUnit>,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let Some((at, message)) = slips::odd_value(&all.values[metric].scores, unit) else {
        return Some(());
    };
    let error = error_at(
        all,
        at,
        |mapping| mapping.metrics(&spec.metric)[metric].value,
        &message,
        spec,
        reader,
    )?;
    let place = if metric == 0 { "`scores`" } else { "its [[metric]]" };
    reader.fail(error.help(format!(
        "correct it or, if the values may be any number, set `unit = \"number\"` in {place}"
    )))
}

/// An error at one cell of the record that an observation was read from.
fn error_at<'s>(
    all: &Observations,
    at: usize,
    field: impl Fn(&'s ScoresSpec) -> &'s str,
    message: &str,
    spec: &'s ReportSpec,
    reader: &mut Reader,
) -> Option<Diagnostic> {
    let observation = all.all[at];
    let (name, file) = (all.text(observation.column), reader.evidence(all.text(observation.file))?);
    let column = spec.column.iter().find(|column| *column.name.get_ref() == **name)?;
    let own = column.scores.as_ref()?.get_ref();
    let mapping = Mapping::new(own, own.metrics(&spec.metric), &column.csv).ok()?;
    let error = mapping.error_at(&file, observation.place as usize, field(own), message);
    Some(
        error
            .unwrap_or_else(|| file.error(None, message))
            .note(reader.read_for(name, column.files.span())),
    )
}
