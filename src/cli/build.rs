use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::args::Build;
use super::{Outcome, Session};
use crate::analysis::{Analysis, load_archive};
use crate::check::{CheckedProject, Scope, check_project};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::output::{Changes, Output, OutputMode};
use crate::project::{Project, Selection};
use crate::receipt::Load;
use crate::stamp::Beginning;
use crate::text::counted;

pub fn run(args: &Build, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let selection = Selection { base_url: args.base_url.clone(), ..session.global.selection() };
    let project = Project::open(&selection)?;
    let folder = args.out.clone().unwrap_or_else(|| project.output());
    // `--check` proves that the folder is right, so it takes no earlier build's word for it.
    let begin = || if args.check { None } else { Beginning::of(&project, &folder) };
    let load = Load { publish: true, progress: session.progress };
    let (beginning, archive) =
        rayon::join(begin, || load_archive(&project, load, &mut outcome.diagnostics));
    let analysis = Analysis::with_archive(project, archive, &mut outcome.diagnostics);
    let result = build(args, &analysis, &folder, beginning, session, outcome);
    analysis.discard();
    result
}

fn build(
    args: &Build,
    analysis: &Analysis,
    folder: &Path,
    beginning: Option<Beginning>,
    session: &Session,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    let strictness = args.strictness.over(&analysis.project.config);
    let CheckedProject { site, counts, .. } =
        check_project(analysis, Scope::Project, strictness, &mut outcome.diagnostics);
    outcome.figures = Some(counts);
    session.add_cautions(analysis, outcome);
    if !args.files.is_empty() {
        super::check::files_of_build(args, analysis, outcome)?;
    }
    if outcome.failed() {
        return Ok(());
    }

    let mode = if args.check { OutputMode::Compare } else { OutputMode::Write };
    let output = Output::open(folder, &analysis.project, mode)?;
    let stamp = beginning.map(|beginning| beginning.stamp(analysis, &site));
    let (entries, rendered) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let found = site.make_all(session.progress, |file| {
        let kept = stamp.as_ref().and_then(|it| it.kept(file, || output.read(file.path())));
        let (bytes, entry) = match kept {
            Some((bytes, entry)) => (bytes, Some(entry)),
            None => {
                let bytes = file.render()?;
                rendered.fetch_add(1, Ordering::Relaxed);
                output.put(file.path(), &bytes)?;
                let entry = stamp.as_ref().map(|stamp| stamp.entry(file, &bytes));
                (bytes, entry)
            }
        };
        entries.lock().unwrap_or_else(PoisonError::into_inner).extend(entry);
        Ok(bytes)
    });
    outcome.diagnostics.extend(found);
    if outcome.failed() {
        return Ok(());
    }
    let changes = output.commit(site.paths())?;
    if let Some(stamp) = stamp {
        stamp.save(&analysis.project, entries.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
    report(args, folder, &changes, rendered.into_inner(), outcome);
    Ok(())
}

fn report(args: &Build, folder: &Path, changes: &Changes, rendered: usize, outcome: &mut Outcome) {
    let here = std::env::current_dir().unwrap_or_default();
    let shown = folder.strip_prefix(here).unwrap_or(folder).display();
    let Changes { files, written, removed } = changes;
    outcome.put(
        "site",
        serde_json::json!({ "files": files, "rendered": rendered, "written": written.len(), "removed": removed.len() }),
    );
    if written.is_empty() && removed.is_empty() {
        outcome.summary.push(format!("{shown} is up to date: {}", counted(*files, "file")));
    } else if args.check {
        outcome.diagnostics.push(out_of_date(&shown.to_string(), changes));
    } else {
        outcome.summary.push(format!(
            "built {shown}: {}, {} written, {} removed",
            counted(*files, "file"),
            written.len(),
            removed.len()
        ));
    }
}

fn out_of_date(folder: &str, changes: &Changes) -> Diagnostic {
    const SHOWN: usize = 10;
    let written = changes.written.iter().map(|path| format!("would write {path}"));
    let notes = written.chain(changes.removed.iter().map(|path| format!("would remove {path}")));
    let message = format!(
        "{folder} is out of date in {}",
        counted(changes.written.len() + changes.removed.len(), "file")
    );
    notes
        .take(SHOWN)
        .fold(Diagnostic::error(Code::SiteOutOfDate, message), Diagnostic::note)
        .help("run `driftpress build`")
}
