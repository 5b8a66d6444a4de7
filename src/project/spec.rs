//! A report's front matter, as written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::Inline;
pub use super::toml_text::{Day, Several};
use crate::reading::interval::IntervalMethod;
use crate::reading::{Better, ControlKind, Label, MetricUnit, Role, RuleKind};

named! {
    pub enum ReportType {
        ReleaseDrift = "release-drift",
        SubstrateDurability = "substrate-durability",
        CapabilityGap = "capability-gap",
        Value = "value",
        RevisionDrift = "revision-drift",
        InstrumentRemeasurement = "instrument-remeasurement",
        InstrumentComparison = "instrument-comparison",
        DriftEval = "drift-eval",
        SkillLift = "skill-lift",
        PlaceboControl = "placebo-control",
        Paired = "paired",
        Leaderboard = "leaderboard",
        Figures = "figures",
    }
}

impl ReportType {
    pub fn words(self) -> &'static str {
        match self {
            Self::ReleaseDrift => "Release drift",
            Self::SubstrateDurability => "Substrate durability",
            Self::CapabilityGap => "Capability gap",
            Self::Value => "Value",
            Self::RevisionDrift => "Revision drift",
            Self::InstrumentRemeasurement => "Instrument re-measurement",
            Self::InstrumentComparison => "Instrument comparison",
            Self::DriftEval => "Drift eval",
            Self::SkillLift => "Skill lift",
            Self::PlaceboControl => "Placebo control",
            Self::Paired => "Paired comparison",
            Self::Leaderboard => "Leaderboard",
            Self::Figures => "Figures",
        }
    }
}

named! {
    pub enum Reading {
        Change = "change",
        Lift = "lift",
        Trials = "trials",
        Paired = "paired",
        Ranking = "ranking",
    }
}

named! {
    pub enum TallyOver {
        Rows = "rows",
        Skills = "skills",
        Cells = "cells",
        Cases = "cases",
    }
}

named! {
    /// Something that must be the same on both sides of a pair unless a reason is given.
    pub enum Allowance {
        Suite = "suite",
        SkillText = "skill-text",
        Judge = "judge",
        Surface = "surface",
        Provider = "provider",
    }
}

named! {
    pub enum Aggregate {
        Count = "count",
        Sum = "sum",
        Min = "min",
        Max = "max",
        Mean = "mean",
        Median = "median",
        Sd = "sd",
    }
}

named! {
    pub enum DecimalMark {
        Point = ".",
        Comma = ",",
    }
}

impl DecimalMark {
    pub fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }
}

named! {
    /// What the paired rule reads of each draw of a receipt.
    pub enum PairedMeasure {
        Score = "score",
        OutputTokens = "output-tokens",
        InputTokens = "input-tokens",
        ToolCalls = "tool-calls",
        Latency = "latency",
        Cost = "cost",
    }
}

named! {
    /// A tool whose results are read without a mapping.
    pub enum Tool {
        Inspect = "inspect",
        Promptfoo = "promptfoo",
        LmEval = "lm-eval",
        SweBench = "swe-bench",
        TerminalBench = "terminal-bench",
        SkillCreator = "skill-creator",
        PluginEval = "plugin-eval",
    }
}

impl Tool {
    pub fn words(self) -> &'static str {
        match self {
            Self::Inspect => "Inspect",
            Self::LmEval => "lm-evaluation-harness",
            Self::SweBench => "SWE-bench",
            Self::TerminalBench => "Terminal-Bench",
            other => other.name(),
        }
    }
}

named! {
    /// What to make of runs that a tool scores although they ended in an error.
    pub enum ErroredRuns {
        Counted = "counted",
        Lost = "lost",
    }
}

