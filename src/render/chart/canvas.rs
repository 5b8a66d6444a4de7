//! Draws with plotters, and makes the result fit a page.
//!
//! Plotters' SVG has a fixed width and fixed colours. Here its horizontal coordinates become
//! percentages, so that a chart fills any width while dots stay round and text stays its size, and
//! its colours become classes, so that the style sheet can theme them.

use std::ops::Range;

use plotters::coord::types::{RangedCoordf64, RangedCoordi32};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::text::escape_html;

/// Tenths of a percent.
const WIDTH: i32 = 1000;

named! {
    /// What a mark is. The names are classes in the style sheet.
    pub enum Ink {
        Floor = "f",
        BandFrom = "ba",
        BandTo = "bb",
        MeanFrom = "ma",
        MeanTo = "mb",
        DotFrom = "da",
        DotTo = "db",
        Ring = "z",
        Gap = "g",
        SmallGap = "s",
        Lost = "l",
        Axis = "x",
        Grid = "r",
        Text = "t",
        Hollow = "h",
    }
}

impl Ink {
    /// A colour that only stands for the ink.
    fn color(self) -> RGBColor {
        RGBColor(0, 0, self as u8)
    }
}

#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// A place: a value along the axis, and pixels from the top.
pub type Point = (f64, i32);

pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordi32>>,
}

/// Drawing into a string cannot fail, so the results of drawing are dropped.
impl Canvas<'_> {
    /// The inline SVG of whatever `paint` draws. Without a text alternative, it is decoration.
    pub fn draw(
        axis: Range<f64>,
        height: i32,
        alt: Option<&str>,
        paint: impl FnOnce(&Canvas),
    ) -> String {
        let mut svg = String::with_capacity(2048);
        let root = SVGBackend::with_string(&mut svg, (WIDTH as u32 + 1, height as u32 + 1))
            .into_drawing_area();
        let area = root.apply_coord_spec(Cartesian2d::new(axis, 0..height, (0..WIDTH, 0..height)));
        paint(&Canvas { area });
        drop(root);
        fit(&svg, height, alt)
    }

    pub fn line(&self, ink: Ink, from: Point, to: Point) {
        let [from, to] = [from, to].map(|point| self.area.map_coordinate(&point));
        self.area.use_screen_coord().draw(&Line { ends: [from, to], ink }).ok();
    }

    pub fn bar(&self, ink: Ink, corner: Point, opposite: Point) {
        self.area.draw(&Rectangle::new([corner, opposite], ink.color().filled())).ok();
    }

    pub fn dot(&self, ink: Ink, centre: Point, radius: u32) {
        self.area.draw(&Circle::new(centre, radius, ink.color().filled())).ok();
    }

    pub fn text(&self, text: &str, at: Point, align: Align) {
        let side = match align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        let style = ("sans-serif", 12)
            .into_font()
            .color(&Ink::Text.color())
            .pos(Pos::new(side, VPos::Center));
        self.area.draw(&Text::new(text, at, style)).ok();
    }
}

/// A `<line>`. Plotters' own path element gives a `<polyline>`, whose points cannot be percentages.
struct Line {
    ends: [(i32, i32); 2],
    ink: Ink,
}

impl<'a> plotters::element::PointCollection<'a, (i32, i32)> for &'a Line {
    type Point = &'a (i32, i32);
    type IntoIter = &'a [(i32, i32)];

    fn point_iter(self) -> Self::IntoIter {
        &self.ends
    }
}

impl<B: DrawingBackend> plotters::element::Drawable<B> for Line {
    fn draw<I: Iterator<Item = (i32, i32)>>(
        &self,
        mut ends: I,
        backend: &mut B,
        _: (u32, u32),
    ) -> Result<(), plotters_backend::DrawingErrorKind<B::ErrorType>> {
        ends.next().zip(ends.next()).map_or(Ok(()), |(from, to)| {
            backend.draw_line(from, to, &self.ink.color().stroke_width(1))
        })
    }
}

/// Rewrites plotters' output, which has one tag or one text on each line.
fn fit(svg: &str, height: i32, alt: Option<&str>) -> String {
    let mut out = String::with_capacity(svg.len() / 2);
    out.push_str(&format!("<svg width=\"100%\" height=\"{height}\" "));
    match alt {
        Some(alt) => out.extend(["role=\"img\" aria-label=\"", &escape_html(alt), "\">"]),
        None => out.push_str("aria-hidden=\"true\">"),
    }
    for line in svg.lines().skip(1) {
        let Some((tag, mut rest)) = line.split_once(' ').filter(|_| line.starts_with('<')) else {
            out.push_str(line);
            continue;
        };
        out.push_str(tag);
        while let Some(quote) = rest.bytes().position(|byte| byte == b'"') {
            let (name, after) = (rest[..quote].trim_start(), &rest[quote + 1..]);
            let length = after.bytes().position(|byte| byte == b'"').unwrap_or(after.len());
            let value = &after[..length];
            rest = after.get(length + 1..).unwrap_or_default();
            match name {
                "x=" | "x1=" | "x2=" | "cx=" | "width=" => {
                    let (whole, tenth) = value.split_at(length.saturating_sub(1));
                    out.extend([" ", name, "\"", whole, ".", tenth, "%\""]);
                }
                "fill=" | "stroke=" => {
                    let ink = value
                        .strip_prefix('#')
                        .and_then(|hex| Ink::ALL.get(usize::from_str_radix(hex, 16).ok()?));
                    ink.into_iter().for_each(|ink| out.extend([" class=\"", ink.name(), "\""]));
                }
                "opacity=" | "stroke-width=" | "font-family=" | "font-size=" => {}
                _ => out.extend([" ", name, "\"", value, "\""]),
            }
        }
        out.push_str(rest);
    }
    out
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
    pub fn label(self, canvas: &Canvas, y: i32, show: impl Fn(f64) -> String) {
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
