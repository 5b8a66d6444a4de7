//! Any number of models, on several metrics. The expected intervals are SciPy's.

use crate::support::{Outcome, Project, column, report};

const MAPPING: &str = "model = 'model', case = 'task', group = 'kind', value = 'passed'";
const COST: &str = "[[metric]]\nname = 'cost'\nvalue = 'usd'\nunit = 'money'\n";

/// Each model's twelve tasks, of which the first six are easy, and its least cost.
const MODELS: [(&str, &str, f64); 4] = [
    ("ash", "111111111101", 0.5),
    ("birch", "111101110110", 0.1),
    ("cedar", "100100010000", 0.00002),
    ("dune", "110110111011", 0.25),
];

fn table() -> String {
    let mut table = "model,kind,task,passed,usd\n".to_owned();
    for (model, results, cost) in MODELS {
        for (task, passed) in (0..).zip(results.chars()) {
            let kind = if task < 6 { "easy" } else { "hard" };
            table +=
                &format!("{model},{kind},t{task},{passed},{:.5}\n", cost * f64::from(1 + task % 3));
        }
    }
    table
}

pub fn board(file: &str, text: &str, mapping: &str, rest: &str) -> Project {
    let project = Project::new();
    project.write(&format!("receipts/{file}"), text);
    let settings = format!("{}scores = {{ {mapping} }}\n{rest}", column("all", file));
    project.write("reports/1/index.md", report("leaderboard", &settings));
    project
}

pub fn four_models() -> Project {
    board("a.csv", &table(), MAPPING, COST)
}

fn under(project: &Project, prefix: &str) -> Outcome {
    project.run(&format!("facts {prefix}")).passes()
}

#[test]
fn four_models_agree_with_an_independent_calculation() {
    let project = four_models();
    let facts = project.facts();
    facts.has(
        "1",
        &[
            ("models", "4"),
            ("cases", "12"),
            ("groups", "2"),
            ("leader", "ash"),
            ("case/t2/score", "0.5"),
        ],
    );
    facts.has("1/tally", &[("leads", "1/4"), ("no-separation", "2/4"), ("behind", "1/4")]);
    facts.has(
        "1/model/ash",
        &[
            ("score", "0.916666667"),
            ("score/interval", "0.646120089 to 0.985134906"),
            ("score/pooled", "11/12"),
            ("cost", "1"),
            ("cost/interval", "0.729077455 to 1.270922545"),
            ("cost/rank", "4"),
            ("group/hard/score", "0.833333333"),
            ("case/t10/score", "0"),
            ("case/t10/score/rank", "3"),
        ],
    );
    facts.has(
        "1/model/cedar",
        &[
            ("verdict", "behind"),
            ("score/interval", "0.088941668 to 0.532305335"),
            ("cost", "0.00004"),
            ("cost/rank", "1"),
        ],
    );
    // Equal means share a place, and the next is left out.
    facts.has(
        "1/model",
        &[
            ("birch/score/rank", "2"),
            ("dune/score/rank", "2"),
            ("cedar/score/rank", "4"),
            ("dune/group/hard/score/rank", "1"),
        ],
    );
    assert_eq!(facts.fact("1/model/cedar/vs/ash/score/delta"), "-");
    under(&project, "1/model/cedar/vs").has(
        "1/model/cedar/vs/ash",
        &[
            ("score/delta", "-0.666666667"),
            ("score/interval", "-0.944536907 to -0.198320236"),
            ("score/verdict", "less"),
        ],
    );
}

