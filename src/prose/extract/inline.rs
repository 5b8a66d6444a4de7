//! A TOML string that is prose.

use super::{Block, Builder, Role, markdown};
use crate::project::Inline;

/// For each byte of the string's value and for its end, the offset in `source` that it came from.
pub fn offsets(source: &str, inline: &Inline) -> Vec<usize> {
    let span = inline.span();
    let raw = source.get(span.clone()).unwrap_or_default();
    let quotes =
        if raw.len() >= 6 && (raw.starts_with("\"\"\"") || raw.starts_with("'''")) { 3 } else { 1 };
    let escapes = raw.starts_with('"');
    let mut rest = raw.get(quotes..).unwrap_or_default();
    if quotes == 3 {
        rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
    }
    let mut offsets = Vec::new();
    for c in inline.get_ref().chars() {
        while let Some(wrapped) = rest
            .strip_prefix('\\')
            .filter(|after| escapes && after.starts_with(char::is_whitespace))
        {
            rest = wrapped.trim_start();
        }
        let length = match rest.as_bytes() {
            [b'\\', b'x', ..] if escapes => 4,
            [b'\\', b'u', ..] if escapes => 6,
            [b'\\', b'U', ..] if escapes => 10,
            [b'\\', ..] if escapes => 2,
            [b'\r', b'\n', ..] if c == '\n' => 2,
            _ => c.len_utf8(),
        };
        offsets.extend(std::iter::repeat_n(span.end - rest.len(), c.len_utf8()));
        rest = rest.get(length..).unwrap_or_default();
    }
    offsets.push(span.end - rest.len());
    offsets
}

pub(super) fn blocks(source: &str, inline: &Inline) -> Vec<Block> {
    let mut builder = Builder::default();
    markdown::extract(&mut builder, inline.get_ref(), 0);
    let offsets = offsets(source, inline);
    let origin = |at: usize| offsets[at.min(offsets.len() - 1)];
    let mut blocks = builder.finish();
    for block in &mut blocks {
        block.role = Role::Aside;
        block.origins.iter_mut().for_each(|(start, end)| {
            (*start, *end) = (origin(*start as usize) as u32, origin(*end as usize) as u32)
        });
        block
            .links
            .iter_mut()
            .for_each(|link| link.origin = origin(link.origin.start)..origin(link.origin.end));
    }
    blocks
}
