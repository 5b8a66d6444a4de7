//! Verdicts, counted.

use crate::reading::Label;

named! {
    /// What a tally counts.
    pub enum Unit {
        Skills = "skills",
        /// A skill on one model.
        Cells = "cells",
        Cases = "cases",
        Runs = "runs",
        Scenarios = "scenarios",
        Models = "models",
    }
}

impl Unit {
    /// "1 skill", "10 skills".
    pub fn counted(self, n: usize) -> String {
        crate::text::counted(n, self.name().trim_end_matches('s'))
    }
}

#[derive(Debug, Clone)]
pub struct Tally {
    pub unit: Unit,
    pub total: usize,
    /// Every verdict that the rule can give, in reading order, with how many got it.
    pub parts: Vec<(Label, usize)>,
}

impl Tally {
    pub fn new(unit: Unit, labels: &[Label], verdicts: impl Iterator<Item = Label>) -> Self {
        let mut tally =
            Self { unit, total: 0, parts: labels.iter().map(|&label| (label, 0)).collect() };
        for verdict in verdicts {
            tally.total += 1;
            match tally.parts.iter_mut().find(|(label, _)| *label == verdict) {
                Some((_, count)) => *count += 1,
                None => tally.parts.push((verdict, 1)),
            }
        }
        tally
    }

    pub fn count(&self, label: Label) -> usize {
        self.parts
            .iter()
            .filter(|(verdict, _)| label.includes(*verdict))
            .map(|(_, count)| count)
            .sum()
    }

    /// The parts, then the classes that group some of them.
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        let has = |label| self.parts.iter().any(|(part, _)| *part == label);
        let classes = [
            (Label::Separated, has(Label::NoSeparation) && !has(Label::Above)),
            (Label::SeparatedFromPlacebo, has(Label::Above)),
            (Label::Cleared, has(Label::Priced)),
            (Label::Measured, has(Label::Refused)),
        ];
        let classes = classes.into_iter().filter_map(|(class, applies)| applies.then_some(class));
        self.parts.iter().map(|(label, _)| *label).chain(classes)
    }
}
