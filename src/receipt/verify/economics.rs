//! Checks the stored `economics` against the calls, or notes that an import only declares them.

use super::cases::COMPARED;
use super::format::Format;
use super::judge_cost::Judgings;
use super::node::{Checked, Node};
use super::row::Row;
use super::usage::price;
use crate::diagnostic::{Code, Diagnostic};
use crate::json::Json;
use crate::number::{r6, round};
use crate::receipt::declared::DeclaredFigure;
use crate::receipt::economics::{Call, Calls, Economics, TokenRounding};
use crate::receipt::mode::Mode;
use crate::text::printable;

const COST_PER_CALL: &str = "skill_incremental_cost_usd_per_call";
const COST_PER_1K: &str = "skill_incremental_cost_usd_per_1k_calls";

/// Recomputes the economics and checks the stored ones. Nothing if no call has a usage.
pub fn recompute(
    root: &Node,
    rows: &[Row],
    format: Format,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<Option<Economics>> {
    let (run, stored) = (root.get("run"), root.get("economics"));
    stored.object()?;
    let price = price(&run, run.json.get("model_id").as_str())?;
    let mut answers = Vec::new();
    for row in rows {
        answers.extend(row.answers.calls.iter().map(|usage| row.call(*usage, price)));
    }
    let judgings = Judgings::read(&run, rows)?;
    let partial_judge_cost = judgings.check(&stored.get("judge_overhead"), format)?;
    let token_rounding = token_rounding(stored.json, &answers);
    let economics = Economics {
        with_skill: Calls::of(&answers, Mode::WithSkill, token_rounding),
        baseline: Calls::of(&answers, Mode::Baseline, token_rounding),
        generation_cost: Call::total(&answers),
        judge_cost: Call::total(&judgings.every),
        partial_judge_cost,
        answers,
        judgings: judgings.every,
        last_judgings: judgings.last,
    };
    if !stored.is_null() {
        let with_skill_is_empty = check_arm(&stored.get("with_skill"), &economics.with_skill)?;
        let baseline_is_empty = check_arm(&stored.get("baseline"), &economics.baseline)?;
        if with_skill_is_empty || baseline_is_empty {
            let message = "the economics were sealed empty, although the calls carry their usage";
            let warning = Diagnostic::warning(Code::EmptyField, message).at(stored.location());
            warnings.push(warning.note("costs are recomputed from the calls"));
        }
        check_differences(&stored, &economics)?;
        check_basis(&stored, run.json.get("surface").as_str())?;
    }
    let has_calls = !economics.answers.is_empty() || !economics.judgings.is_empty();
    Ok(has_calls.then_some(economics))
}

/// A receipt does not say how it rounds. It is the exact way if a stored mean is on a tie and went up.
fn token_rounding(stored: &Json, answers: &[Call]) -> TokenRounding {
    type Count = fn(&Call) -> Option<f64>;
    let fields: [(_, Count); 2] = [
        ("mean_input_tokens", |call| call.input_tokens),
        ("mean_output_tokens", |call| call.output_tokens),
    ];
    for mode in COMPARED {
        for (field, count) in fields {
            let calls = answers.iter().filter(|call| call.mode == Some(mode));
            let counts: Vec<f64> = calls.filter_map(count).collect();
            let mean = stored.get(mode.name()).get(field).as_f64();
            if mean == TokenRounding::Exact.mean(&counts)
                && mean != TokenRounding::Binary.mean(&counts)
            {
                return TokenRounding::Exact;
            }
        }
    }
    TokenRounding::Binary
}

/// Checks a stored arm, and says whether it was sealed empty although there are calls.
fn check_arm(stored: &Node, calls: &Calls) -> Checked<bool> {
    let figures = [
        ("mean_input_tokens", calls.input_tokens),
        ("mean_output_tokens", calls.output_tokens),
        ("mean_cost_usd_per_call", calls.cost),
        ("median_wall_ms", calls.median_ms),
        ("wall_ms_p25", calls.quartiles_ms.map(|(low, _)| low)),
        ("wall_ms_p75", calls.quartiles_ms.map(|(_, high)| high)),
        ("wall_ms_iqr", calls.quartiles_ms.map(|(low, high)| round(high - low, 2))),
    ];
    stored.object()?;
    let count = stored.get("call_count");
    let no_calls = count.is_null() || count.json.as_f64() == Some(0.0);
    if no_calls && figures.iter().all(|(name, _)| stored.json.get(name).is_null()) {
        return Ok(calls.count > 0);
    }
    count.counts(calls.count)?;
    for (name, value) in figures {
        stored.get(name).is(value)?;
    }
    Ok(false)
}

fn check_differences(stored: &Node, economics: &Economics) -> Checked {
    stored.get(COST_PER_CALL).is(economics.cost_per_call())?;
    stored.get(COST_PER_1K).is(economics.cost_per_1k())?;
    stored.get("output_tokens_delta").is(economics.output_delta())?;
    stored.get("median_wall_ms_delta").is(economics.latency_delta())?;
    stored.get("judge_excluded").agrees(&Json::Bool(true))
}

fn check_basis(stored: &Node, surface: Option<&str>) -> Checked {
    stored.get("surface").says(surface)?;
    match surface {
        Some("claude-cli" | "openai-cli") => stored.get("basis").says("metered-equivalent"),
        Some("api" | "openai-api") => stored.get("basis").says("metered"),
        _ => Ok(()),
    }
}

/// The source's own figures, if this is an import that has them. The arms cannot be recomputed,
/// but their differences must still follow from them.
pub fn declared(root: &Node, format: Format) -> Checked<Option<Vec<DeclaredFigure>>> {
    let stored = root.get("economics");
    let basis = stored.json.get("basis").as_str();
    if !format.imported || !matches!(basis, Some("source-reported" | "source-list-price-estimate"))
    {
        return Ok(None);
    }
    let (with_skill, baseline) = (stored.get("with_skill"), stored.get("baseline"));
    let added = |field| -> Checked<Option<f64>> {
        let both = with_skill.get(field).amount()?.zip(baseline.get(field).amount()?);
        Ok(both.map(|(with, without)| with - without))
    };
    let cost = added("mean_cost_usd_per_call")?;
    stored.get(COST_PER_CALL).is(cost.map(r6))?;
    // An importer may multiply before it rounds, or after.
    let per_1k = stored.get(COST_PER_1K);
    if per_1k.json.as_f64() != cost.map(|cost| r6(cost * 1000.0)) {
        per_1k.is(cost.map(|cost| r6(r6(cost) * 1000.0)))?;
    }
    stored.get("output_tokens_delta").is(added("mean_output_tokens")?.map(|n| round(n, 2)))?;
    stored.get("median_wall_ms_delta").is(added("median_wall_ms")?.map(|ms| round(ms, 2)))?;

    let mut figures = Vec::new();
    for (mode, block) in [
        (Some(Mode::Baseline), baseline),
        (Some(Mode::WithSkill), with_skill),
        (None, stored.get("judge_overhead")),
    ] {
        block.object()?;
        let Json::Object(members) = block.json else { continue };
        for (field, value) in members {
            let field = printable(field).into_owned();
            figures.extend(value.as_f64().map(|value| DeclaredFigure { mode, field, value }));
        }
    }
    Ok(Some(figures))
}
