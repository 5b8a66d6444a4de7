//! A folder of receipts and other evidence.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::annotations::Annotations;
use super::verified::Receipt;
use super::verify::verify;
use crate::diagnostic::{Code, Diagnostic, FileName, any_error};
use crate::files::{Walk, extension};
use crate::progress::Progress;
use crate::source::Source;

/// What a file in the archive turned out to be.
#[derive(Debug)]
pub enum FileKind {
    Receipt(Arc<Receipt>),
    Evidence,
    /// Already reported. Whatever rests on it is passed over without further errors.
    Faulty,
}

/// The first file that holds a receipt.
#[derive(Debug)]
pub struct Original {
    pub receipt: Arc<Receipt>,
    pub path: String,
    digest: Option<[u8; 32]>,
}

#[derive(Clone, Copy)]
pub struct Load<'a> {
    /// Whether to remember what each file held, so that it can be published later.
    pub publish: bool,
    pub progress: &'a Progress,
}

#[derive(Debug)]
pub struct Archive {
    folder: PathBuf,
    pub name: FileName,
    /// Whether the `ignore` setting may have left files out.
    pub ignores_files: bool,
    /// Every file, sorted by its path below the folder.
    files: Vec<(String, FileKind)>,
    by_hash: BTreeMap<String, Original>,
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
        };
        load.progress.start("verifying", paths.len());
        let read: Vec<_> = paths
            .into_par_iter()
            .map(|path| {
                let mut found = Vec::new();
                let verified = archive.verify(&path, annotations, load.publish, &mut found);
                load.progress.step();
                (path, verified, found)
            })
            .collect();
        for (path, verified, mut found) in read {
            let kind = match verified {
                Some((receipt, digest)) => {
                    let original = archive.by_hash.entry(receipt.hash.clone());
                    let original = original.or_insert_with(|| Original {
                        receipt,
                        path: path.clone(),
                        digest,
                    });
                    FileKind::Receipt(Arc::clone(&original.receipt))
                }
                None if any_error(&found) => FileKind::Faulty,
                None => FileKind::Evidence,
            };
            archive.files.push((path, kind));
            diagnostics.append(&mut found);
        }
        archive
    }

    fn verify(
        &self,
        path: &str,
        annotations: &Annotations,
        publish: bool,
        found: &mut Vec<Diagnostic>,
    ) -> Option<(Arc<Receipt>, Option<[u8; 32]>)> {
        if extension(path) != "json" {
            return None;
        }
        let source =
            self.read(path, Code::InvalidReceipt).map_err(|error| found.push(error)).ok()?;
        let mut receipt = verify(&source, found)?;
        annotations.apply(&mut receipt);
        Some((Arc::new(receipt), publish.then(|| Sha256::digest(&source.text).into())))
    }

    pub fn read(&self, path: &str, code: Code) -> Result<Source, Diagnostic> {
        Source::read(&self.folder.join(path), self.name.join(path), code)
    }

    /// The text of a receipt, read again and proven to be the text that was verified.
    pub fn verified_text(&self, original: &Original) -> Result<String, Diagnostic> {
        let source = self.read(&original.path, Code::InvalidReceipt)?;
        if original.digest != Some(Sha256::digest(&source.text).into()) {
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

    pub fn with_prefix(&self, prefix: &str) -> impl Iterator<Item = &Original> {
        let prefix = prefix.to_owned();
        let later = self.by_hash.range(prefix.clone()..);
        later.take_while(move |(hash, _)| hash.starts_with(&prefix)).map(|(_, original)| original)
    }

    pub fn get(&self, hash: &str) -> Option<&Original> {
        self.by_hash.get(hash)
    }

    pub fn has_faults(&self) -> bool {
        self.files.iter().any(|(_, kind)| matches!(kind, FileKind::Faulty))
    }
}
