//! One outcome, three renderings: for people, for programs and for GitHub.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use super::Outcome;
use super::args::{Global, OutputFormat};
use crate::diagnostic::{Code, Diagnostic, FileName, Hint, Severity};
use crate::progress::{Listener, Progress};
use crate::text::{counted, printable};

pub struct Printer {
    format: OutputFormat,
    quiet: bool,
    color: anstream::ColorChoice,
    /// The project's root as seen from the current folder, where it lies below it.
    prefix: String,
}

/// A progress bar that appears only once the work has proved long.
struct DelayedBar {
    bar: ProgressBar,
    appears: Instant,
}

impl Listener for DelayedBar {
    fn start(&self, stage: &'static str, steps: usize) {
        self.bar.set_message(stage);
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
    }

    fn step(&self) {
        self.bar.inc(1);
        if self.bar.position().is_multiple_of(64)
            && self.bar.is_hidden()
            && Instant::now() > self.appears
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

impl Printer {
    pub fn new(global: &Global) -> Self {
        let here =
            std::env::current_dir().map(|here| crate::files::resolve(&here)).unwrap_or_default();
        let root = global.selection().find_root().unwrap_or_default();
        let color = match global.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Self {
            format: global.format,
            quiet: global.quiet,
            color,
            prefix: root.strip_prefix(&here).map(crate::files::slashed).unwrap_or_default(),
        }
    }

    pub fn progress(&self) -> (Progress, ProgressBar) {
        let style = ProgressStyle::with_template("{msg:>10} {wide_bar} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden().with_style(style);
        let listener =
            DelayedBar { bar: bar.clone(), appears: Instant::now() + Duration::from_millis(400) };
        let wanted = !self.quiet && io::stderr().is_terminal();
        (Progress(wanted.then(|| Box::new(listener) as Box<dyn Listener>)), bar)
    }

    /// Says whether it could print. A reader that has stopped reading is no failure.
    pub fn print(&self, outcome: &Outcome) -> bool {
        let mut stdout = BufWriter::new(io::stdout().lock());
        let shown = || {
            outcome
                .diagnostics
                .iter()
                .filter(|found| !self.quiet || found.severity > Severity::Note)
        };
        let results = match self.format {
            OutputFormat::Json => json(outcome, &mut stdout),
            OutputFormat::Github => shown()
                .try_for_each(|found| writeln!(stdout, "{}", self.annotation(found)))
                .and_then(|()| stdout.write_all(outcome.text.as_bytes())),
            OutputFormat::Human | OutputFormat::Markdown => {
                stdout.write_all(outcome.text.as_bytes())
            }
        };
        let failure = results
            .and_then(|()| stdout.flush())
            .err()
            .filter(|error| error.kind() != ErrorKind::BrokenPipe);

        let mut stderr = anstream::AutoStream::new(io::stderr(), self.color);
        let renderer = if stderr.current_choice() == anstream::ColorChoice::Never {
            Renderer::plain()
        } else {
            Renderer::styled()
        };
        let human =
            shown().filter(|_| matches!(self.format, OutputFormat::Human | OutputFormat::Markdown));
        let summary = summary(outcome).filter(|_| !self.quiet && self.format != OutputFormat::Json);
        let unwritten =
            failure.as_ref().map(|error| format!("error: cannot write to stdout: {error}"));
        let mut lines =
            human.map(|found| self.human(found, &renderer) + "\n").chain(summary).chain(unwritten);
        lines.try_for_each(|line| stderr.write_all((line + "\n").as_bytes())).ok();
        failure.is_none()
    }

    fn path(&self, file: &FileName) -> String {
        match file {
            FileName::InProject(name) if !self.prefix.is_empty() && !name.starts_with('/') => {
                format!("{}/{name}", self.prefix)
            }
            _ => file.to_string(),
        }
    }

    pub fn human(&self, found: &Diagnostic, renderer: &Renderer) -> String {
        let level = match found.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group =
            Group::with_title(level.primary_title(&found.message).id(found.code.name()));
        let path = found.file().map(|file| printable(&self.path(file)).into_owned());
        group = match (&path, found.position()) {
            (None, _) => group,
            (Some(path), None) => group.element(Origin::path(path)),
            (Some(path), Some(at)) => {
                let underline = AnnotationKind::Primary
                    .span(at.highlight.clone())
                    .label(found.label.as_deref());
                let snippet = Snippet::source(&at.excerpt).path(path).line_start(at.line);
                group.element(snippet.annotation(underline))
            }
        };
        let hints = found.hints.iter().filter_map(|hint| match hint {
            Hint::Note(text) => Some(Level::NOTE.message(printable(text))),
            Hint::Help(text) => Some(Level::HELP.message(printable(text))),
            Hint::Candidate(_) => None,
        });
        // The excerpt is already cut to size.
        let text =
            renderer.clone().term_width(usize::from(u16::MAX)).render(&[group.elements(hints)]);
        let Some((path, at)) = path.zip(found.position()) else { return text };
        // The renderer counts columns in the excerpt, which may be only a window of its line.
        let place = |column| format!("{path}:{}:{column}\n", at.line);
        let in_excerpt = at.excerpt[..at.highlight.start].chars().count() + 1;
        text.replacen(&place(in_excerpt), &place(at.column), 1)
    }

    fn annotation(&self, found: &Diagnostic) -> String {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut properties: Vec<String> = found
            .file()
            .iter()
            .map(|file| format!("file={}", property(&self.path(file))))
            .collect();
        properties.extend(found.position().map(|at| format!("line={},col={}", at.line, at.column)));
        properties.push(format!("title={}", found.code));
        let hints = found.hints.iter().filter_map(|hint| match hint {
            Hint::Note(text) | Hint::Help(text) => Some(data(text)),
            Hint::Candidate(_) => None,
        });
        let lines: Vec<_> = [data(&found.message)].into_iter().chain(hints).collect();
        let kind = if found.severity == Severity::Note { "notice" } else { found.severity.name() };
        format!("::{kind} {}::{}", properties.join(","), lines.join("%0A"))
    }
}

fn summary(outcome: &Outcome) -> impl Iterator<Item = String> {
    let figures = outcome.figures.map(|counts| {
        format!(
            "figures: {} checked, {} attributed, {} unchecked",
            counts.checked, counts.attributed, counts.unchecked
        )
    });
    let errors = outcome.diagnostics.iter().filter(|found| found.is_error()).count();
    let failed = (errors > 1 || (errors == 1 && figures.is_some()))
        .then(|| format!("failed with {}", counted(errors, "error")));
    outcome.summary.iter().map(|line| printable(line).into_owned()).chain(failed).chain(figures)
}

pub fn json(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let diagnostics = outcome.diagnostics.iter().map(|found| {
        let (mut notes, mut help, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
        for hint in &found.hints {
            match hint {
                Hint::Note(text) => notes.push(text),
                Hint::Help(text) => help.push(text),
                Hint::Candidate(key) => candidates.push(key),
            }
        }
        let mut object = json!({
            "severity": found.severity.name(),
            "code": found.code,
            "file": found.file().map(FileName::as_str),
            "line": found.position().map(|at| at.line),
            "column": found.position().map(|at| at.column),
            "message": found.message,
            "key": found.key,
            "notes": notes,
            "help": help,
        });
        if found.code == Code::UncheckedFigure {
            object["candidates"] = json!(candidates);
        }
        object
    });
    #[derive(serde::Serialize)]
    struct Object<'a> {
        format: u8,
        diagnostics: Vec<serde_json::Value>,
        figures: crate::prose::Counts,
        #[serde(flatten)]
        results: &'a serde_json::Map<String, serde_json::Value>,
    }
    let object = Object {
        format: 1,
        diagnostics: diagnostics.collect(),
        figures: outcome.figures.unwrap_or_default(),
        results: &outcome.json,
    };
    serde_json::to_writer(&mut *out, &object)?;
    writeln!(out)
}
