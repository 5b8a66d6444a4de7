//! One thing against another: "helped more than", "twice as dear as", "beat".

use super::patterns::Match;
use super::predicate::{Says, Test, Tests, beyond};
use super::value::in_any_unit;
use super::{Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Measure};
use crate::prose::resolve::{Doubt, Form, Quantity, Query, Reach};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Share, Side, Spot, Unit};
use crate::receipt::Mode;
use crate::term::Word;

/// What a word such as "more" or "most" measures, and which way.
pub struct Scale<'r, 'a> {
    pub word: Spot<'r, 'a>,
    /// This may turn it round: to "fall more" is to be lower.
    pub verb: Option<Spot<'r, 'a>>,
    pub form: Form,
    /// The quantities of each reading of it, likeliest first.
    pub sought: Vec<&'static [Quantity]>,
}

pub struct Comparison<'r, 'a> {
    scale: Scale<'r, 'a>,
    /// What is different on the other side.
    pub other: Query<'a>,
    /// The facts that the two sides cite, if both do.
    cited: Option<[&'r Fact; 2]>,
}

impl<'r, 'a> Scale<'r, 'a> {
    pub fn of(word: Spot<'r, 'a>, query: &Query) -> Self {
        use Quantity::{Lift, Move, Score};
        let verbs = word.part().filter(|it| it.at != word.at && is_verb(it));
        let verb = verbs.min_by_key(|it| it.at.abs_diff(word.at));
        let neutral = ["go", "goes", "went", "took", "takes"];
        let moves = |it: Spot| it.has(Word::Change) && it.letter == SILENT && !it.is(&neutral);
        let form =
            if verb.is_some() || word.part().any(moves) { Form::Difference } else { Form::Open };
        let query = query.keeping(|it| it.facet != Facet::Change || form == Form::Difference);
        let is_of_skills =
            query.get(Facet::Skill).map_or(query.has(Word::Skills), |it| !it.is_tied);
        let sought: Vec<&[_]> = match Quantity::sought(&query, form, Unit::None) {
            _ if verb.is_some_and(|it| it.has(Word::Helping)) && !query.has(Word::Cost) => {
                vec![&[Lift]]
            }
            [] if is_of_skills => vec![&[Lift], &[Score]],
            [] => vec![&[Score], &[Lift]],
            [Move, Lift] if !query.names(Facet::Measure) => vec![&[Move], &[Lift]],
            sought => vec![sought],
        };
        Self { word, verb, form, sought }
    }

    /// 1 if it says that a fact is higher, and −1 if lower.
    pub fn way(&self, fact: &Fact) -> Result<f64, Doubt> {
        let own = self.word.way_for(fact).unwrap_or(1.0);
        let verb = if fact.measure == Measure::Saving { None } else { self.verb };
        match verb.and_then(|verb| verb.way_for(fact)) {
            Some(way) if !self.word.is_of_merit() => Ok(own * way),
            None if self.form == Form::Difference && fact.measure == Measure::Move => {
                Err(Doubt::firm("it does not say which way they moved"))
            }
            _ => Ok(own),
        }
    }

