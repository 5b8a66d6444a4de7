//! Baseline controls: two receipts are compared only if their baselines stayed the same.

use super::contrast::{CaseReading, Contrast, Side};
use super::label::Label;
use super::rule::{CaseResult, Rule, RuleKind};
use crate::receipt::Mode;

named! {
    pub enum ControlKind {
        None = "none",
        /// A baseline has moved if it separates under the band rule.
        WithFloor = "with-floor",
        /// A baseline has moved if its bands are apart at all.
        WithoutFloor = "without-floor",
    }
}

#[derive(Debug, Clone)]
pub struct Control {
    pub baselines: Contrast,
}

impl Control {
    pub fn run(kind: ControlKind, from: &Side, to: &Side, floor: f64) -> Option<Self> {
        let floor = match kind {
            ControlKind::None => return None,
            ControlKind::WithFloor => floor,
            ControlKind::WithoutFloor => 0.0,
        };
        let baseline = |side: &Side| Side { mode: Mode::Baseline, ..side.clone() };
        let mut baselines =
            Contrast::new(baseline(from), baseline(to), Rule::new(RuleKind::Bands, floor));
        if kind == ControlKind::WithoutFloor {
            let shared = |case: &&CaseReading| baselines.arms(case).iter().all(Option::is_some);
            baselines.cases = baselines.cases.iter().filter(shared).cloned().collect();
        }
        Some(Self { baselines })
    }

    /// Whether one case's result is enough to refuse the pair.
    pub fn refuses(result: &CaseResult) -> bool {
        result.verdict != Label::NoSeparation
    }

    pub fn passed(&self) -> bool {
        let cases = &self.baselines.cases;
        !cases.is_empty() && !cases.iter().any(|case| Self::refuses(&case.result))
    }

    pub fn missing(&self) -> impl Iterator<Item = &CaseReading> {
        self.baselines.cases.iter().filter(|case| case.result.verdict == Label::NotMeasured)
    }

    /// Why the pair was refused, naming the cases.
    pub fn refusal(&self) -> Option<String> {
        let named = |cases: Vec<&CaseReading>, what: &str| {
            let ids: Vec<_> = cases.iter().map(|case| self.baselines.id(case)).collect();
            (!ids.is_empty())
                .then(|| format!("the baseline {what} on {}", crate::text::listed(&ids)))
        };
        let missing = named(self.missing().collect(), "was not measured");
        let moved = named(self.baselines.drivers().collect(), "moved");
        let none =
            self.baselines.cases.is_empty().then(|| "there are no baselines to compare".to_owned());
        [none, missing, moved].into_iter().flatten().reduce(|all, next| format!("{all}; {next}"))
    }
}

impl ControlKind {
    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::WithFloor => Some(
                "A control runs first. If any case's baseline separates between the two receipts, or is missing, \
                 the pair is refused and its with-skill arms are not compared.",
            ),
            Self::WithoutFloor => Some(
                "A control runs first. If any case's baseline bands are apart, however small the move, or one was \
                 not measured, the pair is refused and its with-skill arms are not compared.",
            ),
        }
    }
}
