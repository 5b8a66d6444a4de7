//! Badges, which show a receipt's own verdict.

use std::sync::Arc;

use serde::Serialize;

use crate::reading::{Label, OwnVerdict};
use crate::receipt::Receipt;
use crate::text::distinct;

#[derive(Serialize)]
pub struct Badge {
    pub label: String,
    pub message: String,
    /// The name that shields.io gives the colour.
    pub color: &'static str,
    pub fill: &'static str,
    /// In pixels.
    pub label_width: usize,
    pub message_width: usize,
    pub width: usize,
}

fn word_and_color(verdict: Label) -> (&'static str, &'static str, &'static str) {
    match verdict {
        Label::Passed => ("passing", "brightgreen", "#1a7f37"),
        Label::Regressed => ("regressed", "red", "#c62828"),
        Label::NoSeparation => ("no effect", "lightgrey", "#707070"),
        Label::NotEnoughDraws => ("not enough draws", "blue", "#0b62b0"),
        Label::Inconclusive => ("inconclusive", "yellow", "#8a6d00"),
        _ => ("not measured", "lightgrey", "#707070"),
    }
}

impl Badge {
    /// The badge of one receipt, or of repeated runs of one skill on one model.
    pub fn of(receipts: &[&Arc<Receipt>]) -> Option<Self> {
        let first = receipts.first()?;
        let undated = first
            .model
            .rsplit_once('-')
            .filter(|(_, date)| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()));
        let model = undated.map_or(first.model.as_str(), |(model, _)| model);
        let verdicts: Vec<Label> =
            receipts.iter().map(|receipt| OwnVerdict::of(receipt).label).collect();
        let (message, color, fill) = match distinct(verdicts.iter().copied())[..] {
            [only] => {
                let (word, color, fill) = word_and_color(only);
                (format!("{word} on {model}"), color, fill)
            }
            ref several => {
                let count = |kind: &Label| {
                    format!(
                        "{} {}",
                        verdicts.iter().filter(|verdict| *verdict == kind).count(),
                        word_and_color(*kind).0
                    )
                };
                (
                    format!(
                        "runs disagree on {model}: {}",
                        several.iter().map(count).collect::<Vec<_>>().join(", ")
                    ),
                    "orange",
                    "#b45309",
                )
            }
        };
        let [label_width, message_width] =
            [&first.skill, &message].map(|text| text.chars().count() * 13 / 2 + 14);
        Some(Self {
            label: first.skill.clone(),
            message,
            color,
            fill,
            label_width,
            message_width,
            width: label_width + message_width,
        })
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
