//! How many things a predicate is true of.

use super::patterns::Match;
use super::predicate::{Predicate, Says, beyond};
use super::scope::{Scope, facet_of, members};
use super::{Check, Meanings, Reader, Reading, Readings, equal, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, List, Measure, Part, Value};
use crate::prose::resolve::{Doubt, Family, means, part_of, prefer};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Query, Reach, Said, Share, Spot};
use crate::reading::Label;
use crate::report::Unit;
use crate::text::distinct;

/// A count such as "never", which is of the runs or the models of one skill.
const ADVERB: [Word; 2] = [Word::Never, Word::Always];

fn total_of(fact: &Fact) -> Option<usize> {
    if let Value::Count { of, .. } = fact.value { of } else { None }
}

/// That each of some counts is a number.
fn each_equal(counts: Meanings, number: impl ToString + Copy) -> Meanings {
    Ok(counts?.into_iter().map(|count| equal(count, [number])).collect())
}

/// Whether a count may be of only some: "one case regressed badly", "among our own, none did".
fn is_partial(own: Spot, count: Spot) -> bool {
    let around = like(|it| it.at > count.at.min(own.at) && it.at <= count.at.max(own.at) + 2);
    let adverb = after(own) & ending("ly") & like(|it| it.words.is_empty());
    (count.text().eq_ignore_ascii_case("one") && !count.prev().is(["only", "just", "exactly"]))
        || (count.is(OPENING) && own.prev().is("that"))
        || own.clause().has(around & (UNKNOWN | adverb))
        || own.lead_in().has((UNKNOWN | SUPERLATIVE) & led_by(Word::About))
}

/// The query of a count, which is of a skill from an earlier sentence only if it points back.
pub fn query_of_count(count: Spot, of: &Query, noun: Option<Word>) -> Query {
    let its = like(|it| it.text().split(' ').any(|it| it.eq_ignore_ascii_case("its")));
    of.keeping(|clue| match clue.facet {
        // "Both Heron models" are of that family.
        facet if Some(facet) == noun.and_then(facet_of) => {
            count.part().after().take(3).has(facet & next(NOUN))
        }
        _ if clue.reach != Reach::Earlier => true,
        Facet::Skill | Facet::Case => {
            noun == Some(Word::Runs) || count.sentence().has(Word::ThatPart | its)
        }
        Facet::Model => !count.is_tally(),
        facet => facet != Facet::Run,
    })
}

/// The noun of a count that has none of its own: "of the 70 cases, seven separated".
fn noun_before(count: Spot) -> Option<Word> {
    let (plural, earlier) = (NOUN & (PLURAL | back("by")), || count.sentence().before().rev());
    let noun = earlier().first(plural).and_then(|it| it.clause().first(plural)?.noun());
    let noun =
        noun.or(earlier().has(Word::PerCase).then_some(Word::Cases)).or(count.around().noun())?;
    (matches!(noun, Word::Skills | Word::Cases | Word::Runs | Word::Rows) && !count.is(ADVERB))
        .then_some(noun)
}

/// A second quantifier may only widen the first: "no skill, on either model".
fn second_count(own: Spot, count: Spot) -> Result<Option<Facet>, Doubt> {
    let second = COUNT & next(NOUN) & (QUANTIFIER | back(["in", "on", "by"])) & !count & !TAKEN;
    let second = match (count.share(), &Vec::from_iter(own.clause().each(second))[..]) {
        (_, []) => return Ok(None),
        (Some(Share::None), [it]) if it.is(Share::Either) => *it,
        (Some(Share::All), [it]) if it.is(Share::All | Share::Both) => *it,
        _ => return Err(Doubt::firm("it has two counts")),
    };
    second.take();
    Ok(second.next().noun().and_then(facet_of))
}

/// The "ten" of "three improved, out of ten" is that count's total.
fn out_of<'p>(count: Spot<'p>, reading: &Reading) -> Option<Reading<'p>> {
    let Some(Expr::Key(key)) = reading.meanings.first() else { return None };
    let total =
        count.sentence().after().take(5).first(NUMBER & prev("out of") & next(SILENT) & !TAKEN)?;
    Some(Reading::amount(total, Ok(vec![Expr::Key(format!("{key}/{}", Part::Of))])))
}

