//! A report's changes as text: for a terminal, or as Markdown for a pull request.

use super::{ReportChanges, Sentence};
use crate::diagnostic::{Diagnostic, Hint};
use crate::text::{capitalized, counted, escape_markdown, printable};
use crate::version::TextChange;
use crate::version::diff::Section;

impl ReportChanges {
    fn sections(&self) -> (Vec<Section>, Option<Section>) {
        let others =
            self.others.as_ref().filter(|others| !others.is_empty()).map(|others| Section {
                title: "Other values",
                noun: "value",
                lines: others.iter().map(|change| (change.key.clone(), change.sides())).collect(),
            });
        let mut sections = self.difference.sections();
        let lines = self.text.iter().map(|TextChange { before, after, line }| {
            (format!("line {line}"), [before.clone(), after.clone()])
        });
        if !self.text.is_empty() {
            sections.push(Section { title: "Text", noun: "place", lines: lines.collect() });
        }
        (sections, others)
    }

    fn closing(&self) -> Option<String> {
        if self.from.is_some() && self.difference.is_empty() {
            let what = if self.text.is_empty() { "No figure" } else { "Only the text" };
            return Some(format!("{what} changed."));
        }
        (self.others.is_none() && self.other_changes > 0).then(|| {
            format!("{} changed; --all lists them.", counted(self.other_changes, "other value"))
        })
    }
}

const SENTENCES: &str = "Sentences that cite a changed fact";

pub fn human(changes: &ReportChanges) -> String {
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
                "case" | "place" => vec![
                    format!("  {subject}"),
                    format!("    was  {before}"),
                    format!("    now  {after}"),
                ],
                "tally" => vec![format!("  {subject} {before} → {after}")],
                _ => vec![format!("  {subject:<width$}  {before} → {after}")],
            });
        [String::new(), section.title.to_owned()].into_iter().chain(lines).collect::<Vec<_>>()
    };
    let (sections, others) = changes.sections();
    let mut lines = vec![format!("Report {}: {}", changes.report, changes.headline)];
    lines.extend(changes.amendments.iter().map(|note| format!("  {note}")));
    lines.extend(sections.iter().flat_map(section));
    if !changes.sentences.is_empty() {
        lines.extend([String::new(), SENTENCES.to_owned()]);
    }
    lines.extend(changes.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
        format!("  {file}:{line}  {}{text}", if *agrees { "" } else { "[now wrong] " })
    }));
    lines.extend(others.iter().flat_map(section));
    lines.extend(changes.closing().into_iter().flat_map(|closing| [String::new(), closing]));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

/// An error or a warning as a Markdown quotation, with its way out.
pub fn diagnostic(found: &Diagnostic) -> String {
    let file = found.file().map(|file| format!("{file}: ")).unwrap_or_default();
    let message = escape_markdown(&format!("{file}{}", found.message));
    let mut quote = format!("> **{}:** {message}\n", capitalized(found.severity.name()));
    for hint in &found.hints {
        if let Hint::Help(help) = hint {
            quote += &format!("> - {}\n", escape_markdown(help));
        }
    }
    quote + "\n"
}

pub fn markdown(changes: &ReportChanges) -> String {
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
    let (sections, others) = changes.sections();
    let mut blocks = vec![format!(
        "## Report {}\n",
        escape_markdown(&format!("{}: {}", changes.report, changes.headline))
    )];
    blocks.extend(changes.amendments.iter().map(|note| format!("> {}\n", escape_markdown(note))));
    blocks.extend(sections.iter().map(table));
    let sentences =
        changes.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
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
    blocks.extend(changes.closing().map(|closing| closing + "\n"));
    blocks.join("\n")
}
