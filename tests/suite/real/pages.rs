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
        report(id).has(&["Read with care Each score rests on a single answer"]);
    }
    report("005").has(&["0 regressed but 7 cases in these cells did, by as much as −0.758"]);
    // Timeouts cost the later writing-plans receipt a case in each arm.
    report("006").has(&["| 0.754 ± ", "‡ |", "‡Over only 6 of 7 cases"]);
    report("006").has(&["severity-labeled-findings | moved", "| 0.300 ± 0.000 | 0.696 ± 0.029"]);
    report("007").has(&[
        "in no tally: the first attempt",
        "| writing-plans claude-fable-5 |",
        "2 more receipts",
        "a case’s “no separation detected” becomes",
    ]);
    report("009")
        .has(&["2 of 3 passed without the skill", "3 of 3 passed with the skill", "Δ +33 points"])
        .lacks(&["5 passed"]);
    report("010").has(&["Configuration A: 3 passed and 2 failed"]);
    report("013").has(&["2 improved documentation-and-adrs (runs 1, 3)"]);
    project.reading("skills/code-review-and-quality/").has(&[
        "Does it help? claude-haiku-5-5 Report 014 Helped in 1 of 3 runs; too noisy to tell in 2",
    ]);

    let unwanted =
        Regex::new(r"no effect|[−+-]0\.0+\b|\d\.\d{7}|had was|(archive|revised|old) → (cells|new)")
            .unwrap();
    for path in project.site().keys().filter_map(|path| path.strip_suffix("index.html")) {
        let text = project.reading(path).0;
        // A judge's reasons, which only a receipt's page quotes, are not ours.
        let own = text.split("Every score").next().unwrap();
        assert_eq!(unwanted.find(own).map(|found| found.as_str()), None, "/{path}");
    }
}
