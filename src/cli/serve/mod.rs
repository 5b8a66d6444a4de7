//! A preview on loopback, built into a temporary folder whenever a source changes.

mod respond;

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock, mpsc};
use std::time::Duration;

use annotate_snippets::Renderer;
use notify::{EventKind, RecursiveMode, Watcher};

use self::respond::Preview;
use super::args::Build;
use super::print::Printer;
use super::{Outcome, Session, build};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::files::{is_litter, resolve};
use crate::progress::Progress;
use crate::project::{CONFIG_FILE, Project};

/// How long the sources must be still before a rebuild: an editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(80);

fn failure(action: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot {action}: {error}"))
}

pub fn run(port: u16, session: &Session, printer: &Printer) -> Result<(), Fatal> {
    let open = || Project::open(&session.global.selection());
    let mut project = open()?;
    let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
    let server = server.map_err(|error| {
        failure(&format!("listen on port {port}"), error).help("choose another with --port")
    })?;
    let url = format!("http://{}/", server.server_addr());
    let scratch = tempfile::Builder::new()
        .prefix("driftpress-preview-")
        .tempdir()
        .map_err(|error| failure("make a temporary folder", error))?;
    let args =
        Build { out: Some(scratch.path().to_owned()), base_url: url.parse().ok(), check: false };
    let preview = Arc::new(RwLock::new(Preview::new(scratch.path())));

    let (sender, changes) = mpsc::channel();
    let mut watcher =
        notify::recommended_watcher(sender).map_err(|error| failure("watch for changes", error))?;
    watcher
        .watch(&project.root, RecursiveMode::NonRecursive)
        .map_err(|error| failure("watch for changes", error))?;
    // Ctrl-C ends the loop below rather than the process, so that the temporary folder is removed.
    let stop = Arc::new(std::sync::atomic::AtomicBool::new(false));
    let stopping = Arc::clone(&stop);
    ctrlc::set_handler(move || stopping.store(true, std::sync::atomic::Ordering::Relaxed)).ok();

    let served = Arc::clone(&preview);
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let response =
                served.read().unwrap_or_else(|poisoned| poisoned.into_inner()).respond(&request);
            request.respond(response).ok();
        }
    });
    loop {
        // Afresh each time, since a folder may have been made, replaced or configured anew.
        let mut sources: Vec<PathBuf> =
            project.source_folders().iter().map(|folder| resolve(&folder.path)).collect();
        for folder in sources.iter().filter(|folder| folder.is_dir()) {
            watcher
                .watch(folder, RecursiveMode::Recursive)
                .map_err(|error| failure("watch for changes", error))?;
        }
        sources.push(project.root.join(CONFIG_FILE));

        let mut outcome = Outcome::default();
        {
            let mut preview = preview.write().unwrap_or_else(|poisoned| poisoned.into_inner());
            let result = build::run(
                &args,
                &Session { progress: &Progress::default(), ..*session },
                &mut outcome,
            );
            outcome.diagnostics.extend(result.err().map(|fatal| fatal.0));
            preview.update(
                outcome
                    .diagnostics
                    .iter()
                    .filter(|found| found.is_error())
                    .map(|error| printer.human(error, &Renderer::plain())),
            );
        }
        outcome.summary = vec![format!("serving {url} (Ctrl-C stops)")];
        outcome.put("url", &url);
        printer.print(&outcome);

        loop {
            match changes.recv_timeout(SETTLE) {
                _ if stop.load(std::sync::atomic::Ordering::Relaxed) => return Ok(()),
                Ok(Ok(event)) if matters(&event, &sources) => break,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                _ => {}
            }
        }
        std::thread::sleep(SETTLE);
        changes.try_iter().for_each(drop);
        project = open().unwrap_or(project);
    }
}

/// Whether an event changes a source. The build's own reading of them must not count.
fn matters(event: &notify::Event, sources: &[PathBuf]) -> bool {
    let is_source = |path: &Path| {
        sources.iter().any(|source| path.starts_with(source))
            && !path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy()))
    };
    event.need_rescan()
        || (!matches!(event.kind, EventKind::Access(_))
            && event.paths.iter().any(|path| is_source(path)))
}
