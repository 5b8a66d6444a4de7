//! One comparison of a report: its rows, their verdicts and the tally.

use std::sync::Arc;

use super::pairing::{self, Members};
use super::{
    Column, Entry, HeldConstant, Plan, Reader, Rollup, RowId, Tally, Unit, all, held_constant,
};
use crate::diagnostic::Code;
use crate::project::spec::Reading;
use crate::reading::rollup::{self, Counts};
use crate::reading::{Contrast, Control, ControlKind, Label, OwnVerdict, RuleKind, Scenario, Side};
use crate::receipt::{Economics, Lift, Mode};
use crate::text::{counted, distinct, listed};

#[derive(Debug)]
pub struct Row {
    pub id: RowId,
    pub verdict: Label,
    /// One receipt, or one for each column of a pair. Never empty.
    pub entries: Vec<Entry>,
    /// One, or for durability one for each column. Never empty.
    pub contrasts: Vec<Contrast>,
    pub control: Option<Control>,
    /// Why the row has no verdict.
    pub withheld: Option<String>,
    /// Where the row's verdict is its receipt's own.
    pub own: Option<OwnVerdict>,
}

#[derive(Debug)]
pub struct Comparison {
    /// The start of its facts' keys.
    pub key: String,
    pub is_headline: bool,
    pub plan: Plan,
    pub column_names: Vec<Arc<str>>,
    /// Empty for trials.
    pub rows: Vec<Row>,
    /// Empty for receipts.
    pub scenarios: Vec<Scenario>,
    /// What must be the same on both sides of each pair, and whether it is.
    pub held_constant: Vec<HeldConstant>,
}

impl Row {
    fn read(id: RowId, members: &Members, plan: &Plan) -> Self {
        let side = |(column, entry): &(&Column, &Entry)| Side {
            receipt: Arc::clone(&entry.receipt),
            mode: Mode::WithSkill,
            name: Arc::clone(&column.name),
        };
        let entries: Vec<Entry> = members.iter().map(|(_, entry)| (*entry).clone()).collect();
        let (mut contrasts, control) = match &members[..] {
            [from, to] if plan.reading == Reading::Change => {
                let (from, to) = (side(from), side(to));
                let control = Control::run(plan.control, &from, &to, plan.rule.floor);
                (vec![Contrast::new(from, to, plan.rule)], control)
            }
            _ => (
                entries.iter().map(|entry| Contrast::lift(&entry.receipt, plan.rule)).collect(),
                None,
            ),
        };
        let refusal = control.as_ref().and_then(Control::refusal);
        // Lost rows leave the other cases readable, except where the rules withhold the whole receipt.
        let whole_only = plan.rollup == Rollup::Value
            || (plan.reading == Reading::Change && plan.rule.kind == RuleKind::Power);
        let is_unread = |Entry { receipt, .. }: &Entry| {
            !receipt.is_tested() || (whole_only && !receipt.shortcomings().is_empty())
        };
        if refusal.is_some() || entries.iter().any(is_unread) {
            contrasts = contrasts.into_iter().map(Contrast::withheld).collect();
        }
        let own =
            contrasts.first().filter(|_| plan.rollup == Rollup::Own).map(OwnVerdict::from_lift);
        let reasons = match &own {
            Some(own) => own.reasons.clone(),
            None => distinct(entries.iter().flat_map(|entry| entry.receipt.shortcomings())),
        };
        let verdict = if refusal.is_some() { Label::Refused } else { Label::NotMeasured };
        let withheld = refusal.or_else(|| (!reasons.is_empty()).then(|| listed(&reasons)));
        let mut row = Self { id, verdict, entries, contrasts, control, withheld, own };
        if row.withheld.is_none() {
            row.verdict = row.roll_up(plan, &row.counts(), row.lift());
        }
        row
    }

    pub(super) fn counts(&self) -> Vec<Counts> {
        self.contrasts.iter().map(|contrast| Counts::of(contrast.verdicts())).collect()
    }

