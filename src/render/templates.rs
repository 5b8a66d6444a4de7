//! The built-in templates, and a project's overrides of them.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, State, Tera};

use crate::diagnostic::{Code, Diagnostic, FileName};
use crate::files::{Walk, slashed};
use crate::project::Project;
use crate::source::Source;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub struct Templates {
    tera: Tera,
    sources: BTreeMap<String, Source>,
    /// The files of `static/` by their address: built in, or to be read from the project.
    pub statics: BTreeMap<String, Option<&'static [u8]>>,
}

impl Templates {
    pub fn load(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut templates =
            Self { tera: Tera::new(), sources: BTreeMap::new(), statics: BTreeMap::new() };
        for file in BUILT_IN.files() {
            let name = slashed(file.path());
            let source = Source::new(
                FileName::AsTyped(format!("built-in {name}")),
                file.contents_utf8().unwrap_or_default(),
            );
            templates.sources.insert(name, source);
        }
        for file in BUILT_IN.dirs().flat_map(Dir::files) {
            templates
                .statics
                .insert(slashed(file.path()).replacen("static/", "", 1), Some(file.contents()));
        }
        let folder = &project.templates;
        // A site needs some hidden files, such as .nojekyll and .well-known/.
        let paths = if folder.path.exists() {
            Walk { hidden: true, ..project.walk(folder) }.files(diagnostics)
        } else {
            Vec::new()
        };
        for path in paths {
            match path.strip_prefix("static/") {
                Some(address) => drop(templates.statics.insert(address.to_owned(), None)),
                None if path.starts_with('.') => {}
                None => match Source::read(
                    &folder.path.join(&path),
                    folder.name.join(&path),
                    Code::Template,
                ) {
                    Ok(source) => {
                        diagnostics.extend(source.conflict(Code::Template));
                        templates.sources.insert(path, source);
                    }
                    Err(error) => diagnostics.push(error),
                },
            }
        }
        let tera = &mut templates.tera;
        tera.autoescape_on([".html", ".htm", ".xml", ".svg"]);
        tera.register_filter("escape_markdown", |text: &str, _: Kwargs, _: &State| {
            crate::text::escape_markdown(text)
        });
        // The same site whichever line endings the templates were checked out with.
        let texts = templates
            .sources
            .iter()
            .map(|(name, source)| (name, source.text.replace("\r\n", "\n")));
        if let Err(error) = tera.add_raw_templates(texts) {
            diagnostics.push(templates.diagnostic(&error));
        }
        templates
    }

    pub fn set_global(&mut self, name: &'static str, value: &impl serde::Serialize) {
        self.tera.global_context().insert(name, value);
    }

    pub fn render(&self, name: &str, context: &Context) -> Result<String, Diagnostic> {
        self.tera.render(name, context).map_err(|error| self.diagnostic(&error))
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
            _ => None,
        };
        // Tera gives other errors, such as an unknown filter, as a finished report that quotes the
        // template's line.
        located.unwrap_or_else(|| {
            Diagnostic::error(Code::Template, format!("a template cannot be used:\n{error}"))
        })
    }

    /// An error in the template `name`. As in Tera, lines count from 1 and columns from 0.
    fn error_at(&self, name: &str, line: usize, column: usize, message: &str) -> Option<Diagnostic> {
        let source = self.sources.get(name)?;
        let line_start = source.line_start(line);
        let before = source.text[line_start..].chars().take(column);
        let at = line_start + before.map(char::len_utf8).sum::<usize>();
        Some(source.error(Code::Template, at..at + 1, message))
    }
}
