//! How many things a predicate is true of.

use super::patterns::Match;
use super::predicate::{Predicate, Says, beyond};
use super::scope::{Scope, facet_of};
use super::{Check, Meanings, Reader, Reading, Readings, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, List, Measure, Part, Value};
use crate::prose::resolve::{Doubt, Family, Query, Reach, means, part_of, prefer};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Share, Spot};
use crate::reading::Label;
use crate::report::Unit;
use crate::term::Word;
use crate::text::distinct;

fn total_of(fact: &Fact) -> Option<usize> {
    if let Value::Count { of, .. } = fact.value { of } else { None }
}

/// That each of some counts is a number.
fn equal(counts: Meanings, number: impl ToString) -> Meanings {
    let is = |count| Expr::Is(Box::new(count), vec![number.to_string()]);
    Ok(counts?.into_iter().map(is).collect())
}

/// Whether a count may be of only some: "one case regressed badly", "among our own, none did".
fn is_partial(own: Spot, count: Spot) -> bool {
    let (start, end) = (count.at.min(own.at), count.at.max(own.at));
    let qualifies = |it: Spot| {
        let is_adverb = it.at > own.at && it.words.is_empty() && it.text().ends_with("ly");
        (start + 1..=end + 2).contains(&it.at) && (it.letter == UNKNOWN || is_adverb)
    };
    let frames =
        |it: Spot| matches!(it.letter, UNKNOWN | SUPERLATIVE) && it.opening().has(Word::About);
    let is_one =
        count.text().eq_ignore_ascii_case("one") && !count.prev().is(&["only", "just", "exactly"]);
    let is_picked = count.at == own.sentence.start && own.prev().is(&["that"]);
    is_one || is_picked || own.clause().any(qualifies) || own.lead_in().any(frames)
}

