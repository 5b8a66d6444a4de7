//! Numbers cut to a length that a reader can take in.
//!
//! Receipts store six places, and their sums and differences are exact, so those are left whole.
//! A ratio or a correlation never ends, and is rounded: 3.168427018 is shown as 3.168.

use super::value::Value;
use super::working::Working;
use crate::number::{r6, round};

/// Four significant digits, and at least two places.
fn shortened(x: f64) -> f64 {
    if r6(x) == x {
        return x;
    }
    let places = 3.0 - x.abs().log10().floor();
    round(x, places.clamp(2.0, 12.0) as u8)
}

impl Value {
    pub fn shortened(&self) -> Self {
        match *self {
            Self::Number(kind, x) => Self::Number(kind, shortened(x)),
            Self::Band(kind, mean, sd) => Self::Band(kind, shortened(mean), shortened(sd)),
            Self::Range(kind, min, max) => Self::Range(kind, shortened(min), shortened(max)),
            _ => self.clone(),
        }
    }
}

impl Working {
    /// What this working's own line is made from, shortened. None if no number in it is too long.
    pub(super) fn shortened(&self) -> Option<Self> {
        let is_long =
            |it: &Self| it.value.as_ref().is_some_and(|value| value.shortened() != *value);
        let numbers: Vec<f64> = self.numbers.iter().copied().map(shortened).collect();
        if !is_long(self) && !self.inputs.iter().any(is_long) && numbers == self.numbers {
            return None;
        }
        let mut short = Self { numbers, ..self.clone() };
        short.value = short.value.as_ref().map(Value::shortened);
        for input in &mut short.inputs {
            input.value = input.value.as_ref().map(Value::shortened);
        }
        Some(short)
    }
}
