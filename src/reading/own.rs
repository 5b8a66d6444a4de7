//! One receipt's own verdict, which its badge shows.

use std::sync::Arc;

use super::rollup::Counts;
use super::{Contrast, Label, Rule, lost};
use crate::receipt::{Arm, Receipt};

#[derive(Debug, Clone)]
pub struct OwnVerdict {
    pub label: Label,
    /// Every reason why the receipt is not measured.
    pub reasons: Vec<String>,
    /// Whether the cases spread too widely for "no separation" to mean much.
    wide: bool,
    /// Whether some fill of the lost draws would separate a case downward.
    could_regress: bool,
}

impl OwnVerdict {
    pub fn of(receipt: &Arc<Receipt>) -> Self {
        Self::from_lift(&Contrast::lift(receipt, Rule::OWN))
    }

    pub fn from_lift(contrast: &Contrast) -> Self {
        let receipt = &contrast.to.receipt;
        let mut reasons = receipt.shortcomings();
        if !receipt.answered_by_model {
            reasons.push("it does not attest that a model answered".to_owned());
        }
        if receipt.paired_means().next().is_none() {
            reasons.push("no case has two readable arms".to_owned());
        } else if !receipt.states_lift {
            reasons.push("it states no lift".to_owned());
        }
        let could_regress = contrast.cases.iter().any(|case| match contrast.arms(case) {
            [Some(baseline), Some(with_skill)] => {
                could_regress(contrast.rule, baseline, with_skill)
            }
            _ => false,
        });
        let wide = receipt
            .lift()
            .and_then(|lift| lift.band)
            .is_some_and(|band| contrast.rule.reaches(band));
        let mut verdict = Self { label: Label::NotMeasured, reasons, wide, could_regress };
        verdict.label = verdict.given(Counts::of(contrast.verdicts()));
        verdict
    }

    /// The verdict that the receipt would have with these cases.
    pub fn given(&self, cases: Counts) -> Label {
        if !self.reasons.is_empty() {
            Label::NotMeasured
        } else if cases.down > 0 {
            Label::Regressed
        } else if if cases.up > 0 { self.could_regress } else { cases.inconclusive > 0 } {
            Label::Inconclusive
        } else if cases.up > 0 {
            Label::Passed
        } else if cases.too_few > 0 || self.wide {
            Label::NotEnoughDraws
        } else {
            Label::NoSeparation
        }
    }
}

fn could_regress(rule: Rule, baseline: &Arm, with_skill: &Arm) -> bool {
    baseline.lost_draws + with_skill.lost_draws > 0 && lost::ever_above(rule, baseline, with_skill)
}

#[cfg(test)]
mod tests {
    use super::Label::*;
    use super::lost::tests::arm;
    use super::*;

    fn verdict(cases: &[Label], wide: bool, could_regress: bool) -> Label {
        OwnVerdict { label: NotMeasured, reasons: Vec::new(), wide, could_regress }
            .given(Counts::of(cases.iter().copied()))
    }

    #[test]
    fn the_first_line_that_matches_wins() {
        assert_eq!(verdict(&[Improved, Regressed, Inconclusive], true, true), Regressed);
        assert_eq!(verdict(&[Inconclusive, NoSeparation], false, false), Inconclusive);
        assert_eq!(verdict(&[Inconclusive, Improved], false, false), Passed);
        assert_eq!(verdict(&[NotEnoughDraws, Improved], false, true), Inconclusive);
        assert_eq!(verdict(&[NotEnoughDraws, NoSeparation], false, true), NotEnoughDraws);
        assert_eq!(verdict(&[NoSeparation, NoSeparation], true, false), NotEnoughDraws);
        assert_eq!(verdict(&[NoSeparation, NoSeparation], false, false), NoSeparation);
    }

    #[test]
    fn lost_draws_can_hide_a_regression() {
        // Four lost draws at 0.4 would give 0.48 ± 0.179, wholly below 0.8.
        assert!(could_regress(Rule::OWN, &arm(&[0.8; 3], 0), &arm(&[0.8], 4)));
        assert!(!could_regress(Rule::OWN, &arm(&[0.3; 3], 0), &arm(&[0.9; 3], 1)));
    }
}
