//! `new` on a placebo run and on skill-creator's results, and `init --empty`.

use serde_json::{Value, json};

use crate::reports::arms::{save, three_arms};
use crate::support::tree;
use crate::tools::{empty, scaffold};

fn benchmark() -> Value {
    let runs = [
        (1, "with_skill", 4, 4),
        (1, "without_skill", 1, 4),
        (2, "with_skill", 1, 2),
        (2, "without_skill", 1, 2),
    ];
    let runs = runs.map(|(case, arm, passed, total)| json!({ "eval_id": case, "configuration": arm, "run_number": 1, "result": { "passed": passed, "total": total } }));
    json!({ "metadata": { "skill_name": "pdf" }, "runs": runs })
}

#[test]
fn an_empty_project_builds_and_is_never_written_over() {
    let project = empty();
    let visible = tree(project.path("")).into_keys().filter(|name| !name.starts_with('.'));
    assert_eq!(Vec::from_iter(visible), ["driftpress.toml"]);
    project.run("build").passes();
    project.run("init --empty").cannot_run("usage");
}

#[test]
fn a_benchmark_becomes_a_report_and_a_checked_sentence_in_three_commands() {
    let project = empty();
    project.write("elsewhere/benchmark.json", benchmark().to_string());
    scaffold(&project, "elsewhere/benchmark.json", "paired");
    project.facts().has("1/skill/pdf", &[("delta", "0.375"), ("arm/without_skill/pooled", "2/6")]);
    project.write(
        "README.md",
        "With the skill, [5 of 6](fig:1/skill/pdf/arm/with_skill/pooled) checks pass.",
    );
    assert_eq!(project.run("build README.md").passes().about("unread-claim"), "");
    project.refuses(
        "subject-mismatch",
        &["Without the skill, [5 of 6](fig:1/skill/pdf/arm/with_skill/pooled) checks pass."],
    );
    project.edit("README.md", "5 of", "6 of");
    project.run("build README.md").fails(&["figure-mismatch"]).at("README.md:1");
}

#[test]
fn a_benchmark_whose_summary_is_not_that_of_its_runs_is_refused() {
    let (project, mut file) = (empty(), benchmark());
    file["run_summary"] = json!({ "with_skill": { "pass_rate": { "mean": 0.95 } } });
    project.write("benchmark.json", file.to_string());
    project.run("new 1 benchmark.json").fails(&["recompute-mismatch"]).says("0.95").says("0.75");
}

#[test]
fn nothing_is_left_behind_if_no_report_is_written() {
    let (project, mut twice) = (empty(), benchmark());
    twice["runs"][2]["eval_id"] = 1.into();
    project.write("benchmark.json", twice.to_string());
    project.run("new 1 benchmark.json").fails(&["invalid-evidence"]).says("is there twice");
    project.write("other.json", "{}");
    project.run("new 1 other.json").cannot_run("usage").says("where the scores are");
    assert!(tree(project.path("receipts")).is_empty() && tree(project.path("reports")).is_empty());
}

#[test]
fn the_arms_of_a_workspace_are_never_pooled() {
    let project = empty();
    let grade = |path: &str, passed: Value| {
        let each = passed
            .as_array()
            .unwrap()
            .iter()
            .map(|passed| json!({ "text": "x", "passed": passed }));
        project.write(path, json!({ "expectations": each.collect::<Vec<_>>() }).to_string());
    };
    for (folder, passed) in [
        ("1/a/with_skill", json!([false])),
        ("2/a/with_skill/run-1", json!([true, true])),
        ("2/a/with_skill/run-2", json!([null, null])),
        ("2/a/without_skill/run-1", json!([true, false])),
        ("2/b/with_skill", json!([true, null])),
        ("2/b/without_skill", json!([false, false])),
    ] {
        grade(&format!("pdf-workspace/iteration-{folder}/grading.json"), passed);
    }
    // Neither a file that a run was given nor an iteration with no gradings is a result.
    project.write("pdf-workspace/iteration-2/a/inputs/tsconfig.json", "// options\n{}");
    project.write("pdf-workspace/iteration-3/a/with_skill/run-1/timing.json", "{}");
    project.run("new 1 pdf-workspace --type instrument-comparison").cannot_run("usage");
    scaffold(&project, "pdf-workspace", "paired");
    project.facts().has(
        "1/skill/pdf",
        &[
            ("delta", "0.75"),
            ("arm/with_skill/pooled", "3/3"),
            ("arm/with_skill/lost-runs", "1/3"),
            ("arm/without_skill/pooled", "1/4"),
        ],
    );

    grade("receipts/flat/with_skill-1.json", json!([true]));
    grade("receipts/flat/without_skill-1.json", json!([false]));
    project.run("new 2 flat").cannot_run("usage").says("several arms");
}

#[test]
fn a_placebo_run_is_read_against_its_placebo() {
    let project = empty();
    save(&project, "run", &three_arms("alpha", "heron-2", &[[0.5, 0.9, 0.7]; 2]));
    scaffold(&project, "run", "placebo-control");
    assert!(project.read("reports/1/index.md").contains("1 below the placebo"));
    project.say("new 2 run --type skill-lift").exits(0).says("1 improved");
}
