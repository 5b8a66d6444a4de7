//! Times every command on each kind of project, at two sizes: `cargo bench --bench speed -- [KIND…]`.
//!
//! `docs/speed.md` has the kinds, the method and what it needs.

mod hugo;
mod job;
mod kinds;
mod project;
mod servers;
mod tables;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use self::job::{Job, Usage};
use self::kinds::{KINDS, Kind, RECEIPTS};
use self::project::Project;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What each job took on one project.
type Timings = BTreeMap<Job, Usage>;

/// The kernel only samples user time, so short runs need more rounds.
const ROUNDS_IF_USUAL: usize = 9;
const ROUNDS_IF_LARGE: usize = 3;

fn measure(project: &Project, jobs: &[Job], rounds: usize) -> Result<Timings> {
    eprintln!("timing {}", project.root.display());
    let mut runs: BTreeMap<Job, Vec<Usage>> = BTreeMap::new();
    // In turns, so that a slow spell of the machine falls on all of them.
    for round in 0..rounds {
        // One run of `serve` builds the site four times.
        for &job in jobs.iter().filter(|job| round == 0 || **job != Job::Serve) {
            runs.entry(job).or_default().push(job.run(project, round)?);
        }
    }
    Ok(runs.into_iter().map(|(job, runs)| (job, Usage::typical(&runs))).collect())
}

/// At its usual size, and at ten times that.
fn measure_kind(kind: &Kind, scratch: &Path) -> Result<[Timings; 2]> {
    let at = |size: usize, rounds| {
        let project = kind.project(&scratch.join(format!("{}-{size}", kind.name)), size)?;
        let has_rivals = kind.name == RECEIPTS && size > kind.size;
        if has_rivals {
            hugo::mirror(&project.root)?;
        }
        let rivals = if has_rivals { &Job::RIVALS[..] } else { &[] };
        measure(&project, &[&Job::OWN, rivals].concat(), rounds)
    };
    Ok([at(kind.size, ROUNDS_IF_USUAL)?, at(kind.size * 10, ROUNDS_IF_LARGE)?])
}

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = Vec::from_iter(KINDS.iter().map(|kind| kind.name).chain(["real", "huge"]));
    if let Some(word) = words.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("{word} is not one of {}", names.join(", ")).into());
    }
    let is_named = |name: &str| words.iter().any(|word| word == name);
    let is_wanted = |name: &str| words.is_empty() || is_named(name);
    let temporary = tempfile::tempdir()?;
    let scratch = std::env::var_os("KEEP").map_or(temporary.path().to_owned(), PathBuf::from);

    let mut real = None;
    if let Some(archive) = std::env::var_os("DRIFTPROOF").filter(|_| is_wanted("real")) {
        let project = Project::real(&scratch.join("real"), archive.as_ref())?;
        real = Some(measure(&project, &Job::OWN, ROUNDS_IF_USUAL)?);
    }
    let mut kinds = Vec::new();
    for kind in KINDS.iter().filter(|kind| is_wanted(kind.name)) {
        kinds.push((kind, measure_kind(kind, &scratch)?));
    }
    tables::print(&kinds, real.as_ref());
    if is_named("huge") {
        let project = KINDS[0].project(&scratch.join("huge"), 100_000)?;
        for job in [Job::Check, Job::Build] {
            println!("100,000 receipts, {}: {:.2?}", job.name(), job.run(&project, 0)?);
        }
    }
    Ok(())
}
