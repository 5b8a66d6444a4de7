//! The paired rule, on tables of scores and on a measure of receipts.

use serde_json::json;
use simulator::{Arm, Case, Later};

use crate::reports::arms::{save, three_arms};
use crate::support::{Outcome, Project, column, report};

const MAPPING: &str = r#"case = "task", arm = "arm", run = "run", value = "score""#;
const ARMS: &str = "skill = \"rules\"\narms = [\"old\", \"new\"]";
const BOOTSTRAP: &str = "interval = \"bootstrap\"";
const ROW: &str = "1/skill/rules";

/// A report on one file, whose mapping is on line 10 if `settings` has two lines.
fn write(project: &Project, file: &str, text: &str, settings: &str, mapping: &str) -> Outcome {
    project.write(&format!("receipts/{file}"), text);
    let column = format!("{settings}\n{}scores = {{ {mapping} }}", column("all", file));
    project.write("reports/1/index.md", report("paired", &column));
    project.run("facts 1")
}

/// A table from lines such as `a old 1 0 -`, where `-` is a lost run.
fn table(lines: &[&str]) -> String {
    let mut text = "task,arm,run,score\n".to_owned();
    for line in lines {
        let words: Vec<&str> = line.split(' ').collect();
        for (run, score) in words[2..].iter().enumerate() {
            let score = if *score == "-" { "" } else { score };
            text += &format!("{},{},{run},{score}\n", words[0], words[1]);
        }
    }
    text
}

/// The worked example of Driftproof's paired rule: differences of 200, 50, 450, 30 and 200.
const TOKENS: [&str; 10] = [
    "a new 1200 1300 1250", "b new 900 1100", "c new 2000 2100 2500", "d new 700 800 750",
    "e new 1500 1400 1600", "a old 1000 1100 1050", "b old 950 1000 900", "c old 1800 1700",
    "d old 720 700 740", "e old 1300 1350 1250",
];

/// Case a rises by 0.5 and b by 0. Pooled, the gap would be 6 of 7 against 4 of 6.
const PASSES: [&str; 5] = ["a old 1 0 0 1", "a new 1 1 1 1", "b old 1 1", "b new 1 -", "c new 0 1"];

#[test]
fn the_worked_example_holds_in_any_order_of_rows() {
    let project = Project::new();
    let settings = format!("{ARMS}\n{BOOTSTRAP}");
    for lines in [TOKENS.to_vec(), TOKENS.into_iter().rev().collect()] {
        let facts = write(&project, "a.csv", &table(&lines), &settings, MAPPING).passes();
        facts.has(
            ROW,
            &[("delta", "186"), ("verdict", "more"), ("arm/old", "1154"), ("case/c/delta", "450")],
        );
        assert_eq!(
            facts.json["facts"]["1/skill/rules/interval"],
            json!({ "min": 68.0, "max": 320.0 })
        );
    }
    project.accepts(&[
        "[+16.1%](fig:1/skill/rules/relative)",
        "[5.9% to 27.7%](fig:1/skill/rules/relative-interval)",
        "[68](fig:1/skill/rules/interval/min)",
        "Report 1 has 1 clearly higher.",
    ]);
    project.refuses(
        "figure-mismatch",
        &["[68 to 330](fig:1/skill/rules/interval)", "Report 1 has 1 clearly lower."],
    );
    assert!(project.run("check").passes().about("few-cases").contains("rules: 5 cases"));
    let swapped = &format!("skill = \"rules\"\narms = [\"new\", \"old\"]\n{BOOTSTRAP}");
    write(&project, "a.csv", &table(&TOKENS), swapped, MAPPING)
        .has("1", &[("tally/less", "1/1"), ("skill/rules/delta", "-186")]);
}

