//! The facts that a query could select, without making all of a large report's.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::fit::part_of;
use super::quantity::Quantity;
use crate::fact::expression::{Expr, Pattern};
use crate::fact::{Fact, Facts, Group, LookupError, Measure, Name, Value};
use crate::prose::scan::{Facet, Query, Said};
use crate::reading::Label;
use crate::text::segment;
use crate::version::{Ledger, Version};

/// A report, as it stands or as one version published it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Owner {
    pub report: Name,
    pub version: Option<Name>,
}

impl Owner {
    pub fn of(fact: &Fact) -> Option<Self> {
        Some(Self { report: fact.subject.report.clone()?, version: fact.subject.version.clone() })
    }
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
    /// The rows of the skills that a query names, or all.
    pub fn of(query: &Query) -> Self {
        let said = query.said(Facet::Skill).iter();
        let names = said.flat_map(|it| if let Said::Skill(names) = it { &**names } else { &[] });
        let names = Vec::from_iter(names.cloned());
        if names.is_empty() { Self::All } else { Self::OfSkills(names) }
    }
}

/// What has been worked out once, by what it was worked out from.
pub struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce(&K) -> V) -> V {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make(&key);
            self.0.borrow_mut().entry(key).or_insert(made).clone()
        })
    }
}

type Pool<'a> = Rc<[&'a Fact]>;
type BySkill<'a> = HashMap<Option<Cow<'a, str>>, Vec<usize>>;
/// Whether a test holds of each thing that it selects, and the values that decide it.
type Tested = Option<Rc<(Vec<bool>, String)>>;

/// The facts as one text sees them.
pub struct Catalog<'a> {
    pub ledger: &'a Ledger,
    pub facts: &'a Facts,
    /// For a frozen text, its own report and the version of that which it speaks of.
    pub(super) frozen: Option<(&'a str, &'a Version)>,
    pools: Memo<(Owner, Rows, Option<Family>), Pool<'a>>,
    /// For each published version, the places of its facts by their skill.
    by_skill: Memo<Owner, Rc<BySkill<'a>>>,
    /// How many facts each pattern selects.
    sizes: Memo<String, usize>,
    looked_up: Memo<String, Result<Fact, LookupError>>,
    tested: Memo<String, Tested>,
    /// The keys that [`Self::count_beside`] has read.
    pub counts_beside: RefCell<Vec<String>>,
}

impl<'a> Catalog<'a> {
    pub fn new(ledger: &'a Ledger, frozen: Option<(&'a str, &'a Version)>) -> Self {
        let (pools, by_skill, sizes, looked_up, tested, counts_beside) = Default::default();
        let facts = &ledger.facts;
        Self { ledger, facts, frozen, pools, by_skill, sizes, looked_up, tested, counts_beside }
    }

    /// What a key or an expression means here. In a frozen text, it is as it was then.
    pub fn key_now(&self, text: &str) -> String {
        self.frozen
            .map_or_else(|| text.to_owned(), |(id, version)| self.ledger.as_of(text, id, version))
    }

    pub fn look_up(&self, text: &str) -> Result<Fact, LookupError> {
        self.looked_up.get(self.key_now(text), |key| Ok(self.ledger.get(key)?.fact))
    }

    pub fn fact(&self, text: impl ToString) -> Option<Fact> {
        self.look_up(&text.to_string()).ok()
    }

    pub fn test(&self, text: impl ToString) -> Tested {
        let evaluate = |key: &String| {
            self.ledger.evaluate_text(key).ok().map(|it| Rc::new((it.tests, it.reason)))
        };
        self.tested.get(self.key_now(&text.to_string()), evaluate)
    }

    /// The count of a label in the tally that a fact is of, or else in its report's headline.
    pub fn count_beside(&self, fact: &Fact, label: Label) -> Option<usize> {
        let count = self.fact(fact.key_of_count(label))?;
        self.counts_beside.borrow_mut().push(count.key);
        if let Value::Count { n, .. } = count.value { Some(n) } else { None }
    }

    pub fn pool(&self, owner: &Owner, rows: Rows) -> Pool<'a> {
        self.pools.get((owner.clone(), rows, None), |(_, rows, _)| self.find(owner, rows).into())
    }

    pub fn of_family(&self, owner: &Owner, rows: Rows, family: Family) -> Pool<'a> {
        self.pools.get((owner.clone(), rows, Some(family)), |(_, rows, _)| {
            self.pool(owner, rows.clone()).iter().copied().filter(|it| family.has(it)).collect()
        })
    }

    /// Some facts as an operand: a key, a pattern that selects just them, or else a set.
    pub fn operand(&self, facts: &[&Fact]) -> Expr {
        let keys = Vec::from_iter(facts.iter().map(|fact| &*fact.key));
        let size =
            |pattern: &String| self.sizes.get(pattern.clone(), |it| self.ledger.read_by(it).len());
        match Pattern::around(&keys).filter(|it| keys.len() == 1 || size(it) == keys.len()) {
            Some(pattern) => Expr::Key(pattern),
            None => Expr::Set(keys.into_iter().map(|key| Expr::Key(key.to_owned())).collect()),
        }
    }

    fn find(&self, owner: &Owner, rows: &Rows) -> Vec<&'a Fact> {
        let (ledger, report) = (self.ledger, &*owner.report);
        let published =
            |version| ledger.record(report, version).map_or(&[][..], |it| ledger.published(it));
        match (owner.version.as_deref().map(published), rows) {
            (None, Rows::OfSkills(names)) => {
                self.facts.of_rows_named(report, names.iter().map(|it| &**it))
            }
            (None, _) => self.facts.of_report(report, |group| match group {
                _ if *rows == Rows::All => true,
                // A report of scores or trials often has one row, which its text has no need to name.
                Group::Row(_, row) => row.bands().is_none(),
                group => !matches!(group, Group::Parts(..) | Group::Cases(_)),
            }),
            (Some(all), Rows::OfSkills(names)) => {
                let index = self.by_skill.get(owner.clone(), |_| {
                    let mut index = BySkill::default();
                    for (place, fact) in all.iter().enumerate() {
                        index.entry(part_of(fact, Facet::Skill)).or_default().push(place);
                    }
                    index.into()
                });
                // A published record may have names as keys spell them.
                let spellings =
                    names.iter().flat_map(|it| [it.to_string(), segment(it).into_owned()]);
                let skills = spellings.map(|it| Some(it.into())).chain([None]);
                let places = BTreeSet::from_iter(skills.filter_map(|it| index.get(&it)).flatten());
                places.into_iter().map(|&place| &all[place]).collect()
            }
            (Some(all), _) => {
                all.iter().filter(|it| *rows == Rows::All || it.subject.skill.is_none()).collect()
            }
        }
    }
}
