//! The facts of a comparison by the paired rule.

use super::row::evidence;
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::value::{Kind, Part, Value};
use crate::fact::working::{Operation, Working};
use crate::number::average;
use crate::reading::paired::{PairedCase, Pairing};
use crate::reading::{CaseRuns, Score, ScoredArm};
use crate::report::{Paired, PairedArms, Row};
use crate::text::{counted, segment};

pub fn comparison(paired: &Paired, sink: &mut Sink) {
    let [from, to] = &paired.arms;
    sink.setting(Measure::ArmsRead, Value::text(format!("{to} against {from}")));
    sink.setting(Measure::Quantity, Value::text(&paired.metric.title));
}

pub fn row(paired: &Paired, row: &Row, own: &PairedArms, sink: &mut Sink) {
    let (steps, pairing) = (Steps::of(paired, row, own), &own.pairing);
    let mut put = |measure, value: Option<Value>, working: &dyn Fn() -> Working| {
        sink.put(measure, value, || steps.sourced(working()))
    };
    put(Measure::Model, row.id.model.as_ref().map(Value::text), &|| {
        Working::stated("as the evidence records it")
    });
    put(Measure::MeanDifference, steps.difference(pairing.delta()), &|| steps.delta());
    put(Measure::Interval, steps.interval_value(), &|| steps.interval());
    let relative = pairing.delta().and_then(|delta| pairing.relative(delta));
    put(Measure::Relative, Measure::Relative.value(relative), &|| steps.relative(steps.delta()));
    let ends = pairing
        .interval
        .and_then(|[low, high]| Some([pairing.relative(low)?, pairing.relative(high)?]));
    put(Measure::RelativeInterval, Value::range(Kind::Rate, ends), &|| steps.relative_interval());
    put(Measure::PairedCases, Some(Value::count(pairing.cases.len())), &|| {
        Working::listing(pairing.cases.iter().map(|case| &*case.id))
    });
    put(
        Measure::UnpairedCases,
        Some(Value::count(pairing.unpaired.len() + own.excluded.len())),
        &|| Working::listing(own.left_out()),
    );
    // Either every arm of a row is a count or none is, so that they can be set side by side.
    let is_count = steps.kind == Kind::Score
        && added_up(own.arms.iter().flat_map(ScoredArm::scores)).is_some();
    for (side, scored) in own.arms.iter().enumerate() {
        in_arm(scored, sink, |sink| {
            if side < 2 {
                let value = Value::number(steps.kind, pairing.mean(side));
                sink.put(Measure::ArmMean, value, || steps.sourced(steps.arm_mean(side)));
            }
            pooled(&steps, scored, is_count, sink);
        });
    }
}

pub fn cases(paired: &Paired, row: &Row, own: &PairedArms, sink: &mut Sink) {
    let steps = Steps::of(paired, row, own);
    match sink.only_case() {
        Some(id) => own.pairing.case(id).into_iter().for_each(|each| case(&steps, each, sink)),
        None => own.pairing.cases.iter().for_each(|each| case(&steps, each, sink)),
    }
}

fn in_arm(arm: &ScoredArm, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    sink.scope(&format!("arm/{}", segment(&arm.name)), |subject| subject.name_arm(&arm.name), emit);
}

fn case(steps: &Steps, case: &PairedCase, sink: &mut Sink) {
    sink.in_case(&case.id, |sink| {
        sink.put(Measure::MeanDifference, steps.difference(Some(case.difference())), || {
            steps.sourced(steps.case(case))
        });
        for side in [0, 1] {
            in_arm(steps.arms[side], sink, |sink| {
                sink.put(Measure::ArmMean, Value::number(steps.kind, case.means[side]), || {
                    steps.sourced(steps.case_mean(case, side))
                });
            });
        }
    });
}

/// Some scores as one count out of a total, if each is such a count.
pub fn added_up(scores: impl IntoIterator<Item = Score>) -> Option<Value> {
    crate::reading::added_up(scores).map(|(n, of)| Value::share(n, of))
}

/// How a count over all of an arm's runs follows from its cases.
pub fn by_case(arm: &ScoredArm, value: impl Fn(CaseRuns) -> Option<Value>) -> Working {
    Working::of(
        Operation::Sum("case"),
        arm.cases().map(|case| Working::given(&**case.id, value(case))),
    )
}

/// How the mean of one case follows from its runs.
pub fn mean_of_runs(case: CaseRuns, kind: Kind) -> Working {
    let mut working = Working::of_numbers(Operation::Mean("run"), case.numbers());
    if case.lost() > 0 {
        working = working.note(format!("{} left out", counted(case.lost(), "lost run")));
    }
    working.named(&**case.id, Value::number(kind, case.mean()))
}

