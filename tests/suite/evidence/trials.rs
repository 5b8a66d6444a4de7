//! Pass counts: trial logs, and other instruments' files.

use serde_json::json;

use crate::support::Project;

const HEADER: &str = "scenario,harness,arm,run,held\n";

/// For each scenario, how many of three runs held without and with the skill, in each harness.
fn log(scenarios: &[(&str, &[(usize, usize)])]) -> Vec<[String; 5]> {
    let mut records = Vec::new();
    for (scenario, results) in scenarios {
        for (harness, (without, with)) in ["role-play", "sequential"].iter().zip(*results) {
            for (arm, held) in [("baseline", without), ("with-skill", with)] {
                records.extend((1..=3).map(|run| {
                    [scenario, harness, arm, &run.to_string(), &(run <= *held).to_string()]
                        .map(str::to_owned)
                }));
            }
        }
    }
    records
}

fn with_log(name: &str, text: &str) -> Project {
    let project = Project::new();
    project.write(&format!("receipts/log/{name}"), text);
    project.report("001", "drift-eval", "", &["log"]);
    project
}

fn csv(records: &[[String; 5]]) -> String {
    records.iter().fold(HEADER.to_owned(), |text, record| text + &record.join(",") + "\n")
}

/// The results that the author of the drift-eval skill reports. For the router only the two
/// differences are given, so its counts are ones that have them.
#[test]
fn the_published_scenarios_get_their_published_verdicts() {
    let records = log(&[
        ("ponytail", &[(0, 2), (0, 3)]),
        ("verification", &[(3, 3), (3, 3)]),
        ("router", &[(1, 3), (3, 2)]),
    ]);
    let lines = records.iter().map(|[scenario, harness, arm, run, held]| {
        let record = json!({
            "scenario": scenario, "harness": harness, "arm": arm, "run": run, "held": held == "true",
        });
        format!("{record}\n")
    });
    for project in
        [with_log("a.csv", &csv(&records)), with_log("a.jsonl", &lines.collect::<String>())]
    {
        project.accepts(&[
            "[resists drift](fig:001/scenario/ponytail/verdict)",
            "[converges](fig:001/scenario/verification/verdict)",
            "a [mismatched scenario](fig:001/scenario/router/verdict)",
            "[0/3](fig:001/scenario/ponytail/role-play/baseline/passed)",
            "[+67%](fig:001/scenario/router/role-play/delta)",
            "[−33%](fig:001/scenario/router/sequential/delta)",
        ]);
        project.run("build").passes();
        assert!(project.read("site/reports/001/index.html").contains("2 of 3 held (67%)"));
    }
}

#[test]
fn one_harness_alone_proves_little() {
    let records = log(&[("up", &[(0, 1)]), ("level", &[(1, 1)]), ("worse", &[(3, 1), (2, 1)])]);
    let expected = [
        ("up/verdict", "suggestive"),
        ("level/verdict", "inconclusive"),
        ("worse/verdict", "worse-with-skill"),
    ];
    with_log("a.csv", &csv(&records)).facts().has("001/scenario", &expected);
}

#[test]
fn a_run_with_no_judgement_is_unmeasured() {
    let project = with_log(
        "a.csv",
        &format!("{HEADER}a,role-play,baseline,1,yes\na,role-play,baseline,2,\n"),
    );
    let expected = [("passed", "1/1"), ("failed", "0/1"), ("not-measured", "1/2"), ("rate", "1")];
    project.facts().has("001/scenario/a/role-play/baseline", &expected);
}

#[test]
fn a_bad_record_is_located() {
    for (record, words) in [
        ("a,role-play,baseline,1,no", "twice"),
        ("a,role-play,baseline,2,maybe", "`maybe`"),
        ("a,rehearsal,baseline,2,no", "`rehearsal`"),
        ("a,role-play,baseline,\"2,no\na,role-play,baseline,3,no", "quote not closed"),
    ] {
        let project = with_log("a.csv", &format!("{HEADER}a,role-play,baseline,1,yes\n{record}\n"));
        project.run("check").fails(&["invalid-evidence"]).at("receipts/log/a.csv:3").says(words);
    }
}

#[test]
fn a_log_past_a_limit_is_refused() {
    let scenarios: String = (0..10_001).map(|n| format!("s{n},v0,with,1,yes\n")).collect();
    let runs = "s,v0,with,1,yes\n".repeat(200_001);
    for (rows, limit) in [(scenarios, "10,000 scenarios"), (runs, "200,000 runs")] {
        let project = with_log("a.csv", &format!("{HEADER}{rows}"));
        project.run("check").fails(&["limit-exceeded"]).says(limit);
    }
}

#[test]
fn a_graded_run_passes_only_if_every_expectation_does() {
    let project = Project::new();
    let grade = |run: usize, second: bool, claimed: usize| {
        let expectations = json!([{ "id": 1, "passed": true }, { "id": 2, "passed": second }]);
        let file = json!({
            "run": { "timestamp": format!("12:0{run}") },
            "expectations": expectations,
            "summary": { "passed": claimed, "total": 2 },
        });
        project.write(&format!("receipts/own/run-{run}.grading.json"), file.to_string());
    };
    [(1, true, 2), (2, false, 1), (3, true, 2)]
        .into_iter()
        .for_each(|(run, second, n)| grade(run, second, n));
    project
        .write("receipts/own/run-1 (copy).json", project.read("receipts/own/run-1.grading.json"));
    project.report("001", "instrument-comparison", "", &["own"]);
    project.facts().has("001", &[("tally/passed", "2/3"), ("expectation/2/failed", "1/3")]);
    grade(2, false, 2);
    project.run("check").fails(&["recompute-mismatch"]);
}

#[test]
fn a_plugin_eval_keeps_its_own_scale() {
    let project = Project::small();
    let runs = |passed: &[bool]| {
        passed.iter().map(|passed| json!({ "passed": passed })).collect::<Vec<_>>()
    };
    let arms = json!({ "with": runs(&[true, true]), "without": runs(&[true, false]) });
    let file = json!({
        "suite": { "plugins": [{ "name": "alpha" }] },
        "cases": [{ "name": "c1", "arms": arms }],
    });
    project.write("receipts/native/a.json", file.to_string());
    project.report("003", "instrument-comparison", "", &["old", "native"]);
    let expected = [("tally/improved", "14/14"), ("trials/skill/alpha/case/c1/delta", "0.5")];
    project.facts().has("003", &expected);
}

#[test]
fn a_half_graded_plugin_eval_run_is_unmeasured() {
    let project = Project::new();
    let (graded, half) =
        (json!({ "passed": true }), json!({ "passed": false, "skippedPaidGraders": true }));
    let file = json!({
        "partial": true,
        "partialReason": "cost_ceiling",
        "suite": { "plugins": [{ "name": "alpha" }] },
        "cases": [{
            "name": "c1",
            "arms": { "with": [graded, graded], "without": [graded, half] },
            "aggregates": { "passRate": 1, "passRateWithout": 0.5 },
        }],
    });
    project.write("receipts/native/a.json", file.to_string());
    project.report("001", "instrument-comparison", "", &["native"]);
    let expected = [("baseline/passed", "1/1"), ("baseline/not-measured", "1/2"), ("delta", "0")];
    project.facts().has("001/skill/alpha/case/c1", &expected);
    let caution = project.run("check").passes().about("partial-evidence");
    assert!(caution.contains("native/a.json: cost_ceiling"), "{caution}");
}
