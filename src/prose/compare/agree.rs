//! Whether a claim agrees with a value, and what it should say if not. All in decimal.

use std::ops::Range;

use rust_decimal::Decimal;
use rust_decimal::RoundingStrategy::MidpointAwayFromZero;
use rust_decimal::prelude::ToPrimitive;

use crate::fact::{Fact, Kind, Part, Value};
use crate::number::grouped;
use crate::prose::scan::{Amount, Bound, Claim, Numeral, Relation, Style, Unit, in_words};
use crate::text::capitalized;

/// The places that tables show. No rounding to this many is too coarse.
const TABLE_PLACES: i64 = 3;

/// A part of a block's text, and what should stand there.
pub type Correction = (Range<usize>, String);

#[derive(Debug)]
pub enum Disagreement {
    /// The right kind of figure, with the wrong value. No corrections if none would do.
    Value(Vec<Correction>),
    /// A figure of another order of magnitude, whose unit or key is as likely to be wrong.
    Size,
    /// A figure on the other side of zero. Its sentence was written for that side.
    Sign(Vec<Correction>),
    /// A figure that this fact could never be.
    Form(&'static str),
}

pub type Outcome<T = ()> = Result<T, Disagreement>;

/// One written number beside the fact, in the writer's units.
struct Pair<'a> {
    numeral: &'a Numeral,
    bound: Option<Bound>,
    fact: Decimal,
    exact: bool,
    /// How many places the writer's units moved the point to the right.
    shift: i64,
}

fn decimal(x: f64) -> Decimal {
    x.to_string().parse().unwrap_or_default()
}

impl<'a> Pair<'a> {
    /// `kind` is absent for a count.
    fn new(numeral: &'a Numeral, kind: Option<Kind>, fact: Decimal) -> Outcome<Self> {
        let (times, over) = numeral.scaling(kind).map_err(Disagreement::Form)?;
        let shift = if times == Decimal::ONE_HUNDRED { 2 } else { 0 };
        let fact = fact * times / over;
        let exact = kind.is_none() && numeral.scale == 0;
        Ok(Self { numeral, bound: None, fact, exact, shift: shift - i64::from(numeral.scale) })
    }

    /// A claim's first number, which alone can be a bound.
    fn first(claim: &'a Claim, kind: Option<Kind>, fact: Decimal) -> Outcome<Self> {
        Ok(Self { bound: claim.bound, ..Self::new(&claim.first, kind, fact)? })
    }

    fn magnitude(&self) -> Decimal {
        self.numeral.magnitude.unwrap_or_default()
    }

    fn written(&self) -> Decimal {
        if self.numeral.negative { -self.magnitude() } else { self.magnitude() }
    }

    fn is_rounding(&self) -> bool {
        (self.fact - self.written()).abs() <= Decimal::new(5, self.magnitude().scale() + 1)
    }

    fn agrees(&self) -> bool {
        let (fact, written) = (self.fact, self.written());
        let (below_zero, signed) = (fact < Decimal::ZERO, !self.numeral.sign.is_empty());
        match self.bound {
            Some(_) if below_zero && !signed && !written.is_zero() => false,
            Some(bound) => bound.holds(fact, written),
            None if self.numeral.negative != below_zero && (signed || !written.is_zero()) => false,
            None if self.exact => fact == written,
            None => self.is_rounding() && !self.is_coarse(written),
        }
    }

    /// In "about 47,000", the zeros only hold the place.
    fn agrees_roughly(&self) -> bool {
        let (written, digits) = (self.written(), self.written().mantissa().to_string());
        let zeros = (digits.len() - digits.trim_end_matches('0').len()) as u32;
        let half =
            Decimal::from(10u64.saturating_pow(zeros)) * Decimal::new(5, written.scale() + 1);
        let slack = half.min(self.fact.abs() / Decimal::from(5));
        self.bound.is_none() && (self.fact - written).abs() <= slack
    }

