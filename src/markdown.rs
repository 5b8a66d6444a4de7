//! The one dialect of Markdown that is both checked and rendered.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// An event, and its place in the Markdown.
pub type Placed<'a> = (Event<'a>, Range<usize>);

pub fn options() -> Options {
    Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_GFM
}

/// The parser's events, but with two things left as text: a tilde that means "about", and the
/// braces that end a heading such as `## GET /users/{id}`.
pub fn parse(markdown: &str) -> impl Iterator<Item = Placed<'_>> {
    let text = |range: Range<usize>| (Event::Text(markdown[range.clone()].into()), range);
    let mut braces = None;
    Parser::new_ext(markdown, options()).into_offset_iter().flat_map(move |(event, range)| {
        let mut before = None;
        let placed = match event {
            Event::Start(Tag::Strikethrough) if means_about(markdown, &range) => {
                text(range.start..range.start + 1)
            }
            Event::End(TagEnd::Strikethrough) if means_about(markdown, &range) => {
                text(range.end - 1..range.end)
            }
            Event::Start(ref heading) if ends_in_braced_words(heading) => {
                braces = last_braces(markdown, &range);
                (event, range)
            }
            Event::End(TagEnd::Heading(_)) => {
                before = braces.take().map(text);
                (event, range)
            }
            event => (event, range),
        };
        before.into_iter().chain([placed])
    })
}

/// Whether the parser took a heading's last words for attributes, though they have no `#id`,
/// `.class` or `name=value`.
fn ends_in_braced_words(tag: &Tag) -> bool {
    let Tag::Heading { id: None, classes, attrs, .. } = tag else { return false };
    classes.is_empty() && !attrs.is_empty() && attrs.iter().all(|(_, value)| value.is_none())
}

/// The last `{…}` of a heading, with the space before it.
fn last_braces(markdown: &str, heading: &Range<usize>) -> Option<Range<usize>> {
    let text = &markdown[heading.clone()];
    let start = text[..text.rfind('{')?].trim_end_matches(' ').len();
    Some(heading.start + start..heading.start + text.rfind('}')? + 1)
}

/// Whether the tildes around a struck-out part mean "about" instead, as in `(~[2](…)) or (~[3](…))`.
/// The second then leads into something, where one that ends a deletion follows something.
fn means_about(markdown: &str, struck: &Range<usize>) -> bool {
    let Some(before) = markdown[..struck.end].strip_suffix('~') else { return false };
    let after = markdown[struck.end..].trim_start_matches(['*', '_']);
    let ends_something = before.ends_with(|c: char| c.is_alphanumeric() || ")]%~".contains(c));
    let starts_figure = after.starts_with(|c: char| c.is_ascii_digit() || "$[".contains(c))
        && !after.starts_with("[^");
    before.ends_with(['(', '[']) || (starts_figure && !ends_something)
}

/// Whether an attribute of an HTML tag is one address. A `srcset` may be a list instead.
pub fn is_link_attribute(name: &str, value: &str) -> bool {
    match name {
        "href" | "src" | "poster" => true,
        "srcset" => !value.trim().contains([' ', ',']),
        _ => false,
    }
}

/// A setting that is prose, on one line and without its markup.
pub fn plain(setting: &toml::Spanned<String>) -> String {
    let events: Vec<_> = parse(setting.get_ref()).map(|(event, _)| event).collect();
    crate::text::printable(text_of(events.iter()).trim()).into_owned()
}

/// The words that a reader sees in some events.
pub fn text_of<'e>(events: impl Iterator<Item = &'e Event<'e>>) -> String {
    let pieces = events.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.as_ref(),
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => " ",
        _ => "",
    });
    pieces.collect()
}

/// A reason as plain text without its full stop, so that it can end a sentence of ours.
pub fn clause(reason: &toml::Spanned<String>) -> String {
    plain(reason).trim().trim_end_matches('.').to_owned()
}
