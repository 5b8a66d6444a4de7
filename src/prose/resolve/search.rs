//! `facts --search`.

use super::fit::{Fit, fit};
use super::rank::{measure_stems, narrowness, stems};
use crate::fact::{Fact, Facts};
use crate::prose::scan::{Facet, Passage, Said};
use crate::term::Word;

/// The facts that every word of a query describes, best first.
pub fn search(query: &Passage, all: Vec<Fact>, facts: &Facts) -> Vec<Fact> {
    let tokens = &query.tokens;
    let mut ranked = Vec::new();
    for fact in all {
        let (measure, subject) =
            (measure_stems(&fact), stems(&fact.subject.words()).collect::<Vec<_>>());
        let more = fact.subject.column.iter().map(|name| name.to_string()).chain([fact.about()]);
        let more: Vec<String> = more.flat_map(|text| stems(&text).collect::<Vec<_>>()).collect();
        let points = |at: usize| {
            let mention = query
                .mentions
                .iter()
                .find(|it| it.tokens.contains(&at) && it.facet() != Facet::Measure);
            let label = tokens.label(at).map(|phrase| Said::Label(phrase.labels.to_vec()));
            let fits: Vec<Fit> = mention
                .map(|it| &it.said)
                .into_iter()
                .chain(&label)
                .map(|said| fit(said, &fact, facts))
                .collect();
            let is_name =
                mention.is_some_and(|it| it.facet().is_subject() && tokens.word(at).is_none());
            let has = |own: &[String]| {
                stems(tokens.text_of(at)).all(|word| own.iter().any(|own| own.starts_with(&word)))
            };
            if fits.contains(&Fit::Yes) {
                Some(10)
            } else if is_name {
                None
            } else if has(&measure) || has(&subject) {
                Some(10)
            } else if has(&more) {
                Some(4)
            } else {
                query.wording.words(at).has_any(&[Word::About, Word::Article]).then_some(0)
            }
        };
        if let Some(score) = (0..tokens.len()).map(points).sum::<Option<i32>>() {
            // Of "lift" and "lift per 1k tokens", the shorter name is the one that was asked for.
            let extra = fact.measure.heading(fact.subject.arm).split(' ').count() as i32;
            ranked.push((
                score - 3 * extra - narrowness(&fact) - 2 * i32::from(fact.subject.case.is_some()),
                fact,
            ));
        }
    }
    ranked.sort_by_key(|(score, _)| -score);
    ranked.into_iter().map(|(_, fact)| fact).collect()
}
