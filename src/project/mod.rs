//! A project on disk: its configuration, and the reports and pages that it holds.

mod asset;
mod base_url;
mod config;
mod content;
mod drafts;
mod foreign_prose;
mod front_matter;
mod inline;
mod kind;
mod link;
mod page;
pub mod spec;
mod toml_text;
mod toml_value;
mod yaml;

use std::path::{Path, PathBuf};

pub use asset::{Asset, published_assets};
pub use base_url::BaseUrl;
pub use config::{BadgeRule, Config, Subjects};
pub use content::{Content, ReportSource, metric_name_fault, name_fault};
pub use drafts::read_only_by_drafts;
pub use inline::{Inline, inline_offsets};
pub use kind::PageKind;
pub use link::{Target, address_of, anchor_of, file_of};
pub use page::Page;

use crate::diagnostic::{Code, Diagnostic, Fatal, FileName};
use crate::files::{self, Walk};
use crate::source::Source;

pub const CONFIG_FILE: &str = "driftpress.toml";

/// What the command line says about where a project is and what belongs to it.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub root: Option<PathBuf>,
    pub receipts: Option<PathBuf>,
    pub base_url: Option<BaseUrl>,
    pub drafts: bool,
}

impl Selection {
    /// The given root, or the nearest folder upward with a configuration.
    pub fn find_root(&self) -> Option<PathBuf> {
        let here = std::env::current_dir().ok();
        let upward = || {
            here?.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file()).map(Path::to_owned)
        };
        self.root.as_deref().map(files::resolve).or_else(upward)
    }

    fn existing_root(&self) -> Result<PathBuf, Diagnostic> {
        if let Some(root) = self.find_root()
            && root.join(CONFIG_FILE).exists()
        {
            return Ok(root);
        }
        let place = match &self.root {
            Some(root) => root.display().to_string(),
            None => "this folder or any above it".to_owned(),
        };
        Err(Diagnostic::error(Code::Usage, format!("there is no {CONFIG_FILE} in {place}"))
            .help("start a project with `driftpress init --empty`, or name one with --root"))
    }
}

#[derive(Debug)]
pub struct Project {
    pub root: PathBuf,
    pub config: Config,
    pub config_source: Source,
    pub receipts: Folder,
    pub reports: Folder,
    pub templates: Folder,
    pub selection: Selection,
    /// Where symbolic links may lead.
    homes: [PathBuf; 2],
}

#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    pub name: FileName,
}

impl Project {
    pub fn open(selection: &Selection) -> Result<Self, Fatal> {
        let root = selection.existing_root()?;
        let name = FileName::InProject(CONFIG_FILE.to_owned());
        let config_source = Source::read(&root.join(CONFIG_FILE), name, Code::InvalidConfig)?;
        let mut config = Config::parse(&config_source)?;
        if let Some(base_url) = &selection.base_url {
            config.published_at = Some(std::mem::replace(&mut config.base_url, base_url.clone()));
        }
        let inside = |name: &str| Folder {
            path: root.join(name),
            name: FileName::InProject(name.to_owned()),
        };
        let receipts = match &selection.receipts {
            Some(path) => Folder { path: path.clone(), name: FileName::typed(path) },
            None => inside(config.receipts.as_deref().unwrap_or("receipts")),
        };
        if (selection.receipts.is_some() || config.receipts.is_some()) && !receipts.path.is_dir() {
            let message = format!("the receipts folder {} does not exist", receipts.name);
            return Err(Diagnostic::error(Code::Io, message)
                .help("name it with --receipts DIR")
                .into());
        }
        let homes = [files::resolve(&root), files::resolve(&receipts.path)];
        let (reports, templates) = (inside("reports"), inside("templates"));
        for folder in [&reports.path, &templates.path, &templates.path.join("static")] {
            if !homes.iter().any(|home| files::resolve(folder).starts_with(home)) {
                let message = format!(
                    "{} is a symbolic link that leads outside the project",
                    folder.display()
                );
                return Err(Diagnostic::error(Code::UnsafeLink, message).into());
            }
        }
        Ok(Self {
            root,
            config,
            config_source,
            receipts,
            reports,
            templates,
            selection: selection.clone(),
            homes,
        })
    }

    pub fn walk<'a>(&'a self, folder: &'a Folder) -> Walk<'a> {
        let drafts = self.selection.drafts;
        Walk { allowed: &self.homes, drafts, ..Walk::of(&folder.path, &folder.name) }
    }

    pub fn walk_receipts(&self) -> Walk<'_> {
        Walk { ignore: Some(&self.config.ignore), ..self.walk(&self.receipts) }
    }

    /// Each file of `templates/static/`, by its address. What is wrong with the folder itself is
    /// reported when the templates are loaded.
    pub fn static_files(&self) -> Vec<String> {
        let paths = Walk { hidden: true, ..self.walk(&self.templates) }.files(&mut Vec::new());
        paths.iter().filter_map(|path| path.strip_prefix("static/")).map(str::to_owned).collect()
    }

    pub fn output(&self) -> PathBuf {
        self.root.join(self.config.output.as_deref().unwrap_or("site"))
    }

    pub fn source_folders(&self) -> [&Folder; 3] {
        [&self.receipts, &self.reports, &self.templates]
    }
}
