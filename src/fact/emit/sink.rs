//! Collects facts, and keeps track of the key and the subject that they are made under.

use std::sync::Arc;

use crate::fact::entry::Fact;
use crate::fact::measure::{List, Measure};
use crate::fact::subject::{Name, Subject};
use crate::fact::value::Value;
use crate::fact::working::{Operation, Working};
use crate::reading::Label;
use crate::receipt::{Mode, Receipt};
use crate::report::{Comparison, Report, Row, RowId, RowKind, Tally};
use crate::text::{distinct, segment};

/// What is wanted of the facts that are put into a sink.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wanted<'k> {
    All,
    /// All but the facts of single cases, which are most of them.
    Summaries,
    /// Only the working of the fact with this key and subject.
    Working(&'k str, &'k Subject),
}

pub struct Sink<'k> {
    wanted: Wanted<'k>,
    key: String,
    subject: Arc<Subject>,
    pub facts: Vec<Fact>,
    pub working: Option<Working>,
}

/// The distinct models of some receipts.
pub fn models<'r>(receipts: impl IntoIterator<Item = &'r Receipt>) -> Arc<[Name]> {
    let names = distinct(receipts.into_iter().map(|receipt| receipt.model.as_str()));
    names.into_iter().map(Name::from).collect()
}

/// Makes a subject that of a row, but for its models.
pub fn name_row(id: &RowId, subject: &mut Subject) {
    let name = Some(id.name.as_str().into());
    match &id.kind {
        RowKind::Skill => subject.skill = name,
        RowKind::Case(case) => (subject.skill, subject.case) = (name, Some(case.as_str().into())),
        RowKind::Scenario => subject.scenario = name,
        RowKind::Model => {}
    }
    subject.run = id.run;
}

/// Makes a subject that of one receipt's own figures.
pub fn name_receipt(receipt: &Receipt, subject: &mut Subject) {
    subject.skill = Some(receipt.skill.as_str().into());
    subject.models = models([receipt]);
    subject.receipt = Some(receipt.hash.as_str().into());
}

fn push_segments(key: &mut String, segments: &str) {
    if !segments.is_empty() && !key.is_empty() {
        key.push('/');
    }
    key.push_str(segments);
}

impl<'k> Sink<'k> {
    pub fn new(wanted: Wanted<'k>) -> Self {
        Self {
            wanted,
            key: String::new(),
            subject: Arc::default(),
            facts: Vec::new(),
            working: None,
        }
    }

    /// The facts that `emit` puts.
    pub fn collect(wanted: Wanted<'k>, emit: impl FnOnce(&mut Self)) -> Vec<Fact> {
        let mut sink = Self::new(wanted);
        emit(&mut sink);
        sink.facts
    }

