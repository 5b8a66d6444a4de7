//! Tables, whose every cell is a fact.

use serde::Serialize;

use super::paired::PairedParts;
use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, List, Measure, Name, Value};
use crate::project::spec::Reading;
use crate::reading::{Arms, ControlKind, Label};
use crate::receipt::{Band, Mode, Spread};
use crate::report::{Column, Comparison, Entry, Report, Rollup, RowId, Unit};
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

/// Which fact of each row a table's column shows.
#[derive(Clone)]
struct Field {
    measure: Measure,
    arm: Option<Mode>,
    /// One of the report's columns, where a row has several.
    side: Option<Name>,
    /// What readers see that column called.
    side_heading: String,
}

impl Field {
    fn of(measure: Measure) -> Self {
        Self { measure, arm: None, side: None, side_heading: String::new() }
    }

    fn score(arm: Mode) -> Self {
        Self { arm: Some(arm), ..Self::of(Measure::Score) }
    }

    fn cases(label: Label) -> Self {
        Self::of(Measure::Verdicts { list: List::Cases, unit: Unit::Cases, label })
    }

    fn heading(&self) -> String {
        let heading = self.measure.heading(self.arm);
        match (&self.side, self.measure) {
            (Some(_), _) => format!("{heading}, {}", self.side_heading),
            (None, Measure::Move) => format!("{heading} with skill"),
            (None, _) => heading,
        }
    }

    fn find<'f>(&self, facts: &'f [Fact]) -> Option<&'f Fact> {
        // A refused or withdrawn row's cases were never read, so a count of them would mislead.
        let is_refused = |fact: &Fact| {
            fact.measure == Measure::Verdict
                && matches!(fact.value, Value::Label(Label::Refused | Label::Withdrawn))
        };
        if self.measure.counted_label().is_some() && facts.iter().any(is_refused) {
            return None;
        }
        facts.iter().find(|fact| {
            (fact.measure, fact.subject.arm) == (self.measure, self.arm)
                && (self.side.is_none() || fact.subject.column == self.side)
        })
    }

    fn cell(&self, facts: &[Fact], ledger: &Ledger) -> String {
        let Some(fact) = self.find(facts) else { return "–".to_owned() };
        let mark = if coverage(fact, ledger).is_some() { "‡" } else { "" };
        shown(fact, ledger) + mark
    }
}

/// A fact of a receipt or a row, as a table has it.
pub fn shown(fact: &Fact, ledger: &Ledger) -> String {
    fact.measure.cell(Value::band(only_case(fact, ledger)).as_ref().unwrap_or(&fact.value))
}

/// "6 of 7", if `fact` is a suite's score that leaves out some of its cases.
fn coverage(fact: &Fact, ledger: &Ledger) -> Option<String> {
    if fact.measure != Measure::Score {
        return None;
    }
    let receipt = &ledger.facts.archive.get(fact.subject.receipt.as_ref()?)?.receipt;
    let scored = receipt.aggregated(fact.subject.arm?).count();
    let cases = receipt.cases.iter().filter(|case| !case.is_judge_only()).count();
    (scored < cases).then(|| format!("{scored} of {cases}"))
}

/// The band of the one case that a suite's score is over, if `fact` is such a score. One case mean
/// has no spread, so the case's own is shown.
fn only_case(fact: &Fact, ledger: &Ledger) -> Option<Band> {
    let (Measure::Score, Value::Number(..)) = (fact.measure, &fact.value) else { return None };
    let receipt = &ledger.facts.archive.get(fact.subject.receipt.as_ref()?)?.receipt;
    let arm = fact.subject.arm?;
    let (case, _) = receipt.aggregated(arm).next()?;
    case.band(arm).filter(|band| band.spread != Spread::None)
}

/// What a table of receipts shows of each.
fn receipt_fields() -> Vec<Field> {
    use Measure::*;
    let scores = [Mode::Baseline, Mode::WithSkill].map(Field::score);
    scores
        .into_iter()
        .chain([Lift, PairedLift, LostDraws, TopVarianceRatio, Checks].map(Field::of))
        .collect()
}

fn fields_of(report: &Report, comparison: &Comparison) -> Vec<Field> {
    use Measure::*;
    let one = |measure| vec![Field::of(measure)];
    let each_side = |field: Field| -> Vec<Field> {
        report
            .columns_of(comparison)
            .map(|column| Field {
                side: Some(column.name.clone()),
                side_heading: column.heading().to_owned(),
                ..field.clone()
            })
            .collect()
    };
    let moved = vec![Field::cases(Label::Improved), Field::cases(Label::Regressed)];
    let sides = [each_side(Field::of(Direction)), each_side(Field::of(Lift))].concat();
    match (comparison.plan.reading, comparison.plan.rollup) {
        (Reading::Change, _) => {
            let delta = Field { arm: Some(Mode::WithSkill), ..Field::of(Move) };
            let control = match comparison.plan.control {
                ControlKind::None => Vec::new(),
                _ => [one(ControlMoved), each_side(Field::score(Mode::Baseline))].concat(),
            };
            [control, each_side(Field::score(Mode::WithSkill)), vec![delta], moved].concat()
        }
        (_, Rollup::Durability(Label::TierDependent)) => {
            [sides, each_side(Field::score(Mode::Baseline)), one(LiftShift)].concat()
        }
        (_, Rollup::Durability(_)) => [sides, each_side(Field::of(LiftPer1kTokens))].concat(),
        (_, Rollup::Value) => {
            let costs = [CostPer1k, Price, InputDelta, LatencyDelta].map(Field::of);
            [one(Lift), moved, costs.into()].concat()
        }
        _ if comparison.plan.arms != Arms::LIFT => {
            let scores = [Mode::Baseline, Mode::Placebo, Mode::WithSkill].map(Field::score);
            let difference = Field::of(Difference(comparison.plan.arms));
            let others = Arms::ALL.map(|arms| Field::of(PairVerdict(arms)));
            scores.into_iter().chain([difference, Field::of(LostDraws)]).chain(others).collect()
        }
        _ => [receipt_fields(), moved].concat(),
    }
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
