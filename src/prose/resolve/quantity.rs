//! What the words say that a number measures, and which way it went.

use super::clue::{Clue, Scope, Tie};
use super::statement::Statement;
use crate::fact::Measure;
use crate::prose::scan::{Claim, Cursor, Facet, Said, Unit};
use crate::reading::Better;
use crate::term::Word;

/// The most steps back from a figure to its verb.
const REACH: usize = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Score,
    Lift,
    /// A difference of two scores, which may be a lift or a move.
    Change,
    LiftChange,
    /// What a word for any other measure says: a cost, a latency.
    Other(Word),
}

impl Quantity {
    /// The quantity of a measure, and the details that must be said to select it.
    pub fn of(measure: Measure) -> Option<(Self, &'static [Word])> {
        use Word::*;
        let (word, details): (Word, &[Word]) = match measure {
            Measure::Score => return Some((Self::Score, &[])),
            Measure::Lift => return Some((Self::Lift, &[])),
            Measure::Move => return Some((Self::Change, &[])),
            Measure::LiftShift => return Some((Self::LiftChange, &[])),
            Measure::CostPerCall => (Cost, &[PerCall]),
            Measure::CostPer1k => (Cost, &[PerThousand]),
            Measure::Price => (Cost, &[PerLiftStep]),
            Measure::JudgeCost => (Cost, &[Judging]),
            Measure::GenerationCost => (Cost, &[Answering]),
            Measure::InputDelta => (Tokens, &[Input]),
            Measure::OutputDelta => (Tokens, &[Output]),
            Measure::SkillTokens => (Tokens, &[Length]),
            Measure::LatencyDelta => (Latency, &[]),
            Measure::InputCostCorrelation => (Correlation, &[Input]),
            Measure::LengthCostCorrelation => (Correlation, &[Length]),
            Measure::Floor => (Floor, &[]),
            Measure::DrawsNeeded => (DrawsNeeded, &[]),
            _ => return None,
        };
        Some((Self::Other(word), details))
    }
}

/// A word that says that a figure is a change: "fell by 0.1", "0.1 lower", a column "Δ".
#[derive(Debug, Clone, Copy)]
pub struct Direction<'a> {
    /// One of [`Word::CHANGES`].
    pub word: Word,
    pub written: &'a str,
    /// Its token, unless it is in a header.
    pub at: Option<usize>,
}

impl Direction<'_> {
    /// Whether it says that a measure went up, if it says either. `better` is which way is a gain.
    pub fn is_up(&self, better: Option<Better>) -> Option<bool> {
        match self.word {
            Word::Up => Some(true),
            Word::Down => Some(false),
            Word::Better => Some(better? == Better::Higher),
            Word::Worse => Some(better? == Better::Lower),
            _ => None,
        }
    }
}

