//! What each report type makes of its receipts.

use simulator::{Arm, Case, Run};

use crate::support::{Project, run_of};

fn drawn(skill: &str, model: &str, baseline: Arm, with_skill: Arm) -> Run {
    Run::new(skill, model, vec![Case::new("c1", baseline, with_skill)])
}

#[test]
fn durability_reads_each_side_alone() {
    let project = Project::new();
    for (skill, here, there) in
        [("a", 0.9, 0.7), ("b", 0.9, 0.5), ("c", 0.9, 0.3), ("d", 0.5, 0.52)]
    {
        project.receipt(&format!("here/{skill}.json"), &run_of(skill, "heron-2", &[(0.5, here)]));
        project.receipt(&format!("there/{skill}.json"), &run_of(skill, "otter-7", &[(0.5, there)]));
    }
    project.report("001", "substrate-durability", "", &["here", "there"]);
    project.report("002", "capability-gap", "", &["here", "there"]);
    let facts = project.facts();
    facts.has("001/skill", &[("a/verdict", "durable"), ("b/verdict", "substrate-dependent")]);
    facts.has("001/skill", &[("c/verdict", "regressed"), ("d/verdict", "no-effect")]);
    facts.has("002/skill", &[("b/verdict", "tier-dependent"), ("a/lift-shift", "-0.2")]);
}

#[test]
fn a_driver_with_no_width_is_flagged() {
    let project = Project::new();
    let flat = Arm(vec![vec![0.3; 5]]);
    project.receipt("cells/a.json", &drawn("a", "heron-2", flat.clone(), Arm::at(0.8)));
    project.receipt("cells/b.json", &drawn("b", "heron-2", flat.clone(), flat));
    project.report("001", "value", "", &["cells"]);
    project.facts().has("001", &[("rows/low-resolution", "1/2")]);
}

#[test]
fn value_prices_a_lift_from_the_receipts_own_snapshot() {
    let project = Project::new();
    for (skill, with_skill, added_input) in
        [("dear", 0.7, 9000.0), ("cheap", 0.7, -9000.0), ("slight", 0.56, 0.0), ("idle", 0.5, 0.0)]
    {
        let run = run_of(skill, "heron-2", &[(0.5, with_skill), (0.5, 0.5)]);
        project.receipt(
            &format!("cells/{skill}.json"),
            &Run { added_input, price: (2.0, 0.0), ..run },
        );
    }
    project.report("001", "value", "", &["cells"]);
    let facts = project.facts();
    facts.has("001/tally", &[("priced", "1/4"), ("saving", "1/4"), ("driver-only", "1/4")]);
    facts.has("001/tally", &[("cleared", "2/4"), ("separated", "3/4")]);
    // At $2 a million, 1,000 calls cost $0.002 for each token. The lift is ten hundredths.
    let number =
        |name: &str| facts.fact(&format!("001/skill/dear/heron-2/{name}")).parse::<f64>().unwrap();
    assert!((number("price") - number("input-delta") * 0.002 / 10.0).abs() < 1e-3);
    facts.has("001", &[("correlation/input-cost", "1")]);
}

#[test]
fn the_two_controls_differ_on_a_small_move() {
    let project = Project::new();
    for (skill, baseline) in [("still", 0.5), ("nudged", 0.53), ("moved", 0.6)] {
        project.receipt(&format!("old/{skill}.json"), &run_of(skill, "heron-2", &[(0.5, 0.7)]));
        let revised = Run { text: 2, ..run_of(skill, "heron-2", &[(baseline, 0.9)]) };
        project.receipt(&format!("new/{skill}.json"), &revised);
    }
    project.report("001", "revision-drift", "", &["old", "new"]);
    project.report("002", "revision-drift", "control = \"without-floor\"", &["old", "new"]);
    let facts = project.facts();
    facts.has("001/tally", &[("measured", "2/3"), ("refused", "1/3"), ("improved", "2/3")]);
    facts.has("002/tally", &[("measured", "1/3"), ("refused", "2/3")]);
    facts.has("001/skill/moved/heron-2", &[("delta", "-"), ("case/c1/verdict", "not-measured")]);
    project.say("explain 001/tally/refused").exits(0).says("the baseline moved on c1");
}

