//! What an unchecked figure, an unread claim or a fitted column could cite.
//!
//! Here alone a figure's value helps to find its fact. Nothing passes for that until it is written
//! as a link.

use std::ops::Range;

use super::agree;
use super::counted::Counted;
use super::pass::{Pass, Work};
use super::subject::Citing;
use super::sure::{Figure, Rarity};
use super::table::Entry;
use crate::diagnostic::{Code, Diagnostic, Hint, Severity};
use crate::edit::{Action, Remedy};
use crate::fact::expression::Pattern;
use crate::fact::{Fact, Measure, Part, Value};
use crate::prose::grammar::Reading;
use crate::prose::input::Asked;
use crate::prose::resolve::{Form, MOST_TRIED, Quantity, Query, Reach, Rows};
use crate::prose::scan::class::UNKNOWN;
use crate::prose::scan::{Claim, Facet, Passage, Said, Spot, numeral_at};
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
    let has_it =
        |part: &Part| fact.value.part(*part).is_some_and(|it| agree::is_either_way(claim, &it));
    match agree::is_either_way(claim, &fact.value) {
        true => Some(fact.clone()),
        false => fact.part([Part::Min, Part::Max, Part::Sd].into_iter().find(has_it)?),
    }
}

/// The number at a token, on its own.
fn single(passage: &Passage, at: usize) -> Option<Claim> {
    Some(Claim::single(numeral_at(&passage.tokens, at)?, at))
}

impl<'a> Pass<'a> {
    /// The facts of the first few reports that a query could be about, and whether that is all of them.
    fn pool(&mut self, query: &Query<'a>, reports: usize) -> (Vec<&'a Fact>, bool) {
        let (owners, mut pool) = (self.catalog.owners(query), Vec::new());
        let mut is_whole = owners.len() <= reports;
        for owner in owners.iter().take(reports) {
            let facts = self.catalog.facts(owner, Rows::of(query.said(Facet::Skill)));
            is_whole &= facts.len() <= MOST_SEARCHED;
            pool.extend(facts.iter().take(MOST_SEARCHED));
        }
        (pool, is_whole)
    }

