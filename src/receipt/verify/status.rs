//! Checks what a run says of its own losses: `status`, `failed_case_count` and `fake_tool_calls`.

use super::cases::{COMPARED, CaseRows};
use super::format::Format;
use super::node::{Checked, Node};
use crate::json::Json;
use crate::receipt::mode::Mode;
use crate::receipt::verified::FakeToolCalls;

/// Whether the run is incomplete.
pub fn check_completeness(root: &Node, cases: &[CaseRows], format: Format) -> Checked<bool> {
    let run = root.get("run");
    let (status, stored_count) = (run.get("status"), run.get("failed_case_count"));
    let says_incomplete = status.optional_str()?.is_some_and(|status| status != "complete");

    // A lost placebo row fails no case, unless the run's scope asks for that arm.
    let expected = run.json.get("scope").get("expected_arms").items();
    let expects_placebo = expected.iter().any(|arm| arm.as_str() == Some("placebo"));
    let needed: &[Mode] = if expects_placebo { Mode::ALL } else { &COMPARED };
    let lost_rows = |case: &CaseRows| needed.iter().filter(|mode| case.is_lost(**mode)).count();
    let scored = || cases.iter().filter(|case| !case.is_judge_only());
    let failed = scored().filter(|case| lost_rows(case) > 0).count();

    // An importer sets no status.
    if failed > 0 && !says_incomplete && !format.imported && !format.without_scores {
        return Err(status.mismatch(&Json::String("incomplete".into())));
    }
    let by_old_rule = scored()
        .any(|case| case.excluded.is_none() && COMPARED.iter().any(|&mode| case.is_lost(mode)));
    if by_old_rule {
        stored_count.counts(scored().map(lost_rows).sum())?;
    } else {
        // The format leaves open whether a judge-only case can fail, or one that lost no row.
        let is_left_out = |case: &CaseRows| case.excluded.is_some() && !case.is_judge_only();
        let at_most = cases.iter().filter(|case| lost_rows(case) > 0 || is_left_out(case)).count();
        stored_count.is_within(failed, at_most)?;
        if !says_incomplete && stored_count.count()?.is_some_and(|count| count > 0) {
            return Err(status.mismatch(&Json::String("incomplete".into())));
        }
    }
    Ok(says_incomplete || failed > 0)
}

/// The fake tool calls that bear on the verdict: none, unless answers were captured as text.
pub fn check_fake_tool_calls(root: &Node, cases: &[CaseRows]) -> Checked<Vec<FakeToolCalls>> {
    let results = root.get("results");
    let block = results.get("fake_tool_calls");
    block.object()?;
    let is_text = root.json.get("run").get("capture").get("mode").as_str() == Some("text");
    let mut found = Vec::new();
    for &mode in Mode::ALL {
        let answers = || cases.iter().filter_map(|case| case.row(mode)).map(|row| &row.answers);
        let count = answers().map(|answers| answers.fake_tool_calls).sum();
        let draws = answers().map(|answers| answers.measured.len() + answers.lost).sum();
        let stored = block.get(mode.name());
        stored.object()?;
        stored.get("count").counts(count)?;
        stored.get("draws").counts(draws)?;
        if is_text && count > 0 {
            found.push(FakeToolCalls { mode, count, draws });
        }
    }
    Ok(found)
}
