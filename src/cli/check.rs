use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::args::{Build, Check};
use super::fix::Fixed;
use super::{Outcome, Session, no_such_report};
use crate::analysis::Analysis;
use crate::check::{
    Scope, check_history, check_project, excuse_foreign, excuse_site_counts, fail_if_blocked,
    is_html, leave_site_counts, page_beside,
};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName};
use crate::files::{self, Walk, extension};
use crate::project::{Page, PageKind, Project};
use crate::prose::{Findings, Format, Prose};
use crate::source::Source;
use crate::text::counted;
use crate::version::frozen_texts;

pub fn run(args: &Check, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let mut failures = Vec::new();
    if args.fix {
        // A first pass only for its fixes; what is reported is what they leave.
        let mut fixed = Fixed::default();
        check(args, session, &mut Outcome::default(), &mut |source, findings, project| {
            fixed.mend(source, findings, project)
        })?;
        let Fixed { figures, files, .. } = fixed;
        failures = fixed.failures;
        outcome.summary.push(format!(
            "fixed {} in {}",
            counted(figures, "figure"),
            counted(files, "file")
        ));
        outcome.put("fixed", figures);
    }
    let result = check(args, session, outcome, &mut |_, _, _| {});
    outcome.diagnostics.extend(failures);
    result
}

type Visit<'a> = &'a mut dyn FnMut(&Source, &Findings, &Project);

fn check(
    args: &Check,
    session: &Session,
    outcome: &mut Outcome,
    visit: Visit,
) -> Result<(), Fatal> {
    let analysis = session.analyse(outcome)?;
    if !args.files.is_empty() {
        outcome.diagnostics.extend(check_history(&analysis));
        outcome.diagnostics.retain(Diagnostic::is_error);
        return check_files(args, &analysis, outcome, visit);
    }
    let strictness = args.strictness.over(&analysis.project.config);
    let checked = check_project(&analysis, Scope::Project, strictness, &mut outcome.diagnostics);
    outcome.figures = Some(checked.counts);
    for (source, findings) in checked.texts() {
        visit(source, findings, &analysis.project);
    }
    if !outcome.failed() {
        outcome.diagnostics.extend(checked.site.try_templates());
    }
    // Notes first, so that what needs mending is what stays on the screen.
    outcome.diagnostics.splice(0..0, analysis.cautions());
    drop(checked);
    analysis.discard();
    Ok(())
}

fn format_of(path: &Path) -> Option<Format> {
    match &*extension(path) {
        "md" | "markdown" | "mdx" => Some(Format::Markdown),
        "txt" => Some(Format::Plain),
        _ => is_html(path).then_some(Format::Html),
    }
}

