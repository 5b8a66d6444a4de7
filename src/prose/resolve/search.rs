//! `facts --search`: the facts that a few words or a value describe.

use super::fit::{is_verdict, means};
use super::quantity::described;
use super::{Form, Quantity};
use crate::fact::{Fact, Facts, Value};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Facet, Passage, Query, Reach, Said, Spot, Unit};
use crate::prose::vocabulary::stems;

/// Those of some facts that have every term of a query, best first. `agrees` says whether a
/// value is what some numbers claim.
pub fn search(
    passage: &Passage,
    mut all: Vec<Fact>,
    facts: &Facts,
    agrees: fn(&Claim, &Value) -> bool,
) -> Vec<Fact> {
    let mut wanted = Vec::new();
    for term in passage.all().each(!SILENT | Word::Change | Word::Judging) {
        let query = Query::of([term], Reach::Part);
        let form = if query.names(Facet::Change) { Form::Difference } else { Form::Open };
        let words = stems(term.text());
        wanted.push((term, Quantity::sought(&query, form, Unit::None), Vec::from_iter(words)));
    }
    let is_meant = |term: &Spot, quantities: &[Quantity], fact: &Fact| match &term.said {
        Some(said) => said.fits(fact, facts),
        None if term.amount.is_some() => term.claim().is_some_and(|it| agrees(it, &fact.value)),
        None => {
            fact.counted_label().is_some_and(|label| means(&term.labels, label, fact, facts))
                || is_verdict(&term.labels, fact, facts)
                || Quantity::of(fact).is_some_and(|own| quantities.first() == Some(&own))
                || described(fact.measure)
                    .is_some_and(|(_, details)| details.iter().any(|it| term.is(*it)))
                || term.words.iter().any(|word| Said::Word(*word).fits(fact, facts))
        }
    };
    // What a term means counts for more than the same letters in a fact's description.
    let misses = |fact: &Fact| {
        let miss = |(term, quantities, words): &(Spot, &[Quantity], Vec<String>)| {
            if is_meant(term, quantities, fact) {
                return Some(0);
            } else if term.amount.is_some() || term.is(SUBJECT) {
                return None;
            }
            let kind = if matches!(fact.value, Value::Band(..)) { "band spread sd" } else { "" };
            let text =
                format!("{} {} {kind}", fact.measure.heading(fact.subject.arm), fact.about());
            let is_in = |text: &str| words.iter().all(|word| text.to_lowercase().contains(word));
            if is_in(&fact.key) { Some(1) } else { is_in(&text).then_some(3) }
        };
        wanted.iter().map(miss).sum::<Option<usize>>()
    };
    let names_model = wanted.iter().any(|(term, ..)| matches!(term.said, Some(Said::Model(_))));
    all.retain(|fact| misses(fact).is_some());
    all.sort_by_cached_key(|fact| {
        let is_spelled = wanted.iter().all(|(term, ..)| fact.key.ends_with(term.text()));
        let is_shared = names_model && fact.subject.models.len() > 1;
        (!is_spelled, misses(fact), is_shared, fact.key.matches('/').count())
    });
    all
}
