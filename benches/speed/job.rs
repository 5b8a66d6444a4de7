//! The commands that are timed, and what their runs took.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::{Archive, Result, binary, serve};

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Build,
    Check,
    Rebuild,
    Serve,
    Hugo,
    Hashing,
}

/// A job that is one shell command.
struct Script {
    text: &'static str,
    /// The folders that it reads.
    reads: &'static str,
    /// A folder to move out of the way before each run.
    fresh: Option<&'static str>,
}

impl Job {
    fn name(self) -> &'static str {
        match self {
            Self::Build => "`build`",
            Self::Check => "`check`",
            Self::Rebuild => "`build` again, with nothing changed",
            Self::Serve => "`serve`, from saving an essay to its new page",
            Self::Hugo => "Hugo",
            Self::Hashing => "`cat \\| openssl sha256`",
        }
    }

    fn script(self) -> Option<Script> {
        let plain = |text| Script { text, reads: "receipts reports", fresh: None };
        Some(match self {
            Self::Build => {
                Script { fresh: Some("site"), ..plain(r#""$DRIFTPRESS" build --quiet"#) }
            }
            Self::Check => plain(r#""$DRIFTPRESS" check --quiet"#),
            Self::Rebuild => Script {
                reads: "receipts reports site",
                ..plain(r#""$DRIFTPRESS" build --format json | grep -q '"removed":0,"written":0'"#)
            },
            Self::Hugo => Script {
                text: "hugo --quiet --source hugo",
                reads: "hugo/content",
                fresh: Some("hugo/public"),
            },
            Self::Hashing => {
                plain("find receipts -name '*.json' -print0 | xargs -0 cat | openssl sha256")
            }
            Self::Serve => return None,
        })
    }
}

pub struct Timing {
    pub archive: Archive,
    pub job: Job,
    /// Each run's time by the clock, in order of length.
    seconds: Vec<f64>,
    /// The least time in user mode, over all cores.
    pub user_seconds: Option<f64>,
    pub mebibytes: Option<f64>,
}

impl Timing {
    pub const HEADER: &str = "| receipts | command | median s | range s | least user s | peak MiB |\n\
                              |--:|---|--:|--:|--:|--:|";

    pub fn new(archive: Archive, job: Job) -> Self {
        Self { archive, job, seconds: Vec::new(), user_seconds: None, mebibytes: None }
    }

    pub fn run(&mut self, root: &Path) -> Result<()> {
        match self.job.script() {
            Some(script) => self.run_script(&script, root)?,
            None => self.seconds.extend(serve::seconds(root)?),
        }
        self.seconds.sort_by(f64::total_cmp);
        Ok(())
    }

    fn run_script(&mut self, script: &Script, root: &Path) -> Result<()> {
        if let Some(folder) = script.fresh.map(|name| root.join(name))
            && folder.exists()
        {
            // Not removed: ext4 is slow to make files for a while after many were deleted.
            fs::rename(&folder, folder.with_extension(self.seconds.len().to_string()))?;
        }
        // Every run starts with nothing left to write, and with what it reads in the page cache.
        let warm = format!("sync; find {} -type f -exec cat {{}} + >/dev/null", script.reads);
        Command::new("sh").args(["-c", &warm]).current_dir(root).status()?;
        let mut command = Command::new("time");
        command.args(["-f", "%U %M", "-o", "usage", "sh", "-c", script.text]).current_dir(root);
        command.env("DRIFTPRESS", binary()?).env("DRIFTPRESS_CACHE", root.join("cache"));
        let start = Instant::now();
        let output = command.output()?;
        self.seconds.push(start.elapsed().as_secs_f64());
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{}: {said}", self.job.name()).into());
        }
        let usage = fs::read_to_string(root.join("usage"))?;
        let (user, kibibytes) = usage.trim().split_once(' ').ok_or("`time` is not GNU time")?;
        let (user, mebibytes) = (user.parse::<f64>()?, kibibytes.parse::<f64>()? / 1024.0);
        self.user_seconds = Some(user.min(self.user_seconds.unwrap_or(user)));
        self.mebibytes = Some(mebibytes.max(self.mebibytes.unwrap_or(mebibytes)));
        Ok(())
    }

    pub fn median(&self) -> f64 {
        self.seconds[self.seconds.len() / 2]
    }

    pub fn row(&self) -> String {
        let cells = [
            self.archive.name(),
            self.job.name().to_owned(),
            format!("{:.2}", self.median()),
            format!("{:.2}–{:.2}", self.seconds[0], self.seconds[self.seconds.len() - 1]),
            self.user_seconds.map(|seconds| format!("{seconds:.2}")).unwrap_or_default(),
            self.mebibytes.map(|mebibytes| format!("{mebibytes:.0}")).unwrap_or_default(),
        ];
        format!("| {} |", cells.join(" | "))
    }
}
