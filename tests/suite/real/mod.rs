//! `examples/driftproofhq` on Driftproof's own archive, which is not in this repository.
//!
//! To run these, set `DRIFTPROOF` to a folder with its `receipts/`, `essay.txt` and
//! `published-tallies.tsv`, and pass `--ignored`.

mod archive;
mod arms;
mod badges;
mod essay;
mod history;
mod later;
mod pages;
mod prose;
mod scores;
mod tables;
mod tools;

use std::path::PathBuf;

use crate::support::{Project, REPOSITORY};

fn data(path: &str) -> PathBuf {
    let folder = std::env::var_os("DRIFTPROOF").expect("DRIFTPROOF names the archive's folder");
    PathBuf::from(folder).join(path)
}

fn text(path: &str) -> String {
    std::fs::read_to_string(data(path)).unwrap()
}

/// A copy of the example with a copy of the receipts inside it.
fn project() -> Project {
    let project = Project::bare();
    project.copy(format!("{REPOSITORY}/examples/driftproofhq/reports"), "reports");
    project.copy(data("receipts"), "receipts");
    let config = std::fs::read(format!("{REPOSITORY}/examples/driftproofhq/driftpress.toml"));
    project.write("driftpress.toml", config.unwrap());
    project
}