/// Whether it is a count such as "never", which is of the runs or the models of one skill.
fn is_adverb(count: Spot) -> bool {
    count.has_any(&[Word::Never, Word::Always])
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The query of a count, which is of a skill from an earlier sentence only if it points back.
    pub(super) fn of_count<'q>(
        &self,
        count: Spot,
        of: &Query<'q>,
        noun: Option<Word>,
    ) -> Query<'q> {
        let is_its = |it: Spot| {
            it.has(Word::ThatPart) || it.text().split(' ').any(|it| it.eq_ignore_ascii_case("its"))
        };
        let points_back = count.sentence().any(is_its) || noun == Some(Word::Runs);
        of.keeping(|clue| match clue.facet {
            // "Both Heron models" are of that family.
            facet if Some(facet) == noun.and_then(facet_of) => {
                count.part().after().take(3).any(|it| it.names(facet) && it.next().letter == NOUN)
            }
            _ if clue.reach != Reach::Earlier => true,
            Facet::Skill | Facet::Case => points_back,
            Facet::Model => !self.scene.is_tally(count),
            facet => facet != Facet::Run,
        })
    }

    /// The count that a report keeps of some verdict, if there is one.
    fn tally(&mut self, labels: &[Label], query: &Query, noun: Option<Word>) -> Option<&'a Fact> {
        let all = self.facts;
        let counts = |fact: &Fact| {
            let label = fact.counted_label().or(total_of(fact).map(|_| Label::Passed));
            let is_noun = |it| fact.measure == Measure::Pooled || Said::Word(it).fits(fact, all);
            label.is_some_and(|label| means(labels, label, fact, all)) && noun.is_none_or(is_noun)
        };
        let mut found = self.catalog.select(query, &[], Family::Counts, counts).ok()?;
        for wanted in [List::Tally, List::Trials, List::Repeats, List::Rows] {
            let is_in = |it| matches!(it, Measure::Verdicts { list, .. } if list == wanted);
            prefer(&mut found, |it| is_in(it.measure));
        }
        found.pop().filter(|_| found.is_empty())
    }

    /// How many things a predicate is true of: a report's own count, or else one of a test.
    pub(super) fn count(
        &mut self,
        said: Predicate,
        query: &Query,
        noun: Option<Word>,
        also: Option<Facet>,
    ) -> Meanings {
        let tally = match (said.says, also) {
            (Says::Verdict(labels), None) => self.tally(labels, query, noun),
            _ => None,
        };
        let is_several = said.own.clause().any(|it| it.magnitude() > Some(1.into()));
        let is_narrowed = query.is_within(Facet::Model, Reach::Heading);
        let facet = match (noun, tally) {
            (None, Some(tally)) if total_of(tally) == Some(1) && is_several => {
                return Err(Doubt::firm("its report has only one row, so it may count cases"));
            }
            (_, Some(tally)) if !is_narrowed => return Ok(vec![key(tally)]),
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
        let tests = match (self.tests(said, query, &over), tally) {
            (Ok(tests), Some(tally)) if total_of(tally) != Some(tests[0].facts.len()) => tests,
            (_, Some(tally)) => return Ok(vec![key(tally)]),
            (tests, None) => tests?,
        };
        // Two cells of one skill are not two skills.
        let is_none = said.own.clause().any(|it| it.share() == Some(Share::None));
        let facts = &tests[0].facts;
        let is_doubled = matches!((also, facet), (None, Some(facet @ (Facet::Skill | Facet::Model)))
            if !is_none && distinct(facts.iter().map(|it| part_of(it, facet))).len() < facts.len());
        if is_doubled || (facts.len() == 1 && matches!(noun, None | Some(Word::Runs))) {
            return Err(Doubt::firm("the report does not have one result for each of them"));
        }
        Ok(tests.into_iter().map(|test| Expr::call(Function::Count, [test.expression])).collect())
    }

    /// The noun of a count that has none of its own: "of the 70 cases, seven separated".
    fn noun_before(&self, count: Spot) -> Option<Word> {
        let is_noun = |it: &Spot| it.letter == NOUN && (it.is_plural() || it.follows(&["by"]));
        let earlier = count.sentence().before().rfind(is_noun);
        let noun = earlier.and_then(|it| it.clause().find(is_noun)?.noun());
        let per_case = count.sentence().before().has(Word::PerCase).then_some(Word::Cases);
        let noun = noun.or(per_case).or(self.scene.around(count).noun());
        let counted = [Word::Skills, Word::Cases, Word::Runs, Word::Rows];
        noun.filter(|it| counted.contains(it) && !is_adverb(count))
    }

    /// A predicate with an amount: "three regressed", "on neither model", "none but alpha".
    pub(super) fn counted(&mut self, said: Predicate, around: Query, scope: Scope) -> Readings<'a> {
        let (own, negation) = (self.scene.passage.at(said.own.at), said.negation);
        let (count, share) = (scope.count, scope.count.share());
        let noun = scope.noun.or_else(|| self.noun_before(count));
        let (facet, is_none) = (noun.and_then(facet_of), share == Some(Share::None));
        let skill = around.get(Facet::Skill).filter(|_| noun != Some(Word::Skills));
        if let Some(skills) = skill.filter(|it| it.said.len() > 1 && it.reach <= Reach::Sentence) {
            if noun.is_none() && share == Some(Share::All) {
                return self.of_each(said, &around);
            } else if skills.reach <= Reach::Clause
                && noun.is_some()
                && !count.prev().has(Word::Definite)
            {
                let each = skills.said.iter().map(|it| around.clone().with(it.clone()));
                return each.flat_map(|it| self.counted(said, it, scope)).collect();
            }
        }
        let query = self.of_count(count, &around, noun);
        let is_all = matches!(share, Some(Share::All | Share::Both));
        let at = if share.is_none() { count } else { own };
        // "Alpha is one of three that improved" and "all three improved skills" say how many there are.
        let is_adjective = own.at == count.at + 1 && own.next().letter == NOUN;
        let is_member = count.text().starts_with("one of")
            && count.back().has(Word::Linking)
            && around.names(Facet::Skill);
        if is_member || (is_adjective && is_all) {
            let mut readings =
                if is_member { self.of_each(said.says.at(said.own), &around) } else { Vec::new() };
            let query = query.keeping(|it| !is_member || it.facet != Facet::Skill);
            let counts = self.count(said, &query, noun, None);
            let total = count.total().ok_or_else(|| Doubt::firm("it says something else of them"));
            readings.push(Reading::test(at, total.and_then(|total| equal(counts, total))));
            return readings;
        }
        let also = self.second_count(own, count);
        let counts = also.and_then(|also| self.count(said, &query, noun, also));
        let is_any = matches!(share, Some(Share::Either | Share::One));
        let reading = match (negation, own.sentence().find(|it| it.letter == EXCEPT)) {
            (None, None) => Reading { at: at.at, ..Reading::amount(count, counts) },
            (Some(not), None) if is_any || (is_all && not.at > count.at) => {
                Reading::test(at, equal(counts, 0))
            }
            (Some(not), None) if is_all && not.at + 1 == count.at => {
                let tests = self.tests(said, &query, facet.as_slice());
                let size = tests.map(|tests| Expr::Number(tests[0].facts.len() as f64));
                let fewer = |size| Ok(vec![beyond(-1.0, counts?.swap_remove(0), size)]);
                Reading::test(at, size.and_then(fewer))
            }
            (None, Some(except)) if is_none => {
                let others = except.sentence().after().filter(|it| it.is_aside);
                let names = Vec::from_iter(others.filter_map(|it| it.said.clone()));
                Reading::test(at, self.exactly(said, &query, &names))
            }
            _ => Reading::test(at, Err(Doubt::firm("it is negated, or has an exception"))),
        };
        // A skill that is not tied to it may be only one of those that are counted.
        let is_apart = skill.is_some_and(|it| match it.reach {
            Reach::Earlier => !query.names(Facet::Skill),
            _ if count.back().has(Word::Linking) || is_adverb(count) => false,
            Reach::Sentence => !it.is_tied || it.is_loose,
            reach => reach < Reach::Sentence && !it.is_tied && noun.is_none(),
        });
        let is_bare = noun.is_none() && share.is_some() && !own.sentence().holds(&[NAME]);
        // "Two readings of nine", "two of alpha's seven".
        let is_whole = count.claim().is_some()
            && (count.is_tied() || count.passage.tokens.follows(count.tokens.start, "s"));
        let is_base = (is_adjective && count.total().is_some())
            || (is_all && own.prev().has(Word::Definite))
            || (is_whole && count.clause().before().any(|it| it.is_number() && it.is_count()))
            || count.follows(&["from", "than", "between"]);
        let next = count.next();
        let is_unknown = next.letter == UNKNOWN && next.is_plural() && next.at + 1 == own.at;
        let is_of_some = is_apart
            || is_bare
            || (share == Some(Share::Either) && negation.is_none())
            || is_partial(own, count);
        let mut reading = reading
            .unread_if(is_base, "it may be what another count is out of, or set against")
            .unread_if(is_unknown && noun.is_none(), "what it counts is not known")
            .doubted(self.scene.doubt(own, true))
            .unsure_if(is_of_some, "it may count only some of them");
        let is_read = !reading.meanings.is_empty();
        let is_amount = is_read && matches!(reading.check, Check::Amount(_));
        if is_apart && is_amount && query.names(Facet::Skill) {
            let of_report = query.keeping(|it| it.facet != Facet::Skill);
            let counts = self.count(said, &of_report, noun, None);
            reading.meanings.extend(counts.unwrap_or_default());
        }
        let mut readings = Vec::from_iter(self.out_of(count, &reading));
        // The names beside it are its members, and surely so if they are as many as it counts.
        let members = self.members(own, facet.unwrap_or(Facet::Skill));
        let is_listed =
            noun.is_some() || skill.is_none_or(|it| it.reach == Reach::Sentence && !it.is_tied);
        let size = share.map_or(count.magnitude(), |it| (it == Share::One).then_some(1.into()));
        let named = Some(members.len().into());
        let has_room = size >= named || matches!(share, Some(Share::Some | Share::Most));
        if is_listed && is_read && has_room && negation.is_none() {
            for member in members {
                let each = self.of_each(said, &query.clone().with(member));
                let why = "it may not be one of those counted";
                readings.extend(each.into_iter().map(|it| it.unsure_if(size != named, why)));
            }
        }
        readings.push(reading);
        readings
    }

    /// A second quantifier may only widen the first: "no skill, on either model".
    fn second_count(&mut self, own: Spot<'r, 'a>, count: Spot) -> Result<Option<Facet>, Doubt> {
        let is_second = |it: &Spot| {
            let is_range = it.letter == QUANTIFIER || it.follows(&["in", "on", "by"]);
            let counts = it.is_count() && it.next().letter == NOUN && is_range;
            counts && it.at != count.at && !self.taken[it.at]
        };
        let seconds = Vec::from_iter(own.clause().filter(is_second));
        let second = match (count.share(), &seconds[..]) {
            (_, []) => return Ok(None),
            (Some(Share::None), [it]) if it.share() == Some(Share::Either) => it,
            (Some(Share::All), [it]) if matches!(it.share(), Some(Share::All | Share::Both)) => it,
            _ => return Err(Doubt::firm("it has two counts")),
        };
        self.taken[second.at] = true;
        Ok(second.next().noun().and_then(facet_of))
    }

    /// The "ten" of "three improved, out of ten" is that count's total.
    fn out_of(&self, count: Spot, reading: &Reading<'a>) -> Option<Reading<'a>> {
        let Some(Expr::Key(key)) = reading.meanings.first() else { return None };
        let is_total = |it: &Spot| {
            it.is_number() && it.prev().text() == "out of" && it.next().letter == SILENT
        };
        let total =
            count.sentence().after().take(5).find(|it| is_total(it) && !self.taken[it.at])?;
        Some(Reading::amount(total, Ok(vec![Expr::Key(format!("{key}/{}", Part::Of))])))
    }

    /// "More skills improved than regressed", "more improved in Report 3 than in Report 1".
    pub(super) fn counts_compared(&mut self, own: Spot<'r, 'a>, found: &Match<'r, 'a>) {
        let (Some(left), Some(than)) = (found.get("left"), found.get("than")) else { return };
        let (query, other) = match found.get("right") {
            Some(_) => (self.scene.query(own), Query::default()),
            None => self.sides(own, than),
        };
        let right = found.get("right").unwrap_or(left);
        let noun = found.noun().and_then(|it| it.noun()).or_else(|| self.noun_before(own));
        let is_same =
            right.at == left.at && other.clues.iter().all(|it| it.said == query.said(it.facet));
        if is_same || (own.letter == COMPARATIVE && !own.is(&["more", "fewer", "less"])) {
            return;
        }
        let mut count = |verdict: Spot<'r, 'a>, query| {
            let query = self.of_count(own, &query, noun);
            let said = Says::Verdict(&verdict.labels).at(verdict);
            Ok(self.count(said, &query, noun, None)?.swap_remove(0))
        };
        let counts =
            count(right, other.above(&query)).and_then(|right| Ok([count(left, query)?, right]));
        let way = own.way().unwrap_or(1.0);
        let reading = match found.get("by") {
            Some(by) => Reading::amount(by, counts.map(|it| vec![Expr::call(Function::Ratio, it)])),
            None => Reading::test(own, counts.map(|[left, right]| vec![beyond(way, left, right)])),
        };
        self.push(reading.unread_if(self.negation(own).is_some(), "it is negated"));
        self.take([own, left, than, right]);
    }
}
