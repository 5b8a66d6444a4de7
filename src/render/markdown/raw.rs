//! Raw HTML in Markdown, with its links resolved, its figures marked and its comments left out.

use std::ops::Range;

use super::Writer;
use crate::comments;
use crate::edit::{Edit, apply};
use crate::text::escape_html;

/// A tag, or the lines of a block without the list indents and quote marks between them.
#[derive(Default)]
pub struct RawHtml {
    text: String,
    /// Where each line starts, in the Markdown and in `text`.
    lines: Vec<(usize, usize)>,
    end: usize,
}

impl RawHtml {
    /// Adds a line that stands at `range` in the Markdown.
    pub fn push(&mut self, line: &str, range: &Range<usize>) {
        self.lines.push((range.start, self.text.len()));
        self.text.push_str(line);
        self.end = range.end;
    }

    pub fn range(&self) -> Range<usize> {
        self.lines.first().map_or(self.end, |(start, _)| *start)..self.end
    }

    /// Takes an offset in the Markdown to one in the text.
    fn place(&self, offset: usize) -> usize {
        let line = self.lines.partition_point(|(start, _)| *start <= offset).checked_sub(1);
        let place = line.map_or(0, |line| self.lines[line].1 + offset - self.lines[line].0);
        self.text.floor_char_boundary(place)
    }
}

impl Writer<'_> {
    /// `span` is where `raw` stands in the source, and `local` takes an offset there to one in the
    /// Markdown.
    pub(super) fn raw(
        &self,
        raw: &RawHtml,
        span: &Range<usize>,
        local: &dyn Fn(usize) -> usize,
    ) -> String {
        let text = raw.text.as_str();
        let place = |span: &Range<usize>| raw.place(local(span.start))..raw.place(local(span.end));
        let mut edits = Vec::new();
        for mark in self.unmarked_in(span) {
            let runs = runs_of_text(text, place(&mark.figure.span));
            for (number, run) in (1..).zip(&runs) {
                let Some(tags) = self.tags(mark, false) else { continue };
                let end = if number == runs.len() { tags.last_end() } else { tags.end.into() };
                let text = [&tags.start, &text[run.clone()], &end].concat();
                edits.push(Edit { span: run.clone(), text });
            }
        }

        let references = &self.document.findings.references;
        let first = references.partition_point(|reference| reference.origin.start < span.start);
        for link in references[first..].iter().take_while(|link| link.origin.end <= span.end) {
            let url = self.url(&link.target).unwrap_or_else(|| self.root.to_owned());
            edits.push(new_value(text, place(&link.origin), format!("\"{}\"", escape_html(&url))));
        }

        for (_, mark) in self.cited.range(span.clone()) {
            let Some(value) = mark.figure.link.as_ref().map(|(_, origin)| place(origin)) else {
                continue;
            };
            if !text[value.start..].starts_with("fig:") {
                continue;
            }
            let attributes = match self.attributes(mark.figure) {
                Some(link) => {
                    let has_id = tag_around(text, value.start).contains(" id=");
                    let id = if has_id { String::new() } else { self.id_attribute(mark) };
                    format!("\"{}\" {}{id}", link.href, link.look)
                }
                None => format!("\"{}\"", self.root),
            };
            edits.push(new_value(text, value, attributes));
        }
        let comments = comments::in_html(text).into_iter();
        edits.extend(comments.map(|span| Edit { span, text: String::new() }));
        apply(text, &edits)
    }
}

/// Replaces an attribute's value, together with any quotes around it.
fn new_value(html: &str, value: Range<usize>, text: String) -> Edit {
    let quotes = usize::from(html[..value.start].ends_with(['"', '\'']));
    Edit { span: value.start - quotes..html.ceil_char_boundary(value.end + quotes), text }
}

fn tag_around(html: &str, at: usize) -> &str {
    let start = html[..at].rfind('<').unwrap_or(0);
    &html[start..html[at..].find('>').map_or(html.len(), |length| at + length)]
}

/// The parts of `range` that are text between tags, as far as the next link. There are none if it
/// starts inside a tag.
fn runs_of_text(html: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), range.start);
    let last_bracket = memchr::memrchr2(b'<', b'>', &html.as_bytes()[..start]);
    if last_bracket.is_some_and(|at| html[at..].starts_with('<')) {
        return runs;
    }
    while start < range.end {
        let end = html[start..range.end].find('<').map_or(range.end, |length| start + length);
        if !html[start..end].trim().is_empty() {
            runs.push(start..end);
        }
        match html[end..range.end].find('>') {
            Some(length) if !html[end..].starts_with("<a ") => start = end + length + 1,
            _ => break,
        }
    }
    runs
}
