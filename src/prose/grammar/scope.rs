//! What a predicate is said of: names, a count, all or none, the only one, a list of members.

use super::patterns::{Match, SCOPES};
use super::predicate::{Predicate, Test};
use super::{Check, Meanings, Reader, Reading, Readings, pattern_of};
use crate::fact::expression::{Expr, Function, Pattern};
use crate::fact::{Fact, Facts};
use crate::prose::resolve::{Doubt, Query, Reach, all_alike, part_of};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Share, Spot, Unit};
use crate::term::Word;

const MOST_READINGS: usize = 400;

/// An amount that says how many things a predicate is true of, and their noun.
#[derive(Clone, Copy)]
pub struct Scope<'r, 'a> {
    pub count: Spot<'r, 'a>,
    pub noun: Option<Word>,
}

/// What the things that a noun counts differ in.
pub fn facet_of(noun: Word) -> Option<Facet> {
    Some(match noun {
        Word::Skills | Word::Scenarios => Facet::Skill,
        Word::Cases => Facet::Case,
        Word::Models => Facet::Model,
        Word::Runs => Facet::Run,
        Word::Groups => Facet::Group,
        _ => return None,
    })
}

/// The scope that a pattern has matched, if its amount can be one.
fn matched<'r, 'a>(own: Spot, found: &Match<'r, 'a>) -> Option<Scope<'r, 'a>> {
    let count = found.get("at")?;
    // "Both regressions are single cases" counts no cases.
    let noun =
        found.noun().filter(|it| it.at <= own.at + 1 || count.at > own.at).and_then(|it| it.noun());
    let is_part = count.at < own.at || count.share().is_some() || count.total().is_some();
    let is_said = count.prev().is(&[":"]);
    let is_base = count.follows(&["of", "across", "among", "over"]);
    let counts = match count.amount.as_ref()?.unit() {
        Unit::None => count.is_count() && (is_part || ((noun.is_some() || is_said) && !is_base)),
        Unit::Percent => own.letter == VERDICT && (noun.is_some() || count.at < own.at),
        Unit::Times if own.letter == VERDICT => {
            return Some(Scope { count, noun: noun.or(Some(Word::Runs)) });
        }
        _ => false,
    };
    let is_pronoun = matches!(count.share(), Some(Share::Both | Share::Either | Share::Some))
        || (count.is(&["one"]) && count.prev().letter == ONLY);
    (counts && !(is_pronoun && noun.is_none())).then_some(Scope { count, noun })
}

