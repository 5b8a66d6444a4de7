//! One scenario of trials, with every run shown and its counts from its facts.

use serde::Serialize;

use super::{Verdict, caveat_notes};
use crate::fact::{Fact, Facts, Measure, Value};
use crate::reading::{Harness, Label, Question, Run, Scenario, Series};
use crate::report::{Comparison, RowId};
use crate::text::capitalized;
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Trial {
    pub name: String,
    pub verdict: Option<Verdict>,
    pub series: Vec<TrialSeries>,
    /// "role-play +67 points with the skill".
    pub deltas: Vec<String>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct TrialSeries {
    pub title: String,
    /// "2 of 3 held (67%)".
    pub count: String,
    /// "21% to 94%": the rate's 95% interval, if it has a rate.
    pub interval: String,
    pub runs: Vec<TrialRun>,
}

#[derive(Serialize)]
pub struct TrialRun {
    pub verdict: Verdict,
    pub alt: String,
}

impl Trial {
    pub fn all(comparison: &Comparison, ledger: &Ledger) -> Vec<Self> {
        comparison.scenarios().map(|it| Self::of(&comparison.key, it, ledger)).collect()
    }

    /// `owner` is the start of the scenario's keys.
    pub fn of(owner: &str, scenario: &Scenario, ledger: &Ledger) -> Self {
        let facts = Facts::of_scenario(scenario);
        let verdict = facts.iter().find_map(|fact| match fact.value {
            Value::Label(label) if fact.measure == Measure::Verdict => {
                Some(Verdict::plain(label, Question::Other))
            }
            _ => None,
        });
        let deltas = facts.iter().filter(|fact| fact.measure == Measure::RateDelta).map(|fact| {
            let harness = fact.subject.harness.map_or("", Harness::name);
            format!("{harness} {} with the skill", fact.measure.cell(&fact.value)).trim().to_owned()
        });
        Self {
            name: scenario.title.clone(),
            verdict,
            series: scenario.series.iter().map(|series| TrialSeries::of(series, &facts)).collect(),
            deltas: deltas.collect(),
            caveats: caveat_notes(
                ledger.caveats_under(&format!("{owner}/{}", RowId::of_scenario(scenario).key())),
            ),
        }
    }
}

impl TrialSeries {
    fn of(series: &Series, facts: &[Fact]) -> Self {
        let own = facts.iter().filter(|Fact { subject, .. }| {
            (subject.harness, subject.arm) == (series.harness, series.arm)
                && subject.check.is_none()
        });
        let (mut passed, mut rate, mut unjudged) = (String::new(), String::new(), String::new());
        let mut interval = String::new();
        for fact in own {
            match (fact.counted_label(), &fact.value) {
                (Some(Label::Passed), value) => {
                    passed = format!(
                        "{value} {}",
                        if series.harness.is_some() { "held" } else { "passed" }
                    );
                }
                (Some(label @ Label::NotMeasured), &Value::Count { n: n @ 1.., .. }) => {
                    unjudged = format!(", {}", label.after(n));
                }
                (_, value) if fact.measure == Measure::Rate && series.arm.is_some() => {
                    rate = format!(" ({})", value.rounded());
                }
                (_, value) if fact.measure == Measure::RateInterval => interval = value.rounded(),
                _ => {}
            }
        }
        Self {
            title: capitalized(&series.title()),
            count: passed + &rate + &unjudged,
            interval,
            runs: series.runs.iter().map(TrialRun::of).collect(),
        }
    }
}

impl TrialRun {
    fn of(run: &Run) -> Self {
        let failed = run.checks.iter().filter(|(_, held)| !held);
        let failed: String =
            failed.map(|(check, _)| format!("; {} failed", check.replace('/', " "))).collect();
        let name = run.name.trim_start_matches("run-");
        Self {
            verdict: run.verdict().into(),
            alt: format!("Run {name}: {}{failed}", run.verdict().words()),
        }
    }
}
