//! A folder of receipts and other evidence.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::annotations::{Annotations, tell_context_files_apart};
use super::verified::Receipt;
use super::verify::{is_other_file, verify};
use crate::checksum::Checksum;
use crate::diagnostic::{Code, Diagnostic, FileName, any_error};
use crate::files::{Walk, extension};
use crate::progress::Progress;
use crate::source::{Source, open_log};

/// From this many bytes, a file is parsed whole only if it may be a receipt.
const LARGE: u64 = 8 << 20;

/// What a file in the archive turned out to be.
#[derive(Debug, Clone)]
pub enum FileKind {
    Receipt(Arc<Receipt>),
    Evidence,
    /// Already reported. Whatever rests on it is passed over without further errors.
    Faulty,
}

impl FileKind {
    pub fn receipt(&self) -> Option<&Arc<Receipt>> {
        if let Self::Receipt(receipt) = self { Some(receipt) } else { None }
    }
}

/// The first file that holds a receipt.
#[derive(Debug, Clone)]
pub struct Original {
    pub receipt: Arc<Receipt>,
    pub path: String,
    checksum: Option<Checksum>,
}

#[derive(Clone, Copy)]
pub struct Load<'a> {
    /// Whether to remember what each file held, so that it can be published later.
    pub publish: bool,
    pub progress: &'a Progress,
}

#[derive(Debug, Clone)]
pub struct Archive {
    folder: PathBuf,
    pub name: FileName,
    /// Whether the `ignore` setting may have left files out.
    pub ignores_files: bool,
    /// Every file, sorted by its path below the folder.
    files: Vec<(String, FileKind)>,
    by_hash: BTreeMap<String, Original>,
    /// Of every JSON file as it was read, if the archive was loaded to be published.
    pub json_checksum: Checksum,
}

/// What reading one file gave.
#[derive(Default)]
struct Read {
    receipt: Option<Box<Receipt>>,
    checksum: Option<Checksum>,
    diagnostics: Vec<Diagnostic>,
}

impl Archive {
    pub fn load(
        walk: &Walk,
        annotations: &Annotations,
        load: Load,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let paths = if walk.folder.exists() { walk.files(diagnostics) } else { Vec::new() };
        let mut archive = Self {
            folder: walk.folder.to_owned(),
            name: walk.name.clone(),
            ignores_files: walk.ignore.is_some_and(|ignore| !ignore.is_empty()),
            files: Vec::with_capacity(paths.len()),
            by_hash: BTreeMap::new(),
            json_checksum: Checksum::default(),
        };
        load.progress.start("verifying", paths.len());
        let mut read: Vec<_> = paths
            .par_iter()
            .map(|path| archive.verify(path, annotations, load.publish))
            .inspect(|_| load.progress.step())
            .collect();
        tell_context_files_apart(read.iter_mut().filter_map(|read| read.receipt.as_deref_mut()));
        archive.json_checksum = read.iter().filter_map(|read| read.checksum).sum();
        for (path, mut read) in paths.into_iter().zip(read) {
            let kind = match read.receipt {
                Some(receipt) => {
                    let original = archive.by_hash.entry(receipt.hash.clone());
                    let original = original.or_insert_with(|| Original {
                        receipt: receipt.into(),
                        path: path.clone(),
                        checksum: read.checksum,
                    });
                    FileKind::Receipt(Arc::clone(&original.receipt))
                }
                None if any_error(&read.diagnostics) => FileKind::Faulty,
                None => FileKind::Evidence,
            };
            archive.files.push((path, kind));
            diagnostics.append(&mut read.diagnostics);
        }
        archive
    }

    /// Whether loading an archive reads this file. Others are read if a report asks for them.
    pub fn reads(path: &str) -> bool {
        extension(path) == "json"
    }

    fn verify(&self, path: &str, annotations: &Annotations, publish: bool) -> Read {
        if !Self::reads(path) {
            return Read::default();
        }
        let (location, name) = self.locate(path);
        let is_other = || open_log(&location, &name).is_ok_and(is_other_file);
        if location.metadata().is_ok_and(|file| file.len() >= LARGE) && is_other() {
            return Read::default();
        }
        let source = match self.read(path, Code::InvalidReceipt) {
            Ok(source) => source,
            Err(error) => return Read { diagnostics: vec![error], ..Read::default() },
        };
        let mut diagnostics = Vec::new();
        let receipt = verify(&source, &mut diagnostics).map(|mut receipt| {
            annotations.apply(&mut receipt);
            Box::new(receipt)
        });
        // A bare `NaN` is a fault only for a report that reads it as plain JSON.
        if any_error(&diagnostics)
            && ["NaN", "Infinity"].iter().any(|word| source.text.contains(word))
            && is_other()
        {
            diagnostics.clear();
        }
        let checksum = publish.then(|| Checksum::of_file(path, source.text.as_bytes()));
        Read { receipt, checksum, diagnostics }
    }

    /// Where a file is, and what messages call it.
    pub fn locate(&self, path: &str) -> (PathBuf, FileName) {
        (self.folder.join(path), self.name.join(path))
    }

    pub fn read(&self, path: &str, code: Code) -> Result<Source, Diagnostic> {
        let (location, name) = self.locate(path);
        Source::read(&location, name, code)
    }

    /// A receipt's JSON, if its file still has the hash that was verified.
    pub fn json(&self, hash: &str) -> Option<serde_json::Value> {
        let source = self.read(&self.get(hash)?.path, Code::InvalidReceipt).ok()?;
        verify(&source, &mut Vec::new()).filter(|receipt| receipt.hash == hash)?;
        serde_json::from_str(&source.text).ok()
    }

    /// The text of a receipt, read again and proven to be the text that was verified.
    pub fn verified_text(&self, original: &Original) -> Result<String, Diagnostic> {
        let source = self.read(&original.path, Code::InvalidReceipt)?;
        if original.checksum != Some(Checksum::of_file(&original.path, source.text.as_bytes())) {
            let message =
                "this receipt changed after it was verified, while the site was being built";
            return Err(Diagnostic::error(Code::HashMismatch, message).at(&source.name));
        }
        Ok(source.text)
    }

    /// The files whose path starts with `prefix`.
    pub fn files_under(&self, prefix: &str) -> &[(String, FileKind)] {
        let rest = &self.files[self.files.partition_point(|(path, _)| path.as_str() < prefix)..];
        &rest[..rest.partition_point(|(path, _)| path.starts_with(prefix))]
    }

    /// Every distinct receipt, in order of hash.
    pub fn originals(&self) -> impl ExactSizeIterator<Item = &Original> {
        self.by_hash.values()
    }

    /// The same in order of path, which is how they and their reports lie in memory. A pass over all
    /// of a large archive is faster this way.
    pub fn originals_by_path(&self) -> Vec<&Original> {
        let mut originals: Vec<_> = self.originals().collect();
        originals.sort_unstable_by_key(|original| &original.path);
        originals
    }

    pub fn with_prefix(&self, prefix: &str) -> impl Iterator<Item = &Original> {
        let prefix = prefix.to_owned();
        let later = self.by_hash.range(prefix.clone()..);
        later.take_while(move |(hash, _)| hash.starts_with(&prefix)).map(|(_, original)| original)
    }

    pub fn get(&self, hash: &str) -> Option<&Original> {
        self.by_hash.get(hash)
    }

    /// Takes a receipt out of all that is listed, counted or published.
    pub fn withhold(&mut self, hash: &str) {
        self.by_hash.remove(hash);
    }

    pub fn has_faults(&self) -> bool {
        self.files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty))
    }
}
