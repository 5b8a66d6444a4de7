//! `driftpress.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;
use toml::Spanned;

use super::{BaseUrl, Inline, toml_text};
use crate::diagnostic::{Code, Diagnostic};
use crate::ignore::Ignore;
use crate::source::Source;
use crate::term::Term;

/// What becomes of a citation whose words only suggest another subject.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subjects {
    #[default]
    Warn,
    Strict,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub title: String,
    pub base_url: BaseUrl,
    /// The configured base URL, when the command line overrides it.
    #[serde(skip)]
    pub published_at: Option<BaseUrl>,
    pub description: Option<Inline>,
    pub author: Option<String>,
    /// Shown on every page.
    pub notice: Option<String>,
    pub receipts: Option<String>,
    /// Files in the receipts folder that are not read.
    #[serde(default)]
    pub ignore: Ignore,
    pub output: Option<String>,
    #[serde(default)]
    pub strict: bool,
    #[serde(default)]
    pub subjects: Subjects,
    /// The judge that tallies are comparable under.
    pub judge: Option<String>,
    /// Names with digits in them that are not figures.
    #[serde(default)]
    pub names: Vec<String>,
    pub per_page: Option<NonZeroUsize>,
    #[serde(default)]
    pub vocabulary: BTreeMap<Term, Vec<String>>,
    /// From a skill, a model, a case or a scenario to the other names that prose calls it by.
    #[serde(default)]
    pub aliases: BTreeMap<String, Spanned<Vec<String>>>,
    /// From an old address to a new one.
    #[serde(default)]
    pub redirects: BTreeMap<String, Spanned<String>>,
    /// From a skill to the model that its short badge is about.
    #[serde(default)]
    pub badges: BTreeMap<String, Spanned<String>>,
}

impl Config {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        if let Some(conflict) = source.conflict(Code::InvalidConfig) {
            return Err(conflict);
        }
        let mut config: Self = toml_text::parse(source, 0..source.text.len(), Code::InvalidConfig)?;
        for folder in [&mut config.receipts, &mut config.output].into_iter().flatten() {
            *folder = folder.replace('\\', "/");
        }
        Ok(config)
    }
}
