//! `cite`: makes links of the figures in a text, without changing what a reader sees.

mod dialogue;

use std::fmt::Write;
use std::io::{self, IsTerminal};

use clap::ColorChoice;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::dialogue::Answer;
use super::args::{Check, Cite, OutputFormat};
use super::fix::{Written, is_frozen};
use super::{Outcome, Session, check};
use crate::check::{Proposals, Texts, format_of};
use crate::diagnostic::{Code, Diagnostic, Fatal, Hint};
use crate::edit::{Action, Edit, Edits, Remedy};
use crate::prose::Format;
use crate::source::Source;
use crate::text::printable;

/// How many texts are read side by side.
const AT_ONCE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Ask,
    WriteSure,
    List,
}

pub fn run(args: &Cite, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let takes_links =
        |path: &std::path::Path| format_of(path).is_some_and(|it| it != Format::Plain);
    if let Some(path) = args.files.iter().find(|it| it.is_file() && !takes_links(it)) {
        let message = format!("{} is read as plain text, which cannot hold a link", path.display());
        return Err(Diagnostic::error(Code::Usage, message)
            .help("give it a name that ends in .md")
            .into());
    }
    let is_attended = io::stdin().is_terminal() && io::stderr().is_terminal();
    if session.global.color != ColorChoice::Auto {
        console::set_colors_enabled_stderr(session.global.color == ColorChoice::Always);
    }
    let mode = match session.global.format {
        _ if args.yes => Mode::WriteSure,
        OutputFormat::Human if is_attended => Mode::Ask,
        _ => Mode::List,
    };
    let (mut listed, mut text) = (Vec::new(), String::new());
    let what = Check {
        files: args.files.clone(),
        report: args.report.clone(),
        strictness: args.strictness,
        fix: false,
    };
    let result = check::edit_and_check(
        "cited",
        &what,
        session,
        outcome,
        &mut |written, analysis, sources, _| {
            let project = &analysis.project;
            let texts =
                Texts::new(analysis, args.strictness.over(&project.config), args.report.clone());
            let is_own = |it: &&Source| {
                takes_links(&it.path)
                    && !is_frozen(&it.path, &texts.frozen)
                    && !project.config.foreign_html.matches(it.name.as_str())
            };
            // What keeps a text from being read is reported by the check that follows.
            let propose = |it: &Source| Proposals::of(&texts, it.with_text(&it.text)).ok();
            let sources = Vec::from_iter(sources.into_iter().filter(is_own));
            // An author should not wait for files that they have not come to.
            let at_once = if mode == Mode::Ask { 1 } else { AT_ONCE };
            let of_some =
                |some: &[&Source]| some.par_iter().filter_map(|it| propose(it)).collect::<Vec<_>>();
            for proposals in sources.chunks(at_once).flat_map(of_some) {
                if mode == Mode::Ask {
                    match go_through(proposals, propose, written) {
                        Ok(true) => continue,
                        Ok(false) => break,
                        Err(error) => {
                            return written
                                .failures
                                .push(Diagnostic::error(Code::Io, format!("cannot ask: {error}")));
                        }
                    }
                }
                let sure = Vec::from_iter(proposals.sure().map(|(_, action)| action));
                let is_written =
                    |it: &Diagnostic| mode == Mode::WriteSure && it.sure_action().is_some();
                for (_, found) in
                    proposals.all().filter(|(_, it)| mode == Mode::List || is_written(it))
                {
                    listed.push(as_json(found, proposals.source()));
                    text += &as_text(found, mode);
                }
                if mode == Mode::WriteSure && !sure.is_empty() {
                    written.write(proposals.source(), &sure);
                }
            }
        },
    );
    if mode == Mode::List && !listed.is_empty() {
        outcome
            .summary
            .push("run this on a terminal to choose, or add --yes to write those marked *".into());
    }
    outcome.text = text;
    outcome.put("proposals", listed);
    result
}

/// Asks about each figure of a file, and writes each answer at once. False if the author stops.
fn go_through<'t>(
    mut proposals: Proposals<'t>,
    propose: impl Fn(&Source) -> Option<Proposals<'t>>,
    written: &mut Written,
) -> io::Result<bool> {
    let mut done = 0;
    loop {
        let left = Vec::from_iter(proposals.all().filter(|(at, _)| *at >= done));
        let Some(&(at, found)) = left.first() else { return Ok(true) };
        let action = match dialogue::ask(found, left.len())? {
            Answer::Stop => return Ok(false),
            Answer::Skip => {
                done = at + 1;
                continue;
            }
            Answer::Do(action) => action,
        };
        if !proposals.faults(&[(at, &action)]).is_empty() {
            dialogue::refuse()?;
            continue;
        }
        done = Edits::from_iter(&action.edits).moved(at) + 1;
        let next = written.write(proposals.source(), &[&action]).and_then(|it| propose(&it));
        let Some(next) = next else { return Ok(true) };
        proposals = next;
    }
}

fn place(found: &Diagnostic) -> String {
    let (file, at) = (found.file().map(ToString::to_string).unwrap_or_default(), found.position());
    at.map(|at| format!("{file}:{}:{}", at.line, at.column)).unwrap_or(file)
}

/// What stands before a diagnostic's figure, the figure, and what follows.
fn sentence(found: &Diagnostic) -> [&str; 3] {
    let own = found.hints.iter().find_map(|hint| match hint {
        Hint::Sentence(parts) => Some(parts.each_ref().map(String::as_str)),
        _ => None,
    });
    let in_line = found.position().map(|at| {
        let (text, figure) = (&at.excerpt, &at.highlight);
        [&text[..figure.start], &text[figure.clone()], &text[figure.end..]]
    });
    own.or(in_line).unwrap_or_default()
}

/// The links to facts that can be written for a diagnostic.
fn links(found: &Diagnostic) -> impl Iterator<Item = &Action> {
    found.actions().filter(|it| it.remedy != Remedy::Attribute && !it.edits.is_empty())
}

fn as_text(found: &Diagnostic, mode: Mode) -> String {
    let mut text = format!("{}  “{}”\n", printable(&place(found)), printable(sentence(found)[1]));
    for link in links(found).filter(|it| it.is_sure || mode == Mode::List).take(3) {
        let (mark, key) =
            (if link.is_sure { '*' } else { ' ' }, link.key.as_deref().unwrap_or_default());
        writeln!(text, "  {mark} {}\n    fig:{}", printable(&link.words), printable(key)).ok();
    }
    if links(found).next().is_some() { text } else { String::new() }
}

fn as_json(found: &Diagnostic, source: &Source) -> Value {
    let point = |offset: usize| {
        let at = source.locate(offset..offset).position;
        json!({ "line": at.as_ref().map(|it| it.line), "column": at.map(|it| it.column), "offset": offset })
    };
    let edit = |it: &Edit| json!({ "start": point(it.span.start), "end": point(it.span.end), "text": it.text });
    let action = |it: &Action| {
        let edits = Vec::from_iter(it.edits.iter().map(edit));
        json!({ "action": it.remedy, "key": it.key, "fact": it.words, "sure": it.is_sure, "edits": edits })
    };
    json!({
        "file": source.name.as_str(),
        "line": found.position().map(|at| at.line),
        "column": found.position().map(|at| at.column),
        "code": found.code,
        "text": sentence(found)[1],
        "sentence": sentence(found).concat(),
        "actions": Vec::from_iter(found.actions().filter(|it| !it.edits.is_empty()).map(action)),
    })
}
