//! A mean with its spread, and the difference between two of them.

use crate::number::{self, r6};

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
