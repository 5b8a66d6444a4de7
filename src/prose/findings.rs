//! What checking a text gives.

use std::iter::Sum;
use std::ops::Range;

use super::extract::{Link, Syntax};
use crate::diagnostic::Diagnostic;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub checked: usize,
    pub attributed: usize,
    pub unchecked: usize,
    /// Comparisons, ranks and quantifiers that may be claims, and that nothing checks.
    pub unread: usize,
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self {
            checked: a.checked + b.checked,
            attributed: a.attributed + b.attributed,
            unchecked: a.unchecked + b.unchecked,
            unread: a.unread + b.unread,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// Bound to the fact with this key.
    Checked { key: String, agrees: bool },
    /// With the reason; none for a link to its source.
    Attributed(Option<String>),
}

/// A figure that is accounted for.
#[derive(Debug, Clone)]
pub struct Figure {
    pub standing: Standing,
    /// Its text in the source.
    pub span: Range<usize>,
    /// How its link was written, and where. None for an unmarked figure.
    pub link: Option<(Syntax, Range<usize>)>,
    /// Whether it is in the text of a link that is no citation.
    pub linked: bool,
    /// Whether it is in an attribute, such as a `title`, and not in the running text.
    pub is_in_tooltip: bool,
    /// The sentence around it, cut short if it is long.
    pub sentence: String,
}

#[derive(Debug, Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// An error for each figure that could not be checked because its fact may be faulty.
    pub blocked: Vec<Diagnostic>,
    pub counts: Counts,
    /// In order of their place in the source.
    pub figures: Vec<Figure>,
    /// The keys of the other counts that figures were held against, as in "6 of the 9 that cleared".
    pub counts_beside: Vec<String>,
    /// The links and images that are no citations.
    pub references: Vec<Link>,
    /// The keys that the words around a place could cite, likeliest first, if that was asked.
    pub keys: Vec<String>,
}
