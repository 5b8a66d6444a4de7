//! The pages, and the other files of the site.

use regex::Regex;
use serde_json::{Value, json};
use simulator::{Arm, Case, Run};

use crate::support::{Project, run_of};

fn built(project: Project) -> Project {
    project.run("build").passes();
    project
}

fn json_at(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[test]
fn a_report_page_has_its_parts_in_order() {
    let page = built(Project::example()).read("site/reports/001/index.html");
    let sections = ["results", "cautions", "cases", "charts", "rule", "record", "amendments"];
    let marks = ["<h1", "class=\"finding", "Read with care", "<svg", "sharpest"]
        .map(str::to_owned)
        .into_iter();
    let places = marks
        .chain(sections.map(|id| format!("id=\"{id}\"")))
        .map(|mark| page.find(&mark).unwrap());
    assert!(places.is_sorted());
    assert!(page.contains("<link rel=\"canonical\" href=\"https://example.org/reports/001/\">"));
    assert!(page.contains("property=\"og:title\"") && page.matches("<script").count() == 2);
    assert!(page.contains("<script type=\"application/ld+json\">"));
}

#[test]
fn a_figure_links_to_its_derivation_and_that_to_its_receipts() {
    let project = Project::small();
    let hash =
        project.receipt("new/echo.json", &run_of("echo", "heron-3", &[(0.5, 0.8), (0.5, 0.6)]));
    project.essay("Report #001 has 2 regressed and [three](fig:001/tally/improved) up.");
    let project = built(project);
    let essay = project.read("site/writing/a/index.html");
    for key in ["regressed", "improved"] {
        assert!(essay.contains(&format!("href=\"../../figures/writing/a/#001/tally/{key}\"")));
    }
    assert!(project.read("site/figures/writing/a/index.html").contains(&format!("r/{hash}/")));
    assert!(project.read(&format!("site/r/{hash}/index.html")).contains("0.59 0.6 0.61"));
    assert_eq!(
        project.read(&format!("site/r/{hash}/receipt.json")),
        project.read("receipts/new/echo.json")
    );
}

#[test]
fn the_feed_and_sitemap_parse() {
    let project = built(Project::example());
    let feed = feed_rs::parser::parse(project.read("site/feed.xml").as_bytes()).unwrap();
    let titles: Vec<_> =
        feed.entries.iter().map(|entry| &entry.title.as_ref().unwrap().content).collect();
    // Thirteen reports, an essay and two amendments.
    assert_eq!((feed.feed_type, titles.len()), (feed_rs::model::FeedType::Atom, 17));
    assert!(titles.iter().any(|title| title.contains("001 amended")));
    let sitemap = project.read("site/sitemap.xml");
    let sitemap = roxmltree::Document::parse(&sitemap).unwrap();
    let urls: Vec<_> = sitemap.descendants().filter(|node| node.has_tag_name("loc")).collect();
    assert!(urls.len() > 50);
    for url in urls {
        let address = url.text().unwrap().strip_prefix("https://example.org/").unwrap();
        assert!(project.has(&format!("site/{address}index.html")), "{address}");
    }
}

#[test]
fn under_a_sub_path_every_link_leads_to_a_file_of_the_site() {
    let project = Project::example();
    project.run("build --base-url https://example.org/a/b --out host/a/b").passes();
    let link = Regex::new(r##"(?:href|src)="([^"#]+)"##).unwrap();
    let mut links = 0;
    for (path, bytes) in crate::support::tree(project.path("host")) {
        let page = String::from_utf8(bytes).unwrap();
        for found in link.captures_iter(&page).filter(|_| path.ends_with(".html")) {
            let url = found[1].trim_start_matches("https://example.org");
            let folder = if url.starts_with('/') { "" } else { path.rsplit_once('/').unwrap().0 };
            let target = project.path(&format!("host/{folder}/{url}")).canonicalize();
            let inside = project.path("host/a/b").canonicalize().unwrap();
            assert!(target.is_ok_and(|target| target.starts_with(inside)), "{path}: {url}");
            links += 1;
        }
    }
    assert!(links > 1000);
}

#[test]
fn a_broken_link_anchor_or_chart_fails_where_it_was_written() {
    let project = Project::small();
    project.essay("[a](/reports/001/#rule) [b](../001/index.md) [c](#here)\n\n## Here");
    project.run("build").passes();
    for text in [
        "[a](/reports/003/)",
        "[a](/reports/001/#rules)",
        "![a](a.png)",
        "![a](chart:001/skill/zulu)",
    ] {
        project.essay(text);
        project.run("build").fails(&["broken-link"]).at("reports/essays/a.md:4:1");
    }
}

#[test]
fn two_sources_cannot_share_an_address() {
    let project = Project::small();
    project.write("reports/pages/skills.md", "+++\ntitle = \"Skills\"\n+++\n");
    project.run("build").fails(&["duplicate-address"]).says("/skills/");
}

#[test]
fn drafts_stay_out_unless_asked_for() {
    let project = Project::small();
    project.edit("reports/002/index.md", "date =", "draft = true\ndate =");
    project.say("publish 002").says("a draft is read only with --drafts");
    project.say("publish 001/").says("did you mean `001`?");
    assert!(!built(project).has("site/reports/002"));
    let project = Project::small();
    project.report("003-draft", "release-drift", "", &["old", "new"]);
    project.run("build --drafts").passes();
    assert!(project.has("site/reports/003-draft"));
    assert!(!built(project).has("site/reports/003-draft"));
}

#[test]
fn charts_and_tables_can_stand_in_prose() {
    let project = Project::small();
    project.essay("![The rows.](table:001)\n\n![One case.](chart:001/skill/echo/case/c2)");
    let essay = built(project).read("site/writing/a/index.html");
    for words in
        ["<table", "foxtrot", "<svg", "Heron 2 0.800 ± 0.010, Heron 3 0.600 ± 0.010", "One case."]
    {
        assert!(essay.contains(words), "{words}");
    }
}

#[test]
fn a_badge_is_from_the_latest_report_and_reads_its_runs_together() {
    let project = Project::new();
    let run = |with_skill: f64| {
        let case = Case::new("c1", Arm::draws(&[0.5; 3]), Arm::draws(&[with_skill; 3]));
        Run::new("alpha", "heron-3-20260101", vec![case])
    };
    let hash = project.receipt("first/a.json", &run(0.9));
    project.report("001", "release-drift", "reading = \"lift\"", &["first"]);
    project.configure("[badges]\nalpha = \"heron-3-20260101\"");
    let project = built(project);
    let expected = json!({
        "schemaVersion": 1, "label": "alpha", "message": "helped (Heron 3, Report 001)", "color": "brightgreen",
    });
    assert_eq!(json_at(&project, "site/badges/alpha/heron-3-20260101.json"), expected);
    assert_eq!(
        project.read("site/badges/alpha.svg"),
        project.read(&format!("site/r/{hash}/badge.svg"))
    );

    project.receipt("later/run-1/a.json", &run(0.8));
    project.receipt("later/run-2/a.json", &run(0.2));
    project.report("002", "release-drift", "reading = \"lift\"", &["later"]);
    assert!(
        built(project)
            .read("site/badges/alpha.svg")
            .contains("helped in 1 of 2 runs; hurt in 1 (Heron 3, Report 002)")
    );
}

#[test]
fn redirects_static_files_data_and_paging() {
    let project = Project::small();
    project.configure("per_page = 5\n[redirects]\n\"/old\" = \"/reports/001/\"");
    project.write("templates/static/CNAME", "example.org\n");
    project.write("reports/001/plot.png", [0xff, 0x00]);
    project.append("reports/001/index.md", "![A plot](plot.png)");
    let project = built(project);
    assert!(project.read("site/old/index.html").contains("url=../reports/001/"));
    for path in [
        "CNAME", "reports/001/plot.png", "r/page/3/index.html", "robots.txt", "llms.txt",
        "404.html",
    ] {
        assert!(project.has(&format!("site/{path}")), "{path}");
    }
    assert!(!project.has("site/r/page/4"));
    assert_eq!(
        json_at(&project, "site/data/tallies.json")["facts"]["001/tally/mixed"],
        json!({ "value": 1, "of": 7 })
    );
    assert!(project.read("site/data/reports/002.csv").contains("002/tally/regressed,count,3,7,\n"));
}

#[test]
fn a_template_can_be_overridden_and_its_errors_are_located() {
    let project = Project::small();
    project.write("templates/404.html", "{{ site.title }} has no such page");
    assert_eq!(built(project).read("site/404.html"), "Test has no such page");
    for (text, words) in [
        ("fine\n{{ site.title", "end of input"),
        ("fine\n{{ site.titel }}", "titel"),
        ("fine\n{{ site.title | shout }}\nfine\nfine\n", "shout"),
        ("fine\r\n{% include \"nowhere.html\" %}\r\n", "nowhere.html"),
        ("{% extends \"base.html\" %}\n{% block contnet %}\n{% endblock %}", "contnet"),
    ] {
        let project = Project::small();
        project.write("templates/404.html", text);
        project.run("check").fails(&["template"]).at("templates/404.html:2").says(words);
    }
}

#[test]
fn text_from_receipts_stays_text() {
    let project = Project::new();
    let name = "../../<script>x</script>\"&|[a](b)";
    for (side, model, score) in [("old", "=1+<i>", 0.5), ("new", "../<b>\u{1b}", 0.9)] {
        let case = Case::new(name, Arm::at(0.5), Arm::at(score));
        project.receipt(&format!("{side}/a.json"), &Run::new(name, model, vec![case]));
    }
    project.report("001", "release-drift", "", &["old", "new"]);
    project.run("build --out deep/down/site").passes();
    for (path, bytes) in crate::support::tree(project.path("deep")) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(path.starts_with("down/site/") && !text.contains('\u{1b}'), "{path}");
        match path.rsplit('.').next().unwrap() {
            "html" | "txt" => assert!(
                !["<script>", "=1+<i>", "../<b>"].iter().any(|tag| text.contains(tag)),
                "{path}"
            ),
            "svg" | "xml" => assert!(
                roxmltree::Document::parse(&text).is_ok() && !text.contains("<script>"),
                "{path}"
            ),
            "csv" => assert!(!text.contains(",=1"), "{path}"),
            _ => {}
        }
    }
}
