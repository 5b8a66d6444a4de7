//! Where pages and the files beside them are published, and the links between them.

use crate::support::Project;

fn page(project: &Project, path: &str, text: &str) {
    project.write(&format!("reports/{path}"), format!("+++\ntitle = \"A page\"\n+++\n{text}\n"));
}

#[track_caller]
fn holds(project: &Project, address: &str, expected: &[&str]) {
    let html = project.read(&format!("site/{address}index.html"));
    for part in expected {
        assert!(html.contains(part), "no {part} in {html}");
    }
}

#[test]
fn pages_nest_in_every_folder() {
    let project = Project::small();
    let places = [
        ("essays/2026/b.md", "writing/2026/b/"),
        ("essays/a/index.md", "writing/a/"),
        ("essays/index.md", "writing/index/"),
        ("pages/guide/index.md", "guide/"),
        ("pages/guide/first steps.md", "guide/first-steps/"),
        ("pages/skills/owner/repo/alpha/index.md", "skills/owner/repo/alpha/"),
        ("001/blind/index.md", "reports/001/blind/"),
        ("001/notes.md", "reports/001/notes/"),
    ];
    places.iter().for_each(|(path, _)| page(&project, path, &format!("From `{path}`.")));
    project.run("build").passes();
    places.iter().for_each(|(path, address)| holds(&project, address, &[path]));
    holds(&project, "writing/", &["writing/2026/b/", "writing/a/"]);

    let home = project.read("site/index.html");
    let navigation = home.split_once("</nav>").unwrap().0;
    assert!(navigation.contains("\"./guide/\""), "{navigation}");
    assert_eq!(navigation.matches("A page").count(), 1, "{navigation}");

    page(&project, "essays/a.md", "");
    project.run("build").fails(&["duplicate-address"]);
}

#[test]
fn a_page_in_a_reports_folder_is_about_that_report() {
    let project = Project::small();
    page(&project, "001/blind/index.md", "Here 3 improved.");
    page(&project, "002/notes.md", "Here 2 improved.");
    assert_eq!(project.run("build").passes().figures(), [2, 0, 0]);
    page(&project, "002/notes.md", "Here 3 improved.");
    project.run("build").fails(&["figure-mismatch"]).at("reports/002/notes.md:4");
    project.run("check reports/002/notes.md").fails(&["figure-mismatch"]);

    project.edit("reports/002/index.md", "date =", "draft = true\ndate =");
    project.run("build").passes();
    assert!(!project.has("site/reports/002"));
    project.remove("reports/002/index.md");
    project.run("build").fails(&["invalid-page"]).at("reports/002/notes.md");
}

#[test]
fn links_name_files_as_on_github() {
    let project = Project::small();
    for file in ["essays/plot.png", "essays/a/plot.png", "pages/img/a b.png", "shared/logo.svg"] {
        project.write(&format!("reports/{file}"), file);
    }
    project.essay(
        "![x](plot.png) ![y](a/plot.png) <img src=\"../shared/logo.svg\" alt=\"\"> [b](2026/b.md#end)",
    );
    page(&project, "essays/2026/b.md", "[a](../a.md) [r](../../001/) [s](../../a/)\n\n## End");
    page(&project, "pages/guide/setup.md", "![x](../img/a%20b.png) [n](../../001/blind/index.md)");
    page(&project, "001/blind/index.md", "[up](../index.md) [home](../../pages/guide/setup.md)");
    project.run("build").passes();
    let links = ["../../writing/plot.png", "../../writing/a/plot.png", "reports/shared/logo.svg"];
    holds(&project, "writing/a/", &links);
    holds(&project, "writing/a/", &["\"../../writing/2026/b/#end\""]);
    holds(
        &project,
        "writing/2026/b/",
        &["writing/a/\">a<", "reports/001/\">r<", "writing/a/\">s<"],
    );
    holds(&project, "guide/setup/", &["\"../../img/a%20b.png\"", "\"../../reports/001/blind/\""]);
    holds(&project, "reports/001/blind/", &["reports/001/\">up<", "guide/setup/\">home<"]);
    assert_eq!(project.read("site/writing/plot.png"), "essays/plot.png");
    assert_eq!(project.read("site/img/a b.png"), "pages/img/a b.png");

    project.essay("![x](polt.png)");
    project.run("check").fails(&["broken-link"]).says("there is no file reports/essays/polt.png");
    project.write("reports/essays/README.md", "Notes.");
    project.essay("[x](README.md)");
    project.run("check").fails(&["broken-link"]).says("README.md is not published");
}

#[test]
fn a_file_is_published_when_a_published_page_links_to_it() {
    let project = Project::small();
    page(&project, "essays/b/index.md", "[App](demo/app.js), [log](../../001/raw/log.txt)");
    for draft in ["essays/c.md", "essays/b/next/index.md"] {
        let text = "+++\ntitle = \"Soon\"\ndraft = true\n+++\n![x](secret.png)";
        project.write(&format!("reports/{draft}"), text);
    }
    let private = ["essays/notes.txt", "essays/secret.png", "essays/b/next/secret.png"];
    for file in private.iter().chain(&["essays/b/demo/app.js", "001/raw/log.txt"]) {
        project.write(&format!("reports/{file}"), "");
    }
    project.write("reports/001/raw/README.md", "No front matter, and 99 regressed.");
    project.run("build").passes();
    assert!(
        project.has("site/writing/b/demo/app.js") && project.has("site/reports/001/raw/log.txt")
    );
    let mut files = project.site().into_keys();
    assert_eq!(files.find(|file| file.contains("secret") || file.contains("notes")), None);
    project.run("build --drafts").passes();
    assert!(project.has("site/writing/secret.png"));
}

#[test]
fn a_linked_file_cannot_share_an_address_with_a_static_one() {
    let project = Project::new();
    page(&project, "pages/index.md", "![x](logo.png)");
    project.write("reports/pages/logo.png", "beside");
    project.write("templates/static/logo.png", "static");
    project.run("build").fails(&["duplicate-address"]).says("templates/static/logo.png");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_only_in_case_get_a_warning() {
    let project = Project::new();
    for path in ["essays/Notes.md", "essays/notes.md", "pages/Data.md"] {
        page(&project, path, "");
    }
    let outcome = project.run("check").passes();
    assert_eq!(outcome.diagnostics().len(), 2);
    outcome
        .says("/writing/Notes/ and /writing/notes/ are one file on macOS")
        .says("/data/ and /Data/");
}
