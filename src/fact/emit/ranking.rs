//! The facts of a leaderboard: each model on each metric, in whole and in part.

use std::sync::Arc;

use super::paired::{added_up, by_case, mean_of_runs};
use super::row::evidence;
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::subject::Subject;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Operation, Working};
use crate::number::average;
use crate::reading::ranking::{Estimate, Sample, Spread};
use crate::reading::{Better, CaseRuns, Metric, MetricUnit, Role};
use crate::report::{Board, Comparison, Report, Row, Standing};
use crate::text::{listed, segment};

/// Above this many cases, a working has their means without their names and runs.
const MOST_NAMED: usize = 1_000;

pub fn comparison(comparison: &Comparison, board: &Board, sink: &mut Sink) {
    let (rows, first) = (&comparison.rows, &board.metrics[0]);
    sink.setting(Measure::Quantity, Value::text(&first.title));
    for metric in &board.metrics[1..] {
        in_metric(&format!("metric/{}", metric.name), metric, sink, |sink| {
            sink.setting(Measure::Quantity, Value::text(&metric.title));
        });
    }
    sink.total(Measure::Models, rows.len(), || rows.iter().map(Row::title).collect());
    if !board.is_stated {
        sink.put(Measure::Cases, Value::count(board.cases.len()), || {
            Working::listing(board.cases.keys().map(|id| &**id))
        });
    }
    if !board.groups.is_empty() {
        sink.put(Measure::Groups, Value::count(board.groups.len()), || {
            Working::listing(board.groups.iter().map(|id| &**id))
        });
    }
    let leaders = rows.iter().filter(|row| row.verdict == board.labels()[0]);
    let names: Vec<&str> = leaders.map(|row| &*row.id.name).collect();
    sink.put(Measure::Leader, (!names.is_empty()).then(|| Value::text(listed(&names))), || {
        let means = means(comparison, first, |model| model.mean(0));
        Working::of(Operation::Given, means)
            .note(format!("whichever is first by “{}”", first.title))
    });
}

/// Each case, over the counted models that have it.
pub fn board_cases(report: &Report, comparison: &Comparison, sink: &mut Sink) {
    let Some(board) = comparison.board().filter(|board| !board.is_stated) else { return };
    let cases: Vec<&Arc<str>> =
        sink.only_case().map_or_else(|| board.cases.keys().collect(), |id| vec![id]);
    sink.in_comparison(report, comparison, |sink| {
        for case in cases {
            in_part(Role::Case, case, sink, |sink| {
                each_metric(board, sink, |place, metric, sink| {
                    let mean = |model: &Standing| model.part_mean(board, place, Role::Case, case);
                    let all: Vec<f64> =
                        comparison.rows.iter().filter_map(|row| mean(row.standing()?)).collect();
                    sink.put(
                        Measure::Mean,
                        Value::number(metric.unit.into(), average(&all)),
                        || Working::of(Operation::Mean("model"), means(comparison, metric, mean)),
                    );
                });
            });
        }
    });
}

/// What each counted model has, as inputs.
fn means(
    comparison: &Comparison,
    metric: &Metric,
    mean: impl Fn(&Standing) -> Option<f64>,
) -> Vec<Working> {
    let input = |row: &Row| {
        Some(Working::given(row.title(), Value::number(metric.unit.into(), mean(row.standing()?)?)))
    };
    comparison.rows.iter().filter_map(input).collect()
}

/// Runs `emit` in the scope of each metric, with its place.
pub fn each_metric(board: &Board, sink: &mut Sink, emit: impl Fn(usize, &Metric, &mut Sink)) {
    for (place, metric) in board.metrics.iter().enumerate() {
        in_metric(&metric.name, metric, sink, |sink| emit(place, metric, sink));
    }
}

fn in_metric(segments: &str, metric: &Metric, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    let narrow = |subject: &mut Subject| {
        (subject.metric, subject.better) = (Some(metric.name.clone()), metric.better)
    };
    sink.scope(segments, narrow, emit);
}

