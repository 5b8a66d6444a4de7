//! `new`: scaffolds a report, and writes it only if it can be read.
//!
//! 1. Find the files: in the receipts folder, or another tool's results anywhere else.
//! 2. Tell what they are, which gives a [`Scaffold`]: a type, the reason for it, and settings.
//! 3. Read the report that those settings make, and write it with a first paragraph.

mod inspect;
mod other_tools;
mod paragraph;
mod promptfoo;
mod receipts;
mod skill_creator;

use std::path::{Path, PathBuf};

use super::args::New;
use super::{Outcome, Session, init};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::evidence::Store;
use crate::fact::PrintedTally;
use crate::files::{extension, resolve, slashed};
use crate::project::spec::ReportType;
use crate::project::{ReportSource, name_fault};
use crate::receipt::FileKind;
use crate::report::Report;
use crate::source::{Source, read_bytes};
use crate::text::{counted, distinct};

/// What to write in a new report's front matter.
struct Scaffold {
    kind: ReportType,
    /// A clause that can follow "because".
    why: String,
    /// Everything after the date.
    settings: String,
    /// The files of another tool that it reads, below the folder that was named.
    files: Vec<String>,
}

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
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

    let archive = &analysis.ledger.facts.archive;
    let (folder, files) = in_archive(args, &analysis);
    if files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty)) {
        return Ok(());
    }
    outcome.diagnostics.clear();
    if files.is_empty()
        && let Some(typed) = args.folder.as_deref().filter(|typed| typed.exists())
    {
        return from_outside(args, typed, &analysis, session, outcome);
    }
    let only = only_file(&folder, files, &analysis);
    let scaffold = match receipts::scaffold(args, &folder, files, only.as_deref())? {
        Some(scaffold) => scaffold,
        None => match other_tools::scaffold(
            args,
            &folder,
            other_tools::read_inside(archive, &folder, files),
        )? {
            Some(scaffold) => scaffold,
            None => trials(args, &folder, files, &analysis)?,
        },
    };
    write(args, &scaffold, &analysis, outcome).map(drop)
}

/// The files of the archive that the command line names, and their folder with a slash at its end.
fn in_archive<'a>(args: &New, analysis: &'a Analysis) -> (String, &'a [(String, FileKind)]) {
    let path = match &args.folder {
        None => format!("report-{}", args.id),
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

/// Copies another tool's results into the receipts folder, and leaves them only if a report is written.
fn from_outside(
    args: &New,
    typed: &Path,
    analysis: &Analysis,
    session: &Session,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    let (receipts, folder) = (&analysis.project.receipts, format!("report-{}/", args.id));
    let (home, results) = other_tools::read_outside(typed, &mut outcome.diagnostics)?;
    let Some(scaffold) = other_tools::scaffold(args, &folder, results)? else {
        let message = format!(
            "{} is outside the receipts folder, and is no result of a tool that `new` knows",
            typed.display()
        );
        let help = format!(
            "put it in {} and, for scores, give a column a `scores` mapping",
            receipts.name.join(&folder)
        );
        return Err(Diagnostic::error(Code::Usage, message)
            .note("it knows skill-creator, Inspect and promptfoo")
            .help(help)
            .into());
    };
    let mut copies: Vec<PathBuf> = Vec::new();
    let mut copy_and_write = || {
        for file in &scaffold.files {
            let (from, to) = (home.join(file), receipts.path.join(&folder).join(file));
            init::create(&to, &read_bytes(&from, &crate::diagnostic::FileName::typed(&from))?)?;
            copies.push(to);
        }
        write(args, &scaffold, &session.analyse(&mut Outcome::default())?, outcome)
    };
    let written = copy_and_write();
    if matches!(written, Ok(true)) {
        let copied =
            format!("copied {} to {}", counted(copies.len(), "file"), receipts.name.join(&folder));
        outcome.summary.insert(0, copied);
    } else {
        for copy in copies {
            std::fs::remove_file(copy).ok();
        }
    }
    written.map(drop)
}

/// One column of every trial file, for a folder that holds nothing else that is known.
fn trials(
    args: &New,
    folder: &str,
    files: &[(String, FileKind)],
    analysis: &Analysis,
) -> Result<Scaffold, Fatal> {
    let mut extensions = distinct(files.iter().map(|(path, _)| extension(path)));
    extensions.retain(|extension| ["csv", "tsv", "jsonl", "json"].contains(&extension.as_str()));
    if extensions.is_empty() {
        let name = analysis.ledger.facts.archive.name.join(folder);
        let error =
            Diagnostic::error(Code::Usage, format!("{name} has no receipts or trial files"));
        return Err(error
            .help("name a folder inside the receipts folder: `driftpress new ID FOLDER`")
            .into());
    }
    let (likely, why) = if extensions == ["json"] {
        (ReportType::InstrumentComparison, "its JSON files are not receipts")
    } else {
        (ReportType::DriftEval, "it has a table and no receipts")
    };
    let pattern = only_file(folder, files, analysis)
        .unwrap_or_else(|| format!("**/*.{{{}}}", extensions.join(",")));
    Ok(Scaffold {
        kind: args.kind.unwrap_or(likely),
        why: why.to_owned(),
        settings: column("log", folder, &pattern),
        files: Vec::new(),
    })
}

/// The pattern for a file that was named alone, where its folder has others too.
fn only_file(folder: &str, files: &[(String, FileKind)], analysis: &Analysis) -> Option<String> {
    let [(path, _)] = files else { return None };
    (analysis.ledger.facts.archive.files_under(folder).len() > 1)
        .then(|| globset::escape(&path[folder.len()..]))
}

/// Writes the report if it can be read, and says whether it could.
fn write(
    args: &New,
    scaffold: &Scaffold,
    analysis: &Analysis,
    outcome: &mut Outcome,
) -> Result<bool, Fatal> {
    let (Scaffold { kind, why, settings, .. }, reports) = (scaffold, &analysis.project.reports);
    let file = format!("{}/index.md", args.id);
    let name = reports.name.join(&file);
    let title = args.title.as_deref().unwrap_or(kind.words());
    let head = format!(
        "+++\ntitle = {}\ntype = \"{kind}\"\ndate = {}\n",
        quoted(title),
        chrono::Utc::now().date_naive()
    );
    let draft =
        ReportSource::parse(&args.id, Source::new(name.clone(), format!("{head}{settings}+++\n")))?;
    let store = Store::new(&analysis.ledger.facts.archive);
    let Some(report) =
        Report::read(&draft, &store, &analysis.project.config, &mut outcome.diagnostics)
    else {
        outcome
            .summary
            .push("nothing was written; --type and --models choose another reading".to_owned());
        outcome.summary.push(
            "for scores in a file of another shape, write a report with a `scores` mapping"
                .to_owned(),
        );
        return Ok(false);
    };

    let rows = report.headline().map_or(0, |headline| headline.size());
    let (guard, result) = match PrintedTally::of_headline(&report) {
        Some(tally) => {
            (format!("rows = {rows}\n"), format!("{}, {}", counted(rows, "row"), tally.words()))
        }
        None => (String::new(), counted(report.figures.len(), "figure")),
    };
    let text = format!("{head}{guard}{settings}+++\n\n{}\n", paragraph::of(&report));
    init::create(&reports.path.join(&file), text.as_bytes())?;
    let why = if args.kind.is_some() { "--type says so" } else { why };
    outcome.summary.push(format!("chose the type {kind}, because {why}"));
    outcome.summary.push(format!("wrote {name}: {result}"));
    outcome.put("file", name.as_str());
    outcome.put("type", kind);
    Ok(true)
}
