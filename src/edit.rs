//! The one kind of edit, which a diagnostic carries and `--fix`, `cite` and editors make.

use std::ops::Range;

/// What stands in a `fig:none` link until its author gives the reason.
pub const REASON: &str = "where it comes from";

/// A part of a source, and what should stand there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

named! {
    pub enum Remedy {
        /// Links a figure to a fact.
        Cite = "cite",
        /// Rewrites a figure.
        Correct = "correct",
        /// Links a figure to `fig:none`.
        Attribute = "attribute",
        /// Links a figure to a fact as it was in some version, or on some day.
        Pin = "pin",
    }
}

/// One way to answer a diagnostic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Action {
    pub remedy: Remedy,
    pub key: Option<String>,
    /// The fact, or the correction, in plain words.
    pub words: String,
    /// None if it cannot be written there, or if nobody asked.
    pub edits: Vec<Edit>,
    /// Whether it may be done without asking.
    pub is_sure: bool,
}

impl Action {
    pub fn new(remedy: Remedy, key: Option<&str>, words: String, edits: Vec<Edit>) -> Self {
        Self { remedy, key: key.map(str::to_owned), words, edits, is_sure: false }
    }

    /// The same, to be done without asking if something `holds` and it can be written.
    pub fn sure_if(self, holds: bool) -> Self {
        Self { is_sure: holds && !self.edits.is_empty(), ..self }
    }

    /// An attribution with its reason. Entities mean the same in Markdown and in HTML.
    pub fn because(mut self, reason: &str) -> Self {
        let escape = |c: char| match c {
            '"' | '&' | '\\' | '|' | '<' => format!("&#{};", u32::from(c)),
            c if c.is_control() => " ".to_owned(),
            c => c.to_string(),
        };
        let reason: String = reason.trim().chars().map(escape).collect();
        self.edits.iter_mut().for_each(|edit| edit.text = edit.text.replace(REASON, &reason));
        self
    }
}

/// Edits to one text, in order. One that overlaps an earlier one is left out.
pub struct Edits<'a> {
    /// Each, with where it ends in the new text.
    placed: Vec<(&'a Edit, usize)>,
}

impl<'a> FromIterator<&'a Edit> for Edits<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Edit>>(edits: I) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        let (mut placed, mut old, mut new) = (Vec::new(), 0, 0);
        for edit in edits {
            if let Some(kept) = edit.span.start.checked_sub(old) {
                (old, new) = (edit.span.end, new + kept + edit.text.len());
                placed.push((edit, new));
            }
        }
        Self { placed }
    }
}

impl Edits<'_> {
    pub fn apply(&self, text: &str) -> String {
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for (edit, _) in &self.placed {
            edited.extend([text.get(done..edit.span.start).unwrap_or_default(), &edit.text]);
            done = edit.span.end;
        }
        edited + text.get(done..).unwrap_or_default()
    }

    /// Where a byte of the old text stands in the new.
    pub fn moved(&self, offset: usize) -> usize {
        let before = self.placed.partition_point(|(edit, _)| edit.span.end <= offset);
        self.placed[..before].last().map_or(offset, |(edit, end)| end + offset - edit.span.end)
    }
}

pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    Edits::from_iter(edits).apply(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_are_made_in_order_and_move_what_follows() {
        let edit = |span, text: &str| Edit { span, text: text.to_owned() };
        let all = [edit(4..4, "]"), edit(2..2, "["), edit(5..9, "x"), edit(6..7, "overlaps")];
        let edits = Edits::from_iter(&all);
        assert_eq!(edits.apply("a 12 long z"), "a [12] x z");
        assert_eq!([0, 2, 10].map(|at| edits.moved(at)), [0, 3, 9]);
    }
}
