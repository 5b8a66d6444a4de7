//! Judges what the grammar has read.

use super::agree::{self, Disagreement};
use super::counted::Counted;
use super::judge::Bound;
use super::pass::{Pass, Use, Work};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Kind, Measure, Name, Part, Value};
use crate::prose::grammar::{Check, Reading};
use crate::prose::resolve::{Clue, Doubt, Owner, Quantity, Reach, Rows, all_alike};
use crate::prose::scan::{Claim, Facet, Relation, Spot, Style, Unit, class};
use crate::reading::{Arms, Label};
use crate::version::Cited;

const AMBIGUOUS: &str = "its words fit facts that answer different questions";
const MIXED: &str = "it is true of only some of the facts that its words fit";

/// Whether a number that is far from a mean cost or time may be the total of all its cases.
fn may_be_total(own: Spot, fact: &Fact) -> bool {
    fact.measure == Measure::Mean
        && Quantity::of(fact) != Some(Quantity::Score)
        && own.clause().holds(&[class::UNKNOWN, class::QUANTIFIER, class::NOUN])
}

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
            let likeliest = outcomes.first().copied().flatten();
            if likeliest == Some(false)
                && let Some(other) = self.right_for(work, &reading)
            {
                reading = reading.unsure_if(true, &format!("it is right for {other}"));
            }
            self.weigh(work, &mut reading);
            reading.seems_false |= likeliest == Some(false);
            let is_agreed = all_alike(&outcomes, |it| *it);
            let is_open = likeliest == Some(true) && reading.is_open && !is_agreed;
            reading = reading.unread_if(is_open, AMBIGUOUS);
            match (likeliest, &reading.doubt) {
                (Some(true), None | Some(Doubt { is_firm: false, .. })) => {
                    self.settle(work, &reading)
                }
                (Some(false), None) if is_agreed => self.settle(work, &reading),
                _ => {
                    let why = if outcomes.len() > 1 { AMBIGUOUS } else { MIXED };
                    reading.doubt.get_or_insert_with(|| Doubt::firm(why));
                    work.unread.insert(reading.at, reading);
                }
            }
        }
    }

    /// A count that is out of its fact's own total is of that fact, and a number that is only
    /// rounded too far is not false.
    fn weigh(&mut self, work: &Work, reading: &mut Reading) {
        let cited = reading.meanings.first().and_then(|it| self.fact(&it.to_string()).ok());
        let Some(Cited { fact, .. }) = &cited else { return };
        let Some(claim) = Self::claim_of(work, reading, fact) else { return };
        let total = claim.total().and_then(|it| it.magnitude.ok());
        if let Value::Count { n, of: Some(of @ 3..) } = fact.value
            && total == Some(of.into())
        {
            // "Eight of ten avoided a regression" counts the rest.
            let is_rest = claim.first.magnitude == Ok(of.saturating_sub(n).into());
            reading.doubt.take_if(|it| !it.is_firm && !is_rest);
        }
        let crosses = |floor| agree::crosses_floor(&claim, &fact.value, floor);
        let why = if self.floor_of(fact).is_some_and(crosses)
            && agree::is_either_way(&claim, &fact.value)
        {
            "rounding carries it across the floor"
        } else if agree::is_coarse(&claim, &fact.value) {
            "it is rounded too far"
        } else {
            return;
        };
        reading.doubt = Some(Doubt::firm(format!("{why}: quote it to more places")));
    }

    /// The report that a claim is about, if that is faulty and so has no facts.
    fn faulty_report(&self, work: &Work, at: usize) -> Option<Name> {
        let faulty = Some(&self.ledger.facts.faulty).filter(|faulty| !faulty.is_empty())?;
        let owners = self.catalog.owners(&work.scene.query(work.passage.at(at)));
        owners.into_iter().map(|it| it.report).find(|id| faulty.contains(&**id))
    }

    /// Another fact of the same row that has a reading's number. Plain words leave only the pooled share.
    fn right_for(&mut self, work: &Work<'_, 'a>, reading: &Reading<'a>) -> Option<&'a str> {
        let (own, term) = (*reading.candidates.first()?, work.passage.at(reading.at));
        let (claim, query) = (Self::claim_of(work, reading, own)?, work.scene.query(term));
        let owner =
            Owner { report: own.subject.report.clone()?, version: own.subject.version.clone() };
        let row = self.catalog.facts(&owner, Rows::of(query.said(Facet::Skill)));
        let is_start = term.follows(&["from", "was"]) || term.depth > 0;
        // A name that has no rival in its sentence is the figure's own.
        let is_sole = |it: &&Clue| {
            let mut names = term.sentence().filter(|name| name.names(it.facet));
            let is_its =
                !it.is_loose && (it.is_tied || !term.clause().before().holds(&[class::UNKNOWN]));
            let is_near = it.facet.is_subject() && it.reach <= Reach::Header;
            !is_start && is_its && is_near && names.nth(1).is_none()
        };
        let (named, facts) =
            (Vec::from_iter(query.clues.iter().filter(is_sole)), &self.ledger.facts);
        let is_beside = |it: &&&Fact| match it.measure {
            _ if it.key == own.key || it.subject.case != own.subject.case => false,
            _ if named.iter().any(|clue| clue.fit(it, facts) > clue.fit(own, facts)) => false,
            Measure::PooledShare | Measure::Pooled => {
                !reading.is_plain || it.subject == own.subject
            }
            // With a placebo, "it dropped" may be from the baseline.
            Measure::Lift if own.measure == Measure::Difference(Arms::PLACEBO) => true,
            _ => !reading.is_plain && Quantity::of(it).is_some(),
        };
        let is_unsigned = !reading.is_plain && term.direction().is_none();
        let is_turned = is_unsigned && agree::is_either_way(&claim, &own.value);
        let other = row.iter().filter(is_beside).find(|it| agree::is_either_way(&claim, &it.value));
        other.copied().or(is_turned.then_some(own)).map(|it| it.key.as_str())
    }

    /// The numbers of a reading's amount, unless it is a share in words.
    pub(super) fn claim_of(work: &Work, reading: &Reading, fact: &Fact) -> Option<Claim> {
        let Check::Amount(at) = reading.check else { return None };
        let own = work.passage.at(at);
        let mut claim = own.claim().filter(|_| own.share().is_none())?.clone();
        if !matches!(fact.value, Value::Count { .. }) {
            claim = work.scene.in_unit(own, claim);
        }
        // A score that is no share is in points already.
        if matches!(fact.value, Value::Number(Kind::Number, _))
            && matches!(claim.first.unit, Unit::Points | Unit::Percent)
        {
            claim.first.unit = Unit::None;
        }
        // People write a share of 0.436 as 43.6.
        let is_share =
            matches!(fact.measure, Measure::Mean | Measure::ArmMean | Measure::MeanDifference)
                && matches!(fact.value.scalar(), Some((Kind::Score | Kind::Rate | Kind::Move, _)));
        let percent = (is_share && own.magnitude() > Some(1.into())).then_some(Unit::Percent);
        reading.unit.or(percent).into_iter().for_each(|unit| claim.assume(unit));
        // A mean with no spread is checked, and the number after its "±" is left.
        if matches!(fact.value, Value::Number(..))
            && claim.second.take_if(|(how, _)| *how == Relation::PlusOrMinus).is_some()
        {
            claim.tokens.end = claim.tokens.start + 1;
        }
        // In "over 10 skills" and "under two setups", that may be all of them.
        let is_all = matches!(fact.value, Value::Count { n, .. } if fact.measure.is_total() && claim.first.magnitude == Ok(n.into()));
        if is_all && work.passage.tokens.is(own.tokens.start, &["over", "under"]) {
            claim.bound = None;
        }
        Some(claim)
    }

    /// Whether an amount is a fact's value.
    fn holds(
        &mut self,
        own: Spot,
        reading: &Reading,
        claim: Option<&Claim>,
        fact: &Fact,
    ) -> Result<(), Disagreement> {
        let Some(claim) = claim else { return agree::share(own.amount.as_deref(), &fact.value) };
        let Ok(is_signed) = own.sign(claim.first.sign.is_empty(), fact) else {
            return Err(Disagreement::Form("the words give it the other sign"));
        };
        let is_size = is_signed || (reading.is_size && own.direction().is_none());
        self.compare(claim, fact, is_size, None, own.passage.tokens.text)
    }

    /// Whether one meaning of a reading is true. None if that cannot be told.
    pub(super) fn outcome(&mut self, work: &Work, reading: &Reading, of: &Expr) -> Option<bool> {
        if let Check::Amount(at) = reading.check {
            let fact = self.fact(&of.to_string()).ok()?.fact;
            let claim = Self::claim_of(work, reading, &fact);
            return match self.holds(work.passage.at(at), reading, claim.as_ref(), &fact) {
                // Such a number was never meant as this fact.
                Err(Disagreement::Form(why)) if !why.contains("sign") => None,
                Err(Disagreement::Size) if may_be_total(work.passage.at(at), &fact) => None,
                outcome => Some(outcome.is_ok()),
            };
        }
        let tests = &self.test(&of.to_string())?.0;
        let is_mixed = tests.contains(&true) && tests.contains(&false);
        (!(is_mixed && matches!(reading.check, Check::HoldsOfThoseMeant)))
            .then(|| !tests.contains(&false))
    }

    /// Records a reading as checked, and reports it if it is false.
    fn settle(&mut self, work: &mut Work<'_, 'a>, reading: &Reading<'a>) {
        let (passage, meaning) = (work.passage, &reading.meanings[0]);
        let at = if let Check::Amount(at) = reading.check { at } else { reading.at };
        let verdict = match meaning {
            Expr::Is(operand, words) if !Expr::is_one(&operand.to_string()) => {
                let labels: Option<Vec<_>> = words.iter().map(|it| Label::from_name(it)).collect();
                labels.map(|it| (operand, it))
            }
            _ => None,
        };
        let key = verdict.as_ref().map_or_else(|| meaning.to_string(), |(key, _)| key.to_string());
        let Ok(cited) = self.fact(&key) else { return };
        let own = passage.at(at);
        let mut bound = Bound::new(cited, at, own.tokens.clone());
        work.uses[bound.tokens.clone()].fill(Use::Taken);
        work.take_bounds(own, meaning);
        work.uses[passage.terms[reading.at].tokens.clone()].fill(Use::Taken);
        let mut claim = Self::claim_of(work, reading, &bound.cited.fact);
        if let Some(claim) = &claim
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
            let (fact, query, next) = (bound.cited.fact.clone(), work.scene.query(own), own.next());
            let is_tally = fact.counted_label().is_some() && next.letter == class::VERDICT;
            // A band's spread is a figure of its own, and a count's verdict is part of its figure.
            if let Some(claim) = &mut claim
                && let Ok(spread) = self.fact(&format!("{key}/{}", Part::Sd))
                && let Some((_, sd)) =
                    claim.second.take_if(|(relation, _)| *relation == Relation::PlusOrMinus)
            {
                let last = claim.tokens.end - 1;
                let own = Bound::new(spread, at, last..bound.tokens.end);
                self.judge_claim(work, &own, &Claim::single(sd, last), None);
                claim.tokens.end = claim.tokens.start + 1;
                bound.tokens.end = claim.tokens.end;
            } else if is_tally && next.link.is_none() {
                bound.tokens.end = next.tokens.end;
            }
            // Only "Report 7 has 3 improved" is sure enough of its fact to be rewritten.
            bound.labels = Counted::of(own, own.tokens.end, work.scene.around(own), &fact).labels;
            let is_exact = |it: &Claim| it.first.style == Style::Digits && it.bound.is_none();
            bound.is_plain_tally = is_tally
                && claim.as_ref().is_some_and(is_exact)
                && query.is_within(Facet::Report, Reach::Sentence)
                && query.clues.iter().all(|it| it.facet == Facet::Report || !it.facet.is_subject())
                && !own.sentence().before().holds(&[class::UNKNOWN]);
            let wrong = self.judge(work, &bound, claim.as_ref(), |pass, fact| {
                pass.holds(own, reading, claim.as_ref(), fact)
            });
            let wrong = wrong.filter(|it| bound.is_plain_tally && !it.was_true);
            self.sure_corrections.extend(wrong.and_then(|it| it.correction));
        } else {
            self.judge_test(work, &bound);
        }
    }
}
