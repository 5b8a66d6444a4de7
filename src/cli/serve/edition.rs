//! One state of the project, checked and ready to render.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::failure;
use crate::analysis::{Analysis, KeptReceipts};
use crate::check::{Scope, check_project};
use crate::cli::{Outcome, Session};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::progress::Progress;
use crate::project::Project;
use crate::prose::Strictness;
use crate::render::{PlannedFile, Site};

self_cell::self_cell!(
    /// A project that can be shown, together with the site that borrows from it.
    pub struct Edition {
        owner: Analysis,
        #[not_covariant]
        dependent: Site,
    }
);

impl Edition {
    pub fn has(&self, file: &str) -> bool {
        self.with_dependent(|_, site| site.has_file(file))
    }

    pub fn shows_drafts(&self) -> bool {
        self.borrow_owner().project.selection.drafts
    }

    /// None if the site has no such file.
    pub fn render(&self, file: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
        self.with_dependent(|_, site| site.render_file(file))
    }

    /// The Markdown file that a page is made from.
    pub fn source_of(&self, file: &str) -> Option<FileName> {
        self.with_dependent(|_, site| site.source_of(file).cloned())
    }

    /// What `build` would find while rendering. None if the edition became outdated meanwhile.
    pub fn faults_in_rendering(&self, outdated: &AtomicBool) -> Option<Vec<Diagnostic>> {
        let is_outdated = || outdated.load(Ordering::Relaxed);
        let render = |file: &PlannedFile| {
            if is_outdated() {
                Err(failure("finish", "the sources changed"))
            } else {
                file.render()
            }
        };
        let found = self.with_dependent(|_, site| site.make_all(&Progress::default(), render));
        if is_outdated() { None } else { Some(found) }
    }
}

/// Checks the project as `build` does before it renders. Gives nothing if a report
/// cannot be read. Other errors are marked where they stand.
pub fn load(
    project: Project,
    receipts: &mut KeptReceipts,
    session: &Session,
    outcome: &mut Outcome,
) -> Option<Arc<Edition>> {
    let analysis = receipts.analyse(project, &mut outcome.diagnostics);
    session.add_cautions(&analysis, outcome);
    let edition = Edition::new(analysis, |analysis| {
        let strictness = Strictness::of(&analysis.project.config);
        let mut checked =
            check_project(analysis, Scope::Project, strictness, &mut outcome.diagnostics);
        outcome.figures = Some(checked.counts);
        checked.site.mark_errors(&outcome.diagnostics);
        checked.site
    });
    let is_of_template = |found: &Diagnostic| found.is_error() && found.code == Code::Template;
    let can_render = edition.with_dependent(|_, site| site.can_render())
        && edition.borrow_owner().faulty_pages.is_empty()
        && !outcome.diagnostics.iter().any(is_of_template);
    (can_render || !outcome.failed()).then(|| Arc::new(edition))
}
