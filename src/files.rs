//! Finding files, and locking a folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::globs::Globs;

/// The longest path below a walked folder, in bytes.
pub const PATH_LIMIT: usize = 1024;

/// A folder to list.
pub struct Walk<'a> {
    pub folder: &'a Path,
    pub name: &'a FileName,
    /// Canonical folders that a symbolic link may lead into, besides `folder`.
    pub allowed: &'a [PathBuf],
    /// Whether to enter folders named `*-draft`.
    pub drafts: bool,
    /// Whether to list names that start with a dot.
    pub hidden: bool,
    /// Files and folders to leave out.
    pub ignore: Option<&'a Globs>,
}

/// What a walk found.
pub struct Found {
    pub files: Vec<String>,
    /// The real paths of the files and folders that its symbolic links lead to.
    pub link_targets: Vec<PathBuf>,
}

impl<'a> Walk<'a> {
    /// Of a folder that is no part of a project: all of it, but for its hidden files.
    pub fn of(folder: &'a Path, name: &'a FileName) -> Self {
        Self { folder, name, allowed: &[], drafts: true, hidden: false, ignore: None }
    }

    /// Every file below the folder, sorted, as relative paths with forward slashes.
    pub fn files(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
        self.run(diagnostics).files
    }

    pub fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Found {
        let (mut files, mut link_targets) = (Vec::new(), Vec::new());
        let home = fs::canonicalize(self.folder).unwrap_or_else(|_| self.folder.to_owned());
        let is_allowed = |target: &PathBuf| {
            self.allowed.iter().chain([&home]).any(|root| target.starts_with(root))
        };
        let mut entered = vec![home.clone()];
        let mut pending = vec![(self.folder.to_owned(), String::new())];
        while let Some((folder, prefix)) = pending.pop() {
            let mut links = self.list(&folder, &prefix, &mut files, diagnostics);
            links.sort();
            for relative in links {
                let name = self.name.join(&relative);
                let Ok(target) = fs::canonicalize(self.folder.join(&relative)) else {
                    let message = "skipped a symbolic link that leads nowhere or to itself";
                    diagnostics.push(Diagnostic::warning(Code::UnsafeLink, message).at(&name));
                    link_targets.extend(missing_target(self.folder, &relative).filter(is_allowed));
                    continue;
                };
                if !is_allowed(&target) {
                    let message = "this symbolic link leads outside the project and its receipts";
                    let error = Diagnostic::error(Code::UnsafeLink, message).at(&name);
                    diagnostics.push(error.help("copy the target in, or remove the link"));
                } else if target.is_file() {
                    files.push(relative);
                    link_targets.push(target);
                } else if entered.contains(&target)
                    || real_parent(self.folder, &relative).starts_with(&target)
                {
                    let message = "skipped a symbolic link to a folder that is already being read";
                    diagnostics.push(Diagnostic::warning(Code::UnsafeLink, message).at(&name));
                } else if target.is_dir() && (self.drafts || !relative.ends_with("-draft")) {
                    entered.push(target.clone());
                    link_targets.push(target.clone());
                    pending.push((target, format!("{relative}/")));
                }
            }
        }
        files.sort_unstable();
        Found { files, link_targets }
    }

    /// Adds the plain files below `folder`, and returns the symbolic links.
    fn list(
        &self,
        folder: &Path,
        prefix: &str,
        files: &mut Vec<String>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<String> {
        let mut links = Vec::new();
        let mut entries = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    diagnostics.push(Diagnostic::io("list", folder, error));
                    continue;
                }
            };
            let kind = entry.file_type();
            let last = entry.file_name().to_string_lossy();
            let relative = format!("{prefix}{}", slashed(entry.relative_path()));
            let draft = kind.is_dir() && !self.drafts && last.ends_with("-draft");
            let ignored = draft
                || is_litter(&last)
                || (!self.hidden && last.starts_with('.'))
                || self.ignore.is_some_and(|ignore| ignore.matches(&relative));
            let fault = if entry.file_name().to_str().is_none() {
                Some("this name is not Unicode".to_owned())
            } else {
                (relative.len() > PATH_LIMIT)
                    .then(|| format!("this path is longer than the limit of {PATH_LIMIT} bytes"))
            };
            if ignored || fault.is_some() {
                let name = self.name.join(&relative);
                let fault = fault.filter(|_| !ignored);
                diagnostics
                    .extend(fault.map(|m| Diagnostic::error(Code::LimitExceeded, m).at(&name)));
                if kind.is_dir() {
                    entries.skip_current_dir();
                }
            } else if kind.is_symlink() {
                links.push(relative);
            } else if kind.is_file() {
                files.push(relative);
            }
        }
        links
    }
}

fn real_parent(folder: &Path, relative: &str) -> PathBuf {
    resolve(folder.join(relative).parent().unwrap_or(folder))
}

/// Where a dead link leads.
fn missing_target(folder: &Path, link: &str) -> Option<PathBuf> {
    Some(resolve(&real_parent(folder, link).join(fs::read_link(folder.join(link)).ok()?)))
}

/// What editors, merge tools and file managers leave beside real files.
pub fn is_litter(name: &str) -> bool {
    const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp"];
    const NAMES: [&str; 5] = [".DS_Store", ".git", "__MACOSX", "Thumbs.db", "desktop.ini"];
    NAMES.contains(&name)
        || ["._", ".#", "~$"].iter().any(|start| name.starts_with(start))
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (name.starts_with('#') && name.ends_with('#'))
}

pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The last part of a path that has slashes.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The lower-case extension of a path, or nothing.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().map(|e| e.to_string_lossy().to_lowercase()).unwrap_or_default()
}

/// Whether joining `relative` to a folder gives a path below that folder.
pub fn stays_inside(relative: &str) -> bool {
    !relative.contains(['\\', '\0'])
        && relative.split('/').all(|part| !matches!(part, "" | "." | ".."))
        && Path::new(relative).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The absolute path without links or dots, for a path that need not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => {
                resolved.push(part);
                resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
            }
        }
    }
    resolved
}

/// Waits until no other driftpress holds `folder`, then holds it until the result is dropped.
pub fn lock(folder: &Path) -> Result<fs::File, Diagnostic> {
    let handle = if cfg!(unix) {
        fs::File::open(folder)
    } else {
        // Only Unix can lock a folder itself.
        let name = crate::text::sha256(slashed(&resolve(folder)));
        fs::File::create(std::env::temp_dir().join(format!("driftpress-{name}.lock")))
    };
    handle
        .and_then(|handle| handle.lock().map(|()| handle))
        .map_err(|error| Diagnostic::io("lock", folder, error))
}
