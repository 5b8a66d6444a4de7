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
        let text = error.to_string();
        // Tera gives some errors only as a finished report, with `--> name:line:column` in it.
        let reported = || {
            let mut place = text
                .lines()
                .find_map(|line| line.trim_start().strip_prefix("--> "))?
                .rsplitn(3, ':');
            let (column, line) =
                (place.next()?.parse::<usize>().ok()?, place.next()?.parse().ok()?);
            Some((
                text.lines().next()?.trim_start_matches("error: "),
                place.next()?,
                line,
                column.saturating_sub(1),
            ))
        };
        let place = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => Some((
                report.message(),
                report.filename(),
                report.span().start_line,
                report.span().start_col,
            )),
            ErrorKind::MissingParent { current: name, .. }
            | ErrorKind::CircularExtend { tpl: name, .. }
            | ErrorKind::CircularInclude { tpl: name, .. } => {
                Some((text.as_str(), name.as_str(), 1, 0))
            }
            _ => reported(),
        };
        let located = place.and_then(|(message, name, line, column)| {
            let source = self.sources.get(name)?;
            let start = source.line_start(line);
            let at = start
                + source.text[start..].chars().take(column).map(char::len_utf8).sum::<usize>();
            Some(source.error(Code::Template, at..at + 1, message))
        });
        located.unwrap_or_else(|| Diagnostic::error(Code::Template, text.as_str()))
    }
}
