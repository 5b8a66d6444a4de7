//! "Does this skill help this model?", answered from the newest report that measured it.
//!
//! Reports differ in their cases, their judge and the skill's text, so the runs of two reports are
//! never counted together. Each receipt belongs to the first report that read it.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::NaiveDate;

use super::receipt_uses::{ReceiptUse, ReceiptUses};
use crate::project::spec::PairedMeasure;
use crate::reading::rollup::Counts;
use crate::reading::{Arms, Contrast, Help, Rule, RuleKind};
use crate::receipt::Receipt;
use crate::report::Rollup;

/// One receipt, read for whether the skill helped.
pub struct ReadRun<'a> {
    pub receipt: &'a Arc<Receipt>,
    /// Where its report reads it. None if it is in no report.
    pub usage: Option<ReceiptUse<'a>>,
    pub help: Help,
    pub arms: Arms,
    /// The rule's name.
    pub rule: &'static str,
    /// How its cases read, and how many it has.
    pub counts: Counts,
    pub cases: usize,
    /// Whether its rule passes over lost draws that could have changed a case's verdict.
    pub hangs_on_lost_draws: bool,
}

pub struct Answer<'a> {
    pub model: &'a str,
    /// The runs that give the answer. Never empty.
    pub runs: Vec<ReadRun<'a>>,
    /// The other receipts of this skill on this model that still stand.
    pub others: Vec<&'a Arc<Receipt>>,
}

/// What the runs that are counted together share. The greatest gives the answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Batch<'a> {
    stands: bool,
    is_reported: bool,
    date: Option<NaiveDate>,
    /// The report's id or, in no report, the hash of the skill's text.
    source: Option<&'a str>,
    /// False for the earlier side, where a report has one model on both.
    is_last_side: bool,
}

impl<'a> Batch<'a> {
    fn of(receipt: &'a Receipt, usage: Option<ReceiptUse<'a>>) -> Self {
        Self {
            stands: receipt.withdrawn.is_none(),
            is_reported: usage.is_some(),
            date: usage.map_or(receipt.date, |usage| Some(usage.report.date)),
            source: usage.map_or(receipt.skill_hash.as_deref(), |usage| Some(&usage.report.id)),
            is_last_side: usage.is_none_or(|usage| usage.is_last_side),
        }
    }
}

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
            Some(_) if receipt.is_older_format() => Rule { kind: RuleKind::Bands, ..Rule::OWN },
            _ => Rule::OWN,
        };
        let contrast = Contrast::between(receipt, arms, rule);
        let by_cases = Self {
            receipt,
            usage,
            help: Help::of_contrast(&contrast),
            arms,
            rule: rule.title(),
            counts: Counts::of(contrast.verdicts()),
            cases: contrast.cases.len(),
            hangs_on_lost_draws: contrast.undone_by_lost_draws().next().is_some(),
        };
        // Where the report itself asks this question of the whole receipt, its verdict stands.
        match read.filter(|(comparison, _)| comparison.plan.arms == arms) {
            Some((comparison, row))
                if comparison.plan.rollup == Rollup::Own
                    || (row.bands().is_some()
                        && !comparison.plan.has_sides()
                        && row.withheld.is_some()) =>
            {
                Self { help: Help::of_verdict(row.verdict), ..by_cases }
            }
            Some((comparison, row))
                if row.paired().is_some() && comparison.plan.measure == PairedMeasure::Score =>
            {
                let help = Help::of_verdict(row.verdict);
                let counts = Counts::default();
                Self { help, rule: "paired rule", counts, hangs_on_lost_draws: false, ..by_cases }
            }
            _ => by_cases,
        }
    }
}

impl<'a> Answer<'a> {
    /// An answer for each model that a skill was run on, the newest model first.
    pub fn all(skill: &str, usages: &ReceiptUses<'a>) -> Vec<Self> {
        let Some(known) = usages.skills.get(skill) else { return Vec::new() };
        let mut by_model: BTreeMap<usize, Vec<&Arc<Receipt>>> = BTreeMap::new();
        for &receipt in &known.receipts {
            by_model.entry(usages.age_of(&receipt.model)).or_default().push(receipt);
        }
        by_model.into_values().filter_map(|receipts| Self::of(receipts, usages)).collect()
    }

