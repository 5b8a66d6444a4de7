//! One row of a comparison, whichever rule read it: what it is of, what it rests on, and its verdict.

use std::fmt;
use std::sync::Arc;

use super::{Bands, Entry, PairedArms, Standing};
use crate::reading::{Contrast, Control, Label, Scenario};
use crate::text::segment;

/// What a row's name is the name of.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowKind {
    Skill,
    /// The skill that has this case.
    Case(String),
    Scenario,
    Model,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId {
    pub kind: RowKind,
    pub name: String,
    /// Set where a skill has a row for each model.
    pub model: Option<String>,
    pub run: Option<u32>,
}

impl RowId {
    pub fn new(kind: RowKind, name: &str) -> Self {
        Self { kind, name: name.to_owned(), model: None, run: None }
    }

    pub fn of(Entry { receipt, run, .. }: &Entry, by_model: bool) -> Self {
        let model = by_model.then(|| receipt.model.clone());
        Self { model, run: *run, ..Self::new(RowKind::Skill, &receipt.skill) }
    }

    pub fn of_scenario(scenario: &Scenario) -> Self {
        match &scenario.case {
            Some((skill, case)) => Self::new(RowKind::Case(case.clone()), skill),
            None => Self::new(RowKind::Scenario, &scenario.name),
        }
    }

    /// The row's segments in keys.
    pub fn key(&self) -> String {
        let name = segment(&self.name);
        let mut key = match &self.kind {
            RowKind::Skill => format!("skill/{name}"),
            RowKind::Case(case) => format!("skill/{name}/case/{}", segment(case)),
            RowKind::Scenario => format!("scenario/{name}"),
            RowKind::Model => format!("model/{name}"),
        };
        key.extend(self.model.as_ref().map(|model| format!("/{}", segment(model))));
        key.extend(self.run.map(|run| format!("/run-{run}")));
        key
    }

    /// What the repeated runs of one row share.
    pub fn series(&self) -> Self {
        Self { run: None, ..self.clone() }
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.model.iter().try_for_each(|model| write!(f, " on {model}"))?;
        self.run.iter().try_for_each(|run| write!(f, ", run {run}"))
    }
}

#[derive(Debug)]
pub struct Row {
    pub id: RowId,
    pub verdict: Label,
    /// Why the row has no verdict.
    pub withheld: Option<String>,
    /// Why the row is in no tally.
    pub uncounted: Option<String>,
    pub sources: Sources,
    pub basis: Basis,
}

/// What a row rests on.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// The names of its columns.
    pub columns: Vec<Arc<str>>,
    /// Its receipts, in the order of the columns.
    pub entries: Vec<Entry>,
    /// The paths of its other files.
    pub files: Vec<Arc<str>>,
}

/// What a rule made of a row's evidence.
#[derive(Debug)]
pub enum Basis {
    Bands(Bands),
    Paired(PairedArms),
    Trials(Scenario),
    Ranked(Standing),
}

impl Row {
    pub(super) fn new(id: RowId, verdict: Label, sources: Sources, basis: Basis) -> Self {
        Self { id, verdict, withheld: None, uncounted: None, sources, basis }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.sources.entries
    }

    /// The models that answered, as far as its evidence says.
    pub fn models(&self) -> Vec<&str> {
        match &self.id {
            RowId { kind: RowKind::Model, name, .. } | RowId { model: Some(name), .. } => {
                vec![name]
            }
            _ => crate::text::distinct(self.entries().iter().map(|entry| &*entry.receipt.model)),
        }
    }

    pub fn bands(&self) -> Option<&Bands> {
        if let Basis::Bands(bands) = &self.basis { Some(bands) } else { None }
    }

    pub fn paired(&self) -> Option<&PairedArms> {
        if let Basis::Paired(paired) = &self.basis { Some(paired) } else { None }
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        if let Basis::Trials(scenario) = &self.basis { Some(scenario) } else { None }
    }

    pub fn standing(&self) -> Option<&Standing> {
        if let Basis::Ranked(standing) = &self.basis { Some(standing) } else { None }
    }

    /// Its pairs of arms whose cases each have a verdict.
    pub fn contrasts(&self) -> &[Contrast] {
        self.bands().map_or(&[], |bands| &bands.contrasts)
    }

    pub fn control(&self) -> Option<&Control> {
        self.bands()?.control.as_ref()
    }

    pub fn case_verdicts(&self) -> impl Iterator<Item = Label> {
        self.contrasts().iter().flat_map(Contrast::verdicts)
    }

    pub fn is_low_resolution(&self) -> bool {
        self.contrasts().iter().any(Contrast::is_low_resolution)
    }

    /// What readers see it called.
    pub fn title(&self) -> String {
        match &self.basis {
            Basis::Trials(scenario) => scenario.title.clone(),
            Basis::Ranked(standing) => standing.title.clone(),
            _ => self.id.to_string(),
        }
    }
}