#[test]
fn the_page_says_who_leads_and_what_cannot_be_told() {
    let project = four_models();
    project.configure("[titles]\nash = 'Ash Large'");
    project.essay("![](chart:1)\n\n![](chart:1/by-cost)\n\n![](table:1/by-group)\n\n![](table:1/by-case)\n\n![](table:1)");
    project.run("build").passes();
    let finding = "Ash Large leads on “passed”, with 0.917. birch and dune show no clear difference from it. cedar is clearly behind.";
    project.reading("reports/1/").has(&[
        finding,
        "3 models were each set against the leader",
        "$0.000040",
        "Lower is better for “cost”",
        "Passed against cost",
    ]);
    assert!(
        project.built("reports/1/index.md").contains("| hard | 0.833 | 0.667 | 0.833 | 0.167 |")
    );
    project
        .reading("writing/a/")
        .has(&["clearly behind", "Passed against cost", "Passed, by group.", "Passed, by case."]);
}

#[test]
fn prose_is_held_to_the_model_that_it_names() {
    let project = four_models();
    project.configure("[titles]\nash = 'Ash Large'");
    project.accepts(&[
        "Ash Large scored [92%](fig:1/model/ash/score).",
        "birch costs [20 cents](fig:1/model/birch/cost) a task.",
        "cedar is [clearly behind](fig:1/model/cedar/verdict).",
        "birch minus ash is [−17 points](fig:1/model/birch/vs/ash/score/delta).",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "birch scored [92%](fig:1/model/birch/score).",
            "dune is [clearly behind](fig:1/model/dune/verdict).",
        ],
    );
    project.check("Ash Large scored [75%](fig:1/model/birch/score).").fails(&["subject-mismatch"]);
}

#[test]
fn a_comparison_of_two_models_is_frozen_once_it_is_cited() {
    let project = four_models();
    let key = "1/model/birch/vs/dune/cost/delta";
    project.append("reports/1/index.md", &format!("The gap is [−$0.30](fig:{key}).\n"));
    project.run("publish 1 --date 2026-02-01").passes();
    let record = project.read("reports/1/published/v1.0.tsv");
    assert!(record.contains(&format!("#cited\t{key}\t")) && record.matches("/vs/").count() == 1);

    project.edit("receipts/a.csv", "dune,easy,t0,1,0.25000", "dune,easy,t0,0,1.45000");
    project.edit("reports/1/index.md", "0.30", "0.40");
    project.run("build").fails(&["unamended-change", "unamended-change"]);
    project.say("diff 1").exits(0).says("dune › score").says("0.750 → 0.667");
    project.run("amend 1 --date 2026-02-02 --note Rerun").passes();
    project.run("build").passes();
    project.reading("reports/1/v1.0/").has(&["ash in the lead 0.917", "−$0.30", "1 in the lead"]);
    project.accepts(&[
        "It was [−$0.30](fig:1@1.0/model/birch/vs/dune/cost/delta).",
        "dune had [0.75](fig:1@1.0/model/dune/score).",
    ]);
}

#[test]
fn models_on_different_cases_are_marked() {
    let some: String = table()
        .lines()
        .filter(|line| !line.starts_with("birch,hard"))
        .flat_map(|line| [line, "\n"])
        .collect();
    let project = board("a.csv", &some, MAPPING, "");
    project.run("build --cautions").passes().says("birch: no score for 6 of 12 cases");
    project.reading("reports/1/").has(&["this is not like for like", "only 6 of 12 cases"]);
}

#[test]
fn where_lower_is_better_the_lowest_leads_and_a_plain_number_has_no_best() {
    let by = |unit: &str| {
        board(
            "a.csv",
            &table(),
            &format!("model = 'model', case = 'task', value = 'usd', {unit}"),
            "",
        )
        .facts()
    };
    by("unit = 'money'")
        .has("1", &[("leader", "cedar"), ("model/ash/verdict", "behind"), ("better", "lower")]);
    by("unit = 'number'").has(
        "1",
        &[("model/ash/verdict", "highest"), ("model/cedar/verdict", "less"), ("better", "-")],
    );
}

#[test]
fn an_uncounted_model_is_shown_but_not_ranked() {
    let project = four_models();
    project.edit(
        "reports/1/index.md",
        "[[column]]",
        "uncounted = { ash = 'It saw the answers.' }\n[[column]]",
    );
    project.facts().has(
        "1",
        &[
            ("leader", "birch and dune"),
            ("models", "3"),
            ("model/ash/score/rank", "-"),
            ("model/cedar/score/rank", "3"),
        ],
    );
    project.run("build").passes();
}

