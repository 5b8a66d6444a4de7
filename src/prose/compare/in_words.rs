//! Figures whose facts are words: a name, a verdict, a date.

use std::ops::Range;

use super::agree::{Disagreement, Outcome};
use super::judge::Bound;
use super::pass::Work;
use crate::fact::{Fact, Facts, Value};
use crate::prose::resolve::is_verdict;
use crate::prose::scan::{Kind, Passage, Spot, class};
use crate::term::Word;
use crate::text::capitalized;

/// The verdicts among some tokens.
pub fn verdicts<'p, 'a>(passage: &'p Passage<'a>, tokens: &Range<usize>) -> Vec<Spot<'p, 'a>> {
    let is_verdict = |it: &Spot| !it.labels.is_empty() && it.letter != class::NEGATION;
    passage.terms_in(tokens.clone()).filter(is_verdict).collect()
}

/// Checks the verdicts among a figure's words.
pub fn verdict(work: &Work, bound: &Bound, fact: &Fact, facts: &Facts) -> Outcome {
    let (passage, verdicts) = (work.passage, verdicts(work.passage, &bound.tokens));
    // "Had it not [regressed]" says that it did.
    let is_asserted = work.scene.unasserted(passage.at(bound.at)).is_none();
    let since = bound.tokens.start.saturating_sub(usize::from(is_asserted));
    let negates = |it: Spot| {
        it.tokens.end > since && it.has_any(&[Word::Negation, Word::Denial, Word::Never])
    };
    let Value::Label(label) = fact.value else {
        return Err(Disagreement::Form("it is not a verdict"));
    };
    match verdicts[..] {
        _ if verdicts.iter().map(|it| it.back()).any(negates) => {
            Err(Disagreement::Form("the text negates the verdict; cite the verdict that it has"))
        }
        _ if verdicts.iter().all(|it| is_verdict(&it.labels, fact, facts)) => Ok(()),
        [only] if !only.prev().is(&["a", "an"]) => {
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
