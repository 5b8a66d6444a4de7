//! An author's comments, which are for the source and not for the site.

use std::ops::Range;
use std::sync::LazyLock;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::markdown::{options, parse};

/// Where each `<!-- … -->` stands in some HTML. One that is never closed runs to the end.
pub fn in_html(html: &str) -> Vec<Range<usize>> {
    if !html.contains("<!--") {
        return Vec::new();
    }
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| {
        let end = html.ceil_char_boundary(span.end);
        let start = html.floor_char_boundary(span.start);
        let is_comment = matches!(event, CallbackEvent::Comment { .. });
        (is_comment && html[start..].starts_with("<!--")).then_some(start..end)
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().collect()
}

/// The same in the raw HTML of some Markdown, and after the last cell of a row. One that its block
/// does not close ends with that block.
pub fn in_markdown(markdown: &str) -> Vec<Range<usize>> {
    if !markdown.contains("<!--") {
        return Vec::new();
    }
    let (mut comments, mut cell_end) = (Vec::new(), 0);
    for (event, range) in parse(markdown) {
        let range = match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => range,
            Event::End(TagEnd::TableRow) => cell_end..range.end,
            Event::End(TagEnd::TableCell) => {
                cell_end = range.end;
                continue;
            }
            _ => continue,
        };
        let found = in_html(markdown.get(range.clone()).unwrap_or_default()).into_iter();
        comments.extend(found.map(|it| range.start + it.start..range.start + it.end));
    }
    comments
}

/// Where links are defined. The parser lists only the first definition of a label, so these are found
/// as what it passes over between one block and the next.
pub fn definitions(markdown: &str) -> Vec<Range<usize>> {
    let (mut found, mut read) = (Vec::new(), 0);
    let mut pass_over = |read: usize, next: usize| {
        let gap = markdown.get(read..next).unwrap_or_default();
        if let Some(start) = gap.find('[').filter(|&start| gap[start..].contains("]:")) {
            found.push(
                read + start..read + gap.trim_end_matches([' ', '\t', '\r', '\n', '>']).len(),
            );
        }
    };
    for (event, span) in Parser::new_ext(markdown, options()).into_offset_iter() {
        match event {
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::FootnoteDefinition) => {
                pass_over(read, span.end);
                read = read.max(span.end);
            }
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) => {
                pass_over(read, span.start);
                read = read.max(span.start);
            }
            Event::Start(Tag::FootnoteDefinition(_)) => {
                pass_over(read, span.start);
                read = span.start + markdown[span].find("]:").unwrap_or(0);
            }
            _ => {
                pass_over(read, span.start);
                read = read.max(span.end);
            }
        }
    }
    pass_over(read, markdown.len());
    found
}

/// The first thing that starts like a comment, but that Markdown would show in whole or in part.
pub fn first_shown(markdown: &str) -> Option<Range<usize>> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<!--|\[//\]:|\[[^\[\]\n^]+\]:[ \t]*(?:#|<>)[ \t]*[("']"#).expect("valid")
    });
    let mut openings = OPENING.find_iter(markdown).peekable();
    openings.peek()?;
    let mut places = vec![Place::Text; markdown.len()];
    for (event, range) in parse(markdown) {
        match event {
            Event::Code(_) => places[range].fill(Place::Safe),
            Event::Html(_) | Event::InlineHtml(_) => places[range].fill(Place::Html),
            // What follows the opening fence on its line is no part of the code.
            Event::Start(Tag::CodeBlock(kind)) => {
                let fence = markdown[range.clone()].lines().next().filter(|_| kind.is_fenced());
                places[range.start + fence.map_or(0, str::len)..range.end].fill(Place::Safe);
            }
            _ => {}
        }
    }
    for definition in definitions(markdown) {
        places[definition].fill(Place::Safe);
    }
    for comment in in_markdown(markdown) {
        let is_closed = markdown[comment.clone()].ends_with("->");
        places[comment].fill(if is_closed { Place::Safe } else { Place::Text });
    }
    let is_shown = |opening: &Range<usize>| match places[opening.start] {
        Place::Safe => false,
        // In HTML, a `<!--` that starts no comment is in a script or an attribute.
        Place::Html => markdown[opening.clone()].starts_with('['),
        Place::Text => !markdown[..opening.start].ends_with('\\'),
    };
    openings.map(|opening| opening.range()).find(is_shown)
}

/// What a byte of Markdown is a part of.
#[derive(Clone, Copy)]
enum Place {
    /// Code, which is shown on purpose, or a comment, which is not shown.
    Safe,
    Html,
    Text,
}
