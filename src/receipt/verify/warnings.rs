//! What the format allows but no honest run has been seen to write. Each kind is warned of once.

use super::format::Format;
use super::node::Node;
use super::row::Row;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::receipt::band::Spread;
use crate::receipt::mode::Mode;

pub fn warnings(root: &Node, rows: &[Row], format: Format) -> impl Iterator<Item = Diagnostic> {
    let judgings = root.json.get("run").get("judge").get("samples").as_f64();
    let sampled =
        || rows.iter().filter(|row| row.band.is_some_and(|band| band.spread != Spread::None));
    // The samples of an import, or of a row that tests scored, are not the judge's.
    let mut judged = sampled().filter(|row| !format.imported && !row.is_executed());
    let found = [
        sampled().find_map(missing_mean),
        judged.find_map(|row| wrong_sample_count(row, judgings)),
        two_sample_counts(root, judgings),
        more_cases_than_the_suite(root, rows),
    ];
    found.into_iter().flatten()
}

fn warning(code: Code, node: &Node, predicate: &str) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, code, ..node.invalid(predicate) }
}

fn missing_mean(row: &Row) -> Option<Diagnostic> {
    let is_missing = row.node.json.get("mean").is_null();
    is_missing.then(|| warning(Code::EmptyField, &row.node, "has samples, but no `mean`"))
}

fn wrong_sample_count(row: &Row, judgings: Option<f64>) -> Option<Diagnostic> {
    let mut counts = row.answers.measured.iter().map(|draw| draw.samples.len());
    let last = row.answers.measured.last()?.samples.len();
    let hashes = row.node.json.get("judge_sample_hashes").items().len();
    let predicate = if let Some(all) = judgings
        && let Some(count) = counts.find(|count| *count as f64 != all)
    {
        format!("has an answer with {count} samples, but `run.judge.samples` is {all}")
    } else if hashes > 0 && hashes != last {
        format!("has {last} samples, but {hashes} sample hashes")
    } else {
        return None;
    };
    Some(warning(Code::InconsistentCount, &row.node, &predicate))
}

fn two_sample_counts(root: &Node, judgings: Option<f64>) -> Option<Diagnostic> {
    let run = root.get("run");
    let counts = run.get("counts");
    let stored = counts.get("judge_samples_per_generation");
    let (count, judgings) = stored.json.as_f64().zip(judgings)?;
    let predicate = format!("is {count}, but `run.judge.samples` is {judgings}");
    (count != judgings).then(|| warning(Code::InconsistentCount, &stored, &predicate))
}

fn more_cases_than_the_suite(root: &Node, rows: &[Row]) -> Option<Diagnostic> {
    let ran = rows.iter().filter(|row| row.mode == Some(Mode::WithSkill)).count();
    let suite = root.get("suite");
    let stored = suite.get("case_count");
    if stored.json.as_f64()? >= ran as f64 {
        return None;
    }
    Some(warning(
        Code::InconsistentCount,
        &stored,
        &format!("is less than the {ran} cases that ran"),
    ))
}
