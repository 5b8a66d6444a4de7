//! One report's published versions: what they hold, and adding one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

use super::chain::{Chain, files_of, folder, pending};
use super::{Change, Citations, Record, Snapshot, Version, published, repair};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::FactSet;
use crate::project::Project;
use crate::reading::interval::IntervalMethod;
use crate::receipt::Archive;
use crate::source::Source;
use crate::text::{counted, listed, short};

const CODE: Code = Code::UnamendedChange;

/// An amendment's note, attached to a fact.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Caveat {
    pub report: String,
    pub version: String,
    pub note: String,
}

impl std::fmt::Display for Caveat {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Caveat from Report {} v{}: {}", self.report, self.version, self.note)
    }
}

#[derive(Debug, Default)]
pub struct History {
    /// Oldest first.
    pub records: Vec<Record>,
    /// The Markdown frozen with each record.
    pub texts: Vec<Source>,
    /// Each record's facts, once they are asked for.
    facts: Vec<OnceLock<FactSet>>,
    /// By the key of a fact that is still as it was when the caveat was made.
    caveats: BTreeMap<String, Vec<Caveat>>,
}

impl History {
    /// Reads the `files` of a report's `published/` folder. Nothing if the chain is not whole.
    pub fn load(
        project: &Project,
        id: &str,
        files: &[String],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let chain = Chain::of_files(project, id, files);
        if !chain.is_whole() {
            diagnostics.extend(repair::errors(project, id, chain));
            return None;
        }
        let mut history = Self::default();
        for (record, text) in chain.versions {
            history.push(record, text);
        }
        Some(history)
    }

    pub fn push(&mut self, record: Record, text: Source) {
        let unchanged = |key: &String| {
            self.records.last().and_then(|last| last.snapshot.facts.get(key))
                == record.snapshot.facts.get(key)
        };
        self.caveats.retain(|key, _| unchanged(key));
        let keys: BTreeSet<_> = record
            .caveats
            .iter()
            .flat_map(|prefix| record.snapshot.under(prefix))
            .map(|(key, _)| key)
            .collect();
        for key in keys {
            let (report, version) = (record.report.clone(), record.version.to_string());
            let note = record.note.clone().unwrap_or_default();
            self.caveats.entry(key.clone()).or_default().push(Caveat { report, version, note });
        }
        self.records.push(record);
        self.texts.push(text);
        self.facts.push(OnceLock::new());
    }

    /// Gives the newest version, which is only proposed, the facts that its text cites from elsewhere.
    pub fn cite(&mut self, cited: Citations) {
        if let Some(proposed) = self.records.last_mut() {
            proposed.snapshot.cited = Some(cited);
        }
    }

    /// The facts of one of these records.
    pub fn facts(&self, record: &Record) -> Option<&FactSet> {
        let place = self.records.iter().position(|known| known.version == record.version)?;
        Some(self.facts[place].get_or_init(|| published::facts(&self.records[place])))
    }

    pub fn last(&self) -> Option<&Record> {
        self.records.last()
    }

    pub fn get(&self, version: &Version) -> Option<&Record> {
        self.records.iter().find(|record| record.version == *version)
    }

    /// The record that superseded `record`.
    pub fn successor(&self, record: &Record) -> Option<&Record> {
        self.records.iter().find(|later| later.version > record.version)
    }

    pub fn caveats(&self) -> &BTreeMap<String, Vec<Caveat>> {
        &self.caveats
    }

    /// "v1.0 and v1.1".
    pub fn versions(&self) -> String {
        let published = self.records.iter().filter(|record| !record.is_proposed());
        let versions: Vec<_> = published.map(|record| format!("v{}", record.version)).collect();
        if versions.is_empty() { "none yet".to_owned() } else { listed(&versions) }
    }

    /// An error if `now` has lost or changed anything that was last published. New facts are no change.
    pub fn unamended(&self, now: &Snapshot) -> Option<Diagnostic> {
        let last = self.last()?;
        let mut changes = last.snapshot.changes(now);
        changes.retain(|change| change.before.is_some());
        let same_evidence = last.snapshot.same_evidence(now);
        if changes.is_empty() && same_evidence {
            return None;
        }
        let (id, version) = (&last.report, &last.version);
        let mut error = Diagnostic::error(
            CODE,
            format!(
                "Report {id} has changed since v{version} was published, and no amendment says so"
            ),
        );
        let meaning = last.snapshot.meanings();
        changes.sort_by_cached_key(|change| {
            let meaning = meaning(&change.key);
            meaning.measure.topic(&meaning.subject)
        });
        error.key = changes.first().map(|change| change.key.clone());
        error = error.first_notes(changes.iter().map(Change::with_key), "fact");
        if !same_evidence {
            error =
                error.note("its receipts or evidence files are not the ones that were published");
        } else if !now.evidence.is_empty() {
            error = error.note("its evidence files are the same, but a setting or a newer driftpress may read them differently");
        }
        for way in ways_back(&last.snapshot, now) {
            error = error.help(format!("to keep what was published, {way}"));
        }
        Some(error.help(format!(
            "review with `driftpress diff {id}`, then run `driftpress amend {id} --note \"…\"`"
        )))
    }

