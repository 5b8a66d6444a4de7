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

use self::patterns::{CLAIMS, Kind, Shape};
use super::resolve::{Catalog, Doubt, Scene};
use super::scan::class::*;
use super::scan::{Facet, Said, Share, Spot, Unit};
use crate::fact::Fact;
use crate::fact::expression::Expr;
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
        let doubt = meanings.as_ref().err().cloned();
        Self {
            at: own.at,
            meanings: meanings.unwrap_or_default(),
            doubt,
            is_plain: true,
            ..Self::default()
        }
    }

    /// That the amount at a term is some value.
    pub fn amount(own: Spot, meanings: Meanings) -> Self {
        Self { check: Check::Amount(own.at), ..Self::test(own, meanings) }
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
    catalog: &'r mut Catalog<'a>,
    /// For each term, the fact that it cites.
    cited: &'r [Option<Fact>],
    /// For each term, whether a citation or a reading accounts for it.
    taken: &'r mut [bool],
    readings: Vec<Reading<'a>>,
}

/// What some words could mean, likeliest first, or why that cannot be told.
type Meanings = Result<Vec<Expr>, Doubt>;

fn key(fact: &Fact) -> Expr {
    Expr::Key(fact.key.clone())
}

/// The claims of a passage. Their terms are marked as `taken`.
pub fn read<'a>(
    scene: &Scene<'_, 'a>,
    catalog: &mut Catalog<'a>,
    cited: &[Option<Fact>],
    taken: &mut [bool],
) -> Vec<Reading<'a>> {
    let mut reader = Reader { scene, catalog, cited, taken, readings: Vec::new() };
    let is_telling = |it: &Spot| !matches!(it.letter, SILENT | UNKNOWN | NOUN | NAME);
    let clauses = scene
        .passage
        .all()
        .filter(|it| is_telling(it) && !it.clause().before().any(|it| is_telling(&it)));
    let clauses = Vec::from_iter(clauses);
    // Values come last, since a count in a later clause may be out of one.
    for patterns in CLAIMS.chunk_by(|a, b| (a.kind == Kind::Value) == (b.kind == Kind::Value)) {
        for clause in &clauses {
            patterns.iter().for_each(|pattern| reader.apply(pattern, *clause));
        }
    }
    scene.passage.all().filter(|it| it.link.is_none()).for_each(|it| reader.of_whole(it));
    reader.readings
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The shape of a term's clause. What is taken is not in it, but for a cited figure.
    fn shape(&self, own: Spot<'r, 'a>) -> Shape<'r, 'a> {
        let letter = |it: Spot<'r, 'a>| match it.letter {
            NUMBER | QUANTIFIER if self.cited[it.at].is_some() => Some((it, patterns::CITED)),
            letter => {
                (letter != SILENT && (!self.taken[it.at] || letter == NAME)).then_some((it, letter))
            }
        };
        own.clause().filter_map(letter).collect()
    }

    /// Reads each match of a pattern in a term's clause.
    fn apply(&mut self, pattern: &patterns::Pattern<Kind>, clause: Spot<'r, 'a>) {
        if !clause.clause().any(|it| pattern.needs.contains(&it.letter) && !self.taken[it.at]) {
            return;
        }
        for found in self.shape(clause).matches(pattern) {
            let Some(own) = found.get("at").filter(|it| !self.taken[it.at]) else { continue };
            match pattern.kind {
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
        let (mut reading, is_recorded) =
            (reading.doubted(self.scene.doubt(own)), self.version(own));
        if self.scene.is_tally(own) && !reading.meanings.is_empty() {
            // A quoted or an earlier tally is that of its version, and "of which" may follow a class.
            let is_of_class = own.sentence().before().any(|it| it.labels.contains(&Label::Cleared));
            let is_sure =
                is_recorded == Some(true) || (is_of_class && self.scene.unasserted(own).is_none());
            reading.doubt.take_if(|doubt| !doubt.is_firm || is_sure);
        }
        let doubt = Doubt::slight_if(is_recorded == Some(false), "its version has no record here");
        let denies = |it: Spot| {
            it.has_any(&[Word::Denial, Word::Negation])
                && it.said.is_none()
                && it.labels.is_empty()
                && !(it.is(&["neither", "nor"]) && own.clause().says(&["nor"]))
                && !self.taken[it.at]
        };
        let doubt = doubt.or(Doubt::slight_if(own.clause().any(denies), "it may be negated"));
        // "On every metric" says more than a test of one.
        let is_widened = |it: Spot| {
            let is_all = matches!(it.share(), Some(Share::All | Share::Both | Share::Most));
            let is_of_parts = it.next().letter == UNKNOWN || it.next().has(Word::Groups);
            is_all && is_of_parts && it.letter == QUANTIFIER && it.is_tied() && !self.taken[it.at]
        };
        let wider = Doubt::firm_if(
            !own.is_number() && own.clause().any(is_widened),
            "it is said of more than is read",
        );
        self.readings.push(reading.doubted(wider.or(doubt).or_else(|| self.other_report(own))));
    }

    /// If a claim's sentence gives it a version, whether its report has that on record.
    fn version(&self, own: Spot<'r, 'a>) -> Option<bool> {
        let query = own.sentence().names(Facet::Version).then(|| self.scene.query(own))?;
        query.get(Facet::Version).filter(|it| !it.said.contains(&Said::Version(None)))?;
        Some(self.catalog.owners(&query).iter().any(|it| it.version.is_some()))
    }

    /// Beside a second report, a claim may be that one's, or of a comparison with it.
    fn other_report(&self, own: Spot) -> Option<Doubt> {
        let first = own.sentence().find(|it| it.names(Facet::Report))?;
        let other = own.sentence().find(|it| it.names(Facet::Report) && it.said != first.said)?;
        let report = self.catalog.ledger.facts.reports.get(&**first.said.as_ref()?.report()?)?;
        let is_compared = !report.others().is_empty() && own.sentence().has(Word::Against);
        let is_source = other.depth > own.depth && other.at > own.at;
        let is_beside = own.clause().any(|it| it.names(Facet::Report) && it.is_aside);
        Doubt::firm_if(is_compared || is_source || is_beside, "it may be of the other report")
    }
}
