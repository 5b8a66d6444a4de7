//! What the numbers of a figure claim: a value, a share, a band, a range or a bound.

use std::ops::Range;

use super::cue::Word;
use super::tokens::Tokens;
use super::{Cursor, Kind, Numeral, Phrase, Style, Unit};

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

impl Cursor<'_> {
    /// Its number, with the sign, scale and unit that the words beside it give it.
    pub fn numeral(self) -> Option<Numeral> {
        let (mut numeral, mut next) = (self.number()?.clone(), self.unit());
        let is_minus = self.follows(["minus", "negative", "−", "↓", "▼"]);
        let is_signed = is_minus || self.follows(["plus", "↑", "▲"]);
        if is_signed && numeral.sign.is_empty() && !self.follows("or minus") {
            (numeral.negative, numeral.sign) =
                (is_minus, (self - 1).range().start..self.range().start);
        }
        if let Some((_, scale)) = SCALES.into_iter().find(|(word, _)| next.is(*word)) {
            (numeral.scale, next) = (scale, next + 1);
        }
        if next.is(Word::OtherCurrency) {
            numeral.magnitude = Err("receipts are priced in US dollars");
        } else if next.is(Word::Fraction) {
            numeral.magnitude =
                Err("a fraction or a multiple in words cannot be checked; write it in digits");
        }
        if numeral.unit == Unit::None && !(self + 1).is(["'", "’"]) {
            let word = if next.is("per cent") { "percent" } else { next.text() };
            numeral.unit = Unit::named(word).unwrap_or(Unit::None);
        }
        Some(numeral)
    }

    /// Where its unit would stand: "3 s", "3-point", "3 extra seconds".
    pub(super) fn unit(self) -> Self {
        (self + 1).past(["extra", "additional"]).unwrap_or(self.next_word())
    }

    /// The number in an "of the 10", "out of 10" or "/10" that starts here.
    pub fn denominator(self) -> Option<Self> {
        let streak = if (self - 2).is(["went", "goes", "going"]) { "for" } else { "- for -" };
        Some(self.past(["of", "out of", "/", "- of -", streak])?.past_owner())
            .filter(|it| it.number().is_some())
    }

    /// The token after the "the", "its" or "Report 7's" that may stand before a total.
    pub(super) fn past_owner(self) -> Self {
        let is_name = matches!(self.kind(), Some(Kind::Name(_) | Kind::Report(..)));
        if is_name && (self + 1).is_possessive() { self + 3 } else { self.skip(Word::Owner) }
    }

    /// Whether it and another number are the ends of "[0.1, 0.4]".
    pub(super) fn is_bracketed(self, second: Self) -> bool {
        self.follows("[") && (self + 1).is(",") && (second + 1).is("]")
    }
}

/// A word that is a number only when it is cited.
fn quantifier(at: Cursor) -> Option<Numeral> {
    let (value, unit) = match &*at.word()?.to_lowercase() {
        _ if at.is_verdict() || at.is(Word::BOUNDS) => return None,
        "none" | "no" | "neither" | "all" => (0, Unit::None),
        "single" => (1, Unit::None),
        "once" => (1, Unit::Times),
        "both" => (2, Unit::None),
        "twice" | "double" => (2, Unit::Times),
        "triple" => (3, Unit::Times),
        _ => return None,
    };
    Some(Numeral { unit, ..Numeral::spelled(value, at.range()) })
}

fn relation(first: Cursor, second: Cursor) -> Option<Relation> {
    use Relation::*;
    let between = || first.tokens.each(first.at + 1..second.at);
    let is_unit =
        |it: &Cursor| Unit::named(it.text()).is_some() || it.is(["minus", "thousand", "million"]);
    match Vec::from_iter(between().filter(|it| !is_unit(it)))[..] {
        _ if between().any(|it| it.denominator() == Some(second)) => Some(Of),
        [only] if only.is("in") => Some(Of),
        [only] | [_, only] if only.kind() == Some(&Kind::Mark('±')) => Some(PlusOrMinus),
        _ if second.follows("plus or minus") => Some(PlusOrMinus),
        [only] if only.is(["to", "through", "-", "–", "—", "−", "…"]) => Some(To),
        [only] if only.is("and") && first.follows("between") => Some(To),
        _ => first.is_bracketed(second).then_some(To),
    }
}