/// Adds what is true of all of one arm's runs.
fn pooled(steps: &Steps, arm: &ScoredArm, is_count: bool, sink: &mut Sink) {
    sink.put(Measure::ArmRuns, Value::count(arm.size()), || {
        steps.sourced(by_case(arm, |case| Some(Value::count(case.runs.len()))))
    });
    sink.put(Measure::LostRuns, Value::share(arm.lost(), arm.size()), || {
        steps.sourced(by_case(arm, |case| Some(Value::share(case.lost(), case.runs.len()))))
    });
    match added_up(arm.scores()) {
        Some(count @ Value::Count { n, of: Some(of @ 1..) }) if is_count => {
            let sum = || by_case(arm, |case| added_up(case.scores()));
            sink.put(Measure::Pooled, count.clone(), || steps.sourced(sum()));
            sink.number(Measure::PooledShare, n as f64 / of as f64, || {
                let inputs =
                    [sum().named("pooled", count), Working::given("its total", Value::count(of))];
                steps.sourced(Working::of(Operation::Ratio, inputs))
            });
        }
        _ => {
            let numbers: Vec<f64> = arm.scores().map(Score::number).collect();
            sink.put(Measure::Pooled, Value::number(steps.kind, average(&numbers)), || {
                steps.sourced(Working::of_numbers(Operation::Mean("run"), numbers))
            });
        }
    }
}

/// The workings of two arms that are paired.
pub struct Steps<'a> {
    pub rows: Vec<&'a Row>,
    /// From, then to.
    pub arms: [&'a ScoredArm; 2],
    pub pairing: &'a Pairing,
    /// What one run's number is.
    pub kind: Kind,
}

impl<'a> Steps<'a> {
    pub fn of(paired: &Paired, row: &'a Row, own: &'a PairedArms) -> Self {
        Self {
            rows: vec![row],
            arms: [&own.arms[0], &own.arms[1]],
            pairing: &own.pairing,
            kind: paired.metric.unit.into(),
        }
    }

    pub fn sourced(&self, working: Working) -> Working {
        let mut found: Vec<_> = self.rows.iter().flat_map(|row| evidence(row)).collect();
        found.dedup();
        working.read_from(found)
    }

    fn difference(&self, x: Option<f64>) -> Option<Value> {
        Value::number(self.kind.of_difference(), x)
    }

    fn case_mean(&self, case: &PairedCase, side: usize) -> Working {
        let (arm, unscored) = (self.arms[side], || Working::given("", None));
        arm.case(&case.id)
            .map_or_else(unscored, |runs| mean_of_runs(runs, self.kind))
            .renamed(&*arm.name)
    }

    fn case(&self, case: &PairedCase) -> Working {
        Working::of(Operation::Difference, [1, 0].map(|side| self.case_mean(case, side)))
            .named(&*case.id, self.difference(Some(case.difference())))
    }

    fn over_cases(&self, operation: Operation, each: impl Fn(&PairedCase) -> Working) -> Working {
        Working {
            notes: self.rows[0]
                .paired()
                .map_or_else(|| self.pairing.left_out().collect(), PairedArms::left_out),
            ..Working::of(operation, self.pairing.cases.iter().map(each))
        }
    }

    pub fn delta(&self) -> Working {
        self.over_cases(Operation::Mean("case"), |case| self.case(case))
            .named("the mean difference", self.difference(self.pairing.delta()))
    }

    fn arm_mean(&self, side: usize) -> Working {
        self.over_cases(Operation::Mean("case"), |case| {
            self.case_mean(case, side).renamed(&*case.id)
        })
        .named(&*self.arms[side].name, Value::number(self.kind, self.pairing.mean(side)))
    }

    fn interval_value(&self) -> Option<Value> {
        Value::range(self.kind.of_difference(), self.pairing.interval)
    }

    pub fn interval(&self) -> Working {
        let operation = self.pairing.scale.map_or(Operation::Bootstrap, Operation::Student);
        self.over_cases(operation, |case| self.case(case))
            .named("the interval", self.interval_value())
    }

    fn relative(&self, difference: Working) -> Working {
        Working::of(Operation::Ratio, [difference, self.arm_mean(0)])
    }

    fn relative_interval(&self) -> Working {
        let pairing = self.pairing;
        let ends = [Part::Min, Part::Max].into_iter().zip(pairing.interval.into_iter().flatten());
        let shares = ends.map(|(part, end)| {
            let of_interval = Working::of(Operation::Part(part), [self.interval().result_only()])
                .named("the interval", self.difference(Some(end)));
            self.relative(of_interval)
                .named(part.words(), Measure::Relative.value(pairing.relative(end)))
        });
        Working::of(Operation::Range, shares)
    }

    pub fn verdict(&self) -> Working {
        match self.pairing.why_unread() {
            Some(why) => Working::overruled(why),
            None if self.pairing.is_uniform() => {
                self.over_cases(Operation::SignRule, |case| self.case(case))
            }
            None => Working::of(Operation::IntervalRule, [self.interval()]),
        }
    }
}
