//! Lets a build skip rendering when it would only make the files that are there already.
//!
//! A stamp is one line with two checksums: of everything that a site was made from, and of the
//! files that this gave. If a later build has the same first, and finds the second in the output
//! folder, it has nothing to render. It verifies and checks all the same.
//!
//! There is one stamp for each output folder, in the user's cache and not in the project, so that
//! it is never committed or deployed. A stamp that cannot be read or saved only costs time.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use rayon::prelude::*;

use crate::analysis::Analysis;
use crate::checksum::Checksum;
use crate::files::{Walk, resolve};
use crate::project::Project;
use crate::receipt::Archive;
use crate::source::read_bytes;

pub struct Stamp {
    file: PathBuf,
    program: Checksum,
    /// What [`sources`] gave before anything was loaded.
    sources: Checksum,
}

impl Stamp {
    /// Call before anything but the configuration and the archive is loaded.
    pub fn begin(project: &Project, output: &Path) -> Option<Self> {
        let name = Checksum::of(resolve(output).as_os_str().as_encoded_bytes());
        let file = cache_folder()?.join(name.to_string());
        Some(Self { file, program: program()?, sources: sources(project) })
    }

    /// The checksum of the site that these very inputs gave, if they were the last to be built.
    pub fn site(&self, analysis: &Analysis) -> Option<Checksum> {
        let line = fs::read_to_string(&self.file).ok()?;
        let (inputs, site) = line.trim_end().split_once(' ')?;
        if inputs.parse() == Ok(self.inputs(analysis)) { site.parse().ok() } else { None }
    }

    pub fn save(&self, analysis: &Analysis, site: Checksum) {
        // If a source was saved during the build, there is no telling which text the site has.
        if sources(&analysis.project) != self.sources {
            return;
        }
        let line = format!("{} {site}\n", self.inputs(analysis));
        let folder = self.file.parent().unwrap_or(&self.file);
        fs::create_dir_all(folder).and_then(|()| fs::write(&self.file, line)).ok();
    }

    fn inputs(&self, analysis: &Analysis) -> Checksum {
        let (project, facts) = (&analysis.project, &analysis.ledger.facts);
        let settings = (
            &project.config_source.text,
            project.config.base_url.as_str(),
            project.config.published_at.is_some(),
            &project.receipts.name,
            project.selection.drafts,
        );
        // A report reads its JSON evidence a second time, after the archive has.
        let evidence: Vec<_> = facts
            .reports
            .values()
            .map(|report| (&report.evidence, &report.evidence_files))
            .collect();
        let all = (self.program, self.sources, facts.archive.json_checksum, settings, evidence);
        Checksum::of(format!("{all:?}").as_bytes())
    }
}

fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("DRIFTPRESS_CACHE") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("driftpress")),
    }
}

/// Tells this binary, with its built-in templates, from any other.
fn program() -> Option<Checksum> {
    let path = std::env::current_exe().ok()?;
    let file = fs::metadata(&path).ok()?;
    let identity = (env!("CARGO_PKG_VERSION"), path, file.len(), file.modified().ok()?);
    Some(Checksum::of(format!("{identity:?}").as_bytes()))
}

/// The checksum of every source file but those of which the archive takes its own.
fn sources(project: &Project) -> Checksum {
    let with_hidden = |folder| Walk { hidden: true, ..project.walk(folder) };
    [
        files(&project.walk_receipts(), |path| !Archive::reads(path)),
        files(&project.walk(&project.reports), |_| true),
        files(&with_hidden(&project.templates), |_| true),
    ]
    .into_iter()
    .sum()
}

fn files(walk: &Walk, wanted: impl Fn(&str) -> bool + Sync) -> Checksum {
    let checksum = |path: &String| {
        let name = walk.name.join(path);
        // A file that cannot be read, such as one over the limit, can be in no site.
        match read_bytes(&walk.folder.join(path), &name) {
            Ok(bytes) => Checksum::of_file(name.as_str(), &bytes),
            Err(_) => Checksum::of(name.as_str().as_bytes()),
        }
    };
    // Loading the project reports what is wrong with the folder.
    let paths = walk.files(&mut Vec::new());
    paths.par_iter().filter(|path| wanted(path)).map(checksum).sum()
}
