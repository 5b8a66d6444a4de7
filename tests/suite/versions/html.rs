//! The HTML files that the site publishes as they are.

use crate::support::Project;

const PLACES: [&str; 6] = [
    "reports/001/appendix.html",
    "reports/001/more/LOG.HTM",
    "reports/essays/b/notes.html",
    "reports/pages/guide/notes.xhtml",
    "templates/static/about.html",
    "templates/static/.well-known/old/index.html",
];

/// The small project, in which each report publishes every file in its folder.
fn attaching() -> Project {
    let project = Project::small();
    for id in ["001", "002"] {
        project.write(&format!("reports/{id}/kept.txt"), "");
        project.edit(&format!("reports/{id}/index.md"), "date =", "attach = ['**']\ndate =");
    }
    project
}

#[test]
fn a_wrong_figure_fails_the_build_wherever_the_file_is() {
    for place in PLACES {
        let project = attaching();
        for folder in ["essays/b", "pages/guide"] {
            let text = "+++\ntitle = 'B'\nattach = ['**']\n+++\n";
            project.write(&format!("reports/{folder}/index.md"), text);
            project.write(&format!("reports/{folder}/kept.txt"), "");
        }
        project.write(place, "<p>Report #001 has 5 regressed</p>");
        project.run("build").fails(&["figure-mismatch"]).at(&format!("{place}:1"));
        assert!(!project.has("site"));
        project.run("check --fix").passes();
        assert_eq!(project.read(place), "<p>Report #001 has 2 regressed</p>");
        assert_eq!(project.run("build").passes().figures(), [1, 0, 0]);
    }
}

#[test]
fn a_file_that_is_mostly_script_is_checked_however_large() {
    let project = attaching();
    let script = format!("<script>{}</script>", "x".repeat(17 << 20));
    project.write(PLACES[0], script + "<p>Report #001 has 5 regressed</p>");
    project.run("build").fails(&["figure-mismatch"]);
}

#[test]
fn a_file_in_a_reports_folder_is_about_that_report() {
    let project = attaching();
    for place in ["reports/002/a.html", "reports/002/more/a.html"] {
        project.write(place, "<p>In all, 2 regressed.</p>");
        project.run("build").fails(&["figure-mismatch"]).says("Report 002 has 3");
        project.run(&format!("check {place}")).fails(&["figure-mismatch"]);
        project.remove(place);
    }
    project.write("templates/static/a.html", "<p>In all, 9 regressed.</p>");
    assert_eq!(project.run("build").fails(&["unchecked-figure"]).figures(), [0, 0, 1]);
}

#[test]
fn an_unchecked_number_fails_until_it_is_marked_off_or_the_file_is_foreign() {
    let project = attaching();
    let rows: String = (100..130).map(|n| format!("<p>It took {n} steps.</p>")).collect();
    project.write("reports/001/appendix.html", &rows);
    project.append("reports/001/index.md", "See the [appendix](appendix.html).");
    let outcome = project.run("build").fails(&["unchecked-figure"; 20]).says("`foreign_html`");
    assert_eq!(outcome.says("10 more unchecked figures").figures(), [0, 0, 30]);
    project.run("build --no-strict").passes();

    project.write(PLACES[0], format!("<!-- driftpress: off -->{rows}<!-- driftpress: on -->"));
    assert_eq!(project.run("build").passes().figures(), [0, 30, 0]);

    project.write(PLACES[0], rows);
    project.configure("foreign_html = [\"reports/001/appendix.html\"]");
    project.run("build").passes();
    project.run("check reports/001/appendix.html").passes();
}

#[test]
fn a_file_that_cannot_be_checked_fails_unless_it_is_foreign() {
    let large = format!("<p>{}</p>", "word ".repeat(17 << 18));
    let files: [(&[u8], _); 5] = [
        (b"<\0p\0>\x005\0\xe9\0", "invalid-page"),
        (b"<<<<<<< HEAD\n<p>Ours</p>", "invalid-page"),
        (large.as_bytes(), "limit-exceeded"),
        (b"<b data-fig=\"001/tally/regresed\">2</b>", "unknown-fact"),
        (b"<p>See Report #77.</p>", "unknown-report"),
    ];
    for (bytes, code) in files {
        let project = attaching();
        project.write(PLACES[4], bytes);
        project.run("check --no-strict").fails(&[code]).says("`foreign_html`");
        project.configure("foreign_html = [\"templates/static/*\"]");
        assert!(project.run("check").passes().about(code).contains("warning"));
    }
}

#[test]
fn a_file_in_a_legacy_encoding_is_checked_and_never_rewritten() {
    let project = attaching();
    let text = |n: u8| [b"<p>Caf\xe9. Report #001 has ", &[n][..], b" regressed.</p>"].concat();
    project.write("templates/static/a.html", text(b'5'));
    project.run("check --fix").fails(&["figure-mismatch"]);
    assert_eq!(std::fs::read(project.path("templates/static/a.html")).unwrap(), text(b'5'));
    project.write("templates/static/a.html", text(b'2'));
    assert_eq!(project.run("build").passes().figures(), [1, 0, 0]);
}

#[test]
fn a_file_that_is_not_published_is_not_checked() {
    let project = attaching();
    project.edit("reports/002/index.md", "date =", "draft = true\ndate =");
    project.write("reports/002/a.html", "<p>Report #001 has 5 regressed.</p>");
    project.run("build").passes();
    project.run("build --drafts").fails(&["figure-mismatch"]);
}

#[test]
fn a_file_about_something_else_has_a_way_out_that_changes_no_figure() {
    let project = attaching();
    let text = "<h1>Page speed</h1><p>In all, 7 improved.</p>";
    project.write("reports/001/audit/speed.html", text);
    project.run("build").fails(&["figure-mismatch"]).says("`foreign_html`");
    project.configure("foreign_html = [\"reports/*/audit/**\"]");
    assert!(project.run("check --fix").passes().about("figure-mismatch").contains("warning"));
    assert_eq!(project.read("reports/001/audit/speed.html"), text);
    project.write("reports/001/appendix.html", text);
    project.run("build").fails(&["figure-mismatch"]).at("reports/001/appendix.html");
}
