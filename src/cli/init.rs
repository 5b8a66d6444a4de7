//! `init`: writes the example project, which is built into the binary.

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
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error = Diagnostic::error(
            Code::Usage,
            format!("{} already exists, so nothing was written", taken.display()),
        );
        return Err(error.help("choose a new folder: `driftpress init my-site`").into());
    }
    files.iter().try_for_each(|(path, contents)| create(path, contents))?;
    let enter = folder.map(|folder| format!("cd {} && ", folder.display())).unwrap_or_default();
    outcome.summary.push(format!("made a project with simulated receipts in {}", root.display()));
    outcome.summary.push(format!("next: {enter}driftpress serve"));
    Ok(())
}
