//! Reads each evidence file once, however many reports and figures use it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{CODE, Evidence};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::receipt::Archive;
use crate::source::Source;
use crate::text::sha256;

type Parsed = Result<Arc<Evidence>, Diagnostic>;

/// The evidence files of an archive that have been asked for so far.
pub struct Store<'a> {
    pub archive: &'a Archive,
    files: Mutex<HashMap<String, Arc<OnceLock<Parsed>>>>,
}

impl<'a> Store<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        Self { archive, files: Mutex::default() }
    }

    /// The file at a path below the receipts folder.
    pub fn get(&self, path: &str) -> Parsed {
        // The lock is held only to find the slot, so that other files can be parsed meanwhile.
        let slot = {
            let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(files.entry(path.to_owned()).or_default())
        };
        let parse = || Evidence::parse(path, self.archive.read(path, CODE)?).map(Arc::new);
        slot.get_or_init(parse).clone()
    }
}

/// Where an evidence file is, and the hash of the text that was read from it.
#[derive(Debug, Clone)]
pub struct Fingerprint {
    location: PathBuf,
    name: FileName,
    sha256: String,
}

impl Fingerprint {
    pub(super) fn of(source: &Source) -> Self {
        Self {
            location: source.path.clone(),
            name: source.name.clone(),
            sha256: sha256(&source.text),
        }
    }

    /// The file's text, read again and proven to be the one that the figures came from. Its line
    /// endings are made plain, so that the site is the same however the file was saved.
    pub fn verified_text(&self) -> Result<String, Diagnostic> {
        let text = Source::read(&self.location, self.name.clone(), CODE)?.text;
        if sha256(&text) != self.sha256 {
            let message = "this file changed after it was read, while the site was being built";
            return Err(Diagnostic::error(Code::HashMismatch, message).at(&self.name));
        }
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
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
