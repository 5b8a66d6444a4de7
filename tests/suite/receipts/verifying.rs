//! `verify`: the hash, and every figure that can be recomputed.

use serde_json::{Value, json};
use simulator::{Arm, Case, Later, Loss, Run};

use crate::receipts::later::{flat, lost_row};
use crate::support::{Project, run_of};

const FILE: &str = "receipts/a.json";

fn judged() -> Run {
    run_of("alpha", "heron-2", &[(0.5, 0.8), (0.6, 0.9)])
}

fn drawn() -> Run {
    let varied = Arm(vec![vec![0.5, 0.52], vec![0.6, 0.64], vec![0.55, 0.56], vec![0.4, 0.4]]);
    let case = |id| Case::new(id, varied.clone(), varied.clone().losing(1));
    Run::new("alpha", "heron-2", vec![case("c1"), case("c2")])
}

fn with(run: &Run) -> Project {
    let project = Project::bare();
    project.receipt("a.json", run);
    project
}

/// The JSON pointer of every number in a value.
fn numbers(value: &Value, path: &str, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(path.to_owned()),
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| numbers(item, &format!("{path}/{at}"), found));
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, item)| numbers(item, &format!("{path}/{key}"), found));
        }
        _ => {}
    }
}

#[test]
fn needs_no_project_and_passes_over_other_evidence() {
    let project = with(&judged());
    project.receipt("copy/a.json", &judged());
    project.write("receipts/notes.json", "{\"about\": \"something else\"}");
    project.say("verify").exits(0).says("verified 1 receipt; passed over 1 other file");
}

#[test]
fn a_changed_sample_breaks_the_hash() {
    let project = with(&judged());
    project.edit(FILE, "0.79,", "0.7,");
    project.run("verify receipts").fails(&["hash-mismatch"]).at(FILE).says("case c1 (with_skill)");
}

#[test]
fn a_resealed_receipt_names_its_case_field_and_both_values() {
    let project = with(&judged());
    project.reseal(FILE, |receipt| receipt["results"]["cases"][0]["samples"][0] = json!(0.49));
    let outcome = project.run("verify receipts").fails(&["recompute-mismatch"]).at(FILE);
    outcome.says("`mean` of case c1 (with_skill) is 0.8, but the raw data gives 0.7");
}

#[test]
fn no_derived_number_can_be_changed_and_resealed() {
    let raw = ["usage/", "pricing_snapshot", "threshold", "/skill/", "/suite/", "/run/judge"];
    let mut later = Later { loss: Loss::JudgeUnreadable, ..Later::new(drawn()) };
    later.run.cases.push(Case::new("c3", lost_row(), flat(0.5)));
    later.placebo = vec![flat(0.3), lost_row(), flat(0.4)];
    for receipt in [judged().receipt(), drawn().receipt(), later.receipt()] {
        let (project, mut pointers) = (Project::bare(), Vec::new());
        numbers(&receipt, "", &mut pointers);
        pointers.retain(|pointer| !raw.iter().any(|part| pointer.contains(part)));
        assert!(pointers.len() > 50);
        for (place, pointer) in pointers.iter().enumerate() {
            let mut forged = receipt.clone();
            let number = forged.pointer_mut(pointer).unwrap();
            *number = json!(number.as_f64().unwrap() + if number.is_u64() { 1.0 } else { 0.01 });
            simulator::seal(&mut forged);
            project.write(&format!("{place}.json"), forged.to_string());
        }
        let outcome = project.run("verify");
        assert_eq!(outcome.json["receipts"], json!([]), "{pointers:#?}");
        assert_eq!(outcome.errors().len(), pointers.len());
    }
}

#[test]
fn unknown_fields_are_hashed() {
    let project = with(&judged());
    project.reseal(FILE, |receipt| receipt["extra"] = json!({ "ü€😀": [1e-7, 1e21, "a\"\u{1}"] }));
    project.run("verify").passes();
    project.edit(FILE, "ü", "u");
    project.run("verify").fails(&["hash-mismatch"]);
}

