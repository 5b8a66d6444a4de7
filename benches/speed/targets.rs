//! The measured ratios, beside their targets.

use crate::job::{Job, Timing};
use crate::{Archive, TARGET_SIZE};

/// Prints each target that the timings are enough to judge.
pub fn print(timings: &[Timing]) {
    let find = |receipts: usize, job: Job| {
        let archive = Archive::judged(receipts);
        timings.iter().find(|timing| timing.archive == archive && timing.job == job)
    };
    let ratio =
        |job, other| Some(find(TARGET_SIZE, job)?.median() / find(TARGET_SIZE, other)?.median());
    let growth = |from: usize| {
        Some(find(from * 10, Job::Build)?.user_seconds? / find(from, Job::Build)?.user_seconds?)
    };
    let memory = find(TARGET_SIZE, Job::Build).and_then(|timing| timing.mebibytes);
    let targets = [
        ("`build` over Hugo", 0.3, ratio(Job::Build, Job::Hugo)),
        ("peak MiB of `build`", 300.0, memory),
        ("`check` over the hashing", 2.0, ratio(Job::Check, Job::Hashing)),
        ("`build` with nothing changed, over `build`", 0.7, ratio(Job::Rebuild, Job::Build)),
        ("an essay in `serve`, over `build`", 0.1, ratio(Job::Serve, Job::Build)),
        ("user time of `build`, over that for a tenth as many", 12.0, growth(TARGET_SIZE / 10)),
        ("user time of `build` for ten times as many, over it", 12.0, growth(TARGET_SIZE)),
    ];
    println!("\n| at {TARGET_SIZE} receipts | at most | measured | |\n|---|--:|--:|---|");
    for (name, most, measured) in targets {
        let Some(measured) = measured else { continue };
        let places = if most >= 100.0 { 0 } else { 2 };
        let verdict = if measured <= most { "met" } else { "**missed**" };
        println!("| {name} | {most} | {measured:.places$} | {verdict} |");
    }
}
