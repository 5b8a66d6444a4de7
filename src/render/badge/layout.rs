//! Sets a badge's words in boxes. They stand in one row where that fits a phone, and wrap if not.

use serde::Serialize;

use crate::render::font::{SANS, Type};

/// A page on a phone of 375 px shrinks an image this wide to 86%, which leaves its type legible.
const WIDEST: usize = 400;
const ROW_HEIGHT: usize = 20;
const BASELINE: usize = 14;
const PADDING: usize = 6;

/// The image asks for Verdana first, whose letters are about as wide as these.
fn font() -> Type {
    Type { font: &SANS, size: 11.0 }
}

/// The width of a box that holds `text` on one line.
pub fn width(text: &str) -> usize {
    font().width(text).ceil() as usize + 2 * PADDING
}

/// The lines of a part, where its row is taken up to `x`. It is broken only if no row could hold it,
/// and then it starts on that row if half of it is free.
fn lines(text: &str, x: usize) -> Vec<&str> {
    let room = |taken: usize| (WIDEST - taken - 2 * PADDING) as f32;
    let text = text.trim();
    if width(text) <= WIDEST || x > WIDEST / 2 {
        return font().wrap(text, room(0));
    }
    let mut lines = font().wrap(text, room(x));
    lines.truncate(1);
    let done = lines.first().map_or(0, |first| first.len());
    lines.extend(font().wrap(&text[done..], room(0)));
    lines
}

/// All sizes are in pixels.
#[derive(Serialize)]
pub struct Image {
    /// Everything that it says.
    title: String,
    width: usize,
    height: usize,
    boxes: Vec<TextBox>,
}

#[derive(Serialize)]
struct TextBox {
    text: String,
    fill: &'static str,
    x: usize,
    y: usize,
    width: usize,
    text_x: usize,
    text_y: usize,
    text_width: usize,
}

impl Image {
    /// Each part is a text and the colour behind it. The first is the label.
    pub fn of(parts: &[(&str, &'static str)]) -> Self {
        let mut boxes: Vec<TextBox> = Vec::new();
        let (mut x, mut y) = (0, 0);
        for &(text, fill) in parts {
            for (number, line) in lines(text, x).into_iter().enumerate() {
                let width = width(line);
                if x > 0 && (number > 0 || x + width > WIDEST) {
                    (x, y) = (0, y + ROW_HEIGHT);
                }
                let (text_x, text_y, text_width) = (x + PADDING, y + BASELINE, width - 2 * PADDING);
                let text = line.to_owned();
                boxes.push(TextBox { text, fill, x, y, width, text_x, text_y, text_width });
                x += width;
            }
        }
        let width = boxes.iter().map(|part| part.x + part.width).max().unwrap_or_default();
        for row in boxes.chunk_by_mut(|a, b| a.y == b.y) {
            if let Some(last) = row.last_mut() {
                last.width = width - last.x;
            }
        }
        let texts: Vec<_> = parts.iter().map(|(text, _)| *text).collect();
        let title =
            texts.split_first().map(|(label, rest)| format!("{label}: {}", rest.join(", ")));
        Self { title: title.unwrap_or_default(), width, height: y + ROW_HEIGHT, boxes }
    }
}
