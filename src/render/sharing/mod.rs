//! What other programs read of a page: its Markdown twin, its share card and its JSON-LD.
//!
//! A *twin* is a page as Markdown, at `index.md` beside it. A *card* is the image that a chat or a
//! social site shows with a link to the page.

mod canvas;
mod card;
mod head;
mod prose;
mod results;
mod twin;

pub use self::twin::FULL_TEXT;
use super::Document;
use super::plan::Job;
use crate::project::{Config, PageKind};

/// The files that are made from the documents for other programs, by their addresses.
pub fn files<'a>(documents: &[Document], config: &Config) -> Vec<(String, Job<'a>)> {
    let mut files = vec![(FULL_TEXT.to_owned(), Job::FullText)];
    for (place, document) in documents.iter().enumerate() {
        if let Some(address) = twin_address(document) {
            files.push((address, Job::Twin(place, Default::default())));
        }
        if let Some(address) = card_address(document).filter(|_| config.cards) {
            files.push((address, Job::Card(place)));
        }
    }
    files
}

/// None for a draft or a superseded version.
fn twin_address(document: &Document) -> Option<String> {
    let is_published = document.record.is_none() && !document.page().draft;
    is_published.then(|| format!("{}index.md", document.address))
}

/// None for anything but an essay or a report as it stands.
fn card_address(document: &Document) -> Option<String> {
    match (&document.page().kind, document.record) {
        (PageKind::Report(_) | PageKind::Essay(_), None) => {
            Some(format!("cards/{}.png", document.address.trim_end_matches('/').replace('/', "-")))
        }
        _ => None,
    }
}
