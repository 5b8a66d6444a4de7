//! What can be said of each of some things: a verdict, a direction, a threshold.

use rust_decimal::prelude::ToPrimitive;

use super::Reader;
use super::comparison::Comparison;
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::project::spec::Reading;
use crate::prose::resolve::{Doubt, Family, Form, Quantity, Query, comparison_of, means};
use crate::prose::scan::class::*;
use crate::prose::scan::{Bound, Facet, Said, Spot, Unit};
use crate::reading::Label;
use crate::term::Word;

pub enum Predicate<'r, 'a> {
    Verdict(Vec<Label>),
    /// A quantity went the way of its word.
    Direction,
    /// A quantity is beyond its number.
    Threshold,
    Comparison(&'r Comparison<'r, 'a>),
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
    possible.retain(|label| means(labels, *label, fact, facts));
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
            let is_times = it.claim().is_some_and(|it| it.first.unit == Unit::Times);
            it.is_size()
                && !is_share
                && !is_times
                && (it.is_near(own, 1 + usize::from(own.prev().has(Word::Relative)))
                    || it.follows(&["by", "from", "of"]))
        };
        // In "improved by 0.05", it only gives the figure's sign.
        if own.way().is_some() && own.clause().any(is_size) {
            return self.take([own]);
        }
        // "It solves 64% of the tasks" gives a mean score.
        let (query, is_passed) = (self.scene.query(own), own.labels.contains(&Label::Passed));
        if is_passed
            && own.clause().after().take(2).any(|it| it.is_percentage())
            && self
                .values(&query, &[], &[Quantity::Score], Form::Level)
                .is_ok_and(|it| matches!(it[0].measure, Measure::Mean | Measure::ArmMean))
        {
            return self.take([own]);
        }
        let is_subject = |it: Spot| {
            (it.letter == MEASURE || it.names(Facet::Arm) || it.names(Facet::Metric))
                && !it.is_tied()
        };
        let is_of_measure =
            own.way().is_some() && !own.has(Word::Helping) && own.clause().before().any(is_subject);
        let predicate = if is_of_measure {
            Predicate::Direction
        } else {
            Predicate::Verdict(own.labels.clone())
        };
        self.said_of(own, &predicate, query);
    }

    pub(super) fn direction(&mut self, own: Spot<'r, 'a>) {
        // In "it rose to 0.8", the figure does not show which way it went.
        let is_end = |it: Spot| {
            let is_sole = own.clause().before().all(|it| it.way().is_none());
            is_sole
                && it.at > own.at
                && it.clause == own.clause
                && it.follows(&["to"])
                && it.other_end().is_none()
        };
        let is_figure = |it: Spot| it.is_size() || (it.is_number() && it.next().letter != NOUN);
        let has_figure = own.clause().any(|it| is_figure(it) && !is_end(it))
            || own.sentence().any(|it| self.cited[it.at].is_some() && !is_end(it));
        let goes_on = own.next().letter == UNKNOWN
            || own.next().is(&["to"]) && own.clause().names(Facet::Model)
            || own.clause().holds(&[THAN]);
        let is_measure =
            |it: Spot| it.has_any(&Word::MEASURES) && (it.at != own.at || !it.has(Word::Lifts));
        let has_subject = own
            .clause()
            .any(|it| is_measure(it) || it.names(Facet::Metric) || it.names(Facet::Arm))
            || (own.letter == DIRECTION && (own.back().is_measured() || own.back().letter == NOUN))
            || (own.has(Word::Lifts) && own.part().names(Facet::Model));
        // "The added cost" only names a measure, and "add alpha" is no claim.
        let is_name = (own.prev().has(Word::Definite) && own.next().letter == MEASURE)
            || (own.at == own.sentence.start && own.next().is_measured());
        if has_subject && !has_figure && !goes_on && !is_name {
            self.said_of(own, &Predicate::Direction, self.scene.query(own));
        }
    }

    pub(super) fn threshold(&mut self, own: Spot<'r, 'a>) {
        let is_bound = own.claim().is_some_and(|it| it.bound.is_some());
        if is_bound && (self.scope(own).is_some() || own.clause().holds(&[ONLY])) {
            self.said_of(own, &Predicate::Threshold, self.scene.query(own));
        }
    }

    /// A predicate as a test of the facts that a query selects, `over` some facets.
    pub(super) fn tests(
        &mut self,
        own: Spot<'r, 'a>,
        predicate: &Predicate<'_, 'a>,
        query: &Query<'a>,
        over: &[Facet],
    ) -> Tests<'a> {
        match predicate {
            Predicate::Verdict(labels) => self.verdicts(own, labels, query, over),
            Predicate::Direction => {
                let is_sign = own.has_any(&[Word::Positive, Word::Negative]);
                let query = query.clone().keeping(|it| !is_sign || it.facet != Facet::Change);
                let form = if is_sign && query.names(Facet::Measure) {
                    Form::Open
                } else {
                    Form::Difference
                };
                Ok(vec![self.signs(
                    own,
                    &query,
                    over,
                    Quantity::sought(&query, form, Unit::None),
                )?])
            }
            Predicate::Threshold => self.beyond_number(own, query, over),
            Predicate::Comparison(comparison) => self.compared(comparison, query, over),
        }
    }

    fn signs(
        &mut self,
        word: Spot,
        query: &Query<'a>,
        over: &[Facet],
        sought: &[Quantity],
    ) -> Result<Test<'a>, Doubt> {
        let facts = self.in_any_unit(query, over, sought, Form::Difference)?;
        let is_reversed = word.clause().any(|it| match it.said {
            None => it.has(Word::Reversing),
            Some(Said::OtherArm(_)) => true,
            Some(_) => false,
        });
        let way =
            word.way_for(facts[0]).filter(|_| Quantity::is_difference(facts[0]) && !is_reversed);
        let way = way.ok_or_else(|| Doubt::firm("it does not say what it is measured from"))?;
        Ok(Test { expression: beyond(way, self.catalog.operand(&facts), Expr::Number(0.0)), facts })
    }

    fn beyond_number(&mut self, own: Spot, query: &Query<'a>, over: &[Facet]) -> Tests<'a> {
        let read = own
            .claim()
            .and_then(|it| Some((&it.first, it.first.magnitude.ok()?.to_f64()?, it.bound?)));
        let (number, size, bound) = read.ok_or_else(|| Doubt::firm("its bound cannot be read"))?;
        let form = Form::of(own, query);
        let facts = self.values(query, over, Quantity::sought(query, form, number.unit), form)?;
        let scale = match (number.unit, facts[0].value.scalar()) {
            (Unit::Percent | Unit::Points, Some((Kind::Percent | Kind::Points, _))) => 1.0,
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
        let x =
            crate::number::round(size * scale * if number.negative { -1.0 } else { 1.0 } + step, 9);
        let fall =
            own.direction().filter(|_| Quantity::is_difference(facts[0]) && number.sign.is_empty());
        let sign = fall.and_then(|word| word.way_for(facts[0])).unwrap_or(1.0);
        Ok(vec![Test {
            expression: beyond(way * sign, self.catalog.operand(&facts), Expr::Number(x * sign)),
            facts,
        }])
    }

    fn verdicts(
        &mut self,
        own: Spot,
        labels: &[Label],
        query: &Query<'a>,
        over: &[Facet],
    ) -> Tests<'a> {
        let all = &self.catalog.ledger.facts;
        // Which verdicts a fact can have is the same for all of its kind.
        let known = std::cell::RefCell::new(foldhash::HashMap::default());
        let meant_of = |fact: &Fact| {
            let of = &fact.subject;
            let kind = (of.report.clone(), of.comparison.clone(), of.case.is_some(), fact.measure);
            known.borrow_mut().entry(kind).or_insert_with(|| meant(labels, fact, all)).clone()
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
        let asks = query.names(Facet::Question);
        let is_change = |test: &Test| {
            comparison_of(test.facts[0], all).is_some_and(|it| it.plan.reading == Reading::Change)
        };
        let helped = if asks && moved.as_ref().map_or(true, is_change) {
            self.own_verdicts(labels, query, over)
        } else {
            None
        };
        let mut tests: Vec<Test> = match (helped, moved) {
            (None, Err(doubt)) if !asks => return Err(doubt),
            (helped, moved) => Vec::from_iter(helped.into_iter().chain(moved)),
        };
        // On one side, a skill with a case that fell and one that rose is mixed.
        if let Some(Test { facts, .. }) = tests.first().filter(|it| {
            it.facts[0].measure == Measure::Direction && labels.contains(&Label::Regressed)
        }) {
            let facts = facts.clone();
            tests.push(Test {
                expression: is(self.catalog.operand(&facts), &[Label::Hurts, Label::Mixed]),
                facts,
            });
        }
        // In everyday words, a skill helps if its lift is above zero, whatever the verdict.
        if own.has(Word::Helping) && own.has(Word::EverydayLabel) {
            tests.extend(self.signs(own, query, over, &[Quantity::Lift]));
        }
        // "Improved Heron 3" and "improved on average" may be of the lift or the move alone.
        let has_measure = own.clause().any(|it| {
            it.has_any(&[Word::Lift, Word::Lifts, Word::Score, Word::Average])
                || it.names(Facet::Arm)
        });
        if has_measure && !own.has(Word::Helping) && own.way().is_some() {
            tests.extend(
                [Quantity::Lift, Quantity::Move]
                    .into_iter()
                    .filter_map(|it| self.signs(own, query, over, &[it]).ok()),
            );
        }
        if tests.is_empty() { Err(Doubt::slight("no fact fits its words")) } else { Ok(tests) }
    }

    /// Whether the skill helped, in a report that asks whether the score moved: each receipt's own verdict.
    fn own_verdicts(
        &mut self,
        labels: &[Label],
        query: &Query<'a>,
        over: &[Facet],
    ) -> Option<Test<'a>> {
        let (ledger, own) = (
            self.catalog.ledger,
            [Label::Passed, Label::Regressed, Label::NoSeparation, Label::NotEnoughDraws],
        );
        let facts = self
            .catalog
            .select(query, over, Family::Only(Measure::Lift), |it| it.subject.case.is_none())
            .ok()?;
        let verdict = |fact: &&Fact| {
            let key = format!("r/{}/verdict", crate::text::short(fact.subject.receipt.as_ref()?));
            let own = ledger.get(&key).ok()?.fact;
            (own.value != Value::Label(Label::NotMeasured)).then_some(own)
        };
        let verdicts: Vec<Fact> = facts
            .iter()
            .take(64)
            .map(verdict)
            .collect::<Option<_>>()
            .filter(|_| facts.len() <= 64)?;
        let labels = Vec::from_iter(
            own.into_iter().filter(|it| means(labels, *it, &verdicts[0], &ledger.facts)),
        );
        let keys = Vec::from_iter(verdicts.into_iter().map(|fact| Expr::Key(fact.key)));
        let operand = if let [only] = &keys[..] { only.clone() } else { Expr::Set(keys) };
        (!labels.is_empty()).then(|| Test { expression: is(operand, &labels), facts })
    }
}
