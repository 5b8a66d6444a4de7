//! How much or how many: "0.87 ± 0.01", "over 40", "three of the ten", "most", "never".

use super::claim::*;
use super::numeral::{Numeral, Unit};
use super::tokens::Tokens;
use crate::term::Word;

/// A part of a whole, in words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Share {
    None,
    One,
    Some,
    Most,
    All,
    AllBut(usize),
    Both,
    /// All, or none after a negation.
    Either,
    Fraction(usize, usize),
}

const SHARES: [(Word, Share); 14] = [
    (Word::NoneOf, Share::None),
    (Word::Never, Share::None),
    (Word::Single, Share::One),
    (Word::Several, Share::Some),
    (Word::Most, Share::Most),
    (Word::Every, Share::All),
    (Word::Always, Share::All),
    (Word::Both, Share::Both),
    (Word::Either, Share::Either),
    (Word::Half, Share::Fraction(1, 2)),
    (Word::Third, Share::Fraction(1, 3)),
    (Word::TwoThirds, Share::Fraction(2, 3)),
    (Word::Quarter, Share::Fraction(1, 4)),
    (Word::ThreeQuarters, Share::Fraction(3, 4)),
];

#[derive(Debug, Clone)]
pub struct Amount {
    pub share: Option<Share>,
    /// Its numbers, if they can be read. After a share, the whole: the ten of "half of the ten".
    pub claim: Option<Claim>,
    pub bound: Option<Bound>,
    pub is_rough: bool,
}

impl Amount {
    /// Whether it can say how many things there are.
    pub fn is_count(&self) -> bool {
        self.share.is_some()
            || self.claim.as_ref().is_some_and(|it| it.numerals().all(Numeral::is_count))
    }

    pub fn unit(&self) -> Unit {
        self.claim.as_ref().map_or(Unit::None, |claim| claim.first.unit)
    }

    /// Whether a count out of a total is the share that the words say. A fraction is to the nearest
    /// one, or a twentieth; three times that if it is given roughly.
    pub fn is_share_of(&self, n: usize, of: usize) -> bool {
        let whole = self.claim.as_ref().and_then(|claim| claim.first.magnitude.ok());
        match self.share {
            _ if whole.is_some_and(|whole| whole != of.into()) => false,
            None => false,
            Some(Share::None) => n == 0,
            Some(Share::One) => n == 1,
            Some(Share::Some) => n > 0,
            Some(Share::Most) => 2 * n > of,
            Some(Share::All) if self.is_rough => 4 * n >= 3 * of,
            Some(Share::All | Share::Either) => n == of,
            Some(Share::AllBut(rest)) => of.checked_sub(rest) == Some(n),
            Some(Share::Both) => n == 2 && of == 2,
            Some(Share::Fraction(parts, whole)) => {
                let (own, said) = (n * whole, parts * of);
                let (off, slack) = (own.abs_diff(said), if self.is_rough { 3 } else { 1 });
                let is_near = 2 * off <= whole || 20 * off <= of * whole * slack;
                self.bound.map_or(is_near, |bound| bound.holds(own, said))
            }
        }
    }
}

fn longest<T: Copy>(tokens: &Tokens, at: usize, lists: &[(Word, T)]) -> Option<(usize, T)> {
    if !tokens.is_known(at) {
        return None;
    }
    let found = lists.iter().filter_map(|&(word, it)| Some((tokens.phrase(at, word)?, it)));
    found.max_by_key(|(end, _)| *end)
}

/// The token after a number and its unit.
fn after_unit(tokens: &Tokens, at: usize) -> usize {
    let has_unit = numeral_at(tokens, at).map(|it| it.unit) != tokens.number(at).map(|it| it.unit);
    let end = unit_of(tokens, at) + 1;
    if has_unit { end + usize::from(tokens.is(end, &["point", "points", "cent"])) } else { at + 1 }
}

