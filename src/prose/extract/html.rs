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

struct Attribute {
    name: String,
    value: String,
    /// Where the value stands in the source.
    span: Range<usize>,
}

#[derive(Default)]
struct StartTag {
    name: String,
    attributes: Vec<Attribute>,
}

impl StartTag {
    fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    fn value(&self, name: &str) -> &str {
        self.get(name).map_or("", |it| &it.value)
    }

    /// The attributes that a reader may be shown. A citation's title is only its reason.
    fn prose(&self) -> impl Iterator<Item = &Attribute> {
        let cites = self.get("data-fig").is_some() || self.value("href").starts_with("fig:");
        let is_shown = |name| {
            let kind = self.value(name).to_lowercase();
            ["description", "title", ":alt"].iter().any(|end| kind.ends_with(end))
        };
        let describes = self.name == "meta" && (is_shown("name") || is_shown("property"));
        let all = [("alt", true), ("aria-label", true), ("title", !cites), ("content", describes)];
        all.into_iter().filter(|(_, is_prose)| *is_prose).filter_map(|(name, _)| self.get(name))
    }
}

/// Reads HTML that starts at `offset` in the source.
pub(super) fn extract(builder: &mut Builder, html: &str, offset: usize) {
    let mut tag = StartTag::default();
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let raw = |span: &Range<usize>| &html[span.start - offset..span.end - offset];
    let read = |event: CallbackEvent, Span { start, end }: Span<usize>| -> Option<()> {
        let end = offset + html.ceil_char_boundary(end.max(start));
        let start = offset + html.floor_char_boundary(start);
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = StartTag { name: string(name), attributes: Vec::new() }
            }
            CallbackEvent::AttributeName { name } => {
                let (name, value) = (string(name), String::new());
                tag.attributes.push(Attribute { name, value, span: end..end });
            }
            CallbackEvent::AttributeValue { value } => {
                let it = tag.attributes.last_mut()?;
                it.value = string(value);
                it.span = value_span(&html[it.span.end - offset..], offset + html.len());
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                builder.start_tag(&tag, !self_closing && !VOID.contains(&&*tag.name), end);
                for Attribute { span, .. } in tag.prose() {
                    builder.aside(|aside| aside.push_html(raw(span), span.start));
                }
            }
            CallbackEvent::EndTag { name } => builder.end_tag(&string(name), start),
            CallbackEvent::Comment { value } => {
                builder.markers.extend(Marker::read(&string(value), start..end))
            }
            CallbackEvent::String { .. } if tag.name == "noscript" && !builder.html.in_noscript => {
                tag.name.clear();
                builder.html.in_noscript = true;
                extract(builder, raw(&(start..end)), start);
                builder.html.in_noscript = false;
            }
            CallbackEvent::String { .. } => builder.push_html(raw(&(start..end)), start),
            _ => {}
        }
        None
    };
    let mut emitter = CallbackEmitter::new(read);
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

/// Where an attribute's value stands, without its quotes. `rest` runs from its name to `end`.
fn value_span(rest: &str, end: usize) -> Range<usize> {
    let rest = rest.trim_start().trim_start_matches('=').trim_start();
    let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
    let rest = &rest[usize::from(quote.is_some())..];
    let ends = |c: char| quote.map_or(c.is_whitespace() || c == '>', |quote| c == quote);
    end - rest.len()..end - rest.trim_start_matches(|c| !ends(c)).len()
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
            "td" | "th" => {
                let (rows, columns) = (span("rowspan"), span("colspan"));
                self.role = Role::Cell(self.grid().next_cell(rows, columns, tag.name == "th"));
            }
            "caption" => self.role = Role::Caption,
            // A definition is an item below its term.
            "ul" | "ol" | "dl" | "dd" => self.set_lists(self.lists + 1),
            "title" => self.role = Role::Aside,
            "footer" => self.close_headings(),
            name => self.role = heading_level(name).map_or(self.role, Role::Heading),
        }
    }

    fn leave(&mut self, name: &str) {
        self.grids.pop_if(|_| name == "table");
        match name {
            "article" | "main" => self.close_headings(),
            "ul" | "ol" | "dl" | "dd" => self.set_lists(self.lists.saturating_sub(1)),
            "td" | "th" | "tr" | "table" | "caption" | "title" => self.role = self.running_role(),
            _ if heading_level(name).is_some() => self.role = self.running_role(),
            _ => {}
        }
    }

    /// A list inside a cell is still that cell.
    fn set_lists(&mut self, lists: usize) {
        self.lists = lists;
        if !matches!(self.role, Role::Cell(_)) {
            self.role = self.running_role();
        }
    }

    /// Ends a block or a word, as the element does.
    fn part(&mut self, name: &str, at: usize) {
        if SPACING.contains(&name) {
            self.push_char(' ', at..at);
        } else if !INLINE.contains(&name) {
            self.flush();
            (self.depths.code, self.depths.disowned) = (0, 0);
        }
    }

    fn start_tag(&mut self, tag: &StartTag, has_content: bool, at: usize) {
        let name = tag.name.as_str();
        self.part(name, at);
        // As in a browser, a link ends any that was left open.
        self.close_links(|open| name == "a" && open.element == "a");
        self.html.boundary = Some(self.html.just_closed);
        self.enter(tag);
        if has_content {
            let around = self.open.iter_mut().filter(|open| open.element == name);
            let depths = around.map(|open| &mut open.depth).chain(self.depths.of(name));
            depths.for_each(|depth| *depth += 1);
        }
        for Attribute { name: attribute, value, span } in &tag.attributes {
            let (scheme, syntax) = match attribute.as_str() {
                "data-fig" => ("fig:", Syntax::DataFig),
                _ if is_link_attribute(attribute, value) => ("", Syntax::Attribute),
                _ => continue,
            };
            let target = format!("{scheme}{}", value.strip_prefix(scheme).unwrap_or(value));
            self.open_link(Link::new(&target, tag.value("title"), span.clone(), syntax), name);
            let has_text = syntax == Syntax::DataFig || (name == "a" && attribute == "href");
            if !(has_content && has_text) {
                self.close_link(self.open.len() - 1);
            }
        }
    }

    fn end_tag(&mut self, name: &str, at: usize) {
        for place in (0..self.open.len()).rev() {
            match &mut self.open[place] {
                open if open.element != name => {}
                open if open.depth > 0 => open.depth -= 1,
                _ => self.close_link(place),
            }
        }
        if let Some(depth) = self.depths.of(name) {
            *depth = depth.saturating_sub(1);
        }
        (self.html.boundary, self.html.just_closed) = (Some(false), true);
        self.part(name, at);
        self.leave(name);
    }

    /// Adds text that may have character references, and that stands at `at`.
    fn push_html(&mut self, mut text: &str, mut at: usize) {
        if self.depths.hidden > 0 {
            return;
        }
        let boundary = self.html.boundary.take();
        self.html.just_closed = false;
        if boundary.is_some_and(|siblings| stands_apart(&self.block.text, text, siblings)) {
            self.push_char(' ', at..at);
        }
        let is_footnote = self.depths.superscript > 0
            && self.open.iter().any(|open| open.link.target.starts_with('#'));
        self.depths.code += usize::from(is_footnote);
        while let Some(c) = text.chars().next() {
            let (decoded, length) = reference(text).unwrap_or_else(|| (c.into(), c.len_utf8()));
            decoded.chars().for_each(|c| self.push_char(c, at..at + length));
            (text, at) = (&text[length..], at + length);
        }
        self.depths.code -= usize::from(is_footnote);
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
