//! Whether the measure and the direction around a citation are those of the fact that it cites.

use super::binding::Binding;
use super::subject::Objection;
use crate::fact::{Kind, Measure};
use crate::prose::resolve::{Family, Form, Quantity, side_of};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Clue, Facet, Reach, Said, Side};
use crate::reading::Arms;
use crate::receipt::Mode;

impl<'c> Binding<'c, '_> {
    /// The word that calls a median a mean, or another statistic a median.
    fn other_statistic(&self) -> Option<&'c str> {
        let (own, key) = (self.own, &self.fact.key);
        let is = |name| key.rsplit('/').next() == Some(name) || key.split('(').next() == Some(name);
        let statistic = ["median", "mean", "min", "max"].into_iter().find(|name| is(*name))?;
        let other = if statistic == "median" { Word::Average } else { Word::Median };
        let word = own.part().before().first(other & !amid(SUPERLATIVE))?;
        own.other_end().is_none().then(|| word.text())
    }

    /// The word that plainly makes a figure a score, a lift or a move, if its fact is another of those.
    fn other_share(&self, quantity: Quantity, sought: &[Quantity]) -> Option<&'c str> {
        use Quantity::*;
        let (own, query) = (self.own, self.own.query());
        let is_share = |it: &Quantity| matches!(it, Score | Lift | Move | LiftShift);
        let is_lift = query.has(Word::Lift) && !query.has(Word::Lifts);
        // A verb such as "raised" suits any difference, and may have a score for its object.
        let is_difference =
            Form::of(own, query) == Form::Difference || own.part().before().has("minus");
        let is_open = (is_difference && quantity != Score && !(is_lift && quantity == Move))
            || (query.has(Word::Lifts) && (query.names(Facet::Arm) || own.next().is(Word::Score)));
        let head = own.part().before().rev().first(MEASURE | UNKNOWN | DIRECTION | COMPARATIVE);
        let clue = query.get(Facet::Measure).or(query.get(Facet::Arm))?;
        let is_said = match clue.reach {
            Reach::Part if clue.facet == Facet::Arm => own.follows(
                Word::Linking
                    | back(Word::Stating)
                    | (back(Facet::Arm) & "of" & (quantity != Score)),
            ),
            Reach::Part => head.has(MEASURE),
            reach => reach == Reach::Header && head.is_none(),
        };
        let is_other = is_share(&quantity)
            && sought.first().is_some_and(is_share)
            && !sought.contains(&quantity);
        (is_said && is_other && !is_open && !own.is_reversed()).then_some(&clue.words)
    }

    /// What the words say is measured, if the fact is no measure of that.
    pub(super) fn other_measure(&self) -> Option<Objection> {
        let (own, query, fact) = (self.own, self.own.query(), &self.fact);
        let unit = self.claim.as_ref()?.first.unit;
        if let Some(word) = self.other_statistic() {
            return Some(self.object(word, "is", fact.about()));
        }
        let (Some(quantity), None) = (Quantity::of(fact), fact.part) else { return None };
        let sought = Quantity::sought(query, Form::of(own, query), unit);
        // The price of a lift is per thousand calls too.
        let is_price = fact.measure == Measure::Price
            && own.sentence().has(Word::Lift | Word::PerLiftStep | Word::ListPrice);
        let is_other = |it: &&Clue| {
            let is_near = matches!(it.reach, Reach::Part | Reach::Header)
                || (it.facet == Facet::Per && !it.is_loose);
            is_near
                && !(is_price && it.said == [Said::Word(Word::PerThousand)])
                && it.rules_out(fact, self.facts)
        };
        let details = Facet::DETAILS.iter().chain(&[Facet::Statistic]);
        let mut details = details.filter_map(|it| query.within(*it, Reach::Header));
        let is_over_baseline = own.is_measured_from(Mode::Baseline)
            || own.part().after().has(Word::Lift & ending("baseline"));
        let is_relative =
            own.is(PERCENTAGE & (next(COMPARATIVE) | own.sentence().has(Word::Relative)));
        let (said, meant) = match fact.measure {
            _ if let Some(clue) = details.find(is_other) => (&*clue.words, quantity),
            Measure::LatencyDelta if own.next().is(["token", "tokens"]) => {
                (own.next().text(), Quantity::Tokens)
            }
            _ if let Some(words) = self.other_share(quantity, sought) => (words, sought[0]),
            Measure::Lift if own.is_measured_from(Mode::Placebo) => ("over the placebo", quantity),
            Measure::Difference(Arms::PLACEBO) if is_over_baseline => {
                ("over the baseline", quantity)
            }
            _ if is_relative
                && matches!(fact.value.scalar(), Some((Kind::Move | Kind::Points, _))) =>
            {
                return Some(self.object(own.text(), "is", "in points, and is no relative change"));
            }
            _ => return None,
        };
        let meant = self.selected(Family::Values(meant));
        Some(Objection { meant, ..self.object(said, "is", fact.about()) })
    }

    /// A direction that the figure did not go in.
    pub(super) fn other_way(&self) -> Option<Objection> {
        let Self { own, ref fact, .. } = *self;
        if let Err(word) = own.is_size_of(self.claim.as_ref()?.first.sign.is_empty(), fact) {
            return Some(self.object(word.text(), "is", &fact.value));
        }
        let start = own.came_from()?;
        let (from, word) = (start.cited()?, start.direction().or(own.direction()));
        let moved = fact.value.scalar()?.1 - from.value.scalar()?.1;
        let is_removed = [from, fact].map(|it| it.subject.arm)
            == [Some(Mode::WithSkill), Some(Mode::Baseline)]
            && !own.sentence().has(UNKNOWN | DIRECTION | Facet::Arm);
        let is_undone = [from, fact].map(|it| side_of(it, self.facts))
            == [Some(Side::New), Some(Side::Old)]
            && own.clause().each(Facet::Model).count() <= 1;
        if is_removed || is_undone {
            return Some(self.object("to", "came before", &from.key));
        }
        let word = word?;
        (word.way_for(fact)? * moved < 0.0).then(|| {
            let truth = format!("{}, and {} is {}", fact.value, from.key, from.value);
            self.object(word.text(), "is", truth)
        })
    }
}
