//! One receipt's own verdict, which its badge shows: baseline to with-skill, by the power rule.

use std::sync::Arc;

use super::arms::Arms;
use super::contrast::{CaseReading, Contrast};
use super::label::Label;
use super::lost;
use super::own_reason::OwnReason;
use super::rollup::Counts;
use super::rule::Rule;
use crate::number::{self, r6};
use crate::receipt::{FakeToolCalls, Receipt, Shortcoming};

#[derive(Debug, Clone)]
pub struct OwnVerdict {
    pub label: Label,
    pub reason: OwnReason,
    /// Every reason why the receipt is not measured, in words.
    pub reasons: Vec<String>,
    beyond_counts: BeyondCounts,
}

/// What the verdict depends on, besides how many cases read each way.
#[derive(Debug, Clone, Copy)]
struct BeyondCounts {
    /// The lift's band reaches the floor.
    wide_lift: bool,
    /// Lost draws could hide a fall in some case.
    may_have_fallen: bool,
}

impl BeyondCounts {
    fn label(self, cases: Counts) -> Label {
        if cases.down > 0 {
            Label::Regressed
        } else if cases.up > 0 {
            if self.may_have_fallen { Label::Inconclusive } else { Label::Passed }
        } else if cases.inconclusive > 0 {
            Label::Inconclusive
        } else if cases.too_few > 0 || self.wide_lift {
            Label::NotEnoughDraws
        } else {
            Label::NoSeparation
        }
    }
}

impl OwnVerdict {
    pub fn of(receipt: &Arc<Receipt>) -> Self {
        Self::from_lift(&Contrast::lift(receipt, Rule::OWN))
    }

    /// The same rule reads any other two arms that are put in place of those.
    pub fn from_lift(lift: &Contrast) -> Self {
        let receipt = &lift.to.receipt;
        let mut shortcomings = shortcomings(receipt);
        shortcomings.extend(lift.modes().shortcoming(receipt));
        let reasons = shortcomings.iter().map(Shortcoming::words).collect();
        let beyond_counts = BeyondCounts {
            wide_lift: lift_band(lift).is_some_and(|band| band >= lift.rule.floor),
            may_have_fallen: lift.cases.iter().any(|case| may_have_fallen(lift, case)),
        };
        let reason = if let Some(why) = &receipt.withdrawn {
            OwnReason::Withdrawn(why.clone())
        } else if !shortcomings.is_empty() {
            OwnReason::NotMeasured(shortcomings)
        } else if let Some(calls) = too_many_fake_tool_calls(receipt, lift.modes()) {
            OwnReason::FakeToolCalls(calls)
        } else {
            reason_from_cases(lift, beyond_counts)
        };
        Self { label: reason.label(), reason, reasons, beyond_counts }
    }

    /// The verdict that the receipt would have with these cases.
    pub fn given(&self, cases: Counts) -> Label {
        if self.reason.overrules_cases() { self.label } else { self.beyond_counts.label(cases) }
    }

    /// Whether a model's answers show a case falling. Unlike the verdict, this does not ask
    /// whether the run is complete: a loss in one case does not excuse a fall in another.
    pub fn has_measured_regression(lift: &Contrast) -> bool {
        let receipt = &lift.to.receipt;
        receipt.withdrawn.is_none()
            && receipt.is_tested()
            && receipt.answered_by_model
            && lift.verdicts().any(|verdict| verdict == Label::Regressed)
    }
}

fn shortcomings(receipt: &Receipt) -> Vec<Shortcoming> {
    let mut found = receipt.run_shortcomings();
    if !receipt.answered_by_model {
        found.push(Shortcoming::NoModelAttested);
    }
    if receipt.paired_means().next().is_none() {
        found.push(Shortcoming::NoReadableCase);
    } else if !receipt.states_lift {
        found.push(Shortcoming::NoLiftStated);
    }
    found
}

fn too_many_fake_tool_calls(receipt: &Receipt, arms: Arms) -> Option<FakeToolCalls> {
    let mut each = receipt.fake_tool_calls.iter().copied();
    each.find(|calls| arms.has(calls.mode) && 20 * calls.count >= calls.draws)
}