/// Where the scores are in a file, and whose they are. Most of these are the names of fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoresSpec {
    /// A JSONPath.
    pub records: Option<Spanned<String>>,
    pub value: String,
    pub of: Option<String>,
    pub stderr: Option<String>,
    pub case: Option<String>,
    pub group: Option<String>,
    pub arm: Option<String>,
    pub run: Option<String>,
    pub skill: Option<String>,
    pub model: Option<String>,
    /// What tells apart the systems that share a model's name.
    pub variant: Option<String>,
    /// What the name of a file stands for.
    pub file: Option<Role>,
    /// What the names of the innermost folders above a file stand for, outermost first.
    #[serde(default)]
    pub folders: Vec<Role>,
    /// Numbers for scores that are given as words.
    #[serde(default)]
    pub values: BTreeMap<String, f64>,
    /// From a field to what it holds in a run that was lost.
    #[serde(default)]
    pub lost: BTreeMap<String, serde_json::Value>,
    pub unit: Option<MetricUnit>,
    pub better: Option<Better>,
    /// What readers see the metric called.
    pub title: Option<Inline>,
    /// Records to leave out, each by one of its names.
    #[serde(default)]
    pub skip: Vec<String>,
    /// Names that look like a total's, or like a slip for another name, but are meant.
    #[serde(default)]
    pub keep: Vec<String>,
}

impl ScoresSpec {
    pub fn field(&self, role: Role) -> Option<&str> {
        match role {
            Role::Case => &self.case,
            Role::Arm => &self.arm,
            Role::Run => &self.run,
            Role::Skill => &self.skill,
            Role::Model => &self.model,
            Role::Group => &self.group,
        }
        .as_deref()
    }

    /// Whether a field, a file or a folder gives each record a name in this role.
    pub fn names(&self, role: Role) -> bool {
        self.field(role).is_some() || self.folders.contains(&role) || self.file == Some(role)
    }

    /// Where its own metric is, and then each of the report's further ones.
    pub fn metrics<'a>(&'a self, further: &'a [MetricSpec]) -> Vec<MetricFields<'a>> {
        let Self { value, of, stderr, values, lost, unit, better, title, .. } = self;
        let own =
            MetricFields { value, of, stderr, values, lost, unit: *unit, better: *better, title };
        let further = further.iter().map(|metric| {
            let MetricSpec { value, of, stderr, values, lost, unit, better, title, .. } = metric;
            MetricFields { value, of, stderr, values, lost, unit: *unit, better: *better, title }
        });
        [own].into_iter().chain(further).collect()
    }
}

/// A further metric of the records that `scores` selects.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MetricSpec {
    pub name: Spanned<String>,
    pub title: Option<Inline>,
    pub value: String,
    pub of: Option<String>,
    pub stderr: Option<String>,
    #[serde(default)]
    pub values: BTreeMap<String, f64>,
    #[serde(default)]
    pub lost: BTreeMap<String, serde_json::Value>,
    pub unit: Option<MetricUnit>,
    pub better: Option<Better>,
}

/// The settings of one metric, from `scores` or from a `[[metric]]`.
#[derive(Clone, Copy)]
pub struct MetricFields<'a> {
    pub value: &'a String,
    pub of: &'a Option<String>,
    pub stderr: &'a Option<String>,
    pub values: &'a BTreeMap<String, f64>,
    pub lost: &'a BTreeMap<String, serde_json::Value>,
    pub unit: Option<MetricUnit>,
    pub better: Option<Better>,
    pub title: &'a Option<Inline>,
}

impl<'a> MetricFields<'a> {
    /// The fields that hold its numbers.
    pub fn numbers(self) -> impl Iterator<Item = &'a String> {
        [self.value].into_iter().chain(self.of).chain(self.stderr)
    }
}

