//! The figures of the thirteen reports, as the Driftproof maintainer measured them.
//!
//! Each file of `published/` has tables with an empty line between them. A fact's key is the
//! table's corner, its row and its column (`.` for none). `-` is no fact, and `?` is not known.

use super::{project, text};
use crate::support::{REPOSITORY, tree};

/// Whether a fact is the expected one, to as many parts and places as that has.
fn agrees(expected: &str, actual: &str) -> bool {
    let mut actual = actual.split(['±', '/']);
    expected.split(['±', '/']).all(|expected| {
        let actual = actual.next().unwrap_or_default();
        let places = expected.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        match (expected.parse::<f64>(), actual.parse::<f64>()) {
            (Ok(a), Ok(b)) if places == 0 => a == b,
            (Ok(a), Ok(b)) => (a - b).abs() <= 0.5 * 0.1f64.powi(places as i32) + 1e-12,
            _ => expected == actual,
        }
    })
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn all_45_published_tallies_reproduce() {
    let (facts, table) = (project().facts(), text("published-tallies.tsv"));
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 45);
    for (key, value) in rows {
        assert_eq!(facts.fact(key), value.replace('\t', "/"), "{key}");
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_row_of_every_report_reproduces() {
    let (facts, files) =
        (project().facts(), tree(format!("{REPOSITORY}/tests/suite/real/published")));
    let (mut compared, mut wrong) = (0, Vec::new());
    for table in files.values().flat_map(|bytes| str::from_utf8(bytes).unwrap().split("\n\n")) {
        let rows: Vec<Vec<&str>> =
            table.lines().map(|row| row.split_whitespace().collect()).collect();
        for row in &rows[1..] {
            for (column, expected) in
                rows[0].iter().zip(row).skip(1).filter(|(_, cell)| **cell != "?")
            {
                let key = format!("{}/{}/{column}", rows[0][0], row[0]).replace("/.", "");
                compared += 1;
                if !agrees(expected, &facts.fact(&key)) {
                    wrong.push(format!("{key} is {}, not {expected}", facts.fact(&key)));
                }
            }
        }
    }
    println!("{compared} figures compared");
    assert_eq!((files.len(), wrong), (13, Vec::new()));
}
