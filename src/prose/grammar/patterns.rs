//! The grammar: regular expressions over the letters of [`class`](crate::prose::scan::class).
//!
//! `N` is a name, `n` a noun, `9` a number, `$` a cited one, `q` a quantifier, `v` a verdict, `m` a
//! measure, `d` a direction, `c` a comparative, `t` "than", `a` "as", `b` "beats", `s` a
//! superlative, `!` a negation and `_` an unknown word. `tests/suite/prose/grammar.rs` has a true
//! and a false sentence for each pattern.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::Regex;

use crate::prose::scan::Spot;
use crate::prose::scan::class::Letter;

pub const CITED: Letter = b'$';
/// In [`SCOPES`], what is claimed.
pub const PREDICATE: Letter = b'P';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Counts,
    Comparison,
    Rank,
    Verdict,
    Direction,
    Threshold,
    Value,
}

pub struct Pattern<K> {
    pub kind: K,
    /// A clause with none of these letters cannot match.
    pub needs: &'static [Letter],
    text: &'static str,
    regex: OnceLock<Regex>,
}

fn all<K, const N: usize>(list: [(K, &'static str, &'static str); N]) -> [Pattern<K>; N] {
    list.map(|(kind, needs, text)| Pattern {
        kind,
        needs: needs.as_bytes(),
        text,
        regex: OnceLock::new(),
    })
}

/// What a clause can claim, in the order in which they are tried. `at` is the claim's own term, `by`
/// its amount, and `than` where its other side starts.
pub static CLAIMS: LazyLock<[Pattern<Kind>; 12]> = LazyLock::new(|| {
    all([
        // More skills improved than regressed.
        (Kind::Counts, "t", "(?<at>c)(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>t)n?(?<right>v)?"),
        // Twice as many improved as regressed.
        (
            Kind::Counts,
            "a",
            "(?<by>9)(?<at>a)_(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>a)n?(?<right>v)?",
        ),
        // Alpha's lift is 0.05 higher than bravo's.
        (Kind::Comparison, "t", r"(?:(?<by>[9$])[m_]?)?(?<at>c)[^tc]*(?<than>t)"),
        // Alpha costs twice as much as bravo.
        (Kind::Comparison, "a", r"(?<by>[9q$])(?<at>a)[^a]{0,6}(?<than>a)"),
        // Alpha is ten times the length of bravo.
        (Kind::Comparison, "9q", r"(?<by>(?<at>[9q]))(?<than>[mN])"),
        // Alpha beat bravo by 0.1.
        (Kind::Comparison, "b", r"(?<at>(?<than>b))"),
        // Alpha had the largest lift.
        (Kind::Rank, "s", "(?<at>s)"),
        // Alpha regressed.
        (Kind::Verdict, "v", "(?<at>v)"),
        // Every skill scored above 0.8.
        (Kind::Threshold, "9", "[9qo].*?(?<at>9)(?:[^n9]|qn)*$"),
        // Alpha's score fell; its lift was negative.
        (Kind::Direction, "dc", "(?<at>[dc])"),
        // Alpha adds 0.13; Report 7 has 21 cases.
        (Kind::Value, "9", "(?<at>9)"),
        // All ten skills were tested.
        (Kind::Value, "q", "(?<at>q)[N_]?n"),
    ])
});

/// How many things a predicate is said of, in the order in which they are tried.
pub static SCOPES: LazyLock<[Pattern<()>; 7]> = LazyLock::new(|| {
    all([
        // Regressed: 2
        ((), "", "(?:^|[^9])(?<noun>n)?P(?<noun2>n)?:(?<at>9)"),
        // Two regressed skills; three improved.
        ((), "", "(?<at>[9q])N?!?P(?<noun>n)?"),
        // Three cases of alpha regressed.
        ((), "", "(?<at>[9q])[N_v]{0,2}(?<noun>n)[^9qvP]{0,7}P"),
        // It improved in two of three runs.
        ((), "", "P[^9qv]{0,5}(?<at>[9q])[N_]?(?<noun>n)"),
        // It passed 3 of 5; it failed twice; it helped everywhere.
        ((), "", "P[Nm]{0,2}(?<at>[9q])(?:[^_m]|$)"),
        // Two were classed as regressed; it was never really ahead.
        ((), "", "(?<at>[9q])[_a!mc]{1,3}P"),
        // The count of regressions was 2.
        ((), "", "_P(?<noun>n)?N*(?<at>9)$"),
    ])
});

/// The letters of a clause, and each one's term.
pub struct Shape<'r, 'a>(Vec<Spot<'r, 'a>>, Vec<Letter>);

impl<'r, 'a> FromIterator<(Spot<'r, 'a>, Letter)> for Shape<'r, 'a> {
    fn from_iter<T: IntoIterator<Item = (Spot<'r, 'a>, Letter)>>(all: T) -> Self {
        let (terms, letters) = all.into_iter().unzip();
        Self(terms, letters)
    }
}

/// The terms that a pattern's named groups matched.
pub struct Match<'r, 'a>(Vec<(&'static str, Spot<'r, 'a>)>);

impl<'r, 'a> Match<'r, 'a> {
    pub fn get(&self, group: &str) -> Option<Spot<'r, 'a>> {
        self.0.iter().find(|(name, _)| *name == group).map(|(_, term)| *term)
    }

    pub fn noun(&self) -> Option<Spot<'r, 'a>> {
        self.get("noun").or(self.get("noun2"))
    }
}

impl<'r, 'a> Shape<'r, 'a> {
    pub fn with_predicate(mut self, own: Spot) -> Self {
        if let Some(place) = self.0.iter().position(|it| it.at == own.at) {
            self.1[place] = PREDICATE;
        }
        self
    }

    pub fn matches<K>(&self, pattern: &Pattern<K>) -> Vec<Match<'r, 'a>> {
        const GROUPS: [&str; 7] = ["at", "by", "than", "left", "right", "noun", "noun2"];
        let compile = || Regex::new(&format!("(?-u){}", pattern.text)).expect("valid");
        let terms = |found: regex::bytes::Captures| {
            let group = |name| Some((name, self.0[found.name(name)?.start()]));
            Match(GROUPS.into_iter().filter_map(group).collect())
        };
        pattern.regex.get_or_init(compile).captures_iter(&self.1).map(terms).collect()
    }
}
