//! Verdicts that would change if one judge sample or one draw were left out.

use super::Bands;
use crate::number::{self, fixed};
use crate::reading::{CaseReading, CaseResult, Contrast, Control, Label, RuleKind};
use crate::receipt::{Arm, Band, Lift, Mode, Spread};
use crate::report::{Comparison, Rollup, Unit};

/// Above this many values, only the lowest and highest are tried, which keeps the search linear.
/// Leaving out one of those moves a mean furthest and narrows a band most.
const EXHAUSTIVE: usize = 32;

#[derive(Clone, Copy)]
enum Omission {
    Sample { draw: usize, place: usize },
    Draw(usize),
}

fn places(values: &[f64]) -> Vec<usize> {
    let order = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
    let all = 0..values.len();
    match values.len() {
        0 | 1 => Vec::new(),
        2..=EXHAUSTIVE => all.collect(),
        _ => [all.clone().min_by(order), all.max_by(order)].into_iter().flatten().collect(),
    }
}

fn without(values: &[f64], place: usize, rest: &mut Vec<f64>) {
    rest.clear();
    rest.extend_from_slice(&values[..place]);
    rest.extend_from_slice(&values[place + 1..]);
}

/// Calls `visit` with the band that each omission leaves, until it gives an answer.
fn each_omission<T>(arm: &Arm, mut visit: impl FnMut(Omission, Band) -> Option<T>) -> Option<T> {
    let spread = arm.band?.spread;
    let mut rest = Vec::new();
    if spread != Spread::Draws {
        let samples = &arm.draws.first()?.samples;
        return places(samples).into_iter().find_map(|place| {
            without(samples, place, &mut rest);
            visit(Omission::Sample { draw: 0, place }, Band::over(&rest, spread)?)
        });
    }
    let means = arm.points();
    let draws = if means.len() == 1 { vec![0] } else { places(&means) };
    draws.into_iter().find_map(|draw| {
        without(&means, draw, &mut rest);
        let whole = Band::over(&rest, spread).and_then(|band| visit(Omission::Draw(draw), band));
        let samples = &arm.draws[draw].samples;
        whole.or_else(|| {
            let mut means = means.clone();
            places(samples).into_iter().find_map(|place| {
                without(samples, place, &mut rest);
                means[draw] = number::mean(&rest)?;
                visit(Omission::Sample { draw, place }, Band::over(&means, spread)?)
            })
        })
    })
}

impl Omission {
    fn words(self, arm: &Arm) -> String {
        match self {
            Self::Sample { draw, place } => {
                format!("one judge sample of {}", number::round(arm.draws[draw].samples[place], 3))
            }
            Self::Draw(draw) => format!("one draw of {}", fixed(arm.draws[draw].mean, 3)),
        }
    }

    /// The arm that is left. Only the bounds on lost draws need more than its band.
    fn apply(self, arm: &Arm, band: Band) -> Arm {
        let mut arm = Arm { band: Some(band), ..arm.clone() };
        match self {
            Self::Draw(draw) => drop(arm.draws.remove(draw)),
            Self::Sample { draw, place } => {
                let draw = &mut arm.draws[draw];
                draw.samples.remove(place);
                draw.mean = number::mean(&draw.samples).unwrap_or(draw.mean);
            }
        }
        arm
    }
}

/// The first omission in one case for which `verdict` gives a changed verdict, in words.
fn search(
    contrast: &Contrast,
    case: &CaseReading,
    mut verdict: impl FnMut(Mode, Band, CaseResult) -> Option<String>,
) -> Option<String> {
    let [Some(a), Some(b)] = contrast.arms(case) else { return None };
    if case.result.verdict == Label::NotMeasured {
        return None;
    }
    let rule = contrast.rule;
    let bounded = rule.kind == RuleKind::Power && a.lost_draws + b.lost_draws > 0;
    [(a, &contrast.from, true), (b, &contrast.to, false)].into_iter().find_map(
        |(arm, side, first)| {
            each_omission(arm, |omission, band| {
                let result = match (bounded, first) {
                    (false, true) => rule.compare(Some(band), b.band),
                    (false, false) => rule.compare(a.band, Some(band)),
                    (true, true) => rule.read(Some(&omission.apply(a, band)), Some(b)),
                    (true, false) => rule.read(Some(a), Some(&omission.apply(b, band))),
                };
                let changed = verdict(side.mode, band, result)?;
                let place = if contrast.is_lift() {
                    format!("{}, {}", side.mode.words(), side.receipt.model)
                } else {
                    side.heading.to_string()
                };
                Some(format!(
                    "{changed} without {} in {} ({place})",
                    omission.words(arm),
                    contrast.id(case)
                ))
            })
        },
    )
}

