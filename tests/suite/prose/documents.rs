//! Everywhere that prose can stand, and where a diagnostic points.

use crate::support::Project;

/// Each text with a right tally in it is checked, and with a wrong one fails.
#[track_caller]
fn finds(extension: &str, texts: &[&str]) {
    let project = Project::small();
    assert_eq!(project.judges(extension, &[], texts).figures(), [texts.len(), 0, 0]);
    let wrong: Vec<_> = texts.iter().map(|text| text.replace('3', "4")).collect();
    project.judges(
        extension,
        &["figure-mismatch"],
        &wrong.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn markdown_hides_nothing() {
    finds(
        "md",
        &[
            "## Report #001 has 3 improved",
            "- a\n  - Report #001 has 3 improved",
            "> Report #001 has\n> 3\n> improved",
            "Note.[^a]\n\n[^a]: Report #001 has 3 improved",
            "![Report #001 has 3 improved](a.png)",
            "[a](b \"Report #001 has 3 improved\")",
            "[3][up]\n\n[up]: fig:001/tally/improved",
            "**Report** #001 has *3* im**proved**",
            "Report&nbsp;#001 has 3&nbsp;improved",
            "Report\u{a0}#001 has 3\u{a0}im\u{ad}proved",
            "<div>\nReport #001 has <b>3</b> improved\n</div>",
            "It has <span data-fig=\"001/tally/improved\">3</span>.",
            "+++\ntitle = \"Report #001 has 3 improved\"\n+++\n",
            "+++\ndescription = '[3](fig:001/tally/improved)'\n+++\n",
            "---\ntitle: Report 001 has 3 improved\nweight: 7\n---\n",
            "---\nseo:\n  Description: Report 001 has 3 improved\n---\n",
            "---\nUpdate: none.\n\nReport #001 has 3 improved\n\n---\n",
        ],
    );
}

#[test]
fn hand_written_html_is_checked_in_place() {
    finds(
        "html",
        &[
            "<p>Report #001 has <strong>3</strong>&nbsp;improved</p><script>let a = 12</script>",
            "<p><b data-fig='001/tally/improved'>3 of 7</b></p><style>p { margin: 12px }</style>",
            "<a href=fig:001/tally/improved>3</a><pre>12</pre><!-- 12 -->",
            "<meta name=description content='Report #001 has 3 improved'>",
            "<img width=12 alt='Report #001 has 3 improved'>",
            "<table><tr><td><a href='/reports/001/'>first</a><td>3 improved</table>",
            "<h2>Report 001</h2><p><span>3</span><span>improved</span>",
            "<noscript><img width=12>Report #001 has 3 improved</noscript>",
        ],
    );
}

#[test]
fn only_the_text_of_a_link_is_attributed_to_it() {
    let texts = [
        "<base href='https://example.com/'><p>12",
        "<a href='https://example.com/'>a <a name=b></a>12",
    ];
    Project::small().judges("html", &["unchecked-figure"], &texts).says("data-fig");
}

#[test]
fn a_folder_is_checked_without_the_site_that_is_built_in_it() {
    let project = Project::small();
    project.run("build").passes();
    project.write("site/old.html", "<p>Report #001 has 5 regressed</p>");
    project.run("check .").passes();
    project.say("check site").exits(1).says("old.html");
}

#[test]
fn plain_text_has_paragraphs() {
    finds("txt", &["Report #002 is elsewhere.\n\nReport #001 came before.\nIt has 3\nimproved."]);
}

#[test]
fn a_projects_own_front_matter_is_checked() {
    let project = Project::small();
    project.edit("reports/001/index.md", "A report", "A \\\"B\\\" 4 improved");
    project.run("build").fails(&["figure-mismatch"]).at("reports/001/index.md:2:18");
}

#[test]
fn positions_are_in_the_source_as_typed() {
    let project = Project::small();
    for (text, place) in [
        ("\u{feff}Report #001: 4 improved", "1:14"),
        ("One.\r\n\r\nReport #001:\r\n4 improved", "4:1"),
        ("Café 😀 Report&nbsp;#001: **4** improved", "1:28"),
        (&format!("{} Report #001: 4 improved", "é".repeat(500)), "1:515"),
    ] {
        project.check(text).fails(&["figure-mismatch"]).at(&format!("note.md:{place}"));
        project.say("check note.md").says(&format!("--> note.md:{place}\n"));
    }
}

#[test]
fn a_diagnostic_reads_like_a_compilers() {
    let project = Project::small();
    project.essay("In Report #001 the tally is 3 improved, 3 regressed.");
    let expected = "\
error[figure-mismatch]: Report 001 has 2 regressed, not 3
 --> reports/essays/a.md:4:41
  |
4 | In Report #001 the tally is 3 improved, 3 regressed.
  |                                         ^^^^^^^^^^^ 001/tally/regressed is 2 of 7
  |
  = help: write \"2 regressed\"

failed with 1 error
figures: 2 checked, 0 attributed, 0 unchecked
";
    let text = project.say("build").exits(1);
    assert_eq!((&*text.stdout, &*text.stderr), ("", expected));
    let annotation = "::error file=reports/essays/a.md,line=4,col=41,title=figure-mismatch::\
                      Report 001 has 2 regressed, not 3%0Awrite \"2 regressed\"\n";
    assert_eq!(project.say("build --format github").exits(1).stdout, annotation);
    assert_eq!(project.run("build").errors()[0]["key"], "001/tally/regressed");
}
