//! The case rule: how two bands compare.

use super::arms::Arms;
use super::label::Label;
use crate::number::r6;
use crate::receipt::Band;

pub const DEFAULT_FLOOR: f64 = 0.05;

/// Above this, a number of draws is not worth naming.
const MOST_DRAWS: f64 = 1e6;

named! {
    pub enum RuleKind {
        Bands = "bands",
        /// Also asks whether there were draws enough to see a move of the floor's size.
        Power = "power",
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rule {
    pub kind: RuleKind,
    /// The smallest move that counts.
    pub floor: f64,
    /// The verdicts for a rise and for a fall.
    pub up: Label,
    pub down: Label,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CaseResult {
    pub verdict: Label,
    /// The second mean minus the first.
    pub delta: Option<f64>,
    pub apart: bool,
    /// Whether either band has no width.
    pub zero_width: bool,
    /// Under the power rule, the smallest move that these draws could have shown.
    pub resolution: Option<f64>,
    pub draws_needed: Option<usize>,
}

impl CaseResult {
    pub const NOT_MEASURED: Self = Self {
        verdict: Label::NotMeasured,
        delta: None,
        apart: false,
        zero_width: false,
        resolution: None,
        draws_needed: None,
    };

    pub fn is_driver(&self) -> bool {
        self.verdict.is_up() || self.verdict.is_down()
    }

    /// Separated, by a move of exactly the floor.
    pub fn is_on_floor(&self, rule: Rule) -> bool {
        self.is_driver() && self.delta.map(f64::abs) == Some(rule.floor)
    }

    /// Apart, but by a move too small to count.
    pub fn is_below_floor(&self) -> bool {
        self.apart && !self.is_driver() && self.verdict != Label::Inconclusive
    }
}

impl Rule {
    /// The rule of a receipt's own verdict.
    pub const OWN: Self = Self::new(RuleKind::Power, DEFAULT_FLOOR);

    pub const fn new(kind: RuleKind, floor: f64) -> Self {
        Self { kind, floor, up: Label::Improved, down: Label::Regressed }
    }

    /// The same rule, with the verdicts of one pair of arms.
    pub fn between(self, arms: Arms) -> Self {
        let (up, down) = arms.directions();
        Self { up, down, ..self }
    }

    /// Rounded first, because 0.856 − 0.806 is just under 0.05 in binary.
    pub fn reaches(self, size: f64) -> bool {
        r6(size).abs() >= self.floor
    }

    pub fn compare(self, a: Option<Band>, b: Option<Band>) -> CaseResult {
        let (Some(a), Some(b)) = (a, b) else { return CaseResult::NOT_MEASURED };
        let delta = r6(b.mean - a.mean);
        let apart = b.low() > a.high() || b.high() < a.low();
        let mut result = CaseResult {
            verdict: Label::NoSeparation,
            delta: Some(delta),
            apart,
            zero_width: a.sd == 0.0 || b.sd == 0.0,
            ..CaseResult::NOT_MEASURED
        };
        if apart && self.reaches(delta) {
            result.verdict = if delta > 0.0 { self.up } else { self.down };
        } else if self.kind == RuleKind::Power {
            result.resolution = (a.n > 1 && b.n > 1).then(|| resolution(a, b));
            if result.resolution.is_none_or(|resolution| resolution >= self.floor) {
                result.verdict = Label::NotEnoughDraws;
                result.draws_needed = result.resolution.and_then(|_| self.draws_needed(a, b));
            }
        }
        result
    }

    fn draws_needed(self, a: Band, b: Band) -> Option<usize> {
        let spread = a.sd + b.sd;
        let room = self.floor - spread;
        let draws = (4.0 * (a.sd * a.sd + b.sd * b.sd) / (room * room)).floor() + 1.0;
        (spread < self.floor && draws <= MOST_DRAWS).then(|| (draws as usize).max(2))
    }

    pub fn title(self) -> &'static str {
        match self.kind {
            RuleKind::Bands => "band rule",
            RuleKind::Power => "power rule",
        }
    }

    pub fn words(self) -> String {
        let separation = format!(
            "A case separates only if its two bands do not touch and its mean moves by {} or more. \
             A band is a mean ± one sample standard deviation, not a confidence interval.",
            self.floor
        );
        let otherwise = match self.kind {
            RuleKind::Bands => {
                "Anything else is no separation detected, which is not proof that nothing changed."
            }
            RuleKind::Power => {
                "Any other case reads no separation detected if the draws were enough to show a move of that size, \
                 and not enough draws if they were not. Neither is proof that nothing changed. \
                 A separation that a lost draw could undo is inconclusive."
            }
        };
        format!("{separation} {otherwise}")
    }
}

pub(super) fn resolution(a: Band, b: Band) -> f64 {
    a.sd + b.sd + 2.0 * (a.sd * a.sd / a.n as f64 + b.sd * b.sd / b.n as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::receipt::Spread;

    const BANDS: Rule = Rule::new(RuleKind::Bands, DEFAULT_FLOOR);

    fn band(mean: f64, sd: f64, n: usize) -> Option<Band> {
        Some(Band { mean, sd, n, spread: Spread::Draws })
    }

    fn any_band() -> impl Strategy<Value = Option<Band>> {
        (0..=1000u32, 0..=80u32, 1..8usize)
            .prop_map(|(mean, sd, n)| band(f64::from(mean) / 1e3, f64::from(sd) / 1e3, n))
    }

    #[test]
    fn a_move_that_binary_puts_just_under_the_floor_counts() {
        assert_eq!(
            BANDS.compare(band(0.856, 0.01, 1), band(0.806, 0.01, 1)).verdict,
            Label::Regressed
        );
    }

    #[test]
    fn a_missing_arm_is_not_measured() {
        assert_eq!(BANDS.compare(None, band(0.9, 0.0, 1)).verdict, Label::NotMeasured);
    }

    /// Arms and results that Driftproof published.
    #[test]
    fn the_power_rule_gives_published_resolutions_and_draw_counts() {
        let read = |a, b| {
            let result = Rule::OWN.compare(a, b);
            (result.verdict, result.resolution.map(r6), result.draws_needed)
        };
        assert_eq!(
            read(band(0.901111, 0.006939, 3), band(0.91, 0.01453, 3)),
            (Label::NoSeparation, Some(0.040062), None)
        );
        assert_eq!(
            read(band(0.861111, 0.008389, 3), band(0.837778, 0.027148, 3)),
            (Label::NotEnoughDraws, Some(0.068347), Some(16))
        );
        assert_eq!(
            read(band(0.803809, 0.103431, 7), band(0.661111, 0.147764, 6)),
            (Label::NotEnoughDraws, Some(0.394963), None)
        );
        assert_eq!(read(band(0.8, 0.0, 1), band(0.8, 0.0, 5)), (Label::NotEnoughDraws, None, None));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn swapping_the_arms_mirrors_the_verdict(a in any_band(), b in any_band()) {
            for rule in [BANDS, Rule::OWN] {
                let (forward, back) = (rule.compare(a, b), rule.compare(b, a));
                let mirrored = match forward.verdict {
                    Label::Improved => Label::Regressed,
                    Label::Regressed => Label::Improved,
                    same => same,
                };
                prop_assert_eq!(back.verdict, mirrored);
                prop_assert_eq!(back.delta, forward.delta.map(|delta| -delta));
            }
        }

        /// In 256ths, where binary arithmetic is exact.
        #[test]
        fn touching_bands_overlap(low in 0..100u32, a_sd in 7..40u32, b_sd in 7..40u32) {
            let part = |n: u32| f64::from(n) / 256.0;
            let a = band(part(low), part(a_sd), 1);
            let verdict = |gap| BANDS.compare(a, band(part(low + a_sd + b_sd + gap), part(b_sd), 1)).verdict;
            prop_assert_eq!((verdict(0), verdict(1)), (Label::NoSeparation, Label::Improved));
        }

        #[test]
        fn the_floor_is_inclusive_everywhere(millionths in 0..=950_000u32) {
            let at = |offset: u32| band(f64::from(millionths + offset) / 1e6, 0.001, 1);
            prop_assert_eq!(BANDS.compare(at(0), at(50_000)).verdict, Label::Improved);
            prop_assert_eq!(BANDS.compare(at(50_000), at(0)).verdict, Label::Regressed);
            prop_assert!(BANDS.compare(at(0), at(49_999)).is_below_floor());
        }
    }
}
