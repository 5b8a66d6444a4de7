//! `check --fix`.

use crate::support::Project;

#[test]
fn a_figure_is_rewritten_in_its_authors_style() {
    let project = Project::small();
    for (key, wrong, right) in [
        ("tally/improved", "Four of the nine", "Three of the seven"),
        ("tally/improved", "**4**/9", "**3**/7"),
        ("tally/improved", "over 5", "over 2"),
        ("skill/bravo/case/c2/delta?abs", "-0.007", "0.002"),
        ("skill/alpha/old/skill-tokens", "under 900 tokens", "under 1100 tokens"),
        ("floor", "within ±0.01", "within ±0.05"),
        ("skill/bravo/case/c1/delta", "+0.060", "+0.055"),
        ("skill/bravo/case/c1/delta", ".07", ".06"),
        ("skill/bravo/case/c2/delta", "−0.01", "−0.002"),
        ("skill/bravo/case/c1/new", "0.86 ± 0.020", "0.86 ± 0.010"),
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
    let text = |n| format!("\u{feff}Café  \r\n\r\n*Report #001*:\t{n}&nbsp;improved, and more");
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

#[test]
fn a_number_that_may_be_right_is_left() {
    let project = Project::small();
    let (alpha, bravo) = ("fig:001/skill/alpha/new/lift", "fig:001/skill/bravo/case/c1/delta");
    for text in [
        // The key is another skill's, or may be.
        format!("On Heron 3, delta has a lift of [+0.25]({alpha})."),
        format!("## delta\n\nIts lift is [+0.25]({alpha})."),
        format!("The slow one manages a lift of [+0.250]({alpha})."),
        // The key was pasted.
        format!("- the quick one: [+0.35]({alpha})\n- the slow one: [+0.20]({alpha})"),
        format!("The quick one gets [+0.35]({alpha}).\n\nThe slow one gets [+0.21]({alpha})."),
        // The unit is in doubt.
        format!("Its lift is [35]({alpha})."),
        format!("It lifts the score by [70%]({alpha})."),
        // The sentence would be false, or does not assert it.
        format!("It fell by [0.1]({bravo})."),
        format!("Had it been [0.3]({bravo}), we would know."),
        "All [5](fig:001/tally/improved) skills improved.".to_owned(),
        format!("It is more than [0.3]({bravo}?aside)."),
        // There is no key to confirm the words.
        "In Report 001, alpha has a lift of +0.45 on Heron 3.".to_owned(),
    ] {
        project.write("note.md", &text);
        assert_eq!(project.run("check --fix note.md").code, Some(1), "{text}");
        assert_eq!(project.read("note.md"), text);
    }
}

#[test]
fn a_figure_is_mended_in_its_own_unit_where_the_words_and_the_key_agree() {
    let project = Project::small();
    for (wrong, right) in [
        ("On Heron 3, alpha adds [22 points](fig:001/skill/alpha/new/lift).", "35 points"),
        ("In Report 001, delta fell by [0.20](fig:001/skill/delta/delta).", "0.05"),
    ] {
        project.write("note.md", wrong);
        project.run("check --fix note.md").passes();
        assert!(project.read("note.md").contains(&format!("[{right}]")), "{wrong}");
    }
}
