//! A column: the files that a report's globs name.

use std::collections::HashSet;
use std::sync::Arc;

use toml::Spanned;

use super::{Reader, all, glob, scores, tool};
use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::{self, Scores};
use crate::project::spec::{ColumnSpec, Reading, ReportSpec, ReportType};
use crate::reading::Scenario;
use crate::receipt::Receipt;
use crate::source::Source;
use crate::text::{distinct, listed};

#[derive(Debug, Clone)]
pub struct Entry {
    pub receipt: Arc<Receipt>,
    pub path: String,
    /// The N of the nearest `run-N` folder above the file.
    pub run: Option<u32>,
}

#[derive(Debug)]
pub struct Column {
    pub name: Arc<str>,
    /// The author's, or else for receipts one made from their model and date.
    pub title: Option<Arc<str>>,
    pub span: std::ops::Range<usize>,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    Receipts(Vec<Entry>),
    Trials(Vec<Scenario>),
    Scores(Scores),
}

impl Column {
    pub(super) fn read(
        spec: &ColumnSpec,
        report: &ReportSpec,
        reader: &mut Reader,
    ) -> Option<Self> {
        let name: Arc<str> = spec.name.get_ref().as_str().into();
        let title: Option<Arc<str>> =
            spec.title.as_ref().map(|title| crate::markdown::plain(title).into());
        let globs = glob::matches(&spec.files, reader)?;
        let has_receipts = || globs.iter().flatten().any(|(_, kind)| kind.receipt().is_some());
        let paths = || distinct(globs.iter().flatten().map(|(path, _)| path.as_str()));
        tool::check_settings(spec, reader)?;
        let contents = if let Some(name) = &spec.tool {
            refuse_narrowing(spec, reader)?;
            Contents::Scores(tool::read(spec, name, report, &paths(), reader)?)
        } else if let Some(mapping) = &spec.scores {
            refuse_narrowing(spec, reader)?;
            Contents::Scores(scores::read(spec, mapping, report, &paths(), reader)?)
        } else if may_hold_trials(report) && !has_receipts() {
            refuse_narrowing(spec, reader)?;
            let mut files = all(paths().iter().map(|path| reader.evidence(path)))?;
            let mut scenarios =
                evidence::scenarios(&name, &mut files, &spec.csv, reader.diagnostics)?;
            files.iter().for_each(|file| reader.rests_on(file));
            for scenario in scenarios.iter_mut().filter(|scenario| scenario.name == *name) {
                scenario.title = title.as_ref().unwrap_or(&name).to_string();
            }
            Contents::Trials(scenarios)
        } else {
            Contents::Receipts(choose(receipts(spec, &globs, reader)?, spec, reader)?)
        };
        Some(Self { name, title, span: spec.files.span(), contents })
    }

    /// What readers see it called.
    pub fn heading(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.name)
    }

    pub fn entries(&self) -> &[Entry] {
        if let Contents::Receipts(entries) = &self.contents { entries } else { &[] }
    }

    pub fn scenarios(&self) -> &[Scenario] {
        if let Contents::Trials(scenarios) = &self.contents { scenarios } else { &[] }
    }

    pub fn scores(&self) -> Option<&Scores> {
        if let Contents::Scores(scores) = &self.contents { Some(scores) } else { None }
    }

    pub fn holds_trials(&self) -> bool {
        matches!(self.contents, Contents::Trials(_))
    }

    pub fn holds_scores(&self) -> bool {
        self.scores().is_some()
    }

    pub fn models(&self) -> Vec<&str> {
        distinct(self.entries().iter().map(|entry| entry.receipt.model.as_str()))
    }
}

