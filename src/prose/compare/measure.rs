//! Whether the measure and the direction around a citation are those of the fact that it cites.

use super::pass::Pass;
use super::subject::{Citing, Objection};
use crate::fact::{Kind, Measure};
use crate::prose::resolve::{Clue, Family, Form, Quantity, Reach, side_of};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Side, Spot};
use crate::reading::Arms;
use crate::receipt::Mode;
use crate::term::Word;

/// The word that calls a median a mean, or another statistic a median.
fn other_statistic<'a>(own: Spot<'_, 'a>, key: &str) -> Option<&'a str> {
    let is = |name| key.rsplit('/').next() == Some(name) || key.split('(').next() == Some(name);
    let statistic = ["median", "mean", "min", "max"].into_iter().find(|name| is(*name))?;
    let other = if statistic == "median" { Word::Average } else { Word::Median };
    let word = own.part().before().find(|it| it.has(other))?;
    (!own.clause().holds(&[SUPERLATIVE]) && own.other_end().is_none()).then(|| word.text())
}

/// The word that plainly makes a figure a score, a lift or a move, if its fact is another of those.
fn other_share<'a>(citing: &Citing<'_, 'a>, sought: &[Quantity]) -> Option<&'a str> {
    let (own, query, fact) = (citing.own, citing.query, Quantity::of(citing.fact)?);
    let is_share = |it: &Quantity| {
        matches!(it, Quantity::Score | Quantity::Lift | Quantity::Move | Quantity::LiftShift)
    };
    let is_lift = query.has(Word::Lift) && !query.has(Word::Lifts);
    // A verb such as "raised" suits any difference, and may have a score for its object.
    let is_difference =
        Form::of(own, query) == Form::Difference || own.part().before().says(&["minus"]);
    let is_open =
        (is_difference && fact != Quantity::Score && !(is_lift && fact == Quantity::Move))
            || (query.has(Word::Lifts) && (query.names(Facet::Arm) || own.next().has(Word::Score)));
    let is_head = |it: &Spot| matches!(it.letter, MEASURE | UNKNOWN | DIRECTION | COMPARATIVE);
    let head = own.part().before().rfind(is_head);
    let clue = query.get(Facet::Measure).or(query.get(Facet::Arm))?;
    let is_said = match clue.reach {
        Reach::Part if clue.facet == Facet::Arm => {
            let is_of_arm = own.follows(&["of"]) && own.back().back().names(Facet::Arm);
            own.back().has(Word::Linking)
                || own.back().back().has(Word::Stating)
                || (fact != Quantity::Score && is_of_arm)
        }
        Reach::Part => head.is_some_and(|it| it.letter == MEASURE),
        reach => reach == Reach::Header && head.is_none(),
    };
    let is_other =
        is_share(&fact) && sought.first().is_some_and(is_share) && !sought.contains(&fact);
    (is_said && is_other && !is_open && !own.is_reversed()).then_some(clue.words)
}

impl<'a> Pass<'a> {
    /// What some words say is measured, if the cited fact is no measure of that.
    pub(super) fn other_measure(&mut self, citing: &Citing<'_, 'a>) -> Option<Objection> {
        let (Citing { own, query, fact, .. }, unit) = (*citing, citing.claim?.first.unit);
        if let Some(word) = other_statistic(own, &fact.key) {
            return Some(Objection::new(word, fact, "is", fact.about()));
        }
        let quantity = Quantity::of(fact).filter(|_| fact.part.is_none())?;
        let sought = Quantity::sought(query, Form::of(own, query), unit);
        // The price of a lift is per thousand calls too.
        let says_price = |it: Spot| it.has_any(&[Word::Lift, Word::PerLiftStep, Word::ListPrice]);
        let is_price = fact.measure == Measure::Price && own.sentence().any(says_price);
        let is_other = |it: &&Clue| {
            let is_near = matches!(it.reach, Reach::Part | Reach::Header)
                || (it.facet == Facet::Per && !it.is_loose);
            let is_excused = is_price && it.said == [Said::Word(Word::PerThousand)];
            is_near && !is_excused && it.rules_out(fact, &self.ledger.facts)
        };
        let details = Facet::DETAILS.iter().chain(&[Facet::Statistic]);
        let mut details = details.filter_map(|it| query.within(*it, Reach::Header));
        let is_over_baseline = own.is_measured_from(Mode::Baseline)
            || own.part().after().any(|it| it.has(Word::Lift) && it.text().ends_with("baseline"));
        let is_relative = own.next().letter == COMPARATIVE || own.sentence().has(Word::Relative);
        let is_in_points = matches!(fact.value.scalar(), Some((Kind::Move | Kind::Points, _)));
        let (said, meant) = match fact.measure {
            _ if let Some(clue) = details.find(is_other) => (clue.words, quantity),
            Measure::LatencyDelta if own.next().is(&["token", "tokens"]) => {
                (own.next().text(), Quantity::Tokens)
            }
            _ if let Some(words) = other_share(citing, sought) => (words, sought[0]),
            Measure::Lift if own.is_measured_from(Mode::Placebo) => ("over the placebo", quantity),
            Measure::Difference(Arms::PLACEBO) if is_over_baseline => {
                ("over the baseline", quantity)
            }
            _ if is_relative && is_in_points && own.is_percentage() => {
                let truth = "in points, and is no relative change";
                return Some(Objection::new(own.text(), fact, "is", truth));
            }
            _ => return None,
        };
        let meant = self.selected(citing, Family::Values(meant));
        Some(Objection::new(said, fact, "is", fact.about()).or_meant(meant, fact))
    }

    /// A direction that a figure did not go in.
    pub(super) fn other_way(&self, citing: &Citing) -> Option<Objection> {
        let Citing { work, own, fact, claim, .. } = *citing;
        if let Err(word) = own.sign(claim?.first.sign.is_empty(), fact) {
            return Some(Objection::new(word.text(), fact, "is", &fact.value));
        }
        let start = own.came_from()?;
        let (from, word) = (work.cited[start.at].as_ref()?, start.direction().or(own.direction()));
        let moved = fact.value.scalar()?.1 - from.value.scalar()?.1;
        let is_named = own.clause().filter(|it| it.names(Facet::Model)).count() > 1;
        let sides = [from, fact].map(|it| side_of(it, &self.ledger.facts));
        let arms = [from, fact].map(|it| it.subject.arm);
        let is_removed = arms == [Some(Mode::WithSkill), Some(Mode::Baseline)]
            && !own.sentence().holds(&[UNKNOWN, DIRECTION])
            && !own.sentence().names(Facet::Arm);
        if is_removed || (!is_named && sides == [Some(Side::New), Some(Side::Old)]) {
            return Some(Objection::new("to", fact, "came before", &from.key));
        }
        let word = word.filter(|it| it.way_for(fact).is_some_and(|way| way * moved < 0.0))?;
        let truth = format!("{}, and {} is {}", fact.value, from.key, from.value);
        Some(Objection::new(word.text(), fact, "is", truth))
    }
}
