//! How many things a predicate is true of.

use super::patterns::Match;
use super::predicate::{Predicate, beyond};
use super::scope::{Scope, facet_of};
use super::{Check, Meanings, Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, List, Measure, Part, Value};
use crate::prose::resolve::{Doubt, Family, Fit, Query, Reach, fit, means, part_of, prefer};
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
    Ok(counts?
        .into_iter()
        .map(|count| Expr::Is(Box::new(count), vec![number.to_string()]))
        .collect())
}

/// Whether a count may be of only some: "one case regressed badly", "among our own, none did".
fn is_partial(own: Spot, count: Spot) -> bool {
    let (start, end) = (count.at.min(own.at), count.at.max(own.at));
    let qualifies = |it: Spot| {
        let is_adverb = it.at > own.at && it.words.is_empty() && it.text().ends_with("ly");
        let is_unknown = it.letter == UNKNOWN && !it.prev().has(Word::Contrast);
        (start + 1..=end + 2).contains(&it.at)
            && (is_unknown || is_adverb || it.is_size())
            && it.at != end
    };
    let frames = |it: Spot| {
        let is_frame = || it.opening().has(Word::About) || it.opening().next().is(&["of"]);
        it.clause != own.clause && matches!(it.letter, UNKNOWN | SUPERLATIVE) && is_frame()
    };
    let is_one =
        count.text().eq_ignore_ascii_case("one") && !count.prev().is(&["only", "just", "exactly"]);
    is_one || own.clause().any(qualifies) || count.sentence().before().any(frames)
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The query of a count, which is of a skill from an earlier sentence only if it points back.
    pub(super) fn of_count(&self, count: Spot, query: Query<'a>, noun: Option<Word>) -> Query<'a> {
        let is_its = |it: Spot| {
            it.has(Word::ThatPart) || it.text().split(' ').any(|it| it.eq_ignore_ascii_case("its"))
        };
        let points_back = count.sentence().any(is_its)
            || matches!(noun, Some(Word::Runs | Word::Models))
            || count.has_any(&[Word::Never, Word::Always]);
        query.keeping(|clue| match clue.facet {
            facet if Some(facet) == noun.and_then(facet_of) => false,
            _ if clue.reach != Reach::Earlier => true,
            Facet::Skill | Facet::Case => points_back,
            Facet::Model => !self.scene.is_tally(count),
            facet => facet != Facet::Run,
        })
    }

    /// The count that a report keeps of some verdict, if there is one.
    fn tally(
        &mut self,
        labels: &[Label],
        query: &Query<'a>,
        noun: Option<Word>,
    ) -> Option<&'a Fact> {
        let all = &self.catalog.ledger.facts;
        let counts = |fact: &Fact| {
            let label = fact.counted_label().or(total_of(fact).map(|_| Label::Passed));
            let is_noun = |noun| {
                fact.measure == Measure::Pooled || fit(&Said::Word(noun), fact, all) == Fit::Yes
            };
            label.is_some_and(|label| means(labels, label, fact, all)) && noun.is_none_or(is_noun)
        };
        let mut found = self.catalog.select(query, &[], Family::Counts, counts).ok()?;
        for wanted in [List::Tally, List::Trials, List::Repeats, List::Rows] {
            prefer(
                &mut found,
                |it| matches!(it.measure, Measure::Verdicts { list, .. } if list == wanted),
            );
        }
        found.pop().filter(|_| found.is_empty())
    }

    /// How many things a predicate is true of: a report's own count, or else one of a test.
    pub(super) fn count(
        &mut self,
        own: Spot<'r, 'a>,
        predicate: &Predicate<'_, 'a>,
        query: &Query<'a>,
        noun: Option<Word>,
        also: Option<Facet>,
    ) -> Meanings {
        let tally = match (predicate, also) {
            (Predicate::Verdict(labels), None) => self.tally(labels, query, noun),
            _ => None,
        };
        let is_several = |it: Spot| {
            it.claim().is_some_and(|it| it.first.magnitude.is_ok_and(|it| it > 1.into()))
        };
        let is_narrowed = query.is_within(Facet::Model, Reach::Heading) || query.names(Facet::Run);
        let facet = match (noun, tally) {
            (None, Some(tally)) if total_of(tally) == Some(1) && own.clause().any(is_several) => {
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
        let over = Vec::from_iter(also.into_iter().chain(facet));
        let tests = match (self.tests(own, predicate, query, &over), tally) {
            (Ok(tests), Some(tally)) if total_of(tally) != Some(tests[0].facts.len()) => tests,
            (_, Some(tally)) => return Ok(vec![key(tally)]),
            (tests, None) => tests?,
        };
        // Two cells of one skill are not two skills.
        let (facts, is_none) =
            (&tests[0].facts, own.clause().any(|it| it.share() == Some(Share::None)));
        let is_doubled = matches!(over[..], [facet @ (Facet::Skill | Facet::Model)]
            if !is_none && distinct(facts.iter().map(|it| part_of(it, facet))).len() < facts.len());
        if is_doubled || (facts.len() == 1 && noun == Some(Word::Runs)) {
            return Err(Doubt::firm("the report does not have one result for each of them"));
        }
        Ok(tests.into_iter().map(|test| Expr::call(Function::Count, [test.expression])).collect())
    }

    /// The noun of a count that has none of its own: "of the 70 cases, seven separated".
    fn noun_before(&self, count: Spot) -> Option<Word> {
        let is_noun = |it: &Spot| {
            it.letter == NOUN
                && (it.is_plural() || it.follows(&["per", "by"]))
                && !it.back().has(Word::Negation)
        };
        let earlier = count
            .sentence()
            .before()
            .rfind(is_noun)
            .and_then(|it| it.clause().find(is_noun)?.noun());
        let is_counted =
            |noun: &Word| matches!(noun, Word::Skills | Word::Cases | Word::Runs | Word::Rows);
        let is_adverb = count.has_any(&[Word::Never, Word::Always]);
        earlier.or(self.scene.around(count).noun()).filter(|it| is_counted(it) && !is_adverb)
    }

    /// A predicate with an amount: "three regressed", "on neither model", "none but alpha".
    pub(super) fn counted(
        &mut self,
        own: Spot<'r, 'a>,
        predicate: &Predicate<'_, 'a>,
        said: Query<'a>,
        scope: Scope<'r, 'a>,
        negation: Option<Spot>,
    ) -> Vec<Reading<'a>> {
        let (count, share) = (scope.count, scope.count.share());
        let noun = scope.noun.or_else(|| self.noun_before(count));
        let skill = said.get(Facet::Skill).filter(|_| noun != Some(Word::Skills));
        if let Some(skills) = skill.filter(|it| it.said.len() > 1 && it.reach <= Reach::Sentence) {
            if noun.is_none() && share == Some(Share::All) {
                return self.of_each(own, predicate, &said, negation.is_some());
            } else if skills.reach <= Reach::Clause
                && (noun.is_some() || share == Some(Share::None))
            {
                let each = skills.said.iter().map(|it| said.clone().with(it.clone()));
                return each
                    .flat_map(|it| self.counted(own, predicate, it, scope, negation))
                    .collect();
            }
        }
        let query = self.of_count(count, said.clone(), noun);
        let at = if share.is_none() || count.total().is_some() { count } else { own };
        // "Alpha is one of three that improved" and "all three improved skills" say how many there are.
        let is_adjective = own.at == count.at + 1 && own.next().letter == NOUN;
        let is_member = count.text().starts_with("one of")
            && count.back().has(Word::Linking)
            && said.names(Facet::Skill);
        if is_member || (is_adjective && matches!(share, Some(Share::All | Share::Both))) {
            let mut readings =
                if is_member { self.of_each(own, predicate, &said, false) } else { Vec::new() };
            let counts = self.count(
                own,
                predicate,
                &query.keeping(|it| !is_member || it.facet != Facet::Skill),
                noun,
                None,
            );
            let total = count.total().ok_or_else(|| Doubt::firm("it says something else of them"));
            readings.push(Reading::test(at, total.and_then(|total| equal(counts, total))));
            return readings;
        }
        let also = self.second_count(own, count);
        let counts = also.and_then(|also| self.count(own, predicate, &query, noun, also));
        let is_all = matches!(share, Some(Share::All | Share::Both));
        let reading = match (negation, own.sentence().find(|it| it.letter == EXCEPT)) {
            (None, None) => Reading { at: at.at, ..Reading::amount(count, counts) },
            (Some(not), None)
                if matches!(share, Some(Share::Either | Share::One))
                    || (is_all && not.at > count.at) =>
            {
                Reading::test(at, equal(counts, 0))
            }
            (Some(not), None) if is_all && not.at + 1 == count.at => {
                let tests =
                    self.tests(own, predicate, &query, &Vec::from_iter(noun.and_then(facet_of)));
                let size = tests.map(|tests| Expr::Number(tests[0].facts.len() as f64));
                Reading::test(
                    at,
                    size.and_then(|size| Ok(vec![beyond(-1.0, counts?.swap_remove(0), size)])),
                )
            }
            (None, Some(except)) if share == Some(Share::None) => {
                let names = except
                    .sentence()
                    .after()
                    .filter(|it| it.is_aside)
                    .filter_map(|it| it.said.clone());
                Reading::test(at, self.exactly(own, predicate, &query, &Vec::from_iter(names)))
            }
            _ => Reading::test(at, Err(Doubt::firm("it is negated, or has an exception"))),
        };
        // A skill that is not tied to it may be only one of those that are counted.
        let is_apart = skill.is_some_and(|it| match it.reach {
            Reach::Earlier => {
                !query.names(Facet::Skill) && !query.is_within(Facet::Report, Reach::Sentence)
            }
            _ if matches!(noun, Some(Word::Runs | Word::Models))
                || count.back().has(Word::Linking) =>
            {
                false
            }
            _ if count.has_any(&[Word::Never, Word::Always]) => false,
            Reach::Sentence => it.is_loose || !it.is_tied,
            reach => reach < Reach::Sentence && !it.is_tied && noun.is_none(),
        });
        let is_bare = noun.is_none() && share.is_some() && !own.sentence().holds(&[NAME]);
        let is_borrowed = query.get(Facet::Model).is_some_and(|it| it.reach == Reach::Earlier)
            && !query.names(Facet::Skill);
        let is_base = (is_adjective && count.total().is_some())
            || count.follows(&["from", "than", "between"])
            || (count.prev().text() == "out of" && count.clause().before().holds(&[NUMBER]))
            || (count.passage.tokens.follows(count.tokens.start, "s")
                && count.clause().before().holds(&[NUMBER]));
        let is_of_unknown = noun.is_none()
            && count.next().letter == UNKNOWN
            && count.next().is_plural()
            && count.next().at + 1 == own.at;
        let doubt =
            Doubt::firm_if(is_base, "it may be what another count is out of, or set against")
                .or(Doubt::firm_if(is_of_unknown, "what it counts is not known"))
                .or_else(|| self.scene.doubt(own))
                .or_else(|| {
                    Doubt::slight_if(
                        is_apart || is_bare || is_borrowed || is_partial(own, count),
                        "it may count only some of them",
                    )
                });
        let mut reading = reading.doubted(doubt);
        if is_apart
            && query.names(Facet::Skill)
            && matches!(reading.check, Check::Amount(_))
            && !reading.meanings.is_empty()
        {
            let of_report = query.clone().keeping(|it| it.facet != Facet::Skill);
            reading
                .meanings
                .extend(self.count(own, predicate, &of_report, noun, None).unwrap_or_default());
        }
        let mut readings = Vec::from_iter(self.out_of(count, &reading));
        // The names beside it are its members, and surely so if they are as many as it counts.
        let members = self.members(own, noun.and_then(facet_of).unwrap_or(Facet::Skill));
        let is_listed =
            noun.is_some() || skill.is_none_or(|it| it.reach == Reach::Sentence && !it.is_tied);
        let is_sure = negation.is_none()
            && !reading.meanings.is_empty()
            && reading.doubt.as_ref().is_none_or(|it| !it.is_firm);
        let size = count
            .claim()
            .and_then(|it| it.first.magnitude.ok())
            .filter(|_| share.is_none())
            .or((share == Some(Share::One)).then_some(1.into()));
        let has_room =
            size >= Some(members.len().into()) || matches!(share, Some(Share::Some | Share::Most));
        if is_listed && is_sure && has_room {
            let doubt = Doubt::slight_if(
                size != Some(members.len().into()),
                "it may not be one of those counted",
            );
            let each = members
                .into_iter()
                .flat_map(|it| self.of_each(own, predicate, &query.clone().with(it), false));
            readings.extend(each.map(|it| it.doubted(doubt.clone())));
        }
        readings.push(reading);
        readings
    }

    /// A second quantifier may only widen the first: "no skill, on either model".
    fn second_count(&mut self, own: Spot<'r, 'a>, count: Spot) -> Result<Option<Facet>, Doubt> {
        let is_second = |it: &Spot| {
            let counts = it.is_count()
                && it.next().letter == NOUN
                && (it.letter == QUANTIFIER || it.follows(&["in", "on"]));
            counts && it.at != count.at && !self.taken[it.at]
        };
        let seconds = Vec::from_iter(own.clause().filter(is_second));
        let second = match (count.share(), &seconds[..]) {
            (_, []) => return Ok(None),
            (Some(Share::None), [it]) if it.share() == Some(Share::Either) => it,
            (Some(Share::All), [it]) if matches!(it.share(), Some(Share::All | Share::Both)) => it,
            _ => return Err(Doubt::firm("it has two counts")),
        };
        self.take([*second]);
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
        let (right, noun) =
            (found.get("right").unwrap_or(left), found.noun().and_then(|it| it.noun()));
        if right.at == left.at && other.clues.is_empty() {
            return;
        }
        let mut count = |verdict: Spot<'r, 'a>, query| {
            let query = self.of_count(own, query, noun);
            Ok(self
                .count(verdict, &Predicate::Verdict(verdict.labels.clone()), &query, noun, None)?
                .swap_remove(0))
        };
        let counts =
            count(right, other.above(&query)).and_then(|right| Ok([count(left, query)?, right]));
        let reading = match found.get("by") {
            Some(by) => {
                Reading::amount(by, counts.map(|both| vec![Expr::call(Function::Ratio, both)]))
            }
            None => Reading::test(
                own,
                counts.map(|[left, right]| vec![beyond(own.way().unwrap_or(1.0), left, right)]),
            ),
        };
        self.push(reading.doubted(Doubt::firm_if(self.negation(own).is_some(), "it is negated")));
        self.take([own, left, than, right]);
    }
}
