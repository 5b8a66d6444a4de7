//! Tables, whose every cell is a fact.

use serde::Serialize;

use super::fields::{Field, coverage, fields_of, only_case, receipt_fields};
use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, Measure, Value};
use crate::render::address::row_url;
use crate::report::{Column, Comparison, Entry, Method, Report, Row, RowId};
use crate::text::distinct;
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Table {
    pub label: String,
    /// The heading over the rows' names.
    pub first: &'static str,
    /// The heading of the verdict column. None if there is no such column.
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

#[derive(Default, Serialize)]
pub struct TableRow {
    /// The name of the skill, or of whatever else the row is of.
    pub skill: String,
    /// The model and the run, where they tell rows apart.
    pub detail: String,
    /// Whether the row above is of the same skill.
    pub again: bool,
    /// Empty if there is nowhere to lead to.
    pub url: String,
    /// Its id, where links to its row lead here.
    pub anchor: Option<String>,
    pub verdict: Option<Verdict>,
    pub low_resolution: bool,
    /// Whether its interval rests on too few cases to mean much.
    pub few_cases: bool,
    pub caveat: bool,
    /// What else keeps it from being like the other rows.
    pub remark: Option<String>,
    /// Why it is in no tally.
    pub uncounted: Option<String>,
    pub cells: Vec<String>,
    /// In a table of cases, one for each of the first two cells.
    pub sides: Vec<CaseSide>,
}

#[derive(Serialize)]
pub struct CaseSide {
    /// Where its scores are, if it has any.
    pub url: Option<String>,
    /// The start of the judge's reason, or nothing.
    pub reason: String,
}

/// A sentence for each side that was run once, where the other was repeated.
fn run_once(report: &Report, comparison: &Comparison) -> Vec<String> {
    if !comparison.plan.has_sides() || comparison.every_row().all(|row| row.id.run.is_none()) {
        return Vec::new();
    }
    let columns = report.columns_of(comparison);
    let single = columns.filter(|column| column.entries().iter().all(|entry| entry.run.is_none()));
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
        fields.retain(|field| {
            field.is_fixed() || drafts.iter().any(|draft| field.find(&draft.facts).is_some())
        });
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
            first: "Skill",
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

    /// A line for each row of a comparison, with these of its facts.
    pub fn of_fields(
        report: &Report,
        comparison: &Comparison,
        label: &str,
        verdict: Option<String>,
        fields: Vec<Field>,
        ledger: &Ledger,
    ) -> Self {
        let drafts = comparison.shown_rows().into_iter().map(|row| {
            let bare = TableRow::bare(&row.id, row_url(report, comparison, &row.id));
            let row_view =
                if verdict.is_some() { bare.with_verdict(comparison, row) } else { bare };
            Draft {
                key: comparison.row_key(row),
                facts: Facts::of_row(report, comparison, row),
                row: row_view,
            }
        });
        let drafts = drafts.collect();
        Self::new(
            format!("{label}: {}", report.title_of(comparison)),
            verdict,
            fields,
            drafts,
            ledger,
        )
    }

    /// A comparison's results. Trials have theirs run by run, and no table.
    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<Self> {
        let asked = comparison.question().words().unwrap_or("Verdict").to_owned();
        let (first, verdict, notes) = match &comparison.method {
            Method::Trials => return None,
            Method::Bands(_) => ("Skill", asked, run_once(report, comparison)),
            Method::Paired(_) => ("Skill", asked, vec![
                "Each arm is the mean of its case means, over the paired cases. Relative is the difference as a share of the first arm.".to_owned(),
            ]),
            Method::Ranking(board) => ("Model", "Against the leader".to_owned(), super::board::notes(board)),
        };
        let table = Self::of_fields(
            report,
            comparison,
            "Results",
            Some(verdict),
            fields_of(report, comparison),
            ledger,
        );
        let notes: Vec<_> = table.note.iter().cloned().chain(notes).collect();
        Some(Self { first, note: (!notes.is_empty()).then(|| notes.join(" ")), ..table })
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
        Self { skill: id.name.clone(), detail: detail.join(", "), url, ..Self::default() }
    }

    fn with_verdict(mut self, comparison: &Comparison, row: &Row) -> Self {
        if let Some((board, model)) = comparison.board().zip(row.standing()) {
            (self.skill, self.remark) =
                (model.title.clone(), super::board::remark(board, row, model));
        }
        Self {
            verdict: Some(Verdict::of_row(comparison, row)),
            low_resolution: row.is_low_resolution(),
            few_cases: row.paired().is_some_and(|own| own.pairing.has_few_cases()),
            uncounted: row.uncounted.clone(),
            ..self
        }
    }
}
