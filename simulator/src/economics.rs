//! Simulated token counts and timings, and the block that sums them up.

use serde_json::{Value, json};

use crate::Noise;
use crate::statistics::{average, mean, median, round};

/// Dollars per million tokens, in and out.
pub type Price = (f64, f64);

pub const JUDGE_PRICE: Price = (1.0, 5.0);

pub fn usage(noise: &mut Noise, input: f64) -> Value {
    let [input, output, wall] =
        [input, 900.0, 14_000.0].map(|size| noise.around(size, size / 20.0).round() as u64);
    json!({ "input_tokens": input, "output_tokens": output, "cached_tokens": 0, "wall_ms": wall })
}

pub fn price_entry((input, output): Price) -> Value {
    json!({ "input_per_mtok": input, "output_per_mtok": output })
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub fn cost(usage: &Value, (input, output): Price) -> f64 {
    let tokens = |field: &str| usage[field].as_f64().unwrap_or(0.0) / 1e6;
    round(tokens("input_tokens") * input + tokens("output_tokens") * output, 6)
}

/// A way to average token counts, to two places.
pub type TokenMean = fn(&[u64]) -> f64;

/// As older runners do it, in floating point.
pub fn binary_mean(counts: &[u64]) -> f64 {
    round(average(&counts.iter().map(|&count| count as f64).collect::<Vec<_>>()), 2)
}

/// As newer runners do it, in whole numbers and with a tie going up.
pub fn exact_mean(counts: &[u64]) -> f64 {
    let (sum, n) = (counts.iter().sum::<u64>(), counts.len() as u64);
    (200 * sum + n).checked_div(2 * n).map_or(f64::NAN, |hundredths| hundredths as f64 / 100.0)
}

fn arm(rows: &[Value], mode: &str, price: Price, token_mean: TokenMean) -> Value {
    let answers = rows.iter().filter(|row| row["mode"] == mode).flat_map(|row| {
        row["generation"]["draws"].as_array().map_or(std::slice::from_ref(row), Vec::as_slice)
    });
    let measured = answers.filter(|answer| answer["status"] != "unmeasured");
    let calls: Vec<&Value> = measured.filter_map(|answer| answer.get("usage")).collect();
    let tokens = |field: &str| {
        token_mean(&calls.iter().map(|call| call[field].as_u64().unwrap_or(0)).collect::<Vec<_>>())
    };
    let mut walls: Vec<f64> = calls.iter().map(|call| number(&call["wall_ms"])).collect();
    walls.sort_by(f64::total_cmp);
    let half = if walls.len() < 4 { 0 } else { walls.len() / 2 };
    let (low, high) = (median(&walls[..half]), median(&walls[walls.len() - half..]));
    let costs: Vec<f64> = calls.iter().map(|call| cost(call, price)).collect();
    json!({
        "call_count": calls.len(),
        "mean_input_tokens": tokens("input_tokens"),
        "mean_output_tokens": tokens("output_tokens"),
        "mean_cost_usd_per_call": mean(&costs),
        "median_wall_ms": median(&walls),
        "wall_ms_p25": low,
        "wall_ms_p75": high,
        "wall_ms_iqr": round(high - low, 2),
    })
}

pub fn block(rows: &[Value], price: Price, surface: &str, token_mean: TokenMean) -> Value {
    let [with, without] = ["with_skill", "baseline"].map(|mode| arm(rows, mode, price, token_mean));
    let added = |field: &str, places| round(number(&with[field]) - number(&without[field]), places);
    let per_call = added("mean_cost_usd_per_call", 6);
    let judgings = rows.iter().filter_map(|row| row.get("judge_usage"));
    let judgings: Vec<f64> = judgings.map(|usage| cost(usage, JUDGE_PRICE)).collect();
    json!({
        "surface": surface,
        "skill_incremental_cost_usd_per_call": per_call,
        "skill_incremental_cost_usd_per_1k_calls": round(per_call * 1000.0, 4),
        "output_tokens_delta": added("mean_output_tokens", 2),
        "median_wall_ms_delta": added("median_wall_ms", 2),
        "judge_excluded": true,
        "judge_overhead": {
            "total_cost_usd": round(judgings.iter().sum(), 6),
            "case_rows_measured": judgings.len(),
        },
        "with_skill": with,
        "baseline": without,
    })
}
