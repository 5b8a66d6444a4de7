//! Where a link leads: to an address in the site, to another web page, or to neither.
//!
//! An *address* is a page's path below the site's root, decoded and without `index.html`. On the
//! page at `writing/a/`, the link `../../reports/7/index.html#rule` leads to the address
//! `reports/7/` and the anchor `rule`.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use url::{ParseError, Position, Url};

use super::base_url::{decoded_path, is_web};
use super::{Config, PageKind};

/// Relative links are resolved as if the site stood at the root of this host, which cannot exist.
/// So `/` and `..` stop at the site's root, whatever sub-path it is served under.
static SITE_ROOT: LazyLock<Url> =
    LazyLock::new(|| Url::parse("https://site.invalid/").expect("valid"));

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Internal {
        address: String,
        /// The `?query` and `#anchor`, as they stand in a URL.
        tail: String,
        /// The id that the page must have.
        anchor: Option<String>,
    },
    /// A web page outside the site.
    External,
    /// `mailto:` and the like.
    Other,
}

impl Target {
    /// Resolves a link on the page at `address`. A path that starts with `/` starts at the site's
    /// root, whatever sub-path the site is served under.
    pub fn of(link: &str, address: &str, config: &Config) -> Self {
        let link = link.trim();
        let url = match Url::parse(link) {
            Err(ParseError::RelativeUrlWithoutBase) => page_url(address).join(link),
            absolute => absolute,
        };
        // Only a host or a port can be malformed, as in `http://localhost:PORT/`.
        let Ok(url) = url else { return Self::External };
        if !is_web(&url) {
            return Self::Other;
        }
        if url.host() == SITE_ROOT.host() {
            return Self::internal(&decoded_path(&url), &url);
        }
        // One base may lie below the other, and then it is the one that is meant.
        let bases = config.published_at.iter().chain([&config.base_url]);
        match bases.filter_map(|base| base.path_below(&url)).min_by_key(String::len) {
            Some(path) => Self::internal(&path, &url),
            None => Self::External,
        }
    }

    /// Resolves a link in an author's Markdown, where a link to another source file leads to its page.
    pub fn authored(link: &str, page: &PageKind, config: &Config) -> Self {
        let target = Self::of(link, &page.address(), config);
        match Self::source(link, page, config).as_deref().and_then(PageKind::of_source) {
            Some(linked) => target.at(&linked.address()),
            None => target,
        }
    }

    /// The path in the project that a link on `page` names, when it is read as GitHub reads it.
    pub fn file(link: &str, page: &PageKind, config: &Config) -> Option<String> {
        match Self::of(link, &format!("reports/{}", page.source()), config) {
            Self::Internal { address, .. } => Some(address),
            Self::External | Self::Other => None,
        }
    }

    /// The same path, if it is below `reports/`, and without that.
    pub fn source(link: &str, page: &PageKind, config: &Config) -> Option<String> {
        Self::file(link, page, config)?.strip_prefix("reports/").map(str::to_owned)
    }

    /// The same query and anchor at another address.
    pub fn at(self, address: &str) -> Self {
        match self {
            Self::Internal { tail, anchor, .. } => {
                Self::Internal { address: address.to_owned(), tail, anchor }
            }
            outside => outside,
        }
    }

    /// Resolves a link in a finished page. A browser takes a leading `/` from the host's root, so
    /// under a sub-path such a link can miss the site. Then there is no target.
    pub fn rendered(link: &str, address: &str, config: &Config) -> Option<Self> {
        if !link.starts_with('/') || link.starts_with("//") {
            return Some(Self::of(link, address, config));
        }
        let url = config.base_url.url().join(link).ok()?;
        Some(Self::internal(&config.base_url.path_below(&url)?, &url))
    }

    fn internal(path: &str, url: &Url) -> Self {
        Self::Internal {
            address: address_of(path).to_owned(),
            tail: url[Position::AfterPath..].to_owned(),
            anchor: url.fragment().and_then(anchor_of),
        }
    }
}

fn page_url(address: &str) -> Url {
    let mut url = SITE_ROOT.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.extend(address.split('/'));
    }
    url
}

/// The id that the part of a URL after `#` asks for, unless it asks for the top of the page.
pub fn anchor_of(fragment: &str) -> Option<String> {
    match fragment {
        "" | "top" => None,
        _ => Some(percent_decode_str(fragment).decode_utf8_lossy().into_owned()),
    }
}

/// The file that serves an address.
pub fn file_of(address: &str) -> String {
    if address.is_empty() || address.ends_with('/') {
        [address, "index.html"].concat()
    } else {
        address.to_owned()
    }
}

/// The address at which a file is served.
pub fn address_of(file: &str) -> &str {
    match file.strip_suffix("index.html") {
        Some(folder) if folder.is_empty() || folder.ends_with('/') => folder,
        _ => file,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config() -> Config {
        toml::from_str("title = 'Test'\nbase_url = 'https://example.org/sub'").unwrap()
    }

    fn shown(target: Target) -> String {
        match target {
            Target::Internal { address, tail, .. } => format!("/{address}{tail}"),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn a_link_leads_where_a_browser_would_go() {
        for (link, expected) in [
            ("", "/writing/100% é/"),
            ("#here", "/writing/100% é/#here"),
            ("plot%201.png?v=2", "/writing/100% é/plot 1.png?v=2"),
            (" ../b/index.html#c ", "/writing/b/#c"),
            ("..\\b\\", "/writing/b/"),
            ("../../../../reports//7/.", "/reports/7/"),
            ("/reports/7", "/reports/7"),
            ("https://example.org/sub", "/"),
            ("HTTP://www.Example.org:80/Sub/reports/#a", "/reports/#a"),
            ("//example.org/sub/r/", "/r/"),
            ("https://example.org/subway/", "External"),
            ("https://example.org/sub/../other/", "External"),
            ("https://example.org:8443/sub/", "External"),
            ("//example.com/sub/", "External"),
            ("http://localhost:PORT/", "External"),
            ("mailto:a@example.org", "Other"),
            ("fig:7/tally", "Other"),
        ] {
            assert_eq!(shown(Target::of(link, "writing/100% é/", &config())), expected, "{link}");
        }
    }

    #[test]
    fn an_anchor_is_decoded_and_the_top_needs_no_id() {
        for (link, expected) in [("#é", Some("é")), ("#%C3%A9", Some("é")), ("#top", None)] {
            let Target::Internal { anchor, .. } = Target::of(link, "", &config()) else { panic!() };
            assert_eq!(anchor.as_deref(), expected);
        }
    }

    #[test]
    fn in_a_finished_page_a_leading_slash_is_the_root_of_the_host() {
        let resolved = |link| Target::rendered(link, "writing/a/", &config()).map(shown);
        assert_eq!(resolved("/sub/reports/").as_deref(), Some("/reports/"));
        assert_eq!(resolved("/sub").as_deref(), Some("/"));
        assert_eq!((resolved("/reports/"), resolved("/subway/")), (None, None));
    }
}
