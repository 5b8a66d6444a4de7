//! The facts that a report's text takes from elsewhere: from another report, a receipt or the site,
//! or from those of its own that are made only on demand.
//!
//! A record freezes them beside the report's own. Once such a fact has changed, its frozen value
//! still has a key: `site@7-v1.0/reports` is `site/reports` as v1.0 of Report 7 cited it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::meaning::Meaning;
use super::{Change, Ledger, Record, Version};
use crate::fact::{Fact, Key, LookupError, Measure, Subject, Value};

/// Facts by their key.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Citations {
    pub(super) values: BTreeMap<String, Value>,
    /// A record in format 2 has none.
    pub(super) meanings: BTreeMap<String, Meaning>,
}

impl FromIterator<Fact> for Citations {
    fn from_iter<T: IntoIterator<Item = Fact>>(facts: T) -> Self {
        let mut cited = Self::default();
        facts.into_iter().for_each(|fact| cited.insert(&fact.key, &fact));
        cited
    }
}

impl Citations {
    /// Those of these facts that `after` has neither as they were, nor quoted as history. The
    /// broadest come first: a tally before a case.
    pub fn changes(&self, after: &Self) -> Vec<Change> {
        let (history, mut changes) = (after.history(), Vec::new());
        for (key, value) in &self.values {
            let is_kept = match after.values.get(key) {
                Some(now) => now == value,
                None => history.contains(&(Key::parse(key).current(), value)),
            };
            if !is_kept {
                let (before, after) = (Some(value.clone()), after.values.get(key).cloned());
                changes.push(Change { key: key.clone(), before, after });
            }
        }
        changes.sort_by_key(|change| change.key.matches('/').count());
        changes
    }

    /// Adds today's value of each `published` fact that the text has dropped. Taking a sentence out
    /// is no change, but neither does it hide one.
    pub fn with_dropped(mut self, published: &Self, ledger: &Ledger) -> Self {
        let history = self.history();
        let is_kept = |key: &String, value| {
            self.values.contains_key(key) || history.contains(&(Key::parse(key).current(), value))
        };
        let dropped: Vec<_> =
            published.values.iter().filter(|(key, value)| !is_kept(key, value)).collect();
        for (key, value) in dropped {
            match ledger.get(key) {
                Ok(today) => self.insert(key, &today.fact),
                // That fault has its own error, and nothing is known to have changed.
                Err(LookupError::Faulty) => drop(self.values.insert(key.clone(), value.clone())),
                Err(LookupError::Unknown(_)) => {}
            }
        }
        self
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    fn insert(&mut self, key: &str, fact: &Fact) {
        self.values.insert(key.to_owned(), fact.value.clone());
        self.meanings.insert(key.to_owned(), Meaning::of(fact));
    }

    /// The same keys, as a record in format 1 knows them.
    pub fn unrecorded(&self) -> Self {
        let values = self.values.keys().map(|key| (key.clone(), Value::text("not recorded")));
        Self { values: values.collect(), ..Self::default() }
    }

    /// The facts that are cited with a version, each under its key without one.
    fn history(&self) -> Vec<(String, &Value)> {
        let keys = self.values.iter().map(|(key, value)| (Key::parse(key), value));
        let old = keys.filter(|(key, _)| key.version.is_some());
        old.map(|(key, value)| (key.current(), value)).collect()
    }
}

/// The report and the version in a key such as `site@7-v1.0/reports`.
pub(super) fn citing_version<'k>(key: Key<'k>) -> Option<(&'k str, &'k str)> {
    key.version?.rsplit_once("-v")
}

fn frozen_key(key: Key, record: &Record) -> String {
    key.in_version(format!("{}-v{}", record.report, record.version))
}

fn frozen_value<'r>(key: &str, record: &'r Record) -> Option<&'r Value> {
    record.snapshot.cited.as_ref()?.values.get(key)
}

impl Ledger {
    /// A fact from elsewhere, as `record` froze it.
    pub(super) fn frozen_fact(&self, key: Key, record: &Record) -> Result<Fact, LookupError> {
        let (current, citing) =
            (key.current(), format!("Report {} v{}", record.report, record.version));
        let Some(value) = frozen_value(&current, record).cloned() else {
            return Err(LookupError::Unknown(format!("{citing} did not cite `{current}`")));
        };
        let today = self.facts.get(&current).ok();
        let stored = record.snapshot.cited.as_ref().and_then(|cited| cited.meanings.get(&current));
        let stored = stored.cloned().map(|Meaning { measure, subject, part }| Fact {
            part,
            description: today.as_ref().and_then(|fact| fact.description.clone()),
            ..Fact::new(current.clone(), value.clone(), subject, measure)
        });
        // Format 2 holds only the value. What it is about is the same as long as the key is.
        let like = stored.or(today);
        let is_elsewhere = key.owner != record.report;
        let like = like.or_else(|| {
            Some(is_elsewhere.then(|| self.earlier(&current))?.into_iter().next()?.fact)
        });
        let like = like.unwrap_or_else(|| {
            let report = (!matches!(key.owner, "r" | "site")).then(|| key.owner.into());
            let subject = Arc::new(Subject { report, ..Subject::default() });
            Fact::new(current, value.clone(), subject, Measure::Unknown)
        });
        let about = Fact { part: None, ..like.clone() }.about();
        Ok(Fact {
            key: frozen_key(key, record),
            value,
            subject: Arc::new(Subject { version: None, receipt: None, ..(*like.subject).clone() }),
            description: Some(format!("{about}, as {citing} cited it").into()),
            ..like
        })
    }

    /// The facts from elsewhere that `record` froze, of the same owner as a key.
    pub(super) fn frozen_like(&self, key: Key, record: &Record) -> Vec<Fact> {
        let keys = record.snapshot.cited.iter().flat_map(|cited| cited.values.keys());
        let like = keys.map(|own| Key::parse(own)).filter(|own| own.version.is_none());
        let like = like.filter(|own| key.owner == own.owner || key.owner == "*");
        like.filter_map(|own| self.frozen_fact(own, record).ok()).collect()
    }

    /// The key that now gives the value that `record` froze under `key`: the same key if it still
    /// does, or else one of a version of the fact's own report, or else one of `record` itself.
    pub fn key_of_frozen(&self, key: &str, record: &Record) -> Option<String> {
        let key = self.facts.canonical(key);
        let value = frozen_value(&key, record)?;
        let mut known = self.get(&key).into_iter().chain(self.earlier(&key));
        if let Some(same) = known.find(|cited| cited.fact.value == *value) {
            return Some(same.fact.key);
        }
        let key = Key::parse(&key);
        key.version.is_none().then(|| frozen_key(key, record))
    }

    /// What a key means in the frozen text of one version of report `id`.
    pub(super) fn key_as_of(&self, text: &str, id: &str, version: &Version) -> String {
        let key = Key::parse(text);
        if key.version.is_none() && key.owner == id {
            return key.in_version(version);
        }
        let record = self.histories.get(id).and_then(|history| history.get(version));
        let frozen = |record| match key.version {
            None if text.contains('*') => Some(frozen_key(key, record)),
            _ => self.key_of_frozen(text, record),
        };
        record.and_then(frozen).unwrap_or_else(|| text.to_owned())
    }
}
