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

use std::sync::Arc;

use super::interval::{IntervalMethod, Scale, bootstrap, student};
use super::label::Label;
use super::metric::MetricUnit;
use super::scores::{CaseRuns, ScoredArm};
use crate::number::{average, median, round, sorted};

/// With fewer cases than this, Student's interval is wide and the bootstrap's too narrow.
pub const FEW_CASES: usize = 10;
/// The fewest cases that all go one way less than 5% of the time, if each is a coin's toss.
pub const SIGN_TEST_CASES: usize = 6;

#[derive(Debug, Clone)]
pub struct PairedCase {
    pub id: Arc<str>,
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
    pub unpaired: Vec<(Arc<str>, Vec<Arc<str>>)>,
    /// Absent with fewer than two cases, and where Student's would have no width.
    pub interval: Option<[f64; 2]>,
    /// What the interval was made with, unless it is the bootstrap's.
    pub scale: Option<Scale>,
}

impl Pairing {
    /// Pairs two arms over the cases that they, and each of the `also_needed` arms, have a score for.
    pub fn of(
        [from, to]: [&ScoredArm; 2],
        also_needed: &[ScoredArm],
        method: IntervalMethod,
        unit: MetricUnit,
    ) -> Self {
        let needed: Vec<&ScoredArm> = [from, to].into_iter().chain(also_needed).collect();
        let mut rests: Vec<_> = needed.iter().map(|arm| arm.cases().peekable()).collect();
        // The number of things in each arm of each paired case, for as long as all are counts.
        let (mut pairing, mut things) = (Self::default(), Some(Vec::new()));
        while let Some(id) = rests.iter_mut().filter_map(|rest| Some(rest.peek()?.id)).min() {
            let cases: Vec<Option<CaseRuns>> =
                rests.iter_mut().map(|rest| rest.next_if(|case| case.id == id)).collect();
            let mean = |place: usize| cases[place]?.mean();
            let lacking = (0..needed.len()).filter(|&place| mean(place).is_none());
            let lacking: Vec<_> = lacking.map(|place| Arc::clone(&needed[place].name)).collect();
            let Some((from, to)) = mean(0).zip(mean(1)).filter(|_| lacking.is_empty()) else {
                pairing.unpaired.push((Arc::clone(id), lacking));
                continue;
            };
            pairing.cases.push(PairedCase { id: Arc::clone(id), means: [from, to] });
            things = things.and_then(|mut things| {
                for case in cases[..2].iter().flatten() {
                    things
                        .push(case.scores().map(|score| score.things(unit)).sum::<Option<f64>>()?);
                }
                Some(things)
            });
        }
        if method == IntervalMethod::T {
            let usual = things.and_then(|things| median(&sorted(things)));
            let step = usual.map(|things| unit.top().unwrap_or(1.0) / things);
            pairing.scale = Some(Scale { step, limit: unit.top() });
        }
        if pairing.cases.len() > 1 {
            pairing.interval = match pairing.scale {
                Some(scale) => student(&pairing.differences(), scale),
                None => Some(bootstrap(&pairing.differences())),
            };
        }
        pairing
    }

    pub fn case(&self, id: &str) -> Option<&PairedCase> {
        Some(&self.cases[self.cases.binary_search_by(|case| (*case.id).cmp(id)).ok()?])
    }

    /// A sentence for each case that is not paired.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        let sentence = |(case, arms): &(_, Vec<Arc<str>>)| {
            format!("case {case} has no score in {}", crate::text::listed(arms))
        };
        self.unpaired.iter().map(sentence)
    }

    /// Why it gives no verdict, if it gives none.
    pub fn why_unread(&self) -> Option<&'static str> {
        match self.cases.len() {
            0 => Some("no case has a score in every arm that it needs"),
            1 => Some("only one case is paired, which gives no interval"),
            _ => None,
        }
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
    use crate::reading::Score;

    fn pairing(method: IntervalMethod, from: &[f64], to: &[f64]) -> Pairing {
        let [from, to] = [from, to].map(|means| {
            let mut arm = ScoredArm::named("arm");
            for (place, &mean) in means.iter().enumerate() {
                arm.push(&format!("{place:02}").into(), [Some(Score::plain(mean))]);
            }
            arm
        });
        Pairing::of([&from, &to], &[], method, MetricUnit::Score)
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
