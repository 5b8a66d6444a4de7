//! Whether a figure's words could make it about something that its address does not say.
//!
//! "Alpha has a lift of 0.2 *in production*" has the same address as "Alpha has a lift of 0.2".
//! The checker cannot know every such word, so it asks whether there is room for one.

use std::ops::Range;

use super::clue::{Scope, Tie};
use super::statement::Statement;
use crate::prose::scan::{Cursor, Facet, Form, Kind, Said, bound_before};
use crate::term::Word;

/// How many tokens after a figure are read.
const REACH: usize = 60;
impl Statement<'_, '_> {
    pub(super) fn has_unknown_words(&self) -> bool {
        let has_lead = self.address.clues.iter().any(|clue| clue.scope == Scope::Lead);
        if self.context.is_unclear && (has_lead || self.is_in_cell()) {
            return true;
        }
        // A count of all the things is as true in a long sentence as in a short one.
        let is_total = self.is_count() && self.labels().is_none() && self.noun().is_some();
        !is_total
            && (self.has_unknown_before()
                || self.has_unknown_after()
                || self.has_unknown_place()
                || self.is_qualified_by_next_clause()
                || self.points_elsewhere()
                || self.has_nameless_part())
    }

    /// The unknown words among some tokens. The bound of "more than half" is the figure's own.
    fn unknown(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let start = self.figure.span.start;
        let bound = bound_before(self.tokens, start).map_or(start, |(first, _)| first)..start;
        tokens.filter(move |at| !self.passage.wording.is_known(*at) && !bound.contains(at))
    }

    /// A word may open the clause, where the sentence names its report. From the first name or
    /// measure on, every word must be known.
    fn has_unknown_before(&self) -> bool {
        let mut before = self.clause.tokens.start.max(self.lead().start)..self.figure.span.start;
        if self.tokens.follows(before.end, ":") && self.figure.counted.label.is_some() {
            // What stands before the colon of "Good news: every skill improved" is a clause of its own.
            before.start = before.end;
        }
        let first = self.passage.mentions_in(before.clone()).first();
        let first = first.map_or(before.end, |first| first.tokens.start);
        let may_open = self.names_its_report() && !self.tokens.is_after(first, Word::About);
        let describes = |at: usize| {
            at + 1 == first
                && self
                    .passage
                    .mentions_in(first..first + 1)
                    .iter()
                    .any(|it| matches!(it.said, Said::Word(_) | Said::Arm(_)))
        };
        let mut unknown = self.unknown(before);
        unknown.next().is_some_and(|at| !may_open || at >= first || describes(at))
            || unknown.next().is_some()
    }

    fn has_unknown_after(&self) -> bool {
        // A verdict may be followed by a badge or a footnote's mark.
        let ends_verdict = |at: &usize| {
            let is_mark =
                matches!(self.tokens.kind(*at), Some(Kind::Mark(_))) && !self.tokens.joins(*at);
            is_mark && matches!(self.figure.form, Form::Verdict)
        };
        let after = self.figure.span.end..self.clause.tokens.end.min(self.figure.span.end + REACH);
        let end = after.clone().find(ends_verdict).unwrap_or(after.end);
        self.unknown(after.start..end).next().is_some()
    }

    /// "In production, …", "on hard tasks".
    fn has_unknown_place(&self) -> bool {
        // "Report 7 in two words: no skill regressed".
        let colon = self
            .lead()
            .rfind(|at| self.tokens.is(*at, &[":"]))
            .filter(|_| self.labels().is_some() && self.names_its_report());
        self.unknown(colon.unwrap_or(self.lead().start)..self.lead().end).any(|at| {
            let mut cursor = Cursor::new(self.tokens, at);
            cursor.back(&[Word::Determiner]);
            cursor.is_after(Word::About)
        })
    }

    /// "…when the prompt is long", "…, on a good day".
    fn is_qualified_by_next_clause(&self) -> bool {
        let (tokens, next) = (self.tokens, self.setting.clause + 1);
        let Some(next) =
            self.passage.clauses.get(next).filter(|it| it.sentence == self.clause.sentence)
        else {
            return false;
        };
        let start = next.tokens.start;
        let restricts = tokens.is(start, &["when", "where", "that", "once", "("])
            || (tokens.has(start + 1, Word::About) && !tokens.is(start + 1, &["with"]));
        restricts
            && next.figure.is_none()
            && !self.is_in_cell()
            && self.passage.unknown_in(next.tokens.clone()) > 0
    }

    /// "The earlier figure was", "its predecessor scored".
    fn points_elsewhere(&self) -> bool {
        let after = self.figure.span.end..self.clause.tokens.end;
        self.lead().chain(after.take(REACH)).any(|at| self.passage.points_away_at(at))
    }

    /// "On one case", "in each run": a part of the subject that has no name.
    fn has_nameless_part(&self) -> bool {
        let is_counted = self.labels().is_some() && !matches!(self.figure.form, Form::Verdict);
        self.address.all(Facet::Noun).any(|clue| {
            let is_own =
                clue.tokens.as_ref().is_some_and(|tokens| self.figure.span.contains(&tokens.start));
            let is_rate = clue.tokens.as_ref().is_some_and(|noun| {
                self.tokens.is(noun.start.wrapping_sub(1), &["per", "each", "a"])
                    && noun.start > self.figure.span.start
            });
            let is_part = is_rate
                || [Word::Cases, Word::Runs, Word::Draws, Word::Scenarios]
                    .iter()
                    .any(|noun| clue.is(*noun));
            let is_near = matches!(clue.scope, Scope::Phrase | Scope::Clause | Scope::Header)
                && clue.tie == Tie::Firm;
            let is_plural = clue.words.ends_with('s') || clue.scope == Scope::Header;
            let is_level = clue
                .tokens
                .as_ref()
                .is_some_and(|noun| self.tokens.is(noun.end, &["level", "verdicts"]));
            // "One case fell by 0.7" is not about the skill that the case is in.
            let is_earlier = !is_counted
                && clue.scope == Scope::Sentence
                && clue.is(Word::Cases)
                && clue.tokens.as_ref().is_some_and(|noun| noun.start < self.figure.span.start);
            is_part
                && (is_near || is_earlier)
                && !is_own
                && !(is_counted && (is_plural || is_level))
        })
    }
}
