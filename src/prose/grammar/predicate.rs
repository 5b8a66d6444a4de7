//! What can be said of each of some things: a verdict, a direction, a threshold.

use rust_decimal::prelude::ToPrimitive;

use super::comparison::Comparison;
use super::scope::Scope;
use super::value::in_any_unit;
use super::{Reader, equal};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::number::round;
use crate::project::spec::Reading;
use crate::prose::resolve::{
    Doubt, Family, Form, LACKING, Memo, Quantity, comparison_of, means, report_of,
};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Bound, Claim, Facet, Query, Said, Spot, Style, Unit};
use crate::reading::Label;

/// What is said, with the term that says it and any word that denies it.
#[derive(Clone, Copy)]
pub struct Predicate<'s, 'p> {
    pub own: Spot<'p>,
    pub says: Says<'s>,
    pub negation: Option<Spot<'p>>,
}

#[derive(Clone, Copy)]
pub enum Says<'s> {
    Verdict(&'s [Label]),
    /// A quantity went the way of its word.
    Direction,
    /// A quantity is beyond its number.
    Threshold,
    Comparison(&'s Comparison<'s>),
}

impl<'s> Says<'s> {
    pub fn at<'p>(self, own: Spot<'p>) -> Predicate<'s, 'p> {
        Predicate { own, says: self, negation: None }
    }
}

/// A test of each of some facts.
pub struct Test<'p> {
    pub facts: Vec<&'p Fact>,
    pub expression: Expr,
}

/// What a predicate could mean, likeliest first. Never empty.
pub type Tests<'p> = Result<Vec<Test<'p>>, Doubt>;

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

pub fn beyond(way: f64, left: Expr, right: Expr) -> Expr {
    Expr::call(if way > 0.0 { Function::More } else { Function::Less }, [left, right])
}

