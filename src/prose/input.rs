//! What is checked, and how strictly.

use std::ops::Range;

use chrono::NaiveDate;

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
    /// For an essay, the day that it speaks from.
    pub date: Option<NaiveDate>,
    /// Whether it is a page of the site, and so can have no `off` and `on` markers.
    pub is_page: bool,
    pub asked: Asked,
}

/// What is wanted of a text, beside what is wrong in it.
#[derive(Debug, Clone, Default)]
pub enum Asked {
    #[default]
    Nothing,
    /// The links that could be written in this part of it.
    Actions(Range<usize>),
    /// The keys that the words at this offset could cite.
    Keys(usize),
}

impl Asked {
    pub const ALL_ACTIONS: Self = Self::Actions(0..usize::MAX);
}

impl<'a> Prose<'a> {
    /// A text with no front matter.
    pub fn new(source: &'a Source, format: Format, page: &'a PageKind) -> Self {
        let (inlines, body, as_of, date, asked) = Default::default();
        Self { source, format, inlines, body, page, as_of, date, is_page: true, asked }
    }
}

impl<'a> From<&'a Page> for Prose<'a> {
    fn from(page: &'a Page) -> Self {
        Self {
            inlines: page.inlines().collect(),
            body: page.body,
            date: page.updated.or(page.date).filter(|_| matches!(page.kind, PageKind::Essay(_))),
            ..Self::new(&page.source, Format::Markdown, &page.kind)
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
