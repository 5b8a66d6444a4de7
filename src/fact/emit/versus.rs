//! The facts of one model of a leaderboard against another.

use super::paired::Steps;
use super::ranking::each_metric;
use super::row::evidence;
use super::sink::Sink;
use crate::fact::measure::Measure;
use crate::fact::subject::Subject;
use crate::fact::value::{Kind, Value};
use crate::fact::working::{Operation, Working};
use crate::reading::ranking::{Estimate, Versus};
use crate::report::{Board, Comparison, Report, Row};
use crate::text::segment;

/// Without a `rival`, against each of the other models.
pub fn versus(
    report: &Report,
    comparison: &Comparison,
    row: &Row,
    rival: Option<&Row>,
    sink: &mut Sink,
) {
    let Some(board) = comparison.board() else { return };
    let rivals: Vec<&Row> =
        rival.map_or_else(|| comparison.every_row().collect(), |rival| vec![rival]);
    sink.in_row(report, comparison, row, |sink| {
        for rival in rivals.into_iter().filter(|rival| rival.id != row.id) {
            let narrow =
                |subject: &mut Subject| subject.rival = Some(rival.id.name.as_str().into());
            sink.scope(&format!("vs/{}", segment(&rival.id.name)), narrow, |sink| {
                against(board, [row, rival], sink)
            });
        }
    });
}

fn against(board: &Board, rows: [&Row; 2], sink: &mut Sink) {
    let [Some(own), Some(other)] = rows.map(Row::standing) else { return };
    each_metric(board, sink, |place, metric, sink| {
        let (own, other, kind) =
            (&own.samples[place], &other.samples[place], Kind::from(metric.unit));
        let Some(versus) = Versus::of(own, other, metric.unit) else { return };
        let ends = Value::range(kind.of_difference(), versus.interval());
        let working = |measure| match &versus {
            Versus::Paired(pairing) => {
                let steps =
                    Steps { rows: rows.into(), arms: [&other.arm, &own.arm], pairing, kind };
                steps.sourced(match measure {
                    Measure::MeanDifference => steps.delta(),
                    Measure::Interval => steps.interval(),
                    _ => steps.verdict(),
                })
            }
            Versus::Stated(estimates) => {
                of_aggregates(measure, rows, estimates, kind, ends.clone())
                    .read_from(evidence(rows[0]))
            }
        };
        let delta = Value::number(kind.of_difference(), versus.delta());
        for (measure, value) in [
            (Measure::MeanDifference, delta),
            (Measure::Interval, ends.clone()),
            (Measure::Versus, versus.verdict().into()),
        ] {
            sink.put(measure, value, || working(measure));
        }
    });
}

fn of_aggregates(
    measure: Measure,
    rows: [&Row; 2],
    estimates: &[Estimate; 2],
    kind: Kind,
    ends: Option<Value>,
) -> Working {
    let mean =
        |side: usize| Working::given(rows[side].title(), Value::number(kind, estimates[side].mean));
    let own =
        |side: usize| Working::given("its interval", Value::range(kind, estimates[side].ends()));
    let interval = Working::of(Operation::Gap, [mean(0), own(0), mean(1), own(1)]);
    match (measure, ends) {
        (Measure::MeanDifference, _) => Working::of(Operation::Difference, [mean(0), mean(1)]),
        (Measure::Interval, _) => interval,
        (_, Some(ends)) => {
            Working::of(Operation::IntervalRule, [interval.named("the interval", ends)])
        }
        (_, None) => Working::overruled("one of the two aggregates has no interval"),
    }
}
