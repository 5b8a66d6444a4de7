//! The facts of one receipt, and of a set of them.

use std::sync::Arc;

use super::{Basis, Kind, Sink, Value};
use crate::number::{self, round};
use crate::reading::{CaseResult, OwnVerdict, Rule, RuleKind};
use crate::receipt::{Arm, Economics, Mode, Receipt};
use crate::text::{distinct, segment};

pub fn emit<'a>(hash: &str, receipt: &'a Arc<Receipt>, sink: &mut Sink<'a, '_>) {
    sink.scope(&format!("r/{hash}"), Basis::Receipt(receipt), |sink| {
        let text = |text: &Option<String>| text.as_deref().map(Value::text);
        sink.put_with("verdict", "the receipt's own verdict, by the power rule", || {
            OwnVerdict::of(receipt).label.into()
        });
        sink.put("skill", "the skill's name", Value::text(&receipt.skill));
        sink.put("model", "the model that answered", Value::text(&receipt.model));
        sink.put(
            "model-released",
            "the model's release date, as the receipt records it",
            receipt.model_released.map(Value::Date),
        );
        sink.put("date", "the day of the run, in UTC", receipt.date.map(Value::Date));
        sink.put("judge", "the model that judged", text(&receipt.judge.model));
        sink.put(
            "judge-samples",
            "how many times each answer was judged",
            receipt.judge.samples.map(Value::count),
        );
        sink.put("runner", "the runner's version", text(&receipt.runner));
        sink.put("cases", "the cases that ran", Value::count(receipt.cases.len()));
        sink.put(
            "placebo",
            "the mean and spread of the placebo case means",
            Value::band(receipt.aggregate(Mode::Placebo)),
        );
        summary(receipt, sink);
        for (place, case) in receipt.cases.iter().enumerate() {
            sink.scope(
                &format!("case/{}", segment(&case.id)),
                Basis::ReceiptCase(receipt, place),
                |sink| {
                    let arms = (case.arm(Mode::Baseline), case.arm(Mode::WithSkill));
                    let bands = Rule { kind: RuleKind::Bands, ..Rule::OWN }.read(arms.0, arms.1);
                    result(&Rule::OWN.read(arms.0, arms.1), sink);
                    sink.put("band-verdict", "the case's verdict by the band rule", bands.verdict);
                    Mode::ALL.iter().for_each(|mode| arm(mode.slug(), case.arm(*mode), sink));
                },
            );
        }
    });
}

pub fn result(result: &CaseResult, sink: &mut Sink) {
    sink.put("verdict", "the case's verdict", result.verdict);
    sink.put(
        "delta",
        "the second arm's mean minus the first's",
        Value::number(Kind::Move, result.delta),
    );
    sink.put(
        "resolution",
        "the smallest move that these draws could have shown",
        Value::number(Kind::Score, result.resolution.map(number::r6)),
    );
    sink.put(
        "draws-needed",
        "the draws each arm would need to resolve a move of the floor's size",
        result.draws_needed.map(Value::count),
    );
}

pub fn arm(name: &str, arm: Option<&Arm>, sink: &mut Sink) {
    let Some(arm) = arm else { return };
    sink.put(name, "the arm's mean ± one sample standard deviation", Value::band(arm.band));
    if is_drawn(arm) {
        sink.put(
            &format!("{name}/draws"),
            "the arm's measured draws",
            Value::count(arm.draws.len()),
        );
        sink.put(
            &format!("{name}/variance-ratio"),
            VARIANCE_RATIO,
            Value::number(Kind::Ratio, arm.variance_ratio),
        );
    }
}

fn is_drawn(arm: &Arm) -> bool {
    arm.lost_draws > 0 || arm.band.is_some_and(|band| band.spread == crate::receipt::Spread::Draws)
}

const VARIANCE_RATIO: &str =
    "the standard deviation between answers over the mean one between judge samples";

/// What a report's row says of each of its receipts.
pub fn summary(receipt: &Receipt, sink: &mut Sink) {
    let lift = receipt.lift();
    sink.put(
        "with-skill",
        "the mean and spread of the with-skill case means",
        Value::band(receipt.aggregate(Mode::WithSkill)),
    );
    sink.put(
        "baseline",
        "the mean and spread of the baseline case means",
        Value::band(receipt.aggregate(Mode::Baseline)),
    );
    sink.put(
        "lift",
        "with-skill minus baseline as sealed, ± the comparison band",
        Value::lift(lift),
    );
    if receipt.is_unpaired() {
        let cases = |mode| receipt.aggregate(mode).map(|band| Value::count(band.n));
        sink.put(
            "paired-lift",
            "with-skill minus baseline over the cases that both arms have",
            Value::lift(receipt.paired_lift()),
        );
        sink.put(
            "paired-cases",
            "the cases that both arms have",
            Value::count(receipt.paired_means().count()),
        );
        sink.put("with-skill-cases", "the cases with a with-skill result", cases(Mode::WithSkill));
        sink.put("baseline-cases", "the cases with a baseline result", cases(Mode::Baseline));
    }
    let tokens = receipt.skill_tokens.map(|tokens| tokens as f64);
    let per_1k = lift.zip(tokens).map(|(lift, tokens)| round(lift.delta / (tokens / 1000.0), 4));
    sink.put(
        "skill-tokens",
        "the skill's estimated length in tokens",
        receipt.skill_tokens.map(Value::count),
    );
    sink.put(
        "lift-per-1k-tokens",
        "the lift for each 1,000 tokens of skill",
        Value::number(Kind::Number, per_1k),
    );
    let (passed, checks) = receipt.checks;
    sink.put(
        "checks",
        "the with-skill rows' checks that passed",
        (checks > 0).then(|| Value::share(passed, checks)),
    );
    if let Some(economics) = &receipt.economics {
        let money = |dollars| Value::number(Kind::Money, dollars);
        sink.put(
            "cost-per-call",
            "what the skill adds to the list price of a call",
            money(economics.cost_per_call()),
        );
        sink.put(
            "cost-per-1k",
            "what the skill adds to the list price of 1,000 calls",
            money(economics.cost_per_1k()),
        );
        sink.put(
            "input-delta",
            "the input tokens that the skill adds to a call",
            Value::number(Kind::Number, economics.input_delta()),
        );
        sink.put(
            "output-delta",
            "the output tokens that the skill adds to a call",
            Value::number(Kind::Number, economics.output_delta()),
        );
        sink.put(
            "latency-delta",
            "what the skill adds to the median time of a call",
            Value::number(Kind::Milliseconds, economics.latency_delta()),
        );
        sink.put(
            "input-multiple",
            "the added input tokens over the skill's own length",
            Value::number(Kind::Ratio, input_multiple(receipt)),
        );
    }
    totals(&[receipt], sink);
}

