//! The edits that correct a figure or link it, and touch no other byte.

use std::ops::Range;

use super::agree::Correction;
use super::binding::Binding;
use super::pass::Pass;
use crate::edit::{Action, Edit, REASON, Remedy};
use crate::fact::Fact;
use crate::prose::extract::{Block, Format, Link};
use crate::prose::scan::Passage;

impl Pass<'_> {
    /// Corrections to a block as edits to its source. Nothing if one would swallow markup.
    pub(super) fn corrections(&self, block: &Block, corrections: &[Correction]) -> Vec<Edit> {
        let edit = |(range, text): &Correction| {
            let (old, span) = (&block.text[range.clone()], block.span(range.clone()));
            let raw = self.source.text.get(span.clone())?;
            // One character may be an entity or an escape, and a phrase may be wrapped.
            let same_words = raw.split_whitespace().eq(old.split_whitespace());
            let whole = old.chars().count() == 1
                && (raw.starts_with('\\') || (raw.starts_with('&') && raw.len() < 12));
            (same_words || whole).then(|| Edit { span, text: text.clone() })
        };
        corrections.iter().map(edit).collect::<Option<_>>().unwrap_or_default()
    }

    /// Makes some tokens a link to a key, or else to `fig:none`. Nothing where no link can stand.
    pub fn link(&self, passage: &Passage, tokens: Range<usize>, key: Option<&str>) -> Vec<Edit> {
        let (block, range) = (passage.block, passage.tokens.range(tokens));
        let span = block.span(range.clone());
        let overlaps = |other: &Range<usize>| other.start < range.end && range.start < other.end;
        let is_plain =
            |raw: &str| !raw.contains(['<', '>', '[', ']', '*', '`', '|']) && !raw.contains("://");
        let is_free = !block.is_tooltip
            && !block.takes_no_tags
            && span.start >= self.prose.body
            && !block.links.iter().map(|it| &it.range).chain(&block.code).any(overlaps)
            && self.source.text.get(span.clone()).is_some_and(is_plain);
        let around = match (self.format_of(passage), key) {
            _ if !is_free => return Vec::new(),
            (Format::Plain, _) => return Vec::new(),
            (Format::Markdown, Some(key)) => ["[".into(), format!("](fig:{key})")],
            (Format::Markdown, None) => ["[".into(), format!("](fig:none \"{REASON}\")")],
            (Format::Html, Some(key)) => [format!("<span data-fig=\"{key}\">"), "</span>".into()],
            (Format::Html, None) => {
                [format!("<span data-fig=\"none\" title=\"{REASON}\">"), "</span>".into()]
            }
        };
        let insert = |(at, text)| Edit { span: at..at, text };
        [span.start, span.end].into_iter().zip(around).map(insert).collect()
    }

    /// Makes a figure cite another fact. A citation can only if its key is written in its link.
    pub(super) fn cite_instead(&self, remedy: Remedy, bound: &Binding, fact: &Fact) -> Action {
        let relink = |link: &Link| {
            let old = link.citation()?.split('?').next()?;
            let raw = self.source.text.get(link.origin.clone())?;
            let start = link.origin.start + raw.rfind(old)?;
            Some(Edit { span: start..start + old.len(), text: fact.key.clone() })
        };
        let edits = match bound.link {
            Some(link) => relink(link).into_iter().collect(),
            None => self.link(bound.own.passage, bound.tokens.clone(), Some(&fact.key)),
        };
        Action::new(remedy, Some(&fact.key), fact.in_words(), edits)
    }
}
