//! Reads English clauses as expressions.
//!
//! Each term has a letter, so a clause has a *shape*: "three skills unfortunately regressed" is
//! `9nv`. The [`patterns`] are matched against that, and each gives a [`Reading`]. What they leave
//! open, a [`Query`](super::scan::Query) fills. A clause that no pattern fits stays unread.

mod comparison;
mod count;
mod patterns;
mod predicate;
mod rank;
mod reading;
mod scope;
mod total;
mod value;

use foldhash::HashSet;

use self::patterns::{CLAIMS, Claimed, Match};
use self::reading::Meanings;
pub use self::reading::{Check, Reading};
use self::scope::negation;
use super::resolve::Catalog;
use super::scan::cue::*;
use super::scan::{Facet, Passage, Said, Share, Spot};
use crate::fact::expression::{Expr, Pattern};
use crate::fact::{Fact, Facts};
use crate::reading::Label;

pub type Readings<'p> = Vec<Reading<'p>>;

struct Reader<'p, 'a> {
    catalog: &'p Catalog<'a>,
    facts: &'p Facts,
    readings: Readings<'p>,
}

fn key(fact: &Fact) -> Expr {
    Expr::Key(fact.key.clone())
}

/// That an operand is one of some values.
pub fn equal(operand: Expr, values: impl IntoIterator<Item: ToString>) -> Expr {
    Expr::Is(Box::new(operand), values.into_iter().map(|it| it.to_string()).collect())
}

/// The pattern that the keys of some facts have in common.
fn pattern_of(facts: &[&Fact]) -> Option<String> {
    Pattern::around(&Vec::from_iter(facts.iter().map(|it| &*it.key)))
}

/// The claims of a passage. Their terms are marked as taken.
pub fn read<'p>(passage: &'p Passage, catalog: &'p Catalog) -> Readings<'p> {
    let mut reader = Reader { catalog, facts: catalog.facts, readings: Vec::new() };
    let telling = !(SILENT | UNKNOWN | NOUN | NAME);
    let clauses =
        Vec::from_iter(passage.all().each(telling & like(|it| !it.clause().before().has(telling))));
    // Values come last, since a count in a later clause may be out of one.
    for patterns in CLAIMS.chunk_by(|a, b| (a.0 == Claimed::Value) == (b.0 == Claimed::Value)) {
        for clause in &clauses {
            for (claimed, needs, pattern) in patterns {
                if clause.clause().any(|it| needs.contains(&it.letter.0) && !it.is(TAKEN)) {
                    pattern.matches(*clause, None).iter().for_each(|it| reader.apply(*claimed, it));
                }
            }
        }
    }
    passage.all().each(!IN_LINK).for_each(|it| reader.of_whole(it));
    let unread =
        HashSet::from_iter(reader.readings.iter().filter(|it| !it.is_read()).map(|it| it.own.at));
    let read = TAKEN & like(|it| !unread.contains(&it.at));
    let doubted = |it: Reading<'p>| match it.own {
        own if own.is_tally() => it,
        own => it.doubted(own.leftovers(read)),
    };
    reader.readings.into_iter().map(doubted).collect()
}

impl<'p> Reader<'p, '_> {
    fn apply(&mut self, claimed: Claimed, found: &Match<'p>) {
        let Some(own) = found.get("at").filter(|it| !it.is(TAKEN)) else { return };
        match claimed {
            Claimed::Counts => self.counts_compared(own, found),
            Claimed::Comparison => self.comparison(own, found),
            Claimed::Rank => self.rank(own),
            Claimed::Verdict => self.verdict(own),
            Claimed::Direction => self.direction(own),
            Claimed::Threshold => self.threshold(own),
            Claimed::Value => self.value(own),
        }
    }

    /// Adds a reading that has no place for a negation.
    fn push(&mut self, reading: Reading<'p>) {
        let is_negated = negation(reading.own).is_some();
        self.add(reading.unread_if(is_negated, "it is negated"));
    }

    /// Adds a reading, with the doubts that its sentence casts.
    fn add(&mut self, reading: Reading<'p>) {
        let own = reading.own;
        own.take();
        let (mut reading, is_recorded) = (reading.doubted(own.doubt(true)), self.is_recorded(own));
        if own.is_tally() {
            // A quoted or an earlier tally is that of its version, and "of which" may follow a class.
            let is_of_class =
                own.sentence().before().has(Label::Cleared) && own.unasserted().is_none();
            reading
                .doubt
                .take_if(|doubt| !doubt.is_firm || is_recorded == Some(true) || is_of_class);
        }
        let denial = (Word::Denial | Word::Negation)
            & !(NAME | LABELLED | TAKEN | (amid("nor") & ["neither", "nor"]));
        // "On every metric" says more than a test of one.
        let all = QUANTIFIER & (Share::All | Share::Both | Share::Most) & TIED & !TAKEN;
        let reading = reading
            .unread_if(
                own.is(!NUMBER & amid(all & next(UNKNOWN | Word::Groups))),
                "it is said of more than is read",
            )
            .unread_if(own.sentence().has(Word::Level & next("or")), "it allows a tie")
            .unsure_if(is_recorded == Some(false), "its version has no record here")
            .unsure_if(own.clause().has(denial), "it may be negated")
            .unread_if(self.has_other_report(own) == Some(true), "it may be of the other report");
        self.readings.push(reading);
    }

    /// If a claim's sentence gives it a version, whether its report has that on record.
    fn is_recorded(&self, own: Spot) -> Option<bool> {
        own.sentence().first(Facet::Version)?;
        own.query().get(Facet::Version).filter(|it| !it.said.contains(&Said::Version(None)))?;
        Some(self.catalog.owners(own.query()).iter().any(|it| it.version.is_some()))
    }

    /// Beside a second report, a claim may be that one's, or of a comparison with it.
    fn has_other_report(&self, own: Spot) -> Option<bool> {
        let first = own.sentence().first(Facet::Report)?;
        let other = own.sentence().each(Facet::Report).find(|it| it.said != first.said)?;
        let report = self.facts.reports.get(&**first.said.as_ref()?.report()?)?;
        let is_compared = !report.others().is_empty() && own.sentence().has(Word::Against);
        Some(is_compared || (other.depth > own.depth && other.at > own.at))
    }
}
