//! Unmarked tallies, and how each finds its report.

use crate::support::Project;

#[test]
fn any_wording_order_and_separator_is_checked() {
    let project = Project::small();
    let text = "Report #001: 1 with no separation detected · 2 regresses; 3 separated upward / 1 mixed \
                and 0 not measured, so 6 of 7 showed a separation.";
    assert_eq!(project.check(text).passes().figures(), [6, 0, 0]);
    project.refuses(
        "figure-mismatch",
        &[
            "Report #001: 4 improved",
            "Report #001: 3 of 8 improved",
            "Report #001: 3 improved out of 6",
            "In Report #001, after the amendment 3 regressed.",
            "In the Report #001 run 7 regressed.",
            "Report #001 has samples per case, and 7 regressed.",
            "# Report #001 Finds 7 regressed",
        ],
    );
}

#[test]
fn the_nearest_report_in_the_sentence_binds() {
    Project::small().accepts(&[
        "Report #001 has 3 improved.",
        "Report 002 has 2 improved.",
        "Report #001 has at least 2 improved.",
        "Report #001, unlike Report #002, has 3 improved.",
        "Report #002, which followed Report #001, has 2 improved.",
        "Unlike #001, Report #002 has 2 improved.",
        "[The reverse](/reports/002/) has 2 improved.",
        "[Report #001 has 3 improved](https://example.com/post).",
        "Report #001 came in July. Then #002 had 2 improved.",
    ]);
}

#[test]
fn one_candidate_around_it_binds() {
    let project = Project::small();
    project.accepts(&[
        "Report #002 came later. It has 2 improved.",
        "Report #002 came later. #001's receipts were reused. It has 2 improved.",
        "# Report #002\n\nIt has 2 improved.",
        "| report | tally |\n|---|---|\n| #002 | 2 improved |",
    ]);
    project.append("reports/002/index.md", "It has 3 improved.");
    project.run("check").fails(&["figure-mismatch"]).says("Report 002 has 2 improved, not 3");
}

#[test]
fn agreement_does_not_pick_the_report() {
    let project = Project::small();
    project.refuses("figure-mismatch", &["After Report #001, Report #002 has 3 improved."]);
    let both =
        project.check("Report #001 came in July. Report #002 came later. It has 3 improved.");
    assert_eq!(both.says("could be about report 001 or 002").figures(), [0, 0, 1]);
}

#[test]
fn a_doubt_leaves_it_unchecked_with_a_hint() {
    let texts = [
        "There were 9 improved.",
        "Report #001 has not 9 improved.",
        "Report #002 beats the 3 improved (Report #001).",
        "Reports #001 and #002 have 5 improved.",
        "Report #001 has 2 durable.",
        "Report #002 is down from 3 improved.",
        "In Report #001, Heron 4 regressed.",
        "In Report #001, case 5 regressed.",
        "Report #001 shows that Llama-4 regressed.",
        "In Report #001, the first run had 1 improved.",
        "Report #002 (a rerun of Report #001) has 3 improved.",
        "Report #001 led to 5 improvements to the runner.",
        "Report #001 had ~~3 regressed~~.",
        "Report #001 was rerun, and by July 7 improved.",
        "# Report #001\n\nReport #002 came later:\n\n- 2 improved",
    ];
    let outcome = Project::small().judges("md", &["unchecked-figure"], &texts);
    assert_eq!(
        outcome.about("unchecked-figure").matches("it is not read, since").count(),
        texts.len()
    );
}

#[test]
fn the_words_choose_the_report_the_part_and_the_unit() {
    Project::small().accepts(&[
        "In Report #001, alpha has 1 improved.",
        "Report #002 differs from the 3 improved in Report #001.",
        "Report #001 has 4 improved cases.",
        "In Report #001, per case: 4 improved.",
        "In Report #001, the alpha skill had just 1 improved.",
        "# Report #001\n\n## alpha\n\n1 improved",
        "# Report #001\n\n| Report #002 |\n|---|\n| 2 improved |",
        "Report #001 was kind to alpha. That suite has 1 improved.",
        "Report #001 was kind to alpha. Overall it has 3 improved.",
        "Thanks to alpha, Report #001 has 3 improved.",
    ]);
}

/// Each pair is a true text with one figure, and a false one.
const WORDED: [(&str, &str); 16] = [
    ("In Report 001, 3 of 7 skills improved.", "In Report 001, 3 of 8 skills improved."),
    ("Three cases regressed in Report 001.", "Two cases regressed in Report 001."),
    ("Report 001 found two regressed skills.", "Report 001 found three regressed skills."),
    ("Only one skill was mixed in Report 001.", "Only one skill regressed in Report 001."),
    ("Report 001 had a single mixed skill.", "Report 001 had a single regressed skill."),
    ("No case of alpha regressed in Report 001.", "No skill regressed in Report 001."),
    ("Every case of foxtrot separated in Report 001.", "Every skill separated in Report 001."),
    ("Most skills in Report 001 separated.", "Most skills in Report 001 improved."),
    ("Half of the cases in Report 001 separated.", "Half of the cases in Report 001 regressed."),
    (
        "Over a third of the skills improved in Report 001.",
        "Over half the skills improved in Report 001.",
    ),
    ("In Report 001, 43% of skills improved.", "In Report 001, 50% of skills improved."),
    ("Report 001: 3/7 (43%) improved.", "Report 001: 3/7 (70%) improved."),
    (
        "More skills improved than regressed in Report 001.",
        "Twice as many skills improved as regressed in Report 001.",
    ),
    ("Report 001. Improved: 3", "Report 001. Improved: 2"),
    ("Report 001 tested 7 skills.", "Report 001 tested 6 skills."),
    (
        "See [two regressed skills](https://example.com/) in Report 001.",
        "See [six regressed skills](https://example.com/) in Report 001.",
    ),
];

