//! Figures on one axis: means as lines, intervals as bars, and cases or runs as dots. Where they
//! are differences, zero is marked.

use serde::Serialize;

use super::canvas::{Axis, Canvas};
use super::mark::{Align, Mark};
use crate::render::verdict::Verdict;

/// Beyond this many of a kind, a strip's dots are thinned evenly.
const MOST_DOTS: usize = 200;

#[derive(Serialize)]
pub struct IntervalChart {
    pub title: String,
    /// What the axis measures.
    pub label: String,
    /// Where the moves that are too small to count are shaded.
    pub floor: Option<String>,
    /// False where the strips are of models' own means.
    pub of_differences: bool,
    pub steps: i64,
    pub axis: String,
    pub strips: Vec<IntervalStrip>,
    pub caveats: Vec<String>,
}

/// What a dot stands for. They are drawn in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dot {
    /// A case that did not separate, or that has no verdict of its own.
    Level,
    Up,
    Down,
    /// A run that is only shown.
    Other,
    Run,
}

/// One line of the chart: a row, a model or one case.
#[derive(Serialize, Default)]
pub struct IntervalStrip {
    pub name: String,
    pub url: Option<String>,
    pub verdict: Option<Verdict>,
    pub caveat: bool,
    /// The difference, and what is said below it.
    pub figure: String,
    pub remark: String,
    pub svg: String,
    #[serde(skip)]
    pub mean: Option<f64>,
    #[serde(skip)]
    pub interval: Option<[f64; 2]>,
    #[serde(skip)]
    pub dots: Vec<(f64, Dot)>,
    /// Whether a line joins each dot to zero.
    #[serde(skip)]
    pub has_stems: bool,
}

impl IntervalChart {
    pub fn new(label: impl Into<String>, floor: Option<f64>, strips: Vec<IntervalStrip>) -> Self {
        Self::reaching(floor.unwrap_or(0.0), label, floor, strips)
    }

    /// A chart whose axis goes at least as far as `reach` on either side of zero.
    pub fn reaching(
        reach: f64,
        label: impl Into<String>,
        floor: Option<f64>,
        strips: Vec<IntervalStrip>,
    ) -> Self {
        let mut values = vec![-reach, reach];
        values.extend(strips.iter().flat_map(IntervalStrip::values));
        if values.iter().all(|value| *value == 0.0) {
            values.extend([-0.1, 0.1]);
        }
        Self::on(Axis::covering(values.into_iter(), 1e-6), label.into(), Some(floor), strips)
    }

    /// A chart of figures that are not differences, on an axis that is fitted to them.
    pub fn of_levels(label: String, strips: Vec<IntervalStrip>) -> Self {
        Self::on(Axis::fitting(strips.iter().flat_map(IntervalStrip::values)), label, None, strips)
    }

    /// `zero` is set for differences, with their floor if they have one.
    fn on(
        axis: Axis,
        label: String,
        zero: Option<Option<f64>>,
        mut strips: Vec<IntervalStrip>,
    ) -> Self {
        for strip in &mut strips {
            strip.svg = strip.draw(axis, zero);
        }
        let ticks = Canvas::draw(axis.range(), 22, None, |canvas| {
            for tick in axis.ticks() {
                canvas.text(
                    &axis.words(tick, if zero.is_some() { "+" } else { "" }),
                    (tick, 14),
                    Align::Middle,
                );
            }
        });
        Self {
            title: String::new(),
            label,
            floor: zero.flatten().map(|floor| floor.to_string()),
            of_differences: zero.is_some(),
            steps: axis.steps,
            axis: ticks,
            strips,
            caveats: Vec::new(),
        }
    }
}

impl Dot {
    fn mark_and_radius(self) -> (Mark, f64) {
        match self {
            Self::Level => (Mark::DotFrom, 3.0),
            Self::Up => (Mark::DotUp, 4.0),
            Self::Down => (Mark::DotDown, 4.0),
            Self::Other => (Mark::Hollow, 4.0),
            Self::Run => (Mark::DotTo, 5.0),
        }
    }
}

impl IntervalStrip {
    /// From the largest mean to the smallest, and then those that have none.
    pub fn sort_by_effect(strips: &mut [Self]) {
        let effect = |strip: &Self| strip.mean.unwrap_or(f64::NEG_INFINITY);
        strips.sort_by(|a, b| effect(b).total_cmp(&effect(a)));
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.dots
            .iter()
            .map(|(at, _)| *at)
            .chain(self.mean)
            .chain(self.interval.into_iter().flatten())
    }

    fn draw(&self, axis: Axis, zero: Option<Option<f64>>) -> String {
        // An interval and the dots behind it have a lane each.
        let has_two_lanes = self.interval.is_some() && !self.dots.is_empty();
        let (height, bar_at, dots_at) = if has_two_lanes { (52, 18, 39) } else { (36, 18, 18) };
        let said = [self.figure.as_str(), &self.remark].into_iter().filter(|text| !text.is_empty());
        let alt = format!("{}: {}", self.name, said.collect::<Vec<_>>().join(", "));
        Canvas::draw(axis.range(), height, Some(&alt), |canvas| {
            if let Some(Some(floor)) = zero {
                canvas.bar(Mark::Floor, (-floor, 0), (floor, height));
            }
            if let Some([low, high]) = self.interval {
                canvas.bar(Mark::BandTo, (low, bar_at - 7), (high, bar_at + 7));
            }
            if zero.is_some() {
                canvas.line(Mark::Zero, (0.0, 0), (0.0, height));
            }
            self.draw_dots(canvas, dots_at);
            if let Some(mean) = self.mean {
                canvas.line(Mark::MeanTo, (mean, bar_at - 11), (mean, bar_at + 11));
            }
        })
    }

    fn draw_dots(&self, canvas: &mut Canvas, y: i32) {
        let mut dots = self.dots.clone();
        dots.sort_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
        for alike in dots.chunk_by(|a, b| a.1 == b.1) {
            let (mark, radius) = alike[0].1.mark_and_radius();
            let kept = alike.iter().step_by(alike.len().div_ceil(MOST_DOTS));
            let places: Vec<f64> = kept.map(|(at, _)| *at).collect();
            // Equal differences make one larger dot.
            for equal in places.chunk_by(|a, b| a == b) {
                if self.has_stems {
                    canvas.line(Mark::Axis, (0.0, y), (equal[0], y));
                }
                let radius = (radius * (equal.len() as f64).sqrt()).round().min(7.0);
                canvas.dot(mark, (equal[0], y), radius as u32);
            }
        }
    }
}
