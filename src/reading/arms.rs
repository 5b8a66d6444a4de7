//! The two arms of one receipt that are read against each other.

use super::label::Label;
use crate::receipt::{Lift, Mode, Receipt, Shortcoming};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arms {
    pub from: Mode,
    pub to: Mode,
}

impl Arms {
    /// The pair that a lift and a receipt's own verdict read.
    pub const LIFT: Self = Self { from: Mode::Baseline, to: Mode::WithSkill };
    pub const PLACEBO: Self = Self { from: Mode::Placebo, to: Mode::WithSkill };
    /// The pairs that three arms make.
    pub const ALL: [Self; 3] =
        [Self::PLACEBO, Self::LIFT, Self { from: Mode::Baseline, to: Mode::Placebo }];

    pub fn has(self, mode: Mode) -> bool {
        self.from == mode || self.to == mode
    }

    /// The verdicts for a rise and for a fall. Each question has its own, so that a count against
    /// the baseline can never pass for one against the placebo.
    pub fn directions(self) -> (Label, Label) {
        match self {
            Self::LIFT => (Label::Improved, Label::Regressed),
            Self::PLACEBO => (Label::Above, Label::Below),
            _ => (Label::More, Label::Less),
        }
    }

    /// The second arm's score minus the first's, over a whole suite.
    pub fn difference(self, receipt: &Receipt) -> Option<Lift> {
        Lift::between(receipt.aggregate(self.from), receipt.aggregate(self.to))
    }

    /// Why a receipt cannot be read for this pair, though it may have a verdict of its own.
    pub fn shortcoming(self, receipt: &Receipt) -> Option<Shortcoming> {
        if !self.has(Mode::Placebo) {
            return None;
        }
        if !receipt.has_arm(Mode::Placebo) {
            return Some(Shortcoming::NoPlacebo);
        }
        let readable = receipt.paired_cases().map(|(case, _)| case);
        let lacking = readable.filter(|case| case.aggregated_mean(Mode::Placebo).is_none());
        let ids: Vec<_> = lacking.map(|case| case.id.clone()).collect();
        (!ids.is_empty()).then_some(Shortcoming::PlaceboLacking(ids))
    }

    /// "placebo-to-with-skill".
    pub fn key(self) -> String {
        format!("{}-to-{}", self.from.slug(), self.to.slug())
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let (from, to) = key.split_once("-to-")?;
        Some(Self { from: Mode::from_slug(from)?, to: Mode::from_slug(to)? })
    }

    /// "with skill against placebo".
    pub fn words(self) -> String {
        format!("{} against {}", self.to.words(), self.from.words())
    }
}
