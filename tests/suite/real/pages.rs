//! What a reader of the real reports is told.

use regex::Regex;

use super::project;

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_pages_answer_and_do_not_mislead() {
    let project = project();
    project.run("build").passes();
    let report = |id: &str| project.reading(&format!("reports/{id}/"));
    for id in ["001", "002", "003", "004", "005", "006"] {
        report(id).has(&["Read with care. Each score rests on a single answer"]);
    }
    report("005").has(&[
        "in 14 of 30",
        "7 single cases got worse, by up to 0.758",
        "skill-creator on GPT-5.6 Sol",
        "+$147.88",
    ]);
    // Timeouts cost the later writing-plans receipt a case in each arm.
    report("006").has(&["| 0.754 ± ", "‡ |", "‡Over only 6 of 7 cases"]);
    report("006").has(&["severity-labeled-findings | moved", "| 0.300 ± 0.000 | 0.696 ± 0.029"]);
    report("007").has(&[
        "not compared: the first attempt",
        "| writing-plans Claude Fable 5 |",
        "2 more receipts",
        "a case’s “no clear difference” becomes",
    ]);
    report("009")
        .has(&[
            "Read with care. Each skill was tested on a single task",
            "2 of 3 runs passed without the skill",
            "3 of 3 runs passed with the skill",
            "+33 points",
        ])
        .lacks(&["5 passed"]);
    report("010").has(&["Configuration A: 3 passed and 2 failed"]);
    report("013").has(&[
        "rose in 2 of 9 runs (documentation-and-adrs)",
        "Claude Opus 5.5 also moved in 2 of 9",
    ]);
    project
        .reading("skills/code-review-and-quality/")
        .has(&["Claude Haiku 5.5 Report 014 Helped in 1 of 3 runs; too few answers to tell in 2"]);

    let unwanted = Regex::new(
        r"no effect|[−+-]0\.0+\b|\d\.\d{7}|had was|too noisy|(archive|revised|old) → (cells|new)",
    )
    .unwrap();
    let quoted = Regex::new("(?s)<q>.*?</q>|<pre>.*?</pre>").unwrap();
    for path in project.site().keys().filter_map(|path| path.strip_suffix("index.html")) {
        // What is quoted, such as a judge's reasons, is not ours.
        let html = project.built(&format!("{path}index.html"));
        let own = crate::support::Reading::of(
            &quoted.replace_all(&html[html.find("<main").unwrap()..], ""),
        )
        .0;
        assert_eq!(unwanted.find(&own).map(|found| found.as_str()), None, "/{path}");
    }
}
