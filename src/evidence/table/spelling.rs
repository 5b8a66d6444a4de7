//! What the text of one cell can mean, before its column is considered.

use crate::project::spec::DecimalMark;

/// What may stand between thousands, besides whichever of `.` and `,` is not the decimal mark.
const SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spelling {
    NotANumber,
    /// The same with either decimal mark: `900`, `1 200`.
    Plain(f64),
    /// A number with one mark only: `0.5`, `1.200,5`.
    Only(DecimalMark, f64),
    /// Two different numbers: `1.200`, `1,200`.
    Ambiguous,
}

impl Spelling {
    pub fn of(text: &str) -> Self {
        if !text.contains(['.', ',']) {
            return read_number(text, DecimalMark::Point).map_or(Self::NotANumber, Self::Plain);
        }
        match (read_number(text, DecimalMark::Point), read_number(text, DecimalMark::Comma)) {
            (None, None) => Self::NotANumber,
            (Some(number), None) => Self::Only(DecimalMark::Point, number),
            (None, Some(number)) => Self::Only(DecimalMark::Comma, number),
            (Some(_), Some(_)) => Self::Ambiguous,
        }
    }
}

/// Whether it is a number with either decimal mark.
pub fn is_number(text: &str) -> bool {
    Spelling::of(text) != Spelling::NotANumber
}

/// `text` as a finite number with this decimal mark. Thousands may be parted, in groups of three.
pub fn read_number(text: &str, mark: DecimalMark) -> Option<f64> {
    let mark = mark.character();
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, rest) =
        unsigned.split_at(unsigned.find([mark, 'e', 'E']).unwrap_or(unsigned.len()));
    let size: f64 = match whole.chars().find(|c| !c.is_ascii_digit()) {
        None if mark == '.' => unsigned.parse().ok()?,
        None => unsigned.replacen(mark, ".", 1).parse().ok()?,
        Some(separator) if is_grouped(whole, separator) => {
            (whole.replace(separator, "") + &rest.replacen(mark, ".", 1)).parse().ok()?
        }
        Some(_) => return None,
    };
    size.is_finite().then_some(if text.starts_with(['-', '−']) { -size } else { size })
}

fn is_grouped(whole: &str, separator: char) -> bool {
    let mut groups = whole.split(separator);
    let first = groups.next().unwrap_or_default();
    (matches!(separator, '.' | ',') || SEPARATORS.contains(&separator))
        && first.len() <= 3
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Yes, no, true or false, in any case.
pub fn flag(text: &str) -> Option<bool> {
    let words = [("true", true), ("yes", true), ("false", false), ("no", false)];
    words.iter().find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, flag)| *flag)
}

#[cfg(test)]
mod tests {
    use super::Spelling::{Ambiguous, NotANumber, Only, Plain};
    use super::*;
    use crate::project::spec::DecimalMark::{Comma, Point};

    #[test]
    fn a_cell_is_a_number_with_one_mark_both_or_neither() {
        for (text, expected) in [
            ("042", Plain(42.0)),
            ("−12\u{a0}500", Plain(-12500.0)),
            ("3e-2", Plain(0.03)),
            ("0.125", Only(Point, 0.125)),
            ("1234.567", Only(Point, 1234.567)),
            ("1,200,300", Only(Point, 1200300.0)),
            ("1'200.5", Only(Point, 1200.5)),
            ("-1.200,5", Only(Comma, -1200.5)),
            ("1,5E+3", Only(Comma, 1500.0)),
            ("1.200", Ambiguous),
            ("12,345", Ambiguous),
        ] {
            assert_eq!(Spelling::of(text), expected, "{text}");
        }
        for text in [
            "", "-", ".", "--1", "inf", "NaN", "1e999", "1.2.3", "1,20,300", "1 2", "5%",
            "2026-100",
        ] {
            assert_eq!(Spelling::of(text), NotANumber, "{text}");
        }
    }
}
