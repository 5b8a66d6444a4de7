//! Every fact that can be cited: today's, and those of published versions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::cited::citing_version;
use super::history::{Caveat, History};
use super::published::Published;
use super::record::Record;
use super::{Version, unchanged};
use crate::diagnostic::Diagnostic;
use crate::fact::expression::Expr;
use crate::fact::{
    Fact, Facts, Group, Key, List, LookupError, Measure, Subject, Working, is_under,
};
use crate::project::Project;
use crate::report::{Entry, RowId, Unit};
use crate::text::distinct;

#[derive(Debug)]
pub struct Ledger {
    pub facts: Facts,
    pub histories: BTreeMap<String, History>,
    /// Reports whose records have already been reported as faulty.
    pub faulty: BTreeSet<String>,
    /// By the hash of a receipt, the rows that give its own figures and have a caveat.
    row_keys: OnceLock<HashMap<String, Vec<String>>>,
}

/// A fact that a key leads to.
#[derive(Debug, Clone)]
pub struct Cited<'a> {
    /// For history, the key has its `@version` in it.
    pub fact: Fact,
    pub record: Option<&'a Record>,
    pub superseded_by: Option<&'a Record>,
}

impl From<Fact> for Cited<'_> {
    fn from(fact: Fact) -> Self {
        Self { fact, record: None, superseded_by: None }
    }
}

/// Every report's published versions.
#[derive(Default)]
pub struct Histories {
    pub whole: BTreeMap<String, History>,
    faulty: BTreeSet<String>,
}

impl Histories {
    pub fn load(
        project: &Project,
        published: &BTreeMap<String, Vec<String>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let load = |(id, files): (&String, &Vec<String>)| {
            let mut found = Vec::new();
            (id.clone(), History::load(project, id, files, &mut found), found)
        };
        let mut histories = Self::default();
        for (id, history, mut found) in published.par_iter().map(load).collect::<Vec<_>>() {
            diagnostics.append(&mut found);
            match history {
                Some(history) if history.records.is_empty() => {}
                Some(history) => drop(histories.whole.insert(id, history)),
                None => drop(histories.faulty.insert(id)),
            }
        }
        histories
    }

    /// The hash of each receipt that any version was published with.
    pub fn receipts(&self) -> impl Iterator<Item = &str> {
        let records = self.whole.values().flat_map(|history| &history.records);
        records.flat_map(|record| record.snapshot.receipts.values()).map(|it| it.hash.as_str())
    }
}

impl Ledger {
    pub fn new(facts: Facts, histories: Histories) -> Self {
        Self {
            facts,
            histories: histories.whole,
            faulty: histories.faulty,
            row_keys: OnceLock::new(),
        }
    }

    pub fn record(&self, id: &str, version: &str) -> Result<&Record, LookupError> {
        let Some(history) = self.histories.get(id) else {
            return Err(if self.faulty.contains(id) {
                LookupError::Faulty
            } else {
                LookupError::Unknown(format!("report {id} has no published version"))
            });
        };
        let record = version.parse::<Version>().ok().and_then(|version| history.get(&version));
        record.ok_or_else(|| {
            LookupError::Unknown(format!(
                "report {id} has no version {version}; it has {}",
                history.versions()
            ))
        })
    }

    /// Every fact that a record published.
    pub fn published(&self, record: &Record) -> &[Fact] {
        let facts = self.histories.get(&record.report).and_then(|history| history.facts(record));
        facts.map_or(&[], |facts| facts.all())
    }

    /// A current key's fact as a record published it.
    fn in_record<'a>(&'a self, record: &'a Record, key: Key) -> Option<Cited<'a>> {
        let history = self.histories.get(&record.report)?;
        let own = key.in_version(&record.version);
        let fact = history.facts(record)?.get(&own).or_else(|| {
            let cited = self.frozen_fact(key, record).ok()?;
            let subject = Subject {
                version: Some(record.version.to_string().into()),
                ..Subject::clone(&cited.subject)
            };
            Some(Fact { key: own, subject: subject.into(), description: None, ..cited })
        })?;
        Some(Cited { fact, record: Some(record), superseded_by: history.successor(record) })
    }

