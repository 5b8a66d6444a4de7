//! The facts that a query's words fit.

use super::catalog::{Catalog, Family, Owner, Rows};
use super::doubt::Doubt;
use super::fit::{Fit, fit, part_of};
use super::quantity::Quantity;

use crate::fact::{Fact, Facts, Measure};
use crate::prose::scan::{Clue, Facet, Query, Reach, Said};
use crate::receipt::Mode;
use crate::text::listed;

/// With no report named, each is tried, if there are no more than this.
pub const MOST_TRIED: usize = 32;

/// Never empty.
pub type Selection<'a> = Result<Vec<&'a Fact>, Doubt>;

/// Keeps the facts that are `wanted`, if there are any, and says whether there were.
pub fn prefer(facts: &mut Vec<&Fact>, wanted: impl Fn(&Fact) -> bool) -> bool {
    let any = facts.iter().any(|fact| wanted(fact));
    facts.retain(|fact| !any || wanted(fact));
    any
}

impl Query {
    /// Whether a name within some reach is not a fact's.
    pub fn rules_out(&self, reach: Reach, fact: &Fact, facts: &Facts) -> bool {
        self.subjects(reach).any(|it| it.rules_out(fact, facts))
    }
}

impl Clue {
    /// Yes if any of its names fits. A fact of several models must be of all that are named.
    pub fn fit(&self, fact: &Fact, facts: &Facts) -> Fit {
        let fits = || self.said.iter().map(|said| fit(said, fact, facts));
        let is_pair = self.facet == Facet::Model && fact.subject.models.len() == 2;
        if is_pair && fits().any(|it| it == Fit::No) {
            return Fit::No;
        }
        fits().min().unwrap_or(Fit::Silent)
    }

    pub fn fits(&self, fact: &Fact, facts: &Facts) -> bool {
        self.fit(fact, facts) == Fit::Yes
    }

    pub fn rules_out(&self, fact: &Fact, facts: &Facts) -> bool {
        self.fit(fact, facts) == Fit::No
    }
}

fn narrow_by(found: &mut Vec<&Fact>, query: &Query, facet: Facet, facts: &Facts) {
    if query.open.contains(&facet) {
        let has_it = prefer(found, |fact| part_of(fact, facet).is_some());
        found.retain(|_| has_it || !matches!(facet, Facet::Case | Facet::Group));
    } else if let Some(clue) = query.get(facet)
        && !prefer(found, |fact| clue.fits(fact, facts))
    {
        let is_near = clue.reach <= Reach::Header;
        let is_needed = (facet == Facet::Group && !query.names(Facet::Case))
            || is_near && matches!(facet, Facet::Skill | Facet::Case | Facet::Run);
        let is_binding = is_near || matches!(facet, Facet::Skill | Facet::Model);
        found.retain(|fact| !(is_needed || is_binding && clue.rules_out(fact, facts)));
    }
}

/// Keeps the facts that fit a query, and of those the broadest.
pub fn narrow(found: &mut Vec<&Fact>, query: &Query, facts: &Facts) {
    // An arm only chooses among facts that are as broad as the other names leave them.
    for facet in Facet::SUBJECT.into_iter().skip(2).filter(|it| *it != Facet::Arm) {
        narrow_by(found, query, facet, facts);
    }
    let is_fixed = |facet| !query.open.contains(&facet);
    if is_fixed(Facet::Model) && query.said(Facet::Model).len() == 2 {
        prefer(found, |fact| fact.subject.models.len() == 2);
    }
    for facet in
        [Facet::Comparison, Facet::Case, Facet::Group, Facet::Skill, Facet::Run, Facet::Harness]
    {
        if is_fixed(facet) {
            prefer(found, |fact| part_of(fact, facet).is_none());
        }
    }
    prefer(found, |fact| !fact.subject.control);
    prefer(found, |fact| !fact.key.contains("/column/") || fact.subject.skill.is_none());
    match query.get(Facet::Model).filter(|_| is_fixed(Facet::Model)) {
        Some(clue) if clue.said.len() == 1 => prefer(found, |fact| fact.subject.models.len() == 1),
        None if is_fixed(Facet::Model) => prefer(found, |fact| fact.subject.column.is_none()),
        _ => false,
    };
    narrow_by(found, query, Facet::Arm, facts);
    if is_fixed(Facet::Arm) && !prefer(found, |fact| part_of(fact, Facet::Arm).is_none()) {
        prefer(found, |fact| !matches!(fact.subject.arm, Some(Mode::Baseline | Mode::Placebo)));
    }
    let metric = found.first().map(|fact| fact.subject.metric.clone());
    found.retain(|fact| Some(&fact.subject.metric) == metric.as_ref());
}

