//! Seeded properties over the example project's facts, each printed in many styles.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Project, REPOSITORY, tree};

#[derive(Debug, Clone)]
struct Fact {
    key: String,
    kind: String,
    value: f64,
    second: Option<f64>,
}

fn facts() -> Vec<Fact> {
    let files = tree(format!("{REPOSITORY}/site/data/reports"));
    let tables = files.iter().filter(|(name, _)| name.ends_with(".csv"));
    let records = tables.flat_map(|(_, bytes)| csv::Reader::from_reader(&bytes[..]).into_records());
    let facts = records.flatten().filter_map(|record| {
        let (key, kind) = (record[0].to_owned(), record[1].to_owned());
        Some(Fact { key, kind, value: record[2].parse().ok()?, second: record[3].parse().ok() })
    });
    facts.collect()
}

fn decimal(x: f64, places: usize, style: usize) -> String {
    let digits = format!("{:.places$}", x.abs());
    let (whole, fraction) = digits.split_once('.').unwrap();
    let whole = match (whole, style % 2) {
        ("0", 1) => String::new(),
        (long, 1) if long.len() > 3 => {
            format!("{},{}", &long[..long.len() - 3], &long[long.len() - 3..])
        }
        _ => whole.to_owned(),
    };
    let sign = if x < 0.0 { ["-", "−", "–"][style % 3] } else { ["", "+", ""][style % 3] };
    format!("{sign}{whole}.{fraction}")
}

fn count(n: f64, style: usize) -> String {
    let words =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    words
        .get(n as usize)
        .filter(|_| style % 2 == 1)
        .map_or(n.to_string(), |word| (*word).to_owned())
}

/// A citation of `fact` as if it were off by `error`.
fn citation(fact: &Fact, error: f64, places: usize, style: usize) -> String {
    let (x, second) = (fact.value + error, fact.second.filter(|_| style < 9));
    let plain = decimal(x, places, style);
    let text = match (fact.kind.as_str(), second) {
        ("count", None) => count(x, style),
        ("count", Some(of)) => {
            format!(
                "{}{}{}",
                count(x, style),
                [" of ", "/", " of the "][style % 3],
                count(of, style)
            )
        }
        ("score-range", _) => {
            format!("{plain}{}{:.places$}", [" to ", "–"][style % 2], fact.second.unwrap())
        }
        (kind, _) if kind.ends_with("-range") => {
            format!("{plain} to {}", decimal(fact.second.unwrap(), places, style))
        }
        (_, Some(sd)) => format!("{plain} {} {sd:.places$}", ["±", "+/-"][style % 2]),
        ("money", _) => {
            format!("{}${}", if x < 0.0 { "−" } else { "" }, decimal(x.abs(), places, 0))
        }
        ("ratio", _) => format!("{plain}{}", ["x", "×", " times"][style % 3]),
        ("milliseconds", _) => format!("{plain} ms"),
        ("rate" | "move" | "score", _) if style > 9 => {
            format!("{}%", decimal(x * 100.0, places, style))
        }
        _ => plain,
    };
    format!("It is [{text}](fig:{}).\n\n", fact.key)
}

const CASES: usize = 2000;

/// A document of random citations, each off by one of `errors`.
fn document(errors: &'static [f64]) -> String {
    let one = (prop::sample::select(facts()), prop::sample::select(errors), 3..7usize, 0..12usize);
    let one = one.prop_map(|(fact, error, places, style)| citation(&fact, error, places, style));
    prop::collection::vec(one, CASES)
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current()
        .concat()
}

#[test]
fn a_fact_in_any_style_agrees_with_itself() {
    assert_eq!(Project::example().check(&document(&[0.0])).passes().figures(), [CASES, 0, 0]);
}

#[test]
fn whatever_fixing_writes_agrees_and_a_second_run_changes_nothing() {
    let project = Project::example();
    assert_eq!(project.check(&document(&[1.0, 2.0, 7.0, 1000.0])).errors().len(), CASES);
    let outcome = project.run("check --fix note.md");
    let (mended, left) = (outcome.json["fixed"].as_u64().unwrap() as usize, outcome.errors());
    assert!(mended > CASES / 5 && mended + left.len() == CASES, "{mended} {}", left.len());
    assert!(left.iter().all(|error| error["help"].to_string().contains("leaves this figure")));
    let fixed = project.read("note.md");
    assert_eq!(project.run("check --fix note.md").json["fixed"], 0);
    assert_eq!(project.read("note.md"), fixed);
}
