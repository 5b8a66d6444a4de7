//! Waits until one of a project's source files changes, or Ctrl-C is pressed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::diagnostic::{Code, Diagnostic};
use crate::files::{Walk, is_litter, resolve};
use crate::project::{CONFIG_FILE, Project};

/// An editor saves in several steps, so a change counts as finished after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
/// The longest wait for that quiet.
const PATIENCE: Duration = Duration::from_secs(1);

enum Message {
    Files(Event),
    Stop,
}

/// How deep a change goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// To reports, pages or templates alone.
    Writing,
    /// To the receipts, or to the configuration, which says where they are and how to read them.
    Receipts,
}

/// Real paths of files and folders. None is ever taken out, since the target of a link may be gone
/// only for a moment.
#[derive(Default)]
struct Sources(BTreeSet<PathBuf>);

impl Sources {
    /// Whether `path` is a source, lies in one, or is a folder on the way to one.
    fn hold(&self, path: &Path) -> bool {
        let next = self.0.range(path.to_owned()..).next();
        path.ancestors().any(|source| self.0.contains(source))
            || next.is_some_and(|source| source.starts_with(path))
    }
}

pub struct SourceWatcher {
    watcher: RecommendedWatcher,
    messages: Receiver<Message>,
    stop: Sender<Message>,
    receipts: Sources,
    writing: Sources,
    /// Whether to look through the receipts again for what to watch, which is slow if they are many.
    receipts_may_have_moved: bool,
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot watch for changes: {error}"))
}

impl SourceWatcher {
    pub fn start(root: &Path) -> Result<Self, Diagnostic> {
        let (sender, messages) = mpsc::channel();
        let stop = sender.clone();
        let forward = move |event: notify::Result<Event>| {
            // The build's own reading of the sources must not count.
            if let Ok(event) = event
                && !matches!(event.kind, EventKind::Access(_))
            {
                sender.send(Message::Files(event)).ok();
            }
        };
        let mut watcher = notify::recommended_watcher(forward).map_err(cannot_watch)?;
        watcher.watch(root, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
        let receipts = Sources([root.join(CONFIG_FILE)].into());
        let writing = Sources::default();
        Ok(Self { watcher, messages, stop, receipts, writing, receipts_may_have_moved: true })
    }

    /// Makes Ctrl-C end the waiting, and not the program.
    pub fn stop_on_interrupt(&self) {
        let stop = self.stop.clone();
        ctrlc::set_handler(move || drop(stop.send(Message::Stop))).ok();
    }

    /// Call before each build, since a folder or a link may have been made, replaced or configured.
    pub fn watch_sources(&mut self, project: &Project) -> Result<(), Diagnostic> {
        if std::mem::take(&mut self.receipts_may_have_moved) {
            let receipts = self.watch_walk(&project.walk_receipts(), project)?;
            self.receipts.0.extend(receipts);
        }
        for folder in [&project.reports, &project.templates] {
            let writing =
                self.watch_walk(&Walk { hidden: true, ..project.walk(folder) }, project)?;
            self.writing.0.extend(writing);
        }
        let config = resolve(&project.root.join(CONFIG_FILE));
        self.watch_targets(std::slice::from_ref(&config), project)?;
        self.receipts.0.insert(config);
        Ok(())
    }

    /// Watches a folder and what its symbolic links lead to, and gives all of their paths.
    fn watch_walk(&mut self, walk: &Walk, project: &Project) -> Result<Vec<PathBuf>, Diagnostic> {
        let folder = resolve(walk.folder);
        let mut paths = Vec::new();
        if folder.is_dir() {
            self.watcher.watch(&folder, RecursiveMode::Recursive).map_err(cannot_watch)?;
            // The build reports what is wrong with a link.
            paths = walk.run(&mut Vec::new()).link_targets;
            self.watch_targets(&paths, project)?;
        }
        paths.extend([folder, walk.folder.to_owned()]);
        Ok(paths)
    }

    /// A file is watched through its folder, because many editors save by replacing it. If that
    /// folder is gone, the nearest one above it tells when it is back.
    fn watch_targets(&mut self, targets: &[PathBuf], project: &Project) -> Result<(), Diagnostic> {
        let (folders, files): (Vec<_>, Vec<_>) = targets.iter().partition(|path| path.is_dir());
        let whole = project.source_folders().map(|folder| resolve(&folder.path));
        let parents: BTreeSet<_> = files
            .into_iter()
            .filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()))
            .collect();
        for parent in parents {
            if !whole.iter().chain(folders.iter().copied()).any(|whole| parent.starts_with(whole)) {
                self.watcher.watch(parent, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
            }
        }
        for folder in folders {
            self.watcher.watch(folder, RecursiveMode::Recursive).map_err(cannot_watch)?;
        }
        Ok(())
    }

    /// None if it is time to stop.
    pub fn wait_for_change(&mut self) -> Option<Change> {
        let mut change = loop {
            let Ok(Message::Files(event)) = self.messages.recv() else { return None };
            if let Some(change) = self.change_in(&event) {
                break change;
            }
        };
        let start = Instant::now();
        while start.elapsed() < PATIENCE
            && let Ok(message) = self.messages.recv_timeout(QUIET)
        {
            let Message::Files(event) = message else { return None };
            change = change.max(self.change_in(&event).unwrap_or(change));
        }
        self.receipts_may_have_moved |= change == Change::Receipts;
        Some(change)
    }

    fn change_in(&self, event: &Event) -> Option<Change> {
        let is_litter =
            |path: &Path| path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy()));
        let touches = |sources: &Sources| {
            event.paths.iter().any(|path| sources.hold(path) && !is_litter(path))
        };
        if event.need_rescan() || touches(&self.receipts) {
            Some(Change::Receipts)
        } else {
            touches(&self.writing).then_some(Change::Writing)
        }
    }
}
