//! A language server: what `check` and `cite` find, in text that is still being typed.
//!
//! One thread answers the editor. Each project has another, in `workspace`, that loads it again
//! whenever its files change, so a keystroke costs only the check of one text.

mod complete;
mod document;
mod publish;
mod requests;
mod workspace;

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::thread;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::document::Document;
use self::publish::Published;
use self::workspace::{Place, Workspace};
use super::args::Global;
use crate::diagnostic::{Code, Diagnostic, Fatal};

enum Event {
    Editor(Message),
    Loaded(Place, Box<Workspace>),
    Closed,
}

struct Server<'a> {
    global: &'a Global,
    connection: &'a Connection,
    events: Sender<Event>,
    /// By their addresses, as the editor spells them.
    documents: HashMap<String, Document>,
    workspaces: HashMap<Place, Workspace>,
    published: Published,
    /// How often the editor was told to ask for its hints again. None if it cannot be.
    refreshes: Option<i32>,
}

fn broken(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot talk to the editor: {error}"))
}

pub fn run(global: &Global) -> Result<(), Fatal> {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start().map_err(broken)?;
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1 },
        "completionProvider": { "triggerCharacters": [":", "/", "\"", "(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "inlayHintProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    });
    let info = json!({ "name": "driftpress", "version": env!("CARGO_PKG_VERSION") });
    let greeting = json!({ "capabilities": capabilities, "serverInfo": info });
    connection.initialize_finish(id, greeting).map_err(broken)?;

    let (events, queue) = mpsc::channel();
    let (from_editor, forward) = (connection.receiver.clone(), events.clone());
    thread::spawn(move || {
        from_editor
            .iter()
            .map(Event::Editor)
            .chain([Event::Closed])
            .try_for_each(|it| forward.send(it).ok())
    });
    let can_refresh = client["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
    let mut server = Server {
        global,
        connection: &connection,
        events,
        documents: HashMap::new(),
        workspaces: HashMap::new(),
        published: Published::default(),
        refreshes: can_refresh.then_some(0),
    };
    // Keystrokes that wait in the queue are checked as one.
    while let Ok(event) = queue.try_recv().or_else(|_| {
        server.publish();
        queue.recv()
    }) {
        match event {
            Event::Editor(Message::Request(request)) => server.answer(request),
            Event::Editor(Message::Notification(it)) => server.note(&it.method, &it.params),
            Event::Editor(Message::Response(_)) => {}
            Event::Loaded(place, loaded) => server.take(place, *loaded),
            Event::Closed => break,
        }
    }
    drop(server);
    drop(connection);
    Ok(threads.join().map_err(broken)?)
}

impl Server<'_> {
    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, its input ends too, and so does the server.
        self.connection.sender.send(message.into()).ok();
    }

    fn note(&mut self, method: &str, params: &Value) {
        let Some(uri) = params["textDocument"]["uri"].as_str() else { return };
        let text = match method {
            "textDocument/didOpen" => &params["textDocument"]["text"],
            "textDocument/didChange" => params["contentChanges"]
                .as_array()
                .and_then(|all| all.last())
                .map_or(&Value::Null, |it| &it["text"]),
            "textDocument/didClose" => {
                self.documents.remove(uri);
                return self.published.mark_all();
            }
            _ => return,
        };
        let version = params["textDocument"]["version"].as_i64();
        let Some(document) =
            text.as_str().and_then(|it| Document::new(uri, it, version, self.global))
        else {
            return;
        };
        if !self.workspaces.contains_key(&document.place) {
            let workspace =
                Workspace::open(document.place.clone(), self.global, self.events.clone());
            self.workspaces.insert(document.place.clone(), workspace);
            self.published.mark_all();
        }
        self.published.mark(uri);
        self.documents.insert(uri.to_owned(), document);
    }

    /// Takes a project as it is after a change.
    fn take(&mut self, place: Place, loaded: Workspace) {
        self.workspaces.entry(place).or_default().take(loaded);
        self.published.mark_all();
        if let Some(count) = self.refreshes.map(|it| it + 1) {
            self.refreshes = Some(count);
            self.send(Request::new(count.into(), "workspace/inlayHint/refresh".into(), ()));
        }
    }

    fn publish(&mut self) {
        for params in self.published.notifications(&self.documents, &self.workspaces) {
            self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
    }

    fn answer(&self, Request { id, method, params }: Request) {
        let answer = match method.as_str() {
            "textDocument/completion" => complete::at,
            "textDocument/hover" => requests::hover,
            "textDocument/definition" => requests::definition,
            "textDocument/inlayHint" => requests::inlay_hints,
            "textDocument/codeAction" => requests::code_actions,
            "shutdown" => return self.send(Response::new_ok(id, ())),
            _ => {
                let unknown = ErrorCode::MethodNotFound as i32;
                return self.send(Response::new_err(
                    id,
                    unknown,
                    format!("there is no method {method}"),
                ));
            }
        };
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
        let result = document.and_then(|document| {
            self.workspaces
                .get(&document.place)?
                .with_texts(|texts| answer(document, texts, &params))?
        });
        self.send(Response::new_ok(id, result));
    }
}
