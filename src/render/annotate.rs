//! One pass over a finished page, for its reader: models get their titles, the names of reports
//! and skills become links, and each term shows its meaning where it first stands.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use memchr::{memchr, memmem};

use super::encode;
use super::glossary::terms_in;
use super::names::Names;
use crate::text::escape_html;

#[derive(PartialEq, Eq)]
enum Element {
    /// It is left as it is: someone else's words, or no text at all.
    Opaque,
    /// It can hold no link: it is one already, or a control, or a heading.
    Unlinked,
    Other,
}

impl Element {
    fn named(name: &str) -> Self {
        match name {
            "code" | "kbd" | "math" | "pre" | "q" | "samp" | "script" | "select" | "style"
            | "svg" | "textarea" => Self::Opaque,
            "a" | "button" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "label" | "nav"
            | "summary" => Self::Unlinked,
            _ if name.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                Self::named(&name.to_ascii_lowercase())
            }
            _ => Self::Other,
        }
    }
}

/// How the tags start that hold an author's words, in which no name is replaced.
const AUTHORED: [&str; 4] = ["<div class=\"prose", "<p class=\"deck", "<a class=\"title", "<h1>"];

/// What to add to a page, besides titles.
#[derive(Default)]
pub struct Additions<'a> {
    pub terms: bool,
    /// For links: the way to the site's root, and the page's own address.
    pub place: Option<(&'a str, &'a str)>,
}

/// An element that the pass is inside, and how many of its kind are open.
#[derive(Default)]
struct Inside<'h>(&'h str, usize);

impl<'h> Inside<'h> {
    fn pass(&mut self, name: &'h str, is_closing: bool, opens: impl FnOnce() -> bool) {
        if self.1 > 0 && name.eq_ignore_ascii_case(self.0) {
            self.1 = if is_closing { self.1 - 1 } else { self.1 + 1 };
        } else if self.1 == 0 && !is_closing && opens() {
            *self = Self(name, 1);
        }
    }
}

struct Pass<'h> {
    names: &'h Names,
    additions: Additions<'h>,
    authored: Inside<'h>,
    unlinked: Inside<'h>,
    explained: Vec<&'static str>,
    /// Pages repeat their labels, and most have nothing to change.
    plain: HashSet<&'h str>,
    out: String,
}

pub fn annotate(html: &str, names: &Names, additions: Additions) -> String {
    let mut pass = Pass {
        names,
        additions,
        authored: Inside::default(),
        unlinked: Inside::default(),
        explained: Vec::new(),
        plain: HashSet::with_capacity_and_hasher(256, Default::default()),
        out: String::with_capacity(html.len() + 4096),
    };
    let mut rest = html;
    while !rest.is_empty() {
        let (text, markup) = rest.split_at(memchr(b'<', rest.as_bytes()).unwrap_or(rest.len()));
        pass.text(text);
        rest = pass.markup(markup);
    }
    pass.out
}

impl<'h> Pass<'h> {
    fn text(&mut self, text: &'h str) {
        if !text.bytes().any(|byte| byte.is_ascii_alphabetic()) || self.plain.contains(text) {
            return self.out.push_str(text);
        }
        let mut edits = self.edits(text);
        if edits.is_empty() && self.authored.1 + self.unlinked.1 == 0 {
            self.plain.insert(text);
        }
        edits.sort_by_key(|(words, _)| words.start);
        let mut copied = 0;
        for (words, html) in edits {
            if words.start >= copied {
                self.out.extend([&text[copied..words.start], &html]);
                copied = words.end;
            }
        }
        self.out.push_str(&text[copied..]);
    }

    fn edits(&mut self, text: &str) -> Vec<(Range<usize>, String)> {
        let (names, can_link) = (self.names, self.unlinked.1 == 0);
        let link = |address: &str, html: &str| {
            let (root, _) = self.additions.place.filter(|(_, own)| can_link && *own != address)?;
            Some(format!("<a class=\"name\" href=\"{root}{}\">{html}</a>", encode(address)))
        };
        let mut edits = Vec::new();
        for words in names.find(text) {
            let name = &text[words.clone()];
            let is_titled = self.authored.1 == 0 && names.title(name) != name;
            let shown = if is_titled { escape_html(names.title(name)) } else { name.to_owned() };
            let linked = names.address_of_skill(name).and_then(|address| link(address, &shown));
            edits.extend(linked.or(is_titled.then_some(shown)).map(|html| (words, html)));
        }
        if !can_link {
            return edits;
        }
        for (words, id) in names.reports_in(text) {
            edits.extend(
                link(&format!("reports/{id}/"), &text[words.clone()]).map(|html| (words, html)),
            );
        }
        for (words, term) in terms_in(text, names.has_receipts) {
            if self.additions.terms && !self.explained.contains(&&*term.id) {
                self.explained.push(&term.id);
                let (meaning, shown) = (escape_html(&term.meaning), &text[words.clone()]);
                let start = "<span class=\"term\" tabindex=\"0\" aria-description=";
                edits.push((words, format!("{start}\"{meaning}\">{shown}</span>")));
            }
        }
        edits
    }

    /// Copies the tag or comment that `html` starts with, or the whole element if it is opaque.
    /// Gives what follows.
    fn markup(&mut self, html: &'h str) -> &'h str {
        if html.starts_with("<!--") {
            let (comment, rest) = html.split_at(html.find("-->").map_or(html.len(), |end| end + 3));
            self.out.push_str(comment);
            return rest;
        }
        let (tag, rest) = html.split_at(tag_length(html.as_bytes()));
        let is_closing = tag.starts_with("</");
        let name = tag_name(tag.get(1 + usize::from(is_closing)..).unwrap_or_default());
        let element = if is_closing { Element::Other } else { Element::named(name) };
        self.authored
            .pass(name, is_closing, || AUTHORED.iter().any(|start| tag.starts_with(start)));
        self.unlinked.pass(name, is_closing, || {
            element == Element::Unlinked || tag == "<p class=\"kicker\">"
        });
        // `aria-label` and `data-label` are read too.
        static LABEL: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("-label=\""));
        let may_have_one = self.authored.1 == 0 && tag.len() > LABEL.needle().len();
        let label = if may_have_one { LABEL.find(tag.as_bytes()) } else { None };
        let mut copied = 0;
        if let Some(start) = label.map(|at| at + LABEL.needle().len()) {
            let value = tag[start..].split('"').next().unwrap_or_default();
            for words in self.names.find(value) {
                let title = self.names.title(&value[words.clone()]);
                self.out.extend([&tag[copied..start + words.start], &escape_html(title)]);
                copied = start + words.end;
            }
        }
        self.out.push_str(&tag[copied..]);
        if element != Element::Opaque {
            return rest;
        }
        static CLOSING: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("</"));
        let mut ends = CLOSING.find_iter(rest.as_bytes());
        let end = ends.find(|&at| tag_name(&rest[at + 2..]).eq_ignore_ascii_case(name));
        let (inner, rest) = rest.split_at(end.unwrap_or(rest.len()));
        self.out.push_str(inner);
        rest
    }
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
