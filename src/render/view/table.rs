//! Tables, whose every cell is a fact.

use foldhash::HashMap;
use serde::Serialize;

use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Kind, Value};
use crate::project::spec::Reading;
use crate::reading::{Harness, Label, Scenario};
use crate::report::{Column, Comparison, Report, Rollup, RowId};
use crate::text::{capitalized, distinct};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Table {
    pub label: String,
    /// The heading of the verdict column, which names the rule. None if there is no such column.
    pub verdict: Option<String>,
    pub headings: Vec<String>,
    pub rows: Vec<TableRow>,
    /// Whether any cell has a ±.
    pub has_spread: bool,
    pub low_resolution: bool,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct TableRow {
    pub skill: String,
    /// The model and the run, where they tell rows apart.
    pub detail: String,
    /// Whether the row above is of the same skill.
    pub again: bool,
    pub url: String,
    pub verdict: Option<Verdict>,
    pub low_resolution: bool,
    pub caveat: bool,
    pub cells: Vec<String>,
}

/// Where a row's charts are on its report's page. Repeated runs share theirs.
pub fn row_anchor(comparison: &Comparison, id: &RowId) -> String {
    let name = comparison.key.split_once('/').map(|(_, name)| format!("{name}/"));
    name.unwrap_or_default() + &id.series().key()
}

/// The facts of one receipt that a table of receipts shows, under their headings.
const RECEIPT_CELLS: [(&str, &str); 7] = [
    ("Baseline", "baseline"),
    ("With skill", "with-skill"),
    ("Lift", "lift"),
    ("Paired lift", "paired-lift"),
    ("Lost draws", "lost-draws"),
    ("Top variance ratio", "variance-ratio/max"),
    ("Checks", "checks"),
];

fn cells_of(comparison: &Comparison) -> Vec<(String, String)> {
    let owned = |cells: &[(&str, &str)]| {
        cells
            .iter()
            .map(|(heading, key)| ((*heading).to_owned(), (*key).to_owned()))
            .collect::<Vec<_>>()
    };
    let each = |heading: &str, key: &str| {
        comparison
            .column_names
            .iter()
            .map(|name| (format!("{name}{heading}"), format!("{name}/{key}")))
            .collect::<Vec<_>>()
    };
    let moved = owned(&[("Cases up", "cases/improved"), ("Cases down", "cases/regressed")]);
    match (comparison.plan.reading, comparison.plan.rollup) {
        (Reading::Change, _) => [
            owned(&[("Baselines moved", "control/moved")]),
            each("", "with-skill"),
            owned(&[("Move", "delta")]),
            moved,
        ]
        .concat(),
        (_, Rollup::Durability(Label::TierDependent)) => [
            each("", "direction"),
            each(" lift", "lift"),
            each(" baseline", "baseline/mean"),
            owned(&[("Lift shift", "lift-shift")]),
        ]
        .concat(),
        (_, Rollup::Durability(_)) => [
            each("", "direction"),
            each(" lift", "lift"),
            each(" lift per 1k tokens", "lift-per-1k-tokens"),
        ]
        .concat(),
        (_, Rollup::Value) => owned(&[
            ("Lift", "lift"),
            ("Added cost per 1,000 calls", "cost-per-1k"),
            ("Price per 0.01 of lift", "price"),
            ("Added input tokens", "input-delta"),
            ("Added median latency", "latency-delta"),
        ]),
        _ => [owned(&RECEIPT_CELLS), moved].concat(),
    }
}

impl Table {
    /// `rows` are each row's key, and the row without its cells.
    fn new(
        label: String,
        verdict: Option<String>,
        prefix: &str,
        cells: Vec<(String, String)>,
        rows: Vec<(String, TableRow)>,
        ledger: &Ledger,
    ) -> Self {
        let facts: HashMap<String, Value> =
            ledger.facts.under(prefix).into_iter().map(|fact| (fact.key, fact.value)).collect();
        let value = |row: &str, key: &str| {
            let whole = facts.get(&format!("{row}/{}", key.trim_end_matches("/mean")))?;
            Some(
                whole
                    .part("mean")
                    .filter(|_| key.ends_with("/mean"))
                    .unwrap_or_else(|| whole.clone()),
            )
        };
        let cells: Vec<_> = cells
            .into_iter()
            .filter(|(_, key)| rows.iter().any(|(row, _)| value(row, key).is_some()))
            .collect();
        let caveats = caveat_notes(rows.iter().flat_map(|(key, _)| ledger.caveats_under(key)));
        let mut above = None;
        let rows: Vec<_> = rows
            .into_iter()
            .map(|(key, row)| {
                let show = |name: &str| match value(&key, name) {
                    _ if name.starts_with("cases/")
                        && row
                            .verdict
                            .is_some_and(|verdict| verdict.slug == Label::Refused.name()) =>
                    {
                        "–".to_owned()
                    }
                    Some(Value::Count { n, .. }) if name.starts_with("cases/") => n.to_string(),
                    Some(Value::Number(Kind::Number, x)) if name.ends_with("tokens") => {
                        Kind::Move.show(x)
                    }
                    Some(Value::Number(Kind::Number, x)) => Kind::Number.show(x.round()),
                    Some(value) => value.rounded(),
                    None => "–".to_owned(),
                };
                let cells = cells.iter().map(|(_, name)| show(name)).collect();
                let again =
                    above.replace(row.skill.clone()).is_some_and(|skill| skill == row.skill);
                TableRow { cells, again, caveat: !ledger.caveats_under(&key).is_empty(), ..row }
            })
            .collect();
        let headings = cells.into_iter().map(|(heading, _)| heading).collect();
        Self {
            label,
            verdict,
            headings,
            has_spread: rows.iter().flat_map(|row| &row.cells).any(|cell| cell.contains('±')),
            low_resolution: rows.iter().any(|row| row.low_resolution),
            rows,
            caveats,
        }
    }

    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        let rows = comparison.rows.iter().map(|row| {
            let url = format!("{}#{}", report.address(), row_anchor(comparison, &row.id));
            (
                comparison.row_key(row),
                TableRow {
                    verdict: Some(row.verdict.into()),
                    low_resolution: row.is_low_resolution(),
                    ..TableRow::bare(&row.id, url)
                },
            )
        });
        let (label, verdict) = (
            format!("Results of {}", comparison.key),
            format!("Verdict ({})", comparison.plan.rule.title()),
        );
        Self::new(
            label,
            Some(verdict),
            &format!("{}/skill", comparison.key),
            cells_of(comparison),
            rows.collect(),
            ledger,
        )
    }

    /// A column that is in no comparison.
    pub fn of_column(report: &Report, column: &Column, ledger: &Ledger) -> Self {
        let prefix = format!("{}/column/{}", report.id, column.name);
        let rows = column.entries.iter().map(|entry| {
            let id = RowId::of(entry, true);
            (
                format!("{prefix}/{}", id.key()),
                TableRow::bare(&id, receipt_url(&entry.receipt.hash)),
            )
        });
        let cells = RECEIPT_CELLS
            .iter()
            .map(|(heading, key)| ((*heading).to_owned(), (*key).to_owned()))
            .collect();
        Self::new(
            format!("Receipts of {}", column.name),
            None,
            &prefix,
            cells,
            rows.collect(),
            ledger,
        )
    }
}

