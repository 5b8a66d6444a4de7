//! The time from saving an essay until `serve` answers with its new page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use simulator::bulk::{ESSAY, essay};

use crate::{Result, binary};

const ENDINGS: [&str; 5] = ["Alder.", "Birch.", "Cedar.", "Damson.", "Elder."];
const PATIENCE: Duration = Duration::from_secs(120);

/// Stops the server however the timing ends.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// One time for each of several saves.
pub fn seconds(root: &Path) -> Result<Vec<f64>> {
    let mut command = Command::new(binary()?);
    command.args(["serve", "--port", "0", "--format", "json"]).current_dir(root);
    let mut server = Server(command.env("TMPDIR", root).stdout(Stdio::piped()).spawn()?);
    // It prints a line each time that it has checked the whole site.
    let mut lines = BufReader::new(server.0.stdout.take().ok_or("no stdout")?).lines();
    let first: serde_json::Value = serde_json::from_str(&lines.next().ok_or("`serve` ended")??)?;
    let url = first["url"].as_str().ok_or_else(|| format!("`serve` said {first}"))?;
    let address = url.trim_start_matches("http://").trim_end_matches('/');

    let mut seconds = Vec::new();
    for ending in ENDINGS {
        let start = Instant::now();
        std::fs::write(root.join(ESSAY.0), essay(ending))?;
        while !get(address, ESSAY.1)?.contains(&format!("{ending}</p>")) {
            if start.elapsed() > PATIENCE {
                return Err("`serve` never showed the new essay".into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        seconds.push(start.elapsed().as_secs_f64());
        lines.next().ok_or("`serve` ended")??;
    }
    Ok(seconds)
}

fn get(address: &str, path: &str) -> Result<String> {
    let (mut stream, mut response) = (TcpStream::connect(address)?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut response)?;
    Ok(response)
}
