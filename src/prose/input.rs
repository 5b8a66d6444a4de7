//! What is checked, and how strictly.

use super::extract::Format;
use crate::project::{Config, Inline, Page, PageKind, Subjects};
use crate::source::Source;
use crate::version::Version;

/// A text to check.
pub struct Prose<'a> {
    pub source: &'a Source,
    pub format: Format,
    pub inlines: Vec<&'a Inline>,
    /// The offset at which its body starts.
    pub body: usize,
    /// The page that its links are relative to, and whose report is its own.
    pub page: &'a PageKind,
    /// For a frozen text, the version of its own report that it speaks of.
    pub as_of: Option<&'a Version>,
}

impl<'a> From<&'a Page> for Prose<'a> {
    fn from(page: &'a Page) -> Self {
        Self {
            source: &page.source,
            format: Format::Markdown,
            inlines: page.inlines().collect(),
            body: page.body,
            page: &page.kind,
            as_of: None,
        }
    }
}

/// Which warnings are errors.
#[derive(Debug, Clone, Copy, Default)]
pub struct Strictness {
    /// A number that nothing checks.
    pub numbers: bool,
    /// A citation whose words only suggest another subject.
    pub subjects: bool,
}

impl Strictness {
    pub fn of(config: &Config) -> Self {
        Self { numbers: config.strict, subjects: config.subjects == Subjects::Strict }
    }
}
