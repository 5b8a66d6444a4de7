//! Divides terms into sentences, clauses and parts, and finds their lists and asides.
//!
//! A clause has one claim, or a comparison. A part of it has one figure, or one list of figures.

use std::mem::{replace, take};

use super::class::*;
use super::numeral::Unit;
use super::said::Said;
use super::term::Term;
use super::tokens::{Kind, Tokens};
use crate::term::Word;

/// A longer sentence is read as several, so that no claim is far from all its words.
const LONGEST_SENTENCE: usize = 200;

pub(super) fn divide(terms: &mut [Term], tokens: &Tokens) {
    let mut start = 0;
    for at in 0..terms.len() {
        let last = terms[at].tokens.end - 1;
        // "Which scored worst? It was alpha." is one claim.
        let asks = tokens.is(last, &["?"]) && tokens.has(terms[start].tokens.start, Word::Which);
        let ends = tokens.ends_sentence(last) && !asks;
        if ends || at + 1 == terms.len() || at - start == LONGEST_SENTENCE {
            let sentence = &mut terms[start..=at];
            sentence.iter_mut().for_each(|term| term.sentence = start..at + 1);
            let in_list = lists(sentence, tokens);
            asides(sentence, tokens);
            let range = |places: &[usize]| start + places[0]..start + places[places.len() - 1] + 1;
            for clause in clauses(sentence, tokens, &in_list) {
                for part in parts(sentence, tokens, &clause) {
                    for &at in part {
                        (sentence[at].clause, sentence[at].part) = (range(&clause), range(part));
                    }
                }
            }
            start = at + 1;
        }
    }
}

/// Notes each term's place in its list. Says for each term whether it is inside one.
fn lists(terms: &mut [Term], tokens: &Tokens) -> Vec<bool> {
    let kind = |term: &Term| term.facet().map(Some).or(term.is_number().then_some(None));
    let (mut inside, mut at) = (vec![false; terms.len()], 0);
    while at < terms.len() {
        let (own, mut members) = (kind(&terms[at]), vec![at]);
        let is_numbers = own == Some(None);
        let is_change = is_numbers && tokens.follows(terms[at].tokens.start, "from");
        let (mut next, mut joiners) = (at + 1, Vec::new());
        while let Some(term) = terms.get(next).filter(|_| own.is_some() && !is_change) {
            let start = term.tokens.start;
            let is_small = term.has_any(&[Word::Article, Word::Skills]);
            let is_joined = !joiners.is_empty() || term.tokens == terms[at].tokens;
            if kind(term) == own && is_joined {
                // "On Heron 2, Heron 3's rival…" has no list, unless an "and" follows.
                members.push(next);
                let closes = joiners.iter().any(|at| tokens.is(*at, &["and", "or", "nor"]));
                joiners.clear();
                if closes {
                    break;
                }
            } else if term.has(Word::Joiner) || (is_numbers && tokens.is(start, &[";"])) {
                joiners.push(start);
            } else if is_numbers || !(is_small || tokens.is(start, &["on", "case"])) {
                break;
            }
            next += 1;
        }
        let is_comma = |member: usize| tokens.follows(terms[member].tokens.start, ",");
        let goes_on = |it: &Term| {
            let is_word =
                |word| !is_numbers || (it.letter != SILENT && Unit::named(word).is_none());
            tokens.word(it.tokens.start).is_some_and(is_word)
        };
        if matches!(members[..], [_, it] if is_comma(it) && terms.get(it + 1).is_some_and(goes_on))
        {
            members.pop();
        }
        for (place, member) in members.iter().enumerate() {
            terms[*member].list = (place, members.len());
        }
        let last = members[members.len() - 1];
        inside[at..last].fill(true);
        at = last + 1;
    }
    inside
}

/// Marks the names that follow a word such as "unlike", with the rest of their list.
fn asides(terms: &mut [Term], tokens: &Tokens) {
    let mut aside = false;
    for at in 0..terms.len() {
        if terms[at].said.is_some() {
            aside = if terms[at].list.0 == 0 { is_aside(terms, at, tokens) } else { aside };
            terms[at].is_aside = aside;
        }
        if let Some(Said::Report(id)) = &terms[at].said
            && tokens.is_after(terms[at].tokens.start, Word::Against)
            && !tokens.is_possessive(terms[at].tokens.end)
        {
            (terms[at].said, terms[at].is_aside) = (Some(Said::Against(id.clone())), false);
        }
    }
}

