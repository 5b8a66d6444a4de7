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
/// The most unknown words that may stand before a figure in its clause.
const MOST_UNKNOWN: usize = 2;

impl Statement<'_, '_> {
    pub(super) fn has_unknown_words(&self) -> bool {
        let has_lead = self.address.clues.iter().any(|clue| clue.scope == Scope::Lead);
        if self.context.is_unclear && (has_lead || self.is_in_cell()) {
            return true;
        }
        // A count of all the things is as true in a long sentence as in a short one.
        let is_total =
            self.is_count() && self.labels().is_none() && self.figure.counted.noun.is_some();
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

    /// An unknown word may be the verb, but not an adjective: "a median lift of".
    fn has_unknown_before(&self) -> bool {
        let (passage, start) = (self.passage, self.figure.span.start);
        let before = self.clause.tokens.start.max(self.lead().start)..start;
        let describes = |at: usize| {
            let next = passage.mentions_in(at + 1..at + 2).first();
            let is_before_measure =
                next.is_some_and(|next| matches!(next.said, Said::Word(_) | Said::Arm(_)));
            is_before_measure || self.tokens.is_after(at, Word::Determiner)
        };
        // From a number's measure on, or from a verdict's subject on, every word must be known.
        let strict_from = match self.figure.form {
            Form::Verdict => {
                passage.mentions_in(before.clone()).first().map(|first| first.tokens.end)
            }
            _ => self.head(true).and_then(|head| Some(head.tokens.as_ref()?.end)),
        };
        let unknown: Vec<usize> = self.unknown(before).collect();
        unknown.len() > MOST_UNKNOWN
            || unknown
                .into_iter()
                .any(|at| describes(at) || strict_from.is_some_and(|from| at >= from))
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
        self.unknown(self.lead()).any(|at| {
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
            let is_part = [Word::Cases, Word::Runs, Word::Draws].iter().any(|noun| clue.is(*noun));
            let is_near = matches!(clue.scope, Scope::Phrase | Scope::Clause | Scope::Header)
                && clue.tie == Tie::Firm;
            let is_plural = clue.words.ends_with('s') || clue.scope == Scope::Header;
            let is_level = clue
                .tokens
                .as_ref()
                .is_some_and(|noun| self.tokens.is(noun.end, &["level", "verdicts"]));
            is_part && is_near && !is_own && !(is_counted && (is_plural || is_level))
        })
    }
}
