//! Terminal-Bench: a run's `results.json` with its `run_metadata.json` or, from version 2, the
//! `result.json` of a Harbor job. A trial with no result counts as failed.

use std::collections::BTreeMap;

use super::naming::{Entrant, by_path, tell_apart};
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::Diagnostic;
use crate::json::Json;
use crate::reading::{MetricUnit, Score};

pub const FORMAT: Format = Format {
    signs: "results.task_id results.is_resolved agent_name n_concurrent_trials n_total_trials stats.evals",
    parts: "results.trial_name n_resolved accuracy model_name",
    owns: |Log { json, .. }| {
        let is_trial =
            |trial: &Json| ["task_id", "is_resolved"].iter().all(|key| trial.member(key).is_some());
        json.get("results").items().first().is_some_and(is_trial)
            || is_metadata(json)
            || is_job(json)
    },
    read,
};

fn is_metadata(json: &Json) -> bool {
    json.member("agent_name").is_some() && json.member("n_concurrent_trials").is_some()
}

fn is_job(json: &Json) -> bool {
    json.member("n_total_trials").is_some() && json.get("stats").member("evals").is_some()
}

struct Trial<'a> {
    task: String,
    name: &'a str,
    reward: f64,
    is_error: bool,
}

/// The trials of one agent and model on one data set.
struct Trials<'a> {
    log: &'a Log,
    entrant: Entrant<'a>,
    each: Vec<Trial<'a>>,
    mean: Option<f64>,
}

fn of_run<'a>(log: &'a Log, folder: &str, all: &[&Log]) -> Result<Trials<'a>, Diagnostic> {
    let beside = all
        .iter()
        .find(|own| is_metadata(&own.json) && own.folder_and_stem().0 == log.folder_and_stem().0);
    let said = beside
        .iter()
        .flat_map(|own| ["agent_name", "model_name"].map(|key| name_of(own.json.get(key))));
    let said: Vec<String> = said.flatten().collect();
    let name = if said.is_empty() { folder.to_owned() } else { said.join(" / ") };
    let each = log.json.get("results").items().iter().map(|trial| {
        let task =
            name_of(trial.get("task_id")).ok_or_else(|| log.error("a trial has no `task_id`"))?;
        let resolved = trial.get("is_resolved").as_bool();
        let name = trial.get("trial_name").as_str().unwrap_or_default();
        Ok(Trial {
            task,
            name,
            reward: f64::from(resolved == Some(true)),
            is_error: resolved.is_none(),
        })
    });
    let entrant = Entrant { name, task: "Terminal-Bench", settings: [folder.to_owned()].into() };
    Ok(Trials {
        log,
        entrant,
        each: each.collect::<Result<_, _>>()?,
        mean: log.json.get("accuracy").number(),
    })
}

/// Harbor's key is `<agent>__<model>__<data set>`, and its trial `<task>__<id>`.
fn of_job<'a>(
    log: &'a Log,
    folder: &str,
    key: &'a str,
    stats: &'a Json,
) -> Result<Trials<'a>, Diagnostic> {
    let (name, task) = key.rsplit_once("__").unwrap_or((key, "Terminal-Bench"));
    let names = |list: &'a Json| list.items().iter().filter_map(Json::as_str);
    let mut trials: BTreeMap<&str, (f64, bool)> = BTreeMap::new();
    for trial in stats.get("exception_stats").members().flat_map(|(_, list)| names(list)) {
        trials.insert(trial, (0.0, true));
    }
    let mut rewards = stats.get("reward_stats").members();
    let first = rewards.next();
    if rewards.next().is_some() {
        return Err(
            log.error(format!("`{key}` has several kinds of reward, and Terminal-Bench has one"))
        );
    }
    for (reward, list) in first.iter().flat_map(|(_, by_value)| by_value.members()) {
        let number = reward.parse().ok().filter(|x: &f64| x.is_finite());
        let reward = number.ok_or_else(|| log.error("a reward is not a number"))?;
        names(list).for_each(|trial| trials.entry(trial).or_default().0 = reward);
    }
    let each = trials.into_iter().map(|(name, (reward, is_error))| {
        let task = name.rsplit_once("__").map_or(name, |(task, _)| task).to_owned();
        Trial { task, name, reward, is_error }
    });
    let mean = stats.get("metrics").items().iter().find_map(|metric| metric.get("mean").number());
    let entrant =
        Entrant { name: name.replace("__", " / "), task, settings: [folder.to_owned()].into() };
    Ok(Trials { log, entrant, each: each.collect(), mean })
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let headline = sheet.metric(logs[0], "resolved", Some(MetricUnit::Score))?;
    let results: Vec<&Log> = logs.iter().copied().filter(|log| !is_metadata(&log.json)).collect();
    let mut found = Vec::new();
    for (&log, folder) in results.iter().zip(by_path(&results)) {
        let start = found.len();
        if is_job(&log.json) {
            for (key, stats) in log.json.get("stats").get("evals").members() {
                found.push(of_job(log, &folder, key, stats)?);
            }
        } else {
            found.push(of_run(log, &folder, logs)?);
        }
        let rewards: Vec<f64> =
            found[start..].iter().flat_map(|own| &own.each).map(|trial| trial.reward).collect();
        sheet.check(
            log,
            "the resolved trials",
            log.json.get("n_resolved").number(),
            rewards.iter().sum(),
        )?;
        if let Some(planned) =
            log.json.get("n_total_trials").number().filter(|&all| all > rewards.len() as f64)
        {
            sheet.stopped_early(log, &format!("it has {} of {planned} trials", rewards.len()));
        }
    }
    let (entrants, found): (Vec<_>, Vec<_>) =
        found.into_iter().map(|own| (own.entrant, (own.log, own.each, own.mean))).unzip();
    for ((system, entrant), (log, mut trials, mean)) in
        tell_apart(&entrants).iter().zip(&entrants).zip(found)
    {
        let names = Names { system, group: Some(entrant.task), ..Names::default() };
        trials.sort_by(|a, b| (&a.task, a.name).cmp(&(&b.task, b.name)));
        for of_task in trials.chunk_by(|a, b| a.task == b.task) {
            for (run, &Trial { ref task, reward, is_error, .. }) in (1..).zip(of_task) {
                let run = format!("{run}");
                let names = Names { case: Some(task), run: Some(&run), ..names };
                sheet.add(
                    log,
                    names,
                    Run { headline, is_error },
                    [(headline, Some(Score::plain(reward)))],
                )?;
            }
        }
        sheet.state(log, names, headline, mean);
    }
    Ok(())
}
