//! What the numbers in a citation's text claim.

use std::ops::Range;

use super::scan::{Kind, Numeral, Style, Tokens, Unit};
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Over,
    AtLeast,
    Under,
    AtMost,
}

/// A phrase comes before any that it ends with.
pub const BOUNDS: [(&str, Bound); 34] = {
    use Bound::*;
    [
        ("no more than", AtMost),
        ("not more than", AtMost),
        ("no greater than", AtMost),
        ("not over", AtMost),
        ("no fewer than", AtLeast),
        ("no less than", AtLeast),
        ("not less than", AtLeast),
        ("not under", AtLeast),
        ("more than", Over),
        ("greater than", Over),
        ("higher than", Over),
        ("over", Over),
        ("above", Over),
        ("exceeds", Over),
        ("exceeding", Over),
        ("in excess of", Over),
        ("beyond", Over),
        ("short of", Under),
        ("fewer than", Under),
        ("less than", Under),
        ("lower than", Under),
        ("under", Under),
        ("below", Under),
        ("at least", AtLeast),
        ("at most", AtMost),
        ("up to", AtMost),
        ("within", AtMost),
        ("upwards of", AtLeast),
        ("> =", AtLeast),
        ("< =", AtMost),
        (">", Over),
        ("<", Under),
        ("≥", AtLeast),
        ("≤", AtMost),
    ]
};
const BOUNDS_AFTER: [(&str, Bound); 4] = [
    ("+", Bound::AtLeast),
    ("or more", Bound::AtLeast),
    ("or fewer", Bound::AtMost),
    ("or less", Bound::AtMost),
];

pub const NEGATIONS: [&str; 7] =
    ["not", "never", "no longer", "rather than", "instead of", "' t", "’ t"];
const SCALES: [(&str, u32); 6] =
    [("hundred", 2), ("thousand", 3), ("k", 3), ("million", 6), ("billion", 9), ("bn", 9)];
const FRACTIONS: [&str; 9] =
    ["half", "halves", "third", "thirds", "quarter", "quarters", "fifths", "tenths", "hundredths"];

/// How a claim's second number relates to its first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Of,
    PlusOrMinus,
    To,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub bound: Option<Bound>,
    pub first: Numeral,
    /// Whether the first number is the word "all", which stands for the total.
    pub all: bool,
    /// Whether `±` stands before the first number.
    pub spread: bool,
    pub second: Option<(Relation, Numeral)>,
    /// The tokens from the first number to the last.
    pub tokens: Range<usize>,
}

/// Why a link's text makes no claim that can be checked.
pub enum Unclear {
    NoFigure,
    /// The token of a number that is left over.
    Extra(usize),
    /// A token, and what is wrong with it.
    Unreadable(usize, &'static str),
}

/// A number in a link's text, with the sign, scale and unit that the words beside it give it.
pub fn numeral_at(tokens: &Tokens, at: usize) -> Option<Numeral> {
    let mut numeral = tokens.number(at)?.clone();
    if numeral.sign.is_empty()
        && tokens.is(at.wrapping_sub(1), &["minus", "negative", "−", "plus"])
        && !tokens.follows(at, "or minus")
    {
        (numeral.negative, numeral.sign) = (
            !tokens.is(at - 1, &["plus"]),
            tokens.list[at - 1].range.start..tokens.list[at].range.start,
        );
    }
    let mut next = at + 1 + usize::from(tokens.joins(at + 1));
    if let Some((_, scale)) = SCALES.into_iter().find(|(word, _)| tokens.is(next, &[word])) {
        (numeral.scale, next) = (scale, next + 1);
    }
    if tokens.is(next, &FRACTIONS)
        || tokens.is(next, &["dozen"])
        || tokens.starts(next, "and a half").is_some()
    {
        numeral.magnitude =
            Err("a fraction or a multiple in words cannot be checked; write it in digits");
    }
    if tokens.is(next, &["€", "£", "¥", "euro", "euros", "eur", "pounds", "gbp", "yen"]) {
        numeral.magnitude = Err("receipts are priced in US dollars");
    }
    let named = if tokens.starts(next, "per cent").is_some() {
        Some(Unit::Percent)
    } else {
        Unit::named(tokens.text_of(next))
    };
    if let Some(unit) =
        named.filter(|_| numeral.unit == Unit::None && !tokens.is(at + 1, &["'", "’"]))
    {
        numeral.unit = unit;
    }
    Some(numeral)
}

/// A word that is a number only when it is cited.
fn quantifier_at(tokens: &Tokens, at: usize, vocabulary: &Vocabulary) -> Option<Numeral> {
    let is_phrase = vocabulary.at(tokens, at).is_some()
        || BOUNDS.iter().any(|(bound, _)| tokens.starts(at, bound).is_some());
    let (value, unit) = match &*tokens.word(at).filter(|_| !is_phrase)?.to_lowercase() {
        "none" | "no" | "neither" | "all" => (0, Unit::None),
        "single" => (1, Unit::None),
        "once" => (1, Unit::Times),
        "both" => (2, Unit::None),
        "twice" => (2, Unit::Times),
        _ => return None,
    };
    Some(Numeral { unit, ..Numeral::spelled(value, tokens.list[at].range.clone()) })
}

/// The token of the number in an "of the 10", "out of 10" or "/10" that starts at `at`.
pub fn denominator_at(tokens: &Tokens, at: usize) -> Option<usize> {
    let mut at =
        at + ["of", "out of", "/", "- of -"].iter().find_map(|phrase| tokens.starts(at, phrase))?;
    at += usize::from(tokens.is(at, &["the", "all", "these", "those", "its", "their", "our"]));
    tokens.number(at).map(|_| at)
}

fn relation(tokens: &Tokens, first: usize, second: usize) -> Option<Relation> {
    let unit = |at: &usize| {
        Unit::named(tokens.text_of(*at)).is_some()
            || tokens.is(*at, &["minus", "thousand", "million"])
    };
    let between: Vec<usize> = (first + 1..second).filter(|at| !unit(at)).collect();
    match between[..] {
        _ if (first + 1..second).any(|at| denominator_at(tokens, at) == Some(second)) => {
            Some(Relation::Of)
        }
        [only] if tokens.is(only, &["in"]) => Some(Relation::Of),
        [only] | [_, only] if tokens.kind(only) == Some(&Kind::Mark('±')) => {
            Some(Relation::PlusOrMinus)
        }
        _ if tokens.follows(second, "plus or minus") => Some(Relation::PlusOrMinus),
        [only] if tokens.is(only, &["to", "through", "-", "–", "—", "−", "…"]) => {
            Some(Relation::To)
        }
        [only] if tokens.is(only, &["and"]) && tokens.follows(first, "between") => {
            Some(Relation::To)
        }
        _ => None,
    }
}

impl Claim {
    /// One number, with nothing around it.
    pub fn single(first: Numeral, at: usize) -> Self {
        Self { bound: None, first, all: false, spread: false, second: None, tokens: at..at + 1 }
    }

