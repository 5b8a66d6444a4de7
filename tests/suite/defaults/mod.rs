//! What happens when nothing is set: no leak, no wrong figure, no silent edit.

mod fix;
mod front_matter;
mod intervals;
mod leaks;
mod numbers;
mod published_text;
mod receipts;
mod scores;
