//! A true and a false sentence for each pattern of the grammar, on each type of report.

use crate::support::Project;

/// Each pair's first text has no diagnostic, and its second is refused as wrong.
#[track_caller]
pub(super) fn tells_apart(project: &Project, report: &str, pairs: &[(&str, &str)]) {
    let about = |text: &str| format!("# Report {report}\n\n{text}");
    let right: Vec<_> = pairs.iter().map(|(right, _)| about(right)).collect();
    let outcome = project.judges("md", &[], &right.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(outcome.figures()[0] >= pairs.len());
    let passed = pairs.iter().map(|(_, wrong)| (wrong, project.check(&about(wrong))));
    let is_wrong =
        |code: &serde_json::Value| code != "unchecked-figure" && code != "doubtful-subject";
    let passed = passed.filter(|(_, it)| !it.errors().iter().any(|error| is_wrong(&error["code"])));
    assert_eq!(passed.map(|(text, _)| *text).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn verdicts_and_members() {
    tells_apart(
        &Project::small(),
        "001",
        &[
            ("Delta unfortunately regressed.", "Alpha unfortunately regressed."),
            ("Delta, sadly, regressed.", "Alpha, sadly, regressed."),
            ("Alpha did not regress.", "Delta did not regress."),
            ("Neither alpha nor golf regressed.", "Neither alpha nor echo regressed."),
            ("Case c1 of foxtrot improved.", "Case c2 of foxtrot improved."),
            ("Only foxtrot was mixed.", "Only delta regressed."),
            (
                "Golf is the only skill with no separation.",
                "Alpha is the only skill that improved.",
            ),
            ("No skill but delta and echo regressed.", "No skill but delta regressed."),
            ("Two skills regressed: delta and echo.", "Two skills regressed: delta and golf."),
            ("The regressed skills include echo.", "The regressed skills include bravo."),
            (
                "Alpha is one of three skills that improved.",
                "Golf is one of three skills that improved.",
            ),
        ],
    );
}

#[test]
fn counts_and_quantifiers() {
    tells_apart(
        &Project::small(),
        "001",
        &[
            ("Regressed: 2", "Regressed: 3"),
            ("Three cases regressed.", "Four cases regressed."),
            ("Two were classed as regressed.", "Three were classed as regressed."),
            ("Alpha improved in one of two cases.", "Alpha improved in two of two cases."),
            ("Not every skill improved.", "Not every skill had a positive lift on Heron 3."),
            (
                "Every skill scored above 0.65 with the skill on Heron 3.",
                "Every skill scored above 0.75 with the skill on Heron 3.",
            ),
            (
                "Alpha had a positive lift on both models.",
                "Alpha had a negative lift on both models.",
            ),
            (
                "Echo's lift was negative on neither model.",
                "Echo's lift was positive on neither model.",
            ),
            ("It tested all seven skills.", "It tested all eight skills."),
            ("The 14 cases were hard.", "The 25 cases ran."),
            (
                "Improved skills outnumber regressed ones.",
                "Regressed skills outnumber improved ones.",
            ),
            ("All but one skill separated.", "All but two skills separated."),
            ("Every lift on Heron 3 was positive.", "Every lift on Heron 3 was negative."),
            (
                "Scores with the skill on Heron 3 were above 0.65 for every skill.",
                "Scores with the skill on Heron 3 were above 0.75 for every skill.",
            ),
            (
                "No skill scored more than 0.9 with the skill on Heron 3.",
                "No skill scored more than 0.8 with the skill on Heron 3.",
            ),
            ("More skills improved than regressed.", "Fewer skills improved than regressed."),
            (
                "Twice as many skills regressed as were mixed.",
                "Twice as many skills improved as regressed.",
            ),
        ],
    );
}

#[test]
fn values_and_changes() {
    tells_apart(
        &Project::small(),
        "001",
        &[
            ("Alpha lifts Heron 3 by 0.35.", "Alpha lifts Heron 3 by 0.30."),
            ("Delta's score went from 0.80 to 0.75.", "Delta's score went from 0.80 to 0.72."),
            ("Delta's score fell.", "Delta's score rose."),
            ("The mean lift on Heron 3 was +0.30.", "The mean lift on Heron 3 was +0.33."),
            (
                "Echo scored 0.70 with the skill on Heron 3.",
                "Echo scored 0.70 without the skill on Heron 3.",
            ),
        ],
    );
}

#[test]
fn comparisons_and_ranks() {
    tells_apart(
        &Project::small(),
        "001",
        &[
            (
                "Alpha helped Heron 3 more than echo did.",
                "Echo helped Heron 3 more than alpha did.",
            ),
            ("Echo's score fell further than delta's.", "Delta's score fell further than echo's."),
            (
                "Alpha's lift was higher on Heron 3 than on Heron 2.",
                "Echo's lift was higher on Heron 3 than on Heron 2.",
            ),
            (
                "On Heron 3, alpha's lift is 0.15 higher than echo's.",
                "On Heron 3, alpha's lift is 0.25 higher than echo's.",
            ),
            (
                "On Heron 3, alpha's lift is 1.75 times as large as echo's.",
                "On Heron 3, alpha's lift is three times as large as echo's.",
            ),
            (
                "On Heron 3, alpha has 1.75 times the lift of echo.",
                "On Heron 3, alpha has 2.5 times the lift of echo.",
            ),
            ("On Heron 3, alpha beat echo.", "On Heron 3, echo beat alpha."),
            ("Echo had the smallest lift on Heron 3.", "Delta had the smallest lift on Heron 3."),
            (
                "Delta had the second-smallest lift on Heron 3.",
                "Foxtrot had the second-smallest lift on Heron 3.",
            ),
            (
                "On Heron 3, alpha scored higher with the skill than without.",
                "On Heron 3, alpha scored lower with the skill than without.",
            ),
            ("The steepest fall was echo's.", "The steepest fall was delta's."),
            (
                "Alpha ([+0.35](fig:001/skill/alpha/new/lift)) helped more than echo ([+0.20](fig:001/skill/echo/new/lift)).",
                "Echo ([+0.20](fig:001/skill/echo/new/lift)) helped more than alpha ([+0.35](fig:001/skill/alpha/new/lift)).",
            ),
        ],
    );
}

#[test]
fn a_false_reading_with_words_left_over_is_reported_and_not_called_false() {
    let project = Project::small();
    project.check("In Report 001, alpha regressed.").fails(&["figure-mismatch"]);
    let text = "In Report 001, alpha regressed among shy weekend testers.";
    project.check(text).fails(&["unchecked-figure"]);
}

#[test]
fn a_report_may_be_named_after_the_claim() {
    let project = Project::small();
    project.check("Delta regressed. That is from Report 001.").passes();
    project.check("Alpha regressed. That is from Report 001.").fails(&["figure-mismatch"]);
}

#[test]
fn no_article_switches_a_citations_subject_off() {
    let key = "fig:001/skill/api-docs/new/lift";
    let texts = [
        format!("On Heron 3, sql-review adds the [+0.13]({key})."),
        format!("On Heron 2, api-docs shows its [+0.13]({key}) lift."),
    ];
    Project::example().refuses("subject-mismatch", &texts.each_ref().map(String::as_str));
}

#[test]
fn the_samples_other_types_of_report() {
    let project = Project::example();
    tells_apart(
        &project,
        "008",
        &[("The-boss-insists is a mismatched scenario.", "The-boss-insists resists drift.")],
    );
    tells_apart(
        &project,
        "011",
        &[
            ("The baseline went 34 for 60.", "The baseline went 36 for 60."),
            ("Migration-rules improved.", "Migration-rules regressed."),
            ("The baseline passed 34 of 60.", "The baseline passed 56 of 59."),
            (
                "The baseline passed [34 of 60](fig:011/skill/migration-rules/arm/baseline/pooled).",
                "The baseline passed [56 of 59](fig:011/skill/migration-rules/arm/rules/pooled).",
            ),
            (
                "[56 of 59](fig:011/skill/migration-rules/arm/rules/pooled) attempts passed.",
                "[56 of 59](fig:011/skill/migration-rules/arm/rules/pooled) attempts failed.",
            ),
        ],
    );
}

/// A paired report of an error rate, in which the arm `b` makes fewer errors than `a`.
fn error_rates() -> Project {
    let project = Project::new();
    let rows = [("parse", 0.41, 0.29), ("plan", 0.37, 0.27), ("patch", 0.52, 0.41)];
    let rows = rows.map(|(case, a, b)| format!("fixer,{case},a,{a}\nfixer,{case},b,{b}\n"));
    project.write("receipts/s.csv", format!("skill,case,arm,errors\n{}", rows.concat()));
    let scores = "skill = 'skill', case = 'case', arm = 'arm', value = 'errors', better = 'lower'";
    let settings = format!(
        "arms = ['a', 'b']\n[[column]]\nname = 's'\nfiles = 's.csv'\nscores = {{ {scores} }}"
    );
    project.report("1", "paired", &settings, &[]);
    project
}

#[test]
fn arms_go_by_their_own_names_and_lower_can_be_better() {
    let cited = |text: &str| text.replace("KEY", "fig:1/skill/fixer/delta");
    let table = |last| {
        format!(
            "| Skill | Case | `a` | `b` |\n|-|-|-|-|\n| fixer | parse | 0.41 | 0.29 |\n| fixer | plan | 0.37 | {last} |"
        )
    };
    tells_apart(
        &error_rates(),
        "1",
        &[
            (&cited("Here b beat a by [0.11](KEY)."), &cited("Here a beat b by [0.11](KEY).")),
            (
                &cited("The error rate improved by [0.11](KEY)."),
                &cited("The error rate worsened by [0.11](KEY)."),
            ),
            (&table("0.27"), &table("0.32")),
        ],
    );
}

/// Three models, whose scores are 0.75, 0.65 and 0.2: 0.85, 0.45 and 0.15 on algebra.
pub(super) fn leaderboard() -> Project {
    let project = Project::new();
    let rows = [
        ("wren", [0.9, 0.8, 0.7, 0.6], 0.4),
        ("kite", [0.5, 0.4, 0.9, 0.8], 0.2),
        ("lark", [0.1, 0.2, 0.3, 0.2], 0.1),
    ];
    let rows = rows.map(|(model, scores, usd)| {
        let row = |(case, score): (usize, f64)| {
            format!("{model}-1,t{case},{},{score},{usd}\n", ["algebra", "poetry"][case / 2])
        };
        scores.into_iter().enumerate().map(row).collect::<String>()
    });
    project.write("receipts/s.csv", format!("model,task,topic,score,usd\n{}", rows.concat()));
    let settings = "[[column]]\nname = 's'\nfiles = 's.csv'\n\
        scores = { model = 'model', case = 'task', group = 'topic', value = 'score' }\n\
        [[metric]]\nname = 'price'\nvalue = 'usd'\nunit = 'money'";
    project.report("1", "leaderboard", settings, &[]);
    project
}

#[test]
fn a_leaderboards_models_metrics_and_groups() {
    tells_apart(
        &leaderboard(),
        "1",
        &[
            ("Wren 1 scores 0.75.", "Wren 1 scores 0.79."),
            ("Wren 1 is in the lead.", "Kite 1 is in the lead."),
            ("Kite 1 is the runner-up.", "Lark 1 is the runner-up."),
            ("The top two are Wren 1 and Kite 1.", "The top two are Wren 1 and Lark 1."),
            ("Wren 1 improves on Lark 1.", "Lark 1 improves on Wren 1."),
            ("Wren 1 gains 0.55 over Lark 1.", "Wren 1 gains 0.45 over Lark 1."),
            ("Lark 1 is the cheapest.", "Kite 1 is the cheapest."),
            ("Lark 1 has the best price.", "Wren 1 has the best price."),
            ("Wren 1 is twice as dear as Kite 1.", "Wren 1 is twice as dear as Lark 1."),
            ("Kite 1 beats Wren 1 on poetry.", "Kite 1 beats Wren 1 on algebra."),
            ("Kite 1 and Wren 1 beat Lark 1.", "Lark 1 and Wren 1 beat Kite 1."),
            ("Wren 1 beats Kite 1 and Lark 1.", "Kite 1 beats Lark 1 and Wren 1."),
            (
                "Kite 1 beats Lark 1 on algebra and poetry.",
                "Kite 1 beats Wren 1 on poetry and algebra.",
            ),
            ("On poetry, Kite 1 scored highest.", "On poetry, Wren 1 scored highest."),
            ("Kite 1 costs $0.20.", "Kite 1 costs $0.40."),
            ("Two models score above 60%.", "Two models score above 70%."),
            (
                "Kite 1 is [2nd](fig:1/model/kite-1/score/rank).",
                "Kite 1 is [3rd](fig:1/model/kite-1/score/rank).",
            ),
            (
                "Wren 1 is [the best](fig:top(1/model/*/score,wren-1)).",
                "Kite 1 is [the best](fig:top(1/model/*/score,wren-1)).",
            ),
            (
                "Wren 1 is [the dearest](fig:top(1/model/*/price,wren-1)).",
                "Wren 1 is [the cheapest](fig:top(1/model/*/price,wren-1)).",
            ),
        ],
    );
}

#[test]
fn an_order_that_no_pattern_reads_is_reported() {
    let project = leaderboard();
    for text in [
        "Kite 1 > Wren 1 > Lark 1.",
        "Wren 1 leads, followed by Lark 1 and then Kite 1.",
        "Lark 1 places sixth, with 0.20.",
        "Wren 1 scores higher than Kite 1 and is cheaper.",
    ] {
        let outcome = project.check(&format!("# Report 1\n\n{text}"));
        assert!(outcome.diagnostics().iter().any(|it| it["code"] == "unread-claim"), "{text}");
    }
}

#[test]
fn a_true_claim_with_a_false_likeness_is_not_called_false() {
    let project = leaderboard();
    for text in [
        "Wren 1 wins, 0.10 clear of second place.",
        "Wren 1 is weakest on poetry.",
        "Every other model does better than Lark 1.",
        "Wren 1 holds a margin of 0.10 over Kite 1 in mean score.",
        "Kite 1 does not beat Lark 1 and Wren 1.",
        "Wren 1 and Kite 1 beat Kite 1 and Lark 1, respectively.",
        "Of Kite 1 and Lark 1, Kite 1 has the higher score.",
        "Of Kite 1 and Lark 1, Kite 1 is the only one above 0.5.",
        "Kite 1 did not beat Wren 1 with a score of 0.99.",
        "Kite 1 delivers 87% of the accuracy of Wren 1 at 50% of the cost.",
    ] {
        let outcome = project.check(&format!("# Report 1\n\n{text}"));
        assert!(outcome.errors().iter().all(|it| it["code"] == "unchecked-figure"), "{text}");
    }
}

#[test]
fn a_suggestion_follows_the_words_and_not_the_value() {
    let project = Project::small();
    let outcome = project.check("I would say that three ended up mixed in Report 001.");
    let outcome = outcome.fails(&["unchecked-figure"]).says("001/tally/mixed, which is 1 of 7");
    assert_eq!(outcome.diagnostics()[0]["candidates"], serde_json::json!(["001/tally/mixed"]));
    let outcome = project.check("Report 001 might give echo the largest lift on Heron 3.").passes();
    outcome.says("fig:top(001/skill/*/new/lift,echo)");
    project.write("note.md", "Report 001 might give echo the largest lift on Heron 3.");
    project.say("check note.md").exits(0).says("0 unchecked; 1 claim unread");
}

#[test]
fn a_negated_count_is_never_called_false() {
    Project::small().refuses("unchecked-figure", &["Report #001 never had 5 regressed."]);
}

#[test]
fn a_citation_in_an_admonition_or_a_tab_is_checked() {
    let texts = [
        "!!! note\n\n    It has [N](KEY).",
        "=== \"A\"\n\n    ??? tip\n\n        It has [N](KEY).",
    ];
    let with = |n| texts.map(|text| text.replace('N', n).replace("KEY", "fig:001/tally/improved"));
    let project = Project::small();
    project.accepts(&with("3").each_ref().map(String::as_str));
    project.refuses("figure-mismatch", &with("4").each_ref().map(String::as_str));
}

#[test]
fn facts_are_found_by_value_and_by_the_glossarys_terms() {
    let project = Project::small();
    for (query, first) in [
        ("0.3265", "001/skill/bravo/new/lift"),
        ("effect floor", "001/floor"),
        ("how many skills regressed", "001/tally/regressed"),
        ("band echo heron 3 with the skill", "001/skill/echo/new/with-skill"),
        ("move of delta", "001/skill/delta/delta"),
        ("judge", "001/judge"),
    ] {
        assert_eq!(
            project.run(&format!("facts --search '{query}'")).json["ranking"][0],
            first,
            "{query}"
        );
    }
}

#[test]
fn what_no_fact_answers_is_reported_and_never_checked() {
    let project = leaderboard();
    let unchecked = [
        "Wren 1 has an error rate of 75%.",
        "Wren 1 scores 75% on SWE-bench.",
        "Kite 1 costs $0.20 per 1,000 tasks.",
    ];
    assert_eq!(project.judges("md", &["unchecked-figure"], &unchecked).figures()[0], 0);
    let unread = [
        "Wren 1 significantly outperforms Kite 1.",
        "Among open models, Kite 1 leads.",
        "Kite 1 wins.",
        "Kite 1 is 1st.",
        "Kite 1 tops the chart.",
        "Lark 1 is on par with Wren 1.",
        "| Topic | Winner |\n|-|-|\n| algebra | Kite 1 |",
    ];
    project.judges("md", &["unread-claim"], &unread);
}

/// The differences are 0.12, 0.10 and 0.11, so the interval is 0.11 ± 4.303 × 0.01 / √3.
#[test]
fn an_interval_is_checked_and_no_other_statistic_is_taken_for_a_score() {
    let project = error_rates();
    let right = [
        "The change was −0.11 (95% CI −0.135 to −0.085).",
        "The change was −0.11 [−0.135, −0.085].",
        "The interval runs from −0.135 to −0.085.",
    ];
    project.judges("md", &[], &right);
    for text in [
        "The interval runs from −0.135 to −0.095.",
        "The interval is −0.11.",
        "The standard deviation of the score was 0.32.",
        "The scores ranged from 0.27 to 0.52.",
        "Temperatures went from 0.2 to 0.9.",
        "Three cases took a beating.",
    ] {
        let outcome = project.check(&format!("# Report 1\n\n{text}"));
        let codes = Vec::from_iter(outcome.errors().iter().map(|it| it["code"].clone()));
        assert!(!codes.is_empty() && codes.iter().all(|it| it == "unchecked-figure"), "{text}");
    }
}

#[test]
fn tables_as_readmes_have_them() {
    let table = |header: &str, cells: [&str; 3]| {
        let rows = ["Wren 1", "Kite 1", "`acme/lark-1`"]
            .iter()
            .zip(cells)
            .map(|(name, cell)| format!("| {name} | {cell} |\n"));
        format!("| Model | {header} |\n|-|-|\n{}", rows.collect::<String>())
    };
    let gap = "[Gap](fig:difference(1/model/*/score,max(1/model/*/score)))";
    let scores = table("Score (5-shot)", ["75.0", "65.0", "20.0"]);
    let pairs = [
        (table(gap, ["0.0", "↓10.0", "−55.0"]), table(gap, ["0.0", "↑10.0", "−55.0"])),
        (table(gap, ["0", "-0.10", "-0.55"]), table(gap, ["0", "0", "0"])),
        (table("Rank by score", ["1st", "#2", "3"]), table("Rank by price", ["1st", "#2", "3"])),
        (
            format!("## algebra\n\n{}", table("Accuracy", ["85%", "45%", "15%"])),
            format!("## algebra\n\n{}", table("Accuracy", ["75%", "65%", "20%"])),
        ),
        (format!("{scores}| Average | 53.3 |"), scores.replace("65.0", "56.0")),
    ];
    tells_apart(&leaderboard(), "1", &pairs.each_ref().map(|(right, wrong)| (&**right, &**wrong)));
}

#[test]
fn a_stored_vocabulary_opens_whatever_lists_it_names() {
    let project = Project::small();
    project.configure("[vocabulary]\nverdict = ['ruling']\nstating = ['ruled']\npace = ['drags']");
    tells_apart(&project, "001", &[("Delta's ruling regressed.", "Alpha's ruling regressed.")]);
}
