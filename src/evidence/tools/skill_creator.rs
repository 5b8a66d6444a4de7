//! skill-creator's `benchmark.json`, or the gradings of its workspace:
//!
//! ```text
//! iteration-2/<case>/with_skill/run-1/grading.json      the run-N folder is optional
//! ```

use super::naming::ArmKind;
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::Diagnostic;
use crate::json::Json;
use crate::reading::{MetricUnit, Score};
use crate::text::distinct;

pub const FORMAT: Format = Format {
    signs: "runs.configuration runs.result expectations.passed",
    parts: "metadata.skill_name runs.eval_id runs.eval_name runs.run_number run_summary.*.*.mean \
        summary.passed summary.total",
    owns: |Log { json, path, .. }| {
        is_benchmark(json)
            || (matches!(json.get("expectations"), Json::Array(_)) && place(path).is_some())
    },
    read,
};

/// Its means are of rates that were rounded to two places, and are often rounded so themselves.
const ROUNDING: f64 = 0.0101;

fn is_benchmark(json: &Json) -> bool {
    json.get("runs").items().first().is_some_and(|run| {
        run.get("configuration").as_str().is_some() && matches!(run.get("result"), Json::Object(_))
    })
}

/// The case, the arm and the run that a grading's path names.
fn place(path: &str) -> Option<[&str; 3]> {
    let parts: Vec<&str> = path.split('/').collect();
    let found = match parts[..] {
        [.., case, arm, run, "grading.json"] if run.starts_with("run-") => [case, arm, &run[4..]],
        [.., case, arm, "grading.json"] if !arm.starts_with("run-") => [case, arm, "1"],
        _ => return None,
    };
    // What a model was given or wrote is no result, whatever it is called.
    (!found.iter().any(|part| ["inputs", "outputs"].contains(part))).then_some(found)
}

/// Of the files that skill-creator wrote, those to read: a benchmark, or else the gradings of cases
/// in arms. Each iteration tests another text of the skill, so only the last that is graded counts.
pub fn workspace_files<'p>(paths: &[&'p str]) -> Vec<&'p str> {
    let iteration = |path: &str| {
        path.split('/').find_map(|part| part.strip_prefix("iteration-")?.parse::<u32>().ok())
    };
    let choices =
        distinct(paths.iter().map(|path| iteration(path))).into_iter().filter_map(|number| {
            let own = || paths.iter().copied().filter(move |path| iteration(path) == number);
            let benchmarks: Vec<&str> = own().filter(|path| place(path).is_none()).collect();
            if !benchmarks.is_empty() {
                return Some(((true, number), benchmarks));
            }
            let count =
                |role: usize| distinct(own().filter_map(|path| Some(place(path)?[role]))).len();
            let has_known_arm =
                own().filter_map(place).any(|[_, arm, _]| ArmKind::of(arm) != ArmKind::Other);
            let gradings = own().filter(|path| place(path).is_some()).collect();
            (has_known_arm || (count(0) > 1 && count(1) > 1))
                .then_some(((count(1) > 1, number), gradings))
        });
    choices.max_by_key(|(order, _)| *order).map(|(_, files)| files).unwrap_or_default()
}

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let headline = sheet.metric(logs[0], "pass rate", Some(MetricUnit::Score))?;
    let run = Run { headline, is_error: false };
    match logs.iter().filter(|log| is_benchmark(&log.json)).collect::<Vec<_>>()[..] {
        [] => logs.iter().try_for_each(|log| grading(log, run, sheet)),
        [log] => benchmark(log, run, sheet),
        [_, second, ..] => Err(second.error("this is a second benchmark").help("name one file")),
    }
}

fn share(passed: Option<f64>, total: Option<f64>) -> Option<Score> {
    Some(Score { value: passed?, of: Some(total.filter(|total| *total > 0.0)?) })
}

/// A check that was not judged is left out, unless the grading's own total counts it.
fn grading(log: &Log, run: Run, sheet: &mut Sheet) -> Result<(), Diagnostic> {
    let Some([case, system, number]) = place(&log.path) else { return Ok(()) };
    let (checks, summary) = (log.json.get("expectations").items(), log.json.get("summary"));
    if checks
        .iter()
        .any(|check| !matches!(check.member("passed"), Some((_, Json::Bool(_) | Json::Null))))
    {
        return Err(log.error("`passed` of each expectation must be true, false or null"));
    }
    let judged: Vec<bool> =
        checks.iter().filter_map(|check| check.get("passed").as_bool()).collect();
    let passed = judged.iter().filter(|passed| **passed).count() as f64;
    let stated = summary.get("total").number();
    let total =
        if stated == Some(checks.len() as f64) { checks.len() } else { judged.len() } as f64;
    sheet.check(log, "the checks that passed", summary.get("passed").number(), passed)?;
    sheet.check(log, "all checks", stated, total)?;
    let names = Names { system, case: Some(case), run: Some(number), group: None };
    sheet.add(log, names, run, [(run.headline, share(Some(passed), Some(total)))])
}

fn benchmark<'a>(log: &'a Log, run: Run, sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    // The name is left as `<skill-name>` unless the author passes one.
    sheet.subject =
        name_of(log.json.get("metadata").get("skill_name")).filter(|name| !name.starts_with('<'));
    let runs = log.json.get("runs").items();
    let count = |field| distinct(runs.iter().map(|own| name_of(own.get(field)))).len();
    let has_names = runs.iter().all(|own| !own.get("eval_name").is_null())
        && count("eval_name") >= count("eval_id");
    let mut further = Vec::new();
    for (field, title, unit) in
        [("time_seconds", "time", Some(MetricUnit::Seconds)), ("tokens", "tokens", None)]
    {
        // It writes 0 for what was not measured.
        if runs
            .iter()
            .all(|own| own.get("result").get(field).number().is_some_and(|value| value > 0.0))
        {
            further.push((field, sheet.metric(log, title, unit)?));
        }
    }
    for own in runs {
        let name = |field| {
            name_of(own.get(field)).ok_or_else(|| log.error(format!("a run has no `{field}`")))
        };
        let (system, case) =
            (name("configuration")?, name(if has_names { "eval_name" } else { "eval_id" })?);
        let number = name("run_number").ok();
        let value = |field| own.get("result").get(field).number();
        let score = share(value("passed"), value("total"));
        let values =
            further.iter().map(|&(field, metric)| (metric, value(field).map(Score::plain)));
        let values = values.chain([(run.headline, score.or(value("pass_rate").map(Score::plain)))]);
        let names =
            Names { system: &system, case: Some(&case), run: number.as_deref(), group: None };
        sheet.add(log, names, run, values)?;
    }
    for (system, summary) in log.json.get("run_summary").members() {
        let mean = summary.get("pass_rate").get("mean").number().filter(|_| system != "delta");
        let stated = sheet.state(log, Names { system, ..Names::default() }, run.headline, mean);
        stated.tolerance = ROUNDING;
    }
    Ok(())
}
