//! The fonts that come with driftpress, and how much room a text takes in them.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScale};

pub static SANS: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("a valid font"));
pub static SERIF_BOLD: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::serif::bold()).expect("a valid font"));

/// A font at one size.
#[derive(Clone, Copy)]
pub struct Type {
    pub font: &'static FontRef<'static>,
    /// In pixels, as CSS means `font-size`.
    pub size: f32,
}

impl Type {
    fn pixels_per_unit(self) -> f32 {
        self.size / self.font.units_per_em().unwrap_or(1.0)
    }

    pub fn scale(self) -> PxScale {
        PxScale::from(self.font.height_unscaled() * self.pixels_per_unit())
    }

    pub fn has(self, c: char) -> bool {
        self.font.glyph_id(c).0 != 0
    }

    /// How far a character moves the pen. One that the font lacks is taken to be square, as a
    /// Chinese character is.
    pub fn advance(self, c: char) -> f32 {
        match self.font.glyph_id(c) {
            GlyphId(0) => self.size,
            glyph => self.font.h_advance_unscaled(glyph) * self.pixels_per_unit(),
        }
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    /// `text` in lines of at most `width`. A word is broken only if it is longer than a line.
    pub fn wrap(self, text: &str, width: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (line, after) = rest.split_at(self.end_of_line(rest, width));
            lines.push(line.trim_end());
            rest = after.trim_start();
        }
        lines
    }

    fn end_of_line(self, text: &str, width: f32) -> usize {
        let (mut used, mut last_space) = (0.0, None);
        for (at, c) in text.char_indices() {
            if c == ' ' {
                last_space = Some(at);
            }
            used += self.advance(c);
            if used > width && at > 0 {
                return last_space.unwrap_or(at);
            }
        }
        text.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_inside_only_a_word_that_is_too_long() {
        // A digit is 1303 of DejaVu Sans's 2048 units wide, and a space 651.
        let sans = Type { font: &SANS, size: 2048.0 };
        assert_eq!(sans.width("1 2"), 3257.0);
        assert_eq!(sans.wrap("1 2 34 567890", 4000.0), ["1 2", "34", "567", "890"]);
        assert_eq!(sans.wrap("語語", 1.0), ["語", "語"]);
    }
}
