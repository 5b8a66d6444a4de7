//! The words around an unmarked tally that say it may not be a report's headline tally.
//!
//! A doubt leaves the number unchecked, with the doubt as a hint. It never lets one pass.

use super::claim::{BOUNDS, NEGATIONS};
use super::pass::Work;
use super::scan::{Kind, NameKind, Tokens};
use super::tally::Unmarked;
use crate::project::spec::Reading;
use crate::report::{Report, Unit};

const UNIT_NOUNS: [&str; 24] = [
    "skill",
    "cell",
    "pair",
    "row",
    "comparison",
    "receipt",
    "case",
    "run",
    "scenario",
    "draw",
    "answer",
    "sample",
    "check",
    "expectation",
    "call",
    "model",
    "arm",
    "band",
    "test",
    "baseline",
    "report",
    "suite",
    "result",
    "verdict",
];
const APPROXIMATIONS: [&str; 12] = [
    "about",
    "around",
    "roughly",
    "nearly",
    "almost",
    "approximately",
    "~",
    "≈",
    "another",
    "other",
    "further",
    "remaining",
];
const QUANTIFIERS: [&str; 13] = [
    "none", "neither", "each", "any", "all", "both", "half", "most", "some", "several", "many",
    "few", "which",
];

/// Words that lead from a subject to its tally: "v1.1 read", "the skill has", "the cases were".
const INTRODUCING: [&str; 30] = [
    ":", "(", "—", "–", "-", "'", "’", "s", "tally", "of", "is", "are", "was", "were", "has",
    "have", "had", "with", "read", "reads", "show", "shows", "showed", "said", "says", "gave",
    "gives", "reported", "counted", "found",
];

fn unit_noun(tokens: &Tokens, at: usize) -> Option<&'static str> {
    let word = tokens.word(at)?;
    UNIT_NOUNS
        .into_iter()
        .find(|noun| word.strip_suffix('s').unwrap_or(word).eq_ignore_ascii_case(noun))
}

pub fn is_unit_noun(tokens: &Tokens, at: usize) -> bool {
    unit_noun(tokens, at).is_some()
}

/// Whether a noun means what the report's headline tallies.
fn is_tallied(noun: &str, report: &Report) -> bool {
    let headline = &report.headline;
    let one_case_each = || headline.rows.iter().all(|row| row.case_verdicts().count() == 1);
    let rows = || headline.plan.unit != Unit::Cases || one_case_each();
    match (noun, headline.plan.unit) {
        ("result" | "verdict", _)
        | ("run", Unit::Runs)
        | ("scenario", Unit::Scenarios)
        | ("case", Unit::Cases) => true,
        (_, Unit::Runs | Unit::Scenarios) => false,
        ("case", _) => one_case_each(),
        ("cell" | "pair" | "row" | "comparison", _) => rows(),
        ("receipt", _) => rows() && !headline.plan.is_paired(),
        ("skill", _) => {
            rows()
                && headline.rows.chunk_by(|a, b| a.id.skill == b.id.skill).count()
                    == headline.rows.len()
        }
        _ => false,
    }
}

/// The token that a tally at `start` is said of, past the words that only introduce it.
fn introducer(tokens: &Tokens, start: usize, skips: impl Fn(usize) -> bool) -> Option<usize> {
    (start.saturating_sub(7)..start).rev().find(|&at| !tokens.is(at, &INTRODUCING) && !skips(at))
}

/// The version in "v1.1 read 3 improved" or "in v1.1, 3 improved", but not in "since v1.1, 3 improved".
pub fn introducing_version(tokens: &Tokens, start: usize) -> Option<String> {
    let is_report = |at| matches!(tokens.kind(at), Some(Kind::Report { .. }));
    let at =
        introducer(tokens, start, |at| is_report(at) || tokens.is(at, &[",", ")", "the", "it"]))?;
    let Some(Kind::Version(version)) = tokens.kind(at) else { return None };
    let before = at.wrapping_sub(1 + usize::from(is_report(at.wrapping_sub(1))));
    let set_off = (at..start).any(|at| tokens.is(at, &[",", "the", "it"]));
    let placed = tokens.is(before, &["in", "at", "under"])
        || tokens.starts(before.wrapping_sub(1), "as of").is_some();
    let mentioned = tokens.is(
        before,
        &[
            "since",
            "after",
            "before",
            "unlike",
            "than",
            "until",
            "from",
            "superseded",
            "replaced",
            "amended",
            "against",
        ],
    );
    (!mentioned && (placed || !set_off)).then(|| version.clone())
}

