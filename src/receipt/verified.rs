//! A receipt that has been verified.

use super::band::{Band, Lift, Spread};
use super::case::{Arm, Case, Check};
use super::declared::Declared;
use super::economics::Economics;
use super::judge::{Judge, undated};
use super::mode::Mode;

#[derive(Debug)]
pub struct Receipt {
    pub hash: String,
    pub schema: String,
    pub skill: String,
    /// The name in the file, where the skill goes by another: one from the project's `[skills]`, or
    /// one that tells a context file from its namesakes.
    pub recorded_skill: Option<String>,
    /// Why the project has withdrawn it, if it has.
    pub withdrawn: Option<String>,
    /// The two hashes are absent only from a receipt that is not `TESTED`, such as an import.
    pub skill_hash: Option<String>,
    pub suite_hash: Option<String>,
    pub skill_tokens: Option<usize>,
    /// What kind of thing was tested, such as `skill` or `context_file`.
    pub unit: Option<String>,
    /// How it reached the model, such as `injected`.
    pub delivery: Option<String>,
    pub suite_cases: usize,
    pub model: String,
    pub model_released: Option<chrono::NaiveDate>,
    pub provider: String,
    pub surface: Option<String>,
    pub runner: Option<String>,
    pub harness: Option<String>,
    pub date: Option<chrono::NaiveDate>,
    /// The same with its time of day, where the receipt gives one.
    pub instant: Option<chrono::DateTime<chrono::FixedOffset>>,
    pub judge: Judge,
    pub level: String,
    /// The name of the shortened run that this was, such as `quick`.
    pub preset: Option<String>,
    pub answered_by_model: bool,
    /// Whether the run says that it is incomplete, or lost a row that its verdict needs.
    pub incomplete: bool,
    /// Whether `comparison.delta` is filled in.
    pub states_lift: bool,
    pub cases: Vec<Case>,
    /// The with-skill rows' checks.
    pub checks: Vec<Check>,
    /// For each mode that has any, in a run that captured answers as text.
    pub fake_tool_calls: Vec<FakeToolCalls>,
    pub economics: Option<Economics>,
    pub declared: Vec<Declared>,
    pub(super) aggregates: [Option<Band>; 3],
}

/// The draws of one mode in which the model wrote out a tool call instead of answering.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FakeToolCalls {
    pub mode: Mode,
    pub count: usize,
    /// All of the mode's draws, measured or lost.
    pub draws: usize,
}

/// A reason why a receipt is not measured.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shortcoming {
    NotTested {
        level: String,
    },
    Incomplete,
    Narrowed {
        ran: usize,
        suite: usize,
    },
    Preset(String),
    NoScores,
    // The rest withhold only the receipt's own verdict. A report may still read it.
    NoModelAttested,
    NoReadableCase,
    NoLiftStated,
    // These withhold only a verdict that reads the placebo.
    NoPlacebo,
    /// These cases have no placebo row that was measured and judged as their other rows were.
    PlaceboLacking(Vec<String>),
}

impl Shortcoming {
    pub fn words(&self) -> String {
        match self {
            Self::NotTested { level } => format!("its verification level is {level}, not TESTED"),
            Self::Incomplete => "the run is incomplete".to_owned(),
            Self::Narrowed { ran, suite } => format!("{ran} of the suite's {suite} cases ran"),
            Self::Preset(name) => format!("it was run with the preset “{name}”"),
            Self::NoScores => "its source gave no scores".to_owned(),
            Self::NoModelAttested => "it does not attest that a model answered".to_owned(),
            Self::NoReadableCase => "no case has two readable arms".to_owned(),
            Self::NoPlacebo => "it has no placebo arm".to_owned(),
            Self::PlaceboLacking(cases) => {
                format!("it has no comparable placebo result for {}", crate::text::listed(cases))
            }
            Self::NoLiftStated => "it states no lift".to_owned(),
        }
    }
}

impl Receipt {
    /// The band over the means of [`Self::aggregated`].
    pub fn aggregate(&self, mode: Mode) -> Option<Band> {
        self.aggregates[mode as usize]
    }

