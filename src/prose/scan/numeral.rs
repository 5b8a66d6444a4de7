//! A number as it was written.

use std::ops::Range;

use rust_decimal::Decimal;

use super::Kind;

/// With more digits than this, a number could overflow when it is scaled.
const MOST_DIGITS: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    None,
    Dollars,
    Cents,
    Percent,
    Times,
    /// So many milliseconds.
    Time(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Digits,
    Words,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Numeral {
    /// With as many decimal places as were written. Or else why it cannot be read.
    pub magnitude: Result<Decimal, &'static str>,
    pub negative: bool,
    /// Where the sign is in the block's text; empty, where it would go.
    pub sign: Range<usize>,
    pub digits: Range<usize>,
    /// 3 for `k`, 6 for `M`.
    pub scale: u32,
    pub unit: Unit,
    pub style: Style,
}

impl Numeral {
    pub fn spelled(value: u64, digits: Range<usize>) -> Self {
        let sign = digits.start..digits.start;
        Self {
            magnitude: Ok(value.into()),
            negative: false,
            sign,
            digits,
            scale: 0,
            unit: Unit::None,
            style: Style::Words,
        }
    }

    /// "One" and "zero" are figures only when cited.
    pub fn is_figure(&self) -> bool {
        self.style == Style::Digits
            || self.magnitude.is_ok_and(|magnitude| magnitude > Decimal::ONE)
    }

    /// Whether it is a whole number with no sign or unit.
    pub fn is_count(&self) -> bool {
        self.sign.is_empty()
            && self.scale == 0
            && self.unit == Unit::None
            && self.magnitude.is_ok_and(|magnitude| magnitude.scale() == 0)
    }
}

/// The number that starts at `at`, with its sign and unit, and its length.
pub(super) fn at(text: &str, at: usize, opens_citation: bool) -> Option<(Kind, usize)> {
    let before = text[..at].chars().next_back().filter(|_| !opens_citation).unwrap_or(' ');
    let first = text[at..].chars().next()?;
    if first.is_numeric() && !first.is_ascii() {
        // Superscripts are exponents and footnote marks.
        if matches!(first, '²' | '³' | '¹' | '\u{2070}'..='\u{209f}') {
            return None;
        }
        let length: usize =
            text[at..].chars().take_while(|c| c.is_numeric()).map(char::len_utf8).sum();
        let magnitude = Err("only the digits 0 to 9 can be checked");
        let numeral =
            Numeral { magnitude, style: Style::Digits, ..Numeral::spelled(0, at..at + length) };
        return Some((Kind::Number(Box::new(numeral)), length));
    }
    // After a word or a number, a dash is punctuation and a full stop ends a sentence.
    let attached = before.is_ascii_alphanumeric()
        || ")]%×-–.!?”’".contains(before)
        || (before.is_alphabetic() && before < '\u{250}');
    let (mut end, mut sign, mut currency) = (at, at..at, None);
    for c in text[at..].chars().take(2) {
        match c {
            '+' | '-' | '–' if sign.is_empty() && (!attached || currency.is_some()) => {
                sign = end..end + c.len_utf8()
            }
            '−' if sign.is_empty() && !before.is_ascii_digit() => sign = end..end + c.len_utf8(),
            '$' | '€' | '£' | '¥' if currency.is_none() => currency = Some(c),
            _ => break,
        }
        end += c.len_utf8();
    }
    let start = end;
    while let Some(c) = text[end..].chars().next() {
        let following =
            text[end + c.len_utf8()..].bytes().take(4).take_while(u8::is_ascii_digit).count();
        let inside = match c {
            '0'..='9' => true,
            '.' => {
                following > 0
                    && (end > at || !attached || (matches!(before, '-' | '–') && end == at))
            }
            ',' => following > 0 && end > start,
            '\u{202f}' => following == 3 && end > start,
            _ => false,
        };
        if !inside {
            break;
        }
        end += c.len_utf8();
    }
    let digits = &text[start..end];
    if digits.is_empty() {
        return None;
    }
    let suffix = &text[end..];
    let suffix = &suffix[..suffix.chars().next().filter(|c| "%×".contains(*c)).map_or_else(
        || suffix.bytes().take_while(u8::is_ascii_alphanumeric).count(),
        char::len_utf8,
    )];
    let thousands = digits.split('.').skip(1).all(|group| group.len() == 3);
    if digits.matches('.').count() > 1 && !thousands && start == at && !digits.contains(',') {
        return Some((Kind::Version(digits.to_owned()), end + suffix.len() - at));
    }
    let mut magnitude = read(digits);
    let (scale, unit) = match suffix {
        "" => (0, Unit::None),
        "k" | "K" => (3, Unit::None),
        "M" => (6, Unit::None),
        "%" => (0, Unit::Percent),
        "x" | "×" => (0, Unit::Times),
        other => (
            0,
            Unit::named(other).unwrap_or_else(|| {
                magnitude = Err("the letters after this number are no unit that can be checked");
                Unit::None
            }),
        ),
    };
    if currency.is_some_and(|currency| currency != '$') {
        magnitude = Err("receipts are priced in US dollars");
    }
    let negative = !sign.is_empty() && &text[sign.clone()] != "+";
    let unit = if currency.is_some() { Unit::Dollars } else { unit };
    let numeral = Numeral {
        magnitude,
        negative,
        sign,
        digits: start..end,
        scale,
        unit,
        style: Style::Digits,
    };
    Some((Kind::Number(Box::new(numeral)), end + suffix.len() - at))
}

fn read(digits: &str) -> Result<Decimal, &'static str> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([',', '\u{202f}']).collect();
    let grouped_rightly = groups.len() == 1
        || (groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3));
    if !grouped_rightly || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(
            "this number is ambiguous: write decimals with a point, and commas only between thousands",
        );
    }
    let all = groups.concat() + fraction;
    let mantissa = all
        .parse()
        .ok()
        .filter(|_| all.len() <= MOST_DIGITS)
        .ok_or("this number has too many digits to check")?;
    Ok(Decimal::new(mantissa, fraction.len() as u32))
}

impl Unit {
    /// The unit that a word after a number names.
    pub fn named(word: &str) -> Option<Self> {
        Some(match &*word.to_lowercase() {
            "%" | "percent" | "percentage" | "pp" => Self::Percent,
            "×" | "x" | "times" | "fold" => Self::Times,
            "dollar" | "dollars" | "usd" => Self::Dollars,
            "cent" | "cents" | "¢" => Self::Cents,
            "ms" | "millisecond" | "milliseconds" => Self::Time(1),
            "s" | "sec" | "second" | "seconds" => Self::Time(1000),
            "min" | "minute" | "minutes" => Self::Time(60_000),
            "h" | "hour" | "hours" => Self::Time(3_600_000),
            "day" | "days" => Self::Time(86_400_000),
            _ => return None,
        })
    }
}
