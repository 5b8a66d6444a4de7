//! Inspect's logs in JSON. One log is one arm.

use serde_json::Value;

use super::other_tools::{ResultFile, figure, list, mapping, row_and_arms};
use super::{Scaffold, column, quoted};
use crate::diagnostic::Fatal;
use crate::project::name_fault;
use crate::project::spec::ReportType;
use crate::text::{distinct, listed};

/// Inspect's own numbers for correct, partly correct, incorrect and no answer.
const VALUES: &str = "{ C = 1, P = 0.5, I = 0, N = 0 }";

fn samples(log: &ResultFile) -> &[Value] {
    list(&log.json()["samples"])
}

pub fn scaffold(folder: &str, files: &[ResultFile]) -> Result<Option<Scaffold>, Fatal> {
    let logs: Vec<&ResultFile> =
        files.iter().filter(|file| file.json()["eval"]["task"].is_string()).collect();
    let task = match distinct(logs.iter().filter_map(|log| log.json()["eval"]["task"].as_str()))[..]
    {
        [] => return Ok(None),
        [task] => task,
        ref tasks => {
            return Err(Fatal::usage(format!(
                "these Inspect logs are of the tasks {}; name a folder with those of one",
                listed(tasks)
            )));
        }
    };
    let scores = samples(logs[0]).iter().filter_map(|sample| sample["scores"].as_object());
    let Some((scorer, score)) = scores.flatten().next() else {
        return Err(Fatal::usage(format!("the Inspect log {} has no scored sample", logs[0].path)));
    };
    let in_words = score["value"].is_string();
    let (kind, why, settings) = match logs[..] {
        [only] => (
            ReportType::Figures,
            "one Inspect log is one arm, with nothing to compare it with".to_owned(),
            figures(folder, only, scorer, in_words),
        ),
        _ => (
            ReportType::Paired,
            "each Inspect log of one task is an arm".to_owned(),
            columns(folder, &logs, task, scorer, in_words),
        ),
    };
    let files = logs.iter().map(|log| log.path.clone()).collect();
    Ok(Some(Scaffold {
        kind,
        why: format!("{why}; it reads the scorer `{scorer}`"),
        settings,
        files,
    }))
}

fn figures(folder: &str, log: &ResultFile, scorer: &str, in_words: bool) -> String {
    let (files, value) =
        (globset::escape(folder) + &log.pattern(), format!("scores[{}].value", quoted(scorer)));
    let each = format!("$.samples[*].{value}");
    let result = if in_words {
        figure(
            "correct",
            "The samples that were scored as correct.",
            &files,
            &format!("$.samples[?@.{value} == 'C']"),
            "count",
        )
    } else {
        figure("mean", "The mean score of the scored samples.", &files, &each, "mean")
    };
    result + &figure("scored", "The samples that have a score.", &files, &each, "count")
}

fn columns(folder: &str, logs: &[&ResultFile], task: &str, scorer: &str, in_words: bool) -> String {
    let model = |log: &&ResultFile| {
        Some(log.json()["eval"]["model"].as_str()?.rsplit('/').next()?.to_owned())
    };
    let mut names =
        distinct(logs.iter().filter_map(model).filter(|name| name_fault(name).is_none()));
    if names.len() < logs.len() {
        names = (1..=logs.len()).map(|number| format!("log-{number}")).collect();
    }
    let mut settings = row_and_arms(task, [&names[0], &names[1]]);
    for (log, name) in logs.iter().zip(&names) {
        let value = format!("scores.{scorer}.value");
        let mut scores = vec![
            ("records", quoted("$.samples[*]")),
            ("case", quoted("id")),
            ("run", quoted("epoch")),
            ("value", quoted(&value)),
        ];
        if in_words {
            scores.push(("values", VALUES.to_owned()));
        }
        if samples(log).iter().any(|sample| !sample["error"].is_null()) {
            scores.push(("lost", "{ error = true }".to_owned()));
        }
        settings += &(column(name, folder, &log.pattern()) + &mapping(&scores));
    }
    settings
}
