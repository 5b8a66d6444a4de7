//! The facts that a query could select, without making all of a large report's.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::fit::part_of;
use super::quantity::Quantity;
use crate::fact::expression::{Expr, Pattern};
use crate::fact::{Fact, Group, Measure, Name, Value};
use crate::prose::scan::{Facet, Said};
use crate::text::segment;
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
    All,
}

/// The facts that one kind of claim is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Verdicts,
    /// Of the things with some verdict.
    Counts,
    /// Of all the things of some kind.
    Totals,
    Values(Quantity),
    Only(Measure),
}

impl Family {
    fn has(self, fact: &Fact) -> bool {
        match self {
            Self::Verdicts => {
                matches!(fact.measure, Measure::Verdict | Measure::Direction)
                    && matches!(fact.value, Value::Label(_))
            }
            Self::Counts => matches!(fact.measure, Measure::Verdicts { .. } | Measure::Pooled),
            Self::Totals => fact.measure.is_total() || fact.measure == Measure::ArmRuns,
            Self::Values(quantity) => Quantity::of(fact) == Some(quantity),
            Self::Only(measure) => fact.measure == measure,
        }
    }
}

impl Rows {
    /// The rows of some skills, or all.
    pub fn of(said: &[Said]) -> Self {
        let names =
            said.iter().flat_map(|it| if let Said::Skill(names) = it { &**names } else { &[] });
        let names = Vec::from_iter(names.cloned());
        if names.is_empty() { Self::All } else { Self::OfSkills(names) }
    }
}

type Wanted = (Owner, Rows, Option<Family>);
type BySkill<'a> = HashMap<Option<Cow<'a, str>>, Vec<usize>>;

pub struct Catalog<'a> {
    pub ledger: &'a Ledger,
    /// For a frozen text, the version of its own report that it speaks of.
    pub(super) frozen: Option<Owner>,
    found: HashMap<Wanted, Rc<[&'a Fact]>>,
    /// For each published version, the places of its facts by their skill.
    by_skill: HashMap<Owner, BySkill<'a>>,
    /// How many facts each pattern selects.
    sizes: HashMap<String, usize>,
}

impl<'a> Catalog<'a> {
    pub fn new(ledger: &'a Ledger, frozen: Option<Owner>) -> Self {
        let (found, by_skill, sizes) = Default::default();
        Self { ledger, frozen, found, by_skill, sizes }
    }

    pub fn facts(&mut self, owner: &Owner, rows: Rows) -> Rc<[&'a Fact]> {
        let (ledger, by_skill) = (self.ledger, &mut self.by_skill);
        let entry = self.found.entry((owner.clone(), rows, None));
        entry
            .or_insert_with_key(|(owner, rows, _)| find(ledger, owner, rows, by_skill).into())
            .clone()
    }

    pub fn of_family(&mut self, owner: &Owner, rows: Rows, family: Family) -> Rc<[&'a Fact]> {
        let all = self.facts(owner, rows.clone());
        let of_family = || all.iter().copied().filter(|fact| family.has(fact)).collect();
        self.found.entry((owner.clone(), rows, Some(family))).or_insert_with(of_family).clone()
    }

    /// Some facts as an operand: a key, a pattern that selects just them, or else a set.
    pub fn operand(&mut self, facts: &[&Fact]) -> Expr {
        let (ledger, keys) = (self.ledger, Vec::from_iter(facts.iter().map(|fact| &*fact.key)));
        let mut size = |pattern: &String| {
            *self.sizes.entry(pattern.clone()).or_insert_with_key(|it| ledger.read_by(it).len())
        };
        match Pattern::around(&keys).filter(|it| keys.len() == 1 || size(it) == keys.len()) {
            Some(pattern) => Expr::Key(pattern),
            None => Expr::Set(keys.into_iter().map(|key| Expr::Key(key.to_owned())).collect()),
        }
    }
}

fn find<'a>(
    ledger: &'a Ledger,
    owner: &Owner,
    rows: &Rows,
    by_skill: &mut HashMap<Owner, BySkill<'a>>,
) -> Vec<&'a Fact> {
    let Some(version) = &owner.version else {
        if let Rows::OfSkills(names) = rows {
            return ledger.facts.of_rows_named(&owner.report, names.iter().map(|name| &**name));
        }
        return ledger.facts.of_report(&owner.report, |group| match group {
            _ if *rows == Rows::All => true,
            // A report of scores or trials often has one row, which its text has no need to name.
            Group::Row(_, row) => row.bands().is_none(),
            group => !matches!(group, Group::Parts(..) | Group::Cases(_)),
        });
    };
    let published =
        ledger.record(&owner.report, version).map_or(&[][..], |it| ledger.published(it));
    match rows {
        Rows::All => published.iter().collect(),
        Rows::None => published.iter().filter(|it| it.subject.skill.is_none()).collect(),
        Rows::OfSkills(names) => {
            let index = by_skill.entry(owner.clone()).or_insert_with(|| {
                let mut index = BySkill::default();
                for (place, fact) in published.iter().enumerate() {
                    index.entry(part_of(fact, Facet::Skill)).or_default().push(place);
                }
                index
            });
            // A published record may have names as keys spell them.
            let spellings = names.iter().flat_map(|it| [it.to_string(), segment(it).into_owned()]);
            let skills = spellings.map(|it| Some(it.into())).chain([None]);
            let places = BTreeSet::from_iter(skills.filter_map(|it| index.get(&it)).flatten());
            places.into_iter().map(|&place| &published[place]).collect()
        }
    }
}
