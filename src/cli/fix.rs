//! `check --fix`: writes corrected figures into the files that they stand in.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files::resolve;
use crate::project::Project;
use crate::prose::{Findings, apply};
use crate::source::Source;
use crate::version::frozen_texts;

/// How much has been mended so far.
#[derive(Default)]
pub struct Fixed {
    pub figures: usize,
    pub files: usize,
    /// An error for each file that could not be rewritten.
    pub failures: Vec<Diagnostic>,
}

impl Fixed {
    /// Mends one file, unless it is the frozen text of a published version.
    pub fn mend(&mut self, source: &Source, findings: &Findings, project: &Project) {
        if findings.fixes.is_empty() || is_frozen(&source.path, project) {
            return;
        }
        let text = apply(&source.text, findings.fixes.iter().flatten());
        match replace(source, &text) {
            Ok(()) => {
                self.figures += findings.fixes.len();
                self.files += 1;
            }
            Err(error) => self.failures.push(Diagnostic::io("write", &source.path, error)),
        }
    }
}

/// Whether a path leads, by whatever way, to a frozen text of this project or of another.
fn is_frozen(path: &Path, project: &Project) -> bool {
    let real = resolve(path);
    let is_beside_a_record = real.parent().is_some_and(|folder| folder.ends_with("published"))
        && real.with_extension("tsv").exists();
    is_beside_a_record || frozen_texts(project).contains_key(&real)
}

/// Replaces the text of a file, keeping its encoding, its owner, its permissions and any link to it.
/// A file that has changed since it was read is left as it is.
pub fn replace(source: &Source, text: &str) -> io::Result<()> {
    let (path, bytes) = (fs::canonicalize(&source.path)?, source.encode(text));
    let still_as_read = || {
        if fs::read(&path)? == source.encode(&source.text) {
            return Ok(());
        }
        Err(io::Error::other("it changed after it was read, and is left as saved; run this again"))
    };
    let old = fs::metadata(&path)?;
    if old.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // A new file takes the old one's place in one step, so that a failure leaves the old one whole.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away. Anyone else keeps its owner by writing into it.
        if fchown(file.as_file(), Some(old.uid()), Some(old.gid())).is_err() {
            still_as_read()?;
            return fs::write(&path, bytes);
        }
    }
    file.write_all(&bytes)?;
    file.as_file().set_permissions(old.permissions())?;
    file.as_file().sync_all()?;
    // After all that is slow, so that a save has as little time as can be to slip in.
    still_as_read()?;
    file.persist(&path)?;
    Ok(())
}
