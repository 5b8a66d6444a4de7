//! Every fact that can be cited: today's, and those of published versions.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Caveat, History, Record, Version};
use crate::diagnostic::Diagnostic;
use crate::fact::{Basis, Depth, Fact, Facts, Miss, Step, Value, counted_label};
use crate::project::Project;
use crate::report::{RowId, Unit};
use crate::text::distinct;

#[derive(Debug)]
pub struct Ledger {
    pub facts: Facts,
    pub histories: BTreeMap<String, History>,
    /// Reports whose records have already been reported as faulty.
    pub faulty: BTreeSet<String>,
}

/// A fact that a key leads to.
#[derive(Debug, Clone)]
pub struct Cited<'a> {
    /// For history, the key has its `@version` in it.
    pub fact: Fact<'a>,
    pub record: Option<&'a Record>,
    pub superseded_by: Option<&'a Record>,
}

/// `id@1.1/rest` as the id, the version and `/rest`.
fn split(key: &str) -> (&str, Option<&str>, &str) {
    let (first, rest) = key.split_at(key.find('/').unwrap_or(key.len()));
    first.split_once('@').map_or((first, None, rest), |(id, version)| (id, Some(version), rest))
}

fn skill_of(key: &str) -> Option<&str> {
    key.split_once("/skill/")?.1.split('/').next()
}

impl Ledger {
    pub fn load(
        facts: Facts,
        project: &Project,
        published: &BTreeMap<String, Vec<String>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let load = |(id, files): (&String, &Vec<String>)| {
            let mut found = Vec::new();
            (id.clone(), History::load(project, id, files, &mut found), found)
        };
        let mut ledger = Self { facts, histories: BTreeMap::new(), faulty: BTreeSet::new() };
        for (id, history, mut found) in published.par_iter().map(load).collect::<Vec<_>>() {
            diagnostics.append(&mut found);
            match history {
                Some(history) if history.records.is_empty() => {}
                Some(history) => drop(ledger.histories.insert(id, history)),
                None => drop(ledger.faulty.insert(id)),
            }
        }
        ledger
    }

    pub fn record(&self, id: &str, version: &str) -> Result<&Record, Miss> {
        let Some(history) = self.histories.get(id) else {
            return Err(if self.faulty.contains(id) {
                Miss::Faulty
            } else {
                Miss::Unknown(format!("report {id} has no published version"))
            });
        };
        let record = version.parse::<Version>().ok().and_then(|version| history.get(&version));
        record.ok_or_else(|| {
            Miss::Unknown(format!(
                "report {id} has no version {version}; it has {}",
                history.versions()
            ))
        })
    }

    fn cite<'a>(&'a self, record: &'a Record, key: &str, value: Value) -> Cited<'a> {
        let key = format!("{}@{}{}", record.report, record.version, split(key).2);
        let fact =
            Fact { key, value, about: "a figure as it was published", basis: Basis::Nothing };
        Cited {
            fact,
            record: Some(record),
            superseded_by: self
                .histories
                .get(&record.report)
                .and_then(|history| history.successor(record)),
        }
    }

