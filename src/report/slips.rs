//! Refuses scores that have a probable slip in them, at its cell.

use crate::diagnostic::Diagnostic;
use crate::evidence::{Mapping, Scores, toml_string};
use crate::project::spec::{ReportSpec, ScoresSpec};
use crate::reading::slips::{self, NameSlip};
use crate::reading::{MetricUnit, Observations, Role};
use crate::report::{Column, Reader};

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

/// Where a metric's settings are.
fn settings_of(metric: usize) -> &'static str {
    if metric == 0 { "`scores`" } else { "its [[metric]]" }
}

/// Refuses a column whose numbers may be on another scale than they would be read on. `unit` is the
/// one that some column states, or is written with.
pub fn check_scales(
    columns: &[(&Column, &Scores)],
    metric: usize,
    unit: Option<MetricUnit>,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let has_sign = columns.iter().any(|(_, scores)| scores.written[metric].has_sign);
    let place = settings_of(metric);
    for (_, scores) in columns {
        let (all, written) = (&scores.observations, scores.written[metric]);
        let values = &all.values[metric].scores;
        let slip = match unit {
            None | Some(MetricUnit::Score) => slips::divided_twice(values).map(|found| {
                let help = format!(
                    "`of` divides the value: give the count, or remove `of` from {place}. If it is to be divided, set `unit = \"number\"`"
                );
                (found, help)
            }),
            Some(MetricUnit::Number) => None,
            Some(unit) if written.unit.is_none() => values.iter().position(Option::is_some).map(|at| {
                let message = format!("this value has no unit, and another column's are in {unit}");
                let help = format!("write all columns in one unit and, if this is in {unit} too, set `unit = \"{unit}\"` in {place}");
                ((at, message), help)
            }),
            Some(MetricUnit::Percent) if has_sign => written.bare_share.map(|at| {
                let message = "this value has no `%` as others do, so it could be a share of 1";
                ((at, message.to_owned()), "write it as a percentage, with its `%`".to_owned())
            }),
            Some(_) => None,
        };
        if let Some(((at, message), help)) = slip {
            let field = |mapping| value_field(mapping, metric, spec);
            let error = error_at(all, at, field, &message, spec, reader)?;
            return reader.fail(error.help(help));
        }
    }
    Some(())
}

fn value_field<'s>(mapping: &'s ScoresSpec, metric: usize, spec: &'s ReportSpec) -> &'s str {
    mapping.metrics(&spec.metric)[metric].value
}

/// `unit` is the one that is stated for the metric.
pub fn check_values(
    all: &Observations,
    metric: usize,
    unit: Option<MetricUnit>,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let values = &all.values[metric].scores;
    // A further metric may be a price or a time, which has no scale to be off.
    let is_any_number = metric > 0 && values.iter().flatten().all(|score| score.of.is_none());
    let unit = unit.or(is_any_number.then_some(MetricUnit::Number));
    let Some((at, message)) = slips::odd_value(values, unit) else { return Some(()) };
    let field = |mapping| value_field(mapping, metric, spec);
    let error = error_at(all, at, field, &message, spec, reader)?;
    reader.fail(error.help(format!(
        "correct it or, if the values may be any number, set `unit = \"number\"` in {}; for prices or times, `money` or `seconds`; if it marks a run with no result, name it in `lost`",
        settings_of(metric)
    )))
}

/// Refuses a standard error above half of full marks, which no mean can have.
pub fn check_errors(
    all: &Observations,
    metric: usize,
    unit: MetricUnit,
    spec: &ReportSpec,
    reader: &mut Reader,
) -> Option<()> {
    let Some(top) = unit.top() else { return Some(()) };
    let wide = all.values[metric].errors.iter().filter(|(_, error)| **error > top / 2.0);
    let Some((&at, error)) = wide.min_by_key(|(at, _)| **at) else { return Some(()) };
    let message = format!("{error} is too large for the standard error of a value from 0 to {top}");
    let field = |mapping| {
        ScoresSpec::metrics(mapping, &spec.metric)[metric].stderr.as_deref().unwrap_or("")
    };
    let error = error_at(all, at, field, &message, spec, reader)?;
    reader.fail(error.help(format!(
        "write it on the value's scale or, if the values may be any number, set `unit = \"number\"` in {}",
        settings_of(metric)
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