/// The numbers in a link's text that are its figure, each with its token.
fn numbers_in(mut at: Cursor, end: usize) -> Vec<(Cursor, Numeral)> {
    let mut numbers = Vec::new();
    while at.at < end {
        // The number of "per 1,000 calls" is part of the measure's name.
        if let (Some(end), false) =
            (at.past(Word::PerThousand | Word::PerLiftStep), numbers.is_empty())
        {
            at = end;
            continue;
        }
        numbers.extend(at.numeral().or_else(|| quantifier(at)).map(|numeral| (at, numeral)));
        at = at + 1;
    }
    // In "all 10" and "one 738-token skill", the small word is not the figure.
    let is_small = |at: Cursor| at.number().is_none_or(|numeral| !numeral.is_figure());
    while let [(first, _), (second, _), ..] = numbers[..]
        && let Some(small) = [first, second].into_iter().position(is_small)
        && relation(first, second).is_none()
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
        total: Option<Cursor>,
    ) -> Result<Self, Unclear> {
        let mut numbers = numbers_in(tokens.at(link.start), link.end);
        if numbers.len() == 1 {
            numbers.extend(total.and_then(|at| Some((at, at.numeral()?))));
        }
        for (it, numeral) in &numbers {
            numeral.magnitude.map_err(|fault| Unclear::Unreadable(it.at, fault))?;
        }
        // "7/10 (70%)", "70% (7/10)", "7 of 10, or 70%".
        let is_share = |percent: &Numeral, count, total| {
            percent.unit == Unit::Percent && relation(count, total) == Some(Relation::Of)
        };
        let percent = match &numbers[..] {
            [(a, _), (b, _), (_, last)] if is_share(last, *a, *b) => numbers.pop(),
            [(_, first), (b, _), (c, _)] if is_share(first, *b, *c) => Some(numbers.remove(0)),
            _ => None,
        };
        let mut numbers = numbers.into_iter();
        let (at, first) = numbers.next().ok_or(Unclear::NoFigure)?;
        let mut claim = Self { all: at.is("all"), ..Self::single(first, at.at) };
        if let Some((next, mut second)) = numbers.next() {
            let relation = relation(at, next).ok_or(Unclear::Extra(next.at))?;
            if relation != Relation::Of {
                share_unit(&mut claim.first, &mut second);
            }
            (claim.second, claim.tokens.end) = (Some((relation, second)), next.at + 1);
        }
        if let Some((it, percent)) = percent {
            (claim.percent, claim.tokens.end) = (Some(percent), claim.tokens.end.max(it.at + 1));
        }
        let is_extra =
            |it: &Cursor| it.at >= claim.tokens.end && it.number().is_some_and(Numeral::is_figure);
        match numbers.map(|(it, _)| it).find(is_extra) {
            Some(extra) => Err(Unclear::Extra(extra.at)),
            None => claim.with_marks(at, tokens.at(link.start)..tokens.at(link.end)),
        }
    }

    /// Reads what stands around the numbers in a link: a `±`, a bound, a dash or a negation.
    fn with_marks(mut self, at: Cursor, link: Range<Cursor>) -> Result<Self, Unclear> {
        const DASHED: &str = "the dash before this number may be its sign; write a sign directly \
                              before the digits, after a space";
        const NEGATED: &str = "a negated figure cannot be checked; cite the figure itself";
        let is_dashed = at > link.start && at.follows(["-", "–", "—"]);
        let could_be_sign = self.first.sign.is_empty() && !self.first.is_count();
        if is_dashed && could_be_sign && (at - 1 == link.start || at.touches()) {
            return Err(Unclear::Unreadable(at.at, DASHED));
        }
        self.spread = at > link.start && (at - 1).kind() == Some(&Kind::Mark('±'));
        self.is_rough = at.follows(Word::Roughly);
        let start = at - usize::from(self.spread);
        let before = BOUNDS.iter().filter_map(|&(word, it)| Some((word.start(start)?, it)));
        let before = before.filter(|(it, _)| *it >= link.start).min_by_key(|(it, _)| it.at);
        // "3 or more", "47,000+".
        let trails = |word: Word| {
            word.start(link.end).is_some_and(|it| it.at >= self.tokens.end && it + 1 < link.end)
                || (at + 1).past(word).is_some_and(|it| it <= link.end)
        };
        let after = [(Word::OrMore, Bound::AtLeast), (Word::OrLess, Bound::AtMost)];
        let after =
            after.into_iter().find(|(word, _)| trails(*word)).map(|(_, bound)| (start, bound));
        let (start, bound) =
            before.or(after).map_or((start, None), |(it, bound)| (it, Some(bound)));
        if start > link.start && start.follows(Word::Negation) {
            return Err(Unclear::Unreadable(at.at, NEGATED));
        }
        Ok(Self { bound, ..self })
    }
}
