//! How the newest-receipt rule reads a receipt, and the words of its three-part image.

use std::sync::Arc;

use super::reading::Reading;
use crate::reading::rollup::Counts;
use crate::reading::{Arms, Contrast, Label, OwnReason, OwnVerdict, Rule};
use crate::receipt::{Mode, Receipt, undated};
use crate::text::capitalized;

/// A receipt read against its placebo if it has one, and otherwise against its baseline.
pub struct Newest {
    contrast: Contrast,
    reason: OwnReason,
}

impl Newest {
    pub fn of(receipt: &Arc<Receipt>) -> Self {
        let arms = if receipt.has_arm(Mode::Placebo) { Arms::PLACEBO } else { Arms::LIFT };
        let contrast = Contrast::between(receipt, arms, Rule::OWN);
        Self { reason: OwnVerdict::from_lift(&contrast).reason, contrast }
    }

    /// Whether the rule makes an image for it.
    pub fn has_verdict(&self) -> bool {
        Label::Measured.includes(self.reason.label())
    }

    pub fn reading(&self) -> Reading {
        Reading::of_own(&self.contrast.to.receipt, &self.reason, self.contrast.modes())
    }

    /// The image's middle part.
    pub fn words(&self) -> String {
        let Counts { up, down, .. } = Counts::of(self.contrast.verdicts());
        let cases = self.contrast.cases.len();
        match (self.reason.label(), self.contrast.modes()) {
            (Label::Passed, Arms::PLACEBO) => format!("beat the fake on {up} of {cases}"),
            (Label::Passed, _) => format!("better than without on {up} of {cases}"),
            (Label::Regressed, Arms::PLACEBO) => {
                format!("worse than the fake on {down} of {cases}")
            }
            (Label::Regressed, _) => format!("worse than without on {down} of {cases}"),
            (Label::NoSeparation, Arms::PLACEBO) => "did not beat the fake".to_owned(),
            (Label::NoSeparation, _) => "no different".to_owned(),
            (Label::NotEnoughDraws | Label::Inconclusive, _) => "cannot tell".to_owned(),
            (other, _) => other.words().to_owned(),
        }
    }
}

/// The image's last part: "Heron 3.5 · 7 Oct 2026".
pub fn model_and_date(receipt: &Receipt) -> String {
    let model = short_name(&receipt.model);
    match receipt.date {
        Some(date) => format!("{model} · {}", date.format("%-d %b %Y")),
        None => model,
    }
}

/// A model's id as people say it. An id that is more than lower-case words and numbers is kept.
fn short_name(model: &str) -> String {
    let id = undated(model);
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '.' | '-');
    if !id.chars().all(is_plain) {
        return id.to_owned();
    }
    let is_version = |word: &str| word.len() <= 2 && word.parse::<u8>().is_ok();
    let is_initials =
        |word: &str| word.chars().all(|c| c.is_ascii_lowercase() && !"aeiouy".contains(c));
    // That maker's families are known by their own names.
    let family = id.strip_prefix("claude-").filter(|rest| rest.starts_with(char::is_alphabetic));
    let mut name = String::new();
    let mut previous = None;
    for word in family.unwrap_or(id).split('-') {
        name += match previous {
            None => "",
            Some(previous) if is_version(previous) && is_version(word) => ".",
            Some(previous) if is_initials(previous) => "-",
            Some(_) => " ",
        };
        name += &if is_initials(word) { word.to_uppercase() } else { capitalized(word) };
        previous = Some(word);
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_model_has_a_short_name() {
        for (id, name) in [
            ("heron-3-5-20260101", "Heron 3.5"),
            ("claude-heron-4", "Heron 4"),
            ("claude-3-heron", "Claude 3 Heron"),
            ("xlm-5.6-dawn", "XLM-5.6 Dawn"),
            ("heron-3-70b", "Heron 3 70b"),
            ("lab/Heron_3", "lab/Heron_3"),
        ] {
            assert_eq!(super::short_name(id), name);
        }
    }
}
