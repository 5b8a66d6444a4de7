//! The facts of tokens, money and time.

use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::number::r6;
use crate::reading::worth;
use crate::receipt::{Calls, Economics, Mode, Receipt};
use crate::text::counted;

/// The with-skill calls' figure minus the baseline's.
fn difference(
    receipt: &Receipt,
    kind: Kind,
    how: &str,
    field: fn(&Calls) -> Option<f64>,
) -> Working {
    let arms = receipt.economics.iter().flat_map(|economics| {
        [(Mode::WithSkill, &economics.with_skill), (Mode::Baseline, &economics.baseline)]
    });
    let inputs = arms.map(|(mode, calls)| {
        let name = format!("{}, the {how} of {}", mode.words(), counted(calls.count, "call"));
        Working::given(name, Value::number(kind, field(calls)))
    });
    Working::of(Operation::Difference, inputs)
}

fn figure(
    receipt: &Receipt,
    measure: Measure,
    field: fn(&Economics) -> Option<f64>,
) -> Option<Value> {
    measure.value(receipt.economics.as_ref().and_then(field))
}

fn cost_per_call(receipt: &Receipt) -> Working {
    difference(receipt, Kind::Money, "mean", |calls| calls.cost).named(
        "added cost per call",
        figure(receipt, Measure::CostPerCall, Economics::cost_per_call),
    )
}

pub fn cost_per_1k(receipt: &Receipt) -> Working {
    Working::of(
        Operation::Product,
        [cost_per_call(receipt), Working::given("calls", Value::count(1000))],
    )
    .named(
        "added cost per 1,000 calls",
        figure(receipt, Measure::CostPer1k, Economics::cost_per_1k),
    )
}

pub fn input_delta(receipt: &Receipt) -> Working {
    difference(receipt, Kind::Number, "mean", |calls| calls.input_tokens)
        .named("added input tokens", figure(receipt, Measure::InputDelta, Economics::input_delta))
}

pub fn input_multiple(receipt: &Receipt) -> Working {
    let length =
        Working::given("the skill's length in tokens", receipt.skill_tokens.map(Value::count));
    Working::of(Operation::Ratio, [input_delta(receipt), length])
}

/// Adds what the skill adds to a call.
pub fn added(receipt: &Receipt, sink: &mut Sink) {
    let Some(economics) = &receipt.economics else { return };
    let here = |working: Working| working.read_from([Evidence::of(receipt)]);
    sink.number(Measure::CostPerCall, economics.cost_per_call(), || here(cost_per_call(receipt)));
    sink.number(Measure::CostPer1k, economics.cost_per_1k(), || here(cost_per_1k(receipt)));
    sink.number(Measure::InputDelta, economics.input_delta(), || here(input_delta(receipt)));
    sink.number(Measure::OutputDelta, economics.output_delta(), || {
        here(difference(receipt, Kind::Number, "mean", |calls| calls.output_tokens))
    });
    sink.number(Measure::LatencyDelta, economics.latency_delta(), || {
        here(difference(receipt, Kind::Milliseconds, "median", |calls| calls.median_ms))
    });
    sink.number(Measure::InputMultiple, worth::input_multiple(receipt), || {
        here(input_multiple(receipt))
    });
}

/// Adds what some receipts cost to make, where that is known of them all.
pub fn spent(receipts: &[&Receipt], sink: &mut Sink) {
    let fields: [(Measure, fn(&Economics) -> Option<f64>); 3] = [
        (Measure::GenerationCost, |economics| economics.generation_cost),
        (Measure::JudgeCost, |economics| economics.judge_cost),
        (Measure::SealedJudgeCost, |economics| economics.partial_judge_cost),
    ];
    for (measure, field) in fields {
        let sum: Option<f64> =
            receipts.iter().map(|receipt| field(receipt.economics.as_ref()?)).sum();
        sink.number(measure, sum.map(r6), || {
            let each = receipts
                .iter()
                .map(|receipt| Working::of_receipt(receipt, figure(receipt, measure, field)));
            Working::of(Operation::Sum("receipt"), each)
        });
    }
}
