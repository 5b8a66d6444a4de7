//! The command line: the only code that prints.

mod args;
mod build;
mod check;
mod cite;
mod diff;
mod facts;
mod fix;
mod github;
mod init;
mod lsp;
mod new;
mod print;
mod publish;
mod serve;
mod verify;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, Global, OutputFormat};
use self::print::Printer;
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fatal, any_error};
use crate::progress::Progress;
use crate::prose::Counts;
use crate::receipt::Load;

/// What a command has to say, whichever format it is said in.
#[derive(Default)]
struct Outcome {
    diagnostics: Vec<Diagnostic>,
    /// Present if prose was checked.
    figures: Option<Counts>,
    /// The results, for stdout.
    text: String,
    /// The results as members of the JSON object.
    json: serde_json::Map<String, serde_json::Value>,
    /// What was done, for stderr.
    summary: Vec<String>,
}

impl Outcome {
    fn failed(&self) -> bool {
        any_error(&self.diagnostics)
    }

    fn put(&mut self, name: &str, value: impl serde::Serialize) {
        self.json.insert(name.to_owned(), serde_json::to_value(value).unwrap_or_default());
    }
}

/// What every command is run with.
struct Session<'a> {
    global: &'a Global,
    progress: &'a Progress,
}

impl Session<'_> {
    /// Loads the project for a command that writes no site.
    fn analyse(&self, outcome: &mut Outcome) -> Result<Analysis, Fatal> {
        Analysis::load(
            &self.global.selection(),
            Load { publish: false, progress: self.progress },
            &mut outcome.diagnostics,
        )
    }

    /// Adds the reports' cautions to a build's diagnostics. Its JSON has them only if asked, since
    /// programs take an empty list there for a clean build.
    fn add_cautions(&self, analysis: &Analysis, outcome: &mut Outcome) {
        if self.global.cautions || self.global.format != OutputFormat::Json {
            outcome.diagnostics.splice(0..0, analysis.cautions());
        }
    }

    /// Like `analyse`, for a command whose results would be lost among the project's warnings.
    fn analyse_quietly(&self, outcome: &mut Outcome) -> Result<Analysis, Fatal> {
        let analysis = self.analyse(outcome)?;
        outcome.diagnostics.retain(Diagnostic::is_error);
        Ok(analysis)
    }
}

/// The usage error for a report that the project does not have.
fn no_such_report(id: &str, analysis: &Analysis) -> Fatal {
    let known = analysis.ledger.facts.reports.keys().map(String::as_str);
    let error = Diagnostic::error(Code::UnknownReport, format!("there is no report {id}"));
    if analysis.drafts.contains(id) || id.ends_with("-draft") {
        return error.help("a draft is read only with --drafts, and cannot be published").into();
    }
    error.suggest(id, known).into()
}

/// Runs driftpress with a command line, whose first item is the program's name.
///
/// Returns 0 if nothing is wrong, 1 if receipts, reports or prose are, and 2 if it could not run.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return usage(&error, &arguments),
    };
    let printer = Printer::new(&cli);
    let (progress, bar) = printer.progress();
    let mut outcome = Outcome::default();
    let result = dispatch(
        &cli.command,
        &Session { global: &cli.global, progress: &progress },
        &printer,
        &mut outcome,
    );
    bar.finish_and_clear();
    let unreadable = outcome
        .diagnostics
        .iter()
        .any(|found| found.is_error() && matches!(found.code, Code::Io | Code::OutputRefused));
    let could_not_run = result.is_err() || unreadable;
    outcome.diagnostics.extend(result.err().map(|fatal| fatal.0));
    let printed = printer.print(&outcome);
    ExitCode::from(if could_not_run || !printed { 2 } else { u8::from(outcome.failed()) })
}

fn dispatch(
    command: &Command,
    session: &Session,
    printer: &Printer,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    if session.global.format == OutputFormat::Markdown && !matches!(command, Command::Diff(_)) {
        return Err(Fatal::usage("only `diff` has --format markdown"));
    }
    match command {
        Command::Build(args) => build::run(args, session, outcome),
        Command::Check(args) => check::run(args, session, outcome),
        Command::Cite(args) => cite::run(args, session, outcome),
        Command::Verify(args) => verify::run(args, session, outcome),
        Command::Facts { prefix, search } => {
            facts::list(prefix.as_deref().unwrap_or_default(), search.as_deref(), session, outcome)
        }
        Command::Explain { key } => facts::explain(key, session, outcome),
        Command::Publish(args) => publish::run(args, None, session, outcome),
        Command::Amend(args) => publish::run(&args.publish, Some(args), session, outcome),
        Command::Diff(args) => diff::run(args, session, outcome),
        Command::Init { dir, empty } => {
            let folder = dir.as_deref().or(session.global.root.as_deref());
            if *empty { init::empty(folder, outcome) } else { init::run(folder, outcome) }
        }
        Command::New(args) => new::run(args, session, outcome),
        Command::Serve { port } => serve::run(*port, session, printer),
        Command::Lsp { .. } => lsp::run(session.global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "driftpress", &mut script);
            outcome.text = String::from_utf8_lossy(&script).into_owned();
            outcome.put("script", outcome.text.clone());
            Ok(())
        }
    }
}

/// Prints help, the version or a usage error. A program that asked for JSON still gets JSON.
fn usage(error: &clap::Error, arguments: &[OsString]) -> ExitCode {
    let wants_json = arguments.iter().any(|argument| argument == "--format=json")
        || arguments.array_windows().any(|[flag, value]| flag == "--format" && value == "json");
    if error.use_stderr() && wants_json {
        let diagnostics = vec![usage_diagnostic(error)];
        print::json(&Outcome { diagnostics, ..Outcome::default() }, &mut std::io::stdout()).ok();
    } else {
        error.print().ok();
    }
    ExitCode::from(if error.use_stderr() { 2 } else { 0 })
}

/// The kind of mistake and the arguments at fault, with all that clap would print as a note.
fn usage_diagnostic(error: &clap::Error) -> Diagnostic {
    let mut message = error.kind().as_str().unwrap_or("the command line is incomplete").to_owned();
    for part in [ContextKind::InvalidSubcommand, ContextKind::InvalidArg, ContextKind::InvalidValue]
    {
        if let Some(culprit) = error.get(part) {
            message += &format!(": {culprit}");
        }
    }
    if let Some(cause) = std::error::Error::source(error) {
        message += &format!(": {cause}");
    }
    Diagnostic::error(Code::Usage, message).note(error.to_string().trim_end())
}