impl<'a> Catalog<'a> {
    /// The reports that a query could be about.
    pub fn owners(&self, query: &Query) -> Vec<Owner> {
        let reports = &self.facts.reports;
        let is_named = [Facet::Skill, Facet::Case, Facet::Model].iter().any(|it| query.names(*it));
        let ids: Vec<_> = match query.get(Facet::Report) {
            Some(clue) => clue.said.iter().filter_map(Said::report).cloned().collect(),
            None if reports.len() == 1 || (is_named && reports.len() <= MOST_TRIED) => {
                reports.keys().map(|id| id.as_str().into()).collect()
            }
            None => Vec::new(),
        };
        let owner = |report: crate::fact::Name| {
            let frozen = self.frozen.filter(|(id, _)| **id == *report);
            let version = match query.said(Facet::Version) {
                [Said::Version(Some(version))] if self.ledger.record(&report, version).is_ok() => {
                    Some(version.clone())
                }
                _ => frozen.map(|(_, version)| version.to_string().into()),
            };
            Owner { report, version }
        };
        ids.into_iter().map(owner).collect()
    }

    /// The facts of one measure that a query fits.
    pub fn measured(&self, query: &Query, measure: Measure) -> Selection<'a> {
        self.select(query, Family::Only(measure), |_| true)
    }

    /// The `wanted` facts of a family that a query fits, if they are all of one report.
    pub fn select(
        &self,
        query: &Query,
        family: Family,
        wanted: impl Fn(&Fact) -> bool,
    ) -> Selection<'a> {
        let rows =
            match if query.open.contains(&Facet::Skill) { Rows::All } else { Rows::of(query) } {
                Rows::All if matches!(family, Family::Counts | Family::Totals) => Rows::None,
                rows => rows,
            };
        let (owners, mut selected) = (self.owners(query), Vec::new());
        for owner in &owners {
            let pool = self.of_family(owner, rows.clone(), family);
            let mut found: Vec<&Fact> = pool.iter().copied().filter(|fact| wanted(fact)).collect();
            narrow(&mut found, query, self.facts);
            selected.extend((!found.is_empty()).then_some((&*owner.report, found)));
        }
        // Which report is meant does not matter where they all say the same.
        let is_one_floor = family == Family::Values(Quantity::Floor)
            && all_alike(&selected, |(_, found)| &found[0].value);
        match &selected[..] {
            [] if owners.is_empty() => Err(Doubt::firm("no report is named")),
            [] => Err(Doubt::slight("no fact fits its words")),
            [(_, found)] if !all_alike(found, |it| &it.subject.comparison) => {
                Err(Doubt::firm("it does not say which comparison is meant"))
            }
            [_, _, ..] if !is_one_floor => {
                let mut ids: Vec<&str> = selected.iter().map(|(id, _)| *id).collect();
                ids.sort_unstable();
                let ids = listed(&ids).replace(" and ", " or ");
                Err(Doubt::firm(format!("it could be about report {ids}")))
            }
            _ => Ok(selected.remove(0).1),
        }
    }
}

/// Whether some things are all the same in one respect.
pub fn all_alike<'t, T, K: PartialEq>(all: &'t [T], respect: impl Fn(&'t T) -> K) -> bool {
    all.windows(2).all(|pair| respect(&pair[0]) == respect(&pair[1]))
}
