//! From samples to a sealed receipt, of schema 0.4 or 0.6.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Noise;
use crate::economics::{self, JUDGE_PRICE, Price};
use crate::statistics::{mean, round, sd};

const THRESHOLD: f64 = 0.7;
const PROMPT_TOKENS: f64 = 12_000.0;

/// The judge's samples for each answer. An answer with none was lost.
#[derive(Debug, Clone)]
pub struct Arm(pub Vec<Vec<f64>>);

impl Arm {
    /// One answer, whose band is exactly `score` ± 0.01.
    pub fn at(score: f64) -> Self {
        Self(vec![[score - 0.01, score, score + 0.01].map(|sample| round(sample, 6)).to_vec()])
    }

    /// An answer for each score, on which the judge's samples agree.
    pub fn draws(scores: &[f64]) -> Self {
        Self(scores.iter().map(|&score| vec![score; 3]).collect())
    }

    pub fn losing(mut self, draws: usize) -> Self {
        self.0.extend(vec![Vec::new(); draws]);
        self
    }
}

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    pub baseline: Arm,
    pub with_skill: Arm,
}

impl Case {
    pub fn new(id: &str, baseline: Arm, with_skill: Arm) -> Self {
        Self { id: id.to_owned(), baseline, with_skill }
    }
}

/// One suite on one model. It has schema 0.6 if any arm has several answers, and 0.4 if not.
#[derive(Debug, Clone)]
pub struct Run {
    pub skill: String,
    pub model: String,
    pub cases: Vec<Case>,
    /// Which revision of the skill's text, and of the suite's rubrics.
    pub text: u32,
    pub rubrics: u32,
    pub tokens: usize,
    /// The input tokens that a call has more with the skill, or fewer.
    pub added_input: f64,
    pub price: Price,
    pub provider: &'static str,
    pub judge: &'static str,
    pub runner: &'static str,
    pub date: &'static str,
    /// Whether to give each judge sample a hash, as the runner does. They are a third of the bytes.
    pub sample_hashes: bool,
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Sets `receipt_hash` from everything else.
pub fn seal(receipt: &mut Value) {
    receipt.as_object_mut().expect("a receipt is an object").remove("receipt_hash");
    let canonical = serde_json_canonicalizer::to_vec(receipt).expect("JSON is finite");
    receipt["receipt_hash"] = sha256(canonical).into();
}

/// The text of a receipt whose first `reason` was cut in the middle of an emoji, sealed as
/// JavaScript would seal it. A Rust string cannot hold the half, so a marker stands in for it.
pub fn with_cut_emoji(mut receipt: Value) -> String {
    let cut = |text: String| text.replace("<half>", "\\ud83d");
    receipt["results"]["cases"][0]["reason"] = "Simulated <half>".into();
    receipt.as_object_mut().expect("a receipt is an object").remove("receipt_hash");
    let canonical = serde_json_canonicalizer::to_string(&receipt).expect("JSON is finite");
    receipt["receipt_hash"] = sha256(cut(canonical)).into();
    cut(crate::pretty(&receipt))
}

fn numbers<'a>(values: impl IntoIterator<Item = &'a Value>, field: &str) -> Vec<f64> {
    values.into_iter().filter_map(|value| value[field].as_f64()).collect()
}

impl Run {
    pub fn new(skill: &str, model: &str, cases: Vec<Case>) -> Self {
        Self {
            skill: skill.to_owned(),
            model: model.to_owned(),
            cases,
            text: 1,
            rubrics: 1,
            tokens: 1000,
            added_input: 1000.0,
            price: (3.0, 15.0),
            provider: "aviary",
            judge: "wren-1",
            runner: "1.0.0",
            date: "2026-01-12",
            sample_hashes: false,
        }
    }

    fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.cases.iter().flat_map(|case| [&case.with_skill, &case.baseline])
    }

    fn is_drawn(&self) -> bool {
        self.arms().any(|arm| arm.0.len() > 1)
    }

    pub(crate) fn surface(&self) -> String {
        format!("{}-cli", self.provider)
    }

    pub fn receipt(&self) -> Value {
        let drawn = self.is_drawn();
        let mut rows = Vec::new();
        for case in &self.cases {
            for (mode, arm) in [("with_skill", &case.with_skill), ("baseline", &case.baseline)] {
                rows.push(self.row(&case.id, mode, &self.answers(&case.id, mode, arm), drawn));
            }
        }
        let [with, without] = ["with_skill", "baseline"].map(|mode| aggregate(&rows, mode, drawn));
        let mut receipt = self.record(drawn);
        let lost = rows.iter().filter(|row| row.get("case_status").is_some()).count();
        if lost > 0 {
            receipt["run"]["status"] = "incomplete".into();
            receipt["run"]["failed_case_count"] = lost.into();
        }
        receipt["comparison"] = comparison(&with, "baseline", &without);
        receipt["economics"] =
            economics::block(&rows, self.price, &self.surface(), economics::binary_mean);
        receipt["results"] =
            json!({ "cases": rows, "aggregates": { "with_skill": with, "baseline": without } });
        seal(&mut receipt);
        receipt
    }

    /// What a receipt says of its run, without any result.
    pub(crate) fn record(&self, drawn: bool) -> Value {
        let mut receipt = json!({
            "schema_version": if drawn { "0.6" } else { "0.4" },
            "simulated": true,
            "skill": {
                "name": self.skill,
                "version": format!("{}.0.0", self.text),
                "content_hash": sha256(format!("{} text {}", self.skill, self.text)),
                "tokens": self.tokens,
            },
            "suite": {
                "format": "agentskills.io/evals",
                "suite_hash": sha256(format!("{} suite {}", self.skill, self.rubrics)),
                "case_count": self.cases.len(),
            },
            "run": {
                "model_id": self.model,
                "model_release_date": null,
                "provider": self.provider,
                "surface": self.surface(),
                "runner_version": self.runner,
                "date_utc": format!("{}T12:00:00.000Z", self.date),
                "judge": {
                    "samples": self.arms().flat_map(|arm| &arm.0).map(Vec::len).max(),
                    "temperature": null,
                },
                "pricing_snapshot": { "currency": "USD", "models": {
                    &self.model: economics::price_entry(self.price),
                    self.judge: economics::price_entry(JUDGE_PRICE),
                } },
            },
            "verification_level": "TESTED",
        });
        if drawn {
            receipt["generation_sampled"] = true.into();
            receipt["run"]["answered_by"] = json!({ "kind": "model", "attested": true });
            receipt["run"]["judge"]["model_id"] = self.judge.into();
        }
        receipt
    }

    fn answer(&self, name: &str, mode: &str, samples: &[f64]) -> Value {
        let name = format!("{name} {samples:?}");
        let noise = &mut Noise::new(&name);
        let input = PROMPT_TOKENS + if mode == "baseline" { 0.0 } else { self.added_input };
        let mut answer = json!({
            "samples": samples,
            "mean": mean(samples),
            "stddev": sd(samples),
            "generation_hash": sha256(&name),
            "usage": economics::usage(noise, input),
            "judge_usage": economics::usage(noise, 4000.0 * samples.len() as f64),
        });
        if self.sample_hashes {
            let hashes = (0..samples.len()).map(|sample| sha256(format!("{name} {sample}")));
            answer["judge_sample_hashes"] = hashes.collect();
        }
        answer
    }

    /// Each draw of an arm, or nothing where it was lost.
    pub(crate) fn answers(&self, id: &str, mode: &str, arm: &Arm) -> Vec<Option<Value>> {
        let name = |draw| format!("{} {} {} {id} {mode} {draw}", self.skill, self.model, self.date);
        let answer = |(draw, samples): (usize, &Vec<f64>)| {
            (!samples.is_empty()).then(|| self.answer(&name(draw), mode, samples))
        };
        arm.0.iter().enumerate().map(answer).collect()
    }

    pub(crate) fn row(
        &self,
        id: &str,
        mode: &str,
        answers: &[Option<Value>],
        drawn: bool,
    ) -> Value {
        let last = answers.iter().flatten().next_back();
        let mut row = last.cloned().unwrap_or(json!({ "case_status": "failed_timeout" }));
        if drawn {
            row["generation"] = generation(answers);
            row.as_object_mut().expect("a row is an object").remove("usage");
        }
        if drawn && last.is_some() {
            row["mean"] = row["generation"]["mean"].clone();
            row["stddev"] = row["generation"]["sd"].clone();
        }
        if let Some((mean, sd)) = row["mean"].as_f64().zip(row["stddev"].as_f64()) {
            let clear = if mean >= THRESHOLD { "pass" } else { "fail" };
            let borderline = mean - sd <= THRESHOLD && THRESHOLD <= mean + sd;
            let rubric = sha256(format!("{id} rubric {}", self.rubrics));
            row["score"] = mean.into();
            row["threshold"] = THRESHOLD.into();
            row["outcome"] = if borderline { "borderline" } else { clear }.into();
            row["judge"] = json!({ "model_id": self.judge, "rubric_hash": rubric });
        }
        row["id"] = id.into();
        row["mode"] = mode.into();
        row["reason"] = "Simulated: no model wrote or judged this answer.".into();
        row
    }
}

fn generation(answers: &[Option<Value>]) -> Value {
    let means = numbers(answers.iter().flatten(), "mean");
    let judge_sds = numbers(answers.iter().flatten(), "stddev");
    let judge_sd = if judge_sds.is_empty() { 0.0 } else { mean(&judge_sds) };
    let draws = answers.iter().enumerate().map(|(index, answer)| {
        let mut draw = answer.clone().unwrap_or(json!({ "samples": [], "reason": "timeout" }));
        draw["draw_index"] = index.into();
        draw["status"] = if answer.is_some() { "measured" } else { "unmeasured" }.into();
        draw
    });
    json!({
        "n_drawn": answers.len(),
        "n_measured": means.len(),
        "n_unmeasured": answers.len() - means.len(),
        "mean": mean(&means),
        "sd": sd(&means),
        "judge_sd_mean": judge_sd,
        "variance_ratio": round(sd(&means) / judge_sd, 6),
        "draws": draws.collect::<Vec<_>>(),
    })
}

pub(crate) fn aggregate(rows: &[Value], mode: &str, drawn: bool) -> Value {
    let rows = || rows.iter().filter(|row| row["mode"] == mode);
    let means = numbers(rows(), "mean");
    json!({
        "case_count": means.len(),
        "pass_count": rows().filter(|row| row["outcome"] == "pass").count(),
        "borderline_count": rows().filter(|row| row["outcome"] == "borderline").count(),
        "mean_score": if means.is_empty() && !drawn { 0.0 } else { mean(&means) },
        "stddev": (!drawn || means.len() > 1).then(|| sd(&means)),
    })
}

/// The with-skill aggregate against that of the `other` mode.
pub(crate) fn comparison(with: &Value, other: &str, without: &Value) -> Value {
    let figure = |arm: &Value, field: &str| arm[field].as_f64().unwrap_or(f64::NAN);
    let (a, b) = (figure(with, "stddev"), figure(without, "stddev"));
    json!({
        "with_skill_score": with["mean_score"],
        format!("{other}_score"): without["mean_score"],
        "delta": round(figure(with, "mean_score") - figure(without, "mean_score"), 6),
        "delta_uncertainty": round((a * a + b * b).sqrt(), 6),
    })
}