    /// A count, perhaps out of a total.
    pub fn count(tokens: &Tokens, at: usize, total: Option<usize>) -> Option<Self> {
        let second =
            total.and_then(|total| tokens.number(total)).map(|total| (Relation::Of, total.clone()));
        Some(Self {
            second,
            tokens: at..total.unwrap_or(at) + 1,
            ..Self::single(tokens.number(at)?.clone(), at)
        })
    }

    /// Reads a link's tokens. `total` is a denominator that stands just after the link.
    pub fn read(
        tokens: &Tokens,
        link: Range<usize>,
        total: Option<usize>,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Unclear> {
        let found = |at| {
            numeral_at(tokens, at)
                .or_else(|| quantifier_at(tokens, at, vocabulary))
                .map(|numeral| (at, numeral))
        };
        let mut numbers: Vec<(usize, Numeral)> = link.clone().filter_map(found).collect();
        // In "all 10" and "one 738-token skill", the small word is not the figure.
        let is_small = |at: usize| tokens.number(at).is_none_or(|numeral| !numeral.is_figure());
        while let [(first, _), (second, _), ..] = numbers[..]
            && let Some(small) = [first, second]
                .iter()
                .position(|at| is_small(*at) && relation(tokens, first, second).is_none())
            && (small == 1 || first + 1 == second)
        {
            numbers.remove(small);
        }
        if numbers.len() == 1 {
            numbers.extend(total.and_then(found));
        }
        if let Some((at, fault)) =
            numbers.iter().find_map(|(at, numeral)| Some((*at, numeral.magnitude.err()?)))
        {
            return Err(Unclear::Unreadable(at, fault));
        }
        let mut numbers = numbers.into_iter();
        let (at, mut first) = numbers.next().ok_or(Unclear::NoFigure)?;
        let (mut last, mut second) = (at, None);
        if let Some((next, mut numeral)) = numbers.next() {
            let relation = relation(tokens, at, next).ok_or(Unclear::Extra(next))?;
            if relation != Relation::Of {
                // "10 to 20%" and "$3 to 4" have one unit between them.
                let unit = if first.unit == Unit::None { numeral.unit } else { first.unit };
                (first.unit, numeral.unit) =
                    (unit, if numeral.unit == Unit::None { unit } else { numeral.unit });
                if first.scale == 0
                    && first.style == Style::Digits
                    && first.magnitude.ok() <= numeral.magnitude.ok()
                {
                    first.scale = numeral.scale;
                }
            }
            (last, second) = (next, Some((relation, numeral)));
        }
        if let Some((extra, _)) =
            numbers.find(|(at, _)| tokens.number(*at).is_some_and(Numeral::is_figure))
        {
            return Err(Unclear::Extra(extra));
        }
        let dashed = at > link.start && tokens.is(at - 1, &["-", "–", "—"]);
        if dashed
            && first.sign.is_empty()
            && !first.is_count()
            && (at - 1 == link.start || tokens.touches(at))
        {
            return Err(Unclear::Unreadable(
                at,
                "the dash before this number may be its sign; write a sign directly before the digits, after a space",
            ));
        }
        let spread = at > link.start && tokens.kind(at - 1) == Some(&Kind::Mark('±'));
        let start = at - usize::from(spread);
        let before = BOUNDS.iter().find(|(phrase, _)| {
            start >= link.start + phrase.split(' ').count() && tokens.follows(start, phrase)
        });
        let after = || {
            BOUNDS_AFTER.iter().find(|(phrase, _)| {
                let closes =
                    phrase.contains(' ') && tokens.follows(link.end, phrase) && link.end > last + 2;
                closes || tokens.starts(at + 1, phrase).is_some_and(|length| at + length < link.end)
            })
        };
        let bound = before.or_else(after).map(|(_, bound)| *bound);
        let negated =
            |at: usize| NEGATIONS.iter().any(|word| at > link.start && tokens.follows(at, word));
        if negated(start - before.map_or(0, |(phrase, _)| phrase.split(' ').count())) {
            return Err(Unclear::Unreadable(
                at,
                "a negated figure cannot be checked; cite the figure itself",
            ));
        }
        Ok(Self {
            bound,
            first,
            all: tokens.is(at, &["all"]),
            spread,
            second,
            tokens: at..last + 1,
        })
    }
}
