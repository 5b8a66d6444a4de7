//! The facts of one receipt: its scores, its lift and what it says of its run.

use std::sync::Arc;

use super::case::{self, Pair};
use super::sink::Sink;
use super::{costs, draws, verdicts};
use crate::fact::measure::Measure;

use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::reading::{OwnVerdict, Rule, RuleKind, worth};
use crate::receipt::{Band, Case, Mode, Receipt, Spread};
use crate::text::counted;

type Read = fn(&Receipt) -> Option<Value>;

/// What a receipt simply states, with the way to read each.
pub const STATED: [(Measure, Read); 5] = [
    (Measure::Model, |receipt| Some(Value::text(&receipt.model))),
    (Measure::ModelReleased, |receipt| receipt.model_released.map(Value::Date)),
    (Measure::Judge, |receipt| receipt.judge.model.as_deref().map(Value::text)),
    (Measure::JudgeSamples, |receipt| receipt.judge.samples.map(Value::count)),
    (Measure::Runner, |receipt| receipt.runner.as_deref().map(Value::text)),
];

/// Adds every fact of a receipt, under the digits of its hash that it was asked for by.
pub fn receipt(digits: &str, receipt: &Arc<Receipt>, sink: &mut Sink) {
    let stated = || Working::stated("as the receipt records it").read_from([Evidence::of(receipt)]);
    sink.in_receipt(&format!("r/{digits}"), receipt, |sink| {
        own_verdict(receipt, sink);
        sink.put(Measure::Skill, Value::text(&receipt.skill), || match &receipt.recorded_skill {
            Some(name) => {
                Working::stated(format!("the project's name for what the receipt calls {name}"))
                    .read_from([Evidence::of(receipt)])
            }
            None => stated(),
        });
        for (measure, read) in STATED {
            sink.put(measure, read(receipt), stated);
        }
        sink.put(Measure::Date, receipt.date.map(Value::Date), stated);
        sink.put(Measure::Cases, Value::count(receipt.cases.len()), || {
            Working::listing(receipt.cases.iter().map(|case| &case.id))
                .read_from([Evidence::of(receipt)])
        });
        arm_score(receipt, Mode::Placebo, sink);
        summary(receipt, sink);
        if sink.wants_cases() {
            for case in &receipt.cases {
                sink.in_case(&case.id, |sink| own_case(receipt, case, sink));
            }
        }
    });
}

pub fn own_verdict(receipt: &Arc<Receipt>, sink: &mut Sink) {
    sink.put(Measure::OwnVerdict, OwnVerdict::of(receipt).label, || verdicts::own(receipt));
}

/// Adds the facts of one case, in a scope that names it.
pub fn own_case(receipt: &Receipt, case: &Case, sink: &mut Sink) {
    let modes = [Mode::Baseline, Mode::WithSkill];
    let arms = modes.map(|mode| case.arm(mode));
    let pair = |rule: Rule| Pair {
        arms,
        names: modes.map(Mode::words),
        rule,
        result: rule.read_lift(case),
        excluded: case.excluded.as_ref(),
    };
    pair(Rule::OWN).emit(Measure::Lift, || vec![Evidence::of(receipt)], sink);
    let by_bands = pair(Rule { kind: RuleKind::Bands, ..Rule::OWN });
    sink.put(Measure::BandVerdict, by_bands.result.verdict, || {
        by_bands.verdict().read_from([Evidence::of(receipt)])
    });
    for &mode in Mode::ALL {
        if let Some(arm) = case.arm(mode) {
            sink.in_arm(mode.slug(), mode, |sink| case::arm(arm, || Evidence::of(receipt), sink));
        }
    }
}

/// How a band follows from some cases under one mode.
fn over<'c>(cases: impl Iterator<Item = &'c Case>, mode: Mode) -> Working {
    Working::of(Operation::Band("case"), cases.map(|case| case::score(&case.id, case.arm(mode))))
}

/// The cases that a receipt's score under one mode is over.
fn scored_cases(receipt: &Receipt, mode: Mode) -> impl Iterator<Item = &Case> {
    receipt.aggregated(mode).map(|(case, _)| case)
}

