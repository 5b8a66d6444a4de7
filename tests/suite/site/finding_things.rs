//! Names that lead somewhere, the search's index, and what a reader can take away.

use crate::support::{Project, run_of};

#[test]
fn names_of_reports_and_skills_are_links_but_no_word_of_the_authors_is_changed() {
    let project = Project::small();
    project.receipt("x.json", &run_of("api-docs", "heron-3", &[(0.5, 0.9)]));
    project.essay(
        "## Report 001\n\nReport #001 ran heron-3 but not api-docs, `api-docs`, api-docs-old or \
         [api-docs](/). See Reports 001 and 002, and alpha.",
    );
    project.run("build").passes();
    let essay = project.read("site/writing/a/index.html");
    for html in [
        ">Report 001</h2>",
        "<a class=\"name\" href=\"../../reports/001/\">Report #001</a> ran heron-3 but not \
         <a class=\"name\" href=\"../../skills/api-docs/\">api-docs</a>, <code>api-docs</code>, api-docs-old or",
        "\">001</a> and <a class=\"name\" href=\"../../reports/002/\">002</a>, and alpha.",
    ] {
        assert!(essay.contains(html), "{html}\n{essay}");
    }
    assert_eq!(essay.matches("skills/api-docs/").count(), 1);
}

#[test]
fn a_model_goes_by_its_title_unless_another_would_have_the_same() {
    let project = Project::new();
    for model in ["heron-2-20260101", "heron-2-20260202", "otter-7", "small"] {
        project.receipt(&format!("a/{model}.json"), &run_of("alpha", model, &[(0.5, 0.9)]));
    }
    project.report("001", "value", "", &["a"]);
    project.configure("[titles]\nsmall = \"Tiny <1>\"");
    project.run("build").passes();
    for title in ["heron-2-20260101", "heron-2-20260202", "Otter 7", "Tiny &lt;1&gt;"] {
        project.reading("across-models/").has(&[&format!("| {title} |")]);
    }
    project.reading("reports/001/").has(&["too small to count"]).lacks(&["otter-7"]);
}

#[test]
fn the_index_has_text_skills_models_and_cases_but_no_draft_or_comment() {
    let project = Project::small();
    project.essay("A timeout <!-- secret --> struck.\n\n<!-- secret -->");
    project.write("reports/essays/b.md", "+++\ntitle = \"B\"\ndraft = true\n+++\nsecret");
    project.run("build").passes();
    let index = project.read("site/search/index.json");
    for words in [
        "A timeout", "\"title\":\"Heron 3\"", "\"skills/echo/\"", "Cases: c1, c2",
        "Report 001: A report",
    ] {
        assert!(index.contains(words), "{words}");
    }
    assert!(!index.contains("secret"));
}

#[test]
fn a_report_has_its_neighbours_a_citation_a_chart_to_save_and_rows_in_one_csv() {
    let project = Project::small();
    project.edit("reports/001/index.md", "A report", "R&D at {half} cost");
    project.run("build").passes();
    project.reading("reports/002/").has(&["← Earlier Report 001: R&amp;D"]).lacks(&["Later →"]);
    project.reading("reports/001/").has(&[
        r"@techreport{test001, title = {{R\&amp;D at \textbraceleft{}half\textbraceright{} cost}},",
        "year = {2026}, url = {https://example.org/reports/001/} }",
        "Later → Report 002",
    ]);
    let svg = project.read("site/reports/001/chart-change.svg");
    let chart = roxmltree::Document::parse(&svg).unwrap();
    assert!(chart.descendants().any(|node| node.text() == Some("clearly fell on 1 of 2 cases")));
    let results = project.read("site/data/results.csv");
    let echo = "001,2026-01-13,change,echo,heron-2 → heron-3,,clearly fell,regressed,true,score,0.8,0.7,-0.1,,,,001/skill/echo";
    assert!(results.lines().any(|line| line == echo), "{results}");
}

#[test]
fn each_input_of_a_derivation_leads_to_its_place_in_a_receipt() {
    let project = Project::small();
    project.essay("It had [0](fig:001/cases/not-measured) and [+0.05](fig:001/skill/alpha/delta).");
    project.run("build").passes();
    let page = project.read("site/figures/writing/a/index.html");
    let rows: Vec<_> = page.split("<tr><th scope=\"row\">").skip(1).collect();
    assert_eq!(rows.len(), 14 + 2);
    assert!(rows.iter().all(|row| row.split("</th>").next().unwrap().contains("/r/")));
    assert!(rows[0].contains("/#case/c1/scores\""));
    project.reading("figures/writing/a/").has(&["+0.05 = 0.85 − 0.8"]);
}

#[test]
fn a_page_that_was_updated_says_so_as_do_the_feed_and_the_sitemap() {
    let project = Project::small();
    let essay = "reports/essays/b.md";
    project.write(essay, "---\ntitle: B\ndate: 2026-03-02\nupdated: 2031-04-11\n---\nText.");
    project.edit("reports/001/index.md", "+++\n", "+++\nupdated = 2030-05-06\n");
    project.run("build").passes();
    project.reading("writing/b/").has(&["2026-03-02 · updated 2031-04-11"]);
    project.reading("reports/001/").has(&["· updated 2030-05-06"]);
    let (feed, sitemap) = (project.read("site/feed.xml"), project.read("site/sitemap.xml"));
    for (address, day) in [("writing/b/", "2031-04-11"), ("reports/001/", "2030-05-06")] {
        assert!(feed.contains(&format!("{address}\"/><updated>{day}T")), "{feed}");
        assert!(sitemap.contains(&format!("{address}</loc><lastmod>{day}<")), "{sitemap}");
    }
    project.edit(essay, "2031", "2025");
    project.run("build").fails(&["invalid-page"]).says("before the page's `date`");
}
