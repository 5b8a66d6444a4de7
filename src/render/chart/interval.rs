//! Figures on one axis: means as lines, spreads and intervals as bars, and cases or runs as dots.
//! Where they are differences, zero is marked.

use serde::Serialize;

use super::canvas::{Axis, Canvas};
use super::mark::Mark;
use crate::render::verdict::Verdict;

/// Beyond this many of a kind, a lane's dots are thinned evenly.
const MOST_DOTS: usize = 200;
const MOST_STEPS: i64 = 8;
/// A chart with more strips than this folds all but twelve.
const MOST_UNFOLDED: usize = 16;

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
    /// The first strip that is folded away, and the first after those. Alike if none is.
    pub fold: [usize; 2],
    /// What its marks mean: each one's class in the style sheet, and its words.
    pub key: Vec<[String; 2]>,
    /// Its address as a file.
    pub file: Option<String>,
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
    /// What stands in place of the verdict's words, as for repeated runs.
    pub words: Option<String>,
    pub caveat: bool,
    /// The difference, and what is said below it.
    pub figure: String,
    pub remark: String,
    pub svg: String,
    pub height: i32,
    #[serde(skip)]
    pub lanes: Vec<Lane>,
}

/// One run of a strip, or all of it.
#[derive(Default)]
pub struct Lane {
    pub mean: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub dots: Vec<(f64, Dot)>,
    /// Whether a line joins each dot to zero.
    pub has_stems: bool,
}

/// What an axis measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// With the floor, if they have one.
    Differences(Option<f64>),
    /// Differences by no one floor, on an axis that reaches at least this far each way.
    Reaching(f64),
    AddedDollars,
    /// Figures that need not start at zero.
    Levels,
}

impl IntervalChart {
    pub fn new(label: impl Into<String>, scale: Scale, mut strips: Vec<IntervalStrip>) -> Self {
        let floor = if let Scale::Differences(floor) = scale { floor } else { None };
        let mut values: Vec<f64> =
            strips.iter().flat_map(|strip| &strip.lanes).flat_map(Lane::values).collect();
        if scale != Scale::Levels {
            // On an axis that only fitted the data, a lift of −0.001 would look like a great harm.
            let reach =
                if let Scale::Reaching(reach) = scale { reach } else { floor.unwrap_or(0.0) };
            values.extend([-reach, reach]);
        }
        let axis = Axis::fitting(MOST_STEPS, values.into_iter());
        for strip in &mut strips {
            strip.draw(axis, scale);
        }
        let ticks = Canvas::draw(axis.range(), 22, None, |canvas| {
            axis.label(canvas, 14, |tick| match scale {
                Scale::Differences(_) | Scale::Reaching(_) => axis.words(tick, "+", ""),
                Scale::AddedDollars => axis.words(tick, "+", "$"),
                Scale::Levels => axis.words(tick, "", ""),
            })
        });
        Self {
            title: String::new(),
            label: label.into(),
            floor: floor.map(|floor| floor.to_string()),
            of_differences: scale != Scale::Levels,
            steps: axis.steps,
            axis: ticks,
            // Of a ranking the top matters, and of differences both ends.
            fold: match strips.len() {
                all @ ..=MOST_UNFOLDED => [all, all],
                all if scale == Scale::Levels => [12, all],
                all => [7, all - 5],
            },
            strips,
            key: Vec::new(),
            file: None,
            caveats: Vec::new(),
        }
    }

    /// Adds a mark to the key, if some lane has it.
    pub fn explain(&mut self, class: &str, words: impl Into<String>, has: impl Fn(&Lane) -> bool) {
        if self.strips.iter().flat_map(|strip| &strip.lanes).any(has) {
            self.key.push([class.to_owned(), words.into()]);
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
        let effect = |strip: &Self| {
            let means: Vec<f64> = strip.lanes.iter().filter_map(|lane| lane.mean).collect();
            crate::number::average(&means).unwrap_or(f64::NEG_INFINITY)
        };
        strips.sort_by(|a, b| effect(b).total_cmp(&effect(a)));
    }

    fn draw(&mut self, axis: Axis, scale: Scale) {
        let step = if self.lanes.len() > 1 { 15 } else { 20 };
        let height = 8 + step * self.lanes.len().max(1) as i32;
        let said = [self.figure.as_str(), &self.remark].into_iter().filter(|text| !text.is_empty());
        let alt = format!("{}: {}", self.name, said.collect::<Vec<_>>().join(", "));
        self.height = height;
        self.svg = Canvas::draw(axis.range(), height, Some(&alt), |canvas| {
            if let Scale::Differences(Some(floor)) = scale {
                canvas.bar(Mark::Floor, (-floor, 0), (floor, height));
            }
            if scale != Scale::Levels {
                canvas.line(Mark::Zero, (0.0, 0), (0.0, height));
            }
            for (place, lane) in (0..).zip(&self.lanes) {
                let (y, reach) = (4 + step * place + step / 2, step / 2 - 3);
                if let Some([low, high]) = lane.interval {
                    canvas.bar(Mark::BandTo, (low, y - reach), (high, y + reach));
                }
                if let Some(mean) = lane.mean {
                    canvas.line(Mark::MeanTo, (mean, y - reach - 2), (mean, y + reach + 2));
                }
                lane.draw_dots(canvas, y);
            }
        });
    }
}

impl Lane {
    pub fn has(&self, kind: Dot) -> bool {
        self.dots.iter().any(|(_, dot)| *dot == kind)
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        let dots = self.dots.iter().map(|(at, _)| *at);
        dots.chain(self.mean).chain(self.interval.into_iter().flatten())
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
