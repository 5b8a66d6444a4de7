//! The words around a figure that raise a [`Doubt`], whichever fact it would be bound to.

use super::clue::{Scope, Tie};
use super::doubt::Doubt;
use super::statement::Statement;
use crate::prose::scan::{Cursor, Form, Kind, Names, Place, Style, bound_before};
use crate::term::Word;

/// How many tokens before a figure are searched for a sign.
const REACH: usize = 60;
/// Whether the sentence says, in its own voice, that the figure holds.
pub fn is_asserted(statement: &Statement) -> bool {
    !statement.is_supposed() && !statement.is_quoted()
}

/// The first doubt that keeps a figure from being bound.
pub fn first(statement: &Statement, names: &Names) -> Option<Doubt> {
    type Sign = fn(&Statement) -> bool;
    let always: [(Doubt, Sign); 7] = [
        (Doubt::Struck, |it| it.is_struck()),
        (Doubt::Negated, |it| it.is_negated()),
        (Doubt::Compared, |it| it.is_compared()),
        (Doubt::Bounded, |it| it.is_bounded()),
        (Doubt::SecondNumber, |it| it.is_second_number()),
        (Doubt::Denominator, |it| it.is_denominator()),
        (Doubt::NotAVerdict, |it| it.has_everyday_noun()),
    ];
    // "3 improved" is hard to take for anything else, so it needs fewer of its words to be known.
    let unless_plain: [(Doubt, Sign); 5] = [
        (Doubt::Supposed, |it| it.is_supposed() || it.is_of_rerun()),
        (Doubt::Quoted, |it| it.is_quoted()),
        (Doubt::Subset, |it| it.is_narrowed()),
        (Doubt::Qualified, |it| it.is_qualified()),
        (Doubt::UnknownWords, |it| it.has_unknown_words()),
    ];
    let more = if statement.figure.is_plain_tally { &[][..] } else { &unless_plain };
    let mut signs = always.iter().chain(more).filter(|(_, applies)| applies(statement));
    let is_name = || statement.is_part_of_a_name(names).then_some(Doubt::NotACount);
    is_name().or_else(|| signs.next().map(|(doubt, _)| *doubt))
}

impl Statement<'_, '_> {
    fn start(&self) -> usize {
        self.figure.span.start
    }

    /// The tokens of the sentence that lead up to the figure.
    pub(super) fn lead(&self) -> std::ops::Range<usize> {
        self.sentence.tokens.start.max(self.start().saturating_sub(REACH))..self.start()
    }

    pub(super) fn is_count(&self) -> bool {
        self.figure.claim().is_some_and(|claim| claim.first.is_count())
    }

    fn is_struck(&self) -> bool {
        self.passage.block.is_struck(self.tokens.range(self.figure.tokens.clone()).start)
    }

    fn is_negated(&self) -> bool {
        let is_negation =
            |at| self.passage.wording.words(at).has_any(&[Word::Negation, Word::Denial]);
        let is_arm = |at: usize| self.passage.is_named[at] || self.tokens.is(at, &["without"]);
        let in_clause = (self.clause.tokens.start.max(self.lead().start)..self.start())
            .any(|at| is_negation(at) && !is_arm(at));
        self.figure.counted.label.is_some_and(|label| label.negated)
            || self.tokens.is_after(self.address.list_start, Word::Negation)
            || (in_clause && !self.figure.is_plain_tally)
    }

    fn is_supposed(&self) -> bool {
        let (tokens, first) = (self.tokens, self.sentence.tokens.start);
        let is_supposing =
            |at| self.passage.wording.means(at, Word::Supposing) && !tokens.text_of(at).eq("May");
        let is_question = tokens.is(self.sentence.tokens.end - 1, &["?"]);
        // "Had 3 improved, …".
        let is_inverted = tokens.is(first, &["had", "were"]);
        // Anywhere in the sentence: "That 4 skills regressed is false".
        let anywhere = !self.figure.is_plain_tally && self.sentence.words.has(Word::Supposing);
        is_question
            || is_inverted
            || anywhere
            || self.context.is_supposed
            || self.lead().any(is_supposing)
    }

    fn is_of_rerun(&self) -> bool {
        let earlier = self.passage.sentences[..self.clause.sentence].iter().rev().take(3);
        let mut sentences = earlier.filter(|_| !self.names_its_report()).chain([self.sentence]);
        sentences.any(|sentence| sentence.words.has(Word::Rerun))
    }

