//! Answers a request, by rendering the file that it asks for.

use std::io::Cursor;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response};
use url::Url;

use super::overlay::{self, STATE};
use super::preview::Shown;
use crate::cli::print::Printer;
use crate::project::file_of;

const NO_PAGE: &str = "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>No page yet</title><body></body></html>";

type Answer = Response<Cursor<Vec<u8>>>;

pub fn to(request: &Request, shown: &Shown, printer: &Printer) -> Answer {
    if !is_for_loopback(request) {
        return response(403, &[], "This preview answers only to 127.0.0.1 and localhost.\n");
    }
    let Ok(url) = Url::parse(&format!("http://localhost{}", request.url())) else {
        return response(400, &[], "This is not an address.\n");
    };
    if url.path() == STATE {
        return response(200, &[("Content-Type", "text/plain")], shown.state());
    }
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let file = file_of(path.strip_prefix('/').unwrap_or(&path));
    let page = |status, html: &[u8]| {
        let headers = [("Content-Type", "text/html; charset=utf-8")];
        response(status, &headers, overlay::add_to(html, &file, shown, printer))
    };
    let index = format!("{file}/index.html");
    match shown.render(&file) {
        Some(Ok(html)) if file.ends_with(".html") => page(200, &html),
        Some(Ok(bytes)) => {
            let kind = mime_guess::from_path(&file).first_or_text_plain();
            let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
            response(200, &[("Content-Type", &format!("{kind}{charset}"))], bytes)
        }
        // Rendering the whole site finds the same error, which then shows over this page.
        Some(Err(_)) => page(500, NO_PAGE.as_bytes()),
        None if shown.newest.as_ref().is_some_and(|edition| edition.has(&index)) => {
            response(302, &[("Location", &format!("{}/", url.path()))], "")
        }
        None => page(404, &shown.render("404.html").and_then(Result::ok).unwrap_or(NO_PAGE.into())),
    }
}

fn response(status: u16, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Answer {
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
