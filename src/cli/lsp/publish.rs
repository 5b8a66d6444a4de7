//! The diagnostics that the editor shows: of each open text as typed, and of every other file as saved.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use serde_json::{Value, json};
use url::Url;

use super::document::Document;
use super::workspace::{Place, Workspace};
use crate::check::Texts;
use crate::diagnostic::{Diagnostic, FileName, Hint, Severity};
use crate::files::resolve;
use crate::project::CONFIG_FILE;
use crate::prose::Asked;

/// The most that are shown for one file.
const MOST: usize = 1000;

#[derive(Default)]
pub struct Published {
    /// The files that the editor has diagnostics for.
    shown: BTreeSet<String>,
    /// The open texts that have changed since.
    typed: BTreeSet<String>,
    is_all_outdated: bool,
}

/// `range` is where it stands.
fn as_json(found: &Diagnostic, range: Value) -> Value {
    let severity = match found.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let lines = [&*found.message].into_iter().chain(found.hints.iter().filter_map(Hint::text));
    let message = Vec::from_iter(lines).join("\n");
    json!({ "range": range, "severity": severity, "code": found.code, "source": "driftpress", "message": message })
}

/// For a file whose text is not at hand.
fn as_saved(found: &Diagnostic) -> Value {
    let (line, start, length) = found.position().map_or((0, 0, 0), |at| {
        (at.line - 1, at.column - 1, at.excerpt[at.highlight.clone()].chars().count())
    });
    let [start, end] = [start, start + length].map(|it| json!({ "line": line, "character": it }));
    as_json(found, json!({ "start": start, "end": end }))
}

/// The real path of a diagnostic's file. One with no file is the configuration's.
fn path_of(found: &Diagnostic, place: &Place) -> PathBuf {
    resolve(&match found.file() {
        Some(FileName::AsTyped(path)) => path.into(),
        Some(FileName::InProject(name)) => place.root.join(name),
        None => place.root.join(CONFIG_FILE),
    })
}

fn of_typed(document: &Document, workspace: &Workspace, texts: &Texts) -> Vec<Value> {
    let checked = document.check(texts, Asked::Nothing).map(|it| it.findings);
    let mut found =
        checked.map_or_else(|error| vec![error], |it| [it.diagnostics, it.blocked].concat());
    // What only a check of the whole project finds, such as a broken link, holds until the text changes.
    let mut pages = texts.analysis.pages.iter().map(|page| &page.source);
    if let Some(saved) = pages
        .find(|it| it.text == document.source.text && resolve(&it.path) == document.source.path)
    {
        found = workspace
            .diagnostics
            .iter()
            .filter(|it| it.file() == Some(&saved.name))
            .cloned()
            .collect();
    }
    let placed = |it: &Diagnostic| {
        as_json(it, document.range(&it.position().map_or(0..0, |at| at.span.clone())))
    };
    found.iter().take(MOST).map(placed).collect()
}

impl Published {
    pub fn mark(&mut self, uri: &str) {
        self.typed.insert(uri.to_owned());
    }

    pub fn mark_all(&mut self) {
        self.is_all_outdated = true;
    }

    /// The parameters of each notification that brings the editor up to date.
    pub fn notifications(
        &mut self,
        documents: &HashMap<String, Document>,
        workspaces: &HashMap<Place, Workspace>,
    ) -> Vec<Value> {
        let (typed, is_all) =
            (std::mem::take(&mut self.typed), std::mem::take(&mut self.is_all_outdated));
        let mut files: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        if is_all {
            files.extend(self.shown.iter().map(|uri| (uri.clone(), Vec::new())));
            let is_shown = |place: &Place| {
                !place.drafts || !workspaces.contains_key(&Place { drafts: false, ..place.clone() })
            };
            for (place, workspace) in workspaces.iter().filter(|(place, _)| is_shown(place)) {
                for group in workspace.diagnostics.chunk_by(|a, b| a.file() == b.file()) {
                    let path = path_of(&group[0], place);
                    let is_open = documents.values().any(|it| it.source.path == path);
                    if let Some(uri) = Url::from_file_path(path).ok().filter(|_| !is_open) {
                        files
                            .entry(uri.into())
                            .or_default()
                            .extend(group.iter().take(MOST).map(as_saved));
                    }
                }
            }
        }
        for document in documents.values().filter(|it| is_all || typed.contains(&it.uri)) {
            let workspace = workspaces.get(&document.place);
            let found =
                workspace.and_then(|it| it.with_texts(|texts| of_typed(document, it, texts)));
            files.insert(document.uri.clone(), found.unwrap_or_default());
        }
        let notify = |(uri, found): (String, Vec<Value>)| {
            match found.is_empty() {
                true => self.shown.remove(&uri),
                false => self.shown.insert(uri.clone()),
            };
            let mut params = json!({ "uri": uri, "diagnostics": found });
            if let Some(version) = documents.get(&uri).and_then(|it| it.version) {
                params["version"] = version.into();
            }
            params
        };
        // Two spellings of one address are one file to the editor, so what is cleared goes first.
        let (cleared, shown): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(_, found)| found.is_empty());
        cleared.into_iter().chain(shown).map(notify).collect()
    }
}
