//! Badges under both rules, and the pages that list them.

use serde_json::{Value, json};
use simulator::{Later, Run};

use crate::receipts::later::{flat, later, lost_row};
use crate::support::{Project, run_of};

const NEWEST: &str = "badge_rule = \"newest-receipt\"\nbadge_label = \"evals\"";

/// The texts of a badge's image, in order.
#[track_caller]
pub fn parts(project: &Project, stem: &str) -> Vec<String> {
    let svg = project.read(&format!("site/{stem}.svg"));
    let image = roxmltree::Document::parse(&svg).unwrap();
    let texts = image.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

#[track_caller]
fn endpoint(project: &Project, stem: &str) -> Value {
    serde_json::from_str(&project.read(&format!("site/{stem}.json"))).unwrap()
}

#[track_caller]
fn message(project: &Project, stem: &str) -> String {
    endpoint(project, stem)["message"].as_str().unwrap().to_owned()
}

#[track_caller]
fn forwards(project: &Project, address: &str, hash: &str) {
    let page = project.read(&format!("site/{address}index.html"));
    assert!(page.contains(&format!("url=../../../r/{hash}/")), "{page}");
}

/// One case, from 0.5 without the skill.
fn scoring(skill: &str, model: &str, with_skill: f64) -> Later {
    let mut run = later([(flat(0.5), flat(with_skill))]);
    (run.run.skill, run.run.model) = (skill.to_owned(), model.to_owned());
    run
}

/// Against the baseline one case falls. Against the placebo one rises, and none falls.
fn with_placebo() -> Later {
    let cases = [(flat(0.9), flat(0.6)), (flat(0.5), flat(0.5)), (flat(0.5), flat(0.5))];
    Later { placebo: vec![flat(0.6), flat(0.2), flat(0.5)], ..later(cases) }
}

/// Saves a run as made at `time`, and gives its hash.
fn save(project: &Project, path: &str, run: &Later, time: &str) -> String {
    let mut receipt = run.receipt();
    receipt["run"]["date_utc"] = json!(time);
    simulator::seal(&mut receipt);
    project.write(&format!("receipts/{path}.json"), simulator::pretty(&receipt));
    receipt["receipt_hash"].as_str().unwrap().to_owned()
}

const NOON: &str = "2026-03-07T12:00:00Z";

#[test]
fn the_newest_receipt_is_shown_whether_or_not_a_report_uses_it() {
    let project = Project::new();
    project.configure(NEWEST);
    save(&project, "used/a", &scoring("My Skill", "heron-3.5", 0.9), NOON);
    // Half an hour later, though its clock reads earlier.
    let fall = scoring("My Skill", "heron-3.5", 0.1);
    let newer = save(&project, "b", &fall, "2026-03-07T11:30:00-01:00");
    let newest = save(&project, "c", &scoring("My Skill", "heron-4", 0.9), "2026-03-08T01:00:00Z");
    project.report("1", "skill-lift", "", &["used"]);
    project.run("build").passes();

    let fell = ["evals", "worse than without on 1 of 1", "Heron 3.5 · 7 Mar 2026"];
    assert_eq!(parts(&project, "badges/my-skill/heron-3-5"), fell);
    let rose = ["evals", "better than without on 1 of 1", "Heron 4 · 8 Mar 2026"];
    assert_eq!(parts(&project, "badges/my-skill"), rose);
    let expected = json!({
        "schemaVersion": 1, "label": "evals", "message": "passing on heron-4", "color": "brightgreen",
    });
    assert_eq!(endpoint(&project, "badges/my-skill"), expected);
    forwards(&project, "badges/my-skill/heron-3-5/", &newer);
    forwards(&project, "badges/my-skill/latest/", &newest);
    assert!(project.read("site/badges/index.html").contains("href=\"../badges/my-skill/\""));
    assert!(project.read("site/badges/my-skill/index.html").contains(
        "[![My Skill on Heron 3.5](https://example.org/badges/my-skill/heron-3-5.svg)]\
         (https://example.org/badges/my-skill/heron-3-5/)"
    ));

    project.configure("[badges]\n\"My Skill\" = \"heron-3.5\"");
    project.run("build").passes();
    assert_eq!(parts(&project, "badges/my-skill"), fell);
    forwards(&project, "badges/my-skill/latest/", &newer);
}

#[test]
fn of_two_receipts_from_one_instant_the_lower_hash_is_shown() {
    let project = Project::new();
    project.configure(NEWEST);
    let hashes = [("a", 0.9), ("b", 0.1), ("c", 0.5)]
        .map(|(path, score)| save(&project, path, &scoring("alpha", "heron-2", score), NOON));
    project.run("build").passes();
    forwards(&project, "badges/alpha/heron-2/", hashes.iter().min().unwrap());
}

#[test]
fn a_replaced_receipt_does_not_win_a_tie_with_its_replacement() {
    // In one of the two orders, the replaced receipt has the lower hash.
    for [first, second] in [[0.9, 0.1], [0.1, 0.9]] {
        let project = Project::new();
        project.configure(NEWEST);
        save(&project, "used/a", &scoring("alpha", "heron-2", first), NOON);
        project.report("1", "skill-lift", "", &["used"]);
        project.run("publish 1").passes();
        save(&project, "kept/a", &scoring("alpha", "heron-2", first), NOON);
        let hash = save(&project, "used/a", &scoring("alpha", "heron-2", second), NOON);
        project.run("amend 1 --note Regraded").passes();
        project.run("build").passes();
        forwards(&project, "badges/alpha/heron-2/", &hash);
    }
}

#[test]
fn a_badge_says_if_its_row_is_not_counted_or_has_a_caveat() {
    let project = Project::new();
    for skill in ["alpha", "bravo"] {
        save(&project, &format!("used/{skill}"), &scoring(skill, "heron-2", 0.9), NOON);
    }
    project.report("1", "skill-lift", "uncounted = { alpha = \"It leaked.\" }", &["used"]);
    project.run("publish 1").passes();
    project.run("amend 1 --note Doubtful --caveat 1/skill/bravo").passes();
    project.run("build").passes();
    for (skill, doubt) in [("alpha", "not counted"), ("bravo", "with a caveat")] {
        let said = message(&project, &format!("badges/{skill}/heron-2"));
        assert_eq!(said, format!("helped (Heron 2, Report 1, {doubt})"));
    }
    for file in ["reports/index.html", "feed.xml", "llms.txt"] {
        assert!(
            project.read(&format!("site/{file}")).contains("but not counted: alpha on "),
            "{file}"
        );
    }
}

#[test]
fn the_newest_receipt_is_read_against_its_placebo_if_it_has_one() {
    let against = |placebo: f64| Later { placebo: vec![flat(placebo)], ..scoring("a", "m", 0.7) };
    let too_few = later([(flat(0.8), flat(0.8).losing(1))]);
    let inconclusive = later([(flat(0.5), flat(0.9).losing(2))]);
    for (run, words, color) in [
        (with_placebo(), "beat the fake on 1 of 3; worse than without on 1 of 3", "brightgreen"),
        (Later { placebo: Vec::new(), ..with_placebo() }, "worse than without on 1 of 3", "red"),
        (against(0.9), "worse than the fake on 1 of 1", "red"),
        (against(0.7), "did not beat the fake", "lightgrey"),
        (scoring("a", "m", 0.5), "no different", "lightgrey"),
        (too_few, "cannot tell", "blue"),
        (inconclusive, "cannot tell", "yellow"),
    ] {
        let project = Project::new();
        project.configure(NEWEST);
        save(&project, "a", &run, NOON);
        project.run("build").passes();
        let stem = format!("badges/{}/{}", run.run.skill, run.run.model);
        assert_eq!(parts(&project, &stem)[1], words);
        assert_eq!(endpoint(&project, &stem)["color"], color, "{words}");
        assert_eq!(message(&project, &stem).contains("placebo"), !run.placebo.is_empty());
    }
}

#[test]
fn an_older_receipt_does_not_stand_in_for_a_newest_without_a_verdict() {
    let project = Project::new();
    for skill in ["lost", "pulled", "old"] {
        let good = scoring(skill, "heron-2.5", 0.9);
        save(&project, &format!("used/{skill}"), &good, "2025-01-01T00:00:00Z");
    }
    project.report("1", "skill-lift", "", &["used"]);
    project.run("build").passes();
    let by_default = project.site();

    let mut lost = later([(flat(0.5), flat(0.9)), (lost_row(), flat(0.9))]);
    (lost.run.skill, lost.run.model) = ("lost".to_owned(), "heron-2.5".to_owned());
    let lost = save(&project, "lost", &lost, NOON);
    let pulled = save(&project, "pulled", &scoring("pulled", "heron-2.5", 0.9), NOON);
    project.receipt("old.json", &run_of("old", "heron-2.5", &[(0.5, 0.9)]));
    project.configure(&format!("{NEWEST}\n[withdrawn]\n\"{pulled}\" = \"A slip.\""));
    project.run("build").passes();

    for (skill, why) in
        [("lost", "not measured"), ("pulled", "withdrawn"), ("old", "in an older format")]
    {
        assert!(!project.has(&format!("site/badges/{skill}.svg")));
        assert!(!project.has(&format!("site/badges/{skill}/heron-2-5.svg")));
        assert!(parts(&project, &format!("badges/{skill}/heron-2.5"))[1].starts_with(why));
    }
    forwards(&project, "badges/lost/heron-2-5/", &lost);
    for path in by_default.keys() {
        assert!(project.has(&format!("site/{path}")), "{path} is gone");
    }
}

#[test]
fn names_with_one_spelling_in_an_address_keep_their_own_badges() {
    let project = Project::new();
    project.configure(NEWEST);
    let runs = [("A.B", "m", 0.1), ("a-b", "m", 0.9), ("a-b", "Latest", 0.5), ("語", "m", 0.9)];
    for (day, (skill, model, score)) in (1..).zip(runs) {
        let time = format!("2026-03-0{day}T12:00:00Z");
        save(&project, &day.to_string(), &scoring(skill, model, score), &time);
    }
    project.run("build").passes();
    assert_eq!(message(&project, "badges/a-b/m"), "passing on m");
    // Each suffix is the start of the name's SHA-256.
    assert_eq!(message(&project, "badges/a-b-4b861d8b/m"), "regressed on m");
    assert_eq!(message(&project, "badges/a-b/latest-8730d3c2"), "no separation on Latest");
    assert_eq!(message(&project, "badges/de7754f7/m"), "passing on m");
}

#[test]
fn an_older_format_gets_its_reports_reading() {
    let project = Project::small();
    project.remove("reports/002/index.md");
    let unused = project.receipt("x.json", &run_of("hotel", "heron-2", &[(0.5, 0.9)]));
    project.run("build").passes();
    // Delta's score fell from one model to the next, but the skill still helps both.
    for (model, title) in [("heron-2", "Heron 2"), ("heron-3", "Heron 3")] {
        let expected = format!("helped on 2 of 2 cases ({title}, Report 001)");
        assert_eq!(message(&project, &format!("badges/delta/{model}")), expected);
    }
    assert_eq!(parts(&project, &format!("r/{unused}/badge"))[1], "in an older format (Heron 2)");

    // A lift that clears the floor does not hide the case that fell.
    project.receipt("cells/a.json", &run_of("india", "heron-2", &[(0.1, 0.9), (0.6, 0.4)]));
    project.report("002", "value", "", &["cells"]);
    project.run("build").passes();
    let expected = "hurt on 1 of 2 cases; helped on 1 (Heron 2, Report 002)";
    assert_eq!(message(&project, "badges/india/heron-2"), expected);
}

#[test]
fn a_placebo_controlled_report_gives_its_badges_its_own_verdict() {
    let project = Project::new();
    let hash = save(&project, "used/a", &with_placebo(), NOON);
    let level = Later { placebo: vec![flat(0.9)], ..scoring("bravo", "heron-2", 0.9) };
    save(&project, "used/b", &level, NOON);
    project.report("1", "placebo-control", "", &["used"]);
    project.run("build").passes();
    let above = "beat the placebo on 1 of 3 cases (Heron 2, Report 1)";
    assert_eq!(message(&project, "badges/alpha/heron-2"), above);
    assert_eq!(parts(&project, &format!("r/{hash}/badge")), ["alpha", above]);
    let level = "no clear difference from the placebo (Heron 2, Report 1)";
    assert_eq!(message(&project, "badges/bravo/heron-2"), level);
}

#[test]
fn a_long_badge_wraps_and_loses_no_word() {
    let project = Project::new();
    let run = Run { skill: "W".repeat(50), ..scoring("", "heron-2", 0.9).run };
    let hash = project.receipt("a.json", &run);
    let why = ["the suite was wrong"; 8].join(" and ");
    project.configure(&format!("[withdrawn]\n\"{hash}\" = \"{why}\""));
    project.run("build").passes();
    let lines = parts(&project, &format!("r/{hash}/badge"));
    assert_eq!(lines[..2].concat(), run.skill);
    assert_eq!(lines[2..].join(" "), format!("withdrawn: {why}"));
    let svg = project.read(&format!("site/r/{hash}/badge.svg"));
    let image = roxmltree::Document::parse(&svg).unwrap();
    let size = |name| image.root_element().attribute(name).unwrap().parse::<usize>().unwrap();
    // The name ends and the message starts on one row.
    assert!(size("width") <= 400 && size("height") == 20 * (lines.len() - 1), "{svg}");
}

#[test]
fn a_template_for_two_parts_works_under_both_rules() {
    let project = Project::new();
    save(&project, "used/a", &scoring("alpha", "heron-2", 0.9), NOON);
    project.report("1", "skill-lift", "", &["used"]);
    project.write(
        "templates/badge.svg",
        "{{ badge.message }} {{ badge.color }} {{ badge.fill }} \
         {{ badge.width > 100 }} {{ badge.label }}",
    );
    for (settings, said, label) in
        [("", "helped (Heron 2, Report 1)", "alpha"), (NEWEST, "passing on heron-2", "evals")]
    {
        project.configure(settings);
        project.run("build").passes();
        let expected = format!("{said} brightgreen #1a7f37 true {label}");
        assert_eq!(project.read("site/badges/alpha/heron-2.svg"), expected);
    }
}

#[test]
fn the_projects_own_files_win_over_those_of_badges() {
    let project = Project::small();
    project.write("reports/pages/badges.md", "+++\ntitle = \"Our pins\"\n+++\n");
    project.write("templates/static/badges/alpha/heron-2.svg", "<svg/>");
    project.write("templates/static/badges/bravo", "a file, where a folder would be");
    project.run("build").passes();
    assert!(project.read("site/badges/index.html").contains("<h1>Our pins"));
    assert_eq!(project.read("site/badges/alpha/heron-2.svg"), "<svg/>");
    assert!(project.read("site/badges/alpha/index.html").contains(
        "[![alpha on Heron 3](https://example.org/badges/alpha/heron-3.svg)]\
         (https://example.org/skills/alpha/)"
    ));
}

#[test]
fn a_redirected_file_is_a_copy_and_never_a_page() {
    let project = Project::small();
    project.configure(
        r#"[redirects]
"/old/a.svg" = "/badges/alpha/heron-3.svg"
"/old/a.json" = "https://example.org/badges/alpha/heron-3.json"
"/old/heron-2.5" = "/skills/alpha/"
"/old/paper.pdf" = "/reports/001/""#,
    );
    assert_eq!(project.run("build").passes().about("broken-link"), "");
    for end in ["svg", "json"] {
        let new = project.read(&format!("site/badges/alpha/heron-3.{end}"));
        assert_eq!(project.read(&format!("site/old/a.{end}")), new);
    }
    assert!(project.has("site/old/heron-2.5/index.html"));
    assert!(project.has("site/old/paper.pdf/index.html"));

    project.configure(r#""/old/b.svg" = "https://example.com/b.svg""#);
    assert!(
        project.run("build").passes().about("broken-link").contains("/old/b.svg is not a page")
    );
    assert_eq!(parts(&project, "old/b"), ["moved", "to https://example.com/b.svg"]);

    project.configure(r#""/old/c.svg" = "/old/c.svg""#);
    project.run("build").fails(&["broken-link"]).says("is itself a redirect");
}

#[test]
fn the_newest_of_several_runs_says_which_it_is_and_that_another_went_worse() {
    let project = Project::new();
    project.configure(NEWEST);
    for (run, score) in [(1, 0.1), (2, 0.5), (3, 0.9)] {
        let time = format!("2026-03-0{run}T12:00:00Z");
        save(&project, &format!("used/run-{run}/a"), &scoring("alpha", "heron-2", score), &time);
    }
    project.report("1", "skill-lift", "", &["used"]);
    project.run("build").passes();
    let said = [
        "better than without on 1 of 1; worse in 1 other run",
        "Heron 2 · 3 Mar 2026 · run 3 of 3",
    ];
    assert_eq!(parts(&project, "badges/alpha")[1..], said);
    assert_eq!(
        message(&project, "badges/alpha"),
        "passing on heron-2 (run 3 of 3; worse in 1 other run)"
    );
}
