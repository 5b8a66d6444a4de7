//! Verdicts in plain words. Each question has one set of them.

use serde::Serialize;

use super::label::Label;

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
    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::Help => Some("Did the skill help?"),
            Self::Move => Some("Did the score move?"),
            Self::Other => None,
        }
    }
}

impl Label {
    /// The verdict as readers are told it. [`Self::words`] has the rule's own term.
    pub fn plain(self, question: Question) -> &'static str {
        use Label::*;
        match (self, question) {
            (Improved, Question::Move) => "clearly rose",
            (Regressed, Question::Move) => "clearly fell",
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
            _ => self.words(),
        }
    }
}