fn in_part(role: Role, name: &Arc<str>, sink: &mut Sink, emit: impl FnOnce(&mut Sink)) {
    let narrow = |subject: &mut Subject| match role {
        Role::Case => subject.case = Some(name.clone()),
        Role::Group => subject.group = Some(name.clone()),
        _ => subject.run_name = Some(name.clone()),
    };
    sink.scope(&format!("{role}/{}", segment(name)), narrow, emit);
}

/// One row of a leaderboard.
pub struct Model<'a> {
    pub comparison: &'a Comparison,
    pub board: &'a Board,
    pub row: &'a Row,
    pub own: &'a Standing,
}

impl Model<'_> {
    pub fn emit(&self, sink: &mut Sink) {
        sink.put(Measure::Title, Value::text(&self.own.title), || {
            Working::stated("set by `[titles]` or by its column, or else its name")
        });
        each_metric(self.board, sink, |place, metric, sink| {
            self.sample(&self.own.samples[place], self.own.estimates[place].as_ref(), metric, sink);
            self.rank(place, None, sink);
        });
    }

    pub fn emit_parts(&self, role: Role, sink: &mut Sink) {
        if role == Role::Case {
            return self.emit_cases(sink);
        }
        let parts: Vec<_> =
            self.own.samples.iter().map(|sample| self.board.split(sample, role)).collect();
        for &name in parts[0].keys() {
            in_part(role, name, sink, |sink| {
                each_metric(self.board, sink, |place, metric, sink| {
                    let Some(sample) = parts[place].get(name) else { return };
                    self.sample(sample, sample.estimate(metric.unit).as_ref(), metric, sink);
                    self.rank(place, Some((role, name)), sink);
                });
            });
        }
    }

    /// The runs of one case are not a sample of cases, so they give no interval.
    fn emit_cases(&self, sink: &mut Sink) {
        let all = || self.own.samples[0].arm.cases().map(|case| case.id).collect();
        let cases: Vec<&Arc<str>> = sink.only_case().map_or_else(all, |id| vec![id]);
        for id in cases.into_iter().filter(|_| !self.board.is_stated) {
            in_part(Role::Case, id, sink, |sink| {
                each_metric(self.board, sink, |place, metric, sink| {
                    let (Some(case), kind) =
                        (self.own.samples[place].arm.case(id), metric.unit.into())
                    else {
                        return;
                    };
                    sink.put(Measure::Mean, Value::number(kind, case.mean()), || {
                        self.sourced(mean_of_runs(case, kind))
                    });
                    self.rank(place, Some((Role::Case, id)), sink);
                    if metric.unit == MetricUnit::Score && case.mean().is_some() {
                        let each = || {
                            case.scores().map(|score| Working::given("a run", added_up([score])))
                        };
                        sink.put(Measure::Pooled, added_up(case.scores()), || {
                            self.sourced(Working::of(Operation::Sum("run"), each()))
                        });
                    }
                });
            });
        }
    }

    fn sourced(&self, working: Working) -> Working {
        working.read_from(evidence(self.row))
    }

    fn sample(
        &self,
        sample: &Sample,
        estimate: Option<&Estimate>,
        metric: &Metric,
        sink: &mut Sink,
    ) {
        let (Some(estimate), kind) = (estimate, Kind::from(metric.unit)) else { return };
        sink.put(Measure::Mean, Value::number(kind, estimate.mean), || {
            self.sourced(mean(sample, kind))
        });
        if let Some((spread, ends)) = &estimate.interval {
            sink.put(Measure::MeanInterval, Value::range(kind, Some(*ends)), || {
                self.sourced(interval(sample, estimate, spread, metric.unit))
            });
        }
        if let Some((Spread::Error(error), _)) = &estimate.interval
            && (sample.overall.is_some()
                || sample.stated.iter().flatten().any(|(_, own)| own == error))
        {
            sink.put(Measure::StandardError, Value::number(kind, *error), || {
                self.sourced(Working::stated("as its file states it"))
            });
        }
        // An aggregate of 1 is all of some number of things, and not one out of one.
        let is_count =
            sample.stated.is_none() || sample.arm.scores().all(|score| score.of.is_some());
        if metric.unit == MetricUnit::Score && is_count {
            sink.put(Measure::Pooled, added_up(sample.arm.scores()), || {
                self.sourced(by_case(&sample.arm, |case| added_up(case.scores())))
            });
        }
    }

    /// On the metric at a place, over a case, group or run, or else over all.
    fn rank(&self, place: usize, part: Option<(Role, &Arc<str>)>, sink: &mut Sink) {
        let metric = &self.board.metrics[place];
        let mean = |model: &Standing| match part {
            Some((role, name)) => model.part_mean(self.board, place, role, name),
            None => model.mean(place),
        };
        let Some(own) = mean(self.own).filter(|_| self.row.uncounted.is_none()) else { return };
        let all = self.comparison.rows.iter().filter_map(|row| mean(row.standing()?));
        let on = (place, part.map(|(role, name)| (role, Arc::clone(name))));
        sink.put(Measure::Rank, Value::count(self.board.rank(own, on, all)), || {
            let rows =
                self.comparison.rows.iter().filter(|row| row.standing().and_then(mean).is_some());
            let inputs = means(self.comparison, metric, mean).into_iter().zip(rows);
            Working::of(
                Operation::Rank(metric.better),
                inputs.map(|(input, row)| input.marked(row.id == self.row.id)),
            )
        });
    }

    pub fn verdict(&self) -> Working {
        let Metric { name, unit, better, .. } = &self.board.metrics[0];
        let Some(gap) = &self.own.gap else {
            return Working::of(
                Operation::Standing(*better),
                [Working::given("its place", Value::count(1))],
            );
        };
        let key = format!(
            "{}/vs/{}/{name}/verdict",
            self.comparison.row_key(self.row),
            segment(&gap.leader)
        );
        let against = match Value::range(Kind::from(*unit).of_difference(), gap.interval) {
            Some(ends) => Working::of(
                Operation::IntervalRule,
                [Working::given("the interval of the difference", ends)],
            ),
            None => Working::of(Operation::Given, []),
        };
        let way =
            better.map(Better::name).map(|way| format!("{way} is better; ")).unwrap_or_default();
        let against = against.named(format!("against {}", gap.leader), gap.verdict);
        Working::of(Operation::Standing(*better), [against])
            .note(format!("{way}the whole working is that of {key}"))
    }
}

