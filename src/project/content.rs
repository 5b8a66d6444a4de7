//! Finding and reading everything under `reports/`.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::front_matter::FrontMatter;
use super::spec::ReportSpec;
use super::{Page, PageKind, Project};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::extension;
use crate::source::Source;
use crate::text::segment;

const PLACES: &str = "a report is reports/<id>/index.md; other pages go beside one, \
    or below reports/essays/ or reports/pages/";

/// The words that structure keys and addresses.
const RESERVED: [&str; 25] = [
    "r", "site", "none", "tally", "skill", "case", "cases", "rows", "runs", "column", "figure",
    "floor", "rule", "date", "verdict", "scenario", "expectation", "control", "essays", "pages",
    "page", "published", "delta", "resolution", "draws-needed",
];

/// Why `name` cannot be a report's id or the name of one of its parts.
pub fn name_fault(name: &str) -> Option<String> {
    if RESERVED.contains(&name) {
        Some(format!("`{name}` is one of the words that structure fact keys"))
    } else {
        (segment(name) != name)
            .then(|| format!("`{name}` may hold only letters, digits, `-`, `_` and an inner `.`"))
    }
}

/// Why `name` cannot be a metric's, which stands in keys where more words have a meaning.
pub fn metric_name_fault(name: &str) -> Option<String> {
    let is_part = ["score", "group", "run", "vs", "model", "interval"].contains(&name);
    name_fault(name).or_else(|| {
        is_part.then(|| format!("`{name}` is one of the words that structure fact keys"))
    })
}

#[derive(Debug)]
pub struct ReportSource {
    pub id: String,
    pub page: Page,
    pub spec: ReportSpec,
}

#[derive(Debug, Default)]
pub struct Content {
    pub reports: Vec<ReportSource>,
    /// Reports whose file has already been reported as faulty.
    pub faulty: BTreeSet<String>,
    /// Reports that were left out for `draft = true`.
    pub drafts: BTreeSet<String>,
    /// The other pages that were left out for it.
    pub draft_pages: Vec<PageKind>,
    /// Essays and plain pages.
    pub pages: Vec<Page>,
    /// The addresses of pages that have already been reported as faulty.
    pub faulty_pages: BTreeSet<String>,
    /// The files that make no page, in order, by their path below `reports/`.
    pub files: Vec<String>,
    /// The names of the files in each report's `published/` folder.
    pub published: BTreeMap<String, Vec<String>>,
}

enum Loaded {
    Report(Box<ReportSource>),
    Page(Box<Page>),
}

impl Content {
    pub fn load(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let folder = &project.reports;
        let paths =
            if folder.path.exists() { project.walk(folder).files(diagnostics) } else { Vec::new() };
        let mut content = Self::default();
        let mut written = Vec::new();
        let has_report = |id: &str| paths.binary_search(&format!("{id}/index.md")).is_ok();
        for path in &paths {
            let kind = PageKind::of_source(path).filter(|kind| kind.about().is_none_or(has_report));
            if let Some(kind) = kind {
                written.push((kind, path));
                continue;
            }
            let misplaced = || {
                Diagnostic::error(Code::InvalidPage, "this file is in no place that makes a page")
                    .at(&folder.name.join(path))
                    .help(PLACES)
            };
            match path.split('/').collect::<Vec<_>>()[..] {
                [.., "README.md"] => {}
                [id, "published", file] => {
                    content.published.entry(id.to_owned()).or_default().push(file.to_owned())
                }
                _ if matches!(&*extension(path), "md" | "markdown") => {
                    diagnostics.push(misplaced())
                }
                _ => content.files.push(path.clone()),
            }
        }
        content.read_pages(project, &written, diagnostics);
        content
    }

    fn read_pages(
        &mut self,
        project: &Project,
        written: &[(PageKind, &String)],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let loaded: Vec<_> =
            written.par_iter().map(|(kind, path)| read(project, kind, path)).collect();
        for ((kind, _), loaded) in written.iter().zip(loaded) {
            match loaded {
                Ok(Loaded::Report(report)) if project.selection.drafts || !report.page.draft => {
                    self.reports.push(*report)
                }
                Ok(Loaded::Page(page)) if project.selection.drafts || !page.draft => {
                    self.pages.push(*page)
                }
                Ok(Loaded::Page(page)) => self.draft_pages.push(page.kind),
                Ok(_) => self.drafts.extend(kind.report().map(str::to_owned)),
                Err(error) => {
                    self.faulty.extend(kind.report().map(str::to_owned));
                    self.faulty_pages.insert(kind.address());
                    diagnostics.push(error);
                }
            }
        }
        // The further pages of a draft report are drafts too.
        self.pages.retain(|page| page.kind.about().is_none_or(|id| !self.drafts.contains(id)));
    }
}

fn read(project: &Project, kind: &PageKind, path: &str) -> Result<Loaded, Diagnostic> {
    let code = if kind.report().is_some() { Code::InvalidReport } else { Code::InvalidPage };
    let source =
        Source::read(&project.reports.path.join(path), project.reports.name.join(path), code)?;
    let loaded = match kind.report() {
        Some(id) => Loaded::Report(Box::new(ReportSource::parse(id, source)?)),
        None => Loaded::Page(Box::new(Page::parse(kind.clone(), source)?)),
    };
    let page = match &loaded {
        Loaded::Report(report) => &report.page,
        Loaded::Page(page) => page,
    };
    page.check_comments(code)?;
    Ok(loaded)
}

impl ReportSource {
    pub fn parse(id: &str, source: Source) -> Result<Self, Diagnostic> {
        let code = Code::InvalidReport;
        if let Some(fault) = name_fault(id) {
            let error = Diagnostic::error(
                code,
                format!("this folder's name cannot be a report's id: {fault}"),
            );
            return Err(error.at(&source.name));
        }
        let front = FrontMatter::of_page(&source, code)?.ok_or_else(|| {
            source
                .error(code, 0..0, "this report has no front matter")
                .help("`driftpress new` writes a first version")
        })?;
        let FrontMatter::<ReportSpec> { settings: spec, body } = front;
        let of_comparisons =
            spec.comparison.iter().flat_map(|c| c.title.iter().chain(c.allow.values()));
        let of_figures = spec.figure.iter().flat_map(|figure| &figure.description);
        let page = Page {
            kind: PageKind::Report(id.to_owned()),
            updated: super::page::day_updated(
                spec.updated.as_ref(),
                Some(spec.date),
                &source,
                code,
            )?,
            source,
            body,
            title: Some(spec.title.clone()),
            description: spec.description.clone(),
            captions: spec
                .allow
                .values()
                .chain(of_comparisons)
                .chain(of_figures)
                .chain(spec.uncounted.values())
                .chain(spec.metric.iter().flat_map(|metric| &metric.title))
                .chain(
                    spec.column.iter().flat_map(|it| it.scores.as_ref()?.get_ref().title.as_ref()),
                )
                .chain(spec.column.iter().flat_map(|it| it.title.iter().chain(&it.mismatch)))
                .cloned()
                .collect(),
            date: Some(spec.date.0),
            author: spec.author.clone(),
            draft: spec.draft,
            attach: spec.attach.clone(),
        };
        Ok(Self { id: id.to_owned(), page, spec })
    }
}