/// The token after the figure whose first number is at `at`.
fn end_of_figure(tokens: &Tokens, at: usize) -> usize {
    let end = after_unit(tokens, at);
    let end = tokens.phrase(end, Word::OrMore).or(tokens.phrase(end, Word::OrLess)).unwrap_or(end);
    let is_count = |at: usize| tokens.number(at).is_none_or(|numeral| numeral.is_count());
    let is_interval = |at| tokens.has(at, Word::Interval);
    let is_range = tokens.is_glued(end, &["–", "-"])
        || (tokens.is(end, &["and"]) && tokens.follows(at, "between"))
        || (tokens.is(end, &["to"]) && (at.saturating_sub(4)..at).any(is_interval))
        || is_bracketed(tokens, at, end + 1);
    let size = |at| tokens.number(at).and_then(|it| it.magnitude.ok());
    let is_odds = tokens.is(end, &["in"]) && is_count(at) && size(at) <= size(end + 1);
    let is_band = matches!(tokens.text_of(end), "±" | "+/-" | "+/−");
    let second = match denominator_at(tokens, end) {
        Some(total) if is_count(at) && is_count(total) => total,
        _ if is_range || is_odds || is_band => end + 1,
        _ => return end,
    };
    if tokens.number(second).is_none() || tokens.opens_citation(second) {
        return end;
    }
    let end = after_unit(tokens, second);
    let is_percent = tokens.number(end + 1).is_some_and(|it| it.unit == Unit::Percent);
    let has_percent = is_percent && tokens.is(end, &["("]) && tokens.is(end + 2, &[")"]);
    if has_percent && is_count(second) { end + 3 } else { end }
}

/// The amount that starts at a token, and the token after it. It ends by `limit`.
pub(super) fn at(tokens: &Tokens, start: usize, limit: usize) -> Option<(Amount, usize)> {
    // "Went up to 0.9" has no bound in it.
    let bound = longest(tokens, start, &BOUNDS).filter(|_| tokens.starts(start, "up to").is_none());
    let at = bound.map_or(start, |(end, _)| end);
    let rough = tokens.phrase(at, Word::Roughly);
    let at = rough.unwrap_or(at);
    if at >= limit || (at > start && tokens.opens_citation(at)) {
        return None;
    }
    let (bound, is_rough) = (bound.map(|(_, bound)| bound), rough.is_some());
    let rest = tokens.starts(at, "all but").filter(|_| !tokens.opens_citation(at + 2));
    let rest = rest.and_then(|_| tokens.number(at + 2)?.magnitude.ok());
    let all_but = rest.and_then(|it| Some((at + 3, Share::AllBut(it.try_into().ok()?))));
    if let Some((end, share)) = all_but.or_else(|| longest(tokens, at, &SHARES)) {
        if bound.is_some() && !matches!(share, Share::Fraction(..)) {
            return None;
        }
        let whole = after_owner(tokens, end + usize::from(tokens.is(end, &["of"])));
        let numeral = tokens.number(whole).filter(|it| it.is_count() && it.is_figure());
        let numeral = numeral.filter(|_| whole < limit && !tokens.opens_citation(whole));
        let claim = numeral.map(|numeral| Claim::single(numeral.clone(), whole));
        let end = if claim.is_some() { whole + 1 } else { end };
        return Some((Amount { share: Some(share), claim, bound, is_rough }, end.min(limit)));
    }
    let is_once = tokens.is(at, &["once"]) && tokens.is(at.wrapping_sub(1), &["only", "just"]);
    if tokens.number(at).is_none() && !is_once && !tokens.is(at, &["twice", "double", "triple"]) {
        return None;
    }
    let first = if tokens.follows(at, "between") { at } else { start };
    let end = end_of_figure(tokens, at).min(limit);
    let claim = Claim::read(tokens, first..end, None).ok();
    let bound = claim.as_ref().and_then(|claim| claim.bound);
    Some((Amount { share: None, claim, bound, is_rough }, end))
}
