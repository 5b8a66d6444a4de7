//! What the browser is shown: the newest edition, and what is wrong with the sources now.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::edition::Edition;
use crate::diagnostic::{Diagnostic, any_error};

#[derive(Clone, Default)]
pub struct Shown {
    /// How many times it has changed.
    number: u64,
    /// Whether the sources as they are now could not be shown.
    pub is_stale: bool,
    /// The last edition that could be shown.
    pub newest: Option<Arc<Edition>>,
    /// The last edition of which every file rendered.
    whole: Option<Arc<Edition>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Shown {
    /// Differs after every change, also after a restart.
    pub fn state(&self) -> String {
        format!("{}-{}", std::process::id(), self.number)
    }

    /// A file of the newest edition. One that does not render there comes from the last whole one.
    pub fn render(&self, file: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
        let rendered = self.newest.as_ref()?.render(file)?;
        let older = || self.whole.as_ref()?.render(file)?.ok();
        Some(rendered.or_else(|error| older().ok_or(error)))
    }
}

/// Hands what is shown from the threads that build to the one that answers requests.
#[derive(Default)]
pub struct Preview {
    shown: Mutex<Arc<Shown>>,
    changed: Condvar,
}

impl Preview {
    /// Waits for the first result, if there is none yet.
    pub fn current(&self) -> Arc<Shown> {
        let shown = self.changed.wait_while(self.lock(), |shown| shown.number == 0);
        Arc::clone(&shown.unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes the result of checking the sources. There is no edition if they cannot be shown.
    pub fn show(&self, edition: Option<Arc<Edition>>, diagnostics: &[Diagnostic]) {
        self.change(|shown| {
            shown.number += 1;
            shown.is_stale = edition.is_none();
            shown.newest = edition.or(shown.newest.take());
            shown.diagnostics = diagnostics.to_vec();
        });
    }

    /// Takes what was found in rendering all of the newest edition.
    pub fn complete(&self, found: &[Diagnostic]) {
        self.change(|shown| {
            if !found.is_empty() {
                shown.number += 1;
                shown.diagnostics.extend_from_slice(found);
            }
            if !any_error(found) {
                shown.whole = shown.newest.clone();
            }
        });
    }

    /// Changes a copy, so that no request waits while an old edition is freed.
    fn change(&self, change: impl FnOnce(&mut Shown)) {
        let old = Arc::clone(&self.lock());
        let mut new = Shown::clone(&old);
        change(&mut new);
        *self.lock() = Arc::new(new);
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Shown>> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
