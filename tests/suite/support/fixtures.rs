//! Small projects whose figures can be worked out in one's head.

use simulator::{Arm, Case, Run};

use super::Project;

/// A run with a case `c1`, `c2`… for each baseline and with-skill score. Every band is ± 0.01.
pub fn run_of(skill: &str, model: &str, scores: &[(f64, f64)]) -> Run {
    let cases = (1..).zip(scores).map(|(number, &(baseline, with_skill))| {
        Case::new(&format!("c{number}"), Arm::at(baseline), Arm::at(with_skill))
    });
    Run::new(skill, model, cases.collect())
}

pub fn column(name: &str, files: &str) -> String {
    format!("[[column]]\nname = \"{name}\"\nfiles = \"{files}\"\n")
}

/// A report's front matter, with `settings` from line 5 on.
pub fn report(kind: &str, settings: &str) -> String {
    format!("+++\ntitle = \"A report\"\ntype = \"{kind}\"\ndate = 2026-01-13\n{settings}\n+++\n")
}

impl Project {
    /// Writes a report whose columns are the folders of those names below `receipts/`.
    pub fn report(&self, id: &str, kind: &str, settings: &str, folders: &[&str]) {
        let columns: String =
            folders.iter().map(|name| column(name, &format!("{name}/**"))).collect();
        self.write(
            &format!("reports/{id}/index.md"),
            report(kind, &format!("{settings}\n{columns}")),
        );
    }

    /// Every baseline is 0.5, and with the skill every case is 0.8 on `heron-2`. On `heron-3`:
    ///
    /// | skill | c1 | c2 | verdict |
    /// |---|---|---|---|
    /// | alpha | 0.9 | 0.8 | improved |
    /// | bravo | 0.855 | 0.798 | improved |
    /// | charlie | 0.8 | 0.9 | improved |
    /// | delta | 0.7 | 0.8 | regressed |
    /// | echo | 0.8 | 0.6 | regressed |
    /// | foxtrot | 0.9 | 0.7 | mixed |
    /// | golf | 0.846 | 0.8 | no separation |
    ///
    /// Report 001 reads that. Report 002 reads it backward: 2 improved, 3 regressed.
    pub fn small() -> Self {
        let project = Self::new();
        for (skill, first, second) in [
            ("alpha", 0.9, 0.8),
            ("bravo", 0.855, 0.798),
            ("charlie", 0.8, 0.9),
            ("delta", 0.7, 0.8),
            ("echo", 0.8, 0.6),
            ("foxtrot", 0.9, 0.7),
            ("golf", 0.846, 0.8),
        ] {
            project
                .receipt(&format!("old/{skill}.json"), &run_of(skill, "heron-2", &[(0.5, 0.8); 2]));
            project.rerun(skill, first, second);
        }
        project.report("001", "release-drift", "rows = 7", &["old", "new"]);
        project.report("002", "release-drift", "", &["new", "old"]);
        project
    }

    /// Replaces one of the small project's receipts on `heron-3`.
    pub fn rerun(&self, skill: &str, first: f64, second: f64) {
        let run = run_of(skill, "heron-3", &[(0.5, first), (0.5, second)]);
        self.receipt(&format!("new/{skill}.json"), &run);
    }
}
