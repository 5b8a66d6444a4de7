use std::ops::Range;

use super::{Builder, Role};

/// The lines of a part of `source`, each with its offset.
fn lines(source: &str, part: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    source[part.clone()].split_inclusive('\n').scan(part.start, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line))
    })
}

/// Paragraphs are parted by empty lines, and each item of a list is one.
pub(super) fn extract(builder: &mut Builder, source: &str) {
    for (offset, line) in lines(source, 0..source.len()) {
        let text = line.trim_start();
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
        // In a wrapped paragraph, "10. Then" is the end of a sentence.
        let may_number = builder
            .block
            .text
            .trim_end()
            .chars()
            .next_back()
            .is_none_or(|last| ".:".contains(last))
            || builder.role == Role::Item(1)
            || text.starts_with("1. ");
        let numbered = (1..=3).contains(&(text.len() - after_number.len())) && may_number;
        let item = ["- ", "* ", "• "].iter().find_map(|marker| text.strip_prefix(marker));
        let item = item.or_else(|| {
            [". ", ") "]
                .iter()
                .find_map(|marker| after_number.strip_prefix(marker).filter(|_| numbered))
        });
        if text.is_empty() || item.is_some() {
            builder.flush();
            builder.role = if item.is_some() { Role::Item(1) } else { Role::Text };
        }
        let text = item.unwrap_or(line);
        builder.push_verbatim(text, offset + line.len() - text.len());
    }
}

/// Takes the title and description from another generator's YAML front matter. Says whether
/// that is what the block is.
pub(super) fn yaml(builder: &mut Builder, source: &str, settings: Range<usize>) -> bool {
    let key = |line: &'_ str| {
        line.split_once(':').map(|(key, _)| key.to_owned()).filter(|key| !key.trim().contains(' '))
    };
    // Two rules with paragraphs between them are not front matter.
    let is_yaml =
        |line: &str| line.starts_with([' ', '\t', '#', '-', '\r', '\n']) || key(line).is_some();
    let first = lines(source, settings.clone())
        .find(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    if first.and_then(|(_, line)| key(line)).is_none()
        || !lines(source, settings.clone()).all(|(_, line)| is_yaml(line))
    {
        return false;
    }
    let mut wanted = false;
    builder.role = Role::Aside;
    for (offset, line) in lines(source, settings) {
        let mut skipped = 0;
        let nested = line.starts_with(char::is_whitespace);
        if let Some(key) = key(line).filter(|_| !(wanted && nested)) {
            builder.flush();
            wanted = matches!(
                &*key.trim().to_lowercase(),
                "title" | "description" | "subtitle" | "summary" | "excerpt"
            );
            skipped = if line[key.len() + 1..].trim_start().starts_with(['>', '|']) {
                line.len()
            } else {
                key.len() + 1
            };
        }
        if wanted {
            builder.push_verbatim(&line[skipped..], offset + skipped);
        }
    }
    builder.flush();
    builder.role = Role::Text;
    true
}
