//! The plotters backend that writes SVG for use inside a page.
//!
//! Plotters' own SVG backend writes a fixed width and fixed colours. This one writes horizontal
//! coordinates as percentages, so that a chart fills any width while dots stay round and text
//! keeps its size. It writes a class in place of a colour, so that the style sheet can theme it.
//! A dot at (505, 12) becomes `<circle class="da" cx="50.5%" cy="12" r="2"/>`.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::mark::Mark;
use crate::text::escape_html;

/// The width of every chart as plotters sees it, which makes its unit a tenth of a percent.
pub const WIDTH: i32 = 1000;

type DrawResult = Result<(), DrawingErrorKind<Infallible>>;

/// Appends an element to `text` for each mark that plotters draws.
pub struct InlineSvg<'a> {
    pub text: &'a mut String,
    /// In pixels.
    pub height: i32,
}

// A large site has millions of marks, so these helpers avoid the cost of `write!`.
impl InlineSvg<'_> {
    fn open(&mut self, tag: &str, color: BackendColor) {
        self.text.push('<');
        self.text.push_str(tag);
        self.attribute("class", Mark::from_color(color).name());
    }

    #[inline]
    fn start_attribute(&mut self, name: &str) {
        self.text.push(' ');
        self.text.push_str(name);
        self.text.push_str("=\"");
    }

    #[inline]
    fn attribute(&mut self, name: &str, value: &str) {
        self.start_attribute(name);
        self.text.push_str(value);
        self.text.push('"');
    }

    #[inline]
    fn pixels(&mut self, name: &str, pixels: impl itoa::Integer) {
        self.attribute(name, itoa::Buffer::new().format(pixels));
    }

    /// Writes 505 as `50.5%`, and 5 as `.5%`. Plotters keeps coordinates between 0 and `WIDTH`.
    #[inline]
    fn percent(&mut self, name: &str, tenths: i32) {
        self.start_attribute(name);
        if tenths >= 10 {
            self.text.push_str(itoa::Buffer::new().format(tenths / 10));
        }
        self.text.push('.');
        self.text.push(char::from(b'0' + (tenths.unsigned_abs() % 10) as u8));
        self.text.push_str("%\"");
    }
}

/// Whether a shape is filled is for the style sheet to say.
impl DrawingBackend for InlineSvg<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (WIDTH.unsigned_abs(), self.height.unsigned_abs())
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, color: BackendColor) -> DrawResult {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> DrawResult {
        self.open("line", style.color());
        self.percent("x1", from.0);
        self.pixels("y1", from.1);
        self.percent("x2", to.0);
        self.pixels("y2", to.1);
        self.text.push_str("/>");
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _filled: bool,
    ) -> DrawResult {
        self.open("rect", style.color());
        self.percent("x", left);
        self.pixels("y", top);
        self.percent("width", right - left);
        self.pixels("height", bottom - top);
        self.text.push_str("/>");
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _filled: bool,
    ) -> DrawResult {
        self.open("circle", style.color());
        self.percent("cx", x);
        self.pixels("cy", y);
        self.pixels("r", radius);
        self.text.push_str("/>");
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> DrawResult {
        let shift_down = match style.anchor().v_pos {
            VPos::Top => "1em",
            VPos::Center => "0.5ex",
            VPos::Bottom => "0",
        };
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        self.open("text", style.color());
        self.percent("x", x);
        self.pixels("y", y);
        self.attribute("dy", shift_down);
        self.attribute("text-anchor", anchor);
        self.text.extend([">", &escape_html(text), "</text>"]);
        Ok(())
    }
}
