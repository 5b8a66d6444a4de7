use super::project;
use crate::support::{REPOSITORY, tree};

#[test]
#[ignore = "needs Driftproof's archive"]
fn all_181_receipts_verify_and_get_their_own_verdicts() {
    let outcome = project().run("verify").passes();
    let receipts = outcome.json["receipts"].as_array().unwrap();
    let count = |verdict| receipts.iter().filter(|receipt| receipt["verdict"] == verdict).count();
    assert_eq!(receipts.len(), 181);
    assert_eq!(
        ["passed", "no-separation", "not-enough-draws", "not-measured"].map(count),
        [19, 7, 31, 124]
    );
    let warned: Vec<_> =
        outcome.diagnostics().iter().map(|found| found["file"].as_str().unwrap()).collect();
    assert!(
        warned.len() == 3 && warned.iter().all(|file| file.starts_with("receipts/report-007/"))
    );
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn one_changed_sample_fails_any_receipt_resealed_or_not() {
    for (reseal, code) in [(false, "hash-mismatch"), (true, "recompute-mismatch")] {
        let project = project();
        for (path, bytes) in tree(project.path("receipts")) {
            let mut receipt: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
            let places = ["generation/draws/0/samples/0", "samples/0", "score"];
            let places = places.map(|place| format!("/results/cases/0/{place}"));
            let Some(place) = places.iter().find(|place| receipt.pointer(place).is_some()) else {
                continue;
            };
            let sample = receipt.pointer_mut(place).unwrap();
            *sample = (sample.as_f64().unwrap() - 0.01).abs().into();
            if reseal {
                simulator::seal(&mut receipt);
            }
            project.write(&format!("receipts/{path}"), receipt.to_string());
        }
        project.run("verify").fails(&[code; 181]);
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_known_weaknesses_get_cautions() {
    let project = project();
    let notes = project.run("check").passes();
    project.run("build").passes();
    for (id, code, words) in [
        ("005", "fragile-result", "without one judge sample of 0 in domain-variant-organization"),
        ("006", "unpaired-lift", "+0.055 as sealed, over 6 cases against 6; +0.031"),
        ("007", "partial-judge-cost", "$2.60 as sealed, $8.05 over all draws"),
        ("008", "also-moved", "runner went from 0.6.0 to 0.7.2"),
        ("009", "other-judge", "not comparable with the others"),
    ] {
        let file = format!("reports/{id}/index.md");
        let note =
            notes.diagnostics().iter().find(|note| note["file"] == file && note["code"] == code);
        assert!(note.unwrap().to_string().contains(words), "{id}");
        assert!(project.built(&format!("reports/{id}/index.html")).contains(words), "{id}");
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_source_names_no_report_skill_or_model() {
    let outcome = project().run("verify");
    let receipts = outcome.json["receipts"].as_array().unwrap();
    let names = receipts
        .iter()
        .flat_map(|receipt| ["skill", "model"].map(|field| receipt[field].as_str().unwrap()));
    // skill-creator was tested as a skill, but it is also a tool whose files `new` reads.
    let names: Vec<_> = names.filter(|name| *name != "skill-creator").map(regex::escape).collect();
    let named = format!(
        r"(?i)\b({}|sonnet|opus|haiku|fable|gpt)\b|[^\d.,]0(0[1-9]|1\d)\b",
        names.join("|")
    );
    let named = regex::Regex::new(&named).unwrap();
    // The fuzzer's seeds and the examples in the help are about simulated projects.
    let source = tree(format!("{REPOSITORY}/src")).into_iter();
    for (path, bytes) in
        source.filter(|(path, _)| !path.starts_with("fuzz/") && path != "cli/args.rs")
    {
        assert_eq!(
            named.find(&String::from_utf8(bytes).unwrap()).map(|name| name.as_str()),
            None,
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_site_prints_only_facts() {
    let project = project();
    project.run("build").passes();
    assert!(crate::site::printed::assert_findings_are_facts(&project) > 20);
    assert!(crate::site::printed::assert_cells_are_facts(&project) > 500);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn published_figures_show_their_own_inputs() {
    let project = project();
    let explain = |key: &str| project.say(&format!("explain {key}")).exits(0);
    explain("006/skill/writing-plans/claude-fable-5/new/paired-lift")
        .says("= 0.8504 − 0.8196")
        .says("over the 5 cases that both arms have")
        .says("self-review-spec-coverage: 0.838");
    explain("005/largest-input-multiple")
        .says("requesting-code-review on claude-sonnet-5: 34.45703252 = 25,429.29 ÷ 738");
    explain("007/skill/writing-plans/claude-fable-5/variance-ratio/max")
        .says("5.87908 = 0.154902 ÷ 0.026348")
        .says("the standard deviation between answers")
        .says("the standard deviation between judge samples");
}
