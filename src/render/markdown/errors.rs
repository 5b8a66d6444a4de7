//! In a preview, marks the words that an error is about.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::html;
use super::text::Inside;
use super::unmarked::split_at;
use crate::markdown::Placed;
use crate::text::escape_html;

/// An error anywhere in a link, as in its key, marks the link's text.
pub fn marked<'e>(
    events: Vec<Placed<'e>>,
    markdown: &'e str,
    mut errors: Vec<(Range<usize>, &str)>,
) -> Vec<Placed<'e>> {
    if errors.is_empty() {
        return events;
    }
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    for (_, link) in
        events.iter().filter(|(event, _)| matches!(event, Event::Start(Tag::Link { .. })))
    {
        for (span, _) in errors.iter_mut().filter(|(span, _)| overlap(span, link)) {
            *span = span.start.min(link.start)..span.end.max(link.end);
        }
    }
    let mut edges: Vec<_> = errors.iter().flat_map(|(span, _)| [span.start, span.end]).collect();
    edges.sort_unstable();
    let (mut out, mut inside) = (Vec::new(), Inside::default());
    for (event, range) in split_at(events, markdown, &edges) {
        inside.pass(&event);
        let is_words = matches!(event, Event::Text(_) | Event::Code(_)) && !inside.is_alt_text();
        match errors.iter().find(|(span, _)| is_words && overlap(span, &range)) {
            Some((_, why)) => {
                let start =
                    format!("<mark class=\"driftpress-error\" title=\"{}\">", escape_html(why));
                out.extend([(html(start), 0..0), (event, range), (html("</mark>"), 0..0)]);
            }
            None => out.push((event, range)),
        }
    }
    out
}
