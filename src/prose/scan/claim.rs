//! What the numbers of a figure claim: a value, a share, a band, a range or a bound.

use std::ops::Range;

use super::numeral::{Numeral, Style, Unit};
use super::tokens::{Kind, Tokens};
use crate::term::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Over,
    AtLeast,
    Under,
    AtMost,
}

impl Bound {
    pub fn holds<T: PartialOrd>(self, value: T, limit: T) -> bool {
        match self {
            Self::Over => value > limit,
            Self::AtLeast => value >= limit,
            Self::Under => value < limit,
            Self::AtMost => value <= limit,
        }
    }
}

pub(super) const BOUNDS: [(Word, Bound); 4] = [
    (Word::Over, Bound::Over),
    (Word::AtLeast, Bound::AtLeast),
    (Word::Under, Bound::Under),
    (Word::AtMost, Bound::AtMost),
];
const SCALES: [(&str, u32); 6] =
    [("hundred", 2), ("thousand", 3), ("k", 3), ("million", 6), ("billion", 9), ("bn", 9)];

/// The bound that stands directly before a token, and its first token, which is not before `since`.
pub fn bound_before(tokens: &Tokens, at: usize, since: usize) -> Option<(usize, Bound)> {
    let found = BOUNDS.iter().filter_map(|&(word, it)| Some((tokens.phrase_before(at, word)?, it)));
    found.filter(|(start, _)| *start >= since).min_by_key(|(start, _)| *start)
}

/// The bound of "3 or more" or "47,000+", where `first` is the number and `end` ends the figure.
fn bound_after(tokens: &Tokens, first: usize, last: usize, end: usize) -> Option<Bound> {
    let bounds = [(Word::OrMore, Bound::AtLeast), (Word::OrLess, Bound::AtMost)];
    let found = bounds.into_iter().find(|&(word, _)| {
        let closes =
            tokens.phrase_before(end, word).is_some_and(|start| start > last && end - start > 1);
        closes || tokens.phrase(first + 1, word).is_some_and(|after| after <= end)
    });
    found.map(|(_, bound)| bound)
}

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
    /// Whether a word such as "about" stands before it.
    pub is_rough: bool,
    pub second: Option<(Relation, Numeral)>,
    /// The same share again, as in "7/10 (70%)".
    pub percent: Option<Numeral>,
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

/// A number, with the sign, scale and unit that the words beside it give it.
pub fn numeral_at(tokens: &Tokens, at: usize) -> Option<Numeral> {
    let mut numeral = tokens.number(at)?.clone();
    let before = at.wrapping_sub(1);
    let is_minus = tokens.is(before, &["minus", "negative", "−", "↓", "▼"]);
    let is_signed = is_minus || tokens.is(before, &["plus", "↑", "▲"]);
    if is_signed && numeral.sign.is_empty() && !tokens.follows(at, "or minus") {
        numeral.negative = is_minus;
        numeral.sign = tokens.list[before].range.start..tokens.list[at].range.start;
    }
    let mut next = unit_of(tokens, at);
    if let Some((_, scale)) = SCALES.into_iter().find(|(word, _)| tokens.is(next, &[word])) {
        (numeral.scale, next) = (scale, next + 1);
    }
    if tokens.has(next, Word::Fraction) {
        numeral.magnitude =
            Err("a fraction or a multiple in words cannot be checked; write it in digits");
    }
    if tokens.has(next, Word::OtherCurrency) {
        numeral.magnitude = Err("receipts are priced in US dollars");
    }
    if numeral.unit == Unit::None && !tokens.is(at + 1, &["'", "’"]) {
        let word = tokens.starts(next, "per cent").map_or(tokens.text_of(next), |_| "percent");
        numeral.unit = Unit::named(word).unwrap_or(Unit::None);
    }
    Some(numeral)
}

/// Where a number's unit would stand: "3 s", "3-point", "3 extra seconds".
pub(super) fn unit_of(tokens: &Tokens, at: usize) -> usize {
    at + 1 + usize::from(tokens.joins(at + 1) || tokens.is(at + 1, &["extra", "additional"]))
}

/// A word that is a number only when it is cited.
fn quantifier_at(tokens: &Tokens, at: usize) -> Option<Numeral> {
    let is_phrase = tokens.is_verdict(at) || BOUNDS.iter().any(|(word, _)| tokens.has(at, *word));
    let (value, unit) = match &*tokens.word(at).filter(|_| !is_phrase)?.to_lowercase() {
        "none" | "no" | "neither" | "all" => (0, Unit::None),
        "single" => (1, Unit::None),
        "once" => (1, Unit::Times),
        "both" => (2, Unit::None),
        "twice" | "double" => (2, Unit::Times),
        "triple" => (3, Unit::Times),
        _ => return None,
    };
    Some(Numeral { unit, ..Numeral::spelled(value, tokens.list[at].range.clone()) })
}

