//! What `diff` and `amend` show of the words.

use crate::support::Project;

const REPORT: &str = "reports/1/index.md";

/// A published report of two skills, in which `beta` has since lost its gain.
fn project() -> Project {
    let project = Project::new();
    let rows = |skill: &str, gain: f64| -> String {
        let row = |case: usize| {
            format!(
                "{skill},{case},baseline,0.3\n{skill},{case},with,{:.2}\n",
                0.3 + gain + [-0.01, 0.01][case % 2]
            )
        };
        (0..12).map(row).collect()
    };
    let scores = |gain| {
        format!("skill,case,arm,score\n{}{}", rows("alpha-docs", 0.4), rows("beta-plans", gain))
    };
    project.write("receipts/s.csv", scores(0.2));
    project.write(
        REPORT,
        "+++\ntitle = \"A\"\ndate = 2026-01-01\ntype = \"paired\"\narms = [\"baseline\", \"with\"]\n\
         [[column]]\nname = \"all\"\nfiles = \"s.csv\"\n\
         scores = { skill = \"skill\", case = \"case\", arm = \"arm\", value = \"score\" }\n+++\n\
         The gain is [+0.20](fig:1/skill/beta-plans/delta). That is a fine thing.\n\nWe wrote the tasks ourselves.\n",
    );
    project.essay("We swear by beta-plans. We swear by alpha-docs too.\n\nThe weather was fine.");
    project.run("publish 1").passes();
    project.write("receipts/s.csv", scores(0.0));
    project.edit(REPORT, "+0.20", "0.00");
    project.edit(REPORT, "wrote the tasks", "borrowed the *tasks*, by & large,");
    project
}

#[test]
fn changed_words_are_marked_in_the_terminal_in_markdown_and_on_the_page() {
    let project = project();
    project
        .say("diff 1")
        .exits(0)
        .says("The gain is [-+0.20.-] {+0.00.+}")
        .says("We [-wrote-] {+borrowed+} the");
    project.say("diff 1 --format markdown").says("We <del>wrote</del> <ins>borrowed</ins> the");
    project.say("amend 1 --note 'Scored again.'").exits(0).says("We [-wrote-] {+borrowed+} the");
    project.run("build").passes();
    let page = project.read("site/reports/1/index.html");
    assert!(page.contains("<del>wrote</del>") && page.contains("<ins>borrowed</ins>"));
}

#[test]
fn sentences_that_name_what_changed_or_share_its_paragraph_are_listed() {
    let project = project();
    let listed = |changes: &serde_json::Value| {
        let all = changes["reread"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|it| {
            format!("{} {}", it["reason"].as_str().unwrap(), it["text"].as_str().unwrap())
        }))
    };
    let expected = ["names We swear by beta-plans.", "paragraph That is a fine thing."];
    assert_eq!(listed(&project.run("diff 1").json["reports"][0]), expected);
    assert_eq!(
        listed(&project.run("amend 1 --note 'Scored again.'").passes().json["changes"]),
        expected
    );

    project.essay(&"We swear by beta-plans.\n\n".repeat(50));
    let text = project.say("diff 1 1.0").says("43 more sentences to reread").stdout;
    assert!(text.lines().count() < 40, "{text}");
    assert_eq!(project.say("diff 1 1.0 --all").stdout.matches("We swear").count(), 50);
}
