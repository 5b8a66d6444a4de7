//! A record that sums up others, as a spreadsheet's last row does.

use foldhash::HashMap;

use super::NameSlip;
use crate::number::round;
use crate::reading::names::SummaryName;
use crate::reading::{Dimensions, Observations, Role, Score};

/// The records that differ only in the names that a total would be over.
#[derive(Default)]
struct Group {
    /// The places of its first and last records.
    ends: [usize; 2],
    /// The rest are of those that no name calls a total.
    count: usize,
    last: Option<Score>,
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
        self.varies |= self.last.is_some_and(|last| last.number() != score.number());
        self.values += score.value;
        self.numbers += score.number();
        self.totals += score.of.unwrap_or(0.0);
        self.nonzero += usize::from(score.value != 0.0);
        (self.count, self.last) = (self.count + 1, Some(score));
    }

    fn is_summed_up_by(&self, score: Score) -> bool {
        let is_sum = self.nonzero >= 2 && is_rounded_from(score.value, self.values);
        let is_mean =
            self.varies && is_rounded_from(score.number(), self.numbers / self.count as f64);
        is_sum || is_mean
    }

    /// Whether its last record sums up the others and, if so, whether too exactly for chance.
    fn ends_in_a_total(&self) -> Option<bool> {
        let (last, others) = (self.last?, self.count - 1);
        let is_sum = self.nonzero > 3
            && is_rounded_from(last.value, self.values - last.value)
            && last.of.is_none_or(|of| of == self.totals - of);
        let mean = (self.numbers - last.number()) / others as f64;
        let is_mean = others >= 3 && self.varies && is_rounded_from(last.value, mean);
        let has_three_places = round(last.value, 2) != last.value && last.of.is_none();
        (is_sum || is_mean).then_some(is_sum || has_three_places)
    }
}

/// A record that is called a total; or is called a mean or the like, and adds up or stands at an
/// end; or, whatever it is called, is the last case of each arm and adds up in all of them.
pub fn summary_row(
    all: &Observations,
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'_>> {
    let scores = &all.values.first()?.scores;
    for role in [Role::Case, Role::Run, Role::Group, Role::Skill, Role::Model] {
        let mut known = HashMap::default();
        let called = all.all.iter().map(|each| {
            let id = each.names.get(role)?;
            *known.entry(id).or_insert_with(|| SummaryName::of(all.text(id)))
        });
        let called: Vec<_> = called.collect();
        let is_none_called = called.iter().all(Option::is_none);
        if known.is_empty() || (role != Role::Case && is_none_called) {
            continue;
        }
        let slip = |at: usize| {
            let name = all.name(at, role)?;
            (!is_meant(role, name)).then_some(NameSlip { at, role, name, meant: None })
        };
        // A case's total may be over one group or all, and of one run or all.
        let wider = [role, Role::Run, if role == Role::Case { Role::Group } else { role }];
        for over in [&wider[..1], &wider[..2], &wider] {
            let mut groups: HashMap<Dimensions, Group> = HashMap::default();
            for (at, each) in all.all.iter().enumerate() {
                let group = groups
                    .entry(each.names.without(over))
                    .or_insert_with(|| Group { ends: [at; 2], ..Group::default() });
                group.ends[1] = at;
                if let (Some(score), None) = (scores[at], called[at]) {
                    group.add(score);
                }
            }
            for (at, each) in all.all.iter().enumerate() {
                let Some(called) = called[at] else { continue };
                let group = &groups[&each.names.without(over)];
                let is_at_an_end = group.count > 0 && group.ends.contains(&at);
                let is_summary = called == SummaryName::Total
                    || (called == SummaryName::Word && is_at_an_end)
                    || scores[at].is_some_and(|score| group.is_summed_up_by(score));
                if is_summary && let Some(slip) = slip(at) {
                    return Some(slip);
                }
            }
            let last = groups.values().map(|group| group.ends[1]).min()?;
            let name = all.name(last, role);
            let is_unnamed_total = role == Role::Case
                && groups.len() > 1
                && name.is_some_and(|name| !name.contains(|c: char| c.is_ascii_digit()))
                && groups.values().all(|group| {
                    all.name(group.ends[1], role) == name && group.ends_in_a_total().is_some()
                })
                && groups.values().any(|group| group.ends_in_a_total() == Some(true));
            if is_unnamed_total && let Some(slip) = slip(last) {
                return Some(slip);
            }
        }
    }
    None
}
