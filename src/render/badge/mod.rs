//! Badges: small images that say what was found for a skill, for other people's READMEs.
//!
//! `catalog` chooses each badge's receipts and gives it addresses, `reading` puts their verdict in
//! words, `layout` sets the words in an image, and `view` lists the badges on pages.

mod catalog;
mod layout;
mod newest;
mod reading;
mod slug;
mod view;

use std::sync::Arc;

use serde::Serialize;

pub use self::catalog::Catalog;
use self::layout::Image;
use self::reading::Reading;
use super::Site;
use super::receipt_uses::ReceiptUse;
use crate::receipt::Receipt;
use crate::report::Report;
use crate::text::printable;

/// What a badge is about.
#[derive(Clone)]
pub enum Topic<'a> {
    /// One receipt, on its own page.
    Receipt(&'a Arc<Receipt>),
    /// A report's runs of one skill on one model. There is at least one.
    Runs(&'a Report, Vec<&'a Arc<Receipt>>),
    /// A row of scores.
    Scores(ReceiptUse<'a>),
    /// The receipt that the newest-receipt rule chose.
    Newest(&'a Arc<Receipt>),
    /// The address that a redirected image has gone to.
    Moved(String),
}

#[derive(Debug, Clone, Copy)]
struct Color {
    /// What shields.io calls it.
    name: &'static str,
    fill: &'static str,
}

impl Color {
    const GREEN: Self = Self { name: "brightgreen", fill: "#1a7f37" };
    const RED: Self = Self { name: "red", fill: "#c62828" };
    const ORANGE: Self = Self { name: "orange", fill: "#b45309" };
    const YELLOW: Self = Self { name: "yellow", fill: "#8a6d00" };
    const BLUE: Self = Self { name: "blue", fill: "#0b62b0" };
    const GREY: Self = Self { name: "lightgrey", fill: "#707070" };
}

const LABEL_FILL: &str = "#444";
const DATE_FILL: &str = "#555";

#[derive(Serialize)]
pub struct Badge {
    /// The badge in two parts, as its JSON has it.
    label: String,
    message: String,
    /// The name that shields.io gives the colour.
    color: &'static str,
    fill: &'static str,
    /// In pixels, with the two parts on one line.
    width: usize,
    image: Image,
}

impl Badge {
    fn new(label: String, message: String, color: Color) -> Self {
        Self {
            image: Image::of(&[(&label, LABEL_FILL), (&message, color.fill)]),
            width: layout::width(&label) + layout::width(&message),
            label,
            message,
            color: color.name,
            fill: color.fill,
        }
    }

    /// A shields.io endpoint.
    pub fn json(&self) -> String {
        let Self { label, message, color, .. } = self;
        let endpoint = serde_json::json!({
            "schemaVersion": 1, "label": label, "message": message, "color": color,
        });
        format!("{endpoint}\n")
    }
}

impl Site<'_> {
    pub(super) fn badge(&self, topic: &Topic) -> Badge {
        match topic {
            Topic::Receipt(receipt) => self.badge_of_runs(&[receipt], None),
            Topic::Runs(report, receipts) => self.badge_of_runs(receipts, Some(report)),
            Topic::Newest(receipt) => self.badge_of_newest(receipt),
            Topic::Scores(usage) => {
                let reading =
                    Reading::of_scores(usage, self.ledger).map(|it| (it.message, it.color));
                let (message, color) = reading.unwrap_or((String::new(), Color::GREY));
                Badge::new(
                    self.badge_label(usage.row.map_or("", |(_, row)| &row.id.name)),
                    message,
                    color,
                )
            }
            Topic::Moved(to) => Badge::new("moved".to_owned(), format!("to {to}"), Color::GREY),
        }
    }

    fn badge_label(&self, skill: &str) -> String {
        printable(self.config.badge_label.as_deref().unwrap_or(skill)).into_owned()
    }

    /// Without a `report`, a receipt that needs a report's reading may get that of any.
    fn badge_of_runs(&self, receipts: &[&Arc<Receipt>], report: Option<&Report>) -> Badge {
        // Of repeated runs, those that stand speak for the skill.
        let any_stands = receipts.iter().any(|receipt| receipt.withdrawn.is_none());
        let speaking = receipts.iter().filter(|receipt| !any_stands || receipt.withdrawn.is_none());
        let readings = speaking.map(|receipt| {
            let uses = self.usages.by_receipt.get(receipt.hash.as_str()).into_iter().flatten();
            let uses = uses.filter(|usage| report.is_none_or(|only| only.id == usage.report.id));
            Reading::of(receipt, uses, self.ledger)
        });
        let (message, color) = reading::together(&readings.collect::<Vec<_>>(), receipts[0]);
        Badge::new(self.badge_label(&receipts[0].skill), message, color)
    }

    fn badge_of_newest(&self, receipt: &Arc<Receipt>) -> Badge {
        if receipt.is_older_format() {
            return self.badge_of_runs(&[receipt], None);
        }
        let (label, newest) = (self.badge_label(&receipt.skill), newest::Newest::of(receipt));
        let reading = newest.reading();
        let image = Image::of(&[
            (&label, LABEL_FILL),
            (&newest.words(), reading.color.fill),
            (&newest::model_and_date(receipt), DATE_FILL),
        ]);
        Badge { image, ..Badge::new(label, reading.message, reading.color) }
    }
}
