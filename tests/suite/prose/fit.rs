//! Tables whose columns are bound by a citation in their header, or by their fit.

use simulator::Noise;

use crate::support::Project;

/// The with-skill scores on Heron 3 in the small project, which are the means of its two cases.
const SCORES: [(&str, &str); 5] = [
    ("alpha", "0.8500"),
    ("bravo", "0.8265"),
    ("delta", "0.7500"),
    ("echo", "0.7000"),
    ("golf", "0.8230"),
];

fn table<S: AsRef<str>>(header: &str, rows: impl IntoIterator<Item = (&'static str, S)>) -> String {
    let rows = rows.into_iter().map(|(name, cell)| format!("| {name} | {} |\n", cell.as_ref()));
    format!("Report 001:\n\n| Thing | {header} |\n|---|---|\n{}", rows.collect::<String>())
}

fn with(changed: &'static str, cell: &'static str) -> [(&'static str, &'static str); 5] {
    SCORES.map(|(name, own)| (name, if name == changed { cell } else { own }))
}

#[test]
fn a_cited_header_binds_each_row() {
    let project = Project::small();
    let header = "[Whatever](fig:001/skill/*/new/with-skill)";
    assert_eq!(
        project.check(&table(header, SCORES.into_iter().take(2))).passes().figures(),
        [3, 0, 0]
    );
    project.check(&table(header, [("alpha", "0.84")])).fails(&["figure-mismatch"]);
    project.check(&table(header, [("zulu", "0.85")])).fails(&["unchecked-figure"]);

    let gain = "[Gain](fig:difference(001/skill/*/new/lift,001/skill/*/old/lift))";
    project.check(&table(gain, [("alpha", "+0.05"), ("echo", "−0.10")])).passes();
    project.check(&table(gain, [("alpha", "+0.06")])).fails(&["figure-mismatch"]);

    let verdict = "[Call](fig:001/skill/*/verdict)";
    project.check(&table(verdict, [("alpha", "improved"), ("echo", "regressed")])).passes();
    project.check(&table(verdict, [("alpha", "mixed")])).fails(&["figure-mismatch"]);
}

#[test]
fn a_column_that_fits_one_pattern_needs_no_known_word() {
    let project = Project::small();
    assert_eq!(project.check(&table("Güte", SCORES)).passes().figures(), [5, 0, 0]);
    let outcome = project.check(&table("Güte", with("delta", "0.7400")));
    outcome.fails(&["figure-mismatch"]).says("001/skill/delta/new/with-skill");

    let percent = [("alpha", "85.00"), ("bravo", "82.65"), ("delta", "75.00"), ("golf", "82.30")];
    assert_eq!(project.check(&table("Güte", percent)).passes().figures(), [4, 0, 0]);

    let (names, cells): (Vec<_>, Vec<_>) = with("echo", "0.7100").into_iter().unzip();
    let turned = format!(
        "Report 001:\n\n| | {} |\n|-|-|-|-|-|-|\n| Güte | {} |",
        names.join("|"),
        cells.join("|")
    );
    assert_eq!(project.check(&turned).fails(&["figure-mismatch"]).figures(), [5, 0, 0]);
}

#[test]
fn a_header_that_contradicts_its_columns_fit_is_the_error() {
    let outcome = Project::small().check(&table("Baseline Güte", SCORES));
    outcome.fails(&["subject-mismatch"]).says("this stands under “Baseline”");
}

#[test]
fn a_column_that_fits_a_superseded_version_is_stale() {
    let project = Project::small();
    project.run("publish 001").passes();
    for skill in ["alpha", "bravo", "golf"] {
        project.rerun(skill, 0.95, 0.91);
    }
    project.run("amend 001 --note Rerun").passes();
    project.check(&table("Güte", SCORES)).fails(&["stale-figure"; 3]);
}

#[test]
fn nothing_is_bound_by_chance() {
    let (project, noise) = (Project::small(), &mut Noise::new("columns"));
    let names = SCORES.map(|(name, _)| name);
    let mut tables = vec![
        table("Güte", names.map(|name| (name, "0.500"))),
        table("Güte", names.into_iter().zip(["1", "1", "0", "0", "0"])),
        table("Güte", SCORES.into_iter().take(2)),
    ];
    for turn in 1..names.len() {
        tables.push(table(
            "Güte",
            (0..names.len()).map(|at| (names[at], SCORES[(at + turn) % names.len()].1)),
        ));
    }
    for (places, largest) in [(0, 3.0), (1, 1.0), (2, 1.0), (3, 1.0)] {
        for _ in 0..25 {
            tables.push(table(
                "Güte",
                names.map(|name| (name, format!("{:.places$}", noise.uniform() * largest))),
            ));
        }
    }
    let tables: Vec<_> = tables.iter().map(String::as_str).collect();
    assert_eq!(project.judges("md", &["unchecked-figure"], &tables).figures()[0], 0);

    // Report 003 has only the other model's receipts.
    project.report("003", "skill-lift", "", &["old"]);
    let outcome = project.check(&table("Güte", SCORES).replace("001", "003"));
    assert_eq!(
        outcome.fails(&["unchecked-figure"]).says("nor 4 other figures").figures(),
        [0, 0, 5]
    );
}
