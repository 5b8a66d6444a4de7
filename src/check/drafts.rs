//! Lets a project be previewed with its drafts.
//!
//! A draft adds to the site's own counts, so "thirteen reports" in a finished essay stops being
//! true under `--drafts`. To correct it would break the build without them.

use super::{Scope, check_project};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, FileName, Severity};
use crate::fact::is_under;
use crate::progress::Progress;
use crate::project::Selection;
use crate::prose::{Findings, Standing, Strictness};
use crate::receipt::Load;

/// The files that are in the site without its drafts too, and the errors that they have then.
struct WithoutDrafts {
    files: Vec<FileName>,
    errors: Vec<Diagnostic>,
}

impl WithoutDrafts {
    fn check(analysis: &Analysis, strictness: Strictness) -> Option<Self> {
        let selection = Selection { drafts: false, ..analysis.project.selection.clone() };
        let load = Load { publish: false, progress: &Progress::default() };
        let mut errors = Vec::new();
        let finished = Analysis::load(&selection, load, &mut errors).ok()?;
        let checked = check_project(&finished, Scope::Project, strictness, &mut errors);
        errors.retain(Diagnostic::is_error);
        let files = checked.texts().map(|(source, _)| source.name.clone()).collect();
        Some(Self { files, errors })
    }

    fn is_free_of(&self, error: &Diagnostic) -> bool {
        error.file().is_some_and(|file| self.files.contains(file))
            && !self.errors.iter().any(|other| other.location == error.location)
    }
}

fn is_wrong_site_count(found: &Diagnostic) -> bool {
    found.is_error()
        && matches!(found.code, Code::FigureMismatch | Code::UnamendedChange)
        && found.key.as_ref().is_some_and(|key| is_under(key, "site"))
}

/// Makes a warning of each error in a count of the site that only the drafts cause.
pub(super) fn excuse_site_counts(
    analysis: &Analysis,
    strictness: Strictness,
    diagnostics: &mut [Diagnostic],
) {
    if !diagnostics.iter().any(is_wrong_site_count) {
        return;
    }
    let Some(without) = WithoutDrafts::check(analysis, strictness) else { return };
    for found in diagnostics {
        if is_wrong_site_count(found) && without.is_free_of(found) {
            let warning =
                Diagnostic { severity: Severity::Warning, hints: Vec::new(), ..found.clone() };
            *found = warning.note("it is right without --drafts, until the drafts are finished");
        }
    }
}

/// Keeps `--fix` from writing a count of the site that includes the drafts.
pub(super) fn leave_site_counts(findings: &mut Findings) {
    for figure in &findings.figures {
        if matches!(&figure.standing, Standing::Checked { key, .. } if is_under(key, "site")) {
            findings
                .fixes
                .retain(|edits| !edits.iter().any(|edit| figure.span.contains(&edit.span.start)));
        }
    }
}
