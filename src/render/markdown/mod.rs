//! An author's Markdown as HTML, with each figure turned into a link to its derivation.

mod heading_ids;
mod links;

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use self::heading_ids::HeadingIds;
use super::embed::Embed;
use super::{Document, Site};
use crate::diagnostic::Diagnostic;
use crate::project::Inline;
use crate::prose::{Figure, Syntax, inline_offsets, markdown_options};
use crate::text::escape_html;

/// A setting that is prose, without its markup.
pub fn plain(inline: &Inline) -> String {
    let events: Vec<_> = Parser::new_ext(inline.get_ref(), markdown_options()).collect();
    crate::text::printable(text_of(events.iter()).trim()).into_owned()
}

fn text_of<'e>(events: impl Iterator<Item = &'e Event<'e>>) -> String {
    let pieces = events.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.as_ref(),
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => " ",
        _ => "",
    });
    pieces.collect()
}

fn html(markup: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(CowStr::from(markup.into()))
}

pub struct Writer<'a> {
    site: &'a Site<'a>,
    document: &'a Document<'a>,
    root: &'a str,
    /// The figures that are links, by where the link starts.
    cited: HashMap<usize, &'a Figure>,
    /// The figures that are to become links, in order.
    unmarked: Vec<&'a Figure>,
}

impl<'a> Writer<'a> {
    pub fn new(site: &'a Site<'a>, document: &'a Document<'a>, root: &'a str) -> Self {
        let (mut cited, mut unmarked) = (HashMap::new(), Vec::new());
        for figure in &document.findings().figures {
            match &figure.link {
                Some((Syntax::Link | Syntax::Attribute, origin)) => {
                    cited.insert(origin.start, figure);
                }
                _ => unmarked.push(figure),
            }
        }
        Self { site, document, root, cited, unmarked }
    }

    pub fn body(&self) -> Result<String, Diagnostic> {
        let page = self.document.page();
        self.write(&page.source.text[page.body..], &|at| page.body + at, &|at| at - page.body)
    }

    /// A setting that is prose, without a paragraph around it.
    pub fn inline(&self, inline: &Inline) -> String {
        let offsets = inline_offsets(&self.document.page().source.text, inline);
        let written =
            self.write(inline.get_ref(), &|at| offsets[at.min(offsets.len() - 1)], &|at| {
                offsets.partition_point(|offset| *offset < at)
            });
        let written = written.unwrap_or_default();
        let one_paragraph = written
            .trim_end()
            .strip_prefix("<p>")
            .and_then(|rest| rest.strip_suffix("</p>"))
            .filter(|inner| !inner.contains("<p>"));
        one_paragraph.map_or_else(|| escape_html(&plain(inline)), str::to_owned)
    }

