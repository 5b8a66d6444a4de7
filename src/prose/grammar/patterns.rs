//! The grammar: regular expressions over the letters of [`class`](crate::prose::scan::class).
//!
//! `N` is a name, `n` a noun, `9` a number, `$` a cited one, `q` a quantifier, `v` a verdict, `m` a
//! measure, `d` a direction, `c` a comparative, `t` "than", `a` "as", `b` "beats", `s` a
//! superlative, `!` a negation and `_` an unknown word. `tests/suite/prose/grammar.rs` has a true
//! and a false sentence for each pattern.

use std::sync::OnceLock;

use regex::bytes::Regex;

use self::Kind::*;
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

/// A regular expression, which is compiled when it is first needed.
pub struct Pattern(&'static str, OnceLock<Regex>);

const fn pattern(text: &'static str) -> Pattern {
    Pattern(text, OnceLock::new())
}

/// What a clause can claim, in the order in which they are tried. `at` is the claim's own term, `by`
/// its amount, and `than` where its other side starts. A clause needs one of the letters before a
/// pattern to match it.
pub static CLAIMS: [(Kind, &[Letter], Pattern); 14] = [
    // More skills improved than regressed.
    (Counts, b"t", pattern("(?<at>c)(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>t)n?(?<right>v)?")),
    // Twice as many improved as regressed.
    (
        Counts,
        b"a",
        pattern("(?<by>9)(?<at>a)_(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>a)n?(?<right>v)?"),
    ),
    // Improved skills outnumber regressed ones.
    (Counts, b"b", pattern("(?<left>v)(?<noun>n)?N*(?<at>(?<than>b))(?<right>v)")),
    // Alpha's lift is 0.05 higher than bravo's.
    (Comparison, b"t", pattern("(?:(?<by>[9$])[m_]?)?(?<at>c)[^tc]*(?<than>t)")),
    // Alpha costs twice as much as bravo.
    (Comparison, b"a", pattern("(?<by>[9q$])(?<at>a)[^a]{0,6}(?<than>a)")),
    // Alpha is ten times the length of bravo.
    (Comparison, b"9q", pattern("(?<by>(?<at>[9q]))(?<than>[mN])")),
    // Alpha beat bravo by 0.1.
    (Comparison, b"b", pattern("(?<by>9)?(?<at>(?<than>b))")),
    // Heron 3 improves on Heron 2; it gains 0.1 over Heron 2.
    (Comparison, b"dv", pattern("N(?<at>[dv])(?<by>9)?(?<than>N)")),
    // Alpha had the largest lift.
    (Rank, b"s", pattern("(?<at>s)")),
    // Alpha regressed.
    (Verdict, b"v", pattern("(?<at>v)")),
    // Every skill scored above 0.8.
    (Threshold, b"9", pattern("(?<at>9)(?:[^n9]|[9q]N?n)*$")),
    // Alpha's score fell; its lift was negative.
    (Direction, b"dc", pattern("(?<at>[dc])")),
    // Alpha adds 0.13; Report 7 has 21 cases.
    (Value, b"9", pattern("(?<at>9)")),
    // All ten skills were tested.
    (Value, b"q", pattern("(?<at>q)[N_]?n")),
];

/// How many things a predicate is said of, in the order in which they are tried.
pub static SCOPES: [Pattern; 8] = [
    // Regressed: 2
    pattern("(?:^|[^9])(?<noun>n)?P(?<noun2>n)?:(?<at>9)"),
    // Two regressed skills; three improved.
    pattern("(?<at>[9q])N?!?P(?<noun>n)?"),
    // Three cases of alpha regressed.
    pattern("(?<at>[9q])[N_v]{0,2}(?<noun>n)[^9qvP]{0,7}P"),
    // Every lift on Heron 3 was positive.
    pattern("(?<at>q)N{0,2}m[Nd]{0,4}P"),
    // It improved in two of three runs.
    pattern("P[^9qv]{0,5}(?<at>[9q])[N_]?(?<noun>n)"),
    // It passed 3 of 5; it failed twice; it helped everywhere.
    pattern("P[Nm]{0,2}(?<at>[9q])(?:[^_m]|$)"),
    // Two were classed as regressed; it was never really ahead.
    pattern("(?<at>[9q])[_a!mc]{1,3}P"),
    // The count of regressions was 2.
    pattern("_P(?<noun>n)?N*(?<at>9)$"),
];

/// The letters of a clause, and each one's term.
pub struct Shape<'r, 'a>(pub Vec<Spot<'r, 'a>>, pub Vec<Letter>);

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
    pub fn matches(&self, Pattern(text, regex): &Pattern) -> Vec<Match<'r, 'a>> {
        const GROUPS: [&str; 7] = ["at", "by", "than", "left", "right", "noun", "noun2"];
        let compile = || Regex::new(&format!("(?-u){text}")).expect("valid");
        let terms = |found: regex::bytes::Captures| {
            let group = |name| Some((name, self.0[found.name(name)?.start()]));
            Match(GROUPS.into_iter().filter_map(group).collect())
        };
        regex.get_or_init(compile).captures_iter(&self.1).map(terms).collect()
    }
}
