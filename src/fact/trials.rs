//! The facts of a comparison that counts runs.

use std::collections::BTreeMap;

use super::report::counts;
use super::{Basis, Kind, Sink, Value};
use crate::reading::{Harness, Label, Run, Scenario, Series};
use crate::report::{Comparison, Rollup};
use crate::text::distinct;

pub fn emit<'a>(comparison: &'a Comparison, sink: &mut Sink<'a, '_>) {
    let scenarios = &comparison.scenarios[..];
    let whole = Basis::Trials(comparison, scenarios);
    counts("tally", whole, || comparison.tally(), sink);
    sink.scope("", whole, |sink| {
        sink.put("rows", "what the tally counts", Value::count(comparison.tally().total));
        sink.put("scenarios", "the scenarios, or sets of runs", Value::count(scenarios.len()));
        sink.put(
            "runs",
            "every run, judged or not",
            Value::count(scenarios.iter().flat_map(Scenario::runs).count()),
        );
        checks(
            scenarios
                .iter()
                .flat_map(|scenario| &scenario.series)
                .filter(|series| series.arm.is_none())
                .flat_map(|series| &series.runs),
            sink,
        );
    });
    for scenario in scenarios {
        let basis = Basis::Trials(comparison, std::slice::from_ref(scenario));
        sink.scope(&scenario.key, basis, |sink| {
            if comparison.plan.rollup == Rollup::CrossCheck {
                sink.put("verdict", "the cross-check of the two harnesses", scenario.cross_check());
            }
            for harness in distinct(scenario.series.iter().map(|series| series.harness)) {
                sink.scope(harness.map_or("", Harness::name), basis, |sink| {
                    sink.put(
                        "delta",
                        "the with-skill rate minus the baseline's",
                        Value::number(Kind::Rate, scenario.delta(harness)),
                    );
                    for series in scenario.series.iter().filter(|series| series.harness == harness)
                    {
                        sink.scope(series.arm.map_or("", |arm| arm.slug()), basis, |sink| {
                            of_series(series, sink)
                        });
                    }
                });
            }
        });
    }
}

fn of_series(series: &Series, sink: &mut Sink) {
    let judged = |label| Value::share(series.count(label), series.count(Label::Measured));
    sink.put("runs", "every run, judged or not", Value::count(series.runs.len()));
    sink.put("passed", "the judged runs that passed, or held", judged(Label::Passed));
    sink.put("failed", "the judged runs that did not", judged(Label::Failed));
    sink.put(
        "not-measured",
        "the runs with no judgement",
        Value::share(series.count(Label::NotMeasured), series.runs.len()),
    );
    sink.put(
        "rate",
        "the share of judged runs that passed, or held",
        Value::number(Kind::Rate, series.rate()),
    );
    checks(series.runs.iter(), sink);
}

fn checks<'r>(runs: impl Iterator<Item = &'r Run>, sink: &mut Sink) {
    let mut results: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (key, passed) in runs.flat_map(|run| &run.checks) {
        let (held, all) = results.entry(key).or_default();
        (*held, *all) = (*held + usize::from(*passed), *all + 1);
    }
    for (key, (held, all)) in results {
        sink.put(
            &format!("{key}/passed"),
            "the runs in which this check held",
            Value::share(held, all),
        );
        sink.put(
            &format!("{key}/failed"),
            "the runs in which this check did not hold",
            Value::share(all - held, all),
        );
    }
}