impl<'a> Statement<'_, 'a> {
    fn change_at(&self, at: usize) -> Option<Direction<'a>> {
        let (words, end) = (self.passage.wording.words(at), self.passage.wording.end(at));
        // "Higher than" is a bound as a whole, and starts with a direction.
        let is_said = |word: &Word| {
            words.has(*word)
                || (self.tokens.has(at, Word::Comparative)
                    && self.tokens.has(at, *word)
                    && self.passage.wording.starts_at(at))
        };
        let mut word = Word::CHANGES.into_iter().rfind(is_said)?;
        // To slow something down is to raise its time.
        let is_of_pace = (at.saturating_sub(5)..at).any(|verb| self.tokens.has(verb, Word::Pace));
        if is_of_pace && self.tokens.is(at, &["up", "down"]) {
            word = if word == Word::Up { Word::Down } else { Word::Up };
        }
        Some(Direction { word, written: self.passage.words(at..end), at: Some(at) })
    }

    /// The word that says how far the figure's subject moved. None for a level: "rose to 0.8".
    pub fn direction(&self) -> Option<Direction<'a>> {
        if self.setting.pair.is_some() {
            return None;
        }
        self.change_after().or_else(|| self.change_before()).or_else(|| {
            let clues = self.address.nearest(Facet::Change, |clue| {
                clue.tie == Tie::Firm && clue.scope == Scope::Header
            });
            let (Said::Word(word), written) = (&clues.first()?.said, clues[0].words) else {
                return None;
            };
            // "Gain or loss" says neither.
            let is_plain = clues.iter().all(|clue| clue.is(*word));
            let has_own_words =
                self.address.all(Facet::Measure).any(|clue| clue.scope.is_in_sentence());
            let word = if is_plain { *word } else { Word::Change };
            (!has_own_words).then_some(Direction { word, written, at: None })
        })
    }

    /// "0.1 higher", "a 0.1 drop", "12 fewer tokens".
    fn change_after(&self) -> Option<Direction<'a>> {
        let numbers = self.figure.tokens.clone();
        let last = numbers.clone().rfind(|at| self.tokens.number(*at).is_some())?;
        let is_unit = |at: &usize| {
            Unit::named(self.tokens.text_of(*at)).is_some()
                || self.tokens.has(*at, Word::Tokens)
                || self.tokens.joins(*at)
        };
        let next = (last + 1..last + 5).find(|at| !is_unit(at))?;
        let is_noun = self.tokens.is_after(numbers.start, Word::Article);
        let is_comparative =
            self.tokens.has(next, Word::Comparative) || self.tokens.is(next, &["extra"]);
        self.change_at(next).filter(|_| is_noun || is_comparative)
    }

    /// "Fell by 0.1", "a drop of 0.1", "lifts the score by 0.1", "saves $5".
    fn change_before(&self) -> Option<Direction<'a>> {
        let first = self.figure.tokens.clone().find(|at| self.tokens.number(*at).is_some())?;
        let mut cursor = Cursor::new(self.tokens, first);
        while cursor.back_one_of(&["only", "just", "about", "mere", "a", "an", "the", "(", ":"]) {}
        if self.tokens.is(cursor.at.wrapping_sub(1), &["from", "to", "at"]) {
            return None;
        }
        let has_by = self.tokens.follows(cursor.at, "by");
        let found = self.change_up_to(cursor.at)?;
        // In "fell, with a lift of 0.1" the figure is the lift, but not in "a fall in lift of 0.1".
        let (at, is_noun) = (found.at?, |at| self.tokens.is(at + 1, &["in", "of"]));
        let has_own_noun = self.passage.mentions_in(at + 1..first).iter().any(|mention| {
            matches!(mention.said, Said::Word(Word::Score | Word::Lift) | Said::Arm(_))
        });
        let is_bare_verb = found.word == Word::Change
            && self.tokens.is(at, &["went", "goes", "go", "took", "takes"]);
        // "One tier down: 0.2".
        let is_particle = self.tokens.is(at, &["up", "down"]) && self.tokens.is(at + 1, &[":"]);
        (has_by || (!is_bare_verb && !is_particle && (!has_own_noun || is_noun(at))))
            .then_some(found)
    }

    /// The nearest word of change before a token in the figure's clause, with only known words between.
    pub fn change_up_to(&self, end: usize) -> Option<Direction<'a>> {
        let start = self.passage.clause_at(end).tokens.start.max(end.saturating_sub(REACH));
        let mut known = (start..end).rev().take_while(|at| self.passage.wording.is_known(*at));
        known.find_map(|at| self.change_at(at))
    }

    /// The word for a measure that the figure hangs on.
    pub fn head(&self, is_money: bool) -> Option<&Clue<'a>> {
        let is_head = |clue: &Clue| {
            let is_after =
                clue.tokens.as_ref().is_some_and(|tokens| tokens.start > self.figure.tokens.start);
            // The score of "adds 0.1 to the score" or "0.1 on the mean" is not what the figure is.
            let is_object = is_after
                && (clue.scope != Scope::Phrase
                    || (clue.is(Word::Score) && !self.touches_figure(clue)));
            clue.tie == Tie::Firm && !is_object && (is_money || !clue.is(Word::Cost))
        };
        let clues = self.address.nearest(Facet::Measure, is_head);
        let lift_in_header = clues.iter().find(|clue| clue.tokens.is_none() && clue.is(Word::Lift));
        let correlation = clues.iter().find(|clue| clue.is(Word::Correlation));
        correlation
            .or(lift_in_header.filter(|_| clues.iter().all(|clue| !clue.is(Word::Tokens))))
            .or(clues.last())
            .copied()
    }

    fn touches_figure(&self, clue: &Clue) -> bool {
        clue.tokens.as_ref().is_some_and(|tokens| tokens.start <= self.figure.tokens.end)
    }

    /// What the words say that a claim's number measures.
    pub fn quantity(&self, claim: &Claim) -> Option<Quantity> {
        match claim.first.unit {
            Unit::Dollars | Unit::Cents => return Some(Quantity::Other(Word::Cost)),
            Unit::Time(_) => {
                let is_said = self.address.all(Facet::Measure).any(|clue| clue.is(Word::Latency));
                return (is_said || self.direction().is_some())
                    .then_some(Quantity::Other(Word::Latency));
            }
            Unit::Times => return None,
            Unit::None | Unit::Percent | Unit::Points => {}
        }
        let (head, direction) = (self.head(false), self.direction());
        let has_by = self.tokens.follows(claim.tokens.start, "by")
            || self.tokens.follows(self.figure.tokens.start, "by");
        let is_difference = direction.is_some() || has_by || !claim.first.sign.is_empty();
        let word = match head.map(|head| &head.said) {
            Some(Said::Word(word)) => Some(*word),
            _ => None,
        };
        let is_lift = |clue: &Clue| {
            clue.scope == Scope::Clause && (clue.is(Word::Lift) || clue.is(Word::Lifts))
        };
        let is_level = self.setting.pair.is_some()
            || self.tokens.follows(self.setting.phrase.start, "to")
            || self.tokens.follows(self.figure.tokens.start, "to");
        // Under the heading "Lift", a column "With skill" still has scores.
        let has_nearer_arm = head.is_some_and(|head| {
            let is_said = |arm: &&Clue| arm.tie == Tie::Firm && arm.rank < head.rank;
            matches!(head.scope, Scope::Lead | Scope::Heading)
                && self.address.all(Facet::Arm).any(|arm| is_said(&arm))
        });
        Some(match word {
            Some(Word::Lift | Word::Lifts) if has_nearer_arm && !is_difference => Quantity::Score,
            // "Lifts Heron 3 to 0.9".
            Some(Word::Lift | Word::Lifts) if is_level && self.is_verb(head?) => Quantity::Score,
            Some(Word::Lift) if self.is_change_of(head?, direction, has_by) => Quantity::LiftChange,
            Some(Word::Lift) => Quantity::Lift,
            Some(Word::Lifts) => Quantity::Lift,
            Some(Word::Score) if has_by && self.address.clues.iter().any(is_lift) => Quantity::Lift,
            Some(Word::Score) if is_difference => Quantity::Change,
            None if direction.is_some() || has_by => Quantity::Change,
            None if is_difference => return None,
            Some(Word::Score) => Quantity::Score,
            Some(word) => Quantity::Other(word),
            None => {
                let is_near = |facet| {
                    self.address
                        .all(facet)
                        .any(|clue| clue.tie == Tie::Firm && !clue.scope.is_far())
                };
                return (is_near(Facet::Arm) || (self.is_in_cell() && is_near(Facet::Case)))
                    .then_some(Quantity::Score);
            }
        })
    }

    /// Whether a word for the lift has an object after it.
    fn is_verb(&self, head: &Clue) -> bool {
        let Some(tokens) = &head.tokens else { return false };
        let is_named = self
            .passage
            .mentions_in(tokens.end..tokens.end + 1)
            .iter()
            .any(|it| it.facet() != Facet::Noun);
        head.is(Word::Lifts)
            || is_named
            || self.tokens.has(tokens.end, Word::Determiner)
            || self.tokens.has(tokens.end, Word::Pronoun)
    }

    /// "The lift fell by", "the change in lift", a column "Lift Δ".
    fn is_change_of(&self, lift: &Clue, direction: Option<Direction>, has_by: bool) -> bool {
        let Some(direction) = direction else { return false };
        match (direction.at, &lift.tokens) {
            (Some(at), Some(lift)) if at > self.figure.tokens.start => {
                lift.start < self.figure.tokens.start
                    && self.tokens.is_after(lift.start, Word::Determiner)
            }
            (Some(_), Some(lift)) if lift.start > self.figure.tokens.start => {
                direction.word == Word::Down
            }
            (Some(at), Some(lift)) => {
                (at > lift.start && has_by) || (at < lift.start && self.tokens.is(at + 1, &["in"]))
            }
            (Some(_), None) => false,
            (None, _) => {
                lift.tokens.is_none()
                    && self.address.all(Facet::Change).any(|clue| clue.rank == lift.rank)
            }
        }
    }
}
