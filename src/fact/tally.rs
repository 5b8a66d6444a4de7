//! A comparison's tally as pages print it, read from its facts.

use super::emit::{self, Sink, Wanted};
use super::entry::Fact;
use super::measure::{List, Measure};
use super::value::Value;
use crate::reading::{Better, Label};
use crate::report::{Report, Unit};

#[derive(Debug, Clone)]
pub struct PrintedTally {
    pub unit: Unit,
    pub total: usize,
    /// The counts, which add up to the total.
    pub parts: Vec<(Label, usize)>,
    /// How many of those counted as not measured were refused, if they are only some of them.
    pub refused: Option<usize>,
    /// How many more rows are shown, but not counted.
    pub uncounted: usize,
    /// Which of "higher" and "lower" is the gain.
    pub better: Option<Better>,
}

impl PrintedTally {
    /// Reads the counts over one list from the facts of one comparison.
    pub fn of<'f>(facts: impl IntoIterator<Item = &'f Fact>, over: List) -> Self {
        let mut tally = Self {
            unit: Unit::Cells,
            total: 0,
            parts: Vec::new(),
            refused: None,
            uncounted: 0,
            better: None,
        };
        for fact in facts {
            if let (Measure::UncountedRows, &Value::Count { n, .. }) = (fact.measure, &fact.value) {
                tally.uncounted = n;
            }
            if let (Measure::Verdicts { list, unit, label }, &Value::Count { n, of }) =
                (fact.measure, &fact.value)
                && list == over
                && !label.is_class()
            {
                (tally.unit, tally.total) = (unit, of.unwrap_or_default());
                tally.better = fact.subject.better;
                tally.parts.push((label, n));
            }
        }
        // A refused row is not measured, and both facts count it. Only one of them is a part.
        let refused = tally.count(Label::Refused);
        if refused > 0 {
            let only_refused = tally.count(Label::NotMeasured) == refused;
            let spare = if only_refused { Label::NotMeasured } else { Label::Refused };
            tally.parts.retain(|(label, _)| *label != spare);
            tally.refused = (!only_refused).then_some(refused);
        }
        tally
    }

    /// A report's headline tally, without the verdicts that nothing got.
    pub fn of_headline(report: &Report) -> Option<Self> {
        let mut sink = Sink::new(Wanted::Summaries);
        emit::comparison(report, report.headline()?, &mut sink);
        Some(Self::of(&sink.facts, List::Tally).without_zeros(|_| false))
    }

    fn count(&self, wanted: Label) -> usize {
        self.parts.iter().find(|(label, _)| *label == wanted).map_or(0, |(_, count)| *count)
    }

    /// Drops the verdicts that nothing got, but for those that `keep` keeps.
    pub fn without_zeros(mut self, keep: impl Fn(Label) -> bool) -> Self {
        self.parts.retain(|&(label, count)| count > 0 || keep(label));
        self
    }

    /// "3 improved, 2 not measured (1 refused)".
    pub fn words(&self) -> String {
        let parts = self.parts.iter().map(|&(label, count)| self.part_words(label, count));
        parts.collect::<Vec<_>>().join(", ")
    }

    pub fn part_words(&self, label: Label, count: usize) -> String {
        match self.refused {
            Some(refused) if label == Label::NotMeasured => {
                format!("{} ({})", label.after(count), Label::Refused.after(refused))
            }
            _ => label.after(count),
        }
    }
}
