//! The edits that correct a figure or link it, and touch no other byte.

use std::ops::Range;

use super::agree::Correction;
use super::binding::Binding;
use super::pass::Pass;
use crate::edit::{Action, Edit, REASON, Remedy};
use crate::fact::Fact;
use crate::prose::extract::{Block, Format, Link};
use crate::prose::scan::Passage;

impl Format {
    /// What stands before and after a figure to cite a key, or else to give a reason.
    pub(super) fn around(self, key: Option<&str>, reason: &str) -> Option<[String; 2]> {
        let span = |fig| [format!("<span data-fig={fig}>"), "</span>".into()];
        Some(match (self, key) {
            (Self::Plain, _) => return None,
            (Self::Markdown, Some(key)) => ["[".into(), format!("](fig:{key})")],
            (Self::Markdown, None) => ["[".into(), format!("](fig:none \"{reason}\")")],
            (Self::Html, Some(key)) => span(format!("\"{key}\"")),
            (Self::Html, None) => span(format!("\"none\" title=\"{reason}\"")),
        })
    }
}

impl Pass<'_> {
    /// Corrections to a block as edits to its source. Nothing if one would swallow markup.
    pub(super) fn corrections(&self, block: &Block, corrections: &[Correction]) -> Vec<Edit> {
        let edit = |(range, text): &Correction| {
            let (old, span) = (&block.text[range.clone()], block.span(range.clone()));
            let raw = self.prose.source.text.get(span.clone())?;
            // One character may be an entity or an escape, and a phrase may be wrapped.
            let same_words = raw.split_whitespace().eq(old.split_whitespace());
            let whole = old.chars().count() == 1
                && (raw.starts_with('\\') || (raw.starts_with('&') && raw.len() < 12));
            (same_words || whole).then(|| Edit { span, text: text.clone() })
        };
        corrections.iter().map(edit).collect::<Option<_>>().unwrap_or_default()
    }

    /// Makes some tokens a link to a key, or else to `fig:none`. It has no edits where no link can stand.
    pub fn link(&self, passage: &Passage, tokens: Range<usize>, key: Option<&str>) -> Action {
        let (block, range) = (passage.block, passage.tokens.range(tokens));
        let span = block.span(range.clone());
        let overlaps = |other: &Range<usize>| other.start < range.end && range.start < other.end;
        let is_plain =
            |raw: &str| !raw.contains(['<', '>', '[', ']', '*', '`', '|']) && !raw.contains("://");
        let is_free = !block.is_tooltip
            && !block.takes_no_tags
            && span.start >= self.prose.body
            && !block.links.iter().map(|it| &it.range).chain(&block.code).any(overlaps)
            && self.prose.source.text.get(span.clone()).is_some_and(is_plain);
        let insert = |(at, text)| Edit { span: at..at, text };
        let edits = match self.format_of(passage).around(key, REASON) {
            Some(around) if is_free => {
                [span.start, span.end].into_iter().zip(around).map(insert).collect()
            }
            _ => Vec::new(),
        };
        Action::new(key.map_or(Remedy::Attribute, |_| Remedy::Cite), key, String::new(), edits)
    }

    /// Makes a figure cite another fact. A citation can only if its key is written in its link.
    pub(super) fn cite_instead(&self, remedy: Remedy, bound: &Binding, fact: &Fact) -> Action {
        let relink = |link: &Link| {
            let old = link.citation()?.split('?').next()?;
            let raw = self.prose.source.text.get(link.origin.clone())?;
            let start = link.origin.start + raw.rfind(old)?;
            Some(Edit { span: start..start + old.len(), text: fact.key.clone() })
        };
        let edits = match bound.link {
            Some(link) => relink(link).into_iter().collect(),
            None => self.link(bound.own.passage, bound.tokens.clone(), Some(&fact.key)).edits,
        };
        Action::new(remedy, Some(&fact.key), fact.in_words(), edits)
    }
}
