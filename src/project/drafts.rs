//! Which receipts only drafts read. They stay off the site until a finished report reads them.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml::Spanned;

use super::front_matter::FrontMatter;
use super::toml_text::Several;
use super::{Content, Project};
use crate::diagnostic::{Code, Diagnostic};
use crate::globs::Globs;
use crate::receipt::{Archive, FileKind, Receipt};
use crate::source::Source;

const CODE: Code = Code::InvalidReport;
const WHY: &str = "a draft's settings are read to keep its receipts off the site";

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
    files: Option<Spanned<Several>>,
    model: Option<String>,
    skills: Option<Vec<String>>,
    except: Vec<String>,
}

impl Input {
    fn globs(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|files| files.get_ref().as_slice())
    }

    fn matched<'a>(&self, archive: &'a Archive) -> impl Iterator<Item = &'a Receipt> {
        self.globs()
            .flat_map(|glob| files_of(glob, archive))
            .filter_map(|file| Some(&**file.receipt()?))
    }

    /// An error if it has no glob, or one that matches no file. A `*-draft` folder is not read at all.
    fn astray(&self, draft: &Source, archive: &Archive) -> Option<Diagnostic> {
        let Some(files) = &self.files else {
            let message = "a column or a figure of this draft has no `files`";
            return Some(draft.error(CODE, 0..0, message).note(WHY));
        };
        let mut globs = self.globs().filter(|glob| !glob.contains("-draft/"));
        let glob = globs.find(|glob| files_of(glob, archive).next().is_none())?;
        let error = draft.error(Code::NoMatch, files.span(), format!("`{glob}` matches no file"));
        Some(error.note(WHY).help("correct it, or take it out until its files are there"))
    }

    fn keeps(&self, receipt: &Receipt) -> bool {
        let is_among = |names: &Vec<String>| names.iter().any(|name| receipt.is_named(name));
        self.model.as_ref().is_none_or(|model| *model == receipt.model)
            && self.skills.as_ref().is_none_or(is_among)
            && !is_among(&self.except)
    }
}

/// The hashes of the receipts that a draft's globs match, and that no finished report reads.
/// `published` are those that some version was published with.
pub fn read_only_by_drafts<'a>(
    content: &Content,
    project: &Project,
    archive: &'a Archive,
    published: impl Iterator<Item = &'a str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeSet<String> {
    let (mut withheld, mut astray) = (BTreeSet::new(), Vec::new());
    for id in content.drafts.iter().cloned().chain(draft_folders(project)) {
        let (folder, path) = (&project.reports, format!("{id}/index.md"));
        let source = Source::read(&folder.path.join(&path), folder.name.join(&path), CODE);
        match source.and_then(|source| Ok((inputs_of(&source)?, source))) {
            // A draft's filters may be mistyped, so they keep nothing on the site.
            Ok((inputs, source)) => {
                for input in &inputs {
                    withheld.extend(input.matched(archive).map(|receipt| receipt.hash.as_str()));
                    astray.extend(input.astray(&source, archive));
                }
            }
            Err(error) => diagnostics.push(error.note(WHY)),
        }
    }
    if withheld.is_empty() && astray.is_empty() {
        return BTreeSet::new();
    }
    let mut read: BTreeSet<&str> = published.collect();
    for report in &content.reports {
        for input in inputs_of(&report.page.source).unwrap_or_default() {
            let kept = input.matched(archive).filter(|receipt| input.keeps(receipt));
            read.extend(kept.map(|receipt| receipt.hash.as_str()));
        }
    }
    // A glob that names nothing is harmless, unless there is a receipt that it may have meant.
    let unclaimed = archive.files_under("").iter().find(|(_, kind)| {
        kind.receipt().is_some_and(|it| !read.contains(&*it.hash) && !withheld.contains(&*it.hash))
    });
    if let Some((path, _)) = unclaimed {
        let note = format!("no report reads {path}, so it would be published");
        diagnostics.extend(astray.into_iter().map(|error| error.note(note.clone())));
    }
    withheld.difference(&read).map(|hash| (*hash).to_owned()).collect()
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

fn inputs_of(report: &Source) -> Result<Vec<Input>, Diagnostic> {
    let inputs: ReportInputs = FrontMatter::of_page(report, CODE)?.unwrap_or_default().settings;
    Ok(inputs.column.into_iter().chain(inputs.figure).collect())
}

/// The files that a glob names. What is no glob names none.
fn files_of<'a>(glob: &str, archive: &'a Archive) -> impl Iterator<Item = &'a FileKind> + use<'a> {
    let globs = Globs::try_from(vec![glob.to_owned()]).unwrap_or_default();
    let start = glob.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
    let files = archive.files_under(start.trim_start_matches("./")).iter();
    files.filter(move |(path, _)| globs.matches(path)).map(|(_, kind)| kind)
}
