//! Judges what the grammar has read.

use super::agree::{self, Disagreement};
use super::counted::Counted;
use super::judge::Bound;
use super::pass::{Pass, Use, Work};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Kind, Measure, Name, Part, Value};
use crate::prose::grammar::{Check, Reading};
use crate::prose::resolve::{Doubt, Fit, Owner, Quantity, Reach, Rows};
use crate::prose::scan::{Claim, Facet, Relation, Style, Unit, class};
use crate::reading::Label;
use crate::term::Word;

const AMBIGUOUS: &str = "its words fit facts that answer different questions";

impl<'a> Pass<'a> {
    /// Checks each reading that is true, or false however it is meant. The others stay unread.
    pub(super) fn unmarked(&mut self, work: &mut Work<'_, 'a>) {
        for mut reading in std::mem::take(&mut work.readings) {
            if reading.meanings.is_empty()
                && let Some(report) = self.faulty_report(work, reading.at)
            {
                let tokens = work.passage.terms[reading.at].tokens.clone();
                work.uses[tokens.clone()].fill(Use::Taken);
                self.block(work.passage.span(tokens), &report);
                continue;
            }
            let outcomes =
                Vec::from_iter(reading.meanings.iter().map(|it| self.outcome(work, &reading, it)));
            if outcomes.first() == Some(&Some(false))
                && let Some(other) = self.right_for(work, &reading)
            {
                reading = reading.doubted(Some(Doubt::slight(format!("it is right for {other}"))));
            }
            self.weigh(work, &mut reading);
            reading.seems_false |= outcomes.first() == Some(&Some(false));
            let is_true = |it: &Option<bool>| *it == Some(true);
            match (outcomes.first(), &reading.doubt) {
                (Some(Some(true)), _) if reading.is_open && !outcomes.iter().all(is_true) => {
                    _ = work
                        .unread
                        .insert(reading.at, reading.doubted(Some(Doubt::firm(AMBIGUOUS))))
                }
                (Some(Some(true)), None | Some(Doubt { is_firm: false, .. })) => {
                    self.settle(work, &reading)
                }
                (Some(_), None) if outcomes.iter().all(|it| *it == Some(false)) => {
                    self.settle(work, &reading)
                }
                (_, doubt) => {
                    let why = if outcomes.len() > 1 {
                        AMBIGUOUS
                    } else {
                        "it is true of only some of the facts that its words fit"
                    };
                    reading.doubt = doubt.clone().or_else(|| Some(Doubt::firm(why)));
                    _ = work.unread.insert(reading.at, reading);
                }
            }
        }
    }

    /// A count that is out of its fact's own total is of that fact, and a number that is only
    /// rounded too far is not false.
    fn weigh(&mut self, work: &Work, reading: &mut Reading) {
        let Some(fact) = reading.meanings.first().and_then(|it| self.fact(&it.to_string()).ok())
        else {
            return;
        };
        let (fact, Some(claim)) = (&fact.fact, Self::claim_of(work, reading, &fact.fact)) else {
            return;
        };
        let total = claim.total().and_then(|it| it.magnitude.ok());
        if let Value::Count { n, of: Some(of @ 3..) } = fact.value
            && total == Some(of.into())
        {
            // "Eight of ten avoided a regression" counts the rest.
            let is_rest = claim.first.magnitude == Ok(of.saturating_sub(n).into())
                && work.passage.at(reading.at).clause().holds(&[class::UNKNOWN]);
            reading.doubt.take_if(|it| !it.is_firm && !is_rest);
        }
        let floor = self.floor_of(fact).filter(|floor| {
            agree::is_either_way(&claim, &fact.value)
                && agree::crosses_floor(&claim, &fact.value, *floor)
        });
        let why = floor
            .map(|_| "rounding carries it across the floor")
            .or(agree::is_coarse(&claim, &fact.value).then_some("it is rounded too far"));
        reading.doubt = why
            .map(|why| Doubt::firm(format!("{why}: quote it to more places")))
            .or(reading.doubt.take());
    }

    /// The report that a claim is about, if that is faulty and so has no facts.
    fn faulty_report(&self, work: &Work, at: usize) -> Option<Name> {
        let faulty = Some(&self.ledger.facts.faulty).filter(|faulty| !faulty.is_empty())?;
        let owners = self.catalog.owners(&work.scene.query(work.passage.at(at)));
        owners.into_iter().map(|it| it.report).find(|id| faulty.contains(&**id))
    }

