//! No number passes unchecked, or checked so loosely that it could be wrong.

use crate::support::Project;

const UNCHECKED: [&str; 1] = ["unchecked-figure"];
const OFF: &str = "<!-- driftpress: off -->";
const ON: &str = "<!-- driftpress: on -->";

#[test]
fn an_unchecked_number_in_a_page_stops_every_command() {
    let project = Project::small();
    project.append("reports/001/index.md", "It comes to 0.42.");
    for command in ["check", "check reports/001/index.md", "build", "publish 001"] {
        project.run(command).fails(&UNCHECKED).says("`strict = false`");
    }
    assert!(!project.has("site") && !project.has("reports/001/published"));
    for command in ["check --no-strict", "build --no-strict", "check --strict --no-strict"] {
        assert!(project.run(command).passes().about(UNCHECKED[0]).contains("warning"));
    }
    project.configure("strict = false");
    project.run("publish 001").passes();
    for command in ["check --strict", "build --strict", "check --no-strict --strict"] {
        project.run(command).fails(&UNCHECKED);
    }
}

#[test]
fn any_file_is_as_strict_as_the_project() {
    let project = Project::bare();
    project.run("init --empty").passes();
    project.run("build").passes();
    project.write("README.md", "It passed 12 times.");
    for command in ["check", "build"] {
        project.run(&format!("{command} README.md")).fails(&UNCHECKED).at("README.md:1:11");
        project.run(&format!("{command} --no-strict README.md")).passes();
    }
    project.configure("strict = false");
    project.run("build README.md").passes();
}

#[test]
fn the_last_line_gives_the_ways_on_even_when_quiet() {
    let project = Project::small();
    project.essay("There were 12.");
    for command in ["build", "check --quiet", "check --format github"] {
        let said = project.say(command).exits(1).stderr;
        let last = said.lines().last().unwrap();
        for way in ["cite", "attribute", OFF, ON, "`strict = false`", "--no-strict"] {
            assert!(last.contains(way), "{command}: {last}");
        }
    }
    project.essay("Report #001 has 9 improved.");
    assert!(!project.say("build").exits(1).stderr.contains("--no-strict"));
}

#[test]
fn numbers_between_the_markers_are_attributed() {
    let project = Project::small();
    let badge = "![tests](https://img.shields.io/badge/tests-48-green)";
    for (name, text) in [
        ("a.md", format!("{OFF}\nIt needs 4 cores.\n\n- and 8 GB\n{ON}\n\nThere were 12.")),
        ("b.md", format!("It needs {OFF}4 or 8{ON} cores, not 12.")),
        ("c.md", format!("<!--driftpress:off-->\r\n{badge} 8\r\n<!--  Driftpress: ON -->\r\n12")),
        ("d.html", format!("{OFF}<p>4 cores, as in Report #77{ON}, {OFF}8{ON} or 12.</p>")),
        ("e.txt", format!("{OFF}\nIt needs 4 or 8 cores.\n{ON}\nThere were 12.")),
    ] {
        project.write(name, text);
        let outcome = project.run(&format!("check {name}")).fails(&UNCHECKED).says("“12”");
        assert_eq!(outcome.figures(), [0, 2, 1], "{name}");
    }
}

#[test]
fn a_figure_that_has_a_fact_is_checked_between_the_markers() {
    let project = Project::small();
    for text in ["It has [4](fig:001/tally/improved).", "Report #001 has 4 improved."] {
        project.check(&format!("{OFF}\n{text}\n{ON}")).fails(&["figure-mismatch"]);
    }
}

#[test]
fn a_marker_in_code_and_a_remark_about_driftpress_are_no_markers() {
    let project = Project::small();
    for [off, on] in [
        [OFF, ON].map(|marker| format!("```\n{marker}\n```")),
        [OFF, ON].map(|marker| format!("    {marker}")),
        [OFF, ON].map(|marker| format!("Write `{marker}`.")),
        [OFF, ON].map(|marker| format!("<script>'{marker}'</script>")),
        ["<!-- driftpress checks this file -->", "<!-- prettier-ignore -->"].map(str::to_owned),
    ] {
        project.check(&format!("{off}\n\nThere were 12.\n\n{on}")).fails(&UNCHECKED);
    }
}

