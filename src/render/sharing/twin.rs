//! A page as Markdown, and all of them in one file.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::results::{refusals, table, tally, untallied};
use crate::markdown::plain;
use crate::render::address::Listing;
use crate::render::plan::Job;
use crate::render::view::answer::{AnswerView, NewestFinding};
use crate::render::view::history::Amendment;
use crate::render::view::report::Untallied;
use crate::render::view::tally::TallyView;
use crate::render::{Document, Site};
use crate::report::Report;
use crate::text::{counted, escape_markdown as escape, in_typed_order};
use crate::version::TextChange;

pub const FULL_TEXT: &str = "llms-full.txt";

fn joined(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    in_typed_order(&blocks.join("\n\n")).into_owned() + "\n"
}

impl Site<'_> {
    /// The twin of a document. `made` keeps it, since the full text needs it too.
    pub(in crate::render) fn twin<'t>(&self, place: usize, made: &'t OnceLock<String>) -> &'t str {
        if let Some(twin) = made.get() {
            return twin;
        }
        // Made outside the lock, so that no thread of the pool waits for another.
        let twin = self.make_twin(&self.documents[place]);
        made.get_or_init(|| twin)
    }

    /// Whether each skill helps, then the home page and the other plain pages, then the reports and essays from the newest.
    pub(in crate::render) fn full_text(&self) -> String {
        let published = self.documents.iter().filter_map(|it| Some((it, super::twin_address(it)?)));
        let mut published: Vec<_> = published.collect();
        published.sort_by_key(|(document, _)| {
            let page = document.page();
            (page.date.map(std::cmp::Reverse), &document.address)
        });
        let twins = published.par_iter().map(|(document, address)| match self.plan.job(address) {
            Some(Job::Twin(place, made)) => self.twin(*place, made).to_owned(),
            _ => self.make_twin(document),
        });
        let description = self.config.description.as_ref().map(plain).unwrap_or_default();
        let mut parts =
            vec![joined(vec![format!("# {}", escape(&self.config.title)), escape(&description)])];
        parts.extend(self.answers());
        parts.par_extend(twins);
        parts.join("\n---\n\n")
    }

    /// What the skills' pages open with, as one table.
    fn answers(&self) -> Option<String> {
        let mut rows = Vec::new();
        for &skill in self.usages.skills.keys() {
            for view in AnswerView::all(skill, &self.usages, self.ledger) {
                let source = view.report.map_or("in no report".into(), |it| it.text);
                let mut basis = vec![source, view.basis];
                basis.extend(view.single_answers.then(|| "a single answer for each score".into()));
                basis.extend(view.doubts);
                rows.push(vec![
                    skill.to_owned(),
                    view.model.to_owned(),
                    view.words,
                    basis.join("; "),
                ]);
            }
        }
        rows.first()?;
        let answers = table(&["Skill", "Model", "Does it help?", "From"], rows.into_iter());
        Some(joined(vec!["# Does each skill help each model?".to_owned(), answers]))
    }

    fn make_twin(&self, document: &Document) -> String {
        let page = document.page();
        let card = self.card(page);
        let title = if card.title.is_empty() { &self.config.title } else { &card.title };
        let mut about = Vec::new();
        if let Some(report) = &card.report {
            about.push(format!("Report {}, {}", report.id, report.kind));
            let amended = if report.is_amended { "amended, " } else { "" };
            about.extend(report.version.as_ref().map(|version| format!("{amended}v{version}")));
        }
        about.extend(page.author.iter().chain(&card.date).cloned());
        about.extend(page.updated.map(|date| format!("updated {date}")));
        let mut about: Vec<_> = about.iter().map(|part| escape(part)).collect();
        about.push(format!("<{}>", self.absolute(&document.address)));

        let mut blocks = vec![format!("# {}", escape(title)), about.join(" · ")];
        let quoted = self.config.notice.iter().chain(&card.description);
        blocks.extend(quoted.map(|text| format!("> {}", escape(text))));
        if let Some(report) = &card.report
            && let Some(headline) = &report.tally
        {
            blocks.extend(report.finding.as_deref().map(escape));
            blocks.extend([format!("Compared: {}.", escape(&report.subject)), tally(headline)]);
        }
        if document.address.is_empty() {
            self.add_finding(&mut blocks);
        }
        blocks.push(self.prose(document));
        if document.has_figures() {
            let url = self.markdown_url(&document.figures_address());
            blocks.push(format!("[Where each figure in this text comes from]({url})"));
        }
        if let Some(report) = page.kind.report().and_then(|id| self.ledger.facts.reports.get(id)) {
            self.add_results(report, &mut blocks);
            add_cautions(report, &mut blocks);
            self.add_amendments(report, &mut blocks);
        }
        joined(blocks)
    }

    /// What the home page leads with.
    fn add_finding(&self, blocks: &mut Vec<String>) {
        let Some(finding) = NewestFinding::of(&self.usages, self.ledger, self.names()) else {
            return;
        };
        blocks.extend([escape(&format!("{}.", finding.sentence)), tally(&finding.tally)]);
        blocks.push(escape(&finding.remarks.join(" ")));
        if self.has_listing(Listing::AcrossModels) {
            let url = self.markdown_url(&Listing::AcrossModels.address());
            blocks.push(format!("[Every skill on every model]({url})"));
        }
    }

    fn add_results(&self, report: &Report, blocks: &mut Vec<String>) {
        blocks.push("## Results".to_owned());
        for comparison in report.comparisons() {
            if !comparison.is_headline {
                blocks.push(format!("### {}", escape(&report.title_of(comparison))));
                blocks.push(tally(&TallyView::of(comparison, self.ledger)));
            }
            blocks.push(self.results(report, comparison));
            blocks.extend(refusals(report, comparison));
            blocks.push(escape(&comparison.rule_words().join(" ")));
        }
        if report.headline().is_none() {
            blocks.push(self.named_figures(report));
        }
        for column in report.untallied() {
            blocks.extend(Untallied::of(report, column, self.ledger).iter().flat_map(untallied));
        }
        let data = self.markdown_url(&format!("data/reports/{}", report.id));
        blocks.push(format!("Every fact of this report: [JSON]({data}.json), [CSV]({data}.csv)."));
    }

    fn add_amendments(&self, report: &Report, blocks: &mut Vec<String>) {
        let Some(history) = self.ledger.histories.get(&report.id) else { return };
        blocks.push("## Amendments".to_owned());
        for amendment in Amendment::all(report, history) {
            blocks.push(format!("### v{}, {}", amendment.version, amendment.date));
            blocks.push(escape(amendment.note.as_deref().unwrap_or("First published.")));
            if !amendment.caveats.is_empty() {
                blocks.push(escape(&format!("A caveat on {}.", amendment.caveats.join("; "))));
            }
            if !amendment.changes.is_empty() {
                let rows = amendment.changes.into_iter().map(|change| {
                    let what = format!("{} ({})", change.subject, change.topic);
                    vec![what, change.before, change.after]
                });
                blocks.push(table(&["What", "Before", "After"], rows));
            }
            if amendment.others > 0 {
                blocks.push(format!("{} changed.", counted(amendment.others, "other value")));
            }
            let marked =
                |it: &TextChange| it.marked(escape, ["<del>", "</del>"], ["<ins>", "</ins>"]);
            blocks.extend(amendment.text.iter().map(|change| format!("“{}”", marked(change))));
            if let Some(address) = &amendment.url {
                let url = self.markdown_url(address);
                blocks.push(format!("[Read v{}]({url})", amendment.version));
            }
        }
    }
}

fn add_cautions(report: &Report, blocks: &mut Vec<String>) {
    let mut lines = Vec::new();
    for caution in &report.cautions {
        lines.push(format!("- {}", escape(&caution.summary)));
        lines.extend(caution.details.iter().map(|detail| format!("  - {}.", escape(detail))));
    }
    if !lines.is_empty() {
        blocks.extend(["## Cautions".to_owned(), lines.join("\n")]);
    }
}