impl<'p> Reader<'p, '_> {
    pub(super) fn verdict(&mut self, own: Spot<'p>) {
        // In "improved by 0.05", it only gives the figure's sign.
        let share = next("of") | (PERCENTAGE & before(own) & own.is(!Word::EverydayLabel));
        let its =
            near(own, 1 + usize::from(own.prev().is(Word::Relative))) | back(["by", "from", "of"]);
        // "It solves 64% of the tasks" gives a mean score.
        let is_mean = |it: Vec<&Fact>| matches!(it[0].measure, Measure::Mean | Measure::ArmMean);
        if own.is(WAY & amid(SIZE & its & !share & !Unit::Times))
            || (own.is(Label::Passed)
                && own.clause().after().take(2).has(PERCENTAGE)
                && self.values(own.query(), &[Quantity::Score], Form::Level).is_ok_and(is_mean))
        {
            return own.take();
        }
        let subject = (MEASURE | Facet::Arm | Facet::Metric) & !TIED;
        let is_of_measure = own.is(WAY & !Word::Helping) && own.clause().before().has(subject);
        let says = if is_of_measure { Says::Direction } else { Says::Verdict(&own.labels) };
        self.said_of(says.at(own), own.query());
    }

    pub(super) fn direction(&mut self, own: Spot<'p>) {
        // In "it rose to 0.8", the figure does not show which way it went.
        let lone = like(|it| it.other_end().is_none() && !own.clause().before().has(WAY));
        let end = after(own) & beside(own) & back("to") & lone;
        let figure = (CITED | (NUMBER & beside(own) & (SIZE | !next(NOUN)))) & !end;
        let goes_on = own.is(next(UNKNOWN | DIRECTION)
            | (next("to") & amid(Facet::Model))
            | amid(THAN | (Facet::Run & back(["between", "from"]))))
            || (own.is(COMPARATIVE) && own.sentence().before().has(COMPARATIVE | DIRECTION));
        let measure = Facet::Metric | Facet::Arm | (!(own & Word::Lifts) & Word::MEASURES);
        let has_subject = own.is(amid(measure) | (DIRECTION & back(SUBJECT | NOUN)))
            || (own.is(Word::Lifts) && own.part().has(Facet::Model));
        // "The added cost" only names a measure, "the higher" is of two, and "add alpha" is no claim.
        let is_name = own
            .is((prev(Word::Definite) & (next(MEASURE) | COMPARATIVE)) | (OPENING & next(SUBJECT)));
        if has_subject && !goes_on && !is_name && !own.sentence().has(figure) {
            self.said_of(Says::Direction.at(own), own.query());
        }
    }

    pub(super) fn threshold(&mut self, own: Spot<'p>) {
        let is_figure = own.unit() != Unit::None
            || own.claim().is_some_and(|it| it.first.style == Style::Digits);
        let scoped = amid(ONLY) | !own.passage.setting.members.is_empty();
        if is_figure && own.is(BOUNDED & (scoped | like(|it| Scope::of(it).is_some()))) {
            self.said_of(Says::Threshold.at(own), own.query());
        }
    }

    /// A predicate as a test of the facts that a query selects.
    pub(super) fn tests(&self, said: Predicate, query: &Query) -> Tests<'p> {
        let Predicate { own, says, .. } = said;
        match says {
            Says::Verdict(labels) => self.verdicts(own, labels, query),
            Says::Direction => {
                let is_sign = own.is(Word::Positive | Word::Negative);
                let query = query.keeping(|it| !is_sign || it.facet != Facet::Change);
                let is_open = is_sign && query.names(Facet::Measure);
                let form = if is_open { Form::Open } else { Form::Difference };
                let sought = Quantity::sought(&query, form, Unit::None);
                Ok(vec![self.signs(own, &query, sought)?])
            }
            Says::Threshold => self.beyond_number(own, query),
            Says::Comparison(comparison) => self.compared(comparison, query),
        }
    }

    fn signs(&self, word: Spot, query: &Query, sought: &[Quantity]) -> Result<Test<'p>, Doubt> {
        let facts = in_any_unit(self.values(query, sought, Form::Difference)?)?;
        let is_reversed = word.clause().has((Word::Reversing & !NAME) | LACKING);
        let way =
            word.way_for(facts[0]).filter(|_| Quantity::is_difference(facts[0]) && !is_reversed);
        let way = way.ok_or_else(|| Doubt::firm("it does not say what it is measured from"))?;
        Ok(Test { expression: beyond(way, self.catalog.operand(&facts), Expr::Number(0.0)), facts })
    }

    fn beyond_number(&self, own: Spot, query: &Query) -> Tests<'p> {
        let (Some(Claim { first: number, bound: Some(bound), .. }), Some(size)) =
            (own.claim(), own.magnitude())
        else {
            return Err(Doubt::firm("its bound cannot be read"));
        };
        let form = Form::of(own, query);
        let sought = Some(Quantity::sought(query, form, number.unit)).filter(|it| !it.is_empty());
        let facts = self.values(query, sought.unwrap_or(&[Quantity::Score]), form)?;
        // A score that is no share is in points already.
        let kind = facts[0].value.scalar().map(|(kind, _)| kind);
        let kind = if kind == Some(Kind::Number) { Some(Kind::Points) } else { kind };
        let (times, over) = number.scaling(kind).map_err(Doubt::firm)?;
        let size = (size.saturating_mul(over) / times).to_f64().unwrap_or_default();
        // Facts have nine places, so a step in the last takes in the bound itself.
        let (way, step) = match bound {
            Bound::Over => (1.0, 0.0),
            Bound::AtLeast => (1.0, -1e-9),
            Bound::Under => (-1.0, 0.0),
            Bound::AtMost => (-1.0, 1e-9),
        };
        let x = round(if number.negative { -size } else { size } + step, 9);
        let is_size = Quantity::is_difference(facts[0]) && number.sign.is_empty();
        let sign =
            own.direction().first(is_size).and_then(|it| it.way_for(facts[0])).unwrap_or(1.0);
        let expression = beyond(way * sign, self.catalog.operand(&facts), Expr::Number(x * sign));
        Ok(vec![Test { expression, facts }])
    }

    /// That each of some facts is one of some values.
    fn each_is(&self, facts: Vec<&'p Fact>, values: impl IntoIterator<Item: ToString>) -> Test<'p> {
        Test { expression: equal(self.catalog.operand(&facts), values), facts }
    }

    fn verdicts(&self, own: Spot, said: &[Label], query: &Query) -> Tests<'p> {
        // Which verdicts a fact can have is the same for all of its kind.
        let (all, known) = (self.facts, Memo::default());
        let meant_of = |fact: &Fact| {
            let of = &fact.subject;
            let kind = (of.report.clone(), of.comparison.clone(), of.case.is_some(), fact.measure);
            known.get(kind, |_| meant(said, fact, all))
        };
        let found = self.catalog.select(query, Family::Verdicts, |it| !meant_of(it).is_empty());
        let moved = found.map(|mut facts| {
            let first = facts[0];
            facts.retain(|fact| fact.measure == first.measure);
            self.each_is(facts, meant_of(first))
        });
        let asks = query.names(Facet::Question);
        let is_change =
            |it: &Fact| comparison_of(it, all).is_some_and(|it| it.plan.reading == Reading::Change);
        let mut tests = match (moved, said) {
            // A case of scores has no verdict, so it improved if it rose.
            (Err(_), _) if query.open == [Facet::Case] && own.is(WAY) => {
                return Ok(vec![self.signs(own, query, &[Quantity::Lift])?]);
            }
            // A case that is marked right or wrong passed if it scored one.
            (Err(_), [label @ (Label::Passed | Label::Failed)])
                if query.open.contains(&Facet::Case) || query.names(Facet::Case) =>
            {
                self.catalog.measured(query, Measure::Pooled)?;
                let facts = self.values(query, &[Quantity::Score], Form::Level)?;
                return Ok(vec![self.each_is(facts, [u8::from(*label == Label::Passed)])]);
            }
            (Ok(moved), _) if !asks || !is_change(moved.facts[0]) => vec![moved],
            (Err(doubt), _) if !asks => return Err(doubt),
            (moved, _) => Vec::from_iter(self.helped(said, query).into_iter().chain(moved)),
        };
        // On one side, a skill with a case that fell and one that rose is mixed.
        if let Some(Test { facts, .. }) = tests.first()
            && facts[0].measure == Measure::Direction
            && said.contains(&Label::Regressed)
        {
            tests.push(self.each_is(facts.clone(), [Label::Hurts, Label::Mixed]));
        }
        // In everyday words, a skill helps if its lift is above zero, whatever the verdict. "Improved
        // Heron 3" and "improved on average" may be of the lift or the move alone.
        let measure = Word::Lift | Word::Lifts | Word::Score | Word::Average | Facet::Arm;
        let is_of_measure = own.is(WAY & !Word::Helping & amid(measure));
        if is_of_measure || own.is(Word::Helping & Word::EverydayLabel) {
            tests.extend(self.signs(own, query, &[Quantity::Lift]));
        }
        if is_of_measure {
            tests.extend(self.signs(own, query, &[Quantity::Move]));
        }
        // A word that is not known may name another of the report's comparisons.
        if !query.names(Facet::Comparison)
            && own.sentence().has(UNKNOWN)
            && let Some(report) = tests.first().and_then(|it| report_of(it.facts[0], all))
        {
            for other in report.others() {
                let query = query.clone().with(Said::Comparison(other.plan.name.as_str().into()));
                tests.extend(self.verdicts(own, said, &query).unwrap_or_default());
            }
        }
        if tests.is_empty() { Err(Doubt::slight("no fact fits its words")) } else { Ok(tests) }
    }

    /// Whether the skill helped, in a report that asks whether the score moved: each receipt's own verdict.
    fn helped(&self, labels: &[Label], query: &Query) -> Option<Test<'p>> {
        let facts =
            self.catalog.select(query, Family::Only(Measure::Lift), |it| it.subject.case.is_none());
        let facts = facts.ok().filter(|it| it.len() <= 64)?;
        let verdict = |fact: &&Fact| {
            let key = format!("r/{}/verdict", crate::text::short(fact.subject.receipt.as_ref()?));
            self.catalog.fact(key).filter(|it| it.value != Value::Label(Label::NotMeasured))
        };
        let verdicts: Vec<Fact> = facts.iter().map(verdict).collect::<Option<_>>()?;
        let mut meant =
            vec![Label::Passed, Label::Regressed, Label::NoSeparation, Label::NotEnoughDraws];
        meant.retain(|it| means(labels, *it, &verdicts[0], self.facts));
        let keys = Vec::from_iter(verdicts.into_iter().map(|fact| Expr::Key(fact.key)));
        let operand = if let [only] = &keys[..] { only.clone() } else { Expr::Set(keys) };
        (!meant.is_empty()).then(|| Test { expression: equal(operand, meant), facts })
    }
}
