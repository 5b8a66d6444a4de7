//! The letter of each term, which is all that the grammar's patterns see of it.

use super::cue::*;
use super::{Facet, Kind, Spot};

pub mod letters {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Letter(pub u8);

    pub const NAME: Letter = Letter(b'N');
    pub const NUMBER: Letter = Letter(b'9');
    /// "Every", "most", "neither".
    pub const QUANTIFIER: Letter = Letter(b'q');
    /// What things are counted in: "skills", "runs".
    pub const NOUN: Letter = Letter(b'n');
    pub const VERDICT: Letter = Letter(b'v');
    /// "Lift", "cost".
    pub const MEASURE: Letter = Letter(b'm');
    /// "Fell", "positive".
    pub const DIRECTION: Letter = Letter(b'd');
    /// "Higher", "cheaper".
    pub const COMPARATIVE: Letter = Letter(b'c');
    pub const THAN: Letter = Letter(b't');
    pub const AS: Letter = Letter(b'a');
    /// "Beat", "trailed".
    pub const BEATS: Letter = Letter(b'b');
    pub const SUPERLATIVE: Letter = Letter(b's');
    pub const ONLY: Letter = Letter(b'o');
    pub const EXCEPT: Letter = Letter(b'x');
    pub const NEGATION: Letter = Letter(b'!');
    pub const COLON: Letter = Letter(b':');
    /// A word that the checker does not know.
    pub const UNKNOWN: Letter = Letter(b'_');
    /// A word that changes nothing, such as an article or an adverb. No pattern sees it.
    pub const SILENT: Letter = Letter(0);
}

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

/// As [`next`], past `small` words, and no further than so many terms.
fn then(small: impl Cue, most: usize, cue: impl Cue) -> Like<impl TermTest> {
    like(move |own| (1..=most).map(|it| own.passage.at(own.at + it)).first(Not(small)).has(cue))
}

/// The letter of a term, which may depend on those beside it. Of the later ones, only names have theirs.
pub(super) fn letter(own: Spot) -> Letter {
    let small = (Word::Article | Word::Filler | Word::Owner) & !LABELLED & !NAME;
    let (named, counted) = (then(small, 4, NAME), AMOUNT | Word::NOUNS);
    if let Some(amount) = &own.amount {
        let determiner = (then(small, 4, counted) | starting("most of")) & !behind("the");
        // In "both alpha and bravo", the names say it all.
        let names =
            (named & !next(next(Word::Models))) | like(|it| (it.token() + 1).is(["a", "an"]));
        return match amount.share {
            None => NUMBER,
            _ if amount.claim.is_none() && own.is(starting("most") & !determiner) => SUPERLATIVE,
            _ if own.is(starting(["both", "either"]) & names) => SILENT,
            _ => QUANTIFIER,
        };
    }
    let beaten = like(|it| match (own.is(LABELLED), it.is(LABELLED)) {
        (false, false) => it.is(NAME | Word::Every | MEASURING),
        (false, true) => !own.is(Word::Negation),
        (true, _) => it.is(SUBJECT),
    });
    let is_first = || own.at == 0 || (own.prev().end() - 1).ends_sentence();
    // "Measured" and "failed to" are verbs far more often than verdicts.
    let verb = (Word::Stating & !behind(Word::Linking) & !prev(NUMBER)) | Word::Negation;
    let sole = behind(Word::Definite | "s") | Word::Definite;
    let of_name = (prev(SUBJECT) & "alone") | (then(small, 4, NAME | Word::About) & Not("alone"));
    let listed = || IN_ORDER.iter().find(|(any, _)| own.words.iter().any(|it| any.contains(it)));
    match own.token().kind() {
        _ if own.is(NAME) => NAME,
        _ if own.is(starting(["skill", "suite"]) & prev(SUBJECT)) => SILENT,
        _ if own.is(Word::WINS) && own.is(then(small, 4, beaten & !Word::Floor)) && !is_first() => {
            BEATS
        }
        _ if own.is(LABELLED & !verb) => VERDICT,
        // "Turned down" and "stepping up" are verbs of their own.
        _ if own.is(starting(["up", "down"]) & prev(UNKNOWN)) => UNKNOWN,
        _ if own.is(Word::Only & (sole | of_name)) => ONLY,
        _ if own.is(Word::Only) => SILENT,
        _ if own.is(starting("but") & named & prev(counted)) => EXCEPT,
        _ if let Some((_, letter)) = listed() => *letter,
        // Or the end of "as much as".
        _ if own.is("as") || (own.is(behind("as")) && own.end().follows("as")) => AS,
        Some(Kind::Mark(':')) => COLON,
        Some(Kind::Word) if !own.words.is_empty() || own.token().text().ends_with("ly") => SILENT,
        Some(Kind::Word | Kind::Opaque | Kind::Name(_)) => UNKNOWN,
        _ => SILENT,
    }
}

/// A verb with a score or a model for its object says what a skill does: "lifts Heron 3 by".
pub(super) fn as_verb(own: Spot) -> Option<&'static [Word]> {
    use Word::*;
    let no_verb = Comparative | Largest | Smallest | Word::WINS | Positive | Negative;
    let verb =
        (Lift | (WAY & !no_verb)) & !(Cost | Latency) & !(LABELLED & Helping & !EverydayLabel);
    if own.amount.is_some() || !own.is(verb & then(Article | Owner, 3, Score | Facet::Model)) {
        return None;
    }
    Some(match (own.way() == Some(-1.0), own.is(Helping)) {
        (true, true) => &[Lifts, Worse, Helping, EverydayLabel],
        (false, true) => &[Lifts, Better, Helping, EverydayLabel],
        (true, false) => &[Lifts, Down],
        (false, false) => &[Lifts, Up],
    })
}
