//! A static site generator for evaluation reports, which fails the build if a figure in prose
//! disagrees with the receipts behind it.
//!
//! Each stage takes the type that the one before yields:
//!
//! 1. `project` finds the configuration and the Markdown: `Project`, `Page`.
//! 2. `receipt` checks each hash and recomputes each stored figure: `Archive`.
//! 3. `report` pairs receipts and reads them by the rules in `reading`: `Report`. Files that are
//!    not receipts come from `evidence`.
//! 4. `fact` gives every number a key: `Facts`.
//! 5. `version` adds what was published: `Ledger`.
//! 6. `prose` checks each figure in the text against it: `Findings`.
//! 7. `render` makes the files, and `output` writes them.
//!
//! `analysis` runs stages 1 to 5, and `check` the checks of 5 to 7, for every command.
//! Stages return `Diagnostic`s as values, and only `cli` prints. The command line is the
//! supported interface; [`run`] is the whole public Rust API.

#[macro_use]
mod named;

mod analysis;
mod check;
mod checksum;
mod cli;
mod comments;
mod diagnostic;
mod edit;
mod evidence;
mod fact;
mod files;
#[cfg(test)]
mod follows;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod globs;
mod json;
mod links;
mod markdown;
mod number;
mod output;
mod progress;
mod project;
mod prose;
mod reading;
mod receipt;
mod render;
mod report;
mod seen;
mod source;
mod stamp;
mod term;
mod text;
mod version;

pub use cli::run;

/// The same cases on every run, and few enough to be quick.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(8785), failure_persistence: None, ..Config::default() }
}