    fn is_quoted(&self) -> bool {
        let (tokens, offset) = (self.tokens, self.tokens.range(self.figure.tokens.clone()).start);
        let mut marks = (self.start().saturating_sub(REACH)..self.start())
            .rev()
            .filter(|at| tokens.is(*at, &["\"", "“", "”"]));
        let is_open = marks.next().is_some_and(|at| {
            tokens.is(at, &["“"])
                || (tokens.is(at, &["\""]) && tokens.touches(at + 1) && !tokens.touches(at))
                || at == 0
        });
        // A verdict in quotation marks is still the verdict: `alpha is "mixed"`.
        let is_only_word = matches!(self.figure.form, Form::Verdict)
            && tokens.is(self.start().wrapping_sub(1), &["\"", "“"]);
        let is_quoted = (is_open && !is_only_word)
            || self.passage.block.quoted.iter().take(REACH).any(|quoted| quoted.contains(&offset));
        // `Report 7 says "3 improved"` only quotes the report.
        is_quoted
            && (!self.figure.is_plain_tally
                || self.passage.unknown_in(self.sentence.tokens.clone()) > 1)
    }

    fn is_compared(&self) -> bool {
        let (wording, after) = (&self.passage.wording, self.figure.span.end);
        if self.figure.is_plain_tally {
            return self.tokens.is_after(self.address.list_start, Word::Against)
                && !self.tokens.is(self.address.list_start - 1, &["against", "versus", "vs"]);
        }
        let is_beside_aside = self.address.clues.iter().any(|clue| {
            clue.tie == Tie::Aside && clue.facet().is_subject() && clue.scope == Scope::Phrase
        });
        let has_contrast = self.clause.words.has(Word::Contrast)
            && !self.tokens.is_after(self.start(), Word::Whole);
        let is_comparative = wording.means(after, Word::Comparative)
            && self.is_count()
            && self.figure.counted.noun.is_some();
        self.address.is_set_against
            || has_contrast
            || is_beside_aside
            || is_comparative
            || (after..self.clause.tokens.end).take(REACH).any(|at| self.tokens.is(at, &["than"]))
    }

    fn is_bounded(&self) -> bool {
        let start = self.figure.tokens.start;
        let is_total = self.labels().is_none()
            && self.tokens.is(start.wrapping_sub(1), &["over"])
            && self.is_count();
        let is_bound = bound_before(self.tokens, start).is_some()
            || self.tokens.is_after(start, Word::Roughly);
        let is_open_ended = self.tokens.has(self.figure.tokens.end, Word::OrMore)
            || self.tokens.has(self.figure.tokens.end, Word::OrLess);
        let is_share = matches!(self.figure.form, Form::Share(_) | Form::Verdict);
        (is_bound && !is_share && !is_total)
            || (is_open_ended && !self.figure.is_plain_tally)
            || self.tokens.is_after(start, Word::Further)
    }

    fn is_second_number(&self) -> bool {
        let (tokens, mut cursor) =
            (self.tokens, Cursor::new(self.tokens, self.figure.tokens.start));
        let is_range = cursor.back_one_of(&["to", "or", "-", "–", "→", "/", "±", "+", "×"])
            || (tokens.touches(cursor.at) && cursor.back_one_of(&[":"]))
            || (tokens.is(cursor.at.wrapping_sub(3), &["between"]) && cursor.back_one_of(&["and"]));
        let after_run = self.is_count()
            && tokens.is(self.start().wrapping_sub(1), &["and", "or"])
            && matches!(tokens.kind(self.start().wrapping_sub(2)), Some(Kind::Runs(_)));
        let is_change = self.setting.pair.is_some() && !self.is_count();
        let is_first_of_two =
            self.is_count() && self.setting.pair.is_some() && !self.figure.is_plain_tally;
        (is_range && !is_change && tokens.number(cursor.at.wrapping_sub(1)).is_some())
            || after_run
            || is_first_of_two
    }

