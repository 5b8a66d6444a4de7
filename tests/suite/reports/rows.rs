//! Choosing, naming and setting aside rows.

use crate::reports::arms::{save, three_arms};
use crate::support::{Project, column, report};

/// Against the baseline, alpha rises on both models, bravo falls on `heron-2` and is level on
/// `heron-3`, and router rises on both. Also gives the hash of router's receipt on `heron-3`.
fn project(settings: &str) -> (Project, String) {
    let (project, mut hash) = (Project::new(), String::new());
    for (folder, model, bravo) in [("old", "heron-2", 0.3), ("new", "heron-3", 0.5)] {
        for (skill, score) in [("alpha", 0.8), ("bravo", bravo), ("router", 0.9)] {
            hash = save(&project, folder, &three_arms(skill, model, &[[0.5, 0.5, score]; 2]));
        }
    }
    project.report("1", "skill-lift", settings, &["old", "new"]);
    (project, hash)
}

#[test]
fn a_column_chooses_by_skill_or_hash_and_a_name_that_is_not_there_is_an_error() {
    let (project, hash) = project("");
    let choose = |setting: &str| {
        project
            .write("reports/1/index.md", report("skill-lift", &(column("all", "*/*") + setting)));
        project.run("facts 1")
    };
    choose("skills = [\"alpha\", \"bravo\"]").has("1/tally", &[("improved", "2/4")]);
    choose(&format!("except = [\"bravo\", \"{}\"]", &hash[..8]))
        .has("1/tally", &[("improved", "3/3")]);
    choose("except = [\"ruoter\"]")
        .fails(&["no-match"])
        .says("did you mean `router`")
        .at("reports/1/index.md:8:11");
    choose(&format!("skills = [\"{}\"]", &hash[..4])).fails(&["no-match"]);
    choose("skills = []").fails(&["invalid-report"]);
}

#[test]
fn each_column_and_each_class_has_its_part_of_the_tally() {
    let (project, _) = project("classes = { did-not = [\"regressed\", \"no-separation\"] }");
    project.facts().has(
        "1",
        &[
            ("tally/improved", "4/6"),
            ("tally/did-not", "2/6"),
            ("column/old/tally/regressed", "1/3"),
            ("column/new/tally/regressed", "0/3"),
            ("column/new/tally/did-not", "1/3"),
        ],
    );
    project.accepts(&["Report 1 has 4 improved.", "[2 of 6](fig:1/tally/did-not) did not."]);
    for (class, words) in [
        ("a = [\"above\"]", "does not tally `above`"),
        ("mixed = [\"improved\"]", "name of a verdict"),
        ("a = []", "no label"),
    ] {
        project.report("1", "skill-lift", &format!("classes = {{ {class} }}"), &["old"]);
        project.run("check").fails(&["invalid-report"]).says(words);
    }
}

#[test]
fn an_uncounted_row_keeps_its_reading_and_gives_its_reason() {
    let (project, _) = project("rows = 6\nuncounted = { router = \"It only routes.\" }");
    project.append("reports/1/index.md", "![By model](table:1/by-model)\n");
    project.facts().has(
        "1",
        &[
            ("tally/improved", "2/4"),
            ("column/new/tally/improved", "1/2"),
            ("cases", "8"),
            ("uncounted-rows", "2"),
            ("skill/router/heron-3/verdict", "improved"),
        ],
    );
    project.run("publish 1").passes();
    let working = project.say("explain 1@1.0/tally/improved").exits(0).stdout;
    assert!(working.contains("alpha") && !working.contains("router"), "{working}");
    project.run("build").passes();
    // Twice each in the placed table, the results, the charts and the answers.
    assert_eq!(
        project.built("reports/1/index.html").matches("Not counted: It only routes").count(),
        8
    );
    assert!(project.built("skills/router/index.html").contains("Not counted: It only routes"));

    project.edit("reports/1/index.md", "router =", "rooter =");
    project.run("check").fails(&["no-match"]).at("reports/1/index.md:6");
}

#[test]
fn a_withdrawn_receipt_gives_its_reason_everywhere_and_leaves_every_tally() {
    let (project, hash) = project("");
    project.report("2", "release-drift", "", &["old", "new"]);
    project.run("publish 1").passes();
    project.configure(&format!("[withdrawn]\n\"{}\" = \"Its suite was wrong.\"", &hash[..8]));
    project.run("check").fails(&["unamended-change"]);
    project.say("diff 1").says("improved → withdrawn");
    project.run("amend 1 --note Withdrawn").passes();
    project
        .facts()
        .has("1", &[("tally/improved", "3/5"), ("skill/router/heron-3/verdict", "withdrawn")])
        .has("2", &[("tally/improved", "1/2"), ("skill/router/verdict", "withdrawn")]);
    project.run("build").passes();
    let own = [format!("r/{hash}/index.html"), format!("r/{hash}/badge.svg")];
    let others = [
        "reports/1/index.html",
        "reports/2/index.html",
        "r/index.html",
        "skills/router/index.html",
        "badges/router/heron-3.svg",
        "badges/router/heron-3.json",
    ];
    for path in own.iter().map(String::as_str).chain(others) {
        assert!(project.built(path).contains("Its suite was wrong"), "{path}");
    }
    assert!(project.read("site/badges/router/heron-2.svg").contains("helped"));

    project.configure("\"0123456789\" = \"A slip.\"");
    project.run("check").fails(&["no-match"]).at("driftpress.toml:5");
}

#[test]
fn subjects_that_share_a_file_name_are_named_by_their_text() {
    let (project, mut names) = (Project::new(), "[skills]\n".to_owned());
    for (text, name, score) in [(1, "terse", 0.8), (2, "wordy", 0.3)] {
        let mut later = three_arms("CLAUDE.md", "heron-2", &[[0.5, 0.5, score]]);
        later.run.text = text;
        save(&project, &format!("all/{name}"), &later);
        let hash = later.receipt()["skill"]["content_hash"].as_str().unwrap().to_owned();
        names += &format!("\"{}\" = \"{name}\"\n", &hash[..8]);
    }
    project.report("1", "placebo-control", "", &["all"]);
    project.run("check").fails(&["incomparable"]).says("[skills]");
    project.configure(&names);
    project
        .facts()
        .has("1/skill", &[("terse/heron-2/verdict", "above"), ("wordy/heron-2/verdict", "below")]);
    project.run("build").passes();
    assert!(project.has("site/skills/terse/index.html"));
}

#[test]
fn a_column_title_stands_in_place_of_its_name() {
    let (project, _) = project("");
    let columns = [("old", "Last spring"), ("new", "This autumn")].map(|(name, title)| {
        format!("{}title = \"{title}\"\n", column(name, &format!("{name}/*")))
    });
    project.write("reports/1/index.md", report("release-drift", &columns.concat()));
    project.run("build").passes();
    let page = project.built("reports/1/index.html");
    assert!(
        page.contains("Last spring → This autumn")
            && page.contains(">With skill, This autumn</th>")
    );
}
