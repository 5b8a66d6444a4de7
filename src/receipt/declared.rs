//! What a receipt states without the raw data to recompute it. The hash covers it, but nothing
//! else vouches for it, so no fact is made of a declared cost.

use super::mode::Mode;
use crate::text::listed;

#[derive(Debug, Clone, PartialEq)]
pub enum Declared {
    /// These imported cases store a mean or a spread that is one unit in the sixth place from what
    /// their rounded samples give. The stored one is used.
    RoundedScores { cases: Vec<String> },
    /// An importer left this case out, although both of its rows are measured.
    Exclusion { case: String },
    /// The source's own tokens, costs and times, with no call behind them.
    Economics(Vec<DeclaredFigure>),
    /// The source gave summary figures, and no scores.
    SourceFigures,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DeclaredFigure {
    /// Absent for a figure of the whole run.
    pub mode: Option<Mode>,
    /// The field's name in the receipt, such as `median_wall_ms`.
    pub field: String,
    pub value: f64,
}

impl Declared {
    /// A sentence for the receipt's page.
    pub fn words(&self) -> String {
        match self {
            Self::RoundedScores { cases } => format!(
                "The sixth decimal place of the bands of {} {}: the source’s scores were rounded before they were stored.",
                if cases.len() == 1 { "case" } else { "cases" },
                listed(cases)
            ),
            Self::Exclusion { case } => {
                format!("That case {case} is left out: both of its arms have scores.")
            }
            Self::Economics(_) => {
                "The tokens, costs and times below: the receipt holds none of the calls.".to_owned()
            }
            Self::SourceFigures => {
                "Every figure of the source: the receipt holds no scores.".to_owned()
            }
        }
    }
}
