//! Reads English clauses as expressions.
//!
//! Each term has a letter, so a clause has a *shape*: "three skills unfortunately regressed" is
//! `9nv`. The [`patterns`] are matched against that, and each gives a [`Reading`]. What they leave
//! open, a [`Query`](super::resolve::Query) fills. A clause that no pattern fits stays unread.

mod comparison;
mod count;
mod patterns;
mod predicate;
mod rank;
mod scope;
mod total;
mod value;

use foldhash::HashSet;

use self::patterns::{CLAIMS, Kind, Shape};
use super::resolve::{Catalog, Doubt, Scene};
use super::scan::class::*;
use super::scan::{Facet, Said, Share, Spot, Unit};
use crate::fact::expression::{Expr, Pattern};
use crate::fact::{Fact, Facts};
use crate::reading::Label;
use crate::term::Word;

/// How a reading's expression is held against the text.
#[derive(Debug, Clone, Copy, Default)]
pub enum Check {
    /// The amount at this term is its value.
    Amount(usize),
    /// It is a test that holds of all that it selects.
    #[default]
    Holds,
    /// The same, but if it holds of only some, the words may have meant those.
    HoldsOfThoseMeant,
}

/// What one claim says.
#[derive(Debug, Clone, Default)]
pub struct Reading<'a> {
    /// The term that it is reported at.
    pub at: usize,
    pub check: Check,
    /// What the words could mean, likeliest first. It is false only if all of these are.
    pub meanings: Vec<Expr>,
    pub doubt: Option<Doubt>,
    /// The facts that its words fit, if they fit several.
    pub candidates: Vec<&'a Fact>,
    /// Whether its amount is a size, whose sign the words give or leave open.
    pub is_size: bool,
    /// Whether its sentence is so simple that a number which is right for another fact is wrong.
    pub is_plain: bool,
    /// Whether no meaning is the likeliest, so that it is true only if all are.
    pub is_open: bool,
    /// The unit of its amount, if that is not written.
    pub unit: Option<Unit>,
    /// Whether its likeliest meaning is false, so that it must not go unreported.
    pub seems_false: bool,
}

impl Reading<'_> {
    /// That a test holds, as the words at a term say.
    pub fn test(own: Spot, meanings: Meanings) -> Self {
        let (doubt, meanings) = (meanings.as_ref().err().cloned(), meanings.unwrap_or_default());
        Self { at: own.at, meanings, doubt, is_plain: true, ..Self::default() }
    }

    /// That the amount at a term is some value.
    pub fn amount(own: Spot, meanings: Meanings) -> Self {
        Self { check: Check::Amount(own.at), ..Self::test(own, meanings) }
    }

    /// Leaves it unread, even if it would be true, where something `holds`.
    pub fn unread_if(self, holds: bool, why: &str) -> Self {
        self.doubted(holds.then(|| Doubt::firm(why)))
    }

    /// Keeps it from being called false, where something `holds`.
    pub fn unsure_if(self, holds: bool, why: &str) -> Self {
        self.doubted(holds.then(|| Doubt::slight(why)))
    }

    /// Adds a doubt, unless there is a weightier one.
    pub fn doubted(mut self, doubt: Option<Doubt>) -> Self {
        let is_firm = |doubt: &Option<Doubt>| doubt.as_ref().map(|doubt| doubt.is_firm);
        if is_firm(&doubt) > is_firm(&self.doubt) && !self.meanings.is_empty() {
            self.doubt = doubt;
        }
        self
    }
}

pub struct Reader<'r, 'a> {
    scene: &'r Scene<'r, 'a>,
    facts: &'a Facts,
    catalog: &'r mut Catalog<'a>,
    /// For each term, the fact that it cites.
    cited: &'r [Option<Fact>],
    /// For each term, whether a citation or a reading accounts for it.
    taken: &'r mut [bool],
    readings: Readings<'a>,
}

/// What some words could mean, likeliest first, or why that cannot be told.
type Meanings = Result<Vec<Expr>, Doubt>;

type Readings<'a> = Vec<Reading<'a>>;

fn key(fact: &Fact) -> Expr {
    Expr::Key(fact.key.clone())
}

/// The pattern that the keys of some facts have in common.
fn pattern_of(facts: &[&Fact]) -> Option<String> {
    Pattern::around(&Vec::from_iter(facts.iter().map(|it| &*it.key)))
}