    /// The case of the one fact that is wanted, so that the others need not be gone through.
    pub fn only_case(&self) -> Option<&'k Name> {
        if let Wanted::Working(_, subject) = self.wanted { subject.case.as_ref() } else { None }
    }

    pub fn wants_cases(&self) -> bool {
        self.wanted != Wanted::Summaries
    }

    /// Runs `emit` with `segments` added to the key, and the subject as `narrow` leaves it.
    pub fn scope(
        &mut self,
        segments: &str,
        narrow: impl FnOnce(&mut Subject),
        emit: impl FnOnce(&mut Self),
    ) {
        let mut subject = Subject::clone(&self.subject);
        narrow(&mut subject);
        let outer = std::mem::replace(&mut self.subject, Arc::new(subject));
        let length = self.key.len();
        push_segments(&mut self.key, segments);
        emit(self);
        self.key.truncate(length);
        self.subject = outer;
    }

    /// The scope of one arm, which adds `segments` to the key. Some measures spell their arm themselves.
    pub fn in_arm(&mut self, segments: &str, arm: Mode, emit: impl FnOnce(&mut Self)) {
        self.scope(segments, |subject| subject.arm = Some(arm), emit);
    }

    pub fn in_case(&mut self, id: &str, emit: impl FnOnce(&mut Self)) {
        self.scope(
            &format!("case/{}", segment(id)),
            |subject| subject.case = Some(id.into()),
            emit,
        );
    }

    /// The scope of one receipt's own figures.
    pub fn in_receipt(&mut self, segments: &str, receipt: &Receipt, emit: impl FnOnce(&mut Self)) {
        self.scope(segments, |subject| name_receipt(receipt, subject), emit);
    }

    /// The scope of one of a report's comparisons.
    pub fn in_comparison(
        &mut self,
        report: &Report,
        comparison: &Comparison,
        emit: impl FnOnce(&mut Self),
    ) {
        let narrow = |subject: &mut Subject| {
            subject.report = Some(report.id.as_str().into());
            subject.better = comparison.better();
            if !comparison.is_headline {
                subject.comparison = Some(comparison.plan.name.as_str().into());
            }
        };
        self.scope(&comparison.key, narrow, emit);
    }

    /// The scope of one of a comparison's rows.
    pub fn in_row(
        &mut self,
        report: &Report,
        comparison: &Comparison,
        row: &Row,
        emit: impl FnOnce(&mut Self),
    ) {
        self.in_comparison(report, comparison, |sink| {
            let narrow = |subject: &mut Subject| {
                name_row(&row.id, subject);
                subject.metric = comparison.board().map(|board| board.metrics[0].name.clone());
                subject.models = row.models().into_iter().map(Name::from).collect();
            };
            sink.scope(&row.id.key(), narrow, emit);
        });
    }

    /// Adds a fact, if it has a value. `working` is called only when it is wanted.
    pub fn put(
        &mut self,
        measure: Measure,
        value: impl Into<Option<Value>>,
        working: impl FnOnce() -> Working,
    ) {
        let Some(value) = value.into() else { return };
        let last = measure.key(&self.subject);
        let mut key = String::with_capacity(self.key.len() + 1 + last.len());
        key.push_str(&self.key);
        push_segments(&mut key, &last);
        match self.wanted {
            Wanted::Working(wanted, _) if wanted == key => {
                self.working = Some(working().named(measure.heading(self.subject.arm), value));
            }
            Wanted::Working(..) => {}
            Wanted::All | Wanted::Summaries => {
                self.facts.push(Fact::new(key, value, Arc::clone(&self.subject), measure));
            }
        }
    }

    /// Adds a fact that is a number, in the measure's own unit.
    pub fn number(
        &mut self,
        measure: Measure,
        x: impl Into<Option<f64>>,
        working: impl FnOnce() -> Working,
    ) {
        self.put(measure, measure.value(x), working);
    }

    /// Adds a fact that the report's settings give.
    pub fn setting(&mut self, measure: Measure, value: impl Into<Option<Value>>) {
        self.put(measure, value, || {
            Working::stated("set by the report's front matter, or by its type")
        });
    }

    /// Adds the number of some things, each of which has a name.
    pub fn total(&mut self, measure: Measure, n: usize, names: impl FnOnce() -> Vec<String>) {
        self.put(measure, Value::count(n), || Working::listing(names()));
    }

    /// Adds a comparison's own tally and, if it is the headline, the report's classes. `members` gives
    /// the things that it is over, with those marked whose verdict is picked.
    pub fn tally_and_classes(
        &mut self,
        report: &Report,
        tally: &Tally,
        members: impl Fn(&dyn Fn(Label) -> bool) -> Vec<Working>,
    ) {
        self.tally(List::Tally, tally, |label| members(&|verdict| label.includes(verdict)));
        if self.subject.comparison.is_some() {
            return;
        }
        for class in &report.classes {
            let parts = tally.parts.iter().filter(|(label, _)| class.includes(*label));
            let value = Value::share(parts.map(|(_, count)| count).sum(), tally.total);
            let narrow = |subject: &mut Subject| subject.class = Some(class.name.as_str().into());
            self.scope("", narrow, |sink| {
                sink.put(Measure::Class, value, || {
                    let words: Vec<_> = class.labels.iter().map(|label| label.words()).collect();
                    Working::of(Operation::Count, members(&|verdict| class.includes(verdict)))
                        .note(format!("“{}” is {}", class.name, words.join(", or ")))
                });
            });
        }
    }

    /// Adds a count for each label of a tally. `members` gives the things that it is over, with
    /// those marked that a label includes.
    pub fn tally(&mut self, list: List, tally: &Tally, members: impl Fn(Label) -> Vec<Working>) {
        for label in tally.labels() {
            self.put(
                Measure::Verdicts { list, unit: tally.unit, label },
                Value::share(tally.count(label), tally.total),
                || Working::of(Operation::Count, members(label)),
            );
        }
    }
}
