//! What can be said of each of some things: a verdict, a direction, a threshold.

use rust_decimal::prelude::ToPrimitive;

use super::Reader;
use super::comparison::Comparison;
use super::value::in_any_unit;
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::number::round;
use crate::project::spec::Reading;
use crate::prose::resolve::{
    Doubt, Family, Form, Quantity, Query, comparison_of, means, report_of,
};
use crate::prose::scan::class::*;
use crate::prose::scan::{Bound, Claim, Facet, Said, Spot, Style, Unit};
use crate::reading::Label;
use crate::term::Word;

/// What is said, with the term that says it and any word that denies it.
#[derive(Clone, Copy)]
pub struct Predicate<'r, 'a> {
    pub own: Spot<'r, 'a>,
    pub says: Says<'r, 'a>,
    pub negation: Option<Spot<'r, 'a>>,
}

#[derive(Clone, Copy)]
pub enum Says<'r, 'a> {
    Verdict(&'r [Label]),
    /// A quantity went the way of its word.
    Direction,
    /// A quantity is beyond its number.
    Threshold,
    Comparison(&'r Comparison<'r, 'a>),
}

impl<'r, 'a> Says<'r, 'a> {
    pub fn at(self, own: Spot<'r, 'a>) -> Predicate<'r, 'a> {
        Predicate { own, says: self, negation: None }
    }
}

/// A test of each of some facts.
pub struct Test<'a> {
    pub facts: Vec<&'a Fact>,
    pub expression: Expr,
}

/// What a predicate could mean, likeliest first. Never empty.
pub type Tests<'a> = Result<Vec<Test<'a>>, Doubt>;

/// The verdicts that a fact could have, and that a phrase with some labels means.
fn meant(labels: &[Label], fact: &Fact, facts: &Facts) -> Vec<Label> {
    let mut possible = match (fact.measure, comparison_of(fact, facts)) {
        (Measure::Direction, _) => vec![Label::Helps, Label::Hurts, Label::Mixed, Label::Flat],
        (_, Some(comparison)) if fact.subject.case.is_some() => comparison.case_labels(),
        (_, comparison) => comparison.map(|it| it.row_labels()).unwrap_or_default(),
    };
    possible.extend(possible.clone().into_iter().flat_map(Label::classes));
    // Where there is no such verdict, "helped" is any that says so.
    if labels.contains(&Label::Helps) && possible.contains(&Label::Cleared) {
        return vec![Label::Cleared, Label::DriverOnly];
    }
    // A skill that is read on each of several models separated unless it is flat.
    if labels.contains(&Label::Separated) && !possible.contains(&Label::NoSeparation) {
        let still = [Label::NoEffect, Label::Flat, Label::NotMeasured, Label::Measured];
        possible.retain(|it| !still.contains(it));
    } else {
        possible.retain(|label| means(labels, *label, fact, facts));
    }
    crate::text::distinct(possible)
}

fn is(operand: Expr, labels: &[Label]) -> Expr {
    Expr::Is(Box::new(operand), labels.iter().map(|label| label.name().to_owned()).collect())
}

pub fn beyond(way: f64, left: Expr, right: Expr) -> Expr {
    Expr::call(if way > 0.0 { Function::More } else { Function::Less }, [left, right])
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn verdict(&mut self, own: Spot<'r, 'a>) {
        let is_size = |it: Spot| {
            let is_share = it.next().is(&["of"])
                || (it.is_percentage() && it.at < own.at && !own.has(Word::EverydayLabel));
            let is_near = it.is_near(own, 1 + usize::from(own.prev().has(Word::Relative)));
            let is_its = is_near || it.follows(&["by", "from", "of"]);
            it.is_size() && is_its && !is_share && !it.is_in(Unit::Times)
        };
        // In "improved by 0.05", it only gives the figure's sign.
        if own.way().is_some() && own.clause().any(is_size) {
            return self.take([own]);
        }
        // "It solves 64% of the tasks" gives a mean score.
        let (query, is_passed) = (self.scene.query(own), own.labels.contains(&Label::Passed));
        if is_passed
            && own.clause().after().take(2).any(|it| it.is_percentage())
            && let Ok(found) = self.values(&query, &[], &[Quantity::Score], Form::Level)
            && matches!(found[0].measure, Measure::Mean | Measure::ArmMean)
        {
            return self.take([own]);
        }
        let is_named = |it: Spot| it.names(Facet::Arm) || it.names(Facet::Metric);
        let is_subject = |it: Spot| (it.letter == MEASURE || is_named(it)) && !it.is_tied();
        let is_of_measure =
            own.way().is_some() && !own.has(Word::Helping) && own.clause().before().any(is_subject);
        let says = if is_of_measure { Says::Direction } else { Says::Verdict(&own.labels) };
        self.said_of(says.at(own), query);
    }

    pub(super) fn direction(&mut self, own: Spot<'r, 'a>) {
        // In "it rose to 0.8", the figure does not show which way it went.
        let is_end = |it: Spot| {
            let is_sole = own.clause().before().all(|it| it.way().is_none());
            let is_later = it.at > own.at && it.clause == own.clause;
            is_sole && is_later && it.follows(&["to"]) && it.other_end().is_none()
        };
        let is_figure = |it: Spot| it.is_size() || (it.is_number() && it.next().letter != NOUN);
        let has_figure = own.clause().any(|it| is_figure(it) && !is_end(it))
            || own.sentence().any(|it| self.cited[it.at].is_some() && !is_end(it));
        let goes_on = matches!(own.next().letter, UNKNOWN | DIRECTION)
            || own.next().is(&["to"]) && own.clause().names(Facet::Model)
            || own.clause().holds(&[THAN])
            || own.letter == COMPARATIVE
                && own.sentence().before().holds(&[COMPARATIVE, DIRECTION]);
        let is_measure =
            |it: Spot| it.has_any(&Word::MEASURES) && (it.at != own.at || !it.has(Word::Lifts));
        let has_subject = own.clause().any(is_measure)
            || [Facet::Metric, Facet::Arm].iter().any(|it| own.clause().names(*it))
            || (own.letter == DIRECTION && (own.back().is_measured() || own.back().letter == NOUN))
            || (own.has(Word::Lifts) && own.part().names(Facet::Model));
        // "The added cost" only names a measure, and "add alpha" is no claim.
        let is_name = (own.prev().has(Word::Definite) && own.next().letter == MEASURE)
            || (own.at == own.sentence.start && own.next().is_measured());
        if has_subject && !has_figure && !goes_on && !is_name {
            self.said_of(Says::Direction.at(own), self.scene.query(own));
        }
    }

    pub(super) fn threshold(&mut self, own: Spot<'r, 'a>) {
        let is_bound = own.claim().is_some_and(|it| {
            it.bound.is_some() && (it.first.style == Style::Digits || it.first.unit != Unit::None)
        });
        if is_bound
            && (self.scope(own).is_some()
                || own.clause().holds(&[ONLY])
                || !self.scene.members.is_empty())
        {
            self.said_of(Says::Threshold.at(own), self.scene.query(own));
        }
    }

    /// A predicate as a test of the facts that a query selects, `over` some facets.
    pub(super) fn tests(&mut self, said: Predicate, query: &Query, over: &[Facet]) -> Tests<'a> {
        let Predicate { own, says, .. } = said;
        match says {
            Says::Verdict(labels) => self.verdicts(own, labels, query, over),
            Says::Direction => {
                let is_sign = own.has_any(&[Word::Positive, Word::Negative]);
                let query = query.keeping(|it| !is_sign || it.facet != Facet::Change);
                let is_open = is_sign && query.names(Facet::Measure);
                let form = if is_open { Form::Open } else { Form::Difference };
                let sought = Quantity::sought(&query, form, Unit::None);
                Ok(vec![self.signs(own, &query, over, sought)?])
            }
            Says::Threshold => self.beyond_number(own, query, over),
            Says::Comparison(comparison) => self.compared(comparison, query, over),
        }
    }

