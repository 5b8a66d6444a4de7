//! Paired rows from the records of columns of scores: one row for each skill and model.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::slips::{self, Placed, arm_of};
use super::{Paired, PairedRow};
use crate::diagnostic::Code;
use crate::project::spec::{FigureUnit, ReportSpec, ScoresSpec};
use crate::reading::interval::IntervalMethod;
use crate::reading::paired::{Pairing, ScoredArm};
use crate::reading::slips::is_share;
use crate::report::{Column, Plan, Reader, RowId, uncounted};
use crate::text::{distinct, listed, printable};

pub fn read(
    plan: &Plan,
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Paired> {
    let chosen = plan.columns.iter().map(|&place| &columns[place]);
    let records: Vec<Placed> = chosen
        .flat_map(|column| column.scores.iter().map(move |record| (column, record)))
        .collect();
    let arms = two_arms(plan, &records, reader)?;

    let (mut by_row, mut seen) = (BTreeMap::<RowId, Vec<Placed>>::new(), HashSet::new());
    for &(column, record) in &records {
        let Some(skill) = record.skill.clone().or_else(|| default_skill(spec)) else {
            let error =
                reader.invalid(column.span.clone(), "nothing says what these scores are of");
            return reader.fail(error.help(
                "set `skill = \"…\"` for the report, or name a field as `skill` in `scores`",
            ));
        };
        let id = RowId { skill, model: record.model.clone(), run: None };
        if !seen.insert((id.clone(), arm_of((column, record)), &record.case, &record.run)) {
            let message = format!("{} is in this column and in an earlier one", record.words());
            return reader.fail(reader.invalid(column.span.clone(), message));
        }
        by_row.entry(id).or_default().push((column, record));
    }
    if distinct(by_row.keys().map(|id| id.model.is_some())).len() > 1 {
        return reader.fail(reader.invalid(
            plan.span.clone(),
            "only some columns of this comparison name a `model` in `scores`",
        ));
    }

    let mappings: Vec<&ScoresSpec> = plan
        .columns
        .iter()
        .filter_map(|&place| Some(spec.column[place].scores.as_ref()?.get_ref()))
        .collect();
    let measures = distinct(mappings.iter().map(|mapping| measure_words(mapping)));
    let stated = match distinct(mappings.iter().filter_map(|mapping| mapping.unit))[..] {
        [] => None,
        [unit] => Some(unit),
        _ => {
            return reader.fail(reader.invalid(
                plan.span.clone(),
                "the columns of this comparison have different units",
            ));
        }
    };
    slips::check(&records, &arms, stated, spec, reader)?;
    let unit = stated.unwrap_or_else(|| likely_unit(&records));
    let method = plan.interval_method();
    let rows = by_row.into_iter().map(|(id, records)| PairedRow {
        uncounted: uncounted::reason_of_skill(spec, &id.skill),
        ..row(id, &records, &arms, method, unit)
    });
    Some(Paired { rows: rows.collect(), measure: listed(&measures), unit, method, arms })
}

fn default_skill(spec: &ReportSpec) -> Option<String> {
    let name = spec.skill.as_ref()?.get_ref().trim();
    (!name.is_empty()).then(|| printable(name).into_owned())
}

/// The arms that `arms` names or, where each of two columns is an arm, those in their order.
fn two_arms(plan: &Plan, records: &[Placed], reader: &mut Reader) -> Option<[String; 2]> {
    let known = distinct(records.iter().map(|&placed| arm_of(placed)));
    let note = format!(
        "the scores have {}",
        listed(&known.iter().map(|arm| format!("`{arm}`")).collect::<Vec<_>>())
    );
    let Some(named) = &plan.arm_names else {
        return match known[..] {
            [from, to] if records.iter().all(|(_, record)| record.arm.is_none()) => {
                Some([from.to_owned(), to.to_owned()])
            }
            [_] => reader.fail(
                reader
                    .invalid(plan.span.clone(), "a paired comparison needs two arms")
                    .note(note)
                    .help("name the field that has the arm in `scores`, or give each arm a column"),
            ),
            _ => reader.fail(
                reader
                    .invalid(
                        plan.span.clone(),
                        "say which two arms to compare, as `arms = [\"from\", \"to\"]`",
                    )
                    .note(note),
            ),
        };
    };
    let [from, to] = named.get_ref();
    if let Some(unknown) = [from, to].into_iter().find(|name| !known.contains(&name.as_str())) {
        let error = reader.source.error(
            Code::NoMatch,
            named.span(),
            format!("no score is of the arm `{unknown}`"),
        );
        return reader.fail(error.note(note));
    }
    if from == to {
        return reader.fail(reader.invalid(named.span(), "name two different arms"));
    }
    Some([from.clone(), to.clone()])
}

fn row(
    id: RowId,
    records: &[Placed],
    [from, to]: &[String; 2],
    method: IntervalMethod,
    unit: FigureUnit,
) -> PairedRow {
    let mut by_name: BTreeMap<&str, ScoredArm> = BTreeMap::new();
    for &(column, record) in records {
        let name = arm_of((column, record));
        let arm = by_name.entry(name).or_insert_with(|| ScoredArm::named(name));
        arm.cases.entry(record.case.clone()).or_default().add(record.score);
    }
    let mut arms = Vec::from(
        [from, to]
            .map(|name| by_name.remove(name.as_str()).unwrap_or_else(|| ScoredArm::named(name))),
    );
    arms.extend(by_name.into_values());
    let pairing = Pairing::of([&arms[0], &arms[1]], &[], method, unit == FigureUnit::Score);
    PairedRow {
        files: distinct(records.iter().map(|(_, record)| Arc::clone(&record.file))),
        columns: distinct(records.iter().map(|(column, _)| Arc::clone(&column.name))),
        ..PairedRow::new(id, arms, pairing)
    }
}

/// "passed", or "passed of total": the fields without the way to them.
fn measure_words(mapping: &ScoresSpec) -> String {
    let last = |field: &str| printable(field.rsplit('.').next().unwrap_or(field)).into_owned();
    match &mapping.of {
        Some(of) => format!("{} of {}", last(&mapping.value), last(of)),
        None => last(&mapping.value),
    }
}

/// Numbers that are all from 0 to 1 are scores.
fn likely_unit(records: &[Placed]) -> FigureUnit {
    let mut scores = records.iter().filter_map(|(_, record)| record.score);
    if scores.all(|score| is_share(score.number())) {
        FigureUnit::Score
    } else {
        FigureUnit::Number
    }
}
