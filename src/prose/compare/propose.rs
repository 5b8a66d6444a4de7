//! What an unchecked figure, an unread claim or a fitted column could cite.
//!
//! Here alone a figure's value helps to find its fact. Nothing passes for that until it is written
//! as a link.

use std::ops::Range;

use super::agree;
use super::binding::Binding;
use super::pass::Pass;

use super::sure::{Rarity, Worded};
use super::table::Lane;
use crate::diagnostic::{Code, Diagnostic, Hint, Severity};
use crate::edit::{Action, Remedy};
use crate::fact::expression::{Expr, Pattern};
use crate::fact::{Fact, Measure, Part, Value};
use crate::prose::grammar::Reading;
use crate::prose::input::Asked;
use crate::prose::resolve::{Form, MOST_TRIED, Quantity, Rows};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Cursor, Facet, Passage, Query, Reach, Said, Spot};
use crate::text::distinct;

/// How many candidates a diagnostic has, and how many of them its note names.
const CANDIDATES: usize = 8;
pub const NAMED: usize = 3;
/// The most facts of one report that are searched for a number's value.
const MOST_SEARCHED: usize = 5_000;
/// How many keys are ranked for an editor.
const RANKED: usize = 60;
/// How many bytes of a sentence are shown on each side of a figure.
const SHOWN: usize = 240;

/// A fact, or else the end or the spread of it, that has a claim's value.
fn having(fact: &Fact, claim: &Claim) -> Option<Fact> {
    agree::having(claim, fact, &[Part::Min, Part::Max, Part::Sd]).next()
}

/// The number at a token, on its own.
fn single(token: Cursor) -> Option<Claim> {
    Some(Claim::single(token.numeral()?, token.at))
}

impl<'a> Pass<'a> {
    /// The facts of the first few reports that a query could be about, and whether that is all of them.
    fn pool(&self, query: &Query, reports: usize) -> (Vec<&'a Fact>, bool) {
        let (owners, mut pool) = (self.catalog.owners(query), Vec::new());
        let mut is_whole = owners.len() <= reports;
        for owner in owners.iter().take(reports) {
            let facts = self.catalog.pool(owner, Rows::of(query));
            is_whole &= facts.len() <= MOST_SEARCHED;
            pool.extend(facts.iter().take(MOST_SEARCHED));
        }
        (pool, is_whole)
    }

    /// The same of every report, if they are few and it names none, with the counts of the site.
    fn whole_pool(&self, query: &Query) -> (Vec<&'a Fact>, bool) {
        let facts = self.catalog.facts;
        let is_open = !query.names(Facet::Report) && facts.reports.len() <= MOST_TRIED;
        let all =
            facts.reports.keys().take_while(|_| is_open).map(|id| Said::Report(id.as_str().into()));
        let (mut pool, is_whole) =
            self.pool(&query.clone().with_all(all.collect(), Reach::Page), usize::MAX);
        pool.extend(facts.of_site().all());
        (pool, is_whole)
    }

    /// The keys that the number at a token could have, best first: those that its words fit,
    /// whatever their values, or else those with its value that its words do not rule out.
    pub(super) fn candidates(&self, term: Spot, token: Cursor, fitting: &[&Fact]) -> Vec<String> {
        let Some(claim) = single(token) else { return Vec::new() };
        let mut keys = Vec::from_iter(
            fitting.iter().filter_map(|it| Some(having(it, &claim)?.key)).take(CANDIDATES),
        );
        let fitting = || fitting.iter().take(CANDIDATES).map(|it| it.key.clone());
        if fitting().len() <= NAMED {
            keys.extend(fitting());
        }
        // A short number, or one of some other thing, is some fact's by chance.
        if Rarity::of(&claim) > Rarity::Common && !term.next().is(UNKNOWN) {
            let (query, all) = (term.query(), self.catalog.facts);
            let sought = Quantity::sought(query, Form::of(term, query), claim.first.unit);
            let is_sought = |it: &Fact| {
                sought.is_empty() || Quantity::of(it).is_none_or(|it| sought.contains(&it))
            };
            let found = self.pool(query, NAMED).0.into_iter().filter_map(|it| having(it, &claim));
            let found =
                found.filter(|it| is_sought(it) && !query.rules_out(Reach::Header, it, all));
            keys.extend(found.map(|it| it.key).take(CANDIDATES));
        }
        distinct(keys.into_iter().chain(fitting())).into_iter().take(CANDIDATES).collect()
    }

