//! Receipts of schema 0.16, which leave a case with a lost row out of both arms, and may have a
//! placebo, scores from tests, and draws that were lost in several ways.

use serde_json::{Value, json};

use crate::Noise;
use crate::economics::{self, JUDGE_PRICE};
use crate::receipt::{Arm, Run, aggregate, comparison, seal, sha256};
use crate::statistics::round;

/// How a draw came to have no score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Loss {
    /// No answer came.
    TimedOut,
    /// The answer was cut short, and never judged.
    Truncated,
    /// The answer was a tool call written out as text, and never judged.
    FakeToolCall,
    /// The judge was paid for a reply that held no score.
    JudgeUnreadable,
    /// The judge was asked, and did not reply.
    JudgeTimedOut,
}

/// A run, and what a later runner would have added to it.
#[derive(Debug, Clone)]
pub struct Later {
    pub run: Run,
    /// An arm for each case, or none.
    pub placebo: Vec<Arm>,
    /// What became of every lost draw.
    pub loss: Loss,
    /// If set, tests score all cases but these, and each answer's one sample is the share that passed.
    pub judge_only: Option<Vec<&'static str>>,
    /// The case and the mode of a row that had another rubric than the rest of its case.
    pub other_rubric: Option<(&'static str, &'static str)>,
    /// Whether the run's scope needs the placebo as it needs the other arms.
    pub needs_placebo: bool,
    /// The input tokens of the first with-skill calls, in place of random ones.
    pub input_tokens: Vec<Option<u64>>,
}

const MODES: [&str; 3] = ["with_skill", "baseline", "placebo"];

fn draws(row: &Value) -> &[Value] {
    row["generation"]["draws"].as_array().expect("every row has draws")
}

fn is_lost(row: &Value) -> bool {
    row.get("case_status").is_some()
}

impl Later {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            placebo: Vec::new(),
            loss: Loss::TimedOut,
            judge_only: None,
            other_rubric: None,
            needs_placebo: false,
            input_tokens: Vec::new(),
        }
    }

    pub fn receipt(&self) -> Value {
        let rows = self.rows();
        let mut receipt = self.run.record(true);
        receipt["schema_version"] = "0.16".into();
        receipt["skill"]["unit"] = "skill".into();
        receipt["run"]["delivery"] = "injected".into();
        receipt["run"]["capture"] = json!({ "mode": "text" });
        if let Some(ids) = &self.judge_only {
            receipt["run"]["scoring"] = json!({ "judge_only_case_ids": ids });
        }
        if self.needs_placebo {
            receipt["run"]["scope"] = json!({ "expected_arms": MODES });
        }

        let scored = rows.iter().filter(|row| row["score_basis"] != "judge-only");
        let scored: Vec<Value> = scored.cloned().collect();
        let needed = |row: &&Value| self.needs_placebo || row["mode"] != "placebo";
        let mut failed: Vec<_> =
            scored.iter().filter(needed).filter(|row| is_lost(row)).map(|row| &row["id"]).collect();
        failed.dedup();
        if !failed.is_empty() {
            receipt["run"]["status"] = "incomplete".into();
            receipt["run"]["failed_case_count"] = failed.len().into();
        }
        let (main, read) = compare(&scored, "baseline");
        receipt["comparison"] = main["comparison"].clone();
        if !self.placebo.is_empty() {
            receipt["placebo"] = compare(&read, "placebo").0;
        }
        receipt["economics"] = self.economics(&rows);
        receipt["results"] = json!({
            "aggregates": main["aggregates"],
            "fake_tool_calls": fake_tool_calls(&rows),
            "cases": rows,
        });
        seal(&mut receipt);
        receipt
    }

    fn rows(&self) -> Vec<Value> {
        let (mut rows, mut input_tokens) = (Vec::new(), self.input_tokens.iter());
        for (place, case) in self.run.cases.iter().enumerate() {
            let arms = [Some(&case.with_skill), Some(&case.baseline), self.placebo.get(place)];
            for (mode, arm) in MODES.into_iter().zip(arms) {
                let Some(arm) = arm else { continue };
                let mut row = self.row(&case.id, mode, arm);
                for draw in row["generation"]["draws"].as_array_mut().expect("it has draws") {
                    if draw["status"] == "unmeasured" {
                        self.loss.mark(draw);
                    } else if mode == "with_skill"
                        && let Some(count) = input_tokens.next()
                    {
                        draw["usage"]["input_tokens"] = json!(count);
                    }
                }
                rows.push(row);
            }
        }
        rows
    }

    fn row(&self, id: &str, mode: &str, arm: &Arm) -> Value {
        let basis = self
            .judge_only
            .as_ref()
            .map(|judge_only| if judge_only.contains(&id) { "judge-only" } else { "hidden-tests" });
        let mut answers = self.run.answers(id, mode, arm);
        if basis == Some("hidden-tests") {
            for answer in answers.iter_mut().flatten() {
                answer["mean"] = answer["samples"][0].clone();
            }
        }
        let mut row = self.run.row(id, mode, &answers, true);
        if let Some(basis) = basis {
            row["score_basis"] = basis.into();
        }
        if self.other_rubric == Some((id, mode)) {
            row["judge"]["rubric_hash"] = sha256("another rubric").into();
        }
        row
    }

    fn economics(&self, rows: &[Value]) -> Value {
        let mut block =
            economics::block(rows, self.run.price, &self.run.surface(), economics::exact_mean);
        let has_usage = |draw: &&Value| draw.get("judge_usage").is_some();
        let all = || rows.iter().flat_map(draws);
        let costs =
            all().filter(has_usage).map(|draw| economics::cost(&draw["judge_usage"], JUDGE_PRICE));
        let unanswered = all().filter(|draw| !has_usage(draw) && self.loss == Loss::JudgeTimedOut);
        block["judge_overhead"] = json!({
            "total_cost_usd": round(costs.sum(), 6),
            "case_rows_measured": rows.iter().filter(|row| draws(row).iter().any(|draw| has_usage(&draw))).count(),
            "judged_draws_counted": all().filter(has_usage).count(),
            "judged_draws_missing_usage": unanswered.count(),
        });
        block
    }
}

