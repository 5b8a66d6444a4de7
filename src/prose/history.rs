//! Whether an unmarked tally is given as history: "v1.1 read 3 improved".
//!
//! Only the forms listed here bind a tally to a version. Were any mention enough, a stale figure
//! would pass beside the name of the version that it went stale in.

use super::claim::NEGATIONS;
use super::context::Mention;
use super::scan::{Kind, Tokens};

/// Words that lead from a subject to its tally: "v1.1 read", "the skill has", "the cases were".
pub const INTRODUCING: [&str; 46] = [
    ":", "(", "—", "–", "-", "'", "’", "s", "tally", "of", "is", "are", "was", "were", "has",
    "have", "had", "with", "read", "reads", "show", "shows", "showed", "said", "says", "gave",
    "gives", "reported", "counted", "counts", "found", "listed", "tallied", "recorded",
    "published", "stated", "claimed", "saw", "scored", "ended", "finished", "originally", "once",
    "still", "just", "only",
];
const CLAUSE_OPENERS: [&str; 17] = [
    ".", "!", "?", ";", ":", ",", "(", "—", "and", "but", "while", "whereas", "where", "when",
    "though", "although", "that",
];

/// The token that a tally at `start` is said of, past the words that only introduce it.
pub fn introducer(tokens: &Tokens, start: usize, skips: impl Fn(usize) -> bool) -> Option<usize> {
    (start.saturating_sub(7)..start).rev().find(|&at| !tokens.is(at, &INTRODUCING) && !skips(at))
}

/// The version that directly introduces the tally at `start`, by name or as a link to its page.
pub fn version(tokens: &Tokens, start: usize, nearest: Option<&Mention>) -> Option<String> {
    let linked = nearest.filter(|mention| {
        introducer(tokens, start, |_| false).is_none_or(|subject| subject < mention.end)
    });
    named(tokens, start).or_else(|| linked?.version.clone())
}

fn named(tokens: &Tokens, start: usize) -> Option<String> {
    let is_report = |at| matches!(tokens.kind(at), Some(Kind::Report { .. }));
    let at =
        introducer(tokens, start, |at| is_report(at) || tokens.is(at, &[",", ")", "the", "it"]))?;
    let Some(Kind::Version(version)) = tokens.kind(at) else { return None };
    let has = |words: &[&str]| (at..start).any(|at| tokens.is(at, words));
    // "Report N (v1.1) read" is about that version, and "Report N (once v1.1) reads" is not.
    let bracketed = tokens.follows(at, "(") && is_report(at.wrapping_sub(2));
    let owners = |at: &usize| is_report(*at) || tokens.is(*at, &["the", "its", "'", "’", "s"]);
    let phrase = at - usize::from(bracketed);
    let first = (0..phrase).rev().take(4).take_while(owners).last().unwrap_or(phrase);
    let preposition =
        ["in", "at", "under", "as of"].iter().find(|words| tokens.follows(first, words));
    let introduces = match preposition {
        Some(words) => {
            !NEGATIONS.iter().any(|not| tokens.follows(first - words.split(' ').count(), not))
        }
        None => (first == 0 || tokens.is(first - 1, &CLAUSE_OPENERS)) && !has(&[",", "the", "it"]),
    };
    (introduces && (bracketed || !has(&[")"]))).then(|| version.clone())
}
