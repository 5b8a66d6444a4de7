//! Patterns of terms, in which every rule about the words around a claim is written.
//!
//! A letter, a list of the vocabulary, a facet, a word or a term itself is a *cue*. So is an array
//! of them, for any one. `|`, `&` and `!` join cues, and [`next`] and its like ask one of another
//! term. So `UNKNOWN & next("rate")` fits the first word of "hallucination rate".

use std::iter::Filter;
use std::ops;

pub use super::class::letters::*;
use super::{Facet, Phrase, Said, Share, Spot, Unit};
use crate::reading::Label;
use crate::receipt::Mode;
pub use crate::term::Word;

pub trait Cue: Copy {
    fn fits(self, term: Spot) -> bool;
}

pub trait TermTest: Fn(Spot) -> bool + Copy {}
impl<F: Fn(Spot) -> bool + Copy> TermTest for F {}

#[derive(Clone, Copy)]
pub struct Like<F = fn(Spot) -> bool>(pub F);
#[derive(Clone, Copy)]
pub struct Or<A, B>(pub A, pub B);
#[derive(Clone, Copy)]
pub struct And<A, B>(pub A, pub B);
#[derive(Clone, Copy)]
pub struct Not<A>(pub A);

/// Makes each type a cue. After `own`, it also gives them the operators, which only our own types can have.
macro_rules! cues {
    ($([$($generics:tt)*] $type:ty: |$cue:pat_param, $term:pat_param| $fits:expr;)*) => {$(
        impl<$($generics)*> Cue for $type {
            #[inline]
            fn fits(self, $term: Spot) -> bool {
                let $cue = self;
                $fits
            }
        }
    )*};
    (own $([$($generics:tt)*] $type:ty: |$cue:pat_param, $term:pat_param| $fits:expr;)*) => {$(
        cues!([$($generics)*] $type: |$cue, $term| $fits;);
        impl<C, $($generics)*> ops::BitOr<C> for $type {
            type Output = Or<Self, C>;
            fn bitor(self, other: C) -> Or<Self, C> { Or(self, other) }
        }
        impl<C, $($generics)*> ops::BitAnd<C> for $type {
            type Output = And<Self, C>;
            fn bitand(self, other: C) -> And<Self, C> { And(self, other) }
        }
        impl<$($generics)*> ops::Not for $type {
            type Output = Not<Self>;
            fn not(self) -> Not<Self> { Not(self) }
        }
    )*};
}

cues! {
    [] bool: |holds, _| holds;
    [] &str: |words, it| it.token().past(words) == Some(it.end());
    [C: Cue] Option<C>: |cue, it| cue.is_some_and(|cue| it.is(cue));
    [C: Cue, const N: usize] [C; N]: |any, it| any.iter().any(|cue| it.is(*cue));
}

cues! { own
    [] Letter: |letter, it| it.letter == letter;
    [] Word: |word, it| it.words.contains(&word);
    [] Label: |label, it| it.labels.contains(&label);
    [] Facet: |facet, it| it.facet() == Some(facet);
    [] Mode: |arm, it| it.said == Some(Said::Arm(arm));
    [] Share: |share, it| it.share() == Some(share);
    [] Unit: |unit, it| it.claim().is_some_and(|claim| claim.first.unit == unit);
    [] Spot<'_>: |own, it| it.at == own.at;
    [F: TermTest] Like<F>: |Like(test), it| test(it);
    [A: Cue, B: Cue] Or<A, B>: |Or(a, b), it| it.is(a) || it.is(b);
    [A: Cue, B: Cue] And<A, B>: |And(a, b), it| it.is(a) && it.is(b);
    [A: Cue] Not<A>: |Not(cue), it| !it.is(cue);
}

/// The name of something that is measured.
pub const SUBJECT: Like = Like(|it| it.said.as_ref().is_some_and(Said::is_measured));
/// An unknown word that looks like a name.
pub const STRANGER: Like =
    Like(|it| it.is(UNKNOWN & !OPENING) && it.text().starts_with(char::is_uppercase));