    /// The 3 of "2 of the 3 improved skills are new", or of "both of the 3 improved".
    fn is_denominator(&self) -> bool {
        let (tokens, mut cursor) =
            (self.tokens, Cursor::new(self.tokens, self.figure.tokens.start));
        let Some(label) = self.figure.counted.label.filter(|label| label.place != Place::Before)
        else {
            return false;
        };
        cursor.back(&[Word::Definite]);
        let is_total = cursor.back_one_of(&["of", "in"]) && {
            let before = cursor.at.wrapping_sub(1);
            tokens.is_quantity(before)
                || tokens.is(before, &["out"])
                || (tokens.noun(before).is_some() && tokens.is_quantity(before.wrapping_sub(1)))
        };
        let has_total = self.figure.claim().is_some_and(|claim| claim.total().is_some())
            && self.figure.counted.total.is_none();
        let is_said_of_some = tokens.is_after(self.figure.tokens.end - 1, Word::Definite)
            || tokens.label_after_count(self.figure.span.end).is_some();
        // "It is one of 4 improved".
        let is_member = has_total
            && tokens.text_of(self.start()).eq("one")
            && tokens.is_after(self.start(), Word::Linking);
        is_total || is_member || (has_total && label.place == Place::Describing && is_said_of_some)
    }

    /// "5 improvements to the runner", "3 passes over the data".
    fn has_everyday_noun(&self) -> bool {
        let (tokens, Some(label)) = (self.tokens, self.figure.counted.label) else { return false };
        let end = label.phrase.end;
        tokens.has(end - 1, Word::EverydayLabel)
            && label.place != Place::Before
            && (tokens.is(end, &["to", "over", "through"])
                || (tokens.is_plural(end) && tokens.noun(end).is_none()))
    }

    /// "Python 3 regressed", "case 5 regressed", "by July 7 improved".
    fn is_part_of_a_name(&self, names: &Names) -> bool {
        let (tokens, start) = (self.tokens, self.figure.tokens.start);
        let Some(claim) = self.figure.claim().filter(|claim| claim.first.style == Style::Digits)
        else {
            return false;
        };
        let (text, before) = (tokens.text_of(start), start.wrapping_sub(1));
        let is_name = self.start() == start
            && claim.first.sign.is_empty()
            && tokens.word(before).is_some_and(|word| {
                let is_verb = tokens.has(before, Word::Linking)
                    || tokens.has(before, Word::Stating)
                    || tokens.has(before, Word::Filler)
                    || tokens.has(before, Word::About);
                let capital =
                    word.starts_with(char::is_uppercase) && !is_verb && claim.first.is_count();
                let inside = before > self.sentence.tokens.start
                    && !word.ends_with('s')
                    && tokens.text_of(start + 1).starts_with(char::is_lowercase);
                let numbered = claim.first.is_count()
                    && tokens.is(
                        before,
                        &[
                            "case", "row", "cell", "scenario", "skill", "draw", "sample", "test",
                            "check",
                        ],
                    )
                    && !self.passage.is_named[before];
                (capital && (inside || names.starts_a_numbered_name(word)))
                    || (numbered && !tokens.is_determined(before))
            });
        let is_hyphenated = tokens.is(before, &["-"])
            && tokens.touches(start)
            && tokens.touches(before)
            && tokens.word(start.wrapping_sub(2)).is_some();
        let is_day = text.starts_with(char::is_alphabetic);
        let is_padded = claim.first.is_count() && text.len() > 1 && text.starts_with('0');
        is_name || is_hyphenated || is_day || is_padded
    }

    fn is_narrowed(&self) -> bool {
        let counts = self.is_count()
            || matches!(self.figure.form, Form::Share(_))
            || self.labels().is_some();
        let is_verdict = matches!(self.figure.form, Form::Verdict | Form::Member);
        let is_of_some = self.figure.counted.has_name
            || (self.figure.tokens.end..self.figure.span.end)
                .all(|at| !self.tokens.is(at, &["them", "these", "those"]));
        // "…, apart from alpha" narrows it, and "…, and the rest passed" does not.
        let (clauses, own) = (&self.passage.clauses, self.setting.clause);
        let first = self.sentence.clauses.start.max(own.saturating_sub(REACH));
        let mut bearing = (first..self.sentence.clauses.end)
            .take_while(|place| {
                *place <= own
                    || !self.tokens.is(clauses[*place].tokens.start, &["and", "while", ";"])
            })
            .take(2 * REACH);
        let is_narrowing = bearing.any(|place| clauses[place].words.has(Word::Narrowing))
            || (!is_of_some && !self.names_its_report());
        counts && !is_verdict && (self.figure.counted.is_narrowed || is_narrowing)
    }
}
