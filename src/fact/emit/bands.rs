//! The facts of a row of the band rule or the power rule, and of its cases.

use super::case::{self, receipts_of};
use super::sink::{Sink, models};
use super::{costs, receipt, verdicts};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::Subject;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::project::spec::Reading;
use crate::reading::{Arms, CaseResult, Control, Label, worth};
use crate::receipt::{Mode, Receipt};
use crate::report::{Bands, Comparison, Row, Tally, Unit};

pub fn row(comparison: &Comparison, row: &Row, bands: &Bands, sink: &mut Sink) {
    let tally = Tally::new(Unit::Cases, &comparison.case_labels(), row.case_verdicts());
    sink.tally(List::Cases, &tally, |label| {
        verdicts::cases_of_rows([row], |case| label.includes(case.verdict))
    });
    if comparison.plan.has_sides() {
        sides(comparison, row, sink);
        between_sides(comparison, row, bands, sink);
    } else {
        alone(row, bands, sink);
        if comparison.plan.arms != Arms::LIFT {
            other_arms(comparison, row, bands, sink);
        }
    }
}

/// A row that is one receipt.
fn alone(row: &Row, bands: &Bands, sink: &mut Sink) {
    let only = bands.first();
    sink.in_receipt("", only, |sink| {
        receipt::summary(only, sink);
        receipt::own_verdict(only, sink);
        sink.number(Measure::Price, worth::price(only, row.verdict), || price(only));
        sink.number(Measure::Saving, worth::saving(only, row.verdict), || {
            Working::of(Operation::Size, [costs::cost_per_1k(only)]).read_from([Evidence::of(only)])
        });
    });
    case::cases(&row.contrasts()[0], sink);
}

/// What a row has where it reads other arms than the baseline and the skill.
fn other_arms(comparison: &Comparison, row: &Row, bands: &Bands, sink: &mut Sink) {
    let (only, arms) = (bands.first(), comparison.plan.arms);
    sink.in_receipt("", only, |sink| receipt::arm_score(only, Mode::Placebo, sink));
    if row.withheld.is_none() {
        sink.put(Measure::Difference(arms), Value::lift(arms.difference(only)), || {
            let scores = [arms.to, arms.from].map(|mode| receipt::score(only, mode));
            Working::of(Operation::Lift, scores).read_from([Evidence::of(only)])
        });
    }
    for other in &bands.other_pairs {
        let contrast = &other.contrasts()[0];
        sink.put(Measure::PairVerdict(contrast.modes()), other.verdict, || {
            super::row::verdict(comparison, other)
        });
        case::pair_verdicts(contrast, sink);
    }
}

fn price(only: &Receipt) -> Working {
    let lift = receipt::lift(only);
    let steps = Value::number(Kind::Number, lift.number().map(|lift| lift / worth::PRICED_LIFT));
    let step = Working::given(
        "the lift that a price is for",
        Value::number(Kind::Score, worth::PRICED_LIFT),
    );
    let steps =
        Working::of(Operation::Ratio, [lift, step]).named("the lift in steps of 0.01", steps);
    Working::of(Operation::Ratio, [costs::cost_per_1k(only), steps]).read_from([Evidence::of(only)])
}

/// Each receipt of a row that sets several side by side.
fn sides(comparison: &Comparison, row: &Row, sink: &mut Sink) {
    for (place, (name, entry)) in comparison.column_names.iter().zip(row.entries()).enumerate() {
        let narrow = |subject: &mut Subject| {
            (subject.column, subject.models) = (Some(name.clone()), models([&*entry.receipt]));
        };
        sink.scope(name, narrow, |sink| {
            sink.in_receipt("", &entry.receipt, |sink| receipt::summary(&entry.receipt, sink));
            if comparison.contrast_segment(place).is_some() {
                let contrast = &row.contrasts()[place];
                sink.put(Measure::Direction, contrast.direction(), || {
                    verdicts::direction(contrast).read_from(receipts_of(contrast))
                });
                case::cases(contrast, sink);
            }
        });
    }
}

/// How a row's last receipt differs from its first.
fn between_sides(comparison: &Comparison, row: &Row, bands: &Bands, sink: &mut Sink) {
    let difference = |side: &dyn Fn(&Receipt) -> Working| {
        let ends = [row.entries().len() - 1, 0].map(|place| {
            let end = &row.entries()[place].receipt;
            let working = side(end);
            let heading = match row.contrasts() {
                [change] if !change.is_lift() && place == 0 => &*change.from.heading,
                [change] if !change.is_lift() => &*change.to.heading,
                _ => end.model.as_str(),
            };
            let name = format!("{}, {heading}", working.name);
            working.renamed(name).read_from([Evidence::of(end)])
        });
        Working::of(Operation::Difference, ends)
    };
    let unless_withheld = |x: Option<f64>| x.filter(|_| row.withheld.is_none());
    sink.number(Measure::LiftShift, unless_withheld(bands.lift_shift()), || {
        difference(&receipt::lift)
    });
    if comparison.plan.reading != Reading::Change {
        return;
    }
    for (mode, moved) in [
        (Mode::WithSkill, unless_withheld(bands.moved(Mode::WithSkill))),
        (Mode::Baseline, bands.moved(Mode::Baseline)),
    ] {
        sink.in_arm("", mode, |sink| {
            sink.number(Measure::Move, moved, || difference(&|end| receipt::score(end, mode)));
        });
    }
    case::cases(&row.contrasts()[0], sink);
    if let Some(run) = &bands.control {
        sink.scope("control", |subject| subject.control = true, |sink| control(run, sink));
    }
}

fn control(control: &Control, sink: &mut Sink) {
    let baselines = &control.baselines;
    let result = if control.passed() { Label::Passed } else { Label::Refused };
    sink.put(Measure::ControlResult, result, || {
        verdicts::control(control).read_from(receipts_of(baselines))
    });
    type Pick = fn(&CaseResult) -> bool;
    let shares: [(Measure, Pick); 2] = [
        (Measure::ControlMoved, CaseResult::is_driver),
        (Measure::ControlMissing, |case| case.verdict == Label::NotMeasured),
    ];
    for (measure, pick) in shares {
        let picked = baselines.cases.iter().filter(|case| pick(&case.result)).count();
        sink.put(measure, Value::share(picked, baselines.cases.len()), || {
            Working::of(Operation::Count, verdicts::cases(baselines, pick))
                .read_from(receipts_of(baselines))
        });
    }
    case::cases(baselines, sink);
}
