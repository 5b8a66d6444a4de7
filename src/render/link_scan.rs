//! Finds the ids and the links in a rendered page.
//!
//! Tokenizing whole pages would take a quarter of a build. So this goes from tag to tag, reads
//! those that are written plainly itself, and hands only the others to the tokenizer.

use std::sync::LazyLock;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use memchr::{memchr, memchr3, memmem};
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

/// The elements inside which a tag is only text.
const RAW_TEXT: [&str; 3] = ["script", "style", "textarea"];

/// An opening tag at the start of a text, however it is written.
static ANY_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)^<(?:[^<>"']|"[^"]*"|'[^']*')*>"#).expect("valid"));

/// Calls `found` with each id and each link.
pub fn scan(html: &[u8], mut found: impl FnMut(Role, &str)) {
    let (mut rest, mut values) = (html, Vec::new());
    while let Some(start) = memchr(b'<', rest) {
        rest = &rest[start..];
        let after = if rest.starts_with(b"<!--") {
            memmem::find(rest, b"-->").map(|end| &rest[end..])
        } else if !rest.get(1).is_some_and(u8::is_ascii_alphabetic) {
            None
        } else if rest.starts_with(Canvas::OPENING.as_bytes()) {
            // Charts are half of a page's bytes, and have neither ids nor links.
            from_closing_tag(rest, "svg")
        } else {
            read_tag(rest, &mut values, &mut found)
        };
        rest = after.unwrap_or(&rest[1..]);
    }
}

/// Reads the opening tag at the start of `html`, and gives the markup that follows it. `values` is
/// only room to work in.
fn read_tag<'a>(
    html: &'a [u8],
    values: &mut Vec<(Role, &'a str)>,
    found: &mut impl FnMut(Role, &str),
) -> Option<&'a [u8]> {
    values.clear();
    let after = if let Some(after) = read_plain(html, values) {
        values.iter().for_each(|(role, value)| found(*role, value));
        after
    } else {
        let (tag, after) = html.split_at(ANY_TAG.find(html)?.end());
        tokenize(tag, found);
        after
    };
    match RAW_TEXT.iter().find(|element| starts_with_name(&html[1..], element)) {
        Some(element) => from_closing_tag(after, element).or(Some(after)),
        None => Some(after),
    }
}

fn starts_with_name(text: &[u8], name: &str) -> bool {
    text.split_at_checked(name.len()).is_some_and(|(start, after)| {
        start.eq_ignore_ascii_case(name.as_bytes()) && split_name(after).is_none()
    })
}

fn from_closing_tag<'a>(html: &'a [u8], element: &str) -> Option<&'a [u8]> {
    static CLOSING: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("</"));
    let mut closings = CLOSING.find_iter(html).map(|at| &html[at..]);
    closings.find(|closing| starts_with_name(&closing[2..], element))
}

/// Reads an opening tag in the form `<a class="x" href="y">`: lower case, single spaces, double
/// quotes, and no entity in an id or a link. Gives what follows it, or None for any other form.
fn read_plain<'a>(html: &'a [u8], values: &mut Vec<(Role, &'a str)>) -> Option<&'a [u8]> {
    let (element, mut rest) = split_name(&html[1..])?;
    while let Some(after) = rest.strip_prefix(b" ") {
        let (attribute, after) = split_name(after)?;
        rest = after;
        let Some(after) = rest.strip_prefix(b"=\"") else { continue };
        let (value, after) = after.split_at(memchr(b'"', after)?);
        rest = &after[1..];
        if let Some(role) = Role::of(attribute, element == b"a")
            && !value.is_empty()
        {
            if memchr3(b'&', b'\r', 0, value).is_some() {
                return None;
            }
            values.push((role, str::from_utf8(value).ok()?));
        }
    }
    rest.strip_prefix(b">").or_else(|| rest.strip_prefix(b"/>"))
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
        fn a_page_reads_as_the_tokenizer_reads_it(
            parts in prop::collection::vec(prop_oneof![
                "<(a|p|A|h2|script|style-x)( (id|href|name|src|data-id|ID)=\"([a/#é<> ']|&amp;){0,3}\"| hidden|\n id='b'){0,3}/?>",
                "</p>|</script>|1 < 2| id=\"c\"|<!-- <p id=\"d\"> -->",
            ], 0..8)
        ) {
            let html = parts.concat() + "</SCRIPT>";
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            super::scan(html.as_bytes(), |role, value| ours.push((role, value.to_owned())));
            super::tokenize(html.as_bytes(), &mut |role, value| theirs.push((role, value.to_owned())));
            prop_assert_eq!(ours, theirs);
        }
    }
}
