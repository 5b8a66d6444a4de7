//! A JSON tree that borrows from its text, refuses duplicate keys, knows where each key stands
//! and keeps a lone surrogate. `serde_json::Value` does none of the four.

mod canonical;
mod parse;
mod skim;
mod tree;

pub use parse::DEPTH_LIMIT;
pub use skim::{Broken, Shape, Skimmer};
pub use tree::{Json, is_long_integer, span_of};
