//! Answers requests from the last good build, with any errors laid over it.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response};
use url::Url;

use crate::files::stays_inside;
use crate::project::file_of;
use crate::text::escape_html;

/// Where a page asks whether there is a newer build.
const STATE: &str = "/.driftpress-state";
const SHOWN_ERRORS: usize = 50;
const NO_SITE: &str = "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>No site yet</title><body></body></html>";

pub struct Preview {
    folder: PathBuf,
    builds: u64,
    errors: Vec<String>,
}

fn response(
    status: u16,
    headers: &[(&str, &str)],
    body: impl Into<Vec<u8>>,
) -> Response<Cursor<Vec<u8>>> {
    let headers = headers
        .iter()
        .chain(&[("Cache-Control", "no-store")])
        .filter_map(|(name, value)| Header::from_bytes(*name, *value).ok());
    headers.fold(
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX),
        Response::with_header,
    )
}

/// A page elsewhere could point a name of its own at this port, and read the drafts.
fn is_for_loopback(request: &Request) -> bool {
    let Some(host) = request.headers().iter().find(|header| header.field.equiv("Host")) else {
        return true;
    };
    Url::parse(&format!("http://{}", host.value))
        .is_ok_and(|url| matches!(url.host_str(), Some("127.0.0.1" | "localhost")))
}

impl Preview {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), builds: 0, errors: Vec::new() }
    }

    pub fn update(&mut self, errors: impl Iterator<Item = String>) {
        self.builds += 1;
        self.errors = errors.take(SHOWN_ERRORS).collect();
    }

    /// Differs for every build, also after a restart.
    fn state(&self) -> String {
        format!("{}-{}", std::process::id(), self.builds)
    }

    pub fn respond(&self, request: &Request) -> Response<Cursor<Vec<u8>>> {
        if !is_for_loopback(request) {
            return response(403, &[], "This preview answers only to 127.0.0.1 and localhost.\n");
        }
        let Ok(url) = Url::parse(&format!("http://localhost{}", request.url())) else {
            return response(400, &[], "This is not an address.\n");
        };
        if url.path() == STATE {
            return response(200, &[("Content-Type", "text/plain")], self.state());
        }
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let file = file_of(path.strip_prefix('/').unwrap_or(&path));
        let read = |file: &str| {
            stays_inside(file).then(|| std::fs::read(self.folder.join(file)).ok()).flatten()
        };
        let html = [("Content-Type", "text/html; charset=utf-8")];
        match read(&file) {
            Some(page) if file.ends_with(".html") => response(200, &html, self.decorated(&page)),
            Some(bytes) => {
                let kind = mime_guess::from_path(&file).first_or_text_plain();
                let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
                response(200, &[("Content-Type", &format!("{kind}{charset}"))], bytes)
            }
            None if read(&format!("{file}/index.html")).is_some() => {
                response(302, &[("Location", &format!("{}/", url.path()))], "")
            }
            None => {
                response(404, &html, self.decorated(&read("404.html").unwrap_or(NO_SITE.into())))
            }
        }
    }

    fn decorated(&self, page: &[u8]) -> String {
        let mut extra = format!(
            "<script>setInterval(async () => {{ try {{ if (await (await fetch(\"{STATE}\")).text() !== \"{}\") location.reload() }} catch {{}} }}, 400)</script>",
            self.state()
        );
        if !self.errors.is_empty() {
            extra += &format!(
                "<div id=\"driftpress-errors\" role=\"alert\" style=\"position:fixed;inset:auto 0 0;z-index:9999;max-height:60vh;overflow:auto;\
                 padding:1rem 1.5rem;background:#1d1416;color:#ffe9e9;border-top:4px solid #ff6b6b;font:14px/1.5 ui-monospace,monospace\">\
                 <strong>The build failed. Behind this is the last good page.</strong>\
                 <pre style=\"font:inherit;white-space:pre;background:none;color:inherit;padding:0\">{}</pre></div>",
                escape_html(&self.errors.join("\n\n"))
            );
        }
        let mut page = String::from_utf8_lossy(page).into_owned();
        page.insert_str(page.rfind("</body>").unwrap_or(page.len()), &extra);
        page
    }
}
