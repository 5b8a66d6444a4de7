//! Tables, whose every cell is a fact.

use serde::Serialize;

use super::fields::{Field, coverage, fields_of, only_case, receipt_fields};
use super::paired::PairedParts;
use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, Measure, Value};
use crate::reading::Arms;
use crate::report::{Column, Comparison, Entry, Report, RowId};
use crate::text::distinct;
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Table {
    pub label: String,
    /// The heading of the verdict column, which names the rule. None if there is no such column.
    pub verdict: Option<String>,
    pub headings: Vec<String>,
    /// How many of the headings, from the first, are over numbers. The rest are over verdicts.
    pub numbers: usize,
    pub rows: Vec<TableRow>,
    /// Whether any cell has a ± that is across a suite's case means.
    pub has_spread: bool,
    pub low_resolution: bool,
    /// How to read it.
    pub note: Option<String>,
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
    /// Whether its interval rests on too few cases to mean much.
    pub few_cases: bool,
    pub caveat: bool,
    /// Why it is in no tally.
    pub uncounted: Option<String>,
    pub cells: Vec<String>,
}

/// Where a row's charts are on its report's page. Repeated runs share theirs.
pub fn row_anchor(comparison: &Comparison, id: &RowId) -> String {
    let row = id.series().key();
    if comparison.is_headline { row } else { format!("{}/{row}", comparison.plan.name) }
}

pub fn row_url(report: &Report, comparison: &Comparison, id: &RowId) -> String {
    format!("{}#{}", report.address(), row_anchor(comparison, id))
}

/// A sentence for each side that was run once, where the other was repeated.
fn run_once(report: &Report, comparison: &Comparison) -> Vec<String> {
    if !comparison.plan.is_paired() || comparison.every_row().all(|row| row.id.run.is_none()) {
        return Vec::new();
    }
    let columns = report.columns_of(comparison);
    let single = columns.filter(|column| column.entries.iter().all(|entry| entry.run.is_none()));
    let sentence = |column: &Column| {
        format!("“{}” was run once, and that one result stands beside each run.", column.heading())
    };
    single.map(sentence).collect()
}

/// A row before it has its cells.
struct Draft {
    key: String,
    facts: Vec<Fact>,
    row: TableRow,
}

impl Table {
    fn new(
        label: String,
        verdict: Option<String>,
        mut fields: Vec<Field>,
        drafts: Vec<Draft>,
        ledger: &Ledger,
    ) -> Self {
        fields.retain(|field| drafts.iter().any(|draft| field.find(&draft.facts).is_some()));
        let caveats =
            caveat_notes(drafts.iter().flat_map(|draft| ledger.caveats_under(&draft.key)));
        let cells = drafts
            .iter()
            .flat_map(|draft| fields.iter().filter_map(|field| field.find(&draft.facts)));
        let has_spread = cells.clone().any(|fact| matches!(fact.value, Value::Band(..)));
        let mut notes = Vec::new();
        let spreads = distinct(
            cells.clone().filter_map(|fact| Some(only_case(fact, ledger)?.spread.words())),
        );
        if !spreads.is_empty() {
            let spreads = spreads.join(", or of ");
            notes.push(format!(
                "Where a suite has one case, ± is one standard deviation of {spreads}."
            ));
        }
        let partial = distinct(cells.filter_map(|fact| coverage(fact, ledger)));
        if !partial.is_empty() {
            notes.push(format!(
                "‡Over only {} cases, so it is not the same measure as a score over other cases.",
                partial.join(" or ")
            ));
        }
        let mut rows: Vec<TableRow> = Vec::new();
        for Draft { key, facts, row } in drafts {
            rows.push(TableRow {
                cells: fields.iter().map(|field| field.cell(&facts, ledger)).collect(),
                again: rows.last().is_some_and(|above| above.skill == row.skill),
                caveat: !ledger.caveats_under(&key).is_empty(),
                ..row
            });
        }
        Self {
            label,
            verdict,
            numbers: fields
                .iter()
                .filter(|field| !matches!(field.measure, Measure::PairVerdict(_)))
                .count(),
            headings: fields.iter().map(Field::heading).collect(),
            has_spread,
            low_resolution: rows.iter().any(|row| row.low_resolution),
            rows,
            note: (!notes.is_empty()).then(|| notes.join(" ")),
            caveats,
        }
    }

    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        if let Some(parts) = PairedParts::of(report, comparison, ledger) {
            return parts.table();
        }
        let drafts = comparison.shown_series().into_iter().flatten().map(|row| {
            let url = row_url(report, comparison, &row.id);
            Draft {
                key: comparison.row_key(row),
                facts: Facts::of_row(report, comparison, row),
                row: TableRow {
                    verdict: Some(row.verdict.into()),
                    low_resolution: row.is_low_resolution(),
                    uncounted: row.uncounted.clone(),
                    ..TableRow::bare(&row.id, url)
                },
            }
        });
        let label = format!("Results: {}", report.title_of(comparison));
        let what = match comparison.plan.arms {
            Arms::LIFT => "Verdict".to_owned(),
            arms => crate::text::capitalized(&arms.words()),
        };
        let verdict = format!("{what} ({})", comparison.plan.rule.title());
        let mut table = Self::new(
            label,
            Some(verdict),
            fields_of(report, comparison),
            drafts.collect(),
            ledger,
        );
        let notes: Vec<_> =
            table.note.take().into_iter().chain(run_once(report, comparison)).collect();
        table.note = (!notes.is_empty()).then(|| notes.join(" "));
        table
    }

    /// Some receipts of a column that is in no comparison.
    pub fn of_column(
        report: &Report,
        column: &Column,
        entries: &[&Entry],
        ledger: &Ledger,
    ) -> Self {
        let drafts = entries.iter().map(|entry| {
            let id = RowId::of(entry, true);
            Draft {
                key: format!("{}/{}", report.column_key(column), id.key()),
                facts: Facts::of_untallied(report, column, entry),
                row: TableRow {
                    uncounted: entry.receipt.withdrawn.clone(),
                    ..TableRow::bare(&id, receipt_url(&entry.receipt.hash))
                },
            }
        });
        Self::new(
            format!("Receipts of {}", column.heading()),
            None,
            receipt_fields(),
            drafts.collect(),
            ledger,
        )
    }
}

impl TableRow {
    pub fn bare(id: &RowId, url: String) -> Self {
        let detail: Vec<_> =
            id.model.clone().into_iter().chain(id.run.map(|run| format!("run {run}"))).collect();
        Self {
            skill: id.skill.clone(),
            detail: detail.join(", "),
            again: false,
            url,
            verdict: None,
            low_resolution: false,
            caveat: false,
            few_cases: false,
            uncounted: None,
            cells: Vec::new(),
        }
    }
}
