//! What a chart is drawn on: a plotters drawing area, and the axis that runs across it.

use std::ops::Range;

use plotters::coord::types::{RangedCoordf64, RangedCoordi32};
use plotters::prelude::{
    Cartesian2d, Circle, DrawingArea, IntoDrawingArea, PathElement, Rectangle, Text, TextStyle,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::mark::{Align, Mark};
use super::svg::{InlineSvg, WIDTH};
use crate::number::{fixed, grouped, with_sign};
use crate::text::escape_html;

/// A place: a value along the axis, and pixels from the top.
pub type Point = (f64, i32);

pub struct Canvas<'a> {
    area: DrawingArea<InlineSvg<'a>, Cartesian2d<RangedCoordf64, RangedCoordi32>>,
}

// Drawing into a string cannot fail, so the results of `draw` are dropped.
impl Canvas<'_> {
    /// How every chart starts, and no SVG of an author's.
    pub const OPENING: &'static str = "<svg class=\"dp\" width=\"100%\" ";

    /// The inline SVG of whatever `paint` draws. Without a text alternative, it is decoration.
    pub fn draw(
        axis: Range<f64>,
        height: i32,
        alt: Option<&str>,
        paint: impl FnOnce(&mut Canvas),
    ) -> String {
        let mut svg = String::with_capacity(1280);
        svg.extend([Self::OPENING, "height=\"", &height.to_string(), "\" "]);
        match alt {
            Some(alt) => svg.extend(["role=\"img\" aria-label=\"", &escape_html(alt), "\">"]),
            None => svg.push_str("aria-hidden=\"true\">"),
        }
        let coordinates = Cartesian2d::new(axis, 0..height, (0..WIDTH, 0..height));
        let backend = InlineSvg { text: &mut svg, height };
        paint(&mut Canvas { area: backend.into_drawing_area().apply_coord_spec(coordinates) });
        svg + "</svg>"
    }

    pub fn line(&mut self, mark: Mark, from: Point, to: Point) {
        self.area.draw(&PathElement::new([from, to], mark.to_color())).ok();
    }

    pub fn bar(&mut self, mark: Mark, upper_left: Point, lower_right: Point) {
        self.area.draw(&Rectangle::new([upper_left, lower_right], mark.to_color())).ok();
    }

    pub fn dot(&mut self, mark: Mark, centre: Point, radius: u32) {
        self.area.draw(&Circle::new(centre, radius, mark.to_color())).ok();
    }

    pub fn text(&mut self, text: &str, at: Point, align: Align) {
        let side = match align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        let color = Mark::Text.to_color();
        // Plotters needs a font, though the style sheet chooses the one that is shown.
        let style = TextStyle::from(("sans-serif", 12)).color(&color);
        self.area.draw(&Text::new(text, at, style.pos(Pos::new(side, VPos::Center)))).ok();
    }
}

/// An axis from one round value to another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    first: i64,
    pub steps: i64,
    step: f64,
}

impl Axis {
    /// The tightest axis of at most five steps that covers the values.
    pub fn covering(values: impl Iterator<Item = f64>, smallest_step: f64) -> Self {
        Self::in_steps(5, values, smallest_step)
    }

    pub fn in_steps(most: i64, values: impl Iterator<Item = f64>, smallest_step: f64) -> Self {
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        for power in 0..24 {
            for digit in [1.0, 2.0, 5.0] {
                let step = smallest_step * digit * 10f64.powi(power);
                let first = (low / step + 1e-9).floor() as i64;
                let last = (high / step - 1e-9).ceil() as i64;
                let steps = last.saturating_sub(first).max(1);
                if steps <= most {
                    return Self { first, steps, step };
                }
            }
        }
        Self { first: 0, steps: 5, step: 0.2 }
    }

    /// The same for values of any size. If they are all alike, it reaches to zero too.
    pub fn fitting(most: i64, values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        if values.iter().all(|value| *value == values[0]) {
            values.extend([0.0, if values.contains(&0.0) { 1.0 } else { 0.0 }]);
        }
        Self::in_steps(most, values.into_iter(), 1e-9)
    }

    /// A tick's number, after `plus` if it is above zero, and after the sign of its `unit`.
    pub fn words(self, tick: f64, plus: &str, unit: &str) -> String {
        let size = grouped(&fixed(tick.abs(), if tick == 0.0 { 0 } else { self.places() }));
        with_sign(if tick < 0.0 { "−" } else { plus }, &size).replacen(
            &size,
            &(unit.to_owned() + &size),
            1,
        )
    }

    pub fn range(self) -> Range<f64> {
        self.first as f64 * self.step..(self.first + self.steps) as f64 * self.step
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        (self.first..=self.first + self.steps).map(move |tick| tick as f64 * self.step)
    }

    /// The decimal places that tell the ticks apart.
    pub fn places(self) -> u8 {
        (-(self.step * 1.001).log10().floor()).max(0.0) as u8
    }

    /// Draws the ticks' labels at `y`, the outer ones turned inward so that none is clipped.
    pub fn label(self, canvas: &mut Canvas, y: i32, show: impl Fn(f64) -> String) {
        // A phone has room for about this many characters.
        let length: usize = self.ticks().map(|tick| show(tick).chars().count() + 2).sum();
        let every = length.div_ceil(36) as i64;
        for (place, tick) in (0..).zip(self.ticks()) {
            if (self.first + place) % every != 0 {
                continue;
            }
            let align = if place == 0 {
                Align::Start
            } else if place == self.steps {
                Align::End
            } else {
                Align::Middle
            };
            canvas.text(&show(tick), (tick, y), align);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_land_at_their_share_of_the_axis() {
        let svg = Canvas::draw(0.5..1.0, 40, Some("\"a\" <b>"), |canvas| {
            canvas.bar(Mark::BandTo, (0.75, 10), (0.875, 20));
            canvas.line(Mark::Gap, (0.5, 0), (1.0, 40));
            canvas.text("<b> & \"c\"", (0.75, 5), Align::Middle);
        });
        let document = roxmltree::Document::parse(&svg).unwrap();
        let attributes = |tag: &str, names: &[&str]| {
            let node = document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
            names.iter().map(|name| node.attribute(*name).unwrap()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            attributes("rect", &["x", "width", "y", "height", "class"]),
            "50.0% 25.0% 10 10 bb"
        );
        assert_eq!(attributes("svg", &["aria-label"]), "\"a\" <b>");
        assert_eq!(attributes("line", &["x1", "x2", "y2"]), ".0% 100.0% 40");
        assert!(document.descendants().any(|node| node.text() == Some("<b> & \"c\"")));
    }

    #[test]
    fn every_mark_has_its_class_and_stops_at_the_edge() {
        for &mark in Mark::ALL {
            let svg = Canvas::draw(0.0..1.0, 40, None, |canvas| canvas.dot(mark, (1.5, 12), 2));
            let dot = format!(r#"><circle class="{mark}" cx="100.0%" cy="12" r="2"/></svg>"#);
            assert!(svg.ends_with(&dot), "{svg}");
        }
    }

    #[test]
    fn an_axis_has_round_ends() {
        let axis = Axis::covering([0.81, 0.93].into_iter(), 0.01);
        assert_eq!(
            axis.ticks().map(|tick| format!("{tick:.2}")).collect::<Vec<_>>(),
            ["0.80", "0.85", "0.90", "0.95"]
        );
        assert_eq!((axis.places(), Axis::covering([0.0, 1.0].into_iter(), 0.01).places()), (2, 1));
    }
}
