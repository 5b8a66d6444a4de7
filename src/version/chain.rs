//! Reads one report's `published/` folder, on disk or in a commit, and checks that it is whole.
//!
//! Each record holds the hash of its text, and the seal of the record before it. So the folder is a
//! chain, in which an edit or a gap shows.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{Record, Version};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::project::{Folder, Project};
use crate::source::Source;
use crate::text::text_hash;

const CODE: Code = Code::UnamendedChange;

/// What kind of thing is wrong, which decides the way out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// A file was edited, replaced or removed.
    Damage,
    /// Two branches each added a version, and were merged. They share this many at most.
    Fork(usize),
    /// The records are those of the report with this id.
    OtherReport(String),
    /// A file could not be read, and the error says why. It may well be whole.
    Unreadable,
}

#[derive(Debug)]
pub struct Fault {
    pub cause: Cause,
    pub error: Box<Diagnostic>,
}

impl Fault {
    fn new(cause: Cause, error: Diagnostic) -> Self {
        Self { cause, error: Box::new(error) }
    }

    fn at(cause: Cause, file: &FileName, message: String) -> Self {
        Self::new(cause, Diagnostic::error(CODE, message).at(file))
    }
}

#[derive(Debug, Default)]
pub struct Chain {
    /// The names of the files that are a version's record or text.
    pub files: Vec<String>,
    /// Each record that matches its seal and its text, with that text. Oldest first.
    pub versions: Vec<(Record, Source)>,
    /// How many of the versions come before the first fault.
    pub sound: usize,
    pub faults: Vec<Fault>,
}

/// Where a report's versions are kept.
pub fn folder(project: &Project, id: &str) -> Folder {
    let relative = format!("{id}/published");
    Folder {
        path: project.reports.path.join(&relative),
        name: project.reports.name.join(&relative),
    }
}

/// The name that a record has until its text is safely beside it.
pub fn pending(version: &Version) -> String {
    format!(".v{version}.tsv.pending")
}

/// The version that a file such as `v1.0.md` belongs to.
pub fn version_of(file: &str) -> Option<Version> {
    file.strip_suffix(".tsv").or(file.strip_suffix(".md"))?.strip_prefix('v')?.parse().ok()
}

/// The names of a version's record and text.
pub fn files_of(version: &Version) -> [String; 2] {
    ["tsv", "md"].map(|extension| format!("v{version}.{extension}"))
}

/// The names in a folder on disk. None if it is not there.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

pub type FrozenTexts = HashMap<PathBuf, (String, Version)>;

/// The report and the version of each frozen text, by its path with every link followed.
pub fn frozen_texts(project: &Project) -> FrozenTexts {
    let mut texts = HashMap::new();
    for id in names_in(&project.reports.path) {
        let folder = folder(project, &id).path;
        for file in names_in(&folder).iter().filter(|file| file.ends_with(".md")) {
            if let Some(version) = version_of(file) {
                texts.insert(crate::files::resolve(&folder.join(file)), (id.clone(), version));
            }
        }
    }
    texts
}

/// Reads a file of the folder by its name.
type Read<'a> = &'a dyn Fn(&str) -> Result<Source, Diagnostic>;

impl Chain {
    pub fn on_disk(project: &Project, id: &str) -> Self {
        Self::of_files(project, id, &names_in(&folder(project, id).path))
    }

    /// Reads these files of a report's folder on disk.
    pub fn of_files(project: &Project, id: &str, files: &[String]) -> Self {
        let folder = folder(project, id);
        let read = |file: &str| Source::read(&folder.path.join(file), folder.name.join(file), CODE);
        Self::read(id, &folder.name, files, &read)
    }

