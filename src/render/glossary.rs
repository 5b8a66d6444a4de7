//! The built-in glossary, and the links to it from where each term first stands on a page.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet, HashSetExt};
use memchr::memmem;
use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Glossary {
    group: Vec<Group>,
}

#[derive(Deserialize, Serialize)]
pub struct Group {
    title: String,
    terms: Vec<Term>,
}

#[derive(Deserialize, Serialize)]
struct Term {
    /// Its anchor on the glossary's page.
    id: String,
    name: String,
    meaning: String,
    /// The words that are linked to it, in lower case.
    #[serde(default, skip_serializing)]
    linked: Vec<String>,
}

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    toml::from_str::<Glossary>(include_str!("glossary.toml")).expect("valid").group
});

/// The id of the term that each phrase is linked to.
static IDS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let terms = GROUPS.iter().flat_map(|group| &group.terms);
    terms.flat_map(|term| term.linked.iter().map(|phrase| (&**phrase, &*term.id))).collect()
});

/// Any phrase, the longest first so that "band rule" is not read as "band".
static PHRASES: LazyLock<Regex> = LazyLock::new(|| {
    let mut phrases: Vec<&str> = IDS.keys().copied().collect();
    phrases.sort_by_key(|phrase| (std::cmp::Reverse(phrase.len()), *phrase));
    Regex::new(&format!(r"(?i-u)\b(?:{})\b", phrases.join("|"))).expect("valid")
});

/// Elements whose text is never linked: it is a link or a control already, a heading, someone
/// else's words, or no text at all.
const LEFT_ALONE: [&str; 22] = [
    "a", "button", "code", "h1", "h2", "h3", "h4", "h5", "h6", "kbd", "label", "math", "nav",
    "pre", "q", "samp", "script", "select", "style", "summary", "svg", "textarea",
];

/// `html` with the first use of each term linked to the glossary, which is at `href`.
pub fn link_terms(html: &str, href: &str) -> String {
    let mut out = String::with_capacity(html.len() + 1024);
    let mut copied = 0;
    for (words, id) in first_uses(html) {
        out.push_str(&html[copied..words.start]);
        copied = words.end;
        out.extend(["<a class=\"term\" href=\"", href, "#", id, "\">", &html[words], "</a>"]);
    }
    out + &html[copied..]
}

/// Where each term first stands, and its id, in the order of the page.
fn first_uses(html: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut uses = Vec::new();
    // Pages repeat their labels, and a text that was searched once has no new term.
    let mut searched = HashSet::with_capacity(128);
    let mut at = 0;
    while at < html.len() {
        let rest = &html[at..];
        let text = &rest[..rest.bytes().position(|byte| byte == b'<').unwrap_or(rest.len())];
        if text.bytes().any(|byte| byte.is_ascii_alphabetic()) && searched.insert(text) {
            for (words, id) in terms_in(text) {
                if !uses.iter().any(|(_, used)| *used == id) {
                    uses.push((at + words.start..at + words.end, id));
                }
            }
        }
        at += text.len() + markup_length(&rest[text.len()..]);
    }
    uses
}

fn terms_in(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    // "baseline-checker" and "lift.csv" are names.
    let joins = |c: char| c.is_alphanumeric() || matches!(c, '-' | '/' | '_' | '@');
    PHRASES.find_iter(text).filter_map(move |found| {
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        let is_name = before.ends_with(|c| joins(c) || c == '.')
            || after.strip_prefix('.').unwrap_or(after).starts_with(joins);
        if is_name {
            return None;
        }
        Some((found.range(), *IDS.get(&*found.as_str().to_ascii_lowercase())?))
    })
}

/// The length of the tag or comment that `html` starts with, or of the whole element if it is one
/// that is left alone.
fn markup_length(html: &str) -> usize {
    let bytes = html.as_bytes();
    if html.starts_with("<!--") {
        return memmem::find(bytes, b"-->").map_or(html.len(), |end| end + 3);
    }
    let name = tag_name(html.get(1..).unwrap_or_default());
    if name.is_empty() || !LEFT_ALONE.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        return tag_length(bytes);
    }
    static CLOSING: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("</"));
    let mut ends = CLOSING.find_iter(bytes);
    let end = ends.find(|&at| tag_name(&html[at + 2..]).eq_ignore_ascii_case(name));
    end.map_or(html.len(), |end| end + tag_length(&bytes[end..]))
}

fn tag_name(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()]
}

/// Up to the first `>` that is not in an attribute's value.
fn tag_length(html: &[u8]) -> usize {
    let mut quote = None;
    for (at, &byte) in html.iter().enumerate() {
        match (quote, byte) {
            (None, b'>') => return at + 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    html.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked(html: &str) -> String {
        link_terms(html, "g/").replace("<a class=\"term\" href=\"g/", "[").replace("\">", "|")
    }

    #[test]
    fn a_term_is_linked_once_where_it_first_stands() {
        assert_eq!(
            linked("<p>Lifts by the band rule.</p> A lift, a band"),
            "<p>[#lift|Lifts</a> by the [#band-rule|band rule</a>.</p> A lift, a [#band|band</a>"
        );
    }

    #[test]
    fn links_code_attributes_and_names_are_left_as_they_are() {
        for html in [
            "<a href=x>the <abbr>a</abbr> lift</a><CODE>floor</CODE><!-- > band -->",
            "<img alt='1 > lift' title=\"it's a band\"><script>if (a < lift) {}</script>",
            "baseline-checker, forklift, lift.csv, a/lift, élift",
            "<a>never closed: lift",
            "<p title='never closed > lift",
            "é<",
        ] {
            assert_eq!(link_terms(html, "g/"), html);
        }
    }

    #[test]
    fn no_two_terms_share_an_anchor_or_a_phrase() {
        let terms = || GROUPS.iter().flat_map(|group| &group.terms);
        assert_eq!(crate::text::distinct(terms().map(|term| &term.id)).len(), terms().count());
        assert_eq!(IDS.len(), terms().map(|term| term.linked.len()).sum::<usize>());
    }
}
