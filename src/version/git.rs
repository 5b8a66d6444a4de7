//! The records that Git has, read without touching the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Record;
use super::chain::{Chain, folder};
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::files::slashed;
use crate::project::{CONFIG_FILE, Project};
use crate::source::Source;
use crate::text::text_hash;

/// As many symbolic links as Linux follows in one path.
const MOST_LINKS: usize = 40;

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Diagnostic> {
    let mut command = Command::new("git");
    let output = command.arg("-C").arg(folder).arg("--literal-pathspecs").args(arguments).output();
    let output =
        output.map_err(|error| Diagnostic::error(Code::Io, format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let message = format!("git could not read that revision: {}", said.trim());
    Err(Diagnostic::error(Code::Usage, message)
        .help("a shallow clone may not have it; fetch it first"))
}

fn git_line(folder: &Path, arguments: &[&str]) -> Result<String, Diagnostic> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?).trim_end_matches(['\n', '\r']).to_owned())
}

/// The repository that a project is in.
pub struct Repository<'a> {
    project: &'a Project,
    top: PathBuf,
    /// The project's folder below `top`, such as `docs/`. Empty if it is at the top.
    pub prefix: String,
}

/// One report's `published/` folder in one commit.
pub struct Committed {
    pub commit: String,
    pub chain: Chain,
    /// For each file's name, its path from the top of the repository, with no link in it.
    pub paths: BTreeMap<String, String>,
    /// The folder's own such path.
    folder: Option<String>,
}

impl<'a> Repository<'a> {
    pub fn of(project: &'a Project) -> Result<Self, Diagnostic> {
        let top = git_line(&project.root, &["rev-parse", "--show-toplevel"])?.into();
        let prefix = git_line(&project.root, &["rev-parse", "--show-prefix"])?;
        Ok(Self { project, top, prefix })
    }

    /// The hash of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String, Diagnostic> {
        let commit = format!("{revision}^{{commit}}");
        git_line(&self.top, &["rev-parse", "--verify", "--end-of-options", &commit])
    }

    /// Whether only the newest commits were cloned, as CI does by default.
    pub fn is_shallow(&self) -> bool {
        git_line(&self.top, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|it| it == "true")
    }

    /// The newest commit that the work tree shares with `commit`. During a merge, the work tree
    /// comes from both sides of it.
    pub fn merge_base(&self, commit: &str) -> Option<String> {
        let merging = self.commit("MERGE_HEAD");
        let mut arguments = vec!["merge-base", commit, "HEAD"];
        arguments.extend(merging.as_deref());
        git_line(&self.top, &arguments).ok()
    }

    pub fn tree(&self, commit: &str) -> Result<Tree<'_>, Diagnostic> {
        let listing = git(&self.top, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let mut entries = BTreeMap::new();
        for line in String::from_utf8_lossy(&listing).split('\0') {
            let Some((about, path)) = line.split_once('\t') else { continue };
            if let [mode, "blob", hash] = about.split(' ').collect::<Vec<_>>()[..] {
                let entry = Entry { is_link: mode == "120000", hash: hash.to_owned() };
                entries.insert(path.to_owned(), entry);
            }
        }
        let mut tree =
            Tree { repository: self, commit: commit.to_owned(), entries, prefix: String::new() };
        tree.prefix = tree.find_project();
        Ok(tree)
    }

    /// The record in one of a commit's files, whatever has become of its text.
    pub fn record_in(&self, committed: &Committed, file: &str) -> Option<Record> {
        let object = format!("{}:{}", committed.commit, committed.paths.get(file)?);
        let bytes = git(&self.top, &["cat-file", "blob", &object]).ok()?;
        Record::parse(&Source::decode(bytes, FileName::AsTyped(object), Code::Io).ok()?).ok()
    }

    /// The newest state of a report's folder, from `start` back, whose chain is whole. A folder
    /// with nothing in it is whole. None if the clone has no such commit.
    pub fn last_whole(&self, start: Committed, id: &str) -> Option<Committed> {
        let mut state = start;
        while !state.chain.is_whole() {
            let mut arguments = vec!["rev-list", "-1", "--first-parent", &state.commit, "--"];
            arguments.extend(state.folder.as_deref());
            arguments.extend(state.paths.values().map(String::as_str));
            let changed_in = git_line(&self.top, &arguments).ok()?;
            let before = self.commit(&format!("{changed_in}^")).ok()?;
            state = self.tree(&before).ok()?.published(id);
        }
        Some(state)
    }
}

struct Entry {
    is_link: bool,
    hash: String,
}

