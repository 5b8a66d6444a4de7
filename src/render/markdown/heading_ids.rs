//! The anchors of headings.

use std::collections::HashSet;

use crate::project::PageKind;

/// The ids that the built-in templates give their own sections on a report's page.
const REPORT_IDS: [&str; 8] =
    ["main", "results", "charts", "cases", "cautions", "rule", "record", "amendments"];

pub struct HeadingIds {
    taken: HashSet<String>,
    repeats: usize,
}

impl HeadingIds {
    pub fn new(page: &PageKind) -> Self {
        let reserved = if page.report().is_some() { &REPORT_IDS[..] } else { &REPORT_IDS[..1] };
        Self { taken: reserved.iter().map(|id| (*id).to_owned()).collect(), repeats: 0 }
    }

    /// A heading's words in lower case with hyphens between them, and a number if that is taken.
    pub fn for_heading(&mut self, text: &str) -> String {
        let kept: String = text
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric() || c.is_whitespace() || *c == '-')
            .collect();
        let base = kept.split_whitespace().collect::<Vec<_>>().join("-");
        let mut id = base.clone();
        while id.is_empty() || !self.taken.insert(id.clone()) {
            self.repeats += 1;
            id = format!("{base}-{}", self.repeats);
        }
        id
    }
}
