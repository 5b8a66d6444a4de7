//! Runs each parser on valid files with a few small edits.
//!
//! A random string is refused at a parser's first check, so the rest of the parser never runs. A
//! valid file with one number changed, or one line missing, goes most of the way.

use std::cell::Cell;
use std::fs::read_to_string;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use globset::Glob;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, TestRunner};
use regex::Regex;
use walkdir::WalkDir;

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

/// The example project's files that match a glob, with Unix line endings.
fn examples(folder: &str, pattern: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let glob = Glob::new(pattern).unwrap().compile_matcher();
    let mut paths: Vec<_> =
        WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().path().to_owned()).collect();
    paths.retain(|path| glob.is_match(path.strip_prefix(&folder).unwrap()));
    paths.sort();
    assert!(!paths.is_empty(), "nothing matches {pattern}");
    paths.iter().map(|path| read_to_string(path).unwrap().replace("\r\n", "\n")).collect()
}

#[test]
fn prose() {
    run_on_mutants(super::prose, &examples("reports", "essays/*.md"));
}

#[test]
fn expressions() {
    let links = [
        "[so](fig:more(mean(001/skill/*/new/lift),min(001/skill/*/old/lift,0.01)))",
        "[so](fig:none({001/skill/*/verdict,002/skill/*/verdict}={refused,withdrawn}))",
        "[so](fig:less(ratio(count(001/skill/*/verdict=mixed),site@2030-01-01/reports),9))",
        "[so](fig:top({001/rows,001/cases},cases))",
    ];
    run_on_mutants(super::prose, &links.map(|link| format!("It is {link}.\n\nOr so we say.\n")));
}

#[test]
fn receipts() {
    run_on_mutants(super::receipt, &examples("receipts", "**/api-docs__*.json"));
}

#[test]
fn configuration() {
    run_on_mutants(super::settings, &[include_str!("../../driftpress.toml").to_owned()]);
}

#[test]
fn front_matter() {
    let mut reports = examples("reports", "[0-9]*/index.md");
    // Without the prose, in which an edit would change no setting.
    for page in &mut reports {
        page.truncate(page.rfind("+++\n").unwrap() + "+++\n".len());
    }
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
    let mut logs = examples("receipts", "**/trials.csv");
    logs.push(lines.concat());
    run_on_mutants(super::evidence, &logs);
}

#[test]
fn records() {
    // Every header line but few facts, so that edits fall on both.
    let thinned = |record: &String| {
        let lines = record.split_inclusive('\n').enumerate();
        let kept = lines.filter(|(place, line)| line.starts_with('#') || place % 20 == 0);
        kept.map(|(_, line)| line).collect()
    };
    let records: Vec<String> =
        examples("reports", "*/published/*.tsv").iter().map(thinned).collect();
    run_on_mutants(super::record, &records);
}
