//! A Markdown file with front matter.

use std::ops::Range;

use chrono::NaiveDate;
use serde::Deserialize;

use super::PageKind;
use super::toml_text::{self, Day};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// A setting that is prose: one line of Markdown, whose figures are checked. The span includes
/// the quotes.
pub type Inline = toml::Spanned<String>;

#[derive(Debug)]
pub struct Page {
    pub kind: PageKind,
    pub source: Source,
    /// The offset at which the Markdown starts.
    pub body: usize,
    pub title: Option<Inline>,
    pub description: Option<Inline>,
    /// Other settings that are prose.
    pub captions: Vec<Inline>,
    pub date: Option<NaiveDate>,
    pub author: Option<String>,
    pub draft: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    title: Option<Inline>,
    description: Option<Inline>,
    date: Option<Day>,
    author: Option<String>,
    #[serde(default)]
    draft: bool,
}

/// The settings that are prose, among any others.
#[derive(Default, Deserialize)]
struct ProseSettings {
    title: Option<Inline>,
    description: Option<Inline>,
}

impl Page {
    /// Reads an essay or a plain page.
    pub(super) fn parse(kind: PageKind, source: Source) -> Result<Self, Diagnostic> {
        let code = Code::InvalidPage;
        let (settings, body): (Settings, _) = match FrontMatter::of_project_page(&source, code)? {
            Some(front) => (toml_text::parse(&source, front.settings, code)?, front.body),
            None => (Settings::default(), 0),
        };
        if settings.title.is_none() && kind != PageKind::Home {
            let error = source.error(code, 0..0, "this page has no title");
            return Err(error.help("start the file with three lines: +++, title = \"…\" and +++"));
        }
        let Settings { title, description, date, author, draft } = settings;
        Ok(Self {
            kind,
            source,
            body,
            title,
            description,
            captions: Vec::new(),
            date: date.map(|day| day.0),
            author,
            draft,
        })
    }

    /// Reads any Markdown file, taking only the title and description from TOML front matter.
    pub fn parse_loosely(kind: PageKind, source: Source) -> Result<Self, Diagnostic> {
        let (ProseSettings { title, description }, body) =
            match FrontMatter::find(&source.text, "+++") {
                Some(front) => {
                    (toml_text::parse(&source, front.settings, Code::InvalidPage)?, front.body)
                }
                None => (ProseSettings::default(), 0),
            };
        Ok(Self {
            kind,
            source,
            body,
            title,
            description,
            captions: Vec::new(),
            date: None,
            author: None,
            draft: false,
        })
    }

    pub fn inlines(&self) -> impl Iterator<Item = &Inline> {
        self.title.iter().chain(&self.description).chain(&self.captions)
    }
}

pub struct FrontMatter {
    pub settings: Range<usize>,
    pub body: usize,
}

impl FrontMatter {
    /// The block between two `fence` lines at the top of a text.
    pub fn find(text: &str, fence: &str) -> Option<Self> {
        let mut end = 0;
        let mut lines = text.split_inclusive(['\n', '\r']).map(|line| {
            end += line.len();
            (line.trim(), end - line.len()..end)
        });
        let (_, open) =
            lines.find(|(line, _)| !line.is_empty()).filter(|(line, _)| *line == fence)?;
        let (_, close) = lines.find(|(line, _)| *line == fence)?;
        Some(Self { settings: open.end..close.start, body: close.end })
    }

    /// The TOML front matter, or an error that names what stands in its place.
    pub(super) fn of_project_page(source: &Source, code: Code) -> Result<Option<Self>, Diagnostic> {
        if let Some(conflict) = source.conflict(code) {
            return Err(conflict);
        }
        let start = source.text.len() - source.text.trim_start().len();
        let error = |message| source.error(code, start..start + 3, message);
        match Self::find(&source.text, "+++") {
            None if source.text[start..].starts_with("+++") => {
                Err(error("this front matter has no closing +++ line"))
            }
            None if Self::find(&source.text, "---").is_some() => {
                Err(error("this is YAML front matter, but a project's pages use TOML")
                    .help("fence it with +++ lines and write each setting as `title = \"…\"`"))
            }
            found => Ok(found),
        }
    }
}
