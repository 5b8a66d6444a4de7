//! What `check --fix` must leave as it is.

use crate::support::{Outcome, Project};

/// `--fix` fails on a text, changes nothing in it, and advises no number.
#[track_caller]
fn left(project: &Project, text: &str) -> Outcome {
    project.write("note.md", text);
    let outcome = project.run("check --fix note.md").fails(&["figure-mismatch"]);
    assert_eq!(project.read("note.md"), text);
    assert!(!outcome.about("figure-mismatch").contains("write \\\""), "{text}");
    outcome
}

#[track_caller]
fn mended(project: &Project, key: &str, wrong: &str, right: &str) {
    project.write("note.md", format!("It is [{wrong}](fig:{key})."));
    project.run("check --fix note.md").passes();
    assert_eq!(project.read("note.md"), format!("It is [{right}](fig:{key})."));
}

/// A project whose report 1 has the figure `x`, which is `value`.
fn with_figure(value: &str) -> Project {
    let project = Project::new();
    project.write("receipts/a.csv", format!("x\n{value}\n"));
    project.report("1", "figures", "[[figure]]\nname = 'x'\nfile = 'a.csv'\npath = '$[*].x'", &[]);
    project
}

#[test]
fn a_figure_keeps_its_order_of_magnitude() {
    for (value, text) in [
        ("65.5", "64.5%"),
        ("7.9", "80%"),
        ("0.655", "64.5"),
        ("0.002", "0.10"),
        ("0.35", "0.31 points"),
        ("10", "1"),
        ("12", "0"),
        ("0", "40"),
        ("40", "over 5,000"),
    ] {
        for option in ["", "?aside"] {
            let text = format!("It is [{text}](fig:1/figure/x{option}).");
            left(&with_figure(value), &text).says("orders of magnitude");
        }
    }
}

#[test]
fn a_small_count_and_a_carry_are_mended() {
    for (wrong, right) in
        [("1", "2"), ("9", "10"), ("0", "1"), ("3", "0"), ("0.098", "0.101"), ("-0.2", "-0.3")]
    {
        mended(&with_figure(right), "1/figure/x", wrong, right);
    }
}

#[test]
fn the_other_arms_number_is_left() {
    let (project, row) = (Project::example(), "011/skill/migration-rules");
    left(&project, &format!("It passed [34 of 60](fig:{row}/arm/rules/pooled)."))
        .says(&format!("is right for {row}/arm/"));
    mended(&project, &format!("{row}/arm/rules/pooled"), "55 of 59", "56 of 59");
}

#[test]
fn a_sign_is_never_turned() {
    for (value, text) in [("-0.3", "0.2"), ("-0.3", "+0.3"), ("0.3", "-0.2")] {
        left(&with_figure(value), &format!("It is [{text}](fig:1/figure/x)."))
            .says("different signs");
    }
    let (project, row) = (Project::example(), "fig:011/skill/migration-rules");
    left(&project, &format!("It is [-30 points]({row}/delta)."));
    left(&project, &format!("It is [-5 to +53 points]({row}/interval), which includes zero."))
        .says("is +12.22 to +52.78 points, not");
}

#[test]
fn a_number_that_is_nearer_to_the_rest_or_to_a_neighbour_is_left() {
    let (project, arm) = (Project::example(), "fig:011/skill/migration-rules/arm");
    for text in [
        format!("The baseline flunked [26 of 60]({arm}/baseline/pooled)."),
        format!("The baseline flunked [43%]({arm}/baseline/pooled)."),
        format!("The baseline botched [42%]({arm}/baseline) of its work."),
        format!("It passed [33 of 60]({arm}/rules/pooled)."),
    ] {
        left(&project, &text).says("is nearer to");
    }
}

