//! Finds the ids and the links in a rendered page.
//!
//! Tokenizing whole pages would take a quarter of a build. So a pattern picks the tags that could
//! matter, those that are written plainly are read directly, and only the rest are tokenized.

use std::sync::LazyLock;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::chart::Canvas;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Id,
    Link,
}

impl Role {
    fn of(attribute: &[u8], in_anchor: bool) -> Option<Self> {
        match attribute {
            b"id" => Some(Self::Id),
            b"name" if in_anchor => Some(Self::Id),
            b"href" | b"src" => Some(Self::Link),
            _ => None,
        }
    }
}

/// The tags that may have an id or a link, and the parts of a page in which a tag is only text.
static CANDIDATES: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r#"(?:[^<>"']|"[^"]*"|'[^']*')*"#;
    let tag = format!(r"<(?:[a-z]{inside}(?:id|href|src)|a\s{inside}name)\s*={inside}>");
    let text = "<!--.*?-->|<script.*?</script>|<style.*?</style>|<textarea.*?</textarea>";
    Regex::new(&format!("(?is-u){text}|{tag}")).expect("valid")
});

/// Charts are half of a page's bytes, and have neither ids nor links.
fn without_charts(mut html: &[u8]) -> Vec<u8> {
    let (opening, closing) = (Finder::new(Canvas::OPENING), Finder::new("</svg>"));
    let mut kept = Vec::with_capacity(html.len());
    while let Some(start) = opening.find(html)
        && let Some(length) = closing.find(&html[start..])
    {
        kept.extend_from_slice(&html[..start]);
        html = &html[start + length..];
    }
    kept.extend_from_slice(html);
    kept
}

/// Calls `found` with each id and each link.
pub fn scan(html: &[u8], mut found: impl FnMut(Role, &str)) {
    let html = without_charts(html);
    let mut values = Vec::new();
    for tag in CANDIDATES.find_iter(&html) {
        values.clear();
        match read_plain(tag.as_bytes(), &mut values) {
            Some(()) => values.iter().for_each(|(role, value)| found(*role, value)),
            None => tokenize(tag.as_bytes(), &mut found),
        }
    }
}

/// Reads an opening tag in the form `<a class="x" href="y">`: lower case, single spaces, double
/// quotes, and no entity in an id or a link. None for any other form.
fn read_plain<'a>(tag: &'a [u8], values: &mut Vec<(Role, &'a str)>) -> Option<()> {
    let (element, mut rest) = split_name(tag.strip_prefix(b"<")?)?;
    while !rest.starts_with(b">") {
        let (attribute, after) = split_name(rest.strip_prefix(b" ")?)?;
        let after = after.strip_prefix(b"=\"")?;
        let (value, after) = after.split_at(memchr::memchr(b'"', after)?);
        if let Some(role) = Role::of(attribute, element == b"a")
            && !value.is_empty()
        {
            if memchr::memchr3(b'&', b'\r', 0, value).is_some() {
                return None;
            }
            values.push((role, str::from_utf8(value).ok()?));
        }
        rest = &after[1..];
    }
    Some(())
}

fn split_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = text.iter().position(|byte| !matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))?;
    (length > 0).then(|| text.split_at(length))
}

fn tokenize(html: &[u8], found: &mut impl FnMut(Role, &str)) {
    let (mut role, mut in_anchor) = (None, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, _: Span<()>| -> Option<()> {
        match event {
            CallbackEvent::OpenStartTag { name } => in_anchor = name == b"a",
            CallbackEvent::AttributeName { name } => role = Role::of(name, in_anchor),
            CallbackEvent::AttributeValue { value } => {
                if let Some(role) = role.take() {
                    found(role, &String::from_utf8_lossy(value));
                }
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    #[test]
    fn links_and_ids_are_found_however_they_are_written() {
        let html = r#"<p>src="a"</p><!-- <a href=b> --><script src=c>"<a href=d>"</script>
            <A title="1 > 0" HREF = 'e&amp;f'><p data-id=g title='href="h"'><a
            name=i><svg><g id="j"/></svg><script src="k">"<a href="l">"</script><a name="m">"#;
        let mut found = Vec::new();
        super::scan(html.as_bytes(), |role, value| found.push(format!("{role:?} {value}")));
        assert_eq!(found, ["Link c", "Link e&f", "Id i", "Id j", "Link k", "Id m"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_tag_reads_as_the_tokenizer_reads_it(
            tag in "<(a|p|A|h2)( (id|href|name|src|data-id|ID)=\"([a/#é> ']|&amp;){0,3}\"| hidden){0,3}/?>"
        ) {
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            super::scan(tag.as_bytes(), |role, value| ours.push((role, value.to_owned())));
            super::tokenize(tag.as_bytes(), &mut |role, value| theirs.push((role, value.to_owned())));
            prop_assert_eq!(ours, theirs);
        }
    }
}
