//! The trial log: one record for each run of a drift scenario.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::Evidence;
use crate::diagnostic::Diagnostic;
use crate::reading::{Harness, Run, Scenario, Series};
use crate::receipt::Mode;
use crate::text::{printable, segment};

/// The runs of any number of log files.
#[derive(Default)]
pub struct TrialLog {
    scenarios: BTreeMap<String, Scenario>,
    seen: HashSet<(String, Harness, Mode, String)>,
}

/// Lower case, without spaces, hyphens or underscores.
fn folded(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'))
        .flat_map(char::to_lowercase)
        .collect()
}

fn field(record: &Value, name: &str) -> Option<String> {
    let (_, value) = record.as_object()?.iter().find(|(key, _)| folded(key) == name)?;
    Some(match value {
        Value::Null => String::new(),
        Value::String(text) => printable(text.trim()).into_owned(),
        Value::Number(number) => number.as_f64()?.to_string(),
        other => other.to_string(),
    })
}

impl TrialLog {
    pub fn add(&mut self, evidence: &Evidence, errors: &mut Vec<Diagnostic>) {
        let records = evidence.value.as_array().map_or(&[][..], Vec::as_slice);
        let missing = ["scenario", "harness", "arm", "run", "held"]
            .into_iter()
            .find(|name| records.iter().all(|record| field(record, name).is_none()));
        if let Some(name) = missing {
            let message = if records.is_empty() {
                "this trial log has no runs".to_owned()
            } else {
                format!("this trial log has no `{name}` column")
            };
            return errors.push(
                evidence
                    .error(None, message)
                    .note("a trial log has scenario, harness, arm, run and held"),
            );
        }
        for (place, record) in records.iter().enumerate() {
            if let Err(message) = self.add_run(&evidence.path, record) {
                errors.push(evidence.error(Some(place), message));
            }
        }
    }

    fn add_run(&mut self, path: &str, record: &Value) -> Result<(), String> {
        let required = |name| {
            field(record, name)
                .filter(|text| !text.is_empty())
                .ok_or(format!("this run has no `{name}`"))
        };
        let (name, run) = (required("scenario")?, required("run")?);
        let harness = match &*folded(&required("harness")?) {
            "roleplay" | "v0" => Harness::RolePlay,
            "sequential" | "v1" => Harness::Sequential,
            _ => {
                return Err(format!(
                    "the harness must be role-play or sequential, not `{}`",
                    required("harness")?
                ));
            }
        };
        let arm = match &*folded(&required("arm")?) {
            "baseline" | "without" | "withoutskill" => Mode::Baseline,
            "withskill" | "with" | "skill" => Mode::WithSkill,
            _ => {
                return Err(format!(
                    "the arm must be baseline or with-skill, not `{}`",
                    required("arm")?
                ));
            }
        };
        let held = field(record, "held").unwrap_or_default();
        let passed = match &*folded(&held) {
            _ if held.starts_with('-') && held.len() > 1 => {
                return Err(format!("`held` cannot be `{held}`"));
            }
            "true" | "yes" | "y" | "t" | "1" | "pass" => Some(true),
            "false" | "no" | "n" | "f" | "0" | "fail" => Some(false),
            "" | "null" | "na" | "n/a" | "#n/a" | "nan" => None,
            _ => return Err(format!("`held` must be true, false or empty, not `{held}`")),
        };
        if !self.seen.insert((name.clone(), harness, arm, run.clone())) {
            return Err(format!(
                "run {run} of {name} ({harness}, {}) is in the log twice",
                arm.words()
            ));
        }
        let key = format!("scenario/{}", segment(&name));
        let scenario = self.scenarios.entry(name.clone()).or_insert(Scenario {
            name,
            key,
            case: None,
            series: Vec::new(),
            files: Vec::new(),
        });
        if scenario.files.last().is_none_or(|last| last != path) {
            scenario.files.push(path.to_owned());
        }
        let (harness, arm, run) =
            (Some(harness), Some(arm), Run { name: run, passed, checks: Vec::new() });
        match scenario
            .series
            .iter_mut()
            .find(|series| (series.harness, series.arm) == (harness, arm))
        {
            Some(series) => series.runs.push(run),
            None => scenario.series.push(Series { harness, arm, runs: vec![run] }),
        }
        Ok(())
    }

    pub fn into_scenarios(self) -> impl Iterator<Item = Scenario> {
        self.scenarios.into_values().map(|mut scenario| {
            scenario
                .series
                .sort_by_key(|series| (series.harness, series.arm != Some(Mode::Baseline)));
            scenario.series.iter_mut().for_each(Series::sort);
            scenario
        })
    }
}
