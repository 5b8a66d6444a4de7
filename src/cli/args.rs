//! The arguments.

use std::path::PathBuf;

use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::project::spec::ReportType;
use crate::project::{BaseUrl, Config, Selection};
use crate::prose::Strictness;
use crate::reading::Label;
use crate::version::Version;

/// Builds a site from evaluation results, and fails if a figure in prose disagrees with them.
#[derive(Parser)]
#[command(
    name = "driftpress",
    version,
    after_help = "\
Examples:
  driftpress init --empty          start a project here
  driftpress new 001 scores.csv    make a report of a table, another tool's results or receipts
  driftpress check README.md       check any file's figures against it
  driftpress serve                 preview the site while you write
  driftpress build                 write the site
  driftpress init my-site          or explore a working example

Exit codes: 0 nothing wrong; 1 evidence, reports or prose are wrong; 2 could not run."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The project [default: found by looking upward for driftpress.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// The folder of evidence (tables, logs and receipts), instead of the configured one
    #[arg(long, global = true, value_name = "DIR")]
    pub receipts: Option<PathBuf>,
    /// Also read folders named *-draft, and pages with `draft = true`
    #[arg(long, global = true)]
    pub drafts: bool,
    /// How to print: `json` is one object, `github` annotates a workflow, `markdown` is for `diff`
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: OutputFormat,
    /// When to use colour; `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
    /// Print no progress or summary
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// List the cautions about the evidence, rather than counting them
    #[arg(long, global = true)]
    pub cautions: bool,
    /// Also add the diagnostics, or a Markdown diff, to this GitHub job summary
    #[arg(long, global = true, value_name = "FILE")]
    pub job_summary: Option<PathBuf>,
}

impl Global {
    pub fn selection(&self) -> Selection {
        Selection {
            root: self.root.clone(),
            receipts: self.receipts.clone(),
            base_url: None,
            drafts: self.drafts,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Human,
    Json,
    Github,
    Markdown,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project, empty or from a working example
    #[command(after_help = "Examples:\n  driftpress init my-site\n  driftpress init --empty")]
    Init {
        /// Where to put it [default: the current folder]
        dir: Option<PathBuf>,
        /// Write only the configuration, with no example to delete
        #[arg(long)]
        empty: bool,
    },
    /// Write a report from a table of scores, another tool's results or receipts
    #[command(after_help = "\
Examples:
  driftpress new 001 scores.csv
  driftpress new 001 scores.csv --set value=f1     say which field is the score
  driftpress new 001 scores.csv --models old,new   compare two, case by case
  driftpress new 001 logs/                         Inspect, promptfoo, lm-eval and others
  driftpress new 001                               the receipts in receipts/report-001")]
    New(New),
    /// Run every check, and write the site
    #[command(after_help = "\
Examples:
  driftpress build
  driftpress build --out public --base-url https://example.org/evals/
  driftpress build README.md     check that file too
  driftpress build --check       fail if the committed site is out of date")]
    Build(Build),
    /// Run every check, and write nothing
    #[command(after_help = "\
Examples:
  driftpress check
  driftpress check --fix
  driftpress check --cautions
  driftpress check README.md index.html
  driftpress check --report ID announcement.txt")]
    Check(Check),
    /// Link the figures in a text to their facts
    #[command(after_help = "\
Examples:
  driftpress cite                     ask about each unchecked figure in the project
  driftpress cite --yes README.md     write only the links that leave no doubt
  driftpress cite --format json       list the proposals, with their edits")]
    Cite(Cite),
    /// Check Driftproof receipts alone; needs no project
    #[command(after_help = "\
Examples:
  driftpress verify receipts/
  driftpress verify --fail-on regressed latest.json")]
    Verify(Verify),
    /// List what prose can cite
    #[command(after_help = "\
Examples:
  driftpress facts ID        one report's
  driftpress facts ID@1.0    as that version published them
  driftpress facts r/HASH    one receipt's
  driftpress facts --search \"lift api-docs heron 3\"")]
    Facts {
        /// Only the facts at or below this key
        prefix: Option<String>,
        /// Only the facts that these words describe, best first
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
    },
    /// Show how one fact follows from the evidence
    #[command(after_help = "Example:\n  driftpress explain ID/model/MODEL/score")]
    Explain {
        /// The fact's key, as `driftpress facts` lists it, or an expression
        key: String,
    },
    /// Freeze a report's first version; uploads nothing
    #[command(after_help = "Example:\n  driftpress publish ID --date 2026-07-28")]
    Publish(Publish),
    /// Freeze a report's next version
    #[command(after_help = "\
Examples:
  driftpress amend ID --note \"A rubric was corrected and its skill run again.\"
  driftpress amend ID --note \"This lift rests on one answer.\" --caveat ID/skill/SKILL")]
    Amend(Amend),
    /// Show what changed between versions
    #[command(after_help = "\
