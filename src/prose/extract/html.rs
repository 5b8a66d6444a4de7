use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Token, Tokenizer};

use super::{Block, Builder, Marker, Role, Syntax};
use crate::markdown::is_link_attribute;

/// Elements that a phrase can run through.
const INLINE: [&str; 29] = [
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strong", "time", "tt", "u",
    "var", "wbr",
];
/// Elements that part words but not sentences.
const SPACING: [&str; 4] = ["br", "img", "sub", "sup"];
const CODE: [&str; 4] = ["code", "kbd", "samp", "tt"];
const STRUCK: [&str; 2] = ["del", "s"];
const HIDDEN: [&str; 4] = ["pre", "script", "style", "textarea"];
const TAGLESS: [&str; 4] = ["math", "select", "svg", "title"];
const VOID: [&str; 12] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"];

#[derive(Default)]
pub(super) struct State {
    hidden: usize,
    pub tagless: usize,
    in_superscript: bool,
    /// The tokenizer gives the inside of a `<noscript>` as text, which is then read as HTML.
    in_noscript: bool,
    /// The tags since the last text: whether there was one, and whether one ended and another began.
    boundary: Option<bool>,
    just_closed: bool,
}

impl State {
    pub fn is_hidden(&self) -> bool {
        self.hidden > 0
    }
}

#[derive(Default)]
struct StartTag {
    name: String,
    /// Each name, its value and where the value stands.
    attributes: Vec<(String, String, Range<usize>)>,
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
    let mut emitter =
        CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| -> Option<()> {
            let span = html.floor_char_boundary(span.start)
                ..html.ceil_char_boundary(span.end.max(span.start));
            match event {
                CallbackEvent::OpenStartTag { name } => {
                    tag = StartTag { name: string(name), attributes: Vec::new() }
                }
                CallbackEvent::AttributeName { name } => {
                    tag.attributes.push((string(name), String::new(), span.end..span.end))
                }
                CallbackEvent::AttributeValue { value } => {
                    if let Some(attribute) = tag.attributes.last_mut() {
                        (attribute.1, attribute.2) =
                            (string(value), value_span(html, attribute.2.end));
                    }
                }
                CallbackEvent::CloseStartTag { self_closing } => {
                    reader.start(&tag, self_closing, span.end)
                }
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
                CallbackEvent::String { .. } if !reader.builder.html.is_hidden() => {
                    reader.text(span)
                }
                _ => {}
            }
            None
        });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

