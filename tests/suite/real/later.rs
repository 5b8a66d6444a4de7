//! Receipts and companion files of the kinds that came after the thirteen reports. They lie beside
//! the archive's folder, in `cases/` and `simulated/`.

use super::{data, project, text};
use crate::support::Project;

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_later_receipt_gets_its_own_verdict() {
    let project = Project::bare();
    project.copy(data("../cases/receipts"), ".");
    let table = text("../cases/receipts.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 32);
    for row in rows {
        let outcome = project.run(&format!("verify {}", row[0])).passes();
        assert!(outcome.diagnostics().is_empty(), "{}", row[0]);
        assert_eq!(outcome.json["receipts"][0]["verdict"], row[1], "{}", row[0]);
    }
    project
        .run("verify --fail-on regressed regression-in-incomplete-run.json")
        .fails(&["failed-verdict"]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_example_builds_with_the_same_tallies_from_a_folder_like_todays() {
    let project = project();
    for folder in ["cases/companions", "cases/receipts", "simulated"] {
        project.copy(data(&format!("../{folder}")), &format!("receipts/{folder}"));
    }
    project.copy(data("later"), "receipts/later");
    project.run("build").passes();

    let (facts, table) = (project.facts(), text("published-tallies.tsv"));
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 45);
    for (key, value) in rows {
        assert_eq!(facts.fact(key), value.replace('\t', "/"), "{key}");
    }
    for (name, words) in
        [("more-cases-needed", "more cases needed"), ("draw-lost-badge", "1 answer lost")]
    {
        let verified = project.run(&format!("verify receipts/cases/receipts/{name}.json"));
        let hash = verified.json["receipts"][0]["hash"].as_str().unwrap();
        assert!(project.read(&format!("site/r/{hash}/badge.svg")).contains(words), "{name}");
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn a_lost_draw_gets_a_caution_and_a_dated_judge_does_not() {
    let case = |name: &str| {
        let project = Project::bare();
        project.copy(data(&format!("../cases/projects/{name}")), ".");
        project
    };
    let project = case("lost-draw-under-bands");
    assert!(project.run("check").passes().about("lost-draw").contains("“clearly fell”"));
    project.facts().has("001/tally", &[("regressed", "1/1")]);
    case("judge-with-and-without-date").run("check").passes();
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_newest_receipts_verify_and_two_context_files_are_two_skills() {
    let project = Project::new();
    project.copy(data("../cases/upstream"), "receipts");
    let verified = project.run("verify").passes();
    assert!(verified.diagnostics().is_empty());
    assert_eq!(verified.json["receipts"].as_array().unwrap().len(), 4);
    project.configure("badge_rule = 'newest-receipt'");
    project.run("build").passes();
    for skill in ["CLAUDE.md-aaaaaaaa", "CLAUDE.md-bbbbbbbb", "AGENTS.md"] {
        assert!(project.has(&format!("site/skills/{skill}/index.html")), "{skill}");
        let slug = skill.to_lowercase().replace('.', "-");
        assert!(project.has(&format!("site/badges/{slug}/m-1.svg")), "{skill}");
    }
}
