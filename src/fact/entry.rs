//! One fact, and a set of them that were made together.

use std::sync::Arc;

use super::key::Key;
use super::measure::Measure;
use super::subject::{Name, Subject};
use super::value::{Part, Value};
use crate::reading::Label;
use crate::receipt::Mode;

#[derive(Debug, Clone)]
pub struct Fact {
    pub key: String,
    pub value: Value,
    pub subject: Arc<Subject>,
    pub measure: Measure,
    /// Set if this is only a part of what was measured, such as the `sd` of a band.
    pub part: Option<Part>,
    /// What the author says of a named figure.
    pub description: Option<Name>,
}

impl Fact {
    pub fn new(key: String, value: Value, subject: Arc<Subject>, measure: Measure) -> Self {
        Self { key, value, subject, measure, part: None, description: None }
    }

    /// What the value is, in a phrase.
    pub fn about(&self) -> String {
        let whole = match &self.description {
            Some(description) => description.trim_end_matches('.'),
            None => self.measure.about(&self.subject),
        };
        match self.part {
            Some(part) => format!("{whole}: {}", part.words()),
            None => whole.to_owned(),
        }
    }

    /// What it measures, in a word or two.
    pub fn heading(&self) -> String {
        let whole = match (&self.subject.figure, self.measure) {
            (Some(name), _) => name.replace('-', " "),
            (None, Measure::Verdicts { label, .. }) => label.words().to_owned(),
            (None, measure) => measure.heading(self.subject.arm).to_lowercase(),
        };
        self.part.map_or_else(|| whole.clone(), |part| format!("{whole} ({part})"))
    }

    /// "Lift +0.130: api-docs, on heron-3, in Report 7".
    pub fn in_words(&self) -> String {
        let (value, subject) = (self.value.rounded(), self.subject.words());
        let subject = if subject.is_empty() { self.about() } else { subject };
        format!("{} {value}: {subject}", crate::text::capitalized(&self.heading()))
    }

    /// The verdict that this fact counts.
    pub fn counted_label(&self) -> Option<Label> {
        if self.part.is_some() { None } else { self.measure.counted_label() }
    }

    pub fn part(&self, part: Part) -> Option<Self> {
        let (key, value) = (format!("{}/{part}", self.key), self.value.part(part)?);
        Some(Self { key, value, part: Some(part), ..self.clone() })
    }

    /// The key of the fact that this is, or that this is a part of.
    pub fn whole_key(&self) -> &str {
        if self.part.is_some() { Key::parent(&self.key) } else { &self.key }
    }

    /// For one of a receipt's own figures, its key after the receipt's or the row's.
    pub fn key_in_receipt(&self) -> Option<String> {
        let subject = &self.subject;
        subject.receipt.as_ref()?;
        let case = subject.case.iter().map(|case| format!("case/{}", crate::text::segment(case)));
        let arm = subject.case.as_ref().and(subject.arm).map(|arm| arm.slug().to_owned());
        let last = self.measure.key(subject).into_owned();
        let segments: Vec<_> =
            case.chain(arm).chain([last]).filter(|part| !part.is_empty()).collect();
        Some(segments.join("/"))
    }

    /// For a count of one verdict, the key of the count of another over the same list. For any
    /// other fact, that count's key in its report's headline tally.
    pub fn key_of_count(&self, label: Label) -> String {
        match self.counted_label() {
            Some(_) => format!("{}/{label}", Key::parent(&self.key)),
            None if self.measure == Measure::Class => {
                format!("{}/{label}", Key::parent(self.whole_key()))
            }
            None => format!("{}/tally/{label}", Key::parse(&self.key).root()),
        }
    }

    /// The key of the floor of the comparison that this fact is of.
    pub fn key_of_floor(&self) -> String {
        let comparison = self.subject.comparison.as_ref().map(|name| format!("/{name}"));
        format!("{}{}/floor", Key::parse(&self.key).root(), comparison.unwrap_or_default())
    }
}

/// The value of one measure, among the facts of one receipt, row or case.
pub fn value_of(facts: &[Fact], measure: Measure, arm: Option<Mode>) -> Option<&Value> {
    let found = facts.iter().find(|fact| fact.measure == measure && fact.subject.arm == arm);
    Some(&found?.value)
}

/// Why a key leads to no fact.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LookupError {
    /// It may rest on a receipt or a report that is faulty, so nothing can be said of it.
    Faulty,
    Unknown(String),
}

/// Facts in the order in which they were made, each of which can be found by its key.
#[derive(Debug, Default)]
pub struct FactSet {
    facts: Vec<Fact>,
    /// Places in `facts`, in order of key.
    by_key: Vec<usize>,
}

impl FactSet {
    pub fn new(facts: Vec<Fact>) -> Self {
        let mut by_key: Vec<usize> = (0..facts.len()).collect();
        by_key.sort_by(|&a, &b| facts[a].key.cmp(&facts[b].key));
        Self { facts, by_key }
    }

    pub fn all(&self) -> &[Fact] {
        &self.facts
    }

    pub fn exactly(&self, key: &str) -> Option<&Fact> {
        let found = self.by_key.binary_search_by(|&place| self.facts[place].key.as_str().cmp(key));
        Some(&self.facts[self.by_key[found.ok()?]])
    }

    /// The fact under a key, which may name a part of one.
    pub fn get(&self, key: &str) -> Option<Fact> {
        if let Some(fact) = self.exactly(key) {
            return Some(fact.clone());
        }
        let (whole, part) = Key::whole_and_part(key)?;
        self.exactly(whole)?.part(part)
    }
}
