//! The phrases that the checker knows: those of `vocabulary.toml`, and a project's own.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::reading::Label;
use crate::term::{Term, Word};

/// How many phrases one entry can stand for.
const MOST_PHRASES: usize = 1000;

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

/// A word, a number or a mark, as a text is split into tokens.
fn pieces(chunk: &str) -> Vec<String> {
    match chunk.chars().count() {
        1 => vec![chunk.to_lowercase()],
        2.. if chunk.chars().all(|c| c.is_ascii_digit() || ".,".contains(c)) => {
            vec![chunk.replace(',', "")]
        }
        _ => words(chunk).collect(),
    }
}

/// The pieces of each phrase that an entry stands for.
fn phrases_of(entry: &str) -> Vec<Vec<String>> {
    entry.split_whitespace().fold(vec![Vec::new()], |starts, chunk| {
        let longer = |start: &Vec<String>| {
            Vec::from_iter(chunk.split('|').map(|it| [start.clone(), pieces(it)].concat()))
        };
        starts.iter().flat_map(longer).take(MOST_PHRASES).collect()
    })
}

impl Vocabulary {
    pub fn new(extra: &BTreeMap<Term, Vec<String>>) -> Self {
        let built_in: BTreeMap<Term, Vec<String>> = toml::from_str(include_str!("vocabulary.toml"))
            .expect("the built-in vocabulary is valid");
        let mut phrases: HashMap<String, Meanings> = HashMap::default();
        for (term, list) in extra.iter().chain(&built_in) {
            for pieces in list.iter().flat_map(|it| phrases_of(it)) {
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