fn is_aside(terms: &[Term], at: usize, tokens: &Tokens) -> bool {
    use Word::*;
    let is_small = |it: &&Term| {
        it.has_any(&[Article, About, Linking, Pronoun, Filler]) && !it.has_any(&[Contrast, Against])
            || tokens.is(it.tokens.start, &["did", "does"])
    };
    let Some(word) = terms[..at].iter().rev().take(4).find(|it| !is_small(it)) else {
        return false;
    };
    let start = terms[at].tokens.start;
    let has_article = tokens.is_after(start, Article) || tokens.is_after(start, Owner);
    let is_next = word.tokens.end + usize::from(has_article) >= start;
    let is_judge = word.has(Judging) && matches!(terms[at].said, Some(Said::Model(_)));
    let is_contrast = (word.has(Contrast) || is_judge) && is_next;
    match terms[at].said {
        Some(Said::Version(_) | Said::Case(None)) => false,
        Some(Said::Report(_)) if word.letter == SILENT && word.has_any(&[Beats, LosesTo]) => false,
        _ if matches!(word.letter, THAN | BEATS | EXCEPT) => true,
        _ => is_contrast || tokens.is(word.tokens.start, &["unlike"]),
    }
}

/// The places of the terms of each clause.
fn clauses(terms: &mut [Term], tokens: &Tokens, in_list: &[bool]) -> Vec<Vec<usize>> {
    let (mut all, mut clause, mut outer) = (Vec::new(), Vec::new(), Vec::new());
    for at in 0..terms.len() {
        let (term, start) = (&terms[at], terms[at].tokens.start);
        let letter = |at: usize| terms.get(at).map_or(SILENT, |it| it.letter);
        let is_mark = matches!(tokens.kind(start), Some(Kind::Mark(_))) && term.tokens.len() == 1;
        let is_dash = tokens.is(start, &["-", "–"]) && !tokens.touches(start);
        let is_labelled = term.letter == COLON
            && letter(at + 1) == NUMBER
            && letter(at + 3) != VERDICT
            && [letter(at.wrapping_sub(1)), letter(at + 2)] != [NOUN; 2]
            && matches!(letter(at.wrapping_sub(1)), VERDICT | MEASURE | NOUN);
        let is_conjunction = term.has(Word::Conjunction) && !term.has(Word::Which);
        // "Three skills, sadly, regressed" is one clause.
        let text = |at: usize| terms.get(at).map_or("", |it| tokens.text_of(it.tokens.start));
        let pauses = |adverb, comma| text(adverb).ends_with("ly") && text(comma) == ",";
        let is_pause = text(at) == ","
            && (pauses(at + 1, at + 2) || pauses(at.wrapping_sub(1), at.wrapping_sub(2)));
        let divides = (is_conjunction && !matches!(term.letter, EXCEPT | NUMBER))
            || is_dash
            || (is_mark && tokens.is(start, &[",", ";", ":", "—", "·", "|", "/", "?", "•"]));
        if is_mark && tokens.is(start, &["(", "["]) {
            outer.push(take(&mut clause));
        } else if divides && !(in_list[at] || is_labelled || is_pause) {
            all.push(take(&mut clause));
        }
        clause.push(at);
        terms[at].depth = outer.len();
        if let Some(outer) = outer.pop_if(|_| is_mark && tokens.is(start, &[")", "]"])) {
            all.push(replace(&mut clause, outer));
        }
    }
    all.into_iter().chain(outer).chain([clause]).filter(|it| !it.is_empty()).collect()
}

/// Starts a new part at "than", and between two figures of a clause, after the words that trail the first.
fn parts<'c>(terms: &[Term], tokens: &Tokens, clause: &'c [usize]) -> Vec<&'c [usize]> {
    let is_figure = |at: usize| {
        let (term, start) = (&terms[at], terms[at].tokens.start);
        let is_total = tokens.is_after(start, Word::Whole) || tokens.follows(start, "of");
        let has_noun = terms.get(at + 1).is_some_and(|it| it.letter == NOUN);
        term.is_number() && term.list.0 == 0 && !(is_total && has_noun)
    };
    let last = clause.iter().rfind(|at| is_figure(**at));
    let mut is_after_figure = is_figure(clause[0]);
    let goes_on = |_: &usize, &at: &usize| {
        let (term, start) = (&terms[at], terms[at].tokens.start);
        let before = terms[..at].iter().rfind(|it| !it.has(Word::Article));
        let is_tied = before.is_some_and(|it| it.has(Word::About));
        let trails = match term.letter {
            NUMBER => !is_figure(at),
            NAME => is_tied || term.list.0 > 0 || tokens.is(start, &["with", "without"]),
            VERDICT => terms.get(at + 1).is_none_or(|next| next.letter != COLON),
            MEASURE => term.has(Word::Tokens),
            DIRECTION => false,
            _ => !tokens.is(start, &["to", "from", "→", "⇒"]) && !term.has(Word::Against),
        };
        let divides = (is_after_figure && !trails && last >= Some(&at))
            || matches!(term.letter, THAN | BEATS);
        is_after_figure = (is_after_figure && !divides) || is_figure(at);
        !divides
    };
    clause.chunk_by(goes_on).collect()
}
