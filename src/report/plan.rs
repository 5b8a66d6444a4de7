//! What one comparison is to do.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;

use super::Unit;
use crate::project::Inline;
use crate::project::spec::{Allowance, PairedMeasure, Reading, ReportType};
use crate::reading::interval::IntervalMethod;
use crate::reading::{Arms, ControlKind, Label, Rule};

/// How a row gets its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rollup {
    Release,
    /// With the type's word for a benefit that depends on the side.
    Durability(Label),
    Value,
    /// The receipt's own verdict.
    Own,
    /// None: runs are counted.
    Runs,
    CrossCheck,
    /// By where the interval of its mean difference lies.
    Interval,
    /// By its place, and against the leader.
    Leader,
}

impl Rollup {
    pub fn words(self) -> &'static str {
        match self {
            Self::Release => {
                "A row is improved if its separated cases all moved up, regressed if they all moved down, \
                 and mixed if some moved each way."
            }
            Self::Durability(_) => {
                "Each receipt is read alone: the skill helps if cases separate only upward, and hurts if only \
                 downward. A skill is regressed if it hurts on any side, and durable if it helps on every side. If no \
                 case separates on any side, that is all that is said. Otherwise it depends on the side. Scores are \
                 never compared across sides."
            }
            Self::Value => {
                "A cell clears if a case separates and its lift is at or above the floor. It is then a saving if \
                 calls cost less with the skill, and priced if not. With a separated case but a smaller lift it is \
                 driver-only. Costs are list prices from the receipt's own snapshot, without the judge. \
                 Accuracy, cost and latency are never one score."
            }
            Self::Own => {
                "Each receipt is read alone. It is regressed if any case separates downward, and otherwise improved \
                 if one separates upward. Repeated runs are never pooled."
            }
            Self::Interval => "A row is read by where the interval of its mean difference lies.",
            Self::Leader => "A row is read against the leader.",
            Self::Runs => {
                "A run passes or fails as the instrument that made it says. A run with no judgement is not measured. \
                 These counts are on a scale of their own, and are not ranked against any other."
            }
            Self::CrossCheck => {
                "Δ is the share of runs that held with the skill, minus the share without it; a run with no judgement \
                 is in neither. Under both harnesses, a positive Δ resists drift, a level one converges and a negative \
                 one is worse with the skill. If the two disagree, the scenario is mismatched. One harness alone is \
                 suggestive if positive, and otherwise inconclusive."
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub name: String,
    pub title: Option<Inline>,
    pub kind: ReportType,
    pub reading: Reading,
    /// Places in the report's columns. For a change: from, then to.
    pub columns: Vec<usize>,
    pub rule: Rule,
    /// The two arms that a lift reads.
    pub arms: Arms,
    /// The two arms of a comparison of scores, where the author names them.
    pub arm_names: Option<Spanned<[String; 2]>>,
    /// What it reads of receipts, or which of the metrics of scores.
    pub measure: PairedMeasure,
    pub metric: usize,
    /// The method that the author names, if any.
    pub interval: Option<IntervalMethod>,
    pub rollup: Rollup,
    pub unit: Unit,
    /// What one row is.
    pub row_unit: Unit,
    pub control: ControlKind,
    pub allow: BTreeMap<Allowance, Inline>,
    pub rows: Option<Spanned<usize>>,
    /// Where to point at the comparison as a whole.
    pub span: Range<usize>,
}

impl Plan {
    pub fn interval_method(&self) -> IntervalMethod {
        self.interval.unwrap_or(IntervalMethod::T)
    }

    /// Whether a row sets receipts of several columns side by side.
    pub fn has_sides(&self) -> bool {
        self.reading == Reading::Change || matches!(self.rollup, Rollup::Durability(_))
    }

    /// Whether the model is part of what identifies a row.
    pub fn by_model(&self) -> bool {
        self.row_unit == Unit::Cells
    }
}
