//! Markdown as people write it on GitHub, and the links between a figure and its derivation.

use regex::Regex;

use crate::support::{Project, run_of};

/// The HTML of an essay's text, without its figures' addresses and previews.
#[track_caller]
fn rendered(project: &Project, text: &str) -> String {
    project.essay(text);
    project.run("build").passes();
    let page = project.read("site/writing/a/index.html");
    let main = page.split_once("<main").unwrap().1.split_once("</main>").unwrap().0;
    let figure = Regex::new(r#"(?: href="[^"]*")? class="fig[^"]*" data-preview="[^"]*""#).unwrap();
    figure.replace_all(main, " FIG").into_owned()
}

#[track_caller]
fn has_in_order(html: &str, parts: &[&str]) {
    let mut rest = html;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {rest}")).1;
    }
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[test]
fn footnotes_stand_at_the_foot_in_order_of_use_with_links_back() {
    let text = "[^Late]: Second.\n\n    More.[^inner]\n\n[^spare]: Unused.\n\nA[^é] B[^late] C[^é]\n\n\
                [^é]: First.\n\n[^inner]: Third.\n\nThe end.";
    let html = rendered(&Project::new(), text);
    assert_eq!(captured(r#"noteref">(\d)<"#, &html), ["1", "2", "1", "3"]);
    let notes = ["note-é", "note-late", "note-inner", "note-spare"];
    assert_eq!(captured(r#"<li id="([^"]+)""#, &html), notes);
    has_in_order(&html, &["The end.", "<ol>", "First.", "<p>Second.</p>", "<p>More.", "Unused."]);
    let back = ["note-%C3%A9:1", "note-%C3%A9:2", "note-late:1", "note-inner:1"];
    assert_eq!(captured(r##"href="#([^"]+)" role="doc-backlink""##, &html), back);
}

#[test]
fn a_reference_that_nothing_defines_is_reported() {
    let project = Project::new();
    let undefined =
        ["A[^nope].", "See [the *long*\ntext][nope].", "See [nope][].", "![a plot][nope]"];
    project.judges("md", &["broken-link"], &undefined).fails(&["broken-link"; 3]).says("[nope]: ");
    project.check(undefined[0]).passes().says("[^nope]: ");
    let fine = [
        "A[^a] and [b][c].\n\n[^a]: Here.\n\n[c]: https://example.com/",
        "It is [sic], `[^a-z]`, \\[^this] and rows[i][j].",
        "```\n[a][b]\n```",
        "- [ ] to do\n- [x] done",
    ];
    project.judges("md", &[], &fine);
}

#[test]
fn a_heading_has_githubs_anchor_and_no_other() {
    let headings = "## with_skill vs without_skill\n## Cost & time\n## 🚀 Launch\n\
                    ## A\n## A\n## B\n## B\n## Named {#mine}\n## x_y\n<a id=\"x_y\"></a>\n\n";
    let anchors = [
        "with_skill-vs-without_skill",
        "cost--time",
        "-launch",
        "a",
        "a-1",
        "b",
        "b-1",
        "mine",
        "x_y-1",
        "x_y",
    ];
    let links: String = anchors.iter().map(|anchor| format!("[link](#{anchor})\n")).collect();
    let html = rendered(&Project::new(), &format!("{headings}{links}"));
    assert_eq!(captured(r#"<(?:h2|span|a) id="([^"]+)""#, &html), anchors);
}

#[test]
fn githubs_anchor_leaves_out_an_image_and_steps_past_an_earlier_repeat() {
    let text = "## Run\n## Run\n## Run 1\n## Go ![it builds](https://example.com/a.svg) on\n\n\
                [third](#run-1-1), [fourth](#go--on)";
    let html = rendered(&Project::new(), text);
    has_in_order(&html, &["id=\"run-1-1\"", "Run 1</h2>", "id=\"go--on\"", " on</h2>"]);
}

#[test]
fn a_heading_keeps_the_words_that_it_has_in_braces() {
    let text = "## GET /users/{id}\n## For ${HOME} ##\nResults {in brief}\n---\n## Wide {.wide}\n\n\
                [link](#get-usersid)";
    has_in_order(
        &rendered(&Project::new(), text),
        &["GET /users/{id}</h2>", "For ${HOME}</h2>", "Results {in brief}</h2>", ">Wide</h2>"],
    );
}

#[test]
fn a_heading_does_not_take_a_footnotes_anchor() {
    let html = rendered(&Project::new(), "## Note a\n\nText.[^a]\n\n[^a]: More.");
    assert_eq!(captured(r#"<(\w+) id="note-a""#, &html), ["li"]);
}

#[test]
fn a_link_to_a_file_outside_the_pages_leads_to_where_the_site_has_it() {
    let project = Project::example();
    // The other pages count the site's receipts.
    project.remove("reports/pages/index.md");
    project.remove("reports/essays/skills-age.md");
    let hash = project.receipt("more/a.json", &run_of("alpha", "heron-2", &[(0.5, 0.8)]));
    project.write("receipts/a-copy.json", project.read("receipts/more/a.json"));
    project.write("templates/static/b c.png", "");
    for link in ["../../receipts/report-008/trials.csv", "/data/evidence/report-008/trials.csv"] {
        project.essay(&format!("[it]({link})"));
        project.run("build").fails(&["broken-link"]).says("`private_evidence = false`");
    }
    project.edit("driftpress.toml", "judge =", "private_evidence = false\njudge =");
    for (link, address) in [
        ("../../templates/static/b%20c.png#top", "b%20c.png#top"),
        ("../001/published/v1.0.md", "reports/001/v1.0/"),
        ("../../receipts/report-008/trials.csv", "data/evidence/report-008/trials.csv"),
        ("/receipts/more/a.json", &format!("r/{hash}/receipt.json")),
    ] {
        let html = rendered(&project, &format!("[it]({link})"));
        assert!(html.contains(&format!("href=\"../../{address}\"")), "{html}");
    }
    project.write("NOTES.txt", "");
    project.essay("[notes](../../NOTES.txt)");
    project.run("build").fails(&["broken-link"]).says("does not publish this file");
}

#[test]
fn a_link_that_a_reports_own_section_takes_from_a_heading_gets_a_warning() {
    let project = Project::small();
    project.append("reports/001/index.md", "See [below](#results).\n\n## Results so far\n");
    assert_eq!(project.run("build").passes().about("broken-link"), "");
    project.append("reports/001/index.md", "\n## Results\n");
    assert!(project.run("build").passes().about("broken-link").contains("#results-1"));
}

#[test]
fn a_tilde_before_a_figure_strikes_nothing_out() {
    let project = Project::small();
    let about = "(~[2](fig:001/tally/regressed))";
    let html = rendered(&project, &format!("Some {about} and some {about}."));
    assert!(!html.contains("<del>") && html.matches("(~<a FIG").count() == 2, "{html}");
    project
        .check(&format!("{about} and (~[5](fig:001/tally/regressed))"))
        .fails(&["figure-mismatch"]);
    let bold = "~**[2](fig:001/tally/regressed)**";
    assert!(!rendered(&project, &format!("Some {bold}/{bold}.")).contains("<del>"));
    let html = rendered(&project, "It is ~old~, (~~gone~~) and ~wrong~[right](/).");
    assert_eq!(captured("<del>(.*?)</del>", &html), ["old", "gone", "wrong"]);
}

#[test]
fn a_markdown_citation_in_a_block_of_html_gets_help_for_html() {
    let project = Project::small();
    let inside = "It has [3](fig:001/tally/improved).";
    let outcome = project.check(&format!("<details>\n{inside}\n</details>"));
    let outcome = outcome.fails(&["unchecked-figure", "invalid-citation"]);
    assert!(outcome.about("invalid-citation").contains("data-fig"));
    assert!(outcome.about("unchecked-figure").contains("data-fig"));
    project.accepts(&[&format!("<details>\n<summary>More</summary>\n\n{inside}\n\n</details>")]);
}

#[test]
fn exponents_points_and_a_share_with_its_percentage_are_one_figure_each() {
    let project = Project::small();
    // Alpha's cases are 0.9 and 0.8 over baselines of 0.5, and 3 of 7 skills improved.
    project.accepts(&[
        "The floor is [5e-2](fig:001/floor).",
        "It adds [+35 points](fig:001/skill/alpha/new/lift).",
        "It has [3/7 (43%)](fig:001/tally/improved).",
        "It has [43% (3/7)](fig:001/tally/improved).",
        "It has [3 of 7, or 43%](fig:001/tally/improved).",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "It has [70% (3/7)](fig:001/tally/improved).",
            "It has [43% (3/8)](fig:001/tally/improved).",
            "It has [3 of 7, or 34%](fig:001/tally/improved).",
        ],
    );
    project.refuses("figure-mismatch", &["The floor is [5e-3](fig:001/floor)."]);
    let wrong = project.check("It has [3/7 (70%)](fig:001/tally/improved).");
    wrong.fails(&["figure-mismatch"]).says("not 3/7 (70%)");
    project.write("note.md", "It adds [+37 points](fig:001/skill/alpha/new/lift).");
    project.run("check --fix note.md").passes();
    assert!(project.read("note.md").contains("[+35 points]"));
    for text in ["The rate was 3e-5.", "It was in 1990 of them.", "The odds were 3:10."] {
        assert_eq!(project.check(text).fails(&["unchecked-figure"]).figures(), [0, 0, 1], "{text}");
    }
}

#[test]
fn less_than_one_point_is_read_and_corrected_in_hundredths() {
    let project = Project::small();
    // Bravo's second case fell by 0.002.
    let small = |text: &str| format!("It is [{text}](fig:001/skill/bravo/case/c2/delta).");
    project.accepts(&[&small("−0.2 points"), &small("under −0.1 points")]);
    project.refuses(
        "figure-mismatch",
        &[&small("−0.4 points"), &small("−2 points"), &small("within ±0.05 points")],
    );
    project.write("note.md", small("−0.9 points"));
    project.run("check --fix note.md").passes();
    assert_eq!(project.read("note.md"), small("−0.2 points"));
}

#[test]
fn the_figures_of_a_list_share_the_unit_at_its_end() {
    let project = Project::small();
    let list = |first: &str, join: &str, unit: &str| {
        format!(
            "They are [{first}](fig:001/skill/alpha/new/lift){join} [30](fig:001/skill/alpha/old/lift){unit}."
        )
    };
    let right = [list("35", " and", " points"), list("35", ",", " percentage points")];
    project.judges("md", &[], &right.each_ref().map(String::as_str));
    project.refuses(
        "figure-mismatch",
        &[&list("36", " and", " points"), &list("0.35", " or", " points")],
    );
    project.refuses(
        "figure-mismatch",
        &[
            &list("35", ". Then", " points"),
            "It adds [35](fig:001/skill/alpha/new/lift), and [95%](fig:none \"a poll\") keep it.",
            "It has [85](fig:001/skill/alpha/new/with-skill), [35 points](fig:001/skill/alpha/new/lift) up.",
        ],
    );
}

#[test]
fn a_number_in_a_badges_address_is_reported() {
    let project = Project::small();
    let badge = |path: &str| format!("![badge](https://img.shields.io/{path})");
    let counted = [
        badge("badge/regressed-4-red"),
        badge("badge/Report_001-3%2F7_improved-green.svg?style=flat"),
        badge("badge/lift---0.12-red"),
        badge("static/v1?label=passed&message=70%25"),
        "<img src=\"https://img.shields.io/badge/4%20regressed-red\">".to_owned(),
    ];
    for text in &counted {
        project.write("note.md", text);
        let outcome = project.run("check note.md").fails(&["unchecked-figure"]);
        assert_eq!(outcome.says("in this badge's address").figures(), [0, 0, 1], "{text}");
    }
    let fine = [
        &badge("badge/license-Apache_2.0-333"),
        &badge("badge/report-001-blue"),
        &badge("badge/updated-28_July_2026-blue"),
        &badge("endpoint?url=https://example.org/badges/alpha.json"),
        &format!("[{}](fig:none \"the runner's count\")", counted[0]),
    ];
    project.judges("md", &[], &fine.map(String::as_str));
}

#[test]
fn alerts_tasks_bare_addresses_and_pictures_render() {
    let project = Project::new();
    ["dark.png", "light.png"]
        .iter()
        .for_each(|it| project.write(&format!("reports/essays/{it}"), ""));
    let text = "> [!WARNING]\n> Mind it.\n\n- [x] done\n\n\
        See https://example.com/a_b_(c), (www.example.com) and https://example.org/writing/.\n\
        Not `https://example.com/code`, notes.md, https://example.org/gone/, https://example.org/#gone\n\
        or [https://example.com/text](https://example.com/link).\n\n\
        <picture>\n<source srcset=\"dark.png\">\n<img alt=\"\"\n  src=\"light.png\">\n</picture>";
    let html = rendered(&project, text);
    has_in_order(&html, &["markdown-alert-warning", ">Warning</p>", "<p>Mind it.</p>", "☑"]);
    let links = [
        "https://example.com/a_b_(c)",
        "http://www.example.com",
        "../../writing/",
        "https://example.com/link",
        "../../writing/dark.png",
        "../../writing/light.png",
    ];
    assert_eq!(captured(r#"(?:href|src|srcset)="([^"]+)""#, &html), links);
}

#[test]
fn a_figure_that_wraps_is_linked_whole() {
    let project = Project::small();
    for (text, linked) in [
        ("Report 001 has 3\nimproved.", &["3\nimproved"][..]),
        ("Report 001 has 3\r\nimproved.", &["3\nimproved"]),
        ("> Report 001 has 3 of\n> 7 improved.", &["3 of\n7 improved"]),
        ("- Report 001 has 3\n  improved.", &["3\nimproved"]),
        ("Report 001 has **3**&nbsp;improved.", &["<strong>3</strong>\u{a0}improved"]),
        ("*Report 001 has 3* improved.", &["3", " improved"]),
        ("> It has [3\n> improved](fig:001/tally/improved).", &["3\nimproved"]),
        ("> <p>Report 001 has 3\n> improved.</p>", &["3\nimproved"]),
        ("<p>Report 001 has <b>3</b> improved.</p>", &["3", " improved"]),
    ] {
        let html = rendered(&project, text);
        assert_eq!(captured("(?s)<a FIG[^>]*>(.*?)</a>", &html), linked, "{text}");
        assert_eq!(html.matches("id=\"at:001/tally/improved\"").count(), 1, "{html}");
    }
}

#[test]
fn each_derivation_links_back_to_every_place_where_its_figure_stands() {
    let project = Project::small();
    project.write("reports/essays/plot.png", "");
    let text = "Report 001 has 3 improved, in [300 s](fig:none \"the timeout\").\n\n\
        ![Report 001 has 3 improved](plot.png)\n\n\
        Again <a href=\"fig:001/tally/improved\">3</a>.[^a]\n\n\
        [^a]: And [2](fig:001/tally/regressed).";
    let ids = captured(r#" id="(at:[^"]+)""#, &rendered(&project, text));
    let [first, attributed, second, other] = &ids[..] else { panic!("{ids:?}") };
    assert_eq!([first, second], ["at:001/tally/improved", "at:001/tally/improved:2"]);
    let figures = project.read("site/figures/writing/a/index.html");
    let back = captured(r#"writing/a/#?([^"]*)">(?:<q>|place)"#, &figures);
    assert_eq!(back, [first, "", second, other, attributed]);

    // A template that leaves the text out has no place to link back to, and still builds.
    project.write("templates/essay.html", "<p>{{ page.title }}</p>");
    project.run("build").passes();
}

#[test]
fn a_superseded_figure_is_marked_after_its_words() {
    let project = Project::small();
    project.run("publish 001 --date 2026-01-13").passes();
    project.rerun("alpha", 0.8, 0.8);
    project.run("amend 001 --date 2026-01-14 --note 'Run again.'").passes();
    let html = rendered(&project, "It had [4](fig:001@1.0/cases/improved) at first.");
    has_in_order(
        &html,
        &["It had <a FIG", ">4</a><span class=\"superseded-mark\"></span> at first"],
    );
    let figures = project.read("site/figures/writing/a/index.html");
    has_in_order(&figures, &[">Heron 2: 0.8 ± 0.01<", ">Heron 3: 0.9 ± 0.01<"]);
    assert!(!project.read("site/style.css").contains("\"was"));
}

#[test]
fn a_direction_override_reorders_nothing_and_data_keeps_it() {
    const OVERRIDE: char = '\u{202e}';
    let project = Project::new();
    project.configure("strict = false");
    let mut run = run_of("al\u{202e}pha", "heron\u{202e}-2", &[(0.5, 0.8); 2]);
    run.cases[0].id = "c\u{202e}1".to_owned();
    let hash = project.receipt("one/a\u{202e}.json", &run);
    project.report(
        "001",
        "skill-lift",
        "description = \"a\\u202Eb\"\nauthor = \"c\\u202Ed\"",
        &["one"],
    );
    project.run("publish 001 --date 2026-01-13").passes();
    project.run("amend 001 --date 2026-01-14 --note 'e\u{202e}f'").passes();
    project.essay("g\u{202e}h has 12 of them, and \u{2067}שלום\u{2069} is kept. [^i\u{202e}j]");
    for line in ["build", "check --format github", "verify", "facts", "diff 001 1.0 1.1"] {
        let said = project.say(line).exits(0);
        assert!(!said.stdout.contains(OVERRIDE) && !said.stderr.contains(OVERRIDE), "{said:?}");
    }
    for (path, bytes) in project.site() {
        let is_data = path.ends_with(".json") || path.ends_with(".csv");
        assert!(is_data || !String::from_utf8_lossy(&bytes).contains(OVERRIDE), "{path}");
    }
    assert!(project.read("site/writing/a/index.html").contains("\u{2067}שלום\u{2069}"));
    assert!(project.read(&format!("site/r/{hash}/receipt.json")).contains("al\u{202e}pha"));
    assert!(project.say("verify --format json").stdout.contains("al\u{202e}pha"));
}

#[test]
fn a_derivation_rounds_a_long_number_and_says_so_while_data_keeps_it_whole() {
    let project = Project::small();
    let settings = "[[figure]]\nname = \"share\"\nratio = [\"001/tally/improved\", \"001/rows\"]\n";
    project.report("001", "release-drift", settings, &["old", "new"]);
    assert!(rendered(&project, "It is [0.43](fig:001/figure/share).").contains("<a FIG"));
    // 3 ÷ 7 is 0.428571428…
    let figures = project.read("site/figures/writing/a/index.html");
    assert!(figures.contains("0.4286 ≈ 3 ÷ 7") && !figures.contains("0.42857"), "{figures}");
    assert!(!project.read("site/writing/a/index.html").contains("0.42857"));
    assert!(project.read("site/data/reports/001.json").contains("0.428571429"));
    project.say("explain 001/figure/share").exits(0).says("0.428571429 = 3 ÷ 7");
}

#[test]
fn a_derivation_names_models_and_titles_and_no_column_or_comparison() {
    let project = Project::small();
    let settings = "[[comparison]]\nname = \"fwd\"\nfrom = \"old\"\nto = \"new\"\n\
        [[comparison]]\nname = \"bwd\"\ntitle = \"Backward\"\nfrom = \"new\"\nto = \"old\"\n";
    project.report("001", "release-drift", settings, &["old", "new"]);
    let text = "[+0.1](fig:001/skill/alpha/case/c1/delta), [+0.05](fig:001/skill/alpha/delta) \
                and [2](fig:001/bwd/tally/improved)";
    rendered(&project, text);
    let figures = project.read("site/figures/writing/a/index.html");
    let shown = Regex::new("<code>.*?</code>|<[^>]*>").unwrap().replace_all(&figures, "");
    has_in_order(
        &shown,
        &["Heron 3", "0.9", "with skill, Heron 2", "0.8", "comparison “Backward”"],
    );
    assert_eq!(captured(r"(?m)(^old|^new|column old|bwd)", &shown), [""; 0]);
}
