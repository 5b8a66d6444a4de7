//! What a reader sees of some Markdown, as a list of words that two texts can be compared by.
//!
//! The Markdown is written as HTML, so that it and any raw HTML in it are read in one way. A tag is
//! a word, since `<del>` or a `style` changes what is seen. Line breaks, comments, anchors and links
//! are not: `[10 of 12](fig:…)` is the three words "10", "of" and "12".

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

use crate::markdown::parse;

/// What parts one paragraph from the next.
const PARAGRAPH: &str = "¶";

/// The attributes that only make an anchor or a citation, or say how a link opens.
const UNSEEN: [&[u8]; 5] = [b"data-fig", b"id", b"name", b"rel", b"target"];

/// The elements that look like nothing, unless an attribute gives them a look.
const PLAIN: [&[u8]; 3] = [b"a", b"span", b"p"];

pub struct Word {
    pub text: String,
    /// Where the paragraph, list or table that it is in starts.
    pub block: usize,
}

pub fn words(markdown: &str) -> Vec<Word> {
    let (mut words, mut block, mut depth) = (Vec::new(), Vec::new(), 0);
    let mut left_out = Vec::new();
    for (event, range) in parse(markdown) {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        let ends_paragraph = event == Event::End(TagEnd::Paragraph);
        block.push(as_seen(event));
        if depth == 0 {
            let mut html = String::new();
            pulldown_cmark::html::push_html(&mut html, block.drain(..));
            let text = seen_in(&html, &mut left_out);
            let texts = text.split_whitespace().chain(ends_paragraph.then_some(PARAGRAPH));
            words.extend(texts.map(|text| Word { text: text.nfc().collect(), block: range.start }));
        }
    }
    words
}

fn as_seen(event: Event) -> Event {
    match event {
        // Code is not coloured, so its language is not seen.
        Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
        // Each block is written alone, and would number its notes from 1.
        Event::FootnoteReference(name) => Event::Text(format!("[^{name}]").into()),
        Event::Start(Tag::FootnoteDefinition(name)) => Event::Text(format!("[^{name}]:").into()),
        Event::End(TagEnd::FootnoteDefinition) => Event::SoftBreak,
        event => event,
    }
}

/// The text and the tags that are seen. `left_out` says of each open `a` or `span` whether its tag was.
fn seen_in(html: &str, left_out: &mut Vec<bool>) -> String {
    let mut seen = Vec::new();
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::String(text) => {
                seen.extend(String::from_utf8_lossy(&text).replace('<', "&lt;").into_bytes())
            }
            Token::StartTag(tag) => {
                let look = look_of(&tag);
                let is_plain = look.is_empty() && PLAIN.contains(&tag.name.as_slice());
                if matches!(tag.name.as_slice(), b"a" | b"span") {
                    left_out.push(is_plain);
                }
                if !is_plain {
                    seen.extend([b" <", tag.name.as_slice(), &look, b"> "].concat());
                }
            }
            Token::EndTag(tag) => match tag.name.as_slice() {
                b"a" | b"span" if left_out.pop() != Some(false) => {}
                b"p" => seen.push(b' '),
                name => seen.extend([b" </", name, b"> "].concat()),
            },
            _ => {}
        }
    }
    String::from_utf8_lossy(&seen).into_owned()
}

/// The attributes of a tag that bear on what is seen.
fn look_of(tag: &StartTag<()>) -> Vec<u8> {
    let is_link = tag.name == b"a" || tag.attributes.contains_key(b"data-fig".as_slice());
    let mut look = Vec::new();
    for (name, value) in &tag.attributes {
        let is_unseen = match name.as_slice() {
            b"title" => is_link,
            b"href" => tag.name == b"a",
            name => UNSEEN.contains(&name),
        };
        if !is_unseen {
            look.extend([b" ", name.as_slice(), b"=\"", value, b"\""].concat());
        }
    }
    look
}
