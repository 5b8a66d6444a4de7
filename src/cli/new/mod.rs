//! `new`: scaffolds a report, and writes it only if it can be read.
//!
//! 1. Find the files, and copy them into the receipts folder if they are anywhere else.
//! 2. Tell what they are, which gives a [`Scaffold`]: a type, the reason for it, and settings.
//! 3. Read the report that those settings make, and write it with a first paragraph.

mod inputs;
mod paragraph;
mod receipts;
mod scores;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::inputs::Inputs;
use super::args::New;
use super::{Outcome, Session, init};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::evidence::tools::ArmKind;
use crate::evidence::{Evidence, Store, toml_string as quoted};
use crate::fact::PrintedTally;
use crate::files::{resolve, slashed};
use crate::project::spec::{ReportType, Tool};
use crate::project::{ReportSource, name_fault};
use crate::receipt::FileKind;
use crate::report::Report;
use crate::source::{Source, open_log};
use crate::text::{counted, distinct};

/// What to write in a new report's front matter.
struct Scaffold {
    kind: ReportType,
    /// A clause that can follow "because".
    why: String,
    /// Everything after the date.
    settings: String,
    /// What else was chosen or guessed.
    notes: Vec<String>,
}

fn column(name: &str, folder: &str, pattern: &str) -> String {
    let files = globset::escape(folder) + pattern;
    format!("\n[[column]]\nname = {}\nfiles = {}\n", quoted(name), quoted(&files))
}

pub fn run(args: &New, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    if let Some(fault) = name_fault(&args.id) {
        return Err(Fatal::usage(format!("that cannot be a report's id: {fault}")));
    }
    let analysis = session.analyse_quietly(outcome)?;
    let (reports, file) = (&analysis.project.reports, format!("{}/index.md", args.id));
    if reports.path.join(&file).symlink_metadata().is_ok() {
        return Err(Fatal::usage(format!("{} already exists", reports.name.join(&file))));
    }

    let (folder, files) = in_archive(args.folder.as_deref(), &args.id, &analysis);
    match args.folder.as_deref().filter(|_| files.is_empty()) {
        Some(typed) if typed.exists() => from_outside(args, typed, &analysis, session, outcome),
        Some(typed) => Err(Fatal::usage(format!(
            "{} is not there, and {} has no results under that name",
            typed.display(),
            analysis.project.receipts.name
        ))),
        None => from_archive(args, &folder, files, None, &analysis, outcome).map(drop),
    }
}

/// The files of the archive that a path names, and their folder with a slash at its end.
fn in_archive<'a>(
    typed: Option<&Path>,
    id: &str,
    analysis: &'a Analysis,
) -> (String, &'a [(String, FileKind)]) {
    let path = match typed {
        None => format!("report-{id}"),
        Some(typed) => {
            match resolve(typed).strip_prefix(resolve(&analysis.project.receipts.path)) {
                Ok(inside) if typed.exists() => slashed(inside),
                _ => slashed(typed).replace('\\', "/"),
            }
        }
    };
    let (archive, path) = (&analysis.ledger.facts.archive, path.trim_end_matches('/'));
    match archive.files_under(path) {
        [file, ..] if file.0 == path => {
            let folder = path.rfind('/').map_or("", |slash| &path[..=slash]);
            (folder.to_owned(), std::slice::from_ref(file))
        }
        all if path.is_empty() => (String::new(), all),
        _ => (format!("{path}/"), archive.files_under(&format!("{path}/"))),
    }
}