#[test]
fn a_tally_may_be_worded_as_people_word_it() {
    let project = Project::small();
    project.accepts(&WORDED.map(|(right, _)| right));
    project.refuses("figure-mismatch", &WORDED.map(|(_, wrong)| wrong));
}

#[test]
fn words_that_cannot_be_read_are_reported_and_never_called_false() {
    let project = Project::small();
    project.judges(
        "md",
        &[],
        &["No skill regressed, and most of us were glad.", "I was the best."],
    );
    let unread = [
        "If no skill had regressed in Report 001, we would ship.",
        "Apart from delta, only one skill regressed in Report 001.",
        "In Report 001 all tests passed.",
    ];
    let outcome = project.judges("md", &["unread-claim"], &unread).passes();
    assert_eq!(outcome.json["figures"]["unread"], unread.len());
    project.refuses(
        "unchecked-figure",
        &[
            "It is not true that alpha regressed in Report 001.",
            "In Report 001, alpha regressed on a hard task of ours.",
        ],
    );
}

#[test]
fn a_verdict_said_of_a_row_is_checked() {
    let project = Project::small();
    let texts = |skill: &str| {
        [
            format!("{skill} regressed in Report 001."),
            format!("Report 001 rates `{skill}` as regressed."),
            format!("Report 001:\n\n- {skill}: regressed"),
            format!("These skills regressed in Report 001:\n\n- {skill}"),
            format!("# Report 001\n\n## {skill}\n\nVerdict: regressed"),
        ]
    };
    project.accepts(&texts("delta").each_ref().map(String::as_str));
    project.refuses("figure-mismatch", &texts("alpha").each_ref().map(String::as_str));
    project.refuses("figure-mismatch", &["In Report 001, echo and alpha regressed."]);
}

#[test]
fn a_count_is_not_bound_to_a_label_that_is_not_its_own() {
    let project = Project::small();
    let comparisons = "comparison = [{ name = 'a', from = 'old', to = 'new' }, { name = 'back', from = 'new', to = 'old' }]";
    project.report("003", "release-drift", comparisons, &["old", "new"]);
    for (text, numbers) in [
        ("Report #001\nImproved: 3\nRegressed: 2\nMixed: 1", 3),
        ("In Report #001, 4 cases improved and 3 regressed.", 2),
        ("Report #003's back comparison has 2 improved.", 1),
    ] {
        assert_eq!(project.check(text).passes().figures(), [numbers, 0, 0], "{text}");
    }
    for (text, numbers) in [
        ("In Report #001, 2 of the 3 improved skills are new.", 2),
        ("In Report #001, 2 of 6 separated skills regressed.", 2),
        ("Report #001 had between 2 and 4 improved.", 2),
        ("Report #001 flags three skills, and we use two skills.", 2),
    ] {
        assert_eq!(
            project.check(text).fails(&vec!["unchecked-figure"; numbers]).figures(),
            [0, 0, numbers],
            "{text}"
        );
    }
}

#[test]
fn a_label_means_what_the_reports_type_makes_it_mean() {
    let project = Project::small();
    project.report("003", "capability-gap", "", &["old", "new"]);
    project.accepts(&["Report #001 has 1 no effect.", "Report #003 has 0 no effect."]);
}

#[test]
fn a_project_can_extend_the_vocabulary() {
    let project = Project::small();
    project.configure("[vocabulary]\nregressed = [\"got worse\"]");
    project.accepts(&["In Report #001, 2 got worse."]);
    project.refuses("figure-mismatch", &["In Report #001, 3 got worse."]);
}

#[test]
fn a_file_can_be_told_its_report() {
    let project = Project::small();
    project.write("post.txt", "We saw 3 improved.");
    assert_eq!(project.run("check --report 001 post.txt").passes().figures(), [1, 0, 0]);
    project.run("check --report 002 post.txt").fails(&["figure-mismatch"]);
    project.run("check --report 009 post.txt").cannot_run("unknown-report");
}

#[test]
fn a_report_that_does_not_exist_is_an_error() {
    let outcome = Project::small()
        .check("Report #012 has 3 improved.")
        .fails(&["unknown-report", "unchecked-figure"]);
    assert_eq!(outcome.figures(), [0, 0, 1]);
}
