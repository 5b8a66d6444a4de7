//! A metric's unit and direction, in a paired comparison.

use crate::support::{Project, column, report};

/// With the rules, each of eight tasks scores 9 to 11 points more, and takes 2 or 3 seconds longer.
fn project() -> Project {
    let mut table = "task,arm,accuracy,took\n".to_owned();
    for task in 0..8 {
        table += &format!("t{task},old,{},{}\n", 60 + task, 10 + task);
        table += &format!("t{task},new,{},{}\n", 69 + task + 2 * (task % 2), 12 + task + task % 2);
    }
    let project = Project::new();
    project.write("receipts/a.csv", table);
    let settings = format!(
        "skill = 'rules'\narms = ['old', 'new']\n{}scores = {{ case = 'task', arm = 'arm', value = 'accuracy', unit = 'percent' }}\n\
         [[metric]]\nname = 'time'\nvalue = 'took'\nunit = 'seconds'",
        column("all", "a.csv")
    );
    project.write("reports/1/index.md", report("paired", &settings));
    project
}

#[test]
fn percentages_and_seconds_are_cited_as_such() {
    project().accepts(&[
        "It is [63.5%](fig:1/skill/rules/arm/old).",
        "It rose by [10 points](fig:1/skill/rules/delta).",
        "It takes [2.5 s](fig:1/time/skill/rules/delta) longer.",
        "That is [2,500 ms](fig:1/time/skill/rules/delta).",
    ]);
}

#[test]
fn a_slower_skill_is_worse() {
    let project = project();
    project.facts().has(
        "1",
        &[
            ("skill/rules/verdict", "more"),
            ("time/skill/rules/verdict", "more"),
            ("time/better", "lower"),
        ],
    );
    project.accepts(&[
        "Accuracy [improved](fig:1/skill/rules/verdict).",
        "The time [worsened](fig:1/time/skill/rules/verdict).",
        "The time is [clearly higher](fig:1/time/skill/rules/verdict).",
        "The time worsened by [2.5 s](fig:1/time/skill/rules/delta).",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "The time [improved](fig:1/time/skill/rules/verdict).",
            "The time is [clearly lower](fig:1/time/skill/rules/verdict).",
        ],
    );
    project.refuses(
        "subject-mismatch",
        &["The time improved by [2.5 s](fig:1/time/skill/rules/delta)."],
    );
    project.run("build").passes();
    let page = project.built("reports/1/index.html");
    assert!(
        page.contains(r#"class="v more loss">clearly higher (worse)"#)
            && page.contains(r#"class="v more gain">clearly higher<"#)
    );
}

#[test]
fn a_row_of_scores_has_a_badge_in_the_colour_of_its_direction() {
    let project = project();
    for (better, color) in [("higher", "brightgreen"), ("lower", "red")] {
        let project_text = project.read("reports/1/index.md");
        project.edit(
            "reports/1/index.md",
            "unit = 'percent'",
            &format!("unit = 'percent', better = '{better}'"),
        );
        project.run("build").passes();
        let badge = project.built("badges/rules.json");
        assert!(
            badge.contains(color)
                && badge.contains(": new against old, measured by “accuracy” (Report 1)"),
            "{badge}"
        );
        project.write("reports/1/index.md", project_text);
    }
}

#[test]
fn a_published_direction_changes_only_by_amendment() {
    let project = project();
    project.run("publish 1").passes();
    project.edit("reports/1/index.md", "unit = 'seconds'", "unit = 'seconds'\nbetter = 'higher'");
    project.run("check").fails(&["unamended-change"]).says("1/time/better: lower → higher");
}
