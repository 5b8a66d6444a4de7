//! Reading any two arms of a receipt: `skill-lift` and `placebo-control`.

use simulator::{Arm, Case, Later, Loss, Run};

use crate::support::Project;

/// Three draws that are 0.005 apart, so that every band is ± 0.005.
fn arm(score: f64) -> Arm {
    Arm::draws(&[score - 0.005, score, score + 0.005])
}

/// A run with a case `c1`, `c2`… for each baseline, placebo and with-skill score.
pub fn three_arms(skill: &str, model: &str, scores: &[[f64; 3]]) -> Later {
    let cases = (1..).zip(scores).map(|(number, &[baseline, _, with_skill])| {
        Case::new(&format!("c{number}"), arm(baseline), arm(with_skill))
    });
    let placebo = scores.iter().map(|scores| arm(scores[1])).collect();
    Later { placebo, ..Later::new(Run::new(skill, model, cases.collect())) }
}

/// Saves a receipt as `receipts/<folder>/<skill>.json`, and gives its hash.
pub fn save(project: &Project, folder: &str, later: &Later) -> String {
    let receipt = later.receipt();
    project.write(&format!("receipts/{folder}/{}.json", later.run.skill), receipt.to_string());
    receipt["receipt_hash"].as_str().unwrap().to_owned()
}

/// | skill | against the placebo | against the baseline | placebo against baseline |
/// |---|---|---|---|
/// | alpha | above | improved | no separation |
/// | bravo | no separation | improved | more |
/// | charlie | above | regressed | less |
/// | delta | below, though a case rises | regressed | no separation |
fn project(kind: &str, settings: &str) -> Project {
    let project = Project::new();
    for (skill, scores) in [
        ("alpha", [[0.5, 0.5, 0.8]; 2]),
        ("bravo", [[0.5, 0.8, 0.8]; 2]),
        ("charlie", [[0.9, 0.3, 0.6]; 2]),
        ("delta", [[0.5, 0.5, 0.9], [0.5, 0.5, 0.4]]),
    ] {
        save(&project, "all", &three_arms(skill, "heron-2", &scores));
    }
    project.report("1", kind, settings, &["all"]);
    project
}

