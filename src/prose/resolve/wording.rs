//! What the words of its own sentence say of a figure: which way it went, and from where.

use super::quantity::Quantity;
use crate::fact::{Fact, Kind, Measure};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Said, Side, Spot};
use crate::reading::Better;
use crate::receipt::Mode;

pub const ARROWS: [&str; 2] = ["→", "⇒"];

/// "Without RAG", where an arm is called that.
pub const LACKING: Like = Like(|it| matches!(it.said, Some(Said::OtherArm(_))));

impl Spot<'_> {
    /// The word that says which way a figure went: the nearest in its part, or before it in its clause.
    pub fn direction(self) -> Option<Self> {
        let way = (DIRECTION | COMPARATIVE | VERDICT | MEASURE) & WAY;
        let nearest = || self.part().nearest(way & (before(self) | (near(self, 2) & !MEASURE)));
        // To "slow it down" is to add time.
        let of_time = self.part().first(way & Word::Latency);
        of_time.or_else(nearest).or_else(|| self.clause().before().rev().first(way))
    }

    /// Whether its clause measures something from an arm: "over the placebo".
    pub fn is_measured_from(self, arm: Mode) -> bool {
        self.clause().has(ASIDE & arm)
    }

    /// Whether its sentence has a word that may turn its direction round.
    pub fn is_reversed(self) -> bool {
        let reversing = Word::Reversing & !NAME & (beside(self) | before(self) | Not("without"));
        self.sentence().has(reversing | (LACKING & before(self) & !in_part(self)))
            || self.clause().has(NEGATION)
            || (self.clause().has(THAN | BEATS) && !self.is_measured_from(Mode::Baseline))
    }

    /// 1 if this word says that a fact's number rose, and −1 if it fell.
    pub fn way_for(self, fact: &Fact) -> Option<f64> {
        let is_lower_better = fact.subject.better == Some(Better::Lower)
            || matches!(Quantity::of(fact), Some(Quantity::Cost | Quantity::Latency));
        let is_of_merit = self.is(MERIT & Not(["above", "below", "exceeds", "exceeded"]));
        Some(self.way()? * if is_lower_better && is_of_merit { -1.0 } else { 1.0 })
    }

    /// Whether it is the 0.76 of "from 0.76 to 0.87" or "0.76 → 0.87".
    pub fn is_start(self) -> bool {
        self.is(back("from") | next(ARROWS))
    }

    /// For one end of such a change, the other.
    pub fn other_end(self) -> Option<Self> {
        let (start, end, is_start) =
            (like(|it| it.is_start()), back(Or("to", ARROWS)), self.is_start());
        if !is_start && !self.is(end) {
            return None;
        }
        self.clause().nearest(NUMBER & !self & (And(is_start, end) | And(!is_start, start)))
    }

    /// For the end of such a change, its start, unless a word may turn it round.
    pub fn came_from(self) -> Option<Self> {
        if self.is_start() || self.is_reversed() { None } else { self.other_end() }
    }

    /// Whether it ends a change whose word goes against its numbers: "fell from 0.5 to 0.8".
    pub fn is_backwards(self, fact: &Fact) -> bool {
        let size =
            |it: Self| it.claim().filter(|it| it.first.sign.is_empty())?.first.magnitude.ok();
        let Some(start) = self.came_from().first(self.unit()) else { return false };
        let way = start.direction().and_then(|it| it.way_for(fact));
        matches!((size(start), size(self), way), (Some(from), Some(to), Some(way)) if from != to && (way > 0.0) != (to > from))
    }

    /// Whether it is a negative fact's size, whose sign a word such as "fell" gives. The error is a
    /// word that gives it the other sign.
    pub fn is_size_of(self, is_unsigned: bool, fact: &Fact) -> Result<bool, Self> {
        let is_saving = fact.measure == Measure::Saving;
        let is_level = self.follows(["to", "from", "at"]) || self.other_end().is_some();
        let is_signed =
            (is_saving || Quantity::is_difference(fact)) && !is_level && !self.is_reversed();
        let (x, word) = match (fact.value.scalar(), self.direction()) {
            (Some((_, x)), Some(word)) if is_signed => (x, word),
            // "It cost Heron 3 0.1 of its score."
            (Some((Kind::Move | Kind::Points, ..0.0)), None) => {
                return Ok(is_unsigned && self.part().before().has(["cost", "costs"]));
            }
            _ => return Ok(false),
        };
        // "The old model is better by" and "without the skill you lose" measure it the other way.
        let turning = like(|it| match (&it.said, &*fact.subject.models) {
            (Some(Said::Arm(Mode::Baseline)), _) => {
                matches!(fact.measure, Measure::Lift | Measure::MeanDifference)
                    && !it.is(back(["to", "on"]) | prev(SUPERLATIVE))
            }
            (Some(Said::NamedArm(_)), _) => it.is(Word::Baseline & !TIED & before(word)),
            _ if !word.is(COMPARATIVE) => false,
            (Some(Said::Model(names)), [old, new]) => names.contains(old) && !names.contains(new),
            (said, _) => *said == Some(Said::Side(Side::Old)),
        });
        let is_turned = is_saving != self.part().has(!ASIDE & (LACKING | turning));
        let way = word.way_for(fact).unwrap_or_default() * if is_turned { -1.0 } else { 1.0 };
        // "It adds −0.1" says what it means.
        let is_against = way * x < 0.0 && (is_unsigned || !word.is(Word::Lifts));
        if is_against { Err(word) } else { Ok(is_unsigned && x < 0.0) }
    }
}
