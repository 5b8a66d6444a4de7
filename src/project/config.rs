//! `driftpress.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;
use toml::Spanned;

use super::{BaseUrl, Inline, toml_text};
use crate::diagnostic::{Code, Diagnostic};
use crate::globs::Globs;
use crate::receipt::{Annotations, Archive, HASH_PREFIX};
use crate::source::Source;
use crate::term::Term;
use crate::text::{distinct, printable};

/// What becomes of a citation whose words only suggest another subject.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subjects {
    Warn,
    #[default]
    Strict,
}

/// Which receipts a skill's badges show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BadgeRule {
    #[default]
    LatestReport,
    NewestReceipt,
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
    pub ignore: Globs,
    /// HTML files, by their path in the project, that are not about its evidence as it is now.
    #[serde(default)]
    pub foreign_html: Globs,
    pub output: Option<String>,
    /// If false, the site has a copy of each evidence file that a report reads.
    #[serde(default = "safe_default")]
    pub private_evidence: bool,
    /// Whether a number that nothing checks is an error.
    #[serde(default = "safe_default")]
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
    /// From a name to what readers see in its place, which prose may use too.
    #[serde(default)]
    pub titles: BTreeMap<String, Spanned<String>>,
    /// From an old address to a new one.
    #[serde(default)]
    pub redirects: BTreeMap<String, Spanned<String>>,
    /// The pages in the navigation, in order.
    pub nav: Option<Vec<Spanned<String>>>,
    /// Whether each report and essay gets an image for sharing.
    #[serde(default)]
    pub cards: bool,
    #[serde(default)]
    pub badge_rule: BadgeRule,
    /// What every badge starts with, in place of its skill's name.
    pub badge_label: Option<String>,
    /// From a skill to the model that its short badge is about.
    #[serde(default)]
    pub badges: BTreeMap<String, Spanned<String>>,
    /// From the start of a receipt's hash to the reason why it is withdrawn.
    #[serde(default)]
    pub withdrawn: BTreeMap<Spanned<String>, Inline>,
    /// From the start of a skill text's hash to a name for that skill.
    #[serde(default)]
    pub skills: BTreeMap<Spanned<String>, Spanned<String>>,
}

fn safe_default() -> bool {
    true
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
        check_by_hash(&config.withdrawn, "say why this receipt is withdrawn", source)?;
        check_by_hash(&config.skills, "give this skill a name", source)?;
        Ok(config)
    }

    pub fn annotations(&self) -> Annotations {
        let names = self.skills.iter().map(|(hash, name)| {
            (hash.get_ref().clone(), printable(name.get_ref().trim()).into_owned())
        });
        let withdrawn = self
            .withdrawn
            .iter()
            .map(|(hash, why)| (hash.get_ref().clone(), crate::markdown::clause(why)));
        Annotations { names: names.collect(), withdrawn: withdrawn.collect() }
    }

    /// An error for each entry of `[withdrawn]` and `[skills]` that does not pick exactly one hash.
    pub fn check_hashes(&self, source: &Source, archive: &Archive) -> Vec<Diagnostic> {
        let receipts = || archive.originals().map(|original| &original.receipt);
        let own: Vec<_> = receipts().map(|receipt| &receipt.hash).collect();
        let of_skills = distinct(receipts().filter_map(|receipt| receipt.skill_hash.as_ref()));
        let mut errors = Vec::new();
        for (table, hashes, what) in [
            (&self.withdrawn, own, "receipt's hash"),
            (&self.skills, of_skills, "skill's `content_hash`"),
        ] {
            for start in table.keys() {
                let how_many =
                    match hashes.iter().filter(|hash| hash.starts_with(start.get_ref())).count() {
                        1 => continue,
                        0 if archive.has_faults() => continue,
                        0 => "no",
                        _ => "more than one",
                    };
                let message = format!("{how_many} {what} starts with {}", start.get_ref());
                errors.push(source.error(Code::NoMatch, start.span(), message));
            }
        }
        errors
    }
}

/// Checks a table whose keys are the starts of hashes. `if_empty` is the error for a blank value.
fn check_by_hash(
    table: &BTreeMap<Spanned<String>, Spanned<String>>,
    if_empty: &str,
    source: &Source,
) -> Result<(), Diagnostic> {
    let mut previous: Option<&str> = None;
    for (key, value) in table {
        let start = key.get_ref().as_str();
        let error = |span, message: &str| Err(source.error(Code::InvalidConfig, span, message));
        if start.len() < HASH_PREFIX
            || !start.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        {
            return error(
                key.span(),
                &format!("give at least {HASH_PREFIX} digits of a hash, in lower case"),
            );
        }
        if previous.is_some_and(|previous| start.starts_with(previous)) {
            return error(key.span(), "a shorter start of this hash is listed too");
        }
        if value.get_ref().trim().is_empty() {
            return error(value.span(), if_empty);
        }
        previous = Some(start);
    }
    Ok(())
}
