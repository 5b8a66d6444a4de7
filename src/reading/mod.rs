//! The rules that turn bands into verdicts. Pure: no files, no names of reports.

mod case;
mod contrast;
mod control;
mod label;
mod lost;
mod own;
pub mod rollup;
mod trials;
pub mod worth;

pub use case::{CaseResult, DEFAULT_FLOOR, Rule, RuleKind};
pub use contrast::{CaseReading, Contrast, Side};
pub use control::{Control, ControlKind};
pub use label::Label;
pub use own::OwnVerdict;
pub use trials::{Harness, Run, Scenario, Series};
