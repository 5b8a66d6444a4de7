//! The Action, releases, and the layout of the source.

mod action;
mod distribution;
mod github;
mod layout;
