//! Inspect's logs.

use std::io::Write;

use serde_json::{Value, json};

use super::{cautions, empty, matching, scaffold, with_files_of};
use crate::support::tree;

/// A log of the task `quiz`, with a value of the scorer `match` for each sample.
fn log(model: &str, values: Value, accuracy: f64) -> Value {
    let samples = (1..).zip(values.as_array().unwrap());
    let samples = samples.map(
        |(id, value)| json!({ "id": id, "epoch": 1, "scores": { "match": { "value": value } } }),
    );
    let metrics = json!({ "accuracy": { "name": "accuracy", "value": accuracy } });
    json!({
        "status": "success",
        "eval": { "task": "quiz", "model": format!("aviary/{model}"), "created": "2026-06-01" },
        "results": { "scores": [{ "name": "match", "scorer": "match", "metrics": metrics }] },
        "samples": samples.collect::<Vec<_>>(),
    })
}

fn project_of(logs: &[Value]) -> crate::support::Project {
    let project = empty();
    for (number, log) in logs.iter().enumerate() {
        project.write(&format!("logs/{number}.json"), log.to_string().replace("\"nan\"", "NaN"));
    }
    project
}

#[test]
fn real_archives_give_each_scorer_under_its_reducer() {
    let project = with_files_of("inspect");
    scaffold(&project, "out", "paired")
        .has("1/skill/quiz", &[("arm/heron", "0.888888889"), ("delta", "0"), ("paired-cases", "3")])
        .has(
            "1/brief-pass_at_2/skill/quiz/arm",
            &[("heron", "0.555555556"), ("ibis", "0.888888889")],
        );
    assert!(!project.read("reports/1/index.md").contains("scores"));
    project.edit(
        "reports/1/index.md",
        "tool = \"inspect\"",
        "tool = \"inspect\"\nmetric = \"brief-pass_at_2\"",
    );
    project.run("check").says("0.333");
}

#[test]
fn words_are_numbers_as_inspect_makes_them_and_nan_is_a_lost_run() {
    let project =
        project_of(&[log("heron", json!(["C", "P", "N", "Yes", "0.5", "eh", "nan"]), 0.5)]);
    scaffold(&project, "logs", "leaderboard").has("1/model/heron", &[("score", "0.5")]);
    cautions(&project, "lost-draw", &["1 of 7 runs"]);
    cautions(&project, "tool-counting", &["“eh”"]);
}

#[test]
fn a_summary_that_the_samples_do_not_give_is_an_error_until_it_is_explained() {
    let project = project_of(&[log("heron", json!(["C", "I"]), 0.9)]);
    project.run("new 1 logs").fails(&["recompute-mismatch"]).says("states 0.9").says("give 0.5");
    assert!(tree(project.path("receipts")).is_empty());
    scaffold(&project, "logs --set 'mismatch=a sample was marked again'", "leaderboard")
        .has("1/model/heron", &[("score", "0.5")]);
    cautions(&project, "tool-counting", &["marked again", "states 0.9"]);
}

#[test]
fn the_headline_is_first_and_each_key_of_a_score_is_a_metric() {
    let mut log = log("heron", json!([{ "a": 1, "z": "I" }, { "a": 1, "z": "C" }]), 0.0);
    let score = |name, value| json!({ "name": name, "scorer": "match", "metrics": { "mean": { "name": "mean", "value": value } } });
    log["results"] = json!({ "scores": [score("a", 1.0), score("z", 0.5)], "headline": { "scorer": "match", "score": "z" } });
    scaffold(&project_of(&[log]), "logs", "leaderboard")
        .has("1/model/heron", &[("score", "0.5"), ("match-a", "1")]);
}

#[test]
fn a_metric_that_is_no_mean_is_shown_as_stated() {
    let mut log = log("heron", json!(["C", "I"]), 0.0);
    log["results"]["scores"][0]["metrics"] = json!({ "f1": { "name": "f1", "value": 0.8 } });
    let project = project_of(&[log]);
    scaffold(&project, "logs", "leaderboard")
        .has("1", &[("model/heron/score", "0.8"), ("measure", "match f1")]);
    cautions(&project, "stated-aggregate", &["as their files state"]);
}

#[test]
fn a_retry_takes_the_place_of_its_failed_log() {
    let mut failed = log("heron", json!(["C"]), 0.0);
    (failed["status"], failed["results"]) = ("error".into(), Value::Null);
    let project = project_of(&[
        failed,
        log("heron", json!(["I", "I"]), 0.0),
        log("ibis", json!(["C", "C"]), 1.0),
    ]);
    scaffold(&project, "logs", "paired")
        .has("1/skill/quiz/arm", &[("heron/pooled", "0/2"), ("ibis/pooled", "2/2")]);
    cautions(&project, "tool-counting", &["0.json: replaced by"]);
}

#[test]
fn a_scored_error_counts_unless_the_column_says_otherwise() {
    let mut log = log("heron", json!(["C", "I"]), 0.5);
    log["samples"][1]["error"] = json!({ "message": "timed out" });
    for (flag, score) in [("", "0.5"), ("--set errors=lost", "1")] {
        let project = project_of(std::slice::from_ref(&log));
        scaffold(&project, &format!("logs {flag}"), "leaderboard")
            .has("1/model/heron", &[("score", score)]);
        cautions(&project, "tool-counting", &["0.5 by Inspect, and 1 without them"]);
    }
}

#[test]
fn tasks_are_groups_and_two_runs_of_one_model_are_never_pooled() {
    let mut logs = [(json!(["C", "I"]), 0.5), (json!(["C", "C"]), 1.0), (json!(["I"]), 0.0)]
        .map(|(values, mean)| log("heron", values, mean));
    logs[0]["eval"]["model_generate_config"] = json!({ "temperature": 0 });
    logs[1]["eval"]["model_generate_config"] = json!({ "temperature": 1 });
    logs[2]["eval"]["task"] = "exam".into();
    let facts = scaffold(&project_of(&logs), "logs", "leaderboard");
    assert_eq!(matching(&facts, r"1/model/heron-temperature-0-\w+/group/quiz/score"), "0.5");
    assert_eq!(matching(&facts, r"1/model/heron-temperature-1-\w+/group/quiz/score"), "1");
    facts.has("1", &[("model/heron/group/exam/score", "0"), ("groups", "2")]);
}

#[test]
fn a_log_that_is_cut_short_is_never_passed_over() {
    let project = project_of(&[log("heron", json!(["C"]), 1.0)]);
    project.write("logs/logs.json", "{}");
    project.write("logs/1.json", &log("ibis", json!(["C"]), 1.0).to_string()[..90]);
    project.run("new 1 logs").cannot_run("invalid-evidence").says("stops short");
}

#[test]
fn the_hash_covers_the_scores_and_not_the_transcripts() {
    let mut log = log("heron", json!(["C", "I"]), 0.5);
    // Past the size from which a file is not parsed whole.
    log["samples"][0]["messages"] = json!([{ "content": "word ".repeat(2 << 20) }]);
    let project = project_of(&[log]);
    scaffold(&project, "logs", "leaderboard");
    project.run("publish 1").passes();
    project.edit("receipts/report-1/0.json", "word", "other");
    project.run("check").passes();
    project.edit("receipts/report-1/0.json", "\"I\"", "\"N\"");
    project.run("check").fails(&["unamended-change"]);
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused_unread() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("header.json", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"{}").unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    // The unpacked size, in the central directory.
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    let project = empty();
    project.write("a.eval", bytes);
    project.run("new 1 a.eval").cannot_run("limit-exceeded").says("1 GiB");
}
