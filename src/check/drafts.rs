//! Lets a project be previewed with its drafts.
//!
//! A draft adds to the site's own counts, so "thirteen reports" in a finished essay stops being
//! true under `--drafts`. To correct it would break the build without them.

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, FileName, Severity};
use crate::fact::is_under;
use crate::progress::Progress;
use crate::project::Selection;
use crate::prose::{Findings, Standing};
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
    }
}

/// Keeps `--fix` from writing a count of the site that includes the drafts.
pub fn leave_site_counts(analysis: &Analysis, findings: &mut Findings) {
    if !analysis.project.selection.drafts {
        return;
    }
    let is_of_site = |fact: &crate::fact::Fact| is_under(&fact.key, "site");
    for figure in &findings.figures {
        if matches!(&figure.standing, Standing::Checked { key, .. } if analysis.ledger.read_by(key).iter().any(is_of_site))
        {
            findings
                .fixes
                .retain(|edits| !edits.iter().any(|edit| figure.span.contains(&edit.span.start)));
        }
    }
}
