//! Makes facts. Each call of [`Sink::put`] gives a measure, its value and its working, and the
//! scopes around the call give its subject and the start of its key:
//!
//! ```text
//! sink.scope("skill/api-docs", |subject| subject.skill = Some("api-docs".into()), |sink| {
//!     sink.put(Measure::Lift, value, || working);    // 7/skill/api-docs/lift
//! });
//! ```

mod bands;
mod case;
mod comparison;
mod costs;
mod draws;
mod over_bands;
mod paired;
mod ranking;
mod receipt;
mod report;
mod row;
mod sink;
mod site;
mod trials;
mod verdicts;
mod versus;

pub use comparison::comparison;
pub use ranking::board_cases;
pub use receipt::{own_case, receipt};
pub use report::{report, untallied_row};
pub use row::{parts, row};
pub use sink::{Sink, Wanted};
pub use site::site;
pub use trials::scenario;
pub use versus::versus;
