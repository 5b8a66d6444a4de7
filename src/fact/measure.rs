//! What a fact measures, and all that follows from that: its key, heading, format and importance.
//!
//! [`Measure::spec`] is one `match`, so a new measure does not compile until it has all of them.

use std::borrow::Cow;

use super::subject::Subject;
use super::value::{Kind, Value};
use crate::reading::{Arms, Label};
use crate::receipt::Mode;
use crate::report::Unit;
use crate::text::capitalized;

named! {
    /// The list of things that a count of verdicts is over.
    pub enum List {
        /// Rows or cases, whichever the comparison tallies.
        Tally = "tally",
        Rows = "rows",
        Cases = "cases",
        /// The repeated runs of one row.
        Repeats = "repeats",
        /// The runs of one scenario under one harness and arm.
        Trials = "trials",
    }
}

/// Declares [`Measure`], and the list of the measures that need nothing more to name them.
macro_rules! measures {
    ($($plain:ident = $name:literal),+ $(,)?) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Measure {
            /// How many of a list have one verdict.
            Verdicts { list: List, unit: Unit, label: Label },
            /// The verdict of a pair of arms that is shown, but not counted.
            PairVerdict(Arms),
            /// One arm's score minus another's, where that is not a lift.
            Difference(Arms),
            $($plain),+
        }

        impl Measure {
            pub const PLAIN: &[Self] = &[$(Self::$plain),+];

            /// What records call it, and always will.
            pub fn name(self) -> Cow<'static, str> {
                match self {
                    Self::Verdicts { list, unit, label } => format!("count:{list}:{unit}:{label}").into(),
                    Self::PairVerdict(arms) => format!("pair-verdict:{}", arms.key()).into(),
                    Self::Difference(arms) => format!("difference:{}", arms.key()).into(),
                    $(Self::$plain => $name.into()),+
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Some(match name.split(':').collect::<Vec<_>>()[..] {
                    ["count", list, unit, label] => Self::Verdicts {
                        list: List::from_name(list)?,
                        unit: Unit::from_name(unit)?,
                        label: Label::from_name(label)?,
                    },
                    ["pair-verdict", arms] => Self::PairVerdict(Arms::from_key(arms)?),
                    ["difference", arms] => Self::Difference(Arms::from_key(arms)?),
                    $([$name] => Self::$plain,)+
                    _ => return None,
                })
            }
        }
    };
}

measures! {
    // Of a row, a case or a scenario.
    Verdict = "verdict", OwnVerdict = "own-verdict", BandVerdict = "band-verdict",
    Direction = "direction", Score = "score", Lift = "lift", Move = "move",
    LiftShift = "lift-shift", Resolution = "resolution", DrawsNeeded = "draws-needed",
    ControlResult = "control-result", ControlMoved = "control-moved",
    ControlMissing = "control-missing", Uncounted = "uncounted",
    // Of one receipt.
    PairedLift = "paired-lift", PairedCases = "paired-cases", ArmCases = "arm-cases",
    SkillTokens = "skill-tokens", LiftPer1kTokens = "lift-per-1k-tokens", Checks = "checks",
    CostPerCall = "cost-per-call", CostPer1k = "cost-per-1k", Price = "price", Saving = "saving",
    InputDelta = "input-delta", OutputDelta = "output-delta", LatencyDelta = "latency-delta",
    InputMultiple = "input-multiple", Skill = "skill",
    // Of any number of receipts.
    Receipts = "receipts", Skills = "skills", Models = "models", Model = "model",
    ModelReleased = "model-released", Judge = "judge", JudgeSamples = "judge-samples",
    Runner = "runner", SuiteCases = "suite-cases", Draws = "draws",
    MeasuredDraws = "measured-draws", LostDraws = "lost-draws", VarianceRatio = "variance-ratio",
    LeastVarianceRatio = "least-variance-ratio", MedianVarianceRatio = "median-variance-ratio",
    TopVarianceRatio = "top-variance-ratio", VarianceRatiosAboveOne = "variance-ratios-above-one",
    GenerationCost = "generation-cost", JudgeCost = "judge-cost",
    SealedJudgeCost = "sealed-judge-cost",
    // Of a comparison.
    Rule = "rule", Floor = "floor", Rows = "rows", LowResolution = "low-resolution",
    OutsideBand = "outside-band", Cases = "cases", BelowFloor = "below-floor", OnFloor = "on-floor",
    InputCostCorrelation = "input-cost-correlation",
    LengthCostCorrelation = "length-cost-correlation",
    LargestInputMultiple = "largest-input-multiple", Runs = "runs", Varying = "varying",
    ArmsRead = "arms-read", Class = "class", UncountedRows = "uncounted-rows",
    // Of trials.
    Scenarios = "scenarios", Rate = "rate", RateInterval = "rate-interval",
    RateDelta = "rate-delta",
    // Of a report, and of the site.
    Date = "date", Columns = "columns", Figure = "figure", Reports = "reports",
    ReportTypes = "report-types", Essays = "essays",
    // Of the paired rule.
    Quantity = "quantity", Better = "better",
    MeanDifference = "mean-difference", Interval = "interval",
    Relative = "relative", RelativeInterval = "relative-interval", UnpairedCases = "unpaired-cases",
    ArmMean = "arm-mean", Pooled = "pooled", PooledShare = "pooled-share", ArmRuns = "arm-runs",
    LostRuns = "lost-runs",
    // Of a leaderboard.
    StandardError = "standard-error",
    Mean = "mean", MeanInterval = "mean-interval", Rank = "rank", Versus = "versus",
    Leader = "leader", Groups = "groups", Title = "title",
    // Of an expression, and of a JSON Pointer.
    Expression = "expression", Test = "test", Selection = "selection", Pointed = "pointed",
    // In a record that a newer driftpress wrote.
    Unknown = "unknown",
}

