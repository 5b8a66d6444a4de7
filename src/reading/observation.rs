//! Observations: what every file of scores comes down to.
//!
//! An observation is one run of one case, with a value of each metric. There can be millions, so
//! each name is kept once, and an observation holds only its number.

use std::num::NonZeroU32;
use std::sync::Arc;

use foldhash::HashMap;

use super::scores::Score;
use crate::text::distinct;

named! {
    /// What a name says about an observation.
    pub enum Role {
        Case = "case",
        Arm = "arm",
        Run = "run",
        Skill = "skill",
        Model = "model",
        Group = "group",
    }
}

/// A name's place among those of one set of [`Observations`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameId(NonZeroU32);

/// A name for each role, in the order of [`Role::ALL`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Dimensions([Option<NameId>; 6]);

impl Dimensions {
    pub fn get(self, role: Role) -> Option<NameId> {
        self.0[role as usize]
    }

    pub fn with(mut self, role: Role, name: Option<NameId>) -> Self {
        self.0[role as usize] = name;
        self
    }

    /// What it shares with the observations that differ from it only in these roles.
    pub fn without(self, roles: &[Role]) -> Self {
        roles.iter().fold(self, |names, &role| names.with(role, None))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Observation {
    pub names: Dimensions,
    /// The column that it was read for, the path of its file, and its place among the file's records.
    pub column: NameId,
    pub file: NameId,
    pub place: u32,
}

/// One metric of every observation, in their order.
#[derive(Debug, Clone, Default)]
pub struct Values {
    /// None for a run that was lost.
    pub scores: Vec<Option<Score>>,
    /// The stated standard errors, by the observation's place.
    pub errors: HashMap<usize, f64>,
    /// By model, an aggregate that is stated over all of its groups, and its standard error.
    pub overall: HashMap<Arc<str>, (f64, Option<f64>)>,
}

#[derive(Debug, Clone, Default)]
pub struct Observations {
    names: Vec<Arc<str>>,
    ids: HashMap<Arc<str>, NameId>,
    pub all: Vec<Observation>,
    /// One for each metric.
    pub values: Vec<Values>,
}

impl Observations {
    pub fn intern(&mut self, name: &str) -> NameId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let (id, name) =
            (NameId(NonZeroU32::MIN.saturating_add(self.names.len() as u32)), Arc::from(name));
        self.names.push(Arc::clone(&name));
        self.ids.insert(name, id);
        id
    }

    pub fn text(&self, id: NameId) -> &Arc<str> {
        &self.names[id.0.get() as usize - 1]
    }

    /// One of the names of the observation at a place.
    pub fn name(&self, at: usize, role: Role) -> Option<&Arc<str>> {
        Some(self.text(self.all[at].names.get(role)?))
    }

    /// Each name that has a role, in the order in which they first stand.
    pub fn names(&self, role: Role) -> Vec<&Arc<str>> {
        let ids = distinct(self.all.iter().filter_map(|each| each.names.get(role)));
        ids.into_iter().map(|id| self.text(id)).collect()
    }

    /// The places of some observations, by what `key` gives them, in the order in which those first stand.
    pub fn grouped<K: Copy + Eq + std::hash::Hash>(
        &self,
        places: impl IntoIterator<Item = usize>,
        key: impl Fn(&Observation) -> K,
    ) -> Vec<Vec<usize>> {
        let (mut groups, mut known) = (Vec::<Vec<usize>>::new(), HashMap::default());
        for at in places {
            let group = *known.entry(key(&self.all[at])).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(at);
        }
        groups
    }

    /// Adds those of another set, which has the same metrics.
    pub fn append(&mut self, other: &Self) {
        let ids: Vec<NameId> = other.names.iter().map(|name| self.intern(name)).collect();
        let (own, start) = (|id: NameId| ids[id.0.get() as usize - 1], self.all.len());
        self.all.extend(other.all.iter().map(|each| Observation {
            names: Dimensions(each.names.0.map(|name| name.map(own))),
            column: own(each.column),
            file: own(each.file),
            place: each.place,
        }));
        self.values.resize_with(other.values.len(), Values::default);
        for (values, more) in self.values.iter_mut().zip(&other.values) {
            values.scores.extend(&more.scores);
            values.errors.extend(more.errors.iter().map(|(at, error)| (start + at, *error)));
        }
    }

    /// Whether two groups have a case of one name, as where each benchmark numbers its cases from 1.
    pub fn groups_share_a_case(&self) -> bool {
        let mut groups = HashMap::default();
        self.all.iter().any(|Observation { names, .. }| {
            let Some((case, group)) = names.get(Role::Case).zip(names.get(Role::Group)) else {
                return false;
            };
            *groups.entry(case).or_insert(group) != group
        })
    }

    /// Calls each case by its group too: `algebra.1`.
    pub fn name_cases_by_group(&mut self) {
        let mut known = HashMap::default();
        for at in 0..self.all.len() {
            let names = self.all[at].names;
            let Some((group, case)) = names.get(Role::Group).zip(names.get(Role::Case)) else {
                continue;
            };
            let id = *known.entry((group, case)).or_insert_with(|| {
                let name = format!("{}.{}", self.text(group), self.text(case));
                self.intern(&name)
            });
            self.all[at].names = names.with(Role::Case, Some(id));
        }
    }

    /// "run 2 of case paging (rule)".
    pub fn words(&self, names: Dimensions) -> String {
        let name = |role| names.get(role).map(|id| &**self.text(id));
        let run = name(Role::Run).map(|run| format!("run {run} of ")).unwrap_or_default();
        let whose = name(Role::Arm).or(name(Role::Model)).map(|name| format!(" ({name})"));
        let what = match (name(Role::Case), name(Role::Group)) {
            (Some(case), _) => format!("case {case}"),
            (None, Some(group)) => format!("the result on {group}"),
            (None, None) => "the result".to_owned(),
        };
        format!("{run}{what}{}", whose.unwrap_or_default())
    }
}
