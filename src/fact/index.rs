//! Where each fact of a report is made.
//!
//! A large archive has millions of facts, and a check needs only those that are cited. So they are
//! made a [`Group`] at a time, when one of them is first asked for.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::emit::{self, Sink, Wanted};
use super::entry::{Fact, FactSet};
use super::key::{is_under, prefixes};
use crate::reading::Role;
use crate::report::{Basis, Comparison, Report, Row};

/// A leaderboard's facts of single cases, or of single runs, are listed up to this many values.
const MOST_LISTED: usize = 5_000;

/// The facts of a report that are made together.
#[derive(Debug, Clone, Copy)]
pub enum Group<'a> {
    /// The report as a whole, and its columns.
    Report,
    /// A comparison's settings and tallies.
    Comparison(&'a Comparison),
    /// Each case of a leaderboard, over all its models.
    Cases(&'a Comparison),
    Row(&'a Comparison, &'a Row),
    /// Each case, group or run of a row of scores.
    Parts(&'a Comparison, &'a Row, Role),
    /// A model against another, or against each of the others.
    Versus(&'a Comparison, &'a Row, Option<&'a Row>),
}

impl<'a> Group<'a> {
    pub(super) fn emit(self, report: &Report, sink: &mut Sink) {
        match self {
            Self::Report => emit::report(report, sink),
            Self::Comparison(comparison) => emit::comparison(report, comparison, sink),
            Self::Cases(comparison) => emit::board_cases(report, comparison, sink),
            Self::Row(comparison, row) => emit::row(report, comparison, row, sink),
            Self::Parts(comparison, row, role) => emit::parts(report, comparison, row, role, sink),
            Self::Versus(comparison, row, rival) => {
                emit::versus(report, comparison, row, rival, sink)
            }
        }
    }

    pub fn facts(self, report: &Report) -> Vec<Fact> {
        Sink::collect(Wanted::All, |sink| self.emit(report, sink))
    }

    pub fn comparison(self) -> Option<&'a Comparison> {
        match self {
            Self::Report => None,
            Self::Comparison(it)
            | Self::Cases(it)
            | Self::Row(it, _)
            | Self::Parts(it, ..)
            | Self::Versus(it, ..) => Some(it),
        }
    }

    /// Whether its facts are among all of the report's. The others are made only when they are
    /// asked for by name, and a record freezes only those of them that its text cites.
    pub fn is_listed(self) -> bool {
        let Some((comparison, board)) = self.comparison().and_then(|it| Some((it, it.board()?)))
        else {
            return true;
        };
        let fits = |parts: usize| parts * comparison.size() * board.metrics.len() <= MOST_LISTED;
        match self {
            Self::Cases(_) | Self::Parts(.., Role::Case) => fits(board.cases.len()),
            Self::Parts(.., Role::Run) => fits(board.runs),
            Self::Versus(..) => false,
            _ => true,
        }
    }
}

/// A [`Group`] by the places of its comparison and its row.
#[derive(Debug, Clone, Copy)]
enum Place {
    Report,
    Comparison(usize),
    Cases(usize),
    Row(usize, usize),
    Parts(usize, usize, Role),
    Versus(usize, usize),
}

/// Where a group is in its report, and its facts once they are made.
#[derive(Debug)]
pub(super) struct Slot {
    /// The start that all its keys have.
    prefix: String,
    place: Place,
    facts: OnceLock<FactSet>,
}

impl Slot {
    pub fn group<'a>(&self, report: &'a Report) -> Group<'a> {
        let all = report.comparisons().as_slice();
        match self.place {
            Place::Report => Group::Report,
            Place::Comparison(of) => Group::Comparison(&all[of]),
            Place::Cases(of) => Group::Cases(&all[of]),
            Place::Row(of, row) => Group::Row(&all[of], all[of].row(row)),
            Place::Parts(of, row, role) => Group::Parts(&all[of], all[of].row(row), role),
            Place::Versus(of, row) => Group::Versus(&all[of], all[of].row(row), None),
        }
    }

    pub fn facts(&self, report: &Report) -> &FactSet {
        self.facts.get_or_init(|| FactSet::new(self.group(report).facts(report)))
    }
}

