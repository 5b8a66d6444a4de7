//! lm-evaluation-harness's results and samples.

use serde_json::json;

use super::{cautions, empty, scaffold, with_files_of};
use crate::support::{Project, tree};

const FIGURES: [(&str, &str); 3] =
    [("score", "0.125"), ("group/sums/score", "0.333333333"), ("group/words/acc_norm", "0.4")];

fn file(project: &Project, start: &str) -> String {
    let name = tree(project.path("out")).into_keys().find(|name| name.starts_with(start));
    format!("out/{}", name.unwrap())
}

#[test]
fn real_samples_are_the_cases_and_subtasks_are_groups() {
    let project = with_files_of("lm-eval");
    scaffold(&project, "out", "leaderboard")
        .has("1/model/heron", &FIGURES)
        .has("1", &[("cases", "8")]);
    project.edit(&file(&project, "samples_words"), "\"acc\": 0.0", "\"acc\": 1.0");
    project.run("new 2 out").fails(&["recompute-mismatch"]);
}

/// The mean of the two groups would be 0.167.
#[test]
fn without_all_samples_the_figures_are_the_stated_ones_with_the_weights_of_the_harness() {
    let project = with_files_of("lm-eval");
    let words = file(&project, "samples_words");
    project.write(&words, project.read(&words).lines().next().unwrap());
    let facts = scaffold(&project, "out", "leaderboard");
    facts.has("1/model/heron", &FIGURES).has("1/model/heron", &[("score/stderr", "0.11785113")]);
    cautions(&project, "partial-evidence", &["disagree", "0.4 is stated for 5", "for 1 document"]);
    project.edit(&file(&project, "results"), "\"acc,none\":0.125", "\"acc,none\":0.25");
    project.run("new 2 out").fails(&["recompute-mismatch"]).says("states 0.25").says("give 0.125");
}

#[test]
fn each_filter_is_a_metric_and_a_missing_figure_is_not_made_up_from_another() {
    let project = empty();
    for (model, strict, flexible) in [("heron", json!(0.5), 0.7), ("ibis", json!("N/A"), 0.9)] {
        let results = json!({
            "results": { "sums": { "em,strict": strict, "em_stderr,strict": 0.1, "em,flexible": flexible } },
            "configs": { "sums": { "filter_list": [{ "name": "strict" }, { "name": "flexible" }] } },
            "n-shot": { "sums": 5 },
            "model_name": model,
        });
        project
            .write(&format!("out/{model}/results_2026-06-01T10-00-00.json"), results.to_string());
    }
    scaffold(&project, "out", "leaderboard").has(
        "1/model",
        &[
            ("heron/score", "0.5"),
            ("heron/em-flexible", "0.7"),
            ("ibis/verdict", "not-measured"),
            ("ibis/em-flexible", "0.9"),
        ],
    );
}

/// As version 0.3 wrote them.
#[test]
fn earlier_results_are_named_by_their_arguments_and_a_loss_ranks_from_the_lowest() {
    let project = empty();
    for (model, bits) in [("heron", 0.9), ("ibis", 0.7)] {
        let results = json!({
            "results": { "prose": { "bits_per_byte": bits, "word_perplexity": 30.0 } },
            "versions": { "prose": 1 },
            "config": { "model": "hf-causal", "model_args": format!("dtype=half,pretrained={model}") },
        });
        project.write(&format!("out/{bits}.json"), results.to_string());
    }
    scaffold(&project, "out", "leaderboard")
        .has("1", &[("leader", "ibis"), ("model/heron/score", "0.9")]);
}
