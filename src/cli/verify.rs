//! `verify`: checks receipts, with or without a project, and lists each one's own verdict.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::args::Verify;
use super::{Outcome, Session};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName, any_error};
use crate::files::Walk;
use crate::project::Project;
use crate::reading::{Contrast, Label, OwnVerdict, Rule};
use crate::receipt::{self, Archive, Held, Load, Receipt};
use crate::source::Source;
use crate::text::{counted, printable};

#[derive(Default)]
struct VerifiedFiles {
    receipts: Vec<(FileName, Arc<Receipt>)>,
    evidence: usize,
    faulty: usize,
}

pub fn run(args: &Verify, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let diagnostics = &mut outcome.diagnostics;
    let mut found = verify_paths(args, session, diagnostics)?;
    if found.receipts.is_empty() && !any_error(diagnostics) {
        let error = Diagnostic::error(Code::NoMatch, "there is no receipt here to verify");
        diagnostics
            .push(error.note("a receipt is a .json file with `schema_version` or `receipt_hash`"));
    }

    let mut seen = HashSet::new();
    found.receipts.retain(|(_, receipt)| seen.insert(receipt.hash.clone()));
    let mut listed = Vec::new();
    for (file, receipt) in &found.receipts {
        let lift = Contrast::lift(receipt, Rule::OWN);
        let own = OwnVerdict::from_lift(&lift);
        outcome.text +=
            &format!("{}  {:<16}  {}\n", receipt.short_hash(), own.label, printable(file.as_str()));
        listed.push(serde_json::json!({
            "file": file.as_str(), "hash": receipt.hash, "skill": receipt.skill, "model": receipt.model, "verdict": own.label,
        }));
        diagnostics.extend(
            failed_verdict(&args.fail_on, receipt, &lift, &own).map(|found| found.at(file)),
        );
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

/// Verifies the files and folders that were named, or else the project's receipts.
fn verify_paths(
    args: &Verify,
    session: &Session,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<VerifiedFiles, Fatal> {
    let global = session.global;
    let load = Load { publish: false, progress: session.progress };
    let mut found = VerifiedFiles::default();
    let mut paths: Vec<&Path> = args.paths.iter().map(AsRef::as_ref).collect();
    if paths.is_empty() {
        if global.receipts.is_none() && global.selection().find_root().is_some() {
            let project = Project::open(&global.selection())?;
            found.add(&Archive::load(&project.walk(&project.receipts), load, diagnostics));
        } else {
            paths.push(global.receipts.as_deref().unwrap_or(Path::new(".")));
        }
    }
    for path in paths {
        let name = FileName::typed(path);
        if path.is_dir() {
            let walk = Walk {
                folder: path,
                name: &name,
                allowed: &[],
                drafts: global.drafts,
                hidden: false,
            };
            found.add(&Archive::load(&walk, load, diagnostics));
            continue;
        }
        let mut own = Vec::new();
        let source =
            Source::read(path, name.clone(), Code::InvalidReceipt).map_err(|error| own.push(error));
        match source.ok().and_then(|source| receipt::verify(&source, &mut own)) {
            Some(receipt) => found.receipts.push((name, Arc::new(receipt))),
            None if any_error(&own) => found.faulty += 1,
            None => found.evidence += 1,
        }
        diagnostics.append(&mut own);
    }
    Ok(found)
}

/// What `--fail-on` has to say of a receipt.
fn failed_verdict(
    fail_on: &[Label],
    receipt: &Receipt,
    lift: &Contrast,
    own: &OwnVerdict,
) -> Option<Diagnostic> {
    let mut notes = own.reasons.clone();
    let found = if fail_on.contains(&own.label) {
        for case in &lift.cases {
            if case.result.verdict == own.label && own.label != Label::NoSeparation {
                notes.push(format!(
                    "{}: {:+}",
                    lift.id(case),
                    case.result.delta.unwrap_or_default()
                ));
            }
        }
        let message = format!("{} on {} reads {}", receipt.skill, receipt.model, own.label.words());
        Diagnostic::error(Code::FailedVerdict, message)
    } else if own.label == Label::NotMeasured && !fail_on.is_empty() {
        let message = "this receipt is not measured, so --fail-on cannot fail it";
        Diagnostic::warning(Code::FailedVerdict, message)
    } else {
        return None;
    };
    Some(notes.into_iter().fold(found, Diagnostic::note))
}

impl VerifiedFiles {
    fn add(&mut self, archive: &Archive) {
        for (path, held) in archive.files_under("") {
            match held {
                Held::Receipt(receipt) => {
                    self.receipts.push((archive.name.join(path), Arc::clone(receipt)))
                }
                Held::Evidence => self.evidence += 1,
                Held::Faulty => self.faulty += 1,
            }
        }
    }
}