    pub fn lift(&self) -> Option<f64> {
        Some(self.entries[0].receipt.lift()?.delta)
    }

    /// The mean of one mode in the last receipt, minus that in the first.
    pub fn moved(&self, mode: Mode) -> Option<f64> {
        let aggregate = |entry: Option<&Entry>| entry?.receipt.aggregate(mode);
        Some(Lift::between(aggregate(self.entries.first()), aggregate(self.entries.last()))?.delta)
    }

    /// How far the with-skill score moved, unless the row has no verdict.
    pub fn delta(&self) -> Option<f64> {
        self.moved(Mode::WithSkill).filter(|_| self.withheld.is_none())
    }

    /// The last receipt's lift minus the first's, unless the row has no verdict.
    pub fn lift_shift(&self) -> Option<f64> {
        let lift = |entry: Option<&Entry>| Some(entry?.receipt.lift()?.delta);
        let shift = lift(self.entries.last())? - lift(self.entries.first())?;
        self.withheld.is_none().then_some(crate::number::r6(shift))
    }

    pub fn cost_per_1k(&self) -> Option<f64> {
        self.entries[0].receipt.economics.as_ref().and_then(Economics::cost_per_1k)
    }

    /// The row's verdict, given its cases' verdicts and its lift.
    pub(super) fn roll_up(&self, plan: &Plan, counts: &[Counts], lift: Option<f64>) -> Label {
        match (plan.rollup, &self.own) {
            (_, Some(own)) => match own.given(counts[0]) {
                Label::Passed => Label::Improved,
                label => label,
            },
            (Rollup::Durability(dependent), _) => rollup::durability(counts, dependent),
            (Rollup::Value, _) => rollup::value(counts[0], plan.rule, lift, self.cost_per_1k()),
            _ => rollup::release(counts[0]),
        }
    }

    pub fn case_verdicts(&self) -> impl Iterator<Item = Label> {
        self.contrasts.iter().flat_map(Contrast::verdicts)
    }

    pub fn is_low_resolution(&self) -> bool {
        self.contrasts.iter().any(Contrast::is_low_resolution)
    }

    pub(super) fn files(&self) -> String {
        let paths: Vec<_> = self.entries.iter().map(|entry| entry.path.as_str()).collect();
        format!("the receipts are {}", listed(&paths))
    }
}

impl Comparison {
    pub(super) fn read(
        report: &str,
        is_headline: bool,
        plan: Plan,
        columns: &[Column],
        reader: &mut Reader,
    ) -> Option<Self> {
        let chosen = || plan.columns.iter().map(|&place| &columns[place]);
        let scenarios: Vec<Scenario> =
            chosen().flat_map(|column| column.scenarios.clone()).collect();
        if distinct(scenarios.iter().map(|scenario| &scenario.key)).len() < scenarios.len() {
            let error = reader.invalid(
                plan.span.clone(),
                "two columns of this comparison hold the same scenario",
            );
            return reader.fail(error.help("list the files of both in one column"));
        }
        let members = pairing::rows(&plan, columns, reader)?;
        let rows: Vec<Row> =
            members.into_iter().map(|(id, members)| Row::read(id, &members, &plan)).collect();
        let unpriced = rows.iter().filter(|row| {
            plan.rollup == Rollup::Value && row.withheld.is_none() && row.cost_per_1k().is_none()
        });
        let priced = all(unpriced.map(|row| {
            let message = format!(
                "{} has no cost: a value report needs each call's usage and the model's price",
                row.id
            );
            reader.fail::<()>(
                reader
                    .source
                    .error(Code::Incomparable, plan.span.clone(), message)
                    .note(row.files()),
            )
        }));
        let held_constant = if plan.is_paired() {
            held_constant::check(&plan, &rows, reader)
        } else {
            Some(Vec::new())
        };
        let column_names = chosen().map(|column| Arc::clone(&column.name)).collect();
        let key = if is_headline { report.to_owned() } else { format!("{report}/{}", plan.name) };
        let comparison = Self {
            key,
            is_headline,
            column_names,
            plan,
            rows,
            scenarios,
            held_constant: priced.and(held_constant)?,
        };
        let found = comparison.row_tally().total;
        if let Some(rows) = comparison.plan.rows.as_ref().filter(|rows| *rows.get_ref() != found) {
            let message =
                format!("the columns give {}, not {}", counted(found, "row"), rows.get_ref());
            let error = reader.source.error(Code::RowCount, rows.span(), message);
            return reader.fail(error.help(
                "look for a receipt that was deleted or added; if that was meant, change `rows`",
            ));
        }
        Some(comparison)
    }

