//! Puts a link around each figure that has none in the source.
//!
//! A figure can span several events, as `**3**⏎improved` does. It gets one link if that can be
//! nested with its emphasis, and otherwise one for each run of its words.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::links::Mark;
use super::text::{Inside, is_verbatim, piece};
use super::{Writer, html};
use crate::markdown::Placed;

impl Writer<'_> {
    /// `figures` are in order, each with its place in `markdown`.
    pub(super) fn with_figure_links<'e>(
        &self,
        events: Vec<Placed<'e>>,
        markdown: &'e str,
        figures: &[(Range<usize>, &Mark)],
    ) -> Vec<Placed<'e>> {
        let edges: Vec<_> = figures.iter().flat_map(|(span, _)| [span.start, span.end]).collect();
        let events = split_at(events, markdown, &edges);
        let mut inside = Inside::default();
        let insides = Vec::from_iter(events.iter().map(|(event, _)| {
            inside.pass(event);
            inside
        }));
        let words = Vec::from_iter((0..events.len()).filter(|&at| is_words(&events[at].0)));

        let (mut out, mut done) = (Vec::with_capacity(events.len()), 0);
        for (span, mark) in figures {
            let first = words.partition_point(|&at| events[at].1.end <= span.start);
            let own = words[first..].iter().take_while(|&&at| events[at].1.start < span.end);
            let runs = runs(&events, &Vec::from_iter(own.copied()));
            for (place, run) in runs.iter().enumerate() {
                let inside = insides[run.start];
                if run.start < done || inside.is_alt_text() {
                    continue;
                }
                let Some(tags) = self.tags(mark, inside.is_link()) else { continue };
                let end = if place + 1 == runs.len() { tags.last_end() } else { tags.end.into() };
                out.extend_from_slice(&events[done..run.start]);
                out.push((html(tags.start), 0..0));
                out.extend_from_slice(&events[run.clone()]);
                out.push((html(end), 0..0));
                done = run.end;
            }
        }
        out.extend_from_slice(&events[done..]);
        out
    }
}

/// Splits text at each of the offsets `edges`.
pub fn split_at<'e>(
    events: Vec<Placed<'e>>,
    markdown: &'e str,
    edges: &[usize],
) -> Vec<Placed<'e>> {
    let mut out = Vec::with_capacity(events.len() + edges.len());
    for placed in events {
        if !is_verbatim(&placed, markdown) {
            out.push(placed);
            continue;
        }
        let Range { mut start, end } = placed.1;
        let first = edges.partition_point(|edge| *edge <= start);
        for &edge in edges[first..].iter().take_while(|edge| **edge < end) {
            if edge > start && markdown.is_char_boundary(edge) {
                out.push(piece(markdown, start..edge));
                start = edge;
            }
        }
        out.push(piece(markdown, start..end));
    }
    out
}

fn is_words(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Code(_) | Event::SoftBreak | Event::HardBreak)
}

fn opens_emphasis((event, _): &Placed) -> bool {
    matches!(event, Event::Start(Tag::Emphasis | Tag::Strong))
}

fn closes_emphasis((event, _): &Placed) -> bool {
    matches!(event, Event::End(TagEnd::Emphasis | TagEnd::Strong))
}

/// The ranges of events to wrap, given the places of a figure's words among them.
fn runs(events: &[Placed], words: &[usize]) -> Vec<Range<usize>> {
    let (Some(&first), Some(&last)) = (words.first(), words.last()) else { return Vec::new() };
    if let Some(whole) = with_its_emphasis(events, first..last + 1) {
        return vec![whole];
    }
    words.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

/// A range of events, widened to take in both ends of any emphasis that it has one end of. None if
/// that would take in other words, or if the range holds other markup.
fn with_its_emphasis(events: &[Placed], range: Range<usize>) -> Option<Range<usize>> {
    let (mut unopened, mut unclosed) = (0, 0);
    for placed in &events[range.clone()] {
        if opens_emphasis(placed) {
            unclosed += 1;
        } else if closes_emphasis(placed) && unclosed > 0 {
            unclosed -= 1;
        } else if closes_emphasis(placed) {
            unopened += 1;
        } else if !is_words(&placed.0) {
            return None;
        }
    }
    let whole = range.start.checked_sub(unopened)?..range.end + unclosed;
    let fits = events[whole.start..range.start].iter().all(opens_emphasis)
        && events.get(range.end..whole.end)?.iter().all(closes_emphasis);
    fits.then_some(whole)
}