/// For each of some subjects, the segments that tell its facts from the others of a selection.
pub fn names_in(facts: &[&Fact], subjects: &[Vec<Said>], all: &Facts) -> Meanings {
    let name = |subject: &Vec<Said>| {
        let is_own = |fact: &&Fact| subject.iter().all(|said| said.fits(fact, all));
        let own = pattern_of(&Vec::from_iter(facts.iter().copied().filter(is_own)))?;
        let mut names = Pattern(&pattern_of(facts)?).names(&own)?;
        names.retain(|name| *name != "*");
        (!names.is_empty()).then(|| Expr::Key(names.join("/")))
    };
    let names = subjects.iter().map(name).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty());
    names.ok_or_else(|| Doubt::firm("it does not name one of those that it is among"))
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn scope(&self, own: Spot<'r, 'a>) -> Option<Scope<'r, 'a>> {
        let shape = self.shape(own, Some(own.at));
        let scope =
            SCOPES.iter().find_map(|it| shape.matches(it).iter().find_map(|it| matched(own, it)));
        // It may have a clause of its own: "On both models, alpha helped."
        let is_apart = |it: &Spot| {
            let is_part =
                (it.letter == QUANTIFIER || it.total().is_some()) && it.next().letter == NOUN;
            let is_plain =
                |it: Spot| it.amount.is_some() || matches!(it.letter, SILENT | NAME | NOUN);
            let is_free = !self.taken[it.at] && it.follows(&["in", "on", "for", "across"]);
            is_part && is_free && it.clause().all(is_plain)
        };
        scope.or_else(|| {
            own.sentence().find(is_apart).map(|count| Scope { count, noun: count.next().noun() })
        })
    }

    /// The negation that stands before a term in its clause.
    pub(super) fn negation(&self, own: Spot<'r, 'a>) -> Option<Spot<'r, 'a>> {
        own.clause().before().rfind(|it| {
            let is_next = !self.taken[it.at] && (it.at + 1 == own.at || it.is(&["neither"]));
            it.letter == NEGATION
                || it.has(Word::Never)
                || (it.has(Word::Denial) && it.said.is_none() && is_next)
        })
    }

    /// Reads what the predicate at a term is said of.
    pub(super) fn said_of(&mut self, said: Predicate<'_, 'a>, query: Query<'a>) {
        let own = self.scene.passage.at(said.own.at);
        let mut scope = self.scope(own);
        // In "neither alpha nor bravo", it is a negation of what is said of those.
        let denial = scope.take_if(|it| {
            let is_none = it.count.share() == Some(Share::None) && !it.count.has(Word::Never);
            is_none && it.noun.is_none() && query.is_within(Facet::Skill, Reach::Clause)
        });
        let count = scope.map(|it| it.count);
        let negation = self.negation(own).filter(|it| count.is_none_or(|count| count.at != it.at));
        let negation = denial.map(|it| it.count).or(negation);
        let said = Predicate { negation, ..said };
        let only = own.clause().find(|it| it.letter == ONLY);
        let readings = match (scope, only) {
            (Some(scope), _) => self.counted(said, query, scope),
            (None, Some(only)) => {
                let names = self.only(own, only, &query);
                let reading = Reading::test(own, self.exactly(said, &query, &names));
                vec![reading.unread_if(negation.is_some(), "it is negated")]
            }
            (None, None) => self.of_members(said, query),
        };
        let except = own.sentence().find(|it| it.letter == EXCEPT);
        self.take([Some(own), count, negation, only, except].into_iter().flatten());
        readings.into_iter().for_each(|reading| self.push(reading));
    }

    /// A predicate of those that are named, or that a plural noun stands for: "these skills regressed:".
    fn of_members(&mut self, said: Predicate, mut query: Query) -> Readings<'a> {
        let own = said.own;
        let is_tied = |noun: Spot| {
            noun.clause().before().any(|it| it.is_near(noun, 3) && it.has(Word::About))
        };
        let noun = own.clause().find(|it| {
            it.letter == NOUN && it.is_plural() && (!is_tied(*it) || it.next().is(&["that"]))
        });
        let item =
            self.scene.members.first().filter(|_| !query.is_within(Facet::Skill, Reach::Sentence));
        let facet = noun.and_then(|it| facet_of(it.noun()?)).or(item.map(Said::facet));
        let members = facet.map(|facet| self.members(own, facet)).unwrap_or_default();
        let is_named = facet.is_none() && query.is_within(Facet::Skill, Reach::Clause);
        let is_open = noun.is_some() && members.is_empty() && !is_named;
        if let Some(first) = members.first().cloned() {
            query.set(first, Reach::Part).said = members;
        }
        let has_count =
            own.clause().after().any(|it| it.is_number() && it.is_count() && it.is_tied());
        let is_compared = own.letter == VERDICT && own.clause().holds(&[THAN]);
        let doubted = |it: Reading<'a>| {
            it.unread_if(is_open, "it does not say how many")
                .unread_if(own.sentence().holds(&[EXCEPT]), "it has an exception")
                .unread_if(is_compared, "it is compared with something")
                .unsure_if(has_count, "it may be said of only some")
        };
        self.of_each(said, &query).into_iter().map(doubted).collect()
    }

    /// The names of a facet that a sentence lists, or the items of the list that it leads into.
    pub(super) fn members(&self, own: Spot, facet: Facet) -> Vec<Said> {
        let is_member = |it: &Spot| {
            let is_free =
                it.clause == own.clause || !it.clause().holds(&[VERDICT, DIRECTION, NEGATION]);
            is_free && (!it.is_aside || it.sentence().before().has(Word::Including))
        };
        let named = own.sentence().filter(|it| it.names(facet) && is_member(it));
        let is_last = own.sentence.end == own.passage.terms.len();
        let items = if is_last { &self.scene.members[..] } else { &[] };
        let all = named.flat_map(|it| &it.term().said).chain(items);
        all.filter(|it| it.facet() == facet && **it != Said::Case(None)).cloned().collect()
    }

    /// One reading for each case, skill or model that is named.
    pub(super) fn of_each<'q>(&mut self, said: Predicate, query: &Query<'q>) -> Readings<'a> {
        let (own, is_negated) = (said.own, said.negation.is_some());
        let listed =
            [Facet::Case, Facet::Skill, Facet::Model].into_iter().find_map(|it| query.get(it));
        let reports = query.get(Facet::Report).filter(|_| own.clause().says(&["both"]));
        let lists = [listed, query.get(Facet::Group), reports];
        let mut each = vec![query.clone()];
        for clue in lists.into_iter().flatten().filter(|clue| clue.reach <= Reach::Header) {
            let with =
                |one: Query<'q>| clue.said.iter().map(move |it| one.clone().with(it.clone()));
            each = each.into_iter().flat_map(with).take(MOST_READINGS).collect();
        }
        let is_list = |facet| query.within(facet, Reach::Part).is_some_and(|it| it.said.len() > 1);
        let is_listed = is_list(Facet::Model) || is_list(Facet::Run);
        let is_far =
            listed.is_some_and(|it| it.reach > Reach::Header) && own.clause().holds(&[UNKNOWN]);
        let read = |query: Query| {
            let tests = self.tests(said, &query, &[]);
            let facts = tests.as_ref().map_or(&[][..], |tests| &tests[0].facts);
            if !all_alike(facts, |it| part_of(it, Facet::Skill).or(part_of(it, Facet::Model))) {
                return Reading::test(own, Err(Doubt::firm("it does not say whose it is")));
            }
            let is_open = is_far || (facts.len() > 1 && is_negated && !is_listed);
            let meaning = |it: Test| {
                if is_negated { Expr::call(Function::None, [it.expression]) } else { it.expression }
            };
            let meanings = tests.map(|all| all.into_iter().map(meaning).collect());
            let check = if is_listed { Check::Holds } else { Check::HoldsOfThoseMeant };
            let reading = Reading { check, ..Reading::test(own, meanings) };
            reading.unsure_if(is_open, "it does not say which is meant")
        };
        each.into_iter().map(read).collect()
    }

    /// The names that "only" is said of: "only alpha regressed", "it helped only on Heron 3".
    fn only(&self, own: Spot, only: Spot, query: &Query) -> Vec<Said> {
        let next = only.clause().after().find(|it| it.letter != SILENT).unwrap_or(only);
        let word = if only.is(&["alone"]) { only.prev() } else { next };
        let facet =
            word.facet().filter(|it| *it != Facet::Report).or_else(|| facet_of(word.noun()?));
        let has_case = query.is_within(Facet::Case, Reach::Sentence);
        let facet = facet.unwrap_or(if has_case { Facet::Case } else { Facet::Skill });
        let names = self.members(own, facet);
        if names.is_empty() { query.said(facet).to_vec() } else { names }
    }

    /// That a predicate is true of some names, and of no other of their facet.
    pub(super) fn exactly(&mut self, said: Predicate, query: &Query, names: &[Said]) -> Meanings {
        let tests = self.tests(said, query, &[names.first().map_or(Facet::Skill, Said::facet)])?;
        let winners = Vec::from_iter(names.iter().map(|said| vec![said.clone()]));
        let only = |test: Test| {
            let names = names_in(&test.facts, &winners, self.facts)?;
            Ok(Expr::call(Function::Only, [test.expression].into_iter().chain(names)))
        };
        tests.into_iter().map(only).collect()
    }
}
