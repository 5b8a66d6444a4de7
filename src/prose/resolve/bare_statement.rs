//! Whether a count in words, or a verdict, is stated on its own.
//!
//! "No skill regressed" is a tally. "No skill regressed by 0.2" and "It passes when no skill
//! regressed" have the same words in them, and are not.

use super::clue::{Clue, Scope};
use super::statement::Statement;
use crate::prose::scan::{Clause, Cursor, Facet, Form, Kind};
use crate::term::Word;

/// The most steps from a figure to the end of its clause.
const REACH: usize = 16;

impl Statement<'_, '_> {
    pub(super) fn is_qualified(&self) -> bool {
        let is_worded =
            self.figure.counted.label.is_some() || matches!(self.figure.form, Form::Member);
        is_worded && !self.is_in_cell() && !(self.starts_plainly() && self.ends_plainly())
    }

    fn starts_plainly(&self) -> bool {
        let (passage, tokens) = (self.passage, self.tokens);
        let is_named = self.address.all(Facet::Report).any(|clue| clue.scope.is_in_sentence());
        // A page about a report has rules and plans too, so there every word must be known.
        let has_named_lead = self.address.all(Facet::Report).any(|clue| clue.scope == Scope::Lead);
        let is_set_up =
            (self.context.points_away || self.context.has_unknown_lead) && !has_named_lead;
        // "Mixed: one case improved and…" and "Exit code 0: …" are definitions.
        let is_defined = self.lead().any(|at| {
            let term = at.wrapping_sub(1);
            let is_verdict = (at.saturating_sub(4)..at)
                .any(|start| tokens.label(start).is_some_and(|it| it.end == at));
            tokens.is(at, &[":"]) && (is_verdict || tokens.number(term).is_some())
        });
        let since = if self.is_exact() {
            self.clause.tokens.start.max(self.lead().start)
        } else {
            self.lead().start
        };
        if !is_named && (is_set_up || is_defined || passage.unknown_in(since..self.lead().end) > 0)
        {
            return false;
        }
        // In "the test suite for alpha improved", alpha is not what improved.
        let is_object = |clue: &Clue| {
            let mut before = Cursor::new(tokens, clue.tokens.as_ref().map_or(0, |name| name.start));
            let is_own = (self.clause.tokens.start..self.figure.span.start).contains(&before.at);
            is_own
                && before.back_one_of(&["of", "for"])
                && tokens.noun(before.at.wrapping_sub(1)).is_some()
                && !before.is_after(Word::Verdict)
        };
        if matches!(self.figure.form, Form::Verdict)
            && self.address.all(Facet::Skill).any(is_object)
        {
            return false;
        }
        // "Found that…" states it, and "when…" or "little evidence that…" does not.
        let first =
            passage.clause_at(self.address.list_start).tokens.start.min(self.clause.tokens.start);
        let mut before = Cursor::new(tokens, first);
        before.back_one_of(&[","]);
        let follows_name = passage
            .mentions_in(before.at.saturating_sub(1)..before.at)
            .iter()
            .any(|it| matches!(it.facet(), Facet::Report | Facet::Skill | Facet::Case));
        let is_stated =
            before.is_after(Word::Stating) || before.is_after(Word::Linking) || follows_name;
        let is_dependent =
            tokens.is(first, &["when", "once", "unless", "though", "that", "where", "which"]);
        // "Alpha regressed on one case and improved on another".
        let is_left_over = matches!(self.figure.form, Form::Verdict)
            && tokens.is(self.figure.span.start.wrapping_sub(1), &["and", "or", "but"])
            && self.setting.phrase.end == self.figure.span.end;
        (!is_dependent || is_stated) && !is_left_over
    }

    /// "Only one case" and "2 of 7 cases" count them all, where "one case" may just bring one up.
    fn is_exact(&self) -> bool {
        self.tokens.is(self.figure.span.start.wrapping_sub(1), &["only", "just", "exactly"])
            || self.figure.claim().is_some_and(|claim| claim.total().is_some())
    }

    /// Whether only names follow it, each after a preposition.
    fn ends_plainly(&self) -> bool {
        let (passage, tokens) = (self.passage, self.tokens);
        let mut cursor = Cursor::new(tokens, self.figure.span.end);
        let mut is_tied = false;
        for _ in 0..REACH {
            // "Improved: 3 Regressed: 2".
            if tokens.label(cursor.at).is_some_and(|next| tokens.is(next.end, &[":"])) {
                return true;
            }
            if cursor.at_clause_end() {
                return !self.goes_on(cursor.at);
            }
            let mentions = passage.mentions_in(cursor.at..cursor.at + 1);
            if let Some(mention) =
                mentions.iter().find(|it| it.facet().is_subject() || it.facet() == Facet::Noun)
            {
                let is_now = mention.facet() == Facet::Version;
                if (!is_tied && !is_now)
                    || mention.facet() == Facet::Arm
                        && tokens.has(mention.tokens.start, Word::Baseline)
                {
                    return false;
                }
                (cursor.at, is_tied) = (mention.tokens.end, true);
            } else if is_tied && cursor.is_after(Word::Owner) && tokens.number(cursor.at).is_some()
            {
                // "…among its ten skills".
                return tokens.noun(cursor.at + 1).is_some()
                    && Cursor::new(tokens, cursor.at + 2).at_clause_end();
            } else if tokens.is(cursor.at, &["by", "to", "so", "as", "over"])
                || !mentions.is_empty()
            {
                return false;
            } else if cursor.eat(&[Word::About]) || cursor.eat_one_of(&["between"]) {
                is_tied = true;
            } else if !cursor.eat(&[Word::Filler, Word::Article, Word::Verdict, Word::Respectively])
                && !cursor.eat_one_of(&["'", "’", "-"])
            {
                return false;
            }
        }
        false
    }

    /// Whether the clause at `at` says which of them are meant: "…because the rubric changed".
    fn goes_on(&self, at: usize) -> bool {
        let is_comma = self.tokens.is(at, &[","]);
        let next: Option<&Clause> = (at + 1 < self.sentence.tokens.end)
            .then(|| self.passage.clause_at(at + usize::from(is_comma)));
        let has_tally = next
            .and_then(|next| next.figure)
            .is_some_and(|figure| self.passage.figures[figure].counted.label.is_some());
        let is_word = self.tokens.kind(at) == Some(&Kind::Word);
        let is_some = self.figure.claim().is_some_and(|claim| !claim.all) && !self.is_exact();
        is_word && is_some && !has_tally && !self.tokens.is(at, &["and", "but"])
    }
}
