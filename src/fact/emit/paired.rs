//! The facts of a comparison by the paired rule.

use super::comparison::{SETTING, uncounted};
use super::sink::{Sink, models};
use crate::fact::measure::{List, Measure};
use crate::fact::subject::{Name, Subject};
use crate::fact::value::{Kind, Part, Value};
use crate::fact::working::{Evidence, Operation, Working};
use crate::number::average;
use crate::reading::Label;
use crate::reading::paired::{CaseRuns, PairedCase, Score, ScoredArm};
use crate::report::{Column, Comparison, Paired, PairedRow, Report, Tally};
use crate::text::{counted, segment};

pub fn comparison(report: &Report, comparison: &Comparison, paired: &Paired, sink: &mut Sink) {
    let receipts = paired.rows.iter().filter_map(|row| Some(&*row.entry.as_ref()?.receipt));
    sink.scope(
        "",
        |subject| subject.models = models(receipts),
        |sink| {
            tally(report, comparison, paired, None, sink);
            uncounted(comparison, sink);
            let [from, to] = &paired.arms;
            sink.put(Measure::ArmsRead, Value::text(format!("{to} against {from}")), || {
                Working::stated(SETTING)
            });
            sink.put(Measure::Quantity, Value::text(&paired.measure), || Working::stated(SETTING));
            let names: Vec<_> = paired.counted().map(|row| row.id.to_string()).collect();
            sink.total(Measure::Rows, names.len(), || names);
            sink.tally(List::Rows, &comparison.row_tally(), |label| {
                members(paired, paired.counted(), &|verdict| label.includes(verdict))
            });
        },
    );
    for each in &paired.rows {
        row(paired, each, sink);
    }
}

/// Adds the tally, or the part of it that is over one column.
pub fn tally(
    report: &Report,
    comparison: &Comparison,
    paired: &Paired,
    column: Option<&Column>,
    sink: &mut Sink,
) {
    let rows = paired
        .counted()
        .filter(|row| column.is_none_or(|column| row.columns.contains(&column.name)));
    let tally = Tally::new(
        comparison.plan.unit,
        &comparison.row_labels(),
        rows.clone().map(|row| row.verdict),
    );
    sink.tally_and_classes(report, &tally, |pick| members(paired, rows.clone(), pick));
}

/// Some rows. Those whose verdict `pick` picks are marked, and have their working.
fn members<'r>(
    paired: &Paired,
    rows: impl Iterator<Item = &'r PairedRow>,
    pick: &dyn Fn(Label) -> bool,
) -> Vec<Working> {
    let each = rows.map(|row| {
        let steps = Steps { row, kind: paired.unit.into() };
        if pick(row.verdict) {
            steps.sourced(steps.verdict()).named(row.id.to_string(), row.verdict).marked(true)
        } else {
            Working::given(row.id.to_string(), row.verdict)
        }
    });
    each.collect()
}

pub fn row(paired: &Paired, row: &PairedRow, sink: &mut Sink) {
    let (steps, pairing) = (Steps { row, kind: paired.unit.into() }, &row.pairing);
    let narrow = |subject: &mut Subject| {
        subject.skill = Some(row.id.skill.as_str().into());
        subject.models = row.id.model.iter().map(|model| Name::from(model.as_str())).collect();
        subject.run = row.id.run;
    };
    sink.scope(&row.id.key(), narrow, |sink| {
        let mut put = |measure, value: Option<Value>, working: &dyn Fn() -> Working| {
            sink.put(measure, value, || steps.sourced(working()))
        };
        put(Measure::Verdict, row.verdict.into(), &|| steps.verdict());
        put(Measure::Uncounted, row.uncounted.as_ref().map(Value::text), &|| {
            Working::stated("as the author gives it")
        });
        put(Measure::Model, row.id.model.as_ref().map(Value::text), &|| {
            Working::stated("as the evidence records it")
        });
        put(Measure::MeanDifference, steps.difference(pairing.delta()), &|| steps.delta());
        put(Measure::Interval, steps.interval_value(), &|| steps.interval());
        let relative = pairing.delta().and_then(|delta| pairing.relative(delta));
        put(Measure::Relative, Measure::Relative.value(relative), &|| {
            steps.relative(steps.delta())
        });
        let ends = pairing
            .interval
            .and_then(|[low, high]| Some([pairing.relative(low)?, pairing.relative(high)?]));
        put(Measure::RelativeInterval, Value::range(Kind::Rate, ends), &|| {
            steps.relative_interval()
        });
        put(Measure::PairedCases, Some(Value::count(pairing.cases.len())), &|| {
            Working::listing(pairing.cases.iter().map(|case| &case.id))
        });
        put(Measure::UnpairedCases, Some(Value::count(row.left_out().len())), &|| {
            Working::listing(row.left_out())
        });
        // Either every arm of a row is a count or none is, so that they can be set side by side.
        let is_count = steps.kind == Kind::Score
            && added_up(row.arms.iter().flat_map(ScoredArm::scores)).is_some();
        for (side, scored) in row.arms.iter().enumerate() {
            in_arm(scored, sink, |sink| {
                if side < 2 {
                    let value = Value::number(steps.kind, pairing.mean(side));
                    sink.put(Measure::ArmMean, value, || steps.sourced(steps.arm_mean(side)));
                }
                pooled(&steps, scored, is_count, sink);
            });
        }
        if sink.wants_cases() {
            for each in &pairing.cases {
                case(&steps, each, sink);
            }
        }
    });
}

fn in_arm(arm: &ScoredArm, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    sink.scope(&format!("arm/{}", segment(&arm.name)), |subject| subject.name_arm(&arm.name), emit);
}