    /// The answer for one skill on one model.
    pub fn on(skill: &str, model: &str, usages: &ReceiptUses<'a>) -> Option<Self> {
        let receipts = usages.skills.get(skill)?.receipts.iter().copied();
        Self::of(receipts.filter(|receipt| receipt.model == model).collect(), usages)
    }

    fn of(receipts: Vec<&'a Arc<Receipt>>, usages: &ReceiptUses<'a>) -> Option<Self> {
        let mut batches: BTreeMap<Batch, Vec<_>> = BTreeMap::new();
        for receipt in receipts.into_iter().filter(|receipt| !usages.is_set_aside(receipt)) {
            let usage = usages.first_reading(receipt);
            batches.entry(Batch::of(receipt, usage)).or_default().push((receipt, usage));
        }
        let (_, mut newest) = batches.pop_last()?;
        newest.sort_by_key(|(_, usage)| usage.and_then(|usage| usage.run));
        let others = batches.into_values().flatten().map(|(receipt, _)| receipt);
        Some(Self {
            model: &newest[0].0.model,
            runs: newest.iter().map(|&(receipt, usage)| ReadRun::of(receipt, usage)).collect(),
            others: others.filter(|receipt| receipt.withdrawn.is_none()).collect(),
        })
    }

    pub fn help(&self) -> Help {
        Help::of_runs(&self.runs.iter().map(|run| run.help).collect::<Vec<_>>())
    }

    pub fn arms(&self) -> Arms {
        self.runs[0].arms
    }

    /// Where the report that gives the answer reads it.
    pub fn usage(&self) -> Option<ReceiptUse<'a>> {
        self.runs[0].usage
    }

    /// "helped in 1 of 3 runs; too noisy to tell in 2".
    pub fn words(&self) -> String {
        if let [only] = &self.runs[..] {
            return only.words();
        }
        let mut counts: BTreeMap<Help, usize> = BTreeMap::new();
        for run in &self.runs {
            *counts.entry(run.help).or_default() += 1;
        }
        let (arms, total) = (self.arms(), self.runs.len());
        let clauses = counts.iter().enumerate().map(|(place, (help, &count))| {
            let runs = match place {
                0 if count == total && *help == Help::NoDifference => {
                    format!("any of {total} runs")
                }
                0 if count == total && total == 2 => "both runs".to_owned(),
                0 if count == total => format!("all {total} runs"),
                0 => format!("{count} of {total} runs"),
                _ => count.to_string(),
            };
            format!("{} in {runs}", help.words(arms))
        });
        clauses.collect::<Vec<_>>().join("; ")
    }
}

impl ReadRun<'_> {
    /// How many cases rose and fell, where that says more than the run's verdict.
    fn moves(&self) -> Option<(usize, usize)> {
        let Counts { up, down, .. } = self.counts;
        let has_moved = matches!(self.help, Help::Helped | Help::BothWays | Help::Hurt);
        (has_moved && self.cases > 1 && up + down > 0).then_some((up, down))
    }

    /// "hurt on 1 of 7 cases; helped on 2".
    pub fn words(&self) -> String {
        let [helped, hurt] = [Help::Helped, Help::Hurt].map(|help| help.words(self.arms));
        let cases = self.cases;
        match self.moves() {
            None => self.help.words(self.arms).to_owned(),
            Some((up, 0)) => format!("{helped} on {up} of {cases} cases"),
            Some((0, down)) => format!("{hurt} on {down} of {cases} cases"),
            Some((up, down)) => format!("{hurt} on {down} of {cases} cases; {helped} on {up}"),
        }
    }

    /// The same in the least room: "2 of 7", or "↑2 ↓1".
    pub fn separated_cases(&self) -> Option<String> {
        Some(match self.moves()? {
            (count, 0) | (0, count) => format!("{count} of {}", self.cases),
            (up, down) => format!("↑{up} ↓{down}"),
        })
    }
}
