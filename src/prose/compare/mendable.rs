//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes.

use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::prose::resolve::{Fit, Statement, fit, is_asserted, means};
use crate::prose::scan::{Claim, Said, bound_before};
use crate::reading::Label;
use crate::term::Word;

/// `was_true` says that an earlier version of the same fact had this number.
pub(super) fn is_mendable(
    statement: &Statement,
    fact: &Fact,
    claim: Option<&Claim>,
    was_true: bool,
    facts: &Facts,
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
    if claim.is_some() && !(has_its_noun(statement, fact, facts) && is_its_share(statement, fact)) {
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

/// Whether the words give a count the very verdict that its fact counts.
pub(super) fn names_its_verdict(statement: &Statement, fact: &Fact) -> bool {
    let both = statement.labels().zip(fact.counted_label());
    both.is_some_and(|(said, own)| means(said, own, fact))
        && !statement.figure.counted.label.is_some_and(|label| label.negated)
}

/// Whether a count's noun, if it has one, is surely what its fact counts.
fn has_its_noun(statement: &Statement, fact: &Fact, facts: &Facts) -> bool {
    let (Value::Count { .. }, Some(noun)) = (&fact.value, statement.noun()) else { return true };
    let fits = |noun| fit(&Said::Word(noun), fact, facts) == Fit::Yes;
    if Word::NOUNS.into_iter().any(fits) {
        return fits(noun);
    }
    // Cases, skills and the like have counts of their own, and this fact is none of them.
    fact.measure == Measure::Figure || matches!(noun, Word::Runs | Word::Draws | Word::OtherThings)
}

/// Whether the words surely speak of the part that a share counts, and not of some other part.
/// Unless they name its verdict, they must all be understood, and none may pick out a part.
fn is_its_share(statement: &Statement, fact: &Fact) -> bool {
    if names_its_verdict(statement, fact) {
        return true;
    }
    let (clause, passage) = (statement.clause, statement.passage);
    let starts = clause.tokens.clone().filter(|at| passage.wording.starts_at(*at));
    let in_clause = starts.filter_map(|at| Some(statement.tokens.label(at)?.labels));
    let mut verdicts = in_clause.chain(statement.labels());
    let Value::Count { of: Some(_), .. } = fact.value else {
        return !verdicts.any(|said| said.contains(&Label::Failed));
    };
    let passes = matches!(fact.measure, Measure::Pooled | Measure::Checks);
    let own = fact.counted_label().or(passes.then_some(Label::Passed));
    verdicts.all(|said| own.is_some_and(|own| said.contains(&own)))
        && !clause.words.has_any(&Word::CHANGES)
        && passage.unknown_in(clause.tokens.clone()) == 0
}
