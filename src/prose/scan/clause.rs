//! Divides terms into sentences, clauses and parts, and finds their lists and asides.
//!
//! A clause has one claim, or a comparison. A part of it has one figure, or one list of figures.

use std::mem::{replace, take};
use std::ops::Range;

use super::cue::*;
use super::{Facet, Passage, Said, Spot, Unit};

/// A longer sentence is read as several, so that no claim is far from all its words.
const LONGEST_SENTENCE: usize = 200;

pub(super) fn divide(passage: &mut Passage) {
    let mut start = 0;
    for at in 0..passage.terms.len() {
        let last = passage.at(at).end() - 1;
        // "Which scored worst? It was alpha." is one claim.
        let asks = last.is("?") && passage.at(start).is(starting(Word::Which));
        let is_last = at + 1 == passage.terms.len() || at - start == LONGEST_SENTENCE;
        if is_last || (last.ends_sentence() && !asks) {
            sentence(passage, replace(&mut start, at + 1)..at + 1);
        }
    }
}

fn sentence(passage: &mut Passage, places: Range<usize>) {
    passage.terms[places.clone()].iter_mut().for_each(|term| term.sentence = places.clone());
    // The clauses that are done, the one that is open, and those whose brackets are.
    let (mut all, mut clause, mut outer) = (Vec::new(), Vec::new(), Vec::new());
    let mut in_list = 0..0;
    for at in places {
        if at >= in_list.end && passage.at(at).is(NAME | NUMBER) && !passage.at(at).is(LISTED) {
            let members = list(passage.at(at));
            let is_aside = passage.at(at).is(NAME) && is_aside(passage.at(at));
            for (place, member) in members.iter().enumerate() {
                let term = &mut passage.terms[*member];
                (term.list, term.is_aside) = ((place, members.len()), is_aside);
            }
            in_list = at..members[members.len() - 1];
        }
        let own = passage.at(at);
        if own.is(["(", "["]) {
            outer.push(take(&mut clause));
        } else if !in_list.contains(&at) && opens_clause(own) {
            all.push(take(&mut clause));
        }
        clause.push(at);
        let depth = outer.len();
        if let Some(outer) = outer.pop_if(|_| own.is([")", "]"])) {
            all.push(replace(&mut clause, outer));
        }
        let is_against = own.is(Facet::Report & behind(Word::Against) & !OWNING);
        let term = &mut passage.terms[at];
        term.depth = depth;
        if let (Some(Said::Report(id)), true) = (&term.said, is_against) {
            (term.said, term.is_aside) = (Some(Said::Against(id.clone())), false);
        }
    }
    let range = |places: &[usize]| places[0]..places[places.len() - 1] + 1;
    for clause in all.into_iter().chain(outer).chain([clause]).filter(|it| !it.is_empty()) {
        for part in parts(passage, &clause) {
            for &at in part {
                (passage.terms[at].clause, passage.terms[at].part) = (range(&clause), range(part));
            }
        }
    }
}

/// The places of the names, or of the figures, in the list that starts at a term.
fn list(first: Spot) -> Vec<usize> {
    let (is_numbers, mut members) = (first.is(NUMBER), vec![first.at]);
    if is_numbers && first.is(behind("from")) {
        return members;
    }
    let (mut is_joined, mut closes) = (false, false);
    for term in first.sentence().after() {
        let is_fellow = term.letter == first.letter && term.facet() == first.facet();
        if is_fellow && (take(&mut is_joined) || term.tokens == first.tokens) {
            members.push(term.at);
            if closes {
                break;
            }
        } else if term.is(Word::Joiner) || (is_numbers && term.is(";")) {
            (is_joined, closes) = (true, closes || term.is(starting(["and", "or", "nor"])));
        } else if is_numbers || !term.is(Word::Article | Word::Skills | starting(["on", "case"])) {
            break;
        }
    }
    // "On Heron 2, Heron 3's rival…" has no list, unless an "and" follows.
    let goes_on = like(|it| {
        let is_word = |word| !is_numbers || (!it.is(SILENT) && Unit::named(word).is_none());
        it.sentence == first.sentence && it.token().word().is_some_and(is_word)
    });
    if matches!(members[..], [_, it] if first.passage.at(it).is(behind(",") & next(goes_on))) {
        members.pop();
    }
    members
}

/// Whether a name follows a word such as "unlike".
fn is_aside(own: Spot) -> bool {
    use Word::*;
    let small = (Article | About | Linking | Pronoun | Filler) & !(Contrast | Against);
    let word = own.sentence().before().rev().take(4).first(!small & !starting(["did", "does"]));
    let Some(word) = word else { return false };
    let is_next = word.end() + usize::from(own.is(behind(Article | Owner))) >= own.token();
    let contrast = (Contrast | (Judging & own.is(Facet::Model))) & is_next;
    match own.said {
        Some(Said::Version(_) | Said::Case(None)) => false,
        Some(Said::Report(_)) if word.is(SILENT & Word::WINS) => false,
        _ => word.is(THAN | BEATS | EXCEPT | contrast | starting("unlike")),
    }
}

fn opens_clause(own: Spot) -> bool {
    let conjunction = Word::Conjunction & !(Word::Which | EXCEPT | NUMBER);
    let dash = starting(["-", "–"]) & like(|it| !it.token().touches());
    // "Regressed: 2" is one clause, and so is "three skills, sadly, regressed".
    let label = prev(VERDICT | MEASURE) | (prev(NOUN) & !next(next(NOUN)));
    let labelled = COLON & label & next(NUMBER & !next(next(VERDICT)));
    let adverb = ending("ly");
    let pause = starting(",") & (next(adverb & next(",")) | prev(adverb & prev(",")));
    own.is((conjunction | dash | [",", ";", ":", "—", "·", "|", "/", "?", "•"])
        & !labelled
        & !pause)
}

/// Starts a new part at "than", and between two figures of a clause, after the words that trail the first.
fn parts<'c>(passage: &Passage, clause: &'c [usize]) -> Vec<&'c [usize]> {
    let later = like(|it| it.list.0 > 0);
    let figure = NUMBER & !later & !(behind(Word::Whole | "of") & next(NOUN));
    let tied = like(|it| it.sentence().before().rev().first(!Word::Article).has(Word::About));
    let last = clause.iter().rfind(|at| passage.at(**at).is(figure));
    let mut is_after_figure = passage.at(clause[0]).is(figure);
    let goes_on = |_: &usize, &at: &usize| {
        let own = passage.at(at);
        let trails = || match own.letter {
            NUMBER => own.is(!figure),
            NAME => own.is(tied | later | starting(["with", "without"])),
            VERDICT => own.is(!next(COLON)),
            MEASURE => own.is(Word::Tokens),
            DIRECTION => false,
            _ => !own.is(starting(["to", "from", "→", "⇒"]) | Word::Against),
        };
        let divides = (is_after_figure && last >= Some(&at) && !trails()) || own.is(THAN | BEATS);
        is_after_figure = (is_after_figure && !divides) || own.is(figure);
        !divides
    };
    clause.chunk_by(goes_on).collect()
}
