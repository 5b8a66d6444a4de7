use std::ops::Range;

use super::{Builder, Marker, Role};

/// The lines of a part of `source`, each with its offset.
fn lines(source: &str, part: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    source[part.clone()].split_inclusive('\n').scan(part.start, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line))
    })
}

/// Paragraphs are parted by empty lines, and each item of a list is one. A marker has a line to itself.
pub(super) fn extract(builder: &mut Builder, source: &str, body: usize) {
    for (offset, line) in lines(source, body..source.len()) {
        let text = line.trim_start();
        let comment = text.trim_end().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->"));
        if let Some(marker) = comment.and_then(|it| Marker::read(it, offset..offset + line.len())) {
            builder.markers.push(marker);
            continue;
        }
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
