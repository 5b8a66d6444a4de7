//! Waits until one of a project's source files changes, or Ctrl-C is pressed.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::failure;
use crate::diagnostic::Diagnostic;
use crate::files::{is_litter, resolve};
use crate::project::{CONFIG_FILE, Project};

/// How long to wait after a change before a rebuild: an editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(80);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct SourceWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    sources: Vec<PathBuf>,
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    failure("watch for changes", error)
}

impl SourceWatcher {
    pub fn start(project: &Project) -> Result<Self, Diagnostic> {
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        watcher.watch(&project.root, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
        // Ctrl-C ends the wait rather than the process, so that the temporary folder is removed.
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).ok();
        Ok(Self { watcher, events, sources: Vec::new() })
    }

    /// Call before each build, since a folder may have been made, replaced or configured anew.
    pub fn watch_sources(&mut self, project: &Project) -> Result<(), Diagnostic> {
        self.sources = vec![project.root.join(CONFIG_FILE)];
        for folder in project.source_folders() {
            let folder = resolve(&folder.path);
            if folder.is_dir() {
                self.watcher.watch(&folder, RecursiveMode::Recursive).map_err(cannot_watch)?;
            }
            self.sources.push(folder);
        }
        Ok(())
    }

    /// False if it is time to stop.
    pub fn wait_for_change(&self) -> bool {
        loop {
            match self.events.recv_timeout(SETTLE) {
                _ if INTERRUPTED.load(Ordering::Relaxed) => return false,
                Ok(Ok(event)) if self.changes_a_source(&event) => break,
                Err(RecvTimeoutError::Disconnected) => return false,
                _ => {}
            }
        }
        std::thread::sleep(SETTLE);
        while self.events.try_recv().is_ok() {}
        true
    }

    /// The build's own reading of the sources must not count.
    fn changes_a_source(&self, event: &Event) -> bool {
        let is_source = |path: &Path| {
            self.sources.iter().any(|source| path.starts_with(source))
                && !path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy()))
        };
        let is_change = !matches!(event.kind, EventKind::Access(_));
        event.need_rescan() || (is_change && event.paths.iter().any(|path| is_source(path)))
    }
}