impl TableRow {
    fn bare(id: &RowId, url: String) -> Self {
        let detail = id
            .model
            .clone()
            .into_iter()
            .chain(id.run.map(|run| format!("run {run}")))
            .collect::<Vec<_>>()
            .join(", ");
        Self {
            skill: id.skill.clone(),
            detail,
            again: false,
            url,
            verdict: None,
            low_resolution: false,
            caveat: false,
            cells: Vec::new(),
        }
    }
}

/// One scenario, with every run shown.
#[derive(Serialize)]
pub struct Trial {
    pub name: String,
    pub verdict: Option<Verdict>,
    pub series: Vec<TrialSeries>,
    /// "role-play Δ +67%".
    pub deltas: Vec<String>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct TrialSeries {
    pub title: String,
    /// "2 of 3 (67%)".
    pub count: String,
    pub runs: Vec<TrialRun>,
}

#[derive(Serialize)]
pub struct TrialRun {
    pub verdict: Verdict,
    pub alt: String,
}

impl Trial {
    /// `owner` is the start of the scenario's keys.
    pub fn of(owner: &str, scenario: &Scenario, ledger: &Ledger) -> Self {
        let drift = scenario.is_logged();
        let series = scenario.series.iter().map(|series| {
            let unjudged = Some(series.count(Label::NotMeasured))
                .filter(|n| *n > 0)
                .map(|n| format!(", {n} not measured"));
            let rate = series
                .rate()
                .filter(|_| series.arm.is_some())
                .map(|rate| format!(" ({})", Kind::Rate.show(rate)));
            let (passed, judged) = (series.count(Label::Passed), series.count(Label::Measured));
            let runs = series.runs.iter().map(|run| {
                let failed: Vec<_> = run
                    .checks
                    .iter()
                    .filter(|(_, held)| !held)
                    .map(|(key, _)| format!("; {} failed", key.replace('/', " ")))
                    .collect();
                TrialRun {
                    verdict: run.verdict().into(),
                    alt: format!(
                        "Run {}: {}{}",
                        run.name.trim_start_matches("run-"),
                        run.verdict().words(),
                        failed.concat()
                    ),
                }
            });
            TrialSeries {
                title: capitalized(&series.title()),
                count: format!(
                    "{passed} of {judged} {}{}{}",
                    if drift { "held" } else { "passed" },
                    rate.unwrap_or_default(),
                    unjudged.unwrap_or_default()
                ),
                runs: runs.collect(),
            }
        });
        let deltas = distinct(scenario.series.iter().map(|series| series.harness))
            .into_iter()
            .filter_map(|harness| {
                let delta = scenario.delta(harness)?;
                Some(
                    format!(
                        "{} Δ {}{}",
                        harness.map_or("", Harness::name),
                        if delta > 0.0 { "+" } else { "" },
                        Kind::Rate.show(delta)
                    )
                    .trim()
                    .to_owned(),
                )
            });
        Self {
            name: scenario.name.clone(),
            verdict: drift.then(|| scenario.cross_check().into()),
            series: series.collect(),
            deltas: deltas.collect(),
            caveats: caveat_notes(ledger.caveats_under(&format!("{owner}/{}", scenario.key))),
        }
    }
}
