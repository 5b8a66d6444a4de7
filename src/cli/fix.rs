//! Writes the edits of `check --fix` and of `cite` into the files that they are for.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Outcome;
use crate::diagnostic::{Diagnostic, FileName};
use crate::edit::{Action, apply};
use crate::files::resolve;
use crate::project::Project;
use crate::source::Source;
use crate::text::counted;
use crate::version::{FrozenTexts, frozen_texts};

/// What has been written so far.
#[derive(Default)]
pub struct Written {
    figures: usize,
    files: BTreeSet<PathBuf>,
    /// An error for each file that could not be rewritten.
    pub failures: Vec<Diagnostic>,
}

impl Written {
    /// Whether no file has been written, or has failed to be.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.failures.is_empty()
    }

    /// Does what is sure, except in the frozen text of a published version.
    pub fn fix(&mut self, project: &Project, sources: &[&Source], diagnostics: &[Diagnostic]) {
        let mut sure: HashMap<&FileName, Vec<&Action>> = HashMap::new();
        for (file, action) in diagnostics.iter().filter_map(|it| it.file().zip(it.sure_action())) {
            sure.entry(file).or_default().push(action);
        }
        let frozen = frozen_texts(project);
        for source in sources {
            if let Some(actions) =
                sure.get(&source.name).filter(|_| !is_frozen(&source.path, &frozen))
            {
                self.write(source, actions);
            }
        }
    }

    /// The file as it is after some actions, unless it could not be written.
    pub fn write(&mut self, source: &Source, actions: &[&Action]) -> Option<Source> {
        let text = apply(&source.text, actions.iter().flat_map(|it| &it.edits));
        if let Err(error) = replace(source, &text) {
            self.failures.push(Diagnostic::io("write", &source.path, error));
            return None;
        }
        self.figures += actions.len();
        self.files.insert(source.path.clone());
        Some(source.with_text(text))
    }

    /// `verb` is what was done to the figures, in the summary and in the JSON.
    pub fn report(self, verb: &str, outcome: &mut Outcome) {
        let (figures, files) = (counted(self.figures, "figure"), counted(self.files.len(), "file"));
        outcome.summary.insert(0, format!("{verb} {figures} in {files}"));
        outcome.put(verb, self.figures);
        outcome.diagnostics.extend(self.failures);
    }
}

/// Whether a path leads, by whatever way, to a frozen text of this project or of another.
pub fn is_frozen(path: &Path, own: &FrozenTexts) -> bool {
    let real = resolve(path);
    let is_beside_a_record = real.parent().is_some_and(|folder| folder.ends_with("published"))
        && real.with_extension("tsv").exists();
    is_beside_a_record || own.contains_key(&real)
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
