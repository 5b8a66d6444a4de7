//! The preview server, on a port of its own choosing.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use crate::support::Project;

struct Server {
    child: Child,
    address: String,
    /// What it printed, a line for each build.
    lines: Lines<BufReader<ChildStdout>>,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = project.command("serve --port 0 --format json");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first: serde_json::Value =
            serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let address = first["url"].as_str().unwrap().trim_start_matches("http://").replace('/', "");
        Self { child, address, lines }
    }

    /// Reads what it prints until a build has a diagnostic with this code.
    fn prints(&mut self, code: &str) {
        assert!(self.lines.any(|line| line.unwrap().contains(&format!("\"code\":\"{code}\""))));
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
fn a_wrong_figure_is_marked_on_the_page_as_typed_until_it_is_mended() {
    let project = Project::small();
    project.essay("First, Report #001 has 3 improved.");
    let server = Server::start(&project);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.get("/writing/a/").contains("location.reload"));

    project.essay("Second, Report #001 has 4 improved.");
    let page = server.wait_for("/writing/a/", "Report 001 has 3 improved, not 4");
    assert!(page.contains("Second,") && page.contains("not 4\">4"), "{page}");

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

#[test]
fn warnings_show_beside_the_new_page_and_in_the_terminal() {
    let project = Project::small();
    project.configure("strict = false");
    project.essay("First.");
    let mut server = Server::start(&project);
    assert!(!server.get("/writing/a/").contains("driftpress-warnings"));

    project.essay("Second, it rose by 0.42 <b>again</b>.");
    let page = server.wait_for("/writing/a/", "1 warning, 1 on this page");
    let (text, panel) = page.split_once("<details id=\"driftpress-warnings\"").unwrap();
    assert!(text.contains("Second,") && !page.contains("driftpress-errors"));
    assert!(panel.contains("unchecked-figure") && panel.contains("&lt;b&gt;again"));
    assert!(server.get("/").contains(">1 warning</summary>"));
    server.prints("unchecked-figure");
}

#[test]
fn a_fault_in_a_page_that_nobody_opened_shows_too() {
    let project = Project::small();
    let mut server = Server::start(&project);
    project.write("templates/skill.html", "<a href=\"/nowhere/\">Lost</a>");
    server.wait_for("/", "broken-link");
    server.prints("broken-link");

    project.write("templates/skill.html", "<p>Whole</p>");
    server.wait_for("/skills/alpha/", "Whole");
    assert!(server.lines.any(|line| line.unwrap().contains("\"diagnostics\":[]")));
    project.write("templates/skill.html", "{{ no_such_thing }}");
    assert!(server.wait_for("/skills/alpha/", "no_such_thing").contains("Whole"));
}

#[test]
fn receipts_are_verified_again_when_they_or_the_configuration_change() {
    let project = Project::small();
    project.essay("First.");
    let server = Server::start(&project);
    project.edit("receipts/new/alpha.json", "1.0.0", "7.0.0");
    server.wait_for("/", "hash-mismatch");
    project.edit("receipts/new/alpha.json", "7.0.0", "1.0.0");
    project.essay("Second.");
    assert!(!server.wait_for("/writing/a/", "Second.").contains("hash-mismatch"));

    project.write("receipts/extra/broken.json", "{");
    server.wait_for("/", "broken.json");
    project.configure("ignore = [\"extra\"]");
    project.essay("Third.");
    assert!(!server.wait_for("/writing/a/", "Third.").contains("broken.json"));
}

#[cfg(unix)]
#[test]
fn what_a_symbolic_link_leads_to_is_watched() {
    let project = Project::small();
    let page = |text: &str| format!("+++\ntitle = \"Linked\"\n+++\n{text}\n");
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(project.path(target), project.path(name)).unwrap();
    };
    project.essay("Plain.");
    project.write("notes/deep/b.md", page("First."));
    project.write("NOTES.md", page("First."));
    project.write("elsewhere/d.md", page("First."));
    link("notes/deep/b.md", "reports/essays/b.md");
    link("NOTES.md", "reports/essays/c.md");
    link("elsewhere", "reports/pages");
    std::fs::rename(project.path("receipts/new/alpha.json"), project.path("notes/a.json")).unwrap();
    link("notes/a.json", "receipts/new/alpha.json");
    link("notes/later.md", "reports/essays/later.md");
    let server = Server::start(&project);

    project.write("notes/later.md", page("Late."));
    server.wait_for("/writing/later/", "Late.");
    for (target, address) in
        [("notes/deep/b.md", "/writing/b/"), ("NOTES.md", "/writing/c/"), ("elsewhere/d.md", "/d/")]
    {
        project.write(target, page("Second."));
        server.wait_for(address, "Second.");
        // As an editor saves: into a new file, which then takes the old one's place.
        project.write("saved", page("Third."));
        std::fs::rename(project.path("saved"), project.path(target)).unwrap();
        server.wait_for(address, "Third.");
    }
    // As Git leaves a branch and comes back to it.
    std::fs::rename(project.path("notes/deep"), project.path("gone")).unwrap();
    server.wait_for("/", "leads nowhere");
    project.write("notes/deep/b.md", page("Fourth."));
    server.wait_for("/writing/b/", "Fourth.");
    project.edit("notes/a.json", "1.0.0", "7.0.0");
    server.wait_for("/", "hash-mismatch");
}
