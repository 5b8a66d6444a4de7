//! Receipts that an importer made from another tool's results: a score for each run, and no more.

use serde_json::{Value, json};

use crate::later::summary;
use crate::receipt::seal;
use crate::statistics::{mean, round, sd};

#[derive(Debug, Clone, Default)]
pub struct Import {
    /// Each case's id, with the unrounded scores of its baseline runs and its with-skill runs.
    pub cases: Vec<(&'static str, Vec<f64>, Vec<f64>)>,
    /// The cases on which the source contradicts itself.
    pub conflicts: Vec<&'static str>,
    /// What the source says that a call costs, without the skill and with it.
    pub costs: Option<(f64, f64)>,
}

impl Import {
    pub fn receipt(&self) -> Value {
        let has_baseline = self.cases.iter().any(|(_, baseline, _)| !baseline.is_empty());
        let (mut rows, mut kept, mut excluded) = (Vec::new(), Vec::new(), Vec::new());
        for (id, baseline, with_skill) in &self.cases {
            let mut pair = vec![row(id, "with_skill", with_skill)];
            if has_baseline {
                pair.push(row(id, "baseline", baseline));
            }
            let modes = |lost_only: bool| -> Value {
                let chosen = pair.iter().filter(|row| !lost_only || row["samples"].is_null());
                chosen.map(|row| row["mode"].clone()).collect()
            };
            if modes(true) != json!([]) {
                excluded.push(json!({ "id": id, "modes": modes(true), "reason": "no runs" }));
            } else if self.conflicts.contains(id) {
                excluded.push(json!({ "id": id, "modes": modes(false), "reason": "two prompts share this id" }));
            } else {
                kept.extend_from_slice(&pair);
            }
            rows.extend(pair);
        }
        let summary = summary(&kept, "baseline", excluded);
        let mut receipt = json!({
            "schema_version": "0.16",
            "simulated": true,
            "skill": { "name": "imported", "content_hash": null },
            "suite": { "suite_hash": null, "case_count": self.cases.len() },
            "run": {
                "model_id": "unknown",
                "provider": "unknown",
                "surface": "external",
                "runner_version": "1.0.0",
                "date_utc": null,
                "judge": { "model_id": "unknown" },
                "answered_by": { "kind": "external" },
            },
            "results": { "cases": rows, "aggregates": summary["aggregates"] },
            "comparison": summary["comparison"],
            "verification_level": "DECLARED",
        });
        if let Some((without, with)) = self.costs {
            let arm = |cost| json!({ "call_count": 6, "mean_cost_usd_per_call": cost });
            receipt["economics"] = json!({
                "basis": "source-reported",
                "baseline": arm(without),
                "with_skill": arm(with),
                "skill_incremental_cost_usd_per_call": round(with - without, 6),
                "skill_incremental_cost_usd_per_1k_calls": round((with - without) * 1000.0, 6),
            });
        }
        seal(&mut receipt);
        receipt
    }
}

/// The band is of the unrounded scores, and the samples are rounded afterwards.
fn row(id: &str, mode: &str, runs: &[f64]) -> Value {
    if runs.is_empty() {
        return json!({ "id": id, "mode": mode, "case_status": "no_observations" });
    }
    json!({
        "id": id,
        "mode": mode,
        "outcome": "score",
        "score": mean(runs),
        "mean": mean(runs),
        "stddev": sd(runs),
        "samples": runs.iter().map(|&score| round(score, 6)).collect::<Vec<_>>(),
        "judge": { "model_id": "unknown", "rubric_hash": null },
    })
}
