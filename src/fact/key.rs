//! The spelling of keys. A key is taken apart here, to find its fact, and nowhere else.

use super::value::Part;

/// A key as someone typed it. `7@1.1/tally/mixed` has the owner `7`, the version `1.1` and the
/// rest `/tally/mixed`.
#[derive(Debug, Clone, Copy)]
pub struct Key<'k> {
    /// A report's id, or `r` or `site`.
    pub owner: &'k str,
    pub version: Option<&'k str>,
    rest: &'k str,
}

impl<'k> Key<'k> {
    pub fn parse(text: &'k str) -> Self {
        let (first, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
        match first.split_once('@') {
            Some((owner, version)) => Self { owner, version: Some(version), rest },
            None => Self { owner: first, version: None, rest },
        }
    }

    /// The same key in the report as it stands.
    pub fn current(self) -> String {
        self.under_owner(self.owner)
    }

    /// The same key in a published version.
    pub fn in_version(self, version: impl std::fmt::Display) -> String {
        format!("{}@{version}{}", self.owner, self.rest)
    }

    /// The same key in another report.
    pub fn under_owner(self, owner: &str) -> String {
        format!("{owner}{}", self.rest)
    }

    /// For a key such as `r/5d537a57/lift`, the digits of the hash.
    pub fn receipt(self) -> Option<&'k str> {
        if self.owner == "r" { self.rest.split(['/', '#']).nth(1) } else { None }
    }

    /// For a key such as `site@2026-10-07/reports`, its day.
    pub fn day(self) -> Option<chrono::NaiveDate> {
        self.version.filter(|_| self.owner == "site")?.parse().ok()
    }

    /// The start that all facts of the same report, version or receipt share.
    pub fn root(self) -> String {
        match (self.receipt(), self.version) {
            (Some(hash), _) => format!("r/{hash}"),
            (None, Some(version)) => format!("{}@{version}", self.owner),
            (None, None) => self.owner.to_owned(),
        }
    }

    /// The key without `segment`, if that comes straight after the owner and is not its end.
    pub(super) fn without(self, segment: &str) -> Option<String> {
        let rest = self.rest.strip_prefix('/')?.strip_prefix(segment)?;
        let version = self.version.map(|version| format!("@{version}")).unwrap_or_default();
        rest.starts_with('/').then(|| format!("{}{version}{rest}", self.owner))
    }

    /// A key without its last segment.
    pub fn parent(text: &str) -> &str {
        text.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    /// A key that ends in the name of a part, such as `/sd`, as the whole's key and that part.
    pub fn whole_and_part(text: &str) -> Option<(&str, Part)> {
        let (whole, last) = text.rsplit_once('/')?;
        Some((whole, Part::from_name(last)?))
    }
}

/// Whether `key` is `prefix`, or below it.
pub fn is_under(key: &str, prefix: &str) -> bool {
    prefix.is_empty()
        || key.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The key itself, then each start of it that ends with a whole segment, longest first.
pub(super) fn prefixes(key: &str) -> impl Iterator<Item = &str> {
    let ends = key.rmatch_indices('/').map(|(end, _)| &key[..end]);
    [key].into_iter().chain(ends)
}
