//! The names of the word lists in the vocabulary, which `driftpress.toml` can add to.
//!
//! The lists themselves, and what each is for, are in `prose/vocabulary.toml`.

use std::sync::LazyLock;

use serde::de::{Deserialize, Deserializer, Error};

use crate::reading::Label;

named! {
    /// A list of words and phrases that have one job in a sentence.
    pub enum Word {
        // What is measured.
        Score = "score",
        Lift = "lift",
        Lifts = "lifts",
        Cost = "cost",
        Latency = "latency",
        Tokens = "tokens",
        Correlation = "correlation",
        Floor = "floor",
        DrawsNeeded = "draws-needed",
        Rank = "rank",
        Interval = "interval",
        PerCall = "per-call",
        PerThousand = "per-thousand",
        PerLiftStep = "per-lift-step",
        Judging = "judging",
        Answering = "answering",
        Input = "input",
        Output = "output",
        Length = "length",
        Helping = "helping",
        Average = "average",
        Median = "median",
        Spread = "spread",

        // Which way it went.
        Change = "change",
        Up = "up",
        Down = "down",
        Better = "better",
        Worse = "worse",
        Comparative = "comparative",
        Positive = "positive",
        Negative = "negative",
        Than = "than",
        Beats = "beats",
        LosesTo = "loses-to",
        Level = "level",
        Relative = "relative",
        Reversing = "reversing",
        Largest = "largest",
        Smallest = "smallest",
        OfAll = "of-all",

        // Whose it is.
        WithSkill = "with-skill",
        Baseline = "baseline",
        Placebo = "placebo",
        Old = "old",
        New = "new",
        Now = "now",
        WholeSuite = "whole-suite",
        Comparison = "comparison",
        ThatPart = "that-part",

        // What is counted.
        Skills = "skills",
        Rows = "rows",
        Cases = "cases",
        Runs = "runs",
        Scenarios = "scenarios",
        Receipts = "receipts",
        Groups = "groups",
        Variant = "variant",
        PerCase = "per-case",
        Total = "total",
        ListPrice = "list-price",
        Success = "success",
        Errors = "errors",
        Extreme = "extreme",
        Overall = "overall",
        Place = "place",
        Models = "models",
        Draws = "draws",
        Results = "results",
        Samples = "samples",
        OtherThings = "other-things",

        // How many.
        NoneOf = "none-of",
        Single = "single",
        Every = "every",
        Most = "most",
        Half = "half",
        Third = "third",
        TwoThirds = "two-thirds",
        Quarter = "quarter",
        ThreeQuarters = "three-quarters",
        Both = "both",
        Either = "either",
        Several = "some",
        Never = "never",
        Always = "always",
        Only = "only",
        Except = "except",
        Including = "including",
        Whole = "whole",
        Covers = "covers",
        Over = "over",
        AtLeast = "at-least",
        Under = "under",
        AtMost = "at-most",
        OrMore = "or-more",
        OrLess = "or-less",
        Roughly = "roughly",
        Fraction = "fraction",
        OtherCurrency = "other-currency",

        // What holds a sentence together.
        Article = "article",
        Definite = "definite",
        Determiner = "determiner",
        Owner = "owner",
        About = "about",
        Linking = "linking",
        Stating = "stating",
        Filler = "filler",
        Conjunction = "conjunction",
        Which = "which",
        Joiner = "joiner",
        Pronoun = "pronoun",

        // What casts doubt.
        Negation = "negation",
        Denial = "denial",
        Contrast = "contrast",
        Elsewhere = "elsewhere",
        Supposing = "supposing",
        Rerun = "rerun",
        Narrowing = "narrowing",
        Summed = "summed",
        Against = "against",
        VersionAside = "version-aside",
        EverydayLabel = "everyday-label",

        // What shows that a number is no figure.
        Numbered = "numbered",
        NumberedIfCapital = "numbered-if-capital",
        BeforeVerb = "before-verb",
        BeforeSubject = "before-subject",
        BeforeYear = "before-year",
        BeforeTime = "before-time",
        AfterTime = "after-time",
        NotPlural = "not-plural",
        Abbreviation = "abbreviation",
    }
}

impl Word {
    pub const NOUNS: [Self; 12] = [
        Self::Groups,
        Self::Skills,
        Self::Rows,
        Self::Cases,
        Self::Runs,
        Self::Scenarios,
        Self::Receipts,
        Self::Models,
        Self::Draws,
        Self::Results,
        Self::Samples,
        Self::OtherThings,
    ];

    pub const CHANGES: [Self; 5] = [Self::Change, Self::Up, Self::Down, Self::Better, Self::Worse];

    pub const MEASURES: [Self; 10] = [
        Self::Rank,
        Self::Score,
        Self::Lift,
        Self::Lifts,
        Self::Cost,
        Self::Latency,
        Self::Tokens,
        Self::Correlation,
        Self::Floor,
        Self::DrawsNeeded,
    ];

    pub const WINS: [Self; 2] = [Self::Beats, Self::LosesTo];

    pub const BOUNDS: [Self; 4] = [Self::Over, Self::AtLeast, Self::Under, Self::AtMost];
}

/// A key of the vocabulary: a verdict, or another list of words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Label(Label),
    Word(Word),
    /// A list that a stored `driftpress.toml` may name, and the one that has its job.
    Merged(&'static str, Word),
}

const MERGED: [(&str, Word); 8] = [
    ("added", Word::Up),
    ("further", Word::Narrowing),
    ("measured-from", Word::Contrast),
    ("ordinal", Word::Level),
    ("pace", Word::Latency),
    ("quantifier", Word::Narrowing),
    ("respectively", Word::Filler),
    ("verdict", Word::Stating),
];

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let labels = Label::ALL.iter().map(|label| label.name());
            labels.chain(Word::ALL.iter().map(|word| word.name())).collect()
        });
        let name = String::deserialize(deserializer)?;
        let term =
            Label::from_name(&name).map(Self::Label).or(Word::from_name(&name).map(Self::Word));
        let merged = MERGED
            .into_iter()
            .find(|(own, _)| *own == name)
            .map(|(own, word)| Self::Merged(own, word));
        term.or(merged).ok_or_else(|| D::Error::unknown_variant(&name, &NAMES))
    }
}
