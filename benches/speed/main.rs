//! Times driftpress on simulated archives: `cargo bench --bench speed -- [ARCHIVE…]`.
//!
//! An archive is a number of receipts, `large` for 200 of 4 MB, or `growth` for projects of other
//! shapes, each at two sizes. `DRIFTPRESS` may name another binary to measure. It needs GNU `time`, and at 10,000 receipts `hugo` and `openssl`, on the PATH.
//! It works in `TMPDIR`, and needs about 15 GB there.

mod growth;
mod hugo;
mod job;
mod serve;
mod targets;

use std::error::Error;
use std::path::{Path, PathBuf};

use simulator::bulk::{self, Shape};

use self::job::{Job, Timing};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The size that the targets are set for, and the only one at which other programs are timed.
const TARGET_SIZE: usize = 10_000;
const ROUNDS: usize = 3;
const ALL: [&str; 5] = ["1000", "10000", "large", "100000", "growth"];

fn binary() -> Result<PathBuf> {
    let named = std::env::var_os("DRIFTPRESS");
    Ok(std::path::absolute(named.unwrap_or(env!("CARGO_BIN_EXE_driftpress").into()))?)
}

#[derive(Clone, Copy, PartialEq)]
struct Archive {
    shape: Shape,
    receipts: usize,
}

impl Archive {
    fn judged(receipts: usize) -> Self {
        Self { shape: Shape::Judged, receipts }
    }

    fn parse(word: &str) -> Result<Self> {
        if word == "large" {
            return Ok(Self { shape: Shape::Tested, receipts: 200 });
        }
        Ok(Self::judged(word.parse().map_err(|_| format!("{word} is not a number or `large`"))?))
    }

    fn name(self) -> String {
        match self.shape {
            Shape::Judged => self.receipts.to_string(),
            Shape::Tested => format!("{} of 4 MB", self.receipts),
        }
    }
}

fn measure(root: &Path, archive: Archive) -> Result<Vec<Timing>> {
    let has_targets = archive == Archive::judged(TARGET_SIZE);
    let reports = archive.receipts.div_ceil(bulk::RECEIPTS_PER_REPORT);
    bulk::project(root, archive.shape, reports, |id, receipts| {
        if has_targets { hugo::add_report(&root.join("hugo"), id, receipts) } else { Ok(()) }
    })?;
    let mut jobs = vec![Job::Build, Job::Check];
    // A larger archive is only there to show how the user time grows, which one run does.
    let is_huge = archive.receipts > TARGET_SIZE;
    if !is_huge {
        jobs.extend([Job::Rebuild, Job::Hashing]);
    }
    if has_targets {
        hugo::add_layouts(&root.join("hugo"))?;
        jobs.push(Job::Hugo);
    }
    let mut timings: Vec<_> = jobs.into_iter().map(|job| Timing::new(archive, job)).collect();
    // In turns, so that a slow spell of the machine falls on all of them.
    for _ in 0..if is_huge { 1 } else { ROUNDS } {
        timings.iter_mut().try_for_each(|timing| timing.run(root))?;
    }
    if !is_huge {
        let mut serve = Timing::new(archive, Job::Serve);
        serve.run(root)?;
        timings.push(serve);
    }
    Ok(timings)
}

fn main() -> Result<()> {
    let mut words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() {
        words = ALL.map(str::to_owned).into();
    }
    let wants_growth = words.extract_if(.., |word| word == "growth").count() > 0;
    let archives: Vec<_> = words.iter().map(|word| Archive::parse(word)).collect::<Result<_>>()?;
    let scratch = tempfile::tempdir()?;
    let mut timings = Vec::new();
    println!("{}", Timing::HEADER);
    for (place, archive) in archives.into_iter().enumerate() {
        for timing in measure(&scratch.path().join(place.to_string()), archive)? {
            println!("{}", timing.row());
            timings.push(timing);
        }
    }
    targets::print(&timings);
    if wants_growth { growth::print(scratch.path()) } else { Ok(()) }
}
