//! The sentence checker on passages about the real reports, and on a page that Driftproof wrote.
//!
//! The passages in `passages/` were written and labelled by language models, from the fact table.
//! The checker was tuned on `tuning.jsonl`, on `claims.jsonl`, which has pairs of a true and a false
//! claim, on `tempting.jsonl`, which was written to draw false alarms, and on `guarded.jsonl`, which
//! was written to reach each of its doubts. `unseen.jsonl` and the simulated benchmarks in `readmes/`
//! are for measuring only: tune on them, and they measure nothing.

use std::collections::BTreeMap;
use std::fs;

use regex::Regex;
use serde_json::Value;

use super::{data, project, text};
use crate::support::{Project, REPOSITORY};

/// How many passages of one truth got an error that says what is wrong, one that only doubts, or none.
#[derive(Debug, Default, PartialEq)]
struct Rates {
    error: usize,
    lesser: usize,
    none: usize,
}

/// By "false", "true" and "hard". `--fix` must change no true passage.
fn rates(project: &Project, lines: &str) -> BTreeMap<&'static str, Rates> {
    let passages: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let field = |passage: &Value, name: &str| passage[name].as_str().unwrap_or("none").to_owned();
    let path = |it: &Value| {
        format!("passages/{}/{}.{}", field(it, "report"), field(it, "id"), field(it, "format"))
    };
    let mut by_report: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
    for passage in &passages {
        project.write(&path(passage), field(passage, "text"));
        by_report.entry(field(passage, "report")).or_default().push(passage);
    }
    let mut rates: BTreeMap<&str, Rates> = BTreeMap::new();
    for (report, passages) in by_report {
        let about = if report == "none" { String::new() } else { format!("--report {report}") };
        let outcome = project.run(&format!("check {about} passages/{report}"));
        project.run(&format!("check --fix {about} passages/{report}"));
        for passage in passages {
            let found: Vec<_> =
                outcome.diagnostics().iter().filter(|it| it["file"] == path(passage)).collect();
            let kind = match (passage["truth"] == true, passage["kind"] == "hard-but-true") {
                (false, _) => "false",
                (true, false) => "true",
                (true, true) => "hard",
            };
            assert!(
                kind == "false" || project.read(&path(passage)) == field(passage, "text"),
                "{passage}"
            );
            let rate = rates.entry(kind).or_default();
            let only_doubts = ["unchecked-figure", "doubtful-subject"].map(Value::from);
            if found
                .iter()
                .any(|it| it["severity"] == "error" && !only_doubts.contains(&it["code"]))
            {
                rate.error += 1;
            } else if found.is_empty() {
                rate.none += 1;
            } else {
                rate.lesser += 1;
            }
        }
    }
    println!("{rates:?}");
    rates
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_acceptance_passages_are_told_apart() {
    let rates = rates(&project(), &fs::read_to_string(data("../cases/prose.jsonl")).unwrap());
    assert!(rates["false"].error >= 76 && rates["false"].none == 0);
    assert!(rates["true"].none == 79 && rates["hard"].error == 0);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn after_cite_the_true_twin_passes_and_the_false_one_does_not() {
    let project = project();
    let lines = fs::read_to_string(format!("{REPOSITORY}/tests/suite/real/passages/unseen.jsonl"));
    let passages = lines.as_ref().unwrap().lines().map(|it| serde_json::from_str(it).unwrap());
    let pairs: Vec<Value> = passages.filter(|it: &Value| it["pair"].is_string()).collect();
    let field = |passage: &Value, name: &str| passage[name].as_str().unwrap().to_owned();
    let path = |it: &Value| format!("passages/{}.{}", field(it, "id"), field(it, "format"));
    pairs.iter().for_each(|it| project.write(&path(it), field(it, "text")));
    let outcome = project.run("cite --yes passages");
    let is_clean =
        |it: &Value| !outcome.diagnostics().iter().any(|found| found["file"] == path(it));
    let twins = Vec::from_iter(pairs.chunks(2).map(|it| {
        [true, false].map(|truth| it.iter().any(|it| it["truth"] == truth && is_clean(it)))
    }));
    let told_apart = twins.iter().filter(|it| **it == [true, false]).count();
    let passed = twins.iter().filter(|[_, is_passed]| *is_passed).count();
    println!("of {} pairs, {told_apart} told apart; {passed} false ones pass", twins.len());
    assert!(100 * told_apart >= 65 * twins.len() && 100 * passed <= 2 * twins.len());
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn a_report_is_found_in_a_columns_title_as_a_whole_word() {
    let (project, page) = (project(), "reports/007/index.md");
    let text = "In Report 007, against Report 005, 0 improved.";
    project.edit(page, "title = \"Report 005\"", "title = \"report-005; archived\"");
    project.judges("md", &[], &[text]);
    project.edit(page, "report-005; archived", "Report 1005");
    assert!(!project.check(text).diagnostics().is_empty());
}

/// Of the false twins, three fifths are refused and at most one in fifty is passed in silence. Half
/// of the true twins are checked cleanly, and at most `alarms` of 100 true passages are called false.
#[track_caller]
fn meets_the_bar(lines: &str, alarms: usize) {
    let rates = rates(&project(), lines);
    let all = |truth| rates.get(truth).map_or(0, |it: &Rates| it.error + it.lesser + it.none);
    let called_false = rates.iter().filter(|(truth, _)| **truth != "false").map(|(_, it)| it.error);
    assert!(5 * rates["false"].error >= 3 * all("false"));
    assert!(alarms > 2 || 50 * rates["false"].none <= all("false"));
    assert!(rates.get("true").is_none_or(|it| 2 * it.none >= all("true")));
    assert!(100 * called_false.sum::<usize>() <= alarms * (all("true") + all("hard")));
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_acceptance_claims_are_told_apart() {
    meets_the_bar(&text("../cases/claims.jsonl"), 0);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn our_own_passages_are_told_apart() {
    for (name, alarms) in [("claims", 1), ("tuning", 1), ("tempting", 10), ("unseen", 2)] {
        print!("{name}: ");
        let path = format!("{REPOSITORY}/tests/suite/real/passages/{name}.jsonl");
        meets_the_bar(&fs::read_to_string(path).unwrap(), alarms);
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn no_guarded_passage_passes_if_false_or_is_refused_if_true() {
    let path = format!("{REPOSITORY}/tests/suite/real/passages/guarded.jsonl");
    let rates = rates(&project(), &fs::read_to_string(path).unwrap());
    assert_eq!((rates["false"].none, rates["true"].error), (0, 0));
}

#[test]
fn readmes_beside_their_scores_are_told_apart() {
    let mut all: BTreeMap<&str, Rates> = BTreeMap::new();
    for name in ["briefnote", "hintprobe", "patchlane", "queryforge", "unitsense"] {
        let read = |end| {
            fs::read_to_string(format!("{REPOSITORY}/tests/suite/real/readmes/{name}.{end}"))
                .unwrap()
        };
        let project = Project::new();
        project.write(&format!("{name}.csv"), read("csv"));
        project.run(&format!("new 001 {name}.csv")).passes();
        for (truth, own) in rates(&project, &read("jsonl")) {
            let sum = all.entry(truth).or_default();
            (sum.error, sum.lesser, sum.none) =
                (sum.error + own.error, sum.lesser + own.lesser, sum.none + own.none);
        }
    }
    println!("in all: {all:?}");
    assert!(all["false"].error >= 84 && all["false"].none <= 9);
    assert!(all["true"].error + all["hard"].error <= 15);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn published_pages_are_read_unedited_with_no_false_error() {
    let project = project();
    for (id, least) in [("004", 125), ("011", 40), ("014", 40)] {
        project.write("page.html", text(&format!("pages/report-{id}-excerpt.html")));
        let outcome = project.run(&format!("check --no-strict --report {id} page.html")).passes();
        assert!(outcome.figures()[0] >= least, "{id}");
    }
    project.write("essay.txt", text("essay.txt"));
    let outcome = project.run("check --no-strict essay.txt").passes();
    let unread = outcome.diagnostics().iter().filter(|it| it["code"] == "unread-claim");
    assert!(unread.count() <= 30);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn false_words_around_true_figures_are_refused() {
    let project = project();
    let table = |verdict| {
        format!(
            "# Report 013\n\n| Run, with the skill | Verdict |\n|---|---|\n| documentation-and-adrs, run 1 | {verdict} |"
        )
    };
    project.check(&table("clearly higher")).passes();
    project.check(&table("clearly lower")).fails(&["figure-mismatch"]);
    project.check("Report 013 was judged by Opus 5.").passes();
    project.check("Report 013 was judged by Haiku 4.5.").fails(&["false-claim"]);
    project.check("The 21 cases of Report 007 are hard.").passes();
    project.check("The 25 cases of Report 007 are hard.").fails(&["figure-mismatch"]);
    let runs = "013/skill/documentation-and-adrs/runs/improved";
    project
        .check(&format!("It scored clearly higher in [two of three runs](fig:{runs})."))
        .passes();
    project
        .check(&format!("It scored clearly lower in [two of three runs](fig:{runs})."))
        .fails(&["figure-mismatch"]);
    let lift = |skill: &str, value| {
        format!("{skill} ([{value}](fig:005/skill/{skill}/claude-sonnet-5/lift))")
    };
    let (small, large) = (lift("commit-work", "+0.021"), lift("writing-plans", "+0.176"));
    project.check(&format!("{large} helped more than {small}.")).passes();
    project.check(&format!("{small} helped more than {large}.")).fails(&["false-claim"]);
    let outcome = project.check("Three of the ten skills ended up mixed in Report 001.");
    outcome.fails(&["stale-figure"]).says("4 of 10 mixed");
    let outcome = project
        .check("In Report 005, documentation-and-adrs costs $55 per thousand calls on Fable 5.");
    outcome.says("005/skill/documentation-and-adrs/claude-fable-5/cost-per-1k");
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_decimal_in_the_tables_of_a_published_page_is_checked() {
    let (project, decimal) = (project(), Regex::new(r"\b0\.\d{3}\b").unwrap());
    for (name, row) in
        [("report-001.md", r"(?m)^\|.*"), ("report-001.html", r"(?s)<table.*?</table>")]
    {
        let page = text(&format!("pages/{name}"));
        project.write(name, &page);
        assert!(
            project.run(&format!("check --no-strict --report 001 {name}")).passes().figures()[2]
                <= 160
        );

        // With every one changed at once, each has an error at its own place.
        let (mut changed, mut places) = (page.clone(), Vec::new());
        for table in Regex::new(row).unwrap().find_iter(&page) {
            for found in decimal.find_iter(table.as_str()) {
                let (at, other) =
                    (table.start() + found.start(), found.as_str().parse::<f64>().unwrap() + 0.002);
                changed.replace_range(at..at + found.len(), &format!("{other:.3}"));
                let before = page[..at].trim_end_matches(['+', '-', '−']);
                places.push((
                    before.lines().count(),
                    before.rsplit('\n').next().unwrap().chars().count() + 1,
                ));
            }
        }
        project.write(name, changed);
        let outcome = project.run(&format!("check --no-strict --report 001 {name}"));
        let place = |error: &&Value| {
            ["line", "column"].map(|field| error[field].as_u64().unwrap() as usize).into()
        };
        assert_eq!(places.len(), 490);
        assert_eq!(outcome.errors().iter().map(place).collect::<Vec<(usize, usize)>>(), places);
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_real_fact_binds_and_fails_when_swapped() {
    crate::prose::stated::every_fact_binds_and_fails_when_swapped(&project(), 3);
}
