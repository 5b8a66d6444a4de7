//! Reading two arms of one case: the rule on their bands, and then what lost draws could change.

use super::label::Label;
use super::lost;
use super::rule::{CaseResult, Rule, RuleKind};
use crate::receipt::{Arm, Case, Mode};

impl Rule {
    /// Compares two arms. The power rule keeps only a result that no lost draw could overturn.
    pub fn read(self, a: Option<&Arm>, b: Option<&Arm>) -> CaseResult {
        let (Some(a), Some(b)) = (a, b) else { return CaseResult::NOT_MEASURED };
        let mut result = self.compare(a.band, b.band);
        if self.kind == RuleKind::Power && !self.holds(result.verdict, a, b) {
            result.verdict =
                if result.is_driver() { Label::Inconclusive } else { Label::NotEnoughDraws };
        }
        result
    }

    /// A case's baseline against its with-skill arm. A case that its receipt excludes is not read.
    pub fn read_lift(self, case: &Case) -> CaseResult {
        if case.excluded.is_some() {
            return CaseResult::NOT_MEASURED;
        }
        self.read(case.arm(Mode::Baseline), case.arm(Mode::WithSkill))
    }

    /// Whether the `verdict` on the measured draws stands, whatever the lost ones had scored.
    pub fn holds(self, verdict: Label, a: &Arm, b: &Arm) -> bool {
        if a.lost_draws + b.lost_draws == 0 {
            return true;
        }
        match (verdict, self.kind) {
            _ if verdict.is_up() => lost::always_above(self, b, a),
            _ if verdict.is_down() => lost::always_above(self, a, b),
            (Label::NoSeparation, RuleKind::Power) => lost::always_resolved(self, a, b),
            (Label::NoSeparation, RuleKind::Bands) => {
                !lost::ever_above(self, a, b) && !lost::ever_above(self, b, a)
            }
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::lost::tests::arm;
    use super::*;

    fn verdict(a: &Arm, b: &Arm) -> Label {
        Rule::OWN.read(Some(a), Some(b)).verdict
    }

    #[test]
    fn a_separation_stands_only_if_no_fill_undoes_it() {
        // Filled with 0, three draws of 0.9 give 0.675 ± 0.45, whose low edge is 0.225.
        let (low, middling) = (arm(&[0.1; 3], 0), arm(&[0.3; 3], 0));
        let high = arm(&[0.9; 3], 1);
        assert_eq!(verdict(&low, &high), Label::Improved);
        assert_eq!(verdict(&high, &low), Label::Regressed);
        assert_eq!(verdict(&middling, &high), Label::Inconclusive);
    }

    #[test]
    fn no_separation_needs_every_fill_to_resolve() {
        assert_eq!(verdict(&arm(&[0.8; 3], 0), &arm(&[0.8; 3], 0)), Label::NoSeparation);
        assert_eq!(verdict(&arm(&[0.8; 3], 0), &arm(&[0.8; 3], 1)), Label::NotEnoughDraws);
        // One lost among 400 at 0.5 moves the sd to 0.025 at most.
        assert_eq!(verdict(&arm(&[0.5; 399], 0), &arm(&[0.5; 399], 1)), Label::NoSeparation);
    }
}
