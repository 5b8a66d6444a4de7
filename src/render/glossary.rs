//! The built-in glossary, and where its terms stand in a text.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::names::stands_alone;

#[derive(Deserialize)]
struct Glossary {
    group: Vec<Group>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Group {
    title: String,
    terms: Vec<Term>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Term {
    /// Its anchor on the glossary's page.
    pub id: String,
    name: String,
    pub meaning: String,
    /// The words that show its meaning, in lower case.
    #[serde(default, skip_serializing)]
    linked: Vec<String>,
    /// Whether it has a use on a site without receipts.
    #[serde(default, skip_serializing)]
    general: bool,
}

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    toml::from_str::<Glossary>(include_str!("glossary.toml")).expect("valid").group
});

/// The term that each phrase means.
static TERMS: LazyLock<HashMap<&str, &Term>> = LazyLock::new(|| {
    let terms = GROUPS.iter().flat_map(|group| &group.terms);
    terms.flat_map(|term| term.linked.iter().map(move |phrase| (&**phrase, term))).collect()
});

/// Any phrase, the longest first so that "band rule" is not read as "band".
static PHRASES: LazyLock<Regex> = LazyLock::new(|| {
    let mut phrases: Vec<&str> = TERMS.keys().copied().collect();
    phrases.sort_by_key(|phrase| (std::cmp::Reverse(phrase.len()), *phrase));
    Regex::new(&format!(r"(?i-u)\b(?:{})\b", phrases.join("|"))).expect("valid")
});

pub fn groups(has_receipts: bool) -> Vec<Group> {
    let mut groups = GROUPS.clone();
    for group in &mut groups {
        group.terms.retain(|term| has_receipts || term.general);
    }
    groups
}

pub fn terms_in(
    text: &str,
    has_receipts: bool,
) -> impl Iterator<Item = (Range<usize>, &'static Term)> {
    let found = PHRASES.find_iter(text).filter(|found| stands_alone(text, &found.range()));
    found
        .filter_map(|found| {
            Some((found.range(), *TERMS.get(&*found.as_str().to_ascii_lowercase())?))
        })
        .filter(move |(_, term)| has_receipts || term.general)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_terms_share_an_anchor_or_a_phrase() {
        let terms = || GROUPS.iter().flat_map(|group| &group.terms);
        assert_eq!(crate::text::distinct(terms().map(|term| &term.id)).len(), terms().count());
        assert_eq!(TERMS.len(), terms().map(|term| term.linked.len()).sum::<usize>());
    }
}
