//! promptfoo's JSON output. Each prompt on each provider is an arm.

use serde_json::Value;

use super::other_tools::{ResultFile, figure, list, mapping, row_and_arms};
use super::{Scaffold, column, quoted};
use crate::diagnostic::Fatal;
use crate::project::spec::ReportType;
use crate::text::printable;

/// The `failureReason` of a result that has an error in place of an answer. It is stored as failed.
const ERROR: u8 = 2;

fn results(file: &ResultFile) -> &[Value] {
    list(&file.json()["results"]["results"])
}

fn prompt_of(result: &Value) -> Option<u32> {
    result["promptIdx"].as_f64().map(|index| index as u32)
}

pub fn scaffold(folder: &str, files: &[ResultFile]) -> Result<Option<Scaffold>, Fatal> {
    let is_own = |file: &&ResultFile| results(file).first().and_then(prompt_of).is_some();
    let file = match files.iter().filter(is_own).collect::<Vec<_>>()[..] {
        [] => return Ok(None),
        [file] => file,
        _ => {
            return Err(Fatal::usage(
                "there are several promptfoo results there, so name one file",
            ));
        }
    };
    let mut prompts = crate::text::distinct(results(file).iter().filter_map(prompt_of));
    prompts.sort_unstable();
    let has_reasons = results(file).iter().any(|result| result["failureReason"].is_number());
    let (kind, why, settings) = if prompts.len() == 1 {
        (
            ReportType::Figures,
            "one prompt, with nothing to compare it with",
            figures(folder, file, has_reasons),
        )
    } else {
        (
            ReportType::Paired,
            "several prompts on the same tests",
            columns(folder, file, &prompts, has_reasons),
        )
    };
    Ok(Some(Scaffold {
        kind,
        why: format!("{} is promptfoo's result for {why}", file.path),
        settings,
        files: vec![file.path.clone()],
    }))
}

fn figures(folder: &str, file: &ResultFile, has_reasons: bool) -> String {
    let files = globset::escape(folder) + &file.pattern();
    let graded = if has_reasons { format!("?@.failureReason != {ERROR}") } else { "*".to_owned() };
    figure(
        "passed",
        "The tests that passed.",
        &files,
        "$.results.results[?@.success == true]",
        "count",
    ) + &figure(
        "graded",
        "The tests that had an answer to grade.",
        &files,
        &format!("$.results.results[{graded}]"),
        "count",
    )
}

fn columns(folder: &str, file: &ResultFile, prompts: &[u32], has_reasons: bool) -> String {
    let names: Vec<_> = prompts.iter().map(|index| format!("prompt-{index}")).collect();
    let skill =
        file.json()["config"]["description"].as_str().filter(|text| !text.trim().is_empty());
    let mut settings = row_and_arms(skill.unwrap_or("prompts"), [&names[0], &names[1]]);
    for (&index, name) in prompts.iter().zip(&names) {
        let own = || results(file).iter().filter(move |result| prompt_of(result) == Some(index));
        let records = format!("$.results.results[?@.promptIdx == {index}]");
        let mut scores = vec![
            ("records", quoted(&records)),
            ("case", quoted("testIdx")),
            ("value", quoted("success")),
        ];
        if has_reasons && own().any(|result| result["failureReason"].is_number()) {
            scores.push(("lost", format!("{{ failureReason = {ERROR} }}")));
        }
        settings += &column(name, folder, &file.pattern());
        if let Some((label, provider)) =
            own().find_map(|it| it["prompt"]["label"].as_str().zip(it["provider"]["id"].as_str()))
        {
            settings += &format!(
                "# {} on {}\n",
                printable(label).chars().take(60).collect::<String>(),
                printable(provider)
            );
        }
        settings += &mapping(&scores);
    }
    settings
}
