//! Verdicts in the site's plain words. Each question has one set of them, and all are here.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::project::spec::Reading;
use crate::reading::{Arms, Better, CaseReading, Contrast, Help, Label};
use crate::receipt::Mode;
use crate::report::{Comparison, Row};

/// What a comparison asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Does it score better with the skill than without?
    Help,
    /// Did its score with the skill move from one side to the other?
    Move,
    Other,
}

impl Question {
    pub fn of(comparison: &Comparison) -> Self {
        let to = match comparison.paired() {
            Some(paired) if paired.metric.better != Some(Better::Higher) => None,
            Some(paired) => Mode::meant_by(&paired.arms[0]).and(Mode::meant_by(&paired.arms[1])),
            None => Some(comparison.plan.arms.to),
        };
        match comparison.plan.reading {
            Reading::Change => Self::Move,
            Reading::Lift | Reading::Paired if to == Some(Mode::WithSkill) => Self::Help,
            _ => Self::Other,
        }
    }

    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::Help => Some("Did the skill help?"),
            Self::Move => Some("Did the score move?"),
            Self::Other => None,
        }
    }
}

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
        use Label::*;
        let words = match (label, question) {
            (Improved, Question::Move) => "rose",
            (Regressed, Question::Move) => "fell",
            (Mixed, Question::Move) => "moved both ways",
            (NoSeparation, Question::Move) => "no clear change",
            (Improved | Passed | More, Question::Help) | (Helps | ResistsDrift, _) => "helped",
            (Regressed | Less, Question::Help) | (Hurts | WorseWithSkill, _) => "hurt",
            (Mixed, Question::Help) => "helped and hurt",
            (Above, _) => "beat the placebo",
            (Below, _) => "fell below the placebo",
            (NoSeparation | NoEffect | Flat | Converges, _) => "no clear difference",
            (NotEnoughDraws, _) | (Inconclusive, Question::Help | Question::Move) => {
                "too few answers to tell"
            }
            (Durable, _) => "helped on every model",
            (SubstrateDependent | TierDependent | MismatchedScenario, _) => "mixed results",
            (Priced, _) => "helped overall, at a cost",
            (Saving, _) => "helped overall, and costs less",
            (DriverOnly, _) => "only single cases differed",
            (Suggestive, Question::Help) => "helped in some runs",
            (Suggestive, _) => "may have helped",
            (Refused, _) => "no fair comparison",
            _ => label.words(),
        };
        Self { words, ..label.into() }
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
        match Question::of(comparison) {
            Question::Help if comparison.plan.arms == Arms::PLACEBO => {
                Self { words: Self::of_help(Help::of_verdict(label), Arms::PLACEBO).words, ..label.into() }
            }
            question => Self::plain(label, question),
        }
        .toward(comparison.better())
    }

    pub fn of_row(comparison: &Comparison, row: &Row) -> Self {
        Self::of(comparison, row.verdict)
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
