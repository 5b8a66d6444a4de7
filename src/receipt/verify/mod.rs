//! Turns a file into a `Receipt`, or says why it is not one.
//!
//! 1. `recognize` tells a receipt from the files that lie beside it.
//! 2. `seal` checks the hash.
//! 3. `recompute` works every stored figure out again, from the samples up: `draws`, `row`,
//!    `cases`, `status`, `aggregates`, `economics` and `judge_cost`.
//!
//! Each step walks the JSON with a `Node`, so that a fault reads: "`mean` of case c1 (baseline)
//! is 0.8, but the raw data gives 0.7".

mod aggregates;
mod cases;
mod draws;
mod economics;
mod format;
mod judge_cost;
mod node;
mod recognize;
mod recompute;
mod row;
mod seal;
mod status;
mod usage;
mod warnings;

pub use recognize::is_other_file;
pub use seal::verify;
