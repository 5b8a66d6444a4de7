//! The facts of the draws in some receipts: how many there were, and how far they spread.

use super::case::{is_drawn, variance_ratio};
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::value::Value;
use crate::fact::working::{Evidence, Operation, Working};
use crate::number;
use crate::receipt::{Arm, Case, Mode, Receipt};
use crate::text::counted;

/// An arm, and where it is.
struct Placed<'r> {
    receipt: &'r Receipt,
    case: &'r Case,
    mode: Mode,
    arm: &'r Arm,
}

impl Placed<'_> {
    fn name(&self) -> String {
        let Self { receipt, case, mode, .. } = self;
        format!("{} on {}, case {}, {}", receipt.skill, receipt.model, case.id, mode.words())
    }
}

fn placed<'r>(receipts: &[&'r Receipt]) -> Vec<Placed<'r>> {
    let mut found = Vec::new();
    for &receipt in receipts {
        for case in &receipt.cases {
            for &mode in Mode::ALL {
                found.extend(case.arm(mode).map(|arm| Placed { receipt, case, mode, arm }));
            }
        }
    }
    found
}

fn drawn(arm: &Arm) -> usize {
    arm.draws.len() + arm.lost_draws
}

pub fn totals(receipts: &[&Receipt], sink: &mut Sink) {
    let arms = || receipts.iter().flat_map(|receipt| receipt.arms());
    if !arms().any(is_drawn) {
        return;
    }
    let all: usize = arms().map(drawn).sum();
    sink.put(Measure::Draws, Value::count(all), || match receipts {
        [only] => {
            let each = placed(receipts)
                .into_iter()
                .map(|at| Working::given(at.name(), Value::count(drawn(at.arm))));
            Working::of(Operation::Sum("arm"), each).read_from([Evidence::of(only)])
        }
        _ => {
            let each = receipts.iter().map(|receipt| {
                Working::of_receipt(receipt, Value::count(receipt.arms().map(drawn).sum()))
            });
            Working::of(Operation::Sum("receipt"), each)
        }
    });
    type Count = fn(&Arm) -> usize;
    let parts: [(Measure, Count); 2] = [
        (Measure::MeasuredDraws, |arm| arm.draws.len()),
        (Measure::LostDraws, |arm| arm.lost_draws),
    ];
    for (measure, count) in parts {
        sink.put(measure, Value::share(arms().map(count).sum(), all), || share(receipts, count));
    }
    variance_ratios(receipts, sink);
}

/// A share of all draws, with a line for each arm that lost any.
fn share(receipts: &[&Receipt], count: fn(&Arm) -> usize) -> Working {
    let (lossy, whole): (Vec<_>, Vec<_>) =
        placed(receipts).into_iter().partition(|at| at.arm.lost_draws > 0);
    let lossy = lossy.iter().map(|at| {
        Working::given(at.name(), Value::share(count(at.arm), drawn(at.arm)))
            .read_from([Evidence::of(at.receipt)])
    });
    let sum = |count: fn(&Arm) -> usize| whole.iter().map(|at| count(at.arm)).sum();
    let rest = Working::given(
        format!("the {} that lost none", counted(whole.len(), "arm")),
        Value::share(sum(count), sum(drawn)),
    )
    .read_from(receipts.iter().map(|receipt| Evidence::of(receipt)));
    Working::of(Operation::Sum("part"), lossy.chain([rest]))
}

fn variance_ratios(receipts: &[&Receipt], sink: &mut Sink) {
    let arms = receipts.iter().flat_map(|receipt| receipt.arms());
    let ratios = number::sorted(arms.filter_map(|arm| arm.variance_ratio));
    // Every arm's ratio in rising order. Those that `pick` marks have their working too.
    let ranked = |operation: Operation, pick: &dyn Fn(usize, f64) -> bool| {
        let mut arms: Vec<_> = placed(receipts)
            .into_iter()
            .filter_map(|at| Some((at.arm.variance_ratio?, at)))
            .collect();
        arms.sort_by(|a, b| a.0.total_cmp(&b.0));
        let inputs = arms.iter().enumerate().map(|(rank, (ratio, at))| {
            let value = Measure::VarianceRatio.value(*ratio);
            if pick(rank, *ratio) {
                variance_ratio(at.arm)
                    .named(at.name(), value)
                    .marked(true)
                    .read_from([Evidence::of(at.receipt)])
            } else {
                Working::given(at.name(), value)
            }
        });
        Working::of(operation, inputs)
    };
    let last = ratios.len().saturating_sub(1);
    sink.number(Measure::LeastVarianceRatio, ratios.first().copied(), || {
        ranked(Operation::Min, &|rank, _| rank == 0)
    });
    sink.number(Measure::MedianVarianceRatio, number::median(&ratios), || {
        ranked(Operation::Median("arm"), &|rank, _| rank == last / 2 || rank == last.div_ceil(2))
    });
    sink.number(Measure::TopVarianceRatio, ratios.last().copied(), || {
        ranked(Operation::Max, &|rank, _| rank == last)
    });
    let above = ratios.iter().filter(|ratio| **ratio > 1.0).count();
    sink.put(Measure::VarianceRatiosAboveOne, Value::share(above, ratios.len()), || {
        ranked(Operation::Count, &|_, ratio| ratio > 1.0)
    });
}
