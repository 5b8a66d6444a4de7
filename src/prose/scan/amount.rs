//! How much or how many: "0.87 ± 0.01", "over 40", "three of the ten", "most", "never".

use super::claim::BOUNDS;
use super::{Bound, Claim, Cursor, Kind, Numeral, Unit};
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

fn longest<'t, T: Copy>(at: Cursor<'t>, lists: &[(Word, T)]) -> Option<(Cursor<'t>, T)> {
    let found = lists
        .iter()
        .take_while(|_| at.is_known())
        .filter_map(|&(word, it)| Some((at.past(word)?, it)));
    found.max_by_key(|(end, _)| end.at)
}

/// The token after a number and its unit.
fn past_unit(at: Cursor) -> Cursor {
    let has_unit = at.numeral().map(|it| it.unit) != at.number().map(|it| it.unit);
    if has_unit { (at.unit() + 1).skip(["point", "points", "cent"]) } else { at + 1 }
}

/// The token after the figure that starts with a number.
fn past_figure(at: Cursor) -> Cursor {
    let end = past_unit(at).skip(Word::OrMore | Word::OrLess);
    let is_count = |it: Cursor| it.number().is_none_or(Numeral::is_count);
    let is_range = end.is_glued(["–", "-"])
        || (end.is("and") && at.follows("between"))
        || (end.is("to") && at.earlier(4).any(|it| it.is(Word::Interval)))
        || at.is_bracketed(end + 1);
    let size = |it: Cursor| it.number().and_then(|it| it.magnitude.ok());
    let is_odds = end.is("in") && is_count(at) && size(at) <= size(end + 1);
    let second = match end.denominator() {
        Some(total) if is_count(at) && is_count(total) => total,
        _ if is_range || is_odds || end.kind() == Some(&Kind::Mark('±')) => end + 1,
        _ => return end,
    };
    if second.number().is_none() || second.opens_citation() {
        return end;
    }
    let end = past_unit(second);
    let is_percent = (end + 1).number().is_some_and(|it| it.unit == Unit::Percent);
    if is_percent && end.is("(") && (end + 2).is(")") && is_count(second) { end + 3 } else { end }
}

/// The amount that starts at a token, and the place of the token after it. It ends by `limit`.
pub(super) fn at(start: Cursor, limit: usize) -> Option<(Amount, usize)> {
    // "Went up to 0.9" has no bound in it.
    let (word, bound) = match longest(start, &BOUNDS) {
        Some((end, bound)) if !start.is("up to") => (end, Some(bound)),
        _ => (start, None),
    };
    let (at, is_rough) = (word.skip(Word::Roughly), word.is(Word::Roughly));
    if at.at >= limit || (at > start && at.opens_citation()) {
        return None;
    }
    let rest = at.past("all but").filter(|it| !it.opens_citation()).and_then(Cursor::number);
    let all_but =
        rest.and_then(|it| Some((at + 3, Share::AllBut(it.magnitude.ok()?.try_into().ok()?))));
    if let Some((end, share)) = all_but.or_else(|| longest(at, &SHARES)) {
        let whole = end.skip("of").past_owner();
        let is_whole = |it: &&Numeral| {
            it.is_count() && it.is_figure() && whole.at < limit && !whole.opens_citation()
        };
        let claim = whole.number().filter(is_whole).map(|it| Claim::single(it.clone(), whole.at));
        let end = if claim.is_some() { whole + 1 } else { end };
        let amount = Amount { share: Some(share), claim, bound, is_rough };
        return (bound.is_none() || matches!(share, Share::Fraction(..)))
            .then(|| (amount, end.at.min(limit)));
    }
    let is_once = at.is("once") && at.follows(["only", "just"]);
    if at.number().is_none() && !is_once && !at.is(["twice", "double", "triple"]) {
        return None;
    }
    let (first, end) =
        (if at.follows("between") { at } else { start }, past_figure(at).at.min(limit));
    let claim = Claim::read(at.tokens, first.at..end, None).ok();
    let bound = claim.as_ref().and_then(|claim| claim.bound);
    Some((Amount { share: None, claim, bound, is_rough }, end))
}