impl<'p> Reader<'p, '_> {
    /// The count that a report keeps of some verdict, if there is one.
    fn tally(&self, labels: &[Label], query: &Query, noun: Option<Word>) -> Option<&'p Fact> {
        let counts = |fact: &Fact| {
            let label = fact.counted_label().or(total_of(fact).map(|_| Label::Passed));
            let is_noun =
                |it| fact.measure == Measure::Pooled || Said::Word(it).fits(fact, self.facts);
            label.is_some_and(|label| means(labels, label, fact, self.facts))
                && noun.is_none_or(is_noun)
        };
        let mut found = self.catalog.select(query, Family::Counts, counts).ok()?;
        for wanted in [List::Tally, List::Trials, List::Repeats, List::Rows] {
            let is_in = |it| matches!(it, Measure::Verdicts { list, .. } if list == wanted);
            prefer(&mut found, |it| is_in(it.measure));
        }
        if let [only] = found[..] { Some(only) } else { None }
    }

    /// How many things a predicate is true of: a report's own count, or else one of a test. That
    /// ranges over its noun, and over anything that the query leaves open.
    pub(super) fn count(&self, said: Predicate, query: &Query, noun: Option<Word>) -> Meanings {
        let also = query.open.first().copied();
        let tally = match (said.says, also) {
            (Says::Verdict(labels), None) => self.tally(labels, query, noun),
            _ => None,
        };
        let is_several = said.own.clause().any(|it| it.magnitude() > Some(1.into()));
        let facet = match (noun, tally) {
            (None, Some(tally)) if total_of(tally) == Some(1) && is_several => {
                return Err(Doubt::firm("its report has only one row, so it may count cases"));
            }
            (_, Some(tally)) if !query.is_within(Facet::Model, Reach::Heading) => {
                return Ok(vec![key(tally)]);
            }
            (Some(Word::Draws | Word::Samples | Word::OtherThings), _) => {
                return Err(Doubt::firm("it counts something that has no verdict"));
            }
            (None, Some(Fact { measure: Measure::Verdicts { unit: Unit::Cases, .. }, .. })) => {
                Some(Facet::Case)
            }
            _ => noun.and_then(facet_of),
        };
        let mut over = Vec::from_iter(also.into_iter().chain(facet.filter(|it| !query.names(*it))));
        // "Nothing beat alpha on Heron 3" is of all that alpha and Heron 3 are among.
        if let (Says::Comparison(of), None) = (said.says, facet) {
            let is_open = |it: &Facet| !query.names(*it) || noun.is_some() && *it != Facet::Report;
            over.extend(of.other.clues.iter().map(|it| it.facet).filter(is_open));
        }
        let tests = match (self.tests(said, &query.over(over)), tally) {
            (Ok(tests), Some(tally)) if total_of(tally) != Some(tests[0].facts.len()) => tests,
            (_, Some(tally)) => return Ok(vec![key(tally)]),
            (tests, None) => tests?,
        };
        // Two cells of one skill are not two skills.
        let facts = &tests[0].facts;
        let is_doubled = matches!((also, facet), (None, Some(facet @ (Facet::Skill | Facet::Model)))
            if distinct(facts.iter().map(|it| part_of(it, facet))).len() < facts.len());
        if (is_doubled && !said.own.is(amid(Share::None)))
            || (facts.len() == 1 && matches!(noun, None | Some(Word::Runs)))
        {
            return Err(Doubt::firm("the report does not have one result for each of them"));
        }
        Ok(tests.into_iter().map(|test| Expr::call(Function::Count, [test.expression])).collect())
    }

    /// A predicate with an amount: "three regressed", "on neither model", "none but alpha".
    pub(super) fn counted(
        &self,
        said: Predicate<'_, 'p>,
        around: &Query,
        scope: Scope<'p>,
    ) -> Readings<'p> {
        let (own, count, share) = (said.own, scope.count, scope.count.share());
        let noun = scope.noun.or_else(|| noun_before(count));
        let skill = if noun == Some(Word::Skills) { None } else { around.get(Facet::Skill) };
        match skill.filter(|it| it.said.len() > 1 && it.reach <= Reach::Sentence) {
            Some(_) if noun.is_none() && count.is(Share::All) => return self.of_each(said, around),
            Some(all)
                if all.reach <= Reach::Clause
                    && noun.is_some()
                    && !count.prev().is(Word::Definite) =>
            {
                let each = all.said.iter().map(|it| around.clone().with(it.clone()));
                return each.flat_map(|it| self.counted(said, &it, scope)).collect();
            }
            _ => {}
        }
        let (query, facet) = (query_of_count(count, around, noun), noun.and_then(facet_of));
        let (is_all, at) =
            (count.is(Share::All | Share::Both), if share.is_none() { count } else { own });
        // "Alpha is one of three that improved" and "all three improved skills" say how many there are.
        let is_adjective = own.is(prev(count) & next(NOUN));
        let is_member = count.text().starts_with("one of")
            && count.follows(Word::Linking)
            && around.names(Facet::Skill);
        if is_member || (is_adjective && is_all) {
            let mut readings =
                if is_member { self.of_each(said.says.at(own), around) } else { Vec::new() };
            let query = if is_member { query.without(Facet::Skill) } else { query };
            let counts = self.count(said, &query, noun);
            let total = count.total().ok_or_else(|| Doubt::firm("it says something else of them"));
            readings.push(Reading::test(at, total.and_then(|total| each_equal(counts, total))));
            return readings;
        }
        let counts =
            second_count(own, count).and_then(|also| self.count(said, &query.over(also), noun));
        let reading = match (said.negation, own.sentence().first(EXCEPT)) {
            (None, None) => Reading { own: at, ..Reading::amount(count, counts) },
            (Some(not), None)
                if count.is(Share::Either | Share::One) || (is_all && not.at > count.at) =>
            {
                Reading::test(at, each_equal(counts, 0))
            }
            (Some(not), None) if is_all && not.is(next(count)) => {
                let size = self.tests(said, &query.over(facet)).map(|it| it[0].facts.len());
                let fewer = |size| {
                    Ok(vec![beyond(-1.0, counts?.swap_remove(0), Expr::Number(size as f64))])
                };
                Reading::test(at, size.and_then(fewer))
            }
            (None, Some(except)) if count.is(Share::None) => {
                let names = except.sentence().after().each(ASIDE).filter_map(|it| it.said.clone());
                Reading::test(at, self.exactly(said, &query, &Vec::from_iter(names)))
            }
            _ => Reading::test(at, Err(Doubt::firm("it is negated, or has an exception"))),
        };
        // A skill that is not tied to it may be only one of those that are counted.
        let is_apart = skill.is_some_and(|it| match it.reach {
            Reach::Earlier => !query.names(Facet::Skill),
            _ if count.is(back(Word::Linking) | ADVERB) => false,
            Reach::Sentence => !it.is_tied || it.is_loose,
            reach => reach < Reach::Sentence && !it.is_tied && noun.is_none(),
        });
        // "Two readings of nine", "two of alpha's seven".
        let is_whole = count.claim().is_some() && count.is(TIED | behind("s"));
        let is_base = (is_adjective && count.total().is_some())
            || (is_all && own.prev().is(Word::Definite))
            || (is_whole && count.clause().before().has(NUMBER & COUNT))
            || count.follows(["from", "than", "between"]);
        let is_of_some = is_apart
            || (noun.is_none() && share.is_some() && !own.sentence().has(NAME))
            || (count.is(Share::Either) && said.negation.is_none())
            || is_partial(own, count);
        let mut reading = reading
            .unread_if(is_base, "it may be what another count is out of, or set against")
            .unread_if(
                noun.is_none() && count.next().is(UNKNOWN & PLURAL & next(own)),
                "what it counts is not known",
            )
            .doubted(own.doubt(true))
            .unsure_if(is_of_some, "it may count only some of them");
        let is_amount = reading.is_read() && matches!(reading.check, Check::Amount(_));
        if is_apart && is_amount && query.names(Facet::Skill) {
            let counts = self.count(said, &query.without(Facet::Skill), noun);
            reading.meanings.extend(counts.unwrap_or_default());
        }
        let mut readings = Vec::from_iter(out_of(count, &reading));
        // The names beside it are its members, and surely so if they are as many as it counts.
        let members = members(own, facet.unwrap_or(Facet::Skill));
        let is_listed =
            noun.is_some() || skill.is_none_or(|it| it.reach == Reach::Sentence && !it.is_tied);
        let size = share.map_or(count.magnitude(), |it| (it == Share::One).then_some(1.into()));
        let named = Some(members.len().into());
        let has_room = size >= named || count.is(Share::Some | Share::Most);
        if is_listed && reading.is_read() && has_room && said.negation.is_none() {
            let each =
                members.into_iter().flat_map(|it| self.of_each(said, &query.clone().with(it)));
            readings.extend(
                each.map(|it| it.unsure_if(size != named, "it may not be one of those counted")),
            );
        }
        readings.push(reading);
        readings
    }

    /// "More skills improved than regressed", "more improved in Report 3 than in Report 1".
    pub(super) fn counts_compared(&mut self, own: Spot<'p>, found: &Match<'p>) {
        let (Some(left), Some(than)) = (found.get("left"), found.get("than")) else { return };
        let (right, (query, other)) = match found.get("right") {
            Some(right) => (right, (own.query().clone(), Query::default())),
            None => (left, super::comparison::sides(own, than)),
        };
        let noun = found.noun().and_then(|it| it.noun()).or_else(|| noun_before(own));
        let is_same =
            right.is(left) && other.clues.iter().all(|it| it.said == query.said(it.facet));
        if is_same || own.is(COMPARATIVE & Not(["more", "fewer", "less"])) {
            return;
        }
        let count = |verdict: Spot, query: &Query| {
            let said = Says::Verdict(&verdict.labels).at(verdict);
            Ok(self.count(said, &query_of_count(own, query, noun), noun)?.swap_remove(0))
        };
        let counts =
            count(right, &other.above(&query)).and_then(|right| Ok([count(left, &query)?, right]));
        let way = own.way().unwrap_or(1.0);
        let reading = match found.get("by") {
            Some(by) => Reading::amount(by, counts.map(|it| vec![Expr::call(Function::Ratio, it)])),
            None => Reading::test(own, counts.map(|[a, b]| vec![beyond(way, a, b)])),
        };
        self.push(reading);
        [own, left, than, right].into_iter().for_each(Spot::take);
    }
}
