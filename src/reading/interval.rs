//! 95% intervals: for a mean of differences, for a mean, for a rate, and for the gap between two of those.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::number::{average, deviation, round};

named! {
    /// How the paired rule gets its interval.
    pub enum IntervalMethod {
        T = "t",
        /// Driftproof's. It is too narrow with few cases.
        Bootstrap = "bootstrap",
    }
}

/// The quantile that leaves out 2.5% on each side.
const UPPER: f64 = 0.975;
/// Above this many degrees of freedom, t is taken at this many. It is then within 0.0002 of the
/// normal quantile, and costs ever more to find.
const MOST_FREEDOM: usize = 20_000;

const SEED: u32 = 501;
const RESAMPLES: usize = 4000;
/// The places of the interval's ends among the sorted resamples, which leave out 2.5% on each side.
const ENDS: [usize; 2] = [100, 3900];

/// What the scores are, as far as Student's interval needs to know.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// If they are counts, how far one thing counted moves one case's difference.
    pub step: Option<f64>,
    /// The size that no difference is beyond, if they have full marks.
    pub limit: Option<f64>,
}

/// Student's interval for the mean of some differences. None if it would have no width.
///
/// A few counts often agree by chance, which would make the interval far too narrow. So they get two
/// made-up differences, of one step up and one down.
pub fn student(differences: &[f64], scale: Scale) -> Option<[f64; 2]> {
    let reported = average(differences)?;
    let mut list = differences.to_vec();
    list.extend(scale.step.into_iter().flat_map(|step| [step, -step]));
    let spread = deviation(&list);
    if round(spread, 9) == 0.0 {
        return None;
    }
    let (centre, reach) = (average(&list)?, t(list.len())? * spread / (list.len() as f64).sqrt());
    let ends = [(centre - reach).min(reported), (centre + reach).max(reported)];
    Some(scale.limit.map_or(ends, |limit| ends.map(|end| end.clamp(-limit, limit))))
}

/// How many standard errors the interval of a mean of `n` values reaches to each side.
pub fn t(n: usize) -> Option<f64> {
    let freedom = n.checked_sub(1)?.min(MOST_FREEDOM);
    Some(StudentsT::new(0.0, 1.0, freedom as f64).ok()?.inverse_cdf(UPPER))
}

/// The same where the standard error is known.
pub fn z() -> f64 {
    Normal::standard().inverse_cdf(UPPER)
}

/// The interval of one estimate minus another that is independent of it, from their own intervals.
/// This is Newcombe's method, which Zou and Donner call MOVER.
pub fn gap(
    (a, [a_low, a_high]): (f64, [f64; 2]),
    (b, [b_low, b_high]): (f64, [f64; 2]),
) -> [f64; 2] {
    [a - b - (a - a_low).hypot(b_high - b), a - b + (a_high - a).hypot(b - b_low)]
}

/// The interval of the mean of some independent estimates, from their own intervals, by the same method.
pub fn joined(parts: impl Iterator<Item = (f64, [f64; 2])>) -> [f64; 2] {
    let (mut count, mut sum, mut below, mut above) = (0.0, 0.0, 0.0_f64, 0.0_f64);
    for (mean, [low, high]) in parts {
        (count, sum) = (count + 1.0, sum + mean);
        (below, above) = (below.hypot(mean - low), above.hypot(high - mean));
    }
    [(sum - below) / count, (sum + above) / count]
}

/// Wilson's interval for the rate behind `passed` out of `of`.
pub fn wilson(passed: usize, of: usize) -> Option<[f64; 2]> {
    if of == 0 {
        return None;
    }
    let (k, n, z) = (passed as f64, of as f64, z());
    let (centre, reach) = (k + z * z / 2.0, z * (k * (n - k) / n + z * z / 4.0).sqrt());
    Some([centre - reach, centre + reach].map(|end| (end / (n + z * z)).clamp(0.0, 1.0)))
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
pub fn bootstrap(differences: &[f64]) -> [f64; 2] {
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

    #[track_caller]
    fn assert_near(found: Option<[f64; 2]>, expected: [f64; 2]) {
        assert_eq!(found.map(|ends| ends.map(|end| round(end, 6))), Some(expected));
    }

    /// The picks and the interval are ones that Driftproof published.
    #[test]
    fn the_bootstrap_gives_a_published_interval() {
        assert_eq!(picks(12).take(12).collect::<Vec<_>>(), [0, 10, 1, 9, 8, 4, 3, 9, 7, 11, 10, 9]);
        let fastapi = [0.0, 0.0, 0.0, -0.2, 0.0, 0.0, 0.1, 0.0, 0.0, 0.4, -0.15, 0.1];
        assert_near(Some(bootstrap(&fastapi)), [-0.054167, 0.108333]);
    }

    /// Expected values are from `scipy.stats.t.ppf` and `ttest_1samp(…).confidence_interval()`.
    #[test]
    fn students_interval_agrees_with_scipy() {
        for (n, expected) in [
            (2, 12.706205),
            (3, 4.302653),
            (10, 2.262157),
            (50, 2.009575),
            (1000, 1.962341),
            (20000, 1.960083),
        ] {
            assert_eq!(t(n).map(|t| round(t, 6)), Some(expected), "{n}");
        }
        let plain = Scale { step: None, limit: None };
        assert_near(student(&[200.0, 50.0, 450.0, 30.0, 200.0], plain), [-22.621723, 394.621723]);
        assert_near(student(&[0.1, 0.3], plain), [-1.07062, 1.47062]);
        let fastapi = [0.0, 0.0, 0.0, -0.2, 0.0, 0.0, 0.1, 0.0, 0.0, 0.4, -0.15, 0.1];
        assert_near(
            student(&fastapi, Scale { step: Some(0.1), limit: Some(1.0) }),
            [-0.063488, 0.099202],
        );
    }

    #[test]
    fn a_difference_of_shares_stays_within_one() {
        assert_near(student(&[0.1, 0.3], Scale { step: None, limit: Some(1.0) }), [-1.0, 1.0]);
    }

    /// Expected values are from `scipy.stats.binomtest(…).proportion_ci(method="wilson")`.
    #[test]
    fn wilsons_interval_agrees_with_scipy() {
        assert_near(wilson(0, 3), [0.0, 0.561497]);
        assert_near(wilson(2, 3), [0.20766, 0.938508]);
        assert_near(wilson(3, 3), [0.438503, 1.0]);
        assert_near(wilson(56, 59), [0.860835, 0.982557]);
        assert_eq!(wilson(0, 0), None);
    }

    /// Newcombe (1998), Statistics in Medicine 17, table II, method 10: 56 of 70 against 48 of 80.
    #[test]
    fn the_gap_between_two_rates_is_newcombes() {
        let rate = |n: usize, of: usize| (n as f64 / of as f64, wilson(n, of).unwrap());
        assert_eq!(gap(rate(56, 70), rate(48, 80)).map(|end| round(end, 4)), [0.0524, 0.3339]);
    }
}
