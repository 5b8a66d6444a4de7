//! Names as people type them: which look alike, and which are those of a total.

use unicode_normalization::UnicodeNormalization;

const TOTALS: [&str; 9] =
    ["total", "totals", "subtotal", "grand total", "sub-total", "合計", "合计", "总计", "Итого"];
/// Words that are as likely to be a record's name.
const SUMMARIES: [&str; 15] = [
    "sum", "average", "avg", "mean", "median", "overall", "all", "summe", "gesamt", "somme",
    "totale", "totaal", "mittelwert", "moyenne", "promedio",
];

/// Other statistics that a sheet ends with. Unlike those above, they are no part of a longer name.
const STATISTICS: [&str; 12] = [
    "sd", "std", "stdev", "stddev", "std dev", "standard deviation", "stderr", "variance", "min",
    "max", "minimum", "maximum",
];

/// Whether two names are one, but for letter case.
pub fn same_letters(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.to_lowercase() == b.to_lowercase()
    }
}

/// A name without what is easily overlooked: case, spaces, invisible characters, accents and a
/// full stop at the end.
pub fn appearance(name: &str) -> impl Iterator<Item = char> {
    let is_overlooked = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{300}'..='\u{36f}')
    };
    let letters = name.trim_end_matches('.').nfkd();
    letters.filter(move |&c| !is_overlooked(c)).flat_map(char::to_lowercase)
}

/// Whether two different names could be taken for one.
pub fn look_alike(a: &str, b: &str) -> bool {
    a != b && appearance(a).eq(appearance(b))
}

/// Whether a name is one of some words, in any letter case and with any marks around it.
pub fn is_one_of(words: &[&str], name: &str) -> bool {
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    words.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// How plainly a name says that it sums up other records, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum SummaryName {
    /// "All tasks".
    Phrase,
    /// "Mean".
    Word,
    /// "Total".
    Total,
}

impl SummaryName {
    pub fn of(name: &str) -> Option<Self> {
        let mut words = name.split_whitespace();
        let mut ends = [words.next(), words.next_back()].into_iter().flatten();
        if is_one_of(&TOTALS, name) {
            Some(Self::Total)
        } else if is_one_of(&SUMMARIES, name) || is_one_of(&STATISTICS, name) {
            Some(Self::Word)
        } else if ends.any(|word| is_one_of(&TOTALS, word) || is_one_of(&SUMMARIES, word))
            || is_one_of(&["combined", "summary", "aggregate"], name)
        {
            Some(Self::Phrase)
        } else {
            None
        }
    }
}
