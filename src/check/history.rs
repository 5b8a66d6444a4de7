//! Holds each published report against its last record.

use rayon::prelude::*;

use super::citations;
use crate::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic};
use crate::project::Page;
use crate::source::Source;
use crate::text::cut_short;
use crate::version::{History, Record, Snapshot, TextChange, bring_back_report, text_changes};

/// An error for each published report that is not what its last record says.
pub fn check_history(analysis: &Analysis) -> Vec<Diagnostic> {
    let histories = analysis.ledger.histories.par_iter();
    histories.flat_map_iter(|(_, history)| check_report(history, analysis)).collect()
}

fn check_report(history: &History, analysis: &Analysis) -> Vec<Diagnostic> {
    let (facts, mut found) = (&analysis.ledger.facts, Vec::new());
    let Some(last) = history.last() else { return found };
    match (facts.reports.get(&last.report), analysis.page_of(&last.report)) {
        (Some(report), Some(page)) if facts.is_settled(report) => {
            let errors = [
                history.unamended(&Snapshot::of(report, facts)),
                citations::changed(last, page, analysis),
            ];
            found.extend(errors.into_iter().flatten().map(|error| error.at(&page.source.name)));
            // Where values have changed, the text has to follow them, and one amendment covers both.
            if found.is_empty() {
                found.extend(history.text_of(last).and_then(|text| edited(last, text, page)));
            }
        }
        (None, _) if !facts.faulty.contains(&last.report) => found.push(gone(last, analysis)),
        _ => {}
    }
    if !facts.archive.has_faults() {
        found.extend(history.missing_receipts(&facts.archive));
    }
    found
}

/// An error if a reader would not find on `page` the text that `last` was published with.
fn edited(last: &Record, text: &Source, page: &Page) -> Option<Diagnostic> {
    let Record { report: id, version, .. } = last;
    let changes = text_changes(id, text, &page.source);
    let start = page.source.line_start(changes.first()?.line);
    let message = format!(
        "the text of Report {id} has changed since v{version} was published, and no amendment says so"
    );
    let note = |TextChange { before, after, .. }: &TextChange| {
        format!("“{}” is now “{}”", cut_short(before, 160), cut_short(after, 160))
    };
    let error = page.source.error(Code::UnamendedChange, start..start, message);
    let error = error.first_notes(changes.iter().map(note), "change");
    let error = error.help(format!("run `driftpress amend {id} --note \"…\"`"));
    Some(error.help(format!("or put back the words of {}", text.name)))
}

fn gone(last: &Record, analysis: &Analysis) -> Diagnostic {
    let (id, project) = (&last.report, &analysis.project);
    let file = format!("{id}/index.md");
    let (fate, help) = if analysis.drafts.contains(id) {
        ("marked as a draft", "a published report stays on the site: remove `draft = true`".into())
    } else {
        ("gone", bring_back_report(project, last))
    };
    let message = format!("Report {id} was published, but is now {fate}");
    let error = Diagnostic::error(Code::UnamendedChange, message);
    let error = error.at(&project.reports.name.join(&file)).help(help);
    error.note("to withdraw its findings, say so in its text and in an amendment's note")
}