/// The receipts among the files of each glob, each once.
fn receipts(spec: &ColumnSpec, globs: &[glob::Files], reader: &mut Reader) -> Option<Vec<Entry>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let wanted = spec.model.as_ref().map(Spanned::get_ref);
    let receipts_of = |(glob, files): (&String, &glob::Files)| {
        let entries = files.iter().filter_map(|(path, kind)| {
            let receipt = Arc::clone(kind.receipt()?);
            Some(Entry { receipt, path: path.clone(), run: run_of(path) })
        });
        let (kept, others): (Vec<_>, Vec<_>) =
            entries.partition(|entry| wanted.is_none_or(|model| entry.receipt.model == *model));
        if kept.is_empty() {
            return reader.fail(no_receipt(spec, glob, &others, reader.source));
        }
        found.extend(kept.into_iter().filter(|entry| seen.insert(Arc::as_ptr(&entry.receipt))));
        Some(())
    };
    all(spec.files.get_ref().as_slice().iter().zip(globs).map(receipts_of))?;
    Some(found)
}

/// The error for a glob whose files have no receipt, or only those of `others` than its model.
fn no_receipt(spec: &ColumnSpec, glob: &str, others: &[Entry], source: &Source) -> Diagnostic {
    const HELP: &str =
        "to read scores from other files, give the column a `tool` or a `scores` mapping";
    let models = distinct(others.iter().map(|entry| entry.receipt.model.as_str()));
    let error =
        |span, what: &str| source.error(Code::NoMatch, span, format!("`{glob}` matches {what}"));
    match &spec.model {
        Some(model) if !models.is_empty() => {
            let note = format!("its receipts are of {}", listed(&models));
            error(model.span(), &format!("no receipt of {}", model.get_ref())).note(note)
        }
        _ => error(spec.files.span(), "files, but no receipt").help(HELP),
    }
}

/// Keeps the receipts that `skills` and `except` choose.
fn choose(mut entries: Vec<Entry>, spec: &ColumnSpec, reader: &mut Reader) -> Option<Vec<Entry>> {
    let wanted = spec.skills.as_ref().map(Spanned::get_ref);
    all(wanted.into_iter().flatten().chain(&spec.except).map(|name| {
        if entries.iter().any(|entry| entry.receipt.is_named(name.get_ref())) {
            return Some(());
        }
        let skills = entries.iter().map(|entry| entry.receipt.skill.as_str());
        reader.fail(reader.no_such_skill(
            name,
            &format!("receipt of column `{}`", spec.name.get_ref()),
            skills,
        ))
    }))?;
    let is_among = |entry: &Entry, names: &[Spanned<String>]| {
        names.iter().any(|name| entry.receipt.is_named(name.get_ref()))
    };
    entries.retain(|entry| {
        wanted.is_none_or(|wanted| is_among(entry, wanted)) && !is_among(entry, &spec.except)
    });
    if entries.is_empty() {
        return reader
            .refuse(spec.name.span(), "`skills` and `except` leave this column no receipt");
    }
    Some(entries)
}

/// Fails if a column without receipts has a setting that chooses among receipts.
fn refuse_narrowing(spec: &ColumnSpec, reader: &mut Reader) -> Option<()> {
    let settings = [
        ("model", spec.model.as_ref().map(Spanned::span)),
        ("skills", spec.skills.as_ref().map(Spanned::span)),
        ("except", spec.except.first().map(Spanned::span)),
    ];
    for (name, span) in settings {
        if let Some(span) = span {
            return reader
                .refuse(span, format!("`{name}` narrows receipts, and this column has none"));
        }
    }
    Some(())
}

fn may_hold_trials(report: &ReportSpec) -> bool {
    let mut readings =
        report.comparison.iter().map(|comparison| comparison.reading).chain([report.reading]);
    matches!(report.kind.get_ref(), ReportType::InstrumentComparison | ReportType::DriftEval)
        || readings.any(|reading| reading == Some(Reading::Trials))
}

fn run_of(path: &str) -> Option<u32> {
    path.rsplit('/').skip(1).find_map(|folder| folder.strip_prefix("run-")?.parse().ok())
}