#[test]
fn a_marker_that_is_unpaired_or_mistyped_is_an_error_and_exempts_nothing() {
    let project = Project::small();
    for (before, after, message) in [
        (OFF, "", "has no `on`"),
        (OFF, &*format!("{OFF}{ON}"), "has no `on`"),
        (ON, "", "has no `off`"),
        ("<!-- driftpress: of -->", "", "not a marker"),
        ("<!-- driftpress off -->", "", "not a marker"),
        ("<!-- dritfpress: off -->", "", "not a marker"),
        ("<!-- driftpress: off for now -->", "", "not a marker"),
    ] {
        let outcome = project.check(&format!("{before}\n\nThere were 12.\n\n{after}"));
        outcome.fails(&["invalid-page", UNCHECKED[0]]).at("note.md:1:1").says(message);
    }
}

#[test]
fn a_page_of_the_site_cannot_switch_checking_off() {
    let project = Project::small();
    project.essay(&format!("{OFF}\nThere were 12.\n{ON}"));
    for command in ["build", "check reports/essays/a.md"] {
        let outcome = project.run(command).fails(&["invalid-page", UNCHECKED[0], "invalid-page"]);
        outcome.at("reports/essays/a.md:4:1").says("in a page of the site");
    }
}

/// A citation of a named figure that is `value`.
fn cite(project: &Project, value: &str, text: &str) -> String {
    let id = value.replace('.', "");
    project.write(&format!("receipts/{id}.csv"), format!("x\n{value}\n"));
    let figure = format!("[[figure]]\nname = 'x'\nfile = '{id}.csv'\npath = '$[*].x'");
    project.report(&format!("r{id}"), "figures", &figure, &[]);
    format!("It is [{text}](fig:r{id}/figure/x).")
}

#[test]
fn points_are_hundredths_and_nothing_else() {
    let project = Project::small();
    project.accepts(&[&cite(&project, "0.002", "0.2 points"), &cite(&project, "0.2", "20 points")]);
    for (value, text) in [("0.2", "0.2 points"), ("0.002", "0.002 points"), ("2", "2 points")] {
        let outcome = project.check(&cite(&project, value, text));
        outcome.fails(&["figure-mismatch"]).says("hundredths of a share");
    }
    project.refuses("figure-mismatch", &["It has [7 points](fig:001/rows)."]);
}

#[test]
fn a_rounding_that_misstates_the_value_fails() {
    let project = Project::new();
    for (value, text) in
        [("0.567", "1"), ("0.96", "1"), ("0.996", "100%"), ("0.06", "0.1"), ("0.004", "0.00")]
    {
        let outcome = project.check(&cite(&project, value, text));
        outcome.fails(&["figure-mismatch"]).says("so coarse");
    }
    for (value, text) in [
        ("0.567", "0.6"),
        ("0.567", "57%"),
        ("1", "1"),
        ("1", "100%"),
        ("1.4", "1"),
        ("0.996", "99.6%"),
        ("0.006", "0.01"),
        ("0.0004", "0.000"),
    ] {
        project.accepts(&[&cite(&project, value, text)]);
    }
}

#[test]
fn a_number_that_only_looks_like_a_year_or_a_time_is_a_figure() {
    let project = Project::small();
    project.refuses(UNCHECKED[0], &["It held in 1990 of them.", "The odds were 3:10."]);
    let texts = [
        "It began in 1990, and ended in March 2026.",
        "It ran on 2026-07-28 from 9:30 to 10:15, and again 14:05 UTC.",
        "On July 28, 3:10 was the start.",
    ];
    assert_eq!(project.judges("md", &[], &texts).figures(), [0; 3]);
}

#[test]
fn a_citation_whose_reference_is_not_defined_fails() {
    let project = Project::small();
    project
        .check("It [improved][verdit].\n\n[verdict]: fig:001/skill/delta/verdict")
        .fails(&["broken-link"]);
    project.run("check --no-strict note.md").passes();
}
