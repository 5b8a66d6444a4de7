//! What a predicate is said of: names, a count, all or none, the only one, a list of members.

use super::patterns::{Match, SCOPES};
use super::predicate::{Predicate, Says, Test};
use super::{Check, Meanings, Reader, Reading, Readings, pattern_of};
use crate::fact::expression::{Expr, Function, Pattern};
use crate::fact::{Fact, Facts};
use crate::prose::resolve::{Doubt, all_alike, part_of};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Query, Reach, Said, Share, Spot, Unit};

const MOST_READINGS: usize = 400;

/// An amount that says how many things a predicate is true of, and their noun.
#[derive(Clone, Copy)]
pub struct Scope<'p> {
    pub count: Spot<'p>,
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

impl<'p> Scope<'p> {
    pub fn of(own: Spot<'p>) -> Option<Self> {
        let matched = |found: Match<'p>| Self::matched(own, &found);
        let scope =
            SCOPES.iter().find_map(|it| it.matches(own, Some(own)).into_iter().find_map(matched));
        // It may have a clause of its own: "On both models, alpha helped."
        let part = (QUANTIFIER | like(|it| it.total().is_some())) & next(NOUN) & !TAKEN;
        let plain = AMOUNT | SILENT | NAME | NOUN;
        let apart = part & back(["in", "on", "for", "across"]) & !amid(!plain);
        scope.or_else(|| {
            own.sentence().first(apart).map(|count| Self { count, noun: count.next().noun() })
        })
    }

    /// The scope that a pattern has matched, if its amount can be one.
    fn matched(own: Spot, found: &Match<'p>) -> Option<Self> {
        let count = found.get("at")?;
        // "Both regressions are single cases" counts no cases.
        let noun =
            found.noun().first(!after(own.next()) | count.is(after(own))).and_then(|it| it.noun());
        let part = before(own) | QUANTIFIER | count.total().is_some();
        let later = (prev(COLON) | noun.is_some()) & !back(["of", "across", "among", "over"]);
        let counts = match count.unit() {
            Unit::None => count.is(COUNT & (part | later)),
            Unit::Percent => own.is(VERDICT & (after(count) | noun.is_some())),
            Unit::Times if own.is(VERDICT) => {
                return Some(Self { count, noun: noun.or(Some(Word::Runs)) });
            }
            _ => false,
        };
        let is_pronoun = noun.is_none()
            && count.is(Share::Both | Share::Either | Share::Some | (prev(ONLY) & "one"));
        (counts && !is_pronoun).then_some(Self { count, noun })
    }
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

/// The negation that stands before a term in its clause.
pub fn negation(own: Spot) -> Option<Spot> {
    let denial = Word::Denial & !NAME & !TAKEN & (next(own) | "neither");
    own.clause().before().rev().first(NEGATION | Word::Never | denial)
}

/// The names of a facet that a sentence lists, or the items of the list that it leads into.
pub fn members(own: Spot, facet: Facet) -> Vec<Said> {
    let free = beside(own) | !amid(VERDICT | DIRECTION | NEGATION);
    let included = !ASIDE | like(|it| it.sentence().before().has(Word::Including));
    let named = own.sentence().each(facet & free & included).flat_map(|it| &it.term().said);
    let is_last = own.sentence.end == own.passage.terms.len();
    let all = named.chain(if is_last { &own.passage.setting.members[..] } else { &[] });
    all.filter(|it| it.facet() == facet && **it != Said::Case(None)).cloned().collect()
}

/// The names that "only" is said of: "only alpha regressed", "it helped only on Heron 3".
fn only_names(own: Spot, only: Spot, query: &Query) -> Vec<Said> {
    let next = only.clause().after().first(!SILENT).unwrap_or(only);
    // "Run 1 was the only one".
    let subject = Some(only.back().back()).first(Facet::Run & !TIED & only.is(ending(" one")));
    let word = if only.is("alone") { only.prev() } else { subject.unwrap_or(next) };
    let facet = word.facet().filter(|it| *it != Facet::Report).or_else(|| facet_of(word.noun()?));
    let has_case = query.is_within(Facet::Case, Reach::Sentence);
    let facet = facet.unwrap_or(if has_case { Facet::Case } else { Facet::Skill });
    let names = members(own, facet);
    if names.is_empty() { query.said(facet).to_vec() } else { names }
}

impl<'p> Reader<'p, '_> {
    /// Reads what a predicate is said of.
    pub(super) fn said_of(&mut self, said: Predicate<'_, 'p>, query: &Query) {
        let (own, mut scope) = (said.own, Scope::of(said.own));
        // In "neither alpha nor bravo", it is a negation of what is said of those.
        let denial = scope.take_if(|it| {
            it.count.is(Share::None & !Word::Never)
                && it.noun.is_none()
                && query.is_within(Facet::Skill, Reach::Clause)
        });
        let (count, only) = (scope.map(|it| it.count), own.clause().first(ONLY));
        let negation = denial.map(|it| it.count).or(negation(own).first(Not(count)));
        let said = Predicate { negation, ..said };
        let readings = match (scope, only) {
            (Some(scope), _) => self.counted(said, query, scope),
            (None, Some(only)) => {
                let reading =
                    Reading::test(own, self.exactly(said, query, &only_names(own, only, query)));
                vec![reading.unread_if(negation.is_some(), "it is negated")]
            }
            (None, None) => self.of_members(said, query),
        };
        [Some(own), count, negation, only, own.sentence().first(EXCEPT)]
            .into_iter()
            .flatten()
            .for_each(Spot::take);
        readings.into_iter().for_each(|reading| self.add(reading));
    }