#[test]
fn aggregates_are_shown_as_stated_with_an_interval_only_from_their_error_or_count() {
    let stated = "model,accuracy,error\nash,71.2%,1.1\nbirch,65.5%,1.4\ncedar,70%,\n";
    let project =
        board("a.csv", stated, "model = 'model', value = 'accuracy', stderr = 'error'", "");
    project.facts().has(
        "1/model",
        &[
            ("ash/score/interval", "69.044039617 to 73.355960383"),
            ("birch/verdict", "behind"),
            ("cedar/score/interval", "-"),
            ("cedar/verdict", "not-measured"),
        ],
    );
    under(&project, "1/model/birch/vs")
        .has("1/model/birch/vs/ash/score", &[("interval", "-9.189616664 to -2.210383336")]);
    project.accepts(&[
        "ash has [71.2%](fig:1/model/ash/score).",
        "The gap is [−5.7 points](fig:1/model/birch/vs/ash/score/delta).",
    ]);
    project.refuses(
        "figure-mismatch",
        &["ash has [7120%](fig:1/model/ash/score).", "ash has [0.712](fig:1/model/ash/score)."],
    );
    project.run("build").passes();
    project.reading("reports/1/").has(&[
        "71.2%",
        "cedar could not be compared with it",
        "aggregates, as their files state them",
    ]);

    // Newcombe's (1998) first example, by his method 10: 0.0524 to 0.3339.
    let counts = r#"{"ash": {"right": 56, "asked": 70}, "birch": {"right": 48, "asked": 80}}"#;
    let project = board("a.json", counts, "records = '$.*', value = 'right', of = 'asked'", "");
    project.accepts(&[
        "It is [0.0524 to 0.3339](fig:1/model/ash/vs/birch/score/interval).",
        "It is [56 of 70](fig:1/model/ash/score/pooled).",
    ]);
}

#[test]
fn each_column_may_be_a_model_and_groups_may_number_their_cases_alike() {
    let project = Project::new();
    let mut settings = String::new();
    for (model, last) in [("ash", 1), ("birch", 0)] {
        project.write(
            &format!("receipts/{model}.csv"),
            format!("set,id,ok\nsums,1,1\nsums,2,0\nverse,1,{last}\n"),
        );
        settings += &format!(
            "{}scores = {{ case = 'id', group = 'set', value = 'ok' }}\n",
            column(model, &format!("{model}.csv"))
        );
    }
    project.write("reports/1/index.md", report("leaderboard", &settings));
    project.facts().has(
        "1",
        &[
            ("cases", "3"),
            ("model/ash/score/pooled", "2/3"),
            ("model/birch/case/verse.1/score", "0"),
        ],
    );
}

#[test]
fn a_slip_is_an_error_at_its_cell() {
    for (old, new, line, words) in [
        ("birch,easy,t1,1", "Birch,easy,t1,1", 15, "looks like a slip for `birch`"),
        ("birch,easy,t1,1", "birch,easy,t0,1", 15, "is there twice"),
        ("t1,1,0.20000", "t1,1,-0.2", 15, "is below zero"),
        ("t1,1,0.20000", "t1,100,0.2", 15, "stands among scores from 0 to 1"),
    ] {
        let project = board("a.csv", &table().replacen(old, new, 1), MAPPING, COST);
        project
            .run("check")
            .fails(&["invalid-evidence"])
            .at(&format!("receipts/a.csv:{line}"))
            .says(words);
    }
    let percent = "model = 'model', value = 'accuracy', unit = 'percent'";
    board("a.csv", "model,accuracy\nash,71\nbirch,101\n", percent, "")
        .run("check")
        .at("receipts/a.csv:3")
        .says("from 0 to 100");
}

