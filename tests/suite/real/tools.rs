//! `new` alone on other tools' files, in `cases/tools/` and `other-tools/`. The values are the tools' own.

use super::{data, text};
use crate::support::{Outcome, Project};
use crate::tools::{cautions, empty, matching, scaffold};

#[track_caller]
fn new(path: &str, flags: &str, kind: &str) -> (Project, Outcome) {
    let project = empty();
    let facts =
        scaffold(&project, &format!("'{}' {flags}", data(&format!("../{path}")).display()), kind);
    (project, facts)
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn inspect_logs_give_inspects_figures() {
    for (folder, a, b) in [
        ("plain", "0.5", "0.625"),
        ("eval-zip", "1", "0"),
        ("pass-at", "1", "0.6"),
        ("two-scorers", "0", "1"),
        ("nan", "1", "1"),
        ("dict", "1", "1"),
        ("retry", "0", "1"),
        ("score-on-error", "0.5", "0.5"),
    ] {
        let (_, facts) = new(&format!("cases/tools/inspect/{folder}"), "", "paired");
        facts.has("1/skill/quiz/arm", &[("a", a), ("b", b)]);
        match folder {
            "nan" => facts.has("1/skill/quiz", &[("arm/b/lost-runs", "1/4")]),
            "dict" => facts.has("1/check-short/skill/quiz", &[("arm/a", "0.5")]),
            _ => &facts,
        };
    }
    for (folder, score) in [("one-yes", "0.75"), ("one-partial", "0.625")] {
        new(&format!("cases/tools/inspect/{folder}"), "", "leaderboard")
            .1
            .has("1/model/a", &[("score", score)]);
    }
    let (project, facts) = new("other-tools/inspect_ai", "", "leaderboard");
    facts.has("1/model/gpt-4o-mini", &[("score/pooled", "2/3")]);
    cautions(&project, "partial-evidence", &["cancelled"]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn promptfoo_and_plugin_eval_give_their_own_figures() {
    let (_, facts) = new("cases/tools/promptfoo/repeat.json", "", "paired");
    facts.has("1/skill/tone", &[("paired-cases", "3"), ("verdict", "no-separation")]);
    assert_eq!(matching(&facts, r"1/skill/tone/arm/good[\w-]+/pooled"), "30/30");
    let (_, facts) = new("cases/tools/promptfoo/grid.json", "", "leaderboard");
    for (system, count) in [
        ("small-plain", "2/5"),
        ("small-good", "4/5"),
        ("large-plain", "5/5"),
        ("large-good", "5/5"),
    ] {
        assert_eq!(matching(&facts, &format!(r"1/model/{system}[\w-]+/score/pooled")), count);
    }
    for file in ["one.jsonl", "errors.json"] {
        let (project, facts) = new(&format!("cases/tools/promptfoo/{file}"), "", "paired");
        let count = |arm: &str| matching(&facts, &format!(r"1/skill/\w+/arm/{arm}[\w-]+/pooled"));
        assert_eq!([count("plain"), count("good")], ["2/5", "4/5"]);
        if file == "errors.json" {
            cautions(&project, "tool-counting", &["1 of 5 runs; 0.8 by promptfoo, and 1 without"]);
        }
    }
    let (project, facts) = new("cases/tools/plugin-eval/timed-out.json", "", "paired");
    facts.has("1/skill/p", &[("delta", "-0.333333333"), ("verdict", "not-measured")]);
    cautions(&project, "tool-counting", &["−0.33 by plugin-eval, and +0.33 without"]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn benchmarks_of_three_shapes_need_no_mapping() {
    let pooled =
        |with, without| [("arm/with_skill/pooled", with), ("arm/without_skill/pooled", without)];
    new("other-tools/AI_PM_Skills", "", "paired")
        .1
        .has("1/skill/hplan", &pooled("54/54", "48/54"))
        .has("1/skill/hplan", &[("paired-cases", "10"), ("arm/without_skill", "0.88")]);
    new("other-tools/cleaver", "", "paired")
        .1
        .has("1/skill/benchmark", &pooled("143/168", "53/165"))
        .has("1/skill/benchmark", &[("paired-cases", "17"), ("arm/with_skill", "0.838235294")]);
    new("other-tools/claude-skill-pencil-reader", "", "paired")
        .1
        .has("1/skill/benchmark/arm", &[("with_skill", "0.9375"), ("without_skill", "0.9375")])
        .has(
            "1/duration_ms/skill/benchmark/arm",
            &[("with_skill", "53849.25"), ("without_skill", "91064.25")],
        );
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn lm_eval_results_are_shown_as_stated_beside_samples_that_were_cut() {
    let (project, facts) = new("other-tools/pyFade", "", "leaderboard");
    let own = |key: &str| matching(&facts, &format!(r"1/model/gemma3-12b-u1-\w+/{key}"));
    assert_eq!([own("score"), own("score/stderr")], ["0.75", "0.043519414"]);
    let flexible = "exact_match-flexible-extract";
    assert_eq!([own(flexible), own(&format!("{flexible}/stderr"))], ["0.78", "0.04163332"]);
    cautions(&project, "partial-evidence", &["0.75 is stated for 100", "for 3 documents"]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_win_column_of_an_unedited_readme_is_checked() {
    let (project, facts) = new("other-tools/llmmath/multiplication.json", "", "leaderboard");
    facts.has("1", &[("models", "52")]);
    assert_eq!(matching(&facts, r"1/model/openai-o3-\w+/score/pooled"), "6/7");
    project.write("README.md", text("../other-tools/llmmath/README.md"));
    let in_table = |outcome: &Outcome| {
        let lines = outcome.errors().into_iter().map(|error| error["line"].as_u64().unwrap());
        lines.filter(|line| (17..=66).contains(line)).collect::<Vec<_>>()
    };
    let outcome = project.run("build README.md");
    assert!(outcome.figures()[0] >= 50 && in_table(&outcome).is_empty());
    project.edit(
        "README.md",
        "openai/gpt-4o                            | 71%",
        "openai/gpt-4o | 86%",
    );
    assert_eq!(in_table(&project.run("build README.md")), [25]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn aiders_rate_and_its_ratio_of_costs_can_be_cited() {
    let (project, facts) = new("other-tools/aider/r1_architect.yml", "", "leaderboard");
    facts.has("1/model/o1", &[("score", "61.7"), ("total_cost", "186.4958")]);
    let both = "1/model/R1-Sonnet-5a63f34c";
    let rate = |text| format!("R1+Sonnet has set a new SOTA of [{text}](fig:{both}/score).");
    let ratio = |text| {
        format!(
            "They achieve this at [{text}](fig:ratio(1/model/o1/total_cost,{both}/total_cost)) less cost."
        )
    };
    project.accepts(&[&rate("64.0%"), &ratio("14X")]);
    project.refuses("figure-mismatch", &[&rate("64.9%"), &ratio("12X")]);
    new("other-tools/aider/polyglot_leaderboard.yml", "", "leaderboard")
        .1
        .has("1", &[("models", "69")]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn flags_settle_a_table_that_has_many_numbers() {
    let variants = r#"$[?@.variant_id=="T1_serif"||@.variant_id=="T3_sans"]"#;
    let flags = format!(
        "--set value=delta_fav --set unit=number --set group=gate --set run=variant_id --set records={variants}"
    );
    let (project, _) = new("other-tools/thinkingtype", &flags, "leaderboard");
    project.accepts(&["It is [+0.131](fig:1/model/anthropic/group/moderation/score)."]);
}