    pub fn tally(&self) -> Tally {
        if self.plan.unit == Unit::Cases { self.case_tally() } else { self.row_tally() }
    }

    pub fn row_tally(&self) -> Tally {
        let (unit, labels) = (self.plan.row_unit, self.row_labels());
        match self.plan.rollup {
            Rollup::Runs => Tally::new(
                unit,
                &labels,
                self.scenarios.iter().flat_map(Scenario::runs).map(|run| run.verdict()),
            ),
            Rollup::CrossCheck => {
                Tally::new(unit, &labels, self.scenarios.iter().map(Scenario::cross_check))
            }
            _ => Tally::new(unit, &labels, self.rows.iter().map(|row| row.verdict)),
        }
    }

    pub fn case_tally(&self) -> Tally {
        Tally::new(Unit::Cases, &self.case_labels(), self.rows.iter().flat_map(Row::case_verdicts))
    }

    pub fn case_labels(&self) -> Vec<Label> {
        use Label::*;
        match self.plan.rule.kind {
            RuleKind::Bands => vec![Improved, Regressed, NoSeparation, NotMeasured],
            RuleKind::Power => {
                vec![Improved, Regressed, NoSeparation, NotEnoughDraws, Inconclusive, NotMeasured]
            }
        }
    }

    pub fn row_labels(&self) -> Vec<Label> {
        use Label::*;
        let mut labels = match self.plan.rollup {
            Rollup::Release | Rollup::Own => self.case_labels(),
            Rollup::Durability(dependent) => {
                vec![Durable, dependent, Regressed, NoEffect, NotMeasured]
            }
            Rollup::Value => vec![Saving, Priced, DriverOnly, Regressed, NoSeparation, NotMeasured],
            Rollup::Runs => vec![Passed, Failed, NotMeasured],
            Rollup::CrossCheck => vec![
                ResistsDrift, Converges, WorseWithSkill, MismatchedScenario, Suggestive,
                Inconclusive, NotMeasured,
            ],
        };
        if self.plan.rollup == Rollup::Release {
            labels.insert(2, Mixed);
        }
        if self.plan.control != ControlKind::None {
            labels.push(Refused);
        }
        labels
    }

    /// The rows in groups of repeated runs; a row that was run once is a group of its own.
    pub fn series(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.id.skill == b.id.skill && a.id.model == b.id.model)
    }

    pub fn row_key(&self, row: &Row) -> String {
        format!("{}/{}", self.key, row.id.key())
    }

    /// The segments that lead from a row's key to the facts of one of its contrasts.
    pub fn contrast_segment(&self, place: usize) -> Option<&str> {
        matches!(self.plan.rollup, Rollup::Durability(_)).then(|| &*self.column_names[place])
    }

    /// The rules of this comparison in plain words, a paragraph each.
    pub fn rule_words(&self) -> Vec<String> {
        let plan = &self.plan;
        let arms = match plan.reading {
            Reading::Change => {
                "Each case's with-skill arm in one receipt is compared with the same arm in the other."
            }
            Reading::Lift => {
                "Each case's with-skill arm is compared with its baseline in the same receipt."
            }
            Reading::Trials => return vec![plan.rollup.words().to_owned()],
        };
        let control = plan.control.words().map(str::to_owned);
        control
            .into_iter()
            .chain([format!("{arms} {}", plan.rule.words()), plan.rollup.words().to_owned()])
            .collect()
    }
}
