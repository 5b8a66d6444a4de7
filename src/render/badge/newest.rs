//! How the newest-receipt rule reads a receipt. It keeps the words of Driftproof's own badges, which
//! stand in other people's READMEs.

use std::sync::Arc;

use super::layout::Image;
use super::{Badge, Color, DATE_FILL, LABEL_FILL};
use crate::reading::rollup::Counts;
use crate::reading::{Arms, Contrast, Help, Label, OwnReason, OwnVerdict, Rule};
use crate::receipt::{Mode, Receipt, undated};
use crate::render::Site;
use crate::render::answer::Answer;
use crate::text::counted;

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

    /// The image's middle part.
    fn words(&self) -> String {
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

    /// The same for the JSON, which has room for two parts: "passing on heron-3".
    fn message(&self) -> String {
        let (reason, model) = (&self.reason, undated(&self.contrast.to.receipt.model));
        let word = match (reason.label(), self.contrast.modes()) {
            (Label::Passed, Arms::PLACEBO) => "above the placebo".to_owned(),
            (Label::Regressed, Arms::PLACEBO) => "below the placebo".to_owned(),
            (Label::NoSeparation, Arms::PLACEBO) => "no separation from the placebo".to_owned(),
            (other, Arms::PLACEBO) => format!("{} against the placebo", other.words()),
            (Label::Passed, _) => "passing".to_owned(),
            (Label::NoSeparation, _) => "no separation".to_owned(),
            _ if reason.needs_more_cases() => "more cases needed".to_owned(),
            (other, _) => other.words().to_owned(),
        };
        match (reason, reason.lost_draws()) {
            (OwnReason::Withdrawn(why), _) => format!("withdrawn: {why}"),
            (OwnReason::FakeToolCalls(calls), _) => {
                let (count, draws, mode) = (calls.count, calls.draws, calls.mode.slug());
                format!("{word}: {model} faked a tool call in {count} of {draws} {mode} draws")
            }
            (_, 0) => format!("{word} on {model}"),
            (_, lost) => format!("{word} on {model} ({} lost)", counted(lost, "draw")),
        }
    }
}

impl Site<'_> {
    pub(super) fn badge_of_newest(&self, receipt: &Arc<Receipt>) -> Badge {
        let (label, newest) = (self.badge_label(&receipt.skill), Newest::of(receipt));
        let color = Color::of(newest.reason.label().into());
        let worse = if newest.has_verdict() { self.what_went_worse(receipt) } else { Vec::new() };
        let run = self.usages.place_among_runs(receipt);
        // That maker's families are known by their own names.
        let model = self.names().title(&receipt.model);
        let family =
            model.strip_prefix("Claude ").filter(|rest| rest.starts_with(char::is_alphabetic));
        let date = receipt.date.map(|date| date.format("%-d %b %Y").to_string());
        let last = [Some(family.unwrap_or(model).to_owned()), date, run.clone()];
        let image = Image::of(&[
            (&label, LABEL_FILL),
            (&[vec![newest.words()], worse.clone()].concat().join("; "), color.fill),
            (&last.into_iter().flatten().collect::<Vec<_>>().join(" · "), DATE_FILL),
        ]);
        let remarks = run.into_iter().chain(worse).collect::<Vec<_>>().join("; ");
        let message = if remarks.is_empty() {
            newest.message()
        } else {
            format!("{} ({remarks})", newest.message())
        };
        Badge { image, ..Badge::new(label, message, color) }
    }

    /// The falls that the reading leaves out: against the baseline, and in the other runs.
    fn what_went_worse(&self, receipt: &Arc<Receipt>) -> Vec<String> {
        let mut worse = Vec::new();
        let lift = Contrast::lift(receipt, Rule::OWN);
        let fell = Counts::of(lift.verdicts()).down;
        if fell > 0 && receipt.has_arm(Mode::Placebo) {
            worse.push(format!("worse than without on {fell} of {}", lift.cases.len()));
        }
        let runs = Answer::of(self.usages.batch(receipt).unwrap_or_default(), &self.usages).0;
        let others = runs.iter().filter(|run| run.receipt.hash != receipt.hash);
        let hurt = others.filter(|run| matches!(run.help, Help::Hurt | Help::BothWays)).count();
        worse.extend((hurt > 0).then(|| format!("worse in {}", counted(hurt, "other run"))));
        worse
    }
}
