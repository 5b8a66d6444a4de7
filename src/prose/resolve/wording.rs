//! What the words of its own sentence say of a figure: which way it went, and from where.

use super::quantity::Quantity;
use crate::fact::{Fact, Kind, Measure};
use crate::prose::scan::class::*;
use crate::prose::scan::{Said, Side, Spot};
use crate::reading::Better;
use crate::receipt::Mode;
use crate::term::Word;

pub const ARROWS: [&str; 2] = ["→", "⇒"];

impl Spot<'_, '_> {
    /// The word that says which way a figure went: the nearest in its part, or before it in its clause.
    pub fn direction(self) -> Option<Self> {
        let has_way = |it: &Self| {
            it.way().is_some() && matches!(it.letter, DIRECTION | COMPARATIVE | VERDICT | MEASURE)
        };
        let is_own = |it: &Self| it.at < self.at || (it.is_near(self, 2) && it.letter != MEASURE);
        let nearest =
            self.part().filter(has_way).filter(is_own).min_by_key(|it| it.at.abs_diff(self.at));
        // To "slow it down" is to add time.
        let of_time = self.part().filter(has_way).find(|it| it.has(Word::Latency));
        of_time.or(nearest).or_else(|| self.clause().before().rfind(has_way))
    }

    /// Whether its clause measures something from an arm: "over the placebo".
    pub fn is_measured_from(self, arm: Mode) -> bool {
        self.clause().any(|it| it.is_aside && it.said == Some(Said::Arm(arm)))
    }

    /// Whether its sentence has a word that may turn its direction round.
    pub fn is_reversed(self) -> bool {
        let reverses = |it: Self| {
            let is_own = it.clause == self.clause || it.at < self.at || !it.is(&["without"]);
            match it.said {
                Some(Said::OtherArm(_)) => it.part != self.part && it.at < self.at,
                _ => it.has(Word::Reversing) && it.said.is_none() && is_own,
            }
        };
        let is_compared =
            self.clause().holds(&[THAN, BEATS]) && !self.is_measured_from(Mode::Baseline);
        self.sentence().any(reverses) || self.clause().holds(&[NEGATION]) || is_compared
    }

    /// 1 if this word says that a fact's number rose, and −1 if it fell.
    pub fn way_for(self, fact: &Fact) -> Option<f64> {
        let is_lower_better = fact.subject.better == Some(Better::Lower)
            || matches!(Quantity::of(fact), Some(Quantity::Cost | Quantity::Latency));
        let is_of_merit =
            self.is_of_merit() && !self.is(&["above", "below", "exceeds", "exceeded"]);
        Some(self.way()? * if is_lower_better && is_of_merit { -1.0 } else { 1.0 })
    }

    /// Whether it is the 0.76 of "from 0.76 to 0.87" or "0.76 → 0.87".
    pub fn is_start(self) -> bool {
        self.follows(&["from"]) || self.next().is(&ARROWS)
    }

    /// For one end of such a change, the other.
    pub fn other_end(self) -> Option<Self> {
        let is_end = |it: Self| it.follows(&["to"]) || it.follows(&ARROWS);
        let is_start = self.is_start();
        if !is_start && !is_end(self) {
            return None;
        }
        let others = self.clause().filter(|it| it.at != self.at && it.is_number());
        let others = others.filter(|it| if is_start { is_end(*it) } else { it.is_start() });
        others.min_by_key(|it| it.at.abs_diff(self.at))
    }

    /// For the end of such a change, its start, unless a word may turn it round.
    pub fn came_from(self) -> Option<Self> {
        self.other_end().filter(|_| !self.is_start() && !self.is_reversed())
    }

    /// Whether a word gives an unsigned difference its sign, or else the word that gives it the other.
    pub fn sign(self, is_unsigned: bool, fact: &Fact) -> Result<bool, Self> {
        let is_saving = fact.measure == Measure::Saving;
        let is_level = self.follows(&["to", "from", "at"]) || self.other_end().is_some();
        let is_signed =
            (is_saving || Quantity::is_difference(fact)) && !is_level && !self.is_reversed();
        // "It cost Heron 3 0.1 of its score."
        if let Some((Kind::Move | Kind::Points, ..0.0)) = fact.value.scalar()
            && self.direction().is_none()
            && self.part().before().says(&["cost", "costs"])
        {
            return Ok(is_unsigned);
        }
        let (Some((_, x)), Some(word), true) = (fact.value.scalar(), self.direction(), is_signed)
        else {
            return Ok(false);
        };
        // "The old model is better by" and "without the skill you lose" measure it the other way.
        let turns = |it: Self| match (&it.said, &*fact.subject.models) {
            (Some(Said::Arm(Mode::Baseline)), _) => {
                matches!(fact.measure, Measure::Lift | Measure::MeanDifference)
                    && !it.follows(&["to", "on"])
                    && it.prev().letter != SUPERLATIVE
            }
            (Some(Said::OtherArm(_)), _) => true,
            (Some(Said::NamedArm(_)), _) => {
                it.has(Word::Baseline) && !it.is_tied() && it.at < word.at
            }
            _ if word.letter != COMPARATIVE => false,
            (Some(Said::Model(names)), [old, new]) => names.contains(old) && !names.contains(new),
            (said, _) => *said == Some(Said::Side(Side::Old)),
        };
        let is_turned = is_saving != self.part().any(|it| !it.is_aside && turns(it));
        let way = word.way_for(fact).unwrap_or_default() * if is_turned { -1.0 } else { 1.0 };
        // "It adds −0.1" says what it means.
        let is_against = way * x < 0.0 && (is_unsigned || !word.has(Word::Lifts));
        if is_against { Err(word) } else { Ok(is_unsigned && x < 0.0) }
    }
}
