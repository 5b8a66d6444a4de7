//! The fact table: every number that prose may cite, by key.
//!
//! Facts are produced on demand for a key or a prefix. A large archive has millions of them, and a
//! check needs only the ones that are cited.

mod derivation;
mod figures;
mod receipt;
mod report;
mod sink;
mod trials;
mod value;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub use derivation::{Depth, Step};
pub use value::{Kind, Value};

use self::sink::Sink;
use crate::reading::{CaseReading, Contrast, Label, Scenario};
use crate::receipt::{Archive, Receipt};
use crate::report::{Comparison, Figure, Report, Row};
use crate::text::distinct;

/// The fewest hex digits that a receipt is cited by.
const HASH_PREFIX: usize = 8;

/// What a fact follows from.
#[derive(Debug, Clone, Copy)]
pub enum Basis<'a> {
    Nothing,
    Report(&'a Report),
    Column(&'a crate::report::Column),
    /// Some of a comparison's rows.
    Rows(&'a Comparison, &'a [Row]),
    /// The cases of some of a comparison's rows.
    Cases(&'a Comparison, &'a [Row]),
    Case(&'a Contrast, &'a CaseReading),
    Receipt(&'a Arc<Receipt>),
    ReceiptCase(&'a Arc<Receipt>, usize),
    Trials(&'a Comparison, &'a [Scenario]),
    Figure(&'a Report, &'a Figure),
}

#[derive(Debug, Clone)]
pub struct Fact<'a> {
    pub key: String,
    pub value: Value,
    /// What the value is, in a phrase.
    pub about: &'static str,
    pub basis: Basis<'a>,
}

/// The verdict that the count under `key` counts, which is the key's last segment.
pub fn counted_label(key: &str, value: &Value) -> Option<Label> {
    let (parent, last) = key.rsplit_once('/')?;
    Label::from_name(last)
        .filter(|_| matches!(value, Value::Count { .. }) && !parent.ends_with("/figure"))
}

/// Whether `key` is `prefix`, or below it.
pub fn is_under(key: &str, prefix: &str) -> bool {
    prefix.is_empty()
        || key.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Miss {
    /// It may rest on something that has already been reported as faulty.
    Faulty,
    Unknown(String),
}

#[derive(Debug)]
pub struct Facts {
    pub archive: Archive,
    pub reports: BTreeMap<String, Report>,
    /// The ids of reports that could not be read.
    pub faulty: BTreeSet<String>,
    essays: usize,
    /// The values of named figures, by key.
    figures: HashMap<String, Value>,
}

impl Facts {
    pub fn new(
        archive: Archive,
        reports: BTreeMap<String, Report>,
        faulty: BTreeSet<String>,
        essays: usize,
    ) -> Self {
        Self { archive, reports, faulty, essays, figures: HashMap::new() }
    }

    /// Every fact at or below a key. The empty prefix gives all but the receipts' own.
    pub fn under(&self, prefix: &str) -> Vec<Fact<'_>> {
        let prefix = self.canonical(prefix);
        let mut sink = Sink::new(&prefix, false);
        self.emit(&prefix, &mut sink);
        sink.into_facts()
    }

    pub fn get(&self, key: &str) -> Result<Fact<'_>, Miss> {
        let key = self.canonical(key);
        let exactly = |key: &str| {
            let mut sink = Sink::new(key, true);
            self.emit(key, &mut sink);
            sink.into_facts().pop()
        };
        let part = || {
            let (parent, name) = key.rsplit_once('/')?;
            let whole = exactly(parent)?;
            Some(Fact { key: key.to_string(), value: whole.value.part(name)?, ..whole })
        };
        exactly(&key).or_else(part).ok_or_else(|| self.miss(&key))
    }

    /// The key without the name of a headline comparison, which its facts do not need.
    pub fn canonical<'k>(&self, key: &'k str) -> Cow<'k, str> {
        let shortened = key.split_once('/').and_then(|(id, rest)| {
            let rest = rest.strip_prefix(&self.reports.get(id)?.headline.plan.name)?;
            rest.starts_with('/').then(|| format!("{id}{rest}"))
        });
        shortened.map_or(Cow::Borrowed(key), Cow::Owned)
    }

    /// The one receipt whose hash starts with `prefix`.
    pub fn receipt(&self, prefix: &str) -> Result<&Arc<Receipt>, Miss> {
        let found: Vec<_> = self.archive.with_prefix(prefix).take(2).collect();
        match found[..] {
            _ if prefix.len() < HASH_PREFIX => Err(Miss::Unknown(format!(
                "cite a receipt by at least {HASH_PREFIX} digits of its hash"
            ))),
            [only] => Ok(&only.receipt),
            [] if self.archive.has_faults() => Err(Miss::Faulty),
            [] => Err(Miss::Unknown(format!("no receipt's hash starts with {prefix}"))),
            _ => Err(Miss::Unknown(format!("more than one receipt's hash starts with {prefix}"))),
        }
    }

    fn miss(&self, key: &str) -> Miss {
        let mut segments = key.split('/');
        let (first, second) =
            (segments.next().unwrap_or_default(), segments.next().unwrap_or_default());
        let unknown = Miss::Unknown(format!("there is no fact `{key}`"));
        let defined = |report: &Report| {
            report.figures.iter().any(|figure| key == format!("{first}/figure/{}", figure.name))
        };
        match (first, self.reports.get(first)) {
            ("r", _) => self.receipt(second).err().unwrap_or(unknown),
            ("site", _) if !self.is_whole() => Miss::Faulty,
            (_, Some(report)) if defined(report) => Miss::Faulty,
            ("site", _) | (_, Some(_)) => unknown,
            _ if self.faulty.contains(first) => Miss::Faulty,
            _ => Miss::Unknown(format!("there is no report `{first}`, so no fact `{key}`")),
        }
    }

    fn is_whole(&self) -> bool {
        self.faulty.is_empty() && !self.archive.has_faults()
    }

    fn emit<'a>(&'a self, prefix: &str, sink: &mut Sink<'a, '_>) {
        let mut segments = prefix.split('/');
        match (segments.next().unwrap_or_default(), segments.next()) {
            ("", _) => {
                self.reports.values().for_each(|report| report::emit(self, report, sink));
                self.emit_site(sink);
            }
            ("site", _) => self.emit_site(sink),
            ("r", Some(hash)) => {
                self.receipt(hash).into_iter().for_each(|found| receipt::emit(hash, found, sink))
            }
            ("r", None) => self
                .archive
                .originals()
                .for_each(|found| receipt::emit(&found.receipt.hash, &found.receipt, sink)),
            (id, _) => {
                self.reports.get(id).into_iter().for_each(|report| report::emit(self, report, sink))
            }
        }
    }

    fn emit_site(&self, sink: &mut Sink) {
        if !self.is_whole() {
            return;
        }
        sink.scope("site", Basis::Nothing, |sink| {
            let receipts = || self.archive.originals().map(|original| &original.receipt);
            let kinds = distinct(self.reports.values().map(|report| report.kind));
            sink.put("reports", "the reports on this site", Value::count(self.reports.len()));
            sink.put(
                "report-types",
                "the distinct types of those reports",
                Value::count(kinds.len()),
            );
            sink.put("essays", "the essays on this site", Value::count(self.essays));
            sink.put(
                "receipts",
                "the distinct verified receipts in the archive",
                Value::count(receipts().count()),
            );
            sink.put(
                "skills",
                "the distinct skills in the archive",
                Value::count(distinct(receipts().map(|r| &r.skill)).len()),
            );
            sink.put(
                "models",
                "the distinct models in the archive",
                Value::count(distinct(receipts().map(|r| &r.model)).len()),
            );
        });
    }
}
