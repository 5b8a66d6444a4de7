//! Makes facts. Each call of [`Sink::put`] gives a measure, its value and its working, and the
//! scopes around the call give its subject and the start of its key:
//!
//! ```text
//! sink.scope("skill/api-docs", |subject| subject.skill = Some("api-docs".into()), |sink| {
//!     sink.put(Measure::Lift, value, || working);    // 7/skill/api-docs/lift
//! });
//! ```

mod case;
mod comparison;
mod costs;
mod draws;
mod paired;
mod receipt;
mod report;
mod row;
mod sink;
mod site;
mod trials;
mod verdicts;

pub use comparison::comparison;
pub use paired::row as paired_row;
pub use receipt::{own_case, receipt};
pub use report::{report, untallied_row};
pub use row::row;
pub use sink::{Sink, Wanted};
pub use site::site;
pub use trials::scenario;
