//! How long `serve` and `lsp` take to follow a change. Their user time and memory are of the whole run.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Result;
use crate::job::{Usage, median};
use crate::project::{Project, driftpress};

const ENDINGS: [&str; 3] = ["Alder.", "Birch.", "Cedar."];
/// Typed a character at a time.
const TYPED: &str = "0.3 is its lift.";
const PATIENCE: Duration = Duration::from_secs(120);

/// Stops the server however the timing ends.
struct Server(Child);

impl Server {
    fn start(project: &Project, arguments: &[&str]) -> Result<(Self, BufReader<ChildStdout>)> {
        let mut command = driftpress(&project.root, arguments)?;
        let mut server = Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let output = BufReader::new(server.0.stdout.take().ok_or("no stdout")?);
        Ok((server, output))
    }

    fn usage(&self, seconds: Vec<f64>) -> Result<Usage> {
        let field = |file: &str, after: &str, place: usize| -> Result<f64> {
            let text = fs::read_to_string(format!("/proc/{}/{file}", self.0.id()))?;
            let fields = text.rsplit(after).next().unwrap_or_default();
            Ok(fields.split_whitespace().nth(place).unwrap_or_default().parse()?)
        };
        Ok(Usage {
            seconds: median(seconds),
            user_seconds: field("stat", ")", 11)? / 100.0,
            mebibytes: field("status", "VmHWM:", 0)? / 1024.0,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// From saving the essay until a request gives its new page.
pub fn saves(project: &Project) -> Result<Usage> {
    let (server, output) = Server::start(project, &["serve", "--port", "0", "--format", "json"])?;
    // It prints a line each time that it has checked the whole site.
    let mut lines = output.lines();
    let first: Value = serde_json::from_str(&lines.next().ok_or("`serve` ended")??)?;
    let url = first["url"].as_str().ok_or_else(|| format!("`serve` said {first}"))?;
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let (path, page) =
        (project.root.join(project.essay_file()), format!("/writing/{}/", project.essay));
    let (text, mut seconds) = (fs::read_to_string(&path)?, Vec::new());
    for ending in ENDINGS {
        let start = Instant::now();
        fs::write(&path, format!("{text}\n\n{ending}\n"))?;
        while !get(address, &page)?.contains(&format!("{ending}</p>")) {
            if start.elapsed() > PATIENCE {
                return Err("`serve` never showed the new essay".into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        seconds.push(start.elapsed().as_secs_f64());
        lines.next().ok_or("`serve` ended")??;
    }
    let usage = server.usage(seconds);
    fs::write(&path, text)?;
    usage
}

fn get(address: &str, path: &str) -> Result<String> {
    let (mut stream, mut response) = (TcpStream::connect(address)?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut response)?;
    Ok(response)
}

/// From a keystroke until the editor has the diagnostics of that text.
pub fn keystrokes(project: &Project) -> Result<Usage> {
    let (mut server, mut output) = Server::start(project, &["lsp"])?;
    let mut input = server.0.stdin.take().ok_or("no stdin")?;
    let path = fs::canonicalize(project.root.join(&project.typed_in))?;
    let uri = url::Url::from_file_path(&path).map_err(|()| "no address")?.to_string();
    let text = fs::read_to_string(&path)? + "\n\n";
    let greeting = Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} }));
    Message::from(greeting).write(&mut input)?;
    let mut notify = |method: &str, params: Value| {
        Message::from(Notification::new(method.into(), params)).write(&mut input)
    };
    let mut wait_for = |version: usize| -> Result<()> {
        loop {
            if let Message::Notification(it) = Message::read(&mut output)?.ok_or("`lsp` ended")?
                && it.params["version"] == version
            {
                return Ok(());
            }
        }
    };
    notify("initialized", json!({}))?;
    let document = json!({ "uri": uri, "version": 0, "text": text });
    notify("textDocument/didOpen", json!({ "textDocument": document }))?;
    wait_for(0)?;
    let mut seconds = Vec::new();
    for version in 1..=TYPED.len() {
        let change = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "text": text.clone() + &TYPED[..version] }],
        });
        let start = Instant::now();
        notify("textDocument/didChange", change)?;
        wait_for(version)?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    server.usage(seconds)
}
