//! The built-in templates, and a project's overrides of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

use super::annotate::{Additions, annotate};
use super::names::Names;
use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::files::{Walk, slashed};
use crate::project::Project;
use crate::source::Source;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub struct Templates {
    tera: Tera,
    pub names: Arc<Names>,
    sources: BTreeMap<String, Source>,
    /// Whether any of those is the project's own.
    pub has_overrides: bool,
    /// The files of `static/` by their address: built in, or to be read from the project.
    pub statics: BTreeMap<String, Option<&'static [u8]>>,
}

impl Templates {
    pub fn load(project: &Project, names: Names, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut templates = Self::built_in(names);
        templates.add_overrides(project, diagnostics);
        match compile(&templates.sources, &templates.names) {
            Ok(tera) => templates.tera = tera,
            Err(error) => diagnostics.push(templates.diagnostic(&error)),
        }
        templates
    }

    fn built_in(names: Names) -> Self {
        let (mut sources, mut statics) = (BTreeMap::new(), BTreeMap::new());
        for file in BUILT_IN.files() {
            let name = slashed(file.path());
            let shown = FileName::AsTyped(format!("built-in {name}"));
            sources.insert(name, Source::new(shown, file.contents_utf8().unwrap_or_default()));
        }
        for file in BUILT_IN.dirs().flat_map(Dir::files) {
            statics.insert(slashed(file.path()).replacen("static/", "", 1), Some(file.contents()));
        }
        Self { tera: Tera::new(), names: Arc::new(names), sources, has_overrides: false, statics }
    }

    fn add_overrides(&mut self, project: &Project, diagnostics: &mut Vec<Diagnostic>) {
        let folder = &project.templates;
        if !folder.path.exists() {
            return;
        }
        // A site needs some hidden files, such as .nojekyll and .well-known/.
        let walk = Walk { hidden: true, ..project.walk(folder) };
        for path in walk.files(diagnostics) {
            if let Some(address) = path.strip_prefix("static/") {
                self.statics.insert(address.to_owned(), None);
            } else if !path.starts_with('.') {
                let (file, name) = (folder.path.join(&path), folder.name.join(&path));
                match Source::read(&file, name, Code::Template) {
                    Ok(source) => {
                        diagnostics.extend(source.conflict(Code::Template));
                        self.sources.insert(path, source);
                        self.has_overrides = true;
                    }
                    Err(error) => diagnostics.push(error),
                }
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.sources.contains_key(name)
    }

    pub fn set_global(&mut self, name: &'static str, value: &impl serde::Serialize) {
        self.tera.global_context().insert(name, value);
    }

    pub fn render(&self, name: &str, context: &Context) -> Result<String, Diagnostic> {
        let text = self.tera.render(name, context).map_err(|error| self.diagnostic(&error))?;
        Ok(match crate::text::in_typed_order(&text) {
            std::borrow::Cow::Owned(changed) => changed,
            std::borrow::Cow::Borrowed(_) => text,
        })
    }

    fn diagnostic(&self, error: &tera::Error) -> Diagnostic {
        let located = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                let span = report.span();
                self.error_at(report.filename(), span.start_line, span.start_col, report.message())
            }
            ErrorKind::MissingParent { current: name, .. }
            | ErrorKind::CircularExtend { tpl: name, .. }
            | ErrorKind::CircularInclude { tpl: name, .. } => {
                self.error_at(name, 1, 0, &error.to_string())
            }
            // An unknown filter, say, comes only as a finished report, which has `--> name:3:7`.
            ErrorKind::Msg(report) => report.lines().find_map(|line| {
                let (place, _) = line.trim_start().strip_prefix("--> ")?.rsplit_once(':')?;
                let (name, line) = place.rsplit_once(':')?;
                let message = format!("this template cannot be used. Tera reports:\n{report}");
                self.error_at(name, line.parse().ok()?, 0, &message)
            }),
            _ => None,
        };
        located.unwrap_or_else(|| Diagnostic::error(Code::Template, error.to_string()))
    }

    /// An error in the template `name`. As in Tera, lines count from 1 and columns from 0.
    fn error_at(
        &self,
        name: &str,
        line: usize,
        column: usize,
        message: &str,
    ) -> Option<Diagnostic> {
        let source = self.sources.get(name)?;
        let line_start = source.line_start(line);
        let before = source.text[line_start..].chars().take(column);
        let at = line_start + before.map(char::len_utf8).sum::<usize>();
        Some(source.error(Code::Template, at..at + 1, message))
    }
}

fn compile(sources: &BTreeMap<String, Source>, names: &Arc<Names>) -> Result<Tera, tera::Error> {
    let mut tera = Tera::new();
    tera.autoescape_on([".html", ".htm", ".xml", ".svg"]);
    tera.register_filter("escape_markdown", |text: &str, _: Kwargs, _: &State| {
        crate::text::escape_markdown(text)
    });
    let [for_titles, for_pages] = [Arc::clone(names), Arc::clone(names)];
    tera.register_filter("titled", move |text: &str, _: Kwargs, _: &State| for_titles.titled(text));
    tera.register_filter("link_terms", move |html: &str, settings: Kwargs, _: &State| {
        let text = |name: &'static str| settings.get::<&str>(name).ok().flatten();
        let (terms, place) = (text("glossary").is_some(), text("root").zip(text("address")));
        Value::safe_string(&annotate(html, &for_pages, Additions { terms, place }))
    });
    // The same site whichever line endings the templates were checked out with.
    let texts = sources.iter().map(|(name, source)| (name, source.text.replace("\r\n", "\n")));
    tera.add_raw_templates(texts)?;
    Ok(tera)
}
