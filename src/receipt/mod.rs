//! The receipt format: hash, parse and recompute.
//!
//! A [`Receipt`] holds recomputed values only, and only [`verify`] can make one.

mod archive;
mod economics;
mod node;
mod oddities;
mod rows;
mod verify;

pub use archive::{Archive, Held, Load, Original};
pub use economics::{Calls, Economics};
pub use verify::verify;

use crate::number::{self, r6};

named! {
    /// The condition that a row was run under.
    pub enum Mode {
        WithSkill = "with_skill",
        Baseline = "baseline",
        Placebo = "placebo",
    }
}

impl Mode {
    /// The mode as keys spell it.
    pub fn slug(self) -> &'static str {
        if self == Self::WithSkill { "with-skill" } else { self.name() }
    }

    pub fn words(self) -> &'static str {
        if self == Self::WithSkill { "with skill" } else { self.name() }
    }
}

/// What a band's width is a spread of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spread {
    /// One score, which has none.
    None,
    JudgeSamples,
    Draws,
    Cases,
}

impl Spread {
    pub fn words(self) -> &'static str {
        match self {
            Self::None => "a single score, with no spread",
            Self::JudgeSamples => "the judge's samples of one answer",
            Self::Draws => "the answers drawn",
            Self::Cases => "the case means",
        }
    }
}

/// A mean ± one sample standard deviation, both rounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    pub mean: f64,
    pub sd: f64,
    /// How many answers, or cases, stand behind it.
    pub n: usize,
    pub spread: Spread,
}

impl Band {
    pub fn over(values: &[f64], spread: Spread) -> Option<Self> {
        let n = if spread == Spread::JudgeSamples { 1 } else { values.len() };
        Some(Self { mean: number::mean(values)?, sd: number::sd(values), n, spread })
    }

    pub fn low(self) -> f64 {
        self.mean - self.sd
    }

    pub fn high(self) -> f64 {
        self.mean + self.sd
    }
}

/// One answer and the judge's scores for it.
#[derive(Debug, Clone)]
pub struct Draw {
    pub samples: Vec<f64>,
    pub mean: f64,
}

/// One case under one mode.
#[derive(Debug, Clone)]
pub struct Arm {
    /// Absent when the row was lost.
    pub band: Option<Band>,
    /// The measured answers.
    pub draws: Vec<Draw>,
    pub lost_draws: usize,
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

#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub rubric: Option<String>,
    arms: [Option<Arm>; 3],
}

impl Case {
    pub fn arm(&self, mode: Mode) -> Option<&Arm> {
        self.arms[mode as usize].as_ref()
    }

    pub fn band(&self, mode: Mode) -> Option<Band> {
        self.arm(mode)?.band
    }
}

/// With-skill minus another mode, with the comparison band where there are cases enough for one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lift {
    pub delta: f64,
    pub band: Option<f64>,
}

impl Lift {
    pub fn between(without: Option<Band>, with: Option<Band>) -> Option<Self> {
        let (a, b) = (without?, with?);
        let band = (a.n > 1 && b.n > 1).then(|| r6((b.sd * b.sd + a.sd * a.sd).sqrt()));
        Some(Self { delta: r6(b.mean - a.mean), band })
    }
}

#[derive(Debug)]
pub struct Judge {
    pub model: Option<String>,
    pub samples: Option<usize>,
    pub template: Option<String>,
    pub temperature: Option<f64>,
}

/// A verified receipt.
#[derive(Debug)]
pub struct Receipt {
    pub hash: String,
    pub schema: String,
    pub skill: String,
    pub skill_hash: String,
    pub skill_tokens: Option<usize>,
    pub suite_hash: String,
    pub suite_cases: usize,
    pub model: String,
    pub model_released: Option<chrono::NaiveDate>,
    pub provider: String,
    pub surface: Option<String>,
    pub runner: Option<String>,
    pub harness: Option<String>,
    pub date: Option<chrono::NaiveDate>,
    pub judge: Judge,
    pub level: String,
    pub answered_by_model: bool,
    /// Whether the run says that it is incomplete, or lost a row.
    pub incomplete: bool,
    /// Whether `comparison.delta` is filled in.
    pub states_lift: bool,
    pub cases: Vec<Case>,
    /// The with-skill rows' checks: passed and in all.
    pub checks: (usize, usize),
    pub economics: Option<Economics>,
    aggregates: [Option<Band>; 3],
}

impl Receipt {
    /// The band over a mode's cases, without its own lost rows.
    pub fn aggregate(&self, mode: Mode) -> Option<Band> {
        self.aggregates[mode as usize]
    }

    /// The lift as sealed: each arm over the cases that it has.
    pub fn lift(&self) -> Option<Lift> {
        Lift::between(self.aggregate(Mode::Baseline), self.aggregate(Mode::WithSkill))
    }

    /// The lift over the cases that both arms have.
    pub fn paired_lift(&self) -> Option<Lift> {
        if !self.is_unpaired() {
            return self.lift();
        }
        let (without, with): (Vec<f64>, Vec<f64>) = self.paired_means().unzip();
        Lift::between(Band::over(&without, Spread::Cases), Band::over(&with, Spread::Cases))
    }

    pub fn paired_means(&self) -> impl Iterator<Item = (f64, f64)> {
        let means =
            |case: &Case| Some((case.band(Mode::Baseline)?.mean, case.band(Mode::WithSkill)?.mean));
        self.cases.iter().filter_map(means)
    }

    pub fn is_unpaired(&self) -> bool {
        let lopsided = |case: &Case| {
            case.band(Mode::Baseline).is_some() != case.band(Mode::WithSkill).is_some()
        };
        self.cases.iter().any(lopsided)
    }

    pub fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.cases.iter().flat_map(|case| case.arms.iter().flatten())
    }

    /// Why no verdict may rest on this receipt as a whole.
    pub fn shortcomings(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        if self.level != "TESTED" {
            reasons.push(format!("its verification level is {}, not TESTED", self.level));
        }
        if self.incomplete {
            reasons.push("the run is incomplete".to_owned());
        }
        let rows = [Mode::WithSkill, Mode::Baseline]
            .map(|mode| self.cases.iter().filter(|case| case.arm(mode).is_some()).count());
        let ran = rows.into_iter().filter(|rows| *rows > 0).min().unwrap_or(0);
        if ran < self.suite_cases {
            reasons.push(format!("{ran} of the suite's {} cases ran", self.suite_cases));
        }
        reasons
    }

    pub fn short_hash(&self) -> &str {
        crate::text::short(&self.hash)
    }
}
