//! The labels that stand in or beside a citation, which must be the cited fact's.

use std::collections::HashMap;
use std::ops::Range;

use super::claim::{Claim, NEGATIONS, denominator_at};
use super::nouns::is_unit_noun;
use super::pass::{Binding, Pass, Use, Work};
use super::scan::Tokens;
use super::vocabulary::{LINKING, Phrase, Vocabulary};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::Value;
use crate::reading::Label;

/// Labels that are also everyday words. After a link, one of these is a label only in a report
/// that has it.
const EVERYDAY: [Label; 8] = [
    Label::Passed,
    Label::Failed,
    Label::Measured,
    Label::Cleared,
    Label::Helps,
    Label::Hurts,
    Label::Flat,
    Label::Priced,
];
const DENIALS: [&str; 5] = ["no", "not", "never", "without", "neither"];
/// Words that can stand between a count and what is said of it: "3 of them have also regressed".
const FILLERS: [&str; 26] = [
    "others", "more", "of", "them", "the", "these", "those", "that", "which", "also", "all",
    "been", "a", "an", "did", "do", "does", "not", "never", "now", "still", "really", "actually",
    "\"", "“", "‘",
];

/// Whether a phrase can mean `label`. A receipt that passed is one where the skill clearly helped.
pub fn means(phrase: Phrase, label: Label, key: &str) -> bool {
    let own_pass = label == Label::Passed && key.ends_with("verdict");
    phrase.labels.iter().any(|said| *said == label || (own_pass && *said == Label::Improved))
}

/// Whether the phrase at `at` is negated by a word from the token `since` on.
pub fn is_negated(tokens: &Tokens, at: usize, since: usize) -> bool {
    let negates = |next: usize| {
        next > since
            && (tokens.is(next - 1, &DENIALS)
                || NEGATIONS.iter().chain(&["failed to"]).any(|words| tokens.follows(next, words)))
    };
    negates(at) || (tokens.word(at.wrapping_sub(1)).is_some() && at > since + 1 && negates(at - 1))
}

/// The phrases among some tokens, each with its start.
pub fn phrases<'v>(
    vocabulary: &'v Vocabulary,
    tokens: &Tokens,
    range: Range<usize>,
) -> Vec<(usize, Phrase<'v>)> {
    let (mut found, mut at) = (Vec::new(), range.start);
    while at < range.end {
        let is_word = !tokens.joins(at.wrapping_sub(1)) && tokens.starts(at, "failed to").is_none();
        let phrase = vocabulary.at(tokens, at).filter(|_| is_word);
        found.extend(phrase.map(|phrase| (at, phrase)));
        at = phrase.map_or(at + 1, |phrase| phrase.end);
    }
    found
}

/// The counts that stand after their labels, as in "Improved: 3, Regressed: 2", each with the start
/// of its label.
pub fn captions(tokens: &Tokens, vocabulary: &Vocabulary) -> HashMap<usize, usize> {
    let pair = |label: usize| {
        let end = vocabulary.at(tokens, label)?.end;
        let count = end + usize::from(tokens.is(end, &[":", "="]));
        tokens.number(count).map(|_| (count, label))
    };
    let (mut found, mut at) = (HashMap::new(), 0);
    while at < tokens.len() {
        let opens = at == 0 || tokens.text_of(at).starts_with(char::is_uppercase);
        let counted = tokens.number(at.wrapping_sub(1)).is_some();
        let next = |&(count, _): &(usize, usize)| {
            pair(count + 1 + usize::from(tokens.is(count + 1, &[",", ";", "·", "|", "/"])))
        };
        let first = (opens && !counted).then(|| pair(at)).flatten();
        let run: Vec<_> = std::iter::successors(first, next).collect();
        at = run.last().map_or(at, |(count, _)| *count) + 1;
        if run.len() > 1
            || (tokens.is(at.wrapping_sub(2), &[":", "="])
                && vocabulary.after_count(tokens, at).is_none())
        {
            found.extend(run);
        }
    }
    found
}