    /// Whether a rounding of the fact is so coarse that it misstates it.
    fn is_coarse(&self, rounded: Decimal) -> bool {
        let (fact, size) = (self.fact.abs(), rounded.abs());
        let places = i64::from(rounded.scale()) + self.shift;
        if size == fact || places >= TABLE_PLACES {
            return false;
        }
        // "1" for 0.9 and "100%" for 0.996 say that nothing is missing.
        let is_whole = match self.numeral.unit {
            Unit::None => self.shift == 0 && size == Decimal::ONE,
            Unit::Percent | Unit::Points => size == Decimal::ONE_HUNDRED,
            _ => false,
        };
        // "Twice" is not one and a half times.
        let parts = if self.numeral.unit == Unit::Times { 5 } else { 3 };
        let is_far = (size - fact).abs() > fact / Decimal::from(parts);
        size.is_zero()
            || (is_whole && rounded.scale() == 0 && fact < size)
            || (is_far && places < 2)
    }

    /// Whether the fact is of another order of magnitude than the number. A zero is taken for one
    /// in its last place, so that a count may go from 0 to 9.
    fn is_of_another_size(&self) -> bool {
        let least = Decimal::new(1, self.magnitude().scale());
        let [written, right] =
            [self.magnitude(), self.nearest().abs()].map(|x| if x.is_zero() { least } else { x });
        // A score out of ten would otherwise turn 80% into 790%.
        let is_no_share = matches!(self.numeral.unit, Unit::Percent | Unit::Points)
            && written <= Decimal::ONE_HUNDRED
            && right > Decimal::ONE_HUNDRED;
        is_no_share || written.max(right) / Decimal::TEN >= written.min(right)
    }

    /// The nearest number that agrees, at the writer's number of places where that is possible.
    fn nearest(&self) -> Decimal {
        let (fact, written) = (self.fact, self.magnitude());
        let Some(bound) = self.bound else {
            let round = |places| {
                let mut rounded = fact.round_dp_with_strategy(places, MidpointAwayFromZero);
                rounded.rescale(places);
                rounded
            };
            return (written.scale()..).map(round).find(|it| !self.is_coarse(*it)).unwrap_or(fact);
        };
        // A bound stays as round as it was: "over 6,000" becomes "over 5,000".
        let fits =
            |unit: Decimal| (written % unit).is_zero() && unit < fact.abs() && unit <= written;
        let mut unit = Decimal::new(1, written.scale());
        while written.scale() == 0 && fits(unit * Decimal::TEN) {
            unit *= Decimal::TEN;
        }
        let (down, up) = ((fact / unit).floor() * unit, (fact / unit).ceil() * unit);
        match bound {
            Bound::Over => up - unit,
            Bound::AtLeast => down,
            Bound::Under => down + unit,
            Bound::AtMost => up,
        }
    }

    fn corrections(&self, text: &str, signs: bool) -> Vec<Correction> {
        let Numeral { sign, digits, style, .. } = self.numeral;
        let (old_sign, old) = (&text[sign.clone()], &text[digits.clone()]);
        let last = text[..sign.start].strip_suffix(' ').and_then(|rest| rest.rsplit(' ').next());
        let before = |word| last.is_some_and(|last| last.eq_ignore_ascii_case(word));
        // "All ten", "a dozen" and 5e-2 cannot be mended by changing the number alone.
        if *style == Style::Scientific || before("all") || (before("a") && *style == Style::Words) {
            return Vec::new();
        }
        let right = self.nearest();
        let negative = self.bound.map_or(self.fact, |_| right) < Decimal::ZERO;
        let mut new = right.abs().to_string();
        if *style == Style::Words
            && !negative
            && let Some(words) = new.parse().ok().and_then(in_words)
        {
            new = if old.starts_with(char::is_uppercase) { capitalized(&words) } else { words };
        } else if let Some(separator) = old.chars().find(|c| matches!(c, ',' | '\u{202f}')) {
            new = grouped(&new).replace(',', &separator.to_string());
        } else if old.starts_with('.') && new.starts_with("0.") {
            new.remove(0);
        }
        if ["once", "twice"].iter().any(|word| old.eq_ignore_ascii_case(word)) {
            new += " times";
        }
        // After the dash of a range, a hyphen would not be read as a sign.
        let needs_minus = text.contains('−') || text[..sign.start].ends_with(['-', '–']);
        let new_sign = match (negative, self.numeral.negative) {
            (true, false) if needs_minus => "−",
            (true, false) => "-",
            (false, _) if signs && !old_sign.is_empty() && *style == Style::Digits => "+",
            (false, true) => "",
            _ => old_sign,
        };
        let changes = [(sign.clone(), new_sign.to_owned()), (digits.clone(), new)];
        changes.into_iter().filter(|(range, new)| text[range.clone()] != **new).collect()
    }
}