/// How a receipt's score under one mode follows from its cases.
pub fn score(receipt: &Receipt, mode: Mode) -> Working {
    let mut working = over(scored_cases(receipt, mode), mode);
    for case in &receipt.cases {
        if let Some(exclusion) = &case.excluded {
            working = working.note(format!("case {} is left out: {}", case.id, exclusion.words()));
        }
    }
    working.named(mode.words(), Value::band(receipt.aggregate(mode)))
}

/// How a receipt's lift follows from its scores.
pub fn lift(receipt: &Receipt) -> Working {
    let scores = [Mode::WithSkill, Mode::Baseline].map(|mode| score(receipt, mode));
    Working::of(Operation::Lift, scores).named("lift", Value::lift(receipt.lift()))
}

pub fn skill_length(receipt: &Receipt) -> Working {
    Working::given("the skill's length in tokens", receipt.skill_tokens.map(Value::count))
}

pub fn arm_score(receipt: &Receipt, mode: Mode, sink: &mut Sink) {
    let Some(value) = Value::band(receipt.aggregate(mode)) else { return };
    sink.in_arm("", mode, |sink| {
        sink.put(Measure::Score, value, || score(receipt, mode).read_from([Evidence::of(receipt)]));
    });
}

/// Adds what a report's row says of each of its receipts.
pub fn summary(receipt: &Receipt, sink: &mut Sink) {
    let here = |working: Working| working.read_from([Evidence::of(receipt)]);
    arm_score(receipt, Mode::WithSkill, sink);
    arm_score(receipt, Mode::Baseline, sink);
    sink.put(Measure::Lift, Value::lift(receipt.lift()), || here(lift(receipt)));
    if receipt.is_unpaired() {
        paired(receipt, sink);
    }
    sink.put(Measure::SkillTokens, receipt.skill_tokens.map(Value::count), || {
        here(Working::stated("as the receipt records it"))
    });
    sink.number(Measure::LiftPer1kTokens, worth::lift_per_1k_tokens(receipt), || {
        let thousands = receipt.skill_tokens.map(|tokens| tokens as f64 / 1000.0);
        let length = Working::given(
            "the skill's length in thousands of tokens",
            Value::number(Kind::Number, thousands),
        );
        here(Working::of(Operation::Ratio, [lift(receipt), length]))
    });
    if !receipt.checks.is_empty() {
        let passed = receipt.checks.iter().filter(|check| check.passed).count();
        sink.put(Measure::Checks, Value::share(passed, receipt.checks.len()), || {
            let each = receipt.checks.iter().map(|check| {
                Working::given(format!("{}, {}", check.case, check.name), None).marked(check.passed)
            });
            here(Working::of(Operation::Count, each))
        });
    }
    costs::added(receipt, sink);
    draws::totals(&[receipt], sink);
    costs::spent(&[receipt], sink);
}

/// Adds the facts of a receipt whose arms cover different cases.
fn paired(receipt: &Receipt, sink: &mut Sink) {
    let modes = [Mode::WithSkill, Mode::Baseline];
    let shared = || receipt.paired_cases().map(|(case, _)| case);
    let here = |working: Working| working.read_from([Evidence::of(receipt)]);
    sink.put(Measure::PairedLift, Value::lift(receipt.paired_lift()), || {
        let scores = modes.map(|mode| {
            let means: Vec<f64> = shared().filter_map(|case| Some(case.band(mode)?.mean)).collect();
            let name = format!(
                "{}, over the {} that both arms have",
                mode.words(),
                counted(means.len(), "case")
            );
            over(shared(), mode).named(name, Value::band(Band::over(&means, Spread::Cases)))
        });
        here(Working::of(Operation::Lift, scores))
    });
    sink.put(Measure::PairedCases, Value::count(receipt.paired_means().count()), || {
        here(Working::listing(shared().map(|case| &case.id)))
    });
    for mode in modes {
        sink.in_arm("", mode, |sink| {
            sink.put(
                Measure::ArmCases,
                receipt.aggregate(mode).map(|band| Value::count(band.n)),
                || here(Working::listing(scored_cases(receipt, mode).map(|case| &case.id))),
            );
        });
    }
}
