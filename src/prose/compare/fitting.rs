//! Finds the pattern whose facts a table's lane prints, without reading its header.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::agree;

use super::table::{Entry, Lane};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Measure, Name, Part, Subject};
use crate::prose::grammar::Reading;
use crate::prose::resolve::{Family, Owner, Rows};
use crate::prose::scan::{Claim, Clue, Facet, Query, Unit};

/// A fit is looked for in a lane's first rows only.
const ROWS_TRIED: usize = 30;

/// A pattern: all that some facts have in common, but for what their rows name.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    measure: Measure,
    subject: Subject,
    part: Option<&'static str>,
    /// Whether a share is printed as a percentage without its sign.
    is_percent: bool,
}

impl Shape {
    fn of(fact: &Fact, across: &Query) -> Self {
        let mut subject =
            Subject { receipt: None, version: None, better: None, ..(*fact.subject).clone() };
        for clue in &across.clues {
            match clue.facet {
                Facet::Report => (subject.report, subject.models) = Default::default(),
                Facet::Skill => (subject.skill, subject.scenario) = Default::default(),
                Facet::Case => (subject.case, subject.check) = Default::default(),
                Facet::Model => (subject.models, subject.column) = Default::default(),
                Facet::Run => (subject.run, subject.run_name) = Default::default(),
                Facet::Arm => (subject.arm, subject.arm_name) = Default::default(),
                Facet::Group => subject.group = None,
                Facet::Harness => subject.harness = None,
                _ => {}
            }
        }
        Self { measure: fact.measure, subject, part: None, is_percent: false }
    }
}

/// How unlikely it is that a fact has some digits by chance, as a power of ten. Results crowd
/// together, so the first digit counts for half.
fn rarity(claim: &Claim) -> f64 {
    let digits = claim.numerals().filter_map(|it| it.magnitude.ok()?.mantissa().checked_ilog10());
    digits.map(|more| f64::from(more) + 0.5).sum()
}

/// The forms in which a claim is a fact: each part of it, and whether in percent.
fn forms(claim: &Claim, fact: &Fact) -> Vec<(Option<&'static str>, bool)> {
    let mut in_percent = claim.clone();
    in_percent.first.unit = Unit::Percent;
    let is_bare = claim.first.unit == Unit::None && claim.second.is_none();
    let parts =
        [Part::Sd, Part::Min, Part::Max].map(|it| Some((Some(it.name()), fact.value.part(it)?)));
    let form = |(part, value)| match agree::is_exactly(claim, &value) {
        true => Some((part, false)),
        false => (is_bare && agree::is_exactly(&in_percent, &value)).then_some((part, true)),
    };
    parts.into_iter().flatten().chain([(None, fact.value.clone())]).filter_map(form).collect()
}

impl<'p> Lane<'p, '_> {
    /// Those of some facts that a row names.
    fn of_row(&self, entry: &Entry, pool: &[&'p Fact]) -> Vec<&'p Fact> {
        let is_name = |it: &&Clue| it.facet.is_subject() && it.facet != Facet::Version;
        let names = Vec::from_iter(entry.across.query.clues.iter().filter(is_name));
        let fits = |fact| names.iter().all(|it| it.fits(fact, self.catalog.facts));
        pool.iter().copied().filter(|fact| !names.is_empty() && fits(*fact)).collect()
    }

    /// The one pattern that gives the printed value in three rows and three fifths of a lane, past
    /// all chance: one of its facts, and its reading of each entry.
    pub(super) fn fit(&self) -> Option<(&'p Fact, Vec<Option<Reading<'p>>>)> {
        let tried =
            self.entries.iter().take(ROWS_TRIED).filter_map(|it| Some((it, it.own.claim()?)));
        let tried = Some(Vec::from_iter(tried)).filter(|it| it.len() >= 3)?;
        // For each pattern and version, the rows that it fits, each with its fact.
        let mut fits = HashMap::<(Shape, Option<Name>), BTreeMap<usize, &Fact>>::default();
        let mut patterns = 1;
        for (row, &(entry, claim)) in tried.iter().enumerate() {
            let (query, mut seen) = (entry.own.around(), 0);
            for owner in self.with_history(query) {
                let pool = self.catalog.pool(&owner, Rows::of(query));
                for fact in self.of_row(entry, &pool) {
                    seen += usize::from(owner.version.is_none());
                    for (part, is_percent) in forms(claim, fact) {
                        let shape =
                            Shape { part, is_percent, ..Shape::of(fact, &entry.across.query) };
                        fits.entry((shape, owner.version.clone())).or_default().insert(row, fact);
                    }
                }
            }
            patterns = patterns.max(seen);
        }
        fits.retain(|_, rows| {
            let claims = rows.keys().map(|row| tried[*row].1);
            let claims =
                BTreeMap::from_iter(claims.map(|it| (it.first.magnitude.ok(), rarity(it))));
            let chance = (patterns as f64).log10() + 3.0 + (tried.len() - rows.len()) as f64 / 2.0;
            let is_most = 5 * rows.len() >= 3 * tried.len();
            claims.len() >= 3 && is_most && claims.values().sum::<f64>() >= chance
        });
        let around = self.entries[0].own.around();
        let ((shape, _), rows) = fits.iter().min_by_key(|((shape, version), rows)| {
            let key = rows.values().next().map(|it| (it.key.len(), it.key.as_str()));
            let (is_part, is_other) = (shape.part.is_some(), shape.subject.comparison.is_some());
            let is_against =
                |it: &&Clue| rows.values().all(|fact| it.rules_out(fact, self.catalog.facts));
            let against = around.clues.iter().filter(is_against);
            (Reverse(rows.len()), version.is_some(), against.count(), is_part, is_other, key)
        })?;
        let read = |entry: &Entry<'p>| {
            let (query, mut found) = (entry.own.around(), Vec::new());
            for owner in self.catalog.owners(query) {
                let pool =
                    self.catalog.of_family(&owner, Rows::of(query), Family::Only(shape.measure));
                found.extend(self.of_row(entry, &pool));
            }
            found.retain(|it| Shape::of(it, &entry.across.query).subject == shape.subject);
            let [Fact { key, .. }] = found[..] else { return None };
            let key = shape.part.map_or_else(|| key.clone(), |part| format!("{key}/{part}"));
            let reading = Reading::amount(entry.own, Ok(vec![Expr::Key(key)]));
            Some(Reading { unit: shape.is_percent.then_some(Unit::Percent), ..reading })
        };
        Some((rows.values().next()?, self.entries.iter().map(read).collect()))
    }

    /// The reports that a query could be about, and their superseded versions.
    fn with_history(&self, query: &Query) -> Vec<Owner> {
        let mut owners = self.catalog.owners(query);
        if let [Owner { report, version: None }] = &owners.clone()[..] {
            let records =
                self.catalog.ledger.histories.get(&**report).map_or(&[][..], |it| &it.records);
            for record in records.iter().rev().skip(1).take(8) {
                let version = Some(record.version.to_string().into());
                owners.push(Owner { report: report.clone(), version });
            }
        }
        owners
    }
}
