//! Lets a project be previewed with its drafts.
//!
//! A draft adds to the site's own counts, so "thirteen reports" in a finished essay stops being
//! true under `--drafts`. To correct it would break the build without them.

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, FileName, Severity};
use crate::fact::is_under;
use crate::progress::Progress;
use crate::project::Selection;
use crate::receipt::Load;

fn has_file(analysis: &Analysis, file: &FileName) -> bool {
    let folder = &analysis.project.reports.name;
    analysis.pages.iter().any(|page| page.source.name == *file)
        || analysis.assets.iter().any(|asset| folder.join(&asset.source) == *file)
}

fn is_wrong_site_count(found: &Diagnostic) -> bool {
    found.is_error()
        && matches!(found.code, Code::FigureMismatch | Code::UnamendedChange)
        && found.key.as_ref().is_some_and(|key| is_under(key, "site"))
}

/// Judges each wrong count of the site, outside the drafts themselves, as `check_again` does in the
/// project without them. One that is right there becomes a warning. If that check cannot run, all
/// stay errors.
pub fn excuse_site_counts(
    analysis: &Analysis,
    diagnostics: &mut [Diagnostic],
    check_again: impl FnOnce(&Analysis) -> Option<Vec<Diagnostic>>,
) {
    leave_site_counts_to_author(analysis, diagnostics);
    if !analysis.project.selection.drafts || !diagnostics.iter().any(is_wrong_site_count) {
        return;
    }
    let selection = Selection { drafts: false, ..analysis.project.selection.clone() };
    let load = Load { publish: false, progress: &Progress::default() };
    let Ok(finished) = Analysis::load(&selection, load, &mut Vec::new()) else { return };
    let is_draft = |file: &FileName| has_file(analysis, file) && !has_file(&finished, file);
    let Some(again) = check_again(&finished) else { return };
    for found in diagnostics {
        if !is_wrong_site_count(found) || found.file().is_none_or(is_draft) {
            continue;
        }
        let error = again.iter().find(|it| it.is_error() && it.location == found.location);
        *found = error.cloned().unwrap_or_else(|| {
            Diagnostic { severity: Severity::Warning, hints: Vec::new(), ..found.clone() }
                .note("it is right without --drafts, until the drafts are finished")
        });
        found.leave_to_author();
    }
}

/// Keeps `--fix` from writing a count of the site that includes the drafts.
pub(super) fn leave_site_counts_to_author(analysis: &Analysis, diagnostics: &mut [Diagnostic]) {
    let is_of_site = |key: &String| {
        is_under(key, "site")
            || analysis.ledger.read_by(key).iter().any(|it| is_under(&it.key, "site"))
    };
    for found in diagnostics.iter_mut().filter(|_| analysis.project.selection.drafts) {
        let keys = found.key.iter().chain(found.sure_action().and_then(|it| it.key.as_ref()));
        if found.sure_action().is_some() && keys.into_iter().any(is_of_site) {
            found.leave_to_author();
        }
    }
}
