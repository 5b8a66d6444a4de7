//! A verdict as templates get it.

use std::sync::Arc;

use serde::Serialize;

use crate::reading::{Arms, Better, CaseReading, Contrast, Help, Label, OwnVerdict};
use crate::receipt::{Mode, Receipt};
use crate::report::{Comparison, Row};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Verdict {
    pub slug: &'static str,
    pub words: &'static str,
    /// `gain` or `loss`, for a verdict whose slug says only which way it went. Otherwise empty.
    pub tone: &'static str,
}

impl From<Label> for Verdict {
    fn from(label: Label) -> Self {
        Self { slug: label.name(), words: label.words(), tone: "" }
    }
}

impl Verdict {
    /// The same verdict, on a metric that has this direction.
    pub fn toward(self, better: Option<Better>) -> Self {
        let is_gain = better
            .zip(Label::from_name(self.slug))
            .and_then(|(better, label)| better.is_gain(label));
        let words = match (better, is_gain) {
            (Some(Better::Lower), Some(true)) => "clearly lower (better)",
            (Some(Better::Lower), Some(false)) => "clearly higher (worse)",
            _ => self.words,
        };
        Self {
            words,
            tone: is_gain.map_or("", |is_gain| if is_gain { "gain" } else { "loss" }),
            ..self
        }
    }

    pub fn of_row(comparison: &Comparison, row: &Row) -> Self {
        Self::from(row.verdict).toward(comparison.better())
    }

    /// In the fewer words that fit beside a chart.
    pub fn short(label: Label) -> Self {
        match label {
            Label::NoSeparation | Label::Flat => {
                Self { words: "no separation", ..Label::NoSeparation.into() }
            }
            _ => label.into(),
        }
    }

    pub fn of_case(contrast: &Contrast, case: &CaseReading) -> Self {
        // A control's baselines should hold still, so neither way is good news.
        if case.result.is_driver() && !contrast.is_lift() && contrast.to.mode == Mode::Baseline {
            return Self { slug: "moved", words: "moved", tone: "" };
        }
        Self::short(case.result.verdict)
    }

    /// A receipt's own verdict. One in an older format has none, which is no fault of its scores.
    pub fn own(receipt: &Arc<Receipt>) -> Self {
        let verdict = Self::from(OwnVerdict::of(receipt).label);
        if is_only_older(receipt) {
            Self { words: "in an older format", ..verdict }
        } else {
            verdict
        }
    }

    /// An answer to "does it help?".
    pub fn of_help(help: Help, arms: Arms) -> Self {
        Self { words: help.words(arms), ..help.nearest_verdict().into() }
    }
}

/// Whether a receipt's format is all that keeps it from a verdict of its own.
pub fn is_only_older(receipt: &Receipt) -> bool {
    receipt.is_older_format()
        && receipt.withdrawn.is_none()
        && receipt.run_shortcomings().is_empty()
}
