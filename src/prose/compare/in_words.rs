//! Figures whose facts are words: a name, a verdict, a date.

use std::ops::Range;

use super::agree::Disagreement;
use super::judge::{Bound, Wrong};
use super::pass::{Pass, Work};
use crate::fact::Value;
use crate::prose::resolve::is_verdict;
use crate::prose::scan::{Kind, Passage, Spot, class, is_same_name};
use crate::term::Word;
use crate::text::capitalized;

/// The verdicts among some tokens.
pub(super) fn verdicts<'p, 'a>(
    passage: &'p Passage<'a>,
    tokens: &Range<usize>,
) -> impl Iterator<Item = Spot<'p, 'a>> + use<'p, 'a> {
    passage.terms_in(tokens).filter(|it| !it.labels.is_empty() && it.letter != class::NEGATION)
}

impl<'a> Pass<'a> {
    pub(super) fn named(&mut self, work: &Work, bound: &Bound<'a>) -> Option<Wrong> {
        let written = work.passage.words(bound.tokens.clone());
        self.judge(work, bound, None, |_, fact| {
            let is_same = is_same_name(written, &fact.value.to_string());
            if is_same { Ok(()) } else { Err(Disagreement::Value(Vec::new())) }
        })
    }

    /// Checks the verdicts among a figure's words.
    pub(super) fn worded(&mut self, work: &Work, bound: &Bound<'a>) -> Option<Wrong> {
        let (passage, facts) = (work.passage, &self.ledger.facts);
        let verdicts = Vec::from_iter(verdicts(passage, &bound.tokens));
        let first = *verdicts.first()?;
        // "Had it not [regressed]" says that it did.
        let since = bound
            .tokens
            .start
            .saturating_sub(usize::from(work.scene.unasserted(passage.at(bound.at)).is_none()));
        let is_negated = |it: &Spot| {
            it.back().tokens.end > since
                && it.back().has_any(&[Word::Negation, Word::Denial, Word::Never])
        };
        self.judge(work, bound, None, |_, fact| {
            let Value::Label(label) = fact.value else {
                return Err(Disagreement::Form("it is not a verdict"));
            };
            if verdicts.iter().any(is_negated) {
                return Err(Disagreement::Form(
                    "the text negates the verdict; cite the verdict that it has",
                ));
            }
            if verdicts.iter().all(|it| is_verdict(&it.labels, fact, facts)) {
                return Ok(());
            }
            let is_capital = first.text().starts_with(char::is_uppercase);
            let words =
                if is_capital { capitalized(label.words()) } else { label.words().to_owned() };
            let can_swap = verdicts.len() == 1 && !first.prev().is(&["a", "an"]);
            let swap = (passage.tokens.range(first.tokens.clone()), words);
            Err(Disagreement::Value(Vec::from_iter(can_swap.then_some(swap))))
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
