//! The grammar: regular expressions over the letters of a clause.
//!
//! `N` is a name, `n` a noun, `9` a number, `$` a cited one, `q` a quantifier, `v` a verdict, `m` a
//! measure, `d` a direction, `c` a comparative, `t` "than", `a` "as", `b` "beats", `s` a
//! superlative, `!` a negation and `_` an unknown word. `tests/suite/prose/grammar.rs` has a true
//! and a false sentence for each pattern.

use std::sync::OnceLock;

use regex::bytes::Regex;

use self::Claimed::*;
use crate::prose::scan::Spot;
use crate::prose::scan::cue::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claimed {
    Counts,
    Comparison,
    Rank,
    Verdict,
    Direction,
    Threshold,
    Value,
}

/// A regular expression, which is compiled when it is first needed.
pub struct Rule(&'static str, OnceLock<Regex>);

const fn rule(text: &'static str) -> Rule {
    Rule(text, OnceLock::new())
}

/// What a clause can claim, in the order in which they are tried. `at` is the claim's own term, `by`
/// its amount, and `than` where its other side starts. A clause needs one of the letters before a
/// pattern to match it.
pub static CLAIMS: [(Claimed, &[u8], Rule); 14] = [
    // More skills improved than regressed.
    (Counts, b"t", rule("(?<at>c)(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>t)n?(?<right>v)?")),
    // Twice as many improved as regressed.
    (
        Counts,
        b"a",
        rule("(?<by>9)(?<at>a)_(?<noun>n)?(?<left>v)(?<noun2>n)?N*(?<than>a)n?(?<right>v)?"),
    ),
    // Improved skills outnumber regressed ones.
    (Counts, b"b", rule("(?<left>v)(?<noun>n)?N*(?<at>(?<than>b))(?<right>v)")),
    // Alpha's lift is 0.05 higher than bravo's.
    (Comparison, b"t", rule("(?:(?<by>[9$])[m_]?)?(?<at>c)[^tc]*(?<than>t)")),
    // Alpha costs twice as much as bravo.
    (Comparison, b"a", rule("(?<by>[9q$])(?<at>a)[^a]{0,6}(?<than>a)")),
    // Alpha is ten times the length of bravo.
    (Comparison, b"9q", rule("(?<by>(?<at>[9q]))(?<than>[mN])")),
    // Alpha beat bravo by 0.1.
    (Comparison, b"b", rule("(?<by>9)?(?<at>(?<than>b))")),
    // Heron 3 improves on Heron 2; it gains 0.1 over Heron 2.
    (Comparison, b"dv", rule("N(?<at>[dv])(?<by>9)?(?<than>N)")),
    // Alpha had the largest lift.
    (Rank, b"s", rule("(?<at>s)")),
    // Alpha regressed.
    (Verdict, b"v", rule("(?<at>v)")),
    // Every skill scored above 0.8.
    (Threshold, b"9", rule("(?<at>9)(?:[^n9]|[9q]N?n)*$")),
    // Alpha's score fell; its lift was negative.
    (Direction, b"dc", rule("(?<at>[dc])")),
    // Alpha adds 0.13; Report 7 has 21 cases.
    (Value, b"9", rule("(?<at>9)")),
    // All ten skills were tested.
    (Value, b"q", rule("(?<at>q)[N_]?n")),
];

/// How many things a predicate, `P`, is said of, in the order in which they are tried.
pub static SCOPES: [Rule; 8] = [
    // Regressed: 2
    rule("(?:^|[^9])(?<noun>n)?P(?<noun2>n)?:(?<at>9)"),
    // Two regressed skills; three improved.
    rule("(?<at>[9q])N?!?P(?<noun>n)?"),
    // Three cases of alpha regressed.
    rule("(?<at>[9q])[N_v]{0,2}(?<noun>n)[^9qvP]{0,7}P"),
    // Every lift on Heron 3 was positive.
    rule("(?<at>q)N{0,2}m[Nd]{0,4}P"),
    // It improved in two of three runs.
    rule("P[^9qv]{0,5}(?<at>[9q])[N_]?(?<noun>n)"),
    // It passed 3 of 5; it failed twice; it helped everywhere.
    rule("P[Nm]{0,2}(?<at>[9q])(?:[^_m]|$)"),
    // Two were classed as regressed; it was never really ahead.
    rule("(?<at>[9q])[_a!mc]{1,3}P"),
    // The count of regressions was 2.
    rule("_P(?<noun>n)?N*(?<at>9)$"),
];

/// The terms that a pattern's named groups matched.
pub struct Match<'p>(Vec<(&'static str, Spot<'p>)>);

impl<'p> Match<'p> {
    pub fn get(&self, group: &str) -> Option<Spot<'p>> {
        self.0.iter().find(|(name, _)| *name == group).map(|(_, term)| *term)
    }

    pub fn noun(&self) -> Option<Spot<'p>> {
        self.get("noun").or(self.get("noun2"))
    }
}

impl Rule {
    /// Its matches in a term's clause. What is taken is left out, but for names and cited figures.
    pub fn matches<'p>(&self, own: Spot<'p>, predicate: Option<Spot>) -> Vec<Match<'p>> {
        const GROUPS: [&str; 7] = ["at", "by", "than", "left", "right", "noun", "noun2"];
        let cited = (NUMBER | QUANTIFIER) & CITED;
        let terms = Vec::from_iter(own.clause().each(cited | NAME | !(SILENT | TAKEN)));
        let letter = |it: &Spot| match it.letter {
            _ if it.is(cited) => b'$',
            _ if it.is(predicate) => b'P',
            Letter(letter) => letter,
        };
        let groups = |found: regex::bytes::Captures| {
            let group = |name| Some((name, terms[found.name(name)?.start()]));
            Match(GROUPS.into_iter().filter_map(group).collect())
        };
        let regex = self.1.get_or_init(|| Regex::new(&format!("(?-u){}", self.0)).expect("valid"));
        regex.captures_iter(&Vec::from_iter(terms.iter().map(letter))).map(groups).collect()
    }
}
