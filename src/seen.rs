//! What a reader sees of some Markdown, as a list of words that two texts can be compared by.
//!
//! The Markdown is written as HTML, so that it and any raw HTML in it are read in one way. A tag is
//! a word, or a part of one, since `<del>` or a `style` changes what is seen. Line breaks, comments,
//! anchors and links are not: `[10 of 12](fig:…)` is the three words "10", "of" and "12".

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

use crate::markdown::{Placed, parse};

/// What parts one paragraph from the next.
pub const PARAGRAPH: &str = "¶";

/// What stands for a space inside a tag, so that the tag stays in one word. It is printed as a space.
const SPACE_IN_TAG: &str = "\u{1f}";

/// The elements that do not part one word from the next.
const INLINE: [&str; 16] = [
    "a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "small", "span",
    "strong", "sub", "sup",
];

/// The attributes that only make an anchor or a citation, or say how a link opens.
const UNSEEN: [&[u8]; 5] = [b"data-fig", b"id", b"name", b"rel", b"target"];

/// The elements that look like nothing, unless an attribute gives them a look.
const PLAIN: [&[u8]; 3] = [b"a", b"span", b"p"];

pub struct Word {
    /// Each `<` in it starts a tag. One that was typed is `&lt;`.
    pub text: String,
    /// Where the paragraph, list or table that it is in starts.
    pub block: usize,
    /// The title of the link that it is in, such as the reason that a `fig:none` gives.
    pub tooltip: Option<Rc<str>>,
}

pub fn words(markdown: &str) -> Vec<Word> {
    let (mut words, mut block, mut depth) = (Vec::new(), Vec::new(), 0);
    let mut reader = HtmlReader::default();
    for (event, range) in with_notes_at_the_foot(markdown) {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        let ends_paragraph = event == Event::End(TagEnd::Paragraph);
        block.push(match event {
            // Code is not coloured, so its language is not seen.
            Event::Start(Tag::CodeBlock(_)) => {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
            }
            event => event,
        });
        if depth == 0 {
            let mut html = String::new();
            pulldown_cmark::html::push_html(&mut html, block.drain(..));
            reader.read(&html);
            if ends_paragraph {
                reader.text.extend([" ", PARAGRAPH]);
            }
            words.extend(reader.take_words(range.start));
        }
    }
    words
}

/// A text as it stands in a [`Word`].
pub fn escaped(text: &str) -> String {
    text.replace('<', "&lt;")
}

/// Some words without their tags, and those tags.
pub fn text_and_tags(words: &str) -> (String, Vec<&str>) {
    let mut parts = words.split('<');
    let (mut text, mut tags) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for (tag, after) in parts.filter_map(|part| part.split_once('>')) {
        tags.push(tag);
        text += after;
    }
    (Vec::from_iter(text.split_whitespace()).join(" "), tags)
}

/// The events in the order of the page, where a footnote has a number, by first use, and no name.
fn with_notes_at_the_foot(markdown: &str) -> Vec<Placed<'_>> {
    let (mut events, mut open, mut written) = (Vec::new(), Vec::new(), Vec::new());
    let mut notes: HashMap<String, Vec<Placed>> = HashMap::new();
    for (event, range) in parse(markdown) {
        match (event, open.last().cloned()) {
            (Event::Start(Tag::FootnoteDefinition(name)), _) => {
                open.push(name.to_lowercase());
                written.push(name.to_lowercase());
            }
            (Event::End(TagEnd::FootnoteDefinition), _) => drop(open.pop()),
            (event, Some(name)) => notes.entry(name).or_default().push((event, range)),
            (event, None) => events.push((event, range)),
        }
    }
    let mut numbers = HashMap::new();
    let mut number = |name: String, events: &mut Vec<_>| {
        let next = numbers.len() + 1;
        *numbers.entry(name).or_insert_with_key(|name| {
            let note = notes.remove(name).unwrap_or_default();
            let place = note.first().map_or(0..0, |(_, range)| range.clone());
            events.push((Event::Text(format!("[^{next}]:").into()), place));
            events.extend(note);
            next
        })
    };
    let (mut at, mut written) = (0, written.into_iter());
    loop {
        match events.get(at) {
            Some((Event::FootnoteReference(name), _)) => {
                let number = number(name.to_lowercase(), &mut events);
                events[at].0 = Event::Text(format!("[^{number}]").into());
            }
            Some(_) => at += 1,
            // Those that nothing uses come last.
            None => match written.next() {
                Some(name) => drop(number(name, &mut events)),
                None => return events,
            },
        }
    }
}

