//! Names for systems, such that two are never taken for one.

use std::collections::{BTreeMap, BTreeSet};

use super::Log;
use super::sheet::Sheet;
use crate::diagnostic::Code;
use crate::json::Json;
use crate::text::{distinct, listed};

/// One run of a tool on one system.
pub struct Entrant<'a> {
    pub name: String,
    /// What it was run on. Entrants of one name on different tasks are one system.
    pub task: &'a str,
    /// What it was run with, as `name=value`.
    pub settings: BTreeSet<String>,
}

/// Each member of an object as `name=value`.
pub fn settings<'j>(json: &'j Json) -> impl Iterator<Item = String> + 'j {
    json.members().map(|(name, value)| match value.as_str() {
        Some(text) => format!("{name}={text}"),
        None => format!("{name}={}", value.canonical(None, 0)),
    })
}

/// A name for each. Those that share a name and a task get the settings in which they differ, and
/// failing that their number, in the order given.
pub fn tell_apart(entrants: &[Entrant]) -> Vec<String> {
    let clashes = |names: &[String]| {
        let mut places: BTreeMap<(String, &str), Vec<usize>> = BTreeMap::new();
        for (place, name) in names.iter().enumerate() {
            places.entry((name.clone(), entrants[place].task)).or_default().push(place);
        }
        places.into_values().filter(|places| places.len() > 1).collect::<Vec<_>>()
    };
    let mut names: Vec<String> = entrants.iter().map(|own| own.name.clone()).collect();
    for places in clashes(&names) {
        let is_shared = |it: &String| places.iter().all(|&at| entrants[at].settings.contains(it));
        for &place in &places {
            let own = entrants[place].settings.iter().filter(|it| !is_shared(it));
            // A long value may be a prompt or a key, which no page is to show.
            let own: Vec<&str> = own.map(String::as_str).filter(|it| it.len() <= 40).collect();
            if !own.is_empty() {
                names[place] += &format!(" ({})", own.join(", "));
            }
        }
    }
    for places in clashes(&names) {
        (1..).zip(places).for_each(|(number, place)| names[place] += &format!(" (run {number})"));
    }
    names
}

/// Says which settings were not the same for all systems on a task.
pub fn remark_on_settings(entrants: &[Entrant], sheet: &mut Sheet) {
    for task in distinct(entrants.iter().map(|own| own.task)) {
        let each = || entrants.iter().filter(|own| own.task == task).map(|own| &own.settings);
        let varied = each().flatten().filter(|setting| each().any(|own| !own.contains(*setting)));
        let names = distinct(varied.filter_map(|setting| setting.split('=').next()));
        if !names.is_empty() {
            let summary = "Not all of these were run with the same settings.";
            sheet.remark(Code::ToolCounting, summary, format!("{task}: {}", listed(&names)));
        }
    }
}

/// What an arm's name says of it, in the order in which two are paired.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ArmKind {
    Baseline,
    Other,
    Tested,
}

impl ArmKind {
    pub fn of(name: &str) -> Self {
        let first = name.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        match first.to_lowercase().as_str() {
            "without" | "no" | "baseline" | "base" | "control" | "old" | "before" => Self::Baseline,
            "with" | "treatment" | "new" | "after" => Self::Tested,
            _ => Self::Other,
        }
    }
}

/// Whether the name of a file or a folder could be that of a system.
pub fn is_telling(name: &str) -> bool {
    !["", "result", "results", "report", "evaluation", "output", "logs"].contains(&name)
}

/// The system that each file is of, by its own name or its nearest folder's, for tools that do not say.
pub fn by_path(logs: &[&Log]) -> Vec<String> {
    let parts = logs.iter().map(|log| {
        let (folder, stem) = log.folder_and_stem();
        folder.split('/').chain([stem]).filter(|part| is_telling(part)).collect::<Vec<_>>()
    });
    let parts: Vec<Vec<&str>> = parts.collect();
    let names = |depth: usize| -> Vec<String> {
        let last = |parts: &Vec<&str>| parts[parts.len().saturating_sub(depth)..].join("/");
        parts
            .iter()
            .map(last)
            .map(|name| if name.is_empty() { "results".to_owned() } else { name })
            .collect()
    };
    let deepest = parts.iter().map(Vec::len).max().unwrap_or(1);
    let apart = (1..=deepest).map(names).find(|names| distinct(names).len() == names.len());
    apart.unwrap_or_else(|| logs.iter().map(|log| log.path.clone()).collect())
}
