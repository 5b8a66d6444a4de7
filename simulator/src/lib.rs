//! Simulated receipts. Every skill, model and score here is invented.
//!
//! This crate shares no code with driftpress and hashes with another RFC 8785 implementation, so a
//! receipt that it seals and driftpress verifies has been worked out twice.

pub mod bulk;
mod economics;
pub mod example;
mod import;
mod later;
mod noise;
mod receipt;
mod statistics;

use std::path::Path;
use std::{fs, io};

pub use import::Import;
pub use later::{Later, Loss};
pub use noise::Noise;
pub use receipt::{Arm, Case, Run, seal, with_cut_emoji};

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, contents)
}

/// JSON as the runner saves it.
pub fn pretty(value: &serde_json::Value) -> String {
    format!("{value:#}\n")
}
