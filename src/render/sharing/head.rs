//! The context of `sharing.html`: the tags in a page's head that are for other programs.

use serde::Serialize;
use serde_json::{Value, json};

use super::{card, card_address, twin_address};
use crate::markdown::plain;
use crate::project::PageKind;
use crate::receipt::Receipt;
use crate::render::plan::Job;
use crate::render::view::receipt_url;
use crate::render::{Document, Site, encode};

#[derive(Default, Serialize)]
pub struct Sharing {
    /// The address of the page's twin.
    markdown: Option<String>,
    card: Option<CardView>,
    /// JSON that is safe inside a `<script>` element.
    json_ld: Option<String>,
}

#[derive(Serialize)]
struct CardView {
    /// Absolute.
    url: String,
    alt: String,
    width: u32,
    height: u32,
}

/// A schema.org object as text, without the members that are null.
fn json_ld(mut object: Value) -> String {
    object["@context"] = json!("https://schema.org");
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    // In JSON a `<` can only be inside a string, and without one nothing can end the element.
    object.to_string().replace('<', "\\u003c")
}

impl Site<'_> {
    pub(in crate::render) fn sharing(&self, job: &Job) -> Sharing {
        let object = match job {
            Job::Document(place) if self.documents[*place].record.is_none() => {
                return self.sharing_of(&self.documents[*place]);
            }
            Job::Home => self.website(),
            Job::Receipt(original) => self.dataset(&original.receipt),
            _ => return Sharing::default(),
        };
        Sharing { json_ld: Some(json_ld(object)), ..Sharing::default() }
    }

    fn sharing_of(&self, document: &Document) -> Sharing {
        let markdown = twin_address(document)
            .filter(|address| matches!(self.plan.job(address), Some(Job::Twin(..))));
        // A project's own image at that address serves as the card.
        let card = card_address(document)
            .filter(|address| self.config.cards && self.plan.place(address).is_some())
            .map(|address| CardView {
                url: self.absolute(&address),
                alt: self.card_text(document).alt(),
                width: card::WIDTH,
                height: card::HEIGHT,
            });
        let object = match document.page().kind {
            PageKind::Home => self.website(),
            _ => self.article(document, card.as_ref()),
        };
        Sharing { markdown: markdown.as_deref().map(encode), card, json_ld: Some(json_ld(object)) }
    }

    fn website(&self) -> Value {
        json!({
            "@type": "WebSite",
            "name": self.config.title,
            "description": self.config.description.as_ref().map(plain),
            "url": self.absolute(""),
        })
    }

    fn article(&self, document: &Document, card: Option<&CardView>) -> Value {
        let page = document.page();
        let kind = match page.kind {
            PageKind::Report(_) => "Report",
            PageKind::Essay(_) => "Article",
            _ => "WebPage",
        };
        let record = page.kind.report().and_then(|id| self.ledger.histories.get(id)?.last());
        let author = page.author.as_ref().or(self.config.author.as_ref());
        json!({
            "@type": kind,
            "headline": page.title.as_ref().map(plain),
            "description": page.description.as_ref().map(plain),
            "url": self.absolute(&document.address),
            "image": card.map(|card| &card.url),
            "author": author.map(|name| json!({ "name": name })),
            "datePublished": page.date.map(|date| date.to_string()),
            "dateModified": record.map(|record| record.date).max(page.updated).map(|date| date.to_string()),
            "version": record.map(|record| record.version.to_string()),
            "reportNumber": page.kind.report(),
            "isPartOf": { "@type": "WebSite", "name": self.config.title, "url": self.absolute("") },
        })
    }

    fn dataset(&self, receipt: &Receipt) -> Value {
        let (skill, model) = (&receipt.skill, &receipt.model);
        let url = self.absolute(&receipt_url(&receipt.hash));
        json!({
            "@type": "Dataset",
            "name": self.title_of_receipt(receipt),
            "description": format!("The receipt of one evaluation of the skill {skill} on {model}."),
            "identifier": receipt.hash,
            "dateCreated": receipt.date.map(|date| date.to_string()),
            "distribution": {
                "@type": "DataDownload",
                "encodingFormat": "application/json",
                "contentUrl": format!("{url}receipt.json"),
            },
            "url": url,
        })
    }
}
