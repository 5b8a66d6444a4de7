//! The facts of trials: runs that passed or failed, by scenario, harness and arm.

use std::collections::BTreeMap;

use super::sink::{Sink, name_row};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::Subject;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, RollUp, Working};
use crate::reading::{Harness, Label, Run, Scenario, Series};
use crate::receipt::Mode;
use crate::report::{Comparison, Rollup, RowId, Unit};
use crate::text::distinct;

/// A run, and where it is.
#[derive(Clone, Copy)]
struct Placed<'a> {
    scenario: &'a Scenario,
    series: &'a Series,
    run: &'a Run,
}

impl Placed<'_> {
    fn name(&self) -> String {
        let run = self.run.name.trim_start_matches("run-");
        match (self.series.harness, self.series.arm) {
            (None, None) => format!("{}, run {run}", self.scenario.title),
            _ => format!("{}, {}, run {run}", self.scenario.title, self.series.title()),
        }
    }
}

fn runs_of<'a>(scenario: &'a Scenario, series: &'a Series) -> impl Iterator<Item = Placed<'a>> {
    series.runs.iter().map(move |run| Placed { scenario, series, run })
}

fn files<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> Vec<Evidence> {
    let paths = distinct(scenarios.into_iter().flat_map(|scenario| &scenario.files));
    paths.into_iter().map(|path| Evidence::File { path: path.clone() }).collect()
}

/// Adds how many of some results a label includes.
fn count(list: List, label: Label, results: &[(Placed, Label)], sink: &mut Sink) {
    let counted = results.iter().filter(|(_, result)| label.includes(*result)).count();
    let measure = Measure::Verdicts { list, unit: Unit::Runs, label };
    sink.put(measure, Value::share(counted, results.len()), || {
        marking(Operation::Count, label, results)
    });
}

fn marking(operation: Operation, label: Label, results: &[(Placed, Label)]) -> Working {
    let each = results
        .iter()
        .map(|(at, result)| Working::given(at.name(), *result).marked(label.includes(*result)));
    Working::of(operation, each).read_from(files(results.iter().map(|(at, _)| at.scenario)))
}

fn results<'a>(runs: impl Iterator<Item = Placed<'a>>) -> Vec<(Placed<'a>, Label)> {
    runs.map(|at| (at, at.run.verdict())).collect()
}

fn judged<'a>(scenario: &'a Scenario, series: &'a Series) -> Vec<(Placed<'a>, Label)> {
    results(runs_of(scenario, series).filter(|at| at.run.verdict() != Label::NotMeasured))
}

pub fn comparison(comparison: &Comparison, sink: &mut Sink) {
    let scenarios: Vec<&Scenario> = comparison.scenarios().collect();
    let every_series = scenarios
        .iter()
        .flat_map(|scenario| scenario.series.iter().map(move |series| (scenario, series)));
    let runs: Vec<Placed> =
        every_series.flat_map(|(scenario, series)| runs_of(scenario, series)).collect();
    let scenario_names = || scenarios.iter().map(|scenario| scenario.title.clone()).collect();
    let run_names = || runs.iter().map(Placed::name).collect();
    if comparison.plan.rollup == Rollup::Runs {
        let tally = comparison.tally();
        let results = results(runs.iter().copied());
        for label in tally.labels() {
            count(List::Tally, label, &results, sink);
        }
        sink.total(Measure::Rows, tally.total, run_names);
    }
    sink.total(Measure::Scenarios, scenarios.len(), scenario_names);
    sink.total(Measure::Runs, runs.len(), run_names);
    checks(runs.iter().copied().filter(|at| at.series.arm.is_none()), sink);
}

fn rate(scenario: &Scenario, series: &Series) -> Working {
    marking(Operation::Rate, Label::Passed, &judged(scenario, series))
        .named(series.title(), Measure::Rate.value(series.rate()))
}

fn delta(scenario: &Scenario, harness: Option<Harness>) -> Working {
    let arms = [Mode::WithSkill, Mode::Baseline].into_iter().filter_map(|arm| {
        scenario.series.iter().find(|series| series.harness == harness && series.arm == Some(arm))
    });
    let rates = arms.map(|series| Working { evidence: Vec::new(), ..rate(scenario, series) });
    Working::of(Operation::Difference, rates)
}

pub fn cross_check(scenario: &Scenario) -> Working {
    let deltas = Harness::ALL.iter().filter_map(|&harness| {
        let value = Measure::RateDelta.value(scenario.delta(Some(harness)))?;
        Some(delta(scenario, Some(harness)).named(format!("{harness} Δ"), value).marked(true))
    });
    Working::of(Operation::RollUp(RollUp::CrossCheck), deltas).read_from(files([scenario]))
}

/// A scenario that is in no comparison.
pub fn scenario(scenario: &Scenario, sink: &mut Sink) {
    let id = RowId::of_scenario(scenario);
    sink.scope(&id.key(), |subject| name_row(&id, subject), |sink| of_scenario(scenario, sink));
}

/// Adds a scenario's facts, in a scope that names it.
pub fn of_scenario(scenario: &Scenario, sink: &mut Sink) {
    if scenario.is_logged() {
        sink.put(Measure::Verdict, scenario.cross_check(), || cross_check(scenario));
    }
    for harness in distinct(scenario.series.iter().map(|series| series.harness)) {
        let narrow = |subject: &mut Subject| subject.harness = harness;
        sink.scope(harness.map_or("", Harness::name), narrow, |sink| {
            sink.number(Measure::RateDelta, scenario.delta(harness), || {
                delta(scenario, harness).read_from(files([scenario]))
            });
            for each in scenario.series.iter().filter(|series| series.harness == harness) {
                let narrow = |subject: &mut Subject| subject.arm = each.arm;
                sink.scope(each.arm.map_or("", Mode::slug), narrow, |sink| {
                    series(scenario, each, sink)
                });
            }
        });
    }
}

fn series(scenario: &Scenario, series: &Series, sink: &mut Sink) {
    sink.total(Measure::Runs, series.runs.len(), || {
        runs_of(scenario, series).map(|at| at.name()).collect()
    });
    let judged = judged(scenario, series);
    count(List::Trials, Label::Passed, &judged, sink);
    count(List::Trials, Label::Failed, &judged, sink);
    count(List::Trials, Label::NotMeasured, &results(runs_of(scenario, series)), sink);
    sink.number(Measure::Rate, series.rate(), || rate(scenario, series));
    sink.put(Measure::RateInterval, Value::range(Kind::Rate, series.interval()), || {
        marking(Operation::Wilson, Label::Passed, &judged)
    });
    checks(runs_of(scenario, series), sink);
}

/// Adds how often each check inside some runs held.
fn checks<'a>(runs: impl Iterator<Item = Placed<'a>>, sink: &mut Sink) {
    let mut results: BTreeMap<&str, Vec<(Placed, Label)>> = BTreeMap::new();
    for at in runs {
        for (check, held) in &at.run.checks {
            results
                .entry(check)
                .or_default()
                .push((at, if *held { Label::Passed } else { Label::Failed }));
        }
    }
    for (check, results) in results {
        let narrow = |subject: &mut Subject| subject.check = Some(check.replace('/', " ").into());
        sink.scope(check, narrow, |sink| {
            count(List::Trials, Label::Passed, &results, sink);
            count(List::Trials, Label::Failed, &results, sink);
        });
    }
}
