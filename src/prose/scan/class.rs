//! The letter of each term, which is all that the grammar's patterns see of it.

use super::said::Facet;
use super::term::Term;
use super::tokens::{Kind, Tokens};
use crate::term::Word;

pub type Letter = u8;

pub const NAME: Letter = b'N';
pub const NUMBER: Letter = b'9';
/// "Every", "most", "neither".
pub const QUANTIFIER: Letter = b'q';
/// What things are counted in: "skills", "runs".
pub const NOUN: Letter = b'n';
pub const VERDICT: Letter = b'v';
/// "Lift", "cost".
pub const MEASURE: Letter = b'm';
/// "Fell", "positive".
pub const DIRECTION: Letter = b'd';
/// "Higher", "cheaper".
pub const COMPARATIVE: Letter = b'c';
pub const THAN: Letter = b't';
pub const AS: Letter = b'a';
/// "Beat", "trailed".
pub const BEATS: Letter = b'b';
pub const SUPERLATIVE: Letter = b's';
pub const ONLY: Letter = b'o';
pub const EXCEPT: Letter = b'x';
pub const NEGATION: Letter = b'!';
pub const COLON: Letter = b':';
/// A word that the checker does not know.
pub const UNKNOWN: Letter = b'_';
/// A word that changes nothing, such as an article or an adverb. No pattern sees it.
pub const SILENT: Letter = 0;

const IN_ORDER: [(&[Word], Letter); 8] = [
    (&[Word::Negation], NEGATION),
    (&[Word::Than], THAN),
    (&[Word::Except], EXCEPT),
    (&[Word::Largest, Word::Smallest], SUPERLATIVE),
    (&[Word::Comparative], COMPARATIVE),
    (&[Word::Up, Word::Down, Word::Better, Word::Worse, Word::Positive, Word::Negative], DIRECTION),
    (&Word::MEASURES, MEASURE),
    (&Word::NOUNS, NOUN),
];

/// The letter of the term at `at`, which may depend on the terms beside it.
pub(super) fn letter(terms: &[Term], at: usize, tokens: &Tokens) -> Letter {
    let (term, start) = (&terms[at], terms[at].tokens.start);
    let is_small = |it: &Term| it.has_any(&[Word::Article, Word::Filler, Word::Owner]);
    let says_something = |it: &&Term| !is_small(it) || !it.labels.is_empty() || it.said.is_some();
    let next = terms[at + 1..].iter().take(4).find(says_something);
    let before = at.checked_sub(1).map(|at| &terms[at]);
    let names_next = next.is_some_and(|next| next.said.is_some());
    let counts = |it: &Term| it.has_any(&Word::NOUNS) || it.amount.is_some();
    if let Some(amount) = &term.amount {
        let is_most = tokens.is(start, &["most"]) && amount.claim.is_none();
        let is_determiner = next.is_some_and(counts) || tokens.is(start + 1, &["of"]);
        let is_best = is_most && (!is_determiner || tokens.follows(start, "the"));
        // In "both alpha and bravo", the names say it all.
        let is_of_names = tokens.is(start, &["both", "either"])
            && (names_next && !terms.get(at + 2).is_some_and(|it| it.has(Word::Models))
                || tokens.is(start + 1, &["a", "an"]));
        return match amount.share {
            None => NUMBER,
            Some(_) if is_best => SUPERLATIVE,
            Some(_) if is_of_names => SILENT,
            Some(_) => QUANTIFIER,
        };
    }
    if term.said.is_some() {
        return NAME;
    } else if tokens.is(start, &["skill", "suite"]) && before.is_some_and(Term::is_measured) {
        return SILENT;
    }
    let is_first = before.is_none_or(|it| tokens.ends_sentence(it.tokens.end - 1));
    let is_object = |it: &Term| match (term.labels.is_empty(), it.labels.is_empty()) {
        (true, true) => names_next || it.has(Word::Every) || it.says_measure(),
        (true, false) => !term.has(Word::Negation),
        (false, _) => it.is_measured(),
    };
    let has_object = next.is_some_and(|it| is_object(it) && !it.has(Word::Floor));
    if term.has_any(&[Word::Beats, Word::LosesTo]) && has_object && !is_first {
        return BEATS;
    }
    // "Measured" and "failed to" are verbs far more often than verdicts.
    let is_verb = term.has(Word::Stating)
        && !tokens.is_after(start, Word::Linking)
        && !before.is_some_and(Term::is_number);
    if !term.labels.is_empty() && !is_verb && !term.has(Word::Negation) {
        return VERDICT;
    }
    // "Turned down" and "stepping up" are verbs of their own.
    if tokens.is(start, &["up", "down"]) && before.is_some_and(|it| it.letter == UNKNOWN) {
        return UNKNOWN;
    }
    if term.has(Word::Only) {
        let is_sole = tokens.is_after(start, Word::Definite)
            || tokens.follows(start, "s")
            || term.has(Word::Definite);
        let is_of_name = match tokens.is(start, &["alone"]) {
            true => before.is_some_and(Term::is_measured),
            false => names_next || next.is_some_and(|it| it.has(Word::About)),
        };
        return if is_sole || is_of_name { ONLY } else { SILENT };
    }
    if tokens.is(start, &["but"]) && names_next && before.is_some_and(counts) {
        return EXCEPT;
    }
    if let Some((_, letter)) = IN_ORDER.iter().find(|(words, _)| term.has_any(words)) {
        return *letter;
    }
    match tokens.kind(start) {
        _ if tokens.is(start, &["as"]) && term.tokens.len() == 1 => AS,
        // The end of "as much as".
        _ if tokens.follows(start, "as") && tokens.is(term.tokens.end - 1, &["as"]) => AS,
        Some(Kind::Mark(':')) => COLON,
        Some(Kind::Word) if !term.words.is_empty() => SILENT,
        Some(Kind::Word) if !tokens.text_of(start).ends_with("ly") => UNKNOWN,
        Some(Kind::Opaque | Kind::Name(_)) => UNKNOWN,
        // These may be a measure that the evidence does not have.
        _ if term.has(Word::Errors) => UNKNOWN,
        _ => SILENT,
    }
}

/// A verb with a score or a model for its object says what a skill does: "lifts Heron 3 by".
pub(super) fn as_verb(terms: &mut [Term], at: usize) {
    use Word::*;
    let term = &terms[at];
    let object = terms[at + 1..].iter().take(3).find(|it| !it.has_any(&[Article, Owner]));
    let has_object = object.is_some_and(|it| it.has(Score) || it.names(Facet::Model));
    let no_verbs = [Comparative, Largest, Smallest, Beats, LosesTo, Positive, Negative];
    let is_verb = term.has(Lift) || (term.way().is_some() && !term.has_any(&no_verbs));
    let is_everyday = term.labels.is_empty() || !term.has(Helping) || term.has(EverydayLabel);
    if has_object
        && is_verb
        && is_everyday
        && term.amount.is_none()
        && !term.has_any(&[Cost, Latency])
    {
        terms[at].words = match (term.way() == Some(-1.0), term.has(Helping)) {
            (true, true) => &[Lifts, Worse, Helping, EverydayLabel],
            (false, true) => &[Lifts, Better, Helping, EverydayLabel],
            (true, false) => &[Lifts, Down],
            (false, false) => &[Lifts, Up],
        };
    }
}