/// What a table cannot say about itself.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CsvSettings {
    pub decimal: Option<DecimalMark>,
    /// Cells that stand for no value.
    pub missing: Vec<String>,
    /// Rows to leave out, each by its first cell.
    pub skip: Vec<String>,
    /// Rows that look like totals or notes, but are records.
    pub keep: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportSpec {
    pub title: Inline,
    pub description: Option<Inline>,
    #[serde(rename = "type")]
    pub kind: Spanned<ReportType>,
    pub date: Day,
    pub updated: Option<Spanned<Day>>,
    pub author: Option<String>,
    #[serde(default)]
    pub draft: bool,
    #[serde(default)]
    pub attach: Vec<Spanned<String>>,
    /// The name of the row that scores make, unless their records give one.
    pub skill: Option<Spanned<String>>,
    /// The headline comparison's.
    pub rows: Option<Spanned<usize>>,
    pub reading: Option<Reading>,
    pub rule: Option<RuleKind>,
    pub floor: Option<Spanned<f64>>,
    pub tally: Option<TallyOver>,
    pub control: Option<ControlKind>,
    /// From, then to.
    pub arms: Option<Spanned<[String; 2]>>,
    pub measure: Option<Spanned<PairedMeasure>>,
    pub interval: Option<Spanned<IntervalMethod>>,
    #[serde(default)]
    pub allow: BTreeMap<Allowance, Inline>,
    /// From a skill or a hash to the reason why its rows are in no tally.
    #[serde(default)]
    pub uncounted: BTreeMap<Spanned<String>, Inline>,
    /// From a name to the labels that it adds up.
    #[serde(default)]
    pub classes: BTreeMap<Spanned<String>, Vec<Spanned<Label>>>,
    #[serde(default)]
    pub column: Vec<ColumnSpec>,
    #[serde(default)]
    pub metric: Vec<MetricSpec>,
    #[serde(default)]
    pub comparison: Vec<ComparisonSpec>,
    #[serde(default)]
    pub figure: Vec<FigureSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    pub name: Spanned<String>,
    pub files: Spanned<Several>,
    pub model: Option<Spanned<String>>,
    /// What readers see in place of its name.
    pub title: Option<Inline>,
    /// The receipts to keep and to leave out, each by its skill or a hash.
    pub skills: Option<Spanned<Vec<Spanned<String>>>>,
    #[serde(default)]
    pub except: Vec<Spanned<String>>,
    pub scores: Option<Spanned<ScoresSpec>>,
    #[serde(default)]
    pub csv: CsvSettings,
    /// The tool that wrote its files. The settings after this are for such a column.
    pub tool: Option<Spanned<Tool>>,
    /// The metric to put first, in place of the tool's.
    pub metric: Option<String>,
    pub better: Option<Better>,
    pub errors: Option<ErroredRuns>,
    /// Why a summary in a file is not that of its results.
    pub mismatch: Option<Inline>,
    /// How many cases there are, where a file lists only some.
    pub total: Option<usize>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComparisonSpec {
    pub name: Spanned<String>,
    pub title: Option<Inline>,
    pub from: Option<Spanned<String>>,
    pub to: Option<Spanned<String>>,
    pub of: Option<Spanned<Several>>,
    pub rows: Option<Spanned<usize>>,
    pub reading: Option<Reading>,
    pub rule: Option<RuleKind>,
    pub floor: Option<Spanned<f64>>,
    pub tally: Option<TallyOver>,
    pub control: Option<ControlKind>,
    /// From, then to.
    pub arms: Option<Spanned<[String; 2]>>,
    pub measure: Option<Spanned<PairedMeasure>>,
    pub interval: Option<Spanned<IntervalMethod>>,
    #[serde(default)]
    pub allow: BTreeMap<Allowance, Inline>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FigureSpec {
    pub name: Spanned<String>,
    /// What the figure is, in plain text.
    pub description: Option<Inline>,
    #[serde(alias = "file")]
    pub files: Option<Spanned<Several>>,
    pub path: Option<Spanned<String>>,
    pub aggregate: Option<Aggregate>,
    #[serde(default)]
    pub csv: CsvSettings,
    pub sum: Option<Spanned<[String; 2]>>,
    pub difference: Option<Spanned<[String; 2]>>,
    pub ratio: Option<Spanned<[String; 2]>>,
    pub range: Option<Spanned<[String; 2]>>,
    pub unit: Option<MetricUnit>,
}
