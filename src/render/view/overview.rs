//! The one chart of a comparison: every row on one axis, with its spread.

use super::paired::PairedParts;
use super::{Verdict, board, caveat_notes};
use crate::fact::{Kind, Measure};
use crate::project::spec::Reading;
use crate::reading::{Arms, Contrast, Help, Label};
use crate::receipt::Lift;
use crate::render::address::{chart_url, row_url};
use crate::render::chart::{Dot, IntervalChart, IntervalStrip, Lane, Scale};
use crate::render::verdict::Moves;
use crate::report::{Comparison, Method, Report, Rollup, Row};
use crate::version::Ledger;

/// None for trials, which show every run, and where no row has a figure.
pub fn overview(
    report: &Report,
    comparison: &Comparison,
    ledger: &Ledger,
) -> Option<IntervalChart> {
    let mut chart = match comparison.method {
        _ if !has_overview(comparison) => return None,
        Method::Ranking(_) => board::chart(report, comparison, ledger)?,
        Method::Paired(_) => PairedParts::of(report, comparison, ledger)?.overview(),
        _ if comparison.plan.rollup == Rollup::Value => of_costs(report, comparison, ledger),
        _ => of_bands(report, comparison, ledger),
    };
    let caveats =
        comparison.every_row().flat_map(|row| ledger.caveats_under(&comparison.row_key(row)));
    (chart.file, chart.caveats) = (Some(chart_url(report, comparison)), caveat_notes(caveats));
    Some(chart)
}

pub fn has_overview(comparison: &Comparison) -> bool {
    !matches!(comparison.method, Method::Trials)
        && comparison.every_row().any(|row| row.withheld.is_none() || row.verdict == Label::Refused)
}

/// How far a contrast's second side is above its first, over the whole suite.
pub fn effect(contrast: &Contrast) -> Option<f64> {
    let [from, to] = [&contrast.from, &contrast.to].map(|side| side.receipt.aggregate(side.mode));
    Some(Lift::between(from, to)?.delta)
}

/// The spread of several cases is where each one is. That of one case reaches as far as its two
/// bands together, so it leaves out zero just where they are apart.
pub fn lane(contrast: &Contrast, has_mean: bool) -> Lane {
    let mean = effect(contrast).filter(|_| has_mean);
    let dots = contrast.cases.iter().filter_map(|case| {
        let dot = match case.result.verdict {
            _ if !contrast.is_lift() && contrast.to.mode == Arms::LIFT.from => Dot::Level,
            verdict if verdict.is_up() => Dot::Up,
            verdict if verdict.is_down() => Dot::Down,
            _ => Dot::Level,
        };
        Some((case.result.delta?, dot))
    });
    let interval = || {
        let ([only], mean) = (&contrast.cases[..], mean?) else { return None };
        let [from, to] = contrast.arms(only);
        let reach = from?.band?.sd + to?.band?.sd;
        Some([mean - reach, mean + reach])
    };
    Lane { mean, interval: interval(), dots: dots.collect(), has_stems: false }
}

pub fn explain_lanes(chart: &mut IntervalChart) {
    chart.explain("mean", "the average", |lane| lane.mean.is_some());
    chart.explain("b", "how far the scores spread", |lane| lane.interval.is_some());
    chart.explain("up-key", "a case that was clearly higher", |lane| lane.has(Dot::Up));
    chart.explain("down-key", "a case that was clearly lower", |lane| lane.has(Dot::Down));
    let is_apart = |lane: &Lane| lane.has(Dot::Up) || lane.has(Dot::Down);
    let has_others = chart.strips.iter().flat_map(|strip| &strip.lanes).any(is_apart);
    chart.explain("level-key", if has_others { "any other case" } else { "a case" }, |lane| {
        lane.has(Dot::Level)
    });
    if let Some(floor) = chart.floor.clone() {
        chart.explain("floor", format!("too small to count, ±{floor}"), |_| true);
    }
}

fn strip(
    report: &Report,
    comparison: &Comparison,
    runs: &[&Row],
    ledger: &Ledger,
) -> IntervalStrip {
    let has_caveat = |row: &&Row| !ledger.caveats_under(&comparison.row_key(row)).is_empty();
    let remark = match runs.iter().filter(|row| row.uncounted.is_some()).count() {
        0 => String::new(),
        all if all == runs.len() => "not counted".to_owned(),
        some => format!("{some} not counted"),
    };
    IntervalStrip {
        name: runs[0].id.series().to_string(),
        url: Some(row_url(report, comparison, &runs[0].id)),
        caveat: runs.iter().any(has_caveat),
        remark,
        ..IntervalStrip::default()
    }
}

