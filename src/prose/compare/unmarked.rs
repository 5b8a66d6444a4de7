//! Judges what the grammar has read.

use super::agree::{self, Disagreement};
use super::binding::{Binding, OTHER_SIGN};
use super::pass::Pass;
use crate::fact::expression::Expr;
use crate::fact::{Fact, Kind, Measure, Part, Value};
use crate::prose::grammar::{Check, Reading};
use crate::prose::resolve::{Catalog, Doubt, Owner, Quantity, Rows, all_alike};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Clue, Reach, Relation, Unit, Use};
use crate::reading::{Arms, Label};

const AMBIGUOUS: &str = "its words fit facts that answer different questions";
const MIXED: &str = "it is true of only some of the facts that its words fit";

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

    /// It beside the fact that one of its meanings is.
    fn bind<'a>(&self, meaning: &Expr, catalog: &'p Catalog<'a>) -> Option<Binding<'p, 'a>> {
        let own = if let Check::Amount(own) = self.check { own } else { self.own };
        let fact = catalog.fact(meaning)?;
        let (claim, absolute) = (self.claim(&fact), self.is_size && own.direction().is_none());
        Some(Binding { absolute, ..Binding::new(catalog, own, fact).claiming(claim) })
    }

    /// Whether one of its meanings is true. None if that cannot be told.
    pub(super) fn outcome(&self, meaning: &Expr, catalog: &'p Catalog) -> Option<bool> {
        let Check::Amount(own) = self.check else {
            let tests = &catalog.test(meaning)?.0;
            let is_mixed = tests.contains(&true) && tests.contains(&false);
            return (!(is_mixed && matches!(self.check, Check::HoldsOfThoseMeant)))
                .then(|| !tests.contains(&false));
        };
        let bound = self.bind(meaning, catalog)?;
        let fact = &bound.fact;
        // A number that is far from a mean cost or time may be the total of all its cases.
        let is_spent = fact.measure == Measure::Mean && Quantity::of(fact) != Some(Quantity::Score);
        match bound.check(fact) {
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
    fn weigh(&mut self, bound: &Binding) {
        let Binding { fact, claim: Some(claim), .. } = bound else { return };
        if let Value::Count { n, of: Some(of @ 3..) } = fact.value
            && claim.total().is_some_and(|it| it.magnitude == Ok(of.into()))
        {
            // "Eight of ten avoided a regression" counts the rest.
            let is_rest = claim.first.magnitude == Ok(of.saturating_sub(n).into());
            self.doubt.take_if(|it| !it.is_firm && !is_rest);
        }
        let why = if bound.crossed_floor().is_some() && agree::is_either_way(claim, &fact.value) {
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
        let (own, term, facts) = (*self.candidates.first()?, self.own, catalog.facts);
        let (claim, row) =
            (self.claim(own)?, catalog.pool(&Owner::of(own)?, Rows::of(term.query())));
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
        let (catalog, own, faulty) = (self.catalog, reading.own, &self.catalog.facts.faulty);
        // A faulty report has no facts.
        if !reading.is_read()
            && !faulty.is_empty()
            && let Some(owner) =
                catalog.owners(own.query()).iter().find(|it| faulty.contains(&*it.report))
        {
            own.passage.tokens.mark(own.tokens.clone(), Use::Checked);
            self.report_blocked(own.passage.span(own.tokens.clone()), &owner.report);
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
            reading = reading.doubted(other);
        }
        let bound = reading.meanings.first().and_then(|it| reading.bind(it, catalog));
        bound.iter().for_each(|it| reading.weigh(it));
        let is_open = likeliest == Some(true) && reading.is_open && !is_agreed;
        reading = reading.unread_if(is_open, AMBIGUOUS);
        let is_settled = match &reading.doubt {
            Some(doubt) => likeliest == Some(true) && !doubt.is_firm,
            None => likeliest.is_some_and(|is_true| is_true || is_agreed),
        };
        if let (Some(bound), true) = (bound, is_settled) {
            self.settle(&reading, bound);
            return None;
        }
        let why = if outcomes.len() > 1 { AMBIGUOUS } else { MIXED };
        reading.doubt.get_or_insert_with(|| Doubt::firm(why));
        Some(reading)
    }

    /// Records a reading as checked, and reports it if it is false.
    fn settle(&mut self, reading: &Reading, mut bound: Binding) {
        let (own, tokens, meaning) = (bound.own, &bound.own.passage.tokens, &reading.meanings[0]);
        bound.take_numbers_of(meaning);
        [own, reading.own].iter().for_each(|it| tokens.mark(it.tokens.clone(), Use::Checked));
        // One thing's verdict is a figure of that fact.
        if let Expr::Is(operand, words) = meaning
            && !Expr::is_formula(&operand.to_string())
            && let Some(meant) = words.iter().map(|it| Label::from_name(it)).collect()
            && let Some(fact) = self.catalog.fact(operand)
        {
            return self.judge(&Binding { fact, meant, ..bound });
        } else if !matches!(reading.check, Check::Amount(_)) {
            return self.judge_test(&bound);
        }
        // A band's spread is a figure of its own, and a count's verdict is part of its figure.
        if let (Some(claim), Some(Claim { second: Some(_), .. })) = (&mut bound.claim, own.claim())
        {
            if claim.second.is_none() {
                tokens.mark(claim.tokens.end..own.tokens.end, Use::Free);
            } else if let Some(fact) = self.catalog.fact(format!("{meaning}/{}", Part::Sd))
                && let Some(spread) = take_spread(claim)
            {
                let (tokens, claim) = (spread.tokens.start..own.tokens.end, Some(spread));
                self.judge(&Binding { tokens, claim, ..Binding::new(self.catalog, own, fact) });
            }
            bound.tokens.end =
                if claim.second.is_none() { claim.tokens.end } else { own.tokens.end };
        }
        if bound.fact.counted_label().is_some() && own.next().is(VERDICT & !IN_LINK) {
            bound.tokens.end = own.next().tokens.end;
        }
        self.judge(&bound);
    }
}