/// Where the value of the attribute whose name ends at `name_end` stands, without its quotes.
fn value_span(html: &str, name_end: usize) -> Range<usize> {
    let rest = html[name_end..].trim_start().trim_start_matches('=').trim_start();
    let start = html.len() - rest.len();
    match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            start + 1..start + 1 + rest[1..].find(quote).unwrap_or(rest.len() - 1)
        }
        _ => {
            start..start + rest.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(rest.len())
        }
    }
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
        let span = |wanted: &str| {
            let found = tag.attributes.iter().find(|(name, ..)| name == wanted);
            found.and_then(|(_, value, _)| value.trim().parse().ok()).unwrap_or(1)
        };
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
            (self.builder.code, self.builder.struck, self.builder.quoted) = (0, 0, 0);
        }
    }

    fn start(&mut self, tag: &StartTag, self_closing: bool, at: usize) {
        let name = tag.name.as_str();
        self.part(name, at);
        let builder = &mut *self.builder;
        let is_anchor = |open: &super::OpenLink| {
            open.element.as_ref().is_some_and(|(element, _)| element == "a")
        };
        // As in a browser, a link ends any that was left open.
        while let Some(place) = builder.open.iter().position(is_anchor).filter(|_| name == "a") {
            builder.close_link(place);
        }
        builder.html.boundary = Some(builder.html.just_closed);
        builder.enter(tag);
        let has_content = !self_closing && !VOID.contains(&name);
        if has_content {
            builder.code += usize::from(CODE.contains(&name));
            builder.struck += usize::from(STRUCK.contains(&name));
            builder.quoted += usize::from(name == "q");
            builder.html.hidden += usize::from(HIDDEN.contains(&name));
            builder.html.tagless += usize::from(TAGLESS.contains(&name));
            builder.html.in_superscript |= name == "sup";
            let around = builder.open.iter_mut().filter_map(|open| open.element.as_mut());
            around.filter(|(element, _)| element == name).for_each(|(_, depth)| *depth += 1);
        }

        let attribute = |wanted: &str| tag.attributes.iter().find(|(name, ..)| name == wanted);
        let value = |wanted: &str| attribute(wanted).map_or("", |(_, value, _)| value.as_str());
        let cites = attribute("data-fig").is_some() || value("href").starts_with("fig:");
        for (wanted, target, span) in &tag.attributes {
            let (scheme, syntax) = match wanted.as_str() {
                "data-fig" => ("fig:", Syntax::DataFig),
                _ if is_link_attribute(wanted, target) => ("", Syntax::Attribute),
                _ => continue,
            };
            let target = format!("{scheme}{}", target.strip_prefix(scheme).unwrap_or(target));
            self.builder.open_link(&target, value("title"), self.source(span), syntax, Some(name));
            if !has_content
                || (syntax == Syntax::Attribute && (name, wanted.as_str()) != ("a", "href"))
            {
                self.builder.close_link(self.builder.open.len() - 1);
            }
        }
        let described = ["name", "property"]
            .map(|name| value(name).to_lowercase())
            .iter()
            .any(|name| ["description", "title", ":alt"].iter().any(|end| name.ends_with(end)));
        let prose = [
            ("alt", true),
            ("aria-label", true),
            ("title", !cites),
            ("content", name == "meta" && described),
        ];
        for (_, _, span) in
            prose.into_iter().filter(|(_, wanted)| *wanted).filter_map(|(name, _)| attribute(name))
        {
            let (html, origin) = (self.html, self.origin);
            self.builder.aside(|builder| Reader { builder, html, origin }.text(span.clone()));
        }
    }

    fn end(&mut self, name: &str, at: usize) {
        let builder = &mut *self.builder;
        for place in (0..builder.open.len()).rev() {
            match &mut builder.open[place].element {
                Some((element, 0)) if element == name => builder.close_link(place),
                Some((element, depth)) if element == name => *depth -= 1,
                _ => {}
            }
        }
        builder.code = builder.code.saturating_sub(usize::from(CODE.contains(&name)));
        builder.struck = builder.struck.saturating_sub(usize::from(STRUCK.contains(&name)));
        builder.quoted = builder.quoted.saturating_sub(usize::from(name == "q"));
        let state = &mut builder.html;
        state.hidden = state.hidden.saturating_sub(usize::from(HIDDEN.contains(&name)));
        state.tagless = state.tagless.saturating_sub(usize::from(TAGLESS.contains(&name)));
        state.in_superscript &= name != "sup";
        (state.boundary, state.just_closed) = (Some(false), true);
        self.part(name, at);
        self.builder.leave(name);
    }

    fn text(&mut self, span: Range<usize>) {
        let text = &self.html[span.clone()];
        self.builder.html.just_closed = false;
        if self
            .builder
            .html
            .boundary
            .take()
            .is_some_and(|siblings| stands_apart(&self.builder.block.text, text, siblings))
        {
            self.builder.push_char(' ', self.source(&(span.start..span.start)));
        }
        let footnote = self.builder.html.in_superscript
            && self.builder.open.iter().any(|open| open.link.target.starts_with('#'));
        self.builder.code += usize::from(footnote);
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let (decoded, length) =
                reference(&text[at..]).unwrap_or_else(|| (c.to_string(), c.len_utf8()));
            let start = (self.origin)(span.start + at);
            decoded.chars().for_each(|c| self.builder.push_char(c, start..start + length));
            at += length;
        }
        self.builder.code -= usize::from(footnote);
    }
}

/// Whether text that only tags part from the text before it is a new word, as in a row of
/// `<span>`s that a style sheet spaces out.
fn stands_apart(before: &str, after: &str, siblings: bool) -> bool {
    let letters_before = before.chars().rev().take(2).filter(|c| c.is_alphabetic()).count() == 2;
    let letters_after = after.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
    let digit = |c: char| c.is_ascii_digit();
    (letters_before && after.starts_with(digit))
        || (before.ends_with(digit) && letters_after)
        || (siblings
            && before.ends_with(char::is_alphanumeric)
            && after.starts_with(char::is_alphanumeric))
}

/// The text of the character reference at the start of `text`, and the reference's length.
fn reference(text: &str) -> Option<(String, usize)> {
    let name = text
        .strip_prefix('&')?
        .bytes()
        .take(32)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#')
        .count();
    let length = 1 + name + usize::from(text[1 + name..].starts_with(';'));
    let decoded = Tokenizer::new(&text[..length]).flatten().find_map(|token| match token {
        Token::String(string) => Some(String::from_utf8_lossy(&string.value).into_owned()),
        _ => None,
    });
    decoded.filter(|decoded| *decoded != text[..length]).map(|decoded| (decoded, length))
}