/// An operation over the means of a sample's cases.
fn over_cases(operation: Operation, sample: &Sample, kind: Kind) -> Working {
    let measured = sample.arm.cases().filter(|case| case.mean().is_some());
    if sample.arm.cases().len() > MOST_NAMED {
        return Working::of_numbers(operation, measured.filter_map(CaseRuns::mean));
    }
    Working::of(
        operation,
        measured.map(|case| match case.runs {
            [_] => mean_of_runs(case, kind).result_only(),
            _ => mean_of_runs(case, kind),
        }),
    )
}

fn mean(sample: &Sample, kind: Kind) -> Working {
    match sample.stated {
        Some(_) if sample.arm.size() == 1 || sample.overall.is_some() => {
            Working::stated("an aggregate, as its file states it")
        }
        Some(_) => over_cases(Operation::Mean("aggregate"), sample, kind),
        None => over_cases(Operation::Mean("case"), sample, kind),
    }
}

fn interval(sample: &Sample, estimate: &Estimate, spread: &Spread, unit: MetricUnit) -> Working {
    match spread {
        Spread::Student => over_cases(Operation::MeanInterval(unit), sample, unit.into()),
        Spread::Wilson(n, of) => Working::of(
            Operation::WilsonOfCount(unit),
            [Working::given("passed", Value::share(*n, *of))],
        ),
        Spread::Error(error) => Working::of(
            Operation::Normal(unit),
            [
                Working::given("the mean", Value::number(unit.into(), estimate.mean)),
                Working::given("its standard error", Value::number(Kind::Number, *error)),
            ],
        ),
        Spread::Groups(groups) => Working::of(
            Operation::Joined,
            groups.iter().flat_map(|(name, mean, ends)| {
                [
                    Working::given(&**name, Value::number(unit.into(), *mean)),
                    Working::given("its interval", Value::range(unit.into(), Some(*ends))),
                ]
            }),
        ),
    }
}
