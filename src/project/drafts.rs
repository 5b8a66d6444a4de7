//! Which receipts only drafts read. They stay off the site until a finished report reads them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::front_matter::FrontMatter;
use super::toml_text::Several;
use super::{Content, Project};
use crate::diagnostic::{Code, Diagnostic};
use crate::globs::Globs;
use crate::receipt::{Archive, FileKind, Receipt};
use crate::source::Source;

const CODE: Code = Code::InvalidReport;

/// As much of a report's settings as says what it reads. The rest of a draft's may be unfinished.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ReportInputs {
    column: Vec<Input>,
    figure: Vec<Input>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    #[serde(alias = "file")]
    files: Option<Several>,
    model: Option<String>,
    skills: Option<Vec<String>>,
    except: Vec<String>,
}

impl Input {
    fn keeps(&self, receipt: &Receipt) -> bool {
        let is_among = |names: &Vec<String>| names.iter().any(|name| receipt.is_named(name));
        self.model.as_ref().is_none_or(|model| *model == receipt.model)
            && self.skills.as_ref().is_none_or(is_among)
            && !is_among(&self.except)
    }
}

/// The hashes of the receipts that a draft reads, and no finished report does.
pub fn read_only_by_drafts(
    content: &Content,
    project: &Project,
    archive: &Archive,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeSet<String> {
    let mut hashes = BTreeSet::new();
    for id in content.drafts.iter().cloned().chain(draft_folders(project)) {
        let (folder, path) = (&project.reports, format!("{id}/index.md"));
        let source = Source::read(&folder.path.join(&path), folder.name.join(&path), CODE);
        match source.and_then(|source| read_by(&source, archive)) {
            Ok(read) => hashes.extend(read),
            Err(error) => diagnostics
                .push(error.note("a draft's settings are read to keep its receipts off the site")),
        }
    }
    for report in &content.reports {
        if !hashes.is_empty() {
            for hash in read_by(&report.page.source, archive).unwrap_or_default() {
                hashes.remove(&hash);
            }
        }
    }
    hashes
}

/// The reports that were left out for their folder's name.
fn draft_folders(project: &Project) -> BTreeSet<String> {
    if project.selection.drafts {
        return BTreeSet::new();
    }
    let entries = std::fs::read_dir(&project.reports.path).into_iter().flatten().flatten();
    let reports = entries.filter(|entry| entry.path().join("index.md").is_file());
    let names = reports.filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(|name| name.ends_with("-draft")).collect()
}

fn read_by(report: &Source, archive: &Archive) -> Result<Vec<String>, Diagnostic> {
    let inputs: ReportInputs = FrontMatter::of_page(report, CODE)?.unwrap_or_default().settings;
    let mut hashes = Vec::new();
    for input in inputs.column.iter().chain(&inputs.figure) {
        for glob in input.files.iter().flat_map(Several::as_slice) {
            // What is no glob reads nothing.
            let globs = Globs::try_from(vec![glob.clone()]).unwrap_or_default();
            let start = glob.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
            for (path, kind) in archive.files_under(start.trim_start_matches("./")) {
                if let FileKind::Receipt(receipt) = kind
                    && globs.matches(path)
                    && input.keeps(receipt)
                {
                    hashes.push(receipt.hash.clone());
                }
            }
        }
    }
    Ok(hashes)
}