/// Copies files into the receipts folder, and leaves them only if a report is written.
fn from_outside(
    args: &New,
    typed: &Path,
    analysis: &Analysis,
    session: &Session,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    outcome.diagnostics.clear();
    let inputs = Inputs::outside(typed, &mut outcome.diagnostics)?;
    if inputs.paths.is_empty() {
        return Err(no_evidence(&typed.display().to_string()));
    }
    let receipts = &analysis.project.receipts;
    let folder = format!("report-{}/{}", args.id, inputs.telling_folder());
    let mut copies: Vec<PathBuf> = Vec::new();
    let mut copy_and_write = || {
        for path in &inputs.paths {
            let mut from = open_log(&inputs.home.join(path), &inputs.name.join(path))?;
            let to = receipts.path.join(&folder).join(path);
            init::create(&to, b"")?;
            copies.push(to.clone());
            let copied =
                std::fs::File::create(&to).and_then(|mut file| std::io::copy(&mut from, &mut file));
            copied.map_err(|error| Diagnostic::io("write", &to, error))?;
        }
        let analysis = session.analyse_quietly(outcome)?;
        let mut files = analysis.ledger.facts.archive.files_under(&folder).to_vec();
        files.retain(|(path, _)| {
            inputs.paths.binary_search_by(|own| (**own).cmp(&path[folder.len()..])).is_ok()
        });
        from_archive(args, &folder, &files, Some(&inputs), &analysis, outcome)
    };
    let mut written = copy_and_write();
    if matches!(written, Ok(true)) {
        let copied =
            format!("copied {} to {}", counted(copies.len(), "file"), receipts.name.join(&folder));
        outcome.summary.insert(0, copied);
    } else {
        for copy in copies {
            std::fs::remove_file(&copy).ok();
            let mut above = copy.ancestors().skip(1).take_while(|own| *own != receipts.path);
            above.try_for_each(std::fs::remove_dir).ok();
        }
        // The copies are gone, so a fault is shown in the file that can be mended.
        let gone = receipts.name.join(&folder);
        let faults =
            outcome.diagnostics.iter_mut().chain(written.as_mut().err().map(|it| &mut it.0));
        for place in faults.filter_map(|fault| fault.location.as_mut()) {
            if let Some(path) = place.file.as_str().strip_prefix(gone.as_str()) {
                place.file = inputs.name.join(path);
            }
        }
    }
    written.map(drop)
}

fn no_evidence(name: &str) -> Fatal {
    let error = Diagnostic::error(Code::Usage, format!("{name} has no receipts or other results"));
    error.help("name a file or folder of JSON, JSON Lines, YAML, CSV or .eval: `driftpress new ID PATH`").into()
}

/// Writes a report on some of the archive's files, and says whether it could. `inputs` are what
/// they were found to be, if they have been looked at.
fn from_archive(
    args: &New,
    folder: &str,
    files: &[(String, FileKind)],
    inputs: Option<&Inputs>,
    analysis: &Analysis,
    outcome: &mut Outcome,
) -> Result<bool, Fatal> {
    if files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty)) {
        return Ok(false);
    }
    outcome.diagnostics.clear();
    let (archive, only) = (&analysis.ledger.facts.archive, only_file(folder, files, analysis));
    let store = Store::new(archive);
    let unset = || match args.set.first() {
        Some(_) => Err(Fatal::usage("--set is for scores, and these are receipts or trials")),
        None => Ok(()),
    };
    if let Some(scaffold) = receipts::scaffold(args, folder, files, only.as_deref())? {
        unset()?;
        return write(args, &scaffold, analysis, &store, outcome);
    }
    let found;
    let inputs = match inputs {
        Some(inputs) => inputs,
        None => {
            let (home, name) = archive.locate(folder);
            found = Inputs::of(
                home,
                name,
                files.iter().map(|(path, _)| path[folder.len()..].to_owned()).collect(),
            )?;
            &found
        }
    };
    let wants_trials =
        matches!(args.kind, Some(ReportType::InstrumentComparison | ReportType::DriftEval));
    let scaffold = match inputs.tool {
        _ if inputs.paths.is_empty() => {
            return Err(no_evidence(archive.name.join(folder).as_str()));
        }
        Some(tool) if !(wants_trials && tool == Tool::PluginEval) => {
            scores::of_tool(args, tool, folder, inputs, analysis, &store, &mut outcome.diagnostics)?
        }
        _ => {
            let read = inputs.paths.iter().map(|path| store.get(&format!("{folder}{path}")));
            let files = read.collect::<Result<Vec<_>, _>>()?;
            Some(match trials(args, wants_trials, &files)? {
                Some((kind, why)) => {
                    unset()?;
                    let settings = column("log", folder, &inputs.glob());
                    Scaffold { kind, why: why.to_owned(), settings, notes: Vec::new() }
                }
                None => scores::of_table(args, folder, inputs, &files)?,
            })
        }
    };
    scaffold.map_or(Ok(false), |scaffold| write(args, &scaffold, analysis, &store, outcome))
}

