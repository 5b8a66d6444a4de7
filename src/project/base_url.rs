//! The URL at which the site is served, such as `https://example.org/evals/`.

use std::borrow::Cow;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;

/// An absolute http(s) URL that ends in a slash.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl {
    /// Pages show this spelling. A feed's ids start with it, and readers compare those as text.
    as_typed: String,
    url: Url,
}

impl BaseUrl {
    pub fn as_str(&self) -> &str {
        &self.as_typed
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The path from the host's root, percent-encoded: `/`, or `/sub/`.
    pub fn path(&self) -> &str {
        self.url.path()
    }

    /// The same path as a folder's name: empty, or `sub/`.
    pub fn folder(&self) -> String {
        decoded_path(&self.url)
    }

    /// The decoded path that `url` has below this base, if it lies there. `http` or `https`, a
    /// leading `www.` and the case of the base's letters make no difference.
    pub fn path_below(&self, url: &Url) -> Option<String> {
        if server(url) != server(&self.url) {
            return None;
        }
        let (folder, path) = (self.folder(), decoded_path(url));
        if path.eq_ignore_ascii_case(folder.trim_end_matches('/')) {
            return Some(String::new());
        }
        let (start, rest) = path.split_at_checked(folder.len())?;
        start.eq_ignore_ascii_case(&folder).then(|| rest.to_owned())
    }
}

fn server(url: &Url) -> (Option<&str>, Option<u16>) {
    let host = url.host_str().map(|host| host.strip_prefix("www.").unwrap_or(host));
    (host, url.port())
}

pub(super) fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// A URL's path as a file server reads it: `/a//caf%C3%A9/` is `a/café/`.
pub(super) fn decoded_path(url: &Url) -> String {
    let segments = url.path_segments().into_iter().flatten().filter(|segment| !segment.is_empty());
    let names: Vec<Cow<str>> =
        segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy()).collect();
    let mut path = names.join("/");
    if !path.is_empty() && url.path().ends_with('/') {
        path.push('/');
    }
    path
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "a base URL looks like https://example.org/ or https://example.org/sub/";
        let as_typed = format!("{}/", text.trim_end_matches('/'));
        let url = Url::parse(&as_typed).map_err(|error| format!("{FORM} ({error})"))?;
        // The parser forgives slips such as `https:example.org`, but pages get the text as typed.
        let has_two_slashes = text.contains("://") && !text.contains(":///");
        let is_plain = !text
            .contains(|c: char| c.is_whitespace() || c.is_control() || "?#\"'<>\\".contains(c));
        if is_web(&url) && has_two_slashes && is_plain {
            Ok(Self { as_typed, url })
        } else {
            Err(FORM.to_owned())
        }
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_keeps_its_spelling_and_gains_a_slash() {
        let base: BaseUrl = "https://Example.org/café".parse().unwrap();
        assert_eq!(base.as_str(), "https://Example.org/café/");
        assert_eq!((base.path(), &*base.folder()), ("/caf%C3%A9/", "café/"));
    }

    #[test]
    fn only_a_plain_web_address_is_a_base() {
        for text in [
            "",
            "example.org",
            "//example.org",
            "https://",
            "https:example.org",
            "https:///sub",
            "ftp://example.org",
            "https://example.org/?a",
            "https://example.org/a b",
            "https://example.org:port/",
        ] {
            assert!(text.parse::<BaseUrl>().is_err(), "{text}");
        }
    }
}