/// The token of the number in an "of the 10", "out of 10" or "/10" that starts at `at`.
pub fn denominator_at(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_streak = tokens.is(at.wrapping_sub(2), &["went", "goes", "going"]);
    let ways = ["of", "out of", "/", "- of -", if is_streak { "for" } else { "- for -" }];
    let length = ways.iter().find_map(|it| tokens.starts(at, it))?;
    let at = after_owner(tokens, at + length);
    tokens.number(at).map(|_| at)
}

/// The token after the "the", "its" or "Report 7's" that may stand before a total.
pub(super) fn after_owner(tokens: &Tokens, at: usize) -> usize {
    let is_name = matches!(tokens.kind(at), Some(Kind::Name(_) | Kind::Report { .. }));
    let is_owner = is_name && tokens.is_possessive(at + 1);
    at + if is_owner { 3 } else { usize::from(tokens.has(at, Word::Owner)) }
}

fn relation(tokens: &Tokens, first: usize, second: usize) -> Option<Relation> {
    use Relation::*;
    let is_unit = |at: usize| {
        Unit::named(tokens.text_of(at)).is_some()
            || tokens.is(at, &["minus", "thousand", "million"])
    };
    let between: Vec<usize> = (first + 1..second).filter(|at| !is_unit(*at)).collect();
    match between[..] {
        _ if (first + 1..second).any(|at| denominator_at(tokens, at) == Some(second)) => Some(Of),
        [only] if tokens.is(only, &["in"]) => Some(Of),
        [only] | [_, only] if tokens.kind(only) == Some(&Kind::Mark('±')) => Some(PlusOrMinus),
        _ if tokens.follows(second, "plus or minus") => Some(PlusOrMinus),
        [only] if tokens.is(only, &["to", "through", "-", "–", "—", "−", "…"]) => Some(To),
        [only] if tokens.is(only, &["and"]) && tokens.follows(first, "between") => Some(To),
        _ => is_bracketed(tokens, first, second).then_some(To),
    }
}

/// Whether two numbers are the ends of "[0.1, 0.4]".
pub(super) fn is_bracketed(tokens: &Tokens, first: usize, second: usize) -> bool {
    tokens.follows(first, "[") && tokens.is(first + 1, &[","]) && tokens.is(second + 1, &["]"])
}

/// Takes the percentage out of a link's numbers, if the other two are a count and its total:
/// "7/10 (70%)", "70% (7/10)" or "7 of 10, or 70%".
fn take_percent(tokens: &Tokens, numbers: &mut Vec<(usize, Numeral)>) -> Option<(usize, Numeral)> {
    let [(a, first), (b, _), (c, last)] = &numbers[..] else { return None };
    let is_share = |count, total| relation(tokens, count, total) == Some(Relation::Of);
    if last.unit == Unit::Percent && is_share(*a, *b) {
        return numbers.pop();
    }
    (first.unit == Unit::Percent && is_share(*b, *c)).then(|| numbers.remove(0))
}

/// The numbers in a link's text that are its figure, each with its token.
fn numbers_in(tokens: &Tokens, link: Range<usize>) -> Vec<(usize, Numeral)> {
    let mut numbers = Vec::new();
    let mut at = link.start;
    while at < link.end {
        // The number of "per 1,000 calls" is part of the measure's name.
        let per = [Word::PerThousand, Word::PerLiftStep].map(|per| tokens.phrase(at, per));
        if let Some(end) = per.into_iter().flatten().max().filter(|_| !numbers.is_empty()) {
            at = end;
            continue;
        }
        let numeral = numeral_at(tokens, at).or_else(|| quantifier_at(tokens, at));
        numbers.extend(numeral.map(|numeral| (at, numeral)));
        at += 1;
    }
    // In "all 10" and "one 738-token skill", the small word is not the figure.
    let is_small = |at: usize| tokens.number(at).is_none_or(|numeral| !numeral.is_figure());
    while let [(first, _), (second, _), ..] = numbers[..]
        && let Some(small) = [first, second].into_iter().position(is_small)
        && relation(tokens, first, second).is_none()
        && (small == 1 || first + 1 == second)
    {
        numbers.remove(small);
    }
    numbers
}

