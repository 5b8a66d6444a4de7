//! Reports: front matter and evidence in, rows and tallies out.
//!
//! 1. `column` reads each column's files: receipts, trials, or `scores` as observations.
//! 2. `planning` makes a [`Plan`] of each comparison from the front matter.
//! 3. Its rule turns the columns into [`Row`]s: `bands`, `paired`, `trials` or `ranking`.
//! 4. A [`Comparison`] tallies the rows, whichever rule made them, and `caution` gathers the doubts.

mod bands;
mod caution;
mod class;
mod column;
mod comparison;
mod figure;
mod glob;
mod heading;
mod paired;
mod pairing;
mod plan;
mod planning;
mod ranking;
mod row;
mod scores;
mod slips;
mod tally;
mod tool;
mod trials;
mod uncounted;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

pub use bands::{Bands, Constancy, HeldConstant};
pub use caution::Caution;
pub use class::Class;
pub use column::{Column, Entry};
pub use comparison::{Comparison, Method};
pub use figure::{Definition, Figure, Operator};
pub use paired::{Paired, PairedArms};
pub use plan::{Plan, Rollup};
pub use ranking::{Board, Standing};
pub use row::{Basis, Row, RowId, RowKind, Sources};
pub use tally::{Tally, Unit};

use crate::diagnostic::{Code, Diagnostic};
use crate::evidence::{Evidence, Fingerprint, Store};
use crate::project::spec::ReportType;
use crate::project::{Config, Page, ReportSource, metric_name_fault, name_fault};
use crate::receipt::{Archive, HASH_PREFIX, Receipt};
use crate::source::Source;
use crate::text::distinct;

#[derive(Debug)]
pub struct Report {
    pub id: String,
    pub kind: ReportType,
    pub date: chrono::NaiveDate,
    pub columns: Vec<Column>,
    /// The first is the headline. A report of named figures has none.
    comparisons: Vec<Comparison>,
    pub figures: Vec<Figure>,
    pub classes: Vec<Class>,
    pub cautions: Vec<Caution>,
    /// The hash of each file that is read but is no receipt, by its path.
    pub evidence: BTreeMap<String, String>,
    /// The same files, each with the means to get its text as it was read.
    pub evidence_files: BTreeMap<String, Fingerprint>,
}

/// What reading one report needs, and what it finds.
struct Reader<'a> {
    source: &'a Source,
    archive: &'a Archive,
    store: &'a Store<'a>,
    /// What readers see in place of a name.
    titles: &'a BTreeMap<String, toml::Spanned<String>>,
    /// The evidence files that the report rests on, by path.
    used: BTreeMap<String, Arc<Evidence>>,
    /// The same for other tools' logs, each with the hash of what was read of it.
    logs: BTreeMap<String, (String, Fingerprint)>,
    /// Whether a mapping reads a table's unnamed first column, which its hash must then cover.
    reads_index: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn evidence(&mut self, path: &str) -> Option<Arc<Evidence>> {
        match self.store.get(path) {
            Ok(evidence) => Some(evidence),
            Err(error) => self.fail(error),
        }
    }

    fn rests_on(&mut self, evidence: &Arc<Evidence>) {
        self.used.insert(evidence.path.clone(), Arc::clone(evidence));
    }

    fn invalid(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.source.error(Code::InvalidReport, span, message)
    }

    /// Fails at a setting that cannot be as it is.
    fn refuse<T>(&mut self, span: Range<usize>, message: impl Into<String>) -> Option<T> {
        self.fail(self.invalid(span, message))
    }

    fn incomparable(&self, span: &Range<usize>, message: String) -> Diagnostic {
        self.source.error(Code::Incomparable, span.clone(), message)
    }

    /// The note on an error in a file, which says why the file was read.
    fn read_for(&self, column: &str, span: Range<usize>) -> String {
        format!(
            "read for column `{column}`, at {}:{}",
            self.source.name,
            self.source.line_of(span.start)
        )
    }

    /// The error for a name that is neither one of `skills` nor the start of a hash.
    fn no_such_skill<'s>(
        &self,
        name: &toml::Spanned<String>,
        among: &str,
        skills: impl Iterator<Item = &'s str>,
    ) -> Diagnostic {
        let message = format!("no {among} has the skill or hash `{}`", name.get_ref());
        self.source
            .error(Code::NoMatch, name.span(), message)
            .suggest(name.get_ref(), distinct(skills))
            .note(format!("a hash is given by its first {HASH_PREFIX} digits, or more"))
    }

    /// Checks that names can be parts of keys, and that no two are alike.
    fn check_names<'n>(
        &mut self,
        what: &str,
        names: impl Iterator<Item = &'n toml::Spanned<String>>,
    ) -> Option<()> {
        let mut seen = HashSet::new();
        all(names.map(|name| {
            // Figures have a namespace of their own, so no word is reserved there.
            let own = name.get_ref();
            let fault = if what == "metric" { metric_name_fault(own) } else { name_fault(own) };
            let fault = fault.filter(|_| what != "figure" || crate::text::segment(own) != **own);
            match fault.or_else(|| {
                (!seen.insert(name.get_ref())).then(|| format!("another {what} has it"))
            }) {
                Some(fault) => {
                    self.refuse(name.span(), format!("a {what} cannot have this name: {fault}"))
                }
                None => Some(()),
            }
        }))
        .map(drop)
    }
}

