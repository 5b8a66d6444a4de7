//! Badges, which show a receipt's own verdict.

mod view;

use std::sync::Arc;

use serde::Serialize;

use crate::reading::{Label, OwnReason, OwnVerdict};
use crate::receipt::{Receipt, undated};
use crate::text::{counted, distinct};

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
        Label::Withdrawn => ("withdrawn", "lightgrey", "#707070"),
        _ => ("not measured", "lightgrey", "#707070"),
    }
}

fn message(reason: &OwnReason, model: &str) -> String {
    let (word, ..) = word_and_color(reason.label());
    match reason {
        OwnReason::Withdrawn(why) => format!("{word}: {why}"),
        OwnReason::FakeToolCalls(calls) => format!(
            "{word}: {model} faked a tool call in {} of {} {} draws",
            calls.count,
            calls.draws,
            calls.mode.slug()
        ),
        _ if reason.needs_more_cases() => format!("more cases needed on {model}"),
        _ if reason.lost_draws() > 0 => {
            format!("{word} on {model} ({} lost)", counted(reason.lost_draws(), "draw"))
        }
        _ => format!("{word} on {model}"),
    }
}

impl Badge {
    /// The badge of one receipt, or of repeated runs of one skill on one model.
    pub fn of(receipts: &[&Arc<Receipt>]) -> Option<Self> {
        // Of repeated runs, those that stand speak for the skill.
        let standing: Vec<_> =
            receipts.iter().copied().filter(|receipt| receipt.withdrawn.is_none()).collect();
        let receipts = if standing.is_empty() { receipts } else { &standing };
        let first = receipts.first()?;
        let model = undated(&first.model);
        let own: Vec<_> = receipts.iter().map(|receipt| OwnVerdict::of(receipt)).collect();
        let verdicts: Vec<Label> = own.iter().map(|own| own.label).collect();
        let (message, color, fill) = match distinct(verdicts.iter().copied())[..] {
            [only] => {
                let (word, color, fill) = word_and_color(only);
                // Runs that have one verdict for different reasons get only its word.
                match &distinct(own.iter().map(|own| message(&own.reason, model)))[..] {
                    [message] => (message.clone(), color, fill),
                    _ => (format!("{word} on {model}"), color, fill),
                }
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