    /// A predicate of those that are named, or that a plural noun stands for: "these skills regressed:".
    fn of_members(&self, said: Predicate<'_, 'p>, query: &Query) -> Readings<'p> {
        let (own, tied) =
            (said.own, like(|it| it.clause().before().has(Word::About & near(it, 3))));
        let noun = own.clause().first(NOUN & PLURAL & (!tied | next("that")));
        let item = own.passage.setting.members.first().map(Said::facet);
        let item = if query.is_within(Facet::Skill, Reach::Sentence) { None } else { item };
        let facet = noun.and_then(|it| facet_of(it.noun()?)).or(item);
        let members = facet.map(|facet| members(own, facet)).unwrap_or_default();
        let is_named = facet.is_none() && query.is_within(Facet::Skill, Reach::Clause);
        let is_open = noun.is_some() && members.is_empty() && !is_named;
        let doubted = |it: Reading<'p>| {
            it.unread_if(is_open, "it does not say how many")
                .unread_if(own.sentence().has(EXCEPT), "it has an exception")
                .unread_if(own.is(VERDICT & amid(THAN)), "it is compared with something")
                .unsure_if(
                    own.clause().after().has(NUMBER & COUNT & TIED),
                    "it may be said of only some",
                )
        };
        let query = query.clone().with_all(members, Reach::Part);
        self.of_each(said, &query).into_iter().map(doubted).collect()
    }

    /// One reading for each case, skill or model that is named.
    pub(super) fn of_each(&self, said: Predicate<'_, 'p>, query: &Query) -> Readings<'p> {
        let (own, is_negated) = (said.own, said.negation.is_some());
        let listed =
            [Facet::Case, Facet::Skill, Facet::Model].into_iter().find_map(|it| query.get(it));
        let reports = if own.is(amid("both")) { query.get(Facet::Report) } else { None };
        let (lists, mut each) = ([listed, query.get(Facet::Group), reports], vec![query.clone()]);
        for clue in lists.into_iter().flatten().filter(|it| it.reach <= Reach::Header) {
            if each.len() * clue.said.len() > MOST_READINGS {
                return vec![Reading::test(own, Err(Doubt::firm("it is said of too many")))];
            }
            let with = |one: Query| clue.said.iter().map(move |it| one.clone().with(it.clone()));
            each = each.into_iter().flat_map(with).collect();
        }
        let is_list = |facet| query.within(facet, Reach::Part).is_some_and(|it| it.said.len() > 1);
        let has_rivals = matches!(said.says, Says::Comparison(it) if it.other.clues.iter().any(|it| it.said.len() > 1));
        let is_listed = is_list(Facet::Model) || is_list(Facet::Run) || has_rivals;
        // "It does not beat alpha and bravo" may deny only one.
        let is_paired = has_rivals && own.sentence().has(And(is_negated, "and") | "respectively");
        let is_far = listed.is_some_and(|it| it.reach > Reach::Header) && own.is(amid(UNKNOWN));
        let read = |query: Query| {
            let tests = self.tests(said, &query);
            let facts = tests.as_ref().map_or(&[][..], |tests| &tests[0].facts);
            if !all_alike(facts, |it| part_of(it, Facet::Skill).or(part_of(it, Facet::Model))) {
                return Reading::test(own, Err(Doubt::firm("it does not say whose it is")));
            }
            let is_open = is_far || is_paired || (is_negated && facts.len() > 1 && !is_listed);
            let meaning = |it: Test| {
                if is_negated { Expr::call(Function::None, [it.expression]) } else { it.expression }
            };
            let check = if is_listed { Check::Holds } else { Check::HoldsOfThoseMeant };
            Reading {
                check,
                ..Reading::test(own, tests.map(|all| all.into_iter().map(meaning).collect()))
            }
            .unsure_if(is_open, "it does not say which is meant")
        };
        each.into_iter().map(read).collect()
    }

    /// That a predicate is true of some names, and of no other of their facet.
    pub(super) fn exactly(&self, said: Predicate, query: &Query, names: &[Said]) -> Meanings {
        let tests =
            self.tests(said, &query.over([names.first().map_or(Facet::Skill, Said::facet)]))?;
        let winners = Vec::from_iter(names.iter().map(|said| vec![said.clone()]));
        let only = |test: Test| {
            let names = names_in(&test.facts, &winners, self.facts)?;
            Ok(Expr::call(Function::Only, [test.expression].into_iter().chain(names)))
        };
        tests.into_iter().map(only).collect()
    }
}
