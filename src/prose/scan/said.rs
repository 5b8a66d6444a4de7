//! What some words can say about which fact is meant.

use std::sync::Arc;

use super::numeral::Unit;
use crate::fact::Name;
use crate::reading::{Harness, Label};
use crate::receipt::Mode;
use crate::term::Word;

/// One of the two columns of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Said {
    Report(Name),
    /// None is the report as it stands.
    Version(Option<Name>),
    Comparison(Name),
    /// The comparison with this other report.
    Against(Name),
    /// Each skill, or scenario of trials, that the words could name.
    Skill(Arc<[Name]>),
    /// None is the whole suite.
    Case(Option<Name>),
    /// Each model that the words could name.
    Model(Arc<[Name]>),
    /// A model that the subject is set against.
    Rival(Arc<[Name]>),
    Side(Side),
    Run(u32),
    LastRun,
    Arm(Mode),
    /// An arm of a paired comparison that has a name of its own.
    NamedArm(Name),
    /// The arm beside that: "without RAG".
    OtherArm(Name),
    Harness(Harness),
    /// A leaderboard's group of cases, and one of its metrics.
    Group(Name),
    Metric(Name),
    /// A measure, a detail of one such as "per call", or a noun that things are counted in.
    Word(Word),
    /// A verdict or a unit. Only a header or a lead-in says these for a figure that it is not beside.
    Label(Vec<Label>),
    Unit(Unit),
}

/// A question that a mention answers. Two mentions of one facet compete, and the nearer wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facet {
    Report,
    Version,
    Comparison,
    Skill,
    Case,
    Model,
    Rival,
    Run,
    Arm,
    Harness,
    Group,
    Metric,
    Measure,
    Change,
    /// Per call, per 1,000 calls, or per step of lift.
    Per,
    /// What may make a figure something else than a metric's mean: a total, a median, an error rate.
    Statistic,
    /// Answering or judging.
    Stage,
    /// Input, output, or the skill's own length.
    Text,
    Noun,
    Label,
    Unit,
    /// Whether the skill helped, as against whether its score moved.
    Question,
    /// Whether a heading or a header says that its figures are only supposed.
    Doubt,
}

impl Facet {
    /// The facets that say whose figure it is.
    pub const SUBJECT: [Self; 12] = [
        Self::Report,
        Self::Version,
        Self::Comparison,
        Self::Skill,
        Self::Case,
        Self::Group,
        Self::Metric,
        Self::Harness,
        Self::Model,
        Self::Rival,
        Self::Run,
        Self::Arm,
    ];

    /// The facets that tell measures of one kind apart.
    pub const DETAILS: [Self; 3] = [Self::Per, Self::Stage, Self::Text];

    pub fn of_word(word: Word) -> Option<Self> {
        use Word::*;
        Some(match word {
            _ if Word::MEASURES.contains(&word) => Self::Measure,
            Supposing | Rerun | Elsewhere => Self::Doubt,
            Helping => Self::Question,
            PerCall | PerThousand | PerLiftStep => Self::Per,
            PerCase | Total | ListPrice | Success | Errors | Median | Extreme | Overall => {
                Self::Statistic
            }
            Judging | Answering => Self::Stage,
            Input | Output | Length => Self::Text,
            _ if Word::NOUNS.contains(&word) => Self::Noun,
            _ if Word::CHANGES.contains(&word) => Self::Change,
            _ => return None,
        })
    }

    pub fn is_subject(self) -> bool {
        Self::SUBJECT.contains(&self)
    }
}

impl Said {
    pub fn facet(&self) -> Facet {
        match self {
            Self::Report(_) => Facet::Report,
            Self::Version(_) => Facet::Version,
            Self::Comparison(_) | Self::Against(_) => Facet::Comparison,
            Self::Skill(_) => Facet::Skill,
            Self::Case(_) => Facet::Case,
            Self::Model(_) | Self::Side(_) => Facet::Model,
            Self::Rival(_) => Facet::Rival,
            Self::Run(_) | Self::LastRun => Facet::Run,
            Self::Arm(_) | Self::NamedArm(_) | Self::OtherArm(_) => Facet::Arm,
            Self::Harness(_) => Facet::Harness,
            Self::Group(_) => Facet::Group,
            Self::Metric(_) => Facet::Metric,
            Self::Word(word) => Facet::of_word(*word).unwrap_or(Facet::Measure),
            Self::Label(_) => Facet::Label,
            Self::Unit(_) => Facet::Unit,
        }
    }

    /// Whether it names something that is measured.
    pub fn is_measured(&self) -> bool {
        use Said::*;
        matches!(self, Skill(_) | Case(Some(_)) | Model(_) | Group(_) | NamedArm(_))
    }

    pub fn report(&self) -> Option<&Name> {
        if let Self::Report(id) = self { Some(id) } else { None }
    }
}
