//! Why a receipt has the verdict that it has. Cases are named by id.

use super::label::Label;
use super::rule::Rule;
use crate::number::fixed;
use crate::receipt::{FakeToolCalls, Shortcoming};
use crate::text::{counted, listed};

/// The first of these that applies is the reason.
#[derive(Debug, Clone, PartialEq)]
pub enum OwnReason {
    /// With the reason that the project gives.
    Withdrawn(String),
    NotMeasured(Vec<Shortcoming>),
    /// One draw in twenty or more, of either arm that is read.
    FakeToolCalls(FakeToolCalls),
    /// These cases separate downward.
    Fell {
        cases: Vec<String>,
    },
    /// A case separates upward, but the `lost` draws of these others could hide a fall.
    FallNotRuledOut {
        cases: Vec<String>,
        lost: usize,
    },
    /// These cases separate upward.
    Rose {
        cases: Vec<String>,
    },
    /// These cases separate on their measured draws, but their `lost` ones could undo that.
    SeparationDidNotHold {
        cases: Vec<String>,
        lost: usize,
    },
    /// These cases read "not enough draws". `lost` is 0 unless lost draws are the only cause.
    TooFewDraws {
        cases: Vec<String>,
        lost: usize,
    },
    /// No case separates, but the lift's `band` reaches the floor. `between_cases` is what would
    /// be left of it after any number of draws, where that can be worked out.
    WideLift {
        band: f64,
        between_cases: Option<f64>,
    },
    /// Each of these cases had draws enough, and none separates.
    NoSeparation {
        cases: Vec<String>,
    },
}

impl OwnReason {
    pub fn label(&self) -> Label {
        match self {
            Self::Withdrawn(_) => Label::Withdrawn,
            Self::NotMeasured(_) => Label::NotMeasured,
            Self::FakeToolCalls(_)
            | Self::FallNotRuledOut { .. }
            | Self::SeparationDidNotHold { .. } => Label::Inconclusive,
            Self::Fell { .. } => Label::Regressed,
            Self::Rose { .. } => Label::Passed,
            Self::TooFewDraws { .. } | Self::WideLift { .. } => Label::NotEnoughDraws,
            Self::NoSeparation { .. } => Label::NoSeparation,
        }
    }

    /// Whether the verdict is what it is however the cases read.
    pub fn overrules_cases(&self) -> bool {
        matches!(self, Self::Withdrawn(_) | Self::NotMeasured(_) | Self::FakeToolCalls(_))
    }

    /// The lost draws that decided the verdict.
    pub fn lost_draws(&self) -> usize {
        match self {
            Self::FallNotRuledOut { lost, .. }
            | Self::SeparationDidNotHold { lost, .. }
            | Self::TooFewDraws { lost, .. } => *lost,
            _ => 0,
        }
    }

    /// Whether the cases differ so much that more draws of them would not help.
    pub fn needs_more_cases(&self) -> bool {
        matches!(self, Self::WideLift { between_cases: Some(spread), .. } if Rule::OWN.reaches(*spread))
    }

    /// A clause that can follow "because".
    pub fn words(&self) -> String {
        let lost = counted(self.lost_draws(), "lost draw");
        match self {
            Self::Withdrawn(why) => why.clone(),
            Self::NotMeasured(shortcomings) => {
                listed(&shortcomings.iter().map(Shortcoming::words).collect::<Vec<_>>())
            }
            Self::FakeToolCalls(FakeToolCalls { mode, count, draws }) => format!(
                "the model wrote out a tool call instead of an answer in {count} of {draws} {} draws",
                mode.slug()
            ),
            Self::Fell { cases } => format!("the skill lowers {}", listed(cases)),
            Self::FallNotRuledOut { cases, .. } => {
                format!("{lost} could hide a fall in {}", listed(cases))
            }
            Self::Rose { cases } => format!("the skill raises {}", listed(cases)),
            Self::SeparationDidNotHold { cases, .. } => {
                format!("{lost} could undo the separation in {}", listed(cases))
            }
            Self::TooFewDraws { cases, lost: 0 } => {
                format!("the draws of {} could not show a move of the floor’s size", listed(cases))
            }
            Self::TooFewDraws { cases, .. } => {
                format!("{lost} could hide a move in {}", listed(cases))
            }
            Self::WideLift { band, .. } => format!(
                "the lift’s band of ± {} reaches the floor{}",
                fixed(*band, 3),
                if self.needs_more_cases() { ", and it takes more cases to narrow it" } else { "" }
            ),
            Self::NoSeparation { .. } => "no case separates, with draws enough to tell".to_owned(),
        }
    }
}
