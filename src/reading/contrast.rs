//! One arm read against another, case by case.

use std::collections::HashMap;
use std::sync::Arc;

use super::arms::Arms;
use super::label::Label;
use super::rule::{CaseResult, Rule, RuleKind};
use crate::receipt::{Arm, Case, Exclusion, Mode, Receipt};

/// One mode of one receipt.
#[derive(Debug, Clone)]
pub struct Side {
    pub receipt: Arc<Receipt>,
    pub mode: Mode,
    /// The side's segment in keys: a column's name, or the mode's.
    pub name: Arc<str>,
    /// What readers see it called: its column's heading, or the mode.
    pub heading: Arc<str>,
}

impl Side {
    fn case(&self, place: Option<usize>) -> Option<&Case> {
        self.receipt.cases.get(place?)
    }

    fn arm(&self, place: Option<usize>) -> Option<&Arm> {
        self.case(place)?.arm(self.mode)
    }
}

#[derive(Debug, Clone)]
pub struct CaseReading {
    /// The case's place in each side's receipt. At least one is present.
    places: (Option<usize>, Option<usize>),
    pub result: CaseResult,
}

#[derive(Debug, Clone)]
pub struct Contrast {
    pub from: Side,
    pub to: Side,
    pub rule: Rule,
    pub cases: Vec<CaseReading>,
}

impl Contrast {
    /// Matches cases by id. A case that one side lacks is kept, and is not measured. A judge-only
    /// case is no part of any contrast.
    pub fn new(from: Side, to: Side, rule: Rule) -> Self {
        let mut cases = Vec::with_capacity(from.receipt.cases.len());
        for places in matched(&from.receipt.cases, &to.receipt.cases) {
            let sides = [from.case(places.0), to.case(places.1)];
            if sides.into_iter().flatten().any(Case::is_judge_only) {
                continue;
            }
            let is_lift = from.mode != to.mode;
            let reads_placebo = from.mode == Mode::Placebo || to.mode == Mode::Placebo;
            let is_left_out = |case: &Case| {
                case.excluded.is_some()
                    || (reads_placebo && case.aggregated_mean(Mode::Placebo).is_none())
            };
            let result = if is_lift && sides[0].is_some_and(is_left_out) {
                CaseResult::NOT_MEASURED
            } else {
                rule.read(from.arm(places.0), to.arm(places.1))
            };
            cases.push(CaseReading { places, result });
        }
        Self { from, to, rule, cases }
    }

    /// Baseline to with-skill, inside one receipt.
    pub fn lift(receipt: &Arc<Receipt>, rule: Rule) -> Self {
        Self::between(receipt, Arms::LIFT, rule)
    }

    /// One arm to another, inside one receipt.
    pub fn between(receipt: &Arc<Receipt>, arms: Arms, rule: Rule) -> Self {
        let side = |mode: Mode| Side {
            receipt: Arc::clone(receipt),
            mode,
            name: mode.slug().into(),
            heading: mode.words().into(),
        };
        Self::new(side(arms.from), side(arms.to), rule.between(arms))
    }

    pub fn modes(&self) -> Arms {
        Arms { from: self.from.mode, to: self.to.mode }
    }

    /// The arm that is shown beside the two, wherever the placebo is one of them.
    pub fn third_mode(&self) -> Option<Mode> {
        let arms = self.modes();
        if !arms.has(Mode::Placebo) {
            return None;
        }
        Mode::ALL.iter().copied().find(|&mode| !arms.has(mode) && self.to.receipt.has_arm(mode))
    }

    pub fn third_arm(&self, case: &CaseReading) -> Option<&Arm> {
        self.to.case(case.places.1)?.arm(self.third_mode()?)
    }

    /// The same cases, none of them read.
    pub fn withheld(mut self) -> Self {
        for case in &mut self.cases {
            case.result = CaseResult::NOT_MEASURED;
        }
        self
    }

    pub fn is_lift(&self) -> bool {
        self.from.mode != self.to.mode
    }

    pub fn id(&self, case: &CaseReading) -> &str {
        match case.places {
            (Some(place), _) => &self.from.receipt.cases[place].id,
            (None, place) => place.map_or("", |place| &self.to.receipt.cases[place].id),
        }
    }

    pub fn arms(&self, case: &CaseReading) -> [Option<&Arm>; 2] {
        [self.from.arm(case.places.0), self.to.arm(case.places.1)]
    }

    /// Why a receipt leaves this case out of its own lift. A change between receipts still reads it.
    pub fn exclusion(&self, case: &CaseReading) -> Option<&Exclusion> {
        if self.is_lift() { self.from.case(case.places.0)?.excluded.as_ref() } else { None }
    }

    /// The draws that a case lost, in both arms.
    pub fn lost_draws(&self, case: &CaseReading) -> usize {
        self.arms(case).into_iter().flatten().map(|arm| arm.lost_draws).sum()
    }

    pub fn rubrics(&self, case: &CaseReading) -> Option<(&str, &str)> {
        let (a, b) =
            (&self.from.receipt.cases[case.places.0?], &self.to.receipt.cases[case.places.1?]);
        a.rubric.as_deref().zip(b.rubric.as_deref())
    }

    pub fn verdicts(&self) -> impl Iterator<Item = Label> + Clone {
        self.cases.iter().map(|case| case.result.verdict)
    }

    pub fn drivers(&self) -> impl Iterator<Item = &CaseReading> {
        self.cases.iter().filter(|case| case.result.is_driver())
    }

    /// The cases whose verdict could differ had their lost draws been scored. The band rule reads
    /// only the measured draws, and the power rule allows for lost ones itself.
    pub fn undone_by_lost_draws(&self) -> impl Iterator<Item = &CaseReading> {
        self.cases.iter().filter(|case| match self.arms(case) {
            [Some(a), Some(b)] if self.rule.kind == RuleKind::Bands => {
                !self.rule.holds(case.result.verdict, a, b)
            }
            _ => false,
        })
    }

    /// Whether the skill helps or hurts, for a contrast inside one receipt.
    pub fn direction(&self) -> Label {
        if self.to.receipt.shortcomings().is_empty() {
            super::rollup::direction(super::rollup::Counts::of(self.verdicts()))
        } else {
            Label::NotMeasured
        }
    }

    /// Whether a driver rests on a band of no width. This never changes a verdict.
    pub fn is_low_resolution(&self) -> bool {
        self.drivers().any(|case| case.result.zero_width)
    }
}

/// The place of each case in `a` and in `b`: first those of `a`, then those that only `b` has.
fn matched(a: &[Case], b: &[Case]) -> Vec<(Option<usize>, Option<usize>)> {
    if a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.id == b.id) {
        return (0..a.len()).map(|place| (Some(place), Some(place))).collect();
    }
    let mut unmatched: HashMap<_, _> =
        b.iter().enumerate().map(|(place, case)| (&case.id, place)).collect();
    let mut places = Vec::new();
    for (place, case) in a.iter().enumerate() {
        places.push((Some(place), unmatched.remove(&case.id)));
    }
    let added = (0..b.len()).filter(|&place| unmatched.contains_key(&b[place].id));
    places.extend(added.map(|place| (None, Some(place))));
    places
}
