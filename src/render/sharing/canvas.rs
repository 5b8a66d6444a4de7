//! An image in memory, on which rectangles and lines of text are drawn.

use ab_glyph::{Font, point};

use crate::render::font::Type;

pub type Rgb = [u8; 3];

pub struct Canvas {
    width: u32,
    height: u32,
    pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, paper: Rgb) -> Self {
        Self { width, height, pixels: vec![paper; (width * height) as usize] }
    }

    /// Mixes `share` of a colour into one pixel, if that is on the canvas.
    fn paint(&mut self, x: i64, y: i64, color: Rgb, share: f32) {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return;
        }
        for (old, new) in self.pixels[(y * width + x) as usize].iter_mut().zip(color) {
            *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
        }
    }

    pub fn rectangle(&mut self, left: f32, top: f32, width: f32, height: f32, color: Rgb) {
        for y in top.round() as i64..(top + height).round() as i64 {
            for x in left.round() as i64..(left + width).round() as i64 {
                self.paint(x, y, color, 1.0);
            }
        }
    }

    pub fn text(&mut self, text: &str, face: Type, left: f32, baseline: f32, color: Rgb) {
        let mut pen = left;
        for c in text.chars() {
            let glyph = face.font.glyph_id(c);
            let placed = glyph.with_scale_and_position(face.scale(), point(pen, baseline.round()));
            if let Some(outline) = face.font.outline_glyph(placed) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, share| {
                    let (x, y) = (corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y));
                    self.paint(x, y, color, share.min(1.0));
                });
            }
            pen += face.advance(c);
        }
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
