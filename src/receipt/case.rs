//! One task of a suite: its answers under each mode, and whether it counts.

use super::band::{Band, Spread};
use super::mode::Mode;

/// One answer and the judge's scores for it.
#[derive(Debug, Clone)]
pub struct Draw {
    pub samples: Vec<f64>,
    pub mean: f64,
    pub used: Used,
}

/// What giving one answer took. What the receipt does not record is absent, and never zero.
#[derive(Debug, Clone, Copy, Default)]
pub struct Used {
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub wall_ms: Option<f64>,
    pub tool_calls: Option<f64>,
}

/// One case under one mode.
#[derive(Debug, Clone)]
pub struct Arm {
    /// Absent when the row was lost.
    pub band: Option<Band>,
    /// Whether an import's stored band is used, which is one unit in the sixth place from ours.
    pub band_is_declared: bool,
    /// The measured answers.
    pub draws: Vec<Draw>,
    pub lost_draws: usize,
    /// Whether its scores come from running tests, and not from a judge.
    pub is_executed: bool,
    /// Spread between answers over spread between judge samples, as standard deviations.
    pub variance_ratio: Option<f64>,
    pub reason: String,
}

impl Arm {
    /// The values that the band is a spread of.
    pub fn points(&self) -> Vec<f64> {
        match (self.band.map(|band| band.spread), self.draws.as_slice()) {
            (Some(Spread::JudgeSamples), [only]) => only.samples.clone(),
            (_, draws) => draws.iter().map(|draw| draw.mean).collect(),
        }
    }
}

/// A test of an answer that needs no judge, such as a pattern that it must have.
#[derive(Debug)]
pub struct Check {
    pub case: String,
    pub name: String,
    pub passed: bool,
}

/// Why a case is in neither arm's aggregate, and not in the receipt's own verdict.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Exclusion {
    /// The run is scored by executing tests, and this case has only a judge's opinion.
    JudgeOnly,
    /// Its with-skill or baseline row is lost or missing.
    LostRow,
    /// Its two rows name different judges or rubrics.
    JudgedDifferently,
    /// An importer left it out, for this reason. Nothing else in the receipt shows why.
    Declared(String),
}

impl Exclusion {
    pub fn words(&self) -> String {
        match self {
            Self::JudgeOnly => {
                "only a judge scored it, in a run that is scored by tests".to_owned()
            }
            Self::LostRow => "one of its arms has no result".to_owned(),
            Self::JudgedDifferently => "its arms had different judges or rubrics".to_owned(),
            Self::Declared(reason) => format!("the importer says “{reason}”"),
        }
    }
}

#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub rubric: Option<String>,
    /// Older receipts exclude no case: there, each arm leaves out only its own lost rows.
    pub excluded: Option<Exclusion>,
    pub(super) arms: [Option<Arm>; 3],
    pub(super) aggregated: [bool; 3],
}

impl Case {
    pub fn arm(&self, mode: Mode) -> Option<&Arm> {
        self.arms[mode as usize].as_ref()
    }

    pub fn band(&self, mode: Mode) -> Option<Band> {
        self.arm(mode)?.band
    }

    /// The mean that this case adds to a mode's aggregate, if it is in that aggregate.
    pub fn aggregated_mean(&self, mode: Mode) -> Option<f64> {
        if self.aggregated[mode as usize] { Some(self.band(mode)?.mean) } else { None }
    }

    pub fn is_judge_only(&self) -> bool {
        self.excluded == Some(Exclusion::JudgeOnly)
    }
}
