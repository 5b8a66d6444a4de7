//! A gain against its cost, with a numbered point for each row.

use std::cmp::Ordering;

use super::canvas::{Axis, Canvas, Point};
use super::mark::{Align, Mark};

const HEIGHT: i32 = 420;
const TOP: i32 = 18;
const BOTTOM: i32 = HEIGHT - 26;
/// The narrowest that the chart is shown, in pixels. Labels that are clear here are clear at any width.
const NARROWEST: f64 = 320.0;
/// Between a point and a label beside it: an en space and a thin one.
const GAP: &str = "\u{2002}\u{2009}";

/// How a point is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Solid,
    Ringed,
    Ring,
    Faint,
}

/// The two axes: costs across, and gains up.
pub struct Plot {
    costs: Axis,
    gains: Axis,
    /// Where the gains are differences, the size under which they do not count.
    floor: Option<f64>,
}

impl Plot {
    /// Each point is a cost, a gain and how it looks. Gives the SVG, and each point's number. One
    /// with no room for its own shares the nearest.
    pub fn draw(
        points: &[(f64, f64, Spot)],
        floor: Option<f64>,
        alt: &str,
    ) -> (String, Vec<Option<usize>>) {
        let (costs, gains) = (
            points.iter().map(|point| point.0 * 1.05).chain([0.0]),
            points.iter().map(|point| point.1),
        );
        let plot = match floor {
            Some(size) => Self {
                costs: Axis::covering(costs, 0.01),
                gains: Axis::covering(gains.chain([0.0, size]), 0.01),
                floor,
            },
            None => Self { costs: Axis::fitting(5, costs), gains: Axis::fitting(5, gains), floor },
        };
        let mut numbers = Vec::new();
        let svg = Canvas::draw(plot.costs.range(), HEIGHT, Some(alt), |canvas| {
            let mut taken: Vec<Point> =
                points.iter().map(|&(cost, gain, _)| (cost, plot.y(gain))).collect();
            taken.extend(plot.draw_background(canvas, &taken));
            let mut last_number = 0;
            for &(cost, gain, spot) in points {
                let at = (cost, plot.y(gain));
                spot.draw(canvas, at);
                let place = plot.room_for_label(at, &taken);
                numbers.push(place.map(|place| {
                    last_number += 1;
                    draw_label(canvas, last_number, at, place);
                    taken.push(place);
                    last_number
                }));
            }
        });
        let at = |place: usize| (points[place].0, plot.y(points[place].1));
        let nearest = |place: usize| {
            let distance = |other: &usize| plot.distance(at(place), at(*other));
            let numbered = (0..points.len()).filter(|&other| numbers[other].is_some());
            numbers[numbered.min_by(|a, b| distance(a).total_cmp(&distance(b)))?]
        };
        (svg, (0..points.len()).map(|place| numbers[place].or_else(|| nearest(place))).collect())
    }

    /// A gain's distance from the top, in pixels.
    fn y(&self, gain: f64) -> i32 {
        let up = self.gains.range();
        BOTTOM - (f64::from(BOTTOM - TOP) * (gain - up.start) / (up.end - up.start)).round() as i32
    }

    /// The cost that one pixel spans when the chart is at its narrowest.
    fn pixel(&self) -> f64 {
        let across = self.costs.range();
        (across.end - across.start) / NARROWEST
    }

    /// Draws the floor, the grid and the axes. Returns the places that the grid's labels take.
    fn draw_background(&self, canvas: &mut Canvas, points: &[Point]) -> Vec<Point> {
        let (left, right) = (self.costs.range().start, self.costs.range().end);
        if let Some(floor) = self.floor {
            let lowest = (-floor).max(self.gains.range().start);
            canvas.bar(Mark::Floor, (left, self.y(floor)), (right, self.y(lowest)));
        }
        let mut taken = Vec::new();
        for tick in self.gains.ticks() {
            let y = self.y(tick);
            canvas.line(if tick == 0.0 { Mark::Axis } else { Mark::Grid }, (left, y), (right, y));
            // A label goes below its line if a point is in its way.
            let is_covered = points
                .iter()
                .any(|at| at.0 < left + 12.0 * self.pixel() && (y - 20..y - 2).contains(&at.1));
            let y = if is_covered { y + 9 } else { y - 9 };
            let words = self.gains.words(tick, if self.floor.is_some() { "+" } else { "" }, "");
            canvas.text(&words, (left, y), Align::Start);
            taken.extend([8.0, 24.0].map(|offset| (left + offset * self.pixel(), y)));
        }
        canvas.line(Mark::Axis, (0.0, TOP), (0.0, BOTTOM));
        self.costs.label(canvas, HEIGHT - 12, |tick| self.costs.words(tick, "", "$"));
        taken
    }

    /// In widths and heights of a label.
    fn distance(&self, a: Point, b: Point) -> f64 {
        let sideways = (a.0 - b.0).abs() / (13.0 * self.pixel());
        sideways.max(f64::from((a.1 - b.1).abs()) / 11.0)
    }

    /// A place above, below or beside the point `at` that is clear of everything else in `taken`.
    fn room_for_label(&self, at: Point, taken: &[Point]) -> Option<Point> {
        let places = [(0.0, -14), (0.0, 15), (13.0, 0), (-13.0, 0)]
            .map(|(right, down)| (at.0 + right * self.pixel(), at.1 + down));
        // A label that only just fits could be taken for its neighbour's, so try for more room first.
        for least in [2.0, 1.0] {
            for place in places {
                let is_clear = |&other: &Point| other == at || self.distance(other, place) > least;
                if self.costs.range().contains(&place.0) && taken.iter().all(is_clear) {
                    return Some(place);
                }
            }
        }
        None
    }
}

impl Spot {
    fn draw(self, canvas: &mut Canvas, at: Point) {
        match self {
            Self::Solid => canvas.dot(Mark::DotTo, at, 5),
            Self::Ringed => {
                canvas.dot(Mark::Ring, at, 7);
                canvas.dot(Mark::DotTo, at, 3);
            }
            Self::Ring => canvas.dot(Mark::Ring, at, 6),
            Self::Faint => canvas.dot(Mark::Hollow, at, 3),
        }
    }
}

fn draw_label(canvas: &mut Canvas, number: usize, point: Point, place: Point) {
    // Spaces keep their width, where an offset along the axis would grow with the chart's.
    match place.0.total_cmp(&point.0) {
        Ordering::Greater => canvas.text(&format!("{GAP}{number}"), point, Align::Start),
        Ordering::Less => canvas.text(&format!("{number}{GAP}"), point, Align::End),
        Ordering::Equal => canvas.text(&number.to_string(), place, Align::Middle),
    }
}
