//! The only code that writes the site.
//!
//! New and changed files are staged inside the output folder and renamed into place once the whole
//! site has rendered, so a failed or killed build leaves no half-written page. A list of the files
//! written marks the folder as driftpress's own, and is all that a later build may remove.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::files::{self, is_litter, resolve, stays_inside};
use crate::project::{CONFIG_FILE, Project};

const LIST: &str = ".driftpress-files";
const LIST_HEADER: &str = "# The files that driftpress wrote here. It removes no others.";
const STAGING: &str = ".driftpress-staging";

/// Whether `path` is one that the output folder needs for itself.
pub fn is_reserved(path: &str) -> bool {
    path.starts_with(".driftpress-")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputMode {
    Write,
    /// Only find out what writing would change.
    Compare,
}

#[derive(Debug, Default)]
pub struct Changes {
    pub files: usize,
    pub written: Vec<String>,
    pub removed: Vec<String>,
}

pub struct Output {
    folder: PathBuf,
    mode: OutputMode,
    /// What the last build wrote. None if the folder has nothing in it that could be overwritten.
    listed: Option<HashSet<String>>,
    changed: Mutex<Vec<String>>,
    _lock: Option<fs::File>,
}

fn refusal(folder: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(
        Code::OutputRefused,
        format!("will not write the site to {}: {why}", folder.display()),
    )
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// What version control, file managers and file systems put in a folder that people call empty.
fn is_placeholder(name: &str) -> bool {
    name.starts_with('.') || is_litter(name) || name == "lost+found"
}

impl Output {
    pub fn open(folder: &Path, project: &Project, mode: OutputMode) -> Result<Self, Fatal> {
        let real = resolve(folder);
        let overlaps = |source: PathBuf| source.starts_with(&real) || real.starts_with(&source);
        let has_sources = project.root.starts_with(&real) || real.join(CONFIG_FILE).exists();
        if has_sources
            || project.source_folders().iter().any(|source| overlaps(resolve(&source.path)))
        {
            return Err(refusal(folder, "it holds sources, or lies among them").into());
        }
        if mode == OutputMode::Write {
            fs::create_dir_all(&real).map_err(|error| Diagnostic::io("create", folder, error))?;
        }
        let lock = real.exists().then(|| files::lock(&real)).transpose()?;
        let listed = match fs::read_to_string(real.join(LIST)) {
            Ok(list) => Some(
                list.lines().skip(1).filter(|path| stays_inside(path)).map(str::to_owned).collect(),
            ),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Diagnostic::io("read", &folder.join(LIST), error).into()),
        };
        let listed = match listed {
            None if names_in(&real).next().is_none() => None,
            None if names_in(&real).all(|name| is_placeholder(&name)) => Some(HashSet::new()),
            None => {
                return Err(refusal(folder, "it is not empty, and driftpress did not write it")
                    .help("empty it, or choose another with --out")
                    .into());
            }
            listed => listed,
        };
        let output = Self { folder: real, mode, listed, changed: Mutex::default(), _lock: lock };
        output
            .clear_staging()
            .map_err(|error| Diagnostic::io("remove", &output.staging(), error))?;
        Ok(output)
    }

    fn staging(&self) -> PathBuf {
        self.folder.join(STAGING)
    }

    fn clear_staging(&self) -> io::Result<()> {
        let present = self.mode == OutputMode::Write && self.staging().symlink_metadata().is_ok();
        if present { fs::remove_dir_all(self.staging()) } else { Ok(()) }
    }

    /// A file as it is in the folder now.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.listed.as_ref()?;
        let target = self.folder.join(path);
        target.symlink_metadata().ok().filter(|file| file.is_file())?;
        fs::read(target).ok()
    }

    /// Takes one file of the new site. Nothing is written if the folder already has those bytes.
    pub fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        if let Some(listed) = &self.listed {
            let target = self.folder.join(path);
            let existing = target.symlink_metadata().ok();
            let same_size = existing
                .as_ref()
                .is_some_and(|file| file.is_file() && file.len() == bytes.len() as u64);
            if same_size && fs::read(&target).is_ok_and(|old| old == bytes) {
                return Ok(());
            }
            if existing.is_some_and(|file| !file.is_dir()) && !listed.contains(path) {
                return Err(refusal(
                    &self.folder,
                    &format!("it has a {path} that driftpress did not write"),
                ));
            }
        }
        if self.mode == OutputMode::Write {
            self.stage(&format!("site/{path}"), bytes)
                .map_err(|error| Diagnostic::io("write", &self.folder.join(path), error))?;
        }
        self.changed.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(path.to_owned());
        Ok(())
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.staging().join(name);
        match fs::write(&path, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::write(&path, bytes)?;
            }
            result => result?,
        }
        Ok(path)
    }

    /// Makes the folder hold exactly `paths`, besides any files that are not driftpress's.
    pub fn commit<'a>(
        mut self,
        paths: impl Iterator<Item = &'a str>,
    ) -> Result<Changes, Diagnostic> {
        let paths: BTreeSet<&str> = paths.collect();
        let listed = self.listed.take().unwrap_or_default();
        let mut changes = Changes {
            files: paths.len(),
            written: std::mem::take(
                self.changed.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner()),
            ),
            removed: listed.iter().filter(|path| !paths.contains(path.as_str())).cloned().collect(),
        };
        changes.written.sort();
        changes.removed.sort();
        let current =
            changes.written.is_empty() && changes.removed.is_empty() && listed.len() == paths.len();
        if self.mode == OutputMode::Write && !current {
            self.replace(&paths, &changes.removed)
                .map_err(|error| Diagnostic::io("update", &self.folder, error))?;
        }
        Ok(changes)
    }

    fn replace(&self, paths: &BTreeSet<&str>, stale: &[String]) -> io::Result<()> {
        let list = |extra: &[String]| {
            let lines = [LIST_HEADER]
                .into_iter()
                .chain(paths.iter().copied())
                .chain(extra.iter().map(String::as_str));
            lines.flat_map(|line| [line, "\n"]).collect::<String>()
        };
        // Everything that needs space is written before the old site is touched.
        let during = self.stage("during", list(stale).as_bytes())?;
        let after =
            (!stale.is_empty()).then(|| self.stage("after", list(&[]).as_bytes())).transpose()?;
        let mut moves = Vec::new();
        plan_moves(&self.staging().join("site"), &self.folder, &mut moves)?;

        // Until the end, the list has both old and new files, so that a killed build strands none.
        fs::rename(during, self.folder.join(LIST))?;
        stale.iter().try_for_each(|path| self.remove(path))?;
        for (from, to) in moves {
            fs::rename(&from, &to).or_else(|_| {
                fs::create_dir_all(to.parent().unwrap_or(&to)).and_then(|()| fs::rename(&from, &to))
            })?;
        }
        after.map_or(Ok(()), |after| fs::rename(after, self.folder.join(LIST)))
    }

    /// Removes a file, and the folders that this leaves empty. Never through a symbolic link.
    fn remove(&self, path: &str) -> io::Result<()> {
        let target = self.folder.join(path);
        let parents = || target.ancestors().skip(1).take_while(|parent| *parent != self.folder);
        if parents().any(Path::is_symlink) {
            return Ok(());
        }
        if target.symlink_metadata().is_ok_and(|file| !file.is_dir()) {
            fs::remove_file(&target)?;
        }
        parents()
            .try_for_each(|parent| if parent.exists() { fs::remove_dir(parent) } else { Ok(()) })
            .ok();
        Ok(())
    }
}

/// The fewest renames that merge one folder into another: a new folder moves whole.
fn plan_moves(from: &Path, to: &Path, moves: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        match target.symlink_metadata() {
            Ok(old) if entry.file_type()?.is_dir() && old.is_symlink() => {
                return Err(io::Error::other(format!("{} is a symbolic link", target.display())));
            }
            Ok(old) if entry.file_type()?.is_dir() && old.is_dir() => {
                plan_moves(&entry.path(), &target, moves)?
            }
            _ => moves.push((entry.path(), target)),
        }
    }
    Ok(())
}

impl Drop for Output {
    fn drop(&mut self) {
        // If this fails, the next build clears what is left.
        self.clear_staging().ok();
    }
}
