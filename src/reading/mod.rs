//! The rules that turn bands into verdicts. Pure: no files, no names of reports.

mod arms;
mod case;
mod contrast;
mod control;
mod help;
pub mod interval;
mod label;
mod lost;
pub mod names;
mod own;
mod own_reason;
pub mod paired;
pub mod rollup;
mod rule;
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
pub use own::OwnVerdict;
pub use own_reason::OwnReason;
pub use rule::{CaseResult, DEFAULT_FLOOR, Rule, RuleKind};
pub use trials::{Harness, Run, Scenario, Series};
