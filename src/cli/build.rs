use super::args::Build;
use super::{Outcome, Session};
use crate::analysis::Analysis;
use crate::check::{CheckedProject, Scope, check_project};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::output::{Changes, Output, OutputMode};
use crate::project::Selection;
use crate::prose::Strictness;
use crate::receipt::Load;
use crate::text::counted;

pub fn run(args: &Build, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let selection = Selection { base_url: args.base_url.clone(), ..session.global.selection() };
    let analysis = Analysis::load(
        &selection,
        Load { publish: true, progress: session.progress },
        &mut outcome.diagnostics,
    )?;
    let strictness = Strictness::of(&analysis.project.config);
    let CheckedProject { site, counts, .. } =
        check_project(&analysis, Scope::Project, strictness, &mut outcome.diagnostics);
    outcome.figures = Some(counts);
    session.add_cautions(&analysis, outcome);
    super::check::also(&args.files, &analysis, outcome)?;
    if outcome.failed() {
        return Ok(());
    }

    let folder = args.out.clone().unwrap_or_else(|| analysis.project.output());
    let output = Output::open(
        &folder,
        &analysis.project,
        if args.check { OutputMode::Compare } else { OutputMode::Write },
    )?;
    outcome
        .diagnostics
        .extend(site.render_all(session.progress, |path, bytes| output.put(path, bytes)));
    if outcome.failed() {
        return Ok(());
    }
    let changes = output.commit(site.paths())?;
    let here = std::env::current_dir().unwrap_or_default();
    let shown = folder.strip_prefix(here).unwrap_or(&folder).display();
    let Changes { files, written, removed } = &changes;
    outcome.put(
        "site",
        serde_json::json!({ "files": files, "written": written.len(), "removed": removed.len() }),
    );
    if written.is_empty() && removed.is_empty() {
        outcome.summary.push(format!("{shown} is up to date: {}", counted(*files, "file")));
    } else if args.check {
        outcome.diagnostics.push(out_of_date(&shown.to_string(), &changes));
    } else {
        outcome.summary.push(format!(
            "built {shown}: {}, {} written, {} removed",
            counted(*files, "file"),
            written.len(),
            removed.len()
        ));
    }
    Ok(())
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