/// Like collecting into an `Option`, but goes on after a failure so that every fault is reported.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

impl Report {
    /// Reads a report. Gives nothing if it, or a file that it rests on, has been reported as faulty.
    pub fn read(
        written: &ReportSource,
        store: &Store,
        config: &Config,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let ReportSource { id, page: Page { source, .. }, spec } = written;
        let reader = &mut Reader {
            source,
            archive: store.archive,
            store,
            titles: &config.titles,
            used: BTreeMap::new(),
            logs: BTreeMap::new(),
            reads_index: false,
            diagnostics,
        };
        let names = [
            reader.check_names("column", spec.column.iter().map(|column| &column.name)),
            reader.check_names(
                "comparison",
                spec.comparison.iter().map(|comparison| &comparison.name),
            ),
            reader.check_names("figure", spec.figure.iter().map(|figure| &figure.name)),
            reader.check_names("metric", spec.metric.iter().map(|metric| &metric.name)),
        ];
        all(names.into_iter())?;
        let columns = all(spec.column.iter().map(|column| Column::read(column, spec, reader)));
        let figures = all(spec.figure.iter().map(|figure| Figure::read(figure, reader)));
        let mut columns = columns?;
        uncounted::check(spec, &columns, reader)?;
        let plans = planning::plans(spec, &columns, reader)?;
        heading::head_columns(&mut columns, &plans);
        let comparisons = plans
            .into_iter()
            .enumerate()
            .map(|(place, plan)| Comparison::read(id, place == 0, plan, spec, &columns, reader));
        let comparisons = all(comparisons)?;
        let classes = class::classes(spec, comparisons.first(), reader)?;
        // The hash of a file that is also read whole covers more, and so takes its place.
        let mut used = std::mem::take(&mut reader.logs);
        let hash = |file: &Evidence| {
            if reader.reads_index { file.hash_with_index() } else { file.hash.clone() }
        };
        used.extend(
            reader
                .used
                .iter()
                .map(|(path, file)| (path.clone(), (hash(file), file.fingerprint.clone()))),
        );
        let mut report = Self {
            id: id.clone(),
            kind: *spec.kind.get_ref(),
            date: spec.date.0,
            comparisons,
            classes,
            columns,
            figures: figures?,
            cautions: Vec::new(),
            evidence: used.iter().map(|(path, (hash, _))| (path.clone(), hash.clone())).collect(),
            evidence_files: used.into_iter().map(|(path, (_, file))| (path, file)).collect(),
        };
        all(report.untallied().map(|column| pairing::index(&[column], true, reader)))?;
        if let Some(column) = report.untallied().find(|column| column.holds_scores()) {
            return reader.refuse(column.span.clone(), "this column of scores is in no comparison");
        }
        report.cautions = caution::cautions(&report, config.judge.as_deref(), &reader.used);
        Some(report)
    }

    pub fn comparisons(&self) -> std::slice::Iter<'_, Comparison> {
        self.comparisons.iter()
    }

    pub fn headline(&self) -> Option<&Comparison> {
        self.comparisons.first()
    }

    /// The caution that most weakens the headline. Its finding names the cases that fell itself.
    pub fn doubt(&self) -> Option<&Caution> {
        self.cautions.iter().find(|it| it.is_of_headline && it.code != Code::HiddenRegression)
    }

    /// The comparisons after the headline.
    pub fn others(&self) -> &[Comparison] {
        self.comparisons.get(1..).unwrap_or_default()
    }

    pub fn columns_of(&self, comparison: &Comparison) -> impl Iterator<Item = &Column> {
        comparison.plan.columns.iter().map(|&place| &self.columns[place])
    }

    /// Every receipt of every column, once.
    pub fn receipts(&self) -> Vec<&Arc<Receipt>> {
        let mut seen = HashSet::new();
        let entries = self.columns.iter().flat_map(|column| column.entries());
        entries.map(|entry| &entry.receipt).filter(|receipt| seen.insert(&receipt.hash)).collect()
    }

    /// The columns that are shown and citable, but in no comparison.
    pub fn untallied(&self) -> impl Iterator<Item = &Column> {
        let used = distinct(self.comparisons().flat_map(|comparison| &comparison.plan.columns));
        self.columns
            .iter()
            .enumerate()
            .filter(move |(place, _)| !used.contains(&place))
            .map(|(_, column)| column)
    }

    /// The receipts of a column that no comparison reads.
    pub fn unread_entries<'c>(&self, column: &'c Column) -> Vec<&'c Entry> {
        let columns = self.comparisons().flat_map(|comparison| self.columns_of(comparison));
        let read: HashSet<&str> =
            columns.flat_map(|column| column.entries()).map(|entry| &*entry.receipt.hash).collect();
        column.entries().iter().filter(|entry| !read.contains(&*entry.receipt.hash)).collect()
    }

    /// The start of the keys of a column's facts.
    pub fn column_key(&self, column: &Column) -> String {
        format!("{}/column/{}", self.id, column.name)
    }

    pub fn address(&self) -> String {
        format!("reports/{}/", self.id)
    }
}