    /// A query that names no report, as one that names each, if they are few.
    fn widened(&self, query: &Query<'a>) -> Query<'a> {
        let (mut query, reports) = (query.clone(), &self.ledger.facts.reports);
        let mut all = reports.keys().map(|id| Said::Report(id.as_str().into()));
        let is_open = !query.names(Facet::Report) && reports.len() <= MOST_TRIED;
        if is_open && let Some(first) = all.next() {
            query.set(first, Reach::Page).said.extend(all);
        }
        query
    }

    /// The keys that the number at a token could have, best first: those that its words fit,
    /// whatever their values, or else those with its value that its words do not rule out.
    pub(super) fn candidates(
        &mut self,
        work: &Work<'_, 'a>,
        at: usize,
        fitting: &[&'a Fact],
    ) -> Vec<String> {
        let term = work.passage.term_at(at);
        let Some(claim) = single(work.passage, at) else { return Vec::new() };
        let few = fitting.iter().filter(|_| fitting.len() <= NAMED).map(|it| it.key.clone());
        let agreeing = fitting.iter().filter_map(|it| Some(having(it, &claim)?.key));
        let mut keys = Vec::from_iter(agreeing.chain(few).take(CANDIDATES));
        // A short number, or one of some other thing, is some fact's by chance.
        if Rarity::of(&claim) > Rarity::Common && term.next().letter != UNKNOWN {
            let (query, all) = (work.scene.query(term), &self.ledger.facts);
            let sought = Quantity::sought(&query, Form::of(term, &query), claim.first.unit);
            let is_sought = |it: &Fact| {
                sought.is_empty() || Quantity::of(it).is_none_or(|it| sought.contains(&it))
            };
            let found = self.pool(&query, NAMED).0.into_iter().filter_map(|it| having(it, &claim));
            let found =
                found.filter(|it| is_sought(it) && !query.rules_out(Reach::Header, it, all));
            keys.extend(found.map(|it| it.key).take(CANDIDATES));
        }
        keys.extend(fitting.iter().take(CANDIDATES).map(|it| it.key.clone()));
        distinct(keys).into_iter().take(CANDIDATES).collect()
    }

    fn wants_actions(&self, passage: &Passage, tokens: Range<usize>) -> bool {
        let span = passage.span(tokens);
        matches!(&self.prose.asked, Asked::Actions(part) if part.start <= span.end && span.start <= part.end)
    }

    /// Adds to the diagnostic at a token the keys that it could cite. If links are asked for, it
    /// gets those that would be true, with their edits.
    pub(super) fn offer(
        &mut self,
        mut diagnostic: Diagnostic,
        work: &Work<'_, 'a>,
        at: usize,
        reading: Option<&Reading<'a>>,
        keys: Vec<String>,
    ) -> Diagnostic {
        let (passage, own) = (work.passage, work.passage.term_at(at));
        if !self.wants_actions(passage, own.tokens.clone()) {
            let cite =
                |key: String| Action::new(Remedy::Cite, Some(&key), String::new(), Vec::new());
            return diagnostic.offer(keys.into_iter().map(cite));
        }
        // The link goes around all of "9 of 10", and around the ten alone of "all ten".
        let (mut tokens, claim) = match own.claim().filter(|_| own.share().is_none()) {
            Some(claim) if claim.tokens.start == at => (own.tokens.clone(), Some(claim.clone())),
            Some(_) => return diagnostic,
            None if passage.tokens.number(at).is_some() => (at..at + 1, single(passage, at)),
            None => (own.tokens.clone(), None),
        };
        let (mut sure, mut facts) =
            claim.map(|it| self.by_value(work, own, it, reading)).unwrap_or_default();
        // "From 0.3 to 0.8" may be two facts, or one range.
        let range = own.tokens.start..own.next().next().tokens.end;
        if let (true, None) = (own.next().is(&["to"]) && own.next().next().is_number(), &sure)
            && let Ok(claim) = Claim::read(&passage.tokens, range.clone(), None)
            && let (one, ranges) = self.by_value(work, own, claim, None)
            && !ranges.is_empty()
        {
            (tokens, sure, facts) = (range, one, ranges);
        }
        let meanings =
            reading.into_iter().flat_map(|it| it.meanings.iter().map(move |one| (it, one)));
        let meant = meanings.filter_map(|(reading, meaning)| {
            self.outcome(work, reading, meaning).filter(|is_true| *is_true)?;
            Some(self.fact(&meaning.to_string()).ok()?.fact)
        });
        facts.splice(0..0, sure.iter().cloned().chain(meant));
        let mut seen = foldhash::HashSet::default();
        facts.retain(|it| seen.insert(it.key.clone()));
        facts.truncate(CANDIDATES);
        for (place, fact) in facts.iter().enumerate() {
            let tested = self.test(&fact.key).filter(|_| fact.measure == Measure::Test);
            let words = tested.map_or_else(|| fact.in_words(), |it| format!("True, as {}", it.1));
            let edits = self.link(passage, tokens.clone(), Some(&fact.key));
            let is_sure = place == 0 && sure.is_some() && !edits.is_empty();
            let cite = Action::new(Remedy::Cite, Some(&fact.key), words, edits);
            diagnostic = diagnostic.offer([Action { is_sure, ..cite }]);
        }
        let attribute = self.link(passage, tokens.clone(), None);
        diagnostic.hints.push(Hint::Sentence(passage.sentence(&tokens, SHOWN)));
        diagnostic.offer([Action::new(Remedy::Attribute, None, String::new(), attribute)])
    }

    /// The fact that a number surely is, and all that have its value and that its words allow.
    fn by_value<'p>(
        &mut self,
        work: &Work<'p, 'a>,
        own: Spot<'p, 'a>,
        claim: Claim,
        reading: Option<&Reading<'a>>,
    ) -> (Option<Fact>, Vec<Fact>) {
        let (query, all) = (work.scene.query(own), &self.ledger.facts);
        let claim = if claim.first.is_count() { claim } else { work.scene.in_unit(own, claim) };
        // A bound is true of too many.
        if claim.bound.is_some() {
            return Default::default();
        }
        let (pool, is_whole) = self.pool(&self.widened(&query), usize::MAX);
        let site = all.of_site().all();
        let dated = Vec::from_iter(site.iter().filter_map(|it| self.as_dated(it)));
        let pool = pool.into_iter().chain(site).chain(&dated);
        let mut found = Vec::from_iter(pool.filter_map(|it| having(it, &claim)));
        let figure = Figure::new(work, own, Some(&claim), &query, all);
        // Any number rounds to some short one.
        let is_whole_number = claim.first.is_count() && figure.rarity < Rarity::Rare;
        let is_likely = |it: &Fact| {
            let is_tally = matches!(it.value, Value::Count { .. }) && it.subject.skill.is_none();
            figure.says(it) || (is_tally && query.names(Facet::Report))
        };
        found.retain(|it| {
            !query.rules_out(Reach::Header, it, all) && (!is_whole_number || is_likely(it))
        });
        // Among many cases, some one has any short number.
        let is_hidden = |it: &Fact| it.subject.case.is_some() && !query.names(Facet::Case);
        found.retain(|it| !is_hidden(it) || (figure.rarity == Rarity::Rare && figure.says(it)));
        found.retain(|it| claim.total().is_none() || matches!(it.value, Value::Count { .. }));
        found.sort_by_cached_key(|it| figure.distance(it));
        let is_whole = is_whole && found.get(RANKED).is_none_or(|it| !figure.says(it));
        found.truncate(RANKED);
        found.retain(|fact| {
            let counted = &Counted::of(own, own.tokens.end, work.scene.around(own), fact);
            let is_size = matches!(own.sign(claim.first.sign.is_empty(), fact), Ok(true));
            let citing = Citing { work, own, query: &query, counted, fact, claim: Some(&claim) };
            self.compare(&claim, fact, is_size, None, own.passage.tokens.text).is_ok()
                && self.objection(&citing).is_none()
        });
        if is_whole_number && found.first().is_some_and(|it| figure.says(it)) {
            found.retain(|it| figure.says(it));
        }
        (figure.surely(&found, reading).filter(|_| is_whole).cloned(), found)
    }

    /// Offers to cite, in a column's header, the pattern that its fit has bound it to.
    pub(super) fn offer_header(&mut self, works: &[Work], header: usize, entries: &[Entry]) {
        let header = works[header].passage;
        let tokens = 0..header.tokens.len();
        let keys = Vec::from_iter(entries.iter().filter_map(Entry::key));
        let pattern = Pattern::around(&Vec::from_iter(keys.iter().map(String::as_str)));
        let (Some(pattern), false) = (pattern, tokens.is_empty()) else { return };
        let Some(first) = keys.first().and_then(|it| self.fact(it).ok()) else { return };
        if self.wants_actions(header, tokens.clone()) {
            let edits = self.link(header, tokens.clone(), Some(&pattern));
            let words = format!("{}, and its like in each row", first.fact.in_words());
            // A heading is too far off to make the fit an error, but is reason enough to ask.
            let around = works[entries[0].block].scene.around(entries[0].own);
            let is_right = !around.rules_out(Reach::Page, &first.fact, &self.ledger.facts)
                && !self.outcomes(entries, works).contains(&Some(false));
            let is_sure = is_right && !edits.is_empty();
            let cite =
                Action { is_sure, ..Action::new(Remedy::Cite, Some(&pattern), words, edits) };
            let message = "this column is bound only by how it fits";
            let mut note = self.error(Code::FittedColumn, header, tokens.clone(), message);
            note.hints.push(Hint::Sentence(header.sentence(&tokens, SHOWN)));
            self.report(Diagnostic { severity: Severity::Note, ..note.offer([cite]) });
        }
    }

    /// Ranks the keys for the place that is asked about, if that is in this block.
    pub(super) fn rank_keys(&mut self, work: &Work<'_, 'a>) {
        let (passage, Asked::Keys(offset)) = (work.passage, &self.prose.asked) else { return };
        let whole = passage.block.span(0..passage.block.text.len());
        if !(whole.start..=whole.end + 1).contains(offset) || passage.block.is_tooltip {
            return;
        }
        let mut rest = passage.all().filter(|it| passage.span(it.tokens.clone()).end > *offset);
        let Some(own) = rest.next().or(passage.all().next_back()) else { return };
        let query = work.scene.query(own);
        let read = work.readings.iter().filter(|it| it.at == own.at);
        let mut keys = Vec::from_iter(read.flat_map(|it| &it.meanings).map(ToString::to_string));
        let (mut pool, all) = (self.pool(&self.widened(&query), usize::MAX).0, &self.ledger.facts);
        pool.extend(all.of_site().all());
        pool.retain(|it| !query.rules_out(Reach::Header, it, all));
        let figure = Figure::new(work, own, own.claim(), &query, all);
        let agrees =
            |fact: &Fact| own.claim().is_some_and(|it| agree::is_either_way(it, &fact.value));
        pool.sort_by_cached_key(|it| (!(agrees(it) && figure.says(it)), figure.distance(it)));
        keys.extend(pool.iter().take(RANKED).map(|it| it.key.clone()));
        self.findings.keys = distinct(keys);
    }
}
