//! The phrases that name labels.

use std::collections::{BTreeMap, HashMap};

use super::scan::Tokens;
use crate::reading::Label;

/// Words that may stand between a count and its label.
pub const LINKING: [&str; 13] = [
    "with", "is", "are", "was", "were", "has", "have", "had", "show", "shows", "showed", "read",
    "reads",
];

#[derive(Debug)]
pub struct Vocabulary {
    phrases: HashMap<Vec<String>, Vec<Label>>,
    longest: usize,
}

/// A phrase found in prose.
#[derive(Debug, Clone, Copy)]
pub struct Phrase<'a> {
    /// The labels that it can mean.
    pub labels: &'a [Label],
    /// The token after its last.
    pub end: usize,
}

impl Vocabulary {
    pub fn new(extra: &BTreeMap<Label, Vec<String>>) -> Self {
        let built_in: BTreeMap<Label, Vec<String>> =
            toml::from_str(include_str!("vocabulary.toml"))
                .expect("the built-in vocabulary is valid");
        let mut phrases: HashMap<Vec<String>, Vec<Label>> = HashMap::new();
        for (label, list) in extra.iter().chain(&built_in) {
            for phrase in list {
                let words =
                    phrase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
                phrases.entry(words.map(str::to_lowercase).collect()).or_default().push(*label);
            }
        }
        Self { longest: phrases.keys().map(Vec::len).max().unwrap_or(0), phrases }
    }

    /// The longest phrase that starts at a token.
    pub fn at(&self, tokens: &Tokens, start: usize) -> Option<Phrase<'_>> {
        let (mut words, mut at, mut found) = (Vec::new(), start, None);
        while let Some(word) = tokens.word(at).filter(|_| words.len() < self.longest) {
            words.push(word.to_lowercase());
            at += 1;
            if tokens.joins(at) {
                // In "mixed-case", the first word is no label.
                at += 1;
            } else if let Some(labels) = self.phrases.get(&words) {
                found = Some(Phrase { labels, end: at });
            }
        }
        found
    }

    /// The phrase that follows a count: "improved", "with no separation", "were refused".
    pub fn after_count(&self, tokens: &Tokens, start: usize) -> Option<Phrase<'_>> {
        self.at(tokens, start)
            .or_else(|| tokens.is(start, &LINKING).then(|| self.at(tokens, start + 1)).flatten())
    }
}
