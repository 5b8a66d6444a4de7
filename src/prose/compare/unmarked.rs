//! Judges what the grammar has read.

use super::agree::{self, Disagreement, Outcome};
use super::counted::Counted;
use super::judge::Binding;
use super::pass::Pass;
use crate::fact::expression::Expr;
use crate::fact::{Fact, Kind, Measure, Part, Value};
use crate::prose::grammar::{Check, Reading};
use crate::prose::resolve::{Catalog, Doubt, Owner, Quantity, Rows, all_alike};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Clue, Facet, Reach, Relation, Spot, Style, Unit, Use};
use crate::reading::{Arms, Label};

const AMBIGUOUS: &str = "its words fit facts that answer different questions";
const MIXED: &str = "it is true of only some of the facts that its words fit";
const OTHER_SIGN: &str = "the words give it the other sign";

/// The number after the "±" of a claim, which is then left with the one before it.
fn take_spread(claim: &mut Claim) -> Option<Claim> {
    let (_, spread) = claim.second.take_if(|(how, _)| *how == Relation::PlusOrMinus)?;
    let end = std::mem::replace(&mut claim.tokens.end, claim.tokens.start + 1);
    Some(Claim::single(spread, end - 1))
}

impl<'p> Reading<'p> {
    /// The numbers of its amount, unless that is a share in words.
    fn claim(&self, fact: &Fact) -> Option<Claim> {
        let Check::Amount(own) = self.check else { return None };
        let (Some(claim), None) = (own.claim(), own.share()) else { return None };
        let mut claim =
            if let Value::Count { .. } = fact.value { claim.clone() } else { own.in_unit(claim) };
        // A score that is no share is in points already.
        if let (Value::Number(Kind::Number, _), Unit::Points | Unit::Percent) =
            (&fact.value, claim.first.unit)
        {
            claim.first.unit = Unit::None;
        }
        // People write a share of 0.436 as 43.6.
        let is_share =
            matches!(fact.measure, Measure::Mean | Measure::ArmMean | Measure::MeanDifference)
                && matches!(fact.value.scalar(), Some((Kind::Score | Kind::Rate | Kind::Move, _)));
        let percent = (is_share && own.magnitude() > Some(1.into())).then_some(Unit::Percent);
        self.unit.or(percent).into_iter().for_each(|unit| claim.assume(unit));
        match fact.value {
            // A mean with no spread is checked, and the number after its "±" is left.
            Value::Number(..) => _ = take_spread(&mut claim),
            // In "over 10 skills" and "under two setups", that may be all of them.
            Value::Count { n, .. }
                if fact.measure.is_total() && own.magnitude() == Some(n.into()) =>
            {
                claim.bound.take_if(|_| own.is(starting(["over", "under"])));
            }
            _ => {}
        }
        Some(claim)
    }

    /// Whether its amount is a fact's value.
    fn holds(&self, own: Spot, claim: Option<&Claim>, fact: &Fact, catalog: &Catalog) -> Outcome {
        let Some(claim) = claim else { return agree::share(own.amount.as_deref(), &fact.value) };
        let is_signed =
            own.sign(claim.first.sign.is_empty(), fact).or(Err(Disagreement::Form(OTHER_SIGN)))?;
        catalog.compare(
            own,
            claim,
            fact,
            is_signed || (self.is_size && own.direction().is_none()),
            None,
        )
    }

    /// Whether one of its meanings is true. None if that cannot be told.
    pub(super) fn outcome(&self, meaning: &Expr, catalog: &Catalog) -> Option<bool> {
        let Check::Amount(own) = self.check else {
            let tests = &catalog.test(meaning)?.0;
            let is_mixed = tests.contains(&true) && tests.contains(&false);
            return (!(is_mixed && matches!(self.check, Check::HoldsOfThoseMeant)))
                .then(|| !tests.contains(&false));
        };
        let fact = &catalog.fact(meaning)?;
        // A number that is far from a mean cost or time may be the total of all its cases.
        let is_spent = fact.measure == Measure::Mean && Quantity::of(fact) != Some(Quantity::Score);
        match self.holds(own, self.claim(fact).as_ref(), fact, catalog) {
            // Such a number was never meant as this fact.
            Err(Disagreement::Form(why)) if why != OTHER_SIGN => None,
            Err(Disagreement::Size) if is_spent && own.is(amid(UNKNOWN | QUANTIFIER | NOUN)) => {
                None
            }
            outcome => Some(outcome.is_ok()),
        }
    }

