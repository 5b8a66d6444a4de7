//! Other tools' results, and tables with no mapping, through `new`.
//!
//! `files/` has what Inspect, promptfoo and lm-evaluation-harness wrote for simulated models, under
//! `tests/tools/compare.py`. The values expected of them are the ones that each tool gave.

mod agents;
mod inspect;
mod lm_eval;
mod promptfoo;
mod tables;

use crate::support::{Outcome, Project, REPOSITORY};

pub fn empty() -> Project {
    let project = Project::bare();
    project.run("init --empty").passes();
    project
}

/// An empty project, with a real tool's files in `out/`.
fn with_files_of(tool: &str) -> Project {
    let project = empty();
    project.copy(format!("{REPOSITORY}/tests/suite/tools/files/{tool}"), "out");
    project
}

/// Runs `new`, and checks that it chose `kind` and that all that it wrote is checked. Gives the facts.
#[track_caller]
pub fn scaffold(project: &Project, path: &str, kind: &str) -> Outcome {
    project.say(&format!("new 1 {path}")).exits(0).says(&format!("chose the type {kind}, because"));
    let built = project.run("build").passes();
    let [checked, _, unchecked] = built.figures();
    assert!(checked > 0 && unchecked == 0);
    assert!(
        built.diagnostics().iter().all(|found| found["severity"] == "note"),
        "{:#?}",
        built.diagnostics()
    );
    project.facts()
}

/// Checks that a caution of the project has each of some words.
#[track_caller]
pub fn cautions(project: &Project, code: &str, words: &[&str]) {
    let all = project.run("check").passes().about(code);
    words.iter().for_each(|words| assert!(all.contains(words), "no {words:?} in {all}"));
}

/// The value of the one fact whose key matches a pattern, for names that keys have a hash of.
#[track_caller]
pub fn matching(facts: &Outcome, pattern: &str) -> String {
    let pattern = regex::Regex::new(&format!("^{pattern}$")).unwrap();
    let keys = facts.json["facts"].as_object().unwrap().keys();
    let keys: Vec<_> = keys.filter(|key| pattern.is_match(key)).collect();
    assert_eq!(keys.len(), 1, "{pattern}: {keys:?}");
    facts.fact(keys[0])
}
