//! What is measured of each run: its unit, and which way is better.

use std::sync::Arc;

use super::label::Label;

named! {
    pub enum MetricUnit {
        Number = "number",
        /// From 0 to 1.
        Score = "score",
        /// From 0 to 100.
        Percent = "percent",
        Money = "money",
        Milliseconds = "milliseconds",
        Seconds = "seconds",
    }
}

named! {
    pub enum Better {
        Higher = "higher",
        Lower = "lower",
    }
}

#[derive(Debug, Clone)]
pub struct Metric {
    /// Its segment in keys.
    pub name: Arc<str>,
    pub title: String,
    pub unit: MetricUnit,
    /// Without one, nothing is called better or worse.
    pub better: Option<Better>,
}

impl Metric {
    /// The name of the metric that a column's `scores` gives.
    pub const FIRST: &str = "score";
}

impl MetricUnit {
    pub fn better(self) -> Option<Better> {
        match self {
            Self::Number => None,
            Self::Score | Self::Percent => Some(Better::Higher),
            Self::Money | Self::Milliseconds | Self::Seconds => Some(Better::Lower),
        }
    }

    /// Full marks, where there are any.
    pub fn top(self) -> Option<f64> {
        match self {
            Self::Score => Some(1.0),
            Self::Percent => Some(100.0),
            _ => None,
        }
    }

    /// The least and the most that a value can be.
    pub fn range(self) -> [f64; 2] {
        let least = if self == Self::Number { f64::NEG_INFINITY } else { 0.0 };
        [least, self.top().unwrap_or(f64::INFINITY)]
    }

    /// A sum of fractions may pass the top by the noise of binary arithmetic.
    pub fn allows(self, value: f64) -> bool {
        let [least, most] = self.range();
        (least..=most * (1.0 + 1e-9)).contains(&value)
    }
}

impl Better {
    /// Whether a verdict of the paired rule is a gain, if it is a gain or a loss.
    pub fn is_gain(self, verdict: Label) -> Option<bool> {
        match verdict {
            Label::More => Some(self == Self::Higher),
            Label::Less => Some(self == Self::Lower),
            _ => None,
        }
    }
}