    /// The cases in a mode's aggregate, each with its mean.
    pub fn aggregated(&self, mode: Mode) -> impl Iterator<Item = (&Case, f64)> {
        self.cases.iter().filter_map(move |case| Some((case, case.aggregated_mean(mode)?)))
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

    /// The cases that are in both aggregates, each with its baseline and with-skill means.
    pub fn paired_cases(&self) -> impl Iterator<Item = (&Case, (f64, f64))> {
        self.aggregated(Mode::Baseline).filter_map(|(case, without)| {
            Some((case, (without, case.aggregated_mean(Mode::WithSkill)?)))
        })
    }

    pub fn paired_means(&self) -> impl Iterator<Item = (f64, f64)> {
        self.paired_cases().map(|(_, means)| means)
    }

    /// Whether the two aggregates cover different cases.
    pub fn is_unpaired(&self) -> bool {
        self.cases.iter().any(|case| {
            let is_in = |mode| case.aggregated_mean(mode).is_some();
            is_in(Mode::Baseline) != is_in(Mode::WithSkill)
        })
    }

    pub fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.cases.iter().flat_map(|case| case.arms.iter().flatten())
    }

    /// Whether no case was answered more than once under any mode.
    pub fn has_single_answers(&self) -> bool {
        self.arms().filter_map(|arm| arm.band).all(|band| band.n < 2)
    }

    pub fn has_arm(&self, mode: Mode) -> bool {
        self.cases.iter().any(|case| case.arm(mode).is_some())
    }

    /// Whether an author's `name` picks this receipt: as its skill's name, or as the start of its own
    /// hash or its skill text's.
    pub fn is_named(&self, name: &str) -> bool {
        let mut hashes = self.skill_hash.iter().chain([&self.hash]);
        self.skill == name
            || (name.len() >= super::HASH_PREFIX && hashes.any(|hash| hash.starts_with(name)))
    }

    /// Whether the model that answered also scored the answers.
    pub fn is_self_judged(&self) -> bool {
        let mut counted = self.cases.iter().filter(|case| !case.is_judge_only());
        let is_judged = counted.any(|case| case.arms.iter().flatten().any(|arm| !arm.is_executed));
        let is_judge =
            |judges: String| judges.split(", ").any(|judge| judge == undated(&self.model));
        is_judged && self.judge.identity().is_some_and(is_judge)
    }

    /// Whether its schema is from before 0.6, when receipts began to record that a model answered.
    pub fn is_older_format(&self) -> bool {
        let mut numbers = self.schema.split('.').map(|number| number.parse::<u32>().ok());
        !self.answered_by_model
            && (numbers.next().flatten(), numbers.next().flatten()) < (Some(0), Some(6))
    }

    pub fn is_tested(&self) -> bool {
        self.level == "TESTED"
    }

    /// Why no verdict may rest on this receipt as a whole.
    pub fn run_shortcomings(&self) -> Vec<Shortcoming> {
        let mut found = Vec::new();
        if !self.is_tested() {
            found.push(Shortcoming::NotTested { level: self.level.clone() });
        }
        if self.incomplete {
            found.push(Shortcoming::Incomplete);
        }
        let rows = [Mode::WithSkill, Mode::Baseline]
            .map(|mode| self.cases.iter().filter(|case| case.arm(mode).is_some()).count());
        let ran = rows.into_iter().filter(|rows| *rows > 0).min().unwrap_or(0);
        if ran < self.suite_cases {
            found.push(Shortcoming::Narrowed { ran, suite: self.suite_cases });
        }
        found.extend(self.preset.clone().map(Shortcoming::Preset));
        if self.declared.contains(&Declared::SourceFigures) {
            found.push(Shortcoming::NoScores);
        }
        found
    }

    /// [`Self::run_shortcomings`] in words.
    pub fn shortcomings(&self) -> Vec<String> {
        self.run_shortcomings().iter().map(Shortcoming::words).collect()
    }

    /// "api-docs on heron-3 (5d537a57)".
    pub fn title(&self) -> String {
        format!("{} on {} ({})", self.skill, self.model, self.short_hash())
    }

    pub fn short_hash(&self) -> &str {
        crate::text::short(&self.hash)
    }
}
