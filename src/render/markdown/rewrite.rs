//! Changes the Markdown parser's events before they are written as HTML.
//!
//! Links are resolved, an image of `chart:KEY` becomes that chart, headings get ids, and an alert
//! gets its title.

use std::collections::HashMap;

use pulldown_cmark::{BlockQuoteKind, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::heading_ids::heading_ids;
use super::raw::RawHtml;
use super::{Writer, html};
use crate::diagnostic::Diagnostic;
use crate::markdown::Placed;
use crate::render::address::is_embed;

const SCROLL_BOX: &str = r#"<div class="scroll" tabindex="0" role="group" aria-label="Table">"#;

fn alert_title(kind: BlockQuoteKind) -> Event<'static> {
    let title = match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    };
    html(format!("<p class=\"alert-title\">{title}</p>\n"))
}

pub struct Rewriter<'a> {
    writer: &'a Writer<'a>,
    events: &'a [Placed<'a>],
    out: Vec<Event<'a>>,
    /// What ends each open paragraph, link and image. None if its tags are left out.
    ends: Vec<Option<Event<'a>>>,
    /// Inside an image, text is alt text and can hold no tags.
    open_images: usize,
    heading_ids: HashMap<usize, String>,
    /// The page's title is its one top heading, so a text with another has all its own lowered.
    lowers_headings: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(writer: &'a Writer<'a>, events: &'a [Placed<'a>]) -> Self {
        Self {
            writer,
            events,
            out: Vec::with_capacity(events.len()),
            ends: Vec::new(),
            open_images: 0,
            heading_ids: heading_ids(events, &writer.document.page().kind),
            lowers_headings: events.iter().any(|(event, _)| {
                matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))
            }),
        }
    }

    /// `origin` takes an offset in `markdown` to one in the source, and `local` takes it back.
    pub fn rewrite(
        mut self,
        markdown: &str,
        origin: &dyn Fn(usize) -> usize,
        local: &dyn Fn(usize) -> usize,
    ) -> Result<Vec<Event<'a>>, Diagnostic> {
        let writer = self.writer;
        let rewritten = |raw: RawHtml| {
            html(writer.raw(&raw, &(origin(raw.range().start)..origin(raw.range().end)), local))
        };
        let mut raw = RawHtml::default();
        for (at, (event, range)) in self.events.iter().enumerate() {
            match event.clone() {
                Event::Html(line) => raw.push(&line, range),
                Event::End(TagEnd::HtmlBlock) => self.out.push(rewritten(std::mem::take(&mut raw))),
                Event::InlineHtml(comment) if comment.starts_with("<!--") => {}
                // Offsets are of use only in a tag that the parser has not changed.
                Event::InlineHtml(tag) if *tag == markdown[range.clone()] => {
                    raw.push(&tag, range);
                    self.out.push(rewritten(std::mem::take(&mut raw)));
                }
                Event::Start(tag) => self.start(tag, at, origin(range.start))?,
                Event::End(tag) => self.end(tag),
                Event::TaskListMarker(done) => {
                    let sign = if done { '☑' } else { '☐' };
                    self.out.push(html(format!("<span class=\"task\">{sign} </span>")))
                }
                Event::FootnoteReference(_) if self.open_images > 0 => {}
                event => self.out.push(event),
            }
        }
        Ok(self.out)
    }

    /// `at` is the tag's place among the events, and `offset` its place in the source.
    fn start(&mut self, tag: Tag<'a>, at: usize, offset: usize) -> Result<(), Diagnostic> {
        let writer = self.writer;
        match tag {
            Tag::Paragraph if self.is_embed(at + 1) => self.leave_out(),
            Tag::Paragraph => self.open(Event::Start(tag), Event::End(TagEnd::Paragraph)),
            Tag::Link { .. } | Tag::Image { .. } if self.open_images > 0 => self.leave_out(),
            Tag::Image { dest_url, .. } if self.is_embed(at) => {
                let figure = writer.site.embed(&dest_url, writer.document, writer.root)?;
                let start = format!("<figure class=\"embed\">\n{figure}<figcaption>");
                self.open(html(start), html("</figcaption></figure>\n"));
            }
            Tag::Image { link_type, dest_url, title, id } => match writer.url(&dest_url) {
                Some(url) => {
                    self.open_images += 1;
                    let image = Tag::Image { link_type, dest_url: url.into(), title, id };
                    self.open(Event::Start(image), Event::End(TagEnd::Image));
                }
                None => self.leave_out(),
            },
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                match writer.link(offset, &format!("{scheme}{dest_url}"), &title) {
                    Some(tags) => self.open(html(&tags.start), html(tags.last_end())),
                    None => self.leave_out(),
                }
            }
            Tag::Heading { level, id, classes, .. } => {
                let id = id.or(self.heading_ids.remove(&at).map(Into::into));
                let level = self.lowered(level);
                self.out.push(Event::Start(Tag::Heading { level, id, classes, attrs: Vec::new() }));
            }
            Tag::BlockQuote(Some(kind)) => self.out.extend([Event::Start(tag), alert_title(kind)]),
            Tag::Table(_) => self.out.extend([html(SCROLL_BOX), Event::Start(tag)]),
            tag => self.out.push(Event::Start(tag)),
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Link | TagEnd::Image => {
                let end = self.ends.pop().flatten();
                if end == Some(Event::End(TagEnd::Image)) {
                    self.open_images -= 1;
                }
                self.out.extend(end);
            }
            TagEnd::Heading(level) => {
                self.out.push(Event::End(TagEnd::Heading(self.lowered(level))))
            }
            TagEnd::Table => self.out.extend([Event::End(tag), html("</div>\n")]),
            tag => self.out.push(Event::End(tag)),
        }
    }

    fn open(&mut self, start: Event<'a>, end: Event<'a>) {
        self.out.push(start);
        self.ends.push(Some(end));
    }

    /// Drops an element's tags, and keeps what is inside them.
    fn leave_out(&mut self) {
        self.ends.push(None);
    }

    fn is_embed(&self, at: usize) -> bool {
        match self.events.get(at) {
            Some((Event::Start(Tag::Image { dest_url, .. }), _)) => is_embed(dest_url),
            _ => false,
        }
    }

    fn lowered(&self, level: HeadingLevel) -> HeadingLevel {
        let number = level as usize + usize::from(self.lowers_headings);
        HeadingLevel::try_from(number).unwrap_or(HeadingLevel::H6)
    }
}