/// The groups of one report.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// In the order in which facts are listed.
    pub slots: Vec<Slot>,
    by_prefix: HashMap<String, Vec<usize>>,
    /// By the name of their row. Those that are of no row are under `None`.
    by_name: HashMap<Option<String>, Vec<usize>>,
}

impl Index {
    pub fn of(report: &Report) -> Self {
        let mut index = Self::default();
        let mut add = |prefix: String, row: Option<&Row>, place| {
            index.by_prefix.entry(prefix.clone()).or_default().push(index.slots.len());
            index
                .by_name
                .entry(row.map(|row| row.id.name.clone()))
                .or_default()
                .push(index.slots.len());
            index.slots.push(Slot { prefix, place, facts: OnceLock::new() });
        };
        for (of, comparison) in report.comparisons().enumerate() {
            add(comparison.key.clone(), None, Place::Comparison(of));
            for (number, row) in comparison.every_row().enumerate() {
                let key = comparison.row_key(row);
                add(key.clone(), Some(row), Place::Row(of, number));
                let roles: &[Role] = match row.basis {
                    Basis::Paired(_) => &[Role::Case],
                    Basis::Ranked(_) => &[Role::Group, Role::Case, Role::Run],
                    Basis::Bands(_) | Basis::Trials(_) => &[],
                };
                for &role in roles {
                    add(format!("{key}/{role}"), Some(row), Place::Parts(of, number, role));
                }
                if row.standing().is_some() {
                    add(format!("{key}/vs"), Some(row), Place::Versus(of, number));
                }
            }
            if comparison.board().is_some() {
                add(format!("{}/case", comparison.key), None, Place::Cases(of));
            }
        }
        add(report.id.clone(), None, Place::Report);
        index
    }

    /// The groups that could hold a key, narrowest first.
    pub fn holding<'s>(&'s self, key: &str) -> impl Iterator<Item = &'s Slot> {
        let places = prefixes(key).filter_map(|prefix| self.by_prefix.get(prefix)).flatten();
        places.map(|&place| &self.slots[place])
    }

    /// The groups that are of no row, or of a row with one of these names, in their order.
    pub fn of_rows_named<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<&Slot> {
        let names = names.map(|name| Some(name.to_owned())).chain([None]);
        let mut places: Vec<usize> =
            names.filter_map(|name| self.by_name.get(&name)).flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| &self.slots[place]).collect()
    }

    /// A fact, and the group that it is in.
    pub fn find<'a>(&self, report: &'a Report, key: &str) -> Option<(Group<'a>, Fact)> {
        self.holding(key).find_map(|slot| match slot.group(report) {
            Group::Versus(comparison, row, _) => {
                let rival = key.get(slot.prefix.len() + 1..)?.split('/').next()?;
                let places = self.by_prefix.get(&format!("{}/model/{rival}", comparison.key))?;
                let Group::Row(_, rival) = self.slots[places[0]].group(report) else { return None };
                let group = Group::Versus(comparison, row, Some(rival));
                Some((group, FactSet::new(group.facts(report)).get(key)?))
            }
            group => Some((group, slot.facts(report).get(key)?)),
        })
    }

    /// The groups that can have facts at or below `prefix`: those that are listed, and those that it names.
    pub fn under<'a>(
        &'a self,
        report: &'a Report,
        prefix: &'a str,
    ) -> impl Iterator<Item = Group<'a>> {
        let groups = self.slots.iter().map(|slot| (slot, slot.group(report)));
        let wanted = groups.filter(move |(slot, group)| {
            is_under(prefix, &slot.prefix) || (is_under(&slot.prefix, prefix) && group.is_listed())
        });
        wanted.map(|(_, group)| group)
    }
}