#[test]
fn a_lost_run_is_never_zero_and_a_case_of_one_arm_is_named() {
    let project = Project::new();
    write(&project, "a.csv", &table(&PASSES), ARMS, MAPPING).has(
        ROW,
        &[
            ("delta", "0.25"),
            ("verdict", "no-separation"),
            ("paired-cases", "2"),
            ("unpaired-cases", "1"),
            ("arm/new", "1"),
            ("arm/new/pooled", "6/7"),
            ("arm/old/pooled", "4/6"),
            ("arm/new/lost-runs", "1/8"),
        ],
    );
    project.run("check").passes().says("case c has no score in old").says("1 run of new, in b");
    project.accepts(&[
        "[+25 points](fig:1/skill/rules/delta)",
        "[6 of 7](fig:1/skill/rules/arm/new/pooled)",
    ]);
    project.append("reports/1/index.md", "![a](chart:1/skill/rules)\n\n![b](table:1/pooled)\n");
    project.run("build").passes();
    let page = project.built("reports/1/index.html");
    for words in [
        "6 of 7 (0.857), 1 run lost",
        "Case c has no score in old",
        "few cases",
        "Nothing vouches for how this file was made",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(page.contains(r#"<line class="o""#) && page.contains(r#"<circle class="da""#));
}

#[test]
fn the_same_scores_give_the_same_facts_from_any_kind_of_file() {
    let project = Project::new();
    let runs = [
        ("a", "old", Some(false)),
        ("a", "new", Some(true)),
        ("b", "old", Some(true)),
        ("b", "new", Some(true)),
        ("c", "new", None),
    ];
    let nested = runs.map(
        |(task, arm, passed)| json!({ "task": task, "arm": arm, "result": { "passed": passed } }),
    );
    let lines: String = nested.iter().map(|run| format!("{run}\n")).collect();
    let dotted = r#"case = "task", arm = "arm", value = "result.passed""#;
    let plain = r#"case = "task", arm = "arm", value = "score""#;
    let words = "task;arm;score;set\r\na;old;I;x\r\na;new;C;x\r\nb;old;C;x\r\nb;new;C;x\r\nc;new;timeout;x\r\nb;new;I;y\r\n";
    for (file, text, mapping) in [
        ("a.jsonl", lines, dotted.to_owned()),
        (
            "a.json",
            json!({ "runs": nested }).to_string(),
            format!("records = \"$.runs[*]\", {dotted}"),
        ),
        (
            "a.tsv",
            "task\tarm\tscore\na\told\tno\na\tnew\tTRUE\nb\told\t1,0\nb\tnew\t1\nc\tnew\t\n"
                .to_owned(),
            plain.to_owned(),
        ),
        (
            "a.csv",
            words.to_owned(),
            format!(
                r#"{plain}, records = "$[?@.set == 'x']", values = {{ C = 1, I = 0 }}, lost = {{ score = "timeout" }}"#
            ),
        ),
    ] {
        write(&project, file, &text, ARMS, &mapping).passes().has(
            ROW,
            &[
                ("delta", "0.5"),
                ("arm/old/pooled", "1/2"),
                ("arm/new/pooled", "2/2"),
                ("arm/new/lost-runs", "1/3"),
            ],
        );
    }
}

#[test]
fn a_fault_in_the_scores_is_an_error_at_its_place() {
    let (project, good) = (Project::new(), table(&["a old 1", "a new 1"]));
    for (more, words, place) in [
        ("a,new,0,1", "run 0 of case a (new) is there twice", "4:7"),
        ("b,new,0,PASS", "`PASS` in `score` is not a score", "4:9"),
        (",new,0,1", "has no case", "4:1"),
    ] {
        write(&project, "a.csv", &format!("{good}{more}\n"), ARMS, MAPPING)
            .fails(&["invalid-evidence"])
            .says(words)
            .at(&format!("receipts/a.csv:{place}"));
    }
    write(&project, "a.csv", &good.replace("score", "scores"), ARMS, MAPPING)
        .fails(&["invalid-evidence"])
        .says("did you mean `scores`")
        .at("receipts/a.csv:1");
    let json = "[\n{\"task\": 1, \"arm\": \"old\", \"run\": 1, \"score\": 1},\n{\"task\": 1, \"arm\": \"new\", \"run\": 1}\n]";
    write(&project, "a.json", json, ARMS, MAPPING)
        .fails(&["invalid-evidence"])
        .says("no `score`")
        .at("receipts/a.json:3");

    write(&project, "a.csv", &good, &ARMS.replace("new", "neu"), MAPPING)
        .fails(&["no-match"])
        .at("reports/1/index.md:6");
    for (settings, mapping, words) in [
        ("skill = \"rules\"", MAPPING.to_owned(), "say which two arms"),
        ("arms = [\"old\", \"new\"]", MAPPING.to_owned(), "what these scores are of"),
        (ARMS, format!("{MAPPING}, lost = {{ eror = true }}"), "no record has"),
        (&format!("{ARMS}\nfloor = 0.1"), MAPPING.to_owned(), "has no `rule`, `floor`"),
    ] {
        write(&project, "a.csv", &good, settings, &mapping).fails(&["invalid-report"]).says(words);
    }
}

#[test]
fn records_can_name_their_skill_and_model_and_a_third_arm_is_pointed_out() {
    let (project, mut text) = (Project::new(), "skill,model,task,arm,score\n".to_owned());
    for (row, new) in [("terse,vendor/heron 2", 1), ("terse,otter-7", 0), ("wordy,otter-7", 1)] {
        for task in ["a", "b", "c", "d", "e", "f"] {
            text += &format!("{row},{task},old,0.5\n{row},{task},new,{new}\n");
        }
    }
    text += "wordy,otter-7,c,other,0\n";
    let mapping =
        r#"skill = "skill", model = "model", case = "task", arm = "arm", value = "score""#;
    let settings = "arms = [\"old\", \"new\"]\nuncounted = { wordy = \"A draft.\" }";
    write(&project, "a.csv", &text, settings, mapping).has(
        "1",
        &[("tally/more", "1/2"), ("tally/less", "1/2"), ("skill/wordy/otter-7/verdict", "more")],
    );
    write(&project, "a.csv", &text, "arms = [\"old\", \"new\"]", mapping).passes();
    assert!(project.run("check").passes().about("unread-arm").contains("wordy on otter-7: other"));
    project.append("reports/1/index.md", "![a](table:1/by-model)\n\n![b](chart:1)\n");
    project.run("build").passes();
    assert!(project.built("skills/terse/index.html").contains("difference −0.500"));
}

#[test]
fn a_measure_of_receipts_keeps_the_judge_only_case_and_needs_all_three_arms() {
    let (project, flat) = (Project::new(), |score| Arm(vec![vec![score]; 3]));
    let mut later = three_arms("alpha", "heron-2", &[[0.0; 3]; 4]);
    for (place, id) in ["c1", "c2", "c3", "c4"].into_iter().enumerate() {
        (later.run.cases[place], later.placebo[place]) =
            (Case::new(id, flat(0.0), flat(1.0)), flat(0.5));
    }
    later.run.cases[3].baseline = Arm(Vec::new()).losing(3);
    save(&project, "all", &Later { judge_only: Some(vec!["c3"]), ..later });
    // Case N makes 2N tool calls with the skill, and N in the other arms. One draw does not say.
    project.reseal("receipts/all/alpha.json", |receipt| {
        for row in receipt["results"]["cases"].as_array_mut().unwrap() {
            let number: u8 = row["id"].as_str().unwrap()[1..].parse().unwrap();
            let calls = if row["mode"] == "with_skill" { 2 * number } else { number };
            for draw in row["generation"]["draws"].as_array_mut().unwrap().iter_mut().skip(1) {
                draw["delivery"] = json!({ "tool_calls": calls });
            }
        }
    });
    let (arms, row) = ("arms = [\"placebo\", \"with-skill\"]", "1/skill/alpha/heron-2");
    project.report(
        "1",
        "paired",
        &format!("{arms}\nmeasure = \"tool-calls\"\n{BOOTSTRAP}"),
        &["all"],
    );
    project.facts().has(
        row,
        &[
            ("paired-cases", "3"),
            ("delta", "2"),
            ("arm/placebo", "2"),
            ("relative", "1"),
            ("verdict", "more"),
        ],
    );
    project.run("check").passes().says("case c4 has no score in baseline");
    // A judge's opinion is not on the scale of the tests.
    project.report("1", "paired", arms, &["all"]);
    project.facts().has(row, &[("paired-cases", "2"), ("delta", "0.5")]);
    project.run("check").passes().says("case c3 is left out: only a judge scored it");
    project.run("build").passes();
}

#[test]
fn tokens_times_and_costs_are_those_of_each_draw() {
    let (project, later) = (Project::new(), three_arms("alpha", "heron-2", &[[0.5, 0.5, 0.8]; 2]));
    save(&project, "all", &later);
    let (receipt, (input, output)) = (later.receipt(), later.run.price);
    // Every arm has the same number of draws in each case, so a plain mean will do.
    let mean = |mode: &str, field: &str| {
        let rows = receipt["results"]["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["mode"] == mode);
        let draws = rows.flat_map(|row| row["generation"]["draws"].as_array().unwrap());
        draws.map(|draw| draw["usage"][field].as_f64().unwrap()).sum::<f64>() / 6.0
    };
    let added = |field| mean("with_skill", field) - mean("baseline", field);
    let cost = (added("input_tokens") * input + added("output_tokens") * output) / 1e6;
    for (measure, expected) in [
        ("input-tokens", added("input_tokens")),
        ("output-tokens", added("output_tokens")),
        ("latency", added("wall_ms")),
        ("cost", cost),
    ] {
        project.report("1", "paired", &format!("measure = \"{measure}\""), &["all"]);
        let found: f64 = project.facts().fact("1/skill/alpha/heron-2/delta").parse().unwrap();
        assert!((found - expected).abs() < 1e-6, "{measure}: {found} is not {expected}");
    }
    project.report("1", "paired", "measure = \"tool-calls\"", &["all"]);
    project.run("check").fails(&["incomparable"]).says("records its tool calls");
}

#[test]
fn a_paired_report_is_published_amended_and_compared() {
    let project = Project::new();
    write(&project, "a.csv", &table(&PASSES), &format!("{ARMS}\n{BOOTSTRAP}"), MAPPING).passes();
    project.run("publish 1").passes();
    project.edit("receipts/a.csv", "b,old,1,1", "b,old,1,0");
    project.run("check").fails(&["unamended-change"]);
    project
        .say("diff 1")
        .says("no separation detected → clearly higher")
        .says("+0.250 → +0.500")
        .says("a.csv");
    project.run("amend 1 --note Regraded").passes();
    project.accepts(&["[+0.25](fig:1@1.0/skill/rules/delta)"]);
    project.say("explain 1@1.0/skill/rules/delta").says("the mean of 2 cases");
    project.run("build").passes();
    assert!(project.built("reports/1/v1.0/index.html").contains("difference +0.250"));
}

#[test]
fn a_report_of_figures_has_no_column_and_no_tally() {
    let project = Project::new();
    project.write("receipts/a.csv", "tests\n9\n1\n4\n2\n");
    let figure = r#"figure = [{ name = "typical", files = "a.csv", path = "$[*].tests", aggregate = "median" }]"#;
    project.write(
        "reports/1/index.md",
        report("figures", figure) + "The median is [3](fig:1/figure/typical).\n",
    );
    assert!(!project.facts().json.to_string().contains("tally"));
    project.run("publish 1").passes();
    project.edit("receipts/a.csv", "\n4\n", "\n6\n");
    project.run("check").fails(&["unamended-change", "figure-mismatch"]);
    project.say("diff 1").says("typical  3 → 4");
    project.run("check --fix").fails(&["unamended-change"]);
    project.run("amend 1 --note Recounted").passes();
    project.run("build").passes();
    for path in
        ["reports/1/index.html", "reports/1/v1.0/index.html", "index.html", "llms.txt", "feed.xml"]
    {
        let page = project.built(path);
        assert!(!page.contains("class=\"tally\"") && !page.contains("Of 0"), "{path}");
    }
    project.report("2", "figures", "", &[]);
    project.run("check").fails(&["invalid-report"]).says("has no figure");
}

#[test]
fn prose_names_an_arm_and_a_table_is_read_by_its_headers() {
    let project = Project::new();
    let lines = PASSES.map(|line| line.replace("old", "plain").replace("new", "guided"));
    let settings = "skill = \"db-rules\"\narms = [\"plain\", \"guided\"]";
    write(&project, "a.csv", &table(&lines.each_ref().map(String::as_str)), settings, MAPPING)
        .passes();
    let results = |cells: &str| {
        format!(
            "Report 1:\n\n| Skill | `plain` | `guided` | Δ |\n|-|-|-|-|\n| db-rules | {cells} |"
        )
    };
    project.accepts(&[
        "`guided` passes [6 of 7](fig:1/skill/db-rules/arm/guided/pooled).",
        "`guided` minus `plain` is [25 points](fig:1/skill/db-rules/delta).",
        "In Report 1, db-rules gained 25 points.",
    ]);
    assert_eq!(project.judges("md", &[], &[&results("0.75 | 1.00 | +0.25")]).figures(), [3, 0, 0]);
    project.refuses(
        "subject-mismatch",
        &["`plain` passes [6 of 7](fig:1/skill/db-rules/arm/guided/pooled)."],
    );
    project.refuses(
        "figure-mismatch",
        &[
            "In Report 1, db-rules gained 19 points.",
            &results("0.70 | 1.00 | +0.25"),
            &results("0.75 | 1.00 | +0.19"),
        ],
    );
    // 4 of 6 is the pooled share, so it may be what the author means.
    project.refuses("unchecked-figure", &[&results("0.67 | 1.00 | +0.25")]);
}
