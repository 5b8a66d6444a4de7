//! The paired rule: the mean difference of two arms over their cases, with a bootstrap interval.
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

use super::label::Label;
use crate::number::{average, round};

/// With fewer cases than this, an interval is narrower than it should be, and pages say so.
pub const FEW_CASES: usize = 10;

const SEED: u32 = 501;
const RESAMPLES: usize = 4000;
/// The places of the interval's ends among the sorted resamples, which leave out 2.5% on each side.
const ENDS: [usize; 2] = [100, 3900];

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
    /// Absent with fewer than two cases, since every resample of one case is the same.
    pub interval: Option<[f64; 2]>,
}

impl Pairing {
    /// Pairs two arms over the cases that they, and each of the `also_needed` arms, have a score for.
    pub fn of(from: &ScoredArm, to: &ScoredArm, also_needed: &[ScoredArm]) -> Self {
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
        if pairing.cases.len() > 1 {
            pairing.interval = Some(bootstrap(&pairing.differences()));
        }
        pairing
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
        self.interval.is_some() && self.cases.len() < FEW_CASES
    }

    pub fn verdict(&self) -> Label {
        // In binary, 0.1 + 0.2 − 0.3 is above zero. An interval that ends there touches zero.
        match self.interval.map(|ends| ends.map(|end| round(end, 9))) {
            None => Label::NotMeasured,
            Some([low, _]) if low > 0.0 => Label::More,
            Some([_, high]) if high < 0.0 => Label::Less,
            Some(_) => Label::NoSeparation,
        }
    }
}

/// Indexes below `n`, from a 32-bit xorshift that starts afresh for every interval.
fn picks(n: usize) -> impl Iterator<Item = usize> {
    let mut state = SEED;
    std::iter::repeat_with(move || {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        ((u64::from(state) * n as u64) >> 32) as usize
    })
}

/// The middle 95% of the means of resamples of some differences.
fn bootstrap(differences: &[f64]) -> [f64; 2] {
    let n = differences.len();
    let mut picks = picks(n);
    let means = (0..RESAMPLES)
        .map(|_| picks.by_ref().take(n).map(|pick| differences[pick]).sum::<f64>() / n as f64);
    let sorted = crate::number::sorted(means);
    ENDS.map(|place| sorted[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairing(from: &[f64], to: &[f64]) -> Pairing {
        let [from, to] = [from, to].map(|means| {
            let mut arm = ScoredArm::named("arm");
            for (place, &mean) in means.iter().enumerate() {
                arm.cases.entry(format!("{place:02}")).or_default().add(Some(Score::plain(mean)));
            }
            arm
        });
        Pairing::of(&from, &to, &[])
    }

    /// The picks and intervals are ones that Driftproof published.
    #[test]
    fn the_bootstrap_gives_published_intervals() {
        assert_eq!(picks(12).take(12).collect::<Vec<_>>(), [0, 10, 1, 9, 8, 4, 3, 9, 7, 11, 10, 9]);
        let fastapi = [0.0, 0.0, 0.0, -0.2, 0.0, 0.0, 0.1, 0.0, 0.0, 0.4, -0.15, 0.1];
        assert_eq!(bootstrap(&fastapi).map(|end| round(end, 7)), [-0.0541667, 0.1083333]);
        for (last, high) in [(1.0, 0.15), (0.5, 0.075)] {
            let touching = pairing(&[0.0; 20], &[[0.0; 19].as_slice(), &[last]].concat());
            assert_eq!(
                (touching.interval, touching.verdict()),
                (Some([0.0, high]), Label::NoSeparation)
            );
        }
    }

    #[test]
    fn the_noise_of_binary_arithmetic_is_no_difference() {
        assert_eq!(pairing(&[0.3; 3], &[0.1 + 0.2; 3]).verdict(), Label::NoSeparation);
        assert_eq!(pairing(&[0.3; 3], &[0.299999; 3]).verdict(), Label::Less);
    }

    #[test]
    fn one_case_has_a_difference_but_no_interval() {
        let one = pairing(&[0.25], &[1.0, 1.0]);
        assert_eq!(
            (one.delta(), one.verdict(), one.unpaired.len()),
            (Some(0.75), Label::NotMeasured, 1)
        );
    }
}
