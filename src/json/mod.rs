//! A JSON tree that borrows from its text, refuses duplicate keys, knows where each key stands
//! and keeps a lone surrogate. `serde_json::Value` does none of the four.

mod canonical;
mod parse;
mod tree;

pub use tree::{Json, is_long_integer, span_of};
