//! Runs the binary as a user would. One folder for each feature.
//!
//! Expected values are worked out by hand from the samples that a test makes, or in `real` are the
//! ones that Driftproof published.

#![allow(clippy::unwrap_used, reason = "a test should stop at the first surprise")]

mod commands;
mod defaults;
mod evidence;
mod prose;
mod real;
mod receipts;
mod release;
mod reports;
mod scores;
mod shipping;
mod site;
mod support;
mod tools;
mod versions;
mod writing;
