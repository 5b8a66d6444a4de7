//! Whether the skill helped in one run, and what several runs come to.

use super::contrast::Contrast;
use super::label::Label;
use super::own::OwnVerdict;
use super::rollup::{self, Counts};
use super::rule::RuleKind;

/// An answer to "does it help?", from the best to the least informative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Help {
    Helped,
    /// Only several runs can give this: some helped, and none hurt.
    Sometimes,
    BothWays,
    Hurt,
    NoDifference,
    TooNoisy,
    NotMeasured,
    Withdrawn,
}

impl Help {
    /// What a verdict on the skill against another arm says.
    pub fn of_verdict(verdict: Label) -> Self {
        match verdict {
            _ if verdict.is_up() || verdict == Label::Passed => Self::Helped,
            _ if verdict.is_down() => Self::Hurt,
            Label::Mixed => Self::BothWays,
            Label::NoSeparation => Self::NoDifference,
            Label::NotEnoughDraws | Label::Inconclusive => Self::TooNoisy,
            Label::Withdrawn => Self::Withdrawn,
            _ => Self::NotMeasured,
        }
    }

    /// Reads two arms of one receipt, as a report of lifts with the same rule would.
    pub fn of_contrast(contrast: &Contrast) -> Self {
        let receipt = &contrast.to.receipt;
        if receipt.withdrawn.is_some() {
            Self::Withdrawn
        } else if contrast.rule.kind == RuleKind::Power && !receipt.is_older_format() {
            Self::of_verdict(OwnVerdict::from_lift(contrast).label)
        } else if receipt.run_shortcomings().is_empty() {
            Self::of_verdict(rollup::release(Counts::of(contrast.verdicts())))
        } else {
            Self::NotMeasured
        }
    }

    /// What repeated runs come to. Their scores are never pooled.
    pub fn of_runs(runs: &[Self]) -> Self {
        let any = |wanted: Self| runs.contains(&wanted);
        match runs.first() {
            Some(first) if runs.iter().all(|run| run == first) => *first,
            _ if any(Self::BothWays) || (any(Self::Helped) && any(Self::Hurt)) => Self::BothWays,
            _ if any(Self::Hurt) => Self::Hurt,
            _ if any(Self::Helped) => Self::Sometimes,
            _ if any(Self::TooNoisy) => Self::TooNoisy,
            _ if any(Self::NoDifference) => Self::NoDifference,
            _ => Self::NotMeasured,
        }
    }

    /// The verdict whose sign and colour it is shown with.
    pub fn nearest_verdict(self) -> Label {
        match self {
            Self::Helped => Label::Improved,
            Self::Sometimes => Label::Suggestive,
            Self::BothWays => Label::Mixed,
            Self::Hurt => Label::Regressed,
            Self::NoDifference => Label::NoSeparation,
            Self::TooNoisy => Label::NotEnoughDraws,
            Self::NotMeasured => Label::NotMeasured,
            Self::Withdrawn => Label::Withdrawn,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Help::*;
    use super::*;

    #[test]
    fn runs_help_only_if_every_one_does_and_a_harm_is_never_dropped() {
        for (runs, expected) in [
            (&[Helped, Helped][..], Helped),
            (&[Helped, TooNoisy, NoDifference], Sometimes),
            (&[Helped, NotMeasured], Sometimes),
            (&[Helped, Helped, Hurt], BothWays),
            (&[NoDifference, Hurt], Hurt),
            (&[NoDifference, TooNoisy], TooNoisy),
            (&[], NotMeasured),
        ] {
            assert_eq!(Help::of_runs(runs), expected, "{runs:?}");
        }
    }
}
