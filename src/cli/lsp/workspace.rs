//! A project as it is on disk, loaded again whenever that changes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::Event;
use crate::analysis::{Analysis, KeptReceipts};
use crate::check::{Scope, Texts, check_project};
use crate::cli::args::Global;
use crate::cli::watch::{Change, SourceWatcher};
use crate::diagnostic::{Diagnostic, Fatal};
use crate::project::{Project, Selection};
use crate::prose::Strictness;

/// Which project, and whether with its drafts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: PathBuf,
    pub drafts: bool,
}

self_cell::self_cell!(
    struct Ready {
        owner: Analysis,
        #[not_covariant]
        dependent: Texts,
    }
);

#[derive(Default)]
pub struct Workspace {
    /// The project as it last could be loaded.
    ready: Option<Ready>,
    /// What `check` says of it.
    pub diagnostics: Vec<Diagnostic>,
}

fn load(
    project: Project,
    receipts: &mut KeptReceipts,
    mut diagnostics: Vec<Diagnostic>,
) -> Workspace {
    let strictness = Strictness::of(&project.config);
    let analysis = receipts.analyse(project, &mut diagnostics);
    check_project(&analysis, Scope::Project, strictness, &mut diagnostics);
    diagnostics.retain(|it| !it.is_caution());
    Workspace {
        ready: Some(Ready::new(analysis, |it| Texts::new(it, strictness, None))),
        diagnostics,
    }
}

/// Gives `send` the project now, and after each change, for as long as it returns true.
fn follow(selection: &Selection, root: &Path, mut send: impl FnMut(Workspace) -> bool) {
    let (mut watcher, mut receipts) = (SourceWatcher::start(root), KeptReceipts::default());
    loop {
        let workspace = match Project::open(selection) {
            Ok(project) => {
                let watched = watcher
                    .as_mut()
                    .map_err(|it| it.clone())
                    .and_then(|it| it.watch_sources(&project));
                load(project, &mut receipts, watched.err().into_iter().collect())
            }
            Err(Fatal(error)) => Workspace { ready: None, diagnostics: vec![error] },
        };
        match send(workspace).then(|| watcher.as_mut().ok()?.wait_for_change()).flatten() {
            Some(Change::Receipts) => receipts.forget(),
            Some(Change::Writing) => {}
            None => return,
        }
    }
}

impl Workspace {
    /// Loads a project. Each later state of it is sent to `events`.
    pub fn open(place: Place, global: &Global, events: Sender<Event>) -> Self {
        let selection = Selection {
            root: Some(place.root.clone()),
            drafts: place.drafts,
            ..global.selection()
        };
        let (first, loaded) = mpsc::channel();
        let mut first = Some(first);
        thread::spawn(move || {
            follow(&selection, &place.root, |workspace| match first.take() {
                Some(first) => first.send(workspace).is_ok(),
                None => events.send(Event::Loaded(place.clone(), Box::new(workspace))).is_ok(),
            });
        });
        loaded.recv().unwrap_or_default()
    }

    /// While its configuration is broken, a project is checked against as it last was.
    pub fn take(&mut self, new: Self) {
        self.diagnostics = new.diagnostics;
        if let Some(old) = new.ready.and_then(|new| self.ready.replace(new)) {
            rayon::spawn(|| drop(old));
        }
    }

    pub fn with_texts<T>(&self, work: impl FnOnce(&Texts) -> T) -> Option<T> {
        Some(self.ready.as_ref()?.with_dependent(|_, texts| work(texts)))
    }
}
