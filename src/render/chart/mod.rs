//! Charts, as inline SVG with their names and numbers left to the page.

mod bands;
mod canvas;
mod interval;
mod mark;
mod scatter;
mod svg;

pub use bands::{BandChart, CaseToDraw};
pub use canvas::Canvas;
pub use interval::{Dot, IntervalChart, IntervalStrip, Lane, Scale};
pub use scatter::{Plot, Spot};
