//! A project that a release made keeps working.
//!
//! Each folder in `release/` is named for a released commit. Its `project` was written, published
//! and amended with that commit, and its other files are what that commit gave for it. They are a
//! promise: never regenerate them.

use serde_json::Value;

use crate::support::{Project, REPOSITORY, tree};

/// Its records are in format 1.
const FIRST: &str = "0642351";
/// Its records are in format 2.
const SECOND: &str = "6c5405d";

fn released(release: &str, name: &str) -> String {
    std::fs::read_to_string(format!("{REPOSITORY}/tests/suite/release/{release}/{name}")).unwrap()
}

fn as_stored(release: &str) -> Project {
    let project = Project::bare();
    project.copy(format!("{REPOSITORY}/tests/suite/release/{release}/project"), ".");
    project
}

/// A released project, after the steps that the changelog gives.
fn upgraded(release: &str) -> Project {
    let project = as_stored(release);
    if release == FIRST {
        project.edit("templates/report.html", "comparison.behind", "[]");
    } else {
        project.configure("private_evidence = false");
        project.edit("reports/001/index.md", "type = ", "interval = \"bootstrap\"\ntype = ");
    }
    project
}

#[test]
fn every_released_key_has_its_released_value() {
    let second = ["001@1.0", "001@1.1", "002@1.0", "003@1.0", "003@1.1", "004@1.0"];
    for (release, prefixes) in [(FIRST, &["001@1.0", "r/975b9849"][..]), (SECOND, &second)] {
        let project = upgraded(release);
        let list = |prefix: &&str| project.run(&format!("facts {prefix}"));
        let listings: Vec<_> = [""].iter().chain(prefixes).map(list).collect();
        let expected: serde_json::Map<String, Value> =
            serde_json::from_str(&released(release, "facts.json")).unwrap();
        assert!(expected.len() > 400);
        for (key, value) in &expected {
            let found = listings.iter().find_map(|listing| listing.json["facts"].get(key));
            assert_eq!(found, Some(value), "{key}");
        }
    }
}

#[test]
fn every_stored_value_opens_with_no_upgrade_step() {
    for release in [FIRST, SECOND] {
        let project = as_stored(release);
        let mut records = tree(project.path("reports"));
        records.retain(|path, _| path.ends_with(".tsv"));
        for (path, record) in records {
            let (id, version) = path.trim_end_matches(".tsv").split_once("/published/v").unwrap();
            let facts = project.run(&format!("facts {id}@{version}"));
            for line in String::from_utf8(record).unwrap().lines() {
                let fields: Vec<_> = line.split('\t').collect();
                let (found, stored) = match fields[..] {
                    ["#cited", key, _, value, ..] => {
                        let key = key.replacen('/', &format!("@{id}-v{version}/"), 1);
                        let explained = project.run(&format!("explain {key}"));
                        (explained.fact(&key), value)
                    }
                    [key, _, value, ..] if !key.starts_with('#') => {
                        (facts.fact(&key.replacen('/', &format!("@{version}/"), 1)), value)
                    }
                    _ => continue,
                };
                assert!(found.starts_with(stored), "{path}: {line} opens as {found}");
            }
        }
    }
}

#[test]
fn a_stored_caveat_is_still_shown() {
    let facts = upgraded(SECOND).facts();
    let caveats = &facts.json["facts"]["001/skill/rules-file/case/split-name/delta"]["caveats"];
    assert!(caveats.to_string().contains("Every attempt at one task passed"), "{caveats}");
}

#[test]
fn every_released_address_and_anchor_is_still_there() {
    for (release, figures) in [(FIRST, [10, 1, 0]), (SECOND, [9, 0, 0])] {
        let project = upgraded(release);
        assert_eq!(project.run("build").passes().figures(), figures);
        // Each line is a file, and then the ids in it.
        for line in released(release, "addresses.txt").lines() {
            let mut words = line.split(' ');
            let path = words.next().unwrap();
            assert!(project.has(&format!("site/{path}")), "{path} is gone");
            let page = project.read(&format!("site/{path}"));
            for id in words {
                assert!(page.contains(&format!(" id=\"{id}\"")), "{path} has lost #{id}");
            }
        }
    }
}

#[test]
fn an_overriding_template_gets_the_same_context() {
    let project = upgraded(FIRST);
    project.run("build").passes();
    let mut context = String::new();
    for id in ["001", "002", "003"] {
        let page = project.read(&format!("site/reports/{id}/index.html"));
        let (_, rest) = page.split_once("<pre id=\"context\">\n").unwrap();
        context += rest.split_once("</pre>").unwrap().0;
    }
    let expected = released(FIRST, "context.txt");
    let expected = expected.lines().filter(|line| !line.starts_with("behind "));
    assert_eq!(Vec::from_iter(context.lines()), Vec::from_iter(expected));
}

#[test]
fn released_records_verify_and_can_be_amended() {
    let project = upgraded(FIRST);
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
    let project = upgraded(FIRST);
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