    /// A count that is out of its fact's own total is of that fact, and a number that is only
    /// rounded too far is not false.
    fn weigh(&mut self, catalog: &Catalog) {
        let Some(fact) = &self.meanings.first().and_then(|it| catalog.fact(it)) else { return };
        let Some(claim) = &self.claim(fact) else { return };
        if let Value::Count { n, of: Some(of @ 3..) } = fact.value
            && claim.total().is_some_and(|it| it.magnitude == Ok(of.into()))
        {
            // "Eight of ten avoided a regression" counts the rest.
            let is_rest = claim.first.magnitude == Ok(of.saturating_sub(n).into());
            self.doubt.take_if(|it| !it.is_firm && !is_rest);
        }
        let why = if catalog.crossed_floor(claim, fact).is_some()
            && agree::is_either_way(claim, &fact.value)
        {
            "rounding carries it across the floor"
        } else if agree::is_coarse(claim, &fact.value) {
            "it is rounded too far"
        } else {
            return;
        };
        self.doubt = Some(Doubt::firm(format!("{why}: quote it to more places")));
    }

    /// Another fact of the same row that has its number. Plain words leave only the pooled share.
    fn right_for(&self, catalog: &'p Catalog) -> Option<&'p Fact> {
        let (own, term, facts) = (*self.candidates.first()?, self.own, &catalog.ledger.facts);
        let (claim, row) =
            (self.claim(own)?, catalog.facts(&Owner::of(own)?, Rows::of(term.query())));
        let is_start = term.follows(["from", "was"]) || term.depth > 0;
        // A name that has no rival in its sentence is the figure's own.
        let is_sole = |it: &&Clue| {
            let is_its = !it.is_loose && (it.is_tied || !term.clause().before().has(UNKNOWN));
            !is_start && is_its && term.sentence().each(it.facet).count() < 2
        };
        let named = Vec::from_iter(term.query().subjects(Reach::Header).filter(is_sole));
        let is_beside = |it: &&Fact| match it.measure {
            _ if it.key == own.key || it.subject.case != own.subject.case => false,
            _ if named.iter().any(|clue| clue.fit(it, facts) > clue.fit(own, facts)) => false,
            Measure::PooledShare | Measure::Pooled => !self.is_plain || it.subject == own.subject,
            // With a placebo, "it dropped" may be from the baseline.
            Measure::Lift if own.measure == Measure::Difference(Arms::PLACEBO) => true,
            _ => !self.is_plain && Quantity::of(it).is_some(),
        };
        let turned = (!self.is_plain && term.direction().is_none()).then_some(own);
        row.iter()
            .copied()
            .filter(is_beside)
            .chain(turned)
            .find(|it| agree::is_either_way(&claim, &it.value))
    }
}

impl Pass<'_> {
    /// Checks a reading that is true, or false however it is meant. Any other stays unread.
    pub(super) fn unmarked<'p>(&mut self, mut reading: Reading<'p>) -> Option<Reading<'p>> {
        let (catalog, own, faulty) = (self.catalog, reading.own, &self.catalog.ledger.facts.faulty);
        // A faulty report has no facts.
        if !reading.is_read()
            && !faulty.is_empty()
            && let Some(owner) =
                catalog.owners(own.query()).iter().find(|it| faulty.contains(&*it.report))
        {
            own.passage.tokens.mark(own.tokens.clone(), Use::Checked);
            self.block(own.passage.span(own.tokens.clone()), &owner.report);
            return None;
        }
        let outcomes =
            Vec::from_iter(reading.meanings.iter().map(|it| reading.outcome(it, catalog)));
        let (likeliest, is_agreed) =
            (outcomes.first().copied().flatten(), all_alike(&outcomes, |it| *it));
        if likeliest == Some(false) {
            let other = reading
                .right_for(catalog)
                .map(|it| Doubt::slight(format!("it is right for {}", it.key)));
            reading = Reading { seems_false: true, ..reading }.doubted(other);
        }
        reading.weigh(catalog);
        let is_open = likeliest == Some(true) && reading.is_open && !is_agreed;
        reading = reading.unread_if(is_open, AMBIGUOUS);
        match (likeliest, &reading.doubt) {
            (Some(true), None | Some(Doubt { is_firm: false, .. })) => self.settle(&reading),
            (Some(false), None) if is_agreed => self.settle(&reading),
            _ => {
                reading.doubt.get_or_insert_with(|| {
                    Doubt::firm(if outcomes.len() > 1 { AMBIGUOUS } else { MIXED })
                });
                return Some(reading);
            }
        }
        None
    }

    /// Records a reading as checked, and reports it if it is false.
    fn settle(&mut self, reading: &Reading) {
        let (tokens, meaning) = (&reading.own.passage.tokens, &reading.meanings[0]);
        let own = if let Check::Amount(own) = reading.check { own } else { reading.own };
        let (operand, labels) = match meaning {
            Expr::Is(operand, words) if !Expr::is_one(&operand.to_string()) => (
                &**operand,
                words.iter().map(|it| Label::from_name(it)).collect::<Option<Vec<_>>>(),
            ),
            _ => (meaning, None),
        };
        let key = if labels.is_some() { operand } else { meaning }.to_string();
        let Ok(cited) = self.catalog.cited(&key) else { return };
        let bound = Binding::new(cited, own, own.tokens.clone());
        bound.take_numbers_of(meaning);
        [own, reading.own].iter().for_each(|it| tokens.mark(it.tokens.clone(), Use::Checked));
        match (labels, reading.check) {
            (Some(labels), _) => {
                self.judge(&bound, None, |fact| match fact.value {
                    Value::Label(own) if labels.iter().any(|it| it.includes(own)) => Ok(()),
                    _ => Err(Disagreement::Value(Vec::new())),
                });
            }
            (None, Check::Amount(_)) => self.settle_amount(reading, bound, &key),
            (None, _) => self.judge_test(&bound),
        }
    }

    fn settle_amount(&mut self, reading: &Reading, mut bound: Binding, key: &str) {
        let (catalog, own, fact) = (self.catalog, bound.own, &bound.cited.fact);
        let (mut claim, is_tally) =
            (reading.claim(fact), fact.counted_label().is_some() && own.next().is(VERDICT));
        // A band's spread is a figure of its own, and a count's verdict is part of its figure.
        if let (Some(claim), Some(Claim { second: Some(_), .. })) = (&mut claim, own.claim()) {
            if claim.second.is_none() {
                own.passage.tokens.mark(claim.tokens.end..own.tokens.end, Use::Free);
            } else if let Ok(cited) = catalog.cited(&format!("{key}/{}", Part::Sd))
                && let Some(spread) = take_spread(claim)
            {
                self.judge_claim(
                    &Binding::new(cited, own, spread.tokens.start..own.tokens.end),
                    &spread,
                    None,
                );
            }
            bound.tokens.end =
                if claim.second.is_none() { claim.tokens.end } else { own.tokens.end };
        }
        if is_tally && own.next().is(!IN_LINK) {
            bound.tokens.end = own.next().tokens.end;
        }
        // Only "Report 7 has 3 improved" is sure enough of its fact to be rewritten.
        bound.labels = Counted::of(own, own.tokens.end, fact).labels;
        bound.is_plain_tally = is_tally
            && claim
                .as_ref()
                .is_some_and(|it| it.first.style == Style::Digits && it.bound.is_none())
            && own.query().is_within(Facet::Report, Reach::Sentence)
            && own.query().subjects(Reach::Page).count() == 1
            && !own.sentence().before().has(UNKNOWN);
        let wrong = self
            .judge(&bound, claim.as_ref(), |it| reading.holds(own, claim.as_ref(), it, catalog));
        self.sure_corrections.extend(
            wrong.filter(|it| bound.is_plain_tally && !it.was_true).and_then(|it| it.correction),
        );
    }
}
