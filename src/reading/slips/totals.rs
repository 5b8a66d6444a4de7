//! A record that sums up others, as a spreadsheet's last row does.

use std::collections::HashMap;

use super::{NameSlip, Names, Observation, Role};
use crate::number::round;
use crate::reading::names::SummaryName;
use crate::reading::paired::Score;

/// The records that differ only in the names that a total would be over.
#[derive(Default)]
struct Group {
    /// The places of its first and last records.
    ends: [usize; 2],
    /// The rest are of those that no name calls a total.
    scores: Vec<Score>,
    values: f64,
    numbers: f64,
    totals: f64,
    nonzero: usize,
    varies: bool,
}

/// Whether `stated` is `exact`, as it is or rounded to two places or more.
fn is_rounded_from(stated: f64, exact: f64) -> bool {
    let places = (2..9).find(|&places| round(stated, places) == stated).unwrap_or(9);
    (stated - exact).abs() <= 0.5001 / 10f64.powi(places as i32)
}

impl Group {
    fn add(&mut self, score: Score) {
        self.varies |= self.scores.first().is_some_and(|first| first.number() != score.number());
        self.values += score.value;
        self.numbers += score.number();
        self.totals += score.of.unwrap_or(0.0);
        self.nonzero += usize::from(score.value != 0.0);
        self.scores.push(score);
    }

    fn is_summed_up_by(&self, score: Score) -> bool {
        let is_sum = self.nonzero >= 2 && is_rounded_from(score.value, self.values);
        let is_mean =
            self.varies && is_rounded_from(score.number(), self.numbers / self.scores.len() as f64);
        is_sum || is_mean
    }

    /// Whether its last record sums up the others too exactly for that to be chance.
    fn ends_in_a_total(&self) -> bool {
        let Some((last, others)) = self.scores.split_last() else { return false };
        let is_sum = self.nonzero > 3
            && is_rounded_from(last.value, self.values - last.value)
            && last.of.is_none_or(|of| of == self.totals - of);
        let mean = (self.numbers - last.number()) / others.len() as f64;
        let has_three_places = round(last.value, 2) != last.value && last.of.is_none();
        is_sum
            || (others.len() >= 3
                && self.varies
                && has_three_places
                && is_rounded_from(last.value, mean))
    }
}

/// A record that is called a total; or is called a mean or the like, and adds up or stands at an
/// end; or, whatever it is called, is the last case of each arm and adds up in all of them.
pub fn summary_row<'a>(
    all: &[Observation<'a>],
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'a>> {
    for role in [Role::Case, Role::Run, Role::Skill, Role::Model] {
        let called: Vec<_> = all.iter().map(|each| SummaryName::of(each.name(role)?)).collect();
        let slip = |at: usize| {
            let name = all[at].name(role)?;
            (!is_meant(role, name)).then_some(NameSlip { at, role, name, meant: None })
        };
        // A total is of one run, or else of all.
        for over in [&[role][..], &[role, Role::Run]] {
            if role != Role::Case && called.iter().all(Option::is_none) {
                continue;
            }
            let mut groups: HashMap<Names, Group> = HashMap::new();
            for (at, each) in all.iter().enumerate() {
                let group = groups
                    .entry(each.without(over))
                    .or_insert_with(|| Group { ends: [at; 2], ..Group::default() });
                group.ends[1] = at;
                if let (Some(score), None) = (each.score, called[at]) {
                    group.add(score);
                }
            }
            for (at, each) in all.iter().enumerate() {
                let Some(called) = called[at] else { continue };
                let group = &groups[&each.without(over)];
                let is_at_an_end = !group.scores.is_empty() && group.ends.contains(&at);
                let is_summary = called == SummaryName::Total
                    || (called == SummaryName::Word && is_at_an_end)
                    || each.score.is_some_and(|score| group.is_summed_up_by(score));
                if is_summary && let Some(slip) = slip(at) {
                    return Some(slip);
                }
            }
            let last = groups.values().map(|group| group.ends[1]).min()?;
            let name = all[last].name(role);
            let is_unnamed_total = role == Role::Case
                && groups.len() > 1
                && name.is_some_and(|name| !name.contains(|c: char| c.is_ascii_digit()))
                && groups
                    .values()
                    .all(|group| all[group.ends[1]].name(role) == name && group.ends_in_a_total());
            if is_unnamed_total && let Some(slip) = slip(last) {
                return Some(slip);
            }
        }
    }
    None
}
