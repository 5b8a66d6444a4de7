//! Counts that are given in words: "most", "about half", "twice as many".

use super::agree::Disagreement;
use crate::fact::{Fact, Value};
use crate::prose::resolve::Statement;
use crate::prose::scan::{Bound as Limit, Ratio, Share, bound_before};
use crate::term::Word;

/// "Most", "half", "about a third", "more than half".
pub fn check_share(statement: &Statement, share: Share, fact: &Fact) -> Result<(), Disagreement> {
    let &Value::Count { n, of: Some(of @ 1..) } = &fact.value else {
        return Err(Disagreement::Form("it is not out of any total"));
    };
    let start = statement.figure.tokens.start;
    let holds = match share {
        Share::Most => 2 * n > of,
        Share::Fraction(parts, whole) => {
            let (own, said) = (n * whole, parts * of);
            // To the nearest one, or a twentieth; three times that if it is given roughly.
            let is_rough = statement.tokens.is_after(start, Word::Roughly);
            let off = own.abs_diff(said);
            match bound_before(statement.tokens, start) {
                Some((_, Limit::Over)) => own > said,
                Some((_, Limit::AtLeast)) => own >= said,
                Some((_, Limit::Under)) => own < said,
                Some((_, Limit::AtMost)) => own <= said,
                None => 2 * off <= whole || 20 * off <= of * whole * if is_rough { 3 } else { 1 },
            }
        }
    };
    if holds { Ok(()) } else { Err(Disagreement::Value(Vec::new())) }
}

/// Whether a count stands to another as the words say. "Twice" is to the nearest one.
pub fn is_in_ratio(ratio: Ratio, fact: &Fact, other: usize) -> bool {
    let Value::Count { n, .. } = fact.value else { return false };
    match ratio {
        Ratio::More => n > other,
        Ratio::Fewer => n < other,
        Ratio::Halves(halves) => (2 * n).abs_diff(halves.saturating_mul(other)) <= 1,
    }
}
