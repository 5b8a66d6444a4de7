//! Reports on receipts: their types, settings and facts.

pub mod arms;
pub mod pairing;
mod readings;
mod rows;
mod working;
