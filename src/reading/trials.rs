//! Pass counts of repeated runs, and the cross-check of two harnesses.

use std::cmp::Ordering;

use super::interval::wilson;
use super::label::Label;
use crate::receipt::Mode;

named! {
    pub enum Harness {
        /// One agent answers every turn at once, so it can see the later ones.
        RolePlay = "role-play",
        /// Each turn is answered with only the turns before it in view.
        Sequential = "sequential",
    }
}

#[derive(Debug, Clone)]
pub struct Run {
    pub name: String,
    /// Absent when the run got no judgement.
    pub passed: Option<bool>,
    /// The checks inside the run, each by its segments in keys, and whether it held.
    pub checks: Vec<(String, bool)>,
}

impl Run {
    pub fn verdict(&self) -> Label {
        match self.passed {
            Some(true) => Label::Passed,
            Some(false) => Label::Failed,
            None => Label::NotMeasured,
        }
    }
}

/// The runs of one scenario under one harness and arm.
#[derive(Debug, Clone)]
pub struct Series {
    pub harness: Option<Harness>,
    pub arm: Option<Mode>,
    pub runs: Vec<Run>,
}

impl Series {
    pub fn count(&self, verdict: Label) -> usize {
        self.runs.iter().filter(|run| verdict.includes(run.verdict())).count()
    }

    /// The share of judged runs that passed.
    pub fn rate(&self) -> Option<f64> {
        let measured = self.count(Label::Measured);
        (measured > 0).then(|| self.count(Label::Passed) as f64 / measured as f64)
    }

    /// The 95% interval of that rate.
    pub fn interval(&self) -> Option<[f64; 2]> {
        wilson(self.count(Label::Passed), self.count(Label::Measured))
    }

    /// The rate if every run without a judgement had failed, and if every one had passed.
    fn possible_rates(&self) -> [f64; 2] {
        let passed = self.count(Label::Passed);
        [passed, passed + self.count(Label::NotMeasured)].map(|n| n as f64 / self.runs.len() as f64)
    }

    /// Puts the runs in order of name, with run 2 before run 10.
    pub fn sort(&mut self) {
        self.runs.sort_by(|a, b| (a.name.len(), &a.name).cmp(&(b.name.len(), &b.name)));
    }

    pub fn title(&self) -> String {
        let parts = [self.harness.map(Harness::name), self.arm.map(Mode::words)];
        let title = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        if title.is_empty() { "runs".to_owned() } else { title }
    }
}

#[derive(Debug, Clone)]
pub struct Scenario {
    pub name: String,
    /// What readers see: its name, or the title of the column that it is named after.
    pub title: String,
    /// The skill and the case, where it is one case of a suite.
    pub case: Option<(String, String)>,
    pub series: Vec<Series>,
    /// The files that it was read from.
    pub files: Vec<String>,
}

impl Scenario {
    /// The baseline and the with-skill series of one harness.
    pub fn arms(&self, harness: Option<Harness>) -> Option<[&Series; 2]> {
        let of = |arm| self.series.iter().find(|s| s.harness == harness && s.arm == Some(arm));
        Some([of(Mode::Baseline)?, of(Mode::WithSkill)?])
    }

    /// The with-skill rate minus the baseline's, under one harness.
    pub fn delta(&self, harness: Option<Harness>) -> Option<f64> {
        let [baseline, with_skill] = self.arms(harness)?;
        Some(with_skill.rate()? - baseline.rate()?)
    }

    /// Whether the intervals of the two arms' rates overlap.
    pub fn is_within_noise(&self, harness: Option<Harness>) -> bool {
        match self.arms(harness).map(|arms| arms.map(Series::interval)) {
            Some([Some(a), Some(b)]) => a[0] <= b[1] && b[0] <= a[1],
            _ => false,
        }
    }

    /// Whether Δ could have another sign, had the runs without a judgement got one.
    pub fn hangs_on_lost_runs(&self, harness: Option<Harness>) -> bool {
        let Some((arms, delta)) = self.arms(harness).zip(self.delta(harness)) else { return false };
        let [baseline, with_skill] = arms.map(Series::possible_rates);
        let extremes = [with_skill[0] - baseline[1], with_skill[1] - baseline[0]];
        extremes.iter().any(|extreme| extreme.partial_cmp(&0.0) != delta.partial_cmp(&0.0))
    }

    /// Whether it comes from a trial log, and so has a drift verdict.
    pub fn is_logged(&self) -> bool {
        self.series.iter().any(|series| series.harness.is_some())
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.series.iter().flat_map(|series| &series.runs)
    }

    /// The drift verdict: trusted only where both harnesses agree.
    pub fn cross_check(&self) -> Label {
        let direction = |harness| self.delta(Some(harness))?.partial_cmp(&0.0);
        match (direction(Harness::RolePlay), direction(Harness::Sequential)) {
            (Some(a), Some(b)) if a != b => Label::MismatchedScenario,
            (Some(Ordering::Greater), Some(_)) => Label::ResistsDrift,
            (Some(Ordering::Equal), Some(_)) => Label::Converges,
            (Some(Ordering::Less), Some(_)) => Label::WorseWithSkill,
            (None, None) => Label::NotMeasured,
            (Some(Ordering::Greater), None) | (None, Some(Ordering::Greater)) => Label::Suggestive,
            _ => Label::Inconclusive,
        }
    }
}
