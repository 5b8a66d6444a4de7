//! Reads each evidence file once, however many reports and figures use it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use super::tools::{self, Log};
use super::{CODE, Evidence};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::files::extension;
use crate::project::spec::Tool;
use crate::receipt::Archive;
use crate::source::Source;
use crate::text::sha256;

type Parsed = Result<Arc<Evidence>, Diagnostic>;
type Skimmed = Result<Option<Arc<Log>>, Diagnostic>;
type Slots<K, T> = Mutex<HashMap<K, Arc<OnceLock<T>>>>;

/// The lock is held only to find the slot, so that other files can be read meanwhile.
fn once<K: Eq + std::hash::Hash, T: Clone>(
    slots: &Slots<K, T>,
    key: K,
    read: impl FnOnce() -> T,
) -> T {
    let slot =
        Arc::clone(slots.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
    slot.get_or_init(read).clone()
}

/// The evidence files of an archive that have been asked for so far.
pub struct Store<'a> {
    pub archive: &'a Archive,
    files: Slots<String, Parsed>,
    logs: Slots<(Tool, String), Skimmed>,
}

impl<'a> Store<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        Self { archive, files: Mutex::default(), logs: Mutex::default() }
    }

    /// The file at a path below the receipts folder.
    pub fn get(&self, path: &str) -> Parsed {
        let parse = || Evidence::parse(path, self.archive.read(path, CODE)?).map(Arc::new);
        once(&self.files, path.to_owned(), parse)
    }

    /// The same as a tool's results. Nothing if it is some other file.
    pub fn log(&self, tool: Tool, path: &str) -> Skimmed {
        let (location, name) = self.archive.locate(path);
        let open = || Ok(tools::open(tool, path, &location, name)?.map(Arc::new));
        once(&self.logs, (tool, path.to_owned()), open)
    }
}

/// Where an evidence file is, and what shows that it is still the one that was read.
#[derive(Debug, Clone)]
pub struct Fingerprint {
    location: PathBuf,
    name: FileName,
    proof: Proof,
}

#[derive(Debug, Clone, PartialEq)]
enum Proof {
    Sha256(String),
    /// The size and the time of a log, of which only parts were read.
    Untouched(Option<(u64, SystemTime)>),
}

impl Fingerprint {
    pub(super) fn of(source: &Source) -> Self {
        let proof = Proof::Sha256(sha256(&source.text));
        Self { location: source.path.clone(), name: source.name.clone(), proof }
    }

    pub(super) fn of_log(location: &Path, name: &FileName) -> Self {
        let state = location.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
        Self {
            location: location.to_owned(),
            name: name.clone(),
            proof: Proof::Untouched(state.ok()),
        }
    }

    /// The file's text, read again and proven to be the one that the figures came from. Its line
    /// endings are made plain, so that the site is the same however the file was saved.
    pub fn verified_text(&self) -> Result<String, Diagnostic> {
        if extension(&self.location) == "eval" {
            return Err(Diagnostic::error(CODE, "only text is published, and this is an archive")
                .at(&self.name)
                .help(
                    "remove `private_evidence = false`, or use `inspect log convert --to json`",
                ));
        }
        let source = Source::read(&self.location, self.name.clone(), CODE)?;
        let now = match self.proof {
            Proof::Sha256(_) => Self::of(&source),
            Proof::Untouched(_) => Self::of_log(&self.location, &self.name),
        };
        if now.proof != self.proof {
            let message = "this file changed after it was read, while the site was being built";
            return Err(Diagnostic::error(Code::HashMismatch, message).at(&self.name));
        }
        Ok(source.text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_given_back_as_it_was_read_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let (path, saved) = (folder.path().join("a.csv"), b"\xff\xfex\0\r\0y\0\r\0");
        std::fs::write(&path, saved).unwrap();
        let source = Source::read(&path, FileName::typed(&path), CODE).unwrap();
        let fingerprint = Fingerprint::of(&source);
        assert_eq!(fingerprint.verified_text().unwrap(), "x\ny\n");
        std::fs::write(&path, "x\n2\n").unwrap();
        assert_eq!(fingerprint.verified_text().unwrap_err().code, Code::HashMismatch);
    }
}
