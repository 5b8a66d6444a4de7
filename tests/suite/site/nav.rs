//! The navigation that templates get as `site.nav`.

use crate::support::Project;

fn project() -> Project {
    let project = Project::small();
    let links = "{% for link in site.nav %}{{ link.title }} at /{{ link.url }}; {% endfor %}";
    project.write("templates/robots.txt", links);
    project.write("reports/pages/method.md", "+++\ntitle = \"How we *measure*\"\n+++\n");
    project.write("reports/pages/legal.md", "+++\ntitle = \"Legal\"\n+++\n");
    project.write("reports/pages/guide/setup.md", "+++\ntitle = \"Setup\"\n+++\n");
    project
}

fn nav(project: &Project) -> String {
    project.run("build").passes();
    project.read("site/robots.txt")
}

#[test]
fn by_default_it_has_the_lists_and_then_each_page_once() {
    let project = project();
    project.write("reports/pages/across-models.md", "+++\ntitle = \"Our grid\"\n+++\n");
    assert_eq!(
        nav(&project),
        "Reports at /reports/; Skills at /skills/; Our grid at /across-models/; Receipts at /r/; \
         Legal at /legal/; How we measure at /method/; Search at /search/; "
    );
    project.essay("");
    assert!(nav(&project).starts_with("Reports at /reports/; Writing at /writing/; Skills"));
}

#[test]
fn a_chosen_one_has_only_what_it_names_in_that_order() {
    let project = project();
    project
        .configure(r#"nav = ["/method/", "receipts", "badges", "reports/002", "legal.md", "/", "guide/setup"]"#);
    assert_eq!(
        nav(&project),
        "How we measure at /method/; Receipts at /r/; Badges at /badges/; \
         A report at /reports/002/; Legal at /legal/; Home at /; Setup at /guide/setup/; "
    );
}

#[test]
fn an_entry_that_is_no_page_is_an_error_at_its_line() {
    for (entry, words) in [("methd", "`method`"), ("https://example.com/", "no page here")] {
        let project = project();
        project.configure(&format!("nav = [\n  \"reports\",\n  \"{entry}\",\n]"));
        project.run("check").fails(&["broken-link"]).at("driftpress.toml:5").says(words);
    }
}
