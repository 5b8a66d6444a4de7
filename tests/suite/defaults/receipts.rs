//! Receipts as Driftproof's newest runner writes them.

use serde_json::json;

use crate::reports::arms::{save, three_arms};
use crate::support::Project;

/// Saves a receipt of schema 0.17 for one text of `CLAUDE.md`, and gives the start of that text's hash.
fn context_file(project: &Project, folder: &str, text: u32, score: f64) -> String {
    let mut later = three_arms("CLAUDE.md", "heron-2", &[[0.5, 0.5, score]]);
    later.run.text = text;
    save(project, folder, &later);
    project.reseal(&format!("receipts/{folder}/CLAUDE.md.json"), |receipt| {
        receipt["schema_version"] = json!("0.17");
        receipt["skill"]["unit"] = json!("context_file");
        receipt["skill"]["rules_file"] = json!({
            "kind": "claude", "text": "Simulated rules.", "mode": "always_on", "limitation": "Simulated.",
        });
    });
    later.receipt()["skill"]["content_hash"].as_str().unwrap()[..8].to_owned()
}

#[test]
fn schema_0_17_verifies_with_no_warning() {
    let project = Project::new();
    context_file(&project, "a", 1, 0.9);
    assert!(project.run("verify").passes().diagnostics().is_empty());
}

#[test]
fn context_files_of_one_name_are_as_many_skills_as_they_have_texts() {
    let project = Project::new();
    let (good, bad) = (context_file(&project, "a", 1, 0.9), context_file(&project, "b", 2, 0.1));
    project.configure("badge_rule = 'newest-receipt'");
    project.run("build").passes();
    project.facts().has("site", &[("skills", "2")]);
    for (text, words) in [(good, "beat the fake"), (bad, "worse than the fake")] {
        assert!(project.has(&format!("site/skills/CLAUDE.md-{text}/index.html")));
        let badge = project.read(&format!("site/badges/claude-md-{text}/heron-2.svg"));
        assert!(badge.contains(words), "{badge}");
    }
}

#[test]
fn a_published_context_file_can_keep_its_name_when_a_namesake_comes() {
    let project = Project::new();
    let first = context_file(&project, "a", 1, 0.9);
    project.report("1", "placebo-control", "", &["a"]);
    project.run("publish 1").passes();
    context_file(&project, "b", 2, 0.1);
    let setting = format!("\"{first}\" = \"CLAUDE.md\"");
    project.run("check").fails(&["unamended-change"]).says(&setting);
    project.configure(&format!("[skills]\n{setting}"));
    project.run("check").passes();
    project.facts().has("site", &[("skills", "2")]);
}
