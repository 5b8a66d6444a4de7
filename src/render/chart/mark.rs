//! How a mark on a chart looks.

use plotters::style::RGBColor;
use plotters_backend::BackendColor;

named! {
    /// What a mark is. The names are classes in the style sheet.
    pub enum Mark {
        Floor = "f",
        BandFrom = "ba",
        BandTo = "bb",
        BandThird = "bc",
        MeanFrom = "ma",
        MeanTo = "mb",
        DotFrom = "da",
        DotTo = "db",
        DotUp = "du",
        DotDown = "dd",
        Ring = "z",
        Gap = "g",
        SmallGap = "s",
        Lost = "l",
        Axis = "x",
        Zero = "o",
        Grid = "r",
        Text = "t",
        Hollow = "h",
    }
}

// Plotters styles a mark with a colour, but the real colours are in the style sheet. So the colour
// that plotters gets is only a number: the mark's place in the list above.
impl Mark {
    pub fn to_color(self) -> RGBColor {
        RGBColor(self as u8, 0, 0)
    }

    pub fn from_color(color: BackendColor) -> Self {
        Self::ALL[usize::from(color.rgb.0)]
    }
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}
