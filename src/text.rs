//! Small things done to names and sentences everywhere.

use std::borrow::{Borrow, Cow};
use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut hex = String::with_capacity(64);
    hex.extend(Sha256::digest(bytes).iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
    hex
}

/// The hash of a text, whichever line endings its checkout has.
pub fn text_hash(text: &str) -> String {
    sha256(text.replace("\r\n", "\n"))
}

/// The start of a hash: enough to cite a receipt by.
pub fn short(hash: &str) -> &str {
    hash.get(..8).unwrap_or(hash)
}

/// `name` as one segment of a key or an address. A name that is not safe as it stands gets part
/// of its hash appended, so that two names never share a segment.
pub fn segment(name: &str) -> Cow<'_, str> {
    const LONGEST: usize = 120;
    let safe = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let dotted = name.starts_with('.') || name.ends_with('.');
    if (1..=LONGEST).contains(&name.len()) && !dotted && name.chars().all(safe) {
        return Cow::Borrowed(name);
    }
    let hash = sha256(name);
    let start: String = name.chars().take(40).collect();
    let mut words: Vec<_> =
        start.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.push(short(&hash));
    Cow::Owned(words.join("-"))
}

/// A file's name as one segment of an address, with its extension still at the end.
pub fn file_segment(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            format!("{}.{}", segment(stem), segment(extension))
        }
        _ => segment(name).into_owned(),
    }
}

/// `text` on one line, without the characters that a terminal would obey or XML would refuse.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    // Not short-circuiting lets the compiler test many bytes at once.
    let plain = text.bytes().fold(true, |plain, byte| plain & (0x20..0x7f).contains(&byte));
    if plain || !text.chars().any(unsafe_char) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().map(|c| if unsafe_char(c) { ' ' } else { c }).collect())
}

/// `text` without the invisible characters that reorder what follows them: overrides such as
/// U+202E, and embeddings and isolates that are left open. One that is closed around some words,
/// as right-to-left writing needs, is kept.
pub fn in_typed_order(text: &str) -> Cow<'_, str> {
    static CONTROLS: LazyLock<Regex> = LazyLock::new(|| {
        let any = r"\u202a-\u202e\u2066-\u2069";
        let words = format!(r#"[^{any}<>"\n]*"#);
        let closed = format!(r"[\u202a\u202b]{words}\u202c|[\u2066-\u2068]{words}\u2069");
        Regex::new(&format!("(?<closed>{closed})|[{any}]")).expect("valid")
    });
    CONTROLS.replace_all(text, "$closed")
}

/// "1 case", "2 cases".
pub fn counted(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// A count before a verdict's words: "3 helped", "2 with no clear change".
pub fn count_of(count: usize, verdict: &str) -> String {
    let is_a_noun =
        ["no ", "too ", "not enough ", "mixed "].iter().any(|it| verdict.starts_with(it));
    format!("{count} {}{verdict}", if is_a_noun { "with " } else { "" })
}

/// "a", "a and b", "a, b and c".
pub fn listed<S: Borrow<str>>(items: &[S]) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [rest @ .., last] => format!("{} and {}", rest.join(", "), last.borrow()),
    }
}

pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// The items in their first order, each once.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let (mut kept, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for item in items {
        // Most often they are all the same, and then there is no need for the set.
        let is_new = match kept.first() {
            Some(first) => *first != item && seen.insert(item.clone()),
            None => true,
        };
        if is_new {
            kept.push(item);
        }
    }
    kept
}

pub fn escape_html(text: &str) -> String {
    if !text.bytes().any(|byte| b"&<>\"".contains(&byte)) {
        return text.to_owned();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `text` as Markdown that shows exactly that text, on one line.
pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in in_typed_order(&printable(text)).chars() {
        if "\\`*_[]<>|&~#!$@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// `text` as TeX that shows exactly that text.
pub fn escape_tex(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' => format!("\\{c}"),
        '{' => "\\textbraceleft{}".to_owned(),
        '}' => "\\textbraceright{}".to_owned(),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' | '^' => format!("\\{c}{{}}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(escaped).collect()
}

/// `text` on one line, and cut short with `…` after `length` characters.
pub fn cut_short(text: &str, length: usize) -> String {
    let end = text.char_indices().nth(length).map_or(text.len(), |(end, _)| end);
    printable(&text[..end]).into_owned() + if end < text.len() { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_the_fips_180_example() {
        let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(sha256("abc"), abc);
    }

    #[test]
    fn a_segment_cannot_leave_its_folder_or_collide() {
        assert_eq!(segment("model-2.5_x"), "model-2.5_x");
        let hostile = ["..", "../x", "a/b", "a b", "a\\b", "", ".git", "C:", &"x".repeat(999)];
        let segments = hostile.map(|name| segment(name).into_owned());
        assert_eq!(distinct(&segments).len(), hostile.len());
        for segment in segments {
            assert!(segment.chars().all(|c| c.is_alphanumeric() || c == '-'), "{segment}");
        }
    }
}
