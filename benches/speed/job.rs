//! The commands that are timed, and what a run took.

use std::fs;
use std::process::Command;

use crate::project::{Project, binary, succeed};
use crate::{Result, servers};

/// A round runs them in this order, and leaves the sources as it found them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Build,
    Rebuild,
    Check,
    Verify,
    Facts,
    Explain,
    Cite,
    New,
    Publish,
    Amend,
    Diff,
    Serve,
    Lsp,
    Hashing,
    Hugo,
}

#[derive(Debug, Clone, Copy)]
pub struct Usage {
    /// By the clock.
    pub seconds: f64,
    /// Outside the kernel, over all cores.
    pub user_seconds: f64,
    pub mebibytes: f64,
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Usage {
    pub fn typical(runs: &[Self]) -> Self {
        Self {
            seconds: median(runs.iter().map(|run| run.seconds)),
            user_seconds: runs.iter().map(|run| run.user_seconds).sum::<f64>() / runs.len() as f64,
            mebibytes: median(runs.iter().map(|run| run.mebibytes)),
        }
    }
}

impl Job {
    #[rustfmt::skip]
    pub const OWN: [Self; 13] = [
        Self::Build, Self::Rebuild, Self::Check, Self::Verify, Self::Facts, Self::Explain, Self::Cite,
        Self::New, Self::Publish, Self::Amend, Self::Diff, Self::Serve, Self::Lsp,
    ];
    pub const RIVALS: [Self; 2] = [Self::Hashing, Self::Hugo];

    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "`build`",
            Self::Rebuild => "`build`, one essay changed",
            Self::Check => "`check`",
            Self::Verify => "`verify`",
            Self::Facts => "`facts`",
            Self::Explain => "`explain`",
            Self::Cite => "`cite`",
            Self::New => "`new`",
            Self::Publish => "`publish`",
            Self::Amend => "`amend`",
            Self::Diff => "`diff`",
            Self::Serve => "`serve`, a save",
            Self::Lsp => "`lsp`, a keystroke",
            Self::Hashing => "the hashing",
            Self::Hugo => "Hugo",
        }
    }

    pub fn run(self, project: &Project, round: usize) -> Result<Usage> {
        let Project { root, report, key, evidence, .. } = project;
        let own = |arguments: &str| time(project, &format!("\"$DRIFTPRESS\" {arguments}"));
        let (essay, page) = (project.essay_file(), format!("reports/{report}/index.md"));
        // Not removed: ext4 is slow to make files for a while after many were deleted.
        let set_aside = |name: &str| {
            fs::rename(root.join(name), root.join(format!("{name}-{round}"))).ok();
        };
        // Nothing is left to write, and what will be read is in the page cache.
        let settle = |folders: &str| {
            let script = format!("sync; find {folders} -type f -exec cat {{}} + >/dev/null");
            succeed(Command::new("sh").args(["-c", &script]).current_dir(root))
        };
        match self {
            Self::Build => {
                set_aside("site");
                settle("receipts reports")?;
                own("build")
            }
            Self::Rebuild => {
                settle("site")?;
                project.with_paragraph(&essay, "A further thought.", || own("build"))
            }
            Self::Check => own("check"),
            // It fails where there is no receipt, having read the rest.
            Self::Verify => own("verify 2>&1 | grep -c 'passed over'"),
            Self::Facts => own("facts"),
            Self::Explain => own(&format!("explain {key}")),
            Self::Cite => {
                let unchecked = format!("For Report {report}, remember 0.3 and 10.");
                project.with_paragraph(&essay, &unchecked, || own("cite --no-strict"))
            }
            Self::New => own(&format!("new next receipts/{evidence}")),
            Self::Publish => {
                let usage = own("publish next");
                fs::remove_dir_all(root.join("reports/next"))?;
                usage
            }
            Self::Amend => project.with_paragraph(&page, "A correction.", || {
                let usage = own(&format!("amend {report} --version 9.0 --note Corrected."))?;
                for end in ["tsv", "md"] {
                    fs::remove_file(root.join(format!("reports/{report}/published/v9.0.{end}")))?;
                }
                Ok(usage)
            }),
            Self::Diff => project.with_paragraph(&page, "A correction.", || own("diff")),
            Self::Serve => servers::saves(project),
            Self::Lsp => servers::keystrokes(project),
            Self::Hashing => time(
                project,
                "find receipts -name '*.json' -print0 | xargs -0 cat | openssl sha256",
            ),
            Self::Hugo => {
                set_aside("hugo/public");
                settle("hugo/content")?;
                time(project, "hugo --quiet --source hugo")
            }
        }
    }
}

/// Bash's `time` gives milliseconds, and GNU's the memory.
fn time(project: &Project, script: &str) -> Result<Usage> {
    let script =
        format!("TIMEFORMAT='%3R %3U'; {{ time {{ {script}; }} >/dev/null 2>&3; }} 3>&2 2>times");
    let mut command = Command::new("time");
    command.args(["-f", "%M", "-o", "memory", "bash", "-c", &script]).current_dir(&project.root);
    command.env("DRIFTPRESS", binary()?).env("DRIFTPRESS_CACHE", project.root.join("cache"));
    succeed(command.env("LC_ALL", "C"))?;
    let read = |name| fs::read_to_string(project.root.join(name));
    let (times, memory) = (read("times")?, read("memory")?);
    let (seconds, user) = times.trim().split_once(' ').ok_or("bash gave no times")?;
    let mebibytes = memory.trim().parse::<f64>()? / 1024.0;
    Ok(Usage { seconds: seconds.parse()?, user_seconds: user.parse()?, mebibytes })
}
