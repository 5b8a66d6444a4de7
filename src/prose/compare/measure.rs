//! Whether the measure and the direction around a citation are those of the fact that it cites.

use super::pass::{Pass, Work};
use super::subject::Objection;
use crate::fact::{Fact, Kind, Measure};
use crate::prose::resolve::{Clue, Family, Fit, Form, Quantity, Query, Reach, side_of};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Facet, Said, Side, Spot};
use crate::reading::Arms;
use crate::receipt::Mode;
use crate::term::Word;

/// The word that plainly makes a figure a score, a lift or a move, if its fact is another of those.
fn other_share<'q, 'a>(
    own: Spot,
    query: &'q Query<'a>,
    sought: &[Quantity],
    fact: Quantity,
) -> Option<&'q Clue<'a>> {
    let is_share = |it: &Quantity| {
        matches!(it, Quantity::Score | Quantity::Lift | Quantity::Move | Quantity::LiftShift)
    };
    let is_lift = query.has(Word::Lift) && !query.has(Word::Lifts) && !query.names(Facet::Change);
    // A verb such as "raised" suits any difference, and may have a score for its object.
    let is_difference =
        Form::of(own, query) == Form::Difference || own.part().before().any(|it| it.is(&["minus"]));
    let is_open =
        (is_difference && fact != Quantity::Score && !(is_lift && fact == Quantity::Move))
            || (query.has(Word::Lifts) && (query.names(Facet::Arm) || own.next().has(Word::Score)));
    let head = own
        .part()
        .before()
        .rfind(|it| matches!(it.letter, MEASURE | UNKNOWN | DIRECTION | COMPARATIVE));
    let clue = query.get(Facet::Measure).or(query.get(Facet::Arm))?;
    let is_said = match clue.reach {
        Reach::Part if clue.facet == Facet::Arm => {
            own.back().has(Word::Linking)
                || (fact != Quantity::Score
                    && own.follows(&["of"])
                    && own.back().back().names(Facet::Arm))
        }
        Reach::Part => head.is_some_and(|it| it.letter == MEASURE),
        reach => reach == Reach::Header && head.is_none(),
    };
    let is_other =
        is_share(&fact) && sought.first().is_some_and(is_share) && !sought.contains(&fact);
    (is_said && is_other && !is_open && !own.is_reversed()).then_some(clue)
}

impl<'a> Pass<'a> {
    /// What some words say is measured, if the cited fact is no measure of that.
    pub(super) fn other_measure(
        &mut self,
        own: Spot,
        query: &Query<'a>,
        fact: &Fact,
        claim: &Claim,
    ) -> Option<Objection> {
        let statistic = ["median", "mean", "min", "max"].into_iter().find(|it| {
            fact.key.rsplit('/').next() == Some(it) || fact.key.split('(').next() == Some(it)
        });
        let is_other = |it: &Spot| {
            statistic.is_some_and(|own| {
                (it.has(Word::Median) && own != "median")
                    || (it.has(Word::Average) && own == "median")
            })
        };
        if let Some(word) = own
            .part()
            .before()
            .find(is_other)
            .filter(|_| !own.clause().holds(&[SUPERLATIVE]) && own.other_end().is_none())
        {
            return Some(Objection::new(word.text(), fact, format!("is {}", fact.about())));
        }
        let quantity = Quantity::of(fact).filter(|_| fact.part.is_none())?;
        let sought = Quantity::sought(query, Form::of(own, query), claim.first.unit);
        // The price of a lift is per thousand calls too.
        let is_price = fact.measure == Measure::Price
            && own.sentence().any(|it| {
                it.has_any(&[Word::Lift, Word::PerLiftStep]) || it.text().starts_with("price")
            });
        let detail = Facet::DETAILS
            .iter()
            .chain(&[Facet::Statistic])
            .filter_map(|it| query.within(*it, Reach::Header))
            .find(|it| {
                let is_near = matches!(it.reach, Reach::Part | Reach::Header)
                    || (it.facet == Facet::Per && !it.is_loose);
                is_near
                    && it.fit(fact, &self.ledger.facts) == Fit::No
                    && !(is_price && it.said == [Said::Word(Word::PerThousand)])
            });
        let is_over_baseline = own.is_measured_from(Mode::Baseline)
            || own.part().after().any(|it| it.has(Word::Lift) && it.text().ends_with("baseline"));
        let is_relative = own.next().letter == COMPARATIVE || own.sentence().has(Word::Relative);
        let (said, meant) = match (detail, other_share(own, query, sought, quantity), fact.measure)
        {
            (Some(clue), ..) => (clue.words, quantity),
            (_, Some(clue), _) => (clue.words, sought[0]),
            (.., Measure::Lift) if own.is_measured_from(Mode::Placebo) => {
                ("over the placebo", quantity)
            }
            (.., Measure::Difference(Arms::PLACEBO)) if is_over_baseline => {
                ("over the baseline", quantity)
            }
            _ if is_relative
                && own.is_percentage()
                && matches!(fact.value.scalar()?.0, Kind::Move | Kind::Points) =>
            {
                return Some(Objection::new(
                    own.text(),
                    fact,
                    "is in points, and is no relative change".to_owned(),
                ));
            }
            _ => return None,
        };
        let meant = self.selected(query, fact, Family::Values(meant));
        Some(Objection::new(said, fact, format!("is {}", fact.about())).or_meant(meant, fact))
    }

    /// A direction that a figure did not go in.
    pub(super) fn other_way(
        &self,
        work: &Work,
        own: Spot,
        fact: &Fact,
        claim: &Claim,
    ) -> Option<Objection> {
        if let Err(word) = own.sign(claim.first.sign.is_empty(), fact) {
            return Some(Objection::new(word.text(), fact, format!("is {}", fact.value)));
        }
        let start = own.other_end().filter(|_| !own.is_start() && !own.is_reversed())?;
        let (from, word) = (work.cited[start.at].as_ref()?, start.direction().or(own.direction()));
        let moved = fact.value.scalar()?.1 - from.value.scalar()?.1;
        let is_named = own.clause().filter(|it| it.names(Facet::Model)).count() > 1;
        if !is_named
            && [from, fact].map(|it| side_of(it, &self.ledger.facts))
                == [Some(Side::New), Some(Side::Old)]
        {
            return Some(Objection::new("to", fact, format!("came before {}", from.key)));
        }
        let word = word.filter(|it| it.way_for(fact).is_some_and(|way| way * moved < 0.0))?;
        Some(Objection::new(
            word.text(),
            fact,
            format!("is {}, and {} is {}", fact.value, from.key, from.value),
        ))
    }
}
