//! The settings at the top of a Markdown file: TOML between `+++` lines, or YAML between `---`.

use std::ops::Range;

use serde::de::DeserializeOwned;

use super::{toml_text, yaml};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

#[derive(Default)]
pub struct FrontMatter<T> {
    pub settings: T,
    /// The offset at which the Markdown starts.
    pub body: usize,
}

impl<T: DeserializeOwned> FrontMatter<T> {
    /// The front matter of one of the project's pages, if it has any.
    pub fn of_page(source: &Source, code: Code) -> Result<Option<Self>, Diagnostic> {
        if let Some(conflict) = source.conflict(code) {
            return Err(conflict);
        }
        let start = source.text.len() - source.text.trim_start().len();
        match Self::toml(source, code).or_else(|| Self::yaml(source, code)) {
            None if source.text[start..].starts_with("+++") => {
                let message = "this front matter has no closing +++ line";
                Err(source.error(code, start..start + 3, message))
            }
            found => found.transpose(),
        }
    }

    /// The front matter of any Markdown file. There, two rules around anything but YAML settings are
    /// a part of the text.
    pub fn of_any_file(source: &Source, code: Code) -> Result<Option<Self>, Diagnostic> {
        let yaml = || Self::yaml(source, code).filter(Result::is_ok);
        Self::toml(source, code).or_else(yaml).transpose()
    }

    fn toml(source: &Source, code: Code) -> Option<Result<Self, Diagnostic>> {
        let (part, body) = fenced(&source.text, "+++")?;
        Some(toml_text::parse(source, part, code).map(|settings| Self { settings, body }))
    }

    fn yaml(source: &Source, code: Code) -> Option<Result<Self, Diagnostic>> {
        let (part, body) = fenced(&source.text, "---")?;
        let table = yaml::table(source, part.clone(), code);
        let settings = table.and_then(|table| toml_text::settings(source, &part, table, code));
        Some(settings.map(|settings| Self { settings, body }))
    }
}

/// What stands between two `fence` lines at the top of a text, and where the second one ends.
/// YAML may end with `...` instead.
fn fenced(text: &str, fence: &str) -> Option<(Range<usize>, usize)> {
    let mut end = 0;
    let mut lines = text.split_inclusive(['\n', '\r']).map(|line| {
        end += line.len();
        (line.trim(), end - line.len()..end)
    });
    let (_, open) = lines.find(|(line, _)| !line.is_empty()).filter(|(line, _)| *line == fence)?;
    let ends_yaml = |at: &Range<usize>| fence == "---" && text[at.clone()].trim_end() == "...";
    let (_, close) = lines.find(|(line, at)| *line == fence || ends_yaml(at))?;
    Some((open.end..close.start, close.end))
}
