//! A project that the first release made keeps working.
//!
//! `release/project` was written, published and amended with commit 0642351. The other files in
//! `release/` are what that commit gave for it. They are a promise: never regenerate them.

use serde_json::Value;

use crate::support::{Project, REPOSITORY};

fn released(name: &str) -> String {
    std::fs::read_to_string(format!("{REPOSITORY}/tests/suite/release/{name}")).unwrap()
}

fn project() -> Project {
    let project = Project::bare();
    project.copy(format!("{REPOSITORY}/tests/suite/release/project"), ".");
    project
}

#[test]
fn every_released_key_has_its_released_value() {
    let project = project();
    let listings = ["facts", "facts 001@1.0", "facts r/975b9849"].map(|line| project.run(line));
    let expected: serde_json::Map<String, Value> =
        serde_json::from_str(&released("facts.json")).unwrap();
    assert!(expected.len() > 500);
    for (key, value) in &expected {
        let found = listings.iter().find_map(|listing| listing.json["facts"].get(key));
        assert_eq!(found, Some(value), "{key}");
    }
}

#[test]
fn every_released_address_and_anchor_is_still_there() {
    let project = project();
    assert_eq!(project.run("build").passes().figures(), [10, 1, 0]);
    // Each line is a file, and then the ids in it.
    for line in released("addresses.txt").lines() {
        let mut words = line.split(' ');
        let path = words.next().unwrap();
        assert!(project.has(&format!("site/{path}")), "{path} is gone");
        let page = project.read(&format!("site/{path}"));
        for id in words {
            assert!(page.contains(&format!(" id=\"{id}\"")), "{path} has lost #{id}");
        }
    }
}

#[test]
fn an_overriding_template_gets_the_same_context() {
    let project = project();
    project.run("build").passes();
    let mut context = String::new();
    for id in ["001", "002", "003"] {
        let page = project.read(&format!("site/reports/{id}/index.html"));
        let (_, rest) = page.split_once("<pre id=\"context\">\n").unwrap();
        context += rest.split_once("</pre>").unwrap().0;
    }
    assert_eq!(context, released("context.txt"));
}

#[test]
fn released_records_verify_and_can_be_amended() {
    let project = project();
    project.say("diff").exits(0).says("No published figure has changed.");
    project.say("diff 001 1.0 1.1").exits(0).says("regressed 2 → 1");
    let changes = [
        ("002", "receipts/tables/probe.csv", "drop-the-prefix;4", "drop-the-prefix;5"),
        ("003", "receipts/tables/trials.csv", "7,role-play,baseline,1", "7,role-play,baseline,2"),
    ];
    for (id, path, old, new) in changes {
        project.edit(path, old, new);
        project.run("build").fails(&["unamended-change"]);
        project.run(&format!("amend {id} --date 2026-06-01 --note 'Renumbered.'")).passes();
        project.run("build").passes();
    }
}

#[test]
fn commands_exit_as_they_did() {
    let project = project();
    for (line, exit) in [
        ("check", 0),
        ("check --strict", 0),
        ("verify", 0),
        ("verify --fail-on no-separation", 1),
        ("explain 002/figure/in-floors", 0),
        ("explain 002/figure/absent", 1),
        ("build --check", 1),
        ("build", 0),
        ("build --check", 0),
        ("publish 001", 2),
        ("diff 009", 2),
    ] {
        assert_eq!(project.run(line).code, Some(exit), "{line}");
    }
    project.check("Report #001 has 2 regressed.").fails(&["stale-figure"]);
    project.check("Report #001 has 0 regressed.").fails(&["figure-mismatch"]);
}