Examples:
  driftpress diff ID            last published against now
  driftpress diff ID 1.1 1.2
  driftpress diff --base origin/main --format markdown")]
    Diff(Diff),
    /// Preview the site on this machine, rebuilding on every change
    #[command(after_help = "Example:\n  driftpress serve --drafts --port 8000")]
    Serve {
        /// The port on 127.0.0.1; 0 takes any free one
        #[arg(long, default_value_t = 1111)]
        port: u16,
    },
    /// Run a language server, for an editor, on standard input and output
    Lsp {
        /// Some editors pass this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  driftpress completions bash > ~/.local/share/bash-completion/completions/driftpress"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub struct Build {
    /// Other files to check as well, such as a README
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The output folder, instead of the configured one
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The site's address, instead of the configured one
    #[arg(long, value_name = "URL")]
    pub base_url: Option<BaseUrl>,
    /// Write nothing, and fail if the site is out of date
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub strictness: StrictnessFlags,
}

#[derive(Args, Clone, Copy, Default)]
pub struct StrictnessFlags {
    /// Make an unchecked number only a warning
    #[arg(long, overrides_with = "strict")]
    no_strict: bool,
    /// Make an unchecked number an error, even under `strict = false`
    #[arg(long)]
    strict: bool,
    /// Make a doubtful subject an error, even under `subjects = "warn"`
    #[arg(long)]
    strict_subjects: bool,
}

impl StrictnessFlags {
    /// What the configuration says, unless a flag says otherwise.
    pub fn over(self, config: &Config) -> Strictness {
        let configured = Strictness::of(config);
        Strictness {
            numbers: self.strict || (configured.numbers && !self.no_strict),
            subjects: self.strict_subjects || configured.subjects,
        }
    }
}

#[derive(Args, Default)]
pub struct Check {
    /// Markdown, HTML or text files, or folders of them, to check instead of the project's prose
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub strictness: StrictnessFlags,
    /// Rewrite wrong figures in place, where their facts are in no doubt
    #[arg(long)]
    pub fix: bool,
    /// The report that the files are about
    #[arg(long, value_name = "ID", requires = "files")]
    pub report: Option<String>,
}

#[derive(Args)]
pub struct Cite {
    /// Markdown or HTML files, or folders of them, to cite in instead of the project's prose
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Ask nothing, and write only the links that leave no doubt
    #[arg(long, short)]
    pub yes: bool,
    /// The report that the files are about
    #[arg(long, value_name = "ID", requires = "files")]
    pub report: Option<String>,
    #[command(flatten)]
    pub strictness: StrictnessFlags,
}

/// A parser for one of an enum's names.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|choice| name(*choice)));
    names.try_map(move |typed| {
        choices.iter().copied().find(|choice| name(*choice) == typed).ok_or("unknown choice")
    })
}

const OWN_VERDICTS: [Label; 5] = [
    Label::Regressed,
    Label::Inconclusive,
    Label::NotMeasured,
    Label::NotEnoughDraws,
    Label::NoSeparation,
];

#[derive(Args)]
pub struct Verify {
    /// Receipts, or folders of them [default: the project's receipts, or else the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also fail if a receipt's own verdict is one of these
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', value_parser = one_of(&OWN_VERDICTS, Label::name))]
    pub fail_on: Vec<Label>,
}

#[derive(Args)]
pub struct Publish {
    /// The report
    pub id: String,
    /// The version [default: 1.0, or the next after the last]
    #[arg(long)]
    pub version: Option<Version>,
    /// Its date [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub date: Option<NaiveDate>,
}

#[derive(Args)]
pub struct Amend {
    #[command(flatten)]
    pub publish: Publish,
    /// What changed, and why
    #[arg(long, value_name = "TEXT")]
    pub note: String,
    /// Show the note wherever this fact, or any below this key, is displayed or cited
    #[arg(long, value_name = "KEY")]
    pub caveat: Vec<String>,
}

#[derive(Args)]
pub struct Diff {
    /// The report [default: every report]
    pub id: Option<String>,
    /// The older version [default: the last published]
    pub from: Option<Version>,
    /// The newer version [default: the report as it is now]
    pub to: Option<Version>,
    /// Compare with the records committed at this revision, and fail if one has been altered
    #[arg(long, value_name = "GIT_REV", conflicts_with = "from")]
    pub base: Option<String>,
    /// List every changed value, rather than counting the lesser ones
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct New {
    /// The new report's id
    pub id: String,
    /// A file or folder: CSV, TSV, JSON, YAML, another tool's results or receipts. One outside the
    /// receipts folder is copied there [default: report-ID]
    #[arg(value_name = "PATH")]
    pub folder: Option<PathBuf>,
    /// Its type [default: chosen from the files]
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of(ReportType::ALL, ReportType::name))]
    pub kind: Option<ReportType>,
    /// The models of its columns, or the two arms to compare, in order [default: all, by release date]
    #[arg(long, value_delimiter = ',')]
    pub models: Vec<String>,
    /// Its title
    #[arg(long)]
    pub title: Option<String>,
    /// A setting of its column or mapping, in place of a guess: value=accuracy, case=task, skip=Total
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
