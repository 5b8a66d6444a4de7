//! The indented body of a MkDocs admonition or tab, which is prose there, and code in plain Markdown.

use std::borrow::Cow;

const MARKERS: [&str; 4] = ["!!! ", "??? ", "???+ ", "=== "];

/// The same text with each such body as a block quote, and every byte in its place.
pub fn as_quotes(text: &str) -> Cow<'_, str> {
    if !MARKERS.iter().any(|marker| text.contains(marker)) {
        return Cow::Borrowed(text);
    }
    let (mut quoted, mut depth) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        let (mut rest, mut own) = (line, 0);
        while own < depth
            && let Some(body) = rest.strip_prefix("    ").or(rest.strip_prefix('\t'))
        {
            quoted.push_str(&">   "[..rest.len() - body.len()]);
            (rest, own) = (body, own + 1);
        }
        quoted.push_str(rest);
        if !rest.trim().is_empty() {
            depth = own + usize::from(MARKERS.iter().any(|marker| rest.starts_with(marker)));
        }
    }
    Cow::Owned(quoted)
}
