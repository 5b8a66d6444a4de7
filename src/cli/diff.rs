use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::args::{Diff, OutputFormat};
use super::{Outcome, Session, no_such_report};
use crate::analysis::{Analysis, Checked};
use crate::diagnostic::{Code, Diagnostic, Fatal};
use crate::fact::Miss;
use crate::prose::Standing;
use crate::report::Report;
use crate::text::{counted, escape_markdown, printable};
use crate::version::diff::{Difference, Section};
use crate::version::{Change, Record, Snapshot, Version, git};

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
    let base = args
        .base
        .as_ref()
        .map(|revision| git::records_at(&analysis.project, revision, &mut outcome.diagnostics))
        .transpose()?;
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
    let checked = analysis.check_prose(&analysis.checker(false));
    let mut reports = Vec::new();
    for id in ids.into_iter().filter(|id| {
        !ledger.faulty.contains(*id) && (args.to.is_some() || !ledger.facts.faulty.contains(*id))
    }) {
        let version = |version: &Version| match ledger.record(id, &version.to_string()) {
            Err(Miss::Unknown(message)) => Err(Fatal::usage(message)),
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
            report.from.is_none() || !report.difference.is_empty() || !report.amendments.is_empty()
        });
    }
    let show = if session.global.format == OutputFormat::Markdown { markdown } else { human };
    outcome.text = reports.iter().map(show).collect::<Vec<_>>().join("\n");
    if reports.is_empty() && !outcome.failed() {
        outcome.text = "No published figure has changed.\n".to_owned();
    }
    if session.global.format == OutputFormat::Markdown {
        let errors = outcome.diagnostics.iter().map(|error| {
            let file = error.file().map(|file| format!("{file}: ")).unwrap_or_default();
            format!("> **Error:** {}\n\n", escape_markdown(&format!("{file}{}", error.message)))
        });
        outcome.text.insert_str(0, &errors.collect::<String>());
    }
    outcome.put("reports", reports);
    Ok(())
}

fn compare(
    id: &str,
    from: Option<&Record>,
    to: Option<&Record>,
    all: bool,
    analysis: &Analysis,
    checked: &Checked,
) -> ReportChanges {
    let (facts, history) = (&analysis.ledger.facts, analysis.ledger.histories.get(id));
    let report = facts.reports.get(id);
    let now = || report.map(|report| Snapshot::of(report, facts)).unwrap_or_default();
    let difference = from.map(|from| match to {
        Some(to) => Difference::between(&from.snapshot, &to.snapshot),
        None => Difference::between(&from.snapshot, &now()),
    });
    let difference = difference.unwrap_or_default();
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
    let tally = |report: &Report| {
        Some(report.headline.tally())
            .map(|tally| format!("Of {}: {}.", tally.unit.counted(tally.total), tally.words()))
    };
    let headline = match (from, to, report) {
        (None, _, _) if history.is_some() => {
            format!("newly published. {}", report.and_then(tally).unwrap_or_default())
        }
        (None, _, _) => format!("not published. {}", report.and_then(tally).unwrap_or_default()),
        (Some(from), None, None) => format!("v{} → removed", from.version),
        (Some(from), None, _) => format!("v{} → now", from.version),
        (Some(from), Some(to), _) => format!("v{} → v{}", from.version, to.version),
    };
    ReportChanges {
        report: id.to_owned(),
        from: from.map(|record| record.version.to_string()),
        to: to.map(|record| record.version.to_string()),
        amendments: amendments.collect(),
        sentences: sentences(&difference, analysis, checked),
        other_changes: difference.others.len(),
        others: all.then(|| difference.others.clone()),
        difference,
        headline,
    }
}

fn sentences(difference: &Difference, analysis: &Analysis, checked: &Checked) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    for (page, findings) in
        analysis.pages.iter().zip(&checked.pages).filter(|_| !difference.is_empty())
    {
        for figure in &findings.figures {
            let Standing::Checked { key, agrees } = &figure.standing else { continue };
            let (file, line) = (page.source.name.as_str(), page.source.line_of(figure.span.start));
            match sentences.last_mut() {
                _ if !difference.touches(key) => {}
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

impl ReportChanges {
    fn sections(&self) -> (Vec<Section>, Option<Section>) {
        let others =
            self.others.as_ref().filter(|others| !others.is_empty()).map(|others| Section {
                title: "Other values",
                noun: "value",
                lines: others.iter().map(|change| (change.key.clone(), change.sides())).collect(),
            });
        (self.difference.sections(), others)
    }

    fn closing(&self) -> Option<String> {
        if self.from.is_some() && self.difference.is_empty() {
            return Some("No figure changed.".to_owned());
        }
        (self.others.is_none() && self.other_changes > 0).then(|| {
            format!("{} changed; --all lists them.", counted(self.other_changes, "other value"))
        })
    }
}

const SENTENCES: &str = "Sentences that cite a changed fact";

fn human(compared: &ReportChanges) -> String {
    let section = |section: &Section| {
        let width = section
            .lines
            .iter()
            .map(|(subject, _)| subject.chars().count())
            .max()
            .unwrap_or(0)
            .min(60);
        let lines =
            section.lines.iter().flat_map(|(subject, [before, after])| match section.noun {
                "case" => vec![
                    format!("  {subject}"),
                    format!("    was  {before}"),
                    format!("    now  {after}"),
                ],
                "tally" => vec![format!("  {subject} {before} → {after}")],
                _ => vec![format!("  {subject:<width$}  {before} → {after}")],
            });
        [String::new(), section.title.to_owned()].into_iter().chain(lines).collect::<Vec<_>>()
    };
    let (sections, others) = compared.sections();
    let mut lines = vec![format!("Report {}: {}", compared.report, compared.headline)];
    lines.extend(compared.amendments.iter().map(|note| format!("  {note}")));
    lines.extend(sections.iter().flat_map(section));
    if !compared.sentences.is_empty() {
        lines.extend([String::new(), SENTENCES.to_owned()]);
    }
    lines.extend(compared.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
        format!("  {file}:{line}  {}{text}", if *agrees { "" } else { "[now wrong] " })
    }));
    lines.extend(others.iter().flat_map(section));
    lines.extend(compared.closing().into_iter().flat_map(|closing| [String::new(), closing]));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn markdown(compared: &ReportChanges) -> String {
    let table = |section: &Section| {
        let rows = section.lines.iter().map(|(subject, [before, after])| {
            format!(
                "| {} |\n",
                [subject, before, after].map(|cell| escape_markdown(cell)).join(" | ")
            )
        });
        format!(
            "### {}\n\n| {} | before | after |\n|---|---|---|\n{}",
            section.title,
            section.noun,
            rows.collect::<String>()
        )
    };
    let (sections, others) = compared.sections();
    let mut blocks = vec![format!(
        "## Report {}\n",
        escape_markdown(&format!("{}: {}", compared.report, compared.headline))
    )];
    blocks.extend(compared.amendments.iter().map(|note| format!("> {}\n", escape_markdown(note))));
    blocks.extend(sections.iter().map(table));
    let sentences =
        compared.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
            format!(
                "- {}:{line} {}{}\n",
                escape_markdown(file),
                if *agrees { "" } else { "**now wrong:** " },
                escape_markdown(text)
            )
        });
    blocks.extend(
        sentences.reduce(|all, next| all + &next).map(|list| format!("### {SENTENCES}\n\n{list}")),
    );
    blocks.extend(others.iter().map(table));
    blocks.extend(compared.closing().map(|closing| closing + "\n"));
    blocks.join("\n")
}
