//! The language server, as an editor talks to it.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Project;

const LIFT: &str = "001/skill/api-docs/new/lift";

struct Editor {
    project: Project,
    server: Child,
    messages: Receiver<Message>,
    /// The address and the text of the file that is open.
    uri: String,
    text: String,
}

impl Editor {
    fn on(project: Project, file: &str) -> Self {
        let mut server =
            project.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap())
                .try_for_each(|it| sender.send(it))
        });
        let uri = url::Url::from_file_path(project.path("").canonicalize().unwrap().join(file))
            .unwrap()
            .into();
        let editor = Self { project, server, messages, uri, text: String::new() };
        assert_eq!(
            editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"],
            true
        );
        editor.tell("initialized", json!({}));
        editor.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": editor.uri, "version": 0, "text": "" } }),
        );
        editor.diagnostics(file, |_| true);
        editor
    }

    fn tell(&self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(&mut self.server.stdin.as_ref().unwrap()).unwrap();
    }

    fn next(&self) -> Message {
        self.messages.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    fn ask(&self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(&mut self.server.stdin.as_ref().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.next() {
                return response.response_result.unwrap();
            }
        }
    }

    /// The next diagnostics of a file that are `wanted`.
    fn diagnostics(&self, file: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.next()
                && params["uri"].as_str().unwrap().ends_with(file)
                && let found = params["diagnostics"].as_array().unwrap()
                && wanted(found)
            {
                return found.clone();
            }
        }
    }

    /// Replaces the text, which is one line.
    fn types(&mut self, text: &str) -> Vec<Value> {
        self.text = text.to_owned();
        let document = json!({ "uri": self.uri, "version": 1 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.diagnostics(&self.uri, |_| true)
    }

    /// The place after the first `words`.
    fn after(&self, words: &str) -> Value {
        let end = self.text.find(words).unwrap() + words.len();
        json!({ "line": 0, "character": self.text[..end].encode_utf16().count() })
    }

    fn completions(&mut self, text: &str, typed: &str) -> Vec<Value> {
        self.types(text);
        let answer = self.ask("textDocument/completion", json!({ "position": self.after(typed) }));
        answer["items"].as_array().cloned().unwrap_or_default()
    }

    /// The text after the action whose title starts so, at the place after `words`.
    fn after_action(&self, words: &str, title: &str) -> String {
        let range = json!({ "start": self.after(words), "end": self.after(words) });
        let actions = self.ask("textDocument/codeAction", json!({ "range": range }));
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["title"].as_str().unwrap().starts_with(title));
        let mut text = Vec::from_iter(self.text.encode_utf16());
        for edit in action.unwrap_or_else(|| panic!("{actions}"))["edit"]["changes"][&self.uri]
            .as_array()
            .unwrap()
            .iter()
            .rev()
        {
            let [start, end] = ["start", "end"]
                .map(|it| edit["range"][it]["character"].as_u64().unwrap() as usize);
            text.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&text).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ask("shutdown", json!({}));
            self.tell("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}

#[test]
fn a_wrong_figure_is_marked_unsaved_and_each_action_answers_it() {
    let mut editor = Editor::on(Project::example(), "note.md");
    let wrong = format!("😀 api-docs adds [+0.15](fig:{LIFT}).");
    let [found] = &editor.types(&wrong)[..] else { panic!() };
    assert_eq!((&found["code"], &found["severity"]), (&json!("figure-mismatch"), &json!(1)));
    assert_eq!(found["range"], json!({ "start": editor.after("["), "end": editor.after("+0.15") }));
    let right = editor.after_action("fig:001", "Correct");
    assert_eq!(right, wrong.replace("+0.15", "+0.13"));
    assert!(editor.types(&right).is_empty());

    editor.types("[2 regressed](fig:001/tally/regressed)");
    assert_eq!(editor.after_action("[", "Pin"), "[2 regressed](fig:001@1.0/tally/regressed)");
    editor.types("We are fourteen reports in.");
    assert_eq!(
        editor.after_action("four", "Cite"),
        "We are [fourteen](fig:site/reports) reports in."
    );
    assert!(editor.after_action("four", "Attribute").contains("[fourteen](fig:none \""));
}

#[test]
fn completion_follows_the_sentence_and_gives_values() {
    let mut editor = Editor::on(Project::example(), "reports/001/notes.md");
    let sentence = "On Heron 3, api-docs has a lift of";
    for (link, typed) in [
        ("[+0.2](fig:", "fig:"),
        ("[](fig:) now.", "fig:"),
        ("<span data-fig=\"\">+0.13</span>", "=\""),
    ] {
        let first = &editor.completions(&format!("{sentence} {link}"), typed)[0];
        assert_eq!(first["label"], LIFT, "{link}");
        assert!(first["detail"].as_str().unwrap().starts_with("+0.13"));
    }
    let items = editor.completions("[x](fig:mean(002/tally/du", "/du");
    assert_eq!(items[0]["label"], "002/tally/durable");
    assert_eq!(items[0]["textEdit"]["range"]["start"], editor.after("mean("));
    assert_eq!(
        editor.completions("![The cases of sql-review](chart:", "chart:")[0]["label"],
        "001/skill/sql-review"
    );
    assert_eq!(editor.completions("![All](table:", "table:")[0]["label"], "001");
    assert!(editor.completions("A plain sentence.", "plain").is_empty());
}

#[test]
fn a_citation_has_a_hint_a_working_and_a_place_in_the_evidence() {
    let mut editor = Editor::on(Project::example(), "note.md");
    editor.types("It rose by [0.176](fig:001/skill/api-docs/case/mark-a-deprecation/delta).");
    let at = json!({ "position": editor.after("0.1") });
    let hover = editor.ask("textDocument/hover", at.clone())["contents"]["value"].to_string();
    assert!(hover.contains("0.708") && hover.contains("0.884"), "{hover}");
    let places = editor.ask("textDocument/definition", at);
    assert_eq!(places.as_array().unwrap().len(), 2);
    let file = url::Url::parse(places[0]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    let line = places[0]["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert!(
        std::fs::read_to_string(file)
            .unwrap()
            .lines()
            .nth(line)
            .unwrap()
            .contains("mark-a-deprecation")
    );
    let range = json!({ "start": editor.after(""), "end": { "line": 99, "character": 0 } });
    let hints = editor.ask("textDocument/inlayHint", json!({ "range": range }));
    assert!(hints[0]["label"].as_str().unwrap().starts_with("move: api-docs"), "{hints}");
    assert_eq!(hints[0]["position"], editor.after(")"));
}

#[test]
fn it_follows_the_evidence_and_outlives_a_broken_configuration() {
    let project = Project::new();
    let scores = |last| {
        format!("case,arm,score\na,baseline,0.2\na,with,0.6\nb,baseline,0.4\nb,with,{last}\n")
    };
    project.write("receipts/s.csv", scores("0.8"));
    let column = "[[column]]\nname = \"all\"\nfiles = \"s.csv\"\nscores = { case = \"case\", arm = \"arm\", value = \"score\" }";
    let settings = "title = \"A\"\ndate = 2026-01-01\ntype = \"paired\"\nskill = \"s\"\narms = [\"baseline\", \"with\"]";
    project.write("reports/1/index.md", format!("+++\n{settings}\n{column}\n+++\n"));
    let mut editor = Editor::on(project, "note.md");
    assert!(editor.types("[0.70](fig:1/skill/s/arm/with)").is_empty());
    editor.project.write("receipts/s.csv", scores("0.9"));
    assert!(
        editor.diagnostics("note.md", |it| !it.is_empty())[0]["message"]
            .as_str()
            .unwrap()
            .contains("0.75")
    );

    editor.project.append("driftpress.toml", "title = [\n");
    assert_eq!(
        editor.diagnostics("driftpress.toml", |it| !it.is_empty())[0]["code"],
        "invalid-config"
    );
    editor.project.write("driftpress.toml", crate::support::CONFIG);
    editor.diagnostics("driftpress.toml", <[Value]>::is_empty);
    editor.diagnostics("note.md", |it| !it.is_empty());
}

#[test]
fn no_half_typed_text_or_odd_place_stops_it() {
    let mut editor = Editor::on(Project::example(), "reports/essays/new.md");
    let text = format!(
        "+++\nté\n+++ [é 2](fig:more({LIFT},{{1,😀}})?abs \"x\") <a href=\"fig:\"> ![](chart:0"
    );
    for (end, _) in text.char_indices() {
        editor.types(&text[..end]);
        let place = json!({ "line": 2, "character": end });
        for method in ["completion", "hover", "definition", "codeAction", "inlayHint"] {
            let params = json!({ "position": place, "range": { "start": place, "end": { "line": 0, "character": 3 } } });
            editor.ask(&format!("textDocument/{method}"), params);
        }
    }
    assert_eq!(editor.types("[3](fig:001/tally/improved)").len(), 1);
}
