//! Inspect's ways to make one score of a sample's epochs.

use crate::number::{average, median, sorted};

#[derive(Clone, Copy, PartialEq)]
pub enum Reducer {
    Mean,
    Median,
    Mode,
    Majority,
    Max,
    Min,
    AtLeast(usize),
    PassAt(usize),
    /// The chance that all of so many epochs pass.
    PassAll(usize),
}

impl Reducer {
    /// By its name in a log. Nothing for one that a task defines for itself.
    pub fn named(name: &str) -> Option<Self> {
        let counted = name.rsplit_once('_').and_then(|(name, k)| Some((name, k.parse().ok()?)));
        Some(match (name, counted) {
            ("mean", _) => Self::Mean,
            ("median", _) => Self::Median,
            ("mode", _) => Self::Mode,
            ("majority", _) => Self::Majority,
            ("max", _) => Self::Max,
            ("min", _) => Self::Min,
            (_, Some(("at_least", k))) => Self::AtLeast(k),
            (_, Some(("pass_at", k))) => Self::PassAt(k),
            (_, Some(("pass_k", k))) => Self::PassAll(k),
            _ => return None,
        })
    }

    /// Whether its result could hang on what a log does not record: the mark that passes, or the
    /// order in which tied epochs finished.
    pub fn is_open(self, epochs: &[Option<f64>]) -> bool {
        let mut values = epochs.iter().flatten();
        match self {
            Self::Mean | Self::Median | Self::Max | Self::Min => false,
            Self::Mode | Self::Majority => !epochs.windows(2).all(|pair| pair[0] == pair[1]),
            _ => values.any(|&value| value != 0.0 && value != 1.0),
        }
    }

    /// An epoch with no score is left out. Nothing if too few are left.
    pub fn reduce(self, epochs: &[Option<f64>]) -> Option<f64> {
        let values: Vec<f64> = epochs.iter().flatten().copied().collect();
        let (total, passed) = (values.len(), values.iter().filter(|&&value| value >= 1.0).count());
        let count = |own: f64| values.iter().filter(|&&value| value == own).count();
        let commonest = || values.iter().copied().rev().max_by_key(|&value| count(value));
        // The chance that `k` epochs, drawn from all, are each one of `some`.
        let all_of = |some: usize, k: usize| {
            let each =
                (0..k).map(|drawn| some.saturating_sub(drawn) as f64 / (total - drawn) as f64);
            (k <= total).then(|| each.product::<f64>())
        };
        values.first()?;
        match self {
            Self::Mean => average(&values),
            Self::Median => median(&sorted(values.clone())),
            Self::Mode => commonest(),
            Self::Majority => commonest().filter(|&value| count(value) * 2 > epochs.len()),
            Self::Max => values.iter().copied().reduce(f64::max),
            Self::Min => values.iter().copied().reduce(f64::min),
            Self::AtLeast(k) => Some(f64::from(passed >= k)),
            Self::PassAt(k) => Some(1.0 - all_of(total - passed, k)?),
            Self::PassAll(k) => all_of(passed, k),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reducer_gives_what_is_worked_out_by_hand() {
        let epochs = [Some(0.0), Some(1.0), None, Some(1.0), Some(0.0)];
        for (name, expected) in [
            ("mean", Some(0.5)),
            ("median", Some(0.5)),
            ("mode", Some(0.0)),
            ("majority", None),
            ("max", Some(1.0)),
            ("min", Some(0.0)),
            ("at_least_2", Some(1.0)),
            ("at_least_3", Some(0.0)),
            // Of the six pairs of four epochs, one has no pass and one has two.
            ("pass_at_2", Some(0.833333)),
            ("pass_k_2", Some(0.166667)),
            ("pass_at_5", None),
        ] {
            let value = Reducer::named(name).unwrap().reduce(&epochs);
            assert_eq!(value.map(|value| crate::number::round(value, 6)), expected, "{name}");
        }
    }
}
