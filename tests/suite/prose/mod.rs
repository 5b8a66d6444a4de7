//! Checking figures in prose.

mod citations;
mod documents;
mod fix;
mod headers;
mod mutation;
mod sentences;
pub mod stated;
mod styles;
mod tallies;