    pub fn get(&self, text: &str) -> Result<Cited<'_>, LookupError> {
        if Expr::is_formula(text) {
            return Ok(self.evaluate_text(text)?.fact.into());
        }
        let canonical = self.facts.canonical(text);
        let key = Key::parse(&canonical);
        let Some(version) = key.version.filter(|_| key.day().is_none()) else {
            return self.facts.get(text).map(Cited::from);
        };
        if let Some((id, version)) = citing_version(key) {
            return self.frozen_fact(key, self.record(id, version)?).map(Cited::from);
        }
        let found = self.in_record(self.record(key.owner, version)?, key);
        found.ok_or_else(|| LookupError::Unknown(format!("there is no fact `{text}`")))
    }

    /// Every fact at or below a key.
    pub fn under(&self, prefix: &str) -> Vec<Fact> {
        let key = Key::parse(prefix);
        let Some(version) = key.version.filter(|_| key.day().is_none()) else {
            return self.facts.under(prefix);
        };
        let Ok(record) = self.record(key.owner, version) else { return Vec::new() };
        let prefix = key.in_version(&record.version);
        self.published(record).iter().filter(|fact| is_under(&fact.key, &prefix)).cloned().collect()
    }

    /// Keys that a mistyped one might have meant: those of the same report, version or receipt.
    pub fn neighbours(&self, text: &str) -> Vec<String> {
        let key = Key::parse(text);
        let root = key.root();
        let own = if matches!(&*root, "" | "r") { Vec::new() } else { self.under(&root) };
        if own.is_empty() {
            let elsewhere = self.facts.reports.keys().map(|id| key.under_owner(id));
            return elsewhere.filter(|key| self.facts.get(key).is_ok()).collect();
        }
        own.into_iter().map(|fact| fact.key).collect()
    }

    /// What a current fact was in each published version that has it, newest first.
    pub fn earlier(&self, text: &str) -> Vec<Cited<'_>> {
        let key = Key::parse(text);
        match self.histories.get(key.owner) {
            Some(history) if key.version.is_none() => history
                .records
                .iter()
                .rev()
                .filter_map(|record| self.in_record(record, key))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The inputs and the operation that give a fact's value. For history, that is today's
    /// working if nothing behind the fact has changed, and otherwise what the record holds.
    pub fn working(&self, cited: &Cited) -> Working {
        if Expr::is_formula(&cited.fact.key) {
            let given = || Working::given("Figure", cited.fact.value.clone());
            return self.working_of_expression(&cited.fact.key).unwrap_or_else(given);
        }
        if let Some((id, version)) = citing_version(Key::parse(&cited.fact.key)) {
            let heading = cited.fact.measure.heading(cited.fact.subject.arm);
            return Working::given(heading, cited.fact.value.clone()).note(format!(
                "The record of Report {id} v{version} holds this value as it was then, but not its inputs."
            ));
        }
        let facts =
            cited.record.and_then(|record| self.histories.get(&record.report)?.facts(record));
        let Some((record, facts)) = cited.record.zip(facts) else {
            return self.facts.working(&cited.fact);
        };
        let mut working = unchanged::working(&cited.fact, &record.snapshot, &self.facts)
            .map(|working| {
                working.note(
                    "This is today's working, which gives the same value from the same evidence.",
                )
            })
            .or_else(|| self.working_in_receipt(&cited.fact))
            .unwrap_or_else(|| Published { record, facts }.working(&cited.fact));
        let superseded = cited
            .superseded_by
            .map(|next| format!(" v{} superseded it on {}.", next.version, next.date));
        let published = format!("Published in v{} on {}.", record.version, record.date);
        working.notes.insert(0, published + &superseded.unwrap_or_default());
        working
    }

    /// The working of a published figure of one receipt, if the archive still has that receipt.
    fn working_in_receipt(&self, fact: &Fact) -> Option<Working> {
        let whole = self
            .facts
            .get(&format!("r/{}/{}", fact.subject.receipt.as_ref()?, fact.key_in_receipt()?))
            .ok()?;
        let own = match fact.part {
            Some(part) => whole.part(part)?,
            None => whole,
        };
        (own.value == fact.value).then(|| self.facts.working(&own))
    }

    /// The rules that a fact was read by, in plain words. A record does not hold them.
    pub fn rules(&self, cited: &Cited) -> Vec<String> {
        let is_history = Key::parse(&cited.fact.key).version.is_some();
        if is_history { Vec::new() } else { self.facts.rules(&cited.fact) }
    }

    /// The caveats on a fact, under whichever of its keys it is cited.
    pub fn caveats(&self, fact: &Fact) -> Vec<&Caveat> {
        if Expr::is_formula(&fact.key) {
            return distinct(self.read_by(&fact.key).iter().flat_map(|fact| self.caveats(fact)));
        }
        let current = Key::parse(&fact.key).current();
        if Key::parse(&fact.key).version.is_some() {
            // An old version's figure has the caveat only if it is the figure that the caveat is on.
            let is_same = self.facts.get(&current).is_ok_and(|now| now.value == fact.value);
            return if is_same { self.caveats_on(&current).iter().collect() } else { Vec::new() };
        }
        let mut keys = vec![current];
        // A receipt's own figure is the same figure in every report that has the receipt.
        let rows = fact.subject.receipt.as_ref().map_or(&[][..], |hash| self.row_keys(hash));
        keys.extend(
            rows.iter().filter_map(|row| Some(format!("{row}/{}", fact.key_in_receipt()?))),
        );
        keys.extend(self.twin(fact));
        distinct(keys.iter().flat_map(|key| self.caveats_on(key)))
    }

    /// The other key of a tally's count: it is under `tally`, and under `rows` or `cases` too.
    fn twin(&self, fact: &Fact) -> Option<String> {
        let Measure::Verdicts { list, unit, label } = fact.measure else { return None };
        let (_, Group::Comparison(comparison), _) = self.facts.locate(&fact.key)? else {
            return None;
        };
        let tallied = if comparison.plan.unit == Unit::Cases { List::Cases } else { List::Rows };
        let other = match list {
            List::Tally => tallied,
            _ if list == tallied => List::Tally,
            _ => return None,
        };
        Some(format!(
            "{}/{}",
            comparison.key,
            Measure::Verdicts { list: other, unit, label }.key(&fact.subject)
        ))
    }

    /// The caveats on a current fact, or on the fact that it is a part of.
    pub fn caveats_on(&self, key: &str) -> &[Caveat] {
        let Some(history) = self.histories.get(Key::parse(key).owner) else { return &[] };
        let is_published = history.last().is_some_and(|last| last.snapshot.facts.contains_key(key));
        let whole = match Key::whole_and_part(key) {
            Some((whole, _)) if !is_published => whole,
            _ => key,
        };
        history.caveats().get(whole).map_or(&[], Vec::as_slice)
    }

    /// The caveats on any fact at or below a key.
    pub fn caveats_under(&self, prefix: &str) -> Vec<&Caveat> {
        let Some(history) = self.histories.get(Key::parse(prefix).owner) else { return Vec::new() };
        let below = history
            .caveats()
            .range(format!("{prefix}/")..format!("{prefix}0"))
            .flat_map(|(_, caveats)| caveats);
        distinct(self.caveats_on(prefix).iter().chain(below))
    }

    /// The keys under which reports give this receipt's own figures, where there is a caveat.
    pub fn row_keys(&self, hash: &str) -> &[String] {
        self.row_keys.get_or_init(|| self.index_row_keys()).get(hash).map_or(&[], Vec::as_slice)
    }

    fn index_row_keys(&self) -> HashMap<String, Vec<String>> {
        let flagged = self.histories.iter().filter(|(_, history)| !history.caveats().is_empty());
        let mut keys: HashMap<String, Vec<String>> = HashMap::default();
        let mut add = |entry: &Entry, key: String| {
            if !self.caveats_under(&key).is_empty() {
                keys.entry(entry.receipt.hash.clone()).or_default().push(key);
            }
        };
        for report in flagged.filter_map(|(id, _)| self.facts.reports.get(id)) {
            for comparison in report.comparisons() {
                for row in comparison.every_row().filter(|row| row.bands().is_some()) {
                    for (entry, column) in row.entries().iter().zip(&row.sources.columns) {
                        let side = comparison.plan.has_sides().then(|| format!("/{column}"));
                        add(entry, comparison.row_key(row) + &side.unwrap_or_default());
                    }
                }
            }
            for column in report.untallied() {
                for entry in column.entries() {
                    add(
                        entry,
                        format!("{}/{}", report.column_key(column), RowId::of(entry, true).key()),
                    );
                }
            }
        }
        keys
    }
}
