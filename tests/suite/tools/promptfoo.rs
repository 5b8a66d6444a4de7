//! promptfoo's output.

use serde_json::{Value, json};

use super::{cautions, empty, matching, scaffold, with_files_of};

#[test]
fn a_real_file_has_its_repeats_as_runs_and_its_errors_as_failures() {
    let project = with_files_of("promptfoo");
    scaffold(&project, "out/out.json", "paired")
        .has(
            "1/skill/prompts",
            &[("paired-cases", "2"), ("arm/heron/pooled", "1/4"), ("arm/ibis/pooled", "2/4")],
        )
        .has("1/cost/skill/prompts/arm", &[("heron", "0.001"), ("ibis", "0.00125")]);
    cautions(
        &project,
        "tool-counting",
        &["heron: 2 of 4 runs; 0.25 by promptfoo, and 0.5 without them"],
    );
    project.edit("receipts/report-1/out.json", "\"testPassCount\":1", "\"testPassCount\":3");
    project.run("check").fails(&["recompute-mismatch"]).says("states 3").says("give 1");
}

#[test]
fn the_cache_is_a_smaller_doubt_than_few_cases_unless_time_is_the_headline() {
    let result = |place: usize| {
        json!({
            "promptIdx": place % 2, "testIdx": place / 2, "success": place > 0, "latencyMs": 10 + place,
            "testCase": { "vars": { "q": place / 2 } }, "response": { "cached": true },
            "provider": { "id": format!("model-{}", place % 2) },
        })
    };
    let project = empty();
    project.write("out.jsonl", String::from_iter((0..4).map(|it| format!("{}\n", result(it)))));
    scaffold(&project, "out.jsonl", "paired");
    let first = || project.run("check").json["diagnostics"][0]["code"].clone();
    cautions(&project, "tool-counting", &["promptfoo's cache", "4 of 4 runs"]);
    assert_eq!(first(), "few-cases");

    let settings = project.read("reports/1/index.md");
    let (settings, _) = settings.rsplit_once("+++").unwrap();
    project.write("reports/1/index.md", format!("{settings}metric = 'latency'\n+++\n"));
    assert_eq!(first(), "tool-counting");
}

/// With no group of repeats, as earlier versions wrote them.
#[test]
fn json_lines_of_providers_by_prompts_are_a_leaderboard_under_their_labels() {
    let systems = [
        ("small", "plain", 1),
        ("small", "polite", 2),
        ("large", "plain", 3),
        ("large", "polite", 0),
    ];
    let lines = (0..6).rev().flat_map(|test| {
        systems.iter().enumerate().map(move |(index, (provider, prompt, passes))| {
            let case = json!({ "description": format!("q{}", test / 2), "vars": { "q": test / 2 } });
            json!({
                "promptIdx": index, "testIdx": test, "success": test / 2 < *passes, "testCase": case,
                "provider": { "id": "file://model.js", "label": provider }, "prompt": { "label": prompt },
            })
        })
    });
    let project = empty();
    project.write("out.jsonl", lines.map(|line: Value| format!("{line}\n")).collect::<String>());
    let facts = scaffold(&project, "out.jsonl", "leaderboard");
    facts.has(
        "1",
        &[("models", "4"), ("cases", "3"), ("leader", "large / plain"), ("case/q0/score", "0.75")],
    );
    assert_eq!(matching(&facts, r"1/model/small-polite-\w+/score/pooled"), "4/6");
    project.run("new 2 report-1 --type paired").cannot_run("usage").says("--models");
    project.run("new 2 report-1 --models 'small / plain,large / plain'").passes();
    project.facts().has("2/skill/prompts", &[("delta", "0.666666667")]);
}

#[test]
fn results_with_no_indexes_are_told_apart_by_their_labels_or_refused() {
    let project = empty();
    let write = |second: &str| {
        let results =
            [("heron", 1, true), (second, 1, true), ("heron", 2, false), (second, 2, true)];
        let results = results.map(|(id, q, success)| {
            json!({ "provider": { "id": id }, "prompt": { "display": "say" }, "vars": { "q": q }, "success": success })
        });
        let table = json!({ "head": { "prompts": [{}, {}] } });
        let file = json!({ "results": { "results": results, "stats": { "successes": 3 }, "table": table } });
        project.write("out.json", file.to_string());
    };
    write("heron");
    project
        .run("new 1 out.json")
        .fails(&["invalid-evidence"])
        .says("do not tell its columns apart");
    write("ibis");
    scaffold(&project, "out.json", "paired").has("1/skill/prompts", &[("delta", "0.5")]);
}
