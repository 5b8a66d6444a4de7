//! `driftpress.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;

use super::{Inline, toml_text};
use crate::diagnostic::{Code, Diagnostic};
use crate::reading::Label;
use crate::source::Source;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub title: String,
    pub base_url: BaseUrl,
    /// The configured base URL, when the command line overrides it.
    #[serde(skip)]
    pub published_at: Option<BaseUrl>,
    pub description: Option<Inline>,
    pub author: Option<String>,
    /// Shown on every page.
    pub notice: Option<String>,
    pub receipts: Option<String>,
    pub output: Option<String>,
    #[serde(default)]
    pub strict: bool,
    /// The judge that tallies are comparable under.
    pub judge: Option<String>,
    /// Names with digits in them that are not figures.
    #[serde(default)]
    pub names: Vec<String>,
    pub per_page: Option<NonZeroUsize>,
    #[serde(default)]
    pub vocabulary: BTreeMap<Label, Vec<String>>,
    /// From an old address to a new one.
    #[serde(default)]
    pub redirects: BTreeMap<String, Spanned<String>>,
    /// From a skill to the model that its short badge is about.
    #[serde(default)]
    pub badges: BTreeMap<String, Spanned<String>>,
}

impl Config {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        if let Some(conflict) = source.conflict(Code::InvalidConfig) {
            return Err(conflict);
        }
        let mut config: Self = toml_text::parse(source, 0..source.text.len(), Code::InvalidConfig)?;
        for folder in [&mut config.receipts, &mut config.output].into_iter().flatten() {
            *folder = folder.replace('\\', "/");
        }
        Ok(config)
    }

    /// The path that `url` has below the site's root, if it points into the site.
    pub fn own_path<'a>(&self, url: &'a str) -> Option<&'a str> {
        // One base may lie below the other, and then it is the one that is meant.
        let bases = self.published_at.iter().chain([&self.base_url]);
        bases.filter_map(|base| base.strip(url)).min_by_key(|path| path.len())
    }
}

/// An absolute http(s) URL that ends in a slash.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(String);

impl BaseUrl {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The path from the host's root: `/`, or `/sub/`.
    pub fn path(&self) -> &str {
        let rest = without_scheme(&self.0).unwrap_or_default();
        rest.find('/').map_or("/", |slash| &rest[slash..])
    }

    fn strip<'a>(&self, url: &'a str) -> Option<&'a str> {
        let base = without_scheme(&self.0)?.trim_end_matches('/');
        let (start, rest) = without_scheme(url)?.split_at_checked(base.len())?;
        let at_boundary = rest.is_empty() || rest.starts_with(['/', '#', '?']);
        (start.eq_ignore_ascii_case(base) && at_boundary).then(|| rest.trim_start_matches('/'))
    }
}

fn without_scheme(url: &str) -> Option<&str> {
    let rest = ["https://", "http://", "//"].iter().find_map(|scheme| url.strip_prefix(scheme))?;
    Some(rest.strip_prefix("www.").unwrap_or(rest))
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let has_host = text.starts_with("http")
            && without_scheme(text).is_some_and(|rest| rest.starts_with(|c| c != '/'));
        if !has_host
            || text
                .contains(|c: char| c.is_whitespace() || c.is_control() || "?#\"'<>\\".contains(c))
        {
            return Err(
                "a base URL looks like https://example.org/ or https://example.org/sub/".to_owned()
            );
        }
        Ok(Self(format!("{}/", text.trim_end_matches('/'))))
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
    fn a_url_is_inside_the_site_only_at_a_path_boundary() {
        let base: BaseUrl = "https://example.org/sub".parse().unwrap();
        assert_eq!((base.as_str(), base.path()), ("https://example.org/sub/", "/sub/"));
        assert_eq!(base.strip("http://www.example.org/sub/reports/"), Some("reports/"));
        assert_eq!(base.strip("https://example.org/sub"), Some(""));
        assert_eq!(base.strip("https://example.org/subway/"), None);
        assert!("example.org".parse::<BaseUrl>().is_err());
    }
}