/// The numbers of a claim about a count, each beside what it should be.
fn count_pairs(claim: &Claim, n: usize, total: Option<usize>) -> Outcome<Vec<Pair<'_>>> {
    let is_share = claim.first.unit == Unit::Percent;
    if total.is_none() && (claim.second.is_some() || claim.all || is_share) {
        return Err(Disagreement::Form("it is not out of any total"));
    } else if claim.all && total != Some(n) {
        return Err(Disagreement::Value(vec![(claim.first.digits.clone(), n.to_string())]));
    }
    let (n, total) = (Decimal::from(n), Decimal::from(total.unwrap_or_default()));
    let share = || n.checked_div(total).unwrap_or_default();
    let (kind, fact) = if is_share { (Some(Kind::Rate), share()) } else { (None, n) };
    let first = (!claim.all).then(|| Pair::first(claim, kind, fact));
    let stated = claim.total().map(|it| Pair::new(it, None, total));
    let percent = claim.percent.as_ref().map(|it| Pair::new(it, Some(Kind::Rate), share()));
    [first, stated, percent].into_iter().flatten().collect()
}

/// The numbers of a claim, each beside what it should be.
fn pairs<'a>(claim: &'a Claim, value: &Value, class: Option<usize>) -> Outcome<Vec<Pair<'a>>> {
    let form = |why| Err(Disagreement::Form(why));
    let first = |kind, x| Pair::first(claim, Some(kind), decimal(x));
    match (value, &claim.second) {
        (&Value::Count { n, of }, None | Some((Relation::Of, _))) => {
            let stated = claim.total().and_then(|total| total.magnitude.ok()?.to_usize());
            count_pairs(claim, n, stated.filter(|total| class == Some(*total)).or(of))
        }
        _ if claim.all => form("it is not a count"),
        (&Value::Band(kind, _, sd), None) if claim.spread && claim.bound.is_none() => {
            Ok(vec![first(kind, sd)?])
        }
        (&(Value::Number(kind, x) | Value::Band(kind, x, _)), None) => {
            Ok(vec![first(kind, if claim.spread { x.abs() } else { x })?])
        }
        (&Value::Band(kind, x, y), Some((Relation::PlusOrMinus, second)))
        | (&Value::Range(kind, x, y), Some((Relation::To, second))) => {
            Ok(vec![first(kind, x)?, Pair::new(second, Some(kind), decimal(y))?])
        }
        (Value::Band(..), Some((Relation::To, _))) => {
            value.part(Part::Span).map_or(Ok(Vec::new()), |span| pairs(claim, &span, class))
        }
        (Value::Range(..), _) => form("it is a range: quote both ends, or cite its /min or /max"),
        (
            &(Value::Number(Kind::Score | Kind::Rate, x) | Value::Band(Kind::Score, x, _)),
            Some((Relation::Of, whole)),
        ) => {
            let part = whole.magnitude.ok().and_then(|whole| whole.checked_mul(decimal(x)));
            Ok(vec![Pair::first(claim, Some(Kind::Number), part.unwrap_or_default())?])
        }
        (_, Some((Relation::Of, _))) => form("it is not a count"),
        (_, Some((Relation::PlusOrMinus, _))) => form("it has no band"),
        (_, Some((Relation::To, _))) => form("it is not a range"),
        (_, None) => form("it is not a number"),
    }
}