    fn wants_actions(&self, span: Range<usize>) -> bool {
        matches!(&self.prose.asked, Asked::Actions(part) if part.start <= span.end && span.start <= part.end)
    }

    /// Adds to the diagnostic at a token the keys that it could cite. If links are asked for, it
    /// gets those that would be true, with their edits.
    pub(super) fn offer(
        &self,
        mut diagnostic: Diagnostic,
        own: Spot,
        token: Cursor,
        reading: Option<&Reading>,
        keys: Vec<String>,
    ) -> Diagnostic {
        let (passage, at) = (own.passage, token.at);
        if !self.wants_actions(passage.span(own.tokens.clone())) {
            let cite =
                |key: String| Action::new(Remedy::Cite, Some(&key), String::new(), Vec::new());
            return diagnostic.offer(keys.into_iter().map(cite));
        }
        // The link goes around all of "9 of 10", and around the ten alone of "all ten".
        let (mut tokens, claim) = match (own.claim(), own.share()) {
            (Some(claim), None) if claim.tokens.start == at => {
                (own.tokens.clone(), Some(claim.clone()))
            }
            (Some(_), None) => return diagnostic,
            _ if token.number().is_some() => (at..at + 1, single(token)),
            _ => (own.tokens.clone(), None),
        };
        let (mut sure, mut facts) =
            claim.map(|it| self.by_value(own, it, reading)).unwrap_or_default();
        // "From 0.3 to 0.8" may be two facts, or one range.
        let range = own.tokens.start..own.next().next().tokens.end;
        if sure.is_none()
            && own.next().is(next(NUMBER) & "to")
            && let Ok(claim) = Claim::read(&passage.tokens, range.clone(), None)
            && let (one, ranges) = self.by_value(own, claim, None)
            && !ranges.is_empty()
        {
            (tokens, sure, facts) = (range, one, ranges);
        }
        let is_true =
            |it: &&Expr| reading.and_then(|own| own.outcome(it, self.catalog)) == Some(true);
        let meant = reading.iter().flat_map(|it| &it.meanings).filter(is_true);
        let all =
            sure.iter().cloned().chain(meant.filter_map(|it| self.catalog.fact(it))).chain(facts);
        let mut seen = foldhash::HashSet::default();
        for fact in all.filter(|it| seen.insert(it.key.clone())).take(CANDIDATES) {
            let tested = (fact.measure == Measure::Test).then(|| self.catalog.test(&fact.key));
            let words = match tested.flatten() {
                Some(tested) => format!("True, as {}", tested.1),
                None => fact.in_words(),
            };
            let cite = Action { words, ..self.link(passage, tokens.clone(), Some(&fact.key)) };
            diagnostic = diagnostic
                .offer([cite.sure_if(sure.as_ref().is_some_and(|it| it.key == fact.key))]);
        }
        diagnostic.hints.push(Hint::Sentence(passage.sentence(&tokens, SHOWN)));
        diagnostic.offer([self.link(passage, tokens, None)])
    }

