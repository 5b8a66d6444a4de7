//! What rows gain against what they cost: a value report's cells, or a leaderboard's models.

use serde::Serialize;

use super::board::remark;
use super::tally::TallyView;
use super::{Verdict, caveat_notes};
use crate::fact::{Facts, Kind, Measure};
use crate::reading::{Label, MetricUnit};
use crate::render::chart::{Plot, Spot};
use crate::report::{Comparison, Report, Rollup, Row};
use crate::text::capitalized;
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Scatter {
    pub title: String,
    /// What each axis measures.
    pub up: String,
    pub across: String,
    pub svg: String,
    /// Absent for a leaderboard.
    pub floor: Option<String>,
    pub points: Vec<ScatterPoint>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct ScatterPoint {
    /// Its number in the chart, which close neighbours share.
    pub number: Option<usize>,
    pub name: String,
    pub verdict: Verdict,
    /// Its lift, or its score.
    pub lift: String,
    pub cost: String,
    pub caveat: bool,
}

impl Scatter {
    /// Nothing for a comparison that has no cost.
    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<Self> {
        let (fields, [title, up, across], floor) = match comparison.board() {
            Some(board) => {
                let (first, others) = board.metrics.split_first()?;
                let cost = others.iter().find(|metric| metric.unit == MetricUnit::Money)?;
                let title = format!("{} against {}", first.title, cost.title);
                let fields = [cost, first].map(|metric| (Measure::Mean, Some(&metric.name)));
                (fields, [&title, &first.title, &cost.title].map(|text| capitalized(text)), None)
            }
            None if comparison.plan.rollup == Rollup::Value => (
                [(Measure::CostPer1k, None), (Measure::Lift, None)],
                ["Lift against cost", "Lift", "Added cost per 1,000 calls"].map(str::to_owned),
                Some(comparison.plan.rule.floor),
            ),
            None => return None,
        };
        let rows = comparison
            .rows
            .iter()
            .filter(|row| floor.is_none() || row.verdict != Label::NotMeasured);
        let rows = rows.filter_map(|row| {
            let facts = Facts::of_row(report, comparison, row);
            let [cost, gain] = fields.map(|(measure, metric)| {
                facts
                    .iter()
                    .find(|fact| fact.measure == measure && fact.subject.metric.as_ref() == metric)?
                    .value
                    .scalar()
            });
            Some((row, cost?.1, gain?))
        });
        let mut rows: Vec<(&Row, f64, (Kind, f64))> = rows.collect();
        if floor.is_some() {
            rows.sort_by(|(.., a), (.., b)| b.1.total_cmp(&a.1));
        }
        rows.first()?;
        let alt = format!("{title}. {}", TallyView::of(comparison, ledger).sentence());
        let spots: Vec<_> =
            rows.iter().map(|&(row, cost, (_, gain))| (cost, gain, spot(row))).collect();
        let (svg, numbers) = Plot::draw(&spots, floor, &alt);
        let caveats = |row| ledger.caveats_under(&comparison.row_key(row));
        let points =
            rows.into_iter().zip(numbers).map(|((row, cost, (kind, gain)), number)| ScatterPoint {
                number,
                name: row.title(),
                verdict: Verdict::of_row(comparison, row),
                lift: kind.show(gain),
                cost: match comparison
                    .board()
                    .zip(row.standing())
                    .and_then(|(board, model)| remark(board, row, model))
                {
                    Some(remark) => format!("{} ({remark})", Kind::Money.show(cost)),
                    None => Kind::Money.show(cost),
                },
                caveat: !caveats(row).is_empty(),
            });
        let (points, caveats) =
            (points.collect(), caveat_notes(comparison.rows.iter().flat_map(caveats)));
        Some(Self {
            title,
            up,
            across,
            svg,
            floor: floor.map(|floor| floor.to_string()),
            points,
            caveats,
        })
    }
}

fn spot(row: &Row) -> Spot {
    match row.verdict {
        Label::Saving | Label::Leads | Label::Highest => Spot::Ringed,
        Label::Regressed => Spot::Ring,
        Label::Priced => Spot::Solid,
        _ if row.standing().is_some() => Spot::Solid,
        _ => Spot::Faint,
    }
}