#[test]
fn a_count_whose_words_may_count_something_else_is_left() {
    let (project, row) = (Project::example(), "fig:011/skill/migration-rules");
    for text in [
        format!("There were [119 attempts]({row}/paired-cases)."),
        format!("There were [61 cases]({row}/arm/baseline/runs)."),
        format!("The baseline failed [35 of 60]({row}/arm/baseline/pooled)."),
        format!("The baseline flunked [35 of 60]({row}/arm/baseline/pooled)."),
        format!("The baseline failed [60%]({row}/arm/baseline)."),
        // The first version had these numbers.
        "[2 skills](fig:001/tally/regressed) got better.".to_owned(),
        "[2 skills](fig:001/tally/regressed) shone.".to_owned(),
    ] {
        project.write("note.md", &text);
        assert_eq!(project.run("check --fix note.md").code, Some(1), "{text}");
        assert_eq!(project.read("note.md"), text);
    }
    let text = |n| {
        format!(
            "The baseline passed [{n} of 60]({row}/arm/baseline/pooled) runs, in [{}]({row}/paired-cases) cases.",
            n - 22
        )
    };
    project.write("note.md", text(35));
    project.run("check --fix note.md").passes();
    assert_eq!(project.read("note.md"), text(34));
}

#[test]
fn a_number_that_is_right_for_any_neighbour_is_left() {
    let project = Project::small();
    for (text, cited, neighbour) in [
        ("0.50", "skill/alpha/new/with-skill", "skill/alpha/new/baseline"),
        ("+0.30", "skill/alpha/new/lift", "skill/alpha/old/lift"),
        ("+0.25", "skill/alpha/new/lift", "skill/delta/new/lift"),
        ("+0.35", "skill/alpha/new/with-skill", "skill/alpha/new/lift"),
        ("0.798", "skill/bravo/case/c1/new", "skill/bravo/case/c2/new"),
        ("2 of 7", "tally/improved", "tally/regressed"),
    ] {
        for option in ["", "?aside"] {
            left(&project, &format!("It is [{text}](fig:001/{cited}{option})."))
                .says(&format!("is right for 001/{neighbour},"));
        }
    }
}

#[test]
fn a_receipts_own_facts_are_neighbours() {
    let project = Project::new();
    let run = crate::support::run_of("alpha", "heron-2", &[(0.5, 0.8); 2]);
    let hash = project.receipt("a.json", &run);
    left(&project, &format!("It is [0.50](fig:r/{}/with-skill).", &hash[..12])).says("/baseline");
}

#[test]
fn a_count_that_names_its_verdict_is_not_taken_for_another_verdicts() {
    let project = Project::small();
    project.write("note.md", "There were [2](fig:001/tally/improved) improved.");
    project.run("check --fix note.md").passes();
    assert_eq!(project.read("note.md"), "There were [3](fig:001/tally/improved) improved.");
}

/// The run reads `a.md` and then waits on a named pipe, which gives the time to save.
#[cfg(unix)]
#[test]
fn a_file_that_is_saved_during_the_run_keeps_the_save() {
    use std::io::Write;

    use crate::support::Text;

    let (project, wrong) = (Project::small(), "Report #001 has 9 improved.");
    let saved = format!("{wrong} And a thought.");
    project.write("a.md", wrong);
    project.write("c.md", wrong);
    Text::of(project.program("mkfifo").arg("b.md")).exits(0);
    let mut command = project.command("check --fix a.md b.md c.md");
    let run = std::thread::spawn(move || Text::of(command.env("RAYON_NUM_THREADS", "1")));

    let mut pipe = std::fs::File::options().write(true).open(project.path("b.md")).unwrap();
    project.write("a.md", &saved);
    project.remove("b.md");
    project.write("b.md", "Nothing.");
    pipe.write_all(b"Nothing.").unwrap();
    drop(pipe);

    run.join().unwrap().exits(2).says("a.md: it changed after").says("fixed 1 figure in 1 file");
    assert_eq!(project.read("a.md"), saved);
    assert_eq!(project.read("c.md"), "Report #001 has 3 improved.");
}
