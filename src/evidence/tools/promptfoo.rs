//! promptfoo's output, as JSON or JSON Lines. Each prompt on each provider is a system.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::naming::{Entrant, tell_apart};
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::json::Json;
use crate::reading::{MetricUnit, Score};
use crate::text::{counted, cut_short, distinct};

/// The `failureReason` of a result that has an error in place of an answer. It counts as failed.
const ERROR: f64 = 2.0;

/// The parts of a result, at the top of JSON Lines and in the list of JSON.
macro_rules! of_result {
    ($($path:literal)*) => { concat!($($path, " results.results.", $path, " "),*) };
}

pub const FORMAT: Format = Format {
    signs: concat!(of_result!("promptIdx" "testIdx"), "results.stats.successes"),
    parts: concat!(
        of_result!(
            "success" "score" "failureReason" "cost" "latencyMs" "response.cached" "repeatGroupId"
            "provider.id" "provider.label" "prompt.label" "prompt.display" "vars#" "testCase.vars#"
            "testCase.assert#" "testCase.description" "testCase.options.repeat"
        ),
        "results.prompts.metrics.testPassCount results.prompts.metrics.testFailCount \
        results.prompts.metrics.testErrorCount results.table.head.prompts.id \
        config.description runtimeOptions.repeat"
    ),
    owns: |Log { json, .. }| {
        let has_stats = json.get("results").get("stats").member("successes").is_some();
        results(json).first().is_some_and(|first| has_stats || indexes(first).is_some())
    },
    read,
};

fn results<'j>(json: &'j Json<'j>) -> &'j [Json<'j>] {
    if let Json::Array(lines) = json { lines } else { json.get("results").get("results").items() }
}

/// Of its prompt on its provider, and of its test.
fn indexes(result: &Json) -> Option<[usize; 2]> {
    Some([result.get("promptIdx").number()? as usize, result.get("testIdx").number()? as usize])
}

/// The results of one prompt on one provider, by their test's index.
struct System<'a> {
    log: &'a Log,
    index: usize,
    results: Vec<(usize, &'a Json<'a>)>,
}

/// A result's provider and its prompt. A prompt from a file is labelled with its path and then its text.
fn labels(result: &Json) -> [Option<String>; 2] {
    let label =
        |of, other| name_of(result.get(of).get("label")).or(name_of(result.get(of).get(other)));
    let prompt = label("prompt", "display").map(|label| match label.split_once(": ") {
        Some((path, _)) if path.contains('.') && !path.contains(' ') => path.to_owned(),
        _ => label,
    });
    [label("provider", "id"), prompt]
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let mut systems = Vec::new();
    for &log in logs {
        let mut by_index: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        // Earlier versions number nothing, so their systems are known by their labels, which must tell them all apart.
        let mut labelled = HashMap::default();
        for (place, result) in results(&log.json).iter().enumerate() {
            let [prompt, test] = indexes(result).unwrap_or_else(|| {
                let next = labelled.len();
                [*labelled.entry(labels(result)).or_insert(next), place]
            });
            by_index.entry(prompt).or_default().push((test, result));
        }
        let columns = log.json.get("results").get("table").get("head").get("prompts").items().len();
        if !labelled.is_empty() && (labelled.len() != columns || columns != by_index.len()) {
            let error = log.error("a result has no `promptIdx` or `testIdx`, and labels do not tell its columns apart");
            return Err(error.help("run it again with a newer promptfoo"));
        }
        systems.extend(by_index.into_iter().map(|(index, mut results)| {
            results.sort_by_key(|(test, _)| *test);
            System { log, index, results }
        }));
        let passed = results(&log.json).iter().filter(|result| has_passed(result)).count();
        let stated = log.json.get("results").get("stats").get("successes").number();
        sheet.check(log, "the tests that passed", stated, passed as f64)?;
    }
    sheet.subject =
        name_of(logs[0].json.get("config").get("description")).or(Some("prompts".to_owned()));
    let cases = case_names(&systems);
    let headline = sheet.metric(logs[0], "pass rate", Some(MetricUnit::Score))?;
    let every = || systems.iter().flat_map(|system| &system.results).map(|(_, result)| *result);
    let mut further = Vec::new();
    for (field, title, unit) in [
        ("score", "assertion score", None),
        ("cost", "cost", Some(MetricUnit::Money)),
        ("latencyMs", "latency", Some(MetricUnit::Milliseconds)),
    ] {
        // A provider with no price costs 0, and most scores only repeat whether the test passed.
        let plain = |result| if field == "score" { f64::from(has_passed(result)) } else { 0.0 };
        if every().any(|result| result.get(field).number().is_some_and(|own| own != plain(result)))
        {
            further.push((field, sheet.metric(logs[0], title, unit)?));
        }
    }
    for (System { log, index, results }, system) in systems.iter().zip(system_names(&systems)) {
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for (test, result) in results {
            let case = cases[&(log.path.as_str(), *test)].as_str();
            let run = counts.entry(case).and_modify(|count| *count += 1).or_insert(1).to_string();
            let names = Names { system: &system, case: Some(case), run: Some(&run), group: None };
            let is_error = result.get("failureReason").number() == Some(ERROR);
            let values = [("success", headline)].into_iter().chain(further.iter().copied());
            let values = values
                .map(|(field, metric)| (metric, result.get(field).number().map(Score::plain)));
            sheet.add(log, names, Run { headline, is_error }, values)?;
        }
        if let Some(prompt) = log.json.get("results").get("prompts").items().get(*index) {
            let count = |name| prompt.get("metrics").get(name).number();
            let passed = results.iter().filter(|(_, result)| has_passed(result)).count();
            sheet.check(
                log,
                &format!("the tests that {system} passed"),
                count("testPassCount"),
                passed as f64,
            )?;
            let all = ["testPassCount", "testFailCount", "testErrorCount"].map(count);
            let all = all[1].map(|_| all.iter().flatten().sum());
            sheet.check(log, &format!("the tests that {system} ran"), all, results.len() as f64)?;
        }
    }
    let cached = every()
        .filter(|result| result.get("response").get("cached").as_bool() == Some(true))
        .count();
    if cached > 0 {
        let summary = "Some answers came from promptfoo's cache, so their time and cost may not be the provider's.";
        let is_headline = matches!(sheet.column.metric.as_deref(), Some("cost" | "latency"));
        let detail = format!("{cached} of {}", counted(every().count(), "run"));
        sheet.remark(Code::ToolCounting, summary, detail).is_aside = !is_headline;
    }
    Ok(())
}