/// `class` is a total other than the fact's own that a count may be given out of.
pub fn check(claim: &Claim, value: &Value, class: Option<usize>, text: &str) -> Outcome {
    let mut wrong = pairs(claim, value, class)?;
    wrong.retain(|pair| !(pair.agrees() || claim.is_rough && pair.agrees_roughly()));
    if wrong.is_empty() {
        return Ok(());
    }
    if wrong.iter().any(Pair::is_of_another_size) {
        return Err(Disagreement::Size);
    }
    let kind = value.scalar().map(|(kind, _)| kind);
    let signs = matches!(kind, Some(Kind::Move | Kind::Points | Kind::Correlation | Kind::Rate));
    let corrections = wrong.iter().flat_map(|pair| pair.corrections(text, signs)).collect();
    let turns = wrong.iter().any(|pair| pair.numeral.negative != (pair.fact < Decimal::ZERO));
    Err(if turns { Disagreement::Sign(corrections) } else { Disagreement::Value(corrections) })
}

/// How far a claim's numbers are from a value, or from its size if that is nearer and they have no sign.
pub fn distance(claim: &Claim, value: &Value) -> Option<Decimal> {
    let from = |value: &Value| {
        pairs(claim, value, None).ok()?.iter().try_fold(Decimal::ZERO, |sum, pair| {
            sum.checked_add(pair.fact.checked_sub(pair.written())?.abs())
        })
    };
    let unsigned = claim.first.sign.is_empty().then(|| from(&size(value))).flatten();
    from(value).into_iter().chain(unsigned).min()
}

/// Whether "most" or "about a third" is true of a count out of a total, or of a share of one.
pub fn is_share(amount: Option<&Amount>, value: &Value) -> Outcome<bool> {
    let (n, of) = match (value, value.scalar()) {
        (&Value::Count { n, of }, _) => (n, of.unwrap_or(n)),
        (_, Some((Kind::Score | Kind::Rate | Kind::Ratio, x @ 0.0..=1e6))) => {
            ((x * 1000.0).round() as usize, 1000)
        }
        _ => return Err(Disagreement::Form("it is not out of any total")),
    };
    Ok(amount.is_some_and(|amount| amount.is_share_of(n, of)))
}

/// Whether a claim is of a kind that a value could have.
pub fn has_form(claim: &Claim, value: &Value) -> bool {
    pairs(claim, value, None).is_ok()
}

pub fn is_exactly(claim: &Claim, value: &Value) -> bool {
    may_be(claim, value)
        && pairs(claim, value, None).is_ok_and(|pairs| pairs.iter().all(Pair::agrees))
}

/// Whether a claim is a value, or that value's size.
pub fn is_either_way(claim: &Claim, value: &Value) -> bool {
    is_exactly(claim, value) || (claim.first.sign.is_empty() && is_exactly(claim, &size(value)))
}

/// A fact, and each of some parts of it, that has a claim's value or its size.
pub fn having(claim: &Claim, fact: &Fact, parts: &[Part]) -> impl Iterator<Item = Fact> {
    let has_it =
        move |part: &&Part| fact.value.part(**part).is_some_and(|it| is_either_way(claim, &it));
    let whole = is_either_way(claim, &fact.value).then(|| fact.clone());
    whole.into_iter().chain(parts.iter().filter(has_it).filter_map(|it| fact.part(*it)))
}

/// A quick test that most values fail: whether a plain number is anywhere near one.
fn may_be(claim: &Claim, value: &Value) -> bool {
    let Claim { first, bound: None, second: None, spread: false, all: false, .. } = claim else {
        return true;
    };
    let written = first.magnitude.ok().filter(|_| first.unit == Unit::None && first.scale == 0);
    let Some((written, (_, x))) = written.zip(value.scalar()) else { return true };
    written.to_f64().is_none_or(|it| (it - x.abs()).abs() <= 0.1f64.powi(written.scale() as i32))
}

