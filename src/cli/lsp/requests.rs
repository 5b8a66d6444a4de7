//! What the editor asks about the figures of a text.

use std::ops::Range;

use serde_json::{Value, json};
use url::Url;

use super::document::Document;
use crate::check::Texts;
use crate::cli::facts::explanation;
use crate::cli::fix::is_frozen;
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::{Action, Edit, Remedy};
use crate::fact::{Evidence, Fact, Measure};
use crate::files::resolve;
use crate::prose::{Asked, Figure, Standing};
use crate::text::{cut_short, distinct};
use crate::version::Cited;

/// The most lines of a working, files of evidence, and hints.
const MOST_LINES: usize = 40;
const MOST_FILES: usize = 30;
const MOST_HINTS: usize = 1000;

/// A figure's text, and its link with it.
fn extent(figure: &Figure) -> Range<usize> {
    let link = figure.link.as_ref().map_or(&figure.span, |(_, origin)| origin);
    link.start.min(figure.span.start)..link.end.max(figure.span.end)
}

fn fact_of<'t>(figure: &Figure, texts: &'t Texts) -> Option<Cited<'t>> {
    let Standing::Checked { key, .. } = &figure.standing else { return None };
    texts.analysis.ledger.get(key).ok()
}

fn figure_at(document: &Document, texts: &Texts, offset: usize) -> Option<Figure> {
    let figures = document.check(texts, Asked::Nothing).ok()?.findings.figures;
    figures.into_iter().find(|it| extent(it).contains(&offset))
}

pub fn hover(document: &Document, texts: &Texts, params: &Value) -> Option<Value> {
    let figure = figure_at(document, texts, document.offset(&params["position"])?)?;
    let (text, _) = explanation(&fact_of(&figure, texts)?, &texts.analysis.ledger);
    let mut lines = Vec::from_iter(text.lines().take(MOST_LINES + 1));
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "… `driftpress explain` has the rest.";
    }
    // As code, so that no name in the evidence is read as Markdown.
    let value = format!("~~~~text\n{}\n~~~~", lines.join("\n").replace("~~~", "~ ~ ~"));
    Some(
        json!({ "contents": { "kind": "markdown", "value": value }, "range": document.range(&extent(&figure)) }),
    )
}

/// The line of a file of evidence that has the most of a fact's names, from 0.
fn line_of(fact: &Fact, text: &str, is_receipt: bool) -> usize {
    let of = &fact.subject;
    let names = match (is_receipt, &of.case) {
        (true, Some(case)) => vec![&**case],
        (true, None) if fact.measure == Measure::Lift => vec!["\"comparison\""],
        (true, None) => vec!["\"aggregates\""],
        (false, _) => {
            let own =
                [&of.case, &of.group, &of.skill, &of.scenario, &of.arm_name].into_iter().flatten();
            own.chain(of.models.iter()).map(|name| &**name).collect()
        }
    };
    let missing = |line: &str| names.iter().filter(|name| !line.contains(**name)).count();
    text.lines().enumerate().min_by_key(|(_, line)| missing(line)).map_or(0, |(place, _)| place)
}

pub fn definition(document: &Document, texts: &Texts, params: &Value) -> Option<Value> {
    let figure = figure_at(document, texts, document.offset(&params["position"])?)?;
    let (cited, ledger) = (fact_of(&figure, texts)?, &texts.analysis.ledger);
    let (working, archive) = (ledger.working(&cited), &ledger.facts.archive);
    let files = working.all_evidence().into_iter().filter_map(|evidence| match evidence {
        Evidence::Receipt { hash, .. } => Some((&archive.get(hash)?.path, true)),
        Evidence::File { path } => Some((path, false)),
    });
    let location = |(path, is_receipt): (&String, bool)| {
        let text = archive.read(path, Code::InvalidEvidence).map(|it| it.text).unwrap_or_default();
        let start = json!({ "line": line_of(&cited.fact, &text, is_receipt), "character": 0 });
        let uri =
            Url::from_file_path(resolve(&texts.analysis.project.receipts.path.join(path))).ok()?;
        Some(json!({ "uri": uri.as_str(), "range": { "start": start, "end": start } }))
    };
    Some(distinct(files).into_iter().take(MOST_FILES).filter_map(location).collect())
}

pub fn inlay_hints(document: &Document, texts: &Texts, params: &Value) -> Option<Value> {
    let (span, text) =
        (document.span(&params["range"])?, document.check(texts, Asked::Nothing).ok()?);
    let hint = |figure: &Figure| {
        let fact = fact_of(figure, texts)?.fact;
        let subject = Some(fact.subject.words_in_report()).filter(|it| !it.is_empty());
        let subject = subject.unwrap_or_else(|| fact.subject.words());
        let label =
            Vec::from_iter([fact.heading(), subject].into_iter().filter(|it| !it.is_empty()))
                .join(": ");
        let position = document.position(extent(figure).end);
        Some(
            json!({ "position": position, "label": cut_short(&label, 48), "tooltip": fact.in_words(), "paddingLeft": true }),
        )
    };
    let cited = text
        .findings
        .figures
        .iter()
        .filter(|it| it.link.is_some() && span.contains(&it.span.start));
    Some(cited.take(MOST_HINTS).filter_map(hint).collect())
}

pub fn code_actions(document: &Document, texts: &Texts, params: &Value) -> Option<Value> {
    let mut span = document.span(&params["range"])?;
    if is_frozen(&document.source.path, &texts.frozen) {
        return None;
    }
    let findings = document.check(texts, Asked::Actions(span.clone())).ok()?.findings;
    // Anywhere in its link is on the figure.
    if let Some(figure) = findings.figures.iter().map(extent).find(|it| it.contains(&span.start)) {
        span = figure.start..figure.end.max(span.end);
    }
    let is_here = |found: &Diagnostic, action: &Action| {
        let places = found
            .position()
            .map(|at| &at.span)
            .into_iter()
            .chain(action.edits.iter().map(|it| &it.span));
        places.clone().any(|it| it.start <= span.end)
            && places.into_iter().any(|it| span.start <= it.end)
    };
    let edit = |it: &Edit| json!({ "range": document.range(&it.span), "newText": it.text });
    let offer = |action: &Action| {
        let title = match action.remedy {
            Remedy::Cite => format!("Cite {}", action.words),
            Remedy::Correct => format!("Correct it to “{}”", action.words),
            Remedy::Attribute => "Attribute it to another source".to_owned(),
            Remedy::Pin => format!("Pin it to {}", action.key.as_deref().unwrap_or_default()),
        };
        let changes = json!({ &document.uri: Vec::from_iter(action.edits.iter().map(edit)) });
        json!({ "title": title, "kind": "quickfix", "isPreferred": action.is_sure, "edit": { "changes": changes } })
    };
    let all = findings
        .diagnostics
        .iter()
        .flat_map(|found| found.actions().filter(|it| !it.edits.is_empty() && is_here(found, it)));
    Some(all.map(offer).collect())
}
