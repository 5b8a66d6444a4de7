//! Lift against cost: one point for each cell of a value report.

use std::cmp::Ordering;

use serde::Serialize;

use super::canvas::{Axis, Canvas, Point};
use super::mark::{Align, Mark};
use crate::fact::{Facts, Kind, List, Measure, PrintedTally, Value, value_of};
use crate::number::{fixed, grouped, signed};
use crate::reading::Label;
use crate::render::view::{Verdict, caveat_notes};
use crate::report::{Comparison, Report, Row};
use crate::version::Ledger;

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
    pub points: Vec<ScatterPoint>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct ScatterPoint {
    /// Its number in the chart, if there was room for one.
    pub number: Option<usize>,
    pub name: String,
    pub verdict: Verdict,
    pub lift: String,
    pub cost: String,
    pub caveat: bool,
}

/// The facts of one row that its point shows.
struct Cell {
    name: String,
    verdict: Label,
    cost: f64,
    lift: f64,
    caveat: bool,
}

impl Cell {
    /// Nothing for a row without a verdict.
    fn of(report: &Report, comparison: &Comparison, row: &Row, ledger: &Ledger) -> Option<Self> {
        let facts = Facts::of_row(report, comparison, row);
        let number = |measure| Some(value_of(&facts, measure, None)?.scalar()?.1);
        let verdict = match value_of(&facts, Measure::Verdict, None)? {
            &Value::Label(verdict) if verdict != Label::NotMeasured => verdict,
            _ => return None,
        };
        let (cost, lift) = (number(Measure::CostPer1k)?, number(Measure::Lift)?);
        let caveat = !ledger.caveats_under(&comparison.row_key(row)).is_empty();
        Some(Self { name: row.id.to_string(), verdict, cost, lift, caveat })
    }
}

impl Scatter {
    pub fn new(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<Self> {
        let mut cells: Vec<_> = comparison
            .rows
            .iter()
            .filter_map(|row| Cell::of(report, comparison, row, ledger))
            .collect();
        cells.sort_by(|a, b| b.lift.total_cmp(&a.lift));
        cells.first()?;
        let floor = comparison.plan.rule.floor;
        let costs = Axis::covering(cells.iter().map(|cell| cell.cost * 1.05).chain([0.0]), 0.01);
        let lifts = Axis::covering(cells.iter().map(|cell| cell.lift).chain([0.0, floor]), 0.01);
        let plot = Plot { costs, lifts };
        let tally = PrintedTally::of(ledger.facts.of_comparison(comparison), List::Rows)
            .without_zeros(|_| false);
        let alt = format!(
            "Lift against added cost for {}: {}.",
            tally.unit.counted(tally.total),
            tally.words()
        );
        let mut points = Vec::new();
        let svg = Canvas::draw(costs.range(), HEIGHT, Some(&alt), |canvas| {
            let mut taken = plot.draw_background(canvas, floor);
            taken.extend(cells.iter().map(|cell| (cell.cost, plot.y(cell.lift))));
            let mut last_number = 0;
            for &Cell { ref name, verdict, cost, lift, caveat } in &cells {
                let at = (cost, plot.y(lift));
                if !draw_point(canvas, verdict, at) {
                    continue;
                }
                let mut number = None;
                if let Some(place) = plot.room_for_label(at, &taken) {
                    last_number += 1;
                    draw_label(canvas, last_number, at, place);
                    taken.push(place);
                    number = Some(last_number);
                }
                points.push(ScatterPoint {
                    number,
                    name: name.clone(),
                    verdict: verdict.into(),
                    lift: Kind::Move.show(lift),
                    cost: Kind::Money.show(cost),
                    caveat,
                });
            }
        });
        let keys = comparison.rows.iter().map(|row| comparison.row_key(row));
        let caveats = caveat_notes(keys.flat_map(|key| ledger.caveats_under(&key)));
        Some(Self { svg, floor: floor.to_string(), points, caveats })
    }
}

/// The two axes: costs across, and lifts up.
struct Plot {
    costs: Axis,
    lifts: Axis,
}

impl Plot {
    /// A lift's distance from the top, in pixels.
    fn y(&self, lift: f64) -> i32 {
        let up = self.lifts.range();
        BOTTOM - (f64::from(BOTTOM - TOP) * (lift - up.start) / (up.end - up.start)).round() as i32
    }