/// Where a change to a fact stands in a diff, most important first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Tally,
    Setting,
    Verdict,
    CaseVerdict,
    Other,
}

/// What kind of value a measure has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    /// All the things of some kind.
    Total,
    /// Some things out of a total.
    Share,
    Number(Kind),
    /// A number of tokens, which tables show whole.
    Tokens,
    /// A small number whose sign matters.
    Signed,
    /// A verdict, a name or a date.
    Words,
    /// Whatever the author defined.
    Any,
}

struct Spec {
    key: &'static str,
    heading: &'static str,
    about: &'static str,
    format: Format,
    topic: Topic,
}

impl Measure {
    #[rustfmt::skip]
    fn spec(self) -> Spec {
        use Format::{Any, Number, Share, Signed, Tokens, Total, Words};
        use Kind::{Correlation, Milliseconds, Money, Ratio};
        use Topic::{Other, Setting};
        let (score, moved, rate) = (Number(Kind::Score), Number(Kind::Move), Number(Kind::Rate));
        let (key, heading, format, topic, about) = match self {
            Self::Verdicts { list: List::Tally, .. } => ("", "", Share, Topic::Tally, ""),
            Self::Verdicts { .. } => ("", "", Share, Other, ""),

            Self::PairVerdict(_) => ("", "", Words, Other, "the verdict on this pair of arms, which is in no tally"),
            Self::Difference(_) => ("delta", "Difference", moved, Other, "one arm's score minus the other's"),
            Self::Uncounted => ("uncounted", "Not counted", Words, Topic::Verdict, "why the row is in no tally"),
            Self::ArmsRead => ("arms", "Arms", Words, Setting, "the two arms that are compared"),
            Self::Class => ("", "Several verdicts", Share, Topic::Tally, "the count of several verdicts, which the report adds up"),
            Self::UncountedRows => ("uncounted-rows", "Not counted", Number(Kind::Number), Other, "the rows that are shown but in no tally"),
            Self::Verdict => ("verdict", "Verdict", Words, Topic::Verdict, "the verdict"),
            Self::OwnVerdict => ("own-verdict", "Own verdict", Words, Other, "the receipt's own verdict, by the power rule"),
            Self::BandVerdict => ("band-verdict", "By the band rule", Words, Other, "the case's verdict by the band rule"),
            Self::Direction => ("direction", "Direction", Words, Other, "whether the skill helps or hurts on this side"),
            Self::Score => ("", "Score", score, Other, "the mean score ± one sample standard deviation"),
            Self::Lift => ("lift", "Lift", moved, Other, "the score with the skill minus the baseline"),
            Self::Move => ("delta", "Move", moved, Other, "how far the mean score moved from one column to the other"),
            Self::LiftShift => ("lift-shift", "Lift shift", moved, Other, "the last column's lift minus the first's"),
            Self::Resolution => ("resolution", "Resolution", score, Other, "the smallest move that these draws could have shown"),
            Self::DrawsNeeded => ("draws-needed", "Draws needed", Total, Other, "the draws each arm would need to resolve a move of the floor's size"),
            Self::ControlResult => ("result", "Control", Words, Other, "whether the baselines held still"),
            Self::ControlMoved => ("moved", "Baselines moved", Share, Other, "the cases whose baseline moved"),
            Self::ControlMissing => ("missing", "Baselines missing", Share, Other, "the cases without a baseline on both sides"),

            Self::PairedLift => ("paired-lift", "Paired lift", moved, Other, "the lift over the cases that both arms have"),
            Self::PairedCases => ("paired-cases", "Paired cases", Total, Other, "the cases that both arms have"),
            Self::ArmCases => ("", "Cases", Total, Other, "the cases with a result in this arm"),
            Self::SkillTokens => ("skill-tokens", "Skill length", Total, Other, "the skill's estimated length in tokens"),
            Self::LiftPer1kTokens => ("lift-per-1k-tokens", "Lift per 1k tokens", Signed, Other, "the lift for each 1,000 tokens of skill"),
            Self::Checks => ("checks", "Checks", Share, Other, "the with-skill rows' checks that passed"),
            Self::CostPerCall => ("cost-per-call", "Added cost per call", Number(Money), Other, "what the skill adds to the list price of a call"),
            Self::CostPer1k => ("cost-per-1k", "Added cost per 1,000 calls", Number(Money), Other, "what the skill adds to the list price of 1,000 calls"),
            Self::Price => ("price", "Price per 0.01 of lift", Number(Money), Other, "the cost per 1,000 calls of each 0.01 of lift"),
            Self::Saving => ("saving", "Saving per 1,000 calls", Number(Money), Other, "what the skill saves on 1,000 calls"),
            Self::InputDelta => ("input-delta", "Added input tokens", Tokens, Other, "the input tokens that the skill adds to a call"),
            Self::OutputDelta => ("output-delta", "Added output tokens", Tokens, Other, "the output tokens that the skill adds to a call"),
            Self::LatencyDelta => ("latency-delta", "Added median latency", Number(Milliseconds), Other, "what the skill adds to the median time of a call"),
            Self::InputMultiple => ("input-multiple", "Input multiple", Number(Ratio), Other, "the added input tokens over the skill's own length"),
            Self::Skill => ("skill", "Skill", Words, Other, "the skill's name"),

            Self::Receipts => ("receipts", "Receipts", Total, Other, "the distinct receipts"),
            Self::Skills => ("skills", "Skills", Total, Other, "the distinct skills"),
            Self::Models => ("models", "Models", Total, Other, "the distinct models"),
            Self::Model => ("model", "Model", Words, Other, "the model that answered"),
            Self::ModelReleased => ("model-released", "Model released", Words, Other, "the model's release date, as recorded with its run"),
            Self::Judge => ("judge", "Judge", Words, Other, "the model that judged"),
            Self::JudgeSamples => ("judge-samples", "Judge samples", Total, Other, "how many times each answer was judged"),
            Self::Runner => ("runner", "Runner", Words, Other, "the runner's version"),
            Self::SuiteCases => ("suite-cases", "Cases in each suite", Total, Other, "the cases in each suite"),
            Self::Draws => ("draws", "Draws", Total, Other, "the answers drawn, measured or lost"),
            Self::MeasuredDraws => ("measured-draws", "Measured draws", Share, Other, "the draws that were judged"),
            Self::LostDraws => ("lost-draws", "Lost draws", Share, Other, "the draws that gave no answer to judge"),
            Self::VarianceRatio => ("variance-ratio", "Variance ratio", Number(Ratio), Other, "the standard deviation between answers over the mean one between judge samples"),
            Self::LeastVarianceRatio => ("variance-ratio/min", "Least variance ratio", Number(Ratio), Other, "the smallest ratio of the standard deviation between answers to that between judge samples"),
            Self::MedianVarianceRatio => ("variance-ratio/median", "Median variance ratio", Number(Ratio), Other, "the median ratio of the standard deviation between answers to that between judge samples"),
            Self::TopVarianceRatio => ("variance-ratio/max", "Top variance ratio", Number(Ratio), Other, "the largest ratio of the standard deviation between answers to that between judge samples"),
            Self::VarianceRatiosAboveOne => ("variance-ratio/above-one", "Variance ratios above one", Share, Other, "the arms whose answers spread more than their judge samples"),
            Self::GenerationCost => ("generation-cost", "Answering, over all draws", Number(Money), Other, "the list price of every measured answer"),
            Self::JudgeCost => ("judge-cost", "Judging, over all draws", Number(Money), Other, "the list price of judging every answer"),
            Self::SealedJudgeCost => ("sealed-judge-cost", "Judging as sealed, last draws only", Number(Money), Other, "the judge cost as stored, which counts each row's last draw only"),

            Self::Rule => ("rule", "Rule", Words, Setting, "the case rule"),
            Self::Floor => ("floor", "Floor", score, Setting, "the smallest move that counts"),
            Self::Rows => ("rows", "Rows", Total, Other, "the rows compared"),
            Self::LowResolution => ("rows/low-resolution", "Low resolution", Share, Other, "the rows with a separated case that rests on a band of no width"),
            Self::OutsideBand => ("rows/outside-band", "Outside the band", Share, Other, "the rows whose lift is larger than their comparison band"),
            Self::Cases => ("cases", "Cases", Total, Other, "the cases"),
            Self::BelowFloor => ("cases/below-floor", "Below the floor", Share, Other, "the cases whose bands are apart, by a move under the floor"),
            Self::OnFloor => ("cases/on-floor", "On the floor", Share, Other, "the separated cases whose move is exactly the floor"),
            Self::InputCostCorrelation => ("correlation/input-cost", "Input against cost", Number(Correlation), Other, "Pearson's r of added input tokens against added cost, over the measured cells"),
            Self::LengthCostCorrelation => ("correlation/length-cost", "Length against cost", Number(Correlation), Other, "Pearson's r of the skill's length against added cost, over the measured cells"),
            Self::LargestInputMultiple => ("largest-input-multiple", "Largest input multiple", Number(Ratio), Other, "the most added input that any cell has for its skill's length"),
            Self::Runs => ("runs", "Runs", Total, Other, "the runs, whatever their result"),
            Self::Varying => ("varying", "Varying", Share, Other, "the repeated rows whose verdict is not the same in every run"),

            Self::Scenarios => ("scenarios", "Scenarios", Total, Other, "the scenarios, or sets of runs"),
            Self::Rate => ("rate", "Rate", rate, Other, "the share of judged runs that passed, or held"),
            Self::RateInterval => ("rate-interval", "95% interval of the rate", rate, Other, "Wilson's 95% interval of the share of judged runs that passed, or held"),
            Self::RateDelta => ("delta", "Δ", rate, Other, "the with-skill rate minus the baseline's"),

            Self::Quantity => ("measure", "Measure", Words, Setting, "what each run's number is"),
            Self::Better => ("better", "Better", Words, Setting, "which way is a gain"),
            Self::MeanDifference => ("delta", "Difference", Any, Topic::Verdict, "the mean over the paired cases of the second arm minus the first"),
            Self::Interval => ("interval", "95% interval", Any, Topic::Verdict, "the 95% interval of the mean difference"),
            Self::Relative => ("relative", "Relative", rate, Other, "the mean difference as a share of the first arm's mean"),
            Self::RelativeInterval => ("relative-interval", "Relative interval", rate, Other, "the interval as a share of the first arm's mean"),
            Self::UnpairedCases => ("unpaired-cases", "Cases left out", Number(Kind::Number), Other, "the cases that are in no paired figure"),
            Self::ArmMean => ("", "Mean", Any, Other, "the mean of this arm's case means, over the paired cases"),
            Self::Pooled => ("pooled", "Pooled", Any, Other, "this arm over all its runs, paired or not"),
            Self::PooledShare => ("pooled-share", "Pooled share", rate, Other, "this arm's pooled count as a share of its total"),
            Self::ArmRuns => ("runs", "Runs", Number(Kind::Number), Other, "this arm's runs, lost or not"),
            Self::LostRuns => ("lost-runs", "Lost runs", Share, Other, "this arm's runs that have no value"),

            Self::Mean => ("", "Mean", Any, Topic::Verdict, "the model's mean, in which each case or group has the same weight"),
            Self::StandardError => ("stderr", "Standard error", Any, Other, "the standard error that the model's aggregate is stated with"),
            Self::MeanInterval => ("interval", "95% interval", Any, Other, "the 95% interval of the model's mean"),
            Self::Rank => ("rank", "Rank", Number(Kind::Number), Topic::Verdict, "the model's place, from 1, which equal means share"),
            Self::Versus => ("verdict", "Verdict", Words, Other, "whether this model is clearly higher or lower than the other"),
            Self::Leader => ("leader", "Leader", Words, Topic::Verdict, "the models in first place"),
            Self::Title => ("title", "Title", Words, Setting, "what readers see the model called"),
            Self::Groups => ("groups", "Groups", Total, Other, "the groups of cases"),

            Self::Date => ("date", "Date", Words, Other, "the date"),
            Self::Columns => ("columns", "Columns", Total, Other, "the report's columns"),
            Self::Figure => ("", "Figure", Any, Other, "a figure that the report names"),
            Self::Reports => ("reports", "Reports", Total, Other, "the reports on this site"),
            Self::ReportTypes => ("report-types", "Report types", Total, Other, "the distinct types of the reports on this site"),
            Self::Essays => ("essays", "Essays", Total, Other, "the essays on this site"),

            Self::Expression => ("", "Figure", Any, Other, "worked out from other facts"),
            Self::Test => ("", "Claim", Words, Other, "whether a claim about other facts holds"),
            Self::Selection => ("", "Facts", Any, Other, "the facts that a pattern selects"),
            Self::Pointed => ("", "Value", Any, Other, "a value as its receipt states it"),

            Self::Unknown => ("", "Figure", Any, Other, "a figure as it was published"),
        };
        Spec { key, heading, about, format, topic }
    }