    fn signs(
        &mut self,
        word: Spot,
        query: &Query,
        over: &[Facet],
        sought: &[Quantity],
    ) -> Result<Test<'a>, Doubt> {
        let facts = in_any_unit(self.values(query, over, sought, Form::Difference)?)?;
        let is_reversed = word.clause().any(|it| match &it.said {
            None => it.has(Word::Reversing),
            Some(said) => matches!(said, Said::OtherArm(_)),
        });
        let way =
            word.way_for(facts[0]).filter(|_| Quantity::is_difference(facts[0]) && !is_reversed);
        let way = way.ok_or_else(|| Doubt::firm("it does not say what it is measured from"))?;
        Ok(Test { expression: beyond(way, self.catalog.operand(&facts), Expr::Number(0.0)), facts })
    }

    fn beyond_number(&mut self, own: Spot, query: &Query, over: &[Facet]) -> Tests<'a> {
        let (Some(Claim { first: number, bound: Some(bound), .. }), Some(size)) =
            (own.claim(), own.magnitude().and_then(|it| it.to_f64()))
        else {
            return Err(Doubt::firm("its bound cannot be read"));
        };
        let form = Form::of(own, query);
        let sought = Some(Quantity::sought(query, form, number.unit)).filter(|it| !it.is_empty());
        let facts = self.values(query, over, sought.unwrap_or(&[Quantity::Score]), form)?;
        let scale = match (number.unit, facts[0].value.scalar()) {
            (
                Unit::Percent | Unit::Points,
                Some((Kind::Percent | Kind::Points | Kind::Number, _)),
            ) => 1.0,
            (Unit::Percent | Unit::Points | Unit::Cents, _) => 0.01,
            (Unit::Time(ms), Some((Kind::Seconds, _))) => f64::from(ms) / 1000.0,
            (Unit::Time(ms), _) => f64::from(ms),
            _ => 10f64.powi(number.scale as i32),
        };
        // Facts have nine places, so a step in the last takes in the bound itself.
        let (way, step) = match bound {
            Bound::Over => (1.0, 0.0),
            Bound::AtLeast => (1.0, -1e-9),
            Bound::Under => (-1.0, 0.0),
            Bound::AtMost => (-1.0, 1e-9),
        };
        let x = round(if number.negative { -size } else { size } * scale + step, 9);
        let fall =
            own.direction().filter(|_| Quantity::is_difference(facts[0]) && number.sign.is_empty());
        let sign = fall.and_then(|word| word.way_for(facts[0])).unwrap_or(1.0);
        let expression = beyond(way * sign, self.catalog.operand(&facts), Expr::Number(x * sign));
        Ok(vec![Test { expression, facts }])
    }

    fn verdicts(&mut self, own: Spot, said: &[Label], query: &Query, over: &[Facet]) -> Tests<'a> {
        let all = self.facts;
        // Which verdicts a fact can have is the same for all of its kind.
        let known = std::cell::RefCell::new(foldhash::HashMap::default());
        let meant_of = |fact: &Fact| {
            let of = &fact.subject;
            let kind = (of.report.clone(), of.comparison.clone(), of.case.is_some(), fact.measure);
            known.borrow_mut().entry(kind).or_insert_with(|| meant(said, fact, all)).clone()
        };
        let found =
            self.catalog.select(query, over, Family::Verdicts, |fact| !meant_of(fact).is_empty());
        let moved = found.map(|mut facts| {
            let measure = facts[0].measure;
            facts.retain(|fact| fact.measure == measure);
            Test { expression: is(self.catalog.operand(&facts), &meant_of(facts[0])), facts }
        });
        // A case of scores has no verdict, so it improved if it rose.
        if moved.is_err() && over == [Facet::Case] && own.way().is_some() {
            return Ok(vec![self.signs(own, query, over, &[Quantity::Lift])?]);
        }
        // A case that is marked right or wrong passed if it scored one.
        if let (Err(_), [label @ (Label::Passed | Label::Failed)]) = (&moved, said)
            && (over.contains(&Facet::Case) || query.names(Facet::Case))
        {
            self.catalog.measured(query, over, Measure::Pooled)?;
            let facts = self.values(query, over, &[Quantity::Score], Form::Level)?;
            let score = vec![u8::from(*label == Label::Passed).to_string()];
            let expression = Expr::Is(Box::new(self.catalog.operand(&facts)), score);
            return Ok(vec![Test { expression, facts }]);
        }
        let asks = query.names(Facet::Question);
        let is_change = |test: &Test| {
            comparison_of(test.facts[0], all).is_some_and(|it| it.plan.reading == Reading::Change)
        };
        let is_open = asks && moved.as_ref().map_or(true, is_change);
        let helped = if is_open { self.helped(said, query, over) } else { None };
        let mut tests: Vec<Test> = match moved {
            Err(doubt) if !asks => return Err(doubt),
            moved => Vec::from_iter(helped.into_iter().chain(moved)),
        };
        // On one side, a skill with a case that fell and one that rose is mixed.
        if let Some(Test { facts, .. }) = tests.first()
            && facts[0].measure == Measure::Direction
            && said.contains(&Label::Regressed)
        {
            let expression = is(self.catalog.operand(facts), &[Label::Hurts, Label::Mixed]);
            tests.push(Test { expression, facts: facts.clone() });
        }
        // In everyday words, a skill helps if its lift is above zero, whatever the verdict.
        if own.has(Word::Helping) && own.has(Word::EverydayLabel) {
            tests.extend(self.signs(own, query, over, &[Quantity::Lift]));
        }
        // "Improved Heron 3" and "improved on average" may be of the lift or the move alone.
        let measures = [Word::Lift, Word::Lifts, Word::Score, Word::Average];
        let has_measure = own.clause().has_any(&measures) || own.clause().names(Facet::Arm);
        if has_measure && !own.has(Word::Helping) && own.way().is_some() {
            tests.extend(self.signs(own, query, over, &[Quantity::Lift]));
            tests.extend(self.signs(own, query, over, &[Quantity::Move]));
        }
        // A word that is not known may name another of the report's comparisons.
        let is_open = !query.names(Facet::Comparison) && own.sentence().holds(&[UNKNOWN]);
        let report = tests.first().filter(|_| is_open).and_then(|it| report_of(it.facts[0], all));
        for other in report.into_iter().flat_map(|it| it.others()) {
            let query = query.clone().with(Said::Comparison(other.plan.name.as_str().into()));
            tests.extend(self.verdicts(own, said, &query, over).unwrap_or_default());
        }
        if tests.is_empty() { Err(Doubt::slight("no fact fits its words")) } else { Ok(tests) }
    }

    /// Whether the skill helped, in a report that asks whether the score moved: each receipt's own verdict.
    fn helped(&mut self, labels: &[Label], query: &Query, over: &[Facet]) -> Option<Test<'a>> {
        let is_of_row = |it: &Fact| it.subject.case.is_none();
        let facts = self.catalog.select(query, over, Family::Only(Measure::Lift), is_of_row);
        let facts = facts.ok().filter(|it| it.len() <= 64)?;
        let verdict = |fact: &&Fact| {
            let key = format!("r/{}/verdict", crate::text::short(fact.subject.receipt.as_ref()?));
            let own = self.catalog.ledger.get(&key).ok()?.fact;
            (own.value != Value::Label(Label::NotMeasured)).then_some(own)
        };
        let verdicts: Vec<Fact> = facts.iter().map(verdict).collect::<Option<_>>()?;
        let own = [Label::Passed, Label::Regressed, Label::NoSeparation, Label::NotEnoughDraws];
        let is_meant = |it: &Label| means(labels, *it, &verdicts[0], self.facts);
        let labels = Vec::from_iter(own.into_iter().filter(is_meant));
        let keys = Vec::from_iter(verdicts.into_iter().map(|fact| Expr::Key(fact.key)));
        let operand = if let [only] = &keys[..] { only.clone() } else { Expr::Set(keys) };
        (!labels.is_empty()).then(|| Test { expression: is(operand, &labels), facts })
    }
}