/// A value without its sign.
pub fn size(value: &Value) -> Value {
    match *value {
        Value::Number(kind, x) => Value::Number(kind, x.abs()),
        Value::Band(kind, mean, sd) => Value::Band(kind, mean.abs(), sd),
        Value::Range(kind, a, b) => Value::Range(kind, a.abs().min(b.abs()), a.abs().max(b.abs())),
        _ => value.clone(),
    }
}

/// A value in the unit that a claim is written in, if that is not its own.
pub fn in_unit(claim: &Claim, value: &Value) -> Option<String> {
    let pairs = pairs(claim, value, None).ok()?;
    let unit = match claim.first.unit {
        Unit::Percent => "%",
        Unit::Points => " points",
        Unit::Cents => " cents",
        Unit::Time(1000) => " s",
        Unit::Time(60_000) => " min",
        _ => return None,
    };
    let is_move = matches!(value, Value::Range(Kind::Move, ..))
        || matches!(value.scalar(), Some((Kind::Move, _)));
    let shown = |pair: &Pair| {
        let number = pair.fact * Decimal::from(10u64.pow(pair.numeral.scale));
        let sign = if is_move && number >= Decimal::ZERO { "+" } else { "" };
        format!("{sign}{}", number.round_dp(pair.magnitude().scale() + 2).normalize())
    };
    match (&pairs[..], &claim.second) {
        ([min, max], Some((Relation::To, end))) => (end.unit == claim.first.unit)
            .then(|| format!("{} to {}{unit}", shown(min), shown(max))),
        _ => Some(format!("{}{unit}", shown(pairs.first()?))),
    }
}

/// The outcome for a negative fact that is cited by its size, where either sign would mislead.
pub fn unsigned(claim: &Claim, outcome: Outcome) -> Outcome {
    let sign = &claim.first.sign;
    let mut corrections = match outcome {
        _ if sign.is_empty() => return outcome,
        Ok(()) => Vec::new(),
        Err(Disagreement::Value(corrections) | Disagreement::Sign(corrections)) => corrections,
        Err(_) => return outcome,
    };
    corrections.retain(|(range, _)| range != sign);
    corrections.push((sign.clone(), String::new()));
    Err(Disagreement::Value(corrections))
}

/// Whether rounding puts the quoted move on the other side of the floor from the real one. One
/// that has as many places as tables show is as fine as the site's own.
pub fn crosses_floor(claim: &Claim, value: &Value, floor: f64) -> bool {
    let (Some((Kind::Move, x)), None) = (value.scalar(), claim.bound) else { return false };
    let [fact, floor] = [x, floor].map(|x| Pair::first(claim, Some(Kind::Move), decimal(x)).ok());
    let is_range = claim.spread || matches!(claim.second, Some((Relation::To, _)));
    fact.zip(floor).is_some_and(|(pair, floor)| {
        let places = i64::from(pair.magnitude().scale()) + pair.shift;
        let crosses = (pair.fact.abs() >= floor.fact) != (pair.magnitude() >= floor.fact);
        crosses && !is_range && places < TABLE_PLACES
    })
}

/// Whether a claim is a rounding of a value that misstates it. A multiple is then simply wrong.
pub fn is_coarse(claim: &Claim, value: &Value) -> bool {
    let is_coarse = |pair: &Pair| {
        let is_rounding = pair.bound.is_none() && !pair.exact && pair.is_rounding();
        is_rounding && pair.numeral.unit != Unit::Times && pair.is_coarse(pair.written())
    };
    pairs(claim, value, None).is_ok_and(|pairs| pairs.iter().any(is_coarse))
}

/// Why a claim is wrong, if it has the fact's own digits or is a rounding of them.
pub fn near_miss(claim: &Claim, value: &Value) -> Option<&'static str> {
    let mut bare = Claim { second: None, ..claim.clone() };
    bare.first.unit = Unit::None;
    if claim.first.unit == Unit::Points && is_either_way(&bare, value) {
        Some("points are hundredths of a share: multiply by 100, or leave the word out")
    } else if is_coarse(claim, value) {
        Some("this rounding is so coarse that it misstates the value: quote it to more places")
    } else {
        None
    }
}