fn case(steps: &Steps, case: &PairedCase, sink: &mut Sink) {
    sink.scope(
        &format!("case/{}", segment(&case.id)),
        |subject| subject.case = Some(case.id.as_str().into()),
        |sink| {
            sink.put(Measure::MeanDifference, steps.difference(Some(case.difference())), || {
                steps.sourced(steps.case(case))
            });
            for side in [0, 1] {
                in_arm(&steps.row.arms[side], sink, |sink| {
                    sink.put(Measure::ArmMean, Value::number(steps.kind, case.means[side]), || {
                        steps.sourced(steps.case_mean(case, side))
                    });
                });
            }
        },
    );
}

/// Some scores as one count out of a total, if each is such a count.
fn added_up(scores: impl IntoIterator<Item = Score>) -> Option<Value> {
    let (mut n, mut of) = (0, 0);
    for score in scores {
        let (more, out_of) = score.as_count()?;
        (n, of) = (n + more, of + out_of);
    }
    Some(Value::share(n, of))
}

/// Adds what is true of all of one arm's runs.
fn pooled(steps: &Steps, arm: &ScoredArm, is_count: bool, sink: &mut Sink) {
    let by_case = |value: &dyn Fn(&CaseRuns) -> Option<Value>| {
        Working::of(
            Operation::Sum("case"),
            arm.cases.iter().map(|(id, runs)| Working::given(id, value(runs))),
        )
    };
    let size = |runs: &CaseRuns| runs.scores.len() + runs.lost;
    let total: usize = arm.cases.values().map(size).sum();
    sink.put(Measure::ArmRuns, Value::count(total), || {
        steps.sourced(by_case(&|runs| Some(Value::count(size(runs)))))
    });
    sink.put(Measure::LostRuns, Value::share(arm.lost(), total), || {
        steps.sourced(by_case(&|runs| Some(Value::share(runs.lost, size(runs)))))
    });

    match added_up(arm.scores()) {
        Some(count @ Value::Count { n, of: Some(of @ 1..) }) if is_count => {
            let sum = || by_case(&|runs| added_up(runs.scores.iter().copied()));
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

/// The workings of one row.
struct Steps<'a> {
    row: &'a PairedRow,
    /// What one run's number is.
    kind: Kind,
}

impl Steps<'_> {
    fn sourced(&self, working: Working) -> Working {
        let receipt = self.row.entry.iter().map(|entry| Evidence::of(&entry.receipt));
        let files = self.row.files.iter().map(|path| Evidence::File { path: path.to_string() });
        working.read_from(receipt.chain(files))
    }

    fn difference(&self, x: Option<f64>) -> Option<Value> {
        Value::number(self.kind.of_difference(), x)
    }

    fn case_mean(&self, case: &PairedCase, side: usize) -> Working {
        let arm = &self.row.arms[side];
        let runs = &arm.cases[&case.id];
        let mut working = Working::of_numbers(Operation::Mean("run"), runs.numbers());
        if runs.lost > 0 {
            working = working.note(format!("{} left out", counted(runs.lost, "lost run")));
        }
        working.named(&arm.name, Value::number(self.kind, case.means[side]))
    }

    fn case(&self, case: &PairedCase) -> Working {
        Working::of(Operation::Difference, [1, 0].map(|side| self.case_mean(case, side)))
            .named(&case.id, self.difference(Some(case.difference())))
    }

    fn over_cases(&self, operation: Operation, each: impl Fn(&PairedCase) -> Working) -> Working {
        Working {
            notes: self.row.left_out(),
            ..Working::of(operation, self.row.pairing.cases.iter().map(each))
        }
    }

    fn delta(&self) -> Working {
        self.over_cases(Operation::Mean("case"), |case| self.case(case))
            .named("the mean difference", self.difference(self.row.pairing.delta()))
    }

    fn arm_mean(&self, side: usize) -> Working {
        self.over_cases(Operation::Mean("case"), |case| {
            self.case_mean(case, side).renamed(&case.id)
        })
        .named(&self.row.arms[side].name, Value::number(self.kind, self.row.pairing.mean(side)))
    }

    fn interval_value(&self) -> Option<Value> {
        Value::range(self.kind.of_difference(), self.row.pairing.interval)
    }

    fn interval(&self) -> Working {
        let operation = self.row.pairing.scale.map_or(Operation::Bootstrap, Operation::Student);
        self.over_cases(operation, |case| self.case(case))
            .named("the interval", self.interval_value())
    }

    fn relative(&self, difference: Working) -> Working {
        Working::of(Operation::Ratio, [difference, self.arm_mean(0)])
    }

    fn relative_interval(&self) -> Working {
        let pairing = &self.row.pairing;
        let ends = [Part::Min, Part::Max].into_iter().zip(pairing.interval.into_iter().flatten());
        let shares = ends.map(|(part, end)| {
            let of_interval = Working::of(Operation::Part(part), [self.interval().result_only()])
                .named("the interval", self.difference(Some(end)));
            self.relative(of_interval)
                .named(part.words(), Measure::Relative.value(pairing.relative(end)))
        });
        Working::of(Operation::Range, shares)
    }

    fn verdict(&self) -> Working {
        match &self.row.withheld {
            Some(why) => Working::of(Operation::Overruled, []).note(why),
            None if self.row.pairing.is_uniform() => {
                self.over_cases(Operation::SignRule, |case| self.case(case))
            }
            None => Working::of(Operation::IntervalRule, [self.interval()]),
        }
    }
}
