//! A receipt's own verdict, its badge and `--fail-on`; and what two receipts must share.

use serde_json::json;
use simulator::{Arm, Later, Loss, Run};

use crate::receipts::later::{One, flat, later, lost_row};
use crate::support::{Project, run_of};

#[track_caller]
fn reads(run: &Later, verdict: &str, badge: &str) -> One {
    One::new(run.receipt())
        .has(&[("verdict", verdict)])
        .publishes("badge.svg", &[&format!("alpha: {badge}</title>")])
}

/// A case that rises for certain, and another.
fn beside_a_rise(baseline: Arm, with_skill: Arm) -> Later {
    later([(flat(0.3), flat(0.9)), (baseline, with_skill)])
}

#[test]
fn one_fake_tool_call_in_twenty_draws_is_inconclusive() {
    let run = |measured| {
        let baseline = Arm::draws(&vec![0.1; measured]).losing(1);
        Later { loss: Loss::FakeToolCall, ..later([(baseline, flat(0.9))]) }
    };
    reads(&run(20), "passed", "helped (Heron 2, in no report)");
    let badge = "too few answers to tell (Heron 2, in no report, faked tool calls)";
    let project = reads(&run(19), "inconclusive", badge).project;

    project.reseal("receipts/a.json", |receipt| receipt["run"]["capture"]["mode"] = json!("files"));
    project.say("verify").says("a.json: helped (by the power rule)");
    project.reseal("receipts/a.json", |receipt| {
        receipt["results"]["fake_tool_calls"]["baseline"]["count"] = json!(0);
    });
    project.run("verify").fails(&["recompute-mismatch"]).says("fake_tool_calls.baseline.count");

    let placebo = vec![flat(0.3).losing(1)];
    let run = Later { loss: Loss::FakeToolCall, placebo, ..later([(flat(0.3), flat(0.9))]) };
    reads(&run, "passed", "helped (Heron 2, in no report)");
}

#[test]
fn a_preset_is_not_measured_whatever_its_level() {
    let project = One::new(later([(flat(0.3), flat(0.9))]).receipt()).project;
    project.reseal("receipts/a.json", |receipt| receipt["run"]["preset"] = json!("quick"));
    project.run("verify --fail-on not-measured").fails(&["failed-verdict"]).says("preset “quick”");
}

#[test]
fn a_lost_draw_that_could_hide_a_fall_blocks_a_pass() {
    let badge = "too few answers to tell (Heron 2, in no report, 1 answer lost)";
    // No single score separates these arms, but each condition of a fall is met by some score.
    reads(&beside_a_rise(flat(1.0), flat(1.0).losing(1)), "inconclusive", badge)
        .publishes("index.html", &["Because 1 lost draw could hide a fall in c2"]);
    // A fall on the measured draws, which a lost draw at 1 would undo.
    reads(&beside_a_rise(flat(0.7), flat(0.5).losing(1)), "inconclusive", badge);
    // A rise that does not hold, but whose band can never lie below the baseline's.
    reads(
        &beside_a_rise(flat(0.5), flat(0.9).losing(1)),
        "passed",
        "helped on 1 of 2 cases (Heron 2, in no report)",
    );
}

#[test]
fn the_badge_says_what_a_verdict_lacks() {
    let run = later([(flat(0.5), flat(0.9).losing(2))]);
    reads(&run, "inconclusive", "too few answers to tell (Heron 2, in no report, 2 answers lost)");
    let run = later([(flat(0.8), flat(0.8).losing(1))]);
    reads(
        &run,
        "not-enough-draws",
        "too few answers to tell (Heron 2, in no report, 1 answer lost)",
    );
    let run = later([(flat(0.8), Arm::draws(&[0.6, 0.8, 1.0]).losing(1))]);
    reads(&run, "not-enough-draws", "too few answers to tell (Heron 2, in no report)");
    let run = later([(flat(0.9), flat(0.9)), (flat(0.4), flat(0.4))]);
    reads(
        &run,
        "not-enough-draws",
        "too few answers to tell (Heron 2, in no report, more cases needed)",
    );
    // The lift's band is 0.0502, and without the draws' noise √(0.0502² − 2 × 0.01² ÷ 3) = 0.0495.
    let around = |mean: f64| Arm::draws(&[mean - 0.01, mean, mean + 0.01]);
    let run = later([(around(0.8), around(0.8)), (around(0.8502), around(0.8502))]);
    reads(&run, "not-enough-draws", "too few answers to tell (Heron 2, in no report)");
}

#[test]
fn a_measured_regression_fails_the_gate_even_in_an_incomplete_run() {
    let run = |with_skill| later([(flat(0.9), with_skill), (lost_row(), flat(0.9))]);
    let project =
        reads(&run(flat(0.2)), "not-measured", "not measured (Heron 2, in no report)").project;
    let gate = "verify --fail-on regressed";
    project.run(gate).fails(&["failed-verdict"]).says("c1: -0.7").says("incomplete");
    project.run("verify --fail-on inconclusive").passes();
    project
        .reseal("receipts/a.json", |receipt| receipt["verification_level"] = json!("UNVERIFIED"));
    project.run(gate).passes();
    One::new(run(flat(0.7).losing(1)).receipt()).project.run(gate).passes();
}

fn pair(old: &Run, new: &Run) -> Project {
    let project = Project::new();
    project.receipt("old/a.json", old);
    project.receipt("new/a.json", new);
    project.report("001", "release-drift", "", &["old", "new"]);
    project
}

#[test]
fn under_the_band_rule_a_lost_draw_keeps_the_verdict_and_adds_a_caution() {
    for (old, new, lost, verdict, is_cautioned) in [
        (0.7, 0.5, 1, "regressed", true),
        // Filled with 0 the new arm is 0.675 ± 0.45, which still clears 0.1.
        (0.1, 0.9, 1, "improved", false),
        (0.8, 0.8, 1, "no-separation", false),
        // Nine lost draws at 1 would make it 0.85 ± 0.27.
        (0.4, 0.4, 9, "no-separation", true),
    ] {
        let run =
            |model: &str, arm| Run { model: model.to_owned(), ..later([(flat(0.1), arm)]).run };
        let project = pair(&run("heron-2", flat(old)), &run("heron-3", flat(new).losing(lost)));
        project.facts().has("001/skill/alpha", &[("verdict", verdict)]);
        let caution = project.run("check").passes().about("lost-draw");
        assert_eq!(caution.contains("could undo"), is_cautioned, "{old} to {new}");
    }
}

#[test]
fn one_judge_with_and_without_its_date_is_one_judge() {
    let run = |model, judge| Run { judge, ..run_of("alpha", model, &[(0.5, 0.8)]) };
    let project = pair(&run("heron-2", "wren-1"), &run("heron-3", "wren-1-20260112"));
    project.configure("judge = \"wren-1\"");
    let outcome = project.run("check").passes();
    assert_eq!(outcome.about("other-judge") + &outcome.about("also-moved"), "");
    let project = pair(&run("heron-2", "wren-1"), &run("heron-3", "wren-1-2"));
    project.run("check").fails(&["incomparable"]).says("from wren-1 to wren-1-2");
}

#[test]
fn another_delivery_gets_a_caution() {
    let run = |model| run_of("alpha", model, &[(0.5, 0.8)]);
    let project = pair(&run("heron-2"), &run("heron-3"));
    project.reseal("receipts/new/a.json", |receipt| receipt["run"]["delivery"] = json!("native"));
    project.run("check").passes().says("The delivery went from injected to native");
}
