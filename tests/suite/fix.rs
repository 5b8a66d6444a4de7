//! `check --fix`.

use crate::support::Project;

#[test]
fn a_figure_is_rewritten_in_its_authors_style() {
    let project = Project::small();
    for (key, wrong, right) in [
        ("tally/improved", "Four of the nine", "Three of the seven"),
        ("tally/improved", "**4**/9", "**3**/7"),
        ("tally/improved", "over 5", "over 2"),
        ("skill/bravo/case/c2/delta?abs", "-0.010", "0.002"),
        ("skill/alpha/old/skill-tokens", "under 900 tokens", "under 1100 tokens"),
        ("skill/bravo/case/c1/delta", "within ±0.01", "within ±0.06"),
        ("skill/bravo/case/c1/delta", "−0.120", "+0.055"),
        ("skill/bravo/case/c1/delta", ".12", ".06"),
        ("skill/bravo/case/c2/delta", "+0.10", "-0.002"),
        ("skill/bravo/case/c1/new", "0.9 ± 0.020", "0.9 ± 0.010"),
        ("skill/delta/verdict", "Improved", "Regressed"),
        ("date", "March 2nd", "January 13th"),
    ] {
        project.write("note.md", format!("[{wrong}](fig:001/{key})"));
        project.run("check --fix note.md").passes();
        assert_eq!(project.read("note.md"), format!("[{right}](fig:001/{key})"));
    }
}

#[test]
fn no_other_byte_changes() {
    let project = Project::small();
    let text = |n| format!("\u{feff}Café  \r\n\r\n*Report #001*:\t{n}&nbsp;improved, 12 more");
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("a.md", text(14));
    project.write("b.md", utf16(text(14)));
    project.say("check --fix a.md b.md").exits(0).says("fixed 2 figures in 2 files");
    assert_eq!(project.read("a.md"), text(3));
    assert_eq!(std::fs::read(project.path("b.md")).unwrap(), utf16(text(3)));
}

#[test]
fn a_tally_that_may_be_about_something_else_is_left() {
    let project = Project::small();
    project.run("publish 001").passes();
    project.rerun("alpha", 0.8, 0.8);
    project.run("amend 001 --note Rerun").passes();
    for (text, code) in [
        ("Report #001 came first. There were 5 improved.", "figure-mismatch"),
        ("Report #001 had 3 improved.", "stale-figure"),
    ] {
        project.write("note.md", text);
        project.run("check --fix note.md").fails(&[code]);
        assert_eq!(project.read("note.md"), text);
    }
}
