//! What the numbers of a figure claim: a value, a share, a band, a range or a bound.

use std::ops::Range;

use super::numeral::{Numeral, Style, Unit};
use super::token::Kind;
use super::tokens::Tokens;
use crate::term::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Over,
    AtLeast,
    Under,
    AtMost,
}

pub(super) const BOUNDS: [(Word, Bound); 4] = [
    (Word::Over, Bound::Over),
    (Word::AtLeast, Bound::AtLeast),
    (Word::Under, Bound::Under),
    (Word::AtMost, Bound::AtMost),
];
const SCALES: [(&str, u32); 6] =
    [("hundred", 2), ("thousand", 3), ("k", 3), ("million", 6), ("billion", 9), ("bn", 9)];

/// The bound that stands directly before a token, and its first token.
pub fn bound_before(tokens: &Tokens, at: usize) -> Option<(usize, Bound)> {
    let found =
        BOUNDS.iter().filter_map(|&(word, bound)| Some((tokens.phrase_before(at, word)?, bound)));
    found.min_by_key(|(start, _)| *start)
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
    if numeral.sign.is_empty()
        && tokens.is(at.wrapping_sub(1), &["minus", "negative", "−", "↓", "▼", "plus", "↑", "▲"])
        && !tokens.follows(at, "or minus")
    {
        (numeral.negative, numeral.sign) = (
            !tokens.is(at - 1, &["plus", "↑", "▲"]),
            tokens.list[at - 1].range.start..tokens.list[at].range.start,
        );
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
        _ => return None,
    };
    Some(Numeral { unit, ..Numeral::spelled(value, tokens.list[at].range.clone()) })
}

/// The token of the number in an "of the 10", "out of 10" or "/10" that starts at `at`.
pub fn denominator_at(tokens: &Tokens, at: usize) -> Option<usize> {
    let mut at =
        at + ["of", "out of", "/", "- of -"].iter().find_map(|phrase| tokens.starts(at, phrase))?;
    at = after_owner(tokens, at);
    tokens.number(at).map(|_| at)
}

/// The token after the "the", "its" or "Report 7's" that may stand before a total.
pub(super) fn after_owner(tokens: &Tokens, at: usize) -> usize {
    let is_name = matches!(tokens.kind(at), Some(Kind::Name(_) | Kind::Report { .. }));
    at + if is_name && tokens.is_possessive(at + 1) {
        3
    } else {
        usize::from(tokens.has(at, Word::Owner))
    }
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
        _ => is_bracketed(tokens, first, second).then_some(Relation::To),
    }
}

/// Whether two numbers are the ends of "[0.1, 0.4]".
pub(super) fn is_bracketed(tokens: &Tokens, first: usize, second: usize) -> bool {
    tokens.follows(first, "[") && tokens.is(first + 1, &[","]) && tokens.is(second + 1, &["]"])
}

/// Takes the percentage out of a link's numbers, if the other two are a count and its total:
/// "7/10 (70%)", "70% (7/10)" or "7 of 10, or 70%".
fn take_percent(tokens: &Tokens, numbers: &mut Vec<(usize, Numeral)>) -> Option<(usize, Numeral)> {
    let is_share =
        |count: &usize, total: &usize| relation(tokens, *count, *total) == Some(Relation::Of);
    let place = match &numbers[..] {
        [(count, _), (total, _), (_, last)]
            if last.unit == Unit::Percent && is_share(count, total) =>
        {
            2
        }
        [(_, first), (count, _), (total, _)]
            if first.unit == Unit::Percent && is_share(count, total) =>
        {
            0
        }
        _ => return None,
    };
    Some(numbers.remove(place))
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
        && let Some(small) = [first, second]
            .iter()
            .position(|at| is_small(*at) && relation(tokens, first, second).is_none())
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
    /// One number, with nothing around it.
    pub fn single(first: Numeral, at: usize) -> Self {
        let tokens = at..at + 1;
        Self {
            bound: None,
            first,
            all: false,
            spread: false,
            is_rough: false,
            second: None,
            percent: None,
            tokens,
        }
    }

    /// The total that it is stated to be out of.
    pub fn total(&self) -> Option<&Numeral> {
        self.second
            .as_ref()
            .filter(|(relation, _)| *relation == Relation::Of)
            .map(|(_, total)| total)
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
        let at = self.tokens.start;
        let dashed = at > link.start && tokens.is(at - 1, &["-", "–", "—"]);
        let could_be_sign = self.first.sign.is_empty() && !self.first.is_count();
        if dashed && could_be_sign && (at - 1 == link.start || tokens.touches(at)) {
            return Err(Unclear::Unreadable(
                at,
                "the dash before this number may be its sign; write a sign directly before the digits, after a space",
            ));
        }
        self.spread = at > link.start && tokens.kind(at - 1) == Some(&Kind::Mark('±'));
        self.is_rough = tokens.is_after(at, Word::Roughly);
        let mut start = at - usize::from(self.spread);
        let inside = BOUNDS
            .iter()
            .filter_map(|&(word, bound)| Some((tokens.phrase_before(start, word)?, bound)));
        match inside.filter(|(first, _)| *first >= link.start).min_by_key(|(first, _)| *first) {
            Some((first, bound)) => (start, self.bound) = (first, Some(bound)),
            None => self.bound = bound_after(tokens, at, self.tokens.end - 1, link.end),
        }
        if start > link.start && tokens.is_after(start, Word::Negation) {
            return Err(Unclear::Unreadable(
                at,
                "a negated figure cannot be checked; cite the figure itself",
            ));
        }
        Ok(())
    }
}
