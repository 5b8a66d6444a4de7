//! One outcome, three renderings: for people, for programs and for GitHub.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use super::Outcome;
use super::args::{Cli, Command, OutputFormat};
use super::github::{self, JobSummary};
use crate::diagnostic::{Code, Diagnostic, FileName, Hint, Severity};
use crate::progress::{Listener, Progress};
use crate::text::{counted, in_typed_order, printable};

/// The last line of a run that fails for numbers that nothing checks.
const WAYS_ON: &str = "to go on, cite each unchecked number with a fig: link, or attribute it with a link to its \
    source or to fig:none; outside the site's pages, put `<!-- driftpress: off -->` and \
    `<!-- driftpress: on -->` around it; or allow them all with `strict = false` in \
    driftpress.toml, or with --no-strict on `check` and `build`";

/// Whether this is an error only under `strict`. With a key, the figure waits on a faulty report.
fn fails_strict(found: &Diagnostic) -> bool {
    found.is_error() && found.code == Code::UncheckedFigure && found.key.is_none()
}

#[derive(Clone)]
pub struct Printer {
    format: OutputFormat,
    quiet: bool,
    /// Otherwise cautions are only counted.
    lists_cautions: bool,
    job_summary: Option<PathBuf>,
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
    pub fn new(cli: &Cli) -> Self {
        let global = &cli.global;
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
            // Remarks on receipts are what `verify` is run for.
            lists_cautions: global.cautions || matches!(cli.command, Command::Verify(_)),
            job_summary: global.job_summary.clone(),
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

    /// Says whether it could print.
    pub fn print(&self, outcome: &Outcome) -> bool {
        let listed: Vec<&Diagnostic> = outcome
            .diagnostics
            .iter()
            .filter(|found| self.lists_cautions || !found.is_caution())
            .collect();
        let mut totals = totals(outcome, outcome.diagnostics.len() - listed.len());
        let ways_on = outcome.diagnostics.iter().any(fails_strict).then(|| WAYS_ON.to_owned());
        totals.extend(ways_on.clone());

        let mut failures = Vec::new();
        // A reader that has stopped reading is no failure.
        if let Err(error) = self.print_results(outcome, &listed)
            && error.kind() != ErrorKind::BrokenPipe
        {
            failures.push(format!("error: cannot write to stdout: {error}"));
        }
        if let Some(path) = &self.job_summary
            && let Err(error) = self.add_to_job_summary(path, outcome, &listed, &totals)
        {
            failures.push(format!("error: cannot write {}: {error}", path.display()));
        }

        let mut remarks = Vec::new();
        if !self.quiet && self.format != OutputFormat::Json {
            remarks.extend(outcome.summary.iter().map(|line| printable(line).into_owned()));
            remarks.extend(totals);
        } else if self.format != OutputFormat::Json {
            // The hooks run quietly, and whoever they stop needs this too.
            remarks.extend(ways_on);
        }
        let printed = failures.is_empty();
        remarks.extend(failures);
        self.print_messages(&listed, &remarks).ok();
        printed
    }

    /// Writes stdout.
    fn print_results(&self, outcome: &Outcome, listed: &[&Diagnostic]) -> io::Result<()> {
        let mut stdout = BufWriter::new(io::stdout().lock());
        match self.format {
            OutputFormat::Json => json(outcome, &mut stdout)?,
            OutputFormat::Github => {
                for found in listed {
                    writeln!(stdout, "{}", in_typed_order(&self.for_github(found).annotation()))?;
                }
                for line in in_typed_order(&outcome.text).lines() {
                    writeln!(stdout, "{}", github::as_log_text(line))?;
                }
            }
            OutputFormat::Human | OutputFormat::Markdown => {
                stdout.write_all(in_typed_order(&outcome.text).as_bytes())?;
            }
        }
        stdout.flush()
    }

    /// Writes stderr: the diagnostics, and then the lines that close the run.
    fn print_messages(&self, listed: &[&Diagnostic], remarks: &[String]) -> io::Result<()> {
        let mut stderr = anstream::AutoStream::new(io::stderr(), self.color);
        let renderer = if stderr.current_choice() == anstream::ColorChoice::Never {
            Renderer::plain()
        } else {
            Renderer::styled()
        };
        let messages = listed.iter().filter_map(|found| match self.format {
            OutputFormat::Json => None,
            OutputFormat::Github => Some(self.for_github(found).line()),
            OutputFormat::Human | OutputFormat::Markdown => {
                Some(self.human(found, &renderer) + "\n")
            }
        });
        for mut text in messages.chain(remarks.iter().cloned()) {
            if self.format == OutputFormat::Github {
                text = github::as_log_text(&text);
            }
            stderr.write_all(in_typed_order(&(text + "\n")).as_bytes())?;
        }
        Ok(())
    }

    fn add_to_job_summary(
        &self,
        path: &Path,
        outcome: &Outcome,
        listed: &[&Diagnostic],
        totals: &[String],
    ) -> io::Result<()> {
        let summary = JobSummary::open(path)?;
        if self.format == OutputFormat::Markdown && !outcome.text.is_empty() {
            // A Markdown diff starts with its own errors.
            return summary.add_markdown(&outcome.text);
        }
        summary.add_diagnostics(listed.iter().map(|found| self.for_github(found)).collect(), totals)
    }

    fn for_github<'a>(&self, found: &'a Diagnostic) -> github::Message<'a> {
        github::Message { found, path: found.file().map(|file| self.path(file)) }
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
}

/// The counts that close a run. One that failed speaks only of what needs mending.
fn totals(outcome: &Outcome, unlisted_cautions: usize) -> Vec<String> {
    let mut lines = Vec::new();
    if unlisted_cautions > 0 && !outcome.failed() {
        let cautions = counted(unlisted_cautions, "caution");
        lines.push(format!("{cautions} about the evidence: add --cautions for the list"));
    }
    let errors = outcome.diagnostics.iter().filter(|found| found.is_error()).count();
    if errors > 1 || (errors == 1 && outcome.figures.is_some()) {
        lines.push(format!("failed with {}", counted(errors, "error")));
    }
    if let Some(counts) = outcome.figures {
        let unread =
            (counts.unread > 0).then(|| format!("; {} unread", counted(counts.unread, "claim")));
        let unread = unread.unwrap_or_default();
        lines.push(format!(
            "figures: {} checked, {} attributed, {} unchecked{unread}",
            counts.checked, counts.attributed, counts.unchecked
        ));
    }
    lines
}

pub fn json(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let diagnostics = outcome.diagnostics.iter().map(|found| {
        let (mut notes, mut help, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
        for hint in &found.hints {
            match hint {
                Hint::Note(text) => notes.push(text),
                Hint::Help(text) => help.push(text.as_str()),
                Hint::Candidate(key) => candidates.push(key),
            }
        }
        if fails_strict(found) {
            help.push(WAYS_ON);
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
        if matches!(found.code, Code::UncheckedFigure | Code::UnreadClaim) {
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
