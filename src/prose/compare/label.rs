//! The verdict and the total beside a cited count, which must be its fact's.

use std::ops::Range;

use super::judge::Bound;
use super::objection::Objection;
use super::pass::{Pass, Use, Work};
use crate::fact::{Fact, List, Measure, Value};
use crate::prose::resolve::{EVERYDAY, Statement, means};
use crate::prose::scan::{Claim, Phrase, Place, Tokens, denominator_at};
use crate::reading::Label;
use crate::term::Word;

/// Whether a phrase with some labels is true of a fact that is a verdict.
pub fn is_verdict(labels: &[Label], fact: &Fact) -> bool {
    let Value::Label(own) = fact.value else { return false };
    own.classes().chain([own]).any(|label| means(labels, label, fact))
        || (own == Label::Refused && labels.contains(&Label::NotMeasured))
}

/// Whether the phrase at `at` is negated by a word from the token `since` on.
pub fn is_negated(tokens: &Tokens, at: usize, since: usize) -> bool {
    let negates = |next: usize| {
        next > since
            && (tokens.is_after(next, Word::Denial) || tokens.is_after(next, Word::Negation))
    };
    negates(at) || (tokens.word(at.wrapping_sub(1)).is_some() && at > since + 1 && negates(at - 1))
}

/// The verdicts among some tokens, each with its start.
pub fn phrases<'a>(tokens: &Tokens<'a>, range: Range<usize>) -> Vec<(usize, Phrase<'a>)> {
    let (mut found, mut at) = (Vec::new(), range.start);
    while at < range.end {
        let phrase = tokens.label(at).filter(|_| tokens.starts(at, "failed to").is_none());
        found.extend(phrase.map(|phrase| (at, phrase)));
        at = phrase.map_or(at + 1, |phrase| phrase.end);
    }
    found
}

/// Whether the count at `start` is what something else is counted out of, so that a verdict after
/// it is not its own: "two of our ten regressed", "not all ten improved".
fn is_total(tokens: &Tokens, start: usize, has_label: bool) -> bool {
    let owns = |at: &usize| {
        tokens.has(*at, Word::Owner) || tokens.is(*at, &["'", "’", "s"]) || tokens.is_report(*at)
    };
    let partitive = (start.saturating_sub(4)..start).rfind(|at| !owns(at)).is_some_and(|at| {
        let before = at.wrapping_sub(1 + usize::from(tokens.follows(at, "out")));
        // A count without a label of its own is a total after any "of", but for "a total of".
        let loosely = !has_label && tokens.is(at, &["of", "/"]) && !tokens.is(before, &["total"]);
        loosely || (tokens.is(at, &["of", "in", "/"]) && tokens.is_quantity(before))
    });
    partitive || tokens.follows(start, "not all") || tokens.follows(start, "all but")
}

/// Whether to deny a phrase is to say `label`.
fn is_opposite(phrase: Phrase, label: Label) -> bool {
    use Label::*;
    let opposites =
        [(Passed, Failed), (Failed, Passed), (Separated, NoSeparation), (Measured, NotMeasured)];
    phrase.labels.iter().any(|said| opposites.contains(&(*said, label)))
}

/// A verdict beside a cited count.
struct Beside<'s, 'a> {
    tokens: &'s Tokens<'a>,
    fact: &'s Fact,
    claim: &'s Claim,
    start: usize,
    phrase: Phrase<'a>,
    is_negated: bool,
    is_in_link: bool,
}

impl Beside<'_, '_> {
    fn is_own(&self) -> bool {
        self.fact.counted_label().is_some_and(|own| {
            if self.is_negated {
                is_opposite(self.phrase, own)
            } else {
                means(self.phrase.labels, own, self.fact)
            }
        })
    }

    /// "10 of the 14 cleared" and "3 of those that separated" name a class of the fact's.
    fn class(&self) -> Option<Label> {
        let (tokens, claim) = (self.tokens, self.claim);
        let class = self
            .fact
            .counted_label()?
            .classes()
            .find(|class| self.phrase.labels.contains(class))?;
        let is_partitive = (claim.tokens.start..self.start)
            .any(|at| tokens.is(at, &["of"]) && tokens.has(at + 1, Word::Definite));
        let restricts =
            claim.second.is_some() || tokens.is(self.start.wrapping_sub(1), &["that", "which"]);
        let is_cleared = class == Label::Cleared && claim.second.is_some();
        (!self.is_negated && (is_cleared || (is_partitive && restricts))).then_some(class)
    }

