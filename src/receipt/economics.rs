//! Tokens, cost and latency, from each call's usage and the receipt's own prices.

use super::mode::Mode;
use crate::number::{self, r6, round};

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

/// The call that gave one answer, or all the calls that judged it, added up.
#[derive(Debug, Clone)]
pub struct Call {
    /// Absent for a mode that a newer schema added.
    pub mode: Option<Mode>,
    /// Where only one of the two counts is known, the other is 0.
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub wall_ms: Option<f64>,
    pub price: Option<Price>,
}

impl Call {
    /// In dollars, to six places.
    pub fn cost(&self) -> Option<f64> {
        let price = self.price?;
        Some(r6(self.input_tokens? / 1e6 * price.input + self.output_tokens? / 1e6 * price.output))
    }

    /// What some calls cost together, if there are any and every cost is known.
    pub(super) fn total(calls: &[Self]) -> Option<f64> {
        if calls.is_empty() {
            return None;
        }
        calls.iter().map(Self::cost).sum::<Option<f64>>().map(r6)
    }
}

/// How a runner rounds a mean of tokens to two places. The two ways differ only on a tie:
/// 40,969 ÷ 40 is exactly 1,024.225, but just under that in binary.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenRounding {
    /// Older runners: 1,024.22.
    Binary,
    /// Newer runners: 1,024.23.
    Exact,
}

impl TokenRounding {
    pub fn mean(self, counts: &[f64]) -> Option<f64> {
        let average = number::average(counts)?;
        let (sum, n) = (counts.iter().sum::<f64>(), counts.len() as f64);
        Some(match self {
            Self::Binary => round(average, 2),
            Self::Exact => ((200.0 * sum + n) / (2.0 * n)).floor() / 100.0,
        })
    }
}

/// One arm's calls, on average.
#[derive(Debug)]
pub struct Calls {
    pub count: usize,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub cost: Option<f64>,
    pub median_ms: Option<f64>,
    pub(super) quartiles_ms: Option<(f64, f64)>,
}

impl Calls {
    pub(super) fn of(answers: &[Call], mode: Mode, rounding: TokenRounding) -> Self {
        let calls = || answers.iter().filter(|call| call.mode == Some(mode));
        let each = |field: fn(&Call) -> Option<f64>| calls().filter_map(field).collect::<Vec<_>>();
        let walls = number::sorted(each(|call| call.wall_ms));
        let median = |walls: &[f64]| number::median(walls).map(|median| round(median, 2));
        let half = if walls.len() < 4 { 0 } else { walls.len() / 2 };
        Self {
            count: calls().count(),
            input_tokens: rounding.mean(&each(|call| call.input_tokens)),
            output_tokens: rounding.mean(&each(|call| call.output_tokens)),
            cost: number::mean(&each(Call::cost)),
            median_ms: median(&walls),
            quartiles_ms: median(&walls[..half]).zip(median(&walls[walls.len() - half..])),
        }
    }
}

/// Differences are with-skill minus baseline. The judge's cost enters none of them.
#[derive(Debug)]
pub struct Economics {
    pub with_skill: Calls,
    pub baseline: Calls,
    /// The cost of `answers`.
    pub generation_cost: Option<f64>,
    /// The cost of `judgings`.
    pub judge_cost: Option<f64>,
    /// The cost of `last_judgings`, where the receipt stores that in place of the whole.
    pub partial_judge_cost: Option<f64>,
    /// The call behind each measured answer, in every mode and in the file's order.
    pub answers: Vec<Call>,
    /// The judging of each answer, including one that was then lost.
    pub judgings: Vec<Call>,
    /// The judging of each row's last measured answer.
    pub last_judgings: Vec<Call>,
}

impl Economics {
    fn difference(&self, field: fn(&Calls) -> Option<f64>, places: u8) -> Option<f64> {
        Some(round(field(&self.with_skill)? - field(&self.baseline)?, places))
    }

    pub fn cost_per_call(&self) -> Option<f64> {
        self.difference(|calls| calls.cost, 6)
    }

    pub fn cost_per_1k(&self) -> Option<f64> {
        self.cost_per_call().map(|cost| round(cost * 1000.0, 4))
    }

    pub fn input_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.input_tokens, 2)
    }

    pub fn output_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.output_tokens, 2)
    }

    pub fn latency_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.median_ms, 2)
    }
}
