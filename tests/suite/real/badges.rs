//! The badges that driftproofhq.com shows, and the default rule on the same receipts.

use super::{data, project};
use crate::site::badges::parts;

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_example_has_the_live_sites_badges() {
    let project = project();
    project.copy(data("../simulated/report-018"), "receipts/simulated");
    project.run("build").passes();
    for (stem, hash, words, last) in [
        (
            "git-workflow-and-versioning/claude-haiku-5-5",
            "473b43d5",
            "cannot tell",
            "Haiku 5.5 · 7 Oct 2026",
        ),
        (
            "git-workflow-and-versioning/claude-sonnet-5-5",
            "49f1b9ad",
            "no different",
            "Sonnet 5.5 · 29 Sep 2026",
        ),
        ("tdd/claude-haiku-5-5", "af48d1c0", "cannot tell", "Haiku 5.5 · 8 Nov 2026"),
    ] {
        assert_eq!(parts(&project, &format!("badges/{stem}")), ["driftproof", words, last]);
        let target = project.read(&format!("site/badges/{stem}/index.html"));
        assert!(target.contains(&format!("url=../../../r/{hash}")), "{stem}");
    }
    assert_eq!(parts(&project, "badges/grilling/claude-haiku-5-5")[1], "beat the fake on 1 of 3");
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn no_default_badge_voids_a_result_and_each_keeps_its_address_under_the_other_rule() {
    let project = project();
    project.edit("driftpress.toml", "newest-receipt", "latest-report");
    project.run("build").passes();
    let site = project.site();
    let badges =
        || site.iter().filter(|(path, _)| path.starts_with("badges/") && path.ends_with(".json"));
    assert_eq!(badges().count(), 74);
    for (path, json) in badges() {
        let json = String::from_utf8_lossy(json);
        assert!(!json.contains("not measured") && !json.contains("no effect"), "{path}: {json}");
    }
    project.edit("driftpress.toml", "latest-report", "newest-receipt");
    project.run("build").passes();
    for (path, _) in badges() {
        assert!(project.has(&format!("site/{path}")), "{path} is gone");
    }
}
