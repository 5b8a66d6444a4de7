//! The site: pages, charts, feeds, badges and data. Returns files, and writes none.

mod address;
mod annotate;
mod answer;
mod authored;
mod badge;
mod chart;
pub mod data;
pub mod embed;
mod files;
mod font;
mod glossary;
mod link_check;
mod link_scan;
mod listing;
mod markdown;
mod names;
mod pages;
mod plan;
mod receipt_uses;
mod search;
mod sharing;
mod site_wide;
mod templates;
mod verdict;
mod view;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rayon::prelude::*;

pub use self::answer::said_of;
pub use self::files::{PlannedFile, Shows};
use self::link_check::PageLinks;
pub use self::link_check::blocked_embeds;
use self::names::Names;
use self::plan::{Job, SitePlan};
pub use self::receipt_uses::ReceiptUses;
use self::templates::Templates;
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, FileName};
use crate::progress::Progress;
use crate::project::{Config, Page, PageKind};
use crate::prose::{Checker, Findings, Prose, Standing};
use crate::source::Source;
use crate::version::{Ledger, Record, Superseded};

const PER_PAGE: usize = 100;

/// An address as it stands in a URL.
fn encode(address: &str) -> String {
    const UNSAFE: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'\'')
        .add(b'<')
        .add(b'>')
        .add(b'#')
        .add(b'?')
        .add(b'%')
        .add(b'&');
    utf8_percent_encode(address, UNSAFE).to_string()
}

/// A page of prose: one of the project's, or the frozen text of a superseded version.
struct Document<'a> {
    address: String,
    text: DocumentText<'a>,
    findings: Findings,
    /// For a frozen text, its record and the one that superseded it.
    record: Option<(&'a Record, &'a Record)>,
    /// In a preview, the parts of its source that are wrong, and why.
    errors: Vec<(Range<usize>, String)>,
}

enum DocumentText<'a> {
    Current(&'a Page),
    Frozen(Box<Page>),
}

impl<'a> Document<'a> {
    fn current(page: &'a Page, findings: Findings) -> Self {
        let (address, text) = (page.kind.address(), DocumentText::Current(page));
        Self { address, text, findings, record: None, errors: Vec::new() }
    }

    fn page(&self) -> &Page {
        match &self.text {
            DocumentText::Current(page) => page,
            DocumentText::Frozen(page) => page,
        }
    }

    fn has_figures(&self) -> bool {
        self.findings.figures.iter().any(|figure| figure.standing != Standing::Attributed(None))
    }

    fn figures_address(&self) -> String {
        format!("figures/{}", self.address)
    }
}

/// What the indexes list, newest first.
struct Lists<'a> {
    reports: Vec<&'a Page>,
    essays: Vec<&'a Page>,
    per_page: usize,
}

impl<'a> Lists<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        let newest_first = |mut pages: Vec<&'a Page>| {
            pages.sort_by_cached_key(|page| Reverse((page.date, page.kind.address())));
            pages
        };
        Self {
            reports: newest_first(analysis.reports().map(|(_, page)| page).collect()),
            essays: newest_first(
                analysis
                    .pages
                    .iter()
                    .filter(|page| matches!(page.kind, PageKind::Essay(_)))
                    .collect(),
            ),
            per_page: analysis.project.config.per_page.map_or(PER_PAGE, usize::from),
        }
    }
}

pub struct Site<'a> {
    analysis: &'a Analysis,
    config: &'a Config,
    ledger: &'a Ledger,
    templates: Templates,
    documents: Vec<Document<'a>>,
    lists: Lists<'a>,
    usages: ReceiptUses<'a>,
    plan: SitePlan<'a>,
}

impl<'a> Site<'a> {
    /// Plans the site, and checks its templates, its addresses and the links that authors wrote.
    pub fn plan(
        analysis: &'a Analysis,
        findings: Vec<Findings>,
        checker: &Checker,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let current = analysis.pages.iter().zip(findings);
        let mut documents = Vec::from_iter(current.map(|(page, it)| Document::current(page, it)));
        documents.extend(superseded(&analysis.ledger, checker));
        let (lists, usages) = (Lists::of(analysis), ReceiptUses::of(&analysis.ledger));
        let templates =
            Templates::load(&analysis.project, Names::of(analysis, &usages), diagnostics);
        let plan = SitePlan::new(analysis, &documents, &lists, &usages, &templates, diagnostics);
        let mut site = Self {
            analysis,
            config: &analysis.project.config,
            ledger: &analysis.ledger,
            templates,
            documents,
            lists,
            usages,
            plan,
        };
        site.templates.set_global("site", &site_wide::SiteView::of(&site));
        diagnostics.extend(link_check::check_authored(&site, site.can_render()));
        site
    }

    /// Whether every report could be read. Errors in a text do not keep it from being shown.
    pub fn can_render(&self) -> bool {
        self.ledger.facts.faulty.is_empty() && self.ledger.faulty.is_empty()
    }

    /// Has each page mark the words that these errors are about, for a preview.
    pub fn mark_errors(&mut self, diagnostics: &[Diagnostic]) {
        let errors = diagnostics.iter().filter(|found| found.is_error());
        for (error, location) in errors.filter_map(|error| Some((error, error.location.as_ref()?)))
        {
            let is_its =
                |it: &&mut Document| it.record.is_none() && it.page().source.name == location.file;
            if let Some((document, position)) =
                self.documents.iter_mut().find(is_its).zip(location.position.as_ref())
            {
                document.errors.push((position.span.clone(), error.message.clone()));
            }
        }
    }