/// The files of one commit.
pub struct Tree<'a> {
    repository: &'a Repository<'a>,
    commit: String,
    /// By their path from the top of the repository.
    entries: BTreeMap<String, Entry>,
    /// Where the project was in this commit.
    prefix: String,
}

impl Tree<'_> {
    /// The names in `reports/`.
    pub fn reports(&self) -> Vec<String> {
        self.names_in(&format!("{}reports", self.prefix))
    }

    pub fn published(&self, id: &str) -> Committed {
        let place = format!("{}reports/{id}/published", self.prefix);
        let resolved =
            |file: String| Some((file.clone(), self.resolve(&format!("{place}/{file}"))?));
        let paths: BTreeMap<_, _> =
            self.names_in(&place).into_iter().filter_map(resolved).collect();
        let name = folder(self.repository.project, id).name;
        let read = |file: &str| {
            let entry = paths.get(file).and_then(|path| self.entries.get(path));
            let entry = entry.ok_or_else(|| Diagnostic::error(Code::Io, "it is not in Git"))?;
            Source::decode(self.contents(entry)?, name.join(file), Code::UnamendedChange)
        };
        let chain = Chain::read(id, &name, &Vec::from_iter(paths.keys().cloned()), &read);
        Committed { commit: self.commit.clone(), chain, paths, folder: self.resolve(&place) }
    }

    /// The project is where it is now, unless the commit has none with reports there. Then it is the
    /// one that has since left its own folder, and has the most in common with this one.
    fn find_project(&self) -> String {
        let Repository { top, prefix, .. } = self.repository;
        let reports_in = |folder: &str| self.names_in(&format!("{folder}reports"));
        let configurations = self.entries.keys().filter_map(|path| path.strip_suffix(CONFIG_FILE));
        let projects: Vec<&str> = configurations
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
            .filter(|folder| !reports_in(folder).is_empty())
            .collect();
        if projects.contains(&prefix.as_str()) {
            return prefix.clone();
        }
        let has_left = |folder: &&str| {
            let is_there =
                |id: &String| top.join(format!("{folder}reports/{id}/index.md")).exists();
            !top.join(folder).join(CONFIG_FILE).exists() || !reports_in(folder).iter().any(is_there)
        };
        let moved = projects.into_iter().filter(has_left).map(|it| (self.likeness(it), it)).max();
        match moved {
            Some((likeness, folder)) if likeness > 0 => folder.to_owned(),
            _ => prefix.clone(),
        }
    }

    /// How much the commit's project in `folder` has in common with today's: a point for the same
    /// configuration, and one for each file that is still at its place in the project.
    fn likeness(&self, folder: &str) -> usize {
        let project = self.repository.project;
        let config = self.entries.get(&format!("{folder}{CONFIG_FILE}"));
        let config = config.and_then(|entry| self.contents(entry).ok()).unwrap_or_default();
        let is_same =
            text_hash(&String::from_utf8_lossy(&config)) == text_hash(&project.config_source.text);
        let files = self.entries.keys().filter_map(|path| path.strip_prefix(folder));
        let files = files.filter(|it| it.starts_with("reports/") || it.starts_with("receipts/"));
        usize::from(is_same) + files.filter(|file| project.root.join(file).exists()).count()
    }

    fn contents(&self, entry: &Entry) -> Result<Vec<u8>, Diagnostic> {
        git(&self.repository.top, &["cat-file", "blob", &entry.hash])
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let Some(folder) = self.resolve(folder) else { return Vec::new() };
        let start = if folder.is_empty() { folder } else { folder + "/" };
        let inside =
            self.entries.range(start.clone()..).map_while(|(it, _)| it.strip_prefix(&start));
        let names: BTreeSet<_> = inside.filter_map(|path| path.split('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    /// A path with the commit's symbolic links followed. None if one leads out of the repository.
    fn resolve(&self, path: &str) -> Option<String> {
        let backward = |path: &str| path.rsplit('/').map(str::to_owned).collect::<Vec<_>>();
        let (mut done, mut left, mut links) = (Vec::new(), backward(path), 0);
        while let Some(part) = left.pop() {
            match part.as_str() {
                "" | "." => {}
                ".." => drop(done.pop()?),
                _ => done.push(part),
            }
            let Some(link) = self.entries.get(&done.join("/")).filter(|it| it.is_link) else {
                continue;
            };
            links += 1;
            if links > MOST_LINKS {
                return None;
            }
            let mut target = String::from_utf8(self.contents(link).ok()?).ok()?;
            done.pop();
            if target.starts_with('/') {
                target = slashed(Path::new(&target).strip_prefix(&self.repository.top).ok()?);
                done.clear();
            }
            left.extend(backward(&target));
        }
        Some(done.join("/"))
    }
}