/// A name that is set against the subject: "unlike api-docs".
pub const ASIDE: Like = Like(|it| it.is_aside);
/// After a word such as "on" or "for".
pub const TIED: Like = Like(|it| it.follows(Word::About));
/// Before "'s".
pub const OWNING: Like = Like(|it| it.end().is_possessive());
pub const PLURAL: Like = Like(|it| (it.end() - 1).is_plural());
/// One of several names, or of several figures.
pub const LISTED: Like = Like(|it| it.list.1 > 1);
/// The first term of its sentence.
pub const OPENING: Like = Like(|it| it.at == it.sentence.start);
/// In a clause that starts with a word such as "which".
pub const RELATIVE: Like = Like(|it| it.clause().take(2).has(Word::Which));
pub const AMOUNT: Like = Like(|it| it.amount.is_some());
/// A number or a quantifier that can say how many things there are.
pub const COUNT: Like = Like(|it| it.amount.as_ref().is_some_and(|it| it.is_count()));
/// A number that counts nothing, such as a score.
pub const SIZE: Like = Like(|it| it.is(NUMBER & !COUNT));
/// "Over 40".
pub const BOUNDED: Like = Like(|it| it.claim().is_some_and(|it| it.bound.is_some()));
/// In percent, and not in percentage points.
pub const PERCENTAGE: Like = Like(|it| {
    it.is(Unit::Percent & !ending("pp") & !next(["percentage", "pp"]))
        && !it.text().contains("point")
});
/// A phrase that can mean a verdict, whatever it does here.
pub const LABELLED: Like = Like(|it| !it.labels.is_empty());
/// It says what is measured, or how that went.
pub const MEASURING: Like =
    Like(|it| it.is(Facet::Metric | Facet::Arm | Word::MEASURES | VERDICT | DIRECTION));
/// A word of rising or falling, or of getting better or worse.
pub const WAY: Like = Like(|it| it.way().is_some());
/// Its way is that of merit, and so turns round where lower is better.
pub const MERIT: Like = Like(|it| {
    it.is((Word::Better | Word::Worse | Word::Place | Word::WINS) & !(Word::Up | Word::Down))
});
/// In the text of a citation.
pub const IN_LINK: Like = Like(|it| it.link.is_some());
/// The figure of a citation.
pub const CITED: Like = Like(|it| it.cited().is_some());
/// A citation or a reading accounts for it.
pub const TAKEN: Like = Like(|it| it.is_taken.get());

pub fn like<F: Fn(Spot) -> bool + Copy>(test: F) -> Like<F> {
    Like(test)
}

pub fn next(cue: impl Cue) -> Like<impl TermTest> {
    like(move |it| it.next().is(cue))
}

pub fn prev(cue: impl Cue) -> Like<impl TermTest> {
    like(move |it| it.prev().is(cue))
}

/// As [`prev`], past articles and adverbs.
pub fn back(cue: impl Cue) -> Like<impl TermTest> {
    like(move |it| it.follows(cue))
}

/// Some term of its clause fits.
pub fn amid(cue: impl Cue) -> Like<impl TermTest> {
    like(move |it| it.clause().has(cue))
}

/// The first term of its clause fits.
pub fn led_by(cue: impl Cue) -> Like<impl TermTest> {
    like(move |it| it.opening().is(cue))
}

pub fn before(own: Spot) -> Like<impl TermTest> {
    like(move |it| it.at < own.at)
}

pub fn after(own: Spot) -> Like<impl TermTest> {
    like(move |it| it.at > own.at)
}

pub fn near(own: Spot, most: usize) -> Like<impl TermTest> {
    like(move |it| it.distance(own) <= most)
}

/// In the same clause.
pub fn beside(own: Spot) -> Like<impl TermTest> {
    like(move |it| it.clause == own.clause)
}

/// In the same part of that.
pub fn in_part(own: Spot) -> Like<impl TermTest> {
    like(move |it| it.part == own.part)
}

/// Its first tokens are a phrase.
pub fn starting(phrase: impl Phrase) -> Like<impl TermTest> {
    like(move |it| it.token().is(phrase))
}

/// The tokens before it are a phrase.
pub fn behind(phrase: impl Phrase) -> Like<impl TermTest> {
    like(move |it| it.token().follows(phrase))
}

pub fn ending(letters: &str) -> Like<impl TermTest> {
    like(move |it| it.text().ends_with(letters))
}

/// Searches some terms, or one that may not be there, for a cue.
pub trait Terms<'p>: IntoIterator<Item = Spot<'p>> + Sized {
    fn each(self, cue: impl Cue) -> Filter<Self::IntoIter, impl Fn(&Spot<'p>) -> bool + Clone> {
        let fits = move |it: &Spot| it.is(cue);
        self.into_iter().filter(fits)
    }

    fn first(self, cue: impl Cue) -> Option<Spot<'p>> {
        self.each(cue).next()
    }

    fn has(self, cue: impl Cue) -> bool {
        self.first(cue).is_some()
    }
}

impl<'p, I: IntoIterator<Item = Spot<'p>>> Terms<'p> for I {}
