//! The sentences that a change to a report may have made false, and that no check would fail.

use std::ops::Range;

use super::extract::Block;
use super::resolve::Outline;
use super::scan::cue::*;
use super::scan::{Facet, Reach, Said, Scanner, Spot};
use crate::project::PageKind;
use crate::reading::Label;
use crate::text::segment;
use crate::version::diff::Moved;

/// How many bytes of a sentence are shown on each side of the word that it is listed for.
const SHOWN: usize = 72;

named! {
    pub enum Reason {
        /// It names a skill, a case, a model or a verdict whose facts changed.
        Names = "names",
        /// A figure in its paragraph changed.
        Paragraph = "paragraph",
    }
}

pub struct Reread {
    pub reason: Reason,
    /// Where it starts in the source, and where its paragraph does.
    pub start: usize,
    pub paragraph: usize,
    pub text: String,
}

/// A change to one report, and the places of a text's figures that are checked against it, in order.
pub struct Changed<'c> {
    pub report: &'c str,
    pub moved: &'c Moved,
    pub figures: Vec<usize>,
}

impl Changed<'_> {
    fn has_figure(&self, span: Range<usize>) -> bool {
        let next = self.figures.partition_point(|at| *at < span.start);
        self.figures.get(next).is_some_and(|at| *at < span.end)
    }

    /// Whether a term names something whose facts changed.
    fn is_named_by(&self, term: Spot) -> bool {
        let is_moved = |name: &str| self.moved.names.contains(&*segment(name));
        let is_name = match &term.said {
            Some(Said::Skill(names) | Said::Model(names)) => names.iter().all(|it| is_moved(it)),
            Some(Said::Case(Some(name))) => is_moved(name),
            _ => false,
        };
        let is_changed = |said: &Label| self.moved.labels.iter().any(|it| said.includes(*it));
        let is_verdict = term.labels.iter().any(is_changed);
        // "Report 7's largest drop" is of all its rows.
        let is_of_all = term.is(SUPERLATIVE | ONLY) && term.sentence().has(Facet::Report);
        if !is_name && !is_verdict && !is_of_all {
            return false;
        }
        let query = term.query();
        let is_of_other_rows = query.is_within(Facet::Skill, Reach::Clause) && !is_name;
        let is_ours = |it: &Said| it.report().is_some_and(|id| **id == *self.report);
        !is_of_other_rows
            && query.get(Facet::Report).map_or(is_name, |it| it.said.iter().any(is_ours))
    }
}

pub(super) fn sentences(
    blocks: &[Block],
    scanner: &Scanner,
    page: &PageKind,
    changed: &Changed,
) -> Vec<Reread> {
    let (mut outline, mut found) = (Outline::new(page.about()), Vec::new());
    for block in blocks {
        let (mut passage, whole) = (scanner.scan(block, page), block.whole());
        passage.place(outline.enter(&passage));
        let is_touched = changed.has_figure(whole.clone()) && block.cell().is_none();
        let span = |terms: &Range<usize>| passage.span(passage.tokens_of(terms));
        let is_open = |it: &Spot| changed.is_named_by(*it) && !changed.has_figure(span(&it.clause));
        for first in passage.sentences() {
            let span = span(&first.sentence);
            let (reason, term) = match first.sentence().find(is_open) {
                Some(term) => (Reason::Names, term),
                None if !is_touched || changed.has_figure(span.clone()) => continue,
                None => (Reason::Paragraph, first),
            };
            let text = passage.sentence(&term.tokens, SHOWN).concat();
            found.push(Reread { reason, start: span.start, paragraph: whole.start, text });
        }
    }
    found
}