fn is_filler(tokens: &Tokens, at: usize, first: bool) -> bool {
    let adverb = tokens.word(at).is_some_and(|word| word.ends_with("ly"));
    let adjective = first
        && tokens.word(at).is_some()
        && tokens.is_plural(at + 1)
        && is_unit_noun(tokens, at + 1)
        && !tokens.is(at, &["and", "or", "in", "on", "for", "but"]);
    let bracket = tokens.is(at, &["("]) && tokens.is(at + 2, &[")"]);
    tokens.is(at, &FILLERS)
        || tokens.is(at, &LINKING)
        || is_unit_noun(tokens, at)
        || adverb
        || adjective
        || bracket
}

/// Whether the count at `start` is what something else is counted out of, so that a label after it
/// is not its own: "two of our ten regressed", "not all ten improved".
fn is_total(tokens: &Tokens, start: usize, has_label: bool) -> bool {
    let owns = |at: &usize| {
        tokens.is(*at, &["the", "these", "those", "all", "our", "its", "their", "'", "’", "s"])
            || tokens.is_report(*at)
    };
    let partitive = (start.saturating_sub(4)..start).rfind(|at| !owns(at)).is_some_and(|at| {
        let before = at.wrapping_sub(1 + usize::from(tokens.follows(at, "out")));
        // A count without a label of its own is a total after any "of", but for "a total of".
        let loosely = !has_label && tokens.is(at, &["of", "/"]) && !tokens.is(before, &["total"]);
        loosely || (tokens.is(at, &["of", "in", "/"]) && tokens.is_quantity(before))
    });
    partitive || tokens.follows(start, "not all")
}

/// Whether to deny a phrase is to say `label`.
fn is_opposite(phrase: Phrase, label: Label) -> bool {
    use Label::*;
    phrase.labels.iter().any(|said| {
        matches!(
            (said, label),
            (Passed, Failed)
                | (Failed, Passed)
                | (Separated, NoSeparation)
                | (Measured, NotMeasured)
        )
    })
}

impl<'a> Pass<'a> {
    /// The label that is said of a count whose link ends before `end`.
    fn label_after(&self, work: &Work, end: usize) -> Option<(usize, Phrase<'a>)> {
        let (tokens, vocabulary) = (&work.paragraph.tokens, &self.checker.vocabulary);
        // In "[3](…) of [10](…) improved", the label is the first link's.
        let total = denominator_at(tokens, end).filter(|&at| work.uses[at] == Use::Taken);
        let start = total.map_or(end, |total| total + 1);
        for at in (start..tokens.len()).take(7).take_while(|&at| work.uses[at] != Use::Taken) {
            let contracted = (0..3).any(|back| {
                tokens.joins((at + 1).wrapping_sub(back))
                    && tokens.is((at + 2).wrapping_sub(back), &["t"])
            });
            let failing =
                tokens.starts(at, "failed to").is_some() || tokens.follows(at + 1, "failed to");
            match vocabulary.at(tokens, at) {
                _ if contracted || failing => {}
                Some(phrase) => return Some((at, phrase)),
                None if is_filler(tokens, at, at == start) => {}
                None => break,
            }
        }
        None
    }

