//! The index that the page at `/search/` loads, and nothing else does.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, TagEnd};
use rayon::prelude::*;
use serde::Serialize;

use super::address::Listing;
use super::{Document, Site, encode};
use crate::markdown::{parse, text_of};
use crate::text::distinct;

pub const INDEX: &str = "search/index.json";

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    title: String,
    url: String,
    text: String,
}

impl Site<'_> {
    pub(super) fn search_index(&self) -> serde_json::Result<Vec<u8>> {
        let (usages, names) = (&self.usages, self.names());
        let current = self.documents.par_iter().filter(|document| document.record.is_none());
        let mut entries: Vec<_> = current.map(|document| self.entry_of(document)).collect();
        let mut add = |kind, title: &str, address: String, text: String| {
            entries.push(Entry { kind, title: title.to_owned(), url: encode(&address), text });
        };
        let mut tested: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (&skill, uses) in &usages.skills {
            let rows = || uses.rows.iter().filter_map(|usage| Some((usage, usage.row?.1)));
            let models = uses.receipts.iter().map(|receipt| receipt.model.as_str());
            let models =
                distinct(models.chain(rows().filter_map(|(_, row)| row.id.model.as_deref())));
            models.iter().for_each(|model| tested.entry(model).or_default().push(skill));
            let titles: Vec<_> = models.iter().map(|model| names.title(model)).collect();
            let (title, address) = (names.title(skill), Listing::Skill(skill).address());
            let of_receipts = uses.receipts.iter().flat_map(|it| &it.cases).map(|case| &*case.id);
            let of_scores =
                rows().filter_map(|(_, row)| row.paired()).flat_map(|it| &it.pairing.cases);
            let cases = distinct(of_receipts.chain(of_scores.map(|case| &*case.id))).join(", ");
            add(
                "Skill",
                title,
                address,
                format!("{skill}. Models: {}. Cases: {cases}.", titles.join(", ")),
            );
        }
        let has_grid = self.has_listing(Listing::AcrossModels);
        for (model, skills) in tested {
            let list = if has_grid { Listing::AcrossModels } else { Listing::Skills };
            add(
                "Model",
                names.title(model),
                list.address(),
                format!("{model}. Skills: {}.", skills.join(", ")),
            );
        }
        for model in usages.ranked.keys() {
            add("Model", names.title(model), Listing::Model(model).address(), (*model).to_owned());
        }
        serde_json::to_vec(&entries)
    }

    fn entry_of(&self, document: &Document) -> Entry {
        let card = self.card(document.page());
        let events = parse(document.page().markdown()).map(|(event, _)| match event {
            Event::End(TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell) => Event::SoftBreak,
            event => event,
        });
        let mut texts = Vec::from_iter(card.description);
        texts.push(text_of(events.collect::<Vec<_>>().iter()));
        let mut title = if card.title.is_empty() { self.config.title.clone() } else { card.title };
        let report = card
            .report
            .and_then(|card| Some((self.ledger.facts.reports.get(&card.id)?, card.finding)));
        let kind = if report.is_some() { "Report" } else { "Page" };
        if let Some((report, finding)) = report {
            title = format!("Report {}: {title}", report.id);
            texts.splice(0..0, finding);
            // The cases of skills are found through their skills.
            let boards = report.comparisons().filter_map(|comparison| comparison.board());
            let cases = boards.flat_map(|board| board.cases.keys().map(|case| &**case));
            let scenarios = report.comparisons().flat_map(|it| it.scenarios()).map(|it| &*it.title);
            texts.push(distinct(cases.chain(scenarios)).join(", "));
        }
        Entry { kind, title, url: encode(&document.address), text: texts.join(" ") }
    }
}
