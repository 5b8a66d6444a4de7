//! The workings of verdicts that rest on several cases, and the lists that counts of them are over.

use std::sync::Arc;

use super::case::{Pair, receipts_of};
use super::costs;
use crate::fact::value::Value;
use crate::fact::working::{Evidence, Operation, RollUp, Working};
use crate::reading::{Arms, CaseResult, Contrast, Control, Label, OwnReason, OwnVerdict, Rule};
use crate::receipt::Receipt;
use crate::report::{Bands, Comparison, Rollup, Row};
use crate::text::listed;

/// Each case of a contrast with its working, marked if `pick` picks it.
pub fn cases(contrast: &Contrast, pick: impl Fn(&CaseResult) -> bool) -> Vec<Working> {
    let each = contrast.cases.iter().map(|case| {
        Pair::of(contrast, case)
            .verdict()
            .named(contrast.id(case), case.result.verdict)
            .marked(pick(&case.result))
    });
    each.collect()
}

/// The cases of a contrast, with those marked that decide a verdict over them all.
fn deciding_cases(contrast: &Contrast) -> Vec<Working> {
    if contrast.drivers().next().is_some() {
        return cases(contrast, CaseResult::is_driver);
    }
    let is_only = contrast.cases.len() == 1;
    cases(contrast, |case| {
        is_only || matches!(case.verdict, Label::NotEnoughDraws | Label::Inconclusive)
    })
}

/// Every case of some rows. Those that `pick` picks are marked, and have their working.
pub fn cases_of_rows<'r>(
    rows: impl IntoIterator<Item = &'r Row>,
    pick: impl Fn(&CaseResult) -> bool,
) -> Vec<Working> {
    let mut found = Vec::new();
    for row in rows {
        for contrast in row.contrasts() {
            let side = if row.contrasts().len() > 1 {
                format!(" on {}", contrast.to.receipt.model)
            } else {
                String::new()
            };
            for case in &contrast.cases {
                let name = format!("{}{side}, case {}", row.id, contrast.id(case));
                found.push(if pick(&case.result) {
                    let working =
                        Pair::of(contrast, case).verdict().named(name, case.result.verdict);
                    working.marked(true).read_from(receipts_of(contrast))
                } else {
                    Working::given(name, case.result.verdict).read_from(receipts_of(contrast))
                });
            }
        }
    }
    found
}

/// The difference over the whole suite, for a contrast inside one receipt.
fn lift(contrast: &Contrast) -> Working {
    let arms = contrast.modes();
    let name = if arms == Arms::LIFT { "lift".to_owned() } else { arms.words() };
    Working::given(name, Value::lift(arms.difference(&contrast.to.receipt))).marked(true)
}

pub fn of_bands(comparison: &Comparison, row: &Row, bands: &Bands) -> Working {
    let (contrast, receipt, floor) =
        (&bands.contrasts[0], bands.first(), comparison.plan.rule.floor);
    let roll_up = |rule, more: Vec<Working>| {
        Working::of(Operation::RollUp(rule), deciding_cases(contrast).into_iter().chain(more))
    };
    match (&row.withheld, &bands.control, comparison.plan.rollup) {
        (Some(reason), Some(refusing), _) if !refusing.passed() => {
            Working { operation: Operation::Overruled, ..control(refusing).keeping_marked() }
                .note(reason)
        }
        (Some(reason), ..) => Working::overruled(reason),
        (None, _, Rollup::Durability(dependent)) => {
            let sides = row.contrasts().iter().map(|side| {
                direction(side)
                    .named(format!("on {}", side.to.receipt.model), side.direction())
                    .marked(true)
            });
            Working::of(Operation::RollUp(RollUp::Durability(dependent)), sides)
        }
        (None, _, Rollup::Value) => roll_up(
            RollUp::Value(floor),
            vec![lift(contrast), costs::cost_per_1k(receipt).marked(true)],
        ),
        (None, ..) => match &bands.own {
            Some(own) => by_own_rule(contrast, contrast.rule.up, &own.reason),
            None => roll_up(RollUp::Release, Vec::new()),
        },
    }
}

/// Whether the skill helps or hurts inside one receipt.
pub fn direction(contrast: &Contrast) -> Working {
    let shortcomings = contrast.to.receipt.shortcomings();
    if shortcomings.is_empty() {
        Working::of(Operation::RollUp(RollUp::Direction), deciding_cases(contrast))
    } else {
        Working::overruled(listed(&shortcomings))
    }
}

pub fn control(control: &Control) -> Working {
    let inputs = cases(&control.baselines, Control::refuses);
    let working = Working::of(Operation::RollUp(RollUp::Control), inputs);
    if control.passed() {
        return working;
    }
    working.note("these cases are baselines, so a rise or a fall in one says only that it moved")
}

/// The rule of a receipt's own verdict. `rise` is its word for a skill that helps.
fn by_own_rule(contrast: &Contrast, rise: Label, reason: &OwnReason) -> Working {
    if reason.overrules_cases() {
        return Working::overruled(reason.words());
    }
    let inputs = deciding_cases(contrast).into_iter().chain([lift(contrast)]);
    let working = Working::of(Operation::RollUp(RollUp::Own(contrast.rule.floor, rise)), inputs);
    // The cases' own verdicts show every other reason.
    match reason {
        OwnReason::FallNotRuledOut { .. } | OwnReason::WideLift { .. } => {
            working.note(reason.words())
        }
        _ => working,
    }
}

/// A receipt's own verdict.
pub fn own(receipt: &Arc<Receipt>) -> Working {
    let contrast = Contrast::lift(receipt, Rule::OWN);
    let reason = OwnVerdict::from_lift(&contrast).reason;
    by_own_rule(&contrast, Label::Passed, &reason).read_from([Evidence::of(receipt)])
}
