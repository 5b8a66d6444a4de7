//! Tests by simulation that the paired rule's default interval holds what it says.

use simulator::Noise;

use super::interval::IntervalMethod;
use super::paired::Pairing;
use super::{Label, MetricUnit, Score, ScoredArm};

const TRIALS: usize = 1500;
const CASES: [usize; 5] = [2, 3, 5, 10, 20];

/// A kind of score.
struct Scores {
    name: &'static str,
    runs: usize,
    is_share: bool,
    /// The true mean of the first arm, and of a second that differs.
    means: [f64; 2],
    /// One run, from its arm's true mean and its case's ease. That is from −1 to 1, and moves no mean.
    draw: fn(&mut Noise, f64, f64) -> Score,
}

fn passes(noise: &mut Noise, mean: f64, ease: f64, tries: usize) -> f64 {
    let chance = mean + 0.8 * ease * mean.min(1.0 - mean);
    (0..tries).filter(|_| noise.uniform() < chance).count() as f64
}

fn pass_or_fail(noise: &mut Noise, mean: f64, ease: f64) -> Score {
    Score::plain(passes(noise, mean, ease, 1))
}

fn out_of_five(noise: &mut Noise, mean: f64, ease: f64) -> Score {
    Score { value: passes(noise, mean, ease, 5), of: Some(5.0) }
}

fn continuous(noise: &mut Noise, mean: f64, ease: f64) -> Score {
    Score::plain(noise.around(mean + 0.15 * ease, 0.2))
}

/// Exponential, as times are.
fn skewed(noise: &mut Noise, mean: f64, ease: f64) -> Score {
    Score::plain(-mean * (1.0 + 0.5 * ease) * (1.0 - noise.uniform()).ln())
}

/// Most are all but 1, and a few far below.
fn near_the_ceiling(noise: &mut Noise, mean: f64, _: f64) -> Score {
    Score::plain(1.0 - 3.0 * (1.0 - mean) * noise.uniform().powi(2))
}

#[rustfmt::skip]
const KINDS: [Scores; 7] = [
    Scores { name: "continuous", runs: 1, is_share: true, means: [0.5, 0.6], draw: continuous },
    Scores { name: "one pass or fail", runs: 1, is_share: true, means: [0.5, 0.7], draw: pass_or_fail },
    Scores { name: "three passes or fails", runs: 3, is_share: true, means: [0.6, 0.8], draw: pass_or_fail },
    Scores { name: "passes near the ceiling", runs: 3, is_share: true, means: [0.9, 0.98], draw: pass_or_fail },
    Scores { name: "out of five", runs: 1, is_share: true, means: [0.6, 0.8], draw: out_of_five },
    Scores { name: "skewed", runs: 3, is_share: false, means: [1000.0, 1300.0], draw: skewed },
    Scores { name: "continuous near the ceiling", runs: 3, is_share: true, means: [0.9, 0.94], draw: near_the_ceiling },
];

/// The shares of comparisons that were called clear, and whose interval held the true difference.
fn simulate(
    kind: &Scores,
    means: [f64; 2],
    cases: usize,
    method: IntervalMethod,
    trials: usize,
) -> [f64; 2] {
    let noise = &mut Noise::new(&format!("{} {means:?} {cases}", kind.name));
    let ids: Vec<std::sync::Arc<str>> =
        (0..cases).map(|case| format!("{case:02}").into()).collect();
    let unit = if kind.is_share { MetricUnit::Score } else { MetricUnit::Number };
    let (truth, mut clear, mut held) = (means[1] - means[0], 0, 0);
    for _ in 0..trials {
        let mut arms = ["from", "to"].map(ScoredArm::named);
        for id in &ids {
            let ease = noise.uniform() * 2.0 - 1.0;
            for (arm, mean) in arms.iter_mut().zip(means) {
                arm.push(id, (0..kind.runs).map(|_| Some((kind.draw)(noise, mean, ease))));
            }
        }
        let pairing = Pairing::of([&arms[0], &arms[1]], &[], method, unit);
        clear += usize::from(pairing.verdict() != Label::NoSeparation);
        held +=
            usize::from(pairing.interval.is_some_and(|[low, high]| low <= truth && truth <= high));
    }
    [clear, held].map(|count| count as f64 / trials as f64)
}

#[test]
fn with_no_effect_at_most_6_in_100_are_clear() {
    for (kind, cases) in KINDS.iter().flat_map(|kind| CASES.map(|cases| (kind, cases))) {
        let [clear, _] = simulate(kind, [kind.means[0]; 2], cases, IntervalMethod::T, TRIALS);
        println!("{clear:.3} clear: {}, {cases} cases", kind.name);
        assert!(clear <= 0.06, "{}, {cases} cases: {clear}", kind.name);
    }
}

#[test]
fn at_least_92_in_100_intervals_hold_the_true_difference() {
    for (kind, cases) in KINDS.iter().flat_map(|kind| CASES.map(|cases| (kind, cases))) {
        let [_, held] = simulate(kind, kind.means, cases, IntervalMethod::T, TRIALS);
        println!("{held:.3} held: {}, {cases} cases", kind.name);
        assert!(held >= 0.92, "{}, {cases} cases: {held}", kind.name);
    }
}

/// The worst kind known. Over 20,000 trials, its interval holds in 91 of 100 at five cases.
#[test]
fn fine_counts_near_the_ceiling_fall_a_little_short() {
    let (name, means) = ("out of five near the ceiling", [0.9, 0.98]);
    let kind = Scores { name, runs: 2, is_share: true, means, draw: out_of_five };
    for cases in CASES {
        let [clear, _] = simulate(&kind, [means[0]; 2], cases, IntervalMethod::T, TRIALS);
        let [_, held] = simulate(&kind, means, cases, IntervalMethod::T, TRIALS);
        assert!(clear <= 0.06 && held >= 0.9, "{cases} cases: {clear} {held}");
    }
}

/// An interval that took in everything would pass both tests above.
#[test]
fn a_real_effect_is_found_and_the_bootstrap_finds_ones_that_are_not_there() {
    let kind = &KINDS[0];
    let [found, _] = simulate(kind, kind.means, 20, IntervalMethod::T, 200);
    let [invented, _] = simulate(kind, [0.5; 2], 2, IntervalMethod::Bootstrap, 100);
    assert!(found > 0.9 && invented > 0.35, "{found} {invented}");
}