    pub fn get(&self, key: &str) -> Result<Cited<'_>, Miss> {
        let (id, Some(version), rest) = split(key) else {
            return self.facts.get(key).map(Cited::from);
        };
        let record = self.record(id, version)?;
        let plain = format!("{id}{rest}");
        let plain = self.facts.canonical(&plain);
        let value = record
            .snapshot
            .get(&plain)
            .ok_or_else(|| Miss::Unknown(format!("there is no fact `{key}`")))?;
        Ok(self.cite(record, &plain, value))
    }

    /// Every fact at or below a key.
    pub fn under(&self, prefix: &str) -> Vec<Cited<'_>> {
        let (id, Some(version), rest) = split(prefix) else {
            return self.facts.under(prefix).into_iter().map(Cited::from).collect();
        };
        let Ok(record) = self.record(id, version) else { return Vec::new() };
        record
            .snapshot
            .under(&format!("{id}{rest}"))
            .map(|(key, value)| self.cite(record, key, value.clone()))
            .collect()
    }

    /// Keys that a mistyped one might have meant: those of the same report, version or receipt.
    pub fn neighbours(&self, key: &str) -> Vec<String> {
        let owner: Vec<_> =
            key.split('/').take(if key.starts_with("r/") { 2 } else { 1 }).collect();
        let owner = owner.join("/");
        let own = if matches!(&*owner, "" | "r") { Vec::new() } else { self.under(&owner) };
        if own.is_empty() {
            let elsewhere = self.facts.reports.keys().map(|id| format!("{id}{}", split(key).2));
            return elsewhere.filter(|key| self.facts.get(key).is_ok()).collect();
        }
        own.into_iter().map(|cited| cited.fact.key).collect()
    }

    /// What a current fact was in each published version that has it, newest first.
    pub fn earlier(&self, key: &str) -> Vec<Cited<'_>> {
        let (id, None, _) = split(key) else { return Vec::new() };
        let records =
            self.histories.get(id).into_iter().flat_map(|history| history.records.iter().rev());
        records
            .filter_map(|record| Some(self.cite(record, key, record.snapshot.get(key)?)))
            .collect()
    }

    /// The caveats on a fact, under whichever of its keys it is cited.
    pub fn caveats(&self, fact: &Fact) -> Vec<&Caveat> {
        let (id, version, rest) = split(&fact.key);
        let mut keys = vec![format!("{id}{rest}")];
        // A receipt's own figure is the same figure in every report that has the receipt.
        if let Basis::Receipt(receipt) | Basis::ReceiptCase(receipt, _) = fact.basis {
            let tail = if id == "r" { rest.splitn(3, '/').nth(2) } else { rest.rsplit('/').next() };
            let tail = tail.unwrap_or_default();
            keys.extend(self.row_keys(&receipt.hash).iter().map(|row| format!("{row}/{tail}")));
        }
        // So is a count under `tally` and under `rows` or `cases`, whichever the tally is of.
        if let Basis::Rows(comparison, _) | Basis::Cases(comparison, _) = fact.basis
            && let Some(label) = counted_label(&fact.key, &fact.value)
        {
            let unit = if comparison.plan.unit == Unit::Cases { "cases" } else { "rows" };
            let twins = ["tally", unit].map(|name| format!("{}/{name}/{label}", comparison.key));
            if twins.contains(&fact.key) {
                keys.extend(twins);
            }
        }
        // An old version's figure has the caveat only if it is the figure that the caveat is on.
        if version.is_some() && !self.facts.get(&keys[0]).is_ok_and(|now| now.value == fact.value) {
            return Vec::new();
        }
        distinct(keys.iter().flat_map(|key| self.caveats_on(key)))
    }

    /// The caveats on a current fact, or on the fact that it is a part of.
    pub fn caveats_on(&self, key: &str) -> &[Caveat] {
        let Some(history) = self.histories.get(split(key).0) else { return &[] };
        let whole = || {
            history.caveats().get(
                key.rsplit_once('/')
                    .filter(|_| {
                        history.last().is_some_and(|last| !last.snapshot.facts.contains_key(key))
                    })?
                    .0,
            )
        };
        history.caveats().get(key).or_else(whole).map_or(&[], Vec::as_slice)
    }

    /// The caveats on any fact at or below a key.
    pub fn caveats_under(&self, prefix: &str) -> Vec<&Caveat> {
        let Some(history) = self.histories.get(split(prefix).0) else { return Vec::new() };
        let below = history
            .caveats()
            .range(format!("{prefix}/")..format!("{prefix}0"))
            .flat_map(|(_, caveats)| caveats);
        distinct(self.caveats_on(prefix).iter().chain(below))
    }

    /// The keys under which reports that have caveats give this receipt's own figures.
    pub fn row_keys(&self, hash: &str) -> Vec<String> {
        let flagged = self.histories.iter().filter(|(_, history)| !history.caveats().is_empty());
        let mut keys = Vec::new();
        for report in flagged.filter_map(|(id, _)| self.facts.reports.get(id)) {
            for (comparison, row) in
                report.comparisons().flat_map(|c| c.rows.iter().map(move |row| (c, row)))
            {
                if let Some(place) = row.entries.iter().position(|entry| entry.receipt.hash == hash)
                {
                    let column = comparison
                        .plan
                        .is_paired()
                        .then(|| format!("/{}", comparison.column_names[place]));
                    keys.push(comparison.row_key(row) + &column.unwrap_or_default());
                }
            }
            for column in report.untallied() {
                let entries = column.entries.iter().filter(|entry| entry.receipt.hash == hash);
                keys.extend(entries.map(|entry| {
                    format!("{}/column/{}/{}", report.id, column.name, RowId::of(entry, true).key())
                }));
            }
        }
        keys
    }
}

impl<'a> From<Fact<'a>> for Cited<'a> {
    fn from(fact: Fact<'a>) -> Self {
        Self { fact, record: None, superseded_by: None }
    }
}

impl Cited<'_> {
    /// The report that the fact belongs to, or `r` or `site`.
    pub fn owner(&self) -> &str {
        split(&self.fact.key).0
    }

    /// How the fact was derived. For history, that is what the record holds.
    pub fn steps(&self, facts: &Facts, depth: Depth) -> Vec<Step> {
        let Some(record) = self.record else { return self.fact.steps(facts, depth) };
        let step = |level, text, receipt| Step { level, text, receipt };
        let mut steps =
            vec![step(0, format!("Published in v{} on {}.", record.version, record.date), None)];
        steps.extend(self.superseded_by.map(|next| {
            step(0, format!("v{} superseded it on {}.", next.version, next.date), None)
        }));
        let rest = split(&self.fact.key).2;
        let mut skills: Vec<&str> = Vec::from_iter(skill_of(rest));
        let tallied =
            counted_label(&self.fact.key, &self.fact.value).zip(rest.rsplit_once("/tally/"));
        if let Some((label, (comparison, _))) = tallied {
            let rows = super::diff::verdicts(
                &record.snapshot,
                &format!("{}{comparison}", record.report),
                true,
            );
            for (key, verdict) in rows.into_iter().filter(|(_, verdict)| label.includes(*verdict)) {
                steps.push(step(
                    0,
                    format!("{}: {}", super::diff::subject(key), verdict.words()),
                    None,
                ));
                skills.extend(skill_of(key));
            }
        }

        let receipts = record.snapshot.receipts.iter().filter(|((_, row), _)| {
            (skills.is_empty() && tallied.is_none())
                || row.split('/').nth(1).is_some_and(|skill| skills.contains(&skill))
        });
        steps.extend(receipts.map(|((_, row), sealed)| {
            step(
                0,
                row.trim_start_matches("skill/").replacen('/', " on ", 1),
                Some(sealed.hash.clone()),
            )
        }));
        steps
    }
}
