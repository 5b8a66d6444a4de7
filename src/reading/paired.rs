//! The paired rule: the mean difference of two arms over their cases, with an interval.
//!
//! ```text
//! case   first arm   second arm   difference
//! a      1 0 0 1     1 1 1 1      +0.5
//! b      1 1         1 (1 lost)    0          the mean is +0.25
//! c      0 0                                  in no figure: only one arm has it
//! ```
//!
//! Each case has the same weight, however many runs it has. So the result is not the difference
//! of the arms' *pooled* figures, in which each run has the same weight.

use std::collections::{BTreeMap, BTreeSet};

use super::interval::{IntervalMethod, Scale, bootstrap, student};
use super::label::Label;
use crate::number::{average, median, round, sorted};

/// With fewer cases than this, Student's interval is wide and the bootstrap's too narrow.
pub const FEW_CASES: usize = 10;
/// The fewest cases that all go one way less than 5% of the time, if each is a coin's toss.
pub const SIGN_TEST_CASES: usize = 6;

/// What one run scored: a number, or so many out of a total.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub value: f64,
    /// Above zero.
    pub of: Option<f64>,
}

impl Score {
    pub fn plain(value: f64) -> Self {
        Self { value, of: None }
    }

    pub fn number(self) -> f64 {
        self.value / self.of.unwrap_or(1.0)
    }

    /// How many things it counts among, if it is a pass, a fail or a part of a total.
    fn things(self) -> Option<f64> {
        match self.of {
            Some(of) => (0.0..=of).contains(&self.value).then_some(of),
            None => (self.value == 0.0 || self.value == 1.0).then_some(1.0),
        }
    }

    /// The score as a count out of a total, if it is one. A plain 0 or 1 is a count out of 1.
    pub fn as_count(self) -> Option<(usize, usize)> {
        let of = self.of.unwrap_or(1.0);
        let is_count =
            self.value.fract() == 0.0 && of.fract() == 0.0 && (0.0..=of).contains(&self.value);
        is_count.then_some((self.value as usize, of as usize))
    }
}

/// The runs of one case under one arm.
#[derive(Debug, Clone, Default)]
pub struct CaseRuns {
    pub scores: Vec<Score>,
    pub lost: usize,
}

impl CaseRuns {
    pub fn add(&mut self, score: Option<Score>) {
        match score {
            Some(score) => self.scores.push(score),
            None => self.lost += 1,
        }
    }

    pub fn numbers(&self) -> Vec<f64> {
        self.scores.iter().map(|score| score.number()).collect()
    }

    pub fn mean(&self) -> Option<f64> {
        average(&self.numbers())
    }
}

#[derive(Debug, Clone)]
pub struct ScoredArm {
    pub name: String,
    /// By the case's id.
    pub cases: BTreeMap<String, CaseRuns>,
}

impl ScoredArm {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), cases: BTreeMap::new() }
    }

    pub fn scores(&self) -> impl Iterator<Item = Score> {
        self.cases.values().flat_map(|runs| runs.scores.iter().copied())
    }

    pub fn lost(&self) -> usize {
        self.cases.values().map(|runs| runs.lost).sum()
    }

    fn mean_of(&self, case: &str) -> Option<f64> {
        self.cases.get(case)?.mean()
    }
}

#[derive(Debug, Clone)]
pub struct PairedCase {
    pub id: String,
    /// From, then to.
    pub means: [f64; 2],
}

impl PairedCase {
    pub fn difference(&self) -> f64 {
        self.means[1] - self.means[0]
    }
}

#[derive(Debug, Clone, Default)]
pub struct Pairing {
    /// In order of id.
    pub cases: Vec<PairedCase>,
    /// Each case that is left out, with the names of the arms that have no score for it.
    pub unpaired: Vec<(String, Vec<String>)>,
    /// Absent with fewer than two cases, and where Student's would have no width.
    pub interval: Option<[f64; 2]>,
    /// What the interval was made with, unless it is the bootstrap's.
    pub scale: Option<Scale>,
}

impl Pairing {
    /// Pairs two arms over the cases that they, and each of the `also_needed` arms, have a score for.
    /// `is_share` says that the scores lie from 0 to 1.
    pub fn of(
        [from, to]: [&ScoredArm; 2],
        also_needed: &[ScoredArm],
        method: IntervalMethod,
        is_share: bool,
    ) -> Self {
        let needed = || [from, to].into_iter().chain(also_needed);
        let ids: BTreeSet<&String> = needed().flat_map(|arm| arm.cases.keys()).collect();
        let mut pairing = Self::default();
        for id in ids {
            let lacking = needed().filter(|arm| arm.mean_of(id).is_none());
            let lacking: Vec<_> = lacking.map(|arm| arm.name.clone()).collect();
            match (from.mean_of(id), to.mean_of(id)) {
                (Some(from), Some(to)) if lacking.is_empty() => {
                    pairing.cases.push(PairedCase { id: id.clone(), means: [from, to] })
                }
                _ => pairing.unpaired.push((id.clone(), lacking)),
            }
        }
        if method == IntervalMethod::T {
            pairing.scale = Some(Scale { step: pairing.step([from, to]), is_share });
        }
        if pairing.cases.len() > 1 {
            pairing.interval = match pairing.scale {
                Some(scale) => student(&pairing.differences(), scale),
                None => Some(bootstrap(&pairing.differences())),
            };
        }
        pairing
    }

