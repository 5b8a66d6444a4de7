//! A column: the files that a report's globs name.

use std::collections::HashSet;
use std::sync::Arc;

use toml::Spanned;

use super::{Reader, all, glob};
use crate::diagnostic::Code;
use crate::evidence::{self, Fault, ScoreReader, ScoreRecord};
use crate::project::spec::{ColumnSpec, Reading, ReportSpec, ReportType, Role, ScoresSpec};
use crate::reading::Scenario;
use crate::receipt::{FileKind, Receipt};
use crate::text::{distinct, listed};

#[derive(Debug, Clone)]
pub struct Entry {
    pub receipt: Arc<Receipt>,
    pub path: String,
    /// The N of the nearest `run-N` folder above the file.
    pub run: Option<u32>,
}

/// Holds receipts, trials or scores.
#[derive(Debug)]
pub struct Column {
    pub name: Arc<str>,
    /// The author's, or else for receipts one made from their model and date.
    pub title: Option<Arc<str>>,
    pub span: std::ops::Range<usize>,
    pub entries: Vec<Entry>,
    pub scenarios: Vec<Scenario>,
    pub scores: Vec<ScoreRecord>,
}

impl Column {
    pub(super) fn read(
        spec: &ColumnSpec,
        report: &ReportSpec,
        reader: &mut Reader,
    ) -> Option<Self> {
        let name = spec.name.get_ref().as_str();
        let globs = glob::matches(&spec.files, reader)?;
        let is_receipt = |file: &&(String, FileKind)| matches!(file.1, FileKind::Receipt(_));
        let mut column = Self {
            name: name.into(),
            title: spec.title.as_ref().map(|title| crate::markdown::plain(title).into()),
            span: spec.files.span(),
            entries: Vec::new(),
            scenarios: Vec::new(),
            scores: Vec::new(),
        };
        if let Some(mapping) = &spec.scores {
            refuse_narrowing(spec, reader)?;
            let paths = distinct(globs.iter().flatten().map(|(path, _)| path.as_str()));
            column.scores = scores(spec, mapping, &paths, reader)?;
            return Some(column);
        }
        if may_hold_trials(report) && !globs.iter().flatten().any(is_receipt) {
            refuse_narrowing(spec, reader)?;
            let paths = distinct(globs.iter().flatten().map(|(path, _)| path.as_str()));
            let mut files = all(paths.iter().map(|path| reader.evidence(path)))?;
            column.scenarios =
                evidence::scenarios(name, &mut files, &spec.csv, reader.diagnostics)?;
            files.iter().for_each(|file| reader.rests_on(file));
            let heading = column.heading().to_owned();
            for scenario in column.scenarios.iter_mut().filter(|scenario| scenario.name == name) {
                scenario.title.clone_from(&heading);
            }
            return Some(column);
        }

        let mut seen = HashSet::new();
        let wanted = spec.model.as_ref().map(Spanned::get_ref);
        all(spec.files.get_ref().as_slice().iter().zip(&globs).map(|(glob, files)| {
            let entries = files.iter().filter_map(|(path, kind)| match kind {
                FileKind::Receipt(receipt) => Some(Entry {
                    receipt: Arc::clone(receipt),
                    path: path.clone(),
                    run: run_of(path),
                }),
                _ => None,
            });
            let (kept, others): (Vec<_>, Vec<_>) =
                entries.partition(|entry| wanted.is_none_or(|model| entry.receipt.model == *model));
            if kept.is_empty() {
                let models = distinct(others.iter().map(|entry| entry.receipt.model.as_str()));
                return reader.fail(match spec.model.as_ref().filter(|_| !models.is_empty()) {
                    Some(model) => reader
                        .source
                        .error(
                            Code::NoMatch,
                            model.span(),
                            format!("`{glob}` matches no receipt of {}", model.get_ref()),
                        )
                        .note(format!("its receipts are of {}", listed(&models))),
                    None => reader
                        .source
                        .error(
                            Code::NoMatch,
                            spec.files.span(),
                            format!("`{glob}` matches files, but no receipt"),
                        )
                        .help(
                            "to read scores from other files, give the column a `scores` mapping",
                        ),
                });
            }
            column
                .entries
                .extend(kept.into_iter().filter(|entry| seen.insert(Arc::as_ptr(&entry.receipt))));
            Some(())
        }))?;
        column.choose(spec, reader)?;
        Some(column)
    }