    /// `counts` are those of the phrase's labels in the fact's tally.
    fn contradicts(&self, counts: &[(Label, usize)]) -> bool {
        let (tokens, own) = (self.tokens, self.fact.counted_label());
        let Value::Count { n, of } = self.fact.value else { return false };
        // "All three were refused", "three separated" where all rose, or "nine improved or regressed".
        let is_alternative =
            tokens.is(self.phrase.end, &["or"]) || tokens.follows(self.start, "or");
        let is_true = |&(said, count): &(Label, usize)| match own {
            Some(own) => {
                (said.includes(own) && count == n)
                    || (own.includes(said) && (is_alternative || count == n))
            }
            None => count == n,
        };
        if !self.is_negated && counts.iter().any(is_true) {
            return false;
        }
        let is_everyday = self.phrase.labels.iter().all(|label| EVERYDAY.contains(label));
        let is_in_report = !counts.is_empty();
        match own {
            Some(_) => is_in_report || !is_everyday || self.is_in_link,
            // An author's class is a sum of verdicts, so one verdict must have its whole count.
            None if self.fact.measure == Measure::Class => {
                is_in_report && !self.is_negated && !is_alternative
            }
            // A share such as that of the cases on the floor is of things that do have a verdict.
            None => {
                of.is_none()
                    && is_in_report
                    && (!is_everyday || self.start == self.claim.tokens.end)
            }
        }
    }
}

impl<'a> Pass<'a> {
    /// Checks the verdicts in a count's link and beside it. Gives the class that the text names as
    /// the total, if it does.
    pub(super) fn class_or_objection(
        &mut self,
        work: &Work,
        statement: &Statement,
        bound: &Bound,
        claim: Option<&Claim>,
    ) -> Result<Option<Label>, Objection> {
        let (tokens, fact, link) = (statement.tokens, &bound.cited.fact, &bound.tokens);
        let Some(claim) = claim.filter(|_| {
            matches!(fact.value, Value::Count { .. }) && fact.measure != Measure::Figure
        }) else {
            return Ok(None);
        };
        self.check_cited_total(work, bound)?;
        let mut class = None;
        for (start, phrase) in self.verdicts_beside(work, statement, bound) {
            let is_negated =
                is_negated(tokens, start, if start < link.start { 0 } else { claim.tokens.end });
            let beside = Beside {
                tokens,
                fact,
                claim,
                start,
                phrase,
                is_negated,
                is_in_link: link.contains(&start),
            };
            if beside.is_own() {
                continue;
            }
            if class.is_none() && beside.class().is_some() {
                class = beside.class();
                continue;
            }
            let counts: Vec<_> = phrase
                .labels
                .iter()
                .filter_map(|&label| Some((label, self.count_beside(fact, label)?)))
                .collect();
            if beside.contradicts(&counts) {
                let (words, verb) = (
                    work.passage.words(start..phrase.end),
                    if is_negated { "denies" } else { "says" },
                );
                let counts =
                    fact.counted_label().map_or(fact.about(), |own| format!("“{}”", own.words()));
                let message =
                    format!("the text {verb} “{words}”, but {} counts {counts}", fact.key);
                return Err(Objection::of_count(message, start..phrase.end)
                    .help("change the key or the label"));
            }
        }
        Ok(class)
    }

    fn verdicts_beside<'t>(
        &self,
        work: &Work,
        statement: &Statement<'_, 't>,
        bound: &Bound,
    ) -> Vec<(usize, Phrase<'t>)> {
        let (tokens, link, counted) = (statement.tokens, &bound.tokens, &statement.figure.counted);
        let has_label = bound.cited.fact.counted_label().is_some();
        let mut found = phrases(tokens, link.clone());
        let mut outside = counted.label.filter(|label| !link.contains(&label.start));
        // In "[3](…) of [10](…) improved", the verdict is the first link's.
        if let Some(total) =
            denominator_at(tokens, link.end).filter(|&at| work.uses[at] == Use::Taken)
        {
            let figures = &statement.passage.figures;
            let next = figures.get(figures.partition_point(|figure| figure.tokens.end <= total));
            outside = outside
                .or(next.and_then(|next| next.counted.label).filter(|label| label.start > total));
        }
        let outside = outside.filter(|label| match label.place {
            Place::Before => {
                found.is_empty() && (has_label || tokens.is(label.phrase.end, &[":", "="]))
            }
            Place::After | Place::Describing => {
                !is_total(tokens, link.start, has_label) && (has_label || !counted.has_name)
            }
        });
        found.extend(outside.map(|label| (label.start, label.phrase)));
        found
    }

    /// In "[3](…) of [10](…)", the second must be what the first is out of.
    fn check_cited_total(&mut self, work: &Work, bound: &Bound) -> Result<(), Objection> {
        let (tokens, fact) = (&work.passage.tokens, &bound.cited.fact);
        let Some(at) =
            denominator_at(tokens, bound.tokens.end).filter(|&at| work.uses[at] == Use::Taken)
        else {
            return Ok(());
        };
        let (
            Measure::Verdicts { list: List::Tally, label, .. },
            &Value::Count { of: Some(of), .. },
        ) = (fact.measure, &fact.value)
        else {
            return Ok(());
        };
        let stated = tokens.number(at).and_then(|total| total.magnitude.ok());
        let mut totals =
            label.classes().filter_map(|class| self.count_beside(fact, class)).chain([of]);
        if totals.any(|total| stated == Some(total.into())) {
            return Ok(());
        }
        Err(Objection::of_count(
            format!("{} is out of {of}, not {}", fact.key, tokens.text_of(at)),
            at..at + 1,
        ))
    }
}