    /// Another fact of the same row that has a reading's number. Plain words leave only the pooled share.
    fn right_for(&mut self, work: &Work<'_, 'a>, reading: &Reading<'a>) -> Option<&'a str> {
        let (own, query) =
            (*reading.candidates.first()?, work.scene.query(work.passage.at(reading.at)));
        let owner =
            Owner { report: own.subject.report.clone()?, version: own.subject.version.clone() };
        let (claim, row) = (
            Self::claim_of(work, reading, own)?,
            self.catalog.facts(&owner, Rows::of(query.said(Facet::Skill))),
        );
        let term = work.passage.at(reading.at);
        let is_start = term.follows(&["from", "was"]) || term.depth > 0;
        let model = query
            .within(Facet::Model, Reach::Clause)
            .filter(|it| !is_start && (it.is_tied || term.other_end().is_some()));
        let is_beside = |it: &&&Fact| {
            it.subject.case == own.subject.case
                && model.is_none_or(|clue| clue.fit(it, &self.ledger.facts) != Fit::No)
                && it.key != own.key
                && if reading.is_plain {
                    it.measure == Measure::PooledShare && it.subject == own.subject
                } else {
                    Quantity::of(it).is_some() || it.measure == Measure::PooledShare
                }
        };
        let is_turned = (!reading.is_plain || term.sentence().has(Word::Down))
            && (term.is_reversed() || term.direction().is_none())
            && agree::is_either_way(&claim, &own.value);
        let other = row.iter().filter(is_beside).find(|it| agree::is_either_way(&claim, &it.value));
        other.copied().or(is_turned.then_some(own)).map(|it| it.key.as_str())
    }

    /// The numbers of a reading's amount, unless it is a share in words.
    pub(super) fn claim_of(work: &Work, reading: &Reading, fact: &Fact) -> Option<Claim> {
        let Check::Amount(at) = reading.check else { return None };
        let amount = work.passage.terms[at].amount.as_ref().filter(|it| it.share.is_none())?;
        let mut claim = amount.claim.clone()?;
        if !matches!(fact.value, Value::Count { .. }) {
            claim = work.scene.in_unit(work.passage.at(at), claim);
        }
        // People write a share of 0.436 as 43.6.
        if let (
            Measure::Mean | Measure::ArmMean | Measure::MeanDifference,
            Some((Kind::Score | Kind::Rate | Kind::Move, _)),
            Ok(size),
        ) = (fact.measure, fact.value.scalar(), claim.first.magnitude)
            && (claim.first.unit, reading.unit, claim.total()) == (Unit::None, None, None)
            && size > 1.into()
        {
            claim.first.unit = Unit::Percent;
            claim.second.iter_mut().for_each(|(_, it)| it.unit = Unit::Percent);
        }
        // A mean with no spread is checked, and the number after its "±" is left.
        if matches!(fact.value, Value::Number(..))
            && claim.second.take_if(|(how, _)| *how == Relation::PlusOrMinus).is_some()
        {
            claim.tokens.end = claim.tokens.start + 1;
        }
        // In "over 10 skills" and "under two setups", that may be all of them.
        let is_all = matches!(fact.value, Value::Count { n, .. } if fact.measure.is_total() && claim.first.magnitude == Ok(n.into()));
        claim.bound.take_if(|_| {
            is_all
                && work.passage.tokens.is(work.passage.terms[at].tokens.start, &["over", "under"])
        });
        if let Some(unit) =
            reading.unit.filter(|_| claim.first.unit == Unit::None && claim.total().is_none())
        {
            claim.first.unit = unit;
            claim.second.iter_mut().for_each(|(_, it)| it.unit = unit);
        }
        Some(claim)
    }

    /// Whether an amount is a fact's value.
    fn holds(
        &mut self,
        work: &Work,
        reading: &Reading,
        at: usize,
        claim: Option<&Claim>,
        fact: &Fact,
    ) -> Result<(), Disagreement> {
        let Some(claim) = claim else {
            return agree::share(work.passage.terms[at].amount.as_deref(), &fact.value);
        };
        let own = work.passage.at(at);
        let is_signed = own
            .sign(claim.first.sign.is_empty(), fact)
            .map_err(|_| Disagreement::Form("the words give it the other sign"))?;
        let is_size = is_signed || (reading.is_size && own.direction().is_none());
        self.compare(claim, fact, is_size, None, work.passage.tokens.text)
    }

    /// Whether one meaning of a reading is true. None if that cannot be told.
    pub(super) fn outcome(
        &mut self,
        work: &Work,
        reading: &Reading,
        meaning: &Expr,
    ) -> Option<bool> {
        if let Check::Amount(at) = reading.check {
            let fact = self.fact(&meaning.to_string()).ok()?.fact;
            return match self.holds(
                work,
                reading,
                at,
                Self::claim_of(work, reading, &fact).as_ref(),
                &fact,
            ) {
                // Such a number was never meant as this fact.
                Err(Disagreement::Form(why)) if !why.contains("sign") => None,
                outcome => Some(outcome.is_ok()),
            };
        }
        let tests = &self.test(&meaning.to_string())?.0;
        let is_mixed = tests.contains(&true) && tests.contains(&false);
        (!(is_mixed && matches!(reading.check, Check::HoldsOfThoseMeant)))
            .then(|| !tests.contains(&false))
    }

    /// Records a reading as checked, and reports it if it is false.
    fn settle(&mut self, work: &mut Work<'_, 'a>, reading: &Reading<'a>) {
        let (passage, meaning) = (work.passage, &reading.meanings[0]);
        let at = if let Check::Amount(at) = reading.check { at } else { reading.at };
        let verdict = match meaning {
            Expr::Is(operand, words) if !Expr::is_one(&operand.to_string()) => words
                .iter()
                .map(|it| Label::from_name(it))
                .collect::<Option<Vec<_>>>()
                .map(|it| (operand, it)),
            _ => None,
        };
        let key = verdict.as_ref().map_or_else(|| meaning.to_string(), |(key, _)| key.to_string());
        let Ok(cited) = self.fact(&key) else { return };
        let own = passage.at(at);
        let mut bound = Bound::new(cited, at, own.tokens.clone());
        work.uses[bound.tokens.clone()].fill(Use::Taken);
        work.take_bounds(own, meaning);
        work.uses[passage.terms[reading.at].tokens.clone()].fill(Use::Taken);
        if let Some(claim) = Self::claim_of(work, reading, &bound.cited.fact)
            && own.claim().is_some_and(|it| it.second.is_some() && claim.second.is_none())
        {
            work.uses[claim.tokens.end..bound.tokens.end].fill(Use::Free);
            bound.tokens.end = claim.tokens.end;
        }
        if let Some((_, labels)) = verdict {
            self.judge(work, &bound, None, |_, fact| match fact.value {
                Value::Label(own) if labels.iter().any(|it| it.includes(own)) => Ok(()),
                _ => Err(Disagreement::Value(Vec::new())),
            });
        } else if matches!(reading.check, Check::Amount(_)) {
            let (fact, query) = (bound.cited.fact.clone(), work.scene.query(work.passage.at(at)));
            let mut claim = Self::claim_of(work, reading, &fact);
            // A band's spread is a figure of its own, and a count's verdict is part of its figure.
            if let Some(claim) = &mut claim
                && let Ok(spread) = self.fact(&format!("{key}/{}", Part::Sd))
                && let Some((_, sd)) =
                    claim.second.take_if(|(relation, _)| *relation == Relation::PlusOrMinus)
            {
                let last = claim.tokens.end - 1;
                let own = Bound::new(spread, at, last..bound.tokens.end);
                self.judge_claim(work, &own, &Claim::single(sd, last), None);
                (claim.tokens.end, bound.tokens.end) =
                    (claim.tokens.start + 1, claim.tokens.start + 1);
            } else if let Some(next) = Some(own.next()).filter(|it| {
                it.letter == class::VERDICT && it.link.is_none() && fact.counted_label().is_some()
            }) {
                bound.tokens.end = next.tokens.end;
            }
            // Only "Report 7 has 3 improved" is sure enough of its fact to be rewritten.
            bound.labels = Counted::of(own, own.tokens.end, work.scene.around(own), &fact).labels;
            bound.is_plain_tally = fact.counted_label().is_some()
                && claim
                    .as_ref()
                    .is_some_and(|it| it.first.style == Style::Digits && it.bound.is_none())
                && own.next().letter == class::VERDICT
                && query.is_within(Facet::Report, Reach::Sentence)
                && query.clues.iter().all(|it| it.facet == Facet::Report || !it.facet.is_subject())
                && !own.sentence().before().holds(&[class::UNKNOWN]);
            let wrong = self.judge(work, &bound, claim.as_ref(), |pass, fact| {
                pass.holds(work, reading, at, claim.as_ref(), fact)
            });
            let wrong = wrong.filter(|it| bound.is_plain_tally && !it.was_true);
            self.sure_corrections.extend(wrong.and_then(|it| it.correction));
        } else {
            self.judge_test(work, &bound);
        }
    }
}
