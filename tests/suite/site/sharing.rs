//! Markdown twins, the full text, share cards and JSON-LD.

use pulldown_cmark::{Options, Parser};
use serde_json::{Value, json};

use crate::support::{Project, run_of};

fn built(project: Project) -> Project {
    project.run("build").passes();
    project
}

/// A twin as a reader of Markdown would be shown it.
fn shown(project: &Project, address: &str) -> String {
    let (twin, mut html) = (project.read(&format!("site/{address}index.md")), String::new());
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&twin, Options::ENABLE_TABLES));
    html
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_reports_twin_has_its_tally_results_and_amendments() {
    let project = Project::small();
    project.run("publish 001 --date 2026-02-01").passes();
    project.rerun("golf", 0.9, 0.8);
    project.run("amend 001 --date 2026-02-02 --note 'Ran golf <again>.'").passes();
    project.essay("It had [3](fig:001@1.0/tally/improved) improved.");
    let project = built(project);
    has(
        &shown(&project, "reports/001/"),
        &[
            "<h1>A report</h1>",
            "Of 7 skills: 4 clearly rose, 2 clearly fell, 1 moved both ways",
            "<tr><td>echo</td><td>clearly fell</td><td>0.800 ± 0.000</td><td>0.700 ± 0.141</td>",
            "<h3>v1.1, 2026-02-02</h3>\n<p>Ran golf &lt;again&gt;.</p>",
            "href=\"https://example.org/reports/001/v1.0/\"",
        ],
    );
    has(&shown(&project, "writing/a/"), &["It had 3† improved.", "† “3”: From a version"]);
    assert!(!project.has("site/reports/001/v1.0/index.md"));
    has(
        &project.read("site/reports/001/index.html"),
        &["type=\"text/markdown\" href=\"../../reports/001/index.md\""],
    );
}

