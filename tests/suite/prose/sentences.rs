//! What a sentence says of a figure: whose it is, what it measures, and which way it went.
//!
//! In the small project alpha's lift is +0.30 on Heron 2 and +0.35 on Heron 3, and delta's score
//! with the skill falls from 0.80 to 0.75.

use crate::support::Project;

/// Puts in the keys that the texts here use.
fn cite(text: &str) -> String {
    [
        ("(LIFT", "(fig:001/skill/alpha/new/lift"),
        ("(OLD-LIFT", "(fig:001/skill/alpha/old/lift"),
        ("(SCORE", "(fig:001/skill/alpha/new/with-skill"),
        ("(OLD-SCORE", "(fig:001/skill/alpha/old/with-skill"),
        ("(BASE", "(fig:001/skill/alpha/new/baseline"),
        ("(FALL", "(fig:001/skill/delta/delta"),
        ("(CASE", "(fig:001/skill/alpha/case/c1/delta"),
        ("(DELTAS", "(fig:001/skill/delta/new/lift"),
    ]
    .into_iter()
    .fold(text.to_owned(), |text, (name, key)| text.replace(name, key))
}

#[track_caller]
fn judges(project: &Project, expected: &[&str], texts: &[&str]) {
    let texts: Vec<String> = texts.iter().map(|text| cite(text)).collect();
    project.judges("md", expected, &texts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn words_that_plainly_say_another_fact_are_an_error() {
    let texts = [
        "On Heron 3, bravo has a lift of [+0.35](LIFT).",
        "Alpha adds [+0.35](LIFT) on Heron 2.",
        "[4](fig:001/cases/improved) skills improved.",
        "Unlike alpha, bravo adds [+0.35](LIFT).",
        "Without the skill, Heron 3 scores [0.85](SCORE).",
        "The baseline is [0.85](SCORE).",
        "Alpha has a lift of [0.85](SCORE).",
        "Alpha scores [0.35](LIFT).",
        "Case c2 moved by [+0.1](CASE).",
        "Over its whole suite, alpha moved by [+0.10](CASE).",
        "Within alpha, [4](fig:001/cases/improved) cases improved.",
        "Lifts on Heron 2:\n\n- alpha: [+0.35](LIFT)",
        "Alpha adds [+0.35](LIFT) and bravo adds [+0.35](LIFT).",
        "Alpha and delta add [+0.25](DELTAS) and [+0.25](DELTAS) respectively.",
        "Alpha [regressed](fig:001/skill/delta/verdict).",
    ];
    judges(&Project::small(), &["subject-mismatch"], &texts);
}

#[test]
fn the_words_beside_a_figure_must_be_true_of_it() {
    let texts = [
        "Delta rose by [0.05](FALL?abs).",
        "Alpha saw a drop of [0.35](LIFT).",
        "Alpha fell from [0.80](OLD-SCORE) to [0.85](SCORE).",
        "The upgrade took alpha from [0.85](SCORE) to [0.80](OLD-SCORE).",
        "All [6](fig:001/tally/separated) skills separated.",
        "With alpha the score is [35%](LIFT) higher.",
    ];
    judges(&Project::small(), &["subject-mismatch"], &texts);
    judges(
        &Project::small(),
        &["false-claim"],
        &["The largest lift on Heron 3 is [+0.25](DELTAS)."],
    );
}

#[test]
fn a_cost_is_per_call_or_per_thousand_whose_number_is_no_figure() {
    let project = Project::example();
    let text = |per| format!("It adds [$5.60](fig:001/skill/api-docs/new/cost-per-1k) {per}.");
    project.accepts(&[&text("per 1,000 calls"), &text("for every thousand calls")]);
    project
        .check(&text("per call"))
        .fails(&["subject-mismatch"])
        .says("api-docs/new/cost-per-call");
    project.refuses("unchecked-figure", &["We made a thousand calls."]);
}

#[test]
fn true_sentences_that_tempt_a_word_matcher_pass() {
    let texts = [
        "Unlike bravo, alpha adds [+0.35](LIFT) on Heron 3.",
        "Alpha, which I installed with bravo, adds [+0.35](LIFT).",
        "The successor to Heron 2 scores [0.85](SCORE).",
        "Heron 2 did well. Its successor scores [0.85](SCORE).",
        "It beats the baseline with a score of [0.85](SCORE).",
        "It scores well with alpha, up from [0.50](BASE).",
        "Alpha and delta add [+0.35](LIFT) and [+0.25](DELTAS) respectively.",
        "Alpha adds [+0.30](OLD-LIFT) on Heron 2 and [+0.35](LIFT) on Heron 3.",
        "The score rose to [0.85](SCORE) from [0.80](OLD-SCORE) with the new model.",
        "Removing alpha would lower the score by [0.35](LIFT).",
        "Delta fell by [0.05](FALL).",
        "Bravo is well short of alpha's [+0.35](LIFT).",
        "Report 002 does not repeat the [+0.35](LIFT).",
        "The smallest lift on Heron 3 is [+0.20](fig:001/skill/echo/new/lift).",
        "Alpha adds [35 points](LIFT), or if you like [0.35](LIFT), or [3.5e-1](LIFT).",
        "[3/7 (43%)](fig:001/tally/improved) improved.",
    ];
    judges(&Project::small(), &[], &texts);
}

#[test]
fn words_that_only_suggest_it_fail_unless_subjects_are_set_to_warn() {
    let project = Project::small();
    judges(
        &project,
        &["doubtful-subject"],
        &["Bravo is popular, though the docs quote [+0.35](LIFT)."],
    );
    project.write("note.md", cite("## bravo\n\nIts lift is [+0.35](LIFT)."));
    project.essay(&project.read("note.md"));
    for command in ["check note.md", "build", "build --no-strict"] {
        project
            .run(command)
            .fails(&["doubtful-subject"])
            .says("`?aside`")
            .says("subjects = \"warn\"");
    }
    project.configure("subjects = \"warn\"");
    project.run("check note.md").passes().says("the text suggests “bravo”");
    project.run("build").passes();
    project.run("check --strict-subjects note.md").fails(&["doubtful-subject"]);
}

#[test]
fn aside_says_that_it_is_meant_so_but_the_number_is_still_checked() {
    let project = Project::small();
    let texts = [
        "Bravo adds [+0.35](LIFT?aside).",
        "## bravo\n\n[+0.35](LIFT?aside)",
        "It rose by [0.05](FALL?abs&aside).",
    ];
    judges(&project, &[], &texts);
    judges(&project, &["figure-mismatch"], &["Bravo adds [+0.36](LIFT?aside)."]);
}

#[test]
fn a_mismatch_names_both_subjects_and_the_key_that_the_words_select() {
    let project = Project::small();
    project.write("note.md", cite("On Heron 3, delta adds [+0.35](LIFT)."));
    let expected = "\
error[subject-mismatch]: the text says “delta”, but 001/skill/alpha/new/lift is about alpha, on heron-3, in Report 001
 --> note.md:1:25
  |
1 | On Heron 3, delta adds [+0.35](fig:001/skill/alpha/new/lift).
  |                         ^^^^^ 001/skill/alpha/new/lift is +0.35 ± 0.070711
  |
  = help: the words select 001/skill/delta/new/lift, which is +0.25 ± 0.070711
  = help: if it is meant so, add `?aside` to the key

failed with 1 error
figures: 1 checked, 0 attributed, 0 unchecked
";
    assert_eq!(project.say("check note.md").exits(1).stderr, expected);
}

#[test]
fn a_message_gives_both_values_in_the_authors_unit() {
    let project = Project::small();
    project.check(&cite("It adds [20](LIFT) points.")).says("is +35 points, not 20 points");
    project.check("[50%](fig:001/tally/improved)").says("3 of 7 improved (42.86%), not 50%");
}

#[test]
fn a_project_teaches_its_own_names_and_words() {
    let project = Project::small();
    let texts = [
        "In Report 001, the first one has an edge of +0.35 on the big bird.",
        "In Report 001, the first one has an edge of +0.30 on the big bird.",
    ];
    project.refuses("unchecked-figure", &texts);
    project.configure("[aliases]\nalpha = [\"the first one\"]\nheron-3 = [\"big bird\"]\n[vocabulary]\nlift = [\"edge\"]");
    project.accepts(&texts[..1]);
    project.refuses("figure-mismatch", &texts[1..]);
    project.edit("driftpress.toml", "alpha =", "alhpa =");
    project.run("check").fails(&["invalid-config"]).says("did you mean `alpha`?");
    project.edit("driftpress.toml", "lift =", "lfit =");
    project.run("check").cannot_run("invalid-config");
}

#[test]
fn a_part_of_a_name_is_enough_where_it_fits_one() {
    let project = Project::example();
    let text = |lift| format!("In Report 001, the docs skill has a lift of {lift} on Heron 3.");
    project.accepts(&[&text("+0.13")]);
    project.refuses("figure-mismatch", &[&text("+0.10")]);
}

#[test]
fn an_unmarked_figure_is_checked_only_where_its_words_select_one_fact() {
    let project = Project::small();
    project.accepts(&[
        "Report 001 gives alpha a lift of `+0.35` on Heron 3.",
        "In Report 001, delta fell by 0.05.",
        "In Report 001, the lift of alpha on Heron 3 is 0.1 higher than that of delta.",
        "In Report 001, alpha lifts Heron 3 by 35 percentage points.",
        "# Report 001\n\n## Heron 2\n\n### alpha\n\nThe lift is +0.30.",
    ]);
    project.refuses("figure-mismatch", &["In Report 001, delta rose by 0.05."]);
    project.refuses(
        "unchecked-figure",
        &[
            "In Report 001, alpha has a lift of +0.35.",
            "In Report 001, alpha would have a lift of +0.9 on Heron 3.",
            "In our rerun of Report 001, alpha has a lift of +0.9 on Heron 3.",
            "In Report 001, alpha has a median lift of +0.9 on Heron 3.",
            "In Report 001, alpha scores 0.9 with the skill on Heron 3 on its best case.",
        ],
    );
}

#[test]
fn candidates_are_ranked_by_subject_for_every_figure() {
    let project = Project::small();
    let text = "Report 001 is out, and charlie somehow came away with 0.35 or so.\n\n".repeat(60);
    let outcome = project.check(&text).fails(&["unchecked-figure"; 60]);
    let last = outcome.diagnostics().last().unwrap();
    assert_eq!(last["candidates"][0], "001/skill/charlie/new/lift");
    let outcome = project.check("In Report 001, alpha has a lift of +0.35.");
    assert_eq!(outcome.diagnostics()[0]["candidates"][0], "001/skill/alpha/new/lift");
    assert_eq!(outcome.diagnostics()[0]["candidates"][1], "001/skill/alpha/old/lift");
    for text in ["We waited 3 days.", "Report 001 took 7 attempts to print.", "It weighs 0.35 kg."]
    {
        assert_eq!(
            project.check(text).diagnostics()[0]["candidates"],
            serde_json::json!([]),
            "{text}"
        );
    }
}

#[test]
fn facts_are_searched_by_subject_and_measure() {
    let project = Project::small();
    for (query, first) in [
        ("lift alpha heron 3", "001/skill/alpha/new/lift"),
        ("baseline of Delta on heron-2", "001/skill/delta/old/baseline"),
        ("regressed report 002", "002/tally/regressed"),
    ] {
        let found = project.say(&format!("facts --search '{query}'")).exits(0).stdout;
        assert_eq!(found.split_whitespace().next(), Some(first), "{query}");
        assert_eq!(project.run(&format!("facts --search '{query}'")).json["ranking"][0], first);
    }
    project.say("facts --search zebra").exits(0).says("no fact has all of the words");
}

#[test]
fn nothing_vanishes_and_what_is_no_figure_is_not_reported() {
    let project = Project::small();
    let texts = [
        "It came 2nd.",
        "Heron 2 and 3 answered.",
        "See section 3.2 and § 4.",
        "## 3.2 Results",
        "It ran at 3:10, and again 14:05 UTC.",
    ];
    assert_eq!(project.judges("md", &[], &texts).figures(), [0; 3]);
    for text in ["It held in 1990 of them.", "The odds were 3:10."] {
        assert_eq!(project.check(text).fails(&["unchecked-figure"]).figures(), [0, 0, 1]);
    }
}
