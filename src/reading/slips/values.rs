//! A value that is not on the scale of the others.

use super::Observation;
use crate::reading::paired::Score;

/// What the author says that the values are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bounds {
    ZeroToOne,
    /// Money or time.
    NotNegative,
    Any,
    Unstated,
}

/// The place of the first odd value, and what is odd about it.
pub fn odd_value(all: &[Observation], bounds: Bounds) -> Option<(usize, String)> {
    let scores = || all.iter().enumerate().filter_map(|(at, each)| Some((at, each.score?)));
    let first = |is_odd: fn(Score) -> bool, what: &str| {
        let (at, Score { value, of }) = scores().find(|(_, score)| is_odd(*score))?;
        Some((
            at,
            format!("{value}{} {what}", of.map(|of| format!(" of {of}")).unwrap_or_default()),
        ))
    };
    let is_negative = |score: Score| score.value < 0.0;
    let is_outside = |score: Score| !is_share(score.number());
    match bounds {
        Bounds::Any => return None,
        Bounds::NotNegative => return first(is_negative, "is below zero"),
        Bounds::ZeroToOne => return first(is_outside, "is not a score from 0 to 1"),
        Bounds::Unstated => {}
    }
    let is_bad_count = |score: Score| score.of.is_some() && !is_share(score.number());
    if let Some(found) = first(is_bad_count, "is not a part of its total") {
        return Some(found);
    }
    let (inside, outside): (Vec<f64>, Vec<f64>) =
        scores().map(|(_, score)| score.number()).partition(|&number| is_share(number));
    let is_few = |count: usize| count * 4 <= inside.len() + outside.len();
    // Shares and percentages in one list leave a gap between them.
    let has_two_scales = outside.iter().all(|number| (5.0..=100.0).contains(number))
        && inside
            .iter()
            .any(|&number| number.fract() != 0.0 || (number == 1.0 && !is_few(inside.len())));
    if is_few(outside.len()) || (has_two_scales && outside.len() <= inside.len()) {
        first(is_outside, "stands among scores from 0 to 1")
    } else if has_two_scales {
        first(|score| score.value > 0.0 && score.value <= 1.0, "stands among scores from 0 to 100")
    } else if is_few(outside.iter().filter(|&&number| number < 0.0).count()) {
        first(is_negative, "is below zero, and most values are not")
    } else {
        None
    }
}

/// A sum of fractions may pass 1 by the noise of binary arithmetic.
pub fn is_share(number: f64) -> bool {
    (0.0..=1.0 + 1e-9).contains(&number)
}