/// Whether the noun at `at` gives the tally's extent rather than its unit: "across the three runs".
fn spans_all(tokens: &Tokens, at: usize) -> bool {
    let is_determiner = |at| tokens.number(at).is_some() || tokens.is(at, &["the", "all", "its"]);
    let before = (at.saturating_sub(4)..at).rev().find(|&at| !is_determiner(at));
    tokens.is(at, &["runs"]) && before.is_some_and(|at| tokens.is(at, &["across", "over"]))
}

/// A doubt that covers a whole list of tallies.
pub fn about_list(work: &Work, list: &[Unmarked], report: Option<&Report>) -> Option<String> {
    let tokens = &work.paragraph.tokens;
    let (start, end) = (list.first()?.start, list.last()?.end);
    let foreign = |at| {
        unit_noun(tokens, at).filter(|noun| report.is_some_and(|report| !is_tallied(noun, report)))
    };
    let several_models = report.is_some_and(|report| {
        let headline = &report.headline;
        let models =
            || headline.rows.iter().flat_map(|row| &row.entries).map(|entry| &entry.receipt.model);
        (headline.plan.reading != Reading::Change || headline.plan.by_model())
            && models().any(|model| Some(model) != models().next())
    });
    let part = |at| match tokens.kind(at)? {
        Kind::Name(NameKind::Skill) => Some("one skill"),
        Kind::Name(NameKind::Model) if several_models => Some("one model"),
        Kind::Run => Some("one run"),
        _ => None,
    };
    let said_of = introducer(tokens, start, |at| tokens.is(at, &[",", "alone"]));
    let after = end + usize::from(is_unit_noun(tokens, end));
    let qualifier = tokens
        .is(after, &["in", "on", "for", "of", "from", "under", "within"])
        .then(|| after + 1 + usize::from(tokens.is(after + 1, &["the"])));
    if NEGATIONS.iter().any(|words| tokens.follows(start, words)) {
        Some("it follows a negation".to_owned())
    } else if qualifier
        .is_some_and(|at| matches!(tokens.kind(at), Some(Kind::Report { .. } | Kind::Version(_))))
    {
        Some("its report or version is named after it, not before".to_owned())
    } else if let Some(part) = said_of
        .and_then(part)
        .or(qualifier.and_then(part))
        .or(work.around.skill.then_some("one skill"))
    {
        Some(format!("it may be about {part}, not the whole report"))
    } else {
        // "the 70 cases read 8 improved", but not "the report reads 3 improved" or "on the new model: 3 improved".
        let counted = |at: &usize| {
            tokens.text_of(*at).ends_with('s')
                && (tokens.is(*at, &["cases"])
                    || !tokens.is(at + 1, &[",", ":", "(", "—", "–", "-"]))
        };
        let before = said_of
            .filter(counted)
            .and_then(foreign)
            .filter(|noun| ["case", "skill", "cell", "run", "draw", "check"].contains(noun))
            .filter(|_| !said_of.is_some_and(|at| spans_all(tokens, at)));
        let noun = list
            .iter()
            .find_map(|tally| foreign(tally.end).or(foreign(tally.phrase.end)))
            .or(before)?;
        Some(format!("it counts {noun}s, and this report tallies {}", report?.headline.plan.unit))
    }
}

/// A doubt about one tally of a list.
pub fn about_one(tokens: &Tokens, tally: &Unmarked) -> Option<String> {
    let start = tally.start;
    let before = |back: usize| start.wrapping_sub(back);
    let of = 1 + usize::from(tokens.is(before(1), &["the", "these", "those"]));
    let is_quantity = |at| tokens.number(at).is_some() || tokens.is(at, &QUANTIFIERS);
    if BOUNDS.iter().any(|(bound, _)| tokens.follows(start, bound))
        || tokens.is(before(1), &APPROXIMATIONS)
    {
        Some("it follows a bound or a qualifier".to_owned())
    } else if tokens.is(before(1), &["to", "or", "-", "–", "→", "/", "±", ":", "+", "×"])
        && tokens.number(before(2)).is_some()
        && (tokens.touches(start) || !tokens.is(before(1), &[":"]))
    {
        Some("it is the second of two numbers".to_owned())
    } else if tokens.is(before(of), &["of", "in"])
        && (is_quantity(before(of + 1)) || tokens.is(before(of + 1), &["out"]))
    {
        Some("it is a total that something else is counted out of".to_owned())
    } else if tokens.text_of(start).len() > 1 && tokens.text_of(start).starts_with('0') {
        Some("it starts with a zero, as a report's number does".to_owned())
    } else {
        None
    }
}
