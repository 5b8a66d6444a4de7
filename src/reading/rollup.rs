//! From the verdicts of cases to the verdict of a row.

use super::label::Label;
use super::rule::Rule;

/// Which verdicts occur among a contrast's cases: all that a roll-up needs to know of them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Counts {
    pub up: usize,
    pub down: usize,
    pub level: usize,
    pub too_few: usize,
    pub inconclusive: usize,
}

impl Counts {
    pub fn of(verdicts: impl IntoIterator<Item = Label>) -> Self {
        let mut counts = Self::default();
        for verdict in verdicts {
            if let Some(count) = counts.slot(verdict) {
                *count += 1;
            }
        }
        counts
    }

    /// The counts if one case had read `new` instead of `old`.
    pub fn replacing(mut self, old: Label, new: Label) -> Self {
        if let Some(count) = self.slot(old) {
            *count = count.saturating_sub(1);
        }
        if let Some(count) = self.slot(new) {
            *count += 1;
        }
        self
    }

    fn slot(&mut self, verdict: Label) -> Option<&mut usize> {
        match verdict {
            _ if verdict.is_up() => Some(&mut self.up),
            _ if verdict.is_down() => Some(&mut self.down),
            Label::NoSeparation => Some(&mut self.level),
            Label::NotEnoughDraws => Some(&mut self.too_few),
            Label::Inconclusive => Some(&mut self.inconclusive),
            _ => None,
        }
    }
}

pub fn release(cases: Counts) -> Label {
    match (cases.up > 0, cases.down > 0) {
        (true, true) => Label::Mixed,
        (false, true) => Label::Regressed,
        (true, false) => Label::Improved,
        _ if cases.inconclusive > 0 => Label::Inconclusive,
        _ if cases.too_few > 0 => Label::NotEnoughDraws,
        _ if cases.level > 0 => Label::NoSeparation,
        _ => Label::NotMeasured,
    }
}

/// What the skill does inside one receipt.
pub fn direction(cases: Counts) -> Label {
    match release(cases) {
        Label::Improved => Label::Helps,
        Label::Regressed => Label::Hurts,
        same @ (Label::Mixed | Label::NotMeasured) => same,
        _ => Label::Flat,
    }
}

/// Whether a skill's benefit holds on every side. `dependent` is the report type's word for "no".
pub fn durability(sides: &[Counts], dependent: Label) -> Label {
    let directions = || sides.iter().map(|side| direction(*side));
    if directions().any(|direction| direction == Label::NotMeasured) {
        Label::NotMeasured
    } else if directions().any(|direction| direction == Label::Hurts) {
        Label::Regressed
    } else if directions().all(|direction| direction == Label::Helps) {
        Label::Durable
    } else if directions().all(|direction| direction == Label::Flat) {
        Label::NoEffect
    } else {
        dependent
    }
}

pub fn value(cases: Counts, rule: Rule, lift: Option<f64>, cost: Option<f64>) -> Label {
    let Some((lift, cost)) = lift.zip(cost) else { return Label::NotMeasured };
    if cases.up + cases.down == 0 {
        Label::NoSeparation
    } else if !rule.reaches(lift) {
        Label::DriverOnly
    } else if lift < 0.0 {
        Label::Regressed
    } else if cost < 0.0 {
        Label::Saving
    } else {
        Label::Priced
    }
}

#[cfg(test)]
mod tests {
    use super::Label::*;
    use super::*;

    #[test]
    fn durability_takes_the_first_rule_that_matches() {
        let [helps, hurts, flat] =
            [Improved, Regressed, NoSeparation].map(|case| Counts::of([case]));
        let mixed = Counts::of([Improved, Regressed]);
        for (sides, expected) in [
            ([helps, hurts], Regressed),
            ([helps, helps], Durable),
            ([flat, flat], NoEffect),
            ([mixed, mixed], TierDependent),
            ([helps, flat], TierDependent),
            ([hurts, Counts::default()], NotMeasured),
        ] {
            assert_eq!(durability(&sides, TierDependent), expected);
        }
    }

    #[test]
    fn a_value_cell_needs_a_driver_and_a_lift_before_it_has_a_price() {
        let cell = |case, lift, cost| value(Counts::of([case]), Rule::OWN, Some(lift), Some(cost));
        assert_eq!(cell(NoSeparation, 0.2, 1.0), NoSeparation);
        assert_eq!(cell(Improved, 0.049, 1.0), DriverOnly);
        assert_eq!(cell(Regressed, -0.05, -1.0), Regressed);
        assert_eq!(cell(Improved, 0.05, -0.01), Saving);
        assert_eq!(cell(Improved, 0.05, 0.0), Priced);
    }
}
