//! The nouns that prose counts things in.

use super::scan::Tokens;
use crate::report::{Report, Unit};

const UNIT_NOUNS: [&str; 24] = [
    "skill", "cell", "pair", "row", "comparison", "receipt", "case", "run", "scenario", "draw",
    "answer", "sample", "check", "expectation", "call", "model", "arm", "band", "test", "baseline",
    "report", "suite", "result", "verdict",
];

/// The singular of the noun at `at`.
pub fn unit_noun(tokens: &Tokens, at: usize) -> Option<&'static str> {
    let word = tokens.word(at)?;
    let singular = word.strip_suffix('s').unwrap_or(word);
    UNIT_NOUNS.into_iter().find(|noun| singular.eq_ignore_ascii_case(noun))
}

pub fn is_unit_noun(tokens: &Tokens, at: usize) -> bool {
    unit_noun(tokens, at).is_some()
}

/// Whether a noun means what the report's headline tallies.
pub fn is_tallied(noun: &str, report: &Report) -> bool {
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
