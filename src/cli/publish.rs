//! `publish` and `amend`.

use chrono::{Days, NaiveDate};

use super::args::{Amend, Global, Publish};
use super::{Outcome, Session, no_such_report};
use crate::analysis::Analysis;
use crate::check::{Scope, check_project, cited_by, fail_if_blocked};
use crate::diagnostic::{Code, Diagnostic, Fatal, FileName, Severity};
use crate::project::{PageKind, Project};
use crate::prose::{Format, Prose, Strictness};
use crate::source::Source;
use crate::text::{counted, printable, text_hash};
use crate::version::{Record, Snapshot, Version};

pub fn run(
    args: &Publish,
    amendment: Option<&Amend>,
    session: &Session,
    outcome: &mut Outcome,
) -> Result<(), Fatal> {
    let id = &args.id;
    // A record holds what readers will see, and they see no drafts.
    let global = &Global { drafts: false, ..session.global.clone() };
    let _lock = crate::files::lock(&Project::open(&global.selection())?.root)?;
    let mut analysis = Session { global, ..*session }.analyse_quietly(outcome)?;
    if session.global.drafts && (analysis.drafts.contains(id) || id.ends_with("-draft")) {
        return Err(Fatal::usage(format!("report {id} is a draft, and cannot be published")));
    }
    let ledger = &analysis.ledger;
    if ledger.facts.faulty.contains(id) || ledger.faulty.contains(id) {
        return Ok(());
    }
    let (Some(report), Some(page)) = (ledger.facts.reports.get(id), analysis.page_of(id)) else {
        return Err(no_such_report(id, &analysis));
    };
    if !ledger.facts.is_settled(report) {
        return Ok(());
    }
    // What is wrong elsewhere in the project is for `check` to say.
    outcome.diagnostics.clear();
    let record = next_record(
        args,
        amendment,
        Snapshot::of(report, &ledger.facts),
        &page.source.text,
        &analysis,
    )?;
    let (version, facts) = (record.version.clone(), record.snapshot.facts.len());
    let (own_file, text) =
        (page.source.name.clone(), Source::new(page.source.name.clone(), &page.source.text));

    // The prose is checked as it will be once the version exists, so that it may cite that version.
    analysis.ledger.histories.entry(id.clone()).or_default().push(record, text);
    let cited = analysis.page_of(id).map(|page| cited_by(page, &analysis)).unwrap_or_default();
    let from_elsewhere = match cited.count() {
        0 => String::new(),
        count => format!(", and {count} that it cites from elsewhere,"),
    };
    analysis.ledger.histories.entry(id.clone()).or_default().cite(cited);
    let strictness = Strictness::of(&analysis.project.config);
    let others =
        check_project(&analysis, Scope::File(&own_file), strictness, &mut outcome.diagnostics)
            .elsewhere;
    if let Some(amendment) = amendment {
        check_note(&amendment.note, id, &analysis, &mut outcome.diagnostics);
    }
    if outcome.failed() {
        outcome.summary.push(format!(
            "nothing was written: what is said of report {id} must agree with it first"
        ));
        return Ok(());
    }

    analysis.ledger.histories[id].write_last(&analysis.project)?;
    let file = format!("reports/{id}/published/v{version}.tsv");
    let facts = counted(facts, "fact");
    outcome
        .summary
        .push(format!("published report {id} v{version}: {facts}{from_elsewhere} in {file}"));
    list_outdated(others, id, outcome);
    super::diff::of_amendment(id, &analysis, outcome);
    outcome.put(
        "published",
        serde_json::json!({ "report": id, "version": version.to_string(), "file": file }),
    );
    Ok(())
}

/// Warns of the figures and the published reports that still go by what report `id` said before.
fn list_outdated(mut elsewhere: Vec<Diagnostic>, id: &str, outcome: &mut Outcome) {
    elsewhere.retain(|found| found.key.as_ref().is_some_and(|key| crate::fact::is_under(key, id)));
    let figures = [Code::StaleFigure, Code::FigureMismatch, Code::UnknownFact];
    for (codes, noun, what) in [
        (&figures[..], "figure", "elsewhere must be brought up to date"),
        (
            &[Code::UnamendedChange],
            "other published report",
            "must be amended, or cite the old version,",
        ),
    ] {
        let outdated: Vec<_> = elsewhere.extract_if(.., |it| codes.contains(&it.code)).collect();
        if !outdated.is_empty() {
            let count = counted(outdated.len(), noun);
            outcome.summary.push(format!("{count} {what} before the site builds"));
        }
        let as_warning = |found| Diagnostic { severity: Severity::Warning, ..found };
        outcome.diagnostics.extend(outdated.into_iter().map(as_warning));
    }
}

