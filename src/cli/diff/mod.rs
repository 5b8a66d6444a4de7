//! `diff`: what has changed in each report since a published version, or since a Git revision.

mod sentences;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::sentences::{Pages, Sentence, ToReread};
use super::args::{Diff, OutputFormat};
use super::{Outcome, Session, no_such_report};
use crate::analysis::Analysis;
use crate::check::cited_in;
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::fact::{LookupError, PrintedTally};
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
    reread: Vec<ToReread>,
    other_changes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    others: Option<Vec<Change>>,
    #[serde(skip)]
    headline: String,
    #[serde(skip)]
    lists_all: bool,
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
    let pages = Pages::of(&analysis);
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
        reports.push(compare(id, from, to, args.all, &pages));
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
    let show = |changes| match format {
        OutputFormat::Markdown => text::markdown(changes),
        _ => text::human(changes, "--all"),
    };
    all + &reports.iter().map(show).collect::<Vec<_>>().join("\n")
}

/// Shows what a report's newest version has changed.
pub fn of_amendment(id: &str, analysis: &Analysis, outcome: &mut Outcome) {
    if let Some([.., from, to]) = analysis.ledger.histories.get(id).map(|it| &it.records[..]) {
        let changes = compare(id, Some(from), Some(to), false, &Pages::of(analysis));
        outcome.text =
            text::human(&changes, &format!("`driftpress diff {id} {} --all`", from.version));
        outcome.put("changes", changes);
    }
}

fn compare(
    id: &str,
    from: Option<&Record>,
    to: Option<&Record>,
    all: bool,
    pages: &Pages,
) -> ReportChanges {
    let analysis = pages.analysis;
    let (facts, history) = (&analysis.ledger.facts, analysis.ledger.histories.get(id));
    let report = facts.reports.get(id);
    let difference = from.map(|from| match to {
        Some(to) => Difference::between(&from.snapshot, &to.snapshot),
        None => Difference::between(&from.snapshot, &now(id, from, pages)),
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
    let (sentences, reread) = pages.sentences(id, &difference);
    ReportChanges {
        report: id.to_owned(),
        from: from.map(|record| record.version.to_string()),
        to: to.map(|record| record.version.to_string()),
        amendments: amendments.collect(),
        text: text.unwrap_or_default(),
        sentences,
        reread,
        other_changes: difference.others.len(),
        lists_all: all,
        others: all.then(|| difference.others.clone()),
        difference,
        headline: headline(from, to, report, history.is_some()),
    }
}

/// A report as it stands, to be compared with the record `from`.
fn now(id: &str, from: &Record, pages: &Pages) -> Snapshot {
    let ledger = &pages.analysis.ledger;
    let Some((report, findings)) = ledger.facts.reports.get(id).zip(pages.of_report(id)) else {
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
