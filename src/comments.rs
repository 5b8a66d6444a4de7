//! An author's comments, which are for the source and not for the site.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use pulldown_cmark::{Event, Tag};

use crate::markdown::parse;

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

/// The same in the raw HTML of some Markdown. One that its block does not close ends with that block.
pub fn in_markdown(markdown: &str) -> Vec<Range<usize>> {
    if !markdown.contains("<!--") {
        return Vec::new();
    }
    let mut comments = Vec::new();
    for (event, range) in parse(markdown) {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            let found = in_html(&markdown[range.clone()]).into_iter();
            comments.extend(found.map(|it| range.start + it.start..range.start + it.end));
        }
    }
    comments
}

/// The start of the first comment that its block of HTML does not close. Markdown would show the rest.
pub fn first_unclosed(markdown: &str) -> Option<usize> {
    let mut comments = in_markdown(markdown).into_iter();
    comments.find(|comment| !markdown[comment.clone()].ends_with("->")).map(|it| it.start)
}