/// Gathers the text and the tags that are seen.
#[derive(Default)]
struct HtmlReader {
    text: String,
    /// The parts of `text` that have a tooltip, in order.
    tooltips: Vec<(Range<usize>, Rc<str>)>,
    /// Of each open `a` or `span`, whether its tag was left out, and its tooltip.
    open: Vec<(bool, Option<Rc<str>>)>,
    /// Whether it is inside `<pre>`, where spaces and line breaks are seen.
    is_preformatted: bool,
}

impl HtmlReader {
    fn read(&mut self, html: &str) {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::String(text) => {
                    let text = escaped(&String::from_utf8_lossy(&text));
                    let text = if self.is_preformatted { with_layout(&text) } else { text };
                    let tooltip = self.open.last().and_then(|(_, tooltip)| tooltip.clone());
                    self.push(&text, tooltip);
                }
                Token::StartTag(tag) => self.start(&tag),
                Token::EndTag(tag) => match tag.name.as_slice() {
                    b"a" | b"span" if self.open.pop().is_none_or(|(left_out, _)| left_out) => {}
                    b"p" => self.text.push(' '),
                    name => {
                        self.is_preformatted &= name != b"pre";
                        self.push_tag(&[b"/", name].concat(), None);
                    }
                },
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let (name, look, tooltip) = (tag.name.as_slice(), look_of(tag), tooltip_of(tag));
        let is_plain = look.is_empty() && PLAIN.contains(&name);
        self.is_preformatted |= name == b"pre";
        if matches!(name, b"a" | b"span") {
            let outer = || self.open.last()?.1.clone();
            self.open.push((is_plain, tooltip.clone().or_else(outer)));
        }
        if !is_plain {
            self.push_tag(&[name, &look].concat(), tooltip);
        }
    }

    /// `inside` is what stands between its brackets.
    fn push_tag(&mut self, inside: &[u8], tooltip: Option<Rc<str>>) {
        let inside = escaped(&String::from_utf8_lossy(inside)).replace('>', "&gt;");
        let parts = Vec::from_iter(inside.split_whitespace());
        let is_inline = parts.first().is_some_and(|name| INLINE.contains(&name.trim_matches('/')));
        let gap = if is_inline { "" } else { " " };
        self.push(&format!("{gap}<{}>{gap}", parts.join(SPACE_IN_TAG)), tooltip);
    }

    fn push(&mut self, text: &str, tooltip: Option<Rc<str>>) {
        let start = self.text.len();
        self.text += text;
        self.tooltips.extend(tooltip.map(|tooltip| (start..self.text.len(), tooltip)));
    }

    fn take_words(&mut self, block: usize) -> Vec<Word> {
        let (text, tooltips) = (std::mem::take(&mut self.text), std::mem::take(&mut self.tooltips));
        let word = |word: &str| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let next = tooltips.get(tooltips.partition_point(|(part, _)| part.end <= start));
            let own = next.filter(|(part, _)| part.start < start + word.len());
            Word { text: word.nfc().collect(), block, tooltip: own.map(|(_, it)| it.clone()) }
        };
        text.split_whitespace().map(word).collect()
    }
}

/// Code with a sign for each line break and tab, and for each space but a single one between words.
fn with_layout(code: &str) -> String {
    let line = |line: &str| {
        let (line, words) = (line.trim_end(), line.trim());
        let indent = line[..line.len() - words.len()].replace(' ', "·");
        (indent + &words.replace("  ", " ·")).replace('\t', "⇥")
    };
    code.split('\n').map(line).collect::<Vec<_>>().join(" ⏎ ")
}

/// The title of a link. That of a checked citation gives way to its preview.
fn tooltip_of(tag: &StartTag<()>) -> Option<Rc<str>> {
    let value = |name: &[u8]| Some(String::from_utf8_lossy(tag.attributes.get(name)?));
    let is_checked =
        value(b"href").is_some_and(|it| it.starts_with("fig:") && !it.starts_with("fig:none"));
    let title = value(b"title").filter(|_| !is_checked)?;
    Some(title.split_whitespace().collect::<Vec<_>>().join(" ").into())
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
