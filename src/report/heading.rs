//! What readers see columns and comparisons called. Their names are for keys, and are never shown
//! where a title, a model or a date can stand instead.

use super::{Column, Comparison, Plan, Report};
use crate::markdown::plain;
use crate::project::spec::Reading;
use crate::reading::Arms;
use crate::receipt::Mode;
use crate::text::{capitalized, distinct, listed};

/// Gives a heading to each column of receipts that has no title: the first of its descriptions
/// that tells it from the columns that it is compared with, or from all if it is in no comparison.
pub(super) fn head_columns(columns: &mut [Column], plans: &[Plan]) {
    let described: Vec<_> = columns.iter().map(descriptions).collect();
    for (place, column) in columns.iter_mut().enumerate() {
        let own = &described[place];
        let Some(fullest) = own.last() else { continue };
        let beside = plans.iter().filter(|plan| plan.columns.contains(&place));
        let mut rivals: Vec<usize> = beside.flat_map(|plan| plan.columns.iter().copied()).collect();
        if rivals.is_empty() {
            rivals.extend(0..described.len());
        }
        rivals.retain(|&rival| rival != place);
        let is_own = |text: &&String| rivals.iter().all(|&rival| !described[rival].contains(text));
        let numbered = || format!("{fullest}, set {}", place + 1);
        column.title = Some(own.iter().find(is_own).cloned().unwrap_or_else(numbered).into());
    }
}

/// Ways to tell a column from the others, plainest first. None if it needs no heading.
fn descriptions(column: &Column) -> Vec<String> {
    if column.title.is_some() || column.entries().is_empty() {
        return Vec::new();
    }
    let date = column.entries().iter().filter_map(|entry| entry.receipt.date).max();
    match (&column.models()[..], date) {
        ([model], Some(date)) => vec![model.to_string(), format!("{model} as of {date}")],
        ([model], None) => vec![model.to_string()],
        (_, Some(date)) => vec![format!("runs up to {date}")],
        (_, None) => vec!["undated runs".to_owned()],
    }
}

impl Report {
    /// What a comparison sets against what: "heron-2 → heron-3", or "with and without the skill,
    /// on heron-3".
    pub fn subject(&self, comparison: &Comparison) -> String {
        if let Some(board) = comparison.board() {
            return format!("ranked by “{}”", board.metrics[0].title);
        }
        if let Some(paired) = comparison.paired() {
            let [from, to] = paired.arms.each_ref().map(|arm| self.arm_title(comparison, arm));
            return format!("{to} against {from}, measured by “{}”", paired.metric.title);
        }
        let columns = || self.columns_of(comparison);
        let arms = match comparison.plan.arms {
            Arms::LIFT => "with and without the skill".to_owned(),
            other => other.words(),
        };
        let models = distinct(columns().flat_map(Column::models));
        match comparison.plan.reading {
            Reading::Change => columns().map(Column::heading).collect::<Vec<_>>().join(" → "),
            Reading::Lift if models.len() <= 4 => format!("{arms}, on {}", listed(&models)),
            Reading::Lift => format!("{arms}, on {} models", models.len()),
            _ if comparison.has_trial_arms() => format!("{arms}, each run passed or failed"),
            _ => "each run passed or failed".to_owned(),
        }
    }

    /// A comparison's title as plain text. Without one it goes by its subject, and by its place in
    /// the report if another has the same.
    pub fn title_of(&self, comparison: &Comparison) -> String {
        if let Some(title) = &comparison.plan.title {
            return plain(title);
        }
        let subject = self.subject(comparison);
        let alike: Vec<_> = self
            .comparisons()
            .filter(|other| other.plan.title.is_none() && self.subject(other) == subject)
            .collect();
        let title = if comparison.plan.reading == Reading::Change {
            subject
        } else {
            capitalized(&subject)
        };
        match alike.iter().position(|other| other.key == comparison.key) {
            // Nothing else tells a reader which leaderboard is which.
            Some(_) if alike.len() > 1 && comparison.board().is_some() => {
                format!("{title} ({})", comparison.plan.name)
            }
            Some(place) if alike.len() > 1 => format!("{title} ({})", place + 1),
            _ => title,
        }
    }

    /// An arm of a paired comparison: a column that is one arm may have a title.
    pub fn arm_title(&self, comparison: &Comparison, arm: &str) -> String {
        let is_arm = |column: &&Column| column.holds_scores() && *column.name == *arm;
        let has_receipts = comparison.paired().is_some_and(|paired| paired.is_of_receipts);
        match Mode::from_slug(arm) {
            Some(mode) if has_receipts => mode.words().to_owned(),
            _ => match self.columns_of(comparison).find(is_arm) {
                Some(column) => column.heading().to_owned(),
                None if Mode::meant_by(arm).is_some() => arm.replace(['_', '-'], " "),
                None => arm.to_owned(),
            },
        }
    }

    /// What readers see in place of `name`, if that is one of the columns or comparisons.
    pub fn heading_of(&self, name: &str) -> Option<String> {
        if let Some(column) = self.columns.iter().find(|column| *column.name == *name) {
            return Some(column.heading().to_owned());
        }
        let comparison = self.others().iter().find(|comparison| comparison.plan.name == name)?;
        Some(self.title_of(comparison))
    }
}