fn lift_band(lift: &Contrast) -> Option<f64> {
    lift.modes().difference(&lift.to.receipt)?.band
}

/// Whether a case with lost draws, and no firm reading, could be a regression.
fn may_have_fallen(lift: &Contrast, case: &CaseReading) -> bool {
    let [Some(baseline), Some(with_skill)] = lift.arms(case) else { return false };
    match case.result.verdict {
        Label::Inconclusive if case.result.delta.is_some_and(|delta| delta < 0.0) => true,
        Label::Inconclusive | Label::NotEnoughDraws if lift.lost_draws(case) > 0 => {
            lost::may_be_above(lift.rule, baseline, with_skill)
        }
        _ => false,
    }
}

fn reason_from_cases(lift: &Contrast, beyond_counts: BeyondCounts) -> OwnReason {
    // The ids of some cases, and the draws that they lost.
    let select = |chosen: &dyn Fn(&CaseReading) -> bool| -> (Vec<String>, usize) {
        let cases = || lift.cases.iter().filter(|case| chosen(case));
        let ids = cases().map(|case| lift.id(case).to_owned()).collect();
        (ids, cases().map(|case| lift.lost_draws(case)).sum())
    };
    let reading = |verdict: Label| select(&|case| case.result.verdict == verdict);
    let counts = Counts::of(lift.verdicts());
    match beyond_counts.label(counts) {
        Label::Regressed => OwnReason::Fell { cases: reading(lift.rule.down).0 },
        Label::Passed => OwnReason::Rose { cases: reading(lift.rule.up).0 },
        Label::Inconclusive if counts.up > 0 => {
            let (cases, lost) = select(&|case| may_have_fallen(lift, case));
            OwnReason::FallNotRuledOut { cases, lost }
        }
        Label::Inconclusive => {
            let (cases, lost) = reading(Label::Inconclusive);
            OwnReason::SeparationDidNotHold { cases, lost }
        }
        Label::NotEnoughDraws if counts.too_few > 0 => {
            let (cases, lost) = reading(Label::NotEnoughDraws);
            let so_anyway = beyond_counts.wide_lift || has_too_few_measured_draws(lift);
            OwnReason::TooFewDraws { cases, lost: if so_anyway { 0 } else { lost } }
        }
        Label::NotEnoughDraws => {
            let band = lift_band(lift).unwrap_or_default();
            OwnReason::WideLift { band, between_cases: spread_between_cases(lift) }
        }
        _ => OwnReason::NoSeparation { cases: reading(Label::NoSeparation).0 },
    }
}

/// Whether a case reads "not enough draws" even before its lost draws are thought of.
fn has_too_few_measured_draws(lift: &Contrast) -> bool {
    let unsettled = lift.cases.iter().filter(|case| case.result.verdict == Label::NotEnoughDraws);
    unsettled.map(|case| lift.arms(case).map(|arm| arm?.band)).any(|[baseline, with_skill]| {
        lift.rule.compare(baseline, with_skill).verdict == Label::NotEnoughDraws
    })
}

/// The lift's band without the noise of its draws: √(V + V) over the two arms, where V is the
/// variance of the case means less the mean of sd² ÷ n. It needs two draws an arm, and none lost.
fn spread_between_cases(lift: &Contrast) -> Option<f64> {
    let receipt = &lift.to.receipt;
    let mut variance = 0.0;
    for mode in [lift.to.mode, lift.from.mode] {
        let (mut means, mut noise) = (Vec::new(), Vec::new());
        for (case, mean) in receipt.aggregated(mode) {
            let (arm, band) = case.arm(mode).zip(case.band(mode))?;
            if arm.lost_draws > 0 || band.n < 2 {
                return None;
            }
            means.push(mean);
            noise.push(band.sd * band.sd / band.n as f64);
        }
        variance += (number::deviation(&means).powi(2) - number::average(&noise)?).max(0.0);
    }
    Some(r6(variance.sqrt()))
}

#[cfg(test)]
mod tests {
    use super::Label::*;
    use super::*;

    fn verdict(cases: &[Label], wide_lift: bool, may_have_fallen: bool) -> Label {
        BeyondCounts { wide_lift, may_have_fallen }.label(Counts::of(cases.iter().copied()))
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
}
