//! The addresses that a text leads to or loads, as they are written.

use std::sync::LazyLock;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use pulldown_cmark::{Event, Tag};
use regex::Regex;

use crate::markdown::{parse, text_of};

static IN_CSS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)/\*.*?\*/|(?:url\(\s*["']?|@import\s*["'])([^"')]+)"#).expect("valid")
});

/// Links and images, those of raw HTML, and bare web addresses.
pub fn in_markdown(markdown: &str) -> Vec<String> {
    let events: Vec<_> = parse(markdown).map(|(event, _)| event).collect();
    let (mut links, mut html) = (Vec::new(), String::new());
    for event in &events {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.to_string())
            }
            Event::Html(text) | Event::InlineHtml(text) => html.push_str(text),
            _ => {}
        }
    }
    let text = text_of(events.iter());
    links.extend(linkify::LinkFinder::new().links(&text).map(|link| link.as_str().to_owned()));
    links.extend(in_html(&html));
    links
}

/// Also for SVG. What a script fetches cannot be known.
pub fn in_html(html: &str) -> Vec<String> {
    let (mut links, mut in_style) = (Vec::new(), false);
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                in_style = tag.name == b"style";
                for (name, value) in &tag.attributes {
                    links.extend(in_attribute(name, &String::from_utf8_lossy(value)));
                }
            }
            Token::String(css) if in_style => links.extend(in_css(&String::from_utf8_lossy(&css))),
            Token::EndTag(_) => in_style = false,
            _ => {}
        }
    }
    links
}

fn in_attribute(name: &[u8], value: &str) -> Vec<String> {
    match name {
        b"href" | b"xlink:href" | b"src" | b"poster" | b"data" => vec![value.to_owned()],
        b"srcset" => {
            let addresses = value.split(',').filter_map(|entry| entry.split_whitespace().next());
            addresses.map(str::to_owned).collect()
        }
        b"style" => in_css(value),
        _ => Vec::new(),
    }
}

pub fn in_css(css: &str) -> Vec<String> {
    IN_CSS.captures_iter(css).filter_map(|found| Some(found.get(1)?.as_str().to_owned())).collect()
}