    /// A doubt if it may be of something that the checker has no word for, or of a ratio.
    pub fn doubt(&self, query: &Query) -> Option<Doubt> {
        let word = self.word;
        let is_open = !word.clause().any(|it| it.says_measure())
            && query.within(Facet::Measure, Reach::Header).is_none_or(|it| it.is_loose);
        let is_near =
            |it: &Spot| it.letter == UNKNOWN && it.clause == word.clause && it.is_near(word, 2);
        let is_rate = |it: &Spot| it.prev().is(&["per"]) && it.letter != NAME;
        let unknown = word.sentence().find(|it| (is_open && is_near(it)) || is_rate(it));
        unknown.map(|it| Doubt::firm(format!("“{}” may say what is compared", it.text())))
    }
}

fn is_verb(it: &Spot) -> bool {
    matches!(it.letter, VERDICT | DIRECTION) && it.way().is_some()
}

/// The one of two that a name is not.
fn opposite(said: &Said) -> Option<Said> {
    Some(match said {
        Said::Arm(Mode::WithSkill) => Said::Arm(Mode::Baseline),
        Said::Arm(_) => Said::Arm(Mode::WithSkill),
        Said::NamedArm(name) => Said::OtherArm(name.clone()),
        Said::OtherArm(name) => Said::NamedArm(name.clone()),
        Said::Side(side) => Said::Side(if *side == Side::Old { Side::New } else { Side::Old }),
        _ => return None,
    })
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The query of the side before `than`, and what differs after it.
    pub(super) fn sides(&self, own: Spot<'r, 'a>, than: Spot<'r, 'a>) -> (Query<'a>, Query<'a>) {
        let is_after = |it: Spot| it.clause == own.clause && it.at >= than.at;
        let is_right = |it: &Spot| it.at > than.at || matches!(it.letter, NAME | MEASURE);
        let after = || own.clause().filter(|it| is_after(*it) && is_right(it));
        let first = after().find_map(|it| it.facet());
        let start = if own.at == than.at && own.at > own.sentence.start { own.prev() } else { own };
        let mut left = self.scene.query_without(start, is_after);
        let right = Query::of(after(), Reach::Part);
        left.remove(Facet::Rival);
        // What is named only after the other side is of both: "alpha beat bravo on Heron 3".
        for clue in right.clues.iter().filter(|it| it.facet != Facet::Change) {
            match opposite(&clue.said[0]) {
                _ if left.is_within(clue.facet, Reach::Sentence) => {}
                _ if Some(clue.facet) != first => {
                    *left.set(clue.said[0].clone(), clue.reach) = clue.clone()
                }
                own => own.into_iter().for_each(|said| _ = left.set(said, Reach::Part)),
            }
        }
        (left, right.keeping(|it| it.facet.is_subject() || Facet::DETAILS.contains(&it.facet)))
    }

    pub(super) fn comparison(&mut self, own: Spot<'r, 'a>, found: &Match<'r, 'a>) {
        let Some(than) = found.get("than") else { return };
        let margin = than.clause().after().find(|it| it.is_number() && it.follows(&["by"]));
        let by = found.get("by").filter(|it| own.letter != BEATS || it.at + 1 == own.at).or(margin);
        let amount = by.and_then(|by| by.term().amount.as_ref());
        let is_ratio = !matches!(own.letter, DIRECTION | VERDICT)
            && amount.is_some_and(|it| {
                it.unit() == Unit::Times || matches!(it.share, Some(Share::Fraction(..)))
            });
        let is_rival = own.way().is_some()
            && [own.back(), than].iter().all(|it| it.names(Facet::Model))
            && than.follows(&["on", "over"]);
        let has_way = matches!(own.letter, COMPARATIVE | BEATS) || is_rival;
        let next = than.clause().after().find(|it| it.letter != SILENT);
        if let Some(any) = next.filter(|it| has_way && it.letter == QUANTIFIER && !it.is(&["no"])) {
            // "Higher than any other skill" is a rank.
            self.take([than, any]);
            return self.rank(own);
        }
        let cites = |is_left: bool| {
            let is_own = |it: &Spot| {
                (it.at < than.at) == is_left && (it.clause == own.clause || it.depth > own.depth)
            };
            let figures =
                own.sentence().filter(|it| is_own(it) && by.is_none_or(|by| by.at != it.at));
            figures.flat_map(|it| &self.cited[it.at]).find(|it| Quantity::of(it).is_some())
        };
        let (cited, (query, other)) =
            (cites(true).zip(cites(false)).map(<[_; 2]>::from), self.sides(own, than));
        let has_other = other.clues.iter().any(|it| it.facet.is_subject() || than.letter == THAN);
        if !(has_way || is_ratio) || !(has_other || cited.is_some()) {
            return;
        }
        let comparison = Comparison { scale: Scale::of(own, &query), other, cited };
        if let Some(by) = by.filter(|by| self.cited[by.at].is_none()) {
            let function = if is_ratio { Function::Ratio } else { Function::Difference };
            let is_tally = by.is_count() && by.is_in(Unit::None) && own.next().letter == NOUN;
            let is_inverse = own.next().is(&["fast", "quick", "quickly", "cheap", "short"]);
            let is_several = |it: &Expr| Expr::is_one(&it.to_string());
            let size = |test: Test| match test.expression {
                Expr::Call(way, mut sides) if !sides.iter().any(is_several) => {
                    let is_turned = is_inverse || (has_way && way == Function::Less);
                    sides.rotate_left(usize::from(is_turned));
                    Ok(Expr::Call(function, sides))
                }
                _ => Err(Doubt::slight("its words fit several facts")),
            };
            let tests = self.compared(&comparison, &query, &[]);
            let reading =
                Reading::amount(by, tests.and_then(|it| it.into_iter().map(size).collect()));
            let reading = reading.unread_if(self.negation(own).is_some(), "it is negated");
            let reading = reading.unread_if(is_tally, "it is a difference of counts");
            self.push(reading.unsure_if(by.is_percentage(), "it may be relative"));
        } else {
            let (first, is_open) = (self.readings.len(), !query.names(Facet::Measure));
            let doubt = comparison.scale.doubt(&query).filter(|_| cited.is_none());
            self.said_of(Says::Comparison(&comparison).at(own), query);
            let read = self.readings.split_off(first).into_iter();
            self.readings.extend(read.map(|it| Reading { is_open, ..it }.doubted(doubt.clone())));
        }
        self.take(than.clause().before().filter(is_verb).chain([own, than]));
    }

    /// Each reading of a comparison, as a test of the facts of its first side.
    pub(super) fn compared(&mut self, of: &Comparison, query: &Query, over: &[Facet]) -> Tests<'a> {
        let Comparison { scale, other, cited } = of;
        if let Some([left, right]) = cited {
            let expression = beyond(scale.way(left)?, key(left), key(right));
            return Ok(vec![Test { expression, facts: Vec::new() }]);
        }
        let own = Vec::from_iter(over.iter().copied().filter(|it| !other.names(*it)));
        let test = |sought: &&[Quantity]| {
            let facts = in_any_unit(self.values(query, over, sought, scale.form)?)?;
            let others =
                in_any_unit(self.values(&other.clone().above(query), &own, sought, scale.form)?)?;
            let [left, mut right] = [&facts, &others].map(|it| self.catalog.operand(it));
            if over.is_empty() && facts.iter().any(|it| others.iter().any(|own| own.key == it.key))
            {
                // "Slower with the skill than without" is one fact.
                let is_added = other.said(Facet::Arm) == [Said::Arm(Mode::Baseline)];
                let zero =
                    (is_added && Quantity::is_difference(facts[0])).then_some(Expr::Number(0.0));
                right = zero.ok_or_else(|| Doubt::slight("its two sides are the same"))?;
            }
            Ok(Test { expression: beyond(scale.way(facts[0])?, left, right), facts })
        };
        let (tests, doubts): (Vec<_>, Vec<_>) =
            scale.sought.iter().map(test).partition(Result::is_ok);
        if tests.is_empty() { doubts } else { tests }.into_iter().collect()
    }
}