    fn names(&self) -> &Names {
        &self.templates.names
    }

    fn card(&self, page: &Page) -> view::index::Card {
        view::index::Card::of(page, self.ledger, self.names())
    }

    /// Renders a page that is not one of the project's.
    #[cfg(any(test, fuzzing))]
    pub fn write_alone(&self, page: &Page, findings: Findings) -> Result<String, Diagnostic> {
        let document = Document::current(page, findings);
        let writer = markdown::Writer::new(self, &document, "./");
        Ok(page.inlines().map(|inline| writer.inline(inline)).collect::<String>()
            + &writer.body()?)
    }

    /// Whether an address may be missing only because of a fault that is already reported.
    fn may_be_faulty(&self, address: &str) -> bool {
        let facts = &self.ledger.facts;
        let parts: Vec<_> = address.split('/').collect();
        match parts[..] {
            ["reports", id, ..] if facts.faulty.contains(id) || self.ledger.faulty.contains(id) => {
                true
            }
            ["r" | "skills" | "badges" | "data" | "figures", ..]
                if facts.archive.has_faults() || !facts.faulty.is_empty() =>
            {
                true
            }
            _ => self
                .analysis
                .faulty_pages
                .iter()
                .any(|faulty| faulty.trim_end_matches('/') == address.trim_end_matches('/')),
        }
    }

    /// Each of the project's own pages, with what was found in it.
    pub fn current_texts(&self) -> impl Iterator<Item = (&Source, &Findings)> {
        let current = self.documents.iter().filter(|document| document.record.is_none());
        current.map(|document| (&document.page().source, &document.findings))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.plan.files.iter().map(|(path, _)| path.as_str())
    }

    fn place_of(&self, file: &str) -> Option<usize> {
        self.plan.place(file).filter(|&place| self.plan.files[place].0 == file)
    }

    pub fn has_file(&self, file: &str) -> bool {
        self.place_of(file).is_some()
    }

    /// Renders the file at one of [`Self::paths`].
    pub fn render_file(&self, file: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
        Some(self.render(self.place_of(file)?))
    }

    /// The Markdown that the file at one of [`Self::paths`] is made from.
    pub fn source_of(&self, file: &str) -> Option<&FileName> {
        let Job::Document(place) = self.plan.files[self.place_of(file)?].1 else { return None };
        Some(&self.documents[place].page().source.name)
    }

    /// Renders one page of each kind that a template makes, to find the errors of a project's own.
    pub fn try_templates(&self) -> Vec<Diagnostic> {
        if !self.templates.has_overrides {
            return Vec::new();
        }
        let mut tried = foldhash::HashSet::default();
        let firsts = self.plan.files.iter().enumerate().filter(|(place, (_, job))| {
            let is_copied = matches!(job, Job::Copy(_) | Job::Static(_) | Job::Asset(_));
            let name = self.template(*place);
            !is_copied && self.templates.has(name) && tried.insert(name)
        });
        let firsts = Vec::from_iter(firsts.map(|(place, _)| place));
        let mut errors = Vec::new();
        for error in firsts.par_iter().filter_map(|&it| self.render(it).err()).collect::<Vec<_>>() {
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        errors
    }

    /// Has `make` give the contents of every file, and checks every link. Stops early at an error.
    pub fn make_all(
        &self,
        progress: &Progress,
        make: impl Fn(&PlannedFile) -> Result<Vec<u8>, Diagnostic> + Sync,
    ) -> Vec<Diagnostic> {
        progress.start("rendering", self.plan.files.len());
        let failed = AtomicBool::new(false);
        let one = |(place, (path, job)): (usize, &(String, Job))| -> Result<_, Box<Diagnostic>> {
            if failed.load(Ordering::Relaxed) {
                return Ok(None);
            }
            progress.step();
            let bytes = make(&PlannedFile { site: self, place })?;
            let is_page = path.ends_with(".html") && !matches!(job, Job::Static(_) | Job::Asset(_));
            Ok(is_page.then(|| Box::new(PageLinks::of(self, path, &bytes))))
        };
        let results: Vec<Result<_, Box<Diagnostic>>> = self
            .plan
            .files
            .par_iter()
            .enumerate()
            .with_max_len(48)
            .map(|file| one(file).inspect_err(|_| failed.store(true, Ordering::Relaxed)))
            .collect();
        match results.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(pages) => link_check::check_rendered(self, &pages),
            Err(error) => vec![*error],
        }
    }
}

/// The frozen texts, read as of their own versions. Nothing in them can fail a build.
fn superseded<'a>(ledger: &'a Ledger, checker: &Checker) -> Vec<Document<'a>> {
    let documents = ledger.superseded().map(|Superseded { page, record, next }| {
        let findings = checker.check(&Prose { as_of: Some(&record.version), ..Prose::from(&page) });
        Document {
            address: record.address(),
            text: DocumentText::Frozen(Box::new(page)),
            findings,
            record: Some((record, next)),
            errors: Vec::new(),
        }
    });
    documents.collect()
}