#[test]
fn a_column_in_no_comparison_is_citable_but_not_tallied() {
    let project = Project::new();
    let whole = run_of("a", "heron-2", &[(0.5, 0.6), (0.3, 0.9)]);
    let mut broken = whole.clone();
    broken.cases[1].baseline = Arm(Vec::new()).losing(3);
    project.receipt("cells/a.json", &whole);
    project.receipt("broken/a.json", &broken);
    let comparison = "comparison = [{ name = \"lift\", of = \"cells\" }]";
    project.report("001", "instrument-remeasurement", comparison, &["cells", "broken"]);
    let facts = project.facts();
    facts.has("001/tally", &[("improved", "2/2"), ("not-measured", "0/2")]);
    let lifts = [("lift", "0.25"), ("paired-lift", "0.1"), ("lost-draws", "3/6")];
    facts.has("001/column/broken/skill/a/heron-2", &lifts);
    assert!(project.run("check").about("unpaired-lift").contains("+0.250 as sealed"));
}

#[test]
fn repeated_runs_are_read_one_by_one_under_the_power_rule() {
    let project = Project::new();
    let runs = [[0.9, 0.9, 0.9], [0.8, 0.81, 0.82], [0.77, 0.8, 0.83], [0.6, 0.8, 1.0]];
    for (run, scores) in (1..).zip(runs) {
        let baseline = || Arm::draws(&[0.1 * f64::from(run); 3]);
        let old = drawn("a", "heron-2", baseline(), Arm::draws(&[0.8; 3]));
        project.receipt(&format!("old/run-{run}/a.json"), &old);
        let new = drawn("a", "heron-3", baseline(), Arm::draws(&scores));
        project.receipt(&format!("new/run-{run}/a.json"), &new);
    }
    project.report("001", "release-drift", "rule = \"power\"", &["old", "new"]);
    let facts = project.facts();
    facts.has(
        "001/tally",
        &[("improved", "1/4"), ("no-separation", "1/4"), ("not-enough-draws", "2/4")],
    );
    // R = 0.01 + 2 × 0.01 / √3. No number of draws makes up for a spread of 0.2.
    let cases = [("run-2/case/c1/resolution", "0.021547"), ("run-4/case/c1/draws-needed", "-")];
    facts.has("001/skill/a", &cases).has("001", &[("varying", "1/1")]);
    assert_ne!(facts.fact("001/skill/a/run-3/case/c1/draws-needed"), "-");
}

#[test]
fn a_lost_draw_is_bounded_and_never_scored() {
    let project = Project::new();
    let with_skill = || Arm::draws(&[0.9; 3]).losing(1);
    // Filled with 0 the arm is 0.675 ± 0.45, which clears 0.1 but not 0.3.
    let clear =
        project.receipt("cells/a.json", &drawn("a", "m", Arm::draws(&[0.1; 3]), with_skill()));
    let close =
        project.receipt("cells/b.json", &drawn("b", "m", Arm::draws(&[0.3; 3]), with_skill()));
    project.report("001", "release-drift", "reading = \"lift\"\nrule = \"power\"", &["cells"]);
    let facts = project.facts();
    facts.has("001/skill", &[("a/m/verdict", "improved"), ("b/m/verdict", "inconclusive")]);
    facts.has("001/skill/b/m", &[("case/c1/with-skill", "0.9±0")]);
    let own = project.run("facts r").passes();
    own.has(
        "r",
        &[(&format!("{clear}/verdict"), "passed"), (&format!("{close}/verdict"), "inconclusive")],
    );
}

#[test]
fn explain_goes_down_to_samples_and_hashes() {
    let project = Project::small();
    let hash =
        run_of("echo", "heron-3", &[(0.5, 0.8), (0.5, 0.6)]).receipt()["receipt_hash"].clone();
    let text = project.say("explain 001/tally/regressed").exits(0).says("= 2 of 7");
    let text = text.says("from samples 0.59 0.6 0.61").says(hash.as_str().unwrap());
    assert!(!text.stdout.contains("alpha"));
    project.run("explain 001/tally/regresed").fails(&["unknown-fact"]).says("001/tally/regressed");
}
