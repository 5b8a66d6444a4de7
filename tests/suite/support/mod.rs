//! A project in a temporary folder, and what running driftpress on it gives.

mod fixtures;
mod outcome;
mod reading;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use fixtures::{column, report, run_of};
pub use outcome::{Outcome, Text};
pub use reading::Reading;
use simulator::Run;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_driftpress");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const CONFIG: &str = "title = \"Test\"\nbase_url = \"https://example.org/\"\n";

pub struct Project(TempDir);

/// Every file below a folder, by its relative path.
pub fn tree(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.relative_path().to_string_lossy().replace('\\', "/");
        (name, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

/// The paths at which two trees differ.
pub fn differences(a: &BTreeMap<String, Vec<u8>>, b: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    a.keys().chain(b.keys()).filter(|path| a.get(*path) != b.get(*path)).cloned().collect()
}

impl Project {
    /// A folder with nothing in it.
    pub fn bare() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn new() -> Self {
        let project = Self::bare();
        project.write("driftpress.toml", CONFIG);
        project
    }

    /// A copy of the simulated project at the repository's root, without its site.
    pub fn example() -> Self {
        let (project, root) = (Self::bare(), Path::new(REPOSITORY));
        project.write("driftpress.toml", fs::read(root.join("driftpress.toml")).unwrap());
        ["receipts", "reports"].iter().for_each(|name| project.copy(root.join(name), name));
        project
    }

    pub fn copy(&self, folder: impl AsRef<Path>, to: &str) {
        tree(folder).iter().for_each(|(path, bytes)| self.write(&format!("{to}/{path}"), bytes));
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        simulator::write(&self.path(path), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn configure(&self, settings: &str) {
        self.append("driftpress.toml", &format!("{settings}\n"));
    }

    /// Saves a run's receipt below `receipts/`, and gives its hash.
    pub fn receipt(&self, path: &str, run: &Run) -> String {
        let receipt = run.receipt();
        self.write(&format!("receipts/{path}"), simulator::pretty(&receipt));
        receipt["receipt_hash"].as_str().unwrap().to_owned()
    }

    /// Changes a receipt and seals it again, so that its hash is right.
    pub fn reseal(&self, path: &str, change: impl FnOnce(&mut serde_json::Value)) {
        let mut receipt = serde_json::from_str(&self.read(path)).unwrap();
        change(&mut receipt);
        simulator::seal(&mut receipt);
        self.write(path, simulator::pretty(&receipt));
    }

    /// Writes `reports/essays/a.md`, whose text starts on line 4.
    pub fn essay(&self, text: &str) {
        self.write("reports/essays/a.md", format!("+++\ntitle = \"An essay\"\n+++\n{text}\n"));
    }

    pub fn site(&self) -> BTreeMap<String, Vec<u8>> {
        tree(self.path("site"))
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.env("DRIFTPRESS_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// The binary with arguments that are split at spaces, except inside single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        for (place, part) in line.split('\'').enumerate() {
            if place % 2 == 1 {
                command.arg(part);
            } else {
                command.args(part.split_whitespace());
            }
        }
        command
    }

    /// Runs a command as a person would.
    pub fn say(&self, line: &str) -> Text {
        Text::of(&mut self.command(line))
    }

    /// Runs a command as a program would.
    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(self.say(&format!("--format json {line}")))
    }

    #[track_caller]
    pub fn facts(&self) -> Outcome {
        self.run("facts").passes()
    }

    /// Checks a file of Markdown outside the project's pages.
    pub fn check(&self, text: &str) -> Outcome {
        self.write("note.md", text);
        self.run("check note.md")
    }

    /// Checks each text as a file of its own, and compares the codes of its diagnostics with the
    /// ones that it should get.
    #[track_caller]
    pub fn judges(&self, extension: &str, expected: &[&str], texts: &[&str]) -> Outcome {
        let name = |place: usize| format!("case-{place}.{extension}");
        texts.iter().enumerate().for_each(|(place, text)| self.write(&name(place), text));
        let names: Vec<_> = (0..texts.len()).map(name).collect();
        let outcome = self.run(&format!("check {}", names.join(" ")));
        let wrong = names.iter().zip(texts).filter_map(|(name, text)| {
            let found: Vec<_> =
                outcome.diagnostics().iter().filter(|d| d["file"] == **name).collect();
            let codes = found.iter().map(|found| found["code"].as_str().unwrap());
            codes.ne(expected.iter().copied()).then(|| format!("{text}\n    {found:?}"))
        });
        let wrong: Vec<_> = wrong.collect();
        assert!(wrong.is_empty(), "expected {expected:?} of:\n{}", wrong.join("\n"));
        outcome
    }

    /// Each text has one checked figure, which agrees, and nothing else to report.
    #[track_caller]
    pub fn accepts(&self, texts: &[&str]) {
        assert_eq!(self.judges("md", &[], texts).figures(), [texts.len(), 0, 0]);
    }

    #[track_caller]
    pub fn refuses(&self, code: &str, texts: &[&str]) {
        self.judges("md", &[code], texts);
    }

    #[track_caller]
    pub fn git(&self, line: &str) {
        let mut git = self.program("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        Text::of(git.args(["-c", "commit.gpgsign=false"]).args(line.split(' '))).exits(0);
    }

    pub fn commit(&self) {
        ["init -q", "add -A", "commit -q -m state"].iter().for_each(|line| self.git(line));
    }
}
