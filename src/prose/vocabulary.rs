//! The phrases that the checker knows: those of `vocabulary.toml`, and a project's own.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::reading::Label;
use crate::term::{Term, Word};

/// What a phrase can mean.
#[derive(Debug, Default)]
pub struct Meanings {
    pub labels: Vec<Label>,
    pub words: Vec<Word>,
}

#[derive(Debug)]
pub struct Vocabulary {
    /// By a phrase's pieces, in lower case with a space between them. The start of a longer phrase
    /// is here too, even if it means nothing yet.
    phrases: HashMap<String, Meanings>,
}

/// The words of a name or a phrase, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// The same, with no plural ending.
pub fn stems(text: &str) -> impl Iterator<Item = String> {
    words(text).map(|it| it.trim_end_matches('s').to_owned())
}

/// The words, numbers and marks of a phrase, as a text is split into tokens.
fn pieces(phrase: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    for chunk in phrase.to_lowercase().split_whitespace() {
        let is_number = chunk.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
        if chunk.chars().count() == 1 {
            pieces.push(chunk.to_owned());
        } else if is_number {
            pieces.push(chunk.replace(',', ""));
        } else {
            pieces.extend(words(chunk));
        }
    }
    pieces
}

impl Vocabulary {
    pub fn new(extra: &BTreeMap<Term, Vec<String>>) -> Self {
        let built_in: BTreeMap<Term, Vec<String>> = toml::from_str(include_str!("vocabulary.toml"))
            .expect("the built-in vocabulary is valid");
        let mut phrases: HashMap<String, Meanings> = HashMap::default();
        for (term, list) in extra.iter().chain(&built_in) {
            for phrase in list {
                let pieces = pieces(phrase);
                for length in 1..pieces.len() {
                    phrases.entry(pieces[..length].join(" ")).or_default();
                }
                let meanings = phrases.entry(pieces.join(" ")).or_default();
                match *term {
                    Term::Label(label) => meanings.labels.push(label),
                    Term::Word(word) | Term::Merged(_, word) => meanings.words.push(word),
                }
            }
        }
        Self { phrases }
    }

    /// None if no phrase even starts with these pieces.
    pub fn get(&self, pieces: &str) -> Option<&Meanings> {
        self.phrases.get(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_has_words() {
        let vocabulary = Vocabulary::new(&BTreeMap::new());
        for word in Word::ALL {
            assert!(vocabulary.phrases.values().any(|known| known.words.contains(word)), "{word}");
            assert_eq!(Label::from_name(word.name()), None);
        }
    }
}
