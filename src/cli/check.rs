use std::path::PathBuf;

use rayon::prelude::*;

use super::args::{Build, Check};
use super::fix::Written;
use super::{Outcome, Session, no_such_report};
use crate::analysis::Analysis;
use crate::check::{
    Scope, Text, Texts, check_history, check_project, excuse_site_counts, fail_if_blocked,
    format_of,
};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName};
use crate::files::{self, Walk};
use crate::project::Project;
use crate::prose::Asked;
use crate::source::Source;

pub fn run(args: &Check, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    if !args.fix {
        return check(args, session, outcome, &mut |_, _, _| {});
    }
    edit_and_check("fixed", args, session, outcome, &mut |written, analysis, sources, found| {
        written.fix(&analysis.project, &sources, found);
    })
}

/// Is given the texts that were checked, and what was found in them.
type Visit<'a> = &'a mut dyn FnMut(&Analysis, Vec<&Source>, &[Diagnostic]);
type Editor<'a> = &'a mut dyn FnMut(&mut Written, &Analysis, Vec<&Source>, &[Diagnostic]);

/// Checks for `edit`, which may rewrite the texts, and reports what it has left. `verb` is what it
/// does to a figure.
pub fn edit_and_check(
    verb: &str,
    args: &Check,
    session: &Session,
    outcome: &mut Outcome,
    edit: Editor,
) -> Result<(), Fatal> {
    let mut written = Written::default();
    let mut result = check(args, session, outcome, &mut |analysis, sources, found| {
        edit(&mut written, analysis, sources, found);
    });
    if result.is_ok() && !written.is_empty() {
        *outcome = Outcome::default();
        result = check(args, session, outcome, &mut |_, _, _| {});
    }
    written.report(verb, outcome);
    result
}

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
    visit(&analysis, checked.texts().collect(), &outcome.diagnostics);
    if !outcome.failed() {
        outcome.diagnostics.extend(checked.site.try_templates());
    }
    // Notes first, so that what needs mending is what stays on the screen.
    outcome.diagnostics.splice(0..0, analysis.cautions());
    drop(checked);
    analysis.discard();
    Ok(())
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

        let folder = files::resolve(argument);
        let is_built =
            |path: &str| !folder.starts_with(&site) && folder.join(path).starts_with(&site);
        let found: Vec<_> = Walk::of(argument, &FileName::typed(argument))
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
pub fn files_of_build(
    build: &Build,
    analysis: &Analysis,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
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
    let strictness = args.strictness.over(&analysis.project.config);
    let texts = Texts::new(analysis, strictness, args.report.clone());
    let check_one = |path: &PathBuf| {
        texts.check(Source::read(path, FileName::typed(path), Code::InvalidPage)?, Asked::Nothing)
    };
    let paths = named_files(&args.files, &analysis.project, &mut outcome.diagnostics)?;
    let results: Vec<_> = paths.par_iter().map(check_one).collect();
    outcome.figures = Some(results.iter().flatten().map(|text| text.findings.counts).sum());
    let mut sources = Vec::new();
    for result in results {
        match result {
            Ok(Text { page, findings, .. }) => {
                sources.push(page.source);
                outcome.diagnostics.extend(findings.diagnostics);
                fail_if_blocked(findings.blocked, &mut outcome.diagnostics);
            }
            Err(error) => outcome.diagnostics.push(error),
        }
    }
    visit(analysis, sources.iter().collect(), &outcome.diagnostics);
    facts.point_to_the_bootstrap(&mut outcome.diagnostics);
    excuse_site_counts(analysis, &mut outcome.diagnostics, |finished| {
        let mut again = Outcome { diagnostics: check_history(finished), ..Outcome::default() };
        // Without its drafts the project may lack the report that `--report` names.
        check_files(args, finished, &mut again, &mut |_, _, _| {}).ok()?;
        Some(again.diagnostics)
    });
    Ok(())
}
