//! States every score, lift and move of a project in a sentence and in a table, cited and unmarked.
//! Each must be checked, and must fail once its skill, model, arm or value is swapped.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::support::Project;

/// What a text says.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    report: String,
    skill: String,
    /// Empty for a move from one model to another.
    model: String,
    /// Empty, or "run 2".
    run: String,
    /// Empty for the whole suite.
    case: String,
    measure: &'static str,
}

/// The facts of each report's headline that a sentence can state, each with its key and value.
fn facts(project: &Project) -> BTreeMap<Subject, (String, f64)> {
    let outcome = project.facts();
    let all = outcome.json["facts"].as_object().unwrap();
    let row = Regex::new(r"^(\w+)/skill/([^/]+)/(?:([^/]+)/)??(?:run-(\d)/)?(?:([^/]+)/)?(?:case/([^/]+)/)?(with-skill|baseline|lift|delta)$").unwrap();
    let (mut found, mut twice) = (BTreeMap::new(), BTreeSet::new());
    for (key, parts) in all.keys().filter_map(|key| Some((key, row.captures(key)?))) {
        let part = |place| parts.get(place).map_or("", |found| found.as_str());
        let names = [part(3), part(5)].into_iter().filter(|name| !name.is_empty());
        let model_of = |name: &str| match &all.get(&format!("{}/column/{name}/model", part(1))) {
            Some(fact) => fact["value"].as_str().unwrap().to_owned(),
            None => name.to_owned(),
        };
        let model = names.map(model_of).next().unwrap_or_default();
        let measure = match part(7) {
            "with-skill" => "with-skill score",
            "baseline" => "baseline",
            // A case's `delta` is a lift where it has two arms.
            "delta"
                if part(6).is_empty() || !all.contains_key(&key.replace("/delta", "/baseline")) =>
            {
                "move"
            }
            _ => "lift",
        };
        if key.contains("/control/") || key.contains("/run-") == part(4).is_empty() {
            continue;
        }
        // A difference of other arms is neither a lift nor a move, and a paired arm is no score.
        let reads_other_arms = all.contains_key(&format!("{}/arms", part(1)));
        if key.contains("/arm/") || (reads_other_arms && part(7) == "delta") {
            continue;
        }
        let run = if part(4).is_empty() { String::new() } else { format!("run {}", part(4)) };
        let subject = Subject {
            report: part(1).into(),
            skill: part(2).into(),
            model,
            run,
            case: part(6).into(),
            measure,
        };
        if found
            .insert(subject.clone(), (key.clone(), all[key]["value"].as_f64().unwrap()))
            .is_some()
        {
            // A revision has two columns of one model, which these words cannot tell apart.
            twice.insert(subject);
        }
    }
    found.retain(|subject, _| !twice.contains(subject));
    found
}

fn texts(subject: &Subject, key: &str, value: f64) -> [String; 4] {
    let Subject { report, skill, model, run, case, measure } = subject;
    let with = |words: &str, name: &str| {
        if name.is_empty() { String::new() } else { format!(" {words} {name}") }
    };
    let (on, place) = (with("on", model), with("in", run) + &with("for case", case));
    let number = if matches!(*measure, "lift" | "move") {
        format!("{value:+.4}")
    } else {
        format!("{value:.4}")
    };
    let cited = format!("[{number}](fig:{key})");
    let sentence =
        |figure| format!("In Report {report}, the {measure} of {skill}{on}{place} is {figure}.");
    let table = |figure| {
        format!("| Report {report} | {measure}{on} |\n|---|---|\n| {skill}{place} | {figure} |")
    };
    [sentence(&number), table(&number), sentence(&cited), table(&cited)]
}

/// The subjects that differ from one in a single way.
fn swapped(subject: &Subject, all: &BTreeMap<Subject, (String, f64)>) -> Vec<Subject> {
    let changes: [fn(&Subject, &Subject) -> Subject; 3] = [
        |own, other| Subject { skill: other.skill.clone(), ..own.clone() },
        |own, other| Subject { model: other.model.clone(), ..own.clone() },
        |own, other| Subject { measure: other.measure, ..own.clone() },
    ];
    let differs = |other: &Subject| {
        all.get(other).is_some_and(|(_, value)| (value.abs() - all[subject].1.abs()).abs() > 0.001)
    };
    let is_arm = |subject: &Subject| !matches!(subject.measure, "lift" | "move");
    let neighbours = || all.keys().filter(|other| other.report == subject.report);
    let found = changes.iter().filter_map(|change| {
        let mut others = neighbours().map(|other| change(subject, other));
        others.find(|other| {
            differs(other) && (other.measure == subject.measure || is_arm(other) && is_arm(subject))
        })
    });
    found.collect()
}

/// `step` is how many facts there are for each one that is tried.
pub fn every_fact_binds_and_fails_when_swapped(project: &Project, step: usize) {
    let (all, mut right, mut wrong) = (facts(project), Vec::new(), Vec::new());
    for (subject, (key, value)) in all.iter().step_by(step) {
        right.extend(texts(subject, key, *value));
        wrong.extend(texts(subject, key, value + 0.0007));
        for other in swapped(subject, &all) {
            wrong.extend(texts(&other, key, *value));
        }
    }
    assert!(right.len() > 1000 && wrong.len() > 2 * right.len());
    // A line of its own keeps each from leading into the next.
    let part = "\n\nThat is the end of one text, and a second starts here.\n\n";
    project.write("right.md", right.join(part));
    let outcome = project.run("check --strict --strict-subjects right.md");
    let problems: Vec<_> = outcome
        .diagnostics()
        .iter()
        .filter(|found| found["code"] != "floor-rounding")
        .take(5)
        .collect();
    assert!(problems.is_empty(), "{problems:#?}");
    assert_eq!(outcome.figures(), [right.len(), 0, 0]);

    project.write("wrong.md", wrong.join(part));
    let outcome = project.run("check wrong.md");
    let (lines, mut last): (BTreeSet<_>, _) =
        (outcome.errors().iter().map(|error| error["line"].as_u64().unwrap()).collect(), 0);
    let mut missed = Vec::new();
    for text in &wrong {
        last += text.lines().count() as u64;
        if !lines.contains(&last) {
            missed.push(text);
        }
        last += 3;
    }
    assert!(
        missed.is_empty(),
        "{} of {}, such as {:#?}",
        missed.len(),
        wrong.len(),
        &missed[..missed.len().min(8)]
    );
}

#[test]
fn in_the_example_every_fact_binds_and_fails_when_swapped() {
    every_fact_binds_and_fails_when_swapped(&Project::example(), 1);
}
