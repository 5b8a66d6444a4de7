//! Receipts of later runners and of importers, and the files that lie beside them.

use serde_json::{Value, json};
use simulator::{Arm, Case, Import, Later, Loss, Run};

use crate::support::{Outcome, Project, run_of};

const FILE: &str = "receipts/a.json";

pub fn flat(score: f64) -> Arm {
    Arm::draws(&[score; 3])
}

pub fn lost_row() -> Arm {
    Arm(Vec::new()).losing(3)
}

/// A run with a case `c1`, `c2`… for each baseline and with-skill arm.
pub fn later<const N: usize>(arms: [(Arm, Arm); N]) -> Later {
    let cases =
        (1..).zip(arms).map(|(n, (without, with))| Case::new(&format!("c{n}"), without, with));
    Later::new(Run::new("alpha", "heron-2", cases.collect()))
}

/// Two cases that rise, from 0.2 to 0.8 and from 0.4 to 0.9, and a third.
fn rising_and(baseline: Arm, with_skill: Arm) -> Later {
    later([(flat(0.2), flat(0.8)), (flat(0.4), flat(0.9)), (baseline, with_skill)])
}

fn thirds() -> Import {
    let cases = vec![
        ("c1", vec![0.0; 3], vec![0.0, 1.0 / 3.0, 2.0 / 3.0]),
        ("c2", vec![0.5, 0.5, 0.0], vec![1.0; 3]),
    ];
    Import { cases, ..Import::default() }
}

/// A project with one receipt, which verifies without a warning.
pub struct One {
    pub project: Project,
    receipt: Value,
    facts: Outcome,
}

impl One {
    #[track_caller]
    pub fn new(receipt: Value) -> Self {
        let project = Project::new();
        project.write(FILE, simulator::pretty(&receipt));
        assert_eq!(project.run("verify").passes().diagnostics(), [] as [Value; 0]);
        let facts = project.run("facts r").passes();
        Self { project, receipt, facts }
    }

    fn address(&self) -> String {
        format!("r/{}", self.receipt["receipt_hash"].as_str().unwrap())
    }

    #[track_caller]
    pub fn has(self, facts: &[(&str, &str)]) -> Self {
        self.facts.has(&self.address(), facts);
        self
    }

    #[track_caller]
    pub fn publishes(self, file: &str, words: &[&str]) -> Self {
        self.project.run("build").passes();
        let text = self.project.built(&format!("{}/{file}", self.address()));
        for words in words {
            assert!(text.contains(words), "no {words:?} in {text}");
        }
        self
    }

    /// Each edit, made alone and resealed, gives one error with those words in it.
    #[track_caller]
    fn refuses(self, edits: &[(&str, Value, &str)]) -> Self {
        for (pointer, value, words) in edits {
            let mut forged = self.receipt.clone();
            let (parent, last) = pointer.rsplit_once('/').unwrap();
            forged.pointer_mut(parent).unwrap()[last] = value.clone();
            simulator::seal(&mut forged);
            self.project.write("forged.json", forged.to_string());
            let outcome = self.project.run("verify forged.json");
            assert_eq!(outcome.errors().len(), 1, "{pointer}");
            outcome.says(words);
        }
        self
    }
}

#[test]
fn companions_and_other_tools_files_are_evidence() {
    let receipt = run_of("alpha", "heron-2", &[(0.5, 0.8)]).receipt();
    let (hash, project) = (receipt["receipt_hash"].clone(), One::new(receipt.clone()).project);
    let (skill, suite) = (&receipt["skill"], &receipt["suite"]);
    for (name, file) in [
        ("a.surface", json!({ "receipt": "a.json", "receipt_hash": hash })),
        (
            "a.summary",
            json!({ "format": "driftproof/summary", "receipt_hash": hash, "skill": skill, "suite": suite }),
        ),
        ("transcripts/index", json!({ "receipt_hash": hash, "entries": [] })),
        ("sealed", json!({ "schema": "another/1", "receipt_hash": hash, "rows": [] })),
        (
            "tool",
            json!({ "schema_version": "1.0", "results": { "cases": [] }, "run": { "id": 1 } }),
        ),
    ] {
        project.write(&format!("receipts/{name}.json"), file.to_string());
    }
    project.say("verify").exits(0).says("verified 1 receipt; passed over 5 other files");
    project.run("build").passes();
}

#[test]
fn a_receipt_that_lost_a_part_is_still_a_receipt() {
    let receipt = run_of("alpha", "heron-2", &[(0.5, 0.8)]).receipt();
    let parts = ["results", "schema_version", "receipt_hash", "run", "skill"];
    let project = Project::bare();
    for (place, first) in parts.iter().enumerate() {
        for second in &parts[place..] {
            if (*first, *second) == ("schema_version", "receipt_hash") {
                continue;
            }
            let mut damaged = receipt.clone();
            damaged.as_object_mut().unwrap().retain(|key, _| key != first && key != second);
            project.write(&format!("{first}-{second}.json"), damaged.to_string());
        }
    }
    project.say("verify").exits(1).says("verified 0 receipts; 14 failed; passed over 0");
}

