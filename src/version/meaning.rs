//! What a recorded fact measures and what it is about, as the fields after its value:
//!
//! ```text
//! lift    skill=api-docs    model=heron-3    column=new    receipt=5d537a57…
//! ```

use std::sync::Arc;

use super::Snapshot;
use super::old_formats::KeyReader;
use crate::fact::{Fact, Measure, Name, Part, Subject};
use crate::reading::{Better, Harness};
use crate::receipt::Mode;

#[derive(Debug, Clone, PartialEq)]
pub struct Meaning {
    pub measure: Measure,
    pub subject: Arc<Subject>,
    pub part: Option<Part>,
}

type Field = fn(&mut Subject) -> &mut Option<Name>;

/// The parts of a subject that are names, as records call them.
const NAMES: [(&str, Field); 16] = [
    ("report", |it| &mut it.report),
    ("version", |it| &mut it.version),
    ("comparison", |it| &mut it.comparison),
    ("column", |it| &mut it.column),
    ("skill", |it| &mut it.skill),
    ("scenario", |it| &mut it.scenario),
    ("rival", |it| &mut it.rival),
    ("metric", |it| &mut it.metric),
    ("group", |it| &mut it.group),
    ("case", |it| &mut it.case),
    ("run-name", |it| &mut it.run_name),
    ("arm-name", |it| &mut it.arm_name),
    ("check", |it| &mut it.check),
    ("figure", |it| &mut it.figure),
    ("class", |it| &mut it.class),
    ("receipt", |it| &mut it.receipt),
];

impl Meaning {
    pub fn of(fact: &Fact) -> Self {
        Self { measure: fact.measure, subject: Arc::clone(&fact.subject), part: fact.part }
    }

    pub fn fields(&self) -> Vec<String> {
        let mut subject = Subject::clone(&self.subject);
        let names =
            NAMES.map(|(name, field)| (name, field(&mut subject).as_deref().map(str::to_owned)));
        let models = subject.models.iter().map(|model| ("model", Some(model.to_string())));
        let others = [
            ("run", subject.run.map(|run| run.to_string())),
            ("harness", subject.harness.map(|harness| harness.to_string())),
            ("arm", subject.arm.map(|arm| arm.slug().to_owned())),
            ("better", subject.better.map(|way| way.to_string())),
            ("control", subject.control.then(|| "true".to_owned())),
            ("part", self.part.map(|part| part.to_string())),
        ];
        let pairs = names.into_iter().chain(models).chain(others);
        let pairs = pairs.filter_map(|(name, value)| Some(format!("{name}={}", value?)));
        [self.measure.name().into_owned()].into_iter().chain(pairs).collect()
    }

    /// A measure or a field that a newer driftpress wrote is passed over.
    pub fn from_fields(fields: &[&str]) -> Option<Self> {
        let (measure, pairs) = fields.split_first()?;
        let (mut subject, mut models, mut part) = (Subject::default(), Vec::new(), None);
        for pair in pairs {
            match pair.split_once('=')? {
                ("model", name) => models.push(Name::from(name)),
                ("run", run) => subject.run = Some(run.parse().ok()?),
                ("harness", name) => subject.harness = Harness::from_name(name),
                ("arm", name) => subject.arm = Mode::from_slug(name),
                ("better", way) => subject.better = Better::from_name(way),
                ("control", _) => subject.control = true,
                ("part", name) => part = Part::from_name(name),
                (name, value) => {
                    if let Some((_, field)) = NAMES.iter().find(|(own, _)| *own == name) {
                        *field(&mut subject) = Some(value.into());
                    }
                }
            }
        }
        let subject = Arc::new(Subject { models: models.into(), ..subject });
        Some(Self {
            measure: Measure::from_name(measure).unwrap_or(Measure::Unknown),
            subject,
            part,
        })
    }
}

impl Snapshot {
    /// Gives the meaning of the fact under a key, whichever format it was stored in.
    pub fn meanings(&self) -> impl Fn(&str) -> Meaning {
        let old = std::cell::LazyCell::new(|| KeyReader::new(self));
        move |key| {
            self.meanings.get(key).cloned().unwrap_or_else(|| {
                let (subject, measure) = old.read(key);
                Meaning { measure, subject: Arc::new(subject), part: None }
            })
        }
    }
}