/// The files that the arguments name, each once. The built site is left out of a folder that holds it.
fn named_files(
    arguments: &[PathBuf],
    project: &Project,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<PathBuf>, Fatal> {
    let (mut paths, site) = (Vec::new(), files::resolve(&project.output()));
    for argument in arguments {
        if !argument.is_dir() {
            paths.push(argument.clone());
            continue;
        }
        let walk = Walk {
            folder: argument,
            name: &FileName::typed(argument),
            allowed: &[],
            drafts: true,
            hidden: false,
            ignore: None,
        };
        let folder = files::resolve(argument);
        let is_built =
            |path: &str| !folder.starts_with(&site) && folder.join(path).starts_with(&site);
        let found: Vec<_> = walk
            .files(diagnostics)
            .into_iter()
            .filter(|path| !is_built(path))
            .map(|path| argument.join(path))
            .filter(|path| format_of(path).is_some())
            .collect();
        if found.is_empty() {
            return Err(Fatal::usage(format!(
                "{} has no Markdown, HTML or text file",
                argument.display()
            )));
        }
        paths.extend(found);
    }
    let mut seen = std::collections::HashSet::new();
    paths.retain(|path| seen.insert(files::resolve(path)));
    Ok(paths)
}

/// Checks some files as well as a project that has been checked already.
pub fn also(build: &Build, analysis: &Analysis, outcome: &mut Outcome) -> Result<(), Fatal> {
    let args =
        Check { files: build.files.clone(), strictness: build.strictness, ..Check::default() };
    let of_project = outcome.figures;
    check_files(&args, analysis, outcome, &mut |_, _, _| {})?;
    outcome.figures = Some(of_project.into_iter().chain(outcome.figures).sum());
    Ok(())
}

fn check_files(
    args: &Check,
    analysis: &Analysis,
    outcome: &mut Outcome,
    visit: Visit,
) -> Result<(), Fatal> {
    let facts = &analysis.ledger.facts;
    if let Some(id) = args
        .report
        .as_ref()
        .filter(|id| !facts.reports.contains_key(*id) && !facts.faulty.contains(*id))
    {
        return Err(no_such_report(id, analysis));
    }
    let checker = analysis.checker(args.strictness.over(&analysis.project.config));
    let root = files::resolve(&analysis.project.root);
    let reports = files::resolve(&analysis.project.reports.path);
    let frozen_texts = frozen_texts(&analysis.project);
    let check_one = |path: &PathBuf| -> Result<(Page, Findings), Diagnostic> {
        let source = Source::read(path, FileName::typed(path), Code::InvalidPage)?;
        // One of the project's own files keeps its report, and a frozen text its version too.
        let real = files::resolve(path);
        let below = real.strip_prefix(&reports).map(files::slashed).unwrap_or_default();
        let frozen = frozen_texts.get(&real);
        let own = match frozen {
            Some((id, _)) => Some(PageKind::Report(id.clone())),
            None if is_html(path) => Some(page_beside(&below)),
            None => PageKind::of_source(&below),
        };
        let is_page = own.is_some() && !is_html(path);
        let page = Page::parse_loosely(
            args.report.clone().map(PageKind::Report).or(own).unwrap_or(PageKind::Home),
            source,
        )?;
        let inlines = analysis
            .pages
            .iter()
            .find(|known| known.kind == page.kind && known.source.text == page.source.text)
            .unwrap_or(&page)
            .inlines();
        let (format, as_of) =
            (format_of(path).unwrap_or(Format::Plain), frozen.map(|(_, version)| version));
        let prose = Prose { format, as_of, inlines: inlines.collect(), ..Prose::from(&page) };
        let mut findings =
            if is_page { checker.check(&prose) } else { checker.check_other(&prose) };
        let in_project = real.strip_prefix(&root).map(files::slashed).unwrap_or_default();
        if is_html(path) && analysis.project.config.foreign_html.matches(&in_project) {
            excuse_foreign(&mut findings);
        }
        leave_site_counts(analysis, &mut findings);
        Ok((page, findings))
    };
    let paths = named_files(&args.files, &analysis.project, &mut outcome.diagnostics)?;
    let results: Vec<_> = paths.par_iter().map(check_one).collect();
    outcome.figures = Some(results.iter().flatten().map(|(_, findings)| findings.counts).sum());
    for result in results {
        match result {
            Ok((page, findings)) => {
                visit(&page.source, &findings, &analysis.project);
                outcome.diagnostics.extend(findings.diagnostics);
                fail_if_blocked(findings.blocked, &mut outcome.diagnostics);
            }
            Err(error) => outcome.diagnostics.push(error),
        }
    }
    facts.point_to_the_bootstrap(&mut outcome.diagnostics);
    excuse_site_counts(analysis, &mut outcome.diagnostics, |finished| {
        let mut again = Outcome { diagnostics: check_history(finished), ..Outcome::default() };
        // Without its drafts the project may lack the report that `--report` names.
        check_files(args, finished, &mut again, &mut |_, _, _| {}).ok()?;
        Some(again.diagnostics)
    });
    Ok(())
}
