//! What the format allows but no honest run has been seen to write. Each kind is warned of once.

use super::node::Node;
use super::rows::Row;
use super::{Mode, Spread};
use crate::diagnostic::{Code, Diagnostic, Severity};

pub(super) fn warnings(root: &Node, rows: &[Row]) -> Vec<Diagnostic> {
    let warning = |code, node: &Node, predicate: &str| Diagnostic {
        severity: Severity::Warning,
        code,
        ..node.invalid(predicate)
    };
    let sampled =
        || rows.iter().filter(|row| row.arm.band.is_some_and(|band| band.spread != Spread::None));
    let blank = sampled().find(|row| row.node.json.get("mean").is_null());
    let blank = blank.map(|row| warning(Code::EmptyField, &row.node, "has samples, but no `mean`"));

    let judgings = root.json.get("run").get("judge").get("samples").as_f64();
    let short = sampled().find_map(|row| {
        let hashes = row.node.json.get("judge_sample_hashes").items().len();
        let (mut counts, last) = (
            row.arm.draws.iter().map(|draw| draw.samples.len()),
            row.arm.draws.last()?.samples.len(),
        );
        let predicate = match judgings
            .and_then(|all| Some((counts.find(|count| *count as f64 != all)?, all)))
        {
            Some((count, all)) => {
                format!("has an answer with {count} samples, but `run.judge.samples` is {all}")
            }
            None if hashes > 0 && hashes != last => {
                format!("has {last} samples, but {hashes} sample hashes")
            }
            None => return None,
        };
        Some(warning(Code::InconsistentCount, &row.node, &predicate))
    });

    let (suite, cases) =
        (root.get("suite"), rows.iter().filter(|row| row.mode == Some(Mode::WithSkill)).count());
    let stated = suite.get("case_count");
    let surplus = stated.json.as_f64().is_some_and(|stated| stated < cases as f64);
    let surplus = surplus.then(|| {
        warning(
            Code::InconsistentCount,
            &stated,
            &format!("is less than the {cases} cases that ran"),
        )
    });
    [blank, short, surplus].into_iter().flatten().collect()
}