/// "10 to 20%" and "$3 to 4" have one unit between them.
fn share_unit(first: &mut Numeral, second: &mut Numeral) {
    if first.unit == Unit::None {
        first.unit = second.unit;
    } else if second.unit == Unit::None {
        second.unit = first.unit;
    }
    let is_smaller = first.magnitude.ok() <= second.magnitude.ok();
    if first.scale == 0 && first.style == Style::Digits && is_smaller {
        first.scale = second.scale;
    }
}

impl Claim {
    /// Gives its numbers a unit, if they have none and are no count out of a total.
    pub fn assume(&mut self, unit: Unit) {
        if self.first.unit == Unit::None && self.total().is_none() {
            self.first.unit = unit;
            self.second.iter_mut().for_each(|(_, second)| second.unit = unit);
        }
    }

    /// One number, with nothing around it.
    pub fn single(first: Numeral, at: usize) -> Self {
        let (bound, second, percent, all, spread, is_rough) = Default::default();
        Self { bound, first, all, spread, is_rough, second, percent, tokens: at..at + 1 }
    }

    /// Its first number, and any second.
    pub fn numerals(&self) -> impl Iterator<Item = &Numeral> {
        [&self.first].into_iter().chain(self.second.iter().map(|(_, second)| second))
    }

    /// The total that it is stated to be out of.
    pub fn total(&self) -> Option<&Numeral> {
        if let Some((Relation::Of, total)) = &self.second { Some(total) } else { None }
    }

    /// Reads a link's tokens. `total` is a denominator that stands just after the link.
    pub fn read(
        tokens: &Tokens,
        link: Range<usize>,
        total: Option<usize>,
    ) -> Result<Self, Unclear> {
        let mut numbers = numbers_in(tokens, link.clone());
        if numbers.len() == 1 {
            numbers.extend(total.and_then(|at| Some((at, numeral_at(tokens, at)?))));
        }
        for (at, numeral) in &numbers {
            numeral.magnitude.map_err(|fault| Unclear::Unreadable(*at, fault))?;
        }
        let percent = take_percent(tokens, &mut numbers);
        let mut numbers = numbers.into_iter();
        let (at, first) = numbers.next().ok_or(Unclear::NoFigure)?;
        let mut claim = Self { all: tokens.is(at, &["all"]), ..Self::single(first, at) };
        if let Some((next, mut second)) = numbers.next() {
            let relation = relation(tokens, at, next).ok_or(Unclear::Extra(next))?;
            if relation != Relation::Of {
                share_unit(&mut claim.first, &mut second);
            }
            (claim.second, claim.tokens.end) = (Some((relation, second)), next + 1);
        }
        if let Some((at, percent)) = percent {
            (claim.percent, claim.tokens.end) = (Some(percent), claim.tokens.end.max(at + 1));
        }
        let is_extra =
            |at: usize| at >= claim.tokens.end && tokens.number(at).is_some_and(Numeral::is_figure);
        if let Some((extra, _)) = numbers.find(|(at, _)| is_extra(*at)) {
            return Err(Unclear::Extra(extra));
        }
        claim.read_marks(tokens, link)?;
        Ok(claim)
    }

    /// Reads what stands around the numbers in a link: a `±`, a bound, a dash or a negation.
    fn read_marks(&mut self, tokens: &Tokens, link: Range<usize>) -> Result<(), Unclear> {
        const DASHED: &str = "the dash before this number may be its sign; write a sign directly \
                              before the digits, after a space";
        const NEGATED: &str = "a negated figure cannot be checked; cite the figure itself";
        let at = self.tokens.start;
        let dashed = at > link.start && tokens.is(at - 1, &["-", "–", "—"]);
        let could_be_sign = self.first.sign.is_empty() && !self.first.is_count();
        if dashed && could_be_sign && (at - 1 == link.start || tokens.touches(at)) {
            return Err(Unclear::Unreadable(at, DASHED));
        }
        self.spread = at > link.start && tokens.kind(at - 1) == Some(&Kind::Mark('±'));
        self.is_rough = tokens.is_after(at, Word::Roughly);
        let mut start = at - usize::from(self.spread);
        match bound_before(tokens, start, link.start) {
            Some((first, bound)) => (start, self.bound) = (first, Some(bound)),
            None => self.bound = bound_after(tokens, at, self.tokens.end - 1, link.end),
        }
        if start > link.start && tokens.is_after(start, Word::Negation) {
            return Err(Unclear::Unreadable(at, NEGATED));
        }
        Ok(())
    }
}