    /// If every paired score is a count, 1 over the median number of things in one arm of one case.
    fn step(&self, arms: [&ScoredArm; 2]) -> Option<f64> {
        let runs = self.cases.iter().flat_map(|case| arms.map(|arm| &arm.cases[&case.id]));
        let things = runs.map(|runs| runs.scores.iter().map(|score| score.things()).sum());
        Some(1.0 / median(&sorted(things.collect::<Option<Vec<f64>>>()?))?)
    }

    /// Whether several cases all differ by the same amount, and so give no interval.
    pub fn is_uniform(&self) -> bool {
        self.cases.len() > 1 && self.interval.is_none()
    }

    pub fn differences(&self) -> Vec<f64> {
        self.cases.iter().map(PairedCase::difference).collect()
    }

    pub fn delta(&self) -> Option<f64> {
        average(&self.differences())
    }

    /// The mean of one side's case means: 0 is the first arm, and 1 the second.
    pub fn mean(&self, side: usize) -> Option<f64> {
        average(&self.cases.iter().map(|case| case.means[side]).collect::<Vec<_>>())
    }

    /// A difference as a share of the first arm's mean, if that is above zero.
    pub fn relative(&self, difference: f64) -> Option<f64> {
        let base = self.mean(0)?;
        (round(base, 9) > 0.0).then(|| difference / base)
    }

    pub fn has_few_cases(&self) -> bool {
        (2..FEW_CASES).contains(&self.cases.len())
    }

    pub fn verdict(&self) -> Label {
        match (self.interval, self.delta()) {
            (Some(ends), _) => verdict_of(ends),
            (None, Some(delta)) if self.cases.len() >= SIGN_TEST_CASES => verdict_of([delta; 2]),
            _ if self.is_uniform() => Label::NoSeparation,
            _ => Label::NotMeasured,
        }
    }
}

/// Where an interval lies against zero.
pub fn verdict_of(ends: [f64; 2]) -> Label {
    // In binary, 0.1 + 0.2 − 0.3 is above zero. An interval that ends there touches zero.
    match ends.map(|end| round(end, 9)) {
        [low, _] if low > 0.0 => Label::More,
        [_, high] if high < 0.0 => Label::Less,
        _ => Label::NoSeparation,
    }
}

#[cfg(test)]
mod tests {
    use super::IntervalMethod::{Bootstrap, T};
    use super::*;

    fn pairing(method: IntervalMethod, from: &[f64], to: &[f64]) -> Pairing {
        let [from, to] = [from, to].map(|means| {
            let mut arm = ScoredArm::named("arm");
            for (place, &mean) in means.iter().enumerate() {
                arm.cases.entry(format!("{place:02}")).or_default().add(Some(Score::plain(mean)));
            }
            arm
        });
        Pairing::of([&from, &to], &[], method, true)
    }

    /// The intervals are ones that Driftproof published.
    #[test]
    fn an_interval_that_touches_zero_is_no_separation() {
        for (last, high) in [(1.0, 0.15), (0.5, 0.075)] {
            let touching =
                pairing(Bootstrap, &[0.0; 20], &[[0.0; 19].as_slice(), &[last]].concat());
            assert_eq!(
                (touching.interval, touching.verdict()),
                (Some([0.0, high]), Label::NoSeparation)
            );
        }
    }

    #[test]
    fn the_noise_of_binary_arithmetic_is_no_difference() {
        for method in [T, Bootstrap] {
            assert_eq!(pairing(method, &[0.3; 6], &[0.1 + 0.2; 6]).verdict(), Label::NoSeparation);
            assert_eq!(pairing(method, &[0.3; 6], &[0.299999; 6]).verdict(), Label::Less);
        }
    }

    #[test]
    fn equal_differences_have_no_interval_and_are_clear_from_six_cases_up() {
        let (from, to) = ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6], [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]);
        for (cases, verdict) in
            [(2, Label::NoSeparation), (5, Label::NoSeparation), (6, Label::More)]
        {
            let uniform = pairing(T, &from[..cases], &to[..cases]);
            assert_eq!((uniform.interval, uniform.verdict()), (None, verdict));
        }
    }

    #[test]
    fn one_case_has_a_difference_but_no_interval() {
        let one = pairing(T, &[0.25], &[1.0, 1.0]);
        assert_eq!(
            (one.delta(), one.verdict(), one.unpaired.len()),
            (Some(0.75), Label::NotMeasured, 1)
        );
    }
}
