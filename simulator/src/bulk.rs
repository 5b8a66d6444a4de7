//! Projects of any size, for measuring.

use std::path::Path;
use std::{io, thread};

use serde_json::{Value, json};

use crate::{Arm, Case, Later, Noise, Run, pretty, seal, write};

const RECEIPTS_PER_REPORT: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Receipts of 20 KB: 7 cases in 2 arms, each one answer that a judge scored 5 times.
    Judged,
    /// Receipts of 4 MB: 20 cases in 3 arms, each 3 answers with the result of every test.
    Tested,
}

/// Writes so many receipts into a project, and their reports.
pub fn reports(root: &Path, shape: Shape, receipts: usize) -> io::Result<()> {
    let reports = receipts.div_ceil(RECEIPTS_PER_REPORT);
    let threads = thread::available_parallelism()?.get();
    let write_share = |first: usize| {
        (first..=reports).step_by(threads).try_for_each(|number| write_report(root, shape, number))
    };
    thread::scope(|scope| {
        let write_share = &write_share;
        let shares: Vec<_> =
            (1..=threads).map(|first| scope.spawn(move || write_share(first))).collect();
        shares.into_iter().try_for_each(|share| share.join().expect("no thread panics"))
    })
}

fn write_report(root: &Path, shape: Shape, number: usize) -> io::Result<()> {
    let id = format!("{number:05}");
    let noise = &mut Noise::new(&format!("bulk {number}"));
    for skill in 0..RECEIPTS_PER_REPORT / 2 {
        let skill = format!("simulated-skill-{}", (number * 7 + skill) % 200);
        let worths: Vec<f64> = (0..shape.cases()).map(|_| noise.around(0.82, 0.1)).collect();
        for side in ["old", "new"] {
            let receipt = match shape {
                Shape::Judged => judged(&skill, side, &worths, noise),
                Shape::Tested => tested(&skill, side, &worths, noise),
            };
            let name = format!("{skill}__{side}.json");
            write(&root.join(format!("receipts/report-{id}/{name}")), pretty(&receipt))?;
        }
    }
    write(&root.join(format!("reports/{id}/index.md")), shape.page(&id))
}

impl Shape {
    fn cases(self) -> usize {
        match self {
            Self::Judged => 7,
            Self::Tested => 20,
        }
    }

    fn page(self, id: &str) -> String {
        let column = |side| {
            format!("[[column]]\nname = \"{side}\"\nfiles = \"report-{id}/*__{side}.json\"\n")
        };
        let cases = self.cases() * RECEIPTS_PER_REPORT / 2;
        format!(
            "+++\ntitle = \"A simulated release\"\ntype = \"release-drift\"\ndate = 2026-01-12\n\
             rows = 10\n{}{}+++\n\nReport #{id} compares [ten skills](fig:{id}/rows) over \
             [{cases} cases](fig:{id}/cases), and has 0 not measured.\n",
            column("old"),
            column("new"),
        )
    }
}

fn rows(receipt: &mut Value) -> impl Iterator<Item = &mut Value> {
    receipt["results"]["cases"].as_array_mut().into_iter().flatten()
}

fn judged(skill: &str, side: &str, worths: &[f64], noise: &mut Noise) -> Value {
    let cases = worths.iter().enumerate().map(|(case, &worth)| {
        // About one case in four separates and few others are apart, as in the most eventful of
        // the published release reports.
        let moves = side == "new" && noise.around(0.0, 1.0) > 0.2;
        let reach = if moves { 0.3 } else { 0.015 };
        let worths = [noise.around(worth - 0.06, 0.15), noise.around(worth, reach)];
        let [baseline, with_skill] = worths.map(|worth| noise.judged(worth));
        Case::new(&format!("simulated-case-with-the-number-{case}"), baseline, with_skill)
    });
    let run = Run::new(skill, &format!("heron-{side}"), cases.collect());
    let mut receipt = Run { sample_hashes: true, ..run }.receipt();
    for (place, row) in rows(&mut receipt).enumerate() {
        row["reason"] = reason(noise).into();
        // A real suite that has checks has about ten of them, on a few of its cases.
        if place < 6 {
            row["checks"] = checks(noise);
        }
        // Without usage a receipt has the size of a published release report's.
        for field in ["usage", "judge_usage"] {
            row.as_object_mut().map(|row| row.remove(field));
        }
    }
    receipt.as_object_mut().map(|receipt| receipt.remove("economics"));
    receipt["schema_version"] = "0.3.1".into();
    seal(&mut receipt);
    receipt
}

fn tested(skill: &str, side: &str, worths: &[f64], noise: &mut Noise) -> Value {
    let mut arm = |worth: f64| {
        let passed = |_| vec![(noise.around(worth, 0.15).min(1.0) * 100.0).round() / 100.0];
        Arm((0..3).map(passed).collect())
    };
    let (mut cases, mut placebo) = (Vec::new(), Vec::new());
    for (case, &worth) in worths.iter().enumerate() {
        cases.push(Case::new(&format!("simulated-task-{case}"), arm(worth - 0.06), arm(worth)));
        placebo.push(arm(worth - 0.06));
    }
    let run = Run { sample_hashes: true, ..Run::new(skill, &format!("heron-{side}"), cases) };
    let mut receipt = Later { placebo, judge_only: Some(Vec::new()), ..Later::new(run) }.receipt();
    for row in rows(&mut receipt) {
        row["reason"] = reason(noise).into();
        for draw in row["generation"]["draws"].as_array_mut().into_iter().flatten() {
            draw["tests"] = tests(draw["mean"].as_f64().unwrap_or_default(), noise);
        }
    }
    seal(&mut receipt);
    receipt
}

/// A judge's reason. Real ones have 90 to 300 characters, and some have characters that JSON or
/// HTML must escape, or that are not ASCII.
fn reason(noise: &mut Noise) -> String {
    const PHRASES: [&str; 12] = [
        "it marks one step as \"optional\"",
        "the summary is in `plain_text` form",
        "the answer doesn't skip the last point",
        "the steps come in the order that was asked for",
        "it covers each point of the rubric in turn",
        "the structure is clear and easy to follow",
        "the example is specific (a path, a flag and a result)",
        "the wording is longer than it needs to be",
        "no claim goes beyond what the task gave",
        "one edge case is named but left unexplained",
        "the ending is thin — it repeats the opening",
        "a list has < 3 items",
    ];
    let length = noise.around(195.0, 105.0) as usize;
    let mut text = "Simulated".to_owned();
    while text.len() < length {
        // The middle of the list is the most likely, so the rarer characters are at its ends.
        text += "; ";
        text += PHRASES[noise.around(6.0, 5.99) as usize];
    }
    text.chars().take(300).collect()
}

fn checks(noise: &mut Noise) -> Value {
    let check =
        |(name, kind)| json!({ "name": name, "kind": kind, "pass": noise.around(0.0, 1.0) < 0.5 });
    [("has-the-simulated-heading", "regex"), ("names-the-simulated-limit", "contains")]
        .map(check)
        .into()
}

/// The results of a hundred tests, of which the share `passed` passed.
fn tests(passed: f64, noise: &mut Noise) -> Value {
    let result = |test: u32| {
        json!({
            "name": format!("simulated test suite > handles the odd input that has the number {test}"),
            "outcome": if f64::from(test) + 0.5 < passed * 100.0 { "passed" } else { "failed" },
            "wall_ms": noise.around(40.0, 35.0).round() as u32,
        })
    };
    (0..100).map(result).collect()
}
