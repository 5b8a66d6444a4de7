//! `init`: writes the example project, which is built into the binary, or an empty one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::Outcome;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::project::CONFIG_FILE;

static RECEIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/receipts");
static REPORTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/reports");
static CONFIG: &[u8] = include_bytes!("../../driftpress.toml");

const EMPTY_CONFIG: &str = "\
title = \"Evaluation reports\"
base_url = \"https://example.org/\"  # where the site will be published
";

fn collect(dir: &'static Dir, base: &Path, files: &mut Vec<(PathBuf, &'static [u8])>) {
    for entry in dir.entries() {
        match entry {
            DirEntry::Dir(dir) => collect(dir, base, files),
            DirEntry::File(file) => files.push((base.join(file.path()), file.contents())),
        }
    }
}

/// Writes a file that must not exist yet, whole or not at all.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::File::create_new(path)?.write_all(contents).inspect_err(|_| drop(fs::remove_file(path)))
    };
    write().map_err(|error| Diagnostic::io("write", path, error))
}

pub fn run(folder: Option<&Path>, outcome: &mut Outcome) -> Result<(), Fatal> {
    let root = folder.unwrap_or(Path::new("."));
    let mut files = vec![(root.join(CONFIG_FILE), CONFIG)];
    collect(&RECEIPTS, &root.join("receipts"), &mut files);
    collect(&REPORTS, &root.join("reports"), &mut files);
    files.iter().try_for_each(|(path, _)| refuse_if_taken(path))?;
    files.iter().try_for_each(|(path, contents)| create(path, contents))?;
    let enter = folder.map(|folder| format!("cd {} && ", folder.display())).unwrap_or_default();
    outcome.summary.push(format!("made a project with simulated receipts in {}", root.display()));
    outcome.summary.push(format!("next: {enter}driftpress serve"));
    Ok(())
}

/// Writes a configuration, and the two folders that a project has.
pub fn empty(folder: Option<&Path>, outcome: &mut Outcome) -> Result<(), Fatal> {
    let root = folder.unwrap_or(Path::new("."));
    refuse_if_taken(&root.join(CONFIG_FILE))?;
    create(&root.join(CONFIG_FILE), EMPTY_CONFIG.as_bytes())?;
    for inside in ["receipts", "reports"].map(|name| root.join(name)) {
        fs::create_dir_all(&inside).map_err(|error| Diagnostic::io("write", &inside, error))?;
    }
    outcome.summary.push(format!("made an empty project in {}", root.display()));
    outcome.summary.push("next: driftpress new ID FILE-OR-FOLDER".to_owned());
    Ok(())
}

fn refuse_if_taken(path: &Path) -> Result<(), Diagnostic> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let message = format!("{} already exists, so nothing was written", path.display());
    Err(Diagnostic::error(Code::Usage, message)
        .help("choose a new folder: `driftpress init my-site`"))
}