    /// The fact that a number surely is, and all that have its value and that its words allow.
    fn by_value(
        &self,
        own: Spot,
        claim: Claim,
        reading: Option<&Reading>,
    ) -> (Option<Fact>, Vec<Fact>) {
        // A bound is true of too many.
        if claim.bound.is_some() {
            return Default::default();
        }
        let (query, all) = (own.query(), self.catalog.facts);
        let claim = if claim.first.is_count() { claim } else { own.in_unit(&claim) };
        let ((pool, is_whole), figure) =
            (self.whole_pool(query), Worded::new(own, Some(&claim), self.catalog));
        let dated = Vec::from_iter(all.of_site().all().iter().filter_map(|it| self.as_dated(it)));
        // Any number rounds to some short one, and among many cases, some one has any short number.
        let is_short = claim.first.is_count() && figure.rarity < Rarity::Rare;
        let is_likely = |it: &Fact| {
            let is_count = matches!(it.value, Value::Count { .. });
            let is_tally = is_count && it.subject.skill.is_none() && query.names(Facet::Report);
            let is_hidden = it.subject.case.is_some() && !query.names(Facet::Case);
            !query.rules_out(Reach::Header, it, all)
                && (!is_short || is_tally || figure.says(it))
                && (!is_hidden || (figure.rarity == Rarity::Rare && figure.says(it)))
                && (is_count || claim.total().is_none())
        };
        let mut found = Vec::from_iter(
            pool.into_iter().chain(&dated).filter_map(|it| having(it, &claim)).filter(is_likely),
        );
        found.sort_by_cached_key(|it| figure.distance(it));
        let is_whole = is_whole && found.get(RANKED).is_none_or(|it| !figure.says(it));
        found.truncate(RANKED);
        found.retain(|fact| {
            let bound = Binding::new(self.catalog, own, fact.clone()).claiming(Some(claim.clone()));
            bound.check(fact).is_ok() && bound.objection().is_none()
        });
        if is_short && found.first().is_some_and(|it| figure.says(it)) {
            found.retain(|it| figure.says(it));
        }
        (if is_whole { figure.surely(&found, reading).cloned() } else { None }, found)
    }

    /// Offers to cite, in a column's header, the pattern that its fit has bound it to.
    pub(super) fn offer_header(&mut self, header: &Passage, lane: &Lane) {
        let tokens = 0..header.tokens.list.len();
        if tokens.is_empty() || !self.wants_actions(header.span(tokens.clone())) {
            return;
        }
        let keys =
            Vec::from_iter(lane.entries.iter().filter_map(|it| Some(it.meaning()?.to_string())));
        let pattern = Pattern::around(&Vec::from_iter(keys.iter().map(String::as_str)));
        let (Some(pattern), Some(first)) =
            (pattern, keys.first().and_then(|it| self.catalog.fact(it)))
        else {
            return;
        };
        // A heading is too far off to make the fit an error, but is reason enough to ask.
        let is_other =
            lane.entries[0].own.around().rules_out(Reach::Page, &first, self.catalog.facts);
        let ((right, read), words) =
            (lane.tally(), format!("{}, and its like in each row", first.in_words()));
        let cite = Action { words, ..self.link(header, tokens.clone(), Some(&pattern)) };
        let cite = cite.sure_if(right == read && !is_other);
        let message = "this column is bound only by how it fits";
        let mut note = self.error(Code::FittedColumn, header.span(tokens.clone()), message);
        note.hints.push(Hint::Sentence(header.sentence(&tokens, SHOWN)));
        self.report(Diagnostic { severity: Severity::Note, ..note.offer([cite]) });
    }

    /// Ranks the keys for the place that is asked about, if that is in this block.
    pub(super) fn rank_keys(&mut self, passage: &Passage, readings: &[Reading]) {
        let (whole, Asked::Keys(offset)) = (passage.block.whole(), &self.prose.asked) else {
            return;
        };
        if !(whole.start..=whole.end + 1).contains(offset) || passage.block.is_tooltip {
            return;
        }
        let own = passage.all().find(|it| passage.span(it.tokens.clone()).end > *offset);
        let Some(own) = own.or(passage.all().next_back()) else { return };
        let (mut pool, all) = (self.whole_pool(own.query()).0, self.catalog.facts);
        pool.retain(|it| !own.query().rules_out(Reach::Header, it, all));
        let figure = Worded::new(own, own.claim(), self.catalog);
        let agrees =
            |fact: &Fact| own.claim().is_some_and(|it| agree::is_either_way(it, &fact.value));
        pool.sort_by_cached_key(|it| (!(agrees(it) && figure.says(it)), figure.distance(it)));
        let read = readings
            .iter()
            .filter(|it| it.own.is(own))
            .flat_map(|it| &it.meanings)
            .map(ToString::to_string);
        self.findings.keys =
            distinct(read.chain(pool.iter().take(RANKED).map(|it| it.key.clone())));
    }
}
