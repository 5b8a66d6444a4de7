//! `verify`: checks receipts alone, and lists each with what its page says.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::args::Verify;
use super::{Outcome, Session};
use crate::analysis::{Analysis, load_archive};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName, any_error};
use crate::files::{self, Walk};
use crate::project::Project;
use crate::reading::{Contrast, Label, OwnReason, OwnVerdict, Rule};
use crate::receipt::{self, Annotations, Archive, FileKind, Load, Receipt};
use crate::render::{ReceiptUses, said_of};
use crate::source::Source;
use crate::text::{counted, printable};

#[derive(Default)]
struct VerifiedFiles {
    receipts: Vec<(FileName, Arc<Receipt>)>,
    evidence: usize,
    faulty: usize,
    /// The project that they are all the receipts of, whose reports say how each is read.
    analysis: Option<Analysis>,
}

pub fn run(args: &Verify, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let diagnostics = &mut outcome.diagnostics;
    let mut found = find(args, session, diagnostics)?;
    if found.receipts.is_empty() && !any_error(diagnostics) {
        let error = Diagnostic::error(Code::NoMatch, "there is no receipt here to verify");
        diagnostics
            .push(error.note("a receipt is a .json file with `schema_version` and `receipt_hash`"));
    }

    let mut seen = HashSet::new();
    found.receipts.retain(|(_, receipt)| seen.insert(receipt.hash.clone()));
    let usages = found.analysis.as_ref().map(|analysis| ReceiptUses::of(&analysis.ledger));
    let mut listed = Vec::new();
    for (file, receipt) in &found.receipts {
        let lift = Contrast::lift(receipt, Rule::OWN);
        let own = OwnVerdict::from_lift(&lift);
        let answer = said_of(receipt, usages.as_ref());
        let line = format!("{}  {file}: {answer}", receipt.short_hash());
        outcome.text += &(printable(&line) + "\n");
        listed.push(serde_json::json!({
            "file": file.as_str(), "hash": receipt.hash, "skill": receipt.skill, "model": receipt.model, "verdict": own.label, "answer": answer,
        }));
        diagnostics.extend(gate(&args.fail_on, &lift, &own).map(|finding| finding.at(file)));
    }
    outcome.put("receipts", listed);
    let faulty =
        if found.faulty > 0 { format!("; {} failed", found.faulty) } else { String::new() };
    outcome.summary.push(format!(
        "verified {}{faulty}; passed over {}",
        counted(found.receipts.len(), "receipt"),
        counted(found.evidence, "other file")
    ));
    Ok(())
}

/// Verifies the paths that were named, or else the project's receipts, or else this folder.
fn find(
    args: &Verify,
    session: &Session,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<VerifiedFiles, Fatal> {
    let (global, selection) = (session.global, session.global.selection());
    let load = Load { publish: false, progress: session.progress };
    let mut found = VerifiedFiles::default();
    let mut paths: Vec<&Path> = args.paths.iter().map(AsRef::as_ref).collect();
    if paths.is_empty() {
        if global.receipts.is_none() && selection.find_root().is_some() {
            let project = Project::open(&selection)?;
            let archive = load_archive(&project, load, diagnostics);
            found.add_folder(&archive);
            // What is wrong with a report is for `check` to say.
            found.analysis = Some(Analysis::with_archive(project, archive, &mut Vec::new()));
            return Ok(found);
        }
        paths.push(global.receipts.as_deref().unwrap_or(Path::new(".")));
    }
    // Named paths need no project. If there is one, its `ignore` holds for its receipts folder.
    let project = Project::open(&selection).ok();
    for path in paths {
        let name = FileName::typed(path);
        if path.is_dir() {
            let owner = project
                .as_ref()
                .filter(|project| files::resolve(&project.receipts.path) == files::resolve(path));
            let ignore = owner.map(|project| &project.config.ignore);
            let walk = Walk { drafts: global.drafts, ignore, ..Walk::of(path, &name) };
            found.add_folder(&Archive::load(&walk, &Annotations::default(), load, diagnostics));
        } else {
            found.add_file(path, name, diagnostics);
        }
    }
    Ok(found)
}

/// What `--fail-on` makes of one receipt.
fn gate(fail_on: &[Label], lift: &Contrast, own: &OwnVerdict) -> Option<Diagnostic> {
    let (verdict, finding) = if fail_on.contains(&own.label) {
        (own.label, format!("reads {}", own.label.words()))
    } else if fail_on.contains(&Label::Regressed) && OwnVerdict::has_measured_regression(lift) {
        let finding = format!("has a case that regressed, although it reads {}", own.label.words());
        (Label::Regressed, finding)
    } else if own.label == Label::NotMeasured && !fail_on.is_empty() {
        let message = "this receipt is not measured, so --fail-on cannot fail it";
        let warning = Diagnostic::warning(Code::FailedVerdict, message);
        return Some(warning.notes(&own.reasons));
    } else {
        return None;
    };
    let receipt = &lift.to.receipt;
    let message = format!("{} on {} {finding}", receipt.skill, receipt.model);
    let mut error = Diagnostic::error(Code::FailedVerdict, message);
    error = match own.reason {
        OwnReason::NotMeasured(_) => error.notes(&own.reasons),
        OwnReason::Fell { .. } | OwnReason::NoSeparation { .. } => error,
        _ => error.note(own.reason.words()),
    };
    for case in &lift.cases {
        if case.result.verdict == verdict && verdict != Label::NoSeparation {
            let delta = case.result.delta.unwrap_or_default();
            error = error.note(format!("{}: {delta:+}", lift.id(case)));
        }
    }
    Some(error)
}

impl VerifiedFiles {
    fn add_folder(&mut self, archive: &Archive) {
        for (path, kind) in archive.files_under("") {
            match kind {
                FileKind::Receipt(receipt) => {
                    self.receipts.push((archive.name.join(path), Arc::clone(receipt)))
                }
                FileKind::Evidence => self.evidence += 1,
                FileKind::Faulty => self.faulty += 1,
            }
        }
    }

    fn add_file(&mut self, path: &Path, name: FileName, diagnostics: &mut Vec<Diagnostic>) {
        let mut own = Vec::new();
        let source =
            Source::read(path, name.clone(), Code::InvalidReceipt).map_err(|error| own.push(error));
        match source.ok().and_then(|source| receipt::verify(&source, &mut own)) {
            Some(receipt) => self.receipts.push((name, Arc::new(receipt))),
            None if any_error(&own) => self.faulty += 1,
            None => self.evidence += 1,
        }
        diagnostics.append(&mut own);
    }
}
