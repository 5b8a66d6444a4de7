//! Tables, whose every cell is a fact.

use serde::Serialize;

use super::paired::PairedParts;
use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, List, Measure, Name, Part, Value};
use crate::project::spec::Reading;
use crate::reading::{Arms, Label};
use crate::receipt::Mode;
use crate::report::{Column, Comparison, Report, Rollup, RowId, Unit};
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
    /// Whether any cell has a ±.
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

/// Which fact of each row a table's column shows.
#[derive(Clone)]
struct Field {
    measure: Measure,
    arm: Option<Mode>,
    /// One of the report's columns, where a row has several.
    side: Option<Name>,
    /// What readers see that column called.
    side_heading: String,
    without_spread: bool,
}

impl Field {
    fn of(measure: Measure) -> Self {
        Self { measure, arm: None, side: None, side_heading: String::new(), without_spread: false }
    }

    fn score(arm: Mode) -> Self {
        Self { arm: Some(arm), ..Self::of(Measure::Score) }
    }

    fn cases(label: Label) -> Self {
        Self::of(Measure::Verdicts { list: List::Cases, unit: Unit::Cases, label })
    }

    fn heading(&self) -> String {
        let heading = self.measure.heading(self.arm);
        match (self.side.as_ref().map(|_| &self.side_heading), self.measure, self.arm) {
            (None, ..) => heading,
            (Some(side), Measure::Direction, _) | (Some(side), _, Some(Mode::WithSkill)) => {
                side.to_string()
            }
            (Some(side), ..) => format!("{side} {}", heading.to_lowercase()),
        }
    }

    fn find<'f>(&self, facts: &'f [Fact]) -> Option<&'f Fact> {
        facts.iter().find(|fact| {
            (fact.measure, fact.subject.arm) == (self.measure, self.arm)
                && (self.side.is_none() || fact.subject.column == self.side)
        })
    }

    fn cell(&self, facts: &[Fact]) -> String {
        // A refused or withdrawn row's cases were never read, so a count of them would mislead.
        let is_refused = |fact: &Fact| {
            fact.measure == Measure::Verdict
                && matches!(fact.value, Value::Label(Label::Refused | Label::Withdrawn))
        };
        let is_unread = self.measure.counted_label().is_some() && facts.iter().any(is_refused);
        match self.find(facts) {
            Some(fact) if !is_unread => match fact.value.part(Part::Mean) {
                Some(mean) if self.without_spread => self.measure.cell(&mean),
                _ => self.measure.cell(&fact.value),
            },
            _ => "–".to_owned(),
        }
    }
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
            [one(ControlMoved), each_side(Field::score(Mode::WithSkill)), vec![delta], moved]
                .concat()
        }
        (_, Rollup::Durability(Label::TierDependent)) => {
            let baseline = Field { without_spread: true, ..Field::score(Mode::Baseline) };
            [sides, each_side(baseline), one(LiftShift)].concat()
        }
        (_, Rollup::Durability(_)) => [sides, each_side(Field::of(LiftPer1kTokens))].concat(),
        (_, Rollup::Value) => {
            [Lift, CostPer1k, Price, InputDelta, LatencyDelta].map(Field::of).into()
        }
        _ if comparison.plan.arms != Arms::LIFT => {
            let scores = [Mode::Baseline, Mode::Placebo, Mode::WithSkill]
                .map(|arm| Field { without_spread: true, ..Field::score(arm) });
            let difference = Field::of(Difference(comparison.plan.arms));
            let others = Arms::ALL.map(|arms| Field::of(PairVerdict(arms)));
            scores.into_iter().chain([difference, Field::of(LostDraws)]).chain(others).collect()
        }
        _ => [receipt_fields(), moved].concat(),
    }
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
        let mut rows: Vec<TableRow> = Vec::new();
        for Draft { key, facts, row } in drafts {
            rows.push(TableRow {
                cells: fields.iter().map(|field| field.cell(&facts)).collect(),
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
            has_spread: rows.iter().flat_map(|row| &row.cells).any(|cell| cell.contains('±')),
            low_resolution: rows.iter().any(|row| row.low_resolution),
            rows,
            note: None,
            caveats,
        }
    }

    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        if let Some(parts) = PairedParts::of(report, comparison, ledger) {
            return parts.table();
        }
        let drafts = comparison.shown_series().into_iter().flatten().map(|row| {
            let url = format!("{}#{}", report.address(), row_anchor(comparison, &row.id));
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
        let label = format!("Results of {}", comparison.key);
        let what = match comparison.plan.arms {
            Arms::LIFT => "Verdict".to_owned(),
            arms => crate::text::capitalized(&arms.words()),
        };
        let verdict = format!("{what} ({})", comparison.plan.rule.title());
        Self::new(label, Some(verdict), fields_of(report, comparison), drafts.collect(), ledger)
    }

    /// A column that is in no comparison.
    pub fn of_column(report: &Report, column: &Column, ledger: &Ledger) -> Self {
        let drafts = column.entries.iter().map(|entry| {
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
