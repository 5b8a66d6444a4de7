//! A preview on loopback, which follows the sources as they change.
//!
//! After each change:
//!
//! 1. `edition` loads and checks the project, and verifies the receipts only if they changed.
//! 2. `preview` takes the result. From then on `respond` renders each page that is asked for.
//! 3. Meanwhile every file is rendered and thrown away, to find what only a whole build finds,
//!    such as a broken link in a template. The next change cuts this short.

mod edition;
mod overlay;
mod preview;
mod respond;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use self::edition::Edition;
use self::preview::Preview;
use super::print::Printer;
use super::watch::{Change, SourceWatcher};
use super::{Outcome, Session};
use crate::analysis::KeptReceipts;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::project::{Project, Selection};

fn failure(action: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot {action}: {error}"))
}

pub fn run(port: u16, session: &Session, printer: &Printer) -> Result<(), Fatal> {
    let mut watcher = SourceWatcher::start(&Project::open(&session.global.selection())?.root)?;
    watcher.stop_on_interrupt();
    let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        failure(&format!("listen on port {port}"), error).help("choose another with --port")
    })?;
    let url = format!("http://{}/", server.server_addr());
    let selection = Selection { base_url: url.parse().ok(), ..session.global.selection() };
    let preview = Arc::new(Preview::default());
    let (served, page_printer) = (Arc::clone(&preview), printer.clone());
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let response = respond::to(&request, &served.current(), &page_printer);
            request.respond(response).ok();
        }
    });

    let mut receipts = KeptReceipts::default();
    loop {
        let mut outcome = Outcome::default();
        let edition = match Project::open(&selection) {
            Ok(project) => {
                watcher.watch_sources(&project)?;
                edition::load(project, &mut receipts, session, &mut outcome)
            }
            Err(Fatal(error)) => {
                outcome.diagnostics.push(error);
                None
            }
        };
        preview.show(edition.clone(), &outcome.diagnostics);
        outcome.summary = vec![format!("serving {url} (Ctrl-C stops)")];
        outcome.put("url", &url);

        let outdated = AtomicBool::new(false);
        let change = thread::scope(|scope| {
            scope.spawn(|| finish(edition, &preview, &outdated, &mut outcome, printer));
            let change = watcher.wait_for_change();
            outdated.store(true, Ordering::Relaxed);
            change
        });
        let Some(change) = change else { return Ok(()) };
        // Rendering reads each receipt again, and so finds a change that the watcher missed.
        let is_stale = outcome.diagnostics.iter().any(|found| found.code == Code::HashMismatch);
        if change == Change::Receipts || is_stale {
            receipts.forget();
        }
    }
}

/// Renders all of an edition for its faults, and prints the outcome. Gives up once it is outdated.
fn finish(
    edition: Option<Arc<Edition>>,
    preview: &Preview,
    outdated: &AtomicBool,
    outcome: &mut Outcome,
    printer: &Printer,
) {
    if let Some(edition) = edition.filter(|_| !outcome.failed()) {
        let Some(found) = edition.faults_in_rendering(outdated) else { return };
        preview.complete(&found);
        outcome.diagnostics.extend(found);
    }
    printer.print(outcome);
}
