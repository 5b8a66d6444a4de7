//! The paired rule on Driftproof's attempts, and on other tools' real files in `other-tools/`.

use super::data;
use crate::support::{Project, REPOSITORY, column, report};

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_fastapi_attempts_give_the_published_change() {
    let project = Project::bare();
    project.copy(format!("{REPOSITORY}/examples/driftproofhq/later"), ".");
    project.copy(data("later"), "receipts");
    assert_eq!(project.run("build").passes().figures()[2], 0);
    let row = "021/skill/fastapi";
    project.facts().has(
        row,
        &[
            ("arm/rule/pooled", "113/118"),
            ("arm/baseline/pooled", "112/120"),
            ("verdict", "no-separation"),
        ],
    );
    let cite = |text: &str, key: &str| format!("[{text}](fig:{row}/{key})");
    project.accepts(&[&cite("+2.1 points", "delta"), &cite("−5.4 to +10.8 points", "interval")]);
    // The gap between the pooled shares, and the low end with the tasks in reverse.
    project.refuses(
        "figure-mismatch",
        &[&cite("+2.4 points", "delta"), &cite("−5.0 points", "interval/min")],
    );
}

fn other_tools() -> Project {
    let project = Project::new();
    project.copy(data("../other-tools"), "receipts");
    project
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn a_mapping_reads_benchmarks_of_other_shapes() {
    let project = other_tools();
    let write = |id: &str, folder: &str, mapping: &str| {
        let columns = ["without_skill", "with_skill"].map(|arm| {
            format!(
                "{}scores = {{ {} }}\n",
                column(arm, &format!("{folder}/benchmark.json")),
                mapping.replace("ARM", arm)
            )
        });
        project.write(
            &format!("reports/{id}/index.md"),
            report("paired", &format!("skill = \"s\"\n{}", columns.concat())),
        );
    };
    let evals = r#"records = "$.configs[?@.name == 'ARM'].evals[*]", case = "eval_name""#;
    write("rate", "claude-skill-pencil-reader", &format!("{evals}, value = \"pass_rate\""));
    write(
        "time",
        "claude-skill-pencil-reader",
        &format!("{evals}, value = \"duration_ms\", unit = \"milliseconds\""),
    );
    write(
        "cleaver",
        "cleaver",
        r#"records = "$.scenarios.*", value = "ARM.passed", of = "ARM.total""#,
    );
    project
        .facts()
        .has("rate/skill/s/arm", &[("with_skill", "0.9375"), ("without_skill", "0.9375")])
        .has("time/skill/s/arm", &[("with_skill", "53849.25"), ("without_skill", "91064.25")])
        .has(
            "cleaver/skill/s",
            &[
                ("paired-cases", "17"),
                ("arm/with_skill/pooled", "143/168"),
                ("arm/without_skill/pooled", "53/165"),
            ],
        );
    project.accepts(&[
        "[0.838](fig:cleaver/skill/s/arm/with_skill)",
        "[0.324](fig:cleaver/skill/s/arm/without_skill)",
    ]);
}

/// The first table of the report that came with the file.
#[test]
#[ignore = "needs Driftproof's archive"]
fn a_leaderboard_gives_the_nine_means_of_thinkingtype() {
    let project = crate::support::Project::new();
    project
        .write("receipts/items.csv", super::text("../other-tools/thinkingtype/paired_items.csv"));
    let settings = r#"[[column]]
name = "all"
files = "items.csv"
[column.scores]
records = "$[?@.variant_id == 'T1_serif' || @.variant_id == 'T3_sans']"
model = "provider"
group = "gate"
case = "item_id"
run = "variant_id"
value = "delta_fav"
unit = "number""#;
    project.write("reports/1/index.md", crate::support::report("leaderboard", settings));
    let published = [
        ("moderation", ["+0.100", "+0.131", "+0.027"]),
        ("resume", ["−0.042", "−0.010", "+0.156"]),
        ("appeal", ["+0.021", "−0.017", "−0.025"]),
    ];
    let mut texts = Vec::new();
    for (group, means) in published {
        for (model, mean) in ["openai", "anthropic", "google"].iter().zip(means) {
            texts.push(format!("It is [{mean}](fig:1/model/{model}/group/{group}/score)."));
        }
    }
    project.accepts(&Vec::from_iter(texts.iter().map(String::as_str)));
}
