//! The facts of tokens, money and time.

use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::number::r6;
use crate::reading::worth;
use crate::receipt::{Call, Calls, Economics, Mode, Price, Receipt};
use crate::text::distinct;

/// Something that is known of each call, and the figure that sums it up for an arm.
struct Quantity {
    kind: Kind,
    operation: Operation,
    of_call: fn(&Call) -> Option<f64>,
    of_arm: fn(&Calls) -> Option<f64>,
}

const COST: Quantity = Quantity {
    kind: Kind::Money,
    operation: Operation::Mean("call"),
    of_call: Call::cost,
    of_arm: |calls| calls.cost,
};

const INPUT_TOKENS: Quantity = Quantity {
    kind: Kind::Number,
    operation: Operation::Mean("call"),
    of_call: |call| call.input_tokens,
    of_arm: |calls| calls.input_tokens,
};

const OUTPUT_TOKENS: Quantity = Quantity {
    kind: Kind::Number,
    operation: Operation::Mean("call"),
    of_call: |call| call.output_tokens,
    of_arm: |calls| calls.output_tokens,
};

const LATENCY: Quantity = Quantity {
    kind: Kind::Milliseconds,
    operation: Operation::Median("call"),
    of_call: |call| call.wall_ms,
    of_arm: |calls| calls.median_ms,
};

/// The with-skill calls' figure minus the baseline's.
fn difference(receipt: &Receipt, quantity: &Quantity) -> Working {
    let mut arms = Vec::new();
    if let Some(economics) = &receipt.economics {
        for (mode, arm) in
            [(Mode::WithSkill, &economics.with_skill), (Mode::Baseline, &economics.baseline)]
        {
            let calls = economics.answers.iter().filter(|call| call.mode == Some(mode));
            let each = calls.filter_map(quantity.of_call);
            let value = Value::number(quantity.kind, (quantity.of_arm)(arm));
            arms.push(
                Working::of_numbers(quantity.operation.clone(), each).named(mode.words(), value),
            );
        }
    }
    Working::of(Operation::Difference, arms)
}

/// Notes the prices that some calls were costed at.
fn with_prices(mut working: Working, calls: &[Call]) -> Working {
    let prices = calls.iter().filter_map(|call| call.price).map(|Price { input, output }| {
        format!("at ${input} for a million input tokens, and ${output} for a million output tokens")
    });
    working.notes.extend(distinct(prices));
    working
}

fn figure(
    receipt: &Receipt,
    measure: Measure,
    field: fn(&Economics) -> Option<f64>,
) -> Option<Value> {
    measure.value(receipt.economics.as_ref().and_then(field))
}

fn cost_per_call(receipt: &Receipt) -> Working {
    let answers = receipt.economics.as_ref().map_or(&[][..], |economics| &economics.answers);
    with_prices(difference(receipt, &COST), answers).named(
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
    difference(receipt, &INPUT_TOKENS)
        .named("added input tokens", figure(receipt, Measure::InputDelta, Economics::input_delta))
}

pub fn input_multiple(receipt: &Receipt) -> Working {
    Working::of(Operation::Ratio, [input_delta(receipt), super::receipt::skill_length(receipt)])
}

/// Adds what the skill adds to a call.
pub fn added(receipt: &Receipt, sink: &mut Sink) {
    let Some(economics) = &receipt.economics else { return };
    let here = |working: Working| working.read_from([Evidence::of(receipt)]);
    sink.number(Measure::CostPerCall, economics.cost_per_call(), || here(cost_per_call(receipt)));
    sink.number(Measure::CostPer1k, economics.cost_per_1k(), || here(cost_per_1k(receipt)));
    sink.number(Measure::InputDelta, economics.input_delta(), || here(input_delta(receipt)));
    sink.number(Measure::OutputDelta, economics.output_delta(), || {
        here(difference(receipt, &OUTPUT_TOKENS))
    });
    sink.number(Measure::LatencyDelta, economics.latency_delta(), || {
        here(difference(receipt, &LATENCY))
    });
    sink.number(Measure::InputMultiple, worth::input_multiple(receipt), || {
        here(input_multiple(receipt))
    });
}

/// Adds what some receipts cost to make, where that is known of them all.
pub fn spent(receipts: &[&Receipt], sink: &mut Sink) {
    type Total = fn(&Economics) -> Option<f64>;
    type CallsOf = fn(&Economics) -> &[Call];
    let totals: [(Measure, Total, CallsOf); 3] = [
        (Measure::GenerationCost, |it| it.generation_cost, |it| &it.answers),
        (Measure::JudgeCost, |it| it.judge_cost, |it| &it.judgings),
        (Measure::SealedJudgeCost, |it| it.partial_judge_cost, |it| &it.last_judgings),
    ];
    for (measure, total, calls) in totals {
        let sum: Option<f64> =
            receipts.iter().map(|receipt| total(receipt.economics.as_ref()?)).sum();
        sink.number(measure, sum.map(r6), || {
            if let [only] = receipts
                && let Some(calls) = only.economics.as_ref().map(calls)
            {
                let costs = calls.iter().filter_map(Call::cost);
                let sum = Working::of_numbers(Operation::Sum("answer"), costs);
                return with_prices(sum, calls).read_from([Evidence::of(only)]);
            }
            let each = receipts
                .iter()
                .map(|receipt| Working::of_receipt(receipt, figure(receipt, measure, total)));
            Working::of(Operation::Sum("receipt"), each)
        });
    }
}
