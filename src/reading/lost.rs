//! What an arm's lost draws could have done. A *fill* gives each of them a score from 0 to 1.

use super::Rule;
use super::case::resolution;
use crate::number::r6;
use crate::receipt::{Arm, Band, Spread};

/// Steps between 0 and 1 in the search for a fill that separates a case.
const STEPS: usize = 1000;

/// An arm's measured draws, summed once so that each fill costs the same however many there are.
struct Sums {
    sum: f64,
    squares: f64,
    n: usize,
    lost: usize,
}

impl Sums {
    fn of(arm: &Arm) -> Self {
        let means = || arm.draws.iter().map(|draw| draw.mean);
        let (sum, squares) = (means().sum(), means().map(|mean| mean * mean).sum());
        Self { sum, squares, n: arm.draws.len() + arm.lost_draws, lost: arm.lost_draws }
    }

    /// The band with `count` lost draws at `score` and the others at 0.
    fn filled(&self, count: usize, score: f64) -> Band {
        let (sum, n) = (self.sum + count as f64 * score, self.n as f64);
        let squares = self.squares + count as f64 * score * score;
        let variance =
            if self.n > 1 { (squares - sum * sum / n).max(0.0) / (n - 1.0) } else { 0.0 };
        Band { mean: r6(sum / n), sd: r6(variance.sqrt()), n: self.n, spread: Spread::Draws }
    }
}

/// The fills of only zeros and ones. A band's edges and width are at their worst among these.
fn extremes(arm: &Arm) -> Vec<Band> {
    match (arm.lost_draws, arm.band) {
        (0, band) => band.into_iter().collect(),
        (lost, _) => {
            let sums = Sums::of(arm);
            (0..=lost).map(|ones| sums.filled(ones, 1.0)).collect()
        }
    }
}

/// The fills that give every lost draw the same score, by rising mean. Of all fills with one mean,
/// that is the narrowest, and so the likeliest to separate.
fn levels(arm: &Arm) -> Vec<Band> {
    if arm.lost_draws == 0 {
        return extremes(arm);
    }
    let sums = Sums::of(arm);
    (0..=STEPS).map(|step| sums.filled(sums.lost, step as f64 / STEPS as f64)).collect()
}

/// Whether `upper` separates above `lower` in every fill.
pub fn always_above(rule: Rule, upper: &Arm, lower: &Arm) -> bool {
    let least =
        |edge: fn(Band) -> f64| extremes(upper).into_iter().map(edge).fold(f64::MAX, f64::min);
    let most =
        |edge: fn(Band) -> f64| extremes(lower).into_iter().map(edge).fold(f64::MIN, f64::max);
    least(Band::low) > most(Band::high)
        && rule.reaches(least(|band| band.mean) - most(|band| band.mean))
}

/// Whether `upper` separates above `lower` in some fill.
pub fn ever_above(rule: Rule, upper: &Arm, lower: &Arm) -> bool {
    let mut lower = levels(lower).into_iter().peekable();
    let mut lowest_top = f64::MAX;
    levels(upper).into_iter().any(|high| {
        while let Some(low) =
            lower.next_if(|low| high.mean > low.mean && rule.reaches(high.mean - low.mean))
        {
            lowest_top = lowest_top.min(low.high());
        }
        high.low() > lowest_top
    })
}

/// Whether every fill reads "no separation".
pub fn always_resolved(rule: Rule, a: &Arm, b: &Arm) -> bool {
    let widest = |arm| extremes(arm).into_iter().max_by(|x, y| x.sd.total_cmp(&y.sd));
    widest(a).zip(widest(b)).is_some_and(|(a, b)| !rule.reaches(resolution(a, b)))
        && !ever_above(rule, a, b)
        && !ever_above(rule, b, a)
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reading::Label;
    use crate::receipt::Draw;

    pub fn arm(means: &[f64], lost_draws: usize) -> Arm {
        Arm {
            band: Band::over(means, Spread::Draws),
            draws: means.iter().map(|&mean| Draw { samples: vec![mean], mean }).collect(),
            lost_draws,
            variance_ratio: None,
            reason: String::new(),
        }
    }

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

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_bounds_cover_any_fill(
            a in prop::collection::vec(0..=100u8, 1..4),
            b in prop::collection::vec(0..=100u8, 1..4),
            fill in prop::collection::vec(0..=100u8, 1..3),
        ) {
            let scores = |points: &[u8]| points.iter().map(|&p| f64::from(p) / 100.0).collect::<Vec<_>>();
            let (lower, upper) = (arm(&scores(&a), 0), arm(&scores(&b), fill.len()));
            let filled = arm(&scores(&[b, fill].concat()), 0);
            let separated = verdict(&lower, &filled) == Label::Improved;
            prop_assert!(separated || !always_above(Rule::OWN, &upper, &lower));
            prop_assert!(!separated || ever_above(Rule::OWN, &upper, &lower));
        }
    }
}
