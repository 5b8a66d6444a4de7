//! A value that is not on the scale of the others.

use crate::reading::{MetricUnit, Score};

/// The first "count" that is probably a rate or a percentage already, beside the size of its sample:
/// it is not whole, and no count is past full marks though its total is.
pub fn divided_twice(all: &[Option<Score>]) -> Option<(usize, String)> {
    let highest = all.iter().flatten().map(|score| score.value).fold(0.0, f64::max);
    let (top, what) =
        [(1.0, "rate"), (100.0, "percentage")].into_iter().find(|(top, _)| highest <= *top)?;
    all.iter().enumerate().find_map(|(at, score)| {
        let (value, of) = ((*score)?.value, (*score)?.of?);
        (value.fract() != 0.0 && of > top)
            .then(|| (at, format!("{value} looks like a {what}, and not a count out of {of}")))
    })
}

/// The place of the first odd value, and what is odd about it. `unit` is the one that is stated.
pub fn odd_value(all: &[Option<Score>], unit: Option<MetricUnit>) -> Option<(usize, String)> {
    let scores = || all.iter().enumerate().filter_map(|(at, score)| Some((at, (*score)?)));
    let first = |is_odd: &dyn Fn(Score) -> bool, what: &str| {
        let (at, Score { value, of }) = scores().find(|(_, score)| is_odd(*score))?;
        let of = of.map(|of| format!(" of {of}")).unwrap_or_default();
        Some((at, format!("{value}{of} {what}")))
    };
    if let Some(unit) = unit {
        let what = match unit {
            MetricUnit::Score => "is not a score from 0 to 1",
            MetricUnit::Percent => "is not a percentage from 0 to 100",
            _ => "is below zero",
        };
        return first(&|score| !unit.allows(score.number()), what);
    }
    let is_outside = |score: Score| !MetricUnit::Score.allows(score.number());
    let is_bad_count = |score: Score| score.of.is_some() && is_outside(score);
    if let Some(found) = first(&is_bad_count, "is not a part of its total") {
        return Some(found);
    }
    let numbers = || scores().map(|(_, score)| score.number());
    let (inside, outside): (Vec<f64>, Vec<f64>) =
        numbers().partition(|&number| MetricUnit::Score.allows(number));
    let is_few = |count: usize| count * 4 <= inside.len() + outside.len();
    // Shares and percentages in one list leave a gap between them.
    let has_two_scales = outside.iter().all(|number| (5.0..=100.0).contains(number))
        && inside
            .iter()
            .any(|&number| number.fract() != 0.0 || (number == 1.0 && !is_few(inside.len())));
    if is_few(outside.len()) || (has_two_scales && outside.len() <= inside.len()) {
        return first(&is_outside, "stands among scores from 0 to 1");
    }
    if has_two_scales {
        let is_share = |score: Score| score.value > 0.0 && score.value <= 1.0;
        return first(&is_share, "stands among scores from 0 to 100");
    }
    // Marks out of ten or a hundred, and a few that have a digit too many.
    for top in [10.0, 100.0] {
        let highest = numbers().filter(|&number| number <= top).fold(0.0, f64::max);
        let above = || numbers().filter(|&number| number > top);
        if is_few(above().count()) && above().all(|number| number >= 4.0 * highest) {
            let found =
                first(&|score| score.value > top, &format!("stands among values from 0 to {top}"));
            if found.is_some() {
                return found;
            }
        }
    }
    let below_zero = numbers().filter(|&number| number < 0.0).count();
    first(
        &|score| score.value < 0.0 && is_few(below_zero),
        "is below zero, and most values are not",
    )
}
