//! Other instruments' result files, read as they are.

use std::sync::Arc;

use serde_json::Value;

use super::Evidence;
use super::trial_log::TrialLog;
use crate::diagnostic::{Code, Diagnostic, any_error};
use crate::files::file_name;
use crate::number::{average, signed};
use crate::project::spec::CsvSettings;
use crate::reading::{Label, Run, Scenario, Series};
use crate::receipt::Mode;
use crate::text::{counted, printable, segment};

/// The scenarios in a column's files, each file told apart by its shape. Takes out of `files`
/// each one that is a copy of an earlier grading.
pub fn scenarios(
    column: &str,
    files: &mut Vec<Arc<Evidence>>,
    settings: &CsvSettings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Scenario>> {
    // Two runs can be graded alike, but not at the same instant: that is a copy.
    let mut stamped = std::collections::HashSet::new();
    files.retain(|file| {
        let is_stamped =
            file.json()["expectations"].is_array() && file.json()["run"]["timestamp"].is_string();
        !is_stamped || stamped.insert(file.hash.clone())
    });
    let (mut log, mut scenarios, mut found) = (TrialLog::default(), Vec::new(), Vec::new());
    let (mut graded, mut graded_files) = (Vec::new(), Vec::new());
    for evidence in files.iter() {
        let result = if evidence.table().is_some() || evidence.json().is_array() {
            log.add(evidence, settings, &mut found);
            Ok(())
        } else if evidence.json()["expectations"].is_array() {
            graded_files.push(evidence.path.clone());
            grading(evidence).map(|run| graded.push(run))
        } else if evidence.json()["cases"][0]["arms"].is_object() {
            plugin_eval(evidence).map(|found| scenarios.extend(found))
        } else {
            Err(evidence.error(
                None,
                "this is neither a receipt, a trial log, a grading file nor a plugin-eval result",
            ))
        };
        found.extend(result.err());
    }
    if !graded.is_empty() {
        let mut series = Series { harness: None, arm: None, runs: graded };
        series.sort();
        scenarios.push(Scenario {
            name: column.to_owned(),
            title: column.to_owned(),
            case: None,
            series: vec![series],
            files: graded_files,
        });
    }
    scenarios.extend(log.into_scenarios());
    let is_sound = !any_error(&found);
    diagnostics.append(&mut found);
    is_sound.then_some(scenarios)
}

/// The file and the reason, if a plugin-eval result or an Inspect log says that it is partial.
pub fn unfinished(file: &Evidence) -> Option<String> {
    if file.json()["eval"]["task"].is_string()
        && let Some(status) = name(&file.json()["status"]).filter(|status| status != "success")
    {
        return Some(format!("{}: its status is {status}", file.path));
    }
    let reason = name(&file.json()["partialReason"]).unwrap_or("no reason is given".to_owned());
    (file.json()["partial"] == true).then(|| format!("{}: {reason}", file.path))
}

/// plugin-eval grades what a run left behind when it timed out, and counts the result.
fn is_graded_error(run: &Value) -> bool {
    !run["error"].is_null()
        && !list(&run["graders"]).is_empty()
        && run["skippedPaidGraders"] != true
}

/// One run of a plugin-eval result, by its place among those of its arm.
fn plugin_run((place, run): (usize, &Value)) -> Run {
    let number = (place + 1).to_string();
    // Once the budget is spent the paid graders are skipped, and the run is stored as failed.
    if run["skippedPaidGraders"] == true {
        return Run { name: number, passed: None, checks: Vec::new() };
    }
    let check = |grader: &Value| {
        Some((format!("grader/{}", segment(&name(&grader["name"])?)), grader["passed"].as_bool()?))
    };
    let is_judged = run["error"].is_null() || is_graded_error(run);
    let passed = if is_judged { run["passed"].as_bool() } else { None };
    Run { name: number, passed, checks: list(&run["graders"]).iter().filter_map(check).collect() }
}

/// For each case of a plugin-eval result that has such runs, its gap with them and without.
pub fn counted_errors(file: &Evidence) -> Vec<String> {
    let of_case = |case: &Value| {
        let arms = ["with", "without"].map(|arm| list(&case["arms"][arm]));
        let errors = arms.iter().copied().flatten().filter(|run| is_graded_error(run)).count();
        let gap = |with_errors: bool| {
            let rate = |runs: &[Value]| {
                let counted =
                    runs.iter().enumerate().filter(|(_, run)| with_errors || !is_graded_error(run));
                average(&Vec::from_iter(
                    counted.filter_map(|run| plugin_run(run).passed.map(f64::from)),
                ))
            };
            let [with, without] = arms.map(rate);
            with.zip(without).map_or("not measured".to_owned(), |(a, b)| signed(a - b, 2))
        };
        let id = name(&case["name"]).filter(|_| errors > 0)?;
        Some(format!(
            "{id}: {}; with minus without is {} by plugin-eval, and {} without them",
            counted(errors, "run"),
            gap(true),
            gap(false)
        ))
    };
    list(&file.json()["cases"]).iter().filter_map(of_case).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn name(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(printable(text).into_owned()),
        Value::Number(_) => Some(super::json_text(value)),
        _ => None,
    }
}

/// Fails if a file's own summary disagrees with the results that it sums up.
fn agrees(
    evidence: &Evidence,
    field: &str,
    stored: &Value,
    recomputed: Option<f64>,
) -> Result<(), Diagnostic> {
    match stored.as_f64().zip(recomputed) {
        Some((stored, recomputed)) if (stored - recomputed).abs() > 1e-9 => {
            let message =
                format!("`{field}` is {stored}, but the results in the file give {recomputed}");
            Err(Diagnostic::error(Code::RecomputeMismatch, message).at(&evidence.source.name))
        }
        _ => Ok(()),
    }
}

/// One run of a skill's own eval, which passes only if every expectation does.
fn grading(evidence: &Evidence) -> Result<Run, Diagnostic> {
    let expectations = list(&evidence.json()["expectations"]);
    let mut checks = Vec::new();
    for expectation in expectations {
        let id = name(&expectation["id"]).or(name(&expectation["text"]));
        let id = id.ok_or_else(|| {
            evidence.error(None, "an expectation has neither an `id` nor a `text`")
        })?;
        match expectation["passed"] {
            Value::Bool(passed) => checks.push((format!("expectation/{}", segment(&id)), passed)),
            Value::Null => {}
            _ => {
                return Err(evidence
                    .error(None, format!("`passed` of expectation {id} must be true or false")));
            }
        }
    }
    let held = checks.iter().filter(|(_, passed)| *passed).count();
    let summary = &evidence.json()["summary"];
    agrees(evidence, "summary.passed", &summary["passed"], Some(held as f64))?;
    agrees(evidence, "summary.total", &summary["total"], Some(expectations.len() as f64))?;
    let judged = held < checks.len() || (held == expectations.len() && held > 0);
    let name =
        file_name(&evidence.path).trim_end_matches(".json").trim_end_matches(".grading").to_owned();
    Ok(Run { name, passed: judged.then_some(held == expectations.len()), checks })
}

/// The result of Claude Code's plugin eval: a scenario for each case.
fn plugin_eval(evidence: &Evidence) -> Result<Vec<Scenario>, Diagnostic> {
    let plugins: Vec<_> = list(&evidence.json()["suite"]["plugins"])
        .iter()
        .filter_map(|plugin| name(&plugin["name"]))
        .collect();
    let skill = if plugins.is_empty() { "plugin".to_owned() } else { plugins.join("+") };
    let scenario = |case: &Value| {
        let id = name(&case["name"]).ok_or_else(|| evidence.error(None, "a case has no `name`"))?;
        let mut series = Vec::new();
        for (arm, field, rate) in
            [(Mode::Baseline, "without", "passRateWithout"), (Mode::WithSkill, "with", "passRate")]
        {
            let runs = list(&case["arms"][field]).iter().enumerate().map(plugin_run);
            let one = Series { harness: None, arm: Some(arm), runs: runs.collect() };
            if one.count(Label::NotMeasured) == 0 {
                let stored = &case["aggregates"][rate];
                agrees(evidence, &format!("aggregates.{rate}"), stored, one.rate())?;
            }
            series.extend((!one.runs.is_empty()).then_some(one));
        }
        Ok(Scenario {
            name: format!("{skill}: {id}"),
            title: format!("{skill}: {id}"),
            case: Some((skill.to_string(), id)),
            series,
            files: vec![evidence.path.clone()],
        })
    };
    list(&evidence.json()["cases"]).iter().map(scenario).collect()
}
