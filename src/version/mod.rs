//! Published versions of reports, and the differences between them.

mod base;
mod chain;
mod cited;
pub mod diff;
mod expression;
mod git;
mod history;
mod keys;
mod ledger;
mod meaning;
mod old_formats;
mod published;
mod record;
mod repair;
mod snapshot;
mod text;
mod unchanged;

use std::fmt;
use std::str::FromStr;

pub use base::Base;
pub use chain::{FrozenTexts, frozen_texts};
pub use cited::Citations;
pub use history::{Caveat, History};
pub use keys::in_words;
pub use ledger::{Cited, Histories, Ledger};
pub use published::verdicts;
pub use record::Record;
pub use repair::bring_back_report;
pub use snapshot::{Change, Snapshot};
pub use text::{Superseded, TextChange, text_changes};

/// Numbers with dots between them, compared by component.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(Vec<u16>);

impl Version {
    pub fn first() -> Self {
        Self(vec![1, 0])
    }

    pub fn next(&self) -> Self {
        Self(vec![self.0[0], self.0[1].saturating_add(1)])
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
        let parts: Option<Vec<u16>> =
            text.strip_prefix(['v', 'V']).unwrap_or(text).split('.').map(digits).collect();
        let mut parts =
            parts.filter(|parts| parts.len() <= 4).ok_or("a version looks like 1.2 or 1.0.1")?;
        // 1, 1.0 and 1.0.0 are one version.
        let significant = parts.iter().rposition(|part| *part != 0).map_or(0, |last| last + 1);
        parts.resize(significant.max(2), 0);
        Ok(Self(parts))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(u16::to_string).collect::<Vec<_>>().join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_by_component() {
        let version = |text: &str| text.parse::<Version>().unwrap();
        assert!(version("1.0") < version("1.0.1") && version("1.9") < version("v1.10"));
        assert_eq!([version("1"), version("1.0.0")], [Version::first(), Version::first()]);
        assert_eq!(version("1.9.3").next().to_string(), "1.10");
        assert!(["", "1.", "one", "../1"].iter().all(|text| text.parse::<Version>().is_err()));
    }
}