fn has_passed(result: &Json) -> bool {
    result.get("success").number() == Some(1.0)
}

/// Each system goes by its provider, its prompt or both: whichever are not the same in all.
fn system_names(systems: &[System]) -> Vec<String> {
    let labels: Vec<[String; 2]> = systems
        .iter()
        .map(|own| {
            let [provider, prompt] = labels(own.results[0].1);
            [
                provider.unwrap_or_default(),
                prompt.unwrap_or_else(|| format!("prompt-{}", own.index)),
            ]
        })
        .collect();
    let varies = |side: usize| labels.iter().any(|own| own[side] != labels[0][side]);
    let (by_provider, by_prompt) = (varies(0), varies(1));
    let entrants = systems.iter().zip(&labels).map(|(system, [provider, prompt])| {
        let prompt = cut_short(prompt, 60);
        let name = match (by_provider, by_prompt) {
            _ if provider.is_empty() => prompt,
            (true, true) => format!("{provider} / {prompt}"),
            (false, true) => prompt,
            (_, false) => provider.clone(),
        };
        Entrant { name, task: "", settings: [system.log.folder_and_stem().1.to_owned()].into() }
    });
    tell_apart(&Vec::from_iter(entrants))
}

/// The case that each test of each file is a run of. Every repeat has an index of its own, so a test
/// is known by its group of repeats or, in files from before those, by what it holds.
fn case_names<'a>(systems: &[System<'a>]) -> HashMap<(&'a str, usize), String> {
    let mut tests = BTreeMap::new();
    for System { log, results, .. } in systems {
        for &(test, result) in results {
            tests.entry((log.path.as_str(), test)).or_insert((*log, result));
        }
    }
    let (mut groups, mut alike) = (HashMap::default(), HashMap::default());
    let identified = tests.into_iter().map(|((path, test), (log, result))| {
        let case = result.get("testCase");
        let description = name_of(case.get("description"));
        let vars = case.get("vars").as_str().or(result.get("vars").as_str());
        let content = (description, vars, case.get("assert").as_str());
        let repeat = case.get("options").get("repeat").number().or(log
            .json
            .get("runtimeOptions")
            .get("repeat")
            .number());
        let group = match result.get("repeatGroupId").as_str() {
            Some(group) => group.to_owned(),
            None if repeat == Some(1.0) || (case.is_null() && vars.is_none()) => test.to_string(),
            None => format!("{content:?}"),
        };
        let identity = groups.entry((path, group)).or_insert_with(|| {
            let count =
                alike.entry((path, content.clone())).and_modify(|count| *count += 1).or_insert(0);
            (content, *count)
        });
        ((path, test), identity.clone())
    });
    let identified: Vec<_> = identified.collect();
    let cases = distinct(identified.iter().map(|(_, identity)| identity));
    let described =
        distinct(cases.iter().filter_map(|((description, ..), _)| description.as_ref()));
    let names =
        cases.iter().enumerate().map(|(place, &case)| match described.len() == cases.len() {
            true => (case, described[place].clone()),
            false => (case, format!("test-{}", place + 1)),
        });
    let names: HashMap<_, _> = names.collect();
    identified.iter().map(|(test, identity)| (*test, names[identity].clone())).collect()
}
