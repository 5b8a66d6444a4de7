//! One thing against another: "helped more than", "twice as dear as", "beat".

use super::patterns::Match;
use super::predicate::{Says, Test, Tests, beyond};

use super::value::in_any_unit;
use super::{Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Measure};
use crate::prose::resolve::{Doubt, Form, Quantity};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Clue, Facet, Query, Reach, Said, Share, Side, Spot, Unit};
use crate::receipt::Mode;

const VERB: Like = Like(|it| it.is((VERDICT | DIRECTION) & WAY));

/// A citation of a score, a lift, a cost or the like.
pub const QUANTIFIED: Like = Like(|it| it.cited().and_then(Quantity::of).is_some());

/// What a word such as "more" or "most" measures, and which way.
pub struct Scale<'p> {
    pub word: Spot<'p>,
    /// This may turn it round: to "fall more" is to be lower.
    pub verb: Option<Spot<'p>>,
    pub form: Form,
    /// The quantities of each reading of it, likeliest first.
    pub sought: Vec<&'static [Quantity]>,
}

pub struct Comparison<'p> {
    scale: Scale<'p>,
    /// What is different on the other side.
    pub other: Query,
    /// The facts that the two sides cite, if both do.
    cited: Option<(&'p Fact, &'p Fact)>,
}

