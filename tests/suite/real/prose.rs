//! The sentence checker on passages about the real reports, and on a page that Driftproof wrote.
//!
//! The passages in `passages/` were written and labelled by language models, from the fact table.
//! The checker's rules were tuned on `tuning.jsonl`, and on `tempting.jsonl`, which was written to
//! draw false alarms. `unseen.jsonl` is for measuring only: tune on it, and it measures nothing.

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
    assert!(rates["false"].error >= 62 && rates["false"].none <= 5);
    assert!(rates["true"].error == 0 && rates["true"].none >= 72);
    assert!(rates["hard"].error == 0 && rates["hard"].none >= 15);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn our_own_passages_are_told_apart() {
    for entry in fs::read_dir(format!("{REPOSITORY}/tests/suite/real/passages")).unwrap() {
        let path = entry.unwrap().path();
        print!("{}: ", path.file_name().unwrap().display());
        let rates = rates(&project(), &fs::read_to_string(path).unwrap());
        let Rates { error, lesser, none } = rates["false"];
        assert!(4 * error >= 3 * (error + lesser + none));
        assert!(rates.iter().all(|(truth, rate)| *truth == "false" || rate.error == 0));
    }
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
                <= 140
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
