//! The result of Claude Code's plugin eval. A run that timed out, or whose paid graders were
//! skipped, keeps the score that it was given.

use super::naming::by_path;
use super::sheet::{Names, Run, Sheet};
use super::{Format, Log, Number, name_of};
use crate::diagnostic::Diagnostic;
use crate::json::Json;
use crate::reading::{MetricUnit, Score};

pub const FORMAT: Format = Format {
    signs: "cases.arms.*.passed",
    parts: "partial partialReason suite.plugins.name cases.name cases.aggregates \
        cases.arms.*.score cases.arms.*.costUsd cases.arms.*.durationSeconds cases.arms.*.error# \
        cases.arms.*.skippedPaidGraders",
    owns: |Log { json, .. }| {
        let first = json.get("cases").items().first();
        first.is_some_and(|case| matches!(case.get("arms").get("with"), Json::Array(_)))
    },
    read,
};

/// A field of a run, its title and its unit, and the field of a case that has its mean.
const METRICS: [(&str, &str, MetricUnit, Option<&str>); 4] = [
    ("score", "score", MetricUnit::Score, Some("score")),
    ("passed", "pass rate", MetricUnit::Score, Some("passRate")),
    ("costUsd", "cost", MetricUnit::Money, None),
    ("durationSeconds", "time", MetricUnit::Seconds, None),
];

fn read<'a>(logs: &[&'a Log], sheet: &mut Sheet<'a>) -> Result<(), Diagnostic> {
    let metrics =
        METRICS.iter().map(|(_, title, unit, _)| sheet.metric(logs[0], title, Some(*unit)));
    let metrics: Vec<usize> = metrics.collect::<Result<_, _>>()?;
    for (&log, file) in logs.iter().zip(by_path(logs)) {
        let plugins = log.json.get("suite").get("plugins").items().iter();
        let plugins: Vec<String> =
            plugins.filter_map(|plugin| name_of(plugin.get("name"))).collect();
        let plugin = if plugins.is_empty() { "plugin".to_owned() } else { plugins.join("+") };
        // Each of several files is a group, since it may be of another plugin, model or day.
        let group = if logs.len() > 1 { file } else { plugin };
        if log.json.get("partial").as_bool() == Some(true) {
            sheet.stopped_early(
                log,
                log.json.get("partialReason").as_str().unwrap_or("no reason is given"),
            );
        }
        for case in log.json.get("cases").items() {
            let id = name_of(case.get("name")).ok_or_else(|| log.error("a case has no `name`"))?;
            for (system, ending) in [("without", "Without"), ("with", "")] {
                let names = Names { system, group: Some(&group), case: Some(&id), run: None };
                let runs = case.get("arms").get(system).items();
                for (number, run) in (1..).zip(runs) {
                    let headline = metrics[usize::from(run.member("score").is_none())];
                    let is_error = !run.get("error").is_null()
                        || run.get("skippedPaidGraders").as_bool() == Some(true);
                    let values = METRICS.iter().zip(&metrics).map(|((field, ..), &metric)| {
                        (metric, run.get(field).number().map(Score::plain))
                    });
                    sheet.add(
                        log,
                        Names { run: Some(&format!("{number}")), ..names },
                        Run { headline, is_error },
                        values,
                    )?;
                }
                for ((.., mean), &metric) in
                    METRICS.iter().zip(&metrics).filter(|_| !runs.is_empty())
                {
                    let stated = mean.and_then(|mean| {
                        case.get("aggregates").get(&format!("{mean}{ending}")).number()
                    });
                    sheet.state(log, names, metric, stated);
                }
            }
        }
    }
    Ok(())
}
