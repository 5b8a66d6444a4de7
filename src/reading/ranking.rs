//! The ranking rule: each model's own mean and interval, its place, and how two models compare.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::interval::{self, IntervalMethod, Scale};
use super::label::Label;
use super::metric::{Better, MetricUnit};
use super::paired::{Pairing, verdict_of};
use super::scores::{ScoredArm, added_up};
use crate::number::round;

/// One metric of one model, or of a part of its runs.
#[derive(Debug, Clone)]
pub struct Sample {
    /// For aggregates, each group stands in the place of a case.
    pub arm: ScoredArm,
    /// Set for aggregates: the standard errors that they state, by the "case".
    pub stated: Option<BTreeMap<Arc<str>, f64>>,
    /// An aggregate that is stated over all groups, and its standard error. It need not be their mean.
    pub overall: Option<(f64, Option<f64>)>,
}

/// What a model's own interval is made from.
#[derive(Debug, Clone, PartialEq)]
pub enum Spread {
    /// So many passes out of so many cases.
    Wilson(usize, usize),
    /// The case means.
    Student,
    /// One aggregate's standard error.
    Error(f64),
    /// Each group's aggregate, with its own interval.
    Groups(Vec<(Arc<str>, f64, [f64; 2])>),
}

#[derive(Debug, Clone)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Option<(Spread, [f64; 2])>,
}

impl Estimate {
    pub fn ends(&self) -> Option<[f64; 2]> {
        self.interval.as_ref().map(|(_, ends)| *ends)
    }
}

impl Sample {
    /// Nothing if every run was lost.
    pub fn estimate(&self, unit: MetricUnit) -> Option<Estimate> {
        let mean = self.overall.map(|(mean, _)| mean).or(self.arm.mean())?;
        let interval = self.spread(unit).and_then(|spread| {
            let ends = match &spread {
                Spread::Wilson(n, of) => {
                    interval::wilson(*n, *of)?.map(|end| end * unit.top().unwrap_or(1.0))
                }
                Spread::Student => {
                    interval::student(&self.arm.means(), Scale { step: None, limit: None })?
                }
                Spread::Error(error) => [-1.0, 1.0].map(|way| mean + way * interval::z() * error),
                Spread::Groups(groups) => {
                    interval::joined(groups.iter().map(|&(_, mean, ends)| (mean, ends)))
                }
            };
            let [least, most] = unit.range();
            Some((spread, ends.map(|end| end.clamp(least, most))))
        });
        Some(Estimate { mean, interval })
    }

    /// Repeats of one case are never counted as cases.
    fn spread(&self, unit: MetricUnit) -> Option<Spread> {
        if let Some((_, error)) = self.overall {
            return error.filter(|error| *error > 0.0).map(Spread::Error);
        }
        let measured = || self.arm.cases().filter(|case| case.mean().is_some());
        let is_single = measured().all(|case| case.scores().count() == 1);
        let Some(stated) = &self.stated else {
            let is_pass_or_fail = unit.top().is_some()
                && self
                    .arm
                    .scores()
                    .all(|score| score.things(unit) == Some(1.0) && score.number().fract() == 0.0);
            if is_single && is_pass_or_fail {
                let passed = self.arm.scores().filter(|score| score.value > 0.0).count();
                return Some(Spread::Wilson(passed, measured().count()));
            }
            return Some(Spread::Student);
        };
        if !is_single {
            return None;
        }
        if measured().count() > 1 {
            let groups = self.split(|group, _| Some(group)).into_iter();
            let groups = groups.filter_map(|(name, group)| Some((name, group.estimate(unit)?)));
            let each = groups.map(|(name, own)| Some((Arc::clone(name), own.mean, own.ends()?)));
            return each.collect::<Option<_>>().map(Spread::Groups);
        }
        let group = measured().next()?;
        let score = group.scores().next()?;
        // Programs state an error of 0 for all or none of a sample, which is not to be certain.
        let error = |error: f64| (error > 0.0).then_some(Spread::Error(error));
        stated.get(group.id).copied().and_then(error).or_else(|| {
            let (rate, of) = (score.number(), score.of.filter(|_| unit == MetricUnit::Score)?);
            let whole = added_up([score]).map(|(n, of)| Spread::Wilson(n, of));
            whole.or_else(|| error((rate * (1.0 - rate) / of).sqrt()))
        })
    }