impl<'p> Scale<'p> {
    pub fn of(word: Spot<'p>, query: &Query) -> Self {
        use Quantity::{Lift, Move, Score};
        let verb = word.part().nearest(VERB & !word);
        let moves =
            word.part().has(Word::Change & SILENT & Not(["go", "goes", "went", "took", "takes"]));
        let form = if verb.is_some() || moves { Form::Difference } else { Form::Open };
        let query = query.keeping(|it| it.facet != Facet::Change || form == Form::Difference);
        let is_of_skills =
            query.get(Facet::Skill).map_or(query.has(Word::Skills), |it| !it.is_tied);
        let sought: Vec<&[_]> = match Quantity::sought(&query, form, Unit::None) {
            _ if verb.has(Word::Helping) && !query.has(Word::Cost) => {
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
            Some(way) if !self.word.is(MERIT) => Ok(own * way),
            None if self.form == Form::Difference && fact.measure == Measure::Move => {
                Err(Doubt::firm("it does not say which way they moved"))
            }
            _ => Ok(own),
        }
    }

    /// A doubt if it may be of something that the checker has no word for, or of a ratio.
    pub fn doubt(&self, query: &Query) -> Option<Doubt> {
        let word = self.word;
        let is_open = !word.is(amid(MEASURING))
            && query.within(Facet::Measure, Reach::Header).is_none_or(|it| it.is_loose);
        let unknown = UNKNOWN & is_open & beside(word) & near(word, 2);
        let other = word.sentence().first(unknown | (prev("per") & !NAME))?;
        Some(Doubt::firm(format!("“{}” may say what is compared", other.text())))
    }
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

/// The query of the side before `than`, and what differs after it.
pub fn sides(own: Spot, than: Spot) -> (Query, Query) {
    let later = beside(own) & !before(than);
    let named = || own.clause().each(later & (after(than) | NAME | MEASURE));
    let start = if own.is(than & !OPENING) { own.prev() } else { own };
    let mut left = start.query_without(later).without(Facet::Rival);
    // "Outscores" says what is measured.
    if !left.is_within(Facet::Measure, Reach::Clause) {
        left.replace(Some(own).first(Word::MEASURES), Reach::Part);
    }
    // What is named only after the other side is of both: "alpha beat bravo on Heron 3".
    let right = Query::of(named(), Reach::Part).without(Facet::Change);
    for clue in &right.clues {
        match opposite(&clue.said[0]) {
            _ if left.is_within(clue.facet, Reach::Sentence) => {}
            _ if !named().first(NAME).has(clue.facet) => {
                *left.set(clue.said[0].clone(), clue.reach) = clue.clone()
            }
            own => own.into_iter().for_each(|said| _ = left.set(said, Reach::Part)),
        }
    }
    // Each of a list that both sides have is compared on its own.
    let is_shared = |it: &Clue| it.said.len() > 1 && it.said == left.said(it.facet);
    let is_name = |it: &Clue| it.facet.is_subject() || Facet::DETAILS.contains(&it.facet);
    let right = right.keeping(|it| is_name(it) && !is_shared(it));
    (left, right)
}

impl<'p> Reader<'p, '_> {
    pub(super) fn comparison(&mut self, own: Spot<'p>, found: &Match<'p>) {
        let Some(than) = found.get("than") else { return };
        let margin = than.clause().after().first(NUMBER & back("by"));
        let by = found.get("by").first(next(own) | own.is(!BEATS)).or(margin);
        let multiple = Unit::Times | like(|it| matches!(it.share(), Some(Share::Fraction(..))));
        let is_ratio = !own.is(DIRECTION | VERDICT) && by.has(multiple);
        let is_rival =
            own.is(WAY & back(Facet::Model)) && than.is(Facet::Model & back(["on", "over"]));
        let has_way = own.is(COMPARATIVE | BEATS) || is_rival;
        // "Higher than any other skill" is a rank.
        let next = than.clause().after().first(!SILENT);
        if let Some(any) = next.first(QUANTIFIER & has_way & Not("no")) {
            [than, any].into_iter().for_each(Spot::take);
            return self.rank(own);
        }
        let figure = QUANTIFIED & Not(by) & (beside(own) | like(|it| it.depth > own.depth));
        let left = own.sentence().first(figure & before(than)).and_then(Spot::cited);
        let cited = left.zip(own.sentence().first(figure & !before(than)).and_then(Spot::cited));
        let (query, other) = sides(own, than);
        let has_other = other.clues.iter().any(|it| it.facet.is_subject() || than.is(THAN));
        if !(has_way || is_ratio) || !(has_other || cited.is_some()) {
            return;
        }
        let comparison = Comparison { scale: Scale::of(own, &query), other, cited };
        if let Some(by) = by.first(!CITED) {
            let function = if is_ratio { Function::Ratio } else { Function::Difference };
            let is_inverse = own.next().is(["fast", "quick", "quickly", "cheap", "short"]);
            let size = |test: Test| match test.expression {
                Expr::Call(way, mut sides)
                    if !sides.iter().any(|it| Expr::is_formula(&it.to_string())) =>
                {
                    sides
                        .rotate_left(usize::from(is_inverse || (has_way && way == Function::Less)));
                    Ok(Expr::Call(function, sides))
                }
                _ => Err(Doubt::slight("its words fit several facts")),
            };
            let sizes = self
                .compared(&comparison, &query)
                .and_then(|it| it.into_iter().map(size).collect());
            let reading = Reading::amount(by, sizes).unread_if(
                by.is(COUNT & Unit::None) && own.next().is(NOUN),
                "it is a difference of counts",
            );
            self.push(reading.unsure_if(by.is(PERCENTAGE), "it may be relative"));
        } else {
            let (first, is_open) = (self.readings.len(), !query.names(Facet::Measure));
            let doubt = if cited.is_none() { comparison.scale.doubt(&query) } else { None };
            self.said_of(Says::Comparison(&comparison).at(own), &query);
            let read = self.readings.split_off(first).into_iter();
            self.readings.extend(read.map(|it| Reading { is_open, ..it }.doubted(doubt.clone())));
        }
        than.clause().before().each(VERB).chain([own, than]).for_each(Spot::take);
    }

    /// Each reading of a comparison, as a test of the facts of its first side.
    pub(super) fn compared(&self, of: &Comparison, query: &Query) -> Tests<'p> {
        let Comparison { scale, other, cited } = of;
        if let Some((left, right)) = cited {
            let expression = beyond(scale.way(left)?, key(left), key(right));
            return Ok(vec![Test { expression, facts: Vec::new() }]);
        }
        let rest =
            other.over(query.open.iter().copied().filter(|it| !other.names(*it))).above(query);
        let test = |sought: &&[Quantity]| {
            let facts = in_any_unit(self.values(query, sought, scale.form)?)?;
            let others = in_any_unit(self.values(&rest, sought, scale.form)?)?;
            let [left, mut right] = [&facts, &others].map(|it| self.catalog.operand(it));
            let is_both = |it: &&Fact| others.iter().any(|own| own.key == it.key);
            if left == right || (query.open.is_empty() && facts.iter().any(is_both)) {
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
