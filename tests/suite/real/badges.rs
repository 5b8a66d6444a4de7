//! The badges that driftproofhq.com shows, and the default rule on the same receipts.

use regex::Regex;

use super::{data, project};
use crate::site::badges::parts;
use crate::site::report_page::assert_case_links_open_their_comparison;
use crate::support::Project;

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
            "Haiku 5.5 · 7 Oct 2026 · run 3 of 3",
        ),
        (
            "git-workflow-and-versioning/claude-sonnet-5-5",
            "49f1b9ad",
            "no different",
            "Sonnet 5.5 · 29 Sep 2026 · run 3 of 3",
        ),
        ("tdd/claude-haiku-5-5", "af48d1c0", "cannot tell", "Haiku 5.5 · 8 Nov 2026"),
    ] {
        assert_eq!(parts(&project, &format!("badges/{stem}")), ["driftproof", words, last]);
        let target = project.read(&format!("site/badges/{stem}/index.html"));
        assert!(target.contains(&format!("url=../../../r/{hash}")), "{stem}");
    }
    let words = &parts(&project, "badges/grilling/claude-haiku-5-5")[1];
    assert_eq!(words, "beat the fake on 1 of 3; worse than without on 1 of 3");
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

/// The words and the link of each line of a skill's chart, by the model's title.
fn answers(project: &Project, skill: &str) -> Vec<[String; 3]> {
    let line = Regex::new(r#"<div><span><b>([^<]*)</b> <small>(?:<a href="[./]*([^"]*)")?.*?<span class="v [^"]*">([^<]*)"#).unwrap();
    let page = project.built(&format!("skills/{skill}/index.html"));
    let found = line.captures_iter(&page);
    found
        .map(|found| [1, 2, 3].map(|part| found.get(part).map_or("", |it| it.as_str()).to_owned()))
        .collect()
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_default_badge_and_every_report_gives_the_answer_on_its_skills_page() {
    let project = project();
    project.edit("driftpress.toml", "newest-receipt", "latest-report");
    project.run("build").passes();
    let (mut badges, grid) = (0, project.read("site/across-models/index.html"));
    for (path, json) in project.site() {
        let ["badges", skill, model] = path.split('/').collect::<Vec<_>>()[..] else { continue };
        if !model.ends_with(".json") {
            continue;
        }
        let endpoint: serde_json::Value = serde_json::from_slice(&json).unwrap();
        let (said, scope) = endpoint["message"].as_str().unwrap().split_once(" (").unwrap();
        let all = answers(&project, skill);
        let [_, url, words] =
            all.iter().find(|it| scope.starts_with(&format!("{},", it[0]))).unwrap();
        assert_eq!(said, words.to_lowercase(), "{path}");

        let (address, anchor) = url.split_once('#').unwrap();
        let report = project.built(&format!("{address}index.html"));
        let line = report
            .split_once(&format!("id=\"{anchor}\""))
            .unwrap()
            .1
            .split_once("</tr>")
            .unwrap()
            .0;
        assert!(line.contains(skill) && line.contains(&format!(">{words}<")), "{path}: {line}");
        let before = grid.split_once(anchor).unwrap().0;
        assert!(before.rsplit_once("<td").unwrap().1.contains(&format!("\"{words}. ")), "{path}");
        badges += 1;
    }
    assert_eq!(badges, 74);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_newest_badge_agrees_with_the_run_that_it_names_and_so_does_verify() {
    let project = project();
    project.run("build").passes();
    let same = [
        ("cannot tell", "Too few answers"),
        ("no different", "No clear difference"),
        ("better than", "Helped"),
    ];
    let (link, mut named) = (Regex::new(r"url=[./]*(r/\w+/)").unwrap(), 0);
    for path in project.site().keys().filter(|path| path.starts_with("badges/")) {
        let Some(stem) = path.strip_suffix(".svg") else { continue };
        let (said, is_short) =
            (parts(&project, stem)[1..].join(" "), stem.matches('/').count() == 1);
        let Some((_, words)) = same.iter().find(|(live, _)| said.starts_with(live)) else {
            // One in an older format gives the answer.
            let all = answers(&project, stem.split('/').nth(1).unwrap());
            assert!(
                all.iter().any(|it| said.starts_with(&format!(
                    "{} ({},",
                    it[2].to_lowercase(),
                    it[0]
                ))),
                "{path}: {said}"
            );
            continue;
        };
        let forward = project
            .read(&format!("site/{stem}/{}index.html", if is_short { "latest/" } else { "" }));
        let page = project.reading(&link.captures(&forward).unwrap()[1]);
        let (top, _) = page.0.split_once(" By the ").unwrap();
        let run = said.split_once("· run ").map(|(_, run)| format!("· run {run} ·"));
        assert!(top.contains(words) && top.contains("· run ") == run.is_some(), "{path}: {top}");
        named += usize::from(run.is_some_and(|run| top.contains(&run)));
    }
    // Three skills, each on five models and in its short badge.
    assert_eq!(named, 18);

    for receipt in project.run("verify").json["receipts"].as_array().unwrap() {
        let (hash, answer) =
            (receipt["hash"].as_str().unwrap(), receipt["answer"].as_str().unwrap());
        let words = answer.split([',', '(']).next().unwrap().trim();
        assert!(
            project.reading(&format!("r/{hash}/")).0.to_lowercase().contains(words),
            "{hash}: {answer}"
        );
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_deciding_case_leads_to_its_own_comparison() {
    let project = project();
    project.run("build").passes();
    let reports = ["001", "002", "003", "004", "005", "007", "008", "009", "011", "013", "014"];
    let cases = reports.map(|id| assert_case_links_open_their_comparison(&project, id));
    assert!(cases[0] + cases[2] >= 24 && cases.iter().sum::<usize>() > 100, "{cases:?}");
}
