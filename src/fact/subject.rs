//! What a fact is about.

use std::sync::Arc;

use crate::reading::{Better, Harness};
use crate::receipt::Mode;

/// A name that many facts share.
pub type Name = Arc<str>;

/// Each part is absent where the fact is about all of them, or about none: a report's tally has no
/// skill, and a lift has no arm.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Subject {
    pub report: Option<Name>,
    /// Set for a fact as a version published it.
    pub version: Option<Name>,
    /// Set for any comparison but the headline.
    pub comparison: Option<Name>,
    /// Set where the fact is of one column among several.
    pub column: Option<Name>,
    pub skill: Option<Name>,
    /// Every model behind the fact. A column stands for its model, and a move has both of its own.
    pub models: Arc<[Name]>,
    /// The model that it is set against.
    pub rival: Option<Name>,
    /// One of a leaderboard's metrics.
    pub metric: Option<Name>,
    /// Which way its metric is better, where that is known and its measure does not say.
    pub better: Option<Better>,
    pub run: Option<u32>,
    /// A run of a leaderboard, which can have any name.
    pub run_name: Option<Name>,
    pub group: Option<Name>,
    pub case: Option<Name>,
    pub scenario: Option<Name>,
    pub harness: Option<Harness>,
    pub arm: Option<Mode>,
    /// An arm of a paired comparison, which can have any name.
    pub arm_name: Option<Name>,
    /// A check inside a trial's runs, such as "expectation 2".
    pub check: Option<Name>,
    /// The name that the report gave to a figure of its own.
    pub figure: Option<Name>,
    /// The name that the report gave to a sum of labels.
    pub class: Option<Name>,
    /// The hash of the receipt, for a figure that is the same wherever that receipt is used.
    pub receipt: Option<Name>,
    /// Whether the fact is of the control that ran before a comparison.
    pub control: bool,
}

impl Subject {
    /// Makes this the subject of one arm of a paired comparison.
    pub fn name_arm(&mut self, name: &str) {
        (self.arm, self.arm_name) = (Mode::meant_by(name), Some(name.into()));
    }

    /// "api-docs, case describe-errors, on heron-3, run 2, baseline".
    pub fn words_in_report(&self) -> String {
        let mut parts: Vec<String> = Vec::new();
        parts.extend(self.skill.iter().chain(&self.scenario).map(|name| name.to_string()));
        parts.extend(self.case.iter().map(|case| format!("case {case}")));
        parts.extend(self.check.iter().map(|check| check.to_string()));
        parts.extend(self.group.iter().map(|group| format!("group {group}")));
        let is_narrow = self.skill.is_some() || self.column.is_some() || self.metric.is_some();
        if is_narrow && (1..=3).contains(&self.models.len()) {
            let on = if parts.is_empty() { "" } else { "on " };
            parts.push(format!("{on}{}", crate::text::listed(&self.models)));
        }
        parts.extend(self.run.map(|run| format!("run {run}")));
        parts.extend(self.rival.iter().map(|rival| format!("against {rival}")));
        parts.extend(self.run_name.iter().map(|run| format!("run {run}")));
        parts.extend(self.metric.iter().map(|metric| metric.to_string()));
        parts.extend(self.harness.map(|harness| harness.to_string()));
        parts.extend(self.arm.map(|arm| arm.words().to_owned()));
        if let (None, Some(name)) = (self.arm, &self.arm_name) {
            parts.push(format!("arm {name}"));
        }
        parts.extend(self.control.then(|| "the control".to_owned()));
        parts.extend(self.comparison.as_ref().map(|name| format!("comparison {name}")));
        parts.join(", ")
    }

    /// The same, followed by "in Report 7".
    pub fn words(&self) -> String {
        let inside = self.words_in_report();
        let Some(report) = &self.report else { return inside };
        let version =
            self.version.as_ref().map(|version| format!(" v{version}")).unwrap_or_default();
        let lead = if inside.is_empty() { inside } else { inside + ", in " };
        format!("{lead}Report {report}{version}")
    }
}