/// The lift if one case's mean in `mode` were `new` rather than `old`.
fn lift_with(row: &Bands, mode: Mode, old: f64, new: f64) -> Option<f64> {
    let receipt = row.first();
    let band = |of: Mode| {
        let band = receipt.aggregate(of)?;
        let shift = if of == mode { (new - old) / band.n as f64 } else { 0.0 };
        Some(Band { mean: number::r6(band.mean + shift), ..band })
    };
    Some(Lift::between(band(Mode::Baseline), band(Mode::WithSkill))?.delta)
}

fn of_row(row: &Bands, whole: Label, comparison: &Comparison) -> Option<String> {
    let plan = &comparison.plan;
    let (counts, lift) = (row.counts(), row.lift());
    let mut changed = counts.clone();
    row.contrasts.iter().enumerate().find_map(|(place, contrast)| {
        contrast.cases.iter().find_map(|case| {
            search(contrast, case, |mode, band, result| {
                let lift = match plan.rollup {
                    Rollup::Value => {
                        let old = contrast.arms(case)[usize::from(mode == Mode::WithSkill)]?.band?;
                        lift_with(row, mode, old.mean, band.mean)
                    }
                    _ if result.verdict == case.result.verdict => return None,
                    _ => lift,
                };
                changed.copy_from_slice(&counts);
                changed[place] = counts[place].replacing(case.result.verdict, result.verdict);
                let verdict = row.roll_up(plan, &changed, lift);
                (verdict != whole).then(|| reads(whole, verdict, comparison))
            })
        })
    })
}

fn of_control(control: &Control) -> Option<String> {
    let baselines = &control.baselines;
    let refusing = baselines.cases.iter().filter(|case| Control::refuses(&case.result)).count();
    baselines.cases.iter().find_map(|case| {
        let others = refusing - usize::from(Control::refuses(&case.result));
        search(baselines, case, |_, _, result| {
            let passes = others == 0 && !Control::refuses(&result);
            (passes != control.passed())
                .then(|| format!("its control would {}", if passes { "pass" } else { "refuse it" }))
        })
    })
}

fn reads(old: Label, new: Label, comparison: &Comparison) -> String {
    let [old, new] = match [old, new].map(|label| label.plain(comparison.question())) {
        [before, after] if before == after => [old.words(), new.words()],
        plain => plain,
    };
    format!("“{old}” becomes “{new}”")
}

/// A sentence for each tallied verdict that one omission changes.
pub(super) fn fragile(comparison: &Comparison) -> Vec<String> {
    let plan = &comparison.plan;
    let mut found = Vec::new();
    for row in &comparison.rows {
        let mut own: Vec<String> = row.control().into_iter().filter_map(of_control).collect();
        if plan.unit == Unit::Cases {
            for contrast in row.contrasts() {
                own.extend(contrast.cases.iter().filter_map(|case| {
                    let old = case.result.verdict;
                    search(contrast, case, |_, _, new| {
                        (new.verdict != old)
                            .then(|| format!("a case’s {}", reads(old, new.verdict, comparison)))
                    })
                }));
            }
        } else if row.withheld.is_none() {
            own.extend(row.bands().and_then(|bands| of_row(bands, row.verdict, comparison)));
        }
        found.extend(own.into_iter().map(|finding| format!("{}: {finding}", row.id)));
    }
    found
}
