//! `diff`: what has changed in each report since a published version, or since a Git revision.

mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::args::{Diff, OutputFormat};
use super::{Outcome, Session, no_such_report};
use crate::analysis::Analysis;
use crate::check::cited_in;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::fact::expression::Expr;
use crate::fact::{Key, LookupError, PrintedTally};
use crate::prose::{Findings, Standing, Strictness};
use crate::report::Report;
use crate::version::diff::Difference;
use crate::version::{Base, Change, Record, Snapshot, TextChange, Version, text_changes};

/// One report's changes.
#[derive(Serialize)]
struct ReportChanges {
    report: String,
    /// None if it was not published.
    from: Option<String>,
    /// None for the report as it is now.
    to: Option<String>,
    /// The notes of the amendments in between.
    amendments: Vec<String>,
    #[serde(flatten)]
    difference: Difference,
    /// What a reader would find changed in its own words.
    text: Vec<TextChange>,
    sentences: Vec<Sentence>,
    other_changes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    others: Option<Vec<Change>>,
    #[serde(skip)]
    headline: String,
}

/// A line of prose that cites a changed fact.
#[derive(Serialize)]
struct Sentence {
    file: String,
    line: usize,
    text: String,
    keys: Vec<String>,
    /// Whether its figures agree with the report as it is now.
    agrees: bool,
}

pub fn run(args: &Diff, session: &Session, outcome: &mut Outcome) -> Result<(), Fatal> {
    let analysis = session.analyse_quietly(outcome)?;
    let ledger = &analysis.ledger;
    let mut base = None;
    if let Some(revision) = &args.base {
        let found = Base::compare(&analysis.project, ledger, revision, &mut outcome.diagnostics)?;
        outcome.summary.extend(found.remarks);
        base = Some(found.records);
    }
    let known = ledger
        .facts
        .reports
        .keys()
        .chain(ledger.histories.keys())
        .chain(base.iter().flat_map(BTreeMap::keys));
    let mut ids: BTreeSet<&String> = known.chain(&ledger.facts.faulty).collect();
    if let Some(id) = &args.id {
        ids = [ids.take(id).ok_or_else(|| no_such_report(id, &analysis))?].into();
    }
    let checker = analysis.checker(Strictness::default());
    let checked = analysis.check_pages(&checker);
    let mut reports = Vec::new();
    for id in ids.into_iter().filter(|id| {
        !ledger.faulty.contains(*id) && (args.to.is_some() || !ledger.facts.faulty.contains(*id))
    }) {
        let version = |version: &Version| match ledger.record(id, &version.to_string()) {
            Err(LookupError::Unknown(message)) => Err(Fatal::usage(message)),
            found => Ok(found.ok()),
        };
        let from = match (&base, &args.from) {
            (Some(base), _) => base.get(id),
            (None, Some(from)) => version(from)?,
            (None, None) => ledger.histories.get(id).and_then(|history| history.last()),
        };
        if from.is_none() && base.is_none() && args.id.is_some() {
            let error = Diagnostic::error(
                Code::Usage,
                format!(
                    "report {id} has never been published, so there is nothing to compare it with"
                ),
            );
            return Err(error.help(format!("run `driftpress publish {id}`")).into());
        }
        let to = args.to.as_ref().map(version).transpose()?.flatten();
        reports.push(compare(id, from, to, args.all, &analysis, &checked));
    }
    if args.id.is_none() {
        reports.retain(|report| {
            report.from.is_none()
                || !report.difference.is_empty()
                || !report.text.is_empty()
                || !report.amendments.is_empty()
        });
    }
    outcome.text = as_text(&reports, session.global.format, outcome);
    outcome.put("reports", reports);
    Ok(())
}

fn as_text(reports: &[ReportChanges], format: OutputFormat, outcome: &Outcome) -> String {
    let mut all = String::new();
    // A comment on a pull request has no stderr beside it, so it starts with the errors.
    if format == OutputFormat::Markdown {
        all.extend(outcome.diagnostics.iter().map(text::diagnostic));
    }
    if reports.is_empty() && !outcome.failed() {
        return all + "No published figure has changed.\n";
    }
    let show = if format == OutputFormat::Markdown { text::markdown } else { text::human };
    all + &reports.iter().map(show).collect::<Vec<_>>().join("\n")
}

