//! The scaffold for a folder of receipts: one column for each model, oldest first.

use std::collections::BTreeSet;

use super::{New, Scaffold, column, quoted};
use crate::diagnostic::Fatal;
use crate::project::spec::ReportType;
use crate::receipt::{FileKind, Mode, Receipt};
use crate::text::{distinct, listed, segment};

/// Nothing if there is no receipt in the folder itself, or in `run-N` folders inside it.
pub fn scaffold(
    args: &New,
    folder: &str,
    files: &[(String, FileKind)],
    only: Option<&str>,
) -> Result<Option<Scaffold>, Fatal> {
    let receipts = |is_inside: fn(&str) -> bool| -> Vec<&Receipt> {
        let matching = files.iter().filter(|(path, _)| is_inside(&path[folder.len()..]));
        matching.filter_map(|(_, kind)| Some(&**kind.receipt()?)).collect()
    };
    let direct = receipts(|path| !path.contains('/'));
    let repeated = receipts(|path| path.starts_with("run-") && path.matches('/').count() == 1);
    if !direct.is_empty() {
        by_model(args, folder, only.unwrap_or("*.json"), direct).map(Some)
    } else if !repeated.is_empty() {
        by_model(args, folder, "run-*/*.json", repeated).map(Some)
    } else {
        Ok(None)
    }
}

fn by_model(
    args: &New,
    folder: &str,
    pattern: &str,
    mut found: Vec<&Receipt>,
) -> Result<Scaffold, Fatal> {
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
    let skills = |model: &str| {
        found.iter().filter(|r| r.model == model).map(|r| &r.skill).collect::<BTreeSet<_>>()
    };
    let is_pair = matches!(models[..], [from, to] if !skills(from).is_disjoint(&skills(to)));
    let has_placebo = found
        .iter()
        .any(|receipt| models.contains(&receipt.model.as_str()) && receipt.has_arm(Mode::Placebo));
    let (likely, why) = if has_placebo {
        (
            ReportType::PlaceboControl,
            "the receipts have a placebo arm; --type skill-lift reads the baseline",
        )
    } else if is_pair {
        (ReportType::ReleaseDrift, "the same skills were run on two models")
    } else {
        (
            ReportType::ReleaseDrift,
            "the folder has receipts; with no pair of models, it reads each one's lift",
        )
    };
    let kind = args.kind.unwrap_or(likely);

    let mut settings = String::new();
    if kind == ReportType::ReleaseDrift && !is_pair {
        settings += "reading = \"lift\"\n";
    }
    if kind == ReportType::ReleaseDrift && found.iter().all(|receipt| receipt.answered_by_model) {
        settings += "rule = \"power\"\n";
    }
    if kind == ReportType::Paired && has_placebo {
        settings += "arms = [\"placebo\", \"with-skill\"]\n";
    }
    let reads_each_alone =
        matches!(kind, ReportType::SkillLift | ReportType::PlaceboControl | ReportType::Paired);
    if is_pair && args.models.is_empty() && !reads_each_alone {
        settings += "\n# Check the order: a change is read from the first column to the second.";
    }
    for model in models {
        settings +=
            &format!("{}model = {}\n", column(&segment(model), folder, pattern), quoted(model));
    }
    Ok(Scaffold { kind, why: why.to_owned(), settings, notes: Vec::new() })
}
