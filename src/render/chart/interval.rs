//! Differences on one axis with zero marked: intervals as bars, and cases as dots.

use serde::Serialize;

use super::canvas::{Axis, Canvas};
use super::mark::{Align, Mark};
use crate::number::{fixed, grouped};
use crate::render::view::Verdict;

/// Beyond this many, a strip's dots are thinned evenly.
const MOST_DOTS: usize = 200;

#[derive(Serialize)]
pub struct IntervalChart {
    pub title: String,
    /// What is subtracted from what.
    pub caption: String,
    pub steps: i64,
    pub axis: String,
    pub strips: Vec<IntervalStrip>,
    pub caveats: Vec<String>,
}

/// One line of the chart: a row with its interval, or one case.
#[derive(Serialize, Default)]
pub struct IntervalStrip {
    pub name: String,
    pub verdict: Option<Verdict>,
    /// The difference, and what is said below it.
    pub figure: String,
    pub remark: String,
    pub svg: String,
    #[serde(skip)]
    pub mean: Option<f64>,
    #[serde(skip)]
    pub interval: Option<[f64; 2]>,
    #[serde(skip)]
    pub dots: Vec<f64>,
}

impl IntervalChart {
    pub fn new(title: String, caption: String, mut strips: Vec<IntervalStrip>) -> Self {
        let mut values = vec![0.0];
        for strip in &strips {
            values.extend(
                strip.dots.iter().chain(&strip.mean).chain(strip.interval.iter().flatten()),
            );
        }
        if values.iter().all(|value| *value == 0.0) {
            values.extend([-0.1, 0.1]);
        }
        let axis = Axis::covering(values.into_iter(), 1e-6);
        for strip in &mut strips {
            strip.svg = strip.draw(axis);
        }
        let labels = Canvas::draw(axis.range(), 22, None, |canvas| {
            for tick in axis.ticks() {
                let size = grouped(&fixed(tick.abs(), axis.places()));
                let label = if tick == 0.0 {
                    "0".to_owned()
                } else if tick < 0.0 {
                    format!("−{size}")
                } else {
                    format!("+{size}")
                };
                canvas.text(&label, (tick, 14), Align::Middle);
            }
        });
        Self { title, caption, steps: axis.steps, axis: labels, strips, caveats: Vec::new() }
    }
}

impl IntervalStrip {
    fn draw(&self, axis: Axis) -> String {
        let is_row = self.verdict.is_some();
        let (height, dots_at) = if is_row { (52, 39) } else { (36, 18) };
        let bar_at = if self.dots.is_empty() { height / 2 } else { 18 };
        let alt = format!("{}: {}, {}", self.name, self.figure, self.remark);
        Canvas::draw(axis.range(), height, Some(&alt), |canvas| {
            if let Some([low, high]) = self.interval {
                canvas.bar(Mark::BandTo, (low, bar_at - 7), (high, bar_at + 7));
            }
            canvas.line(Mark::Zero, (0.0, 0), (0.0, height));
            if let Some(mean) = self.mean {
                canvas.line(Mark::MeanTo, (mean, bar_at - 10), (mean, bar_at + 10));
            }
            let dots = crate::number::sorted(self.dots.iter().copied());
            let dots: Vec<f64> =
                dots.iter().copied().step_by(dots.len().div_ceil(MOST_DOTS).max(1)).collect();
            // Equal differences make one larger dot.
            for equal in dots.chunk_by(|a, b| a == b) {
                if !is_row {
                    canvas.line(Mark::Axis, (0.0, dots_at), (equal[0], dots_at));
                }
                let radius = (3.0 * (equal.len() as f64).sqrt()).round().min(7.0);
                canvas.dot(Mark::DotFrom, (equal[0], dots_at), radius as u32);
            }
        })
    }
}
