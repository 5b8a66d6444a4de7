//! A comparison by the band rule or the power rule, which give each case of a receipt a verdict.

mod caution;
mod fragile;
mod held_constant;
mod row;

pub(super) use caution::{cautions, moved_by_itself};
pub use held_constant::{Constancy, HeldConstant};
pub use row::Bands;

use super::{Column, Method, Plan, Reader, Rollup, Row, all, pairing};
use crate::project::spec::Reading;
use crate::reading::{Arms, ControlKind, Label, RuleKind};
use crate::receipt::Mode;
use crate::text::listed;

const PLACEBO: &str = "A placebo is unrelated text of the skill's length. A receipt is not measured if one of its \
    readable cases has no placebo result from the same judge and rubric. The other pairs of arms are read by the \
    same rule, and are shown but not counted.";

pub(super) fn read(
    plan: &Plan,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<(Method, Vec<Row>)> {
    let members = pairing::rows(plan, columns, reader)?.into_iter();
    let rows: Vec<Row> = members.map(|(id, members)| Bands::row(id, &members, plan)).collect();
    // An uncounted row has a reading, so it has to pass these checks too.
    let standing: Vec<&Row> = rows.iter().filter(|row| row.verdict != Label::Withdrawn).collect();
    let unpriced = standing.iter().filter(|row| {
        plan.rollup == Rollup::Value
            && row.withheld.is_none()
            && row.bands().and_then(Bands::cost_per_1k).is_none()
    });
    let priced = all(unpriced.map(|row| {
        let message = format!(
            "{} has no cost: a value report needs each call's usage and the model's price",
            row.id
        );
        reader.fail::<()>(reader.incomparable(&plan.span, message).note(files(row)))
    }));
    let held_constant = if plan.has_sides() {
        held_constant::check(plan, &standing, reader)
    } else {
        Some(Vec::new())
    };
    Some((Method::Bands(priced.and(held_constant)?), rows))
}

fn files(row: &Row) -> String {
    let paths: Vec<_> = row.entries().iter().map(|entry| entry.path.as_str()).collect();
    format!("the receipts are {}", listed(&paths))
}

pub(super) fn case_labels(plan: &Plan) -> Vec<Label> {
    use Label::*;
    let (up, down) = (plan.rule.up, plan.rule.down);
    match plan.rule.kind {
        RuleKind::Bands => vec![up, down, NoSeparation, NotMeasured],
        RuleKind::Power => vec![up, down, NoSeparation, NotEnoughDraws, Inconclusive, NotMeasured],
    }
}

pub(super) fn labels(plan: &Plan) -> Vec<Label> {
    use Label::*;
    let mut labels = match plan.rollup {
        Rollup::Durability(dependent) => vec![Durable, dependent, Regressed, NoEffect, NotMeasured],
        Rollup::Value => vec![Saving, Priced, DriverOnly, Regressed, NoSeparation, NotMeasured],
        _ => case_labels(plan),
    };
    if plan.rollup == Rollup::Release {
        labels.insert(2, Mixed);
    }
    if plan.control != ControlKind::None {
        labels.push(Refused);
    }
    labels
}

pub(super) fn rule_words(plan: &Plan) -> Vec<String> {
    let arms = match plan.reading {
        Reading::Change => {
            "Each case's with-skill arm in one receipt is compared with the same arm in the other."
        }
        _ => "Each case's with-skill arm is compared with its baseline in the same receipt.",
    };
    if plan.arms != Arms::LIFT {
        return rule_words_of_arms(plan);
    }
    let control = plan.control.words().map(str::to_owned);
    control
        .into_iter()
        .chain([format!("{arms} {}", plan.rule.words()), plan.rollup.words().to_owned()])
        .collect()
}

/// The same, for a pair of arms other than the baseline and the skill.
fn rule_words_of_arms(plan: &Plan) -> Vec<String> {
    let rule = plan.rule;
    let (from, to) = (plan.arms.from.slug(), plan.arms.to.slug());
    let (up, down) = (rule.up.words(), rule.down.words());
    let rollup = if plan.rollup == Rollup::Own {
        format!(
            "A row is {down} if any case separates downward, and otherwise {up} if one separates upward."
        )
    } else {
        format!(
            "A row is {up} if its separated cases all moved up, {down} if they all moved down, and mixed if some moved each way."
        )
    };
    let mut words = vec![
        format!(
            "Each case's {to} arm is compared with its {from} arm in the same receipt. {}",
            rule.words()
        ),
        rollup,
    ];
    if plan.arms.has(Mode::Placebo) {
        words.push(PLACEBO.to_owned());
    }
    words
}
