//! Paired rows from the records of columns of scores: one row for each skill and model.

use std::collections::BTreeMap;

use super::{Paired, PairedArms};
use crate::diagnostic::Code;
use crate::project::spec::ReportSpec;
use crate::reading::paired::Pairing;
use crate::reading::{Observations, Role, ScoredArm};
use crate::report::scores::Gathered;
use crate::report::{Column, Plan, Reader, Row, RowId, RowKind};
use crate::text::listed;

pub fn read(
    plan: &Plan,
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<(Paired, Vec<Row>)> {
    let mut scores = Gathered::of(plan, spec, columns, reader)?;
    let arms = two_arms(plan, &scores, reader)?;
    if let Some(column) = scores.column_without(Role::Skill) {
        let error = reader.invalid(column.span.clone(), "nothing says what these scores are of");
        return reader
            .fail(error.help(
                "set `skill = \"…\"` for the report, or name a field as `skill` in `scores`",
            ));
    }
    if scores.names(Role::Model) && scores.column_without(Role::Model).is_some() {
        let message = "only some columns of this comparison name a `model` in `scores`";
        return reader.refuse(plan.span.clone(), message);
    }
    let metric =
        scores.checked(Some([&arms[0], &arms[1]]), plan, spec, reader)?.swap_remove(plan.metric);
    let (all, method) = (&*scores.all, plan.interval_method());
    let by_row = all.grouped(0..all.all.len(), |each| {
        [Role::Skill, Role::Model].map(|role| each.names.get(role))
    });
    let rows = by_row.iter().filter_map(|places| {
        let model = all.name(places[0], Role::Model).map(|name| name.to_string());
        let id = RowId { model, ..RowId::new(RowKind::Skill, all.name(places[0], Role::Skill)?) };
        let arms = scored_arms(all, places, plan.metric, &arms);
        let pairing = Pairing::of([&arms[0], &arms[1]], &[], method, metric.unit);
        Some(
            PairedArms { arms, pairing, excluded: Vec::new() }.into_row(id, scores.sources(places)),
        )
    });
    let mut rows: Vec<Row> = rows.collect();
    rows.sort_by(|a, b| a.id.cmp(&b.id));
    Some((Paired { arms, metric, method, is_of_receipts: false }, rows))
}

/// The arms that `arms` names or, where each of two columns is an arm, those in their order.
fn two_arms(plan: &Plan, scores: &Gathered, reader: &mut Reader) -> Option<[String; 2]> {
    let known: Vec<&str> = scores.all.names(Role::Arm).into_iter().map(|name| &**name).collect();
    let note = format!(
        "the scores have {}",
        listed(&known.iter().map(|arm| format!("`{arm}`")).collect::<Vec<_>>())
    );
    let Some(named) = &plan.arm_names else {
        let invalid = |message| reader.invalid(plan.span.clone(), message).note(note);
        let error = match known[..] {
            [from, to] if !scores.names(Role::Arm) => return Some([from, to].map(str::to_owned)),
            [_] => invalid("a paired comparison needs two arms")
                .help("name the field that has the arm in `scores`, or give each arm a column"),
            _ => invalid("say which two arms to compare, as `arms = [\"from\", \"to\"]`"),
        };
        return reader.fail(error);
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
        return reader.refuse(named.span(), "name two different arms");
    }
    Some([from.clone(), to.clone()])
}

/// The two that are compared, and then the others by name.
fn scored_arms(
    all: &Observations,
    places: &[usize],
    metric: usize,
    compared: &[String; 2],
) -> Vec<ScoredArm> {
    let by_arm = all.grouped(places.iter().copied(), |each| each.names.get(Role::Arm));
    let named = by_arm.iter().filter_map(|places| {
        let name = all.name(places[0], Role::Arm)?;
        Some((&**name, ScoredArm::of(name, all, places, metric, Role::Case)))
    });
    let mut by_name: BTreeMap<&str, ScoredArm> = named.collect();
    let compared = compared
        .each_ref()
        .map(|name| by_name.remove(&**name).unwrap_or_else(|| ScoredArm::named(&**name)));
    compared.into_iter().chain(by_name.into_values()).collect()
}
