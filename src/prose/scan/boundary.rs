//! Where words and numbers end.

/// Whether `text` has ended a word or a number by `at`.
pub(super) fn ends_at(text: &str, at: usize) -> bool {
    let mut rest = text[at..].chars();
    match rest.next() {
        Some('.' | ',') => !rest.next().is_some_and(|c| c.is_ascii_digit()),
        next => !next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '%'),
    }
}

/// The length of the word that `text` starts with. Digits after a Latin letter belong to it.
pub(super) fn word_length(text: &str) -> usize {
    let mut last = ' ';
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let digit_next = chars.peek().is_some_and(|(_, next)| next.is_ascii_digit());
        let inside = c.is_alphabetic()
            || matches!(c, '\u{300}'..='\u{36f}')
            || (c.is_ascii_digit() && (last.is_ascii_alphanumeric() || last == '.'))
            || (c == '.' && last.is_ascii_digit() && digit_next);
        if !inside {
            return at;
        }
        last = c;
    }
    text.len()
}
