//! Scaffolds a report, and writes it only if it can be read.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::args::New;
use super::{Outcome, Session, init};
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::evidence::Store;
use crate::fact::PrintedTally;
use crate::files::{extension, resolve, slashed};
use crate::project::spec::ReportType;
use crate::project::{ReportSource, name_fault};
use crate::receipt::{FileKind, Receipt};
use crate::report::Report;
use crate::source::Source;
use crate::text::{counted, distinct, escape_markdown, listed, segment};

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn run(args: &New, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let id = &args.id;
    if let Some(fault) = name_fault(id) {
        return Err(Fatal::usage(format!("that cannot be a report's id: {fault}")));
    }
    let analysis = session.analyse_quietly(outcome)?;
    let (project, archive) = (&analysis.project, &analysis.ledger.facts.archive);
    let file = format!("{id}/index.md");
    let (path, name) = (project.reports.path.join(&file), project.reports.name.join(&file));
    if path.symlink_metadata().is_ok() {
        return Err(Fatal::usage(format!("{name} already exists")));
    }
    let folder = folder(args, &analysis);
    let files = archive.files_under(&folder);
    if files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty)) {
        return Ok(());
    }
    outcome.diagnostics.clear();
    let (kind, settings) = columns(args, &folder, files, &analysis)?;
    let title = args.title.clone().unwrap_or_else(|| kind.words().to_owned());
    let head = format!(
        "+++\ntitle = {}\ntype = \"{kind}\"\ndate = {}\n",
        quoted(&title),
        chrono::Utc::now().date_naive()
    );

    let draft =
        ReportSource::parse(id, Source::new(name.clone(), format!("{head}{settings}+++\n")))?;
    let Some(report) = Report::read(&draft, &Store::new(archive), None, &mut outcome.diagnostics)
    else {
        outcome
            .summary
            .push("nothing was written; --type and --models choose another reading".to_owned());
        return Ok(());
    };
    let (tally, rows) = (PrintedTally::of_headline(&report), report.headline.row_tally().total);
    let total = if tally.unit == report.headline.plan.row_unit { "rows" } else { "cases" };
    let (counted_in, report_name) = (tally.unit.counted(tally.total), escape_markdown(id));
    let body = format!(
        "Across [{counted_in}](fig:{id}/{total}), Report #{report_name} reads {}.\n",
        tally.words()
    );
    init::create(&path, format!("{head}rows = {rows}\n{settings}+++\n\n{body}").as_bytes())?;
    outcome.summary.push(format!("wrote {name}: {}, {}", counted(rows, "row"), tally.words()));
    outcome.put("file", name.as_str());
    Ok(())
}

/// The folder's path below the receipts folder, with a slash at its end.
fn folder(args: &New, analysis: &Analysis) -> String {
    let Some(typed) = &args.folder else { return format!("report-{}/", args.id) };
    let inside = resolve(typed)
        .strip_prefix(resolve(&analysis.project.receipts.path))
        .map(slashed)
        .ok()
        .filter(|_| typed.is_dir());
    let folder = inside.unwrap_or_else(|| slashed(typed).replace('\\', "/"));
    if folder.is_empty() { folder } else { format!("{}/", folder.trim_end_matches('/')) }
}

/// The report's type, and its front matter from the columns on.
fn columns(
    args: &New,
    folder: &str,
    files: &[(String, FileKind)],
    analysis: &Analysis,
) -> Result<(ReportType, String), Fatal> {
    let receipts =
        |inside: &dyn Fn(&str) -> bool| -> Vec<&Receipt> {
            let matching = files.iter().filter(|(path, _)| inside(&path[folder.len()..]));
            matching
                .filter_map(|(_, kind)| {
                    if let FileKind::Receipt(receipt) = kind { Some(&**receipt) } else { None }
                })
                .collect()
        };
    let (direct, repeated) = (
        receipts(&|path| !path.contains('/')),
        receipts(&|path| path.starts_with("run-") && path.matches('/').count() == 1),
    );
    if !direct.is_empty() {
        receipt_columns(args, folder, "*.json", direct)
    } else if !repeated.is_empty() {
        receipt_columns(args, folder, "run-*/*.json", repeated)
    } else {
        trial_column(args, folder, files, analysis)
    }
}

fn column(name: &str, folder: &str, pattern: &str) -> String {
    let files = globset::escape(folder) + pattern;
    format!("\n[[column]]\nname = {}\nfiles = {}\n", quoted(name), quoted(&files))
}

/// One column of every trial file, for a folder without receipts.
fn trial_column(
    args: &New,
    folder: &str,
    files: &[(String, FileKind)],
    analysis: &Analysis,
) -> Result<(ReportType, String), Fatal> {
    let mut extensions = distinct(files.iter().map(|(path, _)| extension(path)));
    extensions.retain(|extension| ["csv", "tsv", "jsonl", "json"].contains(&extension.as_str()));
    if extensions.is_empty() {
        let name = analysis.ledger.facts.archive.name.join(folder);
        return Err(Diagnostic::error(
            Code::Usage,
            format!("{name} has no receipts or trial files"),
        )
        .help("name a folder inside the receipts folder: `driftpress new ID FOLDER`")
        .into());
    }
    let likely = if extensions == ["json"] {
        ReportType::InstrumentComparison
    } else {
        ReportType::DriftEval
    };
    let pattern = format!("**/*.{{{}}}", extensions.join(","));
    Ok((args.kind.unwrap_or(likely), column("log", folder, &pattern)))
}

/// One column for each model, oldest first.
fn receipt_columns(
    args: &New,
    folder: &str,
    pattern: &str,
    mut found: Vec<&Receipt>,
) -> Result<(ReportType, String), Fatal> {
    found.sort_by_key(|receipt| {
        (receipt.model_released.is_none(), receipt.model_released, &receipt.model)
    });
    let mut models = distinct(found.iter().map(|receipt| receipt.model.as_str()));
    if let Some(unknown) = args.models.iter().find(|model| !models.contains(&model.as_str())) {
        return Err(Fatal::usage(format!(
            "no receipt there is of {unknown}; they are of {}",
            listed(&models)
        )));
    }
    if !args.models.is_empty() {
        models = args.models.iter().map(String::as_str).collect();
    }
    let kind = args.kind.unwrap_or(ReportType::ReleaseDrift);
    let mut settings = String::new();
    let skills = |model: &str| {
        found.iter().filter(|r| r.model == model).map(|r| &r.skill).collect::<BTreeSet<_>>()
    };
    let is_pair = matches!(models[..], [from, to] if !skills(from).is_disjoint(&skills(to)));
    if kind == ReportType::ReleaseDrift && !is_pair {
        settings += "reading = \"lift\"\n";
    }
    if kind == ReportType::ReleaseDrift && found.iter().all(|receipt| receipt.answered_by_model) {
        settings += "rule = \"power\"\n";
    }
    if is_pair && args.models.is_empty() {
        settings += "\n# Check the order: a change is read from the first column to the second.";
    }
    for model in models {
        writeln!(settings, "{}model = {}", column(&segment(model), folder, pattern), quoted(model))
            .ok();
    }
    Ok((kind, settings))
}
