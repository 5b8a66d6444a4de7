//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes.

use super::counted::Counted;
use super::pass::{Pass, Work};
use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::prose::resolve::{Clue, Fit, Reach, fit, means};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Said, Spot, Unit, bound_before};
use crate::reading::Label;
use crate::term::Word;

impl<'a> Pass<'a> {
    /// `new` is the citation's claim, unless an earlier version of its fact had that number.
    pub(super) fn is_mendable(
        &self,
        work: &Work<'_, 'a>,
        own: Spot<'_, 'a>,
        counted: &Counted,
        fact: &Fact,
        new: Option<&Claim>,
    ) -> bool {
        let (tokens, facts) = (&own.passage.tokens, &self.ledger.facts);
        let start = own.link.map_or(own.tokens.start, |link| tokens.within(&link.range).start);
        // "It originally had [3]", "the two together add [0.4]", "more than [0.15]".
        let makes_another = |it: Spot| {
            it.said.is_none()
                && it.has_any(&[Word::Elsewhere, Word::Summed])
                && (it.at < own.at || it.clause == own.clause)
        };
        let is_bounded =
            bound_before(tokens, start).is_some() || tokens.is_after(start, Word::Roughly);
        let is_other = |it: &Clue| {
            it.facet.is_subject() && it.reach < Reach::Page && it.fit(fact, facts) == Fit::No
        };
        let is_worded = own.direction().is_some() || own.part().holds(&[MEASURE]);
        let is_relative = new
            .is_some_and(|it| it.bound.is_none() && it.first.unit == Unit::Percent)
            && matches!(fact.value.scalar(), Some((Kind::Move, _)));
        let is_doubtful = work.scene.unasserted(own).is_some()
            || own.sentence().any(makes_another)
            || is_bounded
            || work.scene.query(own).clues.iter().any(is_other)
            || own.clause().before().holds(&[NEGATION, THAN])
            || (is_worded && is_relative);
        let is_number = fact.value.scalar().is_some()
            || matches!(fact.value, Value::Count { .. } | Value::Range(..));
        !is_doubtful
            && (!is_number
                || (has_its_noun(counted.noun.unwrap_or(own), fact, facts)
                    && is_its_share(own, counted, fact, facts)))
    }
}

/// Whether a count's noun, if it has one, is surely what its fact counts.
fn has_its_noun(word: Spot, fact: &Fact, facts: &Facts) -> bool {
    let (Value::Count { .. }, Some(noun)) = (&fact.value, word.noun()) else { return true };
    let fits = |noun| fit(&Said::Word(noun), fact, facts) == Fit::Yes;
    if Word::NOUNS.into_iter().any(fits) {
        return fits(noun);
    }
    // Cases, skills and the like have counts of their own, and this fact is none of them.
    fact.measure == Measure::Figure || matches!(noun, Word::Runs | Word::Draws | Word::OtherThings)
}

/// Whether the words surely speak of the part that a share counts, and not of some other part.
/// Unless they name its verdict, they must all be understood, and none may pick out a part.
fn is_its_share(own: Spot, counted: &Counted, fact: &Fact, facts: &Facts) -> bool {
    let passes = matches!(fact.measure, Measure::Pooled | Measure::Checks);
    let label = fact.counted_label().or(passes.then_some(Label::Passed));
    let is_own = |labels: &[Label]| label.is_some_and(|it| means(labels, it, fact, facts));
    match fact.value {
        _ if is_own(&counted.labels) && !counted.is_negated => true,
        Value::Count { of: Some(_), .. } => own.clause().all(|it| match it.letter {
            VERDICT => is_own(&it.labels),
            letter => letter != UNKNOWN && !it.has_any(&Word::CHANGES),
        }),
        _ => !own.clause().any(|it| it.labels.contains(&Label::Failed)),
    }
}
