//! How the cases of a row's receipts read, and the verdict that they roll up to.

use std::sync::Arc;

use crate::project::spec::Reading;
use crate::reading::rollup::{self, Counts};
use crate::reading::{Arms, Contrast, Control, Label, OwnVerdict, RuleKind, Side};
use crate::receipt::{Economics, Lift, Mode, Receipt};
use crate::report::pairing::{self, Members};
use crate::report::{Basis, Column, Entry, Plan, Rollup, Row, RowId, uncounted};
use crate::text::{distinct, listed};

#[derive(Debug)]
pub struct Bands {
    /// One, or for durability one for each column. Never empty.
    pub contrasts: Vec<Contrast>,
    pub control: Option<Control>,
    /// Where the row's verdict is its receipt's own.
    pub own: Option<OwnVerdict>,
    /// Where the placebo is read, the same receipt as each other pair of its arms reads.
    pub other_pairs: Vec<Row>,
}

impl Bands {
    pub(super) fn row(id: RowId, members: &Members, plan: &Plan) -> Row {
        let is_other = |arms: &Arms| {
            plan.arms.has(Mode::Placebo) && !(plan.arms.has(arms.from) && plan.arms.has(arms.to))
        };
        let others = Arms::ALL.into_iter().filter(is_other);
        let others =
            others.map(|arms| Self::of_arms(id.clone(), members, plan, arms, Vec::new())).collect();
        Self::of_arms(id, members, plan, plan.arms, others)
    }

    fn of_arms(
        id: RowId,
        members: &Members,
        plan: &Plan,
        arms: Arms,
        other_pairs: Vec<Row>,
    ) -> Row {
        let side = |(column, entry): &(&Column, &Entry)| Side {
            receipt: Arc::clone(&entry.receipt),
            mode: Mode::WithSkill,
            name: Arc::clone(&column.name),
            heading: column.heading().into(),
        };
        let sources = pairing::sources(members);
        let entries = &sources.entries;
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
        let withdrawal = uncounted::withdrawal(entries);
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
        let bands = Self { contrasts, control, own, other_pairs };
        let (verdict, withheld) = match (withdrawal, refusal) {
            (Some(why), _) => (Label::Withdrawn, Some(why)),
            (None, Some(why)) => (Label::Refused, Some(why)),
            (None, None) if reasons.is_empty() => {
                (bands.roll_up(plan, &bands.counts(), bands.lift()), None)
            }
            (None, None) => (Label::NotMeasured, Some(listed(&reasons))),
        };
        Row { withheld, ..Row::new(id, verdict, sources, Basis::Bands(bands)) }
    }

    /// The receipt of its first column, which may be its only one.
    pub fn first(&self) -> &Arc<Receipt> {
        &self.contrasts[0].from.receipt
    }

    pub fn last(&self) -> &Arc<Receipt> {
        &self.contrasts[self.contrasts.len() - 1].to.receipt
    }

    pub(super) fn counts(&self) -> Vec<Counts> {
        self.contrasts.iter().map(|contrast| Counts::of(contrast.verdicts())).collect()
    }

    pub fn lift(&self) -> Option<f64> {
        Some(self.first().lift()?.delta)
    }

    /// The mean of one mode in the last receipt, minus that in the first.
    pub fn moved(&self, mode: Mode) -> Option<f64> {
        Some(Lift::between(self.first().aggregate(mode), self.last().aggregate(mode))?.delta)
    }

    /// The last receipt's lift minus the first's.
    pub fn lift_shift(&self) -> Option<f64> {
        Some(crate::number::r6(self.last().lift()?.delta - self.lift()?))
    }

    pub fn cost_per_1k(&self) -> Option<f64> {
        self.first().economics.as_ref().and_then(Economics::cost_per_1k)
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
}
