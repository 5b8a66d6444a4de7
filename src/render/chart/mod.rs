//! Charts, as inline SVG with their names and numbers left to the page.

mod bands;
mod canvas;
mod mark;
mod scatter;
mod svg;

pub use bands::{BandChart, CaseToDraw};
pub use canvas::Canvas;
pub use scatter::Scatter;
