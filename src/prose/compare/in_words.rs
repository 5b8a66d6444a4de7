//! Figures whose facts are words: a name, a verdict, a date.

use super::agree::Disagreement;
use super::judge::{Bound, Wrong};
use super::label::{is_negated, is_verdict, phrases};
use super::pass::{Pass, Work};
use crate::fact::Value;
use crate::prose::scan::{Kind, is_same_name};
use crate::text::capitalized;

impl<'a> Pass<'a> {
    pub(super) fn named(&mut self, work: &Work, bound: &Bound<'a>) -> Option<Wrong> {
        let written = work.passage.words(bound.tokens.clone());
        self.judge(work, bound, None, |_, fact| {
            let is_same = is_same_name(written, &fact.value.to_string());
            if is_same { Ok(()) } else { Err(Disagreement::Value(Vec::new())) }
        })
    }

    /// Checks the verdicts among a figure's words.
    pub(super) fn worded(
        &mut self,
        work: &Work,
        bound: &Bound<'a>,
        is_asserted: bool,
    ) -> Option<Wrong> {
        let tokens = &work.passage.tokens;
        let phrases = phrases(tokens, bound.tokens.clone());
        let &(start, first) = phrases.first()?;
        // "Had it not [regressed]" says that it did.
        let since = bound.tokens.start.saturating_sub(usize::from(is_asserted));
        self.judge(work, bound, None, |_, fact| {
            let Value::Label(label) = fact.value else {
                return Err(Disagreement::Form("it is not a verdict"));
            };
            if phrases.iter().any(|(at, _)| is_negated(tokens, *at, since)) {
                return Err(Disagreement::Form(
                    "the text negates the verdict; cite the verdict that it has",
                ));
            }
            if phrases.iter().all(|(_, phrase)| is_verdict(phrase.labels, fact)) {
                return Ok(());
            }
            let is_capital = tokens.text_of(start).starts_with(char::is_uppercase);
            let words =
                if is_capital { capitalized(label.words()) } else { label.words().to_owned() };
            let can_swap = phrases.len() == 1 && !tokens.is(start.wrapping_sub(1), &["a", "an"]);
            Err(Disagreement::Value(if can_swap {
                vec![(tokens.range(start..first.end), words)]
            } else {
                Vec::new()
            }))
        })
    }

    pub(super) fn dated(&mut self, work: &Work, bound: &Bound<'a>) -> Option<Wrong> {
        let tokens = &work.passage.tokens;
        self.judge(work, bound, None, |_, fact| {
            let Value::Date(right) = fact.value else {
                return Err(Disagreement::Form("it is not a date"));
            };
            let mut corrections = Vec::new();
            for at in bound.tokens.clone() {
                if let Some(Kind::Date(date)) = tokens.kind(at) {
                    corrections.extend(date.corrections(tokens.text, right));
                }
            }
            if corrections.is_empty() { Ok(()) } else { Err(Disagreement::Value(corrections)) }
        })
    }
}
