//! "Does this skill help this model?": the one reading behind every page, badge and `verify`.
//!
//! Reports differ in their cases, their judge and the skill's text, so the runs of two reports are
//! never counted together.

use std::sync::Arc;

use super::address::Link;
use super::receipt_uses::{ReceiptUse, ReceiptUses, SkillUses};
use super::verdict::{Moves, Verdict};
use crate::reading::{Arms, Contrast, Help, OwnReason, OwnVerdict, Rule, RuleKind};
use crate::receipt::Receipt;
use crate::report::Rollup;

/// One receipt, read for whether the skill helped.
pub struct ReadRun<'a> {
    pub receipt: &'a Arc<Receipt>,
    /// Where its report reads it. None if it is in no report.
    pub usage: Option<ReceiptUse<'a>>,
    pub help: Help,
    pub contrast: Contrast,
    /// Whether its verdict is the paired rule's, which gives a case none.
    pub is_paired: bool,
}

/// The runs of one skill on one model that are read together. Never empty.
pub struct Answer<'a>(pub Vec<ReadRun<'a>>);

impl<'a> ReadRun<'a> {
    pub fn of(receipt: &'a Arc<Receipt>, usage: Option<ReceiptUse<'a>>) -> Self {
        let read = usage.and_then(|usage| usage.row);
        let plan = read.map(|(comparison, _)| &comparison.plan);
        let arms = match plan {
            Some(plan) if plan.arms == Arms::PLACEBO => Arms::PLACEBO,
            _ => Arms::LIFT,
        };
        let rule = match plan {
            Some(plan) if plan.rollup != Rollup::Interval => plan.rule,
            _ if receipt.is_older_format() => Rule { kind: RuleKind::Bands, ..Rule::OWN },
            _ => Rule::OWN,
        };
        let contrast = Contrast::between(receipt, arms, rule);
        // Where the report itself asks this question of the whole receipt, its verdict stands.
        let asked = read.filter(|_| usage.is_some_and(|usage| usage.asks_about_help()));
        let whole = asked.filter(|(comparison, row)| {
            matches!(comparison.plan.rollup, Rollup::Own | Rollup::Interval)
                || (!comparison.plan.has_sides() && row.withheld.is_some())
        });
        let help = match whole {
            Some((_, row)) => Help::of_verdict(row.verdict),
            None => Help::of_contrast(&contrast),
        };
        let is_paired = whole.is_some_and(|(_, row)| row.paired().is_some());
        Self { receipt, usage, help, contrast, is_paired }
    }
}

impl<'a> Answer<'a> {
    pub fn of(batch: &[&'a Arc<Receipt>], usages: &ReceiptUses<'a>) -> Self {
        Self(batch.iter().map(|receipt| ReadRun::of(receipt, usages.reading(receipt))).collect())
    }

    /// The answer for each model that a skill was run on, the newest model first.
    pub fn all(skill: &str, usages: &ReceiptUses<'a>) -> impl Iterator<Item = Self> {
        let models = usages.skills.get(skill).into_iter().flat_map(SkillUses::by_model);
        models.map(|batches| Self::of(&batches[0], usages))
    }

    /// The answer for one skill on one model.
    pub fn on(skill: &str, model: &str, usages: &ReceiptUses<'a>) -> Option<Self> {
        let batch =
            usages.skills.get(skill)?.batches.iter().find(|batch| batch[0].model == model)?;
        Some(Self::of(batch, usages))
    }

    pub fn model(&self) -> &'a str {
        &self.0[0].receipt.model
    }

    pub fn help(&self) -> Help {
        Help::of_runs(&self.0.iter().map(|run| run.help).collect::<Vec<_>>())
    }

    pub fn arms(&self) -> Arms {
        self.0[0].contrast.modes()
    }

    /// Where the report that gives the answer reads it.
    pub fn usage(&self) -> Option<ReceiptUse<'a>> {
        self.0[0].usage
    }

    pub fn link(&self) -> Option<Link> {
        Some(Link::to_answer(self.usage()?.report, self.0[0].receipt))
    }

    /// "helped in 1 of 3 runs; too few answers to tell in 2".
    pub fn words(&self) -> String {
        match &self.0[..] {
            [only] => only.words(),
            runs => Verdict::of_runs(&runs.iter().map(ReadRun::verdict).collect::<Vec<_>>()).1,
        }
    }
}

impl ReadRun<'_> {
    pub fn verdict(&self) -> Verdict {
        Verdict::of_help(self.help, self.contrast.modes())
    }

    pub fn rule(&self) -> &'static str {
        if self.is_paired { "paired rule" } else { self.contrast.rule.title() }
    }

    /// Why it gives no firm answer, if it gives none.
    pub fn reason(&self) -> Option<OwnReason> {
        let is_open = matches!(self.help, Help::TooNoisy | Help::NotMeasured | Help::Withdrawn);
        let own = is_open.then(|| OwnVerdict::from_lift(&self.contrast))?;
        (Help::of_verdict(own.label) == self.help).then_some(own.reason)
    }

    /// Whether its rule passes over lost draws that could have changed a case's verdict.
    pub fn hangs_on_lost_draws(&self) -> bool {
        !self.is_paired && self.contrast.undone_by_lost_draws().next().is_some()
    }

    pub fn moves(&self) -> Option<Moves> {
        Moves::of(&self.contrast, self.help).filter(|_| !self.is_paired)
    }

    /// "hurt on 1 of 7 cases; helped on 2".
    pub fn words(&self) -> String {
        let ways = [Help::Helped, Help::Hurt].map(|it| Verdict::of_help(it, self.contrast.modes()));
        self.moves().map_or_else(|| self.verdict().words.to_owned(), |moves| moves.words(ways))
    }
}

/// What a receipt's page says of whether the skill helped, and on what ground, in one line.
pub fn said_of(receipt: &Arc<Receipt>, usages: Option<&ReceiptUses>) -> String {
    if let Some(why) = usages.and_then(|usages| usages.why_set_aside(receipt)) {
        return format!("{why}, so it gives no answer");
    }
    let run = ReadRun::of(receipt, usages.and_then(|usages| usages.reading(receipt)));
    let mut said = run.words();
    said.extend(run.reason().map(|reason| format!(", because {}", reason.words())));
    let source = run.usage.map(|usage| format!(" of Report {}", usage.report.id));
    said += &format!(" (by the {}{}", run.rule(), source.unwrap_or_default());
    if receipt.is_older_format() {
        said += "; its older format does not record that a model answered";
    }
    said + ")"
}
