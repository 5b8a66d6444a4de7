//! A setting that is prose.

/// One line of Markdown, whose figures are checked. The span includes any quotes.
pub type Inline = toml::Spanned<String>;

/// For each byte of a setting's value and for its end, the offset in `source` that it came from.
///
/// The value is what was typed, less its quotes, its escapes and the way that its lines are folded.
pub fn inline_offsets(source: &str, inline: &Inline) -> Vec<usize> {
    let (span, value) = (inline.span(), inline.get_ref());
    let typed = source.get(span.clone()).unwrap_or_default();
    let has_escapes = typed.starts_with('"') && !value.starts_with(typed.trim_end());
    let (mut rest, mut offsets) = (typed, Vec::new());
    for c in value.chars() {
        let length = loop {
            let Some(next) = rest.chars().next() else { break 0 };
            match rest.as_bytes() {
                [b'\\', after, ..] if has_escapes && after.is_ascii_whitespace() => {}
                [b'\\', b'x', ..] if has_escapes => break 4,
                [b'\\', b'u', ..] if has_escapes => break 6,
                [b'\\', b'U', ..] if has_escapes => break 10,
                [b'\\', ..] if has_escapes => break 2,
                _ if next == c || (next.is_whitespace() && c.is_whitespace()) => {
                    break next.len_utf8();
                }
                _ => {}
            }
            rest = &rest[next.len_utf8()..];
        };
        offsets.extend(std::iter::repeat_n(span.end - rest.len(), c.len_utf8()));
        rest = rest.get(length..).unwrap_or_default();
    }
    offsets.push(span.end - rest.len());
    offsets
}
