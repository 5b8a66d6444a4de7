//! What a number is a measure of, by its fact and by its words.

use super::wording::ARROWS;
use crate::fact::{Fact, Kind, Measure};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Query, Reach, Said, Spot, Unit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quantity {
    Score,
    /// With the skill, against without: whether it helped.
    Lift,
    /// From one column to the next: whether the score moved.
    Move,
    LiftShift,
    Cost,
    Latency,
    Tokens,
    Correlation,
    Floor,
    DrawsNeeded,
    Rank,
}

/// Whether words make a figure where something stands, or how far it went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Level,
    Difference,
    Open,
}

/// A measure's quantity, and the words that tell it from the others of that quantity.
pub(super) fn described(measure: Measure) -> Option<(Quantity, &'static [Word])> {
    use {Measure as M, Quantity::*, Word as W};
    Some(match measure {
        M::Score | M::ArmMean | M::Mean | M::Rate => (Score, &[]),
        M::Lift | M::Difference(_) | M::MeanDifference | M::RateDelta => (Lift, &[]),
        M::Move => (Move, &[]),
        M::LiftShift => (LiftShift, &[]),
        M::CostPerCall => (Cost, &[W::PerCall]),
        M::CostPer1k | M::Saving => (Cost, &[W::PerThousand]),
        M::Price => (Cost, &[W::PerLiftStep]),
        M::GenerationCost => (Cost, &[W::Answering]),
        M::JudgeCost | M::SealedJudgeCost => (Cost, &[W::Judging]),
        M::LatencyDelta => (Latency, &[]),
        M::SkillTokens => (Tokens, &[W::Length]),
        M::InputDelta => (Tokens, &[W::Input]),
        M::OutputDelta => (Tokens, &[W::Output]),
        M::InputCostCorrelation => (Correlation, &[W::Input]),
        M::LengthCostCorrelation => (Correlation, &[W::Length]),
        M::Rank => (Rank, &[]),
        M::Floor => (Floor, &[]),
        M::DrawsNeeded => (DrawsNeeded, &[]),
        _ => return None,
    })
}

impl Quantity {
    /// A metric of the user's own is a cost or a time by its unit.
    pub fn of(fact: &Fact) -> Option<Self> {
        let (own, _) = described(fact.measure)?;
        Some(match fact.value.scalar() {
            Some((Kind::Money, _)) => Self::Cost,
            Some((Kind::Seconds | Kind::Milliseconds, _)) => Self::Latency,
            _ => own,
        })
    }

    /// Whether a fact is one thing minus another, so that a word can give its sign.
    pub fn is_difference(fact: &Fact) -> bool {
        use Measure::*;
        match described(fact.measure) {
            _ if fact.part.is_some() => false,
            Some((Self::Lift | Self::Move | Self::LiftShift | Self::Latency, _)) => true,
            _ => {
                [CostPerCall, CostPer1k, InputDelta, OutputDelta, Relative].contains(&fact.measure)
            }
        }
    }

    /// What some words could be measuring, likeliest first.
    pub fn sought(query: &Query, form: Form, unit: Unit) -> &'static [Self] {
        use Quantity::*;
        let (has, is_difference) = (|word| query.has(word), form == Form::Difference);
        let measure = query.reach(Facet::Measure);
        let is_changed =
            query.is_within(Facet::Change, Reach::Clause.max(measure.unwrap_or(Reach::Part)));
        let has_arm = query.reach(Facet::Arm).is_some_and(|arm| measure.is_none_or(|it| arm < it));
        let is_headed = query.reach(Facet::Model) == Some(Reach::Header);
        let is_floor = query.said(Facet::Measure) == [Said::Word(Word::Floor)];
        match unit {
            Unit::Dollars | Unit::Cents => &[Cost],
            Unit::Time(_) => &[Latency],
            Unit::None if has(Word::Rank) && measure <= Some(Reach::Header) => &[Rank],
            _ if has(Word::Correlation) => &[Correlation],
            _ if has(Word::DrawsNeeded) => &[DrawsNeeded],
            _ if has(Word::Tokens) && !query.names(Facet::Metric) => &[Tokens],
            _ if has(Word::Latency) => &[Latency],
            _ if has(Word::Cost) => &[Cost],
            _ if query.is_within(Facet::Text, Reach::Clause) && !has(Word::Length) => &[Tokens],
            _ if is_floor && measure == Some(Reach::Part) && !has_arm => &[Floor],
            _ if has_arm && !is_difference && !is_changed => &[Score],
            _ if form == Form::Level && (has(Word::Lifts) || !has(Word::Lift)) => &[Score],
            _ if has(Word::Lifts) => &[Lift],
            _ if has(Word::Lift) && is_changed && is_difference && !is_headed => &[LiftShift, Lift],
            _ if has(Word::Lift) => &[Lift],
            _ if is_difference => &[Move, Lift],
            _ if has(Word::Score) || query.names(Facet::Arm) => &[Score],
            _ if query.names(Facet::Metric) => &[Score, Cost, Latency],
            _ => &[],
        }
    }
}

impl Form {
    /// What the words around a number make it.
    pub fn of(own: Spot, query: &Query) -> Self {
        let first = own.part().first(NUMBER & (own.list.0 > 0)).unwrap_or(own);
        let change = in_part(own) & (Word::Lifts | Word::CHANGES);
        let is_signed =
            own.is(Unit::Points) || own.claim().is_some_and(|it| !it.first.sign.is_empty());
        // "Its score fell below 0.8."
        let is_end = own.is(next(ARROWS) | behind("- >") | starting(["below", "above"]))
            || own.end().is("- >")
            || first.follows(Or(["to", "from"], ARROWS));
        let is_under_change = query.reach(Facet::Change) == Some(Reach::Header)
            && own.is(!LISTED)
            && ![Facet::Measure, Facet::Arm].iter().any(|it| query.is_within(*it, Reach::Part));
        let is_of_one_side = matches!(query.said(Facet::Model), [Said::Side(_)]);
        let is_moved = first.follows(change | "by" | (back(change) & ["of", "is", "was"]))
            || own.next().is((change & !MEASURE) | ["above", "below"])
            || own.part().before().has(Word::Change & !VERDICT & !Word::Stating);
        if (is_signed && !is_end) || (own.next().is(["to", "off"]) && first.follows(change)) {
            Self::Difference
        } else if is_end || first.follows("at") || (is_under_change && is_of_one_side) {
            Self::Level
        } else if is_moved || is_under_change {
            Self::Difference
        } else {
            Self::Open
        }
    }
}
