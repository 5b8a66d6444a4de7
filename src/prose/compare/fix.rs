//! Rewriting wrong figures, and no other byte.

use super::agree::Correction;
use crate::prose::extract::Block;
use crate::prose::findings::Edit;

/// Corrections to a block as edits to its source. Nothing if one would swallow markup.
pub(super) fn edits(block: &Block, source: &str, corrections: &[Correction]) -> Option<Vec<Edit>> {
    let edit = |(range, text): &Correction| {
        let (old, span) = (&block.text[range.clone()], block.span(range.clone()));
        let raw = source.get(span.clone())?;
        // One character may be an entity or an escape, and a phrase may be wrapped.
        let same_words = raw.split_whitespace().eq(old.split_whitespace());
        let whole = old.chars().count() == 1
            && (raw.starts_with('\\') || (raw.starts_with('&') && raw.len() < 12));
        (same_words || whole).then(|| Edit { span, text: text.clone() })
    };
    corrections.iter().map(edit).collect::<Option<Vec<_>>>().filter(|edits| !edits.is_empty())
}

/// `text` with the edits made. An edit that overlaps an earlier one is left out.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup();
    let (mut fixed, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        if let Some(kept) = text.get(done..edit.span.start) {
            fixed.push_str(kept);
            fixed.push_str(&edit.text);
            done = edit.span.end;
        }
    }
    fixed + text.get(done..).unwrap_or_default()
}
