//! Badges: small images that say what was found for a skill, for other people's READMEs.
//!
//! `catalog` chooses what each badge is about and gives it addresses, `layout` sets its words in an
//! image, and `view` lists the badges on pages. The words are those of the page that it links to.

mod catalog;
mod layout;
mod newest;
mod slug;
mod view;

use std::sync::Arc;

use serde::Serialize;

pub use self::catalog::Catalog;
use self::layout::Image;
use super::Site;
use super::answer::Answer;
use super::receipt_uses::ReceiptUse;
use super::verdict::Verdict;
use super::view::answer::AnswerView;
use super::view::tally::TallyView;
use crate::reading::Label;
use crate::receipt::Receipt;
use crate::report::Report;
use crate::text::printable;

/// What a badge is about.
#[derive(Clone)]
pub enum Topic<'a> {
    /// One receipt, on its own page.
    Receipt(&'a Arc<Receipt>),
    /// The runs that answer for one skill on one model, by the first of them.
    Runs(&'a Arc<Receipt>),
    /// A row of scores, or a model on a leaderboard.
    Row(ReceiptUse<'a>),
    /// A report of trials, whose rows have no page of their own.
    Report(&'a Report),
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

    fn of(verdict: Verdict) -> Self {
        use Label::*;
        match (verdict.tone, verdict.label) {
            ("gain", _) | ("", Improved | Passed | Above | Leads) => Self::GREEN,
            ("loss", _) | ("", Regressed | Below | Behind) => Self::RED,
            (_, Mixed | Suggestive) => Self::ORANGE,
            (_, More | Less | Highest | NotEnoughDraws) => Self::BLUE,
            (_, Inconclusive) => Self::YELLOW,
            _ => Self::GREY,
        }
    }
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
            Topic::Receipt(receipt) => self.badge_of_runs(receipt, &[receipt]),
            Topic::Runs(first) => {
                self.badge_of_runs(first, self.usages.batch(first).unwrap_or_default())
            }
            Topic::Newest(receipt) if receipt.is_older_format() => {
                self.badge(&Topic::Runs(receipt))
            }
            Topic::Newest(receipt) => self.badge_of_newest(receipt),
            Topic::Row(usage) => {
                let name = usage.row.map_or("", |(_, row)| &row.id.name);
                match AnswerView::of_row(usage, self.ledger) {
                    Some(answer) => self.badge_of(name, answer),
                    None => Badge::new(self.badge_label(name), String::new(), Color::GREY),
                }
            }
            Topic::Report(report) => {
                let tally = report.headline().map(|it| TallyView::of(it, self.ledger).words);
                let label = self.badge_label(&format!("Report {}", report.id));
                Badge::new(label, tally.unwrap_or_default(), Color::BLUE)
            }
            Topic::Moved(to) => Badge::new("moved".to_owned(), format!("to {to}"), Color::GREY),
        }
    }

    fn badge_label(&self, name: &str) -> String {
        printable(self.config.badge_label.as_deref().unwrap_or(self.names().title(name)))
            .into_owned()
    }

    /// "helped in 2 of 3 runs (Heron 3, Report 7, not counted)".
    fn badge_of(&self, name: &str, answer: AnswerView) -> Badge {
        let label = self.badge_label(name);
        let model = Some(self.names().title(answer.model).to_owned());
        let model = model.filter(|model| !model.is_empty() && *model != label);
        let source = answer.report.map_or("in no report".to_owned(), |report| report.text);
        let scope: Vec<_> = model.into_iter().chain([source]).chain(answer.flags).collect();
        let message = format!("{} ({})", answer.said, scope.join(", "));
        Badge::new(label, printable(&message).into_owned(), Color::of(answer.verdict))
    }

    /// `receipt` is one of the `runs`.
    fn badge_of_runs(&self, receipt: &Arc<Receipt>, runs: &[&Arc<Receipt>]) -> Badge {
        let model = self.names().title(&receipt.model);
        let message = match (&receipt.withdrawn, self.usages.why_set_aside(receipt)) {
            (Some(why), _) => format!("withdrawn: {why}"),
            (None, Some(why)) => format!("{why} ({model})"),
            (None, None) => {
                let mut answer = AnswerView::of(&Answer::of(runs, &self.usages), self.ledger);
                answer
                    .flags
                    .extend(self.usages.place_among_runs(receipt).filter(|_| runs.len() == 1));
                return self.badge_of(&receipt.skill, answer);
            }
        };
        Badge::new(self.badge_label(&receipt.skill), message, Color::GREY)
    }
}
