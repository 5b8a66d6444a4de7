//! The preview server, on a port of its own choosing.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::support::Project;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = project.command("serve --port 0 --format json");
        let mut child =
            command.env("TMPDIR", project.path("")).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let first: serde_json::Value = serde_json::from_str(&line).unwrap();
        let address = first["url"].as_str().unwrap().trim_start_matches("http://").replace('/', "");
        Self { child, address }
    }

    fn get(&self, path: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.address).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    #[track_caller]
    fn wait_for(&self, path: &str, words: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let page = self.get(path);
            if page.contains(words) {
                return page;
            }
            assert!(Instant::now() < deadline, "no {words:?} in {page}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn a_wrong_figure_shows_over_the_last_good_page_until_it_is_mended() {
    let project = Project::small();
    project.essay("First, Report #001 has 3 improved.");
    let server = Server::start(&project);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.get("/writing/a/").contains("location.reload"));

    project.essay("Second, Report #001 has 4 improved.");
    assert!(server.wait_for("/writing/a/", "Report 001 has 3 improved, not 4").contains("First,"));

    project.essay("Third, Report #001 has 3 improved.");
    assert!(!server.wait_for("/writing/a/", "Third,").contains("figure-mismatch"));
    assert!(!project.has("site"));
}

#[test]
fn only_the_site_is_served() {
    let project = Project::small();
    let server = Server::start(&project);
    for (path, status) in [
        ("/", 200),
        ("/reports", 302),
        ("/nowhere", 404),
        ("/../driftpress.toml", 404),
        ("/%2e%2e/driftpress.toml", 404),
    ] {
        assert!(server.get(path).starts_with(&format!("HTTP/1.0 {status}")), "{path}");
    }
}
