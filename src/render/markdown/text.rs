//! Joins and splits the parser's pieces of text, and makes links of bare web addresses.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::markdown::Placed;
use crate::render::address::is_embed;

/// Whether an event is text just as it was typed, so that offsets into it are of use.
pub fn is_verbatim((event, range): &Placed, markdown: &str) -> bool {
    matches!(event, Event::Text(text) if **text == markdown[range.clone()])
}

/// A part of the Markdown as text.
pub fn piece(markdown: &str, range: Range<usize>) -> Placed<'_> {
    (Event::Text(markdown[range.clone()].into()), range)
}

/// The parser breaks text at each character that might have been markup. This joins it again.
pub fn joined<'a>(events: impl Iterator<Item = Placed<'a>>, markdown: &'a str) -> Vec<Placed<'a>> {
    let (mut out, mut after_text) = (Vec::<Placed>::new(), false);
    for placed in events {
        let is_text = is_verbatim(&placed, markdown);
        match out.last_mut() {
            Some(last) if is_text && after_text && last.1.end == placed.1.start => {
                *last = piece(markdown, last.1.start..placed.1.end)
            }
            _ => out.push(placed),
        }
        after_text = is_text;
    }
    out
}

/// What an event is inside, as counts of the elements that are open.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    links: usize,
    images: usize,
    code: usize,
}

impl Inside {
    pub fn is_link(self) -> bool {
        self.links > 0
    }

    /// Alt text can hold no tags. The caption of a chart, though written like one, is not alt text.
    pub fn is_alt_text(self) -> bool {
        self.images > 0
    }

    /// Steps past an event.
    pub fn pass(&mut self, event: &Event) {
        match event {
            Event::Start(Tag::Link { .. }) => self.links += 1,
            Event::End(TagEnd::Link) => self.links = self.links.saturating_sub(1),
            Event::Start(Tag::Image { dest_url, .. }) if !is_embed(dest_url) => self.images += 1,
            Event::End(TagEnd::Image) => self.images = self.images.saturating_sub(1),
            Event::Start(Tag::CodeBlock(_)) => self.code += 1,
            Event::InlineHtml(tag) => self.pass_tag(&tag.to_lowercase()),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {}
            Event::End(_) => *self = Self::default(),
            _ => {}
        }
    }

    fn pass_tag(&mut self, tag: &str) {
        match tag.split([' ', '\n', '>']).next().unwrap_or_default() {
            "<a" if tag.contains("href") => self.links += 1,
            "</a" => self.links = self.links.saturating_sub(1),
            "<code" | "<script" | "<textarea" => self.code += 1,
            "</code" | "</script" | "</textarea" => self.code = self.code.saturating_sub(1),
            _ => {}
        }
    }
}

/// Makes a link of each `https://…` and `www.…` in running text that `is_wanted`.
pub fn with_bare_links<'a>(
    events: Vec<Placed<'a>>,
    markdown: &'a str,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Placed<'a>> {
    let (mut out, mut inside) = (Vec::with_capacity(events.len()), Inside::default());
    for placed in events {
        inside.pass(&placed.0);
        let is_running = !inside.is_link() && !inside.is_alt_text() && inside.code == 0;
        if !is_running || !is_verbatim(&placed, markdown) {
            out.push(placed);
            continue;
        }
        let mut rest = placed.1;
        let start = rest.start;
        for (found, url) in web_addresses(&markdown[rest.clone()]) {
            if !is_wanted(&url) {
                continue;
            }
            let range = start + found.start..start + found.end;
            let (link_type, dest_url) = (LinkType::Autolink, url.into());
            let link = Tag::Link { link_type, dest_url, title: "".into(), id: "".into() };
            out.push(piece(markdown, rest.start..range.start));
            rest.start = range.end;
            out.push((Event::Start(link), range.clone()));
            out.push(piece(markdown, range.clone()));
            out.push((Event::End(TagEnd::Link), range));
        }
        out.push(piece(markdown, rest));
    }
    out
}

/// Where each web address stands in a text, and its whole URL.
fn web_addresses(text: &str) -> Vec<(Range<usize>, String)> {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    let addresses = finder.links(text).filter_map(|link| {
        let url = match link.as_str() {
            url if url.starts_with("https://") || url.starts_with("http://") => url.to_owned(),
            url if url.starts_with("www.") => format!("http://{url}"),
            _ => return None,
        };
        Some((link.start()..link.end(), url))
    });
    addresses.collect()
}
