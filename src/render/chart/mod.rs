//! Charts, as inline SVG with their names and numbers left to the page.

mod bands;
mod canvas;
mod scatter;

pub use bands::{BandChart, Drawn};
pub use scatter::Scatter;
