//! Checks one text at a time against a project: a file that was named, or an editor's unsaved one.

use std::path::{Path, PathBuf};

use super::drafts::leave_site_counts_to_author;
use super::html::{excuse_foreign, is_html, page_beside};
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::{self, extension};
use crate::project::{Page, PageKind};
use crate::prose::{Asked, Checker, Findings, Format, Prose, Strictness};
use crate::source::Source;
use crate::version::{FrozenTexts, frozen_texts};

pub fn format_of(path: &Path) -> Option<Format> {
    match &*extension(path) {
        "md" | "markdown" | "mdx" => Some(Format::Markdown),
        "txt" => Some(Format::Plain),
        _ => is_html(path).then_some(Format::Html),
    }
}

pub struct Texts<'a> {
    pub analysis: &'a Analysis,
    checker: Checker<'a>,
    /// The report that every text is about, if one was named.
    about: Option<String>,
    /// Real paths.
    root: PathBuf,
    reports: PathBuf,
    pub frozen: FrozenTexts,
}

/// A text, and what was found in it.
pub struct Text {
    pub page: Page,
    pub format: Format,
    pub findings: Findings,
}

impl<'a> Texts<'a> {
    pub fn new(analysis: &'a Analysis, strictness: Strictness, about: Option<String>) -> Self {
        let project = &analysis.project;
        let (root, reports) =
            (files::resolve(&project.root), files::resolve(&project.reports.path));
        let (checker, frozen) = (analysis.checker(strictness), frozen_texts(project));
        Self { analysis, checker, about, root, reports, frozen }
    }

    /// The source's path says what it is. One of the project's own files keeps its report, and a
    /// frozen text its version too.
    pub fn check(&self, source: Source, asked: Asked) -> Result<Text, Diagnostic> {
        let (analysis, real) = (self.analysis, files::resolve(&source.path));
        let format = format_of(&source.path).unwrap_or(Format::Plain);
        let below = |folder| real.strip_prefix(folder).map(files::slashed).unwrap_or_default();
        let frozen = self.frozen.get(&real);
        let own = match frozen {
            Some((id, _)) => Some(PageKind::Report(id.clone())),
            None if format == Format::Html => Some(page_beside(&below(&self.reports))),
            None => PageKind::of_source(&below(&self.reports)),
        };
        let is_page = own.is_some() && format != Format::Html;
        let kind = self.about.clone().map(PageKind::Report).or(own).unwrap_or(PageKind::Home);
        let page = Page::parse_loosely(kind, source)?;
        // The project has read the same settings in full.
        let is_known = |known: &&Page| {
            known.kind == page.kind
                && known.source.text[..known.body] == page.source.text[..page.body]
        };
        let known = analysis.pages.iter().filter(|_| is_page).find(is_known).unwrap_or(&page);
        let as_of = frozen.map(|(_, version)| version);
        let prose =
            Prose { source: &page.source, format, as_of, is_page, asked, ..Prose::from(known) };
        let mut findings = self.checker.check(&prose);
        if format == Format::Html
            && analysis.project.config.foreign_html.matches(&below(&self.root))
        {
            excuse_foreign(&mut findings);
        }
        leave_site_counts_to_author(analysis, &mut findings.diagnostics);
        Ok(Text { page, format, findings })
    }
}