    /// Checks that a label in a count's link, or beside it, is the fact's. Gives the class that the
    /// text names as the total, if it does.
    pub(super) fn labels(
        &mut self,
        work: &Work,
        binding: &Binding<'a>,
        claim: &Claim,
    ) -> Result<Option<Label>, Diagnostic> {
        let (tokens, fact, link) = (&work.paragraph.tokens, &binding.cited.fact, &binding.tokens);
        let Value::Count { n, of } = fact.value else { return Ok(None) };
        if fact.measure == crate::fact::Measure::Figure {
            return Ok(None);
        }
        let (own, vocabulary) = (fact.counted_label(), &self.checker.vocabulary);
        let is_total = is_total(tokens, link.start, own.is_some());
        let mut said = phrases(vocabulary, tokens, link.clone());
        match work.paragraph.captions.get(&claim.tokens.start) {
            Some(&start) => said.extend(vocabulary.at(tokens, start).map(|phrase| (start, phrase))),
            None if is_total || said.last().is_some_and(|(_, last)| last.end > link.end) => {}
            None => said.extend(self.label_after(work, link.end)),
        }

        let mut class = None;
        for (start, phrase) in said {
            let negated = is_negated(tokens, start, claim.tokens.end);
            let fits = |own| {
                if negated { is_opposite(phrase, own) } else { means(phrase, own, &fact.key) }
            };
            if own.is_some_and(fits) {
                continue;
            }
            // "10 of the 14 cleared" and "3 of those that separated" name a class of the fact's.
            let divided =
                own.and_then(|own| own.classes().find(|class| phrase.labels.contains(class)));
            let partitive = (claim.tokens.start..start).any(|at| {
                tokens.follows(at + 1, "of the")
                    || tokens.follows(at + 1, "of those")
                    || tokens.follows(at + 1, "of these")
            });
            let restricts =
                claim.second.is_some() || tokens.is(start.wrapping_sub(1), &["that", "which"]);
            let cleared = divided == Some(Label::Cleared) && claim.second.is_some();
            if divided.is_some()
                && (cleared || (partitive && restricts))
                && class.is_none()
                && !negated
            {
                class = divided;
                continue;
            }
            let tally = match own {
                Some(_) => fact.key.clone(),
                None => format!("{}/tally/", fact.key.split('/').next().unwrap_or_default()),
            };
            let counts: Vec<_> = phrase
                .labels
                .iter()
                .filter_map(|&label| Some((label, self.sibling(&tally, label)?)))
                .collect();
            // "All three were refused", "three separated" where all rose, or "nine improved or regressed".
            let alternative = tokens.is(phrase.end, &["or"]) || tokens.follows(start, "or");
            let is_true = |&(said, count): &(Label, usize)| match own {
                Some(own) => {
                    (said.includes(own) && count == n)
                        || (own.includes(said) && (alternative || count == n))
                }
                None => count == n,
            };
            if !negated && counts.iter().any(is_true) {
                continue;
            }
            let in_report = !counts.is_empty();
            let everyday = phrase.labels.iter().all(|label| EVERYDAY.contains(label));
            let is_own_word = |label: &Label| {
                fact.key.rsplit('/').next().is_some_and(|last| last.contains(label.name()))
            };
            let contradicts = match own {
                Some(_) => in_report || !everyday || start < link.end,
                // A share such as `cases/on-floor` is of things that do have a verdict.
                None if of.is_some() || phrase.labels.iter().any(is_own_word) => false,
                None => in_report && (!everyday || start == claim.tokens.end),
            };
            if contradicts {
                let words = &tokens.text[tokens.range(start..phrase.end)];
                let verb = if negated { "denies" } else { "says" };
                let counts = own.map_or(fact.about(), |own| format!("“{}”", own.words()));
                let message =
                    format!("the text {verb} “{words}”, but {} counts {counts}", fact.key);
                let span = link.start.min(start)..phrase.end.max(link.end);
                return Err(self
                    .contradiction(work, binding, span, message)
                    .help("change the key or the label"));
            }
        }
        Ok(class)
    }

    pub(super) fn contradiction(
        &self,
        work: &Work,
        binding: &Binding,
        span: Range<usize>,
        message: String,
    ) -> Diagnostic {
        let fact = &binding.cited.fact;
        let error = self.error(Code::FigureMismatch, work.paragraph, span, message);
        error.key(&fact.key).label(format!("{} is {}", fact.key, fact.value))
    }
}
