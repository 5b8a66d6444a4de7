//! A report's front matter, as written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::Inline;
pub use super::toml_text::{Day, Several};
use crate::reading::{ControlKind, Label, RuleKind};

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
        }
    }
}

named! {
    pub enum Reading {
        Change = "change",
        Lift = "lift",
        Trials = "trials",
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
        Sd = "sd",
    }
}

named! {
    pub enum FigureUnit {
        Number = "number",
        Score = "score",
        Money = "money",
        Milliseconds = "milliseconds",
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
    pub author: Option<String>,
    #[serde(default)]
    pub draft: bool,
    /// The headline comparison's.
    pub rows: Option<Spanned<usize>>,
    pub reading: Option<Reading>,
    pub rule: Option<RuleKind>,
    pub floor: Option<Spanned<f64>>,
    pub tally: Option<TallyOver>,
    pub control: Option<ControlKind>,
    /// From, then to.
    pub arms: Option<Spanned<[String; 2]>>,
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
    #[serde(default)]
    pub csv: CsvSettings,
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
    pub unit: Option<FigureUnit>,
}
