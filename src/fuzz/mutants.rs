//! Runs each parser on valid files with a few small edits.
//!
//! A random string is refused at a parser's first check, so the rest of the parser never runs. A
//! valid file with one number changed, or one line missing, goes most of the way.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, TestRunner};
use regex::Regex;

const MUTANTS: u32 = 200;

/// A number, a word, or any other one character but a space.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+(\.\d+)?|\w+|\S").unwrap());
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+(\.\d+)?").unwrap());
static LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r".*\n").unwrap());

const ODD_NUMBERS: &[&str] =
    &["0", "-1", "0.5", "1e308", "1e-320", "4294967296", "99999999999999999999"];
const ODD_TOKENS: &[&str] =
    &["", "null", "true", "nan", "[]", "{}", "\"", "é", "\u{1f600}", "\r", "\t", "\0", "*", "../"];

/// An `Index` picks one of a text's numbers, tokens or lines.
#[derive(Debug, Clone)]
enum Mutation {
    SetNumber(Index, &'static str),
    SetToken(Index, &'static str),
    CopyToken { from: Index, over: Index },
    DropLine(Index),
    RepeatLine(Index),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let place = any::<Index>;
    prop_oneof![
        (place(), select(ODD_NUMBERS)).prop_map(|(at, new)| Mutation::SetNumber(at, new)),
        (place(), select(ODD_TOKENS)).prop_map(|(at, new)| Mutation::SetToken(at, new)),
        (place(), place()).prop_map(|(from, over)| Mutation::CopyToken { from, over }),
        place().prop_map(Mutation::DropLine),
        place().prop_map(Mutation::RepeatLine),
    ]
}

impl Mutation {
    fn apply(&self, text: &str) -> String {
        let pick = |pattern: &Regex, index: &Index| -> Range<usize> {
            let found: Vec<_> = pattern.find_iter(text).collect();
            if found.is_empty() { 0..0 } else { index.get(&found).range() }
        };
        let (range, new) = match self {
            Self::SetNumber(at, new) => (pick(&NUMBER, at), *new),
            Self::SetToken(at, new) => (pick(&TOKEN, at), *new),
            Self::CopyToken { from, over } => (pick(&TOKEN, over), &text[pick(&TOKEN, from)]),
            Self::DropLine(at) => (pick(&LINE, at), ""),
            Self::RepeatLine(at) => {
                let line = pick(&LINE, at);
                (line.end..line.end, &text[line])
            }
        };
        [&text[..range.start], new, &text[range.end..]].concat()
    }
}

/// Runs `parser`, which panics if it finds a fault in driftpress, on mutants of the valid texts.
fn run_on_mutants(parser: fn(&[u8]) -> bool, valid: &[String]) {
    for text in valid {
        assert!(parser(text.as_bytes()), "refused before any change:\n{text}");
    }
    let mutants = (select(valid.to_vec()), prop::collection::vec(mutation(), 1..=2))
        .prop_map(|(text, changes)| changes.iter().fold(text, |text, change| change.apply(&text)));
    let accepted = Cell::new(0);
    let mut runner = TestRunner::new(Config { cases: MUTANTS, ..crate::seeded() });
    let result = runner.run(&mutants, |mutant| {
        accepted.set(accepted.get() + u32::from(parser(mutant.as_bytes())));
        Ok(())
    });
    result.unwrap();
    // Some must pass every check and some must fail one, or the edits test little.
    let accepted = accepted.get();
    println!("{accepted} of {MUTANTS} mutants were accepted");
    assert!((MUTANTS / 20..MUTANTS).contains(&accepted));
}

/// A file of the example project, with Unix line endings.
fn example(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn prose() {
    run_on_mutants(super::prose, &[example("reports/essays/skills-age.md")]);
}

#[test]
fn receipts() {
    let paths = [
        "receipts/report-001/api-docs__heron-2.json",
        "receipts/report-007/api-docs__heron-3.json",
        "receipts/report-009/run-1/api-docs__heron-3.json",
    ];
    run_on_mutants(super::receipt, &paths.map(example));
}

#[test]
fn configuration() {
    run_on_mutants(super::settings, &[example("driftpress.toml")]);
}

#[test]
fn front_matter() {
    let reports = ["001", "004", "005", "006", "007", "008", "009"].map(|id| {
        let page = example(&format!("reports/{id}/index.md"));
        // Without the prose, in which an edit would change no setting.
        page[..page.rfind("+++").unwrap()].to_owned() + "+++\n"
    });
    run_on_mutants(super::settings, &reports);
}

#[test]
fn trial_logs() {
    let line = |(arm, run)| {
        let log = serde_json::json!({
            "scenario": "a", "harness": "role-play", "arm": arm, "run": run, "held": run == 1,
        });
        format!("{log}\n")
    };
    let lines = [("baseline", 1), ("baseline", 2), ("with-skill", 1), ("with-skill", 2)].map(line);
    run_on_mutants(super::evidence, &[example("receipts/report-008/trials.csv"), lines.concat()]);
}

#[test]
fn records() {
    let record = example("reports/001/published/v1.1.tsv");
    // Every header line but few facts, so that edits fall on both.
    let lines = record.split_inclusive('\n').enumerate();
    let kept = lines.filter(|(place, line)| line.starts_with('#') || place % 12 == 0);
    run_on_mutants(super::record, &[kept.map(|(_, line)| line).collect()]);
}
