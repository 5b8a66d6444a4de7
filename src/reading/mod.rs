//! The rules that turn scores into verdicts: bands, power, paired, trials and ranking.
//! Pure: no files, no names of reports.

mod arms;
mod case;
mod contrast;
mod control;
mod help;
pub mod interval;
mod label;
mod lost;
mod metric;
pub mod names;
mod observation;
mod own;
mod own_reason;
pub mod paired;
mod plain;
pub mod ranking;
pub mod rollup;
mod rule;
mod scores;
#[cfg(test)]
mod simulation;
pub mod slips;
mod trials;
pub mod worth;

pub use arms::Arms;
pub use contrast::{CaseReading, Contrast, Side};
pub use control::{Control, ControlKind};
pub use help::Help;
pub use label::Label;
pub use metric::{Better, Metric, MetricUnit};
pub use observation::{Dimensions, Observation, Observations, Role, Values};
pub use own::OwnVerdict;
pub use own_reason::OwnReason;
pub use plain::Question;
pub use rule::{CaseResult, DEFAULT_FLOOR, Rule, RuleKind};
pub use scores::{CaseRuns, Score, ScoredArm, added_up};
pub use trials::{Harness, Run, Scenario, Series};