    /// The last segments of a key, after those that spell the subject.
    pub fn key(self, subject: &Subject) -> Cow<'static, str> {
        let arm = subject.arm.map_or("", Mode::slug);
        let of_case = subject.case.is_some();
        match self {
            Self::Verdicts { list, label, .. } => match list {
                List::Tally => format!("tally/{label}").into(),
                List::Rows => format!("rows/{label}").into(),
                List::Cases => format!("cases/{label}").into(),
                List::Repeats => format!("runs/{label}").into(),
                List::Trials => label.name().into(),
            },
            // A case's side is spelled with the subject: it may be an arm or a column.
            Self::Score if of_case => "".into(),
            Self::PairVerdict(arms) => arms.key().into(),
            Self::Class => format!("tally/{}", subject.class.as_deref().unwrap_or("")).into(),
            Self::Score => arm.into(),
            Self::ArmCases => format!("{arm}-cases").into(),
            Self::Lift if of_case => "delta".into(),
            Self::Move if !of_case && subject.arm == Some(Mode::Baseline) => {
                "baseline-delta".into()
            }
            Self::MeasuredDraws if of_case => "draws".into(),
            Self::OwnVerdict if subject.report.is_none() => "verdict".into(),
            Self::Figure => format!("figure/{}", subject.figure.as_deref().unwrap_or("")).into(),
            _ => self.spec().key.into(),
        }
    }

    /// The measure above a table's column, or beside a value.
    pub fn heading(self, arm: Option<Mode>) -> String {
        match (self, arm) {
            (Self::Verdicts { list: List::Cases, label: Label::Improved, .. }, _) => {
                "Cases up".into()
            }
            (Self::Verdicts { list: List::Cases, label: Label::Regressed, .. }, _) => {
                "Cases down".into()
            }
            (Self::Verdicts { label, .. }, _) => capitalized(label.words()),
            (Self::PairVerdict(arms), _) => capitalized(&arms.words()),
            (Self::Difference(Arms { from, to }), _) => {
                capitalized(&format!("{} − {}", to.words(), from.words()))
            }
            (Self::Score, Some(arm)) => capitalized(arm.words()),
            (Self::Move, Some(Mode::Baseline)) => "Baseline move".into(),
            _ => self.spec().heading.into(),
        }
    }

    /// What the value is, in a phrase.
    pub fn about(self, subject: &Subject) -> &'static str {
        match self {
            Self::Verdicts { .. } if subject.check.is_some() => {
                "the runs in which this check had this result"
            }
            Self::Verdicts { unit, .. } => match unit {
                Unit::Skills => "the skills with this verdict",
                Unit::Cells => "the cells, each a skill on one model, with this verdict",
                Unit::Cases => "the cases with this verdict",
                Unit::Runs => "the runs with this result",
                Unit::Scenarios => "the scenarios with this verdict",
                Unit::Models => "the models with this verdict",
            },
            Self::Mean if subject.models.is_empty() => {
                "the mean over the models that have this case"
            }
            Self::Mean if subject.case.is_some() => "the mean of the model's runs",
            Self::Pooled if subject.metric.is_some() => {
                "the model's count out of a total, over all its runs"
            }
            Self::MeanDifference if subject.rival.is_some() => {
                "this model minus the other, over what both have"
            }
            Self::Lift if subject.case.is_none() => {
                "the score with the skill minus the baseline, ± the comparison band"
            }
            Self::Difference(Arms::PLACEBO) => "the score with the skill minus the placebo's",
            Self::MeanDifference if subject.case.is_some() => {
                "the second arm's mean minus the first's"
            }
            Self::ArmMean if subject.case.is_some() => "the mean of this arm's runs",
            Self::Receipts if subject.report.is_none() => {
                "the distinct verified receipts in the archive"
            }
            Self::Skills if subject.report.is_none() => "the distinct skills in the archive",
            Self::Models if subject.report.is_none() => "the distinct models in the archive",
            Self::Score if subject.case.is_none() => "the mean and spread of the case means",
            _ => self.spec().about,
        }
    }

    pub fn topic(self, subject: &Subject) -> Topic {
        match self.spec().topic {
            Topic::Verdict if subject.case.is_some() => Topic::CaseVerdict,
            Topic::Verdict if subject.group.is_some() || subject.run_name.is_some() => Topic::Other,
            topic => topic,
        }
    }

    /// The verdict that this is a count of.
    pub fn counted_label(self) -> Option<Label> {
        if let Self::Verdicts { label, .. } = self { Some(label) } else { None }
    }

    /// Whether this counts all the things of some kind, whatever their verdicts. A verdict that
    /// prose puts beside such a count must be true of that many.
    pub fn is_total(self) -> bool {
        self.spec().format == Format::Total
    }

    /// Whether this is read from one receipt, or a set of them, with no regard to a comparison.
    pub fn is_of_receipts(self) -> bool {
        use Measure::*;
        let of_comparisons = [
            Quantity, Title, Better, Uncounted, ArmsRead, Class, UncountedRows, Verdict, Direction,
            Move, LiftShift, ControlResult, ControlMoved, ControlMissing, Rule, Floor, Rows,
            LowResolution, OutsideBand, Cases, BelowFloor, OnFloor, InputCostCorrelation,
            LengthCostCorrelation, LargestInputMultiple, Runs, Varying,
        ];
        !matches!(self, Verdicts { .. } | PairVerdict(_) | Difference(_))
            && !of_comparisons.contains(&self)
    }

    /// Whether the verdict rules have a part in this measure's value.
    pub fn is_ruled(self) -> bool {
        use Measure::*;
        let ruled = [
            Class, MeanDifference, Interval, MeanInterval, Rank, Versus, Leader, Verdict,
            OwnVerdict, BandVerdict, Direction, Resolution, DrawsNeeded, ControlResult,
            ControlMoved, ControlMissing, Rule, Floor, LowResolution, BelowFloor, OnFloor, Varying,
        ];
        matches!(self, Verdicts { .. } | PairVerdict(_)) || ruled.contains(&self)
    }

    /// A number as a value of this measure.
    pub fn value(self, x: impl Into<Option<f64>>) -> Option<Value> {
        let kind = if let Format::Number(kind) = self.spec().format { kind } else { Kind::Number };
        Value::number(kind, x)
    }

    /// A value of this measure as a table's cell.
    pub fn cell(self, value: &Value) -> String {
        match (self, self.spec().format, value) {
            (Self::Verdicts { .. }, _, Value::Count { n, .. }) => n.to_string(),
            (Self::Relative, _, Value::Number(_, x)) => {
                format!("{}%", crate::number::signed(x * 100.0, 1))
            }
            (Self::RateDelta, _, Value::Number(_, x)) => {
                format!("{} points", crate::number::signed(x * 100.0, 0))
            }
            (Self::Direction, _, Value::Label(Label::Flat)) => "no separation".to_owned(),
            (Self::MeanDifference, _, &Value::Number(kind, x)) => kind.show_signed(x),
            (Self::Interval | Self::RelativeInterval, _, &Value::Range(kind, min, max)) => {
                super::value::range_words(kind.show_signed(min), kind.show_signed(max))
            }
            (Self::PooledShare, _, Value::Number(_, x)) => {
                format!("{}%", crate::number::fixed(x * 100.0, 1))
            }
            (_, Format::Tokens, Value::Number(_, x)) => Kind::Number.show(x.round()),
            (_, Format::Signed, Value::Number(_, x)) => Kind::Move.show(*x),
            _ => value.rounded(),
        }
    }
}
