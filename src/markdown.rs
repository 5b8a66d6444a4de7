//! The one dialect of Markdown that is both checked and rendered.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub fn options() -> Options {
    Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
}

/// A setting that is prose, on one line and without its markup.
pub fn plain(setting: &toml::Spanned<String>) -> String {
    let events: Vec<_> = Parser::new_ext(setting.get_ref(), options()).collect();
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

/// Where a text's links and images lead, those in its raw HTML included.
pub fn link_targets(markdown: &str) -> Vec<String> {
    let (mut targets, mut html) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, options()) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.push(dest_url.into_string())
            }
            Event::Html(text) | Event::InlineHtml(text) => html.push_str(&text),
            _ => {}
        }
    }
    for token in html5gum::Tokenizer::new(&html).flatten() {
        let html5gum::Token::StartTag(tag) = token else { continue };
        let values = ["href", "src"].iter().filter_map(|name| tag.attributes.get(name.as_bytes()));
        targets.extend(values.map(|value| String::from_utf8_lossy(value).into_owned()));
    }
    targets
}
