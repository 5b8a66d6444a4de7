//! SWE-bench: the harness's report, `<model>.<run>.json`, or the `results.json` of a submission
//! to its leaderboard. The rate is over all instances of the data set, as on that leaderboard.

use std::collections::BTreeSet;

use super::naming::by_path;
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number};
use crate::diagnostic::Diagnostic;
use crate::json::Json;
use crate::reading::{MetricUnit, Score};
use crate::text::distinct;

pub const FORMAT: Format = Format {
    signs: "total_instances resolved_ids no_generation resolved",
    parts: "resolved_instances unresolved_ids empty_patch_ids error_ids incomplete_ids generated no_logs",
    owns: |Log { json, .. }| {
        let is_list = |key| matches!(json.get(key), Json::Array(_));
        (is_list("resolved_ids") && !json.get("total_instances").is_null())
            || (is_list("resolved") && is_list("no_generation"))
    },
    read,
};

const INSTANCE_LIMIT: usize = 100_000;
const RESOLVED: [&str; 2] = ["resolved_ids", "resolved"];
const FAILED: [&str; 4] = ["unresolved_ids", "empty_patch_ids", "generated", "no_generation"];
const UNJUDGED: [&str; 3] = ["error_ids", "incomplete_ids", "no_logs"];

fn ids<'a>(log: &'a Log, lists: &[&str]) -> BTreeSet<&'a str> {
    lists.iter().flat_map(|list| log.json.get(list).items()).filter_map(Json::as_str).collect()
}

fn listed(log: &Log) -> BTreeSet<&str> {
    ids(log, &[&RESOLVED[..], &FAILED, &UNJUDGED].concat())
}

/// How many instances the data set has.
fn total(log: &Log, sheet: &Sheet) -> Result<usize, Diagnostic> {
    let stated = log.json.get("total_instances").number().map(|total| total as usize);
    let whole = log.json.member("generated").map(|_| listed(log).len());
    match stated.or(sheet.column.total).or(whole) {
        Some(total) if total <= INSTANCE_LIMIT => Ok(total),
        Some(_) => Err(log.error("this has more than the limit of 100,000 instances")),
        None => Err(log
            .error("this file lists the instances that were resolved, but not how many there are")
            .help("give the size of the data set in the column, such as `total = 500` for SWE-bench Verified")),
    }
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    sheet.subject = Some("SWE-bench".to_owned());
    let headline = sheet.metric(logs[0], "resolved", Some(MetricUnit::Score))?;
    let totals = logs.iter().map(|log| total(log, sheet)).collect::<Result<Vec<_>, _>>()?;
    let known: BTreeSet<&str> = logs.iter().flat_map(|log| listed(log)).collect();
    let is_one_set = totals.iter().all(|&total| total == totals[0] && total >= known.len());
    let paths: Vec<String> = by_path(logs).iter().map(|name| name.replace("__", "/")).collect();
    let model = |(log, name): (&&Log, &String)| {
        let is_report = log.json.member("resolved_ids").is_some()
            && name.replace('/', "__") == log.folder_and_stem().1;
        // A dot between digits is in a model's version.
        let is_digit = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let dot = name
            .rmatch_indices('.')
            .map(|(at, _)| at)
            .find(|&at| at > 0 && !(is_digit(at - 1) && is_digit(at + 1)));
        name[..dot.filter(|_| is_report).unwrap_or(name.len())].to_owned()
    };
    let models: Vec<String> = logs.iter().zip(&paths).map(model).collect();
    let systems = if distinct(&models).len() == models.len() { &models } else { &paths };
    for ((log, system), total) in logs.iter().zip(systems).zip(totals) {
        let (resolved, failed, unjudged) =
            (ids(log, &RESOLVED), ids(log, &FAILED), ids(log, &UNJUDGED));
        let cases = if is_one_set { known.clone() } else { listed(log) };
        let stated = log.json.get("resolved_instances").number();
        sheet.check(log, "the resolved instances", stated, resolved.len() as f64)?;
        sheet.check(log, "all instances", Some(total as f64), total.max(cases.len()) as f64)?;
        // Those that no file lists were resolved by none, so they pair whatever they are called.
        let unlisted: Vec<String> =
            (1..=total.saturating_sub(cases.len())).map(|n| format!("unlisted-{n}")).collect();
        let lists_all_judged = log.json.member("unresolved_ids").is_some();
        for case in cases.into_iter().chain(unlisted.iter().map(String::as_str)) {
            let is_resolved = resolved.contains(case);
            let is_error = !is_resolved
                && (unjudged.contains(case) || (lists_all_judged && !failed.contains(case)));
            let names = Names { system, case: Some(case), ..Names::default() };
            let score = Some(Score::plain(f64::from(is_resolved)));
            sheet.add(log, names, Run { headline, is_error }, [(headline, score)])?;
        }
    }
    Ok(())
}
