//! Where a link leads.

use percent_encoding::percent_decode_str;

use super::{Config, PageKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// An address below the site's root, without `index.html`, and the `?query` or `#anchor` after it.
    Internal { address: String, tail: String },
    /// A web page outside the site.
    External,
    /// `mailto:` and the like.
    Other,
}

impl Target {
    /// Resolves a link on the page at `address`. A path that starts with `/` starts at the site's
    /// root, whatever sub-path the site is served under.
    pub fn of(url: &str, address: &str, config: &Config) -> Self {
        let url = url.trim();
        let scheme = url.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        let scheme = scheme.filter(|scheme| {
            scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        });
        let (start, url) = match (config.own_path(url), scheme.as_deref()) {
            (Some(path), _) => ("", path),
            (None, Some("http" | "https")) => return Self::External,
            _ if url.starts_with("//") => return Self::External,
            (None, Some(_)) => return Self::Other,
            _ if url.starts_with('/') => ("", url),
            _ if url.is_empty() || url.starts_with(['#', '?']) => (address, url),
            _ => (&address[..address.rfind('/').map_or(0, |slash| slash + 1)], url),
        };
        let (path, tail) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        let address =
            normalized(&format!("{start}{}", percent_decode_str(path).decode_utf8_lossy()));
        let address = match address.strip_suffix("index.html") {
            Some(folder) if folder.is_empty() || folder.ends_with('/') => folder.to_owned(),
            _ => address,
        };
        Self::Internal { address, tail: tail.to_owned() }
    }

    /// Resolves a link in an author's Markdown, where a link to another source file leads to its page.
    pub fn authored(url: &str, page: &PageKind, config: &Config) -> Self {
        let folder = match page {
            PageKind::Report(id) => format!("reports/{id}/"),
            PageKind::Essay(_) => "reports/essays/".to_owned(),
            PageKind::Plain(_) | PageKind::Home => "reports/pages/".to_owned(),
        };
        if let Self::Internal { address, tail } = Self::of(url, &folder, config)
            && let Some(kind) = address.strip_prefix("reports/").and_then(PageKind::of_source)
        {
            return Self::Internal { address: kind.address(), tail };
        }
        Self::of(url, &page.address(), config)
    }

    pub fn anchor(&self) -> Option<String> {
        let Self::Internal { tail, .. } = self else { return None };
        anchor_of(tail)
    }
}

/// The id that a URL's `#anchor` asks for, unless it is the top of the page.
pub fn anchor_of(url: &str) -> Option<String> {
    let (_, anchor) = url.split_once('#').filter(|(_, anchor)| !matches!(*anchor, "" | "top"))?;
    Some(percent_decode_str(anchor).decode_utf8_lossy().into_owned())
}

fn normalized(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    let is_folder = matches!(path.rsplit('/').next(), Some("" | "." | ".."));
    parts.join("/") + if is_folder && !parts.is_empty() { "/" } else { "" }
}
