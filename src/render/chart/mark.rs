//! One mark of a chart, drawn by plotters and made to fit a page.
//!
//! Plotters' SVG has a fixed width and fixed colours. Here its horizontal coordinates become
//! percentages, so that a chart fills any width while dots stay round and text stays its size, and
//! its colours give way to a class, so that the style sheet can theme it.

use std::cell::RefCell;

use foldhash::HashMap;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Tenths of a percent.
pub const WIDTH: i32 = 1000;
/// Marks that each thread keeps at most.
const KEPT: usize = 1 << 16;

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// Tenths of a percent from the left, and pixels from the top.
pub type Place = (i32, i32);

#[derive(PartialEq, Eq, Hash)]
pub enum Shape {
    Line(Place, Place),
    /// Its upper left and lower right corners.
    Bar(Place, Place),
    Dot(Place, u32),
    Text(Place, Align, Box<str>),
}

thread_local! {
    /// A large site has millions of marks, but few that differ.
    static DRAWN: RefCell<HashMap<(Ink, Shape), Box<str>>> = RefCell::default();
}

impl Shape {
    /// Adds this shape's element to an SVG.
    pub fn add_to(self, svg: &mut String, ink: Ink) {
        DRAWN.with_borrow_mut(|drawn| {
            if drawn.len() == KEPT {
                drawn.clear();
            }
            svg.push_str(
                drawn
                    .entry((ink, self))
                    .or_insert_with_key(|(_, shape)| fit(&shape.draw(), ink).into()),
            );
        });
    }

    fn draw(&self) -> String {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, WIDTH as u32));
        // Drawing into a string cannot fail.
        self.draw_on(area).ok();
        svg
    }

    fn draw_on(&self, mut area: SVGBackend) -> Result<(), impl std::error::Error + use<>> {
        match self {
            Self::Line(from, to) => area.draw_line(*from, *to, &BLACK),
            Self::Bar(corner, opposite) => area.draw_rect(*corner, *opposite, &BLACK, true),
            Self::Dot(centre, radius) => area.draw_circle(*centre, *radius, &BLACK, true),
            Self::Text(at, align, text) => {
                let side = match align {
                    Align::Start => HPos::Left,
                    Align::Middle => HPos::Center,
                    Align::End => HPos::Right,
                };
                let style = TextStyle::from(("sans-serif", 12)).pos(Pos::new(side, VPos::Center));
                area.draw_text(text, &style, *at)
            }
        }
    }
}

/// The one element in plotters' output, which has a tag or a text on each line.
fn fit(svg: &str, ink: Ink) -> String {
    let mut lines = svg.lines().skip(1).filter(|line| *line != "</svg>");
    let (tag, mut rest) = lines.next().and_then(|line| line.split_once(' ')).unwrap_or_default();
    let mut out = format!("{tag} class=\"{ink}\"");
    while let Some((name, after)) = rest.trim_start().split_once("=\"") {
        let (value, after) = after.split_once('"').unwrap_or((after, ""));
        match name {
            "x" | "x1" | "x2" | "cx" | "width" => {
                let (whole, tenth) = value.split_at(value.len().saturating_sub(1));
                out.extend([" ", name, "=\"", whole, ".", tenth, "%\""]);
            }
            "fill" | "stroke" | "opacity" | "stroke-width" | "font-family" | "font-size" => {}
            _ => out.extend([" ", name, "=\"", value, "\""]),
        }
        rest = after;
    }
    out.extend([rest].into_iter().chain(lines));
    out
}