/// A strip for each row or, where it is read on several sides, each side, with a lane for each run.
fn of_bands(report: &Report, comparison: &Comparison, ledger: &Ledger) -> IntervalChart {
    // Where the control refused every row, the baselines are all that there is to see.
    let is_of_control = comparison.every_row().all(|row| row.withheld.is_some());
    let mut strips = Vec::new();
    for runs in comparison.shown_series() {
        let sides = runs[0].contrasts();
        for (side, first) in sides.iter().enumerate() {
            let lane = |row: &&Row| match row.control() {
                Some(control) if is_of_control => lane(&control.baselines, true),
                _ => lane(&row.contrasts()[side], row.withheld.is_none()),
            };
            let verdict = |row: &&Row| match &row.contrasts()[side] {
                own if sides.len() > 1 => Verdict::of_help(Help::of_contrast(own), own.modes()),
                _ => Verdict::of_row(comparison, row),
            };
            let lanes: Vec<Lane> = runs.iter().map(lane).collect();
            let (verdict, mut words) = Verdict::of_runs(&Vec::from_iter(runs.iter().map(verdict)));
            let means = lanes.iter().filter_map(|lane| Some(Kind::Move.show(lane.mean?)));
            let mut strip = strip(report, comparison, &runs, ledger);
            strip.name.extend((sides.len() > 1).then(|| format!(" on {}", first.to.receipt.model)));
            let mut figure = means.collect::<Vec<_>>().join(", ");
            // Single cases decide a verdict, so it must not be read as one on the average.
            if runs.len() == 1 && first.cases.len() > 1 && !figure.is_empty() {
                let ways =
                    [Label::Improved, Label::Regressed].map(|it| Verdict::of(comparison, it));
                let moves = Moves::of(first, Help::of_verdict(verdict.label));
                words = moves.map_or(words, |moves| moves.words(ways));
                figure.insert_str(0, "average ");
            }
            strips.push(IntervalStrip {
                verdict: Some(verdict),
                words: Some(words),
                figure,
                lanes,
                ..strip
            });
        }
    }
    IntervalStrip::sort_by_effect(&mut strips);
    let subject = report.subject(comparison);
    let (title, label) = match (comparison.plan.reading, comparison.plan.arms) {
        _ if is_of_control => {
            ("How far the score without the skill moved, where it should have held still", subject)
        }
        (Reading::Change, _) => ("How far the score with each skill moved", subject),
        (_, Arms::LIFT) => {
            ("What each skill added to the score", "with the skill minus without".into())
        }
        (_, Arms::PLACEBO) => (
            "What each skill added to the score, beyond a placebo",
            "with the skill minus with the placebo".into(),
        ),
        (_, arms) => {
            ("How far the scores differed", Measure::Difference(arms).heading(None).to_lowercase())
        }
    };
    let has_runs = strips.iter().any(|strip| strip.lanes.len() > 1);
    let scale = Scale::Differences(Some(comparison.plan.rule.floor));
    let mut chart = IntervalChart::new(format!("Score, out of 1: {label}"), scale, strips);
    chart.title = title.to_owned() + if has_runs { ", run by run" } else { "" };
    explain_lanes(&mut chart);
    chart
}

/// A value report's rows, from the dearest.
fn of_costs(report: &Report, comparison: &Comparison, ledger: &Ledger) -> IntervalChart {
    let strip = |row: &Row| {
        let bands = row.bands().filter(|_| row.withheld.is_none());
        let (cost, lift) = (bands.and_then(|it| it.cost_per_1k()), bands.and_then(|it| it.lift()));
        let dot = match row.verdict {
            Label::Priced | Label::Saving => Dot::Up,
            Label::Regressed => Dot::Down,
            _ => Dot::Level,
        };
        let mut strip = strip(report, comparison, &[row], ledger);
        let figures = [
            cost.map(|it| Kind::Money.show_signed(it)),
            lift.map(|it| format!("score {}", Kind::Move.show(it))),
        ];
        strip.figure = figures.into_iter().flatten().collect::<Vec<_>>().join("; ");
        strip.lanes = vec![Lane {
            dots: Vec::from_iter(cost.map(|at| (at, dot))),
            has_stems: true,
            ..Lane::default()
        }];
        IntervalStrip {
            name: row.title(),
            verdict: Some(Verdict::of_row(comparison, row)),
            ..strip
        }
    };
    let mut strips: Vec<_> = comparison.every_row().map(strip).collect();
    let cost = |strip: &IntervalStrip| strip.lanes[0].dots.first().map_or(f64::MIN, |dot| dot.0);
    strips.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
    let mut chart = IntervalChart::new(
        "Added cost of 1,000 calls, at list prices",
        Scale::AddedDollars,
        strips,
    );
    chart.title = "What each skill adds to the bill, and whether it helped".to_owned();
    chart.explain("up-key", "helped overall", |lane| lane.has(Dot::Up));
    chart.explain("down-key", "hurt", |lane| lane.has(Dot::Down));
    chart.explain("level-key", "no clear difference overall", |lane| lane.has(Dot::Level));
    chart
}