    /// Keeps the receipts that `skills` and `except` choose.
    fn choose(&mut self, spec: &ColumnSpec, reader: &mut Reader) -> Option<()> {
        let wanted = spec.skills.as_ref().map(Spanned::get_ref);
        all(wanted.into_iter().flatten().chain(&spec.except).map(|name| {
            if self.entries.iter().any(|entry| entry.receipt.is_named(name.get_ref())) {
                return Some(());
            }
            let skills = self.entries.iter().map(|entry| entry.receipt.skill.as_str());
            reader.fail(reader.no_such_skill(
                name,
                &format!("receipt of column `{}`", self.name),
                skills,
            ))
        }))?;
        let is_among = |entry: &Entry, names: &[Spanned<String>]| {
            names.iter().any(|name| entry.receipt.is_named(name.get_ref()))
        };
        self.entries.retain(|entry| {
            wanted.is_none_or(|wanted| is_among(entry, wanted)) && !is_among(entry, &spec.except)
        });
        if self.entries.is_empty() {
            return reader.fail(
                reader.invalid(
                    spec.name.span(),
                    "`skills` and `except` leave this column no receipt",
                ),
            );
        }
        Some(())
    }

    /// What readers see it called.
    pub fn heading(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.name)
    }

    pub fn holds_trials(&self) -> bool {
        self.entries.is_empty() && !self.holds_scores()
    }

    pub fn holds_scores(&self) -> bool {
        !self.scores.is_empty()
    }

    pub fn models(&self) -> Vec<&str> {
        distinct(self.entries.iter().map(|entry| entry.receipt.model.as_str()))
    }
}

/// The records of a column's files, by its mapping.
fn scores(
    spec: &ColumnSpec,
    mapping: &Spanned<ScoresSpec>,
    paths: &[&str],
    reader: &mut Reader,
) -> Option<Vec<ScoreRecord>> {
    let (span, mapping) = (mapping.span(), mapping.get_ref());
    let has_two_sources = |role: &&Role| {
        mapping.folders.iter().filter(|own| own == role).count()
            + usize::from(mapping.field(**role).is_some())
            > 1
    };
    if let Some(role) = Role::ALL.iter().find(has_two_sources) {
        return reader.fail(reader.invalid(span, format!("`scores` names the {role} twice")));
    }
    if mapping.value.contains("[].") && mapping.of.is_some() {
        return reader.fail(
            reader.invalid(
                span,
                "a `value` that is over a list has its own total, and takes no `of`",
            ),
        );
    }
    let of_path = mapping.records.as_ref().map_or(span.clone(), Spanned::span);
    let mut scores = match ScoreReader::new(mapping, &spec.csv) {
        Ok(scores) => scores,
        Err(message) => return reader.fail(reader.invalid(of_path, message)),
    };
    let used_by = format!(
        "read for column `{}`, at {}:{}",
        spec.name.get_ref(),
        reader.source.name,
        reader.source.line_of(span.start)
    );
    for path in paths {
        let file = reader.evidence(path)?;
        reader.rests_on(&file);
        match scores.add(&file) {
            Ok(()) => {}
            Err(Fault::Path(message)) => return reader.fail(reader.invalid(of_path, message)),
            Err(Fault::File(error)) => return reader.fail(error.note(used_by)),
        }
    }
    match scores.finish() {
        Ok(records) => Some(records),
        Err(message) => reader.fail(reader.invalid(span, message)),
    }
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
            return reader.fail(
                reader
                    .invalid(span, format!("`{name}` narrows receipts, and this column has none")),
            );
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
