//! Lets a build take a file from the output folder, if rendering would only make it again.
//!
//! A stamp has one checksum for each file that the last build made: of its path, its contents, and
//! all that it was made from. A file is kept if it has that checksum now. Everything is verified and
//! checked all the same, and so are the links of the pages that are kept.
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
use crate::project::{PageKind, Project};
use crate::receipt::Archive;
use crate::render::{PlannedFile, Shows, Site};
use crate::source::read_bytes;

/// What is known before anything but the configuration and the archive is loaded.
pub struct Beginning {
    file: PathBuf,
    program: Checksum,
    sources: Checksum,
}

pub struct Stamp {
    beginning: Beginning,
    /// Of all that any file may be made from. Only the bodies of essays and plain pages are left out.
    common: Checksum,
    /// Of the text of every page.
    texts: Checksum,
    /// What the last build saved, in order. Nothing if it had another `common`.
    last: Vec<Checksum>,
}

impl Beginning {
    pub fn of(project: &Project, output: &Path) -> Option<Self> {
        let name = Checksum::of(resolve(output).as_os_str().as_encoded_bytes());
        let file = cache_folder()?.join(name.to_string());
        Some(Self { file, program: program()?, sources: sources(project) })
    }

    pub fn stamp(self, analysis: &Analysis, site: &Site) -> Stamp {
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
        let [front_matter, texts]: [Checksum; 2] = [false, true].map(|with_body| {
            let each = analysis.pages.iter().map(|page| {
                let text = &page.source.text;
                let text = if with_body { text } else { &text[..page.body] };
                Checksum::of_file(page.source.name.as_str(), text.as_bytes())
            });
            each.sum()
        });
        // A body can add files to the site, and a link is written by what is there.
        let paths: Checksum = site.paths().map(|path| Checksum::of(path.as_bytes())).sum();
        let sums = [self.program, self.sources, facts.archive.json_checksum, front_matter, paths];
        let common = Checksum::of(format!("{:?}", (sums, settings, evidence)).as_bytes());

        let saved = fs::read(&self.file).unwrap_or_default();
        let last = saved.strip_prefix(&common.to_bytes()).unwrap_or_default().as_chunks().0;
        let last = last.iter().map(|bytes| Checksum::from_bytes(*bytes)).collect();
        Stamp { beginning: self, common, texts, last }
    }
}

impl Stamp {
    /// What stands for a file with these contents, made from the inputs as they are now.
    pub fn entry(&self, file: &PlannedFile, contents: &[u8]) -> Checksum {
        let shown = match file.shows() {
            Shows::NoBody => Checksum::default(),
            Shows::BodyOf(page) => Checksum::of(page.source.text.as_bytes()),
            Shows::AnyBody => self.texts,
        };
        let parts = [self.common, shown, Checksum::of_file(file.path(), contents)];
        Checksum::of(parts.map(Checksum::to_bytes).as_flattened())
    }

    /// The contents that `read` gives and their entry, if they are what rendering would give.
    pub fn kept(
        &self,
        file: &PlannedFile,
        read: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<(Vec<u8>, Checksum)> {
        let contents = self.last.first().and_then(|_| read())?;
        let entry = self.entry(file, &contents);
        self.last.binary_search(&entry).is_ok().then_some((contents, entry))
    }

    pub fn save(&self, project: &Project, mut entries: Vec<Checksum>) {
        entries.sort_unstable();
        // If a source was saved during the build, there is no telling which text the site has.
        if entries == self.last || sources(project) != self.beginning.sources {
            return;
        }
        let bytes =
            Vec::from_iter([self.common].into_iter().chain(entries).map(Checksum::to_bytes));
        let file = &self.beginning.file;
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder).and_then(|()| fs::write(file, bytes.as_flattened())).ok();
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

/// The checksum of every source file but the archive's JSON, essays and plain pages. Those count
/// as they were loaded.
fn sources(project: &Project) -> Checksum {
    let is_no_prose = |path: &str| PageKind::of_source(path).is_none_or(|it| it.report().is_some());
    let with_hidden = |folder| Walk { hidden: true, ..project.walk(folder) };
    [
        files(&project.walk_receipts(), |path| !Archive::reads(path)),
        files(&project.walk(&project.reports), is_no_prose),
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
