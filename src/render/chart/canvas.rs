//! A chart's coordinates, and its axes.

use std::ops::Range;

use plotters::coord::CoordTranslate;
use plotters::coord::types::{RangedCoordf64, RangedCoordi32};
use plotters::prelude::Cartesian2d;

use super::mark::{Align, Ink, Place, Shape, WIDTH};
use crate::text::escape_html;

/// A place: a value along the axis, and pixels from the top.
pub type Point = (f64, i32);

pub struct Canvas {
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordi32>,
    svg: String,
}

impl Canvas {
    /// The inline SVG of whatever `paint` draws. Without a text alternative, it is decoration.
    pub fn draw(
        axis: Range<f64>,
        height: i32,
        alt: Option<&str>,
        paint: impl FnOnce(&mut Self),
    ) -> String {
        let mut svg = String::with_capacity(1280);
        svg.extend([Self::OPENING, "height=\"", &height.to_string(), "\" "]);
        match alt {
            Some(alt) => svg.extend(["role=\"img\" aria-label=\"", &escape_html(alt), "\">"]),
            None => svg.push_str("aria-hidden=\"true\">"),
        }
        let coordinates = Cartesian2d::new(axis, 0..height, (0..WIDTH, 0..height));
        let mut canvas = Self { coordinates, svg };
        paint(&mut canvas);
        canvas.svg + "</svg>"
    }

    /// How every chart starts, and no SVG of an author's.
    pub const OPENING: &str = "<svg class=\"dp\" width=\"100%\" ";

    fn place(&self, point: Point) -> Place {
        let (x, y) = self.coordinates.translate(&point);
        (x.clamp(0, WIDTH), y)
    }

    pub fn line(&mut self, ink: Ink, from: Point, to: Point) {
        Shape::Line(self.place(from), self.place(to)).add_to(&mut self.svg, ink);
    }

    pub fn bar(&mut self, ink: Ink, upper_left: Point, lower_right: Point) {
        Shape::Bar(self.place(upper_left), self.place(lower_right)).add_to(&mut self.svg, ink);
    }

    pub fn dot(&mut self, ink: Ink, centre: Point, radius: u32) {
        Shape::Dot(self.place(centre), radius).add_to(&mut self.svg, ink);
    }

    pub fn text(&mut self, text: &str, at: Point, align: Align) {
        Shape::Text(self.place(at), align, text.into()).add_to(&mut self.svg, Ink::Text);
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
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let steps = (0..24).flat_map(|power| {
            [1.0, 2.0, 5.0].map(|digit| smallest_step * digit * 10f64.powi(power))
        });
        let axes = steps.map(|step| {
            let (first, last) =
                ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
            Self { first, steps: last.saturating_sub(first).max(1), step }
        });
        axes.into_iter().find(|axis| axis.steps <= 5).unwrap_or(Self {
            first: 0,
            steps: 5,
            step: 0.2,
        })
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
        for (place, tick) in (0..).zip(self.ticks()) {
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
            canvas.bar(Ink::BandTo, (0.75, 10), (0.875, 20));
            canvas.line(Ink::Gap, (0.5, 0), (1.0, 40));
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
    fn an_axis_has_round_ends() {
        let axis = Axis::covering([0.81, 0.93].into_iter(), 0.01);
        assert_eq!(
            axis.ticks().map(|tick| format!("{tick:.2}")).collect::<Vec<_>>(),
            ["0.80", "0.85", "0.90", "0.95"]
        );
        assert_eq!((axis.places(), Axis::covering([0.0, 1.0].into_iter(), 0.01).places()), (2, 1));
    }
}
