//! A Markdown file with front matter.

use chrono::NaiveDate;
use serde::Deserialize;
use toml::Spanned;

use super::foreign_prose::ForeignProse;
use super::front_matter::FrontMatter;
use super::toml_text::Day;
use super::{Inline, PageKind};
use crate::comments;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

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
    /// When its author last revised it. Never before `date`.
    pub updated: Option<NaiveDate>,
    pub author: Option<String>,
    pub draft: bool,
    /// Globs for the files in its folder that are published with it, though nothing links to them.
    pub attach: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    title: Option<Inline>,
    description: Option<Inline>,
    date: Option<Day>,
    updated: Option<Spanned<Day>>,
    author: Option<String>,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    attach: Vec<Spanned<String>>,
}

pub(super) fn day_updated(
    updated: Option<&Spanned<Day>>,
    date: Option<Day>,
    source: &Source,
    code: Code,
) -> Result<Option<NaiveDate>, Diagnostic> {
    match updated.zip(date) {
        Some((updated, Day(date))) if updated.get_ref().0 < date => {
            let message = format!("this is before the page's `date`, which is {date}");
            Err(source.error(code, updated.span(), message))
        }
        _ => Ok(updated.map(|day| day.get_ref().0)),
    }
}

impl Page {
    /// Reads an essay or a plain page.
    pub(super) fn parse(kind: PageKind, source: Source) -> Result<Self, Diagnostic> {
        let code = Code::InvalidPage;
        let FrontMatter::<Settings> { settings, body } =
            FrontMatter::of_page(&source, code)?.unwrap_or_default();
        if settings.title.is_none() && kind != PageKind::Home {
            let error = source.error(code, 0..0, "this page has no title");
            return Err(error.help("start the file with three lines: +++, title = \"…\" and +++"));
        }
        let Settings { title, description, date, updated, author, draft, attach } = settings;
        Ok(Self {
            updated: day_updated(updated.as_ref(), date, &source, code)?,
            kind,
            source,
            body,
            title,
            description,
            captions: Vec::new(),
            date: date.map(|day| day.0),
            author,
            draft,
            attach,
        })
    }

    /// Reads any Markdown file, taking only the settings that are prose from its front matter.
    pub fn parse_loosely(kind: PageKind, source: Source) -> Result<Self, Diagnostic> {
        let FrontMatter::<ForeignProse> { mut settings, body } =
            FrontMatter::of_any_file(&source, Code::InvalidPage)?.unwrap_or_default();
        Ok(Self {
            kind,
            body,
            title: settings.take("title"),
            description: settings.take("description"),
            captions: settings.into_all().collect(),
            date: None,
            updated: None,
            author: None,
            draft: false,
            attach: Vec::new(),
            source,
        })
    }

    /// Fails at what looks like a comment, but would reach the site.
    pub(super) fn check_comments(&self, code: Code) -> Result<(), Diagnostic> {
        let setting = self.inlines().find(|it| comments::first_shown(it.get_ref()).is_some());
        let in_body = || {
            comments::first_shown(self.markdown())
                .map(|at| self.body + at.start..self.body + at.end)
        };
        let Some(span) = setting.map(Spanned::span).or_else(in_body) else { return Ok(()) };
        let message = "Markdown does not read all of this as a comment, so it would be published";
        let error = self.source.error(code, span, message);
        Err(error
            .help("give it lines of its own, after an empty one, and close a `<!--` with `-->`")
            .help("to show it, put it in backticks"))
    }

    pub fn markdown(&self) -> &str {
        &self.source.text[self.body..]
    }

    pub fn inlines(&self) -> impl Iterator<Item = &Inline> {
        self.title.iter().chain(&self.description).chain(&self.captions)
    }
}
