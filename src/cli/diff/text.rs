//! A report's changes as text: for a terminal, or as Markdown for a pull request.

use super::ReportChanges;
use super::sentences::Sentence;
use crate::diagnostic::{Diagnostic, Hint};
use crate::prose::Reason;
use crate::text::{capitalized, counted, cut_short, escape_markdown, printable};
use crate::version::diff::Section;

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

    /// Each sentence to reread with its place, and the rest of a paragraph as one. Then how many are left out.
    fn to_reread(&self) -> (Vec<(String, String)>, usize) {
        let groups = self.reread.chunk_by(|a, b| {
            (a.reason, b.reason) == (Reason::Paragraph, Reason::Paragraph)
                && (&a.file, a.paragraph) == (&b.file, b.paragraph)
        });
        let (mut lines, mut left) = (Vec::new(), 0);
        for group in groups {
            let first = &group[0];
            let text = match first.reason {
                Reason::Names => first.text.clone(),
                Reason::Paragraph => {
                    format!("the rest of its paragraph, from: {}", cut_short(&first.text, 60))
                }
            };
            match self.lists_all || lines.len() < MOST_REREAD {
                true => lines.push((format!("{}:{}", first.file, first.line), text)),
                false => left += group.len(),
            }
        }
        (lines, left)
    }

    /// `all` is the way to see everything.
    fn closing(&self, all: &str) -> Option<String> {
        if self.from.is_some() && self.difference.is_empty() {
            let what = if self.text.is_empty() { "No figure" } else { "Only the text" };
            return Some(format!("{what} changed."));
        }
        let others = (self.others.is_none() && self.other_changes > 0)
            .then(|| format!("{} changed", counted(self.other_changes, "other value")));
        let left = Some(self.to_reread().1).filter(|it| *it > 0);
        let left = left.map(|it| format!("{} to reread", counted(it, "more sentence")));
        let unlisted = Vec::from_iter(others.into_iter().chain(left));
        (!unlisted.is_empty()).then(|| format!("{}; {all} lists them.", unlisted.join(", and ")))
    }
}

const SENTENCES: &str = "Sentences that cite a changed fact";
const REREAD: &str = "Sentences to reread, which nothing checks against the change";
/// So that the usual amendment fits one screen.
const MOST_REREAD: usize = 8;

pub fn human(changes: &ReportChanges, all: &str) -> String {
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
    let (sections, others) = changes.sections();
    let mut lines = vec![format!("Report {}: {}", changes.report, changes.headline)];
    lines.extend(changes.amendments.iter().map(|note| format!("  {note}")));
    lines.extend(sections.iter().flat_map(section));
    let text = changes.text.iter().map(|it| {
        format!("  line {}  {}", it.line, it.marked(str::to_owned, ["[-", "-]"], ["{+", "+}"]))
    });
    let cited = changes.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
        format!("  {file}:{line}  {}{text}", if *agrees { "" } else { "[now wrong] " })
    });
    let reread =
        changes.to_reread().0.into_iter().map(|(place, text)| format!("  {place}  {text}"));
    for (title, list) in
        [("Text", Vec::from_iter(text)), (SENTENCES, cited.collect()), (REREAD, reread.collect())]
    {
        if !list.is_empty() {
            lines.extend([String::new(), title.to_owned()].into_iter().chain(list));
        }
    }
    lines.extend(others.iter().flat_map(section));
    lines.extend(changes.closing(all).into_iter().flat_map(|closing| [String::new(), closing]));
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
    let text = changes.text.iter().map(|it| {
        format!(
            "- line {}: {}\n",
            it.line,
            it.marked(escape_markdown, ["<del>", "</del>"], ["<ins>", "</ins>"])
        )
    });
    let cited = changes.sentences.iter().map(|Sentence { file, line, text, agrees, .. }| {
        let wrong = if *agrees { "" } else { "**now wrong:** " };
        format!("- {}:{line} {wrong}{}\n", escape_markdown(file), escape_markdown(text))
    });
    let reread = changes.to_reread().0.into_iter().map(|(place, text)| {
        format!("- [ ] {} {}\n", escape_markdown(&place), escape_markdown(&text))
    });
    for (title, list) in [
        ("Text", String::from_iter(text)),
        (SENTENCES, cited.collect()),
        (REREAD, reread.collect()),
    ] {
        blocks.extend((!list.is_empty()).then(|| format!("### {title}\n\n{list}")));
    }
    blocks.extend(others.iter().map(table));
    blocks.extend(changes.closing("--all").map(|closing| closing + "\n"));
    blocks.join("\n")
}