    pub fn read(id: &str, folder: &FileName, files: &[String], read: Read) -> Self {
        let files = files.iter().filter(|file| version_of(file).is_some()).cloned().collect();
        let mut chain = Self { files, ..Self::default() };
        let present: BTreeSet<_> = chain.files.iter().filter_map(|it| version_of(it)).collect();
        for version in &present {
            let [record_file, _] = files_of(version);
            let is_unfinished =
                !chain.files.contains(&record_file) && read(&pending(version)).is_ok();
            if is_unfinished {
                continue;
            }
            match chain.read_version(id, folder, version, read) {
                Ok((record, text)) => {
                    // After one fault, the chain would only repeat it.
                    if chain.is_whole() {
                        let gap = chain.gap_before(&record, &present, &folder.join(&record_file));
                        chain.sound += usize::from(gap.is_none());
                        chain.faults.extend(gap);
                    }
                    chain.versions.push((record, text));
                }
                Err(fault) => chain.faults.push(fault),
            }
        }
        chain
    }

    pub fn is_whole(&self) -> bool {
        self.faults.is_empty()
    }

    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.versions.iter().map(|(record, _)| record)
    }

    /// Whether this has the very same version.
    pub fn has(&self, record: &Record) -> bool {
        self.records().any(|own| own.seal == record.seal)
    }

    /// The other report that these are the records of, if they are.
    pub fn other_report(&self) -> Option<&str> {
        match &self.faults.first()?.cause {
            Cause::OtherReport(id) => Some(id),
            _ => None,
        }
    }

    /// One version's record, and the text that it was sealed with.
    fn read_version(
        &self,
        id: &str,
        folder: &FileName,
        version: &Version,
        read: Read,
    ) -> Result<(Record, Source), Fault> {
        let read = |file: &String| {
            if !self.files.contains(file) {
                let message =
                    format!("v{version} of report {id} was published, but {file} is gone");
                return Err(Fault::at(Cause::Damage, &folder.join(file), message));
            }
            read(file).map_err(|error| {
                Fault::new(
                    if error.code == CODE { Cause::Damage } else { Cause::Unreadable },
                    error,
                )
            })
        };
        let forked = |file: &Source| {
            let message = format!("two branches each published a v{version} of report {id}");
            Fault::at(Cause::Fork(self.sound), &file.name, message)
        };
        let [record_file, text_file] = files_of(version);

        let source = read(&record_file)?;
        if source.conflict(CODE).is_some() {
            return Err(forked(&source));
        }
        Record::check_format(&source).map_err(|error| Fault::new(Cause::Unreadable, error))?;
        let record = Record::parse(&source).map_err(|error| Fault::new(Cause::Damage, error))?;
        if record.report != id {
            let message = format!("this is a record of report {}, not of {id}", record.report);
            return Err(Fault::at(Cause::OtherReport(record.report), &source.name, message));
        }
        if record.version != *version {
            let message = format!("this is the record of v{}, renamed", record.version);
            return Err(Fault::at(Cause::Damage, &source.name, message));
        }

        let text = read(&text_file)?;
        if text_hash(&text.text) == record.text_hash {
            Ok((record, text))
        } else if text.conflict(CODE).is_some() {
            Err(forked(&text))
        } else {
            let message = "this published text has been edited".to_owned();
            Err(Fault::at(Cause::Damage, &text.name, message))
        }
    }

    /// Why `record` does not follow the last one, if it does not.
    fn gap_before(
        &self,
        record: &Record,
        present: &BTreeSet<Version>,
        file: &FileName,
    ) -> Option<Fault> {
        let Record { report, version, .. } = record;
        let last = self.records().next_back();
        if record.follows(last) {
            return None;
        }
        let is_shared = |own: &&Record| {
            record
                .previous
                .as_ref()
                .is_some_and(|(it, seal)| own.version < *it || own.seal == *seal)
        };
        let fork = Cause::Fork(self.records().filter(is_shared).count());
        let (cause, message) = match (&record.previous, last) {
            (Some((previous, _)), _) if !present.contains(previous) => (
                Cause::Damage,
                format!("v{previous} of report {report} was published, but its record is gone"),
            ),
            (Some((previous, _)), Some(last)) if *previous < last.version => {
                (fork, format!("v{version} of report {report} was made without v{}", last.version))
            }
            (Some((previous, _)), _) => (
                fork,
                format!("v{previous} of report {report} is not the record that v{version} amended"),
            ),
            (None, _) => {
                (fork, format!("v{version} of report {report} was its first, but follows another"))
            }
        };
        Some(Fault::at(cause, file, message))
    }
}
