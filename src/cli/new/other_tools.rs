//! Finds the JSON files of other tools, and asks each tool's module whether they are its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{New, Scaffold, inspect, promptfoo, quoted, skill_creator};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName};
use crate::evidence::{Evidence, Store};
use crate::files::{Walk, extension, resolve, slashed};
use crate::receipt::{Archive, FileKind};
use crate::source::Source;

/// A JSON file that may be another tool's.
pub struct ResultFile {
    /// Below the folder that was named.
    pub path: String,
    evidence: Arc<Evidence>,
}

impl ResultFile {
    pub fn json(&self) -> &Value {
        self.evidence.json()
    }

    /// A glob that matches it alone, from the folder that was named.
    pub fn pattern(&self) -> String {
        globset::escape(&self.path)
    }
}

/// The JSON files among some of the archive's. One that cannot be read has been reported already.
pub fn read_inside(
    archive: &Archive,
    folder: &str,
    files: &[(String, FileKind)],
) -> Vec<ResultFile> {
    let store = Store::new(archive);
    let paths = files.iter().map(|(path, _)| path).filter(|path| extension(path) == "json");
    paths
        .filter_map(|path| {
            Some(ResultFile {
                path: path[folder.len()..].to_owned(),
                evidence: store.get(path).ok()?,
            })
        })
        .collect()
}

/// One file, or the JSON files of a folder, and the folder that their paths start from.
pub fn read_outside(
    typed: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(PathBuf, Vec<ResultFile>), Diagnostic> {
    let (home, paths) = match typed.parent().zip(typed.file_name()) {
        Some((parent, name)) if !typed.is_dir() => (parent, vec![slashed(Path::new(name))]),
        _ => {
            let walk = Walk {
                folder: typed,
                name: &FileName::typed(typed),
                allowed: &[],
                drafts: true,
                hidden: false,
                ignore: None,
            };
            (typed, walk.files(diagnostics))
        }
    };
    let mut files = Vec::new();
    // What a model wrote in a run is in `outputs`, and need not be sound.
    for path in paths
        .into_iter()
        .filter(|path| extension(path) == "json" && !path.split('/').any(|part| part == "outputs"))
    {
        let place = home.join(&path);
        let source = Source::read(&place, FileName::typed(&place), Code::InvalidEvidence)?;
        files.push(ResultFile { evidence: Arc::new(Evidence::parse(&path, source)?), path });
    }
    Ok((home.to_owned(), files))
}

/// `folder` is where the files are, or will be, below the receipts folder.
pub fn scaffold(
    args: &New,
    folder: &str,
    files: Vec<ResultFile>,
) -> Result<Option<Scaffold>, Fatal> {
    let named = args.folder.as_deref().map(resolve).unwrap_or_default();
    let mut found = skill_creator::scaffold(folder, &files, &named)?;
    if found.is_none() {
        found = inspect::scaffold(folder, &files)?;
    }
    if found.is_none() {
        found = promptfoo::scaffold(folder, &files)?;
    }
    match (&found, args.kind) {
        (Some(scaffold), Some(kind)) if kind != scaffold.kind => Err(Fatal::usage(format!(
            "these files make a `{}` report and not `{kind}`, because {}",
            scaffold.kind, scaffold.why
        ))),
        _ => Ok(found),
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The settings that name a paired report's row and its two arms.
pub fn row_and_arms(skill: &str, [from, to]: [&str; 2]) -> String {
    format!(
        "skill = {}\narms = [{}, {}]  # the difference is the second minus the first\n",
        quoted(skill),
        quoted(from),
        quoted(to)
    )
}

/// A column's mapping, from its settings as TOML.
pub fn mapping(settings: &[(&str, String)]) -> String {
    settings.iter().map(|(name, value)| format!("scores.{name} = {value}\n")).collect()
}

/// A named figure over one file.
pub fn figure(name: &str, description: &str, files: &str, path: &str, aggregate: &str) -> String {
    let [name, description, files, path, aggregate] =
        [name, description, files, path, aggregate].map(quoted);
    format!(
        "\n[[figure]]\nname = {name}\ndescription = {description}\nfiles = {files}\npath = {path}\naggregate = {aggregate}\n"
    )
}
