//! What an arm's lost draws could have done. A *fill* gives each of them a score from 0 to 1.

use super::rule::{Rule, resolution};
use crate::number::r6;
use crate::receipt::{Arm, Band, Spread};

/// Steps between 0 and 1 in the search for a fill that separates a case.
const STEPS: usize = 1000;

/// Every bound of an arm with lost draws is widened by this, to cover the format's rounding.
const MARGIN: f64 = 2e-6;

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

    /// The two fills that make mean − sd greatest and mean + sd least.
    ///
    /// Both give every lost draw one score, at a distance t from the measured mean. That moves the
    /// mean by a·t and makes the variance c + b·t², so the best t is a·√(c ÷ (b·(b − a²))). Where
    /// b ≤ a² the mean always gains on the spread, and the best score is 0 or 1.
    fn innermost(&self) -> [Band; 2] {
        let (n, lost) = (self.n as f64, self.lost as f64);
        let measured = n - lost;
        let centre = self.sum / measured.max(1.0);
        let a = lost / n;
        let b = measured * lost / (n * (n - 1.0));
        let c = (self.squares - self.sum * centre).max(0.0) / (n - 1.0);
        let t = if b > a * a { a * (c / (b * (b - a * a))).sqrt() } else { 1.0 };
        [centre + t, centre - t].map(|score| self.filled(self.lost, score.clamp(0.0, 1.0)))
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

/// The least and the greatest value that something can have.
#[derive(Clone, Copy)]
struct Range {
    least: f64,
    most: f64,
}

/// How far an arm's band can move over all fills.
struct Bounds {
    mean: Range,
    /// Of mean − sd.
    low: Range,
    /// Of mean + sd.
    high: Range,
}

impl Bounds {
    fn of(arm: &Arm) -> Self {
        let (mut bands, mut margin) = (extremes(arm), 0.0);
        if arm.lost_draws > 0 {
            bands.extend(Sums::of(arm).innermost());
            margin = MARGIN;
        }
        let range = |figure: fn(Band) -> f64| Range {
            least: bands.iter().copied().map(figure).fold(f64::MAX, f64::min) - margin,
            most: bands.iter().copied().map(figure).fold(f64::MIN, f64::max) + margin,
        };
        Self { mean: range(|band| band.mean), low: range(Band::low), high: range(Band::high) }
    }
}

/// Whether `upper` separates above `lower` in every fill.
pub fn always_above(rule: Rule, upper: &Arm, lower: &Arm) -> bool {
    let (upper, lower) = (Bounds::of(upper), Bounds::of(lower));
    upper.low.least > lower.high.most && r6(upper.mean.least - lower.mean.most) >= rule.floor
}

/// Whether some fill puts the band of `upper` above that of `lower`, and some fill, perhaps
/// another, puts its mean higher by the floor. This is more cautious than [`ever_above`].
pub fn may_be_above(rule: Rule, upper: &Arm, lower: &Arm) -> bool {
    let (upper, lower) = (Bounds::of(upper), Bounds::of(lower));
    upper.low.most > lower.high.least && r6(upper.mean.most - lower.mean.least) >= rule.floor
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
    let widest = |arm: &Arm| {
        let band = extremes(arm).into_iter().max_by(|x, y| x.sd.total_cmp(&y.sd))?;
        Some(if arm.lost_draws > 0 { Band { sd: band.sd + MARGIN, ..band } } else { band })
    };
    widest(a).zip(widest(b)).is_some_and(|(a, b)| resolution(a, b) < rule.floor)
        && !ever_above(rule, a, b)
        && !ever_above(rule, b, a)
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reading::label::Label;
    use crate::receipt::Draw;

    pub fn arm(means: &[f64], lost_draws: usize) -> Arm {
        Arm {
            band: Band::over(means, Spread::Draws),
            band_is_declared: false,
            is_executed: false,
            draws: means
                .iter()
                .map(|&mean| Draw { samples: vec![mean], mean, used: Default::default() })
                .collect(),
            lost_draws,
            variance_ratio: None,
            reason: String::new(),
        }
    }

    #[test]
    fn a_fall_is_possible_if_each_of_its_two_conditions_is() {
        // A lost draw at 1 leaves two flat, equal bands, and at 0 a mean that is 0.25 lower.
        let (baseline, with_skill) = (arm(&[1.0; 3], 0), arm(&[1.0; 3], 1));
        assert!(may_be_above(Rule::OWN, &baseline, &with_skill));
        assert!(!ever_above(Rule::OWN, &baseline, &with_skill));
        // The same at a score that no step of the search lands on.
        assert!(may_be_above(Rule::OWN, &arm(&[0.833333; 3], 0), &arm(&[0.833333; 3], 1)));
        assert!(!may_be_above(Rule::OWN, &arm(&[0.3; 3], 0), &arm(&[0.9; 3], 1)));
    }

    #[test]
    fn a_move_of_exactly_the_floor_does_not_hold_once_it_is_widened() {
        // At worst the arm is 0.9975 ± 0.05, which is far above a flat 0.5.
        let (lower, upper) = (arm(&[0.5; 3], 0), arm(&[1.0; 399], 1));
        let holds = |floor| always_above(Rule { floor, ..Rule::OWN }, &upper, &lower);
        assert_eq!([holds(0.497498), holds(0.4975)], [true, false]);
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
            let separated = Rule::OWN.compare(lower.band, filled.band).verdict == Label::Improved;
            prop_assert!(separated || !always_above(Rule::OWN, &upper, &lower));
            prop_assert!(!separated || ever_above(Rule::OWN, &upper, &lower));
            let (bounds, band) = (Bounds::of(&upper), filled.band.unwrap());
            for (range, edge) in [(bounds.low, band.low()), (bounds.high, band.high())] {
                prop_assert!(range.least <= edge && edge <= range.most);
            }
        }
    }
}
