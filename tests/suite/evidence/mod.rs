//! Evidence that is not a receipt: tables, trials and named figures.

mod figures;
mod saved;
mod tables;
mod trials;
