//! Figures whose facts are words: a name, a verdict, a date.

use std::ops::Range;

use super::agree::{Disagreement, Outcome};
use super::judge::Binding;
use crate::fact::{Fact, Facts, Value};
use crate::prose::resolve::is_verdict;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Kind, Passage, Spot};
use crate::text::capitalized;

/// The verdicts among some tokens.
pub fn verdicts<'p>(passage: &'p Passage, tokens: &Range<usize>) -> Vec<Spot<'p>> {
    passage.terms_in(tokens.clone()).each(LABELLED & !NEGATION).collect()
}

/// Checks the verdicts among a figure's words.
pub fn verdict(bound: &Binding, fact: &Fact, facts: &Facts) -> Outcome {
    let (passage, verdicts) = (bound.own.passage, verdicts(bound.own.passage, &bound.tokens));
    // "Had it not [regressed]" says that it did.
    let since = bound.tokens.start.saturating_sub(usize::from(bound.own.unasserted().is_none()));
    let negation = (Word::Negation | Word::Denial | Word::Never) & like(|it| it.tokens.end > since);
    let Value::Label(label) = fact.value else {
        return Err(Disagreement::Form("it is not a verdict"));
    };
    match verdicts[..] {
        _ if verdicts.iter().any(|it| it.follows(negation)) => {
            Err(Disagreement::Form("the text negates the verdict; cite the verdict that it has"))
        }
        _ if verdicts.iter().all(|it| is_verdict(&it.labels, fact, facts)) => Ok(()),
        [only] if !only.prev().is(["a", "an"]) => {
            let (words, is_capital) = (label.words(), only.text().starts_with(char::is_uppercase));
            let words = if is_capital { capitalized(words) } else { words.to_owned() };
            Err(Disagreement::Value(vec![(passage.tokens.range(only.tokens.clone()), words)]))
        }
        _ => Err(Disagreement::Value(Vec::new())),
    }
}

pub fn date(Passage { tokens, .. }: &Passage, text: &Range<usize>, fact: &Fact) -> Outcome {
    let Value::Date(day) = fact.value else { return Err(Disagreement::Form("it is not a date")) };
    let mut corrections = Vec::new();
    for token in &tokens.list[text.clone()] {
        if let Kind::Date(date) = &token.kind {
            corrections.extend(date.corrections(tokens.text, day));
        }
    }
    if corrections.is_empty() { Ok(()) } else { Err(Disagreement::Value(corrections)) }
}