/// The claims of a passage. Their terms are marked as `taken`.
pub fn read<'a>(
    scene: &Scene<'_, 'a>,
    catalog: &mut Catalog<'a>,
    cited: &[Option<Fact>],
    taken: &mut [bool],
) -> Readings<'a> {
    let facts = &catalog.ledger.facts;
    let mut reader = Reader { scene, facts, catalog, cited, taken, readings: Vec::new() };
    let is_telling = |it: Spot| !matches!(it.letter, SILENT | UNKNOWN | NOUN | NAME);
    let is_first = |it: &Spot| is_telling(*it) && !it.clause().before().any(is_telling);
    let clauses = Vec::from_iter(scene.passage.all().filter(is_first));
    // Values come last, since a count in a later clause may be out of one.
    for patterns in CLAIMS.chunk_by(|a, b| (a.0 == Kind::Value) == (b.0 == Kind::Value)) {
        for clause in &clauses {
            for (kind, needs, pattern) in patterns {
                if clause.clause().any(|it| needs.contains(&it.letter) && !reader.taken[it.at]) {
                    reader.apply(*kind, pattern, *clause);
                }
            }
        }
    }
    scene.passage.all().filter(|it| it.link.is_none()).for_each(|it| reader.of_whole(it));
    let Reader { taken, readings, .. } = reader;
    let unread =
        HashSet::from_iter(readings.iter().filter(|it| it.meanings.is_empty()).map(|it| it.at));
    let is_read = |it: Spot| taken[it.at] && !unread.contains(&it.at);
    let doubted = |it: Reading<'a>| {
        let own = scene.passage.at(it.at);
        it.doubted(own.leftovers(is_read).filter(|_| !scene.is_tally(own)))
    };
    readings.into_iter().map(doubted).collect()
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The shape of a term's clause. What is taken is not in it, but for a cited figure.
    fn shape(&self, own: Spot<'r, 'a>, predicate: Option<usize>) -> Shape<'r, 'a> {
        let letter = |it: Spot<'r, 'a>| match it.letter {
            NUMBER | QUANTIFIER if self.cited[it.at].is_some() => Some((it, patterns::CITED)),
            letter if letter == SILENT || (self.taken[it.at] && letter != NAME) => None,
            _ if predicate == Some(it.at) => Some((it, patterns::PREDICATE)),
            letter => Some((it, letter)),
        };
        let (terms, letters) = own.clause().filter_map(letter).unzip();
        Shape(terms, letters)
    }

    /// Reads each match of a pattern in a term's clause.
    fn apply(&mut self, kind: Kind, pattern: &patterns::Pattern, clause: Spot<'r, 'a>) {
        for found in self.shape(clause, None).matches(pattern) {
            let Some(own) = found.get("at").filter(|it| !self.taken[it.at]) else { continue };
            match kind {
                Kind::Counts => self.counts_compared(own, &found),
                Kind::Comparison => self.comparison(own, &found),
                Kind::Rank => self.rank(own),
                Kind::Verdict => self.verdict(own),
                Kind::Direction => self.direction(own),
                Kind::Threshold => self.threshold(own),
                Kind::Value => self.value(own),
            }
        }
    }

    fn take(&mut self, terms: impl IntoIterator<Item = Spot<'r, 'a>>) {
        terms.into_iter().for_each(|it| self.taken[it.at] = true);
    }

    /// Adds a reading, with the doubts that its sentence casts.
    fn push(&mut self, reading: Reading<'a>) {
        let own = self.scene.passage.at(reading.at);
        self.take([own]);
        let mut reading = reading.doubted(self.scene.doubt(own, true));
        let is_recorded = self.version(own);
        if self.scene.is_tally(own) {
            // A quoted or an earlier tally is that of its version, and "of which" may follow a class.
            let is_of_class = own.sentence().before().any(|it| it.labels.contains(&Label::Cleared));
            let is_sure =
                is_recorded == Some(true) || (is_of_class && self.scene.unasserted(own).is_none());
            reading.doubt.take_if(|doubt| !doubt.is_firm || is_sure);
        }
        let denies = |it: Spot| {
            it.has_any(&[Word::Denial, Word::Negation])
                && it.said.is_none()
                && it.labels.is_empty()
                && !(it.is(&["neither", "nor"]) && own.clause().says(&["nor"]))
                && !self.taken[it.at]
        };
        // "On every metric" says more than a test of one.
        let is_widened = |it: Spot| {
            let is_all = matches!(it.share(), Some(Share::All | Share::Both | Share::Most));
            let is_of_parts = it.next().letter == UNKNOWN || it.next().has(Word::Groups);
            is_all && is_of_parts && it.letter == QUANTIFIER && it.is_tied() && !self.taken[it.at]
        };
        let is_wider = !own.is_number() && own.clause().any(is_widened);
        let is_tie = |it: Spot| it.has(Word::Level) && it.next().is(&["or"]);
        let reading = reading
            .unread_if(is_wider, "it is said of more than is read")
            .unread_if(own.sentence().any(is_tie), "it allows a tie")
            .unsure_if(is_recorded == Some(false), "its version has no record here")
            .unsure_if(own.clause().any(denies), "it may be negated")
            .unread_if(self.has_other_report(own) == Some(true), "it may be of the other report");
        self.readings.push(reading);
    }

    /// If a claim's sentence gives it a version, whether its report has that on record.
    fn version(&self, own: Spot<'r, 'a>) -> Option<bool> {
        let query = own.sentence().names(Facet::Version).then(|| self.scene.query(own))?;
        query.get(Facet::Version).filter(|it| !it.said.contains(&Said::Version(None)))?;
        Some(self.catalog.owners(&query).iter().any(|it| it.version.is_some()))
    }

    /// Beside a second report, a claim may be that one's, or of a comparison with it.
    fn has_other_report(&self, own: Spot) -> Option<bool> {
        let first = own.sentence().find(|it| it.names(Facet::Report))?;
        let other = own.sentence().find(|it| it.names(Facet::Report) && it.said != first.said)?;
        let report = self.facts.reports.get(&**first.said.as_ref()?.report()?)?;
        let is_compared = !report.others().is_empty() && own.sentence().has(Word::Against);
        let is_source = other.depth > own.depth && other.at > own.at;
        Some(is_compared || is_source)
    }
}
