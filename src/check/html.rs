//! Checks the HTML files that the site publishes as they are: those beside a page, and those in
//! `templates/static/`.
//!
//! Each is held to the same rules as any other file, unless `foreign_html` lists it.

use encoding_rs::WINDOWS_1252;
use rayon::prelude::*;

use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::files::extension;
use crate::project::{Folder, PageKind};
use crate::prose::{Checker, Findings, Format, Prose};
use crate::source::{Source, read_bytes};
use crate::text::counted;

/// How many of one file's unchecked figures are listed. All are counted.
const LISTED: usize = 20;

const FOREIGN: &str = "if this file is an old copy, cannot be checked or is about something else, list it under `foreign_html` in driftpress.toml";

pub fn is_html(path: &std::path::Path) -> bool {
    matches!(&*extension(path), "html" | "htm" | "xhtml")
}

/// The page that a file below `reports/` is read as: the `index.md` of its folder. So a file in a
/// report's folder is about that report, and its relative links start from where it stands.
pub fn page_beside(path: &str) -> PageKind {
    let page = path.rsplit_once('/').map(|(folder, _)| format!("{folder}/index.md"));
    page.and_then(|page| PageKind::of_source(&page)).unwrap_or(PageKind::Home)
}

/// Each file, with what was found in it.
pub(super) fn check(analysis: &Analysis, checker: &Checker) -> Vec<(Source, Findings)> {
    let project = &analysis.project;
    let mut files = Vec::new();
    for asset in analysis.assets.iter().filter(|asset| is_html(asset.source.as_ref())) {
        files.push((&project.reports, asset.source.clone(), page_beside(&asset.source)));
    }
    for address in project.static_files().iter().filter(|it| is_html(it.as_ref())) {
        let page = page_beside(&format!("pages/{address}"));
        files.push((&project.templates, format!("static/{address}"), page));
    }
    let check = |(folder, path, page): &(&Folder, String, PageKind)| {
        let (source, mut findings) = check_file(folder, path, page, checker);
        shorten(&source, &mut findings);
        if project.config.foreign_html.matches(source.name.as_str()) {
            excuse_foreign(&mut findings);
        }
        for found in findings.diagnostics.iter_mut().filter(|found| found.is_error()) {
            *found = found.clone().help(FOREIGN);
        }
        (source, findings)
    };
    files.par_iter().map(check).collect()
}

fn check_file(
    folder: &Folder,
    path: &str,
    page: &PageKind,
    checker: &Checker,
) -> (Source, Findings) {
    let (path, name) = (folder.path.join(path), folder.name.join(path));
    let check = |source: &Source| {
        checker.check(&Prose { is_page: false, ..Prose::new(source, Format::Html, page) })
    };
    let error = match Source::read(&path, name.clone(), Code::InvalidPage) {
        Ok(source) => {
            let findings = check(&source);
            return (source, findings);
        }
        Err(error) => error,
    };
    // A browser reads a page that is not UTF-8 as Windows-1252. `--fix` could not write it back.
    let bytes = read_bytes(&path, &name).unwrap_or_default();
    if str::from_utf8(&bytes).is_ok() || bytes.contains(&0) {
        let findings = Findings { diagnostics: vec![error], ..Findings::default() };
        return (Source::new(name, ""), findings);
    }
    let source = Source::new(name, WINDOWS_1252.decode(&bytes).0);
    let mut findings = check(&source);
    findings.diagnostics.iter_mut().for_each(Diagnostic::leave_to_author);
    findings.diagnostics.insert(0, Diagnostic { severity: Severity::Warning, ..error });
    (source, findings)
}

/// Nothing in a file that `foreign_html` lists fails a run, or is rewritten.
pub fn excuse_foreign(findings: &mut Findings) {
    for found in &mut findings.diagnostics {
        found.leave_to_author();
        found.severity = found.severity.min(Severity::Warning);
    }
}

/// Cuts a long list of unchecked figures short.
fn shorten(source: &Source, findings: &mut Findings) {
    let mut unchecked = 0;
    findings.diagnostics.retain(|found| {
        unchecked += usize::from(found.code == Code::UncheckedFigure);
        found.code != Code::UncheckedFigure || unchecked <= LISTED
    });
    if unchecked > LISTED {
        let message =
            format!("this file has {}", counted(unchecked - LISTED, "more unchecked figure"));
        let warning = Diagnostic::warning(Code::UncheckedFigure, message).at(&source.name);
        let help = format!("`driftpress check {}` lists them", source.name);
        findings.diagnostics.push(warning.help(help));
    }
}