#[test]
fn ignored_files_are_not_read() {
    let project = Project::small();
    for path in ["old/cache.json", "scratch/deep/b.json", "x/y/log.tmp.json"] {
        project.write(&format!("receipts/{path}"), "{ broken");
    }
    project.run("check").fails(&["invalid-receipt"; 3]);
    project.configure(r#"ignore = ["*/cache.json", "./scratch/", "**/*.tmp.json"]"#);
    for command in ["build", "verify", "verify receipts", "verify --receipts receipts"] {
        project.run(command).passes();
    }
    project.run("verify receipts/old/cache.json").fails(&["invalid-receipt"]);

    project.edit("driftpress.toml", "*/cache.json", "old");
    project.run("check").fails(&["no-match"; 2]).says("`ignore`");
    for (old, new, words) in
        [("\"old\"", "\"../a\"", "not a path below"), ("../a", "a[", "not a glob")]
    {
        project.edit("driftpress.toml", old, new);
        project.run("check").cannot_run("invalid-config").says(words);
    }
}

#[test]
fn a_case_that_lost_a_row_is_left_out_of_both_arms() {
    let list = "/results/aggregates/excluded_cases";
    let entry = |id: &str| json!({ "id": id, "modes": ["baseline"] });
    One::new(rising_and(lost_row(), flat(0.1)).receipt())
        .has(&[("with-skill", "0.85±0.070711"), ("paired-lift", "-"), ("verdict", "not-measured")])
        .publishes("index.html", &["In no aggregate or verdict: one of its arms has no result"])
        .refuses(&[
            (list, Value::Null, "with_skill.case_count` is 2, but the raw data gives 3"),
            (list, json!([]), "excluded_cases` lacks case c3"),
            (list, json!([entry("c3"), entry("c1")]), "excluded_cases[1]` leaves out case c1"),
            (list, json!([entry("c3"), entry("c3")]), "second time"),
            (list, json!([entry("c3"), entry("c9")]), "excluded_cases[1].id`"),
            (&format!("{list}/0/modes"), json!(["with_skill"]), "excluded_cases[0].modes`"),
            ("/run/status", json!("complete"), "`run.status`"),
            ("/comparison/delta", json!(0.3), "`comparison.delta`"),
        ]);
    One::new(rising_and(lost_row(), lost_row()).receipt()).refuses(&[(
        "/run/failed_case_count",
        json!(2),
        "is 2, but the raw data gives 1",
    )]);
    One::new(later([(lost_row(), flat(0.5))]).receipt()).has(&[("lift", "-")]).refuses(&[
        ("/results/aggregates/baseline/mean_score", json!(0), "baseline.mean_score`"),
        ("/comparison/delta_uncertainty_unavailable", json!("single_case"), "no_cases"),
    ]);
}

#[test]
fn by_the_old_rule_rows_are_counted_and_an_empty_arm_is_zero() {
    let lost = || Arm(Vec::new()).losing(1);
    let run = |with_skill| Run::new("alpha", "heron-2", vec![Case::new("c1", lost(), with_skill)]);
    One::new(run(lost()).receipt()).has(&[("lift", "-"), ("baseline", "-")]).refuses(&[
        ("/run/failed_case_count", json!(1), "is 1, but the raw data gives 2"),
        ("/results/aggregates/baseline/mean_score", json!(0.1), "baseline.mean_score`"),
    ]);
    let receipt = run(Arm::at(0.8)).receipt();
    assert_eq!(receipt["comparison"]["delta"], 0.8);
    One::new(receipt).has(&[("lift", "-")]).refuses(&[("/comparison/delta", json!(0), "delta`")]);
}

#[test]
fn a_case_that_was_judged_two_ways_is_in_no_verdict() {
    let run = Later { other_rubric: Some(("c3", "baseline")), ..rising_and(flat(0.9), flat(0.1)) };
    let one = One::new(run.receipt())
        .has(&[
            ("verdict", "passed"),
            ("baseline", "0.3±0.141421"),
            ("case/c3/verdict", "not-measured"),
        ])
        .refuses(&[(
            "/results/aggregates/excluded_cases",
            json!([]),
            "different judges or rubrics",
        )]);
    one.project.run("verify --fail-on regressed").passes();
}

#[test]
fn a_lost_placebo_row_leaves_the_verdict_standing() {
    let placebo = vec![flat(0.3), flat(0.5), lost_row()];
    let run = Later { placebo, ..rising_and(flat(0.3), flat(0.7)) };
    One::new(run.receipt())
        .has(&[("verdict", "passed"), ("with-skill", "0.8±0.1"), ("placebo", "0.4±0.141421")])
        .refuses(&[
            ("/placebo/comparison/with_skill_score", json!(0.8), "gives 0.85"),
            ("/placebo/aggregates/excluded_cases", json!([]), "lacks case c3"),
            ("/run/failed_case_count", json!(1), "gives 0"),
        ]);
    One::new(Later { needs_placebo: true, ..run }.receipt())
        .has(&[("verdict", "not-measured")])
        .refuses(&[("/run/status", Value::Null, "`run.status`")]);
}

#[test]
fn the_placebo_covers_only_cases_that_were_read_and_judged_alike() {
    let placebo = vec![flat(0.3), flat(0.5), flat(0.9)];
    let run = Later {
        placebo,
        other_rubric: Some(("c1", "placebo")),
        ..rising_and(lost_row(), flat(0.7))
    };
    One::new(run.receipt()).has(&[("placebo", "0.5")]);
}

#[test]
fn the_judge_is_paid_for_every_draw_that_reached_it() {
    // Five rows of three measured draws, and a row of three lost ones.
    for (loss, counted, missing, rows) in [
        (Loss::TimedOut, 15, 0, 5),
        (Loss::Truncated, 15, 0, 5),
        (Loss::FakeToolCall, 15, 0, 5),
        (Loss::JudgeUnreadable, 18, 0, 6),
        (Loss::JudgeTimedOut, 15, 3, 5),
    ] {
        let receipt = Later { loss, ..rising_and(lost_row(), flat(0.7)) }.receipt();
        let total = receipt["economics"]["judge_overhead"]["total_cost_usd"].to_string();
        let at = |field| format!("/economics/judge_overhead/{field}");
        One::new(receipt).has(&[("judge-cost", &total), ("sealed-judge-cost", "-")]).refuses(&[
            (&at("judged_draws_counted"), json!(16), &format!("gives {counted}")),
            (&at("judged_draws_missing_usage"), json!(missing + 4), "judged_draws_missing_usage`"),
            (&at("case_rows_measured"), json!(4), &format!("gives {rows}")),
            (&at("total_cost_usd"), json!(0.01), "total_cost_usd`"),
            ("/economics/baseline/call_count", json!(9), "gives 6"),
        ]);
    }
}

#[test]
fn tests_give_unrounded_scores_and_a_judge_only_case_is_in_no_verdict() {
    let tests = |shares: [f64; 3]| Arm(shares.map(|share| vec![share]).to_vec());
    let run = later([(tests([0.0; 3]), tests([1.0, 2.0 / 3.0, 1.0])), (flat(0.9), flat(0.1))]);
    let run = Later { judge_only: Some(vec!["c2"]), ..run };
    let one = One::new(run.receipt())
        .has(&[
            ("verdict", "passed"),
            ("with-skill", "0.888889"),
            ("case/c2/verdict", "not-measured"),
        ])
        .publishes("index.html", &["only a judge scored it"])
        .refuses(&[
            (
                "/results/cases/0/generation/draws/1/mean",
                json!(0.666667),
                "draws[1].mean` of case c1",
            ),
            ("/results/cases/1/score_basis", json!("judge-only"), "`score_basis` of case c1"),
            ("/results/cases/2/score_basis", json!("other"), "`score_basis` of case c2"),
            ("/results/aggregates/with_skill/case_count", json!(2), "gives 1"),
            ("/economics/with_skill/call_count", json!(3), "gives 6"),
        ]);
    let comparison = "reading = \"lift\"\ntally = \"cases\"";
    one.project.report(
        "001",
        "release-drift",
        &format!("{comparison}\n{}", crate::support::column("all", "a.json")),
        &[],
    );
    one.project.facts().has("001/tally", &[("improved", "1/1"), ("regressed", "0/1")]);
}

#[test]
fn a_chart_of_full_scores_has_an_axis_that_ends_at_one() {
    One::new(later([(flat(1.0), flat(1.0))]).receipt()).publishes("index.html", &["starts at 0.9"]);
}

#[test]
fn an_import_may_be_one_unit_out_in_the_sixth_place_and_no_more() {
    // The spread of 0, 0.333333 and 0.666667 rounds to 0.333334.
    One::new(thirds().receipt())
        .has(&[("verdict", "not-measured"), ("case/c1/with-skill", "0.333333±0.333333")])
        .publishes("index.html", &["Declared, and not recomputed", "of the bands of case c1:"])
        .refuses(&[
            ("/results/cases/0/stddev", json!(0.333332), "`stddev` of case c1"),
            ("/results/cases/0/mean", json!(0.333335), "`mean` of case c1"),
            ("/results/aggregates/with_skill/mean_score", json!(0.666668), "mean_score`"),
            ("/run/surface", json!("api"), "`stddev` of case c1"),
        ]);
    One::new(run_of("alpha", "heron-2", &[(0.5, 0.8)]).receipt()).refuses(&[
        ("/results/cases/0/mean", json!(0.800001), "`mean` of case c1"),
        ("/skill/content_hash", Value::Null, "`skill.content_hash` is missing"),
    ]);
}

#[test]
fn an_import_may_lack_runs_a_baseline_or_any_score() {
    let mut import = thirds();
    import.cases.push(("c3", vec![1.0], Vec::new()));
    One::new(import.receipt()).has(&[("baseline", "0.166667±0.235702")]).refuses(&[(
        "/results/aggregates/excluded_cases",
        json!([]),
        "lacks case c3",
    )]);

    import.cases.iter_mut().for_each(|case| case.1.clear());
    One::new(import.receipt())
        .has(&[("with-skill", "0.666667±0.471405"), ("lift", "-")])
        .refuses(&[("/comparison/baseline_score", json!(0), "baseline_score`")]);

    let mut summary = Import::default().receipt();
    summary["source_figures"] = json!({ "pass_rate": 0.9 });
    simulator::seal(&mut summary);
    One::new(summary)
        .publishes("index.html", &["its source gave no scores", "the receipt holds no scores"])
        .refuses(&[("/comparison/delta", json!(0.2), "delta`")]);
}

#[test]
fn what_an_import_only_declares_is_shown_as_such_and_is_no_fact() {
    let import = Import { conflicts: vec!["c1"], costs: Some((0.01, 0.0125)), ..thirds() };
    One::new(import.receipt())
        .has(&[("with-skill", "1"), ("cost-per-1k", "-")])
        .publishes(
            "index.html",
            &["That case c1 is left out", "two prompts share this id", "0.0125"],
        )
        .refuses(&[
            ("/economics/skill_incremental_cost_usd_per_1k_calls", json!(2), "gives 2.5"),
            ("/economics/basis", json!("metered"), "call_count` is 6"),
            ("/results/aggregates/excluded_cases", json!([]), "case_count` is 1"),
        ]);
    One::new(rising_and(flat(0.3), flat(0.7)).receipt()).refuses(&[(
        "/economics",
        json!({ "basis": "source-reported", "baseline": { "call_count": 1 } }),
        "call_count` is 1",
    )]);
}

#[test]
fn half_of_an_emoji_is_hashed_as_it_stands() {
    let project = Project::new();
    let receipt = run_of("alpha", "heron-2", &[(0.5, 0.8)]).receipt();
    project.write(FILE, simulator::with_cut_emoji(receipt.clone()));
    project.run("build").passes();
    assert!(project.site().values().any(|bytes| *bytes == project.read(FILE).as_bytes()));
    for other in ["\\ud83e", "\\ufffd"] {
        project.write(FILE, simulator::with_cut_emoji(receipt.clone()).replace("\\ud83d", other));
        project.run("verify").fails(&["hash-mismatch"]);
    }
    let mut forged = receipt;
    forged["comparison"]["delta"] = json!(0.4);
    project.write(FILE, simulator::with_cut_emoji(forged));
    project.run("verify").fails(&["recompute-mismatch"]).says("`comparison.delta`");
}

#[test]
fn a_token_mean_on_a_tie_may_round_either_way() {
    // 39 × 1,024 + 1,033 = 40,969, and that over 40 is 1,024.225.
    let input_tokens = [vec![Some(1024); 39], vec![Some(1033)]].concat();
    let mut receipt =
        Later { input_tokens, ..later([(flat(0.2), Arm::draws(&[0.8; 40]))]) }.receipt();
    let field = "/economics/with_skill/mean_input_tokens";
    assert_eq!(receipt.pointer(field).unwrap(), 1024.23);
    let baseline = receipt["economics"]["baseline"]["mean_input_tokens"].as_f64().unwrap();
    for mean in [1024.23, 1024.22] {
        *receipt.pointer_mut(field).unwrap() = json!(mean);
        simulator::seal(&mut receipt);
        let added = format!("{:.2}", mean - baseline).parse::<f64>().unwrap().to_string();
        One::new(receipt.clone()).has(&[("input-delta", &added)]).refuses(&[
            (field, json!(1024.24), "mean_input_tokens`"),
            (field, json!(1024.21), "mean_input_tokens`"),
        ]);
    }
}

#[test]
fn one_null_token_count_is_read_as_zero() {
    let input_tokens = vec![None, Some(300), Some(600)];
    One::new(Later { input_tokens, ..later([(flat(0.2), flat(0.8))]) }.receipt()).refuses(&[(
        "/economics/with_skill/mean_input_tokens",
        json!(450),
        "gives 300",
    )]);
}
