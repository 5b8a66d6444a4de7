//! Whether an unmarked tally is given as history: "v1.1 read 3 improved".
//!
//! Only the forms listed here bind a tally to a version. Were any mention enough, a stale figure
//! would pass beside the name of the version that it went stale in.

use super::claim::NEGATIONS;
use super::context::Mention;
use super::scan::{Kind, Tokens};

/// Words that lead from a subject to its tally: "v1.1 read", "the skill has", "the cases were".
pub const INTRODUCING: [&str; 47] = [
    ":", "(", "—", "–", "-", "'", "’", "s", "tally", "of", "is", "are", "was", "were", "has",
    "have", "had", "with", "read", "reads", "show", "shows", "showed", "said", "says", "gave",
    "gives", "reported", "counted", "counts", "found", "listed", "tallied", "recorded",
    "published", "stated", "claimed", "saw", "scored", "ended", "finished", "originally",
    "wrongly", "once", "still", "just", "only",
];
const CLAUSE_OPENERS: [&str; 27] = [
    ".", "!", "?", ";", ":", ",", "(", "—", "and", "but", "while", "whereas", "where", "when",
    "though", "although", "that", "because", "yet", "so", "as", "for", "then", "originally",
    "earlier", "old", "original",
];
/// Words that make the version after them a mere mention.
const MENTIONING: [&str; 17] = [
    "to", "of", "with", "since", "after", "before", "until", "from", "unlike", "than", "against",
    "not", "runner", "supersedes", "superseded", "replaces", "replaced",
];

/// The token that a tally at `start` is said of, past the words that only introduce it.
pub fn introducer(tokens: &Tokens, start: usize, skips: impl Fn(usize) -> bool) -> Option<usize> {
    (start.saturating_sub(7)..start).rev().find(|&at| !tokens.is(at, &INTRODUCING) && !skips(at))
}

/// The version that directly introduces the tally at `start`, by name or as a link to its page. An
/// error if the words leave that open.
pub fn version(
    tokens: &Tokens,
    start: usize,
    nearest: Option<&Mention>,
) -> Result<Option<String>, String> {
    let linked = nearest.filter(|mention| {
        introducer(tokens, start, |_| false).is_none_or(|subject| subject < mention.end)
    });
    let is_skipped = |at| {
        tokens.is_report(at) || tokens.is(at, &[",", ")", "the", "it", "a", "that", "\"", "“"])
    };
    match introducer(tokens, start, is_skipped).and_then(|at| Some((at, tokens.kind(at)?))) {
        Some((at, Kind::Version(version))) => match introduces(tokens, at, start) {
            Some(true) => Ok(Some(version.clone())),
            Some(false) => Ok(None),
            None => Err(format!("it may be about v{version}, or about the report as it stands")),
        },
        _ => Ok(linked.and_then(|mention| mention.version.clone())),
    }
}

/// Whether the version at `at` is what the tally at `start` is said of, if that is clear.
fn introduces(tokens: &Tokens, at: usize, start: usize) -> Option<bool> {
    // "Report N (v1.1) read" is about that version, and "Report N (once v1.1) reads" is not.
    let enclosed = [("(", ")"), (",", ",")]
        .iter()
        .any(|(open, close)| tokens.follows(at, open) && tokens.is(at + 1, &[close]));
    let owner = at.wrapping_sub(2);
    let apposed = enclosed && (tokens.is_report(owner) || tokens.is(owner, &["version"]));
    if apposed && !tokens.is_report(owner) {
        return Some(true);
    }
    let has =
        |words: &[&str]| (at + 1 + usize::from(apposed)..start).any(|at| tokens.is(at, words));
    let owns = |at: &usize| {
        tokens.is_report(*at)
            || tokens.is(*at, &["the", "its", "'", "’", "s"])
            || tokens.follows(at + 1, "the superseded")
    };
    let phrase = at - usize::from(apposed);
    let first = (0..phrase).rev().take(4).take_while(owns).last().unwrap_or(phrase);
    let preposition = ["in", "at", "under", "as of", "according to"]
        .iter()
        .find(|words| tokens.follows(first, words));
    match preposition.map(|words| first - words.split(' ').count()) {
        _ if has(&[")"]) => Some(false),
        Some(start) => Some(!NEGATIONS.iter().any(|not| tokens.follows(start, not))),
        None if has(&[",", "the", "it"]) || tokens.is(first.wrapping_sub(1), &MENTIONING) => {
            Some(false)
        }
        None => (first == 0 || tokens.is(first - 1, &CLAUSE_OPENERS) || tokens.is_report(first))
            .then_some(true),
    }
}
