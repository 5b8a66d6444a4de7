use super::{Builder, Marker, Role};

/// What follows the bullet or the number that makes a line an item of a list.
fn item<'t>(builder: &Builder, line: &'t str) -> Option<&'t str> {
    let (marker, rest) = line.split_once(' ')?;
    let digits = marker.strip_suffix(['.', ')']).unwrap_or_default();
    let is_number = matches!(digits.len(), 1..=3) && digits.bytes().all(|it| it.is_ascii_digit());
    // In a wrapped paragraph, "10. Then" is the end of a sentence.
    let is_wrapped = builder.block.text.trim_end().ends_with(|last| !".:".contains(last));
    let may_number = !is_wrapped || builder.role == Role::Item(1) || marker == "1.";
    (matches!(marker, "-" | "*" | "•") || (is_number && may_number)).then_some(rest)
}

/// Paragraphs are parted by empty lines, and each item of a list is one. A marker has a line to itself.
pub(super) fn extract(builder: &mut Builder, source: &str, body: usize) {
    let mut end = body;
    for line in source[body..].split_inclusive('\n') {
        end += line.len();
        let comment = line.trim().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->"));
        if let Some(marker) = comment.and_then(|it| Marker::read(it, end - line.len()..end)) {
            builder.markers.push(marker);
            continue;
        }
        let item = item(builder, line.trim_start());
        if line.trim().is_empty() || item.is_some() {
            builder.flush();
            builder.role = if item.is_some() { Role::Item(1) } else { Role::Text };
        }
        let text = item.unwrap_or(line);
        builder.push_verbatim(text, end - text.len());
    }
}
