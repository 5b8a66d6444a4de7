//! A number as it was written.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;

use super::tokens::Kind;
use crate::fact::Kind as Dimension;

/// With more digits than this, a number could overflow when it is scaled.
const MOST_DIGITS: usize = 18;

/// A sign before or after a currency, digits with their separators, and a unit, a scale or an exponent.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = "[.]?[0-9](?:[.,]?[0-9]|\u{202f}[0-9]{3})*";
    let suffix = "([%×]|[eE][-+−][0-9]+|[A-Za-z][0-9A-Za-z]*)|()(?:[^0-9]|$)";
    Regex::new(&format!("^([-+–−]?)([$€£¥]?)([-+–−]?)({digits})(?:{suffix})")).expect("valid")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    None,
    Dollars,
    Cents,
    Percent,
    /// Hundredths of a score or a rate.
    Points,
    Times,
    /// So many milliseconds.
    Time(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Digits,
    Words,
    /// `5.6e-2`.
    Scientific,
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
    /// Whether it is all that a span of code holds.
    pub is_code: bool,
}

impl Numeral {
    /// Digits with no sign or unit.
    pub fn new(magnitude: Result<Decimal, &'static str>, digits: Range<usize>) -> Self {
        let (sign, unit, style) = (digits.start..digits.start, Unit::None, Style::Digits);
        Self { magnitude, negative: false, sign, digits, scale: 0, unit, style, is_code: false }
    }

    pub fn spelled(value: u64, digits: Range<usize>) -> Self {
        Self { style: Style::Words, ..Self::new(Ok(value.into()), digits) }
    }

    /// Whether it must be accounted for. "One", "zero" and code need not be.
    pub fn is_figure(&self) -> bool {
        let is_small = self.magnitude.is_ok_and(|magnitude| magnitude <= Decimal::ONE);
        !(self.is_code || (self.style == Style::Words && is_small))
    }

    /// What a fact of some kind, or a count, is multiplied and divided by to be in its unit and scale.
    pub fn scaling(&self, kind: Option<Dimension>) -> Result<(Decimal, Decimal), &'static str> {
        use Dimension::*;
        let (times, over) = match (self.unit, kind) {
            (Unit::Percent | Unit::Points, Some(Score | Move | Rate | Ratio | Number))
            | (Unit::Cents, Some(Money)) => (100, 1),
            (Unit::Time(ms), Some(Milliseconds)) => (1, ms),
            (Unit::Time(ms), Some(Seconds)) => (1000, ms),
            (Unit::None, _)
            | (Unit::Percent | Unit::Points, Some(Percent | Points))
            | (Unit::Dollars, Some(Money))
            | (Unit::Times, None | Some(Ratio | Number))
            | (Unit::Time(_), None | Some(Number)) => (1, 1),
            (Unit::Percent, _) => return Err("it is not a share, so it cannot be a percentage"),
            (Unit::Points, _) => return Err("it is not a share, so it cannot be in points"),
            (Unit::Dollars | Unit::Cents, _) => return Err("it is not an amount of money"),
            (Unit::Times, _) => return Err("it is not a multiple"),
            (Unit::Time(_), _) => return Err("it is not a time"),
        };
        Ok((times.into(), (u64::from(over) * 10u64.pow(self.scale)).into()))
    }

    /// Whether it is a whole number with no sign or unit.
    pub fn is_count(&self) -> bool {
        let is_whole = self.magnitude.is_ok_and(|magnitude| magnitude.scale() == 0);
        is_whole && self.sign.is_empty() && self.scale == 0 && self.unit == Unit::None
    }
}