#[test]
fn a_twin_has_no_target_that_only_driftpress_knows() {
    let project = Project::small();
    let text = r#"## Found {#found}

Improved: [*3*](fig:001/tally/improved "note"), and regressed: [2][down]. Mixed:
[1](fig:001/tally/mixed). Elsewhere [12%](fig:none "a survey") said so.

Improved: <a href="fig:001/tally/improved">3</a>. See <a href='/skills/'>all</a>, [the `report`][],
[rule](../001/index.md#rule "Its \"rule\""), [top](#found) and [out](<https://example.com/a (b)>).

> ![The results.](table:001)

![One *skill*.](chart:001/skill/alpha)

`[kept](typed)`

[down]: fig:001/tally/regressed
[the `report`]: /reports/001/"#;
    project.essay(&text.replace('\n', "\r\n"));
    project.run("build --base-url https://example.org/sub/").passes();
    let twin = project.read("site/writing/a/index.md");
    assert!(
        !["fig:", "chart:", "table:", "+++", "\r"].iter().any(|it| twin.contains(it)),
        "{twin}"
    );
    has(
        &shown(&project, "writing/a/").replace("https://example.org/sub/", "~"),
        &[
            "<h2>Found</h2>",
            "Improved: <em>3</em>, and regressed: 2. Mixed:\n1. Elsewhere 12%† said so.",
            "<a href=\"~figures/writing/a/#001/tally/improved\">3</a>",
            "<a href='~skills/'>all</a>, <a href=\"~reports/001/\">the <code>report</code></a>,",
            "<a href=\"~reports/001/#rule\" title=\"Its &quot;rule&quot;\">rule</a>",
            "<a href=\"~writing/a/#found\">top</a>",
            "<a href=\"https://example.com/a%20%28b%29\">out</a>",
            "<blockquote>\n<p>The results.</p>\n<table>",
            "<p>One <em>skill</em>. (<a href=\"~writing/a/\">see the chart</a>)</p>",
            "<code>[kept](typed)</code>",
            "† “12%”: Not checked against a receipt: a survey",
        ],
    );
}

#[test]
fn a_twin_has_the_grid_and_the_columns_that_are_in_no_tally() {
    let project = Project::small();
    project.receipt("aside/hotel.json", &run_of("hotel", "heron-3", &[(0.5, 0.75); 2]));
    project.report(
        "003",
        "skill-lift",
        "comparison = [{ name = \"lift\", of = \"new\" }]",
        &["new", "aside"],
    );
    project.append("reports/003/index.md", "\n![By model.](table:003/by-model)\n");
    has(
        &built(project).read("site/reports/003/index.md"),
        &["| Skill | heron-3 |\n", "### Shown, but not compared", "| hotel, heron-3 | 0.500"],
    );
}

#[test]
fn the_full_text_has_every_twin_and_no_draft() {
    let project = Project::example();
    project.write("reports/essays/soon.md", "+++\ntitle = \"Unready\"\ndraft = true\n+++\n");
    project.run("build --drafts").passes();
    let full = project.read("site/llms-full.txt");
    let twins: Vec<_> = project.site().into_keys().filter(|path| path.ends_with(".md")).collect();
    assert!(twins.len() > 8 && !twins.contains(&"writing/soon/index.md".to_owned()));
    for path in twins {
        assert!(full.contains(&project.read(&format!("site/{path}"))), "{path}");
    }
    has(&full, &["## Cautions", "| Scenario | Runs |", "| Skill | Model | Does it help? | From |"]);
    assert!(!full.contains("Unready") && !full.contains("fig:"));
    has(&project.read("site/llms.txt"), &["(https://example.org/llms-full.txt)"]);
}

#[test]
fn the_projects_own_files_win() {
    let project = Project::small();
    project.configure("cards = true");
    let own = ["llms-full.txt", "reports/001/index.md", "cards/reports-001.png"];
    for path in own {
        project.write(&format!("templates/static/{path}"), "ours");
    }
    let project = built(project);
    for path in own {
        assert_eq!(project.read(&format!("site/{path}")), "ours");
    }
    let page = project.read("site/reports/001/index.html");
    assert!(page.contains("cards/reports-001.png") && !page.contains("text/markdown"));
}

/// A card's pixels, row by row.
fn pixels(project: &Project, name: &str) -> Vec<Vec<[u8; 3]>> {
    let bytes = std::fs::read(project.path(&format!("site/cards/{name}.png"))).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(reader.info().size(), (1200, 630));
    let mut rgb = vec![0; 1200 * 630 * 3];
    reader.next_frame(&mut rgb).unwrap();
    rgb.as_chunks().0.chunks(1200).map(<[_]>::to_vec).collect()
}

#[test]
fn a_card_draws_the_tally_and_keeps_a_long_title_inside_its_margins() {
    let project = built(Project::small());
    assert!(!project.has("site/cards"));
    assert!(!project.read("site/reports/001/index.html").contains("og:image"));

    project.configure("cards = true");
    let title = format!("{} {}", "W".repeat(70), "and so on ".repeat(60));
    project.write("reports/essays/long.md", format!("+++\ntitle = \"{title}\"\n+++\n"));
    project.write("reports/essays/other.md", "+++\ntitle = \"評価 שלום\"\n+++\n");
    let project = built(project);
    has(
        &project.read("site/reports/001/index.html"),
        &[
            "property=\"og:image\" content=\"https://example.org/cards/reports-001.png\"",
            "A report · Of 7 skills: 3 clearly rose, 2 clearly fell",
        ],
    );
    // Of the bar's 1060 px, 3 in 7 are green and 2 in 7 red.
    let card = pixels(&project, "reports-001");
    for (color, expected) in [([0x0b, 0x6e, 0x4f], 454), ([0xb3, 0x26, 0x1e], 303)] {
        let widths = card.iter().map(|row| row.iter().filter(|pixel| **pixel == color).count());
        assert!(widths.max().unwrap().abs_diff(expected) <= 1);
    }
    let long = pixels(&project, "writing-long");
    let is_blank = |pixels: &[[u8; 3]]| pixels.iter().all(|pixel| *pixel == long[629][0]);
    assert!(long[20..].iter().all(|row| is_blank(&row[..56]) && is_blank(&row[1144..])));
    assert!(!is_blank(&long[460..560].concat()) && is_blank(&long[570..].concat()));
    project.run("build --check").passes();
}

fn json_ld(project: &Project, address: &str) -> Value {
    let page = project.read(&format!("site/{address}index.html"));
    let (_, rest) = page.split_once("<script type=\"application/ld+json\">").unwrap();
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

#[test]
fn json_ld_describes_a_page_and_no_text_can_end_it() {
    let project = Project::small();
    let author = "</script><!--<script> \\ \"";
    project.configure(&format!("author = '{author}'"));
    project.run("publish 001 --date 2026-02-01").passes();
    let project = built(project);
    let expected = json!({
        "@context": "https://schema.org",
        "@type": "Report",
        "headline": "A report",
        "reportNumber": "001",
        "url": "https://example.org/reports/001/",
        "author": { "name": author },
        "datePublished": "2026-01-13",
        "dateModified": "2026-02-01",
        "version": "1.0",
        "isPartOf": { "@type": "WebSite", "name": "Test", "url": "https://example.org/" },
    });
    assert_eq!(json_ld(&project, "reports/001/"), expected);
    assert_eq!(json_ld(&project, "")["@type"], "WebSite");
}
