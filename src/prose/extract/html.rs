use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Token, Tokenizer};

use super::{Block, Builder, Depths, Link, Marker, Role, Syntax};
use crate::markdown::is_link_attribute;

/// Elements that a phrase can run through.
const INLINE: [&str; 29] = [
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strong", "time", "tt", "u",
    "var", "wbr",
];
/// Elements that part words but not sentences.
const SPACING: [&str; 4] = ["br", "img", "sub", "sup"];
const VOID: [&str; 12] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"];

impl Depths {
    /// The one that an element counts in.
    fn of(&mut self, element: &str) -> Option<&mut usize> {
        Some(match element {
            "code" | "kbd" | "samp" | "tt" => &mut self.code,
            "del" | "q" | "s" => &mut self.disowned,
            "pre" | "script" | "style" | "textarea" => &mut self.hidden,
            "math" | "select" | "svg" | "title" => &mut self.tagless,
            "sup" => &mut self.superscript,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(super) struct State {
    /// The tokenizer gives the inside of a `<noscript>` as text, which is then read as HTML.
    in_noscript: bool,
    /// The tags since the last text: whether there was one, and whether one ended and another began.
    boundary: Option<bool>,
    just_closed: bool,
}

#[derive(Default)]
struct StartTag {
    name: String,
    /// Each name, its value and where the value stands.
    attributes: Vec<(String, String, Range<usize>)>,
}

impl StartTag {
    fn get(&self, wanted: &str) -> Option<&(String, String, Range<usize>)> {
        self.attributes.iter().find(|(name, ..)| name == wanted)
    }

    fn value(&self, name: &str) -> &str {
        self.get(name).map_or("", |(_, value, _)| value)
    }

    /// Where the values stand that a reader may be shown. A citation's title is only its reason.
    fn prose(&self) -> impl Iterator<Item = &Range<usize>> {
        let cites = self.get("data-fig").is_some() || self.value("href").starts_with("fig:");
        let is_shown = |name| {
            let kind = self.value(name).to_lowercase();
            ["description", "title", ":alt"].iter().any(|end| kind.ends_with(end))
        };
        let describes = self.name == "meta" && (is_shown("name") || is_shown("property"));
        let all = [("alt", true), ("aria-label", true), ("title", !cites), ("content", describes)];
        all.into_iter().filter(|(_, is_prose)| *is_prose).filter_map(|it| Some(&self.get(it.0)?.2))
    }
}

struct Reader<'a> {
    builder: &'a mut Builder,
    html: &'a str,
    /// From an offset in `html` to one in the source.
    origin: &'a dyn Fn(usize) -> usize,
}

pub(super) fn extract(builder: &mut Builder, html: &str, origin: &dyn Fn(usize) -> usize) {
    let (mut reader, mut tag) = (Reader { builder, html, origin }, StartTag::default());
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let read = |event: CallbackEvent, Span { start, end }: Span<usize>| -> Option<()> {
        let span = html.floor_char_boundary(start)..html.ceil_char_boundary(end.max(start));
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = StartTag { name: string(name), attributes: Vec::new() }
            }
            CallbackEvent::AttributeName { name } => {
                tag.attributes.push((string(name), String::new(), span.end..span.end))
            }
            CallbackEvent::AttributeValue { value } => {
                let (_, text, span) = tag.attributes.last_mut()?;
                (*text, *span) = (string(value), value_span(html, span.end));
            }
            CallbackEvent::CloseStartTag { self_closing } => reader.start(&tag, self_closing, span),
            CallbackEvent::EndTag { name } => reader.end(&string(name), span.start),
            CallbackEvent::Comment { value } => {
                let marker = Marker::read(&string(value), reader.source(&span));
                reader.builder.markers.extend(marker);
            }
            CallbackEvent::String { .. }
                if tag.name == "noscript" && !reader.builder.html.in_noscript =>
            {
                tag.name.clear();
                reader.builder.html.in_noscript = true;
                extract(reader.builder, &html[span.clone()], &|at| origin(span.start + at));
                reader.builder.html.in_noscript = false;
            }
            CallbackEvent::String { .. } if reader.builder.depths.hidden == 0 => reader.text(span),
            _ => {}
        }
        None
    };
    let mut emitter = CallbackEmitter::new(read);
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

/// Where the value of the attribute whose name ends at `name_end` stands, without its quotes.
fn value_span(html: &str, name_end: usize) -> Range<usize> {
    let rest = html[name_end..].trim_start().trim_start_matches('=').trim_start();
    let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
    let start = html.len() - rest.len() + usize::from(quote.is_some());
    let ends = |c: char| quote.map_or(c.is_whitespace() || c == '>', |quote| c == quote);
    start..html[start..].find(ends).map_or(html.len(), |length| start + length)
}

fn heading_level(element: &str) -> Option<u8> {
    element.strip_prefix('h')?.parse().ok()
}

impl Builder {
    /// Nothing from here on is under a heading that came before.
    fn close_headings(&mut self) {
        self.blocks.push(Block { role: Role::Heading(0), ..Block::default() });
    }

    /// Notes what the text inside an element is: a heading, a cell, an item.
    fn enter(&mut self, tag: &StartTag) {
        let span = |name| tag.value(name).trim().parse().unwrap_or(1);
        match tag.name.as_str() {
            "table" => self.open_table(),
            "tr" => self.grid().next_row(),
            name @ ("td" | "th") => {
                let cell = self.grid().next_cell(span("rowspan"), span("colspan"), name == "th");
                self.role = Role::Cell(cell);
            }
            "caption" => self.role = Role::Caption,
            // A definition is an item below its term.
            "ul" | "ol" | "dl" | "dd" => {
                self.lists += 1;
                if !matches!(self.role, Role::Cell(_)) {
                    self.role = self.running_role();
                }
            }
            "title" => self.role = Role::Aside,
            "footer" => self.close_headings(),
            name => self.role = heading_level(name).map_or(self.role, Role::Heading),
        }
    }

    fn leave(&mut self, name: &str) {
        match name {
            "article" | "main" => self.close_headings(),
            "table" => drop(self.grids.pop()),
            "ul" | "ol" | "dl" | "dd" => self.lists = self.lists.saturating_sub(1),
            _ => {}
        }
        let ends_role = match name {
            "td" | "th" | "tr" | "table" | "caption" | "title" => true,
            "ul" | "ol" | "dl" | "dd" => !matches!(self.role, Role::Cell(_)),
            _ => heading_level(name).is_some(),
        };
        if ends_role {
            self.role = self.running_role();
        }
    }
}

impl Reader<'_> {
    fn source(&self, span: &Range<usize>) -> Range<usize> {
        (self.origin)(span.start)..(self.origin)(span.end)
    }

    /// Ends a block or a word, as the element does.
    fn part(&mut self, name: &str, at: usize) {
        let origin = self.source(&(at..at));
        if SPACING.contains(&name) {
            self.builder.push_char(' ', origin);
        } else if !INLINE.contains(&name) {
            self.builder.flush();
            (self.builder.depths.code, self.builder.depths.disowned) = (0, 0);
        }
    }

    fn start(&mut self, tag: &StartTag, self_closing: bool, span: Range<usize>) {
        let (name, html, origin) = (tag.name.as_str(), self.html, self.origin);
        self.part(name, span.end);
        let builder = &mut *self.builder;
        // As in a browser, a link ends any that was left open.
        while let Some(place) = builder.open.iter().position(|it| name == "a" && it.element == name)
        {
            builder.close_link(place);
        }
        builder.html.boundary = Some(builder.html.just_closed);
        builder.enter(tag);
        let has_content = !self_closing && !VOID.contains(&name);
        if has_content {
            let around = builder.open.iter_mut().filter(|open| open.element == name);
            let depths = around.map(|open| &mut open.depth).chain(builder.depths.of(name));
            depths.for_each(|depth| *depth += 1);
        }
        for (attribute, target, span) in &tag.attributes {
            let (scheme, syntax) = match attribute.as_str() {
                "data-fig" => ("fig:", Syntax::DataFig),
                _ if is_link_attribute(attribute, target) => ("", Syntax::Attribute),
                _ => continue,
            };
            let target = format!("{scheme}{}", target.strip_prefix(scheme).unwrap_or(target));
            let span = origin(span.start)..origin(span.end);
            builder.open_link(Link::new(&target, tag.value("title"), span, syntax), name);
            let has_text = syntax == Syntax::DataFig || (name == "a" && attribute == "href");
            if !(has_content && has_text) {
                builder.close_link(builder.open.len() - 1);
            }
        }
        for span in tag.prose() {
            builder.aside(|builder| Reader { builder, html, origin }.text(span.clone()));
        }
    }

    fn end(&mut self, name: &str, at: usize) {
        let builder = &mut *self.builder;
        for place in (0..builder.open.len()).rev() {
            match &mut builder.open[place] {
                open if open.element != name => {}
                open if open.depth > 0 => open.depth -= 1,
                _ => builder.close_link(place),
            }
        }
        if let Some(depth) = builder.depths.of(name) {
            *depth = depth.saturating_sub(1);
        }
        (builder.html.boundary, builder.html.just_closed) = (Some(false), true);
        self.part(name, at);
        self.builder.leave(name);
    }

    fn text(&mut self, span: Range<usize>) {
        let (text, start) = (&self.html[span.clone()], (self.origin)(span.start));
        let builder = &mut *self.builder;
        let boundary = builder.html.boundary.take();
        builder.html.just_closed = false;
        if boundary.is_some_and(|siblings| stands_apart(&builder.block.text, text, siblings)) {
            builder.push_char(' ', start..start);
        }
        let is_footnote = builder.depths.superscript > 0
            && builder.open.iter().any(|open| open.link.target.starts_with('#'));
        builder.depths.code += usize::from(is_footnote);
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let (decoded, length) =
                reference(&text[at..]).unwrap_or_else(|| (c.to_string(), c.len_utf8()));
            let start = (self.origin)(span.start + at);
            decoded.chars().for_each(|c| builder.push_char(c, start..start + length));
            at += length;
        }
        builder.depths.code -= usize::from(is_footnote);
    }
}

/// Whether text that only tags part from the text before it is a new word, as in a row of
/// `<span>`s that a style sheet spaces out.
fn stands_apart(before: &str, after: &str, siblings: bool) -> bool {
    let letters_before = before.chars().rev().take(2).filter(|c| c.is_alphabetic()).count() == 2;
    let letters_after = after.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
    let digit = |c: char| c.is_ascii_digit();
    let joins = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
    (letters_before && after.starts_with(digit))
        || (before.ends_with(digit) && letters_after)
        || (siblings && joins)
}

/// The text of the character reference at the start of `text`, and the reference's length.
fn reference(text: &str) -> Option<(String, usize)> {
    let rest = text.strip_prefix('&')?.bytes().take(32);
    let name = rest.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    let length = 1 + name + usize::from(text[1 + name..].starts_with(';'));
    let decoded = Tokenizer::new(&text[..length]).flatten().find_map(|token| match token {
        Token::String(string) => Some(String::from_utf8_lossy(&string.value).into_owned()),
        _ => None,
    });
    decoded.filter(|decoded| *decoded != text[..length]).map(|decoded| (decoded, length))
}