fn compare(
    id: &str,
    from: Option<&Record>,
    to: Option<&Record>,
    all: bool,
    analysis: &Analysis,
    checked: &[Findings],
) -> ReportChanges {
    let (facts, history) = (&analysis.ledger.facts, analysis.ledger.histories.get(id));
    let report = facts.reports.get(id);
    let difference = from.map(|from| match to {
        Some(to) => Difference::between(&from.snapshot, &to.snapshot),
        None => Difference::between(&from.snapshot, &now(id, from, analysis, checked)),
    });
    let difference = difference.unwrap_or_default();
    let text_of = |record| history?.text_of(record);
    let later = to.map_or_else(|| Some(&analysis.page_of(id)?.source), text_of);
    let text = from.and_then(text_of).zip(later).map(|(from, to)| text_changes(id, from, to));
    let between = |record: &&Record| {
        from.is_none_or(|from| record.version > from.version)
            && to.is_none_or(|to| record.version <= to.version)
    };
    let amendments =
        history.iter().flat_map(|history| &history.records).filter(between).filter_map(|record| {
            let caveats = if record.caveats.is_empty() {
                String::new()
            } else {
                format!(" (a caveat on {})", record.caveats.join(", "))
            };
            Some(format!(
                "v{}, {}: {}{caveats}",
                record.version,
                record.date,
                record.note.as_ref()?
            ))
        });
    ReportChanges {
        report: id.to_owned(),
        from: from.map(|record| record.version.to_string()),
        to: to.map(|record| record.version.to_string()),
        amendments: amendments.collect(),
        text: text.unwrap_or_default(),
        sentences: sentences(id, &difference, analysis, checked),
        other_changes: difference.others.len(),
        others: all.then(|| difference.others.clone()),
        difference,
        headline: headline(from, to, report, history.is_some()),
    }
}

/// A report as it stands, to be compared with the record `from`.
fn now(id: &str, from: &Record, analysis: &Analysis, checked: &[Findings]) -> Snapshot {
    let ledger = &analysis.ledger;
    let page = analysis.pages.iter().zip(checked).find(|(page, _)| page.kind.report() == Some(id));
    let Some((report, (_, findings))) = ledger.facts.reports.get(id).zip(page) else {
        return Snapshot::default();
    };
    let last = ledger.histories.get(id).and_then(|history| history.last());
    let cited = from.snapshot.cited.as_ref().or(last.and_then(|it| it.snapshot.cited.as_ref()));
    let cited =
        cited.map(|published| cited_in(findings, id, ledger).with_dropped(published, ledger));
    Snapshot { cited, ..Snapshot::of(report, &ledger.facts) }
}

/// Such as "v1.0 → now". A report with no earlier version gets its tally instead.
fn headline(
    from: Option<&Record>,
    to: Option<&Record>,
    report: Option<&Report>,
    is_published: bool,
) -> String {
    let Some(from) = from else {
        let state = if is_published { "newly published" } else { "not published" };
        let tally = report
            .and_then(PrintedTally::of_headline)
            .map(|tally| format!("Of {}: {}.", tally.unit.counted(tally.total), tally.words()));
        return format!("{state}. {}", tally.unwrap_or_default());
    };
    match (to, report) {
        (Some(to), _) => format!("v{} → v{}", from.version, to.version),
        (None, Some(_)) => format!("v{} → now", from.version),
        (None, None) => format!("v{} → removed", from.version),
    }
}

fn sentences(
    id: &str,
    difference: &Difference,
    analysis: &Analysis,
    checked: &[Findings],
) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    for (page, findings) in analysis.pages.iter().zip(checked).filter(|_| !difference.is_empty()) {
        for figure in &findings.figures {
            let Standing::Checked { key, agrees } = &figure.standing else { continue };
            let (file, line) = (page.source.name.as_str(), page.source.line_of(figure.span.start));
            // Other pages that cite a third report's fact are no part of this report's change.
            let is_moved = |key: &str| {
                let is_about_it = Key::parse(key).owner == id || page.kind.report() == Some(id);
                is_about_it && difference.touches(key)
            };
            let read = if Expr::is_one(key) { analysis.ledger.read_by(key) } else { Vec::new() };
            match sentences.last_mut() {
                _ if !is_moved(key) && !read.iter().any(|fact| is_moved(&fact.key)) => {}
                Some(last) if last.file == file && last.line == line => {
                    last.keys.push(key.clone());
                    last.agrees &= agrees;
                }
                _ => sentences.push(Sentence {
                    file: file.to_owned(),
                    line,
                    text: figure.sentence.clone(),
                    keys: vec![key.clone()],
                    agrees: *agrees,
                }),
            }
        }
    }
    sentences
}
