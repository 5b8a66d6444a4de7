//! Results of trials that hang on one run, on lost runs or on chance.

use crate::diagnostic::Code;
use crate::reading::{Harness, Label, Question, Scenario};
use crate::report::Caution;
use crate::text::{counted, distinct};

/// `place` names the comparison, where a report has several.
pub fn cautions(scenarios: &[&Scenario], place: &str) -> Vec<Caution> {
    let fragile: Vec<_> = scenarios.iter().copied().filter_map(without_one_run).collect();
    let unsteady: Vec<_> = scenarios.iter().copied().filter_map(unsteady).collect();
    let mut series = scenarios.iter().flat_map(|scenario| &scenario.series);
    let was_repeated = series.any(|series| series.count(Label::Measured) > 1);
    let found = [
        (!was_repeated).then(|| {
            let summary = format!("Nothing{place} was run twice, so no result is known to repeat.");
            Caution::new(Code::SingleAnswer, summary)
        }),
        Caution::listing(
            Code::FragileResult,
            format!(
                "{}{place} would change if one run were left out.",
                counted(fragile.len(), "result")
            ),
            fragile,
        ),
        Caution::listing(
            Code::FragileResult,
            format!("The same setup{place} both passed and failed, so one run settles nothing."),
            unsteady,
        ),
        Caution::listing(
            Code::FragileResult,
            format!(
                "The rates with the skill and without{place} are within noise: their 95% intervals overlap."
            ),
            pairs_of_arms(scenarios, Scenario::is_within_noise),
        ),
        Caution::listing(
            Code::LostDraw,
            format!("Which arm did better{place} could change if every run had been judged."),
            pairs_of_arms(scenarios, Scenario::hangs_on_lost_runs),
        ),
    ];
    found.into_iter().flatten().collect()
}

/// Each scenario and harness of which `holds` is true, with the counts of its two arms.
fn pairs_of_arms(
    scenarios: &[&Scenario],
    holds: fn(&Scenario, Option<Harness>) -> bool,
) -> Vec<String> {
    let mut found = Vec::new();
    for scenario in scenarios {
        for harness in distinct(scenario.series.iter().map(|series| series.harness)) {
            if let Some(arms) = scenario.arms(harness)
                && holds(scenario, harness)
            {
                let [without, with] = arms.map(|arm| {
                    format!("{} of {}", arm.count(Label::Passed), arm.count(Label::Measured))
                });
                let harness = harness.map(|harness| format!(" ({harness})")).unwrap_or_default();
                found.push(format!(
                    "{}{harness}: {with} with the skill, and {without} without",
                    scenario.title
                ));
            }
        }
    }
    found
}

/// What a scenario says of the skill, if it has both arms: its drift verdict, or which arm did better.
fn result(scenario: &Scenario) -> Option<&'static str> {
    if scenario.is_logged() {
        return Some(scenario.cross_check().plain(Question::Other));
    }
    Some(match scenario.delta(None)? {
        delta if delta > 0.0 => "passes more often with the skill",
        delta if delta < 0.0 => "passes less often with the skill",
        _ => "passes as often with the skill",
    })
}

/// The first run that a scenario's result changes without, in words.
fn without_one_run(scenario: &Scenario) -> Option<String> {
    let whole = result(scenario)?;
    let mut rest = scenario.clone();
    for (place, series) in scenario.series.iter().enumerate() {
        // Any two runs that passed have the same part in a rate, so one of each kind is tried.
        for verdict in [Label::Passed, Label::Failed] {
            let Some(at) = series.runs.iter().position(|run| run.verdict() == verdict) else {
                continue;
            };
            let run = rest.series[place].runs.remove(at);
            let changed = result(&rest).unwrap_or(Label::NotMeasured.words());
            if changed != whole {
                return Some(format!(
                    "{}: “{whole}” becomes “{changed}” without one run that {} ({})",
                    scenario.title,
                    verdict.words(),
                    series.title()
                ));
            }
            rest.series[place].runs.insert(at, run);
        }
    }
    None
}

/// A scenario without arms has no result but its runs' own, which are fragile if they disagree.
fn unsteady(scenario: &Scenario) -> Option<String> {
    let series = scenario.series.iter().find(|series| series.arm.is_none())?;
    let (passed, failed) = (series.count(Label::Passed), series.count(Label::Failed));
    (passed > 0 && failed > 0)
        .then(|| format!("{}: {passed} passed and {failed} failed", scenario.title))
}
