//! A preview on loopback, built into a temporary folder whenever a source changes.

mod respond;
mod watch;

use std::net::Ipv4Addr;
use std::sync::{Arc, RwLock};

use annotate_snippets::Renderer;

use self::respond::Preview;
use self::watch::SourceWatcher;
use super::args::Build;
use super::print::Printer;
use super::{Outcome, Session, build};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::progress::Progress;
use crate::project::Project;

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
    let args = Build {
        files: Vec::new(),
        out: Some(scratch.path().to_owned()),
        base_url: url.parse().ok(),
        check: false,
    };
    let preview = Arc::new(RwLock::new(Preview::new(scratch.path())));

    let mut watcher = SourceWatcher::start(&project)?;

    let served = Arc::clone(&preview);
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let response =
                served.read().unwrap_or_else(|poisoned| poisoned.into_inner()).respond(&request);
            request.respond(response).ok();
        }
    });
    loop {
        watcher.watch_sources(&project)?;
        let mut outcome = rebuild(&args, session, printer, &preview);
        outcome.summary = vec![format!("serving {url} (Ctrl-C stops)")];
        outcome.put("url", &url);
        printer.print(&outcome);
        if !watcher.wait_for_change() {
            return Ok(());
        }
        project = open().unwrap_or(project);
    }
}

/// Requests wait until the build is done, so that none sees half a site.
fn rebuild(
    args: &Build,
    session: &Session,
    printer: &Printer,
    preview: &RwLock<Preview>,
) -> Outcome {
    let mut preview = preview.write().unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut outcome = Outcome::default();
    let session = Session { progress: &Progress::default(), ..*session };
    if let Err(Fatal(error)) = build::run(args, &session, &mut outcome) {
        outcome.diagnostics.push(error);
    }
    let errors = outcome.diagnostics.iter().filter(|found| found.is_error());
    preview.update(errors.map(|error| printer.human(error, &Renderer::plain())));
    outcome
}
