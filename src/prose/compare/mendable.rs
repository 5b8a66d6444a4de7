//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes.

use crate::fact::{Fact, Kind};
use crate::prose::resolve::{Statement, is_asserted};
use crate::prose::scan::{Claim, bound_before};
use crate::term::Word;

/// `was_true` says that an earlier version of the same fact had this number.
pub(super) fn is_mendable(
    statement: &Statement,
    fact: &Fact,
    claim: Option<&Claim>,
    was_true: bool,
) -> bool {
    let (tokens, start) = (statement.tokens, statement.figure.tokens.start);
    let sentence = &statement.sentence.tokens;
    let near =
        sentence.start.max(start.saturating_sub(40))..statement.clause.tokens.end.min(start + 40);
    // "It originally had [3]", "the two together add [0.4]", "more than [0.15]".
    let is_another_number =
        near.clone().any(|at| statement.passage.points_away_at(at) || tokens.has(at, Word::Summed))
            || bound_before(tokens, start).is_some()
            || tokens.is_after(start, Word::Roughly);
    if !is_asserted(statement) || is_another_number {
        return false;
    }
    let Some(claim) = claim.filter(|claim| !was_true && claim.bound.is_none()) else {
        return true;
    };
    let is_change = matches!(fact.value.scalar(), Some((Kind::Move, _)));
    let is_worded = statement.direction().is_some() || statement.head(false).is_some();
    let may_be_relative = is_change && is_worded && statement.is_bare_percentage(claim);
    !may_be_relative
}