    /// A warning for each superseded version whose receipts are no longer all in the archive.
    pub fn missing_receipts(&self, archive: &Archive) -> Vec<Diagnostic> {
        let mut seen: BTreeSet<_> = self
            .last()
            .iter()
            .flat_map(|last| last.snapshot.receipts.values())
            .map(|sealed| &sealed.hash)
            .collect();
        let warnings = self.records.iter().zip(&self.texts).rev().filter_map(|(record, text)| {
            let hashes = record.snapshot.receipts.values().map(|sealed| &sealed.hash);
            let gone: Vec<_> = hashes
                .filter(|hash| seen.insert(hash) && archive.get(hash).is_none())
                .map(|hash| short(hash))
                .collect();
            let message = format!(
                "{} behind v{} of report {} cannot be found in the archive",
                counted(gone.len(), "receipt"),
                record.version,
                record.report
            );
            let warning = Diagnostic::warning(Code::MissingReceipt, message)
                .at(&text.name)
                .note(format!("missing: {}", listed(&gone)));
            (!gone.is_empty()).then(|| {
                warning.help("keep superseded receipts in a folder that no column matches")
            })
        });
        warnings.collect()
    }

    /// Seals and writes the newest version. It appears in one step, with its text already in place.
    pub fn write_last(&self, project: &Project) -> Result<(), Diagnostic> {
        let Some((record, text)) = self.last().zip(self.texts.last()) else { return Ok(()) };
        let record = record.clone().sealed();
        let folder = folder(project, &record.report).path;
        let [target, text_file] = files_of(&record.version).map(|file| folder.join(file));
        let pending = folder.join(pending(&record.version));
        if target.symlink_metadata().is_ok() {
            let error = Diagnostic::io("write", &target, "something else has that name");
            return Err(error.help("move it away, or choose another number with --version"));
        }
        let lines = record.to_text();
        if lines.len() as u64 > crate::source::SIZE_LIMIT {
            let error = Diagnostic::io(
                "write",
                &target,
                "a record of so many facts would be past the limit of 64 MiB, and could not be read",
            );
            return Err(error.help("split the report, or make it a leaderboard, whose single cases are frozen only if cited"));
        }
        let write = || -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            write_synced(&pending, &lines)?;
            write_synced(&text_file, &text.text)?;
            fs::rename(&pending, &target)
        };
        write().map_err(|error| {
            // The text first: without the pending record it would look like a removed version.
            if fs::remove_file(&text_file).is_ok() || !text_file.exists() {
                fs::remove_file(&pending).ok();
            }
            Diagnostic::io("write", &target, error)
        })
    }
}

/// The settings under which `now` would be read as `then` was, where a default may have moved it.
fn ways_back(then: &Snapshot, now: &Snapshot) -> BTreeSet<String> {
    let mut ways = BTreeSet::new();
    for (key, old) in &then.methods {
        if let Some(new) = now.methods.get(key)
            && let (Some(old), Some(new)) =
                (IntervalMethod::from_name(&old.rule), IntervalMethod::from_name(&new.rule))
            && old != new
        {
            ways.insert(format!("set `interval = \"{old}\"` in its front matter: its intervals were made that way, and not by `{new}`"));
        }
    }
    let skill = |row: &'_ str| row.split('/').nth(1).unwrap_or_default().to_owned();
    let rows: BTreeMap<_, _> =
        now.receipts.iter().map(|((_, row), sealed)| (&sealed.hash, row)).collect();
    for ((_, row), sealed) in &then.receipts {
        if let Some(text) = sealed.traits.get("skill-text")
            && rows.get(&sealed.hash).is_some_and(|new| skill(new) != skill(row))
        {
            ways.insert(format!(
                "put `\"{text}\" = \"{}\"` under [skills] in driftpress.toml",
                skill(row)
            ));
        }
    }
    ways
}

fn write_synced(path: &Path, text: &str) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}
