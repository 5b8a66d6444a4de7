//! The scores of one arm or one model, case by case.

use std::sync::Arc;

use super::metric::MetricUnit;
use super::observation::{Observations, Role};
use crate::number::average;

/// What one run scored: a number, or so many out of a total.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub value: f64,
    /// Above zero.
    pub of: Option<f64>,
}

impl Score {
    pub fn plain(value: f64) -> Self {
        Self { value, of: None }
    }

    pub fn number(self) -> f64 {
        self.value / self.of.unwrap_or(1.0)
    }

    /// How many things it counts among, if it is a pass, a fail or a part of a total.
    pub fn things(self, unit: MetricUnit) -> Option<f64> {
        let pass = unit.top().unwrap_or(1.0);
        match self.of {
            Some(of) => (0.0..=of).contains(&self.value).then_some(of),
            None => (self.value == 0.0 || self.value == pass).then_some(1.0),
        }
    }

    /// The score as a count out of a total, if it is one. A plain 0 or 1 is a count out of 1.
    fn as_count(self) -> Option<(usize, usize)> {
        let of = self.of.unwrap_or(1.0);
        let is_count =
            self.value.fract() == 0.0 && of.fract() == 0.0 && (0.0..=of).contains(&self.value);
        is_count.then_some((self.value as usize, of as usize))
    }
}

/// Some scores as one count out of a total, if each is such a count.
pub fn added_up(scores: impl IntoIterator<Item = Score>) -> Option<(usize, usize)> {
    scores.into_iter().try_fold((0, 0), |(n, of), score| {
        let (more, out_of) = score.as_count()?;
        Some((n + more, of + out_of))
    })
}

/// The runs of one case. One that was lost has no score.
#[derive(Debug, Clone, Copy)]
pub struct CaseRuns<'a> {
    pub id: &'a Arc<str>,
    pub runs: &'a [Option<Score>],
    /// The name of each run, or of none.
    pub run_names: &'a [Arc<str>],
}

impl<'a> CaseRuns<'a> {
    pub fn scores(self) -> impl Iterator<Item = Score> + 'a {
        self.runs.iter().flatten().copied()
    }

    pub fn numbers(self) -> impl Iterator<Item = f64> + 'a {
        self.scores().map(Score::number)
    }

    pub fn lost(self) -> usize {
        self.runs.iter().filter(|run| run.is_none()).count()
    }

    pub fn mean(self) -> Option<f64> {
        let measured = self.runs.len() - self.lost();
        (measured > 0).then(|| self.numbers().sum::<f64>() / measured as f64)
    }
}

/// All runs are kept end to end, so that a case takes little more room than its scores.
#[derive(Debug, Clone)]
pub struct ScoredArm {
    pub name: Arc<str>,
    /// In order of id, each with the end of its runs.
    cases: Vec<(Arc<str>, usize)>,
    runs: Vec<Option<Score>>,
    run_names: Vec<Arc<str>>,
}

impl ScoredArm {
    pub fn named(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), cases: Vec::new(), runs: Vec::new(), run_names: Vec::new() }
    }

    /// One metric of the observations at some places. `by` is the role whose names are the cases.
    pub fn of(
        name: &Arc<str>,
        all: &Observations,
        places: &[usize],
        metric: usize,
        by: Role,
    ) -> Self {
        let case = |at: usize| all.name(at, by).unwrap_or(name);
        let mut places = places.to_vec();
        places.sort_by_key(|&at| case(at));
        let mut arm = Self::named(Arc::clone(name));
        arm.runs.reserve_exact(places.len());
        for &at in &places {
            arm.push(case(at), [all.values[metric].scores[at]]);
        }
        let names = places.iter().map(|&at| all.name(at, Role::Run).cloned());
        arm.run_names = names.collect::<Option<_>>().unwrap_or_default();
        arm.cases.shrink_to_fit();
        arm
    }

    /// Adds runs to a case, which is the last so far or comes after it.
    pub fn push(&mut self, case: &Arc<str>, runs: impl IntoIterator<Item = Option<Score>>) {
        self.runs.extend(runs);
        match self.cases.last_mut() {
            Some((last, end)) if last == case => *end = self.runs.len(),
            _ => self.cases.push((Arc::clone(case), self.runs.len())),
        }
    }

    fn at(&self, place: usize) -> CaseRuns<'_> {
        let (id, end) = &self.cases[place];
        let runs = place.checked_sub(1).map_or(0, |before| self.cases[before].1)..*end;
        let run_names = self.run_names.get(runs.clone()).unwrap_or_default();
        CaseRuns { id, runs: &self.runs[runs], run_names }
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = CaseRuns<'_>> + Clone {
        (0..self.cases.len()).map(|place| self.at(place))
    }

    pub fn case(&self, id: &str) -> Option<CaseRuns<'_>> {
        Some(self.at(self.cases.binary_search_by(|(own, _)| (**own).cmp(id)).ok()?))
    }

    pub fn scores(&self) -> impl Iterator<Item = Score> {
        self.runs.iter().flatten().copied()
    }

    /// How many runs it has, lost or not.
    pub fn size(&self) -> usize {
        self.runs.len()
    }

    pub fn lost(&self) -> usize {
        self.size() - self.scores().count()
    }

    /// The mean of each case that has one.
    pub fn means(&self) -> Vec<f64> {
        self.cases().filter_map(CaseRuns::mean).collect()
    }

    /// Each case has the same weight, however many runs it has.
    pub fn mean(&self) -> Option<f64> {
        average(&self.means())
    }
}