    /// Its runs in parts. `part_of` names the part that a run is in, from its case and its own name.
    pub fn split<'a>(
        &'a self,
        part_of: impl Fn(&'a Arc<str>, Option<&'a Arc<str>>) -> Option<&'a Arc<str>>,
    ) -> BTreeMap<&'a Arc<str>, Self> {
        let mut parts = BTreeMap::new();
        for case in self.arm.cases() {
            for (place, run) in case.runs.iter().enumerate() {
                let Some(name) = part_of(case.id, case.run_names.get(place)) else { continue };
                let part = parts.entry(name).or_insert_with(|| Self {
                    arm: ScoredArm::named(Arc::clone(&self.arm.name)),
                    stated: self.stated.as_ref().map(|_| BTreeMap::new()),
                    overall: None,
                });
                part.arm.push(case.id, [*run]);
                if let (Some(all), Some(own), [_]) = (&self.stated, &mut part.stated, case.runs) {
                    own.extend(all.get(case.id).map(|error| (Arc::clone(case.id), *error)));
                }
            }
        }
        parts
    }

    /// The same, over only the cases for which `other` has a value too.
    fn shared_with(&self, other: &Self) -> Option<Self> {
        let is_shared = |id: &str| other.arm.case(id).is_some_and(|case| case.mean().is_some());
        if self.overall.is_some() && self.arm.cases().all(|case| is_shared(case.id)) {
            return Some(self.clone());
        }
        let mut parts = self.split(|case, _| is_shared(case).then_some(&self.arm.name));
        Some(parts.pop_first()?.1)
    }
}

/// One model against another, over the cases that both have.
#[derive(Debug, Clone)]
pub enum Versus {
    /// From the other model to this one.
    Paired(Pairing),
    /// This model's aggregate and the other's, which nothing pairs.
    Stated([Estimate; 2]),
}

impl Versus {
    pub fn of(own: &Sample, other: &Sample, unit: MetricUnit) -> Option<Self> {
        if own.stated.is_none() {
            let pairing = Pairing::of([&other.arm, &own.arm], &[], IntervalMethod::T, unit);
            return (!pairing.cases.is_empty()).then_some(Self::Paired(pairing));
        }
        let estimate = |a: &Sample, b| a.shared_with(b)?.estimate(unit);
        Some(Self::Stated([estimate(own, other)?, estimate(other, own)?]))
    }

    pub fn delta(&self) -> Option<f64> {
        match self {
            Self::Paired(pairing) => pairing.delta(),
            Self::Stated([own, other]) => Some(own.mean - other.mean),
        }
    }

    pub fn interval(&self) -> Option<[f64; 2]> {
        match self {
            Self::Paired(pairing) => pairing.interval,
            Self::Stated([own, other]) => {
                Some(interval::gap((own.mean, own.ends()?), (other.mean, other.ends()?)))
            }
        }
    }

    pub fn verdict(&self) -> Label {
        match self {
            Self::Paired(pairing) => pairing.verdict(),
            Self::Stated(_) => self.interval().map_or(Label::NotMeasured, verdict_of),
        }
    }
}

/// Some means in order of merit. Without a direction, the highest is first.
#[derive(Debug)]
pub struct Ranks {
    best_first: Vec<f64>,
    better: Option<Better>,
}

/// The noise of binary arithmetic breaks no tie.
fn merit(mean: f64, better: Option<Better>) -> f64 {
    if better == Some(Better::Lower) { -round(mean, 9) } else { round(mean, 9) }
}

impl Ranks {
    pub fn new(all: impl IntoIterator<Item = f64>, better: Option<Better>) -> Self {
        let mut best_first = Vec::from_iter(all.into_iter().map(|mean| merit(mean, better)));
        best_first.sort_by(|a, b| b.total_cmp(a));
        Self { best_first, better }
    }

    /// The place of a mean, from 1. Ties share a place.
    pub fn of(&self, mean: f64) -> usize {
        let own = merit(mean, self.better);
        1 + self.best_first.partition_point(|other| *other > own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_place_in_either_direction() {
        let means = [0.3, 0.1 + 0.2, 0.5, 0.1];
        let ranks = |better| means.map(|mean| Ranks::new(means, better).of(mean));
        assert_eq!(ranks(Some(Better::Higher)), [2, 2, 1, 4]);
        assert_eq!(ranks(Some(Better::Lower)), [2, 2, 4, 1]);
    }
}