/// The digits that start at `at`, with their sign and unit, and their length. A number that
/// `stands_alone` has nothing to do with the character before it.
pub(super) fn at(text: &str, at: usize, stands_alone: bool) -> Option<(Kind, usize)> {
    let first = text[at..].chars().next()?;
    // Superscripts are exponents and footnote marks.
    if first.is_numeric() && !matches!(first, '0'..='9' | '²' | '³' | '¹' | '⁰'..='\u{209f}') {
        let end = text.len() - text[at..].trim_start_matches(char::is_numeric).len();
        let numeral = Numeral::new(Err("only the digits 0 to 9 can be checked"), at..end);
        return Some((Kind::Number(numeral.into()), end - at));
    }
    let before = if stands_alone { ' ' } else { text[..at].chars().next_back().unwrap_or(' ') };
    // After a word or a number, a dash is punctuation and a full stop ends a sentence.
    let attached = before.is_ascii_alphanumeric()
        || ")]%×-–.!?”’".contains(before)
        || (before.is_alphabetic() && before < '\u{250}');
    let may_start = match first {
        '+' | '-' | '–' => !attached,
        '−' => !before.is_ascii_digit(),
        '.' => !attached || matches!(before, '-' | '–'),
        _ => first.is_ascii_digit() || "$€£¥".contains(first),
    };
    let found = may_start.then(|| NUMBER.captures(&text[at..]))??;
    let (_, [early, currency, late, digits, suffix]) = found.extract();
    let start = at + early.len() + currency.len() + late.len();
    let length = start + digits.len() + suffix.len() - at;
    let sign = match (early, late) {
        (_, "") => at..at + early.len(),
        ("", _) => start - late.len()..start,
        _ => return None,
    };
    let thousands = digits.split('.').skip(1).all(|group| group.len() == 3);
    if digits.matches('.').count() > 1 && !thousands && start == at && !digits.contains(',') {
        return Some((Kind::Version(digits.to_owned()), length));
    }
    let is_ordinal =
        matches!(suffix, "st" | "nd" | "rd" | "th") && start == at && !digits.contains('.');
    // Cited, or all that a cell holds, it is a rank.
    if is_ordinal && !stands_alone && length < text.trim_end().len() {
        return Some((Kind::Word, length));
    }
    let negative = !matches!(&text[sign.clone()], "" | "+");
    let mut numeral =
        Numeral { negative, sign, ..Numeral::new(read(digits), start..start + digits.len()) };
    numeral.add_suffix(if is_ordinal { "" } else { suffix });
    match currency {
        "" => {}
        "$" => numeral.unit = Unit::Dollars,
        _ => numeral.magnitude = Err("receipts are priced in US dollars"),
    }
    Some((Kind::Number(numeral.into()), length))
}

impl Numeral {
    fn add_suffix(&mut self, suffix: &str) {
        const NO_UNIT: &str = "the letters after this number are no unit that can be checked";
        let exponent = suffix.strip_prefix(['e', 'E']).map(|rest| rest.replace('−', "-").parse());
        match (suffix, exponent, Unit::named(suffix)) {
            ("", ..) => {}
            ("k" | "K", ..) => self.scale = 3,
            ("M", ..) => self.scale = 6,
            (_, Some(Ok(exponent)), _) => self.add_exponent(exponent),
            (_, _, Some(unit)) => self.unit = unit,
            _ => self.magnitude = Err(NO_UNIT),
        }
    }

    fn add_exponent(&mut self, exponent: i32) {
        self.style = Style::Scientific;
        let Ok(magnitude) = self.magnitude else { return };
        let places = magnitude.scale().saturating_add(exponent.unsigned_abs());
        match exponent {
            0..=9 => self.scale = exponent.unsigned_abs(),
            ..0 if places as usize <= MOST_DIGITS => {
                self.magnitude = Ok(Decimal::from_i128_with_scale(magnitude.mantissa(), places));
            }
            _ => self.magnitude = Err("this exponent is too large to check"),
        }
    }
}

fn read(digits: &str) -> Result<Decimal, &'static str> {
    const AMBIGUOUS: &str =
        "this number is ambiguous: write decimals with a point, and commas only between thousands";
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([',', '\u{202f}']).collect();
    let opens_rightly = groups.len() == 1 || (groups[0].len() <= 3 && !whole.starts_with('0'));
    let is_grouped = opens_rightly && groups[1..].iter().all(|group| group.len() == 3);
    if !is_grouped || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(AMBIGUOUS);
    }
    let all = groups.concat() + fraction;
    let mantissa = all.parse().ok().filter(|_| all.len() <= MOST_DIGITS);
    let mantissa = mantissa.ok_or("this number has too many digits to check")?;
    Ok(Decimal::new(mantissa, fraction.len() as u32))
}

impl Unit {
    /// The unit that a word after a number names.
    pub fn named(word: &str) -> Option<Self> {
        Some(match &*word.to_lowercase() {
            "%" | "percent" | "percentage" | "pp" => Self::Percent,
            "point" | "points" | "pt" | "pts" => Self::Points,
            "×" | "x" | "times" | "fold" => Self::Times,
            "dollar" | "dollars" | "usd" => Self::Dollars,
            "cent" | "cents" | "¢" => Self::Cents,
            "ms" | "millisecond" | "milliseconds" => Self::Time(1),
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Time(1000),
            "min" | "minute" | "minutes" => Self::Time(60_000),
            "h" | "hour" | "hours" => Self::Time(3_600_000),
            "day" | "days" => Self::Time(86_400_000),
            _ => return None,
        })
    }
}