impl Loss {
    /// Gives a lost draw the traces that this loss leaves.
    fn mark(self, draw: &mut Value) {
        if self == Self::TimedOut {
            return;
        }
        let noise = &mut Noise::new(&draw.to_string());
        draw["generation_hash"] = sha256("a lost answer").into();
        draw["usage"] = economics::usage(noise, 50_000.0);
        match self {
            Self::TimedOut => {}
            Self::Truncated => draw["truncated"] = true.into(),
            Self::FakeToolCall => draw["capture_outcome"] = "fake_tool_call".into(),
            Self::JudgeUnreadable => draw["judge_usage"] = economics::usage(noise, 4000.0),
            Self::JudgeTimedOut => {
                draw["reason"] = "Simulated: the judge did not answer in time.".into();
            }
        }
    }
}

/// The with-skill arm against another: its `aggregates` and `comparison`, and the rows of the cases
/// that they cover.
fn compare(rows: &[Value], other: &str) -> (Value, Vec<Value>) {
    let (mut kept, mut excluded) = (Vec::new(), Vec::new());
    for case in rows.chunk_by(|a, b| a["id"] == b["id"]) {
        let pair: Vec<&Value> =
            case.iter().filter(|row| row["mode"] == "with_skill" || row["mode"] == other).collect();
        let lost: Vec<_> = pair.iter().filter(|row| is_lost(row)).map(|row| &row["mode"]).collect();
        if !lost.is_empty() {
            excluded.push(json!({ "id": case[0]["id"], "modes": lost, "reason": "lost" }));
        } else if pair[0]["judge"] != pair[1]["judge"] {
            excluded
                .push(json!({ "id": case[0]["id"], "modes": [other], "reason": "rubrics differ" }));
        } else {
            kept.extend_from_slice(case);
        }
    }
    (summary(&kept, other, excluded), kept)
}

/// The `aggregates` and `comparison` of the rows that are left once `excluded` is taken out.
pub(crate) fn summary(kept: &[Value], other: &str, excluded: Vec<Value>) -> Value {
    let (with, without) = (aggregate(kept, "with_skill", true), aggregate(kept, other, true));
    let mut compared = comparison(&with, other, &without);
    match with["case_count"].as_u64().min(without["case_count"].as_u64()) {
        Some(0) => compared["delta_uncertainty_unavailable"] = "no_cases".into(),
        Some(1) => compared["delta_uncertainty_unavailable"] = "single_case".into(),
        _ => {}
    }
    let mut aggregates = json!({ "with_skill": with, other: without });
    if !excluded.is_empty() {
        aggregates["excluded_cases"] = excluded.into();
    }
    json!({ "aggregates": aggregates, "comparison": compared })
}

fn fake_tool_calls(rows: &[Value]) -> Value {
    let mut block = json!({});
    for mode in MODES {
        let all = || rows.iter().filter(|row| row["mode"] == mode).flat_map(draws);
        let count = all().filter(|draw| draw["capture_outcome"] == "fake_tool_call").count();
        if all().count() > 0 {
            block[mode] = json!({ "count": count, "draws": all().count() });
        }
    }
    block
}
