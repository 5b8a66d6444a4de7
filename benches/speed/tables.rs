//! The results, as Markdown.

use crate::Timings;
use crate::job::{Job, Usage};
use crate::kinds::{Kind, RECEIPTS};

type Measured<'a> = (&'a Kind, [Timings; 2]);

const MOST_GROWTH: f64 = 12.0;

pub fn print(kinds: &[Measured], real: Option<&Timings>) {
    targets(kinds, real);
    let milliseconds = |usage: Usage| format!("{:.0}", (usage.seconds * 1000.0).ceil());
    let of_real = real.map(|real| ("real", Job::OWN.map(|job| milliseconds(real[&job]))));
    let times =
        cells(kinds, |usual, large| format!("{} / {}", milliseconds(usual), milliseconds(large)));
    table("Milliseconds", of_real.into_iter().chain(times).collect());
    let growths = cells(kinds, |usual, large| {
        let marked = |ratio: f64| {
            if ratio > MOST_GROWTH { format!("**{ratio:.1}**") } else { format!("{ratio:.1}") }
        };
        growth(usual, large).map(marked).join(" / ")
    });
    table("Growth of user time / of memory", growths);
    table(
        "Peak MiB at ten times the size",
        cells(kinds, |_, large| format!("{:.0}", large.mebibytes)),
    );
}

fn growth(usual: Usage, large: Usage) -> [f64; 2] {
    [large.user_seconds / usual.user_seconds, large.mebibytes / usual.mebibytes]
}

type Column = (&'static str, [String; Job::OWN.len()]);

fn cells(kinds: &[Measured], cell: impl Fn(Usage, Usage) -> String) -> Vec<Column> {
    let column = |(kind, [usual, large]): &Measured| {
        (kind.name, Job::OWN.map(|job| cell(usual[&job], large[&job])))
    };
    kinds.iter().map(column).collect()
}

fn table(title: &str, columns: Vec<Column>) {
    let names = Vec::from_iter(columns.iter().map(|(name, _)| *name)).join(" | ");
    println!("\n| {title} | {names} |\n|---|{}", "--:|".repeat(columns.len()));
    for (row, job) in Job::OWN.iter().enumerate() {
        let cells = Vec::from_iter(columns.iter().map(|(_, cells)| cells[row].as_str()));
        println!("| {} | {} |", job.name(), cells.join(" | "));
    }
}

/// Prints each target that the timings are enough to judge.
fn targets(kinds: &[Measured], real: Option<&Timings>) {
    println!("| | At most | Measured |\n|---|--:|--:|");
    let row = |name: &str, most: f64, measured: f64| {
        let places = if most >= 100.0 { 0 } else { 2 };
        let measured = if places == 0 { measured.ceil() } else { measured };
        let mark = if measured <= most { "" } else { "**" };
        println!("| {name} | {most} | {mark}{measured:.places$}{mark} |");
    };
    if let Some((_, [_, large])) = kinds.iter().find(|(kind, _)| kind.name == RECEIPTS) {
        for (job, other, most) in [
            (Job::Build, Job::Hugo, 0.3),
            (Job::Check, Job::Hashing, 1.5),
            (Job::Rebuild, Job::Build, 0.4),
        ] {
            let (own, theirs) = (large[&job].seconds, large[&other].seconds);
            let name =
                format!("10,000 receipts: {}, over {} ({theirs:.2} s)", job.name(), other.name());
            row(&name, most, own / theirs);
        }
        row("10,000 receipts: peak MiB of `build`", 300.0, large[&Job::Build].mebibytes);
        row(
            "10,000 receipts: ms from a keystroke to its diagnostics",
            300.0,
            large[&Job::Lsp].seconds * 1000.0,
        );
    }
    if let Some(real) = real {
        row(
            "the real example: ms from a keystroke to its diagnostics",
            100.0,
            real[&Job::Lsp].seconds * 1000.0,
        );
        let slowest = real.values().map(|usage| usage.seconds).fold(0.0, f64::max);
        row("the real example: ms of the slowest command", 500.0, slowest * 1000.0);
    }
    for (place, what) in ["user time", "memory"].into_iter().enumerate() {
        let cells = kinds.iter().flat_map(|(_, [usual, large])| {
            Job::OWN.map(|job| growth(usual[&job], large[&job])[place])
        });
        if let Some(worst) = cells.reduce(f64::max) {
            row(&format!("ten times the input: the greatest growth of {what}"), MOST_GROWTH, worst);
        }
    }
}
