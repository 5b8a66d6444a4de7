//! Changes the Markdown parser's events before they are written as HTML.
//!
//! Links are resolved, figures become links, an image of `chart:KEY` becomes that chart, and
//! headings get ids. For example, the text event `has 3 improved` becomes the text `has `, an
//! opening `<a>` tag, the figure's text and a closing tag.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::heading_ids::HeadingIds;
use super::{Writer, text_of};
use crate::diagnostic::Diagnostic;
use crate::render::embed::Embed;

const SCROLL_BOX: &str = r#"<div class="scroll" tabindex="0" role="group" aria-label="Table">"#;

fn html(markup: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(CowStr::from(markup.into()))
}

fn footnote_id(name: &str) -> CowStr<'static> {
    format!("note-{}", name.to_lowercase()).into()
}

pub struct Rewriter<'a> {
    writer: &'a Writer<'a>,
    /// Each event, and its place in the Markdown.
    events: &'a [(Event<'a>, Range<usize>)],
    out: Vec<Event<'a>>,
    /// What ends each open paragraph, link and image. None if its tags are left out.
    ends: Vec<Option<Event<'a>>>,
    /// Inside an image, text is alt text and can hold no tags.
    open_images: usize,
    heading_ids: HeadingIds,
    /// The page's title is its one top heading, so a text with another has all its own lowered.
    lowers_headings: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(writer: &'a Writer<'a>, events: &'a [(Event<'a>, Range<usize>)]) -> Self {
        Self {
            writer,
            events,
            out: Vec::with_capacity(events.len()),
            ends: Vec::new(),
            open_images: 0,
            heading_ids: HeadingIds::new(&writer.document.page().kind),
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
        for (at, (event, range)) in self.events.iter().enumerate() {
            let span = origin(range.start)..origin(range.end);
            let place = |offset: usize| local(offset).saturating_sub(range.start);
            // Offsets are of use only in a text that the parser has not changed.
            let is_verbatim = |text: &str| *text == markdown[range.clone()];
            match event.clone() {
                Event::Start(tag) => self.start(tag, at, span.start)?,
                Event::End(tag) => self.end(tag),
                Event::Text(text) if self.open_images == 0 && is_verbatim(&text) => {
                    self.text(&text, &span, &place)
                }
                Event::Html(text) | Event::InlineHtml(text) if is_verbatim(&text) => {
                    self.out.push(html(self.writer.raw(&text, &span, &place)))
                }
                Event::TaskListMarker(done) => {
                    self.out.push(Event::Text(if done { "☑ " } else { "☐ " }.into()))
                }
                Event::FootnoteReference(name) => {
                    self.out.push(Event::FootnoteReference(footnote_id(&name)))
                }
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
                    Some((start, end)) => self.open(html(start), html(end)),
                    None => self.leave_out(),
                }
            }
            Tag::Heading { level, id, classes, .. } => {
                let id = Some(id.unwrap_or_else(|| self.heading_id(at).into()));
                let level = self.lowered(level);
                self.out.push(Event::Start(Tag::Heading { level, id, classes, attrs: Vec::new() }));
            }
            Tag::Table(_) => self.out.extend([html(SCROLL_BOX), Event::Start(tag)]),
            Tag::FootnoteDefinition(name) => {
                self.out.push(Event::Start(Tag::FootnoteDefinition(footnote_id(&name))))
            }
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

    /// Writes a text with a link around each unmarked figure in it.
    fn text(&mut self, text: &str, span: &Range<usize>, place: &dyn Fn(usize) -> usize) {
        let piece = |range: Range<usize>| Event::Text(text[range].to_owned().into());
        let mut done = 0;
        for (figure, start, end) in self.writer.wraps(text, span, place) {
            let before = piece(done..figure.start);
            done = figure.end;
            self.out.extend([before, html(start), piece(figure), html(end)]);
        }
        self.out.push(piece(done..text.len()));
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
            Some((Event::Start(Tag::Image { dest_url, .. }), _)) => Embed::is_target(dest_url),
            _ => false,
        }
    }

    fn heading_id(&mut self, at: usize) -> String {
        let following = self.events[at..].iter().map(|(event, _)| event);
        let inside = following.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        self.heading_ids.for_heading(&text_of(inside))
    }

    fn lowered(&self, level: HeadingLevel) -> HeadingLevel {
        let number = level as usize + usize::from(self.lowers_headings);
        HeadingLevel::try_from(number).unwrap_or(HeadingLevel::H6)
    }
}
