//! The one function that checks a project, for `build`, `check`, `publish`, `amend` and `serve`.

mod citations;
mod drafts;
mod history;
mod html;
mod proposals;
mod texts;

pub use self::citations::{cited_by, cited_in};
pub use self::drafts::excuse_site_counts;
pub use self::history::check_history;
pub use self::proposals::Proposals;
pub use self::texts::{Text, Texts, format_of};
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, FileName, any_error};
use crate::prose::{Counts, Strictness};
use crate::render::{Site, blocked_embeds};
use crate::source::Source;

/// Whose faults stop the command.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Project,
    /// Only those of one file. What is wrong elsewhere is set aside.
    File(&'a FileName),
}

pub struct CheckedProject<'a> {
    pub site: Site<'a>,
    pub counts: Counts,
    /// The diagnostics that are outside the scope.
    pub elsewhere: Vec<Diagnostic>,
    analysis: &'a Analysis,
    /// The HTML files that are published as they are.
    html: Vec<Source>,
}

impl CheckedProject<'_> {
    /// Each text that an author can edit.
    pub fn texts(&self) -> impl Iterator<Item = &Source> {
        let pages = self.analysis.pages.iter().map(|page| &page.source);
        pages.chain([&self.analysis.project.config_source]).chain(&self.html)
    }
}

/// Checks a loaded project. `diagnostics` holds what loading it found, and gets the rest.
pub fn check_project<'a>(
    analysis: &'a Analysis,
    scope: Scope,
    strictness: Strictness,
    diagnostics: &mut Vec<Diagnostic>,
) -> CheckedProject<'a> {
    // 1. Published reports against their records.
    // 2. Prose against the facts.
    let check_prose = || {
        let checker = analysis.checker(strictness);
        (analysis.check_pages(&checker), checker)
    };
    let (history, (mut pages, checker)) = rayon::join(|| check_history(analysis), check_prose);
    diagnostics.extend(history);
    let mut config = analysis.check_config(&checker);
    let mut html = html::check(analysis, &checker);
    let (mut counts, mut blocked) = (Counts::default(), Vec::new());
    for findings in pages.iter_mut().chain([&mut config]).chain(html.iter_mut().map(|it| &mut it.1))
    {
        counts = [counts, findings.counts].into_iter().sum();
        diagnostics.append(&mut findings.diagnostics);
        blocked.append(&mut findings.blocked);
    }
    excuse_site_counts(analysis, diagnostics, |finished| {
        let mut found = Vec::new();
        check_project(finished, Scope::Project, strictness, &mut found);
        Some(found)
    });

    analysis.ledger.facts.point_to_the_bootstrap(diagnostics);

    // 3. Templates, addresses and links.
    let site = Site::plan(analysis, pages, &checker, diagnostics);
    blocked.extend(blocked_embeds(&site));

    // 4. Which of these faults count.
    let mut elsewhere = Vec::new();
    if let Scope::File(file) = scope {
        elsewhere.extend(diagnostics.extract_if(.., |found| found.file() != Some(file)));
        blocked.retain(|found| found.file() == Some(file));
    }
    fail_if_blocked(blocked, diagnostics);
    let html = html.into_iter().map(|(source, _)| source).collect();
    CheckedProject { site, counts, elsewhere, analysis, html }
}

/// A figure that could not be checked, because its report is faulty, is never a pass. It gets an
/// error of its own unless the command fails already, as it does where that fault is reported.
pub fn fail_if_blocked(blocked: Vec<Diagnostic>, diagnostics: &mut Vec<Diagnostic>) {
    if !any_error(diagnostics) {
        diagnostics.extend(blocked);
    }
}
