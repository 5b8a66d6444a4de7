//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes.

use super::agree;
use super::pass::Pass;
use crate::fact::{Fact, Kind, Measure};
use crate::prose::resolve::{Owner, Rows, Statement, is_asserted};
use crate::prose::scan::{Claim, bound_before};
use crate::term::Word;

impl Pass<'_> {
    /// `was_true` says that an earlier version of the same fact had this number.
    pub(super) fn is_mendable(
        &mut self,
        statement: &Statement,
        fact: &Fact,
        claim: Option<&Claim>,
        was_true: bool,
    ) -> bool {
        let (tokens, start) = (statement.tokens, statement.figure.tokens.start);
        let sentence = &statement.sentence.tokens;
        let near = sentence.start.max(start.saturating_sub(40))
            ..statement.clause.tokens.end.min(start + 40);
        // "It originally had [3]", "the two together add [0.4]", "more than [0.15]".
        let is_another_number = near
            .clone()
            .any(|at| statement.passage.points_away_at(at) || tokens.has(at, Word::Summed))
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
            && !agree::is_in_another_unit(claim, &fact.value)
            && !self.is_a_neighbours(statement, fact, claim)
    }

    /// Whether the number is that of a fact near the cited one, which the words may have meant.
    fn is_a_neighbours(&mut self, statement: &Statement, fact: &Fact, claim: &Claim) -> bool {
        let (subject, passage) = (&fact.subject, statement.passage);
        let Some(report) = subject.report.clone() else { return false };
        let has_unknown = statement.context.is_unclear
            || passage.unknown_in(statement.sentence.tokens.clone()) > 0;
        // Many facts share a small count, so that tells only where some words were not understood.
        let is_rare = claim.first.magnitude.is_ok_and(|it| it.mantissa() >= 100 || it.scale() >= 3);
        let has_no_clues = statement.address.clues.is_empty();
        if !has_unknown && (!is_rare || has_no_clues) {
            return false;
        }
        let rows = subject.skill.clone().map_or(Rows::None, |skill| Rows::OfSkills(vec![skill]));
        let own_row =
            self.selector.catalog.facts(&Owner { report, version: subject.version.clone() }, rows);
        let is_akin = |other: &&Fact| match (fact.measure, other.measure) {
            (
                Measure::Verdicts { label: a, list, .. },
                Measure::Verdicts { label: b, list: own, .. },
            ) => a == b || list == own,
            (a, b) => is_rare || a == b,
        };
        let mut neighbours = own_row.iter().copied().filter(is_akin).chain(self.siblings(fact));
        neighbours.any(|other| agree::is_either_way(claim, &other.value))
    }
}