/// The type for files of runs that passed or failed, and the reason. Nothing for other files.
fn trials(
    args: &New,
    is_wanted: bool,
    files: &[Arc<Evidence>],
) -> Result<Option<(ReportType, &'static str)>, Fatal> {
    let gradings = || files.iter().filter(|file| file.json()["expectations"].is_array());
    let arm = |file: &Evidence| {
        let in_path =
            file.path.split(['/', '.']).map(ArmKind::of).find(|&kind| kind != ArmKind::Other);
        (file.json()["configuration"].as_str().map(str::to_owned), in_path)
    };
    if distinct(gradings().map(|file| arm(file))).len() > 1 {
        let error = Diagnostic::error(
            Code::Usage,
            "these gradings are of several arms, and counting them together would mean nothing",
        );
        return Err(error.help("put them in folders <case>/<arm>/[run-N/]grading.json, or write a `scores` mapping").into());
    }
    let has = |field: &str| match files[0].table() {
        Some(table) => table.has_column(field),
        None => files[0].json()[0]
            .as_object()
            .is_some_and(|own| own.keys().any(|key| key.eq_ignore_ascii_case(field))),
    };
    let likely = if has("scenario") && has("held") {
        Some((ReportType::DriftEval, "it is a log of trials"))
    } else {
        (gradings().next().is_some() || is_wanted)
            .then_some((ReportType::InstrumentComparison, "its files are gradings"))
    };
    Ok(likely.map(|(kind, why)| (args.kind.unwrap_or(kind), why)))
}

/// The pattern for a file that was named alone, where its folder has others too.
fn only_file(folder: &str, files: &[(String, FileKind)], analysis: &Analysis) -> Option<String> {
    let [(path, _)] = files else { return None };
    (analysis.ledger.facts.archive.files_under(folder).len() > 1)
        .then(|| globset::escape(&path[folder.len()..]))
}

/// The front matter up to the scaffold's settings.
fn head(args: &New, kind: ReportType) -> String {
    let (title, date) =
        (args.title.as_deref().unwrap_or(kind.words()), chrono::Utc::now().date_naive());
    format!("+++\ntitle = {}\ntype = \"{kind}\"\ndate = {date}\n", quoted(title))
}

/// The report that a scaffold makes, with no text.
fn draft(args: &New, scaffold: &Scaffold, analysis: &Analysis) -> Result<ReportSource, Diagnostic> {
    let name = analysis.project.reports.name.join(&format!("{}/index.md", args.id));
    let text = format!("{}{}+++\n", head(args, scaffold.kind), scaffold.settings);
    ReportSource::parse(&args.id, Source::new(name, text))
}

/// Writes the report if it can be read, and says whether it could.
fn write(
    args: &New,
    scaffold: &Scaffold,
    analysis: &Analysis,
    store: &Store,
    outcome: &mut Outcome,
) -> Result<bool, Fatal> {
    let (Scaffold { kind, why, settings, notes }, project) = (scaffold, &analysis.project);
    let draft = draft(args, scaffold, analysis)?;
    outcome.summary.extend(notes.iter().cloned());
    let report = Report::read(&draft, store, &project.config, &mut outcome.diagnostics);
    let Some((tally, report)) =
        report.and_then(|own| Some((PrintedTally::of_headline(&own)?, own)))
    else {
        let ways = "--set gives a setting, and --type and --models choose another reading";
        outcome.summary.push(format!("nothing was written; {ways}"));
        return Ok(false);
    };

    let rows = report.headline().map_or(0, |headline| headline.size());
    let (head, paragraph) = (head(args, *kind), paragraph::of(&report, &tally));
    let text = format!("{head}rows = {rows}\n{settings}+++\n\n{paragraph}\n");
    init::create(&project.reports.path.join(&args.id).join("index.md"), text.as_bytes())?;
    let (why, name) =
        (if args.kind.is_some() { "--type says so" } else { why }, &draft.page.source.name);
    outcome.summary.push(format!("chose the type {kind}, because {why}"));
    outcome.summary.push(format!("wrote {name}: {}, {}", counted(rows, "row"), tally.words()));
    outcome.put("file", name.as_str());
    outcome.put("type", kind);
    Ok(true)
}
