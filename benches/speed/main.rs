//! Times driftpress on simulated archives: `cargo bench --bench speed -- [RECEIPTS…]`.
//!
//! Needs GNU `time`, and at 10,000 receipts `hugo` and `openssl`, on the PATH. It works in `TMPDIR`,
//! and needs about 20 GB there for 100,000 receipts.

mod citations;
mod hugo;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use simulator::bulk;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const PEERS_AT: usize = 10_000;
const ROUNDS: usize = 5;
const HASHING: &str = "find receipts -name '*.json' -print0 | xargs -0 cat | openssl sha256";

struct Job {
    name: &'static str,
    script: &'static str,
    /// The folders that it reads.
    reads: &'static str,
    /// A folder to move out of the way before each run.
    fresh: Option<&'static str>,
    seconds: Vec<f64>,
    /// The least time in user mode, over all cores.
    cpu: f64,
    mebibytes: f64,
}

impl Job {
    fn new(name: &'static str, script: &'static str, fresh: Option<&'static str>) -> Self {
        Self {
            name,
            script,
            reads: "receipts reports",
            fresh,
            cpu: f64::MAX,
            seconds: Vec::new(),
            mebibytes: 0.0,
        }
    }

    fn run(&mut self, root: &Path) -> Result<()> {
        if let Some(folder) =
            self.fresh.map(|name| root.join(name)).filter(|folder| folder.exists())
        {
            // Not removed: ext4 is slow to make files for a while after many were deleted.
            fs::rename(&folder, folder.with_extension(self.seconds.len().to_string()))?;
        }
        // Every run starts with nothing left to write, and with what it reads in the page cache.
        let warm = format!("sync; find {} -type f -exec cat {{}} + >/dev/null", self.reads);
        Command::new("sh").args(["-c", &warm]).current_dir(root).status()?;
        let mut command = Command::new("time");
        command.args(["-f", "%U %M", "-o", "peak", "sh", "-c", self.script]).current_dir(root);
        let start = Instant::now();
        let output = command.env("DRIFTPRESS", env!("CARGO_BIN_EXE_driftpress")).output()?;
        self.seconds.push(start.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(
                format!("{}: {}", self.name, String::from_utf8_lossy(&output.stderr)).into()
            );
        }
        let usage = fs::read_to_string(root.join("peak"))?;
        let (cpu, kibibytes) = usage.trim().split_once(' ').ok_or("`time` is not GNU time")?;
        self.cpu = self.cpu.min(cpu.parse()?);
        self.mebibytes = self.mebibytes.max(kibibytes.parse::<f64>()? / 1024.0);
        self.seconds.sort_by(f64::total_cmp);
        Ok(())
    }

    fn median(&self) -> f64 {
        self.seconds[self.seconds.len() / 2]
    }
}

fn measure(root: &Path, receipts: usize) -> Result<Vec<Job>> {
    let peers = receipts == PEERS_AT;
    let reports = receipts.div_ceil(bulk::RECEIPTS_PER_REPORT);
    bulk::project(root, reports, |id, receipts| {
        if peers { hugo::add_report(&root.join("hugo"), id, receipts) } else { Ok(()) }
    })?;
    let rebuild = "$DRIFTPRESS build --format json | grep -q '\"removed\":0,\"written\":0'";
    let mut jobs = vec![
        Job::new("`build`", "$DRIFTPRESS build --quiet", Some("site")),
        Job::new("`check`", "$DRIFTPRESS check --quiet", None),
        Job {
            reads: "receipts reports site",
            ..Job::new("`build` again, writing no file", rebuild, None)
        },
    ];
    if peers {
        hugo::add_layouts(&root.join("hugo"))?;
        let hugo = Job::new("Hugo", "hugo --quiet --source hugo", Some("hugo/public"));
        jobs.push(Job { reads: "hugo/content", ..hugo });
        jobs.push(Job::new("`cat \\| openssl sha256`", HASHING, None));
    }
    // In turns, so that a slow spell of the machine falls on all of them.
    for _ in 0..if receipts > PEERS_AT { 3 } else { ROUNDS } {
        jobs.iter_mut().try_for_each(|job| job.run(root))?;
    }
    Ok(jobs)
}

fn main() -> Result<()> {
    let given: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let (scratch, mut ratios) = (tempfile::tempdir()?, Vec::new());
    let mut smaller: Option<(usize, Vec<Job>)> = None;
    println!("| receipts | command | median s | range s | least user s | peak MiB |");
    println!("|--:|---|--:|--:|--:|--:|");
    for receipts in if given.is_empty() { SIZES.to_vec() } else { given } {
        let jobs = measure(&scratch.path().join(receipts.to_string()), receipts)?;
        for job @ Job { name, seconds, cpu, mebibytes, .. } in &jobs {
            let range = format!("{:.2}–{:.2}", seconds[0], seconds[seconds.len() - 1]);
            println!(
                "| {receipts} | {name} | {:.2} | {range} | {cpu:.2} | {mebibytes:.0} |",
                job.median()
            );
        }
        for (own, peer) in jobs.iter().zip(&jobs[3..]) {
            ratios.push(format!(
                "{} over {}: {:.2}",
                own.name,
                peer.name,
                own.median() / peer.median()
            ));
        }
        if let Some((size, before)) = &smaller {
            ratios.extend(jobs.iter().zip(before).take(2).map(|(now, then)| {
                let (time, memory) = (now.median() / then.median(), now.mebibytes / then.mebibytes);
                format!(
                    "{} from {size} to {receipts}: time × {time:.1}, memory × {memory:.1}",
                    now.name
                )
            }));
        }
        smaller = Some((receipts, jobs));
    }
    let few = citations::seconds(&scratch.path().join("few-citations"), 125)?;
    let many = citations::seconds(&scratch.path().join("many-citations"), 1250)?;
    ratios.push(format!("`check` of 500 citations: {few:.3} s; of 5,000: {many:.3} s"));
    println!("\n{}", ratios.join("\n"));
    Ok(())
}
