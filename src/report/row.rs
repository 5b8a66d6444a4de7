//! One row of a comparison: its receipts, how their cases read, and its verdict.

use std::sync::Arc;

use super::pairing::Members;
use super::{Column, Entry, Plan, Rollup, RowId, uncounted};
use crate::project::spec::Reading;
use crate::reading::rollup::{self, Counts};
use crate::reading::{Arms, Contrast, Control, Label, OwnVerdict, RuleKind, Side};
use crate::receipt::{Economics, Lift, Mode};
use crate::text::{distinct, listed};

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
    /// Why the row is in no tally.
    pub uncounted: Option<String>,
    /// Where the placebo is read, the same receipt as each other pair of its arms reads.
    pub other_pairs: Vec<Row>,
}

impl Row {
    pub(super) fn read(id: RowId, members: &Members, plan: &Plan) -> Self {
        let mut row = Self::of_arms(id, members, plan, plan.arms);
        if plan.arms.has(Mode::Placebo) {
            let is_other = |arms: &Arms| !plan.arms.has(arms.from) || !plan.arms.has(arms.to);
            let others = Arms::ALL.into_iter().filter(is_other);
            row.other_pairs =
                others.map(|arms| Self::of_arms(row.id.clone(), members, plan, arms)).collect();
        }
        row
    }

    fn of_arms(id: RowId, members: &Members, plan: &Plan, arms: Arms) -> Self {
        let side = |(column, entry): &(&Column, &Entry)| Side {
            receipt: Arc::clone(&entry.receipt),
            mode: Mode::WithSkill,
            name: Arc::clone(&column.name),
            heading: column.heading().into(),
        };
        let entries: Vec<Entry> = members.iter().map(|(_, entry)| (*entry).clone()).collect();
        let (mut contrasts, control) = match &members[..] {
            [from, to] if plan.reading == Reading::Change => {
                let (from, to) = (side(from), side(to));
                let control = Control::run(plan.control, &from, &to, plan.rule.floor);
                (vec![Contrast::new(from, to, plan.rule)], control)
            }
            _ => (
                entries
                    .iter()
                    .map(|entry| Contrast::between(&entry.receipt, arms, plan.rule))
                    .collect(),
                None,
            ),
        };
        let withdrawal = uncounted::withdrawal(&entries);
        let control = control.filter(|_| withdrawal.is_none());
        let refusal = control.as_ref().and_then(Control::refusal);
        // Lost rows leave the other cases readable, except where the rules withhold the whole receipt.
        let whole_only = plan.rollup == Rollup::Value
            || (plan.reading == Reading::Change && plan.rule.kind == RuleKind::Power);
        let is_unread = |Entry { receipt, .. }: &Entry| {
            !receipt.is_tested() || (whole_only && !receipt.shortcomings().is_empty())
        };
        if withdrawal.is_some() || refusal.is_some() || entries.iter().any(is_unread) {
            contrasts = contrasts.into_iter().map(Contrast::withheld).collect();
        }
        let own =
            contrasts.first().filter(|_| plan.rollup == Rollup::Own).map(OwnVerdict::from_lift);
        let reasons = match &own {
            Some(own) => own.reasons.clone(),
            None => distinct(entries.iter().flat_map(|Entry { receipt, .. }| {
                let of_arms = arms.shortcoming(receipt).map(|shortcoming| shortcoming.words());
                receipt.shortcomings().into_iter().chain(of_arms)
            })),
        };
        let (verdict, withheld) = match (withdrawal, refusal) {
            (Some(why), _) => (Label::Withdrawn, Some(why)),
            (None, Some(why)) => (Label::Refused, Some(why)),
            (None, None) => (Label::NotMeasured, (!reasons.is_empty()).then(|| listed(&reasons))),
        };
        let mut row = Self {
            id,
            verdict,
            entries,
            contrasts,
            control,
            withheld,
            own,
            uncounted: None,
            other_pairs: Vec::new(),
        };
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
        let verdict = match (plan.rollup, &self.own) {
            (_, Some(own)) => own.given(counts[0]),
            (Rollup::Durability(dependent), _) => rollup::durability(counts, dependent),
            (Rollup::Value, _) => rollup::value(counts[0], plan.rule, lift, self.cost_per_1k()),
            _ => rollup::release(counts[0]),
        };
        let rule = self.contrasts[0].rule;
        match verdict {
            Label::Passed | Label::Improved => rule.up,
            Label::Regressed => rule.down,
            other => other,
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