    /// The cost that one pixel spans when the chart is at its narrowest.
    fn pixel(&self) -> f64 {
        let across = self.costs.range();
        (across.end - across.start) / NARROWEST
    }

    /// Draws the floor, the grid and the axes. Returns the places that the grid's labels take.
    fn draw_background(&self, canvas: &mut Canvas, floor: f64) -> Vec<Point> {
        let (left, right) = (self.costs.range().start, self.costs.range().end);
        let lowest = (-floor).max(self.lifts.range().start);
        canvas.bar(Mark::Floor, (left, self.y(floor)), (right, self.y(lowest)));
        let mut taken = Vec::new();
        for tick in self.lifts.ticks() {
            let (mark, label) = if tick == 0.0 {
                (Mark::Axis, "0".to_owned())
            } else {
                (Mark::Grid, signed(tick, self.lifts.places()))
            };
            let y = self.y(tick);
            canvas.line(mark, (left, y), (right, y));
            canvas.text(&label, (left, y - 9), Align::Start);
            taken.extend([8.0, 24.0].map(|offset| (left + offset * self.pixel(), y - 9)));
        }
        canvas.line(Mark::Axis, (0.0, TOP), (0.0, BOTTOM));
        self.costs.label(canvas, HEIGHT - 12, |tick| {
            let sign = if tick < 0.0 { "−" } else { "" };
            format!("{sign}${}", grouped(&fixed(tick.abs(), self.costs.places())))
        });
        taken
    }

    /// A place above, below or beside the point `at` that is clear of everything else in `taken`.
    fn room_for_label(&self, at: Point, taken: &[Point]) -> Option<Point> {
        let places = [(0.0, -14), (0.0, 15), (13.0, 0), (-13.0, 0)]
            .map(|(right, down)| (at.0 + right * self.pixel(), at.1 + down));
        // In widths and heights of a label.
        let distance = |a: Point, b: Point| {
            let sideways = (a.0 - b.0).abs() / (13.0 * self.pixel());
            sideways.max(f64::from((a.1 - b.1).abs()) / 11.0)
        };
        // A label that only just fits could be taken for its neighbour's, so try for more room first.
        for least in [2.0, 1.0] {
            for place in places {
                let is_clear = |&other: &Point| other == at || distance(other, place) > least;
                if self.costs.range().contains(&place.0) && taken.iter().all(is_clear) {
                    return Some(place);
                }
            }
        }
        None
    }
}

/// Draws a cell's point, and says whether its lift is beyond the floor.
fn draw_point(canvas: &mut Canvas, verdict: Label, at: Point) -> bool {
    match verdict {
        Label::Priced => canvas.dot(Mark::DotTo, at, 5),
        Label::Saving => {
            canvas.dot(Mark::Ring, at, 7);
            canvas.dot(Mark::DotTo, at, 3);
        }
        Label::Regressed => canvas.dot(Mark::Ring, at, 6),
        _ => {
            canvas.dot(Mark::Hollow, at, 3);
            return false;
        }
    }
    true
}

fn draw_label(canvas: &mut Canvas, number: usize, point: Point, place: Point) {
    // Spaces keep their width, where an offset along the axis would grow with the chart's.
    match place.0.total_cmp(&point.0) {
        Ordering::Greater => canvas.text(&format!("{GAP}{number}"), point, Align::Start),
        Ordering::Less => canvas.text(&format!("{number}{GAP}"), point, Align::End),
        Ordering::Equal => canvas.text(&number.to_string(), place, Align::Middle),
    }
}
