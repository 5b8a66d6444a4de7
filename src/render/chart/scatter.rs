//! Lift against cost: one point for each cell of a value report.

use std::cmp::Ordering;

use serde::Serialize;

use super::canvas::{Axis, Canvas};
use super::mark::{Align, Mark};
use crate::fact::Kind;
use crate::number::{fixed, grouped, signed};
use crate::reading::Label;
use crate::render::view::Verdict;
use crate::report::Comparison;

const HEIGHT: i32 = 420;
const TOP: i32 = 18;
const BOTTOM: i32 = HEIGHT - 26;
/// The narrowest that the chart is shown, in pixels. Labels that are clear here are clear at any width.
const NARROWEST: f64 = 320.0;
/// Between a point and a label beside it: an en space and a thin one.
const GAP: &str = "\u{2002}\u{2009}";

#[derive(Serialize)]
pub struct Scatter {
    pub svg: String,
    pub floor: String,
    /// The cells with a lift beyond the floor.
    pub points: Vec<Named>,
}

#[derive(Serialize)]
pub struct Named {
    /// Its number in the chart, if there was room for one.
    pub number: Option<usize>,
    pub name: String,
    pub verdict: Verdict,
    pub lift: String,
    pub cost: String,
}

impl Scatter {
    pub fn new(comparison: &Comparison) -> Option<Self> {
        let measured = comparison.rows.iter().filter(|row| row.withheld.is_none());
        let mut cells: Vec<_> =
            measured.filter_map(|row| Some((row, row.cost_per_1k()?, row.lift()?))).collect();
        cells.sort_by(|a, b| b.2.total_cmp(&a.2));
        cells.first()?;
        let floor = comparison.plan.rule.floor;
        let costs = Axis::covering(cells.iter().map(|cell| cell.1 * 1.05).chain([0.0]), 0.01);
        let lifts = Axis::covering(cells.iter().map(|cell| cell.2).chain([0.0, floor]), 0.01);
        let (across, up) = (costs.range(), lifts.range());
        let y = |lift: f64| {
            BOTTOM
                - (f64::from(BOTTOM - TOP) * (lift - up.start) / (up.end - up.start)).round() as i32
        };
        let pixel = (across.end - across.start) / NARROWEST;

        let alt = format!(
            "Lift against added cost for {}: {}.",
            comparison.plan.row_unit.counted(cells.len()),
            comparison.row_tally().words()
        );
        let mut points = Vec::new();
        let svg = Canvas::draw(across.clone(), HEIGHT, Some(&alt), |canvas| {
            canvas.bar(
                Mark::Floor,
                (across.start, y(floor)),
                (across.end, y((-floor).max(up.start))),
            );
            let mut taken: Vec<(f64, i32)> =
                cells.iter().map(|&(_, cost, lift)| (cost, y(lift))).collect();
            for tick in lifts.ticks() {
                canvas.line(
                    if tick == 0.0 { Mark::Axis } else { Mark::Grid },
                    (across.start, y(tick)),
                    (across.end, y(tick)),
                );
                canvas.text(
                    &if tick == 0.0 { "0".to_owned() } else { signed(tick, lifts.places()) },
                    (across.start, y(tick) - 9),
                    Align::Start,
                );
                taken
                    .extend([8.0, 24.0].map(|offset| (across.start + offset * pixel, y(tick) - 9)));
            }
            canvas.line(Mark::Axis, (0.0, TOP), (0.0, BOTTOM));
            let dollars = |tick: f64| {
                format!(
                    "{}${}",
                    if tick < 0.0 { "−" } else { "" },
                    grouped(&fixed(tick.abs(), costs.places()))
                )
            };
            costs.label(canvas, HEIGHT - 12, dollars);
            let mut numbers = 1..;
            for &(row, cost, lift) in &cells {
                let at = (cost, y(lift));
                match row.verdict {
                    Label::Priced => canvas.dot(Mark::DotTo, at, 5),
                    Label::Saving => [(Mark::Ring, 7), (Mark::DotTo, 3)]
                        .into_iter()
                        .for_each(|(mark, radius)| canvas.dot(mark, at, radius)),
                    Label::Regressed => canvas.dot(Mark::Ring, at, 6),
                    _ => {
                        canvas.dot(Mark::Hollow, at, 3);
                        continue;
                    }
                }
                let places = [(0.0, -14), (0.0, 15), (13.0, 0), (-13.0, 0)]
                    .map(|(right, down)| (at.0 + right * pixel, at.1 + down));
                // The distance to the nearest other mark, in widths and heights of a label.
                let room = |place: &(f64, i32)| {
                    let others = taken.iter().filter(|other| **other != at);
                    others.fold(f64::MAX, |least, other| {
                        let sideways = (other.0 - place.0).abs() / (13.0 * pixel);
                        least.min(sideways.max(f64::from((other.1 - place.1).abs()) / 11.0))
                    })
                };
                // A label that only just fits could be taken for its neighbour's.
                let place = [2.0, 1.0].into_iter().find_map(|least| {
                    places
                        .into_iter()
                        .find(|place| across.contains(&place.0) && room(place) > least)
                });
                let number = place.and_then(|place| {
                    let number = numbers.next()?;
                    // Spaces keep their width, where an offset along the axis would grow with the chart's.
                    match place.0.total_cmp(&at.0) {
                        Ordering::Greater => {
                            canvas.text(&format!("{GAP}{number}"), at, Align::Start)
                        }
                        Ordering::Less => canvas.text(&format!("{number}{GAP}"), at, Align::End),
                        Ordering::Equal => canvas.text(&number.to_string(), place, Align::Middle),
                    }
                    taken.push(place);
                    Some(number)
                });
                points.push(Named {
                    number,
                    name: row.id.to_string(),
                    verdict: row.verdict.into(),
                    lift: signed(lift, 3),
                    cost: Kind::Money.show(cost),
                });
            }
        });
        Some(Self { svg, floor: floor.to_string(), points })
    }
}
