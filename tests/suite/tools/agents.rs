//! SWE-bench, Terminal-Bench and plugin-eval.

use serde_json::json;

use super::{cautions, empty, matching, scaffold};

#[test]
fn swe_bench_is_over_all_instances_whether_or_not_they_were_judged() {
    let project = empty();
    let report = |resolved: &[&str], unresolved: &[&str], errors: &[&str]| {
        json!({
            "total_instances": 5, "resolved_instances": resolved.len(), "resolved_ids": resolved,
            "unresolved_ids": unresolved, "error_ids": errors, "empty_patch_ids": ["d"], "schema_version": 2,
        })
    };
    project.write("out/heron-2.5.first.json", report(&["a"], &["b", "e"], &["c"]).to_string());
    project.write("out/ibis.first.json", report(&["a", "b", "c"], &["e"], &[]).to_string());
    scaffold(&project, "out", "paired").has(
        "1/skill/SWE-bench",
        &[("arm/heron-2.5/pooled", "1/5"), ("arm/ibis/pooled", "3/5"), ("delta", "0.4")],
    );
    cautions(&project, "tool-counting", &["0.2 by SWE-bench, and 0.25 without them"]);
    project.edit(
        "receipts/report-1/ibis.first.json",
        "\"resolved_instances\":3",
        "\"resolved_instances\":4",
    );
    project.run("check").fails(&["recompute-mismatch"]);
}

#[test]
fn a_submission_to_swe_bench_needs_the_size_of_its_data_set() {
    let project = empty();
    project.write(
        "heron/results/results.json",
        json!({ "no_generation": ["c"], "resolved": ["a", "b"] }).to_string(),
    );
    project
        .run("new 1 heron/results/results.json")
        .fails(&["invalid-evidence"])
        .says("total = 500");
    scaffold(&project, "heron/results/results.json --set total=8", "leaderboard")
        .has("1/model/heron", &[("score/pooled", "2/8")]);
}

#[test]
fn terminal_bench_counts_a_trial_with_no_result_as_failed() {
    let project = empty();
    let trials = [("a", json!(true)), ("a", json!(false)), ("b", json!(null)), ("b", json!(true))];
    let trials = trials.map(|(task, resolved)| json!({ "task_id": task, "is_resolved": resolved }));
    project.write(
        "runs/one/results.json",
        json!({ "results": trials, "accuracy": 0.5, "n_resolved": 2 }).to_string(),
    );
    let metadata =
        json!({ "agent_name": "terminus", "model_name": "heron", "n_concurrent_trials": 4 });
    project.write("runs/one/run_metadata.json", metadata.to_string());
    project.write("runs/one/a/a.1-of-2/results.json", trials[0].to_string());
    let facts = scaffold(&project, "runs", "leaderboard");
    assert_eq!(matching(&facts, r"1/model/terminus-heron-\w+/score/pooled"), "2/4");
    facts.has("1", &[("cases", "2")]);
    cautions(&project, "tool-counting", &["0.5 by Terminal-Bench, and 0.75 without them"]);
}

#[test]
fn a_harbor_job_counts_an_exception_with_no_reward_as_failed() {
    let stats = json!({
        "metrics": [{ "mean": 0.5 }],
        "reward_stats": { "reward": { "1.0": ["a__x1", "b__x2"], "0.0": ["c__x3"] } },
        "exception_stats": { "AgentTimeoutError": ["b__x2", "d__x4"] },
    });
    let project = empty();
    project.write(
        "job/result.json",
        json!({ "n_total_trials": 4, "stats": { "evals": { "oracle__terminal-bench": stats } } })
            .to_string(),
    );
    scaffold(&project, "job", "leaderboard")
        .has("1/model/oracle", &[("score/pooled", "2/4"), ("case/d/score", "0")]);
}

#[test]
fn plugin_eval_counts_a_graded_run_that_timed_out_and_both_gaps_are_said() {
    let run = |passed: bool, error: Option<&str>| json!({ "score": u8::from(passed), "passed": passed, "error": error, "graders": [{ "name": "done", "passed": passed }] });
    let (pass, fail, late) = (run(true, None), run(false, None), run(false, Some("timed out")));
    let file = json!({
        "suite": { "plugins": [{ "name": "pdf" }] },
        "cases": [{
            "name": "c1",
            "arms": { "with": [pass, late], "without": [pass, pass, pass, fail] },
            "aggregates": { "score": 0.5, "passRate": 0.5, "scoreWithout": 0.75, "passRateWithout": 0.75 },
        }],
    });
    for (flag, kind, key) in [
        ("", "paired", "delta"),
        ("--type instrument-comparison", "instrument-comparison", "case/c1/delta"),
    ] {
        let project = empty();
        project.write("result.json", file.to_string());
        scaffold(&project, &format!("result.json {flag}"), kind)
            .has("1/skill/pdf", &[(key, "-0.25")]);
        cautions(&project, "tool-counting", &["−0.25 by plugin-eval, and +0.25 without them"]);
    }
}