#[test]
fn a_placebo_report_counts_one_pair_and_shows_the_other_two() {
    let project = project("placebo-control", "");
    let facts = project.facts();
    facts.has(
        "1/tally",
        &[("above", "2/4"), ("below", "1/4"), ("no-separation", "1/4"), ("improved", "-")],
    );
    for (skill, verdicts) in [
        ("alpha", ["above", "improved", "no-separation"]),
        ("bravo", ["no-separation", "improved", "more"]),
        ("charlie", ["above", "regressed", "less"]),
        ("delta", ["below", "regressed", "no-separation"]),
    ] {
        let keys = ["verdict", "baseline-to-with-skill", "baseline-to-placebo"];
        facts.has(
            &format!("1/skill/{skill}/heron-2"),
            &Vec::from_iter(keys.into_iter().zip(verdicts)),
        );
    }
    facts.has(
        "1/skill/charlie/heron-2",
        &[
            ("placebo", "0.3±0"),
            ("delta", "0.3±0"),
            ("lift", "-0.3±0"),
            ("case/c1/verdict", "above"),
            ("case/c1/baseline", "0.9±0.005"),
            ("case/c1/baseline-to-with-skill", "regressed"),
        ],
    );

    assert_eq!(project.run("check").passes().about("ignored-placebo"), "");
    project.run("build").passes();
    let page = project.built("reports/1/index.html");
    for words in [
        "no clear difference from the placebo",
        "With skill against baseline",
        "Placebo against baseline",
        "placebo 0.300 ± 0.005, with skill 0.600 ± 0.005, baseline 0.900 ± 0.005",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn any_ordered_pair_is_read_by_either_rule() {
    let swapped = project("skill-lift", "arms = [\"placebo\", \"baseline\"]");
    swapped
        .facts()
        .has("1/tally", &[("more", "1/4"), ("less", "1/4"), ("above", "-")])
        .has("1/skill/charlie/heron-2", &[("verdict", "more")]);
    let by_bands = project("placebo-control", "rule = \"bands\"");
    by_bands.facts().has("1/tally", &[("above", "2/4"), ("below", "0/4"), ("mixed", "1/4")]);
    for (kind, arms, words) in [
        ("skill-lift", "[\"fake\", \"with-skill\"]", "no arm `fake`"),
        ("skill-lift", "[\"placebo\", \"placebo\"]", "two different arms"),
        ("value", "[\"placebo\", \"with-skill\"]", "does not read two arms"),
    ] {
        swapped.report("1", kind, &format!("arms = {arms}"), &["all"]);
        swapped.run("check").fails(&["invalid-report"]).says(words).at("reports/1/index.md:5");
    }
}

#[test]
fn a_count_against_one_arm_never_passes_for_a_count_against_the_other() {
    // Two rose against the baseline, and two against the placebo, but not the same two.
    let project = project("skill-lift", "");
    project.report("2", "placebo-control", "", &["all"]);
    project.facts().has("1/tally", &[("improved", "2/4"), ("regressed", "2/4")]);
    project.accepts(&[
        "Report 2 has 2 of 4 above the placebo.",
        "Report 2 found that 3 of 4 separated from the placebo.",
        "Report 2 found that 2 of 4 beat the fake.",
        "[1 of 4](fig:2/tally/below) lost to the placebo.",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "Report 2 found that 3 of 4 beat the placebo.",
            "[2 of 4](fig:1/tally/improved) beat the fake.",
            "[2 of 4](fig:2/tally/above) improved.",
            "[2 of 4](fig:2/tally/above) separated.",
            "Report 2 found that 2 of 4 separated.",
            "[4 of 4](fig:1/tally/separated) separated from the placebo.",
            "[2 of 4](fig:1/tally/improved) improved on the placebo.",
        ],
    );
    for text in [
        "Report 1 found that 2 of 4 beat the fake.",
        "Report 1 found that 4 of 4 separated from the placebo.",
        "Report 2 found that 3 of 4 separated from the baseline.",
    ] {
        assert_eq!(project.check(text).figures()[0], 0, "{text}");
    }
    let cautions = project.run("check").passes().about("ignored-placebo");
    assert!(cautions.contains("Report 1:") && !cautions.contains("Report 2:"), "{cautions}");
}

#[test]
fn a_row_without_a_sound_placebo_is_not_measured_and_stays_in_the_total() {
    let project = Project::new();
    let rising = |skill| three_arms(skill, "heron-2", &[[0.5, 0.5, 0.8]; 2]);
    let (mut lost, mut faking) =
        (rising("lost"), Later { loss: Loss::FakeToolCall, ..rising("faking") });
    lost.placebo[1] = Arm(Vec::new()).losing(3);
    faking.placebo[0] = arm(0.1).losing(1);
    let absent = Later { placebo: Vec::new(), ..rising("absent") };
    let rubric = Later { other_rubric: Some(("c1", "placebo")), ..rising("rubric") };
    for later in [lost, faking, absent, rubric] {
        save(&project, "all", &later);
    }
    project.report("1", "placebo-control", "", &["all"]);
    let facts = project.facts();
    facts.has("1/tally", &[("not-measured", "3/4"), ("inconclusive", "1/4")]);
    facts.has(
        "1/skill/rubric/heron-2",
        &[
            ("case/c1/verdict", "not-measured"),
            ("delta", "-"),
            ("baseline-to-with-skill", "improved"),
        ],
    );
    project.say("explain 1/skill/lost/heron-2/verdict").says("no comparable placebo result for c2");
    project.say("explain 1/skill/absent/heron-2/verdict").says("no placebo arm");
}

#[test]
fn a_model_that_judges_itself_is_named_unless_tests_gave_the_scores() {
    let project = Project::new();
    let mut later = three_arms("alpha", "wren-1", &[[0.5, 0.5, 0.8]]);
    later.run.judge = "wren-1-20260112";
    save(&project, "all", &later);
    project.report("1", "placebo-control", "", &["all"]);
    assert!(project.run("check").passes().about("self-judged").contains("wren-1"));
    let flat = |score| Arm(vec![vec![score]; 3]);
    (later.run.cases[0], later.placebo[0]) = (Case::new("c1", flat(0.0), flat(1.0)), flat(0.0));
    save(&project, "all", &Later { judge_only: Some(Vec::new()), ..later });
    assert_eq!(project.run("check").passes().about("self-judged"), "");
}

#[test]
fn a_placebo_report_is_published_amended_and_compared() {
    let project = project("placebo-control", "");
    project.run("publish 1").passes();
    save(&project, "all", &three_arms("bravo", "heron-2", &[[0.5, 0.6, 0.8]; 2]));
    project.run("check").fails(&["unamended-change"]);
    project
        .say("diff 1")
        .says("above 2 → 3")
        .says("0.600 ± 0.005 to 0.800 ± 0.005 (+0.200), above the placebo");
    project.run("amend 1 --note Rerun").passes();
    project.accepts(&["[2 of 4](fig:1@1.0/tally/above) beat the placebo in v1.0."]);
    project.say("explain 1@1.0/skill/charlie/heron-2/delta").says("+0.3 ± 0 = 0.6 − 0.3");
    project.run("build").passes();
}

#[test]
fn the_checker_knows_the_placebo_arm_and_an_authors_class() {
    let project = project("placebo-control", "classes = { rest = [\"below\", \"no-separation\"] }");
    project.accepts(&[
        "In Report 1, the placebo for charlie scored 0.300.",
        "[2 of 4](fig:1/tally/rest) did not beat the placebo.",
        "In Report 1, charlie had a lift of -0.300.",
        "It scored [+0.3](fig:1/skill/charlie/heron-2/delta) over the placebo.",
        "It had a lift of [-0.3](fig:1/skill/charlie/heron-2/lift) against the baseline.",
        "[2](fig:1/tally/above) beat the placebo, whatever they did against the baseline.",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "In Report 1, the placebo for charlie scored 0.600.",
            "[2 of 4](fig:1/tally/rest) lost to the placebo.",
        ],
    );
    // A change is the one that the report counts, but this one is true against the baseline.
    project.accepts(&["In Report 1, charlie gained 0.300."]);
    project.refuses("unchecked-figure", &["In Report 1, charlie dropped 0.300."]);
    project.refuses(
        "subject-mismatch",
        &[
            "The score fell by [0.3](fig:1/skill/charlie/heron-2/delta).",
            "It scored [+0.3](fig:1/skill/charlie/heron-2/delta) over the baseline.",
            "It had a lift of [-0.3](fig:1/skill/charlie/heron-2/lift) against the placebo.",
            "[2](fig:1/tally/above) beat the baseline.",
        ],
    );
}
