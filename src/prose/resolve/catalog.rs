//! The facts that an address could select, without making all of a large report's.

use std::collections::HashMap;
use std::rc::Rc;

use super::fit::{Fit, fit};
use crate::fact::{Fact, Group, Measure, Name};
use crate::prose::scan::Said;
use crate::version::Ledger;

/// A report, as it stands or as one version published it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Owner {
    pub report: Name,
    pub version: Option<Name>,
}

/// Which of a report's rows are wanted, beside the facts of the report as a whole.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Rows {
    None,
    OfSkills(Vec<Name>),
    WithCase(Name),
    All,
}

impl Rows {
    /// The rows that a skill or else a case points to.
    pub fn of<'s>(said: impl IntoIterator<Item = &'s Said>) -> Self {
        let mut rows = Self::None;
        for said in said {
            match (said, &mut rows) {
                (Said::Skill(more), Self::OfSkills(names)) => names.extend(more.iter().cloned()),
                (Said::Skill(names), _) => rows = Self::OfSkills(names.to_vec()),
                (Said::Case(Some(case)), Self::None) => rows = Self::WithCase(case.clone()),
                _ => {}
            }
        }
        rows
    }
}

pub struct Catalog<'a> {
    pub ledger: &'a Ledger,
    found: HashMap<(Owner, Rows), Rc<[&'a Fact]>>,
    by_measure: HashMap<(Owner, Measure), Rc<[&'a Fact]>>,
}

impl<'a> Catalog<'a> {
    pub fn new(ledger: &'a Ledger) -> Self {
        Self { ledger, found: HashMap::new(), by_measure: HashMap::new() }
    }

    /// Every fact of one measure in a report.
    pub fn of_measure(&mut self, owner: &Owner, measure: Measure) -> Rc<[&'a Fact]> {
        let all = self.facts(owner, Rows::All);
        let of_measure = || all.iter().copied().filter(|fact| fact.measure == measure).collect();
        self.by_measure.entry((owner.clone(), measure)).or_insert_with(of_measure).clone()
    }

    pub fn facts(&mut self, owner: &Owner, rows: Rows) -> Rc<[&'a Fact]> {
        let ledger = self.ledger;
        let entry = self.found.entry((owner.clone(), rows));
        entry.or_insert_with_key(|(owner, rows)| find(ledger, owner, rows).into()).clone()
    }
}

fn find<'a>(ledger: &'a Ledger, owner: &Owner, rows: &Rows) -> Vec<&'a Fact> {
    let Some(version) = &owner.version else {
        if let Rows::OfSkills(names) = rows {
            return ledger.facts.of_rows_named(&owner.report, names.iter().map(|name| &**name));
        }
        return ledger.facts.of_report(&owner.report, |group| match (group, rows) {
            (_, Rows::All) => true,
            (Group::Row(_, row), Rows::WithCase(id)) if row.bands().is_some() => row
                .entries()
                .iter()
                .flat_map(|entry| &entry.receipt.cases)
                .any(|case| *case.id == **id),
            // A report of scores or trials often has one row, which its text has no need to name.
            (Group::Row(_, row), _) => row.bands().is_none(),
            (Group::Parts(..) | Group::Cases(_), _) => *rows != Rows::None,
            _ => true,
        });
    };
    let published =
        ledger.record(&owner.report, version).map_or(&[][..], |it| ledger.published(it));
    let skills = if let Rows::OfSkills(names) = rows {
        Some(Said::Skill(names.as_slice().into()))
    } else {
        None
    };
    let is_wanted = |fact: &&Fact| match &skills {
        Some(skills) => fit(skills, fact, &ledger.facts) != Fit::No,
        None => *rows != Rows::None || fact.subject.skill.is_none(),
    };
    published.iter().filter(is_wanted).collect()
}