    /// `origin` takes an offset in `markdown` to one in the source, and `local` takes it back.
    fn write(
        &self,
        markdown: &str,
        origin: &dyn Fn(usize) -> usize,
        local: &dyn Fn(usize) -> usize,
    ) -> Result<String, Diagnostic> {
        let events: Vec<_> =
            Parser::new_ext(markdown, markdown_options()).into_offset_iter().collect();
        let is_embed = |at: usize| match events.get(at) {
            Some((Event::Start(Tag::Image { dest_url, .. }), _)) => Embed::is_target(dest_url),
            _ => false,
        };
        // The page's title is its one top heading.
        let demote = usize::from(events.iter().any(|(event, _)| {
            matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))
        }));
        let lower = |level: HeadingLevel| {
            HeadingLevel::try_from(level as usize + demote).unwrap_or(HeadingLevel::H6)
        };
        let mut ids = HeadingIds::new(&self.document.page().kind);
        let mut out: Vec<Event> = Vec::with_capacity(events.len());
        // What ends each open paragraph, link and image, and how many images are open.
        let (mut ends, mut in_alt): (Vec<Option<Event>>, usize) = (Vec::new(), 0);
        for (at, (event, range)) in events.iter().enumerate() {
            let span = origin(range.start)..origin(range.end);
            let place = |offset: usize| local(offset).saturating_sub(range.start);
            let mut open = |start: Option<Event<'static>>, end: Option<Event<'static>>| {
                out.extend(start);
                ends.push(end);
            };
            match event.clone() {
                Event::Start(Tag::Paragraph) if is_embed(at + 1) => open(None, None),
                Event::Start(Tag::Paragraph) => {
                    open(Some(Event::Start(Tag::Paragraph)), Some(Event::End(TagEnd::Paragraph)))
                }
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) if in_alt > 0 => {
                    open(None, None)
                }
                Event::Start(Tag::Image { dest_url, .. }) if is_embed(at) => {
                    let figure = self.site.embed(&dest_url, self.document, self.root)?;
                    open(
                        Some(html(format!("<figure class=\"embed\">\n{figure}<figcaption>"))),
                        Some(html("</figcaption></figure>\n")),
                    );
                }
                Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                    match self.url(&dest_url) {
                        Some(url) => {
                            in_alt += 1;
                            open(
                                Some(Event::Start(
                                    Tag::Image { link_type, dest_url: url.into(), title, id }
                                        .into_static(),
                                )),
                                Some(Event::End(TagEnd::Image)),
                            );
                        }
                        None => open(None, None),
                    }
                }
                Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                    let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                    let tags = self.link(span.start, &format!("{scheme}{dest_url}"), &title);
                    let (start, end) = tags.map(|(start, end)| (html(start), html(end))).unzip();
                    open(start, end);
                }
                Event::End(TagEnd::Paragraph | TagEnd::Link | TagEnd::Image) => {
                    let end = ends.pop().flatten();
                    in_alt -= usize::from(end == Some(Event::End(TagEnd::Image)));
                    out.extend(end);
                }
                Event::Text(text) if in_alt == 0 && *text == markdown[range.clone()] => {
                    let mut done = 0;
                    for (part, start, end) in self.wraps(&text, &span, &place) {
                        let piece =
                            |range: Range<usize>| Event::Text(text[range].to_owned().into());
                        out.extend([
                            piece(done..part.start),
                            html(start),
                            piece(part.clone()),
                            html(end),
                        ]);
                        done = part.end;
                    }
                    out.push(Event::Text(text[done..].to_owned().into()));
                }
                Event::Html(text) | Event::InlineHtml(text) if *text == markdown[range.clone()] => {
                    out.push(html(self.raw(&text, &span, &place)))
                }
                Event::Start(Tag::Heading { level, id, classes, .. }) => {
                    let inside = events[at..]
                        .iter()
                        .map(|(event, _)| event)
                        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
                    let id = id.unwrap_or_else(|| ids.for_heading(&text_of(inside)).into());
                    out.push(Event::Start(Tag::Heading {
                        level: lower(level),
                        id: Some(id),
                        classes,
                        attrs: Vec::new(),
                    }));
                }
                Event::End(TagEnd::Heading(level)) => {
                    out.push(Event::End(TagEnd::Heading(lower(level))))
                }
                event @ Event::Start(Tag::Table(_)) => out.extend([
                    html(
                        "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"Table\">",
                    ),
                    event,
                ]),
                event @ Event::End(TagEnd::Table) => out.extend([event, html("</div>\n")]),
                Event::TaskListMarker(done) => {
                    out.push(Event::Text(if done { "☑ " } else { "☐ " }.into()))
                }
                Event::FootnoteReference(name) => out
                    .push(Event::FootnoteReference(format!("note-{}", name.to_lowercase()).into())),
                Event::Start(Tag::FootnoteDefinition(name)) => out.push(Event::Start(
                    Tag::FootnoteDefinition(format!("note-{}", name.to_lowercase()).into()),
                )),
                event => out.push(event),
            }
        }
        let mut written = String::with_capacity(markdown.len() * 2);
        pulldown_cmark::html::push_html(&mut written, out.into_iter());
        Ok(written.replace("\r\n", "\n"))
    }
}
