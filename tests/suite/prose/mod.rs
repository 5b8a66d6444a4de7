//! Checking figures in prose.

mod citations;
mod documents;
mod expressions;
mod fit;
mod fix;
mod grammar;
mod headers;
pub mod mutation;
mod readmes;
mod sentences;
pub mod stated;
mod styles;
mod tallies;
