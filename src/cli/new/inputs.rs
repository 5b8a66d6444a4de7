//! The files that `new` was given: which tool wrote them, and which of them to read.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Fatal, FileName};
use crate::evidence::Evidence;
use crate::evidence::tools::{Log, is_telling, tool_of, workspace_files};
use crate::files::{Walk, extension, file_name, resolve, slashed};
use crate::project::spec::Tool;
use crate::text::{distinct, listed};

pub struct Inputs {
    /// The folder that the paths start from, and what messages call it.
    pub home: PathBuf,
    pub name: FileName,
    pub paths: Vec<String>,
    pub tool: Option<Tool>,
}

impl Inputs {
    /// One file, or those of a folder.
    pub fn outside(typed: &Path, diagnostics: &mut Vec<Diagnostic>) -> Result<Self, Fatal> {
        let name = FileName::typed(typed);
        match typed.parent().zip(typed.file_name()) {
            Some((home, file)) if !typed.is_dir() => {
                Self::of(home.to_owned(), FileName::typed(home), vec![slashed(Path::new(file))])
            }
            _ => {
                let paths = Walk::of(typed, &name).files(diagnostics);
                Self::of(typed.to_owned(), name, paths)
            }
        }
    }

    /// Keeps a known tool's results or, if there are none, every file that could be evidence.
    pub fn of(home: PathBuf, name: FileName, mut paths: Vec<String>) -> Result<Self, Fatal> {
        let logs = paths.par_iter().filter(|path| Log::may_be(path));
        let told: Vec<_> = logs
            .map(|path| (path.as_str(), tool_of(path, &home.join(path), name.join(path))))
            .collect();
        let of = |tool: Tool| {
            let own = told.iter().filter(|(_, own)| matches!(own, Ok(Some(own)) if *own == tool));
            let own: Vec<&str> = own.map(|(path, _)| *path).collect();
            (tool, if tool == Tool::SkillCreator { workspace_files(&own) } else { own })
        };
        let found: Vec<_> =
            Tool::ALL.iter().map(|&tool| of(tool)).filter(|(_, own)| !own.is_empty()).collect();
        let (tool, own) = match &found[..] {
            [] => (None, &[][..]),
            [(tool, own)] => (Some(*tool), &own[..]),
            _ => {
                let each = found.iter().map(|(tool, own)| format!("{} ({})", tool.words(), own[0]));
                let each = listed(&Vec::from_iter(each));
                return Err(Fatal::usage(format!(
                    "these are results of {each}; name a file or folder with those of one"
                )));
            }
        };
        // A broken file that lies as the results do may be one of them, and so a model that would be missed.
        let likeness = |path: &str| match tool {
            Some(Tool::SkillCreator) => file_name(path).to_owned(),
            _ => format!("{} {}", path.matches('/').count(), extension(path)),
        };
        let kinds = distinct(own.iter().map(|path| likeness(path)));
        let is_missed = |path: &str| extension(path) == "eval" || kinds.contains(&likeness(path));
        if let Some((_, Err(error))) =
            told.iter().find(|(path, own)| own.is_err() && is_missed(path))
        {
            return Err(error.clone().into());
        }
        if tool.is_some() {
            paths = own.iter().map(|&path| path.to_owned()).collect();
        } else {
            paths.retain(|path| Evidence::may_be(path));
        }
        Ok(Self { home, name, paths, tool })
    }

    /// The folder to put copies in, with a slash, where a system is known only by the folder that it is in.
    pub fn telling_folder(&self) -> String {
        let is_told = |path: &String| {
            path.rsplit_once('.').is_some_and(|(path, _)| path.split('/').any(is_telling))
        };
        let is_needed = match self.tool {
            Some(Tool::SweBench | Tool::TerminalBench) => !self.paths.iter().all(is_told),
            Some(Tool::LmEval) => self.paths.iter().all(|path| path.starts_with("samples_")),
            _ => false,
        };
        let home = resolve(&self.home.join("."));
        let name = home.iter().rev().filter_map(|part| part.to_str()).find(|part| is_telling(part));
        name.filter(|name| is_needed && !name.starts_with(['/', '.']))
            .map(|name| format!("{name}/"))
            .unwrap_or_default()
    }

    /// One glob for all its files, from `home`.
    pub fn glob(&self) -> String {
        let [first, .., last] = &self.paths[..] else {
            return globset::escape(self.paths.first().map_or("", String::as_str));
        };
        let is_shared =
            |&end: &usize| self.paths.iter().all(|path| path.starts_with(&first[..end]));
        let base =
            &first[..first.rmatch_indices('/').map(|(at, _)| at + 1).find(is_shared).unwrap_or(0)];
        let deep =
            if self.paths.iter().any(|path| path[base.len()..].contains('/')) { "**/" } else { "" };
        let endings = distinct(self.paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.1)));
        let file = match endings[..] {
            _ if self.paths.iter().all(|path| file_name(path) == file_name(last)) => {
                globset::escape(file_name(last))
            }
            [ending] => format!("*.{ending}"),
            _ => format!("*.{{{}}}", endings.join(",")),
        };
        format!("{}{deep}{file}", globset::escape(base))
    }
}