#[test]
fn settings_that_a_leaderboard_cannot_have_are_refused() {
    for (mapping, rest, words) in [
        ("arm = 'model', case = 'task', value = 'passed'", "", "name what it ranks as `model`"),
        (
            "model = 'model', case = 'task', value = 'passed', stderr = 'usd'",
            "",
            "with cases, the interval comes from them",
        ),
        (MAPPING, "[[metric]]\nname = 'vs'\nvalue = 'usd'", "structure fact keys"),
        (MAPPING, "[[comparison]]\nname = 'a'\nof = 'all'\nreading = 'paired'", "its only one"),
    ] {
        board("a.csv", &table(), mapping, rest).run("check").fails(&["invalid-report"]).says(words);
    }
}

/// The records of some models, each with its values for the cases from `t0` on.
fn by_case(models: &[(&str, &str)]) -> Project {
    let mut table = "model,task,v\n".to_owned();
    for (model, values) in models {
        for (task, value) in values.split(' ').enumerate() {
            table += &format!("{model},t{task},{value}\n");
        }
    }
    board("a.csv", &table, "model = 'model', case = 'task', value = 'v'", "")
}

/// By `scipy.stats.ttest_rel`, cedar minus the first is −0.106 to −0.094, and minus birch −0.41 to 0.21.
#[test]
fn a_model_is_behind_if_it_is_behind_any_leader_whatever_they_are_called() {
    for first in ["ash", "yew"] {
        by_case(&[
            (first, "0.9 0.5 0.7 0.9 0.5 0.7 0.9 0.5"),
            ("birch", "0.5 0.9 0.7 0.5 0.9 0.7 0.5 0.9"),
            ("cedar", "0.81 0.39 0.6 0.8 0.41 0.59 0.8 0.4"),
        ])
        .facts()
        .has("1", &[("tally/leads", "2/3"), ("model/cedar/verdict", "behind")]);
    }
}

#[test]
fn the_opening_names_a_model_that_beats_the_leader_on_their_shared_cases() {
    let project =
        by_case(&[("ash", "0.9 0.92 0.88 0.9"), ("birch", "0.97 0.98 0.96 0.99 0.2 0.3 0.2 0.1")]);
    project.run("build").passes();
    project.reading("reports/1/").has(&[
        "ash has only 4 of 8 cases. On the cases that they share with it, birch is clearly higher.",
        "verdict on shared cases",
    ]);
}

#[test]
fn a_cost_from_fewer_cases_is_marked_in_the_table_and_the_chart() {
    let some = table().replacen("t1,1,0.20000", "t1,1,", 1);
    let project = board("a.csv", &some, MAPPING, COST);
    project.run("build").passes();
    assert_eq!(
        project.built("reports/1/index.html").matches("cost from only 11 of 12 cases").count(),
        2
    );
}

#[test]
fn a_published_title_changes_only_by_amendment() {
    let project = four_models();
    project.run("publish 1 --date 2026-02-01").passes();
    project.edit("reports/1/index.md", "name = 'cost'", "name = 'cost'\ntitle = 'Cost per 1,000'");
    project
        .run("check")
        .fails(&["unamended-change"])
        .says("1/metric/cost/measure: cost → Cost per 1,000");
    project.configure("[titles]\nash = 'Ash Large'");
    project.run("check").fails(&["unamended-change"]).says("1/model/ash/title: ash → Ash Large");
    project.say("diff 1").exits(0).says("ash → Ash Large");
    project.run("amend 1 --date 2026-02-02 --note Retitled").passes();
    project.run("build").passes();
}

#[test]
fn a_title_cannot_be_what_another_model_is_called() {
    for titles in ["ash = 'Birch'", "ash = 'birch'\nbirch = 'ash'", "ash = 'Tree'\nbirch = 'Tree'"]
    {
        let project = four_models();
        project.configure(&format!("[titles]\n{titles}"));
        project.run("check").fails(&["invalid-report"]).says("which is also what");
    }
}
