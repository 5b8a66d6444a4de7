//! One arm read against another, case by case.

use std::collections::HashMap;
use std::sync::Arc;

use super::{CaseResult, Label, Rule};
use crate::receipt::{Arm, Mode, Receipt};

/// One mode of one receipt.
#[derive(Debug, Clone)]
pub struct Side {
    pub receipt: Arc<Receipt>,
    pub mode: Mode,
    /// The side's segment in keys: a column's name, or the mode's.
    pub name: Arc<str>,
}

impl Side {
    fn arm(&self, place: Option<usize>) -> Option<&Arm> {
        self.receipt.cases[place?].arm(self.mode)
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
    /// Matches cases by id. A case that one side lacks is kept, and is not measured.
    pub fn new(from: Side, to: Side, rule: Rule) -> Self {
        let (a, b) = (&from.receipt.cases, &to.receipt.cases);
        let places: Vec<_> = if a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.id == b.id) {
            (0..a.len()).map(|place| (Some(place), Some(place))).collect()
        } else {
            let mut unmatched: HashMap<_, _> =
                b.iter().enumerate().map(|(place, case)| (&case.id, place)).collect();
            let matched: Vec<_> = a
                .iter()
                .enumerate()
                .map(|(place, case)| (Some(place), unmatched.remove(&case.id)))
                .collect();
            let added = (0..b.len()).filter(|&place| unmatched.contains_key(&b[place].id));
            matched.into_iter().chain(added.map(|place| (None, Some(place)))).collect()
        };
        let read = |places: (_, _)| CaseReading {
            places,
            result: rule.read(from.arm(places.0), to.arm(places.1)),
        };
        let cases = places.into_iter().map(read).collect();
        Self { from, to, rule, cases }
    }

    /// Baseline to with-skill, inside one receipt.
    pub fn lift(receipt: &Arc<Receipt>, rule: Rule) -> Self {
        let side =
            |mode: Mode| Side { receipt: Arc::clone(receipt), mode, name: mode.slug().into() };
        Self::new(side(Mode::Baseline), side(Mode::WithSkill), rule)
    }

    /// The same cases, none of them read.
    pub fn withheld(mut self) -> Self {
        self.cases.iter_mut().for_each(|case| case.result = CaseResult::NOT_MEASURED);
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