/// A version's date. It is already tomorrow east of UTC, but no later day is anyone's today.
fn date_after(last: Option<&Record>, given: Option<NaiveDate>) -> Result<NaiveDate, Fatal> {
    let today = chrono::Utc::now().date_naive();
    let tomorrow = today + Days::new(1);
    // A record with a date in the future was mistyped, and must not block its own correction.
    let last = last.filter(|last| last.date <= tomorrow);
    let date = given.unwrap_or(last.map_or(today, |last| last.date.max(today)));
    let fault = match last {
        _ if date > tomorrow => {
            format!("the date {date} is in the future: today is {today} in UTC")
        }
        Some(last) if date < last.date => {
            format!("the date cannot be before v{}'s, {}", last.version, last.date)
        }
        _ if chrono::Datelike::year(&date) < 1000 => "the date needs a year of four digits".into(),
        _ => return Ok(date),
    };
    Err(Diagnostic::error(Code::Usage, fault).help("leave out --date to use today's").into())
}

fn check_note(note: &str, id: &str, analysis: &Analysis, diagnostics: &mut Vec<Diagnostic>) {
    let source = Source::new(FileName::AsTyped("--note".to_owned()), note);
    let page = PageKind::Report(id.to_owned());
    let note = Prose::new(&source, Format::Plain, &page);
    let findings = analysis.checker(Strictness::of(&analysis.project.config)).check(&note);
    // A note is the place to say what a figure used to be.
    diagnostics
        .extend(findings.diagnostics.into_iter().filter(|found| found.code != Code::StaleFigure));
    fail_if_blocked(findings.blocked, diagnostics);
}

/// The record that is proposed. It is sealed when it is written.
fn next_record(
    args: &Publish,
    amendment: Option<&Amend>,
    snapshot: Snapshot,
    text: &str,
    analysis: &Analysis,
) -> Result<Record, Fatal> {
    let id = &args.id;
    let last = analysis.ledger.histories.get(id).and_then(|history| history.last());
    let version = args
        .version
        .clone()
        .unwrap_or_else(|| last.map_or_else(Version::first, |last| last.version.next()));
    let note = amendment.map(|amendment| printable(&amendment.note).trim().to_owned());
    let fault = match (last, &note) {
        (Some(last), None) => Some(format!(
            "report {id} is already published, as v{}; use `driftpress amend`",
            last.version
        )),
        (None, Some(_)) => {
            Some(format!("report {id} has never been published; use `driftpress publish`"))
        }
        (Some(last), _) if version <= last.version => Some(format!(
            "the version must be later than v{}; give one with --version",
            last.version
        )),
        (_, Some(note)) if note.is_empty() => Some("the note must say what changed".to_owned()),
        _ => None,
    };
    if let Some(fault) = fault {
        return Err(Fatal::usage(fault));
    }
    let date = date_after(last, args.date)?;
    let mut caveats = Vec::new();
    for typed in amendment.iter().flat_map(|amendment| &amendment.caveat) {
        let key = analysis
            .ledger
            .facts
            .canonical(typed.trim_start_matches("fig:").trim_end_matches('/'))
            .into_owned();
        if snapshot.under(&key).next().is_none() {
            let error = Diagnostic::error(
                Code::UnknownFact,
                format!("report {id} has no fact at or below `{key}`"),
            );
            return Err(error.suggest(&key, snapshot.facts.keys().map(String::as_str)).into());
        }
        caveats.push(key);
    }
    caveats.sort();
    caveats.dedup();
    let previous = last.map(|last| (last.version.clone(), last.seal.clone()));
    Ok(Record {
        report: id.clone(),
        version,
        date,
        note,
        caveats,
        previous,
        text_hash: text_hash(text),
        snapshot,
        seal: String::new(),
    })
}