#[test]
fn a_newer_schema_is_read_with_a_warning() {
    let project = with(&drawn());
    for (version, warns) in [("0.17", false), ("0.18", true), ("1.0", true)] {
        project.reseal(FILE, |receipt| receipt["schema_version"] = json!(version));
        assert_eq!(!project.run("verify").passes().about("newer-schema").is_empty(), warns);
    }
}

#[test]
fn empty_economics_claim_nothing() {
    let project = with(&judged());
    let empty = json!({ "with_skill": { "call_count": 0 }, "baseline": { "call_count": 0 } });
    project.reseal(FILE, |receipt| receipt["economics"] = empty);
    project.run("verify").passes().says("sealed empty");
}

#[test]
fn counts_that_do_not_add_up_and_blank_rows_are_warnings() {
    for (pointer, value, words) in [
        ("/run/judge/samples", json!(5), "3 samples, but `run.judge.samples` is 5"),
        ("/suite/case_count", json!(1), "less than the 2 cases"),
        ("/results/cases/0/mean", Value::Null, "no `mean`"),
    ] {
        let project = with(&judged());
        project.reseal(FILE, |receipt| *receipt.pointer_mut(pointer).unwrap() = value);
        project.run("verify").passes().says(words);
    }
}

#[test]
fn a_block_of_the_wrong_type_is_not_an_empty_one() {
    for pointer in ["/comparison", "/results/aggregates/baseline", "/economics"] {
        let project = with(&judged());
        project.reseal(FILE, |receipt| *receipt.pointer_mut(pointer).unwrap() = json!("+0.9"));
        project.run("verify").fails(&["invalid-receipt"]).says("must be an object");
    }
}

#[test]
fn a_receipt_that_states_no_lift_has_no_verdict_of_its_own() {
    let project = with(&drawn());
    project.reseal(FILE, |receipt| receipt["comparison"]["delta"] = Value::Null);
    project.run("verify --fail-on not-measured").fails(&["failed-verdict"]).says("states no lift");
}

#[test]
fn broken_files_get_a_located_error() {
    for (text, place, words) in [
        ("{\n  \"receipt_hash\": \"a\",\n  oops\n}", "3:3", "broken JSON"),
        ("{\"schema_version\": \"0.4\",\n \"schema_version\": \"0.4\"}", "2:3", "duplicate key"),
        ("{\"schema_version\": \"0.4\",\n \"receipt_hash\": 1}", "2:3", "must be a sha256"),
        ("", "1:1", "empty"),
    ] {
        let project = Project::bare();
        project.write(FILE, text);
        let outcome = project.run("verify receipts").fails(&["invalid-receipt"]);
        outcome.at(&format!("{FILE}:{place}")).says(words);
    }
}

#[test]
fn impossible_rows_are_invalid() {
    let changes: [(fn(&mut Value), _); 3] = [
        (|rows| rows[1] = rows[0].clone(), "duplicate row"),
        (|rows| rows[0]["samples"][0] = json!(1.2), "from 0 to 1"),
        (|rows| rows[0]["case_status"] = json!("failed_timeout"), "marked as lost"),
    ];
    for (change, words) in changes {
        let project = with(&judged());
        project.reseal(FILE, |receipt| change(&mut receipt["results"]["cases"]));
        project.run("verify").fails(&["invalid-receipt"]).says(words);
    }
}

#[test]
fn draft_folders_are_read_only_on_request() {
    let project = with(&judged());
    project.write("receipts/next-draft/b.json", "{");
    project.run("verify").passes();
    project.run("verify --drafts").fails(&["invalid-receipt"]);
}

#[test]
fn a_folder_without_receipts_is_not_a_pass() {
    Project::bare().run("verify").fails(&["no-match"]);
}

#[test]
fn fail_on_reads_the_receipts_own_verdict() {
    let run = |with_skill: f64| {
        let case = Case::new("c1", Arm::draws(&[0.8; 3]), Arm::draws(&[with_skill; 3]));
        Run::new("alpha", "heron-2", vec![case])
    };
    with(&run(0.9)).run("verify --fail-on regressed").passes();
    with(&run(0.7)).run("verify").passes();
    with(&run(0.7)).run("verify --fail-on regressed").fails(&["failed-verdict"]).says("c1: -0.1");
    with(&judged()).run("verify --fail-on regressed").passes().says("not measured");
}
