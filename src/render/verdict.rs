//! A verdict as templates get it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::reading::rollup::Counts;
use crate::reading::{Arms, Better, CaseReading, Contrast, Help, Label, Question};
use crate::receipt::Mode;
use crate::report::{Comparison, Row};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Verdict {
    pub slug: &'static str,
    pub words: &'static str,
    /// `gain` or `loss`, for a verdict whose slug says only which way it went. Otherwise empty.
    pub tone: &'static str,
    #[serde(skip)]
    pub label: Label,
}

impl From<Label> for Verdict {
    /// In the rule's own terms.
    fn from(label: Label) -> Self {
        Self { slug: label.name(), words: label.words(), tone: "", label }
    }
}

impl Verdict {
    pub fn plain(label: Label, question: Question) -> Self {
        Self { words: label.plain(question), ..label.into() }
    }

    /// The same verdict, on a metric that has this direction.
    pub fn toward(self, better: Option<Better>) -> Self {
        let is_gain = better.and_then(|better| better.is_gain(self.label));
        let words = match (better, is_gain) {
            (Some(Better::Lower), Some(true)) => "clearly lower (better)",
            (Some(Better::Lower), Some(false)) => "clearly higher (worse)",
            _ => self.words,
        };
        let tone = is_gain.map_or("", |is_gain| if is_gain { "gain" } else { "loss" });
        Self { words, tone, ..self }
    }

    pub fn of(comparison: &Comparison, label: Label) -> Self {
        match comparison.question() {
            // The model itself may well have a score.
            _ if label == Label::NotMeasured && comparison.board().is_some() => {
                Self { words: "not compared", ..label.into() }
            }
            Question::Help if comparison.plan.arms == Arms::PLACEBO => Self {
                words: Self::of_help(Help::of_verdict(label), Arms::PLACEBO).words,
                ..label.into()
            },
            question => Self::plain(label, question),
        }
        .toward(comparison.better())
    }

    pub fn of_row(comparison: &Comparison, row: &Row) -> Self {
        match row.verdict {
            Label::Leads | Label::Highest if comparison.rows.len() == 1 => {
                Self { words: "the only model ranked", ..Label::Measured.into() }
            }
            label => Self::of(comparison, label),
        }
    }

    pub fn of_case(contrast: &Contrast, case: &CaseReading) -> Self {
        let label = case.result.verdict;
        match (contrast.is_lift(), contrast.to.mode) {
            // A control's baselines should hold still, so neither way is good news.
            (false, Mode::Baseline) if case.result.is_driver() => {
                Self { slug: "moved", words: "moved", ..label.into() }
            }
            (false, _) => Self::plain(label, Question::Move),
            (true, Mode::WithSkill) => Self::plain(label, Question::Help),
            (true, _) => Self::plain(label, Question::Other),
        }
    }

    /// An answer to "does it help?", where `arms` are the two that were read.
    pub fn of_help(help: Help, arms: Arms) -> Self {
        let verdict = Self::plain(help.nearest_verdict(), Question::Help);
        let words = match (help, arms) {
            (Help::Helped, Arms::PLACEBO) => Self::plain(Label::Above, Question::Help).words,
            (Help::Hurt, Arms::PLACEBO) => Self::plain(Label::Below, Question::Help).words,
            (Help::NoDifference, Arms::PLACEBO) => "no clear difference from the placebo",
            _ => verdict.words,
        };
        Self { words, ..verdict }
    }

    /// What repeated runs come to: a verdict for its sign and colour, and words such as "helped in
    /// 1 of 3 runs; too few answers to tell in 2".
    pub fn of_runs(runs: &[Self]) -> (Self, String) {
        let helps: Vec<Help> = runs.iter().map(|run| Help::of_verdict(run.label)).collect();
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for (help, run) in helps.iter().zip(runs) {
            *counts.entry((help, run.words)).or_default() += 1;
        }
        let total = runs.len();
        let clauses = counts.iter().enumerate().map(|(place, (&(help, words), &count))| {
            let share = match place {
                _ if total == 1 => return words.to_owned(),
                0 => share(count, total, *help == Help::NoDifference) + " runs",
                _ => count.to_string(),
            };
            format!("{words} in {share}")
        });
        let words = clauses.collect::<Vec<_>>().join("; ");
        match runs.first() {
            Some(first) if counts.len() == 1 => (*first, words),
            _ => (Help::of_runs(&helps).nearest_verdict().into(), words),
        }
    }
}

/// How many of a run's several cases went each way.
#[derive(Clone, Copy)]
pub struct Moves {
    up: usize,
    down: usize,
    cases: usize,
}

impl Moves {
    /// None where that says no more than the run's verdict.
    pub fn of(contrast: &Contrast, verdict: Help) -> Option<Self> {
        let (Counts { up, down, .. }, cases) =
            (Counts::of(contrast.verdicts()), contrast.cases.len());
        let has_moved = matches!(verdict, Help::Helped | Help::BothWays | Help::Hurt);
        (has_moved && cases > 1 && up + down > 0).then_some(Self { up, down, cases })
    }

    /// "hurt on 1 of 7 cases; helped on 2", given the verdicts for up and for down.
    pub fn words(self, ways: [Verdict; 2]) -> String {
        let (Self { up, down, cases }, [rose, fell]) = (self, ways.map(|way| way.words));
        match (up, down) {
            (_, 0) => format!("{rose} on {up} of {cases} cases"),
            (0, _) => format!("{fell} on {down} of {cases} cases"),
            _ => format!("{fell} on {down} of {cases} cases; {rose} on {up}"),
        }
    }

    /// The same in the least room: "2 of 7", or "↑2 ↓1".
    pub fn brief(self) -> String {
        match (self.up, self.down) {
            (count, 0) | (0, count) => format!("{count} of {}", self.cases),
            (up, down) => format!("↑{up} ↓{down}"),
        }
    }
}

/// "2 of 3", "all 3", "both" or, after a denial, "any of 3".
pub fn share(count: usize, total: usize, is_denied: bool) -> String {
    match (total, is_denied) {
        _ if count < total => format!("{count} of {total}"),
        (1, _) => "the one".to_owned(),
        (2, true) => "either of 2".to_owned(),
        (_, true) => format!("any of {total}"),
        (2, false) => "both".to_owned(),
        (_, false) => format!("all {total}"),
    }
}