pub fn input_multiple(receipt: &Receipt) -> Option<f64> {
    Some(
        receipt.economics.as_ref()?.input_delta()?
            / receipt.skill_tokens.filter(|tokens| *tokens > 0)? as f64,
    )
}

/// Draws and spend over some receipts.
fn totals(receipts: &[&Receipt], sink: &mut Sink) {
    let arms = || receipts.iter().flat_map(|receipt| receipt.arms());
    if arms().any(is_drawn) {
        let measured: usize = arms().map(|arm| arm.draws.len()).sum();
        let lost: usize = arms().map(|arm| arm.lost_draws).sum();
        sink.put("draws", "the answers drawn, measured or lost", Value::count(measured + lost));
        sink.put(
            "measured-draws",
            "the draws that were judged",
            Value::share(measured, measured + lost),
        );
        sink.put(
            "lost-draws",
            "the draws that gave no answer to judge",
            Value::share(lost, measured + lost),
        );
        let ratios = number::sorted(arms().filter_map(|arm| arm.variance_ratio));
        for (name, ratio) in [
            ("min", ratios.first().copied()),
            ("median", number::median(&ratios)),
            ("max", ratios.last().copied()),
        ] {
            sink.put(
                &format!("variance-ratio/{name}"),
                VARIANCE_RATIO,
                Value::number(Kind::Ratio, ratio),
            );
        }
        let above = ratios.iter().filter(|ratio| **ratio > 1.0).count();
        sink.put(
            "variance-ratio/above-one",
            "the arms whose answers spread more than their judge samples",
            Value::share(above, ratios.len()),
        );
    }
    let spend = |field: fn(&Economics) -> Option<f64>| {
        let sum: Option<f64> =
            receipts.iter().map(|receipt| field(receipt.economics.as_ref()?)).sum();
        Value::number(Kind::Money, sum.map(number::r6))
    };
    sink.put(
        "generation-cost",
        "the list price of every measured answer",
        spend(|e| e.generation_cost),
    );
    sink.put(
        "judge-cost",
        "the list price of judging every measured answer",
        spend(|e| e.judge_cost),
    );
    sink.put(
        "sealed-judge-cost",
        "the judge cost as stored, which counts each row's last draw only",
        spend(|e| e.partial_judge_cost),
    );
}

/// What a report, or one of its columns, says of its receipts as a whole.
pub fn of_set(receipts: &[&Receipt], sink: &mut Sink) {
    if receipts.is_empty() {
        return;
    }
    /// The value that every receipt has, if they all have the same.
    fn shared<T: PartialEq>(
        receipts: &[&Receipt],
        field: impl Fn(&Receipt) -> Option<T>,
    ) -> Option<T> {
        field(receipts.first()?)
            .filter(|first| receipts.iter().all(|receipt| field(receipt).as_ref() == Some(first)))
    }
    let kinds = |field: fn(&Receipt) -> &str| {
        Some(Value::count(distinct(receipts.iter().map(|receipt| field(receipt))).len()))
    };
    sink.put("receipts", "the distinct receipts", Value::count(receipts.len()));
    sink.put_with("skills", "the distinct skills", || kinds(|r| &r.skill));
    sink.put_with("models", "the distinct models", || kinds(|r| &r.model));
    sink.put_with("model", "the model of every receipt", || {
        shared(receipts, |r| Some(Value::text(&r.model)))
    });
    sink.put_with("model-released", "the model's release date, as the receipts record it", || {
        shared(receipts, |r| r.model_released.map(Value::Date))
    });
    sink.put_with("judge", "the judge of every receipt", || {
        shared(receipts, |r| r.judge.model.as_deref().map(Value::text))
    });
    sink.put_with("judge-samples", "how many times each answer was judged", || {
        shared(receipts, |r| r.judge.samples.map(Value::count))
    });
    sink.put_with("runner", "the runner's version in every receipt", || {
        shared(receipts, |r| r.runner.as_deref().map(Value::text))
    });
    sink.put_with("suite-cases", "the cases in each suite", || {
        shared(receipts, |r| Some(Value::count(r.suite_cases)))
    });
    totals(receipts, sink);
}
