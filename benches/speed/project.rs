//! A project on disk, and what the commands are given in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub struct Project {
    pub root: PathBuf,
    /// A published report.
    pub report: &'static str,
    /// A fact to explain.
    pub key: String,
    /// What `new` makes a report of.
    pub evidence: &'static str,
    /// The name of an essay to change.
    pub essay: &'static str,
    /// The file that is open in the editor.
    pub typed_in: String,
}

/// Runs a command that must succeed.
pub fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let error = said.lines().find(|line| line.starts_with("error")).unwrap_or(&said);
    Err(format!("{error}, from {command:?}").into())
}

pub fn binary() -> Result<PathBuf> {
    let named = std::env::var_os("DRIFTPRESS");
    Ok(std::path::absolute(named.unwrap_or(env!("CARGO_BIN_EXE_driftpress").into()))?)
}

pub fn driftpress(root: &Path, arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new(binary()?);
    command.args(arguments).current_dir(root);
    Ok(command)
}

impl Project {
    /// A copy of the real example, with the receipts of Driftproof's archive.
    pub fn real(root: &Path, archive: &Path) -> Result<Self> {
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/driftproofhq");
        fs::create_dir_all(root)?;
        let parts = [example.join("driftpress.toml"), example.join("reports")];
        succeed(Command::new("cp").arg("-RL").args(parts).arg(archive.join("receipts")).arg(root))?;
        succeed(Command::new("chmod").args(["-R", "u+w"]).arg(root))?;
        Ok(Self {
            root: root.to_owned(),
            report: "005",
            key: "005/tally/cleared".to_owned(),
            evidence: "report-005",
            essay: "three-releases",
            typed_in: "reports/essays/three-releases.md".to_owned(),
        })
    }

    pub fn essay_file(&self) -> String {
        format!("reports/essays/{}.md", self.essay)
    }

    /// Does some work while a file has one more paragraph.
    pub fn with_paragraph<T>(
        &self,
        file: &str,
        paragraph: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.root.join(file);
        let text = fs::read_to_string(&path)?;
        fs::write(&path, format!("{text}\n\n{paragraph}\n"))?;
        let result = work();
        fs::write(&path, text)?;
        result
    }
}
